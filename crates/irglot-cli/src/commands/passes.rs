//! `irglot passes`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use irglot::Options;
use irglot::tools::{Moment, PassLog, PassRun};
use irglot_syntax::counted;

use crate::input::{Input, ReadArguments};
use crate::output::Output;
use crate::status::{Failure, Status};
use crate::tool::{Rereadable, Style, show_diff, write_text};

/// The size from which reading a log takes long enough to show that it goes on.
const LARGE_LOG_BYTES: u64 = 32 << 20;

/// List the passes in an MLIR or XLA log, or in an XLA dump folder, and what each changed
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

    /// Name the passes that brought or removed the ops whose name matches
    #[arg(long, value_name = "OP", group = "question")]
    blame: Option<String>,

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
        return show_diff(&diff, arguments.format).map(|()| Status::Fine);
    }

    let is_to_blame = |run: &&PassRun| run.brought + run.removed + run.watched_at_first > 0;
    let mut runs: Vec<PassRun> =
        log.runs().iter().filter(|run| arguments.blame.is_none() || is_to_blame(run)).cloned().collect();
    runs.iter_mut().filter(|_| !file.path.is_dir()).for_each(|run| run.file.clone_from(&file.name));
    let mut out = Output::create(None)?;
    match (arguments.format, &arguments.blame) {
        (Style::Json, _) => runs.iter().try_for_each(|run| writeln!(out, "{}", run.to_json()))?,
        (Style::Human, Some(op)) if runs.is_empty() => writeln!(io::stderr(), "no dump has an op `{op}`")?,
        (Style::Human, Some(_)) => table(&mut out, &runs, blame)?,
        (Style::Human, None) => table(&mut out, &runs, outcome)?,
    }
    out.finish().map(|()| Status::fine_if(!runs.is_empty()))
}

fn outcome(run: &PassRun) -> String {
    let change = match run.changed {
        Some(true) => "changed",
        Some(false) => "no change",
        None if run.moment == Moment::Before => "last dump",
        None => "first dump",
    };
    format!("{:>10}  {change}", counted(run.ops, "op"))
}

fn blame(run: &PassRun) -> String {
    let parts = [("already had", run.watched_at_first), ("brought", run.brought), ("removed", run.removed)];
    let parts = parts.iter().filter(|(_, count)| *count > 0).map(|(verb, count)| format!("{verb} {count}"));
    parts.collect::<Vec<_>>().join(", ")
}

fn table(out: &mut Output, runs: &[PassRun], last_column: fn(&PassRun) -> String) -> io::Result<()> {
    const WIDEST_COLUMN: usize = 60;
    let name = |run: &PassRun| match run.moment {
        Moment::After => run.pass.clone(),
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
