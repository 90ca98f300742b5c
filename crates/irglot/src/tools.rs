//! The tools, as methods of a document. On a document with errors they work with what could be read.

use std::io;
use std::path::Path;
use std::sync::Arc;

use irglot_hlo::BufferAssignment;
use irglot_ir::Op;
use irglot_ir::semantics::{Cost, Semantics};
use irglot_syntax::{Diagnostic, Source};
pub use irglot_tools::{
    Change, ChangeKind, CollectiveStats, CostChange, CostDiff, CostTotal, Diff, Excerpt, LiveBuffer, Measure,
    Memory, Moment, NotCompared, Origin, PassRun, Place, Progress, Query, Slice, SliceError, SourceStats,
    StackFrame, Stats, TensorStats, Uncounted, Verdict,
};
use irglot_tools::{Links, Subject};

pub use crate::kernels::Kernel;
pub use crate::passes::{DumpedModule, PassLog};
use crate::{Document, Release};

/// A document as the tools see it, kept apart so that their trait is no part of this crate's interface.
pub(crate) enum Held<'d> {
    Borrowed(&'d Document),
    Owned(Box<Document>),
}

impl Held<'_> {
    fn document(&self) -> &Document {
        match self {
            Self::Borrowed(document) => document,
            Self::Owned(document) => document,
        }
    }
}

impl Subject for Held<'_> {
    fn semantics(&self) -> &dyn Semantics {
        self.document().program.semantics()
    }

    fn cost(&self) -> Box<dyn Cost + '_> {
        self.document().program.cost()
    }

    fn language_name(&self) -> &'static str {
        self.document().language().name()
    }

    fn errors(&self) -> Vec<&Diagnostic> {
        self.document().diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).collect()
    }

    fn is_elision(&self, error: &Diagnostic) -> bool {
        error.code() == irglot_relay::codes::METADATA
            && !self.document().source().text().contains("#[metadata]")
    }

    fn read_alike(&self, source: Arc<Source>) -> Self {
        let document = self.document();
        // What is left of an old syntax may be in today's, so only a syntax that was asked for is kept.
        let is_current = document.language() == document.language().current();
        let language = document.options.language.or(is_current.then(|| document.language()));
        let options = document.options.clone().language(language);
        let options =
            if document.release() == Some(Release::TODAY) { options } else { options.of_any_release() };
        Self::Owned(Box::new(Document::parse(source, &options)))
    }
}

impl Document {
    /// The op counts, constants, FLOPs and collectives.
    pub fn stats(&self) -> Stats {
        irglot_tools::stats(&Held::Borrowed(self))
    }

    /// What changed from this document to `new`, whatever the names, aliases, locations and spelling.
    ///
    /// ```
    /// use irglot::{Document, Options, Source};
    ///
    /// let read = |text| Document::parse(Source::new("a.hlo", text), &Options::new());
    /// let old = read("ENTRY e { x = f32[] parameter(0)  ROOT y = abs(x) }");
    /// let new = read("ENTRY e { a = f32[] parameter(0)  b = negate(a)  ROOT c = abs(b) }");
    /// let diff = old.diff(&new);
    /// assert_eq!((diff.added, diff.removed, diff.changed), (1, 0, 0));
    /// ```
    pub fn diff(&self, new: &Document) -> Diff {
        let mut diff = Diff::default();
        diff.not_compared = self.for_each_change(new, |change| diff.push(change.clone()));
        diff
    }

    /// As [`diff`](Self::diff), but gives each change to `report` as it is found, so that many need no memory.
    #[must_use = "what could not be compared may differ too"]
    pub fn for_each_change(&self, new: &Document, mut report: impl FnMut(&Change)) -> Vec<NotCompared> {
        self.diff_with_kernels(new, &mut report)
    }

    /// Why `new` costs more or less than this document, line by line of the user's program.
    pub fn cost_diff(&self, new: &Document) -> CostDiff {
        irglot_tools::cost_diff(&Held::Borrowed(self), &Held::Borrowed(new))
    }

    /// The peak of a scheduled HLO module, and what is in use there. It is an estimate unless the module has its
    /// buffer assignment.
    pub fn memory(&self) -> Option<Memory> {
        irglot_tools::memory(&Held::Borrowed(self))
    }

