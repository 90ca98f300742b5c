//! Reads, types and prints Alive transformations.
//!
//! ```
//! use irglot_syntax::Diagnostics;
//!
//! let mut diagnostics = Diagnostics::new();
//! let transformations = irglot_alive::parse("Name: twice\n%r=add %x,%x => %r=shl %x,1", &mut diagnostics);
//! irglot_alive::check_types(&transformations, &mut diagnostics);
//!
//! assert!(!diagnostics.has_errors());
//! assert_eq!(transformations[0].to_string(), "Name: twice\n%r = add %x, %x\n  =>\n%r = shl %x, 1\n");
//! ```

// These two are shared with `irglot-prove`, and are no part of the stable interface.
#[doc(hidden)]
pub mod ast;
#[doc(hidden)]
pub mod typing;

mod codes;
mod lexer;
mod parser;
mod printer;
mod semantics;
mod view;

use std::fmt;
use std::ops::Range;

use irglot_syntax::{Diagnostics, Span};

pub use lexer::{Token, TokenKind, tokens};
#[doc(hidden)]
pub use semantics::Semantics;
use typing::{Bounds, Constraints};
pub use view::to_ir;

/// A source, a target that is to replace it, and the condition for that. It displays as its canonical text.
#[derive(Clone, Debug)]
pub struct Transformation {
    tree: ast::Tree,
}

impl Transformation {
    /// What follows `Name:`.
    pub fn name(&self) -> Option<&str> {
        self.tree.name.as_deref()
    }

    /// Where it is written.
    pub fn span(&self) -> Span {
        self.tree.span
    }

    #[doc(hidden)]
    pub fn tree(&self) -> &ast::Tree {
        &self.tree
    }
}

impl fmt::Display for Transformation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tree.fmt(f)
    }
}

/// Reads every transformation of a file. One with a syntax error holds what could be read of it.
pub fn parse(text: &str, diagnostics: &mut Diagnostics) -> Vec<Transformation> {
    parser::parse(text, 0, diagnostics)
}

/// The same for a part of `text`, with spans into the whole.
pub fn parse_part(text: &str, part: Range<usize>, diagnostics: &mut Diagnostics) -> Vec<Transformation> {
    parser::parse(&text[..part.end], part.start, diagnostics)
}

/// Reports each transformation that was read without error, but has no typing.
pub fn check_types(transformations: &[Transformation], diagnostics: &mut Diagnostics) {
    for Transformation { tree } in transformations.iter().filter(|it| it.tree.fault.is_none()) {
        let typed = Constraints::infer(tree, false).and_then(|constraints| {
            diagnostics.extend(constraints.warnings().iter().cloned());
            constraints.check(Bounds::default())
        });
        diagnostics.extend(typed.err());
    }
}
