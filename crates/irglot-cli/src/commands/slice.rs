//! `irglot slice`.

use std::io::{self, Write};
use std::path::PathBuf;

use irglot::tools::SliceError;

use crate::input::ReadArguments;
use crate::status::{Failure, Status};
use crate::tool::{read_one, write_text};

/// Cut an op, with all that it depends on, out as a valid module
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot slice train.hlo --line 1200 --depth 3 -o small.hlo")]
pub struct Arguments {
    /// The file; `-` is standard input
    file: Option<PathBuf>,

    /// The line of the op
    #[arg(long, value_name = "N")]
    line: usize,

    /// Turn what is more than this many ops away into parameters
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// Replace this file instead of writing to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let Some(document) = read_one(arguments.file.as_deref(), &arguments.read)? else { return Ok(Status::No) };
    match document.slice(arguments.line, arguments.depth) {
        Ok(text) => write_text(arguments.output.as_deref(), document.source(), &text).map(|()| Status::Fine),
        Err(error @ SliceError::NoOp(_)) => Err(Failure::new(error.to_string())),
        Err(error) => Ok(writeln!(io::stderr(), "error: {error}").map(|()| Status::No)?),
    }
}
