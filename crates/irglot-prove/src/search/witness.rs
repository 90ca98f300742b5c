//! Choosing the next instance of a quantified formula.
//!
//! An instance with constants rules out little more than the model it answers. One with terms, such as "the target's
//! second undef", rules out a whole family, so terms are tried first.

use foldhash::HashSet;

use super::{Cause, Quantified, Search};
use crate::term::{Bits, Model, Tape, Term};

const TRIALS: usize = 300;
/// This many witnesses are compared, on this many variations of the model.
const CONTENDERS: usize = 12;
const VARIATIONS: usize = 16;

/// A term over the sought variables for each universal variable.
type Witness = Vec<(Term, Term)>;

impl Search<'_> {
    /// For each universal variable, the terms that could stand for it: variables first, and constants last.
    fn candidates(&mut self, problem: &Quantified) -> Vec<Vec<Term>> {
        let mut tainted: HashSet<Term> = problem.guesses.iter().map(|&(variable, _)| variable).collect();
        let mut sought = Vec::new();
        for term in self.terms.subterms(&[problem.formula]) {
            if tainted.contains(&term)
                || self.terms.node(term).arguments().iter().any(|a| tainted.contains(a))
            {
                tainted.insert(term);
            } else {
                sought.push(term);
            }
        }
        sought.sort_by_key(|&term| (!self.terms.is_variable(term), self.terms.as_constant(term).is_some()));
        let candidates_for = |&(variable, guess): &(Term, Term)| {
            let width = self.terms.width(variable);
            let mut candidates = vec![guess];
            candidates
                .extend(sought.iter().filter(|&&term| term != guess && self.terms.width(term) == width));
            let min = Bits::signed_min(width);
            let corners = [Bits::zero(width), Bits::ones(width), Bits::new(width, 1), min.not(), min];
            candidates.extend(corners.map(|corner| self.terms.constant(corner)));
            candidates
        };
        problem.guesses.iter().map(candidates_for).collect()
    }

    /// Tries combinations of candidates that falsify the formula under `model`, and takes the one that does so for
    /// the most variations of `model` too.
    pub(super) fn likely_witness(
        &mut self,
        problem: &Quantified,
        model: &Model,
    ) -> Result<Option<Witness>, Cause> {
        let candidates = self.candidates(problem);
        let mut roots = candidates.concat();
        roots.push(problem.formula);
        let mut tape = Tape::new(self.terms, &roots);
        let falsifies = |tape: &mut Tape, witness: &Witness| {
            for &(variable, term) in witness {
                tape.set(tape.slot(variable), tape.value(term).clone());
            }
            tape.run();
            !tape.holds(problem.formula)
        };

        tape.run_on(model);
        let mut contenders: Vec<(Witness, usize)> = Vec::new();
        for trial in 0..TRIALS {
            self.budget.check(self.terms)?;
            let mut witness = problem.guesses.clone();
            for (choice, candidates) in witness.iter_mut().zip(&candidates) {
                // Half of the trials stay among the variables, which come first.
                let variables = candidates.iter().take_while(|&&term| self.terms.is_variable(term)).count();
                let range = if trial % 2 == 0 && variables > 0 { variables } else { candidates.len() };
                choice.1 = candidates[self.sampler.below(range)];
            }
            if contenders.iter().all(|(known, _)| *known != witness) && falsifies(&mut tape, &witness) {
                contenders.push((witness, 0));
            }
            if contenders.len() == CONTENDERS {
                break;
            }
        }

        let variables = self.terms.variables(&roots);
        for _ in 0..if contenders.len() > 1 { VARIATIONS } else { 0 } {
            self.budget.check(self.terms)?;
            let mut variation = model.clone();
            for &variable in &variables {
                let width = self.terms.width(variable);
                if width > 1 && self.sampler.below(3) > 0 {
                    variation.insert(variable, self.sampler.value(width, &[]));
                }
            }
            tape.run_on(&variation);
            for (witness, misses) in &mut contenders {
                *misses += usize::from(!falsifies(&mut tape, witness));
            }
        }
        Ok(contenders.into_iter().min_by_key(|&(_, misses)| misses).map(|(witness, _)| witness))
    }

    /// A witness that has `values` under `model`: a candidate with the right value where there is one.
    pub(super) fn generalized(&mut self, problem: &Quantified, model: &Model, values: &Model) -> Witness {
        let candidates = self.candidates(problem);
        let mut tape = Tape::new(self.terms, &candidates.concat());
        tape.run_on(model);
        let choose = |(&(variable, _), candidates): (&(Term, Term), Vec<Term>)| {
            let value = self.terms.evaluate(variable, values);
            let candidate = candidates.into_iter().find(|&candidate| *tape.value(candidate) == value);
            (variable, candidate.unwrap_or_else(|| self.terms.constant(value)))
        };
        problem.guesses.iter().zip(candidates).map(choose).collect()
    }
}
