//! TVM Relay: a parser, type inference and a printer for its text format.
//!
//! ```
//! use std::sync::Arc;
//! use irglot_syntax::{Diagnostics, Source};
//!
//! let text = "#[version = \"0.0.5\"]\ndef @main(%x: Tensor[(2, 3), float32]) { sum(%x, axis=[1]) }";
//! let mut diagnostics = Diagnostics::new();
//! let mut module = irglot_relay::parse(&Arc::new(Source::new("model.relay", text)), &mut diagnostics);
//! module.infer_types(&mut diagnostics);
//!
//! assert!(!diagnostics.has_errors());
//! assert!(module.to_text().contains("-> Tensor[(2), float32]"));
//! ```

pub mod codes;
mod infer;
mod lexer;
mod metadata;
mod operators;
#[doc(hidden)]
pub mod parameters;
mod parse;
mod print;
mod relations;
mod semantics;
mod tree;
mod view;

pub use metadata::{Metadata, Tensor};
pub use operators::Operator;
pub use parse::{parse, parse_expression, parse_into, parse_module};
#[doc(hidden)]
pub use semantics::Semantics;
pub use tree::{
    Arm, Attrs, AttrsId, Constructor, ConstructorId, DType, DTypeKind, DataType, DataTypeId, Dim, ExprId,
    ExprKind, Function, FunctionType, Global, GlobalId, GraphBinding, GraphId, Literal, Match, Module,
    NodeId, Pattern, PatternKind, TensorType, Type, TypeId, TypeParamId, Value, VarId, Variable,
};

/// The version of the text format, as the header gives it.
const VERSION: &str = "0.0.5";
