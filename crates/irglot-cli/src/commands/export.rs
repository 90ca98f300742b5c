//! `irglot export`.

use std::path::PathBuf;

use crate::input::ReadArguments;
use crate::output::Output;
use crate::status::{Failure, Status};
use crate::tool::{read_one, status_of};

/// Write the whole IR as JSON, in a versioned schema
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot export model.mlir | jq '.ops[].name'")]
pub struct Arguments {
    /// The file; `-` is standard input
    file: Option<PathBuf>,

    /// Replace this file instead of writing to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let Some(document) = read_one(arguments.file.as_deref(), &arguments.read)? else { return Ok(Status::No) };
    let mut output = Output::create(arguments.output.as_deref())?;
    document.export(&mut output)?;
    output.finish().map(|()| status_of(&document))
}
