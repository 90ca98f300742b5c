//! Reads, checks and prints compiler IR text: MLIR, XLA HLO, TVM Relay and Alive.
//!
//! [`Document::parse`] always gives a document, with every error it found. The [`ir`] of a
//! document has the same form in every language.

mod allowance;
mod chunks;
mod detect;
mod dialects;
mod document;
mod format;
mod found;
mod language;
mod languages;
mod near_miss;
mod options;
mod passes;
mod styles;
pub mod tools;

pub use chunks::chunks;
pub use dialects::{Dialects, LoadError};
pub use document::{Document, PrintError};
pub use format::Formatting;
pub use found::open_if_module;
pub use irglot_alive::Transformation;
#[doc(hidden)]
pub use irglot_fmt::{Token, TokenKind};
pub use irglot_hlo as hlo;
pub use irglot_ir as ir;
pub use irglot_mlir as mlir;
pub use irglot_prove as prove;
pub use irglot_relay as relay;
pub use irglot_syntax::{Code, Diagnostic, Note, Position, Severity, Source, Span, Stage};
pub use language::{Language, UnknownLanguage};
pub use options::{Options, PrintOptions};
