//! Documents and their diagnostics.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use irglot::hlo::{Literal, Snapshot};
use irglot::ir::Context;
use irglot::{Language, LoadError, Options, PrintError, PrintOptions, Project, Release, Source};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::ir::{Op, Shared};
use crate::threads::without_gil;
use crate::{Object, attributes, record};

/// The language, whether to skip verifying, whether to be strict, the files of dialects, and LLVM's release.
pub type Settings = (Option<String>, bool, bool, Vec<PathBuf>, Option<i64>);

pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn release(number: i64) -> PyResult<Release> {
    number.to_string().parse().map_err(value_error)
}

pub fn options(project: Project, settings: Settings) -> PyResult<Options> {
    let (language, syntax_only, strict, files, llvm) = settings;
    let language: Option<Language> = language.map(|name| name.parse()).transpose().map_err(value_error)?;
    let options = project.with_definitions(&files).options().map_err(load_error)?;
    let options = llvm.map(release).transpose()?.into_iter().fold(options, Options::llvm);
    Ok(options.language(language).syntax_only(syntax_only).strict(strict))
}

fn parse(source: Source, project: Project, settings: Settings) -> PyResult<Document> {
    Ok(Document(Shared(Arc::new(irglot::Document::parse(source, &options(project, settings)?)))))
}

/// Python picks the subclass, such as `FileNotFoundError`, by the number.
pub fn io_error(path: &Path, error: &io::Error) -> PyErr {
    let (message, path) = (error.to_string(), path.as_os_str().to_owned());
    match error.raw_os_error() {
        Some(number) => {
            let message = message.trim_end_matches(&format!(" (os error {number})")).to_owned();
            PyOSError::new_err((number, message, path))
        }
        None => PyOSError::new_err(format!("cannot read {}: {message}", path.display())),
    }
}

pub fn load_error(error: LoadError) -> PyErr {
    match &error {
        LoadError::Io { path, error, .. } => io_error(path, error),
        _ => value_error(error),
    }
}

#[pyfunction]
pub fn parse_bytes(python: Python<'_>, text: &[u8], settings: Settings) -> PyResult<Document> {
    without_gil(python, || {
        parse(Source::from_bytes("<string>", text.to_vec())?, Project::default(), settings)
    })
}

#[pyfunction]
pub fn parse_file(python: Python<'_>, path: PathBuf, settings: Settings) -> PyResult<Document> {
    without_gil(python, || {
        let source = Source::open(&path).map_err(|error| io_error(&path, &error))?;
        parse(source, Project::of(&path).map_err(load_error)?, settings)
    })
}

/// A parsed text.
#[pyclass(frozen, module = "irglot")]
pub struct Document(pub Shared);

impl Document {
    fn snapshot(&self) -> Option<&Snapshot> {
        self.0.hlo()?.snapshot()
    }

    fn value<'py>(&self, python: Python<'py>, literal: &Literal) -> PyResult<Object<'py>> {
        attributes::value(python, &self.0, literal.to_attr(&Context::new()))
    }
}

#[pymethods]
impl Document {
    /// The syntax that it was read as, such as `"mlir"`.
    #[getter]
    fn language(&self) -> &'static str {
        self.0.language().name()
    }

    /// The errors and warnings, in source order.
    #[getter]
    fn diagnostics<'py>(&self, python: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        self.0.diagnostics().iter().map(|found| diagnostic(python, self.0.source(), found)).collect()
    }

    /// The functions, computations and transformations.
    #[getter]
    fn functions(&self) -> Vec<Op> {
        let holds_symbols = |op: irglot::ir::Op<'_>| op.name().ends_with("module");
        let functions = self
            .0
            .ir()
            .walk()
            .filter(|&op| op.symbol_name().is_some() && op.regions().len() > 0 && !holds_symbols(op));
        self.0.ops(functions, None)
    }

    /// For each partition of an XLA snapshot, its arguments as NumPy arrays.
    #[getter]
    fn arguments<'py>(&self, python: Python<'py>) -> PyResult<Option<Vec<Vec<Object<'py>>>>> {
        let partition = |literals: &Vec<Literal>| literals.iter().map(|it| self.value(python, it)).collect();
        self.snapshot().map(|snapshot| snapshot.arguments.iter().map(partition).collect()).transpose()
    }

    /// The result in an XLA snapshot, if it has one.
    #[getter]
    fn result<'py>(&self, python: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.snapshot().and_then(|it| it.result.as_ref()).map(|result| self.value(python, result)).transpose()
    }

    /// Every op at any depth, or just those called `name`.
    #[pyo3(signature = (name = None))]
    fn walk(&self, name: Option<&str>) -> Vec<Op> {
        self.0.ops(self.0.ir().walk(), name)
    }

    /// The canonical text. Raises `Error` if it has errors.
    #[pyo3(signature = (*, generic = false, debuginfo = false, elide_constants = false))]
    fn print(
        &self,
        python: Python<'_>,
        generic: bool,
        debuginfo: bool,
        elide_constants: bool,
    ) -> PyResult<String> {
        let options =
            PrintOptions::new().generic(generic).debuginfo(debuginfo).elide_constants(elide_constants);
        let diagnostics = match without_gil(python, || Ok(self.0.to_text(&options)))? {
            Ok(text) => return Ok(text),
            Err(_) if self.0.has_errors() => self.diagnostics(python)?,
            Err(PrintError::Refused(reason)) => vec![diagnostic(python, self.0.source(), &reason)?],
            Err(other) => return Err(value_error(other)),
        };
        Err(PyErr::from_value(record(python, "Error")?.call1((diagnostics,))?))
    }

    fn __repr__(&self) -> String {
        format!("<irglot.Document {} ({})>", self.0.source().name(), self.language())
    }
}

pub fn diagnostic<'py>(
    python: Python<'py>,
    source: &Source,
    found: &irglot::Diagnostic,
) -> PyResult<Object<'py>> {
    let position = source.position(found.span().start());
    record(python, "Diagnostic")?.call1((
        source.name(),
        position.line,
        position.column,
        found.severity().as_str(),
        found.stage().as_str(),
        found.code().as_str(),
        found.message(),
        found.help(),
        found.render(source, false),
    ))
}
