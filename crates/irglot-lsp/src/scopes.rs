//! Which values can be named where.

use irglot::Span;
use irglot::ir::{Block, Op, Region, Value};

use crate::file::{Part, touches};

/// The results of an op and the arguments of its blocks.
pub fn defined_by(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    op.results().chain(op.regions().flat_map(Region::blocks).flat_map(Block::arguments))
}

/// Whether `offset` is in an op. One that is not written, such as an implicit module, holds all.
pub fn encloses(op: Op<'_>, offset: usize) -> bool {
    op.span().is_empty() || touches(op.span(), offset)
}

/// Whether `offset` is in the op that holds a value's definition, and not in another of its regions.
pub fn is_in_scope(value: Value<'_>, offset: usize) -> bool {
    let Some(region) = value.block().and_then(Block::region) else { return true };
    let is_rival = |other: Region<'_>| other != region && other.span().contains(offset);
    region.parent_op().is_none_or(|op| encloses(op, offset) && !op.regions().any(is_rival))
}

/// The text around `offset` in which values go by their spelling alone, if they do there.
///
/// That is so in a language that repeats definitions, and in a
/// function that an error kept out of the IR, as the one that is being typed often is.
pub fn by_spelling(part: &Part, offset: usize) -> Option<Span> {
    let (ir, end) = (part.document.ir(), part.text().len());
    if part.naming().goes_by_spelling() {
        let starts = ir.body().ops().map(|op| op.span().start());
        let starts = starts.collect::<Vec<_>>().into_iter();
        let start = starts.clone().rfind(|&start| start <= offset).unwrap_or(0);
        return Some(Span::new(start, starts.filter(|&start| start > offset).min().unwrap_or(end)));
    }
    let mut definitions = part.symbols().iter().map(|symbol| ir.op(symbol.op));
    let function = definitions.clone().rfind(|op| op.span().start() <= offset)?;
    let end = definitions.find(|op| op.span().start() > offset).map_or(end, |next| next.span().start());
    let span = Span::new(function.span().start(), end);

    let has_error =
        part.document.diagnostics().iter().any(|it| it.is_error() && touches(span, it.span().start()));
    let has_values =
        || ir.walk().flat_map(defined_by).any(|it| !it.span().is_empty() && span.contains(it.span().start()));
    (has_error && !has_values()).then_some(span)
}
