//! The symbols of a file, nested as they are written.

use std::collections::HashMap;

use gen_lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind,
};
use irglot::ir::OpId;
use irglot::naming::Definition;

use crate::client::Client;
use crate::file::{File, Part};
use crate::symbols::Symbol;

/// Symbols nest in modules, which nobody nests deeper.
const DEEPEST: usize = 16;

/// The symbols directly within each op that has one, and under `None` the outermost.
type Tree<'p> = HashMap<Option<OpId>, Vec<&'p Symbol>>;

pub fn symbols(file: &File, client: Client) -> DocumentSymbolResponse {
    let nested = file.parts().iter().flat_map(|part| entries(file, part, &tree(part), None, 0)).collect();
    if client.nests_symbols {
        return DocumentSymbolResponse::DocumentSymbolList(nested);
    }
    let mut flat = Vec::new();
    flatten(file, nested, None, &mut flat);
    DocumentSymbolResponse::SymbolInformationList(flat)
}

fn flatten(
    file: &File,
    nested: Vec<DocumentSymbol>,
    container: Option<&str>,
    flat: &mut Vec<SymbolInformation>,
) {
    for symbol in nested {
        let about =
            BaseSymbolInformation::new(symbol.name.clone(), symbol.kind, None, container.map(str::to_owned));
        flat.push(SymbolInformation::new(None, Location::new(file.uri.clone(), symbol.range), about));
        flatten(file, symbol.children.unwrap_or_default(), Some(&symbol.name), flat);
    }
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

fn entries(
    file: &File,
    part: &Part,
    tree: &Tree<'_>,
    owner: Option<OpId>,
    depth: usize,
) -> Vec<DocumentSymbol> {
    let entry = |symbol: &&Symbol| {
        let op = part.document.ir().op(symbol.op);
        let (kind, span) = match part.naming().definition(op) {
            _ if symbol.is_constructor => (SymbolKind::EnumMember, symbol.span()),
            Definition::DataType => (SymbolKind::Enum, op.span()),
            Definition::Module => (SymbolKind::Module, op.span()),
            Definition::Function => (SymbolKind::Function, op.span()),
            Definition::Variable => (SymbolKind::Variable, op.span()),
        };
        let (range, name) = (file.range(part, span.to(symbol.span())), file.range(part, symbol.span()));
        let has_children = !symbol.is_constructor && depth < DEEPEST;
        let children = has_children.then(|| entries(file, part, tree, Some(symbol.op), depth + 1));
        DocumentSymbol::new(
            symbol.name.clone(),
            Some(op.name().to_owned()),
            kind,
            None,
            None,
            range,
            name,
            children,
        )
    };
    tree.get(&owner).into_iter().flatten().map(entry).collect()
}
