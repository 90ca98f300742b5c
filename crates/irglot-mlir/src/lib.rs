//! MLIR's parser, printer and verifier.
//!
//! The core knows the builtin types and attributes and the generic form of ops. All else comes
//! from the [`Dialect`]s in a [`Registry`], which use the public methods of [`Parser`],
//! [`Printer`] and [`Verifier`].
//!
//! ```
//! use std::sync::Arc;
//! use irglot_mlir::{Config, PrintOptions, Program, Registry};
//! use irglot_syntax::{Diagnostics, Source};
//!
//! let source = Arc::new(Source::new("a.mlir", r#"%x = "toy.one"() : () -> i32"#));
//! let mut diagnostics = Diagnostics::new();
//! let program = Program::parse(&source, &Config::new(Registry::new()), &mut diagnostics);
//! program.verify(&mut diagnostics);
//! assert!(!diagnostics.has_errors());
//!
//! let mut text = Vec::new();
//! program.print(&PrintOptions::default(), &mut text).unwrap();
//! assert!(String::from_utf8(text).unwrap().contains(r#"%0 = "toy.one"() : () -> i32"#));
//! ```

pub mod bytecode;
pub mod codes;
mod dialect;
pub mod engine;
mod lexical;
mod parser;
mod printer;
mod program;
mod registry;
mod releases;
mod semantics;
mod signature;
mod typed_values;
mod verifier;

pub use dialect::{AttrRole, Dialect, OpDefinition, OpTraits, TypeRole};
pub use parser::{Argument, NamedAttrs, OpState, Operand, Parser, parse_attribute, parse_type};
pub use printer::{PrintError, PrintOptions, Printer, RegionStyle, attr_text, type_text};
pub use program::{Alias, Config, Program};
pub use registry::Registry;
pub use releases::{Release, Upgraded};
pub use typed_values::{Successor, TypedValue, TypedValues};
pub use verifier::{Lookup, Verifier};

/// The result of a step of parsing or verifying.
pub type Result<T = (), E = irglot_syntax::Diagnostic> = std::result::Result<T, E>;
