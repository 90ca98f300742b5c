//! What is wrong with a source.

use std::sync::Arc;

use irglot_syntax::{Diagnostic, Diagnostics, Source, Stage};

use crate::{Document, Options, near_miss, quotes};

/// The outcome of [`check`].
pub type Checked = Document;

/// Finds the diagnostics that a [`Document`] has, with [`Options::lazy_text`].
///
/// ```
/// use irglot::{Options, Source};
///
/// let checked = irglot::check(Source::new("a.mlir", "%0 = arith.addi %x, %x : i32"), &Options::new());
/// assert_eq!(checked.diagnostics()[0].message(), "`%x` is not defined");
/// ```
pub fn check(source: impl Into<Arc<Source>>, options: &Options) -> Checked {
    Document::parse(source, &options.clone().lazy_text(true))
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
    diagnostics.extend(near_miss::empty(source));
    let found = quotes::explain(source, diagnostics.into_sorted());
    let explained = found.into_iter().map(|found| near_miss::explain_cut(source, found));
    (Some(program), explained.collect())
}
