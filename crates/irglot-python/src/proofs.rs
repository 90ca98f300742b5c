//! Proofs of Alive transformations.

use std::collections::BTreeMap;
use std::time::Duration;

use irglot::prove::{Prover, Settings, Solver};
use irglot_syntax::limits;
use pyo3::prelude::*;

use crate::document::{Document, value_error};

/// The outcome for one transformation. `counterexample` gives each input's value.
#[pyclass(frozen, get_all, module = "irglot")]
pub struct Proof {
    name: Option<String>,
    line: usize,
    verdict: &'static str,
    reason: Option<String>,
    counterexample: Option<BTreeMap<String, String>>,
}

#[pymethods]
impl Proof {
    fn __repr__(&self) -> String {
        format!("<irglot.Proof at line {}: {}>", self.line, self.verdict)
    }
}

#[pyfunction]
pub fn prove(
    python: Python<'_>,
    document: &Document,
    max_width: u32,
    timeout: f64,
    solver: Option<&str>,
) -> PyResult<Vec<Proof>> {
    if !(1..=limits::ALIVE_WIDTH).contains(&(max_width as usize)) {
        return Err(value_error(format!("max_width is from 1 to {}", limits::ALIVE_WIDTH)));
    }
    let solver = match solver {
        Some(name) => Some(
            Solver::named(name.as_ref() as &std::ffi::OsStr)
                .ok_or_else(|| value_error(format!("cannot find the solver `{name}`")))?,
        ),
        None => Solver::find(),
    };
    let timeout = Duration::try_from_secs_f64(timeout).map_err(value_error)?;
    let prover = Prover::new(Settings::new().max_width(max_width).timeout(timeout).solver(solver));
    let mut proofs = Vec::new();
    for transformation in document.0.transformations() {
        let outcome = python.detach(|| prover.prove(transformation));
        python.check_signals()?;
        let inputs = outcome.counterexample().map(|found| found.inputs.iter());
        proofs.push(Proof {
            name: transformation.name().map(str::to_owned),
            line: document.0.source().line_number(transformation.span().start()),
            verdict: outcome.verdict().as_str(),
            reason: outcome.reason().map(str::to_owned),
            counterexample: inputs
                .map(|inputs| inputs.map(|input| (input.name.clone(), input.decimal.clone())).collect()),
        });
    }
    Ok(proofs)
}
