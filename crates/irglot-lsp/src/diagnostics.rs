//! Errors and warnings, as the protocol has them.

use irglot::{Diagnostic, Span, TokenKind};
use serde_json::{Value, json};

use crate::file::{File, Part};

const ERROR: u8 = 1;
pub const WARNING: u8 = 2;

pub fn of(file: &File) -> Vec<Value> {
    let mut all = Vec::new();
    if let Some(fault) = &file.project.fault {
        let (range, message) = (file.text.range(Span::default()), fault.to_string());
        all.push(json!({"range": range, "severity": ERROR, "source": "irglot", "message": message}));
    }
    // A new file is empty, and a test's first part is often just its `RUN` lines. Neither is news.
    for part in file.parts().iter().filter(|part| has_code(part)) {
        all.extend(part.document.diagnostics().iter().map(|found| translated(file, part, found)));
    }
    all
}

fn has_code(part: &Part) -> bool {
    part.language().tokens(part.text(), part.whole()).any(|token| token.kind != TokenKind::Comment)
}

fn translated(file: &File, part: &Part, found: &Diagnostic) -> Value {
    let message: Vec<&str> = std::iter::once(found.message()).chain(found.help()).collect();
    let notes = found.notes().iter();
    let notes =
        notes.map(|note| json!({"location": file.location(part, note.span), "message": note.message}));
    json!({
        "range": file.range(part, found.span()),
        "severity": if found.is_error() { ERROR } else { WARNING },
        "code": found.code().as_str(),
        "source": "irglot",
        "message": message.join("\n"),
        "relatedInformation": notes.collect::<Value>(),
    })
}
