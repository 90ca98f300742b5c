//! The symbols of a file, nested as they are written.

use std::collections::HashMap;

use irglot::ir::OpId;
use serde_json::{Value, json};

use crate::file::{File, Part};
use crate::symbols::{Symbol, is_data_type};

const MODULE: u8 = 2;
const ENUM: u8 = 10;
const FUNCTION: u8 = 12;
const VARIABLE: u8 = 13;
const ENUM_MEMBER: u8 = 22;

/// Symbols nest in modules, which nobody nests deeper.
const DEEPEST: usize = 16;

/// The symbols directly within each op that has one, and under `None` the outermost.
type Tree<'p> = HashMap<Option<OpId>, Vec<&'p Symbol>>;

pub fn symbols(file: &File) -> Value {
    file.parts().iter().flat_map(|part| entries(file, part, &tree(part), None, 0)).collect()
}

fn tree(part: &Part) -> Tree<'_> {
    let mut tree: Tree<'_> = part.symbols().iter().map(|symbol| (Some(symbol.op), Vec::new())).collect();
    for symbol in part.symbols() {
        let mut ancestors = part.document.ir().op(symbol.op).ancestors().map(|op| op.id());
        let owner = if symbol.is_constructor {
            Some(symbol.op)
        } else {
            ancestors.find(|&op| tree.contains_key(&Some(op)))
        };
        tree.entry(owner).or_default().push(symbol);
    }
    tree
}

fn entries(file: &File, part: &Part, tree: &Tree<'_>, owner: Option<OpId>, depth: usize) -> Vec<Value> {
    let entry = |symbol: &&Symbol| {
        let op = part.document.ir().op(symbol.op);
        let (kind, span) = match op.name() {
            _ if symbol.is_constructor => (ENUM_MEMBER, symbol.span()),
            _ if is_data_type(part, op) => (ENUM, op.span()),
            name if name.ends_with("module") => (MODULE, op.span()),
            name if name.ends_with("func") || op.regions().len() > 0 => (FUNCTION, op.span()),
            _ => (VARIABLE, op.span()),
        };
        let mut entry = json!({"name": symbol.name, "detail": op.name(), "kind": kind});
        entry["range"] = file.range(part, span.to(symbol.span()));
        entry["selectionRange"] = file.range(part, symbol.span());
        if !symbol.is_constructor && depth < DEEPEST {
            entry["children"] = entries(file, part, tree, Some(symbol.op), depth + 1).into();
        }
        entry
    };
    tree.get(&owner).into_iter().flatten().map(entry).collect()
}
