//! Takes an Alive transformation through all its typings, on several threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use irglot_alive::ast::{ExprKind, Tree};
use irglot_alive::typing::{Bounds, Constraints, Typing, Typings};
use irglot_syntax::{Diagnostic, limits};

use crate::program::{Side, Type};
use crate::read::alive::{is_lanewise, lower};
use crate::refutation::Refuter;
use crate::search::{Budget, Cause};
use crate::{Counterexample, Outcome, Prover};

/// A transformation gets more threads, each with a solver to start, only once it has taken this long.
const HELP_AFTER: Duration = Duration::from_millis(200);
/// A transformation that never applies is also tried at these widths, and around the numbers in its text.
const PROBED_WIDTHS: [u32; 6] = [8, 16, 32, 64, 128, 256];

/// Why a typing was not proved.
enum Failure {
    Refuted(Box<Counterexample>),
    Open(Cause),
    /// It is beyond the prover, or it is no typing after all, as an intrinsic has rules of its own.
    Unread(Diagnostic),
}

/// What became of one typing.
struct Attempt {
    index: usize,
    choices: Vec<Type>,
    result: Result<(), Failure>,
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
            result: Err(Failure::Open(Cause::Limit(cause))),
        }));
        None
    }

    /// A typing that is unread, or too wide for the evaluator, may be followed by one with a counterexample. After
    /// any other failure, later typings would only fail again.
    fn record(&mut self, attempt: Attempt) {
        self.is_closed |=
            !matches!(attempt.result, Ok(()) | Err(Failure::Open(Cause::NoSolver) | Failure::Unread(_)));
        self.attempts.push(attempt);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Prover {
    pub(crate) fn prove_tree(&self, tree: &Tree) -> Outcome {
        if let Some(error) = &tree.fault {
            return Outcome::unread(error);
        }
        let open = |proved, choices: &[Type], cause| Outcome::unknown(tree.heading, proved, choices, &cause);
        let constraints = match self.constraints(tree) {
            Ok(constraints) => constraints,
            Err(error) if error.code() == limits::LIMIT => {
                return open(Vec::new(), &[], Cause::Limit(error.message().to_owned()));
            }
            Err(error) => return Outcome::refused(Side::Target, &error),
        };
        let (budget, applies) = (self.budget(), AtomicBool::new(false));
        let mut attempts =
            self.attempt_all(tree, constraints.typings(self.bounds(tree, &constraints)), budget, &applies);
        attempts.sort_by_key(|attempt| attempt.index);

        let (mut proved, mut undecided, mut ill_typed) = (Vec::new(), None, None);
        for Attempt { choices, result, .. } in attempts {
            match result {
                Ok(()) => proved.push(choices),
                Err(Failure::Refuted(counterexample)) => return Outcome::incorrect(proved, *counterexample),
                Err(Failure::Unread(error)) if error.is_error() => _ = ill_typed.get_or_insert(error),
                Err(Failure::Unread(why)) => {
                    _ = undecided.get_or_insert((
                        why.span(),
                        choices,
                        Cause::Limit(why.message().to_owned()),
                    ));
                }
                Err(Failure::Open(cause)) => _ = undecided.get_or_insert((tree.heading, choices, cause)),
            }
        }
        let max_width = self.settings.max_width;
        match (undecided, ill_typed) {
            (Some((span, choices, cause)), _) => Outcome::unknown(span, proved, &choices, &cause),
            (_, Some(error)) if proved.is_empty() => Outcome::refused(Side::Target, &error),
            _ if proved.is_empty() => {
                open(proved, &[], Cause::Limit(format!("every typing needs more than {max_width} bits")))
            }
            _ if applies.into_inner() => Outcome::correct(proved),
            _ if self.may_apply_when_wider(tree, &constraints, budget) => open(
                Vec::new(),
                &[],
                Cause::Limit(format!("it applies at no width up to {max_width}, but may beyond")),
            ),
            _ => Outcome::vacuous(
                tree.precondition.map_or(tree.heading, |it| tree[it].span),
                Side::Target,
                proved,
            ),
        }
    }

    /// The constraints of a transformation that has a typing, though perhaps none within a lowered `max_width`.
    pub(crate) fn constraints(&self, tree: &Tree) -> Result<Constraints, Diagnostic> {
        let constraints = Constraints::infer(tree, self.settings.root_only)?;
        let usual = Bounds::default();
        constraints.check(Bounds { max_width: usual.max_width.max(self.settings.max_width), ..usual })?;
        Ok(constraints)
    }

    pub(crate) fn bounds(&self, tree: &Tree, constraints: &Constraints) -> Bounds {
        let usual = Bounds::default();
        let scalars_suffice = !constraints.needs_vectors() && is_lanewise(tree, self.settings.undef_inputs);
        let max_lanes = if scalars_suffice { 0 } else { usual.max_lanes };
        Bounds { max_width: self.settings.max_width, max_lanes }
    }

    /// For a transformation that applies at no typing within the bounds.
    fn may_apply_when_wider(&self, tree: &Tree, constraints: &Constraints, budget: Budget) -> bool {
        if !constraints.has_open_widths() {
            return false;
        }
        let literals = tree.expressions.iter().filter_map(|expr| match &expr.kind {
            ExprKind::Integer { value, .. } => u32::try_from(value).ok(),
            _ => None,
        });
        let neighbours = |width: u32| width.saturating_sub(1)..=width.saturating_add(1);
        let widths: Vec<u32> =
            literals.chain([self.settings.max_width]).flat_map(neighbours).chain(PROBED_WIDTHS).collect();
        let bounds = Bounds { max_width: limits::ALIVE_WIDTH as u32, max_lanes: 0 };
        let mut typings = constraints.typings_among(bounds, |width| widths.contains(&width));
        while let Ok(has_next) = typings.step() {
            if !has_next {
                return false;
            }
            let never_applies = match lower(tree, &typings.current(), true) {
                Ok(program) => {
                    Refuter::new(&program, &self.settings, budget).is_ok_and(|mut it| it.is_vacuous())
                }
                Err(error) => error.is_error(),
            };
            if !never_applies || Instant::now() > budget.deadline {
                break;
            }
        }
        true
    }

    fn attempt_all(
        &self,
        tree: &Tree,
        typings: Typings,
        budget: Budget,
        applies: &AtomicBool,
    ) -> Vec<Attempt> {
        let start = Instant::now();
        let queue = Mutex::new(Queue { typings, taken: 0, is_closed: false, attempts: Vec::new() });
        let work = |before_each: &dyn Fn()| {
            let take = || lock(&queue).take();
            while let Some((index, typing)) = take() {
                before_each();
                let result = self.attempt(tree, &typing, budget, applies);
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

    /// Sets `applies` unless the transformation is vacuous at this typing.
    fn attempt(
        &self,
        tree: &Tree,
        typing: &Typing,
        budget: Budget,
        applies: &AtomicBool,
    ) -> Result<(), Failure> {
        if Instant::now() > budget.deadline {
            return Err(Failure::Open(Cause::Timeout));
        }
        let program = lower(tree, typing, self.settings.root_only).map_err(Failure::Unread)?;
        let mut refuter = Refuter::new(&program, &self.settings, budget).map_err(Failure::Open)?;
        if let Some(counterexample) = refuter.counterexample().map_err(Failure::Open)? {
            return Err(match program.doubt() {
                Some((_, doubt)) => Failure::Unread(doubt),
                None => Failure::Refuted(Box::new(counterexample)),
            });
        }
        if !applies.load(Ordering::Relaxed) && !refuter.is_vacuous() {
            applies.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}
