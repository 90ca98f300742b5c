//! What to prove, and what to spend on it.

use std::num::NonZero;
use std::thread;
use std::time::Duration;

use irglot_syntax::limits;

use crate::Solver;

/// Longer than anyone waits, and short enough to add to a clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// The settings of a [`Prover`](crate::Prover).
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings {
    pub(crate) root_only: bool,
    pub(crate) undef_inputs: bool,
    pub(crate) poison_inputs: bool,
    pub(crate) max_width: u32,
    pub(crate) timeout: Duration,
    pub(crate) solver: Option<Solver>,
    pub(crate) threads: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            root_only: false,
            undef_inputs: true,
            poison_inputs: true,
            max_width: 64,
            timeout: Duration::from_secs(30),
            solver: Solver::find(),
            threads: thread::available_parallelism().map_or(1, NonZero::get),
        }
    }
}

impl Settings {
    /// Every named value, undef and poison inputs, 64 bits, 30 seconds, the solver on `PATH` and all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compares only the result, not every value that both sides name.
    pub fn root_only(self, root_only: bool) -> Self {
        Self { root_only, ..self }
    }

    /// Whether inputs may be undef.
    pub fn undef_inputs(self, undef_inputs: bool) -> Self {
        Self { undef_inputs, ..self }
    }

    /// Whether inputs may be poison.
    pub fn poison_inputs(self, poison_inputs: bool) -> Self {
        Self { poison_inputs, ..self }
    }

    /// The widest integer that an omitted type ranges over, from 1 to 4,096.
    pub fn max_width(self, max_width: u32) -> Self {
        Self { max_width: max_width.clamp(1, limits::ALIVE_WIDTH as u32), ..self }
    }

    /// The time for each transformation.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.min(LONGEST_TIMEOUT), ..self }
    }

    /// The solver, or with `None` only the evaluator.
    pub fn solver(self, solver: impl Into<Option<Solver>>) -> Self {
        Self { solver: solver.into(), ..self }
    }

    /// How many threads may work at once, counting those that call [`Prover::prove`](crate::Prover::prove).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}
