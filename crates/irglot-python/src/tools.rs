//! The tools. A report goes to Python as the JSON that the command writes.

use std::path::PathBuf;
use std::sync::Arc;

use irglot::tools::{DumpedModule, PassRun, Query, SliceError};
use irglot::{Formatting, Language, Project, Release, Source, Upgrade};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::Object;
use crate::document::{Document, Settings, diagnostic, io_error, load_error, options, release, value_error};
use crate::ir::{Op, Shared};
use crate::threads::without_gil;

#[pyfunction]
pub fn stats(python: Python<'_>, document: &Document) -> PyResult<String> {
    without_gil(python, || Ok(document.0.stats().to_json()))
}

#[pyfunction]
pub fn diff(python: Python<'_>, before: &Document, after: &Document, cost: bool) -> PyResult<String> {
    without_gil(python, || match cost {
        true => Ok(before.0.cost_diff(&after.0).to_json()),
        false => Ok(before.0.diff(&after.0).to_json()),
    })
}

#[pyfunction]
pub fn memory(python: Python<'_>, document: &Document) -> PyResult<String> {
    let memory = without_gil(python, || Ok(document.0.memory()))?;
    memory.map(|memory| memory.to_json()).ok_or_else(|| value_error("this is no whole, scheduled HLO module"))
}

#[pyfunction]
pub fn load_buffer_assignment(python: Python<'_>, document: &Document, path: PathBuf) -> PyResult<()> {
    without_gil(python, || document.0.load_buffer_assignment(&path).map_err(|error| io_error(&path, &error)))
}

/// The name and the last dump of each module in an XLA dump folder.
#[pyfunction]
pub fn dumped_modules(folder: PathBuf) -> PyResult<Vec<(String, PathBuf)>> {
    let modules = DumpedModule::all_in(&folder).map_err(|error| io_error(&folder, &error))?;
    Ok(modules.into_iter().map(|module| (module.name().to_owned(), module.path)).collect())
}

/// `conditions` are the patterns for a type, an attribute, a use and a source.
#[pyfunction]
pub fn find(
    python: Python<'_>,
    document: &Document,
    name: &str,
    conditions: [Option<String>; 4],
) -> PyResult<Vec<Op>> {
    let adders = [Query::with_type, Query::with_attribute, Query::using, Query::with_source];
    let given =
        adders.into_iter().zip(&conditions).filter_map(|(add, pattern)| Some((add, pattern.as_ref()?)));
    let query = given.fold(Query::new(name), |query, (add, pattern)| add(query, pattern));
    without_gil(python, || {
        let written = document.0.find(&query).into_iter().filter(|op| !op.span().is_empty());
        Ok(document.0.ops(written, None))
    })
}

#[derive(FromPyObject)]
pub enum Place {
    Line(usize),
    Name(String),
}

#[pyfunction]
pub fn op_at(document: &Document, place: Place) -> PyResult<Op> {
    let op = match place {
        Place::Line(line) => document.0.op_at_line(line).ok_or(SliceError::NoOp(line)),
        Place::Name(name) => document.0.op_named(&name),
    };
    Ok(document.0.op(op.map_err(value_error)?))
}

/// The text, and why it holds more than the op needs if it does.
#[pyfunction]
pub fn slice(python: Python<'_>, op: &Op, depth: Option<usize>) -> PyResult<(String, Option<String>)> {
    let slice = without_gil(python, || op.document().slice_op(op.get(), depth).map_err(value_error))?;
    Ok((slice.text, slice.note))
}

/// The formatted text, and why parts of it were left as they are.
#[pyfunction]
pub fn format(
    python: Python<'_>,
    name: &str,
    text: &[u8],
    language: Option<&str>,
) -> PyResult<(Vec<u8>, Vec<String>)> {
    let language: Option<Language> = language.map(str::parse).transpose().map_err(value_error)?;
    without_gil(python, || {
        let source = Source::from_bytes(name, text.to_vec())?;
        let formatting = Formatting::of(&source, language);
        let warnings = formatting.warnings().iter().map(|warning| warning.render_short(&source));
        Ok((formatting.apply(&source), warnings.collect()))
    })
}

/// The text for the release `to`, and the diagnostics. `path` is the file that `text` is from, if any.
#[pyfunction]
pub fn upgrade<'py>(
    python: Python<'py>,
    path: Option<PathBuf>,
    text: &[u8],
    settings: Settings,
    to: i64,
) -> PyResult<(Vec<u8>, Vec<Object<'py>>)> {
    let written = release(to).ok().filter(|to| [Release::TODAY, Release::NEWEST].contains(to));
    let to = written
        .ok_or_else(|| value_error(format!("irglot writes {} and {}", Release::TODAY, Release::NEWEST)))?;
    let upgrade = without_gil(python, || {
        let project = path.as_deref().map(Project::of).transpose().map_err(load_error)?.unwrap_or_default();
        let name = path.as_ref().map_or("<string>".to_owned(), |path| path.display().to_string());
        Ok(Upgrade::of(Source::from_bytes(name, text.to_vec())?, &options(project, settings)?, to))
    })?;
    let found = upgrade.diagnostics().iter().map(|found| diagnostic(python, upgrade.source(), found));
    Ok((upgrade.apply(), found.collect::<PyResult<_>>()?))
}

/// The dumps of a log or a folder.
#[pyclass(frozen, module = "irglot")]
pub struct PassLog(irglot::tools::PassLog, PathBuf);

#[pyfunction]
pub fn open_passes(
    python: Python<'_>,
    path: PathBuf,
    watch: Option<&str>,
    settings: Settings,
) -> PyResult<PassLog> {
    without_gil(python, || {
        let options = options(Project::of(&path).map_err(load_error)?, settings)?;
        let log =
            irglot::tools::PassLog::open(&path, &options, watch).map_err(|error| io_error(&path, &error))?;
        Ok(PassLog(log, path.clone()))
    })
}

impl PassLog {
    fn checked(&self, index: usize) -> PyResult<usize> {
        let run = self.0.runs().get(index);
        run.map(|run| run.index).ok_or_else(|| PyIndexError::new_err(format!("there is no dump {index}")))
    }
}

#[pymethods]
impl PassLog {
    fn rows(&self, are_blamed: bool, module: Option<&str>) -> Vec<String> {
        let runs = if are_blamed { self.0.blamed() } else { self.0.runs() };
        runs.iter()
            .filter(|run| module.is_none_or(|module| run.is_in(module)))
            .map(PassRun::to_json)
            .collect()
    }

    fn dump(&self, python: Python<'_>, index: usize) -> PyResult<Document> {
        let index = self.checked(index)?;
        let dump = without_gil(python, || self.0.dump(index).map_err(|error| io_error(&self.1, &error)))?;
        Ok(Document(Shared(Arc::new(dump))))
    }

    fn diff(&self, python: Python<'_>, index: usize) -> PyResult<String> {
        if self.0.runs()[self.checked(index)?].changed.is_none() {
            return Err(value_error(format!("the log has no dump to compare dump {index} with")));
        }
        without_gil(python, || Ok(self.0.diff(index).map_err(|error| io_error(&self.1, &error))?.to_json()))
    }
}
