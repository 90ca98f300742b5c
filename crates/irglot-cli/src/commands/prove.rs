//! `irglot prove`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use irglot::prove::{Binding, Counterexample, Listing, Outcome, Prover, Rewrite, Settings, Solver, Verdict};
use irglot::{Language, Options};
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

/// Prove or refute rewrites: Alive transformations, or functions in LLVM IR or MLIR
#[derive(clap::Args)]
#[command(
    after_help = "The status is 0 if all are correct, 1 if one is wrong, and 3 if one is undecided.\n\n\
                        Examples:\n  irglot prove --max-width 16 rules.opt\n  \
                        irglot prove fold.ll              # each @src… with its @tgt…\n  \
                        irglot prove before.mlir after.mlir"
)]
pub struct Arguments {
    /// Files and folders; `-` is standard input. Two files without `@src` are compared function by function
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
    let (mut listings, mut skipped) = (Vec::new(), 0);
    let inputs = Input::all(&arguments.paths)?;
    for input in &inputs {
        match read(input) {
            Ok(Some(listing)) => listings.push(listing),
            Ok(None) => skipped += 1,
            Err(failure) => status = failure.report(),
        }
    }
    report_skipped(skipped, "a transformation")?;
    let is_comparison =
        matches!(&listings[..], [before, after] if inputs.len() == 2 && before.is_comparable_with(after));
    let found = match is_comparison {
        true => vec![listings[0].rewrites_into(&listings[1])],
        false => listings.iter().map(Listing::rewrites).collect(),
    };
    let faults = found.iter().filter_map(|found| found.as_ref().err());
    for (source, diagnostic) in listings.iter().flat_map(Listing::diagnostics).chain(faults) {
        arguments.format.emit(&arguments.format.render(source, std::slice::from_ref(diagnostic)))?;
        status = status.max(Status::fine_if(!diagnostic.is_error()));
    }
    let rewrites: Vec<Rewrite> = found.into_iter().flatten().flatten().collect();
    let answered =
        if arguments.emit_smt { emit_smt(&prover, &rewrites) } else { prove(&prover, &rewrites, arguments) };
    Ok(status.max(answered?))
}

/// Reads an input, unless it was found in a folder and has nothing to prove.
fn read(input: &Input) -> Result<Option<Listing>, Failure> {
    let is_found = matches!(input, Input::Found(_));
    let is_llvm = input.path().is_some_and(|path| path.extension().is_some_and(|it| it == "ll"));
    if is_found && !is_llvm && input.open_if_ir()?.is_none() {
        return Ok(None);
    }
    let source = input.open()?;
    let name = source.name().to_owned();
    // Most files in a folder are plain programs, whose errors are not the prover's business.
    if is_found && Language::detect(&source) != Some(Language::Alive) && !source.text().contains("tgt") {
        return Ok(None);
    }
    match irglot::listing(source, &Options::new()) {
        Ok(listing) => Ok(Some(listing).filter(|listing| !is_found || listing.rewrites().is_ok())),
        Err(_) if is_found => Ok(None),
        Err(other) => {
            Err(Failure::new(format!("{name} is {other}, and `prove` reads Alive, LLVM IR and MLIR")))
        }
    }
}

fn emit_smt(prover: &Prover, rewrites: &[Rewrite]) -> Result<Status, Failure> {
    let mut status = Status::Fine;
    for rewrite in rewrites {
        let mut written = Ok(());
        let emitted = prover.smt_scripts_of_rewrite(rewrite, |script| {
            written = io::stdout().write_all(script.as_bytes());
            written.is_ok()
        });
        written?;
        if let Err((file, error)) = emitted {
            Format::Human.emit(&Format::Human.render(&file, &[error]))?;
            status = Status::No;
        }
    }
    Ok(status)
}

fn prove(prover: &Prover, jobs: &[Rewrite], arguments: &Arguments) -> Result<Status, Failure> {
    let style = ProgressStyle::with_template("proving {wide_bar} {pos}/{len} {elapsed}");
    let progress = ProgressBar::with_draw_target(Some(jobs.len() as u64), ProgressDrawTarget::hidden());
    progress.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let mut verdicts = Vec::new();
    let proved = ordered::for_each(
        jobs,
        |rewrite| {
            let outcome = prover.prove_rewrite(rewrite);
            progress.inc(1);
            outcome
        },
        |rewrite, outcome| {
            verdicts.push(outcome.verdict());
            progress.suspend(|| show(rewrite, &outcome, arguments))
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

fn show(rewrite: &Rewrite, outcome: &Outcome, arguments: &Arguments) -> io::Result<()> {
    let (source, line) = (rewrite.file(), rewrite.line());
    if arguments.format == Format::Json {
        let row = json!({
            "file": source.name(),
            "name": rewrite.name(),
            "line": line,
            "verdict": outcome.verdict().as_str(),
            "reason": outcome.reason(),
            "vacuous": outcome.is_vacuous(),
            "typings": outcome.proved_typings().len(),
            "proved": outcome.proved_typings().collect::<Vec<_>>(),
            "counterexample": outcome.counterexample().map(|it| counterexample_to_json(rewrite, outcome, it)),
        });
        return writeln!(io::stdout(), "{row}");
    }
    let name = rewrite.name().map(|name| format!("{}: ", name.replace(char::is_control, " ")));
    let extent = match outcome.proved_typings().len() {
        _ if outcome.is_vacuous() => " (vacuous)".to_owned(),
        typings @ 2.. if outcome.verdict() == Verdict::Correct => {
            format!(" ({typings} typings, with open widths up to {})", arguments.max_width)
        }
        _ => String::new(),
    };
    let verdict = outcome.verdict().as_str();
    writeln!(io::stdout(), "{}:{line}: {}{verdict}{extent}", source.name(), name.unwrap_or_default())?;
    let file = outcome.file().unwrap_or(source);
    arguments.format.emit(&arguments.format.render(file, outcome.diagnostic().cloned().as_slice()))
}

fn counterexample_to_json(
    rewrite: &Rewrite,
    outcome: &Outcome,
    counterexample: &Counterexample,
) -> serde_json::Value {
    let binding =
        |it: &Binding| json!({"name": it.name, "type": it.ty, "decimal": it.decimal, "hex": it.hex});
    json!({
        "line": outcome.diagnostic().map(|diagnostic| rewrite.file().line_number(diagnostic.span().start())),
        "inputs": counterexample.inputs.iter().map(binding).collect::<Vec<_>>(),
        "source": counterexample.source.as_ref().map(binding),
        "target": counterexample.target.as_ref().map(binding),
    })
}
