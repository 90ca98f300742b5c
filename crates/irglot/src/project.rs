//! `irglot.toml`: the settings of a folder and all below it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use irglot_syntax::{Diagnostic, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Dialects, LoadError, Options, Release, dialects};

irglot_syntax::codes! {
    /// An `irglot.toml` is faulty.
    PROJECT = "config/project";
}

/// The newest format of the file.
const VERSION: &str = "1";

const KEYS: [&str; 5] = ["version", "dialects", "llvm", "exclude", "opaque"];

/// The settings in an `irglot.toml`. The default is those of a folder without one.
#[derive(Clone, Debug, Default)]
pub struct Project {
    definitions: Vec<PathBuf>,
    llvm: Option<Release>,
    exclude: Option<Gitignore>,
    opaque: Option<Arc<[String]>>,
}

fn error(range: Range<usize>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(PROJECT, Span::new(range.start, range.end), message)
}

/// The strings in a list of `what`, each with its place.
fn strings<'v>(
    value: &'v Spanned<DeValue<'_>>,
    what: &str,
) -> Result<Vec<(&'v str, Range<usize>)>, Diagnostic> {
    let items = value
        .get_ref()
        .as_array()
        .ok_or_else(|| error(value.span(), format!("expected a list of {what}s")))?;
    let string = |item: &'v Spanned<DeValue<'_>>| {
        let text = item.get_ref().as_str().map(|text| (text, item.span()));
        text.ok_or_else(|| error(item.span(), format!("expected a {what} in quotes")))
    };
    items.iter().map(string).collect()
}

/// A path with its links followed, as far as it exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    let in_folder =
        || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).or_else(|| std::path::absolute(path).ok())
}

impl Project {
    /// The name of the file.
    pub const FILE_NAME: &str = "irglot.toml";

    /// The `irglot.toml` that applies to a file or folder: the nearest in or above it.
    pub fn file_for(path: &Path) -> Option<PathBuf> {
        let path = resolved(path)?;
        let file = path.ancestors().map(|folder| folder.join(Self::FILE_NAME)).find(|file| file.is_file())?;
        let relative =
            std::env::current_dir().ok().and_then(|here| Some(file.strip_prefix(here).ok()?.to_owned()));
        Some(relative.unwrap_or(file))
    }

    /// The settings that apply to a file or folder.
    pub fn of(path: &Path) -> Result<Self, LoadError> {
        let Some(file) = Self::file_for(path) else { return Ok(Self::default()) };
        let source = Arc::new(dialects::open(&file)?);
        Self::read(source.text(), &file).map_err(|diagnostic| LoadError::Invalid { source, diagnostic })
    }

    fn read(text: &str, file: &Path) -> Result<Self, Diagnostic> {
        let table =
            DeTable::parse(text).map_err(|fault| error(fault.span().unwrap_or_default(), fault.message()))?;
        let mut project = Self::default();
        for (key, value) in table.get_ref() {
            match key.get_ref().as_ref() {
                "version" if value.get_ref().as_integer().is_some_and(|it| it.as_str() == VERSION) => {}
                "version" => return Err(error(value.span(), format!("this irglot reads version {VERSION}"))),
                "dialects" => {
                    let paths = strings(value, "path")?.into_iter();
                    project.definitions = paths.map(|(path, _)| file.with_file_name("").join(path)).collect();
                }
                "llvm" => {
                    let number = value.get_ref().as_integer().map_or("", |number| number.as_str());
                    project.llvm = Some(number.parse().map_err(|fault: String| error(value.span(), fault))?);
                }
                "exclude" => {
                    let folder = resolved(&file.with_file_name(".")).unwrap_or_default();
                    let mut patterns = GitignoreBuilder::new(folder);
                    for (pattern, span) in strings(value, "pattern")? {
                        let pattern =
                            pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern);
                        patterns.add_line(None, pattern).map_err(|fault| error(span, fault.to_string()))?;
                    }
                    project.exclude =
                        Some(patterns.build().map_err(|fault| error(value.span(), fault.to_string()))?);
                }
                "opaque" => {
                    project.opaque =
                        Some(strings(value, "name")?.into_iter().map(|(name, _)| name.to_owned()).collect());
                }
                other => {
                    return Err(error(key.span(), format!("there is no setting `{other}`"))
                        .with_suggestion(other, KEYS));
                }
            }
        }
        Ok(project)
    }

    /// The files that define its dialects.
    pub fn definitions(&self) -> &[PathBuf] {
        &self.definitions
    }

    /// Adds definitions after those that the file lists.
    #[must_use]
    pub fn with_definitions(mut self, files: &[PathBuf]) -> Self {
        self.definitions.extend_from_slice(files);
        self
    }

    /// Whether `exclude` names this file or a folder that it is in.
    pub fn excludes(&self, file: &Path) -> bool {
        let Some((patterns, file)) = self.exclude.as_ref().and_then(|it| Some((it, resolved(file)?))) else {
            return false;
        };
        file.starts_with(patterns.path()) && patterns.matched_path_or_any_parents(file, false).is_ignore()
    }

    /// The built-in dialects, and its own.
    pub fn dialects(&self) -> Result<Dialects, LoadError> {
        let mut dialects = Dialects::new();
        dialects.load(&self.definitions)?;
        Ok(dialects)
    }

    /// The options to read its files with. This loads its dialects, so keep the result for all of them.
    pub fn options(&self) -> Result<Options, LoadError> {
        Ok(Options {
            llvm: self.llvm,
            opaque: self.opaque.clone(),
            ..Options::new().dialects(self.dialects()?)
        })
    }
}
