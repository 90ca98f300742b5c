//! How a language writes things.

use irglot_syntax::Span;

use super::{plain_attr_text, plain_type_text};
use crate::{Attr, Type};

/// A name for a type or an attribute, defined outside all ops.
pub struct Alias<'m> {
    /// The name, with its sigil.
    pub name: &'m str,
    /// The whole definition.
    pub span: Span,
}

/// The text of types and attributes, for people to read.
#[allow(unused_variables)]
pub trait Spelling {
    /// A type as the language writes it. Past [`LONGEST_TEXT`](super::LONGEST_TEXT) it may be cut short.
    fn type_text(&self, ty: Type<'_>) -> String {
        plain_type_text(ty)
    }

    /// An attribute for people to read. Past [`LONGEST_TEXT`](super::LONGEST_TEXT) it may be cut short.
    fn attr_text(&self, attr: Attr<'_>) -> String {
        plain_attr_text(attr, &|ty| self.type_text(ty))
    }

    /// The named parameters of a dialect's attribute that has a definition. An enum is given as its text.
    fn attr_fields<'m>(&'m self, attr: Attr<'m>) -> Option<Vec<(&'m str, Attr<'m>)>> {
        None
    }

    /// What starts a comment.
    fn comment_start(&self) -> &'static str {
        "//"
    }

    /// The aliases, in source order.
    fn aliases(&self) -> Vec<Alias<'_>> {
        Vec::new()
    }
}
