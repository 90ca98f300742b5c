//! The settings that a file is read with, and whether their files have changed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gen_lsp_types::Uri;
use irglot::{LoadError, Options};
use url::Url;

pub struct Project {
    pub options: Options,
    pub is_excluded: bool,
    /// Why the options are the default ones, if so.
    pub fault: Option<LoadError>,
    /// The file that is being edited, and its `irglot.toml`.
    path: PathBuf,
    file: Option<PathBuf>,
    /// That file and the definitions, each as it was when it was read.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

type Stamp = (SystemTime, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Project {
    /// Loads what the nearest `irglot.toml` lists, and then `more`.
    pub fn of(uri: &Uri, more: &[PathBuf]) -> Self {
        // A text that was never saved belongs to the folder where the server runs, as standard input does.
        let url = Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file");
        let path = url.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| ".".into());
        let file = irglot::Project::file_for(&path);
        let (project, mut fault) = match irglot::Project::of(&path) {
            Ok(project) => (project.with_definitions(more), None),
            Err(fault) => (irglot::Project::default(), Some(fault)),
        };
        let stamps =
            file.iter().chain(project.definitions()).map(|path| (path.clone(), stamp(path))).collect();
        let options = project.options().map_err(|error| fault = Some(error)).unwrap_or_default();
        Self { options, is_excluded: project.excludes(&path), fault, path, file, stamps }
    }

    pub fn is_current(&self) -> bool {
        self.file == irglot::Project::file_for(&self.path)
            && self.stamps.iter().all(|(path, then)| stamp(path) == *then)
    }
}
