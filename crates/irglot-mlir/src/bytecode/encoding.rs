//! What the reader of bytecode asks of dialects.

use irglot_ir::{Attr, Type};

use super::Entry;
use crate::engine::Env;
use crate::{OpState, Result};

/// A dialect's own way to store its attributes and types in bytecode. Without one, a dialect stores them as text.
#[allow(unused_variables)]
pub trait Encoding: Sync {
    /// The dialect's name in the file.
    fn dialect(&self) -> &'static str;

    /// Reads an attribute. With `None` it is not one that is known, and is kept as an opaque blob.
    fn attr<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
        Ok(None)
    }

    /// Likewise for a type.
    fn ty<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Type<'c>>> {
        Ok(None)
    }

    /// For a dialect that exists only to store others, as VHLO does, what makes their ops of its own.
    fn conversion(&self) -> Option<Conversion> {
        None
    }
}

/// Gives a stored op the name and the attributes of the op that it stands for, or says why it cannot. It gets all
/// attributes in [`OpState::attributes`], and the name of the op around it.
pub type Conversion = for<'c> fn(Env<'c>, &mut OpState<'c>, &str) -> Result<(), String>;

/// What bytecode needs besides the dialects' definitions.
#[derive(Clone, Copy, Default)]
pub struct Encodings {
    /// The dialects with an encoding, except `builtin`.
    pub dialects: &'static [&'static dyn Encoding],
    /// Tables of how ops store their properties, where their definition does not tell. `docs/binary.md` has
    /// the form of a row.
    pub layouts: &'static [&'static str],
}

/// How a parameter of an attribute or a type is stored.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Stored {
    /// A varint, for an integer or an enum.
    Unsigned,
    /// A signed varint, for the same.
    Signed,
    /// A varint with a flag that says whether there is one.
    OptionalUnsigned,
    /// A byte.
    Bool,
    /// The bits of an `f64`.
    Double,
    /// A reference to a string.
    String,
    /// A reference to an attribute.
    Attr,
    /// The same with a flag that says whether there is one.
    OptionalAttr,
    /// A reference to a type.
    Type,
    /// A count and signed varints, for a dense array of `i64`.
    Dimensions,
    /// A count and the members, for an array.
    List(&'static Stored),
    /// A byte that says whether the value follows.
    Optional(&'static Stored),
}
