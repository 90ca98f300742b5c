//! One error for a string that lacks a quote. To a parser, the quotes after it pair up the wrong way round, so its
//! errors are about other things, and in HLO and Relay, whose strings may span lines, in other places.

use irglot_syntax::{Diagnostic, Source, Span, Stage};

/// Puts the cause in place of the errors that follow from the one line whose quotes do not pair up.
pub(crate) fn explain(source: &Source, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let is_syntax_error = |found: &Diagnostic| found.is_error() && found.stage() == Stage::Syntax;
    let Some(string) = found.iter().any(is_syntax_error).then(|| only_unclosed(source.text())).flatten()
    else {
        return found;
    };
    let line = source.line_at(string.start());
    let first = found.iter().find(|found| is_syntax_error(found) && found.span().end() >= line.start());
    let Some(code) = first.map(Diagnostic::code) else { return found };
    let (code, end) = match code.as_str().split('/').next() {
        Some("hlo" | "relay") => (code, source.text().len()),
        Some("mlir") => (irglot_mlir::codes::SYNTAX, line.end()),
        _ => return found,
    };
    let is_caused = |found: &Diagnostic| (line.start()..=end).contains(&found.span().start());
    if found.iter().any(|found| is_syntax_error(found) && is_caused(found)) {
        found.retain(|found| !is_caused(found));
        let place = found.partition_point(|found| found.span().start() < line.start());
        found.insert(place, Diagnostic::syntax(code, string, "this string is not closed on its line"));
    }
    found
}

fn only_unclosed(text: &str) -> Option<Span> {
    let mut all = crate::split::lines(text).filter_map(|(start, line)| {
        let quote = unclosed_in(line.as_bytes())?;
        Some(Span::new(start + quote, start + quote + 1))
    });
    all.next().filter(|_| all.next().is_none())
}

/// If the quotes of a line do not pair up, the one that most likely lacks its partner.
fn unclosed_in(line: &[u8]) -> Option<usize> {
    let (mut open, mut suspect, mut at) = (None, None, 0);
    while let Some(&byte) = line.get(at) {
        match (byte, open) {
            (b'\\', Some(_)) => at += 1,
            (b'/', None) if line[at..].starts_with(b"//") => break,
            (b'/', None) if line[at..].starts_with(b"/*") => at += memchr::memmem::find(&line[at..], b"*/")?,
            (b'"', None) => open = Some(at),
            (b'"', Some(_)) => {
                // No string ends right before a word, so that quote starts the next one.
                if line.get(at + 1).is_some_and(u8::is_ascii_alphanumeric) {
                    suspect = suspect.or(open);
                }
                open = None;
            }
            _ => {}
        }
        at += 1;
    }
    open.map(|last| suspect.unwrap_or(last))
}
