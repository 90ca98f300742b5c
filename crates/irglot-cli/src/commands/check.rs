//! `irglot check`.

use std::io::{self, Write};
use std::path::PathBuf;

use irglot::{Diagnostic, Severity, Source};
use irglot_syntax::counted;
use rayon::prelude::*;

use crate::input::{ExcludeArguments, Input, ReadArguments};
use crate::report::{Format, OpaqueOps, Record, sarif};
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
    format: Report,

    /// Split at every `// -----`, as mlir-opt does, even inside an op
    #[arg(long)]
    split_input_file: bool,

    /// Also require each error that an `expected-error` comment names, if irglot can judge it
    #[arg(long)]
    verify_diagnostics: bool,

    #[command(flatten)]
    exclude: ExcludeArguments,

    #[command(flatten)]
    read: ReadArguments,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Report {
    /// With the source lines, on standard error
    #[default]
    Human,
    /// One line each, on standard error
    Short,
    /// JSON Lines, on standard output
    Json,
    /// Annotations for GitHub Actions, on standard output
    Github,
    /// One SARIF 2.1.0 log, on standard output
    Sarif,
}

/// What checking found.
#[derive(Default)]
struct Findings {
    /// The diagnostics that are still to be shown: as text, or for SARIF as records.
    text: String,
    records: Vec<Record>,
    errors: usize,
    warnings: usize,
    expected: usize,
    /// The expected errors that irglot cannot judge, where a warning for each would be too many.
    unjudged: usize,
    opaque: OpaqueOps,
}

impl Findings {
    fn note(&mut self, report: Report, source: &Source, diagnostics: &[Diagnostic]) {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        self.errors += errors;
        self.warnings += diagnostics.iter().filter(|found| found.severity() == Severity::Warning).count();
        let records = diagnostics.iter().map(|diagnostic| Record::new(source, diagnostic));
        match report {
            Report::Human => self.text += &Format::Human.render(source, diagnostics),
            Report::Short => self.text += &Format::Short.render(source, diagnostics),
            Report::Json => self.text += &Format::Json.render(source, diagnostics),
            Report::Github => self.text.extend(records.map(|record| record.for_github())),
            Report::Sarif => self.records.extend(records),
        }
    }

    fn add(&mut self, other: Self) {
        self.text += &other.text;
        self.records.extend(other.records);
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.expected += other.expected;
        self.unjudged += other.unjudged;
        self.opaque.add(other.opaque);
    }

    fn show_text(&mut self, report: Report) -> io::Result<()> {
        let stream =
            if matches!(report, Report::Human | Report::Short) { Format::Human } else { Format::Json };
        stream.emit(&std::mem::take(&mut self.text))
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let inputs = arguments.exclude.inputs(&arguments.paths)?;
    let (report, is_only_input) = (arguments.format, inputs.len() == 1);
    let (mut all, mut checked, mut skipped) = (Findings::default(), 0, 0);
    let mut status = Status::Fine;
    for batch in inputs.chunks(BATCH) {
        let results: Vec<_> =
            batch.par_iter().map(|input| check_input(input, arguments, is_only_input)).collect();
        for result in results {
            match result {
                Ok(Some(findings)) => {
                    checked += 1;
                    all.add(findings);
                    all.show_text(report)?;
                }
                Ok(None) => skipped += 1,
                // A faulty definition would be the same error for every file.
                Err(failure @ Failure::Located(_)) => return Err(failure),
                Err(failure) => status = failure.report(),
            }
        }
    }
    if let Some((source, warning)) = std::mem::take(&mut all.opaque).warning() {
        all.note(report, &source, &[warning]);
        all.show_text(report)?;
    }

    if all.unjudged > 0 {
        let errors = counted(all.unjudged, "expected error");
        writeln!(
            io::stderr(),
            "note: {errors} went unjudged, as of a pass or of an op without a definition"
        )?;
    }
    if report == Report::Sarif {
        writeln!(io::stdout(), "{:#}", sarif(&all.records))?;
    } else if report == Report::Human && checked + skipped > 0 {
        let (files, errors, warnings) =
            (counted(checked, "file"), counted(all.errors, "error"), counted(all.warnings, "warning"));
        let mut summary = format!("checked {files}: {errors}, {warnings}");
        if all.expected > 0 {
            summary += &format!("; passed over {}", counted(all.expected, "expected error"));
        }
        if skipped > 0 {
            summary += &format!("; skipped {} without a module", counted(skipped, "file"));
        }
        writeln!(io::stderr(), "{summary}")?;
    }
    Ok(status.max(Status::fine_if(all.errors == 0)))
}

fn check_input(
    input: &Input,
    arguments: &Arguments,
    is_only_input: bool,
) -> Result<Option<Findings>, Failure> {
    let Some(source) = input.open_if_ir()? else { return Ok(None) };
    let options = arguments.read.options(input)?.lazy_text(true);
    let options =
        options.split_input_file(arguments.split_input_file).verify_diagnostics(arguments.verify_diagnostics);
    let mut parts = arguments.read.each_chosen(source, &options)?.enumerate().peekable();
    let mut findings = Findings::default();
    while let Some((index, part)) = parts.next() {
        let is_alone = is_only_input && index == 0 && parts.peek().is_none();
        let mut diagnostics =
            if is_alone { part.diagnostics().to_vec() } else { findings.opaque.take_from(&part) };
        if !is_only_input {
            findings.unjudged +=
                diagnostics.extract_if(.., |found| found.code().as_str() == "check/unjudged").count();
        }
        // The source of a binary file may not be made yet.
        if !diagnostics.is_empty() {
            findings.note(arguments.format, part.source(), &diagnostics);
        }
        findings.expected += part.expected_errors().len();
        if is_alone {
            // The process is about to end, which frees a large module much faster.
            std::mem::forget(part);
        }
    }
    Ok(Some(findings))
}
