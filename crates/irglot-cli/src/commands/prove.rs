//! `irglot prove`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use irglot::prove::{Binding, Counterexample, Outcome, Prover, Settings, Solver, Verdict};
use irglot::{Document, Language, Options, Source, Transformation};
use irglot_syntax::{counted, limits};
use serde_json::json;

use crate::input::{Input, report_skipped};
use crate::ordered;
use crate::report::Format;
use crate::status::{Failure, Status};

/// Alive2 spells these with one dash.
const ALIVE2_FLAGS: [&str; 3] = ["-root-only", "-disable-undef-input", "-disable-poison-input"];
const VERDICTS: [Verdict; 4] = [Verdict::Correct, Verdict::Incorrect, Verdict::IllTyped, Verdict::Unknown];
const PROGRESS_AFTER: Duration = Duration::from_secs(1);

/// Prove or refute Alive transformations
#[derive(clap::Args)]
#[command(
    after_help = "The status is 0 if all are correct, 1 if one is wrong, and 3 if one is undecided.\n\n\
                        Example:\n  irglot prove --max-width 16 rules.opt"
)]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// How to show the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Compare only the result, not every value that both sides name
    #[arg(long)]
    root_only: bool,

    /// Assume that no input is undef
    #[arg(long)]
    disable_undef_input: bool,

    /// Assume that no input is poison
    #[arg(long)]
    disable_poison_input: bool,

    /// The widest integer that an omitted type ranges over
    #[arg(long, value_name = "BITS", default_value_t = 64)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=limits::ALIVE_WIDTH as i64))]
    max_width: u32,

    /// The time for each transformation
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,

    /// The name or path of an SMT solver, or `none` [default: bitwuzla, z3 or cvc5, from PATH]
    #[arg(long, value_name = "PROGRAM", env = "IRGLOT_SOLVER")]
    solver: Option<OsString>,

    /// Write the checks as SMT-LIB instead of deciding them
    #[arg(long, conflicts_with = "format")]
    emit_smt: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}

/// Gives Alive2's flags their second dash.
pub fn respelled(argument: OsString) -> OsString {
    ALIVE2_FLAGS.iter().find(|flag| argument == **flag).map_or(argument, |flag| format!("-{flag}").into())
}

