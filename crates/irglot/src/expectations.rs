//! Compares errors with a test's `expected-error` comments, by line.

use irglot_ir::Op;
use irglot_syntax::{Diagnostic, Source, Span, Stage};

use crate::Document;
use crate::split::run_lines;

irglot_syntax::codes! {
    /// A line that a comment expects an error on has none.
    MISSING_ERROR = "check/missing-error";
    /// Only the test's own tool can tell whether an expected error comes.
    UNJUDGED = "check/unjudged";
}

const PREFIX: &str = "expected-";
const LONGEST_COMMENT: usize = 1000;
const SEVERITIES: [&str; 4] = ["error", "warning", "note", "remark"];

/// Where a comment says its diagnostic is.
enum Place {
    Offset(isize),
    /// The nearest line that has no such comment itself.
    Above,
    Below,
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
    let text = &text[..text.floor_char_boundary(LONGEST_COMMENT)];
    let (head, _) = text.split_once("{{")?;
    let (kind, place) = head[PREFIX.len()..].split_once('@').unwrap_or((&head[PREFIX.len()..], "+0"));
    let severity = kind.trim_end().trim_end_matches("-re");
    let place = match place.trim() {
        "above" => Place::Above,
        "below" => Place::Below,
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

/// Each comment that expects an error, with the line that it names. The warnings, notes and remarks in tests
/// come from passes, which irglot does not run.
fn expected_in(source: &Source) -> Vec<(Span, Option<usize>)> {
    let starts = memchr::memmem::find_iter(source.text().as_bytes(), PREFIX);
    let comments: Vec<Comment> = starts.filter_map(|start| comment_at(source, start)).collect();
    let mut expected = Vec::new();
    for run in comments.chunk_by(|above, below| below.line <= above.line + 1) {
        for comment in run.iter().filter(|comment| comment.is_error) {
            let line = match comment.place {
                Place::Offset(offset) => Some(comment.line.saturating_add_signed(offset)),
                Place::Above => Some(run[0].line - 1),
                Place::Below => Some(run[run.len() - 1].line + 1),
                Place::Anywhere => None,
            };
            expected.push((comment.span, line));
        }
    }
    expected
}

/// The flags of an `opt` tool that run nothing but its parser and verifier.
const READING_FLAGS: [&str; 6] =
    ["split-input-file", "verify-diagnostics", "verify-roundtrip", "allow-unregistered", "mlir-", "o"];

/// What the `RUN` lines of a file say of its expected errors.
#[derive(Clone, Copy)]
pub(crate) struct Test {
    /// Whether they may come from a pass or a translation.
    runs_passes: bool,
}

/// Whether a `RUN` line does more than read and verify. A line that goes on from the one above starts with a flag.
fn runs_passes(line: &str) -> bool {
    let mut words = line.split('|').next().unwrap_or(line).split_whitespace().peekable();
    let is_reading = |flag: &str| {
        READING_FLAGS.iter().any(|known| flag == *known || (known.len() > 1 && flag.starts_with(known)))
    };
    match words.peek() {
        Some(first) if first.ends_with("-opt") || first.starts_with('-') => words
            .any(|word| word.starts_with('-') && word != "-" && !is_reading(word.trim_start_matches('-'))),
        // Such as `my-translate`, or `%{compile}`.
        Some(first) => first.contains(['-', '%']) && *first != "split-file",
        None => false,
    }
}

fn innermost_op(document: &Document, offset: usize) -> Option<Op<'_>> {
    document.ir().walk().filter(|op| op.span().contains(offset)).last()
}

/// Whether the test's own tool never gets to an error. It stops at the first one in a function, and so tests are
/// careless after that. Only undefined names does it report all at once.
fn is_past_a_stop(document: &Document, error: &Diagnostic, stops: &[usize]) -> bool {
    let Some(op) = innermost_op(document, error.span().start()) else { return false };
    let function = std::iter::once(op).chain(op.ancestors()).find(|op| op.symbol_name().is_some());
    let start = function.map_or(0, |function| document.source().line_at(function.span().start()).start());
    !error.code().as_str().ends_with("/undefined")
        && stops.iter().any(|stop| (start..op.span().end()).contains(stop))
}

impl Test {
    pub fn of(source: &Source) -> Self {
        Self { runs_passes: run_lines(source).any(runs_passes) }
    }

