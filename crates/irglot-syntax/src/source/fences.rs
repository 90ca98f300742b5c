//! Finds the IR in a Markdown text.

use std::ops::Range;

const IR_TAGS: [&str; 8] = ["mlir", "hlo", "stablehlo", "relay", "tvm", "alive", "opt", "llvm"];

/// Tags that say nothing about the content.
const NEUTRAL_TAGS: [&str; 5] = ["", "text", "txt", "plain", "log"];

/// The code block that is most likely the IR, and the others that could be.
pub(super) struct Choice {
    pub block: Range<usize>,
    /// Where each other block with a tag of IR opens.
    pub others: Vec<usize>,
}

/// The fence that `line` starts with, and what follows it.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(['\u{FEFF}', ' ']);
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, tag) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !tag.contains(mark)).then_some((fence, tag.trim()))
}

/// A block with a tag of IR wins over one without, and among equals the longest does.
pub(super) fn choose<'t>(lines: impl Iterator<Item = &'t str>, text_len: usize) -> Option<Choice> {
    let mut blocks: Vec<(String, usize, Range<usize>)> = Vec::new();
    let mut open_fence: Option<&str> = None;
    let mut at = 0;
    for line in lines {
        match (fence(line), open_fence, blocks.last_mut()) {
            (Some((fence, tag)), None, _) => {
                open_fence = Some(fence);
                blocks.push((tag.to_ascii_lowercase(), at, at + line.len()..text_len));
            }
            (Some((fence, "")), Some(open), Some((.., block))) if fence.starts_with(open) => {
                open_fence = None;
                block.end = at;
            }
            _ => {}
        }
        at += line.len();
    }
    let is_ir = |tag: &str| IR_TAGS.contains(&tag);
    let rank = |(tag, _, block): &&(String, usize, Range<usize>)| {
        (is_ir(tag), NEUTRAL_TAGS.contains(&tag.as_str()), block.len())
    };
    let (_, chosen, block) = blocks.iter().rev().max_by_key(rank)?;
    let others =
        blocks.iter().filter(|(tag, start, _)| start != chosen && is_ir(tag)).map(|(_, start, _)| *start);
    Some(Choice { block: block.clone(), others: others.collect() })
}
