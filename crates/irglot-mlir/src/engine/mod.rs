//! Dialects as data: parses, prints and verifies from a [`Definition`], with [`Hooks`] for the rest.
//!
//! Each op, type and attribute is compiled on first use. `docs/dialects.md` describes the notation.
//!
//! ```
//! use std::sync::Arc;
//! use irglot_mlir::engine::{DefinedDialect, Definition, Hooks, ensure};
//! use irglot_mlir::{Config, Program, Registry};
//! use irglot_syntax::{Diagnostics, Source};
//!
//! let text = "notation 1\ndialect toy\nop sleep\n  attribute hours: int_attr(i64)\n  syntax $hours attr-dict";
//! let mut hooks = Hooks::new();
//! hooks.op("sleep").verify(|op| {
//!     ensure!(op, op.i64("hours") < Some(24), "must end within a day");
//!     Ok(())
//! });
//! let mut registry = Registry::new();
//! registry.add(Arc::new(DefinedDialect::new(Definition::read("toy.dialect", text)?, hooks)));
//!
//! let mut diagnostics = Diagnostics::new();
//! let source = Arc::new(Source::new("a.mlir", "toy.sleep 30"));
//! Program::parse(&source, &Config::new(registry), &mut diagnostics).verify(&mut diagnostics);
//! assert_eq!(diagnostics.iter().next().unwrap().message(), "`toy.sleep` must end within a day");
//! # Ok::<(), irglot_mlir::engine::DefinitionError>(())
//! ```

mod compiler;
mod constant;
mod constraint;
mod dialect;
mod draft;
mod enums;
mod env;
mod field;
mod hooks;
mod key;
mod kind;
mod op;
mod parametric;
mod spacing;
mod steps;
mod stripped;
mod values;
mod wording;

pub use dialect::{DefinedDialect, Gap};
pub use draft::{Draft, DraftValue};
pub(crate) use draft::{Fate, Origin, Symbols};
pub use enums::Enum;
pub use env::Env;
pub use hooks::{Hooks, OpHooks, ParametricHooks, SignatureAnnotation};
pub use irglot_notation::{Definition, Error as DefinitionError, ItemKind};
pub use key::{Arguments, Key};
pub use op::{OpBuilder, OpInContext, OpView};
pub(crate) use parametric::AttrBuilder;
pub use parametric::{Parameter, Parameters};
pub(crate) use steps::Steps;

pub use crate::__ensure as ensure;

/// The codes of the diagnostics that come from definitions.
pub mod codes {
    irglot_syntax::codes! {
        /// An op lacks a part that its definition declares, or has one too many.
        pub SIGNATURE = "mlir/signature";
        /// A type or an attribute is not what its op's definition allows.
        pub CONSTRAINT = "mlir/constraint";
        /// An op's types do not fit together.
        pub TYPE_RELATION = "mlir/type-relation";
        /// An op has the wrong parent, or its regions have the wrong blocks.
        pub STRUCTURE = "mlir/structure";
        /// A word is not a case of its enum.
        pub UNKNOWN_CASE = "mlir/unknown-case";
        /// A dialect has no such type or attribute, or its parameters are wrong.
        pub INVALID_PARAMETER = "mlir/invalid-parameter";
    }
}

/// Returns `subject.error(…)` from a hook unless the condition holds. The message is a format string that
/// goes on from the subject's name: `ensure!(op, rank > 0, "needs a rank above {rank}")`.
#[doc(hidden)]
#[macro_export]
macro_rules! __ensure {
    ($subject:expr, $condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($subject.error(format_args!($($message)+)));
        }
    };
}
