//! `irglot fmt`.

use std::io::{self, Write};
use std::path::PathBuf;

use irglot::{Formatting, Language, Source};
use rayon::prelude::*;

use crate::input::{Input, report_skipped};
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
    let inputs = Input::all(&arguments.paths)?;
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
    let formatting = Formatting::of(&source, language.unwrap_or(Language::Mlir));
    if language.is_none() && !source.text().trim().is_empty() {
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
    Ok(Some(report))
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
