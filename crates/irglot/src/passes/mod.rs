//! The dumps that a compiler leaves of its passes, in a log or a folder.

mod folder;
mod headings;
mod log;
mod pretty;

use std::io;
use std::path::{Path, PathBuf};

use irglot_syntax::{Format, Source};
use irglot_tools::{Diff, Dump, History, PassRun, Recorder};

pub use self::folder::DumpedModule;
pub(crate) use self::folder::buffer_assignment_beside;
use crate::tools::Held;
use crate::{Document, Options, PrintOptions};

/// The passes in a log of MLIR, XLA or TVM, or in a folder of dumps.
///
/// It holds a few numbers for each dump, and reads the file again when asked for a text or a diff.
pub struct PassLog {
    path: PathBuf,
    options: Options,
    history: History,
}

fn dumps(path: &Path, options: &Options) -> io::Result<Box<dyn Iterator<Item = io::Result<Dump>>>> {
    if !path.is_dir() {
        return Ok(Box::new(log::Dumps::open(path)?));
    }
    let options = options.clone().lazy_text(true);
    Ok(Box::new(folder::dumps(path)?.map(move |dump| as_text(dump?, &options))))
}

/// A dump that is bytecode, as its print.
fn as_text(dump: Dump, options: &Options) -> io::Result<Dump> {
    if Format::of(&dump.text) != Format::MlirBytecode {
        return Ok(dump);
    }
    let printed = read(&dump, options)?.to_text(&PrintOptions::new());
    let damaged = |error| io::Error::new(io::ErrorKind::InvalidData, format!("{}: {error}", dump.file));
    Ok(Dump { text: printed.map_err(damaged)?.into_bytes(), ..dump })
}

fn read(dump: &Dump, options: &Options) -> io::Result<Document> {
    Ok(Document::parse(Source::from_bytes(&dump.file, dump.text.clone())?, options))
}

fn held(document: Document) -> Held<'static> {
    Held::Owned(Box::new(document))
}

fn record(path: &Path, options: &Options, mut recorder: Recorder) -> io::Result<Recorder> {
    let mut last: Option<(Vec<u8>, Held<'_>)> = None;
    for dump in dumps(path, options)? {
        let dump = dump?;
        // Most passes change nothing, and their dump need not be read again.
        if let Some((_, same)) = last.as_ref().filter(|(text, _)| *text == dump.text) {
            recorder.push(&dump, same, Some(same));
            continue;
        }
        let previous = last.take().filter(|_| recorder.needs_previous());
        let subject = held(read(&dump, options)?);
        recorder.push(&dump, &subject, previous.as_ref().map(|(_, previous)| previous));
        last = Some((dump.text, subject));
    }
    Ok(recorder)
}

impl PassLog {
    /// Reads a log or a folder, counting the ops whose name matches the pattern `watch`, or following the HLO
    /// instruction that it names as `%name`.
    /// Dumps are not verified, as those between passes need not be valid.
    pub fn open(path: impl AsRef<Path>, options: &Options, watch: Option<&str>) -> io::Result<Self> {
        let (path, options) = (path.as_ref().to_owned(), options.clone().syntax_only(true));
        let mut recorder = record(&path, &options, Recorder::new(watch))?;
        while let Some(earlier) = recorder.for_earlier_name() {
            recorder = record(&path, &options, earlier)?;
        }
        Ok(Self { path, options, history: recorder.finish() })
    }

    /// Whether a path is a folder or a log, as opposed to one program.
    pub fn is_at(path: impl AsRef<Path>) -> io::Result<bool> {
        Ok(path.as_ref().is_dir() || log::Dumps::open(path.as_ref())?.has_several_or_a_banner()?)
    }

    /// One for each dump, in order.
    pub fn runs(&self) -> &[PassRun] {
        self.history.runs()
    }

    /// The dumps in which something happened to what is watched. The `pass` of each is what did it, or
    /// `between A and B` where the log cannot tell.
    pub fn blamed(&self) -> &[PassRun] {
        self.history.blamed()
    }

    /// The text of each dump, in order.
    pub fn texts(&self) -> io::Result<impl Iterator<Item = io::Result<Vec<u8>>> + use<>> {
        Ok(dumps(&self.path, &self.options)?.map(|dump| Ok(dump?.text)))
    }

    /// The dump at `index`.
    pub fn dump(&self, index: usize) -> io::Result<Document> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, format!("there is no dump {index}"));
        read(&dumps(&self.path, &self.options)?.nth(index).ok_or_else(missing)??, &self.options)
    }

    /// What the pass of the dump at `index` changed. Lines count from the start of each dump.
    pub fn diff(&self, index: usize) -> io::Result<Diff> {
        let mut whole = Diff::default();
        self.history.diffs(
            dumps(&self.path, &self.options)?,
            |dump| self.held(dump),
            |run| run == index,
            |_, part| whole.append(part),
        )?;
        Ok(whole)
    }

    /// Writes an HTML page with the passes, each with its diff and its dump.
    pub fn view(&self, title: &str, mut out: impl io::Write) -> io::Result<()> {
        irglot_tools::view_log(
            title,
            &self.history,
            || dumps(&self.path, &self.options),
            |dump| self.held(dump),
            &mut out,
        )
    }

    fn held(&self, dump: &Dump) -> io::Result<Held<'static>> {
        read(dump, &self.options).map(held)
    }
}

impl std::fmt::Debug for PassLog {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PassLog({:?}, {} dumps)", self.path, self.runs().len())
    }
}
