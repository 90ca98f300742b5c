//! `irglot print`.

use std::path::PathBuf;

use irglot::{Document, PrintError, PrintOptions};

use crate::input::{Input, ReadArguments};
use crate::output::Output;
use crate::report::{Format, show_diagnostics};
use crate::status::{Failure, Status};

/// Print a file as its language's own tool does, in today's syntax
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot print --generic model.mlir -o generic.mlir")]
pub struct Arguments {
    /// The file; `-` is standard input
    file: Option<PathBuf>,

    /// Replace this file instead of writing to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print MLIR ops in the generic form
    #[arg(long)]
    generic: bool,

    /// Print MLIR's locations
    #[arg(long)]
    debuginfo: bool,

    /// Leave out large constants
    #[arg(long)]
    elide_constants: bool,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let input = Input::single(arguments.file.as_deref())?;
    let document = Document::parse(input.open()?, &arguments.read.options(&input)?);
    // The process is about to end, which frees a large module much faster.
    let document = std::mem::ManuallyDrop::new(document);
    show_diagnostics(&document)?;
    if document.has_errors() {
        return Ok(Status::No);
    }

    let options = PrintOptions::new()
        .generic(arguments.generic)
        .debuginfo(arguments.debuginfo)
        .elide_constants(arguments.elide_constants);
    let mut output = Output::create(arguments.output.as_deref())?;
    match document.print(&options, &mut output) {
        Ok(()) => output.finish().map(|()| Status::Fine),
        Err(PrintError::Refused(reason)) => {
            Format::Human.emit(&Format::Human.render(document.source(), &[reason]))?;
            Ok(Status::No)
        }
        Err(PrintError::Io(error)) => Err(error.into()),
        Err(other) => Err(Failure::new(other.to_string())),
    }
}
