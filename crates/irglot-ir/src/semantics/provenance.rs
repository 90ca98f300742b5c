//! Where in the user's own program an op came from.

use std::borrow::Cow;
use std::fmt;

use crate::Op;

/// One call in the stack that made an op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame<'m> {
    /// The source file, as the front end named it.
    pub file: Cow<'m, str>,
    /// The line, from 1. It is 0 where the front end has names in place of lines.
    pub line: u32,
    /// The function, if it is known.
    pub function: Option<Cow<'m, str>>,
}

/// `model.py:11`
impl fmt::Display for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// The frames of a stack, innermost first.
pub type Frames<'m> = Box<dyn Iterator<Item = Frame<'m>> + 'm>;

/// What the front end recorded of each op.
#[allow(unused_variables)]
pub trait Provenance {
    /// The record as it is written.
    fn location_text(&self, op: Op<'_>) -> Option<String> {
        None
    }

    /// The front end's name for the op, such as `jit(step)/dot_general`.
    fn traced_name(&self, op: Op<'_>) -> Option<String> {
        None
    }

    /// The stack that made the op.
    fn frames<'m>(&'m self, op: Op<'m>) -> Frames<'m> {
        Box::new(std::iter::empty())
    }

    /// A number that only ops with the same frames share, so that a deep stack is read once.
    fn stack_id(&self, op: Op<'_>) -> Option<usize> {
        None
    }
}
