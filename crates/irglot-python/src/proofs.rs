//! Proofs of Alive transformations.

use std::time::Duration;

use irglot::prove::{Prover, Settings, Solver};
use irglot_syntax::limits;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::document::{Document, value_error};
use crate::{Object, record};

/// Whether only the root is compared, and whether inputs may be undef and poison.
type Rules = (bool, bool, bool);

#[pyfunction]
pub fn prove<'py>(
    python: Python<'py>,
    document: &Document,
    max_width: u32,
    timeout: f64,
    solver: Option<&str>,
    rules: Rules,
) -> PyResult<Vec<Object<'py>>> {
    let (root_only, undef_inputs, poison_inputs) = rules;
    if !(1..=limits::ALIVE_WIDTH).contains(&(max_width as usize)) {
        return Err(value_error(format!("max_width is from 1 to {}", limits::ALIVE_WIDTH)));
    }
    let solver = match solver {
        Some(name) => {
            Some(Solver::named(name).ok_or_else(|| value_error(format!("cannot find the solver `{name}`")))?)
        }
        None => Solver::find(),
    };
    let timeout = Duration::try_from_secs_f64(timeout).map_err(value_error)?;
    let settings = Settings::new().max_width(max_width).timeout(timeout).solver(solver);
    let prover =
        Prover::new(settings.root_only(root_only).undef_inputs(undef_inputs).poison_inputs(poison_inputs));
    let mut proofs = Vec::new();
    for transformation in document.0.transformations() {
        let outcome = python.detach(|| prover.prove(transformation));
        python.check_signals()?;
        let inputs = outcome
            .counterexample()
            .map(|found| found.inputs.iter().map(|input| (&input.name, &input.decimal)).into_py_dict(python));
        proofs.push(record(python, "Proof")?.call1((
            transformation.name(),
            document.0.source().line_number(transformation.span().start()),
            outcome.verdict().as_str(),
            outcome.reason(),
            inputs.transpose()?,
        ))?);
    }
    Ok(proofs)
}
