//! `irglot graph`.

use std::io::Write;
use std::path::PathBuf;

use irglot::Document;
use irglot::ir::Op;

use crate::input::ReadArguments;
use crate::output::Output;
use crate::status::{Failure, Status};
use crate::tool::{read_part, status_of, write_parts};

/// Write the data flow of a function, or around one op, as Graphviz DOT
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot graph train.hlo --line 1200 | dot -Tsvg -o around.svg")]
pub struct Arguments {
    /// The file; `-` is standard input
    file: Option<PathBuf>,

    /// The function [default: the entry, `main`, or the largest]
    #[arg(long, value_name = "NAME", conflicts_with = "line")]
    function: Option<String>,

    /// Show the surroundings of the op on this line
    #[arg(long, value_name = "N")]
    line: Option<usize>,

    /// How many edges the surroundings reach
    #[arg(long, value_name = "N", default_value_t = 3, requires = "line")]
    depth: usize,

    /// Replace this file instead of writing to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    read: ReadArguments,
}

/// The op that the user has chosen, or why there is none.
fn centre<'d>(arguments: &Arguments, document: &'d Document) -> Result<Op<'d>, String> {
    if let Some(line) = arguments.line {
        return document.op_at_line(line).ok_or(format!("there is no op on line {line}"));
    }
    let name = arguments.function.as_deref().unwrap_or_default();
    let named = document.ir().walk().find(|op| op.symbol_name() == Some(name.trim_start_matches(['@', '%'])));
    named.ok_or(format!("there is no function `{name}`"))
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let (file, read) = (arguments.file.as_deref(), &arguments.read);
    if arguments.line.is_none() && arguments.function.is_none() {
        let write =
            |part: &Document, out: &mut Output| out.write_all(part.graph(None, arguments.depth).as_bytes());
        return write_parts(file, read, arguments.output.as_deref(), write);
    }
    let Some(document) = read_part(file, read, |part| centre(arguments, part).is_ok())? else {
        return Ok(Status::No);
    };
    let dot = document.graph(Some(centre(arguments, &document).map_err(Failure::new)?), arguments.depth);
    let mut output = Output::create(arguments.output.as_deref())?;
    output.write_all(dot.as_bytes())?;
    output.finish().map(|()| status_of(&document))
}
