//! `--verify-diagnostics`: compares errors with a test's `expected-error` comments, by line.

use irglot::{Diagnostic, Source, Span};

irglot_syntax::codes! {
    /// A line that a comment expects an error on has none.
    MISSING_ERROR = "check/missing-error";
}

const PREFIX: &str = "expected-";
const SEVERITIES: [&str; 4] = ["error", "warning", "note", "remark"];

/// Where a comment says its diagnostic is.
enum Place {
    Offset(isize),
    /// The nearest line in this direction that has no such comment itself.
    Nearest(isize),
    Anywhere,
}

struct Comment {
    span: Span,
    line: usize,
    is_error: bool,
    place: Place,
}

/// `expected-` severity `-re`? (`@` (`+N` | `-N` | `above` | `below` | `unknown`))? `{{`
fn comment_at(source: &Source, start: usize) -> Option<Comment> {
    let text = source.slice(Span::new(start, source.line_at(start).end()));
    let (head, _) = text.split_once("{{")?;
    let (kind, place) = head[PREFIX.len()..].split_once('@').unwrap_or((&head[PREFIX.len()..], "+0"));
    let severity = kind.trim_end().trim_end_matches("-re");
    let place = match place.trim() {
        "above" => Place::Nearest(-1),
        "below" => Place::Nearest(1),
        "unknown" => Place::Anywhere,
        offset => Place::Offset(offset.parse().ok()?),
    };
    SEVERITIES.contains(&severity).then(|| Comment {
        span: Span::new(start, start + text.trim_end().len()),
        line: source.line_number(start),
        is_error: severity == "error",
        place,
    })
}

/// The errors that no comment expects, and an error for each comment that nothing answers.
///
/// Only errors count: the warnings, notes and remarks in tests come from passes, which irglot
/// does not run, and irglot's own warnings are none of a test's business.
pub fn unmet(source: &Source, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let comments: Vec<Comment> =
        source.text().match_indices(PREFIX).filter_map(|(start, _)| comment_at(source, start)).collect();
    let has_comment = |line: usize| comments.binary_search_by_key(&line, |comment| comment.line).is_ok();
    let expected_line = |comment: &Comment| match comment.place {
        Place::Offset(offset) => Some(comment.line.saturating_add_signed(offset)),
        Place::Nearest(step) => {
            std::iter::successors(Some(comment.line), |line| line.checked_add_signed(step))
                .find(|&line| !has_comment(line))
        }
        Place::Anywhere => None,
    };
    let expected: Vec<(&Comment, Option<usize>)> = comments
        .iter()
        .filter(|comment| comment.is_error)
        .map(|comment| (comment, expected_line(comment)))
        .collect();
    let errors = || diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let answers = |error: &Diagnostic, line: Option<usize>| {
        line.is_none_or(|line| line == source.line_number(error.span().start()))
    };

    let mut unmet: Vec<Diagnostic> =
        errors().filter(|error| !expected.iter().any(|&(_, line)| answers(error, line))).cloned().collect();
    for &(comment, line) in &expected {
        if !errors().any(|error| answers(error, line)) {
            let place = line.map_or_else(String::new, |line| format!(" on line {line}"));
            unmet.push(Diagnostic::verify(MISSING_ERROR, comment.span, format!("there is no error{place}")));
        }
    }
    unmet.sort_by_key(|diagnostic| diagnostic.span().start());
    unmet
}
