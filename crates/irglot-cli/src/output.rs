//! Where results go: standard output, or a file that is replaced atomically.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::status::Failure;

/// As many symbolic links as Linux follows.
const LINKS: usize = 40;

/// What the user named to be read; `None` is standard input.
static INPUTS: Mutex<Vec<Option<PathBuf>>> = Mutex::new(Vec::new());

/// Makes [`Output::create`] refuse this file, or for `None` the one that is standard input.
pub fn protect(input: Option<&Path>) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).push(input.map(Path::to_owned));
}

fn is_input(path: &Path) -> bool {
    // To open a pipe would wait for its writer.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(output) = handle(path) else { return false };
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    let mut inputs =
        inputs.iter().filter_map(|input| input.as_deref().map_or_else(|| Handle::stdin().ok(), handle));
    inputs.any(|input| input == output)
}

/// A place to write to. A file keeps its old content unless [`Output::finish`] succeeds.
pub struct Output(BufWriter<Destination>);

enum Destination {
    Stream(Box<dyn Write>),
    /// `is_alike` says that `temporary` can take the old file's place unnoticed.
    Replacement {
        temporary: NamedTempFile,
        path: PathBuf,
        is_alike: bool,
    },
}

impl Output {
    /// The file at `path`, or standard output for none or `-`. It must not be one of the command's inputs.
    pub fn create(path: Option<&Path>) -> Result<Self, Failure> {
        match path.filter(|path| *path != "-" && is_input(path)) {
            Some(path) => Err(Failure::new(format!("{} is the input, and would be lost", path.display()))),
            None => Self::replace(path),
        }
    }

    /// As [`create`](Self::create), for a result that holds all that its input did, and so may replace it.
    pub fn replace(path: Option<&Path>) -> Result<Self, Failure> {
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
            Destination::Replacement { temporary, path, is_alike } => {
                temporary.as_file().sync_all().map_err(|error| cannot_write(&path, &error))?;
                if is_alike {
                    return temporary
                        .persist(&path)
                        .map(drop)
                        .map_err(|failed| cannot_write(&path, &failed.error));
                }
                copy_over(temporary, &path)
            }
        }
    }
}

/// If this fails half way, the temporary file is the only whole one, and stays.
fn copy_over(mut temporary: NamedTempFile, path: &Path) -> Result<(), Failure> {
    let mut old = File::create(path).map_err(|error| cannot_write(path, &error))?;
    let copied =
        temporary.rewind().and_then(|()| io::copy(&mut temporary, &mut old)).and_then(|_| old.sync_all());
    temporary.disable_cleanup(copied.is_err());
    let what = format!("write {}, whose new content is in {}", path.display(), temporary.path().display());
    copied.map_err(|error| Failure::io(what, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::io(format!("write {}", path.display()), error)
}

/// Gives `new` the owner of the old file, and says whether that worked and the old file has no other name.
#[cfg(unix)]
fn make_alike(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(new, Some(old.uid()), Some(old.gid())).is_ok() && old.nlink() == 1
}

#[cfg(not(unix))]
fn make_alike(_: &File, _: &Metadata) -> bool {
    true
}

/// The number of the open descriptor that a path such as `/dev/fd/1` stands for.
fn descriptor_at(path: &Path) -> Option<u32> {
    let folder = path.parent()?.canonicalize().ok()?;
    let is_of_descriptors = Path::new("/dev/fd").canonicalize().is_ok_and(|own| own == folder);
    path.file_name()?.to_str()?.parse().ok().filter(|_| is_of_descriptors)
}

impl Destination {
    fn file(path: &Path) -> io::Result<Self> {
        // Through a symbolic link, replace the target and keep the link.
        let mut path = std::path::absolute(path)?;
        for _ in 0..LINKS {
            match (descriptor_at(&path), path.read_link()) {
                (Some(1), _) => return Ok(Self::Stream(Box::new(io::stdout().lock()))),
                (Some(2), _) => return Ok(Self::Stream(Box::new(io::stderr()))),
                (Some(_), _) => return Ok(Self::Stream(Box::new(File::options().append(true).open(path)?))),
                (None, Ok(target)) => path = path.with_file_name("").join(target),
                (None, Err(_)) => break,
            }
        }
        let old = match fs::metadata(&path) {
            // A device or a pipe has no content to keep, and must not be renamed over.
            Ok(old) if !old.is_file() => return Ok(Self::Stream(Box::new(File::create(path)?))),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            old => old.ok(),
        };
        let folder = path.parent().unwrap_or(&path);
        let temporary =
            tempfile::Builder::new().prefix(".irglot").make_in(folder, |path| File::create_new(path))?;
        let is_alike = old.as_ref().is_none_or(|old| make_alike(temporary.as_file(), old));
        if let Some(old) = old {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self::Replacement { temporary, path, is_alike })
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

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
