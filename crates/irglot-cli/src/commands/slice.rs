//! `irglot slice`.

use std::io::{self, Write};
use std::path::PathBuf;

use irglot::Document;
use irglot::tools::SliceError;

use crate::input::ReadArguments;
use crate::status::{Failure, Status};
use crate::tool::{read_part, status_of, write_text};

/// Cut an op, with all that it depends on, out as a valid module
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot slice train.hlo --line 1200 --depth 3 -o small.hlo")]
pub struct Arguments {
    /// The file; `-` is standard input
    file: Option<PathBuf>,

    /// The line of the op
    #[arg(long, value_name = "N", required_unless_present = "name")]
    line: Option<usize>,

    /// The name of the op's result, or `@name` for a function
    #[arg(long, conflicts_with = "line")]
    name: Option<String>,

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
    let line = arguments.line.unwrap_or(0);
    let has_op = |part: &Document| match &arguments.name {
        Some(name) => part.op_named(name).is_ok(),
        None => part.op_at_line(line).is_some(),
    };
    let Some(document) = read_part(arguments.file.as_deref(), &arguments.read, has_op)? else {
        return Ok(Status::No);
    };
    let op = match &arguments.name {
        Some(name) => document.op_named(name),
        None => document.op_at_line(line).ok_or(SliceError::NoOp(line)),
    };
    match document.slice_op(op.map_err(|error| Failure::new(error.to_string()))?, arguments.depth) {
        Ok(slice) => {
            slice.note.iter().try_for_each(|note| writeln!(io::stderr(), "note: {note}"))?;
            write_text(arguments.output.as_deref(), &slice.text).map(|()| status_of(&document))
        }
        Err(error) => Ok(writeln!(io::stderr(), "error: {error}").map(|()| Status::No)?),
    }
}
