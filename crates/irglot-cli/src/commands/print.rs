//! `irglot print`.

use std::collections::HashMap;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;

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

    /// Print the Pallas kernel of each custom call too, after the program
    #[arg(long)]
    kernels: bool,

    #[command(flatten)]
    read: ReadArguments,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    // The process is about to end, which frees a large module much faster.
    let parts = ManuallyDrop::new(Input::single(arguments.file.as_deref())?.parse_lazily(&arguments.read)?);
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
        if !print(part, &options, &mut output)?
            || (arguments.kernels && !print_kernels(part, &options, &mut output)?)
        {
            return Ok(Status::No);
        }
    }
    output.finish().map(|()| Status::Fine)
}

/// Gives whether the document could be printed.
fn print(document: &Document, options: &PrintOptions, output: &mut Output) -> Result<bool, Failure> {
    match document.print(options, output) {
        Ok(()) => Ok(true),
        Err(PrintError::Refused(reason)) => {
            Format::Human.emit(&Format::Human.render(document.source(), &[reason]))?;
            Ok(false)
        }
        Err(PrintError::Io(error)) => Err(error.into()),
        Err(other) => Err(Failure::new(other.to_string())),
    }
}

/// Prints each kernel once, with the lines of its calls.
fn print_kernels(document: &Document, options: &PrintOptions, output: &mut Output) -> Result<bool, Failure> {
    let kernels = document.kernels();
    let mut lines: HashMap<_, Vec<String>> = HashMap::new();
    for kernel in &kernels {
        lines.entry(Arc::as_ptr(&kernel.document)).or_default().push(kernel.line.to_string());
    }
    for kernel in &kernels {
        let Some(lines) = lines.remove(&Arc::as_ptr(&kernel.document)) else { continue };
        let calls = if lines.len() == 1 { "call on line" } else { "calls on lines" };
        writeln!(output, "// -----\n// The kernel of the {calls} {}.", lines.join(", "))?;
        show_diagnostics(&kernel.document)?;
        if kernel.document.has_errors() || !print(&kernel.document, options, output)? {
            return Ok(false);
        }
    }
    Ok(true)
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