    /// Gives an HLO module that was read from `path` the buffer assignment that XLA dumped beside that file, if it did.
    pub fn load_buffer_assignment(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let Some((module, (file, text))) =
            self.hlo().zip(crate::passes::buffer_assignment_beside(path.as_ref())?)
        else {
            return Ok(());
        };
        let assignment =
            BufferAssignment::from_text(&text).map_err(|line| format!("line {line} cannot be read"));
        assignment.and_then(|it| module.set_buffer_assignment(it)).map_err(|reason| {
            io::Error::new(io::ErrorKind::InvalidData, format!("{}: {reason}", file.display()))
        })
    }

    /// The ops that meet a query, in source order.
    pub fn find(&self, query: &Query) -> Vec<Op<'_>> {
        irglot_tools::find(self.program.semantics(), query)
    }

    /// The outermost op that starts on a line, or else the innermost that spans it.
    pub fn op_at_line(&self, line: usize) -> Option<Op<'_>> {
        irglot_tools::op_at_line(self.ir(), line).ok()
    }

    /// The text of a valid module with the op at `line` and all that it depends on. What is more than `depth`
    /// ops away becomes parameters.
    pub fn slice(&self, line: usize, depth: Option<usize>) -> Result<String, SliceError> {
        Ok(self.slice_op(irglot_tools::op_at_line(self.ir(), line)?, depth)?.text)
    }

    /// The same for one of its ops, with the reason if the slice had to hold an op around that.
    pub fn slice_op(&self, op: Op<'_>, depth: Option<usize>) -> Result<Slice, SliceError> {
        match self.written_out() {
            Some(whole) => irglot_tools::slice(&Held::Borrowed(&whole), whole.ir().op(op.id()), depth),
            None => irglot_tools::slice(&Held::Borrowed(self), op, depth),
        }
    }

    /// The op that defines the value `%name` or the symbol `@name`. The sigil may be left out.
    pub fn op_named(&self, name: &str) -> Result<Op<'_>, SliceError> {
        irglot_tools::op_named(self.ir(), name)
    }

    /// Where in the user's program one of its ops came from.
    pub fn origin(&self, op: Op<'_>) -> Origin {
        self.links().origin(self.program.semantics(), op)
    }

    /// The functions, computations and globals that one of its ops names.
    pub fn callees(&self, op: Op<'_>) -> Vec<Op<'_>> {
        self.links().callees(op).iter().map(|&id| self.ir().op(id)).collect()
    }

    fn links(&self) -> &Links {
        // Not under the cell's lock, as a thread of the pool that waits could take a job that asks for them too.
        self.links.get().unwrap_or_else(|| {
            let links = Links::of(self.program.semantics());
            self.links.get_or_init(|| links)
        })
    }

    /// The smallest text that was found for which `test` holds, given that it holds for this document.
    /// `test` sees no text twice, and none with more errors than this document has.
    pub fn reduce(&self, mut test: impl FnMut(&str, &Progress) -> Verdict) -> String {
        irglot_tools::reduce(&Held::Borrowed(self.written_out().as_ref().unwrap_or(self)), &mut test)
    }

    /// Graphviz DOT of a function, or of the ops up to `depth` edges from another op of this document.
    /// Without an op it is of the main function.
    pub fn graph<'d>(&'d self, centre: Option<Op<'d>>, depth: usize) -> String {
        irglot_tools::graph(self.program.semantics(), centre, depth)
    }

    /// Writes the IR as JSON, in the schema of `docs/export.md`.
    pub fn export(&self, mut out: impl io::Write) -> io::Result<()> {
        irglot_tools::export(&Held::Borrowed(self), &mut out)
    }

    /// Writes an HTML page for browsing the document, which needs no network.
    pub fn view(&self, mut out: impl io::Write) -> io::Result<()> {
        irglot_tools::view(&Held::Borrowed(self), &mut out)
    }

    /// Writes such a page with this document and `new` side by side, aligned by their diff, and with their costs.
    pub fn view_diff(&self, new: &Document, mut out: impl io::Write) -> io::Result<()> {
        irglot_tools::view_pair(&Held::Borrowed(self), &Held::Borrowed(new), &mut out)
    }
}
