//! Errors and warnings, as the protocol has them.

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message, Range};
use irglot::TokenKind;

use crate::client::Client;
use crate::file::{File, Part};

pub fn of(file: &File, client: Client) -> Vec<Diagnostic> {
    if file.project.is_excluded {
        return Vec::new();
    }
    let fault = file.project.fault.iter();
    let mut all: Vec<_> = fault.map(|fault| plain(Range::default(), true, fault.to_string())).collect();
    // That a new file is empty is no news.
    for part in file.parts().iter().filter(|part| has_code(part)) {
        all.extend(part.document.diagnostics().iter().map(|found| translated(file, part, found, client)));
    }
    all
}

fn has_code(part: &Part) -> bool {
    part.tokens(part.whole()).any(|token| token.kind != TokenKind::Comment)
}

fn plain(range: Range, is_error: bool, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(if is_error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        code: None,
        code_description: None,
        source: Some("irglot".to_owned()),
        message: Message::String(message),
        tags: None,
        related_information: None,
        data: None,
    }
}

fn translated(file: &File, part: &Part, found: &irglot::Diagnostic, client: Client) -> Diagnostic {
    let mut lines: Vec<String> =
        std::iter::once(found.message()).chain(found.help()).map(str::to_owned).collect();
    let notes = found.notes().iter().map(|note| DiagnosticRelatedInformation {
        location: file.location(part, note.span),
        message: note.message.clone(),
    });
    if !client.shows_notes {
        lines.extend(
            notes
                .clone()
                .map(|note| format!("line {}: {}", note.location.range.start.line + 1, note.message)),
        );
    }
    Diagnostic {
        severity: Some(match found.severity() {
            irglot::Severity::Error => DiagnosticSeverity::Error,
            irglot::Severity::Warning => DiagnosticSeverity::Warning,
            _ => DiagnosticSeverity::Information,
        }),
        code: Some(Code::String(found.code().to_string())),
        related_information: client.shows_notes.then(|| notes.collect()),
        ..plain(file.range(part, found.span()), found.is_error(), lines.join("\n"))
    }
}
