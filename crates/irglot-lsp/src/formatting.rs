//! Formatting of a file or a range.

use irglot::{Formatting, Span};
use serde_json::{Value, json};

use crate::file::File;

/// Editors choke on more edits than this, so those become one.
const MOST_EDITS: usize = 10_000;

/// The edits within `range`, or without one all; and why some text was left alone, if it was.
pub fn edits(file: &File, range: &Value) -> (Value, Option<String>) {
    let source = file.source();
    let wanted = if range.is_null() { Span::new(0, source.text().len()) } else { file.span(range) };
    let formatting = Formatting::of(source, file.language());
    let edits: Vec<(Span, &str)> = formatting
        .edits()
        .filter(|(span, _)| span.start() >= wanted.start() && span.end() <= wanted.end())
        .collect();

    let edit = |span: Span, new: &str| json!({"range": file.text.range(span), "newText": new});
    let edits = if edits.len() > MOST_EDITS {
        let whole = Span::new(0, file.text.as_str().len());
        json!([edit(whole, &String::from_utf8_lossy(&source.edited(edits)))])
    } else {
        edits.into_iter().map(|(span, new)| edit(source.saved_span(span), new)).collect()
    };
    let warning = formatting
        .warnings()
        .first()
        .map(|warning| format!("line {}: {}", source.line_number(warning.span().start()), warning.message()));
    (edits, warning)
}
