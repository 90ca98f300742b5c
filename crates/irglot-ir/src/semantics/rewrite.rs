//! How a tool makes a new program from the text of another.

use irglot_syntax::Span;

use crate::{Op, Value};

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

/// The text that `slice` and `reduce` put together.
#[allow(unused_variables)]
pub trait Rewrite {
    /// Whether a value can become a parameter of an [`Extract`].
    fn can_be_parameter(&self, value: Value<'_>) -> bool {
        !value.ty().is_unknown()
    }

    /// The op whose attributes a parameter takes over, so that the symbols in those must come along.
    fn annotator<'m>(&'m self, parameter: Value<'m>) -> Option<Op<'m>> {
        None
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
