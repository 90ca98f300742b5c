//! Hover, definition and references.

use irglot::Span;
use irglot::ir::Values;
use serde_json::{Value, json};

use crate::file::{File, Part};
use crate::names::Named;

/// More than this is no help in a pop-up.
const LONGEST_SHOWN: usize = 600;

/// The name that a request is about.
pub fn named<'f>(file: &'f File, params: &Value) -> Option<(&'f Part, Named<'f>)> {
    let (part, offset) = file.part_at(params)?;
    Some((part, Named::at(part, offset)?))
}

pub fn hover(file: &File, params: &Value) -> Option<Value> {
    let (part, offset) = file.part_at(params)?;
    let (span, text) = about_name(part, offset).or_else(|| about_op(part, offset))?;
    let shown = &text[..text.floor_char_boundary(LONGEST_SHOWN)];
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    // A longer fence than any in the text keeps it text.
    let fence = "`".repeat(3.max(shown.matches('`').count() + 1));
    let markdown = format!("{fence}{}\n{shown}{ellipsis}\n{fence}", part.language());
    Some(json!({"contents": {"kind": "markdown", "value": markdown}, "range": file.range(part, span)}))
}

/// A value's type, or the line that defines anything else.
fn about_name(part: &Part, offset: usize) -> Option<(Span, String)> {
    let named = Named::at(part, offset)?;
    let span = named.mention.span;
    if let Some(value) = named.value() {
        return Some((span, format!("{}: {}", part.slice(span), part.document.type_text(value.ty()))));
    }
    let line = part.document.source().line_at(named.definition()?.start());
    Some((span, part.slice(line).trim().trim_end_matches([' ', '{']).to_owned()))
}

fn about_op(part: &Part, offset: usize) -> Option<(Span, String)> {
    let op = part.document.ir().walk().filter(|op| op.name_span().contains(offset)).last()?;
    let list = |values: Values<'_>| {
        let types = values.types().take(LONGEST_SHOWN).map(|ty| part.document.type_text(ty));
        types.collect::<Vec<_>>().join(", ")
    };
    Some((op.name_span(), format!("{}: ({}) -> ({})", op.name(), list(op.operands()), list(op.results()))))
}

pub fn definition(file: &File, params: &Value) -> Option<Value> {
    let (part, named) = named(file, params)?;
    Some(file.location(part, named.definition()?))
}

pub fn references(file: &File, params: &Value) -> Option<Value> {
    let (part, named) = named(file, params)?;
    let left_out = named.definition().filter(|_| params["context"]["includeDeclaration"] != true);
    let spans = named.mentions().into_iter().map(|mention| mention.span);
    Some(spans.filter(|&span| Some(span) != left_out).map(|span| file.location(part, span)).collect())
}

/// The references, for the editor to mark while the cursor rests on a name.
pub fn highlights(file: &File, params: &Value) -> Option<Value> {
    let (part, named) = named(file, params)?;
    Some(
        named
            .mentions()
            .into_iter()
            .map(|mention| json!({"range": file.range(part, mention.span)}))
            .collect(),
    )
}
