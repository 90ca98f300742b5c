//! `irglot view`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use irglot::tools::PassLog;
use irglot::{Document, Source};

use super::passes::open_log;
use crate::input::{Input, ReadArguments};
use crate::output::Output;
use crate::status::{Failure, Status};
use crate::tool::{Rereadable, load_buffer_assignment, reported, status_of};

/// Write one HTML page for browsing a program, a pass log or an XLA dump folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot view passes.log -o passes.html")]
pub struct Arguments {
    /// The file, log or folder; `-` is standard input
    path: Option<PathBuf>,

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
    let input = Input::single(arguments.path.as_deref())?;
    let (file, options) = (Rereadable::new(&input)?, arguments.read.options(&input)?);
    let mut output = Output::create(arguments.output.as_deref())?;
    if PassLog::is_at(&file.path).map_err(|error| file.cannot_read(&error))? {
        let Some(log) = open_log(&file, &options, None)? else { return Ok(Status::No) };
        log.view(&file.name, &mut output)?;
    } else {
        let source =
            std::fs::File::open(&file.path).and_then(|reader| Source::from_reader(&file.name, reader));
        let document = Document::parse(source.map_err(|error| file.cannot_read(&error))?, &options);
        if !reported(&document)? {
            return Ok(Status::No);
        }
        load_buffer_assignment(&document, input.path())?;
        document.view(&mut output)?;
        return output.finish().map(|()| status_of(&document));
    }
    output.finish().map(|()| Status::Fine)
}
