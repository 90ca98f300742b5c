//! The tools, each written once for every language. Use them through the `irglot` crate.
//!
//! This crate knows no language by name. What it cannot see in the IR it asks of
//! [`Semantics`](irglot_ir::semantics::Semantics). A tool that changes a program edits its text
//! and reads that again, so comments and opaque ops survive, and nothing invalid comes out.

mod contents;
mod damage;
mod diff;
mod export;
mod find;
mod fingerprint;
mod graph;
mod history;
mod index;
mod memory;
mod reduce;
mod scan;
mod slice;
mod sources;
mod stats;
mod view;
mod weights;

use std::sync::Arc;

pub use diff::{Change, ChangeKind, Diff, Excerpt, NotCompared, for_each_change};
pub use export::export;
pub use find::{Query, find};
pub use graph::graph;
pub use history::{Dump, Heading, History, Moment, PassRun, Recorder, Stage};
use irglot_ir::semantics::{Cost, Semantics};
use irglot_syntax::Source;
pub use memory::{LiveBuffer, Memory, Place, memory};
pub use reduce::{Progress, Verdict, reduce};
pub use slice::{Slice, SliceError, op_at_line, op_named, slice};
pub use sources::{Links, Origin, StackFrame};
pub use stats::{
    CollectiveStats, CostChange, CostDiff, CostTotal, Measure, SourceStats, Stats, TensorStats, Uncounted,
    cost_diff, stats,
};
pub use view::{view, view_log, view_pair};

/// A text that was read.
pub trait Subject: Sized {
    /// The program.
    fn semantics(&self) -> &dyn Semantics;

    /// What its ops cost.
    fn cost(&self) -> Box<dyn Cost + '_>;

    /// The name of its language.
    fn language_name(&self) -> &'static str;

    /// The errors in it.
    fn errors(&self) -> Vec<&irglot_syntax::Diagnostic>;

    /// Whether one of its errors only says that the data of a constant is not in the text.
    fn is_elision(&self, error: &irglot_syntax::Diagnostic) -> bool;

    /// Reads another text in the same way.
    fn read_alike(&self, source: Arc<Source>) -> Self;
}

/// A text under the name of a subject's.
fn source_like(subject: &impl Subject, text: String) -> Arc<Source> {
    Arc::new(Source::new(subject.semantics().module().source().name(), text))
}

/// At most `length` bytes of the first line of `text`.
fn brief(text: &str, length: usize) -> String {
    let start = &text[..text.floor_char_boundary(length)];
    let line = start.lines().next().unwrap_or_default();
    if line.len() < start.len() || start.len() == text.len() { line.to_owned() } else { format!("{line}…") }
}

/// A report as one line of JSON.
fn json_line(report: &impl serde::Serialize) -> String {
    serde_json::to_string(report).expect("a report has only strings as keys")
}

/// The line on which an op starts.
fn line_of(op: irglot_ir::Op<'_>) -> usize {
    op.module().source().line_number(op.span().start())
}

/// Runs two jobs, at the same time if they are about many ops.
fn both<A: Send, B: Send>(
    ops: usize,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    const PARALLEL_OPS: usize = 10_000;
    if ops >= PARALLEL_OPS { rayon::join(one, other) } else { (one(), other()) }
}

/// An entry of a table by id, which grows as it is asked for.
#[inline]
fn slot<T: Clone>(table: &mut Vec<Option<T>>, index: usize) -> &mut Option<T> {
    if table.len() <= index {
        grow(table, index);
    }
    &mut table[index]
}

#[cold]
fn grow<T: Clone>(table: &mut Vec<Option<T>>, index: usize) {
    table.resize(index + 64, None);
}
