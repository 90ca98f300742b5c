//! What the editor says that it can do.

use serde_json::Value;

use crate::text::Unit;

/// Each is read by itself, so that one in an unexpected form costs no other.
#[derive(Clone, Copy)]
pub struct Client {
    pub unit: Unit,
    pub shows_markdown: bool,
    pub shows_notes: bool,
    pub nests_symbols: bool,
    pub prepares_renames: bool,
    pub asks_for_token_ranges: bool,
    pub watches_files: bool,
}

impl Client {
    pub fn of(capabilities: &Value) -> Self {
        let has = |path| !matches!(capabilities.pointer(path), None | Some(Value::Null | Value::Bool(false)));
        let lists = |path, wanted: &str| {
            capabilities
                .pointer(path)
                .and_then(Value::as_array)
                .is_some_and(|all| all.iter().any(|it| it == wanted))
        };
        Self {
            unit: if lists("/general/positionEncodings", "utf-8") { Unit::Utf8 } else { Unit::Utf16 },
            shows_markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            shows_notes: has("/textDocument/publishDiagnostics/relatedInformation"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            prepares_renames: has("/textDocument/rename/prepareSupport"),
            asks_for_token_ranges: has("/textDocument/semanticTokens/requests/range"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
        }
    }
}
