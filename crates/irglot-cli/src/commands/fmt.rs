//! `irglot fmt`.

use std::io::{self, Write};
use std::path::PathBuf;

use irglot::{Formatting, Language, Source};
use rayon::prelude::*;

use crate::input::Input;
use crate::output::Output;
use crate::report::Format;
use crate::status::{Failure, Status};

/// Format files in place, changing only white space
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot fmt --check test/")]
pub struct Arguments {
    /// Files and folders; `-` formats standard input to standard output
    paths: Vec<PathBuf>,

    /// Change nothing; list the files that would change, and give status 1 if there are any
    #[arg(long)]
    check: bool,

    /// As --check, but show the changes as a patch
    #[arg(long)]
    diff: bool,

    /// The language [default: detected]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<Language>,
}

/// What there is to say about one input.
#[derive(Default)]
struct Report {
    warnings: String,
    output: Vec<u8>,
    is_unformatted: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let inputs = Input::all(&arguments.paths)?;
    let reports: Vec<_> = inputs.par_iter().map(|input| format(input, arguments)).collect();
    let mut status = Status::Fine;
    for report in reports {
        match report {
            Ok(report) => {
                Format::Human.emit(&report.warnings)?;
                io::stdout().write_all(&report.output)?;
                status = status.max(Status::fine_if(!report.is_unformatted));
            }
            Err(failure) => status = failure.report(),
        }
    }
    Ok(status)
}

fn format(input: &Input, arguments: &Arguments) -> Result<Report, Failure> {
    let Some(source) = input.open_if_ir()? else { return Ok(Report::default()) };
    let language = arguments.lang.or_else(|| Language::detect(&source));
    let language = language.ok_or_else(|| {
        Failure::new(format!("{} does not look like IR; `--lang` names its language", source.name()))
    });
    let formatting =
        Formatting::of(&source, if source.text().trim().is_empty() { Language::Mlir } else { language? });
    let has_changes = formatting.edits().len() > 0;
    let mut report =
        Report { warnings: Format::Human.render(&source, formatting.warnings()), ..Report::default() };
    match input.path() {
        _ if arguments.check || arguments.diff => {
            report.is_unformatted = has_changes;
            if has_changes {
                let text =
                    if arguments.diff { patch(&source, &formatting) } else { format!("{}\n", source.name()) };
                report.output = text.into_bytes();
            }
        }
        None => report.output = formatting.apply(&source),
        Some(_) if !has_changes => {}
        Some(_) if source.is_compressed() => {
            return Err(Failure::new(format!(
                "{} is compressed, so it is not rewritten; unpack it first",
                source.name()
            )));
        }
        Some(path) => {
            let mut output = Output::create(Some(path))?;
            output
                .write_all(&formatting.apply(&source))
                .map_err(|error| Failure::io(format!("write {}", path.display()), &error))?;
            output.finish()?;
        }
    }
    Ok(report)
}

/// A unified diff without context. Formatting keeps every line, so they pair up in order.
fn patch(source: &Source, formatting: &Formatting) -> String {
    let (old, new) = (source.edited([]), formatting.apply(source));
    let (old, new) = (String::from_utf8_lossy(&old), String::from_utf8_lossy(&new));
    let new_lines = new.split('\n');
    let changed: Vec<(usize, (&str, &str))> =
        (1..).zip(old.split('\n').zip(new_lines)).filter(|(_, (old, new))| old != new).collect();
    let mut patch = format!("--- {0}\n+++ {0}\n", source.name());
    for hunk in changed.chunk_by(|left, right| left.0 + 1 == right.0) {
        patch += &format!("@@ -{0},{1} +{0},{1} @@\n", hunk[0].0, hunk.len());
        patch.extend(hunk.iter().flat_map(|(_, (old, _))| ["-", old, "\n"]));
        patch.extend(hunk.iter().flat_map(|(_, (_, new))| ["+", new, "\n"]));
    }
    patch
}
