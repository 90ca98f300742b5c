//! Hover, definition and references.

use gen_lsp_types::{
    Contents, DocumentHighlight, Hover, Location, MarkupContent, MarkupKind, Position, ReferenceContext,
};
use irglot::Span;
use irglot::ir::Values;
use irglot::naming::Namespace;

use crate::client::Client;
use crate::file::{File, Part};
use crate::names::Named;
use crate::types;

/// More than this is no help in a pop-up.
const LONGEST_SHOWN: usize = 600;

/// The name at a position.
pub fn named(file: &File, position: Position) -> Option<(&Part, Named<'_>)> {
    let (part, offset) = file.part_at(position)?;
    Some((part, Named::at(part, offset)?))
}

pub fn hover(file: &File, position: Position, client: Client) -> Option<Hover> {
    let (part, offset) = file.part_at(position)?;
    let (span, mut text) = about_name(file, part, offset).or_else(|| about_op(part, offset))?;
    if text.len() > LONGEST_SHOWN {
        text.replace_range(text.floor_char_boundary(LONGEST_SHOWN).., "…");
    }
    let content = if client.shows_markdown {
        // A longer fence than any in the text keeps it text.
        let fence = "`".repeat(3.max(text.matches('`').count() + 1));
        MarkupContent::new(MarkupKind::Markdown, format!("{fence}{}\n{text}\n{fence}", part.language()))
    } else {
        MarkupContent::new(MarkupKind::PlainText, text)
    };
    Some(Hover::new(Contents::MarkupContent(content), Some(file.range(part, span))))
}

/// A value's type, or else the line that defines the thing.
fn about_name(file: &File, part: &Part, offset: usize) -> Option<(Span, String)> {
    let named = Named::at(part, offset)?;
    let (span, definition) = (named.mention.span, named.definition()?);
    if named.mention.namespace == Namespace::Value
        && let Some(ty) = types::of(file, part, definition, named.value())
    {
        return Some((span, format!("{}: {ty}", part.slice(span))));
    }
    let line = part.document.source().line_at(definition.start());
    Some((span, part.slice(line).trim().trim_end_matches([' ', '{']).to_owned()))
}

fn about_op(part: &Part, offset: usize) -> Option<(Span, String)> {
    let op = part.document.ir().walk().filter(|op| op.name_span().contains(offset)).last()?;
    let list = |values: Values<'_>| {
        let types = values.types().take(LONGEST_SHOWN).map(|ty| part.document.type_text(ty));
        types.collect::<Vec<_>>().join(", ")
    };
    let mut text = format!("{}: ({}) -> ({})", op.name(), list(op.operands()), list(op.results()));
    let origin = part.document.origin(op);
    if let Some(source) = origin.source {
        let name = origin.op_name.map(|name| format!(" ({name})")).unwrap_or_default();
        text += &format!("\n// from {source}{name}");
        text.extend(
            origin.stack.iter().filter(|_| origin.stack.len() > 1).map(|frame| format!("\n//   at {frame}")),
        );
    }
    Some((op.name_span(), text))
}

pub fn definition(file: &File, position: Position) -> Option<Location> {
    let (part, named) = named(file, position)?;
    Some(file.location(part, named.definition()?))
}

pub fn references(file: &File, position: Position, context: ReferenceContext) -> Option<Vec<Location>> {
    let (part, named) = named(file, position)?;
    let left_out = named.definition().filter(|_| !context.include_declaration);
    let spans = named.mentions().into_iter().map(|mention| mention.span);
    Some(spans.filter(|&span| Some(span) != left_out).map(|span| file.location(part, span)).collect())
}

/// The references, for the editor to mark while the cursor rests on a name.
pub fn highlights(file: &File, position: Position) -> Option<Vec<DocumentHighlight>> {
    let (part, named) = named(file, position)?;
    let ranges = named.mentions().into_iter().map(|mention| file.range(part, mention.span));
    Some(ranges.map(|range| DocumentHighlight::new(range, None)).collect())
}
