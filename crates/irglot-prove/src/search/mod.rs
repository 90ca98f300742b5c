//! Deciding formulas: by simplification, by the evaluator, and only then by a solver.

mod components;
mod enumerate;
mod forall;
mod sample;
mod witness;

use std::fmt;
use std::time::Instant;

use foldhash::{HashMap, HashSet};
use irglot_syntax::limits;

use crate::solver::{Pool, Query};
use crate::term::{Bits, Model, Op, Term, Terms};
pub(crate) use forall::{Guesses, Quantified};
pub(crate) use sample::Sampler;

/// Evaluating this many terms is quicker than a round trip to a solver.
const CHEAP_WORK: usize = 1 << 19;
/// Up to here, enumeration beats a solver on multipliers and dividers.
const ARITHMETIC_BITS: u32 = 21;
/// Up to here, enumeration beats a solver on floats.
const FLOAT_BITS: u32 = 19;
/// Random trials before asking a solver, and instead of asking one.
const QUICK_TRIALS: usize = 100;
const THOROUGH_TRIALS: usize = 4000;
const GLANCE_TRIALS: usize = 400;
/// Lemmas relate every two costly operations, so there must not be too many.
const ABSTRACTED_TERMS: usize = 32;
/// The most values that a variable is split into.
const SPLIT_VALUES: u128 = 130;

/// Why a question stayed open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Timeout,
    NoSolver,
    /// What the solver did, as the rest of a sentence.
    Solver(String),
    /// What is beyond the prover, as a sentence.
    Limit(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Timeout => f.write_str("timed out"),
            Cause::NoSolver => f.write_str("too wide to decide without an SMT solver"),
            Cause::Solver(what) => write!(f, "the solver {what}"),
            Cause::Limit(what) => f.write_str(what),
        }
    }
}

/// A model of a formula, or `None` when it is proved to have none.
pub(crate) type Answer = Result<Option<Model>, Cause>;

/// What a search may spend.
#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    pub pool: Option<&'a Pool>,
    pub deadline: Instant,
}

impl Budget<'_> {
    pub fn check(&self, terms: &Terms) -> Result<(), Cause> {
        if Instant::now() >= self.deadline {
            Err(Cause::Timeout)
        } else if terms.len() > limits::PROOF_TERMS {
            Err(Cause::Limit(format!("the proof needs more than {} terms", limits::PROOF_TERMS)))
        } else {
            Ok(())
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Only what is quick. What that leaves open counts as needing a solver.
    Glance,
    Full,
}

/// What earlier searches among the same terms have found.
#[derive(Default)]
pub(crate) struct Known {
    answers: HashMap<Term, Option<Model>>,
    /// Each lane of a vector asks the same of other variables, and so has the same script.
    unsatisfiable: HashSet<String>,
}

/// The state of a search for models.
pub(crate) struct Search<'a> {
    terms: &'a mut Terms,
    budget: Budget<'a>,
    effort: Effort,
    known: &'a mut Known,
    sampler: Sampler,
    /// How many case splits enclose the present formula.
    depth: usize,
}

impl<'a> Search<'a> {
    pub fn new(terms: &'a mut Terms, budget: Budget<'a>, effort: Effort, known: &'a mut Known) -> Self {
        Self { terms, budget, effort, known, sampler: Sampler::new(0), depth: 0 }
    }

    /// Looks for values of all the variables that make `formula` true.
    pub fn satisfy(&mut self, mut formula: Term) -> Answer {
        let mut definitions = Vec::new();
        loop {
            self.budget.check(self.terms)?;
            formula = self.terms.propagate(formula);
            let solved = self.solved_variables(formula);
            if solved.is_empty() {
                break;
            }
            formula = self.terms.substitute(formula, &solved);
            definitions.extend(solved);
        }
        let Some(mut model) = self.satisfy_simplified(formula)? else { return Ok(None) };
        for (variable, value) in definitions.into_iter().rev() {
            let value = self.terms.evaluate(value, &model);
            model.insert(variable, value);
        }
        Ok(Some(model))
    }

    /// Variables whose values `formula` dictates: all the single bits, or else one that it equates with a term.
    fn solved_variables(&self, formula: Term) -> Vec<(Term, Term)> {
        let literals = self.terms.literals(formula);
        let bits = literals.iter().filter(|&&(atom, _)| self.terms.is_variable(atom));
        let bits: Vec<_> =
            bits.map(|&(atom, truth)| (atom, if truth { Term::TRUE } else { Term::FALSE })).collect();
        if !bits.is_empty() {
            return bits;
        }
        let equations =
            literals.iter().filter_map(|&(atom, truth)| self.terms.matches(atom, Op::Eq).filter(|_| truth));
        let solves = |&(variable, value): &(Term, Term)| {
            self.terms.is_variable(variable) && !self.terms.variables(&[value]).contains(&variable)
        };
        equations.flat_map(|[a, b, _]| [(a, b), (b, a)]).find(solves).into_iter().collect()
    }

