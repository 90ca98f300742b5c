//! `irglot fmt`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use irglot::{Formatting, Language, Source};
use rayon::prelude::*;
use similar::TextDiff;

use crate::input::{ExcludeArguments, Input, report_skipped};
use crate::output::Output;
use crate::report::Format;
use crate::status::{Failure, Status};

/// After this long, a patch need no longer be the shortest.
const PATIENCE: Duration = Duration::from_secs(1);

/// Format files in place, changing only white space
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot fmt --check test/")]
pub struct Arguments {
    /// Files, and folders to search for .mlir, .hlo, .relay, .rly and .opt; `-` formats standard input to
    /// standard output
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

    #[command(flatten)]
    exclude: ExcludeArguments,
}

/// What there is to say about one input.
#[derive(Default)]
struct Report {
    warnings: String,
    output: Vec<u8>,
    is_unformatted: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let inputs = arguments.exclude.inputs(&arguments.paths)?;
    let reports: Vec<_> = inputs.par_iter().map(|input| format(input, arguments)).collect();
    let (mut status, mut skipped) = (Status::Fine, 0);
    for report in reports {
        match report {
            Ok(None) => skipped += 1,
            Ok(Some(report)) => {
                Format::Human.emit(&report.warnings)?;
                io::stdout().write_all(&report.output)?;
                status = status.max(Status::fine_if(!report.is_unformatted));
            }
            Err(failure) => status = failure.report(),
        }
    }
    report_skipped(skipped, "an extension of IR")?;
    Ok(status)
}

fn format(input: &Input, arguments: &Arguments) -> Result<Option<Report>, Failure> {
    // What merely looks like IR is not rewritten unless the user names it.
    if matches!(input, Input::Found(path) if Language::from_extension(path).is_none()) {
        return Ok(None);
    }
    let Some(source) = input.open_if_ir()? else { return Ok(None) };
    let language = arguments.lang.or_else(|| Language::detect(&source));
    let formatting = Formatting::of(&source, arguments.lang);
    let is_blank = source.content().format().is_text() && source.text().trim().is_empty();
    if language.is_none() && !is_blank {
        let near_miss =
            formatting.warnings().iter().find(|found| found.code().as_str().starts_with("input/"));
        return Err(Failure::new(match near_miss.and_then(|found| Some((found.message(), found.help()?))) {
            Some((message, help)) => format!("{}: {message}\nhelp: {help}", source.name()),
            None => format!("{} does not look like IR; `--lang` names its language", source.name()),
        }));
    }
    let has_changes = formatting.edits().len() > 0;
    let mut report =
        Report { warnings: Format::Human.render(&source, formatting.warnings()), ..Report::default() };
    match input.path() {
        _ if arguments.check || arguments.diff => {
            report.is_unformatted = has_changes;
            if has_changes {
                let name = || format!("{}\n", source.name()).into_bytes();
                report.output = if arguments.diff { patch(&source, &formatting)? } else { name() };
            }
        }
        None => report.output = formatting.apply(&source),
        Some(_) if !has_changes => {}
        Some(_) if source.content().is_compressed() => {
            return Err(Failure::new(format!(
                "{} is compressed, so it is not rewritten; unpack it first",
                source.name()
            )));
        }
        Some(path) => {
            let mut output = Output::replace(Some(path))?;
            output
                .write_all(&formatting.apply(&source))
                .map_err(|error| Failure::io(format!("write {}", path.display()), &error))?;
            output.finish()?;
        }
    }
    Ok(Some(report))
}

/// A unified diff, with the file's own bytes.
fn patch(source: &Source, formatting: &Formatting) -> io::Result<Vec<u8>> {
    let (mut patch, new) = (Vec::new(), formatting.apply(source));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&source.content().bytes()[..], &new[..]);
    diff.unified_diff().header(source.name(), source.name()).to_writer(&mut patch)?;
    Ok(patch)
}
