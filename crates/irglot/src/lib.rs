//! Reads, checks and prints compiler IR text: MLIR, XLA HLO, TVM Relay and Alive.
//!
//! [`Document::parse`] always gives a document, with every error it found. Its [`ir`] has the same
//! form in every language.
//!
//! ```
//! use irglot::{Document, Options, PrintOptions, Source};
//!
//! let text = "func.func @square(%x: f32) -> f32 {
//!   %y = arith.mulf %x, %x : f32
//!   return %y : f32
//! }";
//! let document = Document::parse(Source::new("square.mlir", text), &Options::new());
//! assert!(!document.has_errors());
//!
//! let product = document.ir().walk().find(|op| op.name() == "arith.mulf").unwrap().result(0);
//! let users: Vec<_> = product.uses().map(|used| used.op().name()).collect();
//! assert_eq!(users, ["func.return"]);
//! assert_eq!(document.type_text(product.ty()), "f32");
//!
//! let generic = document.to_text(&PrintOptions::new().generic(true))?;
//! assert!(generic.contains("\"arith.mulf\"(%arg0, %arg0)"));
//! # Ok::<(), irglot::PrintError>(())
//! ```
//!
//! [`Source::open`] reads a file as people save it, even compressed or pasted from a log. A
//! [`Diagnostic`] is plain data, and renders itself with the lines that it is about.
//!
//! ```
//! use irglot::{Document, Options, Source};
//!
//! let text = "ENTRY e {\n  ROOT a = f32[] negate(b)\n}";
//! let document = Document::parse(Source::new("a.hlo", text), &Options::new());
//! for found in document.diagnostics() {
//!     eprintln!("{}", found.render(document.source(), false));
//! }
//! let position = document.source().position(document.diagnostics()[0].span().start());
//! assert_eq!((position.line, position.column), (2, 25));
//! ```
//!
//! | to | see |
//! |---|---|
//! | read, check and print | [`Document`], [`Options`], [`PrintOptions`] |
//! | read a test or a Markdown text with several programs | [`Document::parse_parts`] |
//! | only check | [`check()`] |
//! | walk ops, values, types and attributes | [`ir`] |
//! | count, compare, search, slice and reduce | [`Document::stats`] and the methods after it; [`tools`] has their results |
//! | format | [`Formatting`] |
//! | prove rewrites in Alive, LLVM IR or MLIR | [`listing`], [`prove`] |
//! | use a language's own terms | [`Document::hlo`], [`Document::relay`] |
//! | follow an `irglot.toml` | [`Project`] |
//! | add an MLIR dialect | [`Dialects`]; [`mlir`] for one with Rust code |
//!
//! Depend on this crate alone. The `irglot-*` crates are its parts, and what it does not re-export of
//! them may change in any release.

mod allowance;
mod check;
mod convert;
mod detect;
mod dialects;
mod document;
mod expectations;
mod format;
mod found;
mod jax_export;
mod kernels;
mod language;
mod languages;
#[doc(hidden)]
pub mod naming;
mod near_miss;
mod options;
mod parts;
mod passes;
mod project;
mod proofs;
mod quotes;
mod split;
mod styles;
pub mod tools;
mod unknown;
mod upgrade;

pub use check::{Checked, check};
pub use convert::{Conversion, ProbeError};
pub use dialects::{Dialects, LoadError};
pub use document::{Document, PrintError};
pub use format::Formatting;
pub use found::open_if_module;
pub use irglot_alive::Transformation;
#[doc(hidden)]
pub use irglot_fmt::{Token, TokenKind};
pub use irglot_mlir::Release;
pub use irglot_syntax::{
    Code, Content, Diagnostic, Diagnostics, Float, FloatFormat, Format, Integer, Note, Position, Severity,
    Source, Span, Stage,
};
pub use language::{Language, UnknownLanguage};
pub use options::{Options, PrintOptions};
pub use parts::{hlo, ir, mlir, prove, relay};
pub use project::Project;
pub use proofs::listing;
pub use unknown::DialectUse;
pub use upgrade::Upgrade;
