//! Takes a transformation through all its typings.

use std::fmt::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use irglot_alive::Transformation;
use irglot_alive::ast::{Tree, Type};
use irglot_alive::typing::{Bounds, Constraints, Typing, Typings};
use irglot_syntax::{Diagnostic, limits};

use crate::refinement::is_lanewise;
use crate::search::{Budget, Cause};
use crate::semantics::Meaning;
use crate::solver::{Pool, Query};
use crate::{Counterexample, Outcome, Settings, codes};

/// A transformation gets more threads, each with a solver to start, only once it has taken this long.
const HELP_AFTER: Duration = Duration::from_millis(200);

/// Proves transformations. Threads may share one; its solver processes end when it is dropped.
pub struct Prover {
    settings: Settings,
    pool: Option<Pool>,
    busy_threads: AtomicUsize,
}

/// What became of one typing.
struct Attempt {
    index: usize,
    choices: Vec<Type>,
    result: Result<Option<Counterexample>, Cause>,
}

/// The typings of one transformation, which threads take in order.
struct Queue<'c> {
    typings: Typings<'c>,
    taken: usize,
    is_closed: bool,
    attempts: Vec<Attempt>,
}

impl Queue<'_> {
    fn take(&mut self) -> Option<(usize, Typing)> {
        let index = self.taken;
        let cause = match if self.is_closed { Ok(false) } else { self.typings.step() } {
            Ok(true) if index < limits::PROOF_TYPINGS => {
                self.taken += 1;
                return Some((index, self.typings.current()));
            }
            Ok(true) => Some(format!("there are more than {} typings", limits::PROOF_TYPINGS)),
            Ok(false) => None,
            Err(error) => Some(error.message().to_owned()),
        };
        self.is_closed = true;
        self.attempts.extend(cause.map(|cause| Attempt {
            index,
            choices: Vec::new(),
            result: Err(Cause::Limit(cause)),
        }));
        None
    }

    /// A typing that is too wide for the evaluator may be followed by one with a counterexample. After any other
    /// failure, later typings would only fail again.
    fn record(&mut self, attempt: Attempt) {
        self.is_closed |= !matches!(attempt.result, Ok(None) | Err(Cause::NoSolver));
        self.attempts.push(attempt);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Prover {
    /// A prover. It starts no solver until it needs one.
    pub fn new(settings: Settings) -> Self {
        let pool = settings.solver.clone().map(|solver| Pool::new(solver, settings.timeout));
        Self { settings, pool, busy_threads: AtomicUsize::new(0) }
    }

    /// Decides whether the target refines the source at every typing within the bounds.
    pub fn prove(&self, transformation: &Transformation) -> Outcome {
        let tree = transformation.tree();
        if let Some(error) = &tree.fault {
            return Outcome::unread(error);
        }
        let constraints = match self.constraints(tree) {
            Ok(constraints) => constraints,
            Err(error) if error.code() == limits::LIMIT => {
                return Outcome::unknown(
                    tree.heading,
                    Vec::new(),
                    &[],
                    &Cause::Limit(error.message().to_owned()),
                );
            }
            Err(error) => return Outcome::ill_typed(error),
        };
        let mut attempts = self.attempt_all(tree, constraints.typings(self.bounds(tree, &constraints)));
        attempts.sort_by_key(|attempt| attempt.index);

        let (mut proved, mut open) = (Vec::new(), None);
        for Attempt { choices, result, .. } in attempts {
            match result {
                Ok(None) => proved.push(choices),
                Ok(Some(counterexample)) => return Outcome::incorrect(proved, counterexample),
                Err(cause) => _ = open.get_or_insert((choices, cause)),
            }
        }
        match open {
            Some((choices, cause)) => Outcome::unknown(tree.heading, proved, &choices, &cause),
            None if proved.is_empty() => {
                let cause =
                    Cause::Limit(format!("every typing needs more than {} bits", self.settings.max_width));
                Outcome::unknown(tree.heading, proved, &[], &cause)
            }
            None => Outcome::correct(proved),
        }
    }

    /// The constraints of a transformation that has a typing, though perhaps none within a lowered `max_width`.
    fn constraints(&self, tree: &Tree) -> Result<Constraints, Diagnostic> {
        let constraints = Constraints::infer(tree, self.settings.root_only)?;
        let usual = Bounds::default();
        constraints.check(Bounds { max_width: usual.max_width.max(self.settings.max_width), ..usual })?;
        Ok(constraints)
    }

    fn bounds(&self, tree: &Tree, constraints: &Constraints) -> Bounds {
        let scalars_suffice = !constraints.needs_vectors() && is_lanewise(tree, self.settings.undef_inputs);
        let max_lanes = if scalars_suffice { 0 } else { Bounds::default().max_lanes };
        Bounds { max_width: self.settings.max_width, max_lanes }
    }

    fn attempt_all(&self, tree: &Tree, typings: Typings) -> Vec<Attempt> {
        let start = Instant::now();
        let budget = Budget { pool: self.pool.as_ref(), deadline: start + self.settings.timeout };
        let queue = Mutex::new(Queue { typings, taken: 0, is_closed: false, attempts: Vec::new() });
        let work = |before_each: &dyn Fn()| {
            let take = || lock(&queue).take();
            while let Some((index, typing)) = take() {
                before_each();
                let result = self.attempt(tree, &typing, budget);
                lock(&queue).record(Attempt { index, choices: typing.choices, result });
            }
            self.busy_threads.fetch_sub(1, Ordering::Relaxed);
        };
        let claim_thread = || {
            let one_more = |busy| (busy < self.settings.threads).then_some(busy + 1);
            self.busy_threads.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).is_ok()
        };
        self.busy_threads.fetch_add(1, Ordering::Relaxed);
        thread::scope(|scope| {
            work(&|| {
                for _ in 1..self.settings.threads {
                    if start.elapsed() > HELP_AFTER && claim_thread() {
                        scope.spawn(|| work(&|| {}));
                    }
                }
            });
        });
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).attempts
    }

    fn attempt(&self, tree: &Tree, typing: &Typing, budget: Budget) -> Result<Option<Counterexample>, Cause> {
        let mut meaning = Meaning::encode(tree, typing, &self.settings, budget)?;
        let mut outcome = Ok(None);
        for obligation in meaning.obligations(tree, self.settings.root_only, budget)? {
            match meaning.refute(obligation, budget) {
                Ok(None) => {}
                Ok(Some(model)) => {
                    return Ok(Some(Counterexample::replay(tree, typing, &meaning, obligation, &model)));
                }
                Err(Cause::NoSolver) => outcome = Err(Cause::NoSolver),
                Err(cause) => return Err(cause),
            }
        }
        outcome
    }

    /// Calls `each` with an SMT-LIB script for every check of every typing, until it returns `false`. The
    /// transformation is correct just if all of them are `unsat`.
    pub fn smt_scripts(
        &self,
        transformation: &Transformation,
        mut each: impl FnMut(&str) -> bool,
    ) -> Result<(), Diagnostic> {
        let tree = transformation.tree();
        tree.fault.clone().map_or(Ok(()), Err)?;
        let constraints = self.constraints(tree)?;
        let mut typings = constraints.typings(self.bounds(tree, &constraints));
        let budget = Budget { pool: None, deadline: Instant::now() + self.settings.timeout };
        let undecided = |cause: Cause| Diagnostic::verify(codes::UNDECIDED, tree.heading, cause.to_string());
        while typings.step()? {
            let typing = typings.current();
            let mut meaning = Meaning::encode(tree, &typing, &self.settings, budget).map_err(undecided)?;
            for obligation in meaning.obligations(tree, self.settings.root_only, budget).map_err(undecided)? {
                let mut script = format!("; {:?}", transformation.name().unwrap_or_default());
                typing.choices.iter().for_each(|ty| _ = write!(script, " {ty}"));
                let (formula, universal) = (obligation.formula, &meaning.universal(obligation.formula));
                let query = Query { terms: &meaning.terms, formula, universal }.script();
                if !each(&format!("{script}: sat if {}\n{query}(reset)\n", obligation.fault)) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