    /// Sets the errors aside that the document's comments expect. With `requires_each`, a comment that no
    /// error answers is an error, and irglot's own warnings are none of the test's business.
    pub fn judge(self, mut document: Document, requires_each: bool) -> Document {
        if !requires_each && !document.has_errors() {
            return document;
        }
        let source = std::sync::Arc::clone(document.source());
        let expected = expected_in(&source);
        if expected.is_empty() && !requires_each {
            return document;
        }
        let (errors, warnings): (Vec<_>, Vec<_>) =
            std::mem::take(&mut document.diagnostics).into_iter().partition(Diagnostic::is_error);
        let mut is_met = vec![false; expected.len()];
        let mut unexpected = Vec::new();
        for error in errors {
            // Tools differ in which line of one op they blame.
            let op = innermost_op(&document, error.span().start());
            let own_end = |op: Op<'_>| {
                let first_region = op.regions().map(|region| region.span()).find(|span| !span.is_empty());
                first_region.map_or(op.span().end(), Span::start)
            };
            let header = op.map(|op| Span::new(op.span().start(), own_end(op)));
            let blamed = header.filter(|header| header.contains(error.span().start()));
            let blamed = blamed.unwrap_or(Span::at(error.span().start()));
            let lines = source.line_number(blamed.start())..=source.line_number(blamed.end());
            let mut is_expected = false;
            for ((_, line), is_met) in expected.iter().zip(&mut is_met) {
                if line.is_none_or(|line| lines.contains(&line)) {
                    (*is_met, is_expected) = (true, true);
                }
            }
            if is_expected { document.expected_errors.push(error) } else { unexpected.push(error) }
        }
        // The test's own tool stops at a syntax error: it verifies nothing, and misses no `}` at the end.
        let has_syntax_error = document.expected_errors.iter().any(|error| error.stage() == Stage::Syntax);
        let stops: Vec<usize> = (expected.iter().zip(&is_met))
            .filter(|&(_, &is_met)| is_met || !self.runs_passes)
            .filter_map(|(&(_, line), _)| Some(source.line(line?)?.start()))
            .collect();
        let is_unreached = |error: &mut Diagnostic| {
            let is_after_reading =
                error.stage() == Stage::Verify || error.span().start() >= source.text().trim_end().len();
            (has_syntax_error && is_after_reading) || is_past_a_stop(&document, error, &stops)
        };
        let unreached: Vec<_> = unexpected.extract_if(.., is_unreached).collect();
        document.expected_errors.extend(unreached);

        if requires_each {
            let has_opaque_ops = warnings.iter().any(Document::is_about_opaque_ops)
                || (document.options.opaque.is_some() && document.ir().walk().any(Op::is_opaque));
            let can_judge = !self.runs_passes && !has_opaque_ops && document.unknown_dialects().is_empty();
            let unmet = expected.into_iter().zip(is_met).filter(|(_, is_met)| !is_met);
            unexpected.extend(unmet.map(|((comment, line), _)| missing(comment, line, can_judge)));
        } else {
            unexpected.extend(warnings);
        }
        unexpected.sort_by_key(|diagnostic| diagnostic.span().start());
        document.diagnostics = unexpected;
        document
    }
}

fn missing(comment: Span, line: Option<usize>, can_judge: bool) -> Diagnostic {
    let place = line.map_or_else(String::new, |line| format!(" on line {line}"));
    if can_judge {
        return Diagnostic::verify(MISSING_ERROR, comment, format!("there is no error{place}"));
    }
    let message =
        format!("the error{place} is not judged: it may be a pass's, or of an op without a definition");
    Diagnostic::verify(UNJUDGED, comment, message).into_warning()
}

#[cfg(test)]
mod tests {
    use super::runs_passes;

    #[test]
    fn a_run_line_tells_whether_passes_run() {
        assert!(!runs_passes(
            " my-opt %s -split-input-file --verify-diagnostics -o - | FileCheck --check-prefix=A"
        ));
        assert!(runs_passes(" my-opt %s --canonicalize --verify-diagnostics"));
        assert!(runs_passes("   --pass-pipeline='builtin.module(cse)'"));
        assert!(runs_passes(" my-translate %s"));
    }
}
