//! What the commands that examine a program share.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use irglot::Document;
use irglot::tools::DumpedModule;
use tempfile::NamedTempFile;

use crate::input::{Input, ReadArguments, report_skipped};
use crate::output::Output;
use crate::report::{Format, OpaqueOps, show_diagnostics};
use crate::status::{Failure, Status};

/// How a result is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// For people
    #[default]
    Human,
    /// JSON Lines
    Json,
}

/// Shows a document's diagnostics, and gives whether there is something to work on: with errors, any op that was read.
pub fn reported(document: &Document) -> Result<bool, Failure> {
    show_diagnostics(document)?;
    if !document.expected_errors().is_empty() {
        Format::Human.emit(&Format::Human.render(document.source(), document.expected_errors()))?;
    }
    is_usable(document)
}

fn is_usable(document: &Document) -> Result<bool, Failure> {
    if !document.has_errors() && document.expected_errors().is_empty() {
        return Ok(true);
    }
    let has_ops = document.ir().walk().any(|op| !op.span().is_empty());
    if has_ops {
        let name = document.source().name();
        writeln!(io::stderr(), "note: {name} has errors, so the answer is about what could be read")?;
    }
    Ok(has_ops)
}

/// The status of a command that has done its work on a document.
pub fn status_of(document: &Document) -> Status {
    Status::fine_if(!document.has_errors())
}

/// The document, if [`reported`] holds. It is never freed, as the end of the process does that much faster.
fn checked(document: Document) -> Result<Option<ManuallyDrop<Document>>, Failure> {
    Ok(reported(&document)?.then(|| ManuallyDrop::new(document)))
}

/// The modules of an XLA dump folder, or those that have a name.
pub fn dumped_modules(folder: &Path, name: Option<&str>) -> Result<Vec<DumpedModule>, Failure> {
    let mut modules = DumpedModule::all_in(folder).map_err(|error| Failure::unreadable(folder, &error))?;
    modules.retain(|module| {
        name.is_none_or(|name| {
            module.name() == name || module.id.split('.').next() == Some(name) || module.id == name
        })
    });
    if modules.is_empty() {
        let wanted = name.map_or("that XLA dumped".to_owned(), |name| format!("`{name}`"));
        return Err(Failure::new(format!("{} holds no module {wanted}", folder.display())));
    }
    Ok(modules)
}

/// Loads the buffer assignment beside a file. One that does not fit is reported and left out.
pub fn load_buffer_assignment(document: &Document, path: Option<&Path>) -> io::Result<()> {
    match path.map(|path| document.load_buffer_assignment(path)) {
        Some(Err(error)) => writeln!(io::stderr(), "warning: the buffer assignment is not used: {error}"),
        _ => Ok(()),
    }
}

/// Reads the one input of a command, as [`checked`] does.
pub fn read_one(
    path: Option<&Path>,
    read: &ReadArguments,
) -> Result<Option<ManuallyDrop<Document>>, Failure> {
    only_part(Input::single(path)?.parse(read)?)
}

/// The only part with ops, as [`checked`] gives it.
pub fn only_part(parts: Vec<Document>) -> Result<Option<ManuallyDrop<Document>>, Failure> {
    let mut parts = with_ops(parts);
    if parts.len() > 1 {
        let (name, count) = (parts[0].source().name(), parts.len());
        return Err(Failure::new(format!("{name} has {count} parts; choose one with `--part N`")));
    }
    checked(parts.remove(0))
}

/// As [`read_one`]. Of a file with several parts it takes the first that `is_wanted`, or else the last.
pub fn read_part(
    path: Option<&Path>,
    read: &ReadArguments,
    is_wanted: impl Fn(&Document) -> bool,
) -> Result<Option<ManuallyDrop<Document>>, Failure> {
    let mut parts = with_ops(Input::single(path)?.parse(read)?);
    let last = parts.len() - 1;
    checked(parts.swap_remove(parts[..last].iter().position(is_wanted).unwrap_or(last)))
}

