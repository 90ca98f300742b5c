//! `irglot probe`.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::input::ReadArguments;
use crate::status::{Failure, Status};
use crate::tool::{read_one, write_text};

/// Add a result to a StableHLO or HLO program: the line of the op that first makes a NaN
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot probe loss.mlir -o probed.mlir")]
pub struct Arguments {
    /// The file; `-` is standard input
    file: Option<PathBuf>,

    /// Look for infinities too
    #[arg(long)]
    inf: bool,

    /// Replace this file instead of writing to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let Some(document) = read_one(arguments.file.as_deref(), &arguments.read)? else { return Ok(Status::No) };
    match document.probe(arguments.inf) {
        Ok(text) => write_text(arguments.output.as_deref(), &text).map(|()| Status::Fine),
        Err(error) => Ok(writeln!(io::stderr(), "error: {error}").map(|()| Status::No)?),
    }
}
