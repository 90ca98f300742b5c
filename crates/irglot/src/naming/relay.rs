//! Relay's names.

use irglot_fmt::TokenKind;
use irglot_ir::Op;

use super::{Definition, Namespace, Naming, Reader, Word, by_sigil, is_sized};

pub(super) struct Relay;

fn namespace(word: Word<'_>) -> Option<Namespace> {
    let is_keyword_argument = word.after.starts_with('=') && !word.after.starts_with("=>");
    let namespace = by_sigil(word.text.bytes().next()).or((!is_keyword_argument).then_some(Namespace::Data));
    namespace.filter(|_| word.kind == TokenKind::Name)
}

impl Naming for Relay {
    fn reader<'t>(&self) -> Reader<'t> {
        Box::new(namespace)
    }

    fn keywords(&self) -> &'static [&'static str] {
        &["def", "fn", "let", "if", "else", "match", "type", "extern", "True", "False"]
    }

    fn is_type(&self, word: &str) -> bool {
        matches!(word, "Tensor" | "bool") || is_sized(word, &["int", "uint", "float", "bfloat"])
    }

    fn definition(&self, op: Op<'_>) -> Definition {
        if op.name() == "type" { Definition::DataType } else { Definition::Function }
    }
}
