//! Proofs of rewrites.

use std::path::PathBuf;
use std::time::Duration;

use irglot::prove::{Listing, Prover, Rewrite, Settings, Solver};
use irglot::{Options, Source};
use irglot_syntax::limits;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes};

use crate::document::{Document, diagnostic, io_error, value_error};
use crate::{Object, record};

/// Whether only the root is compared, and whether inputs may be undef and poison.
type Rules = (bool, bool, bool);

#[derive(FromPyObject)]
pub enum Input<'py> {
    Document(Bound<'py, Document>),
    Text(Bound<'py, PyBytes>),
    Path(PathBuf),
}

impl Input<'_> {
    fn read(&self) -> PyResult<Listing> {
        let read = |source| irglot::listing(source, &Options::new());
        let listing = match self {
            Self::Document(document) => document.get().0.listing(),
            Self::Text(text) => read(Source::from_bytes("<string>", text.as_bytes().to_vec())?),
            Self::Path(path) => read(Source::open(path).map_err(|error| io_error(path, &error))?),
        };
        listing.map_err(|other| {
            value_error(format!("only Alive, LLVM IR and MLIR can be proved, and this is {other}"))
        })
    }
}

/// The rewrites in one input or between two. What was left unread could be a precondition, so an error is raised.
fn rewrites(python: Python<'_>, inputs: &[Input]) -> PyResult<Vec<Rewrite>> {
    let listings = inputs.iter().map(Input::read).collect::<PyResult<Vec<Listing>>>()?;
    let found = match &listings[..] {
        [listing] => listing.rewrites(),
        [before, after] => before.rewrites_into(after),
        _ => return Err(value_error("there must be one input or two")),
    };
    let diagnostics: Vec<_> =
        listings.iter().flat_map(Listing::diagnostics).chain(found.as_ref().err()).collect();
    if diagnostics.iter().any(|(_, found)| found.is_error()) {
        let records = diagnostics.iter().map(|(source, found)| diagnostic(python, source, found));
        let records = records.collect::<PyResult<Vec<_>>>()?;
        return Err(PyErr::from_value(record(python, "Error")?.call1((records,))?));
    }
    Ok(found.unwrap_or_default())
}

#[pyfunction]
pub fn prove<'py>(
    python: Python<'py>,
    inputs: Vec<Input>,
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
    for rewrite in rewrites(python, &inputs)? {
        let outcome = python.detach(|| prover.prove_rewrite(&rewrite));
        python.check_signals()?;
        let inputs = outcome
            .counterexample()
            .map(|found| found.inputs.iter().map(|input| (&input.name, &input.decimal)).into_py_dict(python));
        proofs.push(record(python, "Proof")?.call1((
            rewrite.name(),
            rewrite.line(),
            outcome.verdict().as_str(),
            outcome.reason(),
            inputs.transpose()?,
            outcome.is_vacuous(),
        ))?);
    }
    Ok(proofs)
}
