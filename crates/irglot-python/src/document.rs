//! Documents and their diagnostics.

use std::path::PathBuf;
use std::sync::Arc;

use irglot::{Dialects, Language, LoadError, Options, PrintOptions, Source};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::ir::{Op, Shared};

/// The language, whether to skip verifying, whether to be strict, and the files of dialects.
type Settings = (Option<String>, bool, bool, Vec<PathBuf>);

pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn parse(source: Source, (language, syntax_only, strict, files): Settings) -> PyResult<Document> {
    let language: Option<Language> = language.map(|name| name.parse()).transpose().map_err(value_error)?;
    let mut dialects = Dialects::new();
    dialects.load(&files).map_err(load_error)?;
    let options =
        Options::new().language(language).syntax_only(syntax_only).strict(strict).dialects(dialects);
    Ok(Document(Shared(Arc::new(irglot::Document::parse(source, &options)))))
}

fn load_error(error: LoadError) -> PyErr {
    match &error {
        LoadError::Io { error: cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        _ => value_error(error),
    }
}

#[pyfunction]
pub fn parse_bytes(python: Python<'_>, text: &[u8], settings: Settings) -> PyResult<Document> {
    python.detach(|| parse(Source::from_bytes("<string>", text.to_vec())?, settings))
}

/// Reads the file, as a document may outlive a rewrite of it, which a mapping would not survive.
#[pyfunction]
pub fn parse_file(python: Python<'_>, path: PathBuf, mut settings: Settings) -> PyResult<Document> {
    python.detach(|| {
        let source =
            std::fs::File::open(&path).and_then(|file| Source::from_reader(path.display().to_string(), file));
        let source = source.map_err(|error| load_error(LoadError::Io { path: path.clone(), error }))?;
        if let Some(project) = Dialects::project_file(&path) {
            settings.3.splice(..0, Dialects::listed_in(&project).map_err(load_error)?);
        }
        parse(source, settings)
    })
}

#[pyfunction]
pub fn stats(python: Python<'_>, document: &Document) -> String {
    python.detach(|| document.0.stats().to_json())
}

#[pyfunction]
pub fn diff(python: Python<'_>, before: &Document, after: &Document) -> String {
    python.detach(|| before.0.diff(&after.0).to_json())
}

/// A parsed text.
#[pyclass(frozen, module = "irglot")]
pub struct Document(pub Shared);

#[pymethods]
impl Document {
    /// The syntax that it was read as, such as `"mlir"`.
    #[getter]
    fn language(&self) -> &'static str {
        self.0.language().name()
    }

    /// The errors and warnings, in source order.
    #[getter]
    fn diagnostics(&self) -> Vec<Diagnostic> {
        self.0.diagnostics().iter().map(|found| Diagnostic::of(self.0.source(), found)).collect()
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

    /// Every op at any depth, or just those called `name`.
    #[pyo3(signature = (name = None))]
    fn walk(&self, name: Option<&str>) -> Vec<Op> {
        self.0.ops(self.0.ir().walk(), name)
    }

    /// The canonical text.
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
        python.detach(|| self.0.to_text(&options)).map_err(value_error)
    }

    fn __repr__(&self) -> String {
        format!("<irglot.Document {} ({})>", self.0.source().name(), self.language())
    }
}

/// An error or a warning. `str` shows it with its source lines.
#[pyclass(frozen, module = "irglot")]
pub struct Diagnostic {
    #[pyo3(get)]
    severity: &'static str,
    #[pyo3(get)]
    stage: &'static str,
    #[pyo3(get)]
    code: &'static str,
    #[pyo3(get)]
    message: String,
    #[pyo3(get)]
    help: Option<String>,
    #[pyo3(get)]
    line: usize,
    #[pyo3(get)]
    column: usize,
    rendered: String,
}

impl Diagnostic {
    fn of(source: &Source, found: &irglot::Diagnostic) -> Self {
        let position = source.position(found.span().start());
        Self {
            severity: found.severity().as_str(),
            stage: found.stage().as_str(),
            code: found.code().as_str(),
            message: found.message().to_owned(),
            help: found.help().map(str::to_owned),
            line: position.line,
            column: position.column,
            rendered: found.render(source, false),
        }
    }
}

#[pymethods]
impl Diagnostic {
    fn __str__(&self) -> &str {
        &self.rendered
    }

    fn __repr__(&self) -> String {
        format!("<irglot.Diagnostic {}:{} {}: {}>", self.line, self.column, self.code, self.message)
    }
}
