//! `irglot print`.

use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use irglot::{Document, Language, PrintError, PrintOptions, Source};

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
    // The process is about to end, which frees a large module much faster.
    let parts = ManuallyDrop::new(Input::single(arguments.file.as_deref())?.parse(&arguments.read)?);
    parts.iter().try_for_each(show_diagnostics)?;
    if parts.iter().any(Document::has_errors) {
        return Ok(Status::No);
    }

    let options = PrintOptions::new()
        .generic(arguments.generic)
        .debuginfo(arguments.debuginfo)
        .elide_constants(arguments.elide_constants);
    let path = arguments.output.as_deref();
    let mut output = match Output::create(path) {
        Err(_) if holds_only(&parts) => Output::replace(path)?,
        created => created?,
    };
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            let is_alive = part.language() == Language::Alive;
            writeln!(output, "{}", if is_alive { "" } else { "// -----" })?;
        }
        if let Some(error) = part.expected_errors().first() {
            let line = part.source().line_number(error.span().start());
            writeln!(output, "// Not printed: the part with the expected error on line {line}.")?;
            continue;
        }
        match part.print(&options, &mut output) {
            Ok(()) => {}
            Err(PrintError::Refused(reason)) => {
                Format::Human.emit(&Format::Human.render(part.source(), &[reason]))?;
                return Ok(Status::No);
            }
            Err(PrintError::Io(error)) => return Err(error.into()),
            Err(other) => return Err(Failure::new(other.to_string())),
        }
    }
    output.finish().map(|()| Status::Fine)
}

/// Whether the file is a text of just these parts and their markers, so that their print may replace it.
fn holds_only(parts: &[Document]) -> bool {
    let content = parts[0].source().content();
    let Ok(file) = Source::from_content("", content.clone()) else { return false };
    let visible = |source: &Source| source.text().lines().filter(|line| !line.trim().is_empty()).count();
    let in_parts: usize = parts.iter().map(|part| visible(part.source())).sum();
    content.format().is_text()
        && !content.is_compressed()
        && parts.iter().all(|part| part.expected_errors().is_empty())
        && in_parts + parts.len() > visible(&file)
}
