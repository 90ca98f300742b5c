//! The source lines that a change shows, and the marks in them.

use std::ops::Range;

use foldhash::HashMap;
use irglot_ir::Op;
use irglot_syntax::Span;

use super::Excerpt;
use crate::line_of;
use crate::scan::{Token, own_spans, tokens, without_locations};

/// The length at which the text of one op is cut.
const EXCERPT_BYTES: usize = 16 << 10;

fn of_span(op: Op<'_>, span: Span) -> Excerpt {
    let text = op.module().source().slice(span).trim_end();
    let shown = &text[..text.floor_char_boundary(EXCERPT_BYTES)];
    let text = if shown.len() < text.len() { format!("{shown}…") } else { shown.to_owned() };
    Excerpt { line: line_of(op), text, marks: Vec::new() }
}

/// An op with its regions.
pub(super) fn whole(op: Op<'_>) -> Excerpt {
    of_span(op, op.span())
}

/// An op with `{…}` for each of its regions.
pub(super) fn head(op: Op<'_>) -> Excerpt {
    let parts: Vec<&str> = own_spans(op).into_iter().map(|span| op.module().source().slice(span)).collect();
    let text = parts.join("{…}");
    Excerpt {
        line: line_of(op),
        text: text[..text.floor_char_boundary(EXCERPT_BYTES)].to_owned(),
        marks: Vec::new(),
    }
}

/// Marks spans of the source, as far as they are before the op's first region.
pub(super) fn mark(excerpt: &mut Excerpt, op: Op<'_>, spans: &[Span]) {
    let (head, start) = (own_spans(op)[0], op.span().start());
    let shown = spans.iter().filter(|span| !span.is_empty() && head.contains(span.start()));
    let ranges = shown.map(|span| span.start() - start..span.end() - start);
    excerpt.marks.extend(ranges.filter(|range| excerpt.text.get(range.clone()).is_some()));
    excerpt.marks.sort_by_key(|range| range.start);
    excerpt.marks.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
}

/// Marks the words that only one of two texts has, or else what stands between their common ends.
pub(super) fn mark_differences(before: &mut Excerpt, after: &mut Excerpt, comment: &str) {
    let (old, new) = (words(&before.text, comment), words(&after.text, comment));
    let prefix = old.iter().zip(&new).take_while(|(a, b)| a.text == b.text).count();
    let (old, new) = (&old[prefix..], &new[prefix..]);
    let suffix = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a.text == b.text).count();
    let (old, new) = (&old[..old.len() - suffix], &new[..new.len() - suffix]);
    let mut marks = [missing_from(new, old), missing_from(old, new)];
    if marks.iter().all(Vec::is_empty) {
        marks = [old, new].map(|words| words.iter().map(|word| word.span.range()).collect());
    }
    [before.marks, after.marks] = marks;
}

fn words<'s>(text: &'s str, comment: &'s str) -> Vec<Token<'s>> {
    let all = without_locations(tokens(text, Span::new(0, text.len()), comment));
    all.filter(|token| {
        !token.is_local_name() && (token.text.len() > 1 || token.text.starts_with(char::is_alphanumeric))
    })
    .collect()
}

fn missing_from(others: &[Token<'_>], own: &[Token<'_>]) -> Vec<Range<usize>> {
    let mut counts: HashMap<&str, isize> = HashMap::default();
    others.iter().for_each(|word| *counts.entry(word.text).or_default() += 1);
    let mut missing = Vec::new();
    for word in own {
        let count = counts.entry(word.text).or_default();
        *count -= 1;
        missing.extend((*count < 0).then(|| word.span.range()));
    }
    missing
}
