//! `irglot export`.

use std::path::PathBuf;

use crate::input::ReadArguments;
use crate::status::{Failure, Status};
use crate::tool::write_parts;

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
    let (file, output) = (arguments.file.as_deref(), arguments.output.as_deref());
    write_parts(file, &arguments.read, output, |part, out| part.export(out))
}
