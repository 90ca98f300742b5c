//! How each language writes names, for the language server. It goes by tokens, and so also works where the IR has
//! nothing: in an op with an error, in an attribute, or in a precondition.

mod alive;
mod hlo;
mod mlir;
mod relay;

use irglot_fmt::{Token, TokenKind};
use irglot_ir::Op;

use crate::Language;

/// The kinds of things whose names cannot clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// The results of ops, and arguments.
    Value,
    /// Functions, computations, globals and modules.
    Symbol,
    /// Labels.
    Block,
    /// Such as `#map`.
    AttributeAlias,
    /// Such as `!pointer`.
    TypeAlias,
    /// Data types and their constructors.
    Data,
}

/// What an op with a name defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It holds other definitions.
    Module,
    /// It has a body, or is declared to have one elsewhere.
    Function,
    /// Its constructors stand between braces.
    DataType,
    /// Anything else, such as a global.
    Variable,
}

/// A token in its text.
#[derive(Clone, Copy)]
pub struct Word<'t> {
    kind: TokenKind,
    before: &'t str,
    text: &'t str,
    after: &'t str,
}

impl<'t> Word<'t> {
    /// `token` of `text`.
    pub fn new(text: &'t str, token: Token) -> Self {
        let (before, after) = (&text[..token.span.start()], &text[token.span.end()..]);
        Self { kind: token.kind, before, text: &text[token.span.range()], after }
    }
}

/// Is given the tokens of a text in order, but for comments, and says what each names.
pub type Reader<'t> = Box<dyn FnMut(Word<'t>) -> Option<Namespace> + 't>;

/// How a language writes names.
pub trait Naming: Sync {
    /// A reader for a text that does not start inside an op's own.
    fn reader<'t>(&self) -> Reader<'t>;

    /// The words that are not the name of an op.
    fn keywords(&self) -> &'static [&'static str];

    /// Whether a word names a type.
    fn is_type(&self, word: &str) -> bool;

    /// Whether a word of an op, after these two, can be the name that the op defines.
    fn may_define(&self, word: Word<'_>, _earlier: [&str; 2]) -> bool {
        word.kind == TokenKind::Name
    }

    /// What an op with a name defines.
    fn definition(&self, op: Op<'_>) -> Definition {
        if op.regions().len() > 0 { Definition::Function } else { Definition::Variable }
    }

    /// What can be named after `before` by a word with this first byte, and whether an op can.
    fn expected(&self, _before: &str, first: Option<u8>) -> (Namespace, bool) {
        by_sigil(first).map_or((Namespace::Data, true), |namespace| (namespace, false))
    }

    /// Whether a value's `%` may be left out.
    fn has_optional_sigil(&self) -> bool {
        false
    }

    /// Whether a name that is defined twice within one top-level op is one thing.
    fn goes_by_spelling(&self) -> bool {
        false
    }
}

impl Language {
    /// How it writes names. For the language server.
    #[doc(hidden)]
    pub fn naming(self) -> &'static dyn Naming {
        match self.current() {
            Self::Hlo => &hlo::Hlo,
            Self::Relay => &relay::Relay,
            Self::Alive => &alive::Alive,
            _ => &mlir::Mlir,
        }
    }
}

fn by_sigil(first: Option<u8>) -> Option<Namespace> {
    match first? {
        b'%' => Some(Namespace::Value),
        b'@' => Some(Namespace::Symbol),
        b'^' => Some(Namespace::Block),
        b'#' => Some(Namespace::AttributeAlias),
        b'!' => Some(Namespace::TypeAlias),
        _ => None,
    }
}

/// Whether a word is one of `stems` and a size, such as `f32`.
fn is_sized(word: &str, stems: &[&str]) -> bool {
    let size = word.trim_start_matches(char::is_alphabetic);
    size.starts_with(char::is_numeric)
        && !size.contains('.')
        && stems.contains(&&word[..word.len() - size.len()])
}
