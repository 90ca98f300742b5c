//! Formulas that must hold whatever the source chooses for its undefs, freezes and NaNs.
//!
//! Solvers are poor at such quantifiers, and they are rarely needed. Putting any term for a universal variable gives
//! an instance that the formula implies, so one unsatisfiable instance is a proof. Usually it is enough for the source
//! to copy the target's choices. Failing that, each spurious model is answered with a further instance.

use std::time::Instant;

use foldhash::HashMap;

use super::{Answer, Cause, Effort, Search};
use crate::solver::Query;
use crate::term::{Bits, Model, Op, Term, Terms};

/// With at most this many universal bits, a few rounds are followed by writing out all the instances.
const EXPANDED_BITS: u32 = 8;
const ROUNDS_BEFORE_EXPANDING: usize = 8;
/// After this many rounds the solver gets a turn at the quantifier itself.
const ROUNDS_BEFORE_QUANTIFYING: usize = 24;

/// Each universal variable, with a term over the sought ones that is likely to falsify the formula.
pub(crate) type Guesses = Vec<(Term, Term)>;

/// A formula with universal variables. Its other variables are sought.
#[derive(Clone)]
pub(crate) struct Quantified {
    pub formula: Term,
    pub guesses: Guesses,
    /// What to guess next.
    pub alternatives: Vec<Guesses>,
    /// Universal variables that only serve those guesses. With zero for them, the formula says the same.
    pub redundant: Vec<Term>,
    /// Sought bits that switch universal variables on, and so are worth splitting on.
    pub switches: Vec<Term>,
}

impl Quantified {
    /// The problem with terms for some sought variables.
    pub fn substituted(mut self, terms: &mut Terms, replacements: &[(Term, Term)]) -> Self {
        let guesses = self.alternatives.iter_mut().flatten().chain(&mut self.guesses).map(|(_, guess)| guess);
        let places: Vec<&mut Term> = guesses.chain([&mut self.formula]).collect();
        let roots: Vec<Term> = places.iter().map(|place| **place).collect();
        for (place, image) in places.into_iter().zip(terms.substitute_all(&roots, replacements)) {
            *place = image;
        }
        self
    }

    fn universal(&self) -> Vec<Term> {
        self.guesses.iter().map(|&(variable, _)| variable).collect()
    }
}

