//! Formatting of a file or a range.

use gen_lsp_types::{Range, TextEdit};
use irglot::{Formatting, Span};

use crate::file::File;

/// Editors choke on more edits than this, so those become one.
const MOST_EDITS: usize = 10_000;

/// The edits within `range`, or without one all; and why some text was left alone, if it was.
pub fn edits(file: &File, range: Option<Range>) -> (Vec<TextEdit>, Option<String>) {
    let source = file.source();
    let wanted = range.map_or(file.text.whole(), |range| file.text.span(range));
    let formatting = Formatting::of(source, file.language());
    let is_wanted = |(span, _): &(Span, &str)| wanted.to(source.saved_span(*span)) == wanted;
    let edits: Vec<(Span, &str)> = formatting.edits().filter(is_wanted).collect();

    let edit = |span: Span, new: &str| TextEdit::new(file.text.range(span), new.to_owned());
    let edits = if edits.len() > MOST_EDITS {
        vec![edit(file.text.whole(), &String::from_utf8_lossy(&source.edited(edits)))]
    } else {
        edits.into_iter().map(|(span, new)| edit(source.saved_span(span), new)).collect()
    };
    let warning = formatting
        .warnings()
        .first()
        .map(|warning| format!("line {}: {}", source.line_number(warning.span().start()), warning.message()));
    (edits, warning)
}
