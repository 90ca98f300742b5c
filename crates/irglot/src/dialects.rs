//! The MLIR dialects that a document is read with.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use irglot_mlir::Registry;
use irglot_mlir::engine::{DefinedDialect, Definition, DefinitionError, Hooks};
use irglot_syntax::{Diagnostic, Source, Span};

irglot_syntax::codes! {
    /// A dialect's definition is faulty.
    DEFINITION = "config/definition";
}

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

    /// The dialects, as the MLIR crate takes them.
    #[doc(hidden)]
    pub fn registry(&self) -> &Registry {
        &self.0
    }
}

pub(crate) fn open(path: &Path) -> Result<Source, LoadError> {
    Source::open(path).map_err(|error| LoadError::Io { path: path.to_owned(), error })
}

fn faulty(source: &Arc<Source>, error: &DefinitionError) -> LoadError {
    let diagnostic =
        Diagnostic::syntax(DEFINITION, Span::new(error.range().start, error.range().end), error.message());
    LoadError::Invalid { source: Arc::clone(source), diagnostic }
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
