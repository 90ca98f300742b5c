//! The source lines that a change shows, and the marks in them.

use irglot_ir::Op;
use irglot_syntax::{Source, Span, prefetch_ahead};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Excerpt;
use crate::line_of;
use crate::scan::{Token, own_spans, tokens, without_locations};

/// The length at which the text of one op is cut.
const EXCERPT_BYTES: usize = 16 << 10;

/// The words of one op that are compared for marks, which takes quadratic time at worst.
const MARKED_WORDS: usize = 512;

/// A span that starts on `line`, in the memory of `text`.
pub(super) fn of_span(source: &Source, span: Span, line: usize, mut text: String) -> Excerpt {
    prefetch_ahead(source.text().as_bytes(), span.start());
    let whole = source.slice(span).trim_end();
    whole[..whole.floor_char_boundary(EXCERPT_BYTES)].clone_into(&mut text);
    text.extend((text.len() < whole.len()).then_some('…'));
    Excerpt { line, text, marks: Vec::new() }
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

/// Marks the words in which two texts differ.
pub(super) fn mark_differences(before: &mut Excerpt, after: &mut Excerpt, comment: &str) {
    let (old, new) = (words(&before.text, comment), words(&after.text, comment));
    let [old_texts, new_texts] = [&old, &new].map(|words| words.iter().map(|it| it.text).collect::<Vec<_>>());
    let (mut old_marks, mut new_marks) = (Vec::new(), Vec::new());
    for step in capture_diff_slices(Algorithm::Myers, &old_texts, &new_texts) {
        if step.tag() != DiffTag::Equal {
            old_marks.extend(old[step.old_range()].iter().map(|word| word.span.range()));
            new_marks.extend(new[step.new_range()].iter().map(|word| word.span.range()));
        }
    }
    (before.marks, after.marks) = (old_marks, new_marks);
}

/// The words that may be marked: no names of values, no punctuation, and nothing of a location or of `metadata={…}`.
fn words<'s>(text: &'s str, comment: &'s str) -> Vec<Token<'s>> {
    let mut is_in_metadata = false;
    let all = without_locations(tokens(text, Span::new(0, text.len()), comment)).filter(|token| {
        is_in_metadata =
            text[token.span.start()..].starts_with("metadata={") || (is_in_metadata && token.text != "}");
        let is_word = token.text.len() > 1 || token.text.starts_with(char::is_alphanumeric);
        is_word && !is_in_metadata && !token.is_local_name()
    });
    all.take(MARKED_WORDS).collect()
}
