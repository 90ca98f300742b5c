//! The symbols of a file, nested as they are written.

use irglot::ir::{Block, Op, Region};
use serde_json::{Value, json};

use crate::file::{File, Part};
use crate::names::symbol_span;

const MODULE: u8 = 2;
const FUNCTION: u8 = 12;
const VARIABLE: u8 = 13;

/// Symbols nest in modules, which nobody nests deeper.
const DEEPEST: usize = 16;

pub fn symbols(file: &File) -> Value {
    file.parts().iter().flat_map(|part| symbols_in(file, part, part.document.ir().body(), 0)).collect()
}

fn symbols_in(file: &File, part: &Part, block: Block<'_>, depth: usize) -> Vec<Value> {
    let children = |op: Op<'_>| -> Vec<Value> {
        let blocks = op.regions().flat_map(Region::blocks).filter(|_| depth < DEEPEST);
        blocks.flat_map(|block| symbols_in(file, part, block, depth + 1)).collect()
    };
    let mut symbols = Vec::new();
    for op in block.ops() {
        let Some((name, span)) = name_of(part, op) else {
            symbols.extend(children(op));
            continue;
        };
        let children = children(op);
        let kind = if !children.is_empty() {
            MODULE
        } else if op.regions().len() > 0 {
            FUNCTION
        } else {
            VARIABLE
        };
        symbols.push(json!({
            "name": name,
            "detail": op.name(),
            "kind": kind,
            "range": file.range(part, op.span().to(span)),
            "selectionRange": file.range(part, span),
            "children": children,
        }));
    }
    symbols
}

/// An opaque op, or one with an error, is taken to define the symbol that follows its name.
fn name_of<'d>(part: &'d Part, op: Op<'d>) -> Option<(&'d str, irglot::Span)> {
    if let Some(name) = op.symbol_name().filter(|name| !name.trim().is_empty()) {
        return Some((name, symbol_span(&part.document, op).unwrap_or(op.name_span())));
    }
    let may_define = op.is_opaque() && op.results().is_empty() && op.text().contains('{');
    let first_tokens =
        part.document.language().tokens(part.text(), op.span()).take(if may_define { 3 } else { 0 });
    first_tokens.map(|token| token.span).find_map(|span| {
        Some((part.text()[span.range()].strip_prefix('@').filter(|name| !name.is_empty())?, span))
    })
}
