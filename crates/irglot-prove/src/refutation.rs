//! Looking for a counterexample: what to try, and in which order.

use std::time::Instant;

use crate::program::{FloatType, Program};
use crate::refinement::Obligation;
use crate::search::{Answer, Budget, Cause, Effort, Known, Search};
use crate::semantics::{Lane, Meaning};
use crate::term::{Model, Op, Term};
use crate::{Counterexample, Settings};

/// The rewrite at `half` gets this share of the time that is left.
const HALF_SHARE: u32 = 8;

/// An obligation that fails, and for which values.
type Found<'o> = (&'o Obligation, Model);

/// Decides the obligations of one program.
pub(crate) struct Refuter<'a> {
    program: &'a Program,
    settings: &'a Settings,
    budget: Budget<'a>,
    meaning: Meaning,
    known: Known,
}

impl<'a> Refuter<'a> {
    pub fn new(program: &'a Program, settings: &'a Settings, budget: Budget<'a>) -> Result<Self, Cause> {
        let meaning = Meaning::encode(program, settings, budget)?;
        Ok(Self { program, settings, budget, meaning, known: Known::default() })
    }

    /// Without a counterexample, the target refines the source.
    pub fn counterexample(&mut self) -> Result<Option<Counterexample>, Cause> {
        let obligations = self.meaning.obligations(self.program, self.budget)?;
        let found = self.fault(&obligations)?;
        Ok(found.map(|(obligation, model)| {
            Counterexample::replay(self.program, &self.meaning, obligation, &model)
        }))
    }

    /// Whether it is proved that no input meets the precondition and keeps the source defined.
    pub fn is_vacuous(&mut self) -> bool {
        // Where an undef input will do, so will any of its values.
        let (applies, plain) = (self.meaning.applies(), self.switched(Term::FALSE));
        let formula = self.meaning.terms.substitute(applies, &plain);
        matches!(self.refute(formula, &[], Effort::Full), Ok(None))
    }

    fn switched(&self, undef: Term) -> Vec<(Term, Term)> {
        self.meaning.undef_switches.iter().map(|&switch| (switch, undef)).collect()
    }

    fn fault<'o>(&mut self, obligations: &'o [Obligation]) -> Result<Option<Found<'o>>, Cause> {
        // One check can keep a solver busy for ever while another has a fault in plain sight.
        let formulas: Vec<Term> = obligations.iter().map(|it| it.formula).collect();
        let terms = &self.meaning.terms;
        if self.budget.pool.is_some()
            && terms.subterms(&formulas).into_iter().any(|term| terms.is_costly(term))
        {
            for undef in [Term::FALSE, Term::TRUE] {
                if let Some(found) = self.glance(obligations, &self.switched(undef)) {
                    return Ok(Some(found));
                }
            }
            if let Some(found) = self.fault_from_half(obligations) {
                return Ok(Some(found));
            }
        }
        let mut outcome = Ok(None);
        for obligation in obligations {
            match self.refute_obligation(obligation, obligation.formula, Effort::Full) {
                Ok(None) => {}
                Ok(Some(model)) => return Ok(Some((obligation, model))),
                Err(Cause::NoSolver) => outcome = Err(Cause::NoSolver),
                Err(cause) => return Err(cause),
            }
        }
        outcome
    }

    /// Tries all obligations without a solver, with some variables `pinned` to constants.
    fn glance<'o>(&mut self, obligations: &'o [Obligation], pinned: &[(Term, Term)]) -> Option<Found<'o>> {
        obligations.iter().find_map(|obligation| {
            self.budget.check(&self.meaning.terms).ok()?;
            let formula = self.meaning.terms.substitute(obligation.formula, pinned);
            let mut model = self.refute_obligation(obligation, formula, Effort::Glance).ok()??;
            let terms = &self.meaning.terms;
            model.extend(
                pinned
                    .iter()
                    .filter_map(|&(variable, value)| Some((variable, terms.as_constant(value)?.clone()))),
            );
            terms.holds(obligation.formula, &model).then_some((obligation, model))
        })
    }

    /// A solver is much quicker on `half`, and what goes wrong there mostly goes wrong at the like values of any format.
    fn fault_from_half<'o>(&mut self, obligations: &'o [Obligation]) -> Option<Found<'o>> {
        let terms = &self.meaning.terms;
        let formulas: Vec<Term> = obligations.iter().map(|it| it.formula).collect();
        terms.subterms(&formulas).into_iter().find(|&term| matches!(terms.node(term).op, Op::Float(..)))?;
        let (narrow, format) = self.program.at_half()?;
        let (now, settings) = (Instant::now(), self.settings.clone().undef_inputs(false));
        let deadline = now + self.budget.deadline.saturating_duration_since(now) / HALF_SHARE;
        let mut refuter = Refuter::new(&narrow, &settings, Budget { deadline, ..self.budget }).ok()?;
        let narrow_obligations = refuter.meaning.obligations(&narrow, refuter.budget).ok()?;
        let (_, model) = refuter.fault(&narrow_obligations).ok()??;

        [false, true].into_iter().find_map(|keeps_edges| {
            let mut pinned = self.switched(Term::FALSE);
            for (wide, narrow) in
                self.meaning.inputs.iter().flatten().zip(refuter.meaning.inputs.iter().flatten())
            {
                for (variable, like) in
                    [(wide.lane.bits, narrow.lane.bits), (wide.lane.poison, narrow.lane.poison)]
                {
                    let value = refuter.meaning.terms.evaluate(like, &model);
                    let value = match value.width() == self.meaning.terms.width(variable) {
                        true => value,
                        false if keeps_edges => value.stretched(FloatType::Half, format),
                        false => value.exactly_converted(FloatType::Half, format)?,
                    };
                    pinned.push((variable, self.meaning.terms.constant(value)));
                }
            }
            self.glance(obligations, &pinned)
        })
    }

    fn refute_obligation(&mut self, obligation: &Obligation, formula: Term, effort: Effort) -> Answer {
        let lanes = [&self.meaning.repeated_arguments[..], &obligation.lanes].concat();
        self.refute(formula, &lanes, effort)
    }

    /// Looks for inputs, and choices of the target's, that make `formula` true whatever the source chooses.
    fn refute(&mut self, formula: Term, lanes: &[(Lane, Lane)], effort: Effort) -> Answer {
        let simple = self.meaning.terms.propagate(formula);
        let (problem, first_draws) = self.meaning.quantified(simple, lanes, self.budget)?;
        let (terms, guesses) = (&mut self.meaning.terms, problem.guesses.clone());
        let answer = Search::new(terms, self.budget, effort, &mut self.known).decide(problem)?;
        let Some(mut model) = answer else { return Ok(None) };
        // Any choices of the source's will do, and the guessed ones show it at its best.
        for (variable, value) in first_draws.into_iter().chain(guesses) {
            model.insert(variable, terms.evaluate(value, &model));
        }
        if !terms.holds(formula, &model) {
            return Err(Cause::Limit("a counterexample did not replay, which is a bug in irglot".to_owned()));
        }
        Ok(Some(model))
    }
}