impl Search<'_> {
    /// Looks for values of the sought variables that make the formula true for all values of the universal ones.
    pub fn decide(&mut self, mut problem: Quantified) -> Answer {
        problem.formula = self.terms.propagate(problem.formula);
        let components = self.components(problem.formula);
        self.decide_each(&problem, components)
    }

    pub(super) fn decide_connected(&mut self, mut problem: Quantified) -> Answer {
        self.budget.check(self.terms)?;
        let formula = problem.formula;
        if let Some(answer) = self.known.answers.get(&formula) {
            return Ok(answer.clone());
        }
        self.forget_unused(&mut problem);
        let answer = self.decide_anew(problem)?;
        self.known.answers.insert(formula, answer.clone());
        Ok(answer)
    }

    fn decide_anew(&mut self, mut problem: Quantified) -> Answer {
        let mut instance = self.terms.substitute(problem.formula, &problem.guesses);
        let alternatives: Vec<Term> = problem
            .alternatives
            .iter()
            .map(|guesses| self.terms.substitute(problem.formula, guesses))
            .collect();
        // The first guess often simplifies away, and then the others are not looked at.
        instance = self.terms.propagate(instance);
        instance = self.terms.all([instance].into_iter().chain(alternatives));
        let answer = self.satisfy(instance);
        let may_help =
            matches!(answer, Ok(Some(_))) || answer == Err(Cause::NoSolver) && self.effort == Effort::Full;
        if problem.guesses.is_empty() || !may_help {
            return answer;
        }
        if let Some(&switch) = problem.switches.first() {
            let values = vec![Bits::from_bool(false), Bits::from_bool(true)];
            return self.split(switch, values, |search, case| {
                let problem = problem.clone().substituted(search.terms, &[case]);
                search.decide(problem)
            });
        }
        let zeros: Vec<(Term, Term)> =
            problem.redundant.iter().map(|&it| (it, self.terms.like(it, 0))).collect();
        problem.formula = self.terms.substitute(problem.formula, &zeros);
        self.forget_unused(&mut problem);
        while self.drop_unconstrained(&mut problem) {
            self.budget.check(self.terms)?;
        }
        let simpler_instance = self.terms.substitute(problem.formula, &problem.guesses);
        let instances = self.terms.and(instance, simpler_instance);
        self.refine(&problem, instances)
    }

    fn forget_unused(&self, problem: &mut Quantified) {
        let used = self.terms.variables(&[problem.formula]);
        problem.guesses.retain(|(variable, _)| used.binary_search(variable).is_ok());
        problem.switches.retain(|switch| used.binary_search(switch).is_ok());
    }

    /// Replaces a term that can take every value, thanks to universal variables used nowhere else, by a new one.
    fn drop_unconstrained(&mut self, problem: &mut Quantified) -> bool {
        let subterms = self.terms.subterms(&[problem.formula]);
        let mut uses: HashMap<Term, usize> =
            problem.guesses.iter().map(|&(variable, _)| (variable, 0)).collect();
        for &term in &subterms {
            for argument in self.terms.node(term).arguments() {
                uses.entry(*argument).and_modify(|count| *count += 1);
            }
        }
        let is_free = |argument: &Term| uses.get(argument) == Some(&1);
        let takes_every_value = |term: &Term| {
            let node = self.terms.node(*term);
            match node.op {
                Op::Not | Op::Neg | Op::Add | Op::Xor | Op::Eq | Op::Extract(_) => {
                    node.arguments().iter().any(is_free)
                }
                Op::And | Op::Or | Op::Mul | Op::Concat | Op::ULt | Op::SLt => {
                    node.arguments().iter().all(is_free)
                }
                _ => false,
            }
        };
        let Some(term) = subterms.into_iter().find(takes_every_value) else { return false };
        let variable = self.terms.variable(self.terms.width(term));
        let guess = self.terms.substitute(term, &problem.guesses);
        problem.guesses.push((variable, guess));
        problem.formula = self.terms.substitute(problem.formula, &[(term, variable)]);
        self.forget_unused(problem);
        true
    }

    /// Adds instances until they contradict each other, or one of their models withstands every choice.
    fn refine(&mut self, problem: &Quantified, mut instances: Term) -> Answer {
        let universal = problem.universal();
        let bits =
            universal.iter().fold(0u32, |bits, &variable| bits.saturating_add(self.terms.width(variable)));
        let mut round = 0;
        loop {
            round += 1;
            if round > ROUNDS_BEFORE_EXPANDING && self.effort == Effort::Glance {
                return Err(Cause::NoSolver);
            }
            if round > ROUNDS_BEFORE_EXPANDING && bits <= EXPANDED_BITS {
                let expanded = self.expand(problem.formula, &universal)?;
                return self.satisfy(expanded);
            }
            if round == ROUNDS_BEFORE_QUANTIFYING
                && let Ok(answer) = self.ask_quantified(problem.formula, &universal)
            {
                return Ok(answer);
            }
            let Some(model) = self.satisfy(instances)? else { return Ok(None) };
            let witness = match self.likely_witness(problem, &model)? {
                Some(witness) => witness,
                None => match self.escape(problem.formula, &universal, &model)? {
                    Some(values) => self.generalized(problem, &model, &values),
                    None => return Ok(Some(model)),
                },
            };
            let instance = self.terms.substitute(problem.formula, &witness);
            instances = self.terms.and(instances, instance);
        }
    }

    /// Values of the universal variables that falsify `formula` under `model`.
    fn escape(&mut self, formula: Term, universal: &[Term], model: &Model) -> Answer {
        let mut fixed = Vec::new();
        for variable in self.terms.variables(&[formula]) {
            if !universal.contains(&variable) {
                let value = self.terms.evaluate(variable, model);
                fixed.push((variable, self.terms.constant(value)));
            }
        }
        let residue = self.terms.substitute(formula, &fixed);
        let negated = self.terms.not(residue);
        self.satisfy(negated)
    }

    /// The conjunction of all the instances.
    fn expand(&mut self, mut formula: Term, universal: &[Term]) -> Result<Term, Cause> {
        for &variable in universal {
            let mut all = Term::TRUE;
            for value in 0..1 << self.terms.width(variable) {
                self.budget.check(self.terms)?;
                let value = self.terms.like(variable, value);
                let instance = self.terms.substitute(formula, &[(variable, value)]);
                all = self.terms.and(all, instance);
            }
            formula = all;
        }
        Ok(formula)
    }

    /// Gives the solver a third of the remaining time.
    fn ask_quantified(&mut self, formula: Term, universal: &[Term]) -> Answer {
        let pool = self.budget.pool.ok_or(Cause::NoSolver)?;
        let now = Instant::now();
        let deadline = now + self.budget.deadline.saturating_duration_since(now) / 3;
        match pool.ask(&Query::new(self.terms, formula, universal), deadline)? {
            Some(model) if self.escape(formula, universal, &model)?.is_some() => {
                Err(Cause::Solver("gave a counterexample that does not replay".to_owned()))
            }
            answer => Ok(answer),
        }
    }
}