impl Arguments {
    fn settings(&self) -> Result<Settings, Failure> {
        let solver = match &self.solver {
            None => Solver::find(),
            Some(name) if name == "none" => None,
            Some(name) => {
                let missing = || Failure::new(format!("cannot find the solver `{}`", name.display()));
                Some(Solver::named(name).ok_or_else(missing)?)
            }
        };
        Ok(Settings::new()
            .root_only(self.root_only)
            .undef_inputs(!self.disable_undef_input)
            .poison_inputs(!self.disable_poison_input)
            .max_width(self.max_width)
            .timeout(self.timeout)
            .solver(solver)
            .threads(rayon::current_num_threads()))
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let prover = Prover::new(arguments.settings()?);
    let mut status = Status::Fine;
    let (mut documents, mut skipped) = (Vec::new(), 0);
    for input in Input::all(&arguments.paths)? {
        match read(&input) {
            Ok(Some(parts)) => documents.extend(parts),
            Ok(None) => skipped += 1,
            Err(failure) => status = failure.report(),
        }
    }
    report_skipped(skipped, "a transformation")?;
    for document in &documents {
        arguments.format.emit(&arguments.format.render(document.source(), document.diagnostics()))?;
        status = status.max(Status::fine_if(!document.has_errors()));
    }
    let jobs: Vec<(&Source, &Transformation)> = documents
        .iter()
        .flat_map(|document| document.transformations().iter().map(|it| (&**document.source(), it)))
        .collect();
    let answered =
        if arguments.emit_smt { emit_smt(&prover, &jobs) } else { prove(&prover, &jobs, arguments) };
    Ok(status.max(answered?))
}

/// Parses an input, unless it was found in a folder and is not Alive. The prover does the typing.
fn read(input: &Input) -> Result<Option<Vec<Document>>, Failure> {
    let Some(source) = input.open_if_ir()? else { return Ok(None) };
    match (input, Language::detect(&source)) {
        (_, Some(Language::Alive)) => {}
        (Input::Found(_), _) => return Ok(None),
        // A broken transformation can look like MLIR.
        (_, Some(Language::Mlir)) if !source.name().ends_with(".mlir") => {}
        (_, Some(other)) => {
            return Err(Failure::new(format!("{} is {other}, and `prove` reads only Alive", source.name())));
        }
        _ => {}
    }
    Ok(Some(Document::parse_parts(source, &Options::new().language(Language::Alive).syntax_only(true))))
}

fn emit_smt(prover: &Prover, jobs: &[(&Source, &Transformation)]) -> Result<Status, Failure> {
    let mut status = Status::Fine;
    for (source, transformation) in jobs {
        let mut written = Ok(());
        let emitted = prover.smt_scripts(transformation, |script| {
            written = io::stdout().write_all(script.as_bytes());
            written.is_ok()
        });
        written?;
        if let Err(error) = emitted {
            Format::Human.emit(&Format::Human.render(source, &[error]))?;
            status = Status::No;
        }
    }
    Ok(status)
}

fn prove(
    prover: &Prover,
    jobs: &[(&Source, &Transformation)],
    arguments: &Arguments,
) -> Result<Status, Failure> {
    let style = ProgressStyle::with_template("proving {wide_bar} {pos}/{len} {elapsed}");
    let progress = ProgressBar::with_draw_target(Some(jobs.len() as u64), ProgressDrawTarget::hidden());
    progress.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let mut verdicts = Vec::new();
    let proved = ordered::for_each(
        jobs,
        |(_, transformation)| {
            let outcome = prover.prove(transformation);
            progress.inc(1);
            outcome
        },
        |&(source, transformation), outcome| {
            verdicts.push(outcome.verdict());
            progress.suspend(|| show(source, transformation, &outcome, arguments))
        },
        || {
            if progress.is_hidden() && progress.elapsed() > PROGRESS_AFTER {
                progress.set_draw_target(ProgressDrawTarget::stderr());
            }
            progress.tick();
        },
    );
    progress.finish_and_clear();
    proved?;

    let count = |verdict| verdicts.iter().filter(|&&other| other == verdict).count();
    if arguments.format == Format::Human {
        let present =
            VERDICTS.into_iter().filter(|&verdict| count(verdict) > 0 || verdict == Verdict::Correct);
        let counts: Vec<String> =
            present.map(|verdict| format!("{} {}", count(verdict), verdict.as_str())).collect();
        writeln!(io::stderr(), "{}: {}", counted(jobs.len(), "transformation"), counts.join(", "))?;
    }
    Ok(match (count(Verdict::Incorrect) + count(Verdict::IllTyped), count(Verdict::Unknown)) {
        (0, 0) => Status::Fine,
        (0, _) => Status::Undecided,
        _ => Status::No,
    })
}

fn show(
    source: &Source,
    transformation: &Transformation,
    outcome: &Outcome,
    arguments: &Arguments,
) -> io::Result<()> {
    let line = source.line_number(transformation.span().start());
    if arguments.format == Format::Json {
        let row = json!({
            "file": source.name(),
            "name": transformation.name(),
            "line": line,
            "verdict": outcome.verdict().as_str(),
            "reason": outcome.reason(),
            "typings": outcome.proved_typings().len(),
            "proved": outcome.proved_typings().collect::<Vec<_>>(),
            "counterexample": outcome.counterexample().map(|it| counterexample_to_json(source, outcome, it)),
        });
        return writeln!(io::stdout(), "{row}");
    }
    let name = transformation.name().map(|name| format!("{}: ", name.replace(char::is_control, " ")));
    let extent = match outcome.proved_typings().len() {
        typings @ 2.. if outcome.verdict() == Verdict::Correct => {
            format!(" ({typings} typings, with open widths up to {})", arguments.max_width)
        }
        _ => String::new(),
    };
    let verdict = outcome.verdict().as_str();
    writeln!(io::stdout(), "{}:{line}: {}{verdict}{extent}", source.name(), name.unwrap_or_default())?;
    arguments.format.emit(&arguments.format.render(source, outcome.diagnostic().cloned().as_slice()))
}

fn counterexample_to_json(
    source: &Source,
    outcome: &Outcome,
    counterexample: &Counterexample,
) -> serde_json::Value {
    let binding =
        |it: &Binding| json!({"name": it.name, "type": it.ty, "decimal": it.decimal, "hex": it.hex});
    json!({
        "line": outcome.diagnostic().map(|diagnostic| source.line_number(diagnostic.span().start())),
        "inputs": counterexample.inputs.iter().map(binding).collect::<Vec<_>>(),
        "source": counterexample.source.as_ref().map(binding),
        "target": counterexample.target.as_ref().map(binding),
    })
}
