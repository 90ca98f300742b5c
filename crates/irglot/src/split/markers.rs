//! Splits a test file into its independent parts.

use std::path::Path;

use irglot_fmt::TokenKind;
use irglot_syntax::{Source, Span};

use super::lines;
use crate::{Language, detect};

const MARKER: &str = "// -----";

/// A test has its `RUN` lines and its first marker within this many bytes. That spares a dump the search.
const HEAD: usize = 1 << 20;

fn head(source: &Source) -> &str {
    &source.text()[..source.text().floor_char_boundary(HEAD)]
}

fn has(text: &str, word: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some()
}

/// What follows each `RUN:` of a test.
pub(crate) fn run_lines(source: &Source) -> impl Iterator<Item = &str> {
    let head = head(source);
    let starts = memchr::memmem::find_iter(head.as_bytes(), "RUN:").map(|at| at + "RUN:".len());
    // A test has no longer lines, and one of another file may hold the word any number of times.
    starts.filter_map(move |start| head[start..head.floor_char_boundary(start + 4096)].lines().next())
}

/// What a file says of how its `// -----` lines are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Splitting {
    /// A `RUN` line splits at them, or it expects errors.
    Certain,
    /// It has some near its start, and no `RUN` line.
    Likely,
    /// Its `RUN` lines read it whole, or it is a dump.
    Unlikely,
}

impl Splitting {
    pub fn of(source: &Source) -> Self {
        if run_lines(source).any(|line| line.contains("split-input-file"))
            || has(head(source), "expected-error")
        {
            Self::Certain
        } else if run_lines(source).next().is_none() && has(head(source), MARKER) {
            Self::Likely
        } else {
            Self::Unlikely
        }
    }
}

/// The files that hold IR, of those that `split-file` makes at lines such as `//--- a.mlir`.
pub(super) fn split_files(source: &Source) -> Vec<Span> {
    let text = source.text();
    let whole = Span::new(0, text.len());
    if !run_lines(source).any(|line| line.contains("split-file")) {
        return vec![whole];
    }
    let (mut files, mut name, mut start) = (Vec::new(), "", 0);
    for (at, line) in lines(text) {
        if let Some(next) = ["//--- ", "#--- ", ";--- "].iter().find_map(|marker| line.strip_prefix(marker)) {
            files.push((name, Span::new(start, at)));
            (name, start) = (next.trim(), (at + line.len() + 1).min(text.len()));
        }
    }
    if files.is_empty() {
        return vec![whole];
    }
    files.push((name, Span::new(start, text.len())));
    let holds_ir = |(name, span): &(&str, Span)| match Path::new(name).extension() {
        Some(_) => Language::from_extension(Path::new(name)).is_some(),
        None => detect::starts_as_ir(source.slice(*span)),
    };
    let files: Vec<Span> = files.into_iter().filter(holds_ir).map(|(_, span)| span).collect();
    if files.is_empty() { vec![Span::at(0)] } else { files }
}

/// The parts between `// -----` comments. One inside the brackets of an op is only a comment.
pub(super) fn split_at_markers(source: &Source, language: Option<Language>) -> Vec<Span> {
    let text = source.text();
    let whole = Span::new(0, text.len());
    if !has(text, MARKER) {
        return vec![whole];
    }
    // For each bracket that is open, the number of markers before it.
    let (mut markers, mut open, mut is_faulty) = (Vec::new(), Vec::new(), false);
    let language = language.or_else(|| detect::as_it_stands(source)).unwrap_or(Language::Mlir);
    for token in language.tokens(text, whole) {
        match source.slice(token.span) {
            "(" | "[" | "{" if !is_faulty => open.push(markers.len()),
            ")" | "]" | "}" => markers.truncate(open.pop().unwrap_or(markers.len())),
            comment if token.kind == TokenKind::Comment => {
                if comment.strip_prefix(MARKER).is_some_and(|rest| !rest.starts_with(['-', '/'])) {
                    markers.push(token.span);
                    is_faulty = false;
                } else if comment.contains("expected-error") {
                    // Such a part may lack a bracket or have one too many, and that must not join it to another.
                    open.clear();
                    is_faulty = true;
                }
            }
            _ => {}
        }
    }
    let starts = markers.iter().map(|marker| (source.line_at(marker.start()).end() + 1).min(text.len()));
    let ends = markers.iter().map(|marker| marker.start()).chain([text.len()]);
    std::iter::once(0).chain(starts).zip(ends).map(|(start, end)| Span::new(start, end)).collect()
}

/// The spans between all `// -----` markers, wherever they stand, as `mlir-opt --split-input-file` has them.
pub(super) fn chunks(source: &Source) -> Vec<Span> {
    let text = source.text();
    let mut chunks = Vec::new();
    let mut start = 0;
    for marker in memchr::memmem::find_iter(text.as_bytes(), MARKER) {
        // More dashes make a rule in a comment, not a marker.
        let is_longer = text[marker + MARKER.len()..].starts_with('-');
        if marker >= start && !is_longer {
            chunks.push(Span::new(start, marker));
            start = (source.line_at(marker).end() + 1).min(text.len());
        }
    }
    chunks.push(Span::new(start, text.len()));
    chunks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_is_a_comment_only_between_brackets_that_pair_up() {
        let count =
            |text: &str| split_at_markers(&Source::new("t", text.replace('|', "\n// -----\n")), None).len();
        assert_eq!(count("a {|b|}|c"), 2);
        assert_eq!(count("a {|b {}|c"), 3);
        assert_eq!(count("// expected-error\na {|// expected-error\n}"), 2);
        assert_eq!(count("a \"// -----\"\n// -----// IR Dump After a\n// ------"), 1);
    }

    #[test]
    fn splits_at_markers_only() {
        let source = Source::new("t", "a\n// -----\nb\n// --------\nc\n// -----");
        let parts: Vec<&str> = chunks(&source).into_iter().map(|span| source.slice(span)).collect();
        assert_eq!(parts, ["a\n", "b\n// --------\nc\n", ""]);
    }
}
