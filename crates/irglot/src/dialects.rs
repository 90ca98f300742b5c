//! The MLIR dialects that a document is read with, and `irglot.toml`, which lists a project's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use irglot_mlir::Registry;
use irglot_mlir::engine::{DefinedDialect, Definition, DefinitionError, Hooks};
use irglot_syntax::{Diagnostic, Source, Span};
use toml::de::{DeTable, DeValue};

irglot_syntax::codes! {
    /// A dialect's definition is faulty.
    DEFINITION = "config/definition";
    /// An `irglot.toml` is faulty.
    PROJECT = "config/project";
}

const PROJECT_FILE: &str = "irglot.toml";

/// The newest format of the project file.
const PROJECT_VERSION: &str = "1";

/// A set of MLIR dialects, which is cheap to clone. The default is the built-in ones.
#[derive(Clone, Debug)]
pub struct Dialects(Registry);

impl Default for Dialects {
    fn default() -> Self {
        Self(irglot_dialects::registry())
    }
}

impl Dialects {
    /// The built-in dialects.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a dialect with hooks in Rust, in place of any other of its name.
    pub fn add(&mut self, dialect: Arc<DefinedDialect>) {
        self.0.add(dialect);
    }

    /// Adds the dialects that these files define. They may refer to each other, in any order.
    pub fn load(&mut self, files: &[impl AsRef<Path>]) -> Result<(), LoadError> {
        let mut registry = self.0.clone();
        let mut loaded = Vec::new();
        for path in files {
            let source = Arc::new(open(path.as_ref())?);
            let definition = Definition::read(source.name().to_owned(), source.text().to_owned());
            let mut hooks = Hooks::new();
            irglot_dialects::common::register(&mut hooks);
            let dialect =
                Arc::new(DefinedDialect::new(definition.map_err(|error| faulty(&source, &error))?, hooks));
            registry.add(dialect.clone());
            loaded.push((source, dialect));
        }
        for (source, dialect) in loaded {
            dialect.check(&registry).map_err(|error| faulty(&source, &error))?;
        }
        self.0 = registry;
        Ok(())
    }

    /// The `irglot.toml` that applies to a file or folder: the nearest in or above it.
    pub fn project_file(path: &Path) -> Option<PathBuf> {
        let path = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok()?;
        let file = path.ancestors().map(|folder| folder.join(PROJECT_FILE)).find(|file| file.is_file())?;
        let relative =
            std::env::current_dir().ok().and_then(|here| Some(file.strip_prefix(here).ok()?.to_owned()));
        Some(relative.unwrap_or(file))
    }

    /// The definition files that an `irglot.toml` lists, to pass to [`load`](Self::load).
    pub fn listed_in(project_file: &Path) -> Result<Vec<PathBuf>, LoadError> {
        let source = Arc::new(open(project_file)?);
        let folder = project_file.parent().unwrap_or(Path::new(""));
        match listed_paths(source.text()) {
            Ok(paths) => Ok(paths.into_iter().map(|path| folder.join(path)).collect()),
            Err(diagnostic) => Err(LoadError::Invalid { source, diagnostic }),
        }
    }

    /// The dialects, as the MLIR crate takes them.
    #[doc(hidden)]
    pub fn registry(&self) -> &Registry {
        &self.0
    }
}

fn open(path: &Path) -> Result<Source, LoadError> {
    let source =
        std::fs::File::open(path).and_then(|file| Source::from_reader(path.display().to_string(), file));
    source.map_err(|error| LoadError::Io { path: path.to_owned(), error })
}

fn faulty(source: &Arc<Source>, error: &DefinitionError) -> LoadError {
    let diagnostic =
        Diagnostic::syntax(DEFINITION, Span::new(error.range().start, error.range().end), error.message());
    LoadError::Invalid { source: Arc::clone(source), diagnostic }
}

fn listed_paths(text: &str) -> Result<Vec<String>, Diagnostic> {
    let error = |range: std::ops::Range<usize>, message: &str| {
        Diagnostic::syntax(PROJECT, Span::new(range.start, range.end), message)
    };
    let table =
        DeTable::parse(text).map_err(|fault| error(fault.span().unwrap_or_default(), fault.message()))?;
    let mut paths = Vec::new();
    for (key, value) in table.get_ref() {
        match (key.get_ref().as_ref(), value.get_ref()) {
            ("version", DeValue::Integer(version)) if version.as_str() == PROJECT_VERSION => {}
            ("version", _) => {
                return Err(error(value.span(), &format!("this irglot reads version {PROJECT_VERSION}")));
            }
            ("dialects", DeValue::Array(items)) => {
                for item in items {
                    let path = item
                        .get_ref()
                        .as_str()
                        .ok_or_else(|| error(item.span(), "expected a path in quotes"))?;
                    paths.push(path.to_owned());
                }
            }
            ("dialects", _) => return Err(error(value.span(), "expected a list of paths")),
            (other, _) => {
                return Err(error(key.span(), &format!("there is no setting `{other}`"))
                    .with_suggestion(other, ["version", "dialects"]));
            }
        }
    }
    Ok(paths)
}

/// Why dialects were not loaded.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum LoadError {
    /// A file could not be read.
    #[non_exhaustive]
    Io { path: PathBuf, error: io::Error },
    /// A definition or a project file has an error.
    #[non_exhaustive]
    Invalid { source: Arc<Source>, diagnostic: Diagnostic },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { path, error } => write!(f, "cannot read {}: {error}", path.display()),
            Self::Invalid { source, diagnostic } => f.write_str(&diagnostic.render_short(source)),
        }
    }
}

impl std::error::Error for LoadError {}
