//! Programs for XLA to run.

use pyo3::prelude::*;

use crate::Object;
use crate::document::{Document, diagnostic, value_error};
use crate::threads::without_gil;

/// The text, unless the diagnostics have an error.
#[pyfunction]
pub fn to_stablehlo<'py>(
    python: Python<'py>,
    document: &Document,
) -> PyResult<(Option<String>, Vec<Object<'py>>)> {
    let conversion = without_gil(python, || Ok(document.0.to_stablehlo()))?;
    let diagnostics =
        conversion.diagnostics.iter().map(|found| diagnostic(python, document.0.source(), found));
    Ok((conversion.text, diagnostics.collect::<PyResult<_>>()?))
}

#[pyfunction]
pub fn probe(python: Python<'_>, document: &Document, infinities: bool) -> PyResult<String> {
    without_gil(python, || document.0.probe(infinities).map_err(value_error))
}
