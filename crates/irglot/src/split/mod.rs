//! Finds the programs in a file: the code blocks of a pasted text, and the parts of a test.

mod documents;
mod margin;
mod markdown;
mod markers;

use std::path::Path;
use std::sync::Arc;

use irglot_syntax::{Diagnostic, Source, Span};
pub(crate) use markdown::code_blocks_with;
pub(crate) use markers::run_lines;
use markers::{split_at_markers, split_files};

use crate::{Language, detect};

irglot_syntax::codes! {
    /// A Markdown file has IR that was not read.
    SKIPPED_BLOCK = "input/skipped-block";
}

/// One program's text, with the lines and columns of its file.
#[derive(Clone)]
pub(crate) struct Part {
    pub source: Arc<Source>,
    /// About what looks like IR around it, and is in no part.
    pub warnings: Vec<Diagnostic>,
}

impl Part {
    pub fn new(source: impl Into<Arc<Source>>) -> Self {
        Self { source: source.into(), warnings: Vec::new() }
    }

    /// The parts at these spans. A single one that is all of the text is this part itself.
    pub fn split(&self, spans: &[Span]) -> Vec<Self> {
        match spans {
            [whole] if whole.len() == self.source.text().len() => vec![self.clone()],
            _ => {
                let mut parts: Vec<Self> =
                    spans.iter().map(|&span| Self::new(self.source.part(span))).collect();
                if let Some(first) = parts.first_mut() {
                    first.warnings = self.warnings.clone();
                }
                parts
            }
        }
    }
}

fn skipped(message: String, help: &str) -> Diagnostic {
    Diagnostic::syntax(SKIPPED_BLOCK, Span::at(0), message).with_help(help).into_warning()
}

/// Each line of `text` with its offset, and without its line feed.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    // One line of weights has many megabytes, which `str::split` is slow to pass.
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |next, end| {
        let start = std::mem::replace(next, end + 1);
        Some((start, &text[start..end]))
    })
}

/// The IR in a pasted text: each code block that holds some, or the text without its margin. Any other file is
/// its own only part, as it stands.
pub(crate) fn pasted(source: &Arc<Source>) -> Vec<Part> {
    found_in(source, true).unwrap_or_else(|| vec![Part::new(Arc::clone(source))])
}

fn found_in(source: &Source, may_have_margin: bool) -> Option<Vec<Part>> {
    let is_markdown = Path::new(source.name()).extension().is_some_and(|it| it == "md" || it == "markdown");
    if (!is_markdown && detect::starts_as_ir(source.text())) || irglot_hlo::is_protobuf(source) {
        return None;
    }
    markdown::blocks(source, is_markdown).or_else(|| {
        let bare = may_have_margin.then(|| margin::without_margin(source))??;
        found_in(&bare, false).or_else(|| Some(vec![Part::new(bare)]))
    })
}

/// The one program of a file, for a caller that takes no more: of several code blocks, the largest.
pub(crate) fn main_part(source: &Arc<Source>) -> Part {
    let mut parts = pasted(source);
    let size = |&index: &usize| parts[index].source.text().len();
    let mut main = parts.remove((0..parts.len()).rev().max_by_key(size).unwrap_or(0));
    for other in parts {
        let line = other.source.line_number(0);
        main.warnings.extend(other.warnings);
        let message = format!("the code block on line {line} was not read; this larger one was");
        main.warnings.push(skipped(message, "read the file as parts, as `irglot check` does"));
    }
    main
}

/// Every part that a file may have, for a tool that does not parse.
pub(crate) fn finest(source: &Arc<Source>, language: Option<Language>) -> Vec<Part> {
    let files = pasted(source).into_iter().flat_map(|block| block.split(&split_files(&block.source)));
    files.flat_map(|file| file.split(&split_at_markers(&file.source, language))).collect()
}
