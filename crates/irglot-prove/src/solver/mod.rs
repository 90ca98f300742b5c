//! SMT solvers: finding one, and asking it.

mod guard;
mod process;
mod smtlib;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::search::{Answer, Cause};
use process::Process;
pub(crate) use smtlib::Query;

/// The solvers looked for on `PATH`, the fastest on these problems first.
const KNOWN: [(&str, Kind); 3] = [("bitwuzla", Kind::Bitwuzla), ("z3", Kind::Z3), ("cvc5", Kind::Cvc5)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Bitwuzla,
    Z3,
    Cvc5,
    /// Any program that reads SMT-LIB on standard input when run without arguments.
    Other,
}

/// A solver program.
#[derive(Clone, Debug)]
pub struct Solver {
    program: PathBuf,
    kind: Kind,
}

impl Solver {
    /// The first of Bitwuzla, z3 and cvc5 that is on `PATH`.
    pub fn find() -> Option<Self> {
        KNOWN.iter().find_map(|(name, _)| Self::named(name))
    }

    /// The program at this path, or with this name on `PATH`. Its file name tells which solver it is.
    pub fn named(name: impl AsRef<OsStr>) -> Option<Self> {
        let program = which::which(name).ok()?;
        let file_name = program.file_name()?.to_string_lossy().to_lowercase();
        let kind =
            KNOWN.iter().find(|(name, _)| file_name.contains(name)).map_or(Kind::Other, |&(_, kind)| kind);
        Some(Self { program, kind })
    }

    /// The program's path.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The solver gets a time limit of its own, so that it also stops if irglot is killed.
    pub(crate) fn command(&self, timeout: Duration) -> Command {
        let milliseconds = (timeout.as_millis() + 1000).min(i32::MAX as u128);
        let mut command = Command::new(&self.program);
        match self.kind {
            Kind::Bitwuzla => command.arg(format!("--time-limit-per={milliseconds}")),
            Kind::Z3 => command.args(["-smt2", "-in", &format!("-t:{milliseconds}")]),
            Kind::Cvc5 => command.args(["--lang=smt2", "--fp-exp", &format!("--tlimit-per={milliseconds}")]),
            Kind::Other => &mut command,
        };
        command
    }
}

/// The processes of one solver. They start when first needed, serve many queries, and end with the pool.
pub(crate) struct Pool {
    solver: Solver,
    timeout: Duration,
    idle: Mutex<Vec<Process>>,
}

impl Pool {
    pub fn new(solver: Solver, timeout: Duration) -> Self {
        Self { solver, timeout, idle: Mutex::default() }
    }

    pub fn ask(&self, query: &Query, deadline: Instant) -> Answer {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = idle().pop();
        // A reset, unlike `push` and `pop`, leaves solvers free to preprocess the whole problem.
        let (mut process, reset) = match reused {
            Some(process) => (process, "(reset)\n"),
            None => (Process::start(self.solver.command(self.timeout))?, ""),
        };
        let script = format!("{reset}(set-option :produce-models true)\n{}", query.script());
        let model = match process.ask(script, deadline)?.as_str() {
            "unsat" => None,
            "sat" if query.free_variables().is_empty() => Some(Default::default()),
            "sat" => {
                let values = process.ask(query.value_request(), deadline)?;
                Some(query.parse_model(&values).ok_or_else(|| nonsense(&values))?)
            }
            "unknown" => return Err(Cause::Solver("gave up".to_owned())),
            other => return Err(nonsense(other)),
        };
        idle().push(process);
        Ok(model)
    }
}

fn nonsense(answer: &str) -> Cause {
    let excerpt: String = answer.chars().take(120).collect();
    Cause::Solver(format!("answered {excerpt:?}"))
}
