//! The code blocks of a Markdown text.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use irglot_syntax::{Source, Span};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::margin::without_margin;
use super::{Part, lines, skipped};
use crate::{Language, detect};

struct Block {
    /// The first word after its fence.
    tag: String,
    /// Its text, without what lists and quotes put in front of each line.
    pieces: Vec<Range<usize>>,
}

/// Only a file that is Markdown by its name has blocks without a fence, since IR is indented too.
fn code_blocks(text: &str, is_markdown: bool) -> Vec<Block> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let tag = info.split([' ', ',']).next().unwrap_or_default().to_ascii_lowercase();
                open = Some(Block { tag, pieces: Vec::new() });
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if is_markdown => {
                open = Some(Block { tag: String::new(), pieces: Vec::new() });
            }
            Event::Text(_) if let Some(block) = &mut open => block.pieces.push(range),
            Event::End(TagEnd::CodeBlock) => {
                blocks.extend(open.take().filter(|block| !block.pieces.is_empty()))
            }
            _ => {}
        }
    }
    blocks
}

impl Block {
    /// From the start of its first line to the end of its last.
    fn span(&self, source: &Source) -> Span {
        Span::new(source.line_at(self.pieces[0].start).start(), self.pieces[self.pieces.len() - 1].end)
    }

    fn source(&self, whole: &Source) -> Source {
        let cover = self.span(whole);
        let ends = std::iter::once(cover.start()).chain(self.pieces.iter().map(|piece| piece.end));
        let starts = self.pieces.iter().map(|piece| piece.start);
        let gaps = ends.zip(starts).map(|(end, start)| Span::new(end, start));
        let cuts = gaps.flat_map(|gap| {
            let at = gap.start() - cover.start();
            lines(whole.slice(gap)).map(move |(start, line)| Span::new(at + start, at + start + line.len()))
        });
        let source = whole.part(cover).replacing(cuts.filter(|cut| !cut.is_empty()).map(|cut| (cut, "")));
        let has_margin = !detect::starts_as_ir(source.text());
        has_margin.then(|| without_margin(&source)).flatten().unwrap_or(source)
    }

    fn holds_ir(&self, whole: &Source) -> bool {
        match self.tag.as_str() {
            "mlir" | "hlo" | "stablehlo" | "relay" | "tvm" | "alive" | "opt" => true,
            "python" | "py" | "sh" | "shell" | "bash" | "diff" | "tablegen" => false,
            // People tag IR as `llvm` or `c` to have it highlighted.
            _ => detect::starts_as_ir(self.source(whole).text()),
        }
    }
}

/// The fenced blocks whose text is `wanted`, whatever their tags.
pub(crate) fn code_blocks_with(source: &Source, wanted: fn(&str) -> bool) -> Vec<Source> {
    let text = source.text();
    let blocks =
        if text.contains("```") || text.contains("~~~") { code_blocks(text, false) } else { Vec::new() };
    blocks.iter().map(|block| block.source(source)).filter(|block| wanted(block.text())).collect()
}

/// Whether a line outside the code blocks looks like IR, if only as an op without operands does.
fn may_be_ir(line: &str) -> bool {
    let rest = line
        .trim_start_matches(|it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "_.".contains(it));
    let is_op_name = line[..line.len() - rest.len()].trim_matches('.').contains('.')
        && line.starts_with(char::is_alphabetic);
    detect::looks_like_ir(line) || (is_op_name && !rest.trim_start().starts_with(char::is_alphabetic))
}

/// Drops each part that only quotes some of the lines of an earlier one, as people do to point at them.
fn drop_quotations(parts: &mut Vec<Part>) {
    let mut seen = HashSet::new();
    parts.retain(|part| {
        let text = part.source.text();
        let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
        let is_fragment = text.matches('{').count() != text.matches('}').count()
            || !text.contains('}')
            || lines().count() == 1;
        let is_quotation = is_fragment && !seen.is_empty() && lines().all(|line| seen.contains(line));
        seen.extend(lines().map(str::to_owned));
        !is_quotation
    });
}

/// A part for each code block that holds IR, if there is any.
pub(super) fn blocks(source: &Source, is_markdown: bool) -> Option<Vec<Part>> {
    let text = source.text();
    if !is_markdown && !text.contains("```") && !text.contains("~~~") {
        return None;
    }
    let mut blocks = code_blocks(text, is_markdown);
    blocks.retain(|block| block.holds_ir(source));
    let mut parts: Vec<Part> = blocks.iter().map(|block| Part::new(block.source(source))).collect();
    drop_quotations(&mut parts);
    let first = parts.first_mut()?;

    let spans: Vec<Span> = blocks.iter().map(|block| block.span(source)).collect();
    let is_read = |at: usize| {
        spans.get(spans.partition_point(|span| span.end() <= at)).is_some_and(|span| span.contains(at))
    };
    let mut unread = lines(text).filter(|&(start, line)| !is_read(start) && may_be_ir(line.trim()));
    if let Some((start, _)) = unread.next() {
        if Language::from_extension(Path::new(source.name())).is_some() {
            // This is IR with stray fences, and those are its errors.
            return None;
        }
        let which = match (source.line_number(start), unread.count()) {
            (line, 0) => format!("line {line} looks like IR, and was"),
            (line, more) => format!("line {line} and {more} more look like IR, and were"),
        };
        let help = "a code block is read if it starts as IR, or has a tag such as `mlir`";
        first.warnings.push(skipped(format!("{which} not read"), help));
    }
    Some(parts)
}
