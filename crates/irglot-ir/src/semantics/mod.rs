//! What a language tells the tools about its ops. This is no part of the stable interface.

mod cost;
mod plain;

pub use cost::{Collective, Runs, Sweep, Work, byte_size, product, total_bytes, trip_count};
use irglot_syntax::Span;
pub use plain::{LONGEST_TEXT, plain_attr_text, plain_type_text};

use crate::{Attr, Module, Op, Region, Type, Value};

/// What the ops of one name are to the tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It holds definitions, as a module does.
    Container,
    /// It defines a symbol, such as a function or a global.
    Definition,
    /// It stands for an input of its function.
    Parameter,
    /// It ends a block.
    Terminator,
    /// Its place in its block is part of the program.
    Statement,
    /// Only its operands and attributes matter, not its place.
    Expression,
}

/// A name for a type or an attribute, defined outside all ops.
pub struct Alias<'m> {
    /// The name, with its sigil.
    pub name: &'m str,
    /// The whole definition.
    pub span: Span,
}

/// A part of a program that is to stand on its own.
pub struct Extract<'m> {
    /// The ops of a new function, each after those that it uses. With no ops and no results there
    /// is no new function.
    pub ops: Vec<Op<'m>>,
    /// The values that they use and do not define.
    pub parameters: Vec<Value<'m>>,
    /// The values that the function gives.
    pub results: Vec<Value<'m>>,
    /// The definitions that come along, in source order.
    pub definitions: Vec<Op<'m>>,
    /// The op where it was taken from.
    pub origin: Op<'m>,
}

/// A program, with what the tools cannot tell from its IR alone.
#[allow(unused_variables)]
pub trait Semantics: Sync {
    /// The IR.
    fn module(&self) -> &Module;

    /// The role of the ops with this name.
    fn role(&self, name: &str) -> Role;

    /// A type as the language writes it. Past [`LONGEST_TEXT`] it may be cut short.
    fn type_text(&self, ty: Type<'_>) -> String {
        plain_type_text(ty)
    }

    /// An attribute for people to read. Past [`LONGEST_TEXT`] it may be cut short.
    fn attr_text(&self, attr: Attr<'_>) -> String {
        plain_attr_text(attr, &|ty| self.type_text(ty))
    }

    /// The named parameters of a dialect's attribute that has a definition. An enum is given as its text.
    fn attr_fields<'m>(&'m self, attr: Attr<'m>) -> Option<Vec<(&'m str, Attr<'m>)>> {
        None
    }

    /// What the text says about where an op came from.
    fn location_text(&self, op: Op<'_>) -> Option<String> {
        op.location().map(|location| self.attr_text(location))
    }

    /// What starts a comment.
    fn comment_start(&self) -> &'static str {
        "//"
    }

    /// The aliases, in source order.
    fn aliases(&self) -> Vec<Alias<'_>> {
        Vec::new()
    }

    /// The data that is stored under `key` outside the IR, as it is written.
    fn resource(&self, key: &str) -> Option<&str> {
        None
    }

    /// Whether the names of definitions are as arbitrary as those of values.
    fn has_arbitrary_symbols(&self) -> bool {
        false
    }

    /// Whether an attribute of this name only spells what the IR or
    /// [`implicit_operands`](Self::implicit_operands) says anyway.
    fn is_spelling(&self, attribute: &str) -> bool {
        false
    }

    /// The values that an op depends on besides its operands.
    fn implicit_operands<'m>(&'m self, op: Op<'m>) -> Vec<Value<'m>> {
        Vec::new()
    }

    /// The later ops without which an op is not valid.
    fn companions<'m>(&'m self, op: Op<'m>) -> Vec<Op<'m>> {
        Vec::new()
    }

    /// Whether the program starts at this definition. Without one, it starts at all that nothing uses.
    fn is_entry(&self, definition: Op<'_>) -> bool {
        false
    }

    /// What one run of an op costs, without its regions and callees.
    fn work(&self, op: Op<'_>) -> Option<Work> {
        None
    }

    /// How often one run of `op` runs `body`, which is a region of its own or of a callee.
    fn runs(&self, op: Op<'_>, body: Region<'_>) -> Runs {
        Runs::Times(1)
    }

    /// Whether a value can become a parameter of an [`Extract`].
    fn can_be_parameter(&self, value: Value<'_>) -> bool {
        !value.ty().is_unknown()
    }

    /// The text of a module that holds just `extract`, without the aliases that it uses.
    fn write(&self, extract: &Extract<'_>) -> Option<String> {
        None
    }

    /// Text to put in an op's place, which defines its results and depends on nothing.
    fn stand_in(&self, op: Op<'_>) -> Option<String> {
        None
    }

    /// The text to delete with an op, if it is written as a statement of its own.
    fn statement(&self, op: Op<'_>) -> Option<Span> {
        Some(op.span()).filter(|span| !span.is_empty())
    }
}
