//! `irglot passes`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use irglot::Options;
use irglot::tools::{Moment, PassLog, PassRun};
use irglot_syntax::counted;

use crate::changes::write_diff;
use crate::input::{Input, ReadArguments};
use crate::output::Output;
use crate::status::{Failure, Status};
use crate::tool::{Rereadable, Style, write_text};

/// The size from which reading a log takes long enough to show that it goes on.
const LARGE_LOG_BYTES: u64 = 32 << 20;

/// List the passes in a log of MLIR, XLA or TVM, or in a folder of dumps, and what each changed
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mlir-opt a.mlir --canonicalize --cse --mlir-print-ir-after-all 2> passes.log\n  \
                        irglot passes passes.log --blame arith.muli"
)]
pub struct Arguments {
    /// The log or folder; `-` is standard input
    path: Option<PathBuf>,

    /// Print the dump with this index
    #[arg(long, value_name = "N", group = "question")]
    show: Option<usize>,

    /// Show what the pass with this index changed
    #[arg(long, value_name = "N", group = "question")]
    diff: Option<usize>,

    /// Name the passes that brought or removed the ops whose name matches, or follow one HLO instruction
    #[arg(long, value_name = "OP|%NAME", group = "question")]
    blame: Option<String>,

    /// Write each dump to a file of its own in this folder
    #[arg(long, value_name = "DIR", group = "question")]
    split: Option<PathBuf>,

    /// Keep only the dumps of the modules or functions whose name matches
    #[arg(long, value_name = "PATTERN")]
    module: Option<String>,

    /// Keep only the passes that changed something
    #[arg(long)]
    changed: bool,

    /// How to show the answer
    #[arg(long, value_enum, default_value_t)]
    format: Style,

    #[command(flatten)]
    read: ReadArguments,
}

/// Reads a log. One without dumps is reported, and gives `None`.
pub fn open_log(
    file: &Rereadable,
    options: &Options,
    watch: Option<&str>,
) -> Result<Option<PassLog>, Failure> {
    let spinner = ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
    spinner.set_style(
        ProgressStyle::with_template("{spinner} reading dumps {elapsed}").unwrap_or(spinner.style()),
    );
    if file.path.metadata().is_ok_and(|it| it.is_dir() || it.len() > LARGE_LOG_BYTES) {
        spinner.enable_steady_tick(Duration::from_millis(200));
    }
    let log = PassLog::open(&file.path, options, watch);
    drop(spinner);
    let log = log.map_err(|error| file.cannot_read(&error))?;
    if log.runs().is_empty() {
        writeln!(io::stderr(), "error: {} holds no dumps of passes", file.name)?;
        writeln!(
            io::stderr(),
            "help: use `--mlir-print-ir-after-all`, or `--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*`"
        )?;
        return Ok(None);
    }
    Ok(Some(log))
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let input = Input::single(arguments.path.as_deref())?;
    let file = Rereadable::new(&input)?;
    let Some(log) = open_log(&file, &arguments.read.options(&input)?, arguments.blame.as_deref())? else {
        return Ok(Status::No);
    };
    let run_at = |index: usize| {
        let last = log.runs().len() - 1;
        log.runs()
            .get(index)
            .ok_or_else(|| Failure::new(format!("there is no dump {index}: the last is {last}")))
    };
    if let Some(index) = arguments.show {
        let dump = log.dump(run_at(index)?.index).map_err(|error| file.cannot_read(&error))?;
        return write_text(None, dump.source().text()).map(|()| Status::Fine);
    }
    if let Some(index) = arguments.diff {
        if run_at(index)?.changed.is_none() {
            return Err(Failure::new(format!("the log has no dump to compare dump {index} with")));
        }
        let diff = log.diff(index).map_err(|error| file.cannot_read(&error))?;
        let mut out = Output::create(None)?;
        match arguments.format {
            Style::Human => write_diff(&mut out, &diff)?,
            Style::Json => writeln!(out, "{}", diff.to_json())?,
        }
        return out.finish().map(|()| Status::Fine);
    }

    if let Some(module) = arguments.module.as_ref().filter(|&it| !log.runs().iter().any(|run| run.is_in(it)))
    {
        return Err(Failure::new(format!("no dump is of a module or function `{module}`")));
    }
    let is_instruction = arguments.blame.as_ref().is_some_and(|op| op.starts_with('%'));
    if is_instruction && !log.runs().iter().any(|run| run.language.starts_with("hlo")) {
        return Err(Failure::new(
            "only in HLO do names last from dump to dump; give the name of an op instead",
        ));
    }
    let is_wanted = |run: &&PassRun| {
        arguments.module.as_ref().is_none_or(|module| run.is_in(module))
            && (!arguments.changed || run.changed == Some(true) || run.changed_by.is_some())
    };
    let all = if arguments.blame.is_some() { log.blamed() } else { log.runs() };
    let mut runs: Vec<PassRun> = all.iter().filter(is_wanted).cloned().collect();
    if let Some(folder) = &arguments.split {
        return split(&log, &runs, folder, &file).map(|()| Status::Fine);
    }
    runs.iter_mut().filter(|_| !file.path.is_dir()).for_each(|run| run.file.clone_from(&file.name));
    let mut out = Output::create(None)?;
    match (arguments.format, &arguments.blame) {
        (Style::Json, _) => runs.iter().try_for_each(|run| writeln!(out, "{}", run.to_json()))?,
        (Style::Human, Some(op)) if runs.is_empty() => writeln!(io::stderr(), "no dump has an op `{op}`")?,
        (Style::Human, Some(_)) => table(&mut out, &runs, blame)?,
        (Style::Human, None) => table(&mut out, &runs, outcome)?,
    }
    out.finish()?;
    let damaged = log.runs().iter().filter(|run| run.errors > 0).count();
    if damaged > 0 && arguments.blame.is_some() {
        let dumps = counted(damaged, "dump");
        writeln!(io::stderr(), "note: {dumps} had errors; no pass is blamed for what could not be read")?;
    }
    Ok(Status::fine_if(!runs.is_empty()))
}

