//! Where results go: standard output, or a file that is replaced atomically.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::status::Failure;

/// A place to write to. A file keeps its old content unless [`Output::finish`] succeeds.
pub struct Output(BufWriter<Destination>);

enum Destination {
    Stream(Box<dyn Write>),
    Replacement { temporary: NamedTempFile, path: PathBuf },
}

impl Output {
    /// The file at `path`, or standard output for none or `-`.
    pub fn create(path: Option<&Path>) -> Result<Self, Failure> {
        let destination = match path.filter(|path| *path != "-") {
            None => Destination::Stream(Box::new(io::stdout().lock())),
            Some(path) => Destination::file(path).map_err(|error| cannot_write(path, &error))?,
        };
        Ok(Self(BufWriter::with_capacity(64 << 10, destination)))
    }

    /// Makes what was written the file's content.
    pub fn finish(self) -> Result<(), Failure> {
        match self.0.into_inner().map_err(io::IntoInnerError::into_error)? {
            Destination::Stream(mut stream) => Ok(stream.flush()?),
            Destination::Replacement { temporary, path } => {
                temporary.as_file().sync_all().map_err(|error| cannot_write(&path, &error))?;
                temporary.persist(&path).map(drop).map_err(|failed| cannot_write(&path, &failed.error))
            }
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::io(format!("write {}", path.display()), error)
}

impl Destination {
    fn file(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe has no content to keep, and must not be renamed over.
            return Ok(Self::Stream(Box::new(File::create(path)?)));
        }
        // Through a symbolic link, replace the target and keep the link.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let temporary =
            tempfile::Builder::new().prefix(".irglot").make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self::Replacement { temporary, path })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::Replacement { temporary, .. } => temporary.as_file_mut(),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
