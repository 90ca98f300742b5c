//! `irglot diff`.

use std::path::{Path, PathBuf};

use irglot::Document;

use crate::input::{Input, ReadArguments};
use crate::status::{Failure, Status};
use crate::tool::{Style, checked, show_diff};

/// Show what changed between two programs, whatever their names, aliases, locations and spelling
#[derive(clap::Args)]
#[command(after_help = "The status is 1 when they differ.\n\nExample:\n  irglot diff before.mlir after.mlir")]
pub struct Arguments {
    /// The old program; `-` is standard input
    old: PathBuf,

    /// The new program; `-` is standard input
    new: PathBuf,

    /// How to show the changes
    #[arg(long, value_enum, default_value_t)]
    format: Style,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    if arguments.old == Path::new("-") && arguments.new == Path::new("-") {
        return Err(Failure::new("only one of the two programs can be standard input"));
    }
    let read = |path: &Path| -> Result<Document, Failure> {
        let input = Input::single(Some(path))?;
        Ok(Document::parse(input.open()?, &arguments.read.options(&input)?))
    };
    let (old, new) = rayon::join(|| read(&arguments.old), || read(&arguments.new));
    let (Some(old), Some(new)) = (checked(old?)?, checked(new?)?) else { return Ok(Status::No) };
    let (one, other) = (old.language().current(), new.language().current());
    if one != other {
        return Err(Failure::new(format!("cannot compare {one} with {other}")));
    }
    let diff = old.diff(&new);
    show_diff(&diff, arguments.format)?;
    Ok(Status::fine_if(diff.is_empty()))
}
