//! The MLIR dialects that a document is read with.

use std::collections::BTreeMap;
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

    /// Adds the dialects that these files define. They may refer to each other, in any order. Further files of
    /// one dialect are overlays: they apply in their order, after the one that amends nothing. One that takes the
    /// place of a built-in dialect keeps those of its hooks that still fit.
    pub fn load(&mut self, files: &[impl AsRef<Path>]) -> Result<(), LoadError> {
        self.load_sources(files.iter().map(|path| open(path.as_ref())).collect::<Result<_, _>>()?)
    }

    /// As [`load`](Self::load), for texts.
    pub fn load_sources(&mut self, sources: Vec<Source>) -> Result<(), LoadError> {
        let mut sources: Vec<Arc<Source>> = sources.into_iter().map(Arc::new).collect();
        sources.sort_by_cached_key(|source| source.text().contains("\namend "));
        let faulty = |error: DefinitionError| {
            let source = sources.iter().find(|source| source.name() == error.file()).unwrap_or(&sources[0]);
            let span = Span::new(error.range().start, error.range().end);
            let diagnostic = Diagnostic::syntax(DEFINITION, span, error.message());
            LoadError::Invalid { source: Arc::clone(source), diagnostic }
        };
        let mut definitions: BTreeMap<String, Definition> = BTreeMap::new();
        for source in &sources {
            let (file, text) = (source.name().to_owned(), source.text().to_owned());
            let name = Definition::dialect_of(&file, &text).map_err(faulty)?.to_owned();
            let definition = match definitions.remove(&name) {
                Some(earlier) => earlier.with_overlay(file, text),
                None => Definition::read(file, text),
            };
            definitions.insert(name, definition.map_err(faulty)?);
        }
        let (mut registry, mut loaded) = (self.0.clone(), Vec::new());
        for definition in definitions.into_values() {
            let mut hooks = Hooks::new();
            irglot_dialects::common::register(&mut hooks);
            let dialect = Arc::new(DefinedDialect::new(definition, hooks));
            registry.add(dialect.clone());
            loaded.push(dialect);
        }
        for dialect in loaded {
            dialect.check(&registry).map_err(faulty)?;
            if let Some(with_hooks) =
                irglot_dialects::in_place_of_built_in(dialect.definition()).map_err(faulty)?
            {
                registry.add(Arc::new(with_hooks));
            }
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
