//! What is wrong with a source.

use std::fmt;
use std::sync::Arc;

use irglot_syntax::{Diagnostic, Diagnostics, Source, Stage};

use crate::{Options, languages, near_miss};

/// The outcome of [`check`].
pub struct Checked {
    source: Arc<Source>,
    diagnostics: Vec<Diagnostic>,
    /// Freeing a large program takes long, so that is left to the caller, who may be about to exit.
    _remains: Option<Box<dyn languages::Program>>,
}

/// Finds the diagnostics that a [`Document`](crate::Document) would have. It need not keep the IR, so on a large
/// MLIR file of many functions it takes less time and much less memory.
///
/// ```
/// use irglot::{Options, Source};
///
/// let checked = irglot::check(Source::new("a.mlir", "%0 = arith.addi %x, %x : i32"), &Options::new());
/// assert_eq!(checked.diagnostics()[0].message(), "`%x` is not defined");
/// ```
pub fn check(source: impl Into<Arc<Source>>, options: &Options) -> Checked {
    let source = source.into();
    let (remains, diagnostics) =
        diagnose(&source, |diagnostics| languages::parse(&source, options, diagnostics));
    Checked { source, diagnostics, _remains: remains }
}

impl Checked {
    /// The source.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The errors and warnings, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl fmt::Debug for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checked({:?}, {} diagnostics)", self.source.name(), self.diagnostics.len())
    }
}

/// Gives what `read` makes of a source, with its diagnostics in order. For a source that is not IR text, it gives
/// just the one that says so.
pub(crate) fn diagnose<T>(
    source: &Arc<Source>,
    read: impl FnOnce(&mut Diagnostics) -> T,
) -> (Option<T>, Vec<Diagnostic>) {
    if let Some(cause) = near_miss::before_parsing(source) {
        return (None, vec![cause]);
    }
    let mut diagnostics = Diagnostics::new();
    let program = read(&mut diagnostics);
    let syntax_error = diagnostics.iter().find(|found| found.is_error() && found.stage() == Stage::Syntax);
    if let Some(cause) = syntax_error.and_then(|first| near_miss::after_errors(source, first.span())) {
        return (None, vec![cause]);
    }
    diagnostics.extend(near_miss::warnings(source));
    let explained = diagnostics.into_sorted().into_iter().map(|found| near_miss::explain_cut(source, found));
    (Some(program), explained.collect())
}
