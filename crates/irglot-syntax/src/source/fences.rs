//! Finds the IR in a Markdown text.

use std::cmp::Reverse;
use std::ops::Range;

use super::cleaning::margin_len;

/// What a block's tag says of its content, from the least promising.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tag {
    Other,
    Neutral,
    /// `llvm`, which people also use to get MLIR highlighted.
    PerhapsIr,
    Ir,
}

impl Tag {
    fn of(info: &str) -> Self {
        match info.split([' ', ',']).next().unwrap_or(info).to_ascii_lowercase().as_str() {
            "mlir" | "hlo" | "stablehlo" | "relay" | "tvm" | "alive" | "opt" => Self::Ir,
            "llvm" => Self::PerhapsIr,
            "" | "text" | "txt" | "plain" | "log" => Self::Neutral,
            _ => Self::Other,
        }
    }
}

struct Block {
    tag: Tag,
    opening: usize,
    content: Range<usize>,
    is_quoted: bool,
    /// The bytes in its lines that define something, which tell IR from a stack trace.
    code_bytes: usize,
}

/// The code block that is most likely the IR, and the others that could be.
pub(super) struct Choice {
    pub block: Range<usize>,
    /// Where each other block with a tag of IR opens.
    pub others: Vec<usize>,
    is_quoted: bool,
}

impl Choice {
    /// The length of the `>` marks on a line of the block.
    pub fn quote_len(&self, line: &str) -> usize {
        if self.is_quoted { quote_len(line) } else { 0 }
    }
}

fn quote_len(line: &str) -> usize {
    let mut rest = line;
    while let Some(inner) = rest.strip_prefix('>') {
        rest = inner.strip_prefix(' ').unwrap_or(inner);
    }
    line.len() - rest.len()
}

/// The fence that `line` starts with, and what follows it.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = &line[margin_len(line)..];
    let line = line[quote_len(line)..].trim_start();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    // A compiler underlines with `~~~^`.
    (fence.len() >= 3 && !info.contains([mark, '^'])).then_some((fence, info.trim()))
}

/// A block with a tag of IR wins over one without, and among equals the one with the most code does.
pub(super) fn choose<'t>(lines: impl Iterator<Item = &'t str>, text_len: usize) -> Option<Choice> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut open_fence: Option<&str> = None;
    let mut at = 0;
    for line in lines {
        match (fence(line), open_fence, blocks.last_mut()) {
            (Some((fence, info)), None, _) => {
                open_fence = Some(fence);
                let (content, is_quoted) = (at + line.len()..text_len, line.starts_with('>'));
                blocks.push(Block { tag: Tag::of(info), opening: at, content, is_quoted, code_bytes: 0 });
            }
            (Some((fence, "")), Some(open), Some(block)) if fence.starts_with(open) => {
                open_fence = None;
                block.content.end = at;
            }
            (_, Some(_), Some(block)) if line.contains(" = ") || line.trim_end().ends_with('{') => {
                block.code_bytes += line.len();
            }
            _ => {}
        }
        at += line.len();
    }
    let rank = |block: &&Block| (block.tag, block.code_bytes, block.content.len(), Reverse(block.opening));
    let chosen = blocks.iter().max_by_key(rank)?;
    let others = blocks.iter().filter(|block| block.opening != chosen.opening && block.tag >= Tag::PerhapsIr);
    let others = others.map(|block| block.opening).collect();
    Some(Choice { block: chosen.content.clone(), others, is_quoted: chosen.is_quoted })
}