    fn satisfy_simplified(&mut self, formula: Term) -> Answer {
        if formula == Term::FALSE {
            return Ok(None);
        }
        let variables = self.terms.variables(&[formula]);
        let bits =
            variables.iter().fold(0u32, |bits, &variable| bits.saturating_add(self.terms.width(variable)));
        let subterms = self.terms.subterms(&[formula]);
        let cheap_bits = (CHEAP_WORK / subterms.len()).max(1).ilog2();
        if bits <= cheap_bits {
            return self.enumerate(formula);
        }
        if self.effort == Effort::Glance {
            return self.hunt(formula, GLANCE_TRIALS)?.map(Some).ok_or(Cause::NoSolver);
        }
        if let Some(model) = self.hunt(formula, QUICK_TRIALS)? {
            return Ok(Some(model));
        }

        let operators: Vec<Op> = subterms.iter().map(|&term| self.terms.node(term).op).collect();
        let has_arithmetic = operators.iter().any(|op| matches!(op, Op::Mul | Op::UDiv | Op::URem));
        let has_floats = operators.iter().any(|op| matches!(op, Op::Float(..)));
        if (has_arithmetic || self.budget.pool.is_none())
            && let Some((variable, values)) = self.narrow_variable(formula, &variables)
        {
            return self.split(variable, values, |search, case| {
                let formula = search.terms.substitute(formula, &[case]);
                search.satisfy(formula)
            });
        }
        let affordable = match self.budget.pool {
            None => limits::ENUMERATED_BITS as u32,
            Some(_) if has_floats => FLOAT_BITS,
            Some(_) if has_arithmetic => ARITHMETIC_BITS,
            Some(_) => cheap_bits,
        };
        if bits <= affordable {
            return self.enumerate(formula);
        }
        let Some(pool) = self.budget.pool else {
            return self.hunt(formula, THOROUGH_TRIALS)?.map(Some).ok_or(Cause::NoSolver);
        };
        let script = Query::new(self.terms, formula, &[]).script();
        if self.known.unsatisfiable.contains(&script) {
            return Ok(None);
        }
        let answer = match self.satisfy_abstraction(formula, &subterms)? {
            Some(answer) => answer,
            None => pool.ask(&Query::new(self.terms, formula, &[]), self.budget.deadline)?,
        };
        match &answer {
            Some(model) if !self.terms.holds(formula, model) => {
                return Err(Cause::Solver("gave a counterexample that does not replay".to_owned()));
            }
            Some(_) => {}
            None => _ = self.known.unsatisfiable.insert(script),
        }
        Ok(answer)
    }

    /// Puts variables for the costly operations, of which only lemmas are known. That decides `formula` if it leaves
    /// no model, or one that happens to be real.
    fn satisfy_abstraction(
        &mut self,
        formula: Term,
        subterms: &[Term],
    ) -> Result<Option<Option<Model>>, Cause> {
        let costly: Vec<Term> = subterms.iter().copied().filter(|&term| self.terms.is_costly(term)).collect();
        if costly.is_empty() || costly.len() > ABSTRACTED_TERMS {
            return Ok(None);
        }
        let lemmas = self.terms.lemmas(&costly);
        let informed = self.terms.all(lemmas.into_iter().chain([formula]));
        let variables: Vec<(Term, Term)> =
            costly.into_iter().map(|term| (term, self.terms.variable(self.terms.width(term)))).collect();
        let abstraction = self.terms.substitute(informed, &variables);
        Ok(match self.satisfy(abstraction)? {
            Some(model) if !self.terms.holds(formula, &model) => None,
            answer => Some(answer),
        })
    }

    /// A variable that `formula` confines to a few values: a shift amount, or a power of two. Fixing it turns
    /// multipliers and dividers into wiring.
    fn narrow_variable(&mut self, formula: Term, variables: &[Term]) -> Option<(Term, Vec<Bits>)> {
        let literals = self.terms.literals(formula);
        for &variable in variables {
            let width = self.terms.width(variable);
            let is_power = self.terms.has_at_most_one_bit(variable);
            if u128::from(width) < SPLIT_VALUES && literals.contains(&(is_power, true)) {
                return Some((
                    variable,
                    (0..=width).map(|exponent| Bits::power_of_two(width, exponent)).collect(),
                ));
            }
        }
        literals.iter().find_map(|&(atom, truth)| {
            let [variable, bound, _] = self.terms.matches(atom, Op::ULt)?;
            let bound = self.terms.as_constant(bound)?;
            let is_narrow = truth && self.terms.is_variable(variable) && bound.word() <= SPLIT_VALUES;
            is_narrow
                .then(|| (variable, (0..bound.word()).map(|value| Bits::new(bound.width(), value)).collect()))
        })
    }

    /// Decides one case for each value of `variable`. An open case does not hide a model in a later one.
    fn split(
        &mut self,
        variable: Term,
        values: Vec<Bits>,
        mut decide: impl FnMut(&mut Self, (Term, Term)) -> Answer,
    ) -> Answer {
        if self.depth >= limits::PROOF_SPLITS {
            return Err(Cause::Limit(format!(
                "the proof needs more than {} nested cases",
                limits::PROOF_SPLITS
            )));
        }
        let mut outcome = Ok(None);
        for value in values {
            let constant = self.terms.constant(value.clone());
            self.depth += 1;
            let answer = decide(self, (variable, constant));
            self.depth -= 1;
            match answer {
                Ok(None) => {}
                Ok(Some(mut model)) => {
                    model.insert(variable, value);
                    return Ok(Some(model));
                }
                Err(Cause::NoSolver) => outcome = Err(Cause::NoSolver),
                Err(cause) => return Err(cause),
            }
        }
        outcome
    }
}
