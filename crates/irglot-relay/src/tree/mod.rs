//! The program as a tree. Nodes live in the arenas of a [`Module`] and refer to each other by id.

mod dim;
mod dtype;
mod expr;
mod module;
mod types;
mod value;

use std::num::NonZeroU32;

pub use dim::Dim;
pub use dtype::{DType, DTypeKind};
pub use expr::{Arm, ExprKind, Function, GraphBinding, Match, Pattern, PatternKind, Variable};
pub(crate) use module::Header;
pub use module::{Constructor, DataType, Global, Module};
pub use types::{FunctionType, TensorType, Type};
pub(crate) use types::{Shape, TypeTable};
pub(crate) use value::float_format;
pub use value::{Attrs, Literal, Value};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl $name {
            pub(crate) const fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            pub(crate) fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}

ids! {
    /// An expression. Its parts always have smaller ids, so expressions share parts but form no cycle.
    ExprId,
    /// A local variable.
    VarId,
    /// A global function.
    GlobalId,
    /// A graph binding, `%0 = …;`.
    GraphId,
    /// The attributes of a call.
    AttrsId,
    /// A type. Equal types have equal ids.
    TypeId,
    /// A parameter of a generic function or data type.
    TypeParamId,
    /// An algebraic data type.
    DataTypeId,
    /// A constructor of an algebraic data type.
    ConstructorId,
    /// A node of the metadata graph.
    NodeId,
}
