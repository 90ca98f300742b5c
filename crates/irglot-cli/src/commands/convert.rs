//! `irglot convert`.

use std::path::PathBuf;

use irglot::Conversion;

use crate::input::ReadArguments;
use crate::report::Format;
use crate::status::{Failure, Status};
use crate::tool::{read_one, write_text};

/// Convert a Relay model to StableHLO, which XLA and IREE can run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot convert model.relay --to stablehlo -o model.mlir")]
pub struct Arguments {
    /// The file; `-` is standard input
    file: Option<PathBuf>,

    /// The language to convert to
    #[arg(long, value_enum, value_name = "LANGUAGE")]
    to: Target,

    /// Replace this file instead of writing to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    read: ReadArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Stablehlo,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let Some(document) = read_one(arguments.file.as_deref(), &arguments.read)? else { return Ok(Status::No) };
    let Conversion { text, diagnostics, .. } = match arguments.to {
        Target::Stablehlo => document.to_stablehlo(),
    };
    Format::Human.emit(&Format::Human.render(document.source(), &diagnostics))?;
    let Some(text) = text else { return Ok(Status::No) };
    write_text(arguments.output.as_deref(), &text).map(|()| Status::Fine)
}
