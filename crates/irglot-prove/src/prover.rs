//! The prover.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Instant;

use irglot_alive::Transformation;
use irglot_syntax::{Diagnostic, Span};

use crate::listing::Subject;
use crate::program::{Program, Side};
use crate::read::alive::lower;
use crate::refutation::Refuter;
use crate::search::{Budget, Cause};
use crate::semantics::Meaning;
use crate::solver::{Pool, Query};
use crate::{Located, Outcome, Rewrite, Settings, Verdict, codes};

/// Proves transformations. Threads may share one; its solver processes end when it is dropped.
pub struct Prover {
    pub(crate) settings: Settings,
    pool: Option<Pool>,
    pub(crate) busy_threads: AtomicUsize,
}

fn proved(program: &Program, is_vacuous: bool) -> Outcome {
    let as_written = vec![Vec::new()];
    if is_vacuous {
        Outcome::vacuous(program.source.span, Side::Source, as_written)
    } else {
        Outcome::correct(as_written)
    }
}

fn decide(program: &Program, settings: &Settings, budget: Budget) -> Result<Outcome, Cause> {
    let mut refuter = Refuter::new(program, settings, budget)?;
    Ok(match (refuter.counterexample()?, program.doubt()) {
        (Some(_), Some((side, doubt))) => Outcome::refused(side, &doubt),
        (Some(counterexample), None) => Outcome::incorrect(Vec::new(), counterexample),
        (None, _) => proved(program, refuter.is_vacuous()),
    })
}

impl Prover {
    /// A prover. It starts no solver until it needs one.
    pub fn new(settings: Settings) -> Self {
        let pool = settings.solver.clone().map(|solver| Pool::new(solver, settings.timeout));
        Self { settings, pool, busy_threads: AtomicUsize::new(0) }
    }

    /// The time for one transformation, from now.
    pub(crate) fn budget(&self) -> Budget<'_> {
        Budget { pool: self.pool.as_ref(), deadline: Instant::now() + self.settings.timeout }
    }

    /// Decides whether the target refines the source at every typing within the bounds.
    pub fn prove(&self, transformation: &Transformation) -> Outcome {
        self.prove_tree(transformation.tree())
    }

    /// The same for a rewrite in any language.
    pub fn prove_rewrite(&self, rewrite: &Rewrite) -> Outcome {
        let outcome = match &rewrite.subject {
            Subject::Alive(transformation) => self.prove(transformation),
            Subject::Functions(program) => self.prove_program(program, rewrite),
            Subject::Refused(_, error) if error.code() == codes::SYNTAX => Outcome::unread(error),
            Subject::Refused(side, error) => Outcome::refused(*side, error),
        };
        outcome.placed(&rewrite.source_file, &rewrite.target_file)
    }

    fn prove_program(&self, program: &Program, rewrite: &Rewrite) -> Outcome {
        let (budget, plain) = (self.budget(), self.settings.clone().undef_inputs(false));
        let unknown = |cause| Outcome::unknown(rewrite.span, Vec::new(), &[], &cause);
        // A pass leaves most functions as they are, and those may be far too large to prove.
        if program.source.is_same_as(&program.target) {
            return proved(
                program,
                Refuter::new(program, &plain, budget).is_ok_and(|mut it| it.is_vacuous()),
            );
        }
        match decide(program, &self.settings, budget) {
            // Each use of an undef is a copy of all that it is computed from, so their number can explode.
            Err(Cause::Limit(why)) if self.settings.undef_inputs => match decide(program, &plain, budget) {
                Ok(outcome) if outcome.verdict() == Verdict::Correct => unknown(Cause::Limit(format!(
                    "it is proved only for inputs that are not undef, as {why}"
                ))),
                decided => decided.unwrap_or_else(unknown),
            },
            decided => decided.unwrap_or_else(unknown),
        }
    }

    /// Calls `each` with an SMT-LIB script for every check of every typing, until it returns `false`. The
    /// transformation is correct if all of them are `unsat`.
    pub fn smt_scripts(
        &self,
        transformation: &Transformation,
        mut each: impl FnMut(&str) -> bool,
    ) -> Result<(), Diagnostic> {
        let tree = transformation.tree();
        tree.fault.clone().map_or(Ok(()), Err)?;
        let (constraints, budget) = (self.constraints(tree)?, self.budget());
        let mut typings = constraints.typings(self.bounds(tree, &constraints));
        let (mut has_typing, mut ill_typed) = (false, None);
        while typings.step()? {
            let typing = typings.current();
            let mut title = format!("{:?}", transformation.name().unwrap_or_default());
            typing.choices.iter().for_each(|ty| _ = write!(title, " {ty}"));
            match lower(tree, &typing, self.settings.root_only) {
                Ok(program) if !self.write_scripts(&program, &title, tree.heading, budget, &mut each)? => {
                    return Ok(());
                }
                Ok(_) => has_typing = true,
                Err(error) if error.is_error() && Instant::now() < budget.deadline => ill_typed = Some(error),
                Err(error) => return Err(error),
            }
        }
        ill_typed.filter(|_| !has_typing).map_or(Ok(()), Err)
    }

    /// The same for a rewrite in any language. An error comes with the file that it points into.
    pub fn smt_scripts_of_rewrite(
        &self,
        rewrite: &Rewrite,
        mut each: impl FnMut(&str) -> bool,
    ) -> Result<(), Located> {
        let title = format!("{:?}", rewrite.name().unwrap_or_default());
        let (side, written) = match &rewrite.subject {
            Subject::Alive(transformation) => (Side::Target, self.smt_scripts(transformation, each)),
            Subject::Functions(program) => (
                Side::Target,
                self.write_scripts(program, &title, rewrite.span, self.budget(), &mut each).map(drop),
            ),
            Subject::Refused(side, error) => (*side, Err(error.clone())),
        };
        let file = if side == Side::Source { &rewrite.source_file } else { &rewrite.target_file };
        written.map_err(|error| (Arc::clone(file), error))
    }

    /// Returns whether `each` wants more.
    fn write_scripts(
        &self,
        program: &Program,
        title: &str,
        span: Span,
        budget: Budget,
        each: &mut impl FnMut(&str) -> bool,
    ) -> Result<bool, Diagnostic> {
        let undecided = |cause: Cause| Diagnostic::verify(codes::UNDECIDED, span, cause.to_string());
        let mut meaning = Meaning::encode(program, &self.settings, budget).map_err(undecided)?;
        Ok(meaning.obligations(program, budget).map_err(undecided)?.into_iter().all(|obligation| {
            let (formula, universal) = (obligation.formula, &meaning.universal(obligation.formula));
            let query = Query::new(&meaning.terms, formula, universal).script();
            each(&format!("; {title}: sat if {}\n{query}(reset)\n", obligation.fault))
        }))
    }
}
