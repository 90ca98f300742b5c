//! The least edits that give a piece of text the tokens of another. Its comments, locations and line breaks stay.

use std::ops::Range;

use irglot_syntax::Span;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::lexical::{balanced_end, continues_bare_id, string_len};
use crate::printer::REGION_MARK;

/// Longer texts are not aligned, as that can take quadratic time.
const MOST_ALIGNED_TOKENS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Code,
    Comment,
    Location,
}

struct Token<'t> {
    /// For a region, the mark that stands for it.
    text: &'t str,
    range: Range<usize>,
    kind: Kind,
}

/// The tokens of `text[range]`. Each of `regions` is one, and has its mark as its text.
fn tokens<'t>(text: &'t str, range: Range<usize>, regions: &'t [(Span, String)]) -> Vec<Token<'t>> {
    let (bytes, mut at, mut tokens) = (&text.as_bytes()[..range.end], range.start, Vec::<Token<'t>>::new());
    let mut regions = regions.iter().peekable();
    while let Some(&first) = bytes.get(at) {
        if let Some((span, mark)) = regions.next_if(|(span, _)| span.start() == at) {
            tokens.push(Token { text: mark, range: span.range(), kind: Kind::Code });
            at = span.end();
            continue;
        }
        let rest = &text[at..range.end];
        let bracketed = |open: usize| balanced_end(bytes, at + open, true).map_or(open, |end| end - at);
        let follows_value = || tokens.last().is_some_and(|last| !matches!(last.text, "=" | "," | "["));
        let (len, kind) = match first {
            _ if first.is_ascii_whitespace() => {
                at += 1;
                continue;
            }
            b'"' => (string_len(rest.as_bytes()), Kind::Code),
            b'/' if rest.starts_with("//") => (rest.lines().next().map_or(0, str::len), Kind::Comment),
            b'l' if rest.starts_with("loc(") && follows_value() => (bracketed("loc".len()), Kind::Location),
            b'd' if rest.starts_with("dense<") => (bracketed("dense".len()), Kind::Code),
            b'-' if rest.starts_with("->") => (2, Kind::Code),
            _ if rest.starts_with(REGION_MARK) => {
                (rest[1..].find(REGION_MARK).map_or(1, |end| end + 2), Kind::Code)
            }
            _ if continues_bare_id(first) || b"%#!^@".contains(&first) => {
                (1 + rest.bytes().skip(1).take_while(|&byte| continues_bare_id(byte)).count(), Kind::Code)
            }
            _ => (rest.ceil_char_boundary(1), Kind::Code),
        };
        tokens.push(Token { text: &rest[..len], range: at..at + len, kind });
        at += len;
    }
    tokens
}

/// The names that start with `#` or `!` in a piece of text, but for those in `regions`.
pub(super) fn alias_uses<'t>(text: &'t str, span: Span, regions: &'t [(Span, String)]) -> Vec<&'t str> {
    let words = tokens(text, span.range(), regions).into_iter().map(|token| token.text);
    words.filter(|word| word.starts_with(['#', '!'])).collect()
}

/// The edits that turn `text[span]` into `new`. They are in order, and may hold marks for regions.
///
/// With `keeps_constants`, each `dense<…>` stands for the same in both, and stays as it is written.
pub(super) fn merge(
    text: &str,
    span: Span,
    regions: &[(Span, String)],
    new: &str,
    keeps_constants: bool,
) -> Vec<(Span, String)> {
    let (old_code, trivia): (Vec<_>, Vec<_>) =
        tokens(text, span.range(), regions).into_iter().partition(|token| token.kind == Kind::Code);
    let new_code = tokens(new, 0..new.len(), &[]);
    let key = |token: &Token<'_>| match token.text {
        word if keeps_constants && word.starts_with("dense<") => "dense<>".to_owned(),
        word => word.to_owned(),
    };
    let (old_keys, new_keys): (Vec<_>, Vec<_>) =
        (old_code.iter().map(key).collect(), new_code.iter().map(key).collect());
    if old_keys.concat() == new_keys.concat() {
        return Vec::new();
    }
    let between = |tokens: &[Token<'_>], changed: Range<usize>, whole: Range<usize>| {
        let start = changed.start.checked_sub(1).map_or(whole.start, |before| tokens[before].range.end);
        start..tokens.get(changed.end).map_or(whole.end, |after| after.range.start)
    };
    let edit = |(removed, inserted): (Range<usize>, Range<usize>)| {
        let old = between(&old_code, removed, span.range());
        let first = trivia.partition_point(|token| token.range.start < old.start);
        let kept = trivia[first..].iter().take_while(|token| token.range.end <= old.end);
        let replacement =
            replacement(&text[old.clone()], &new[between(&new_code, inserted, 0..new.len())], kept);
        (Span::new(old.start, old.end), replacement)
    };
    differences(&old_keys, &new_keys).into_iter().map(edit).collect()
}

/// The runs of tokens that differ, each between two that do not.
fn differences(old: &[String], new: &[String]) -> Vec<(Range<usize>, Range<usize>)> {
    if old.len().max(new.len()) > MOST_ALIGNED_TOKENS {
        return vec![(0..old.len(), 0..new.len())];
    }
    let (mut runs, mut old_end, mut new_end) = (Vec::new(), 0, 0);
    let steps = capture_diff_slices(Algorithm::Myers, old, new);
    let equal =
        steps.iter().filter(|step| step.tag() == DiffTag::Equal).map(|it| (it.old_range(), it.new_range()));
    for (old_run, new_run) in equal.chain([(old.len()..old.len(), new.len()..new.len())]) {
        if (old_end, new_end) != (old_run.start, new_run.start) {
            runs.push((old_end..old_run.start, new_end..new_run.start));
        }
        (old_end, new_end) = (old_run.end, new_run.end);
    }
    runs
}

/// `new`, with the line breaks at the ends of `old`, and the comments and locations in it.
fn replacement<'t>(old: &str, new: &str, kept: impl Iterator<Item = &'t Token<'t>>) -> String {
    fn margins(text: &str) -> (&str, &str) {
        let code = text.trim_end();
        (&code[..code.len() - code.trim_start().len()], &text[code.len()..])
    }
    let ((old_before, old_after), (new_before, new_after)) = (margins(old), margins(new));
    let mut after = if old_after.contains('\n') { old_after } else { new_after };
    let mut text = match new.trim() {
        "" if old_before.contains('\n') && !after.is_empty() && !old_after.contains('\n') => {
            after = old_before;
            String::new()
        }
        "" => String::new(),
        code if old_before.contains('\n') && !new_before.is_empty() => format!("{old_before}{code}"),
        code => format!("{new_before}{code}"),
    };
    let mut is_in_comment = false;
    for token in kept {
        text.extend([if is_in_comment { "\n" } else { " " }, token.text]);
        is_in_comment = token.kind == Kind::Comment;
    }
    if is_in_comment && !after.contains('\n') {
        text.push('\n');
    }
    text + after
}
