//! MLIR's names.

use irglot_fmt::TokenKind;
use irglot_ir::Op;

use super::{Definition, Namespace, Naming, Reader, Word, by_sigil, is_sized};

pub(super) struct Mlir;

fn namespace(word: Word<'_>) -> Option<Namespace> {
    match (word.kind, word.text.as_bytes()) {
        (TokenKind::String, _) => word.before.ends_with('@').then_some(Namespace::Symbol),
        // A dot makes it a dialect's, and a digit the number of a result.
        (TokenKind::Name, [b'#' | b'!', next, ..]) if word.text.contains('.') || next.is_ascii_digit() => {
            None
        }
        (TokenKind::Name, bytes) => by_sigil(bytes.first().copied()),
        _ => None,
    }
}

impl Naming for Mlir {
    fn reader<'t>(&self) -> Reader<'t> {
        Box::new(namespace)
    }

    fn keywords(&self) -> &'static [&'static str] {
        &["attributes", "loc", "dense", "affine_map", "affine_set", "private", "true", "false"]
    }

    fn is_type(&self, word: &str) -> bool {
        matches!(word, "tensor" | "memref" | "vector" | "complex" | "tuple" | "index" | "none")
            || is_sized(word, &["i", "si", "ui", "f", "bf", "tf"])
    }

    fn may_define(&self, word: Word<'_>, earlier: [&str; 2]) -> bool {
        namespace(word) == Some(Namespace::Symbol) || earlier == ["sym_name", "="]
    }

    fn definition(&self, op: Op<'_>) -> Definition {
        match op.name() {
            name if name.ends_with("module") => Definition::Module,
            name if name.ends_with("func") || op.regions().len() > 0 => Definition::Function,
            _ => Definition::Variable,
        }
    }
}
