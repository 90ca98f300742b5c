//! What every irglot parser stands on: a file's bytes, source text, spans, a byte cursor, number literals,
//! diagnostics and limits. This crate knows no language.

mod content;
mod cursor;
mod diagnostic;
pub mod limits;
mod number;
mod prefetch;
mod render;
mod source;
mod span;
mod suggest;

pub use content::{Content, Format, decompressed};
pub use cursor::{Cursor, is_name_byte, marks, positions, run_length};
pub use diagnostic::{Code, Diagnostic, Diagnostics, Note, Severity, Stage};
pub use number::{Float, FloatFormat, Integer};
pub use prefetch::{prefetch, prefetch_ahead, prefetch_to_write};
pub use source::{Excerpt, LogLines, Position, Source};
pub use span::Span;
pub use suggest::closest;

/// Runs `recurse`, first moving to a new stack segment if the current one is nearly used up.
///
/// Wrap every recursion whose depth the input controls. It does not bound the depth:
/// parsers do that with [`limits::NESTING`].
#[inline]
pub fn with_stack<R>(recurse: impl FnOnce() -> R) -> R {
    const RED_ZONE: usize = 256 << 10;
    const SEGMENT: usize = 8 << 20;
    stacker::maybe_grow(RED_ZONE, SEGMENT, recurse)
}

/// A count with its noun, for messages: `1 operand`, `2 operands`.
#[cold]
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
