//! How a program hangs together, beyond its operands and regions.

use crate::{Module, Op, Value};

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
