//! How a program hangs together, beyond its operands and regions.

use irglot_syntax::Span;

use crate::{Attr, Module, Op, Type, TypeKind, Value};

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

/// What an op may do to the memory that its operands lead to, apart from what the ops in its regions do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// Whether it may read.
    pub reads: bool,
    /// Whether it may write.
    pub writes: bool,
}

/// The settings of a whole program, which no op holds.
pub struct Header {
    /// The word that starts it.
    pub keyword: &'static str,
    /// Where it is written.
    pub span: Span,
    /// Each setting that does not follow from the ops, with its text.
    pub fields: Vec<(&'static str, String)>,
}

/// The IR of a program, and the dependences that it does not show.
#[allow(unused_variables)]
pub trait Structure {
    /// The IR.
    fn module(&self) -> &Module;

    /// The role of the ops with this name.
    fn role(&self, name: &str) -> Role;

    /// The data that is stored under `key` outside the IR, as it is written.
    fn resource(&self, key: &str) -> Option<&str> {
        None
    }

    /// Whether the names of definitions are as arbitrary as those of values.
    fn has_arbitrary_symbols(&self) -> bool {
        false
    }

    /// Whether a definition has a body, and nothing outside the program can name it.
    fn is_private(&self, definition: Op<'_>) -> bool {
        false
    }

    /// Whether an op may be what a syntax error left of one.
    fn is_placeholder(&self, op: Op<'_>) -> bool {
        op.is_opaque() || op.results().types().any(|ty| *ty.kind() == TypeKind::Unknown)
    }

    /// The settings outside the IR.
    fn header(&self) -> Option<Header> {
        None
    }

    /// Whether the expressions of a definition run in the order of the text.
    fn has_schedule(&self, definition: Op<'_>) -> bool {
        false
    }

    /// Whether a definition is only the long spelling of its caller's [`folded_properties`](Self::folded_properties).
    fn is_folded(&self, definition: Op<'_>) -> bool {
        false
    }

    /// The ops that may have [folded properties](Self::folded_properties), [implicit operands](Self::implicit_operands)
    /// or [companions](Self::companions). No other is asked for them.
    fn ops_with_hidden_parts(&self) -> Vec<Op<'_>> {
        Vec::new()
    }

    /// The properties that an op has in its short spelling, if it is written in the long one.
    fn folded_properties<'m>(&'m self, op: Op<'m>) -> Option<Attr<'m>> {
        None
    }

    /// Whether a value of this type may lead to memory that ops change.
    fn is_memory(&self, ty: Type<'_>) -> bool {
        false
    }

    /// What an op may do to such memory.
    fn access(&self, op: Op<'_>) -> Access {
        Access::default()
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
}
