//! `irglot check`.

use std::io::{self, Write};
use std::path::PathBuf;

use irglot::Document;
use irglot_syntax::counted;
use rayon::prelude::*;

use crate::input::{Input, ReadArguments};
use crate::report::Format;
use crate::status::{Failure, Status};

/// Files checked between two reports, so that output flows while it stays in order.
const BATCH: usize = 512;

/// Parse and verify files and folders, and report every error
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot check model.mlir dumps/")]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// How to show diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Split at every `// -----`, as mlir-opt does, even inside an op
    #[arg(long)]
    split_input_file: bool,

    /// Also require each error that an `expected-error` comment names, if irglot can judge it
    #[arg(long)]
    verify_diagnostics: bool,

    #[command(flatten)]
    read: ReadArguments,
}

/// What checking found.
#[derive(Default)]
struct Findings {
    text: String,
    errors: usize,
    warnings: usize,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let inputs = Input::all(&arguments.paths)?;
    let is_only_input = inputs.len() == 1;
    let (mut checked, mut skipped, mut errors, mut warnings) = (0, 0, 0, 0);
    let mut status = Status::Fine;
    for batch in inputs.chunks(BATCH) {
        let results: Vec<_> =
            batch.par_iter().map(|input| check_input(input, arguments, is_only_input)).collect();
        for result in results {
            match result {
                Ok(Some(findings)) => {
                    arguments.format.emit(&findings.text)?;
                    checked += 1;
                    errors += findings.errors;
                    warnings += findings.warnings;
                }
                Ok(None) => skipped += 1,
                // A faulty definition would be the same error for every file.
                Err(failure @ Failure::Located(_)) => return Err(failure),
                Err(failure) => status = failure.report(),
            }
        }
    }

    if arguments.format == Format::Human && checked + skipped > 0 {
        let (files, errors, warnings) =
            (counted(checked, "file"), counted(errors, "error"), counted(warnings, "warning"));
        let skipped = match skipped {
            0 => String::new(),
            _ => format!("; skipped {} without a module", counted(skipped, "file")),
        };
        writeln!(io::stderr(), "checked {files}: {errors}, {warnings}{skipped}")?;
    }
    Ok(status.max(Status::fine_if(errors == 0)))
}

fn check_input(
    input: &Input,
    arguments: &Arguments,
    is_only_input: bool,
) -> Result<Option<Findings>, Failure> {
    let Some(source) = input.open_if_ir()? else { return Ok(None) };
    let options = arguments.read.options(input)?;
    let options =
        options.split_input_file(arguments.split_input_file).verify_diagnostics(arguments.verify_diagnostics);
    let parts = arguments.read.chosen(Document::parse_parts(source, &options))?;
    let mut findings = Findings::default();
    for part in &parts {
        let errors = part.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).count();
        findings.errors += errors;
        findings.warnings += part.diagnostics().len() - errors;
        findings.text += &arguments.format.render(part.source(), part.diagnostics());
    }
    if is_only_input {
        // The process is about to end, which frees a large module much faster.
        std::mem::forget(parts);
    }
    Ok(Some(findings))
}
