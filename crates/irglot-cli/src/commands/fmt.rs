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
}

/// What there is to say about one input.
#[derive(Default)]
struct Report {
    warnings: String,
    output: Vec<u8>,
    is_unformatted: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let mut inputs = Input::all(&arguments.paths)?;
    // A script with IR in a string looks like IR too, and must not be indented as such.
    inputs.retain(|input| !matches!(input, Input::Found(path) if Language::from_extension(path).is_none()));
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
    let source = input.open()?;
    let language = match arguments.lang.or_else(|| Language::detect(&source)) {
        Some(language) => language,
        None if source.text().trim().is_empty() => Language::Mlir,
        None => {
            let name = source.name();
            return Err(Failure::new(format!("{name} does not look like IR; `--lang` names its language")));
        }
    };
    let formatting = Formatting::of(&source, language);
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

/// A unified diff. Formatting keeps every line, so they pair up in order.
fn patch(source: &Source, formatting: &Formatting) -> String {
    const CONTEXT: usize = 3;
    let (old, new) = (source.edited([]), formatting.apply(source));
    let (old, new) = (String::from_utf8_lossy(&old), String::from_utf8_lossy(&new));
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    // But for a last line of nothing but spaces, which is gone.
    let new: Vec<&str> = new.split_inclusive('\n').collect();
    let is_changed = |&line: &usize| old.get(line) != new.get(line);
    let changed: Vec<usize> = (0..old.len()).filter(is_changed).collect();

    let mut patch = format!("--- {0}\n+++ {0}\n", source.name());
    for hunk in changed.chunk_by(|left, right| right - left <= 2 * CONTEXT + 1) {
        let (start, end) = (hunk[0].saturating_sub(CONTEXT), hunk[hunk.len() - 1] + 1 + CONTEXT);
        let (old_len, new_len) = (end.min(old.len()) - start, end.min(new.len()) - start);
        patch += &format!("@@ -{0},{old_len} +{0},{new_len} @@\n", start + 1);
        let lines: Vec<usize> = (start..start + old_len).collect();
        for run in lines.chunk_by(|left, right| is_changed(left) == is_changed(right)) {
            let sides = if is_changed(&run[0]) { &[("-", &old), ("+", &new)][..] } else { &[(" ", &old)] };
            for (sign, side) in sides {
                for line in run.iter().filter_map(|&line| side.get(line)) {
                    let ending = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                    patch.extend([sign, line, ending]);
                }
            }
        }
    }
    patch
}
