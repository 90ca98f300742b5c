//! The tools, as methods of a document. On a document with errors they work with what could be read.

use std::io;

use irglot_ir::Op;
use irglot_ir::semantics::{Cost, Semantics};
use irglot_syntax::{Diagnostic, Source};
pub use irglot_tools::{
    Change, ChangeKind, CollectiveStats, Diff, Excerpt, Moment, NotCompared, Origin, PassRun, Progress,
    Query, Slice, SliceError, StackFrame, Stats, TensorStats, Uncounted, Verdict,
};
use irglot_tools::{Page, Subject};

use crate::Document;
pub use crate::passes::PassLog;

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

    fn read_alike(&self, text: String) -> Self {
        let document = self.document();
        // What is left of an old syntax may be in today's, so only a syntax that was asked for is kept.
        let is_current = document.language() == document.language().current();
        let language = document.options.language.or(is_current.then(|| document.language()));
        let options = document.options.clone().language(language);
        Self::Owned(Box::new(Document::parse(Source::new(document.source().name(), text), &options)))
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
        irglot_tools::diff(&Held::Borrowed(self), &Held::Borrowed(new))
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
        irglot_tools::slice(&Held::Borrowed(self), op, depth)
    }

    /// The op that defines the value `%name` or the symbol `@name`. The sigil may be left out.
    pub fn op_named(&self, name: &str) -> Result<Op<'_>, SliceError> {
        irglot_tools::op_named(self.ir(), name)
    }

    /// Where in the user's program each of these ops came from. It is much faster to ask for many at once.
    pub fn origins(&self, ops: &[Op<'_>]) -> Vec<Origin> {
        irglot_tools::origins(&Held::Borrowed(self), ops.iter().copied())
    }

    /// The smallest text that was found for which `test` holds, given that it holds for this document.
    /// `test` sees no text twice, and none with more errors than this document has.
    pub fn reduce(&self, mut test: impl FnMut(&str, &Progress) -> Verdict) -> String {
        irglot_tools::reduce(&Held::Borrowed(self), &mut test)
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
        Page { title: self.source().name(), subject: &Held::Borrowed(self), timeline: None }.write(&mut out)
    }
}