/// Writes the dumps of `runs` as `0007.cse.mlir` and so on.
fn split(log: &PassLog, runs: &[PassRun], folder: &Path, file: &Rereadable) -> Result<(), Failure> {
    const LONGEST_NAME: usize = 100;
    std::fs::create_dir_all(folder)
        .map_err(|error| Failure::io(format!("make {}", folder.display()), &error))?;
    let mut wanted = runs.iter().peekable();
    for (index, text) in log.texts().map_err(|error| file.cannot_read(&error))?.enumerate() {
        let Some(run) = wanted.next_if(|run| run.index == index) else { continue };
        let safe = |letter: char| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' };
        let pass: String = run.pass.chars().map(safe).take(LONGEST_NAME).collect();
        let when = if run.moment == Moment::Before { "before_" } else { "" };
        let extension = run.language.split('-').next().unwrap_or_default();
        let mut output = Output::create(Some(&folder.join(format!("{index:04}.{when}{pass}.{extension}"))))?;
        output.write_all(&text.map_err(|error| file.cannot_read(&error))?)?;
        output.finish()?;
    }
    Ok(writeln!(io::stderr(), "wrote {} to {}", counted(runs.len(), "dump"), folder.display())?)
}

fn outcome(run: &PassRun) -> String {
    let change = match run.changed {
        Some(true) => "changed",
        Some(false) => "no change",
        None if run.errors > 0 => "unknown",
        None if run.moment == Moment::Before => "last dump",
        None => "first dump",
    };
    let by = match &run.changed_by {
        None => String::new(),
        Some(other) if run.moment == Moment::Before => format!("; there was a change {other}"),
        Some(other) if other.starts_with("between ") => format!(" {other}"),
        Some(other) => format!(" by {other}"),
    };
    let note = run.note.as_ref().map(|note| format!("; {note}")).unwrap_or_default();
    format!("{:>10}  {change}{by}{note}", counted(run.ops, "op"))
}

fn blame(run: &PassRun) -> String {
    let parts = [("already had", run.watched_at_first), ("brought", run.brought), ("removed", run.removed)];
    let parts = parts.iter().filter(|(_, count)| *count > 0).map(|(verb, count)| format!("{verb} {count}"));
    parts.chain(run.note.clone()).collect::<Vec<_>>().join(", ")
}

fn table(out: &mut Output, runs: &[PassRun], last_column: fn(&PassRun) -> String) -> io::Result<()> {
    const WIDEST_COLUMN: usize = 60;
    let name = |run: &PassRun| match run.moment {
        Moment::After => run.pass.clone(),
        _ if run.changed_by.as_ref() == Some(&run.pass) => run.pass.clone(),
        moment => format!("{} ({})", run.pass, moment.as_str()),
    };
    let pass_width = runs.iter().map(|run| name(run).len()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let scope_width = runs.iter().map(|run| run.scope.len()).max().unwrap_or(0).min(WIDEST_COLUMN);
    for run in runs {
        let errors = if run.errors > 0 {
            format!("; read with {}", counted(run.errors, "error"))
        } else {
            String::new()
        };
        let (index, pass, scope) = (run.index, name(run), &run.scope);
        writeln!(out, "{index:4}  {pass:pass_width$}  {scope:scope_width$}  {}{errors}", last_column(run))?;
    }
    Ok(())
}