/// Runs `write` on each part of the one input of a command, with the command's output.
pub fn write_parts(
    path: Option<&Path>,
    read: &ReadArguments,
    output: Option<&Path>,
    write: impl Fn(&Document, &mut Output) -> io::Result<()>,
) -> Result<Status, Failure> {
    let parts = ManuallyDrop::new(with_ops(Input::single(path)?.parse(read)?));
    let (mut out, mut status) = (Output::create(output)?, Status::Fine);
    for part in parts.iter() {
        if !reported(part)? {
            return Ok(Status::No);
        }
        write(part, &mut out)?;
        status = status.max(status_of(part));
    }
    out.finish().map(|()| status)
}

/// The parts that are more than comments, or else the first.
pub fn with_ops(mut parts: Vec<Document>) -> Vec<Document> {
    let has_ops = |part: &Document| part.has_errors() || part.ir().walk().any(|op| !op.span().is_empty());
    if parts.len() > 1 && parts.iter().any(has_ops) {
        parts.retain(has_ops);
    } else {
        parts.truncate(1);
    }
    parts
}

/// Runs `each` on every part of every input that could be read.
pub fn for_each_document(
    paths: &[PathBuf],
    read: &ReadArguments,
    mut each: impl FnMut(&Document) -> io::Result<()>,
) -> Result<Status, Failure> {
    let mut inputs = Input::all(paths)?.into_iter().peekable();
    let (mut status, mut skipped) = (Status::Fine, 0);
    let (mut opaque, is_only_input) = (OpaqueOps::default(), inputs.len() == 1);
    while let Some(input) = inputs.next() {
        match input.open_if_ir() {
            Ok(Some(source)) => {
                let parts = with_ops(read.chosen(Document::parse_parts(source, &read.options(&input)?))?);
                let is_alone = is_only_input && parts.len() == 1;
                for part in parts {
                    let diagnostics = if is_alone { part.diagnostics() } else { &opaque.take_from(&part) };
                    Format::Human.emit(&Format::Human.render(part.source(), diagnostics))?;
                    status = status.max(status_of(&part));
                    if part.has_errors() && !is_usable(&part)? {
                        continue;
                    }
                    let document = ManuallyDrop::new(part);
                    each(&document)?;
                    drop(inputs.peek().map(|_| ManuallyDrop::into_inner(document)));
                }
            }
            Ok(None) => skipped += 1,
            Err(failure) => status = failure.report(),
        }
    }
    if let Some((source, warning)) = opaque.warning() {
        Format::Human.emit(&Format::Human.render(&source, &[warning]))?;
    }
    report_skipped(skipped, "a module")?;
    Ok(status)
}

/// Writes a whole text.
pub fn write_text(path: Option<&Path>, text: &str) -> Result<(), Failure> {
    let mut output = Output::create(path)?;
    output.write_all(text.as_bytes())?;
    output.finish()
}

/// A log that can be read more than once: a pipe is first copied to a file.
pub struct Rereadable {
    pub name: String,
    pub path: PathBuf,
    _copy: Option<NamedTempFile>,
}

impl Rereadable {
    pub fn new(input: &Input) -> Result<Self, Failure> {
        let name = input.path().map_or("<stdin>".to_owned(), |path| path.display().to_string());
        if let Some(path) = input.path().filter(|path| path.is_file() || path.is_dir()) {
            return Ok(Self { name, path: path.to_owned(), _copy: None });
        }
        let copy = || -> io::Result<NamedTempFile> {
            let mut copy = NamedTempFile::new()?;
            match input.path() {
                Some(path) => io::copy(&mut std::fs::File::open(path)?, &mut copy)?,
                None => io::copy(&mut io::stdin(), &mut copy)?,
            };
            Ok(copy)
        };
        let copy = copy().map_err(|error| Failure::unreadable(Path::new(&name), &error))?;
        Ok(Self { name, path: copy.path().to_owned(), _copy: Some(copy) })
    }

    pub fn cannot_read(&self, error: &io::Error) -> Failure {
        Failure::io(format!("read {}", self.name), error)
    }
}

/// Writes one line of JSON.
pub fn write_json(out: &mut impl Write, row: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, row)?;
    writeln!(out)
}
