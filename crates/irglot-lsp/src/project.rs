//! The dialects that a file is read with, and whether their files have changed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use irglot::{Dialects, LoadError};

pub struct Project {
    pub dialects: Dialects,
    /// Why only the built-in dialects are there, if so.
    pub fault: Option<LoadError>,
    /// The `irglot.toml`.
    file: Option<PathBuf>,
    /// That file and the definitions, each as it was when it was read.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

type Stamp = (SystemTime, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The path of a `file:` URI.
fn path_of(uri: &str) -> Option<PathBuf> {
    let mut pieces = uri.strip_prefix("file://")?.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        bytes.push(u8::from_str_radix(piece.get(..2)?, 16).ok()?);
        bytes.extend_from_slice(&piece.as_bytes()[2..]);
    }
    let path = String::from_utf8(bytes).ok()?;
    Some(if cfg!(windows) { path.trim_start_matches('/').into() } else { path.into() })
}

/// A text that was never saved belongs to the folder where the server runs, as standard input does.
fn project_file(uri: &str) -> Option<PathBuf> {
    Dialects::project_file(&path_of(uri).unwrap_or_else(|| ".".into()))
}

impl Project {
    /// Loads what the nearest `irglot.toml` lists, and then `more`.
    pub fn of(uri: &str, more: &[PathBuf]) -> Self {
        let file = project_file(uri);
        let (mut definitions, fault) = match file.as_deref().map(Dialects::listed_in).transpose() {
            Ok(listed) => (listed.unwrap_or_default(), None),
            Err(fault) => (Vec::new(), Some(fault)),
        };
        definitions.extend_from_slice(more);
        let stamps = file.iter().chain(&definitions).map(|path| (path.clone(), stamp(path))).collect();
        let mut dialects = Dialects::new();
        let fault = fault.or_else(|| dialects.load(&definitions).err());
        Self { dialects, fault, file, stamps }
    }

    pub fn is_current(&self, uri: &str) -> bool {
        self.file == project_file(uri) && self.stamps.iter().all(|(path, then)| stamp(path) == *then)
    }
}
