//! The `.dialect` notation: the model of an MLIR dialect definition, its reader and its writer.
//!
//! This crate knows the shape of a definition. What a constraint or a trait means is up to the engine in
//! `irglot-mlir`, and is described in `docs/dialects.md`.
//!
//! ```
//! use irglot_notation::Definition;
//!
//! let text = "\
//! notation 1
//! dialect toy
//!
//! op negate
//!   operand input: float
//!   result output: float
//!   where $input == $output
//!   syntax $input attr-dict `:` type($input)
//! ";
//! let definition = Definition::read("toy.dialect", text)?;
//! let negate = definition.op("negate")?.expect("the file defines it");
//! assert_eq!(negate.operands[0].name, "input");
//! # Ok::<(), irglot_notation::Error>(())
//! ```

mod definition;
mod error;
mod expr;
mod format;
mod model;
mod read;
mod releases;
mod write;

pub use definition::{Definition, ItemKind};
pub use error::Error;
pub use expr::Expr;
pub use format::{Element, Format, Group};
pub use model::{
    Arity, AttributeField, Dialect, EnumCase, EnumDefinition, Field, OpDefinition, ParametricDefinition,
    Syntax,
};
pub use releases::{Change, Upgrade};

/// The newest version of the notation. Files of every earlier version stay readable.
pub const VERSION: u32 = 1;
