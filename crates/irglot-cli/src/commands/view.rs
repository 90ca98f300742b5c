//! `irglot view`.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use irglot::tools::PassLog;
use irglot::{Document, Source};

use super::passes::open_log;
use crate::input::{Input, ReadArguments};
use crate::output::Output;
use crate::status::{Failure, Status};
use crate::tool::{Rereadable, dumped_modules, load_buffer_assignment, only_part, read_one, status_of};

/// Write one HTML page for browsing a program, a pass log or a dump folder, or for comparing two programs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot view passes.log -o passes.html")]
pub struct Arguments {
    /// The file, log or folder; `-` is standard input
    path: Option<PathBuf>,

    /// A second file or XLA dump folder, to show beside the first with their differences and costs
    new: Option<PathBuf>,

    /// The module of two folders to compare, where they have several
    #[arg(long, value_name = "NAME", requires = "new")]
    module: Option<String>,

    /// The page to write
    #[arg(short, long, value_name = "PAGE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    if arguments.output.is_none() && io::stdout().is_terminal() {
        return Err(Failure::new("name the page to write with `-o PAGE`"));
    }
    if let (Some(old), Some(new)) = (&arguments.path, &arguments.new) {
        return compare(arguments, old, new);
    }
    let input = Input::single(arguments.path.as_deref())?;
    let (file, options) = (Rereadable::new(&input)?, arguments.read.options(&input)?);
    let mut output = Output::create(arguments.output.as_deref())?;
    if PassLog::is_at(&file.path).map_err(|error| file.cannot_read(&error))? {
        let Some(log) = open_log(&file, &options, None)? else { return Ok(Status::No) };
        log.view(&file.name, &mut output)?;
    } else {
        let source =
            std::fs::File::open(&file.path).and_then(|reader| Source::from_reader(&file.name, reader));
        let parts = Document::parse_parts(source.map_err(|error| file.cannot_read(&error))?, &options);
        let Some(document) = only_part(arguments.read.chosen(parts)?)? else { return Ok(Status::No) };
        load_buffer_assignment(&document, input.path())?;
        document.view(&mut output)?;
        return output.finish().map(|()| status_of(&document));
    }
    output.finish().map(|()| Status::Fine)
}

fn compare(arguments: &Arguments, old: &Path, new: &Path) -> Result<Status, Failure> {
    let (Some(old), Some(new)) = (read_module(arguments, old)?, read_module(arguments, new)?) else {
        return Ok(Status::No);
    };
    let (one, other) = (old.language().current(), new.language().current());
    if one != other {
        return Err(Failure::new(format!("cannot compare {one} with {other}")));
    }
    let mut output = Output::create(arguments.output.as_deref())?;
    old.view_diff(&new, &mut output)?;
    output.finish().map(|()| status_of(&old).max(status_of(&new)))
}

/// A file, or the last dump of a folder's module.
fn read_module(arguments: &Arguments, path: &Path) -> Result<Option<ManuallyDrop<Document>>, Failure> {
    let mut file = path.to_owned();
    if path.is_dir() {
        file = match &dumped_modules(path, arguments.module.as_deref())?[..] {
            [only] => only.path.clone(),
            _ => {
                return Err(Failure::new(format!(
                    "{} has several modules; choose one with `--module`",
                    path.display()
                )));
            }
        };
    }
    let document = read_one(Some(&file), &arguments.read)?;
    document.iter().try_for_each(|document| load_buffer_assignment(document, Some(&file)))?;
    Ok(document)
}
