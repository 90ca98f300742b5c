//! What the source is likely to choose, to keep up with the target. A wrong guess only costs time.

use foldhash::HashMap;

use crate::program::Side;
use crate::search::{Budget, Cause, Guesses, Quantified};
use crate::semantics::{Lane, Meaning, Origin};
use crate::term::Term;

/// This many of the target's uses of an undef input are tried in the source's tests that all uses agree.
const PROBED_USES: usize = 3;

/// What choices must share to correspond: their origin and their width.
type Kind = (Origin, u32);

impl Meaning {
    /// `formula` as a problem for the search, and the variables that it has lost, each with what stands for it.
    /// `lanes` are those of the source and the target that must agree.
    pub fn quantified(
        &mut self,
        formula: Term,
        lanes: &[(Lane, Lane)],
        budget: Budget,
    ) -> Result<(Quantified, Vec<(Term, Term)>), Cause> {
        let guesses = self.copied(formula, lanes, budget)?;
        let mut alternatives = self.aimed(formula, &guesses, lanes, budget)?;
        alternatives.extend((0..PROBED_USES).map(|index| self.probing(formula, &guesses, index)));
        // A target that does without a flag such as `reassoc` has the exact result.
        let is_inexact = |variable| self.choices.get(variable).is_some_and(|it| it.origin == Origin::Inexact);
        let exact = |&(variable, guess): &(Term, Term)| {
            (variable, if is_inexact(variable) { Term::TRUE } else { guess })
        };
        alternatives.push(guesses.iter().map(exact).collect());
        alternatives.retain(|alternative| *alternative != guesses);
        alternatives.dedup();
        let is_aim = |variable: &Term| self.choices.get(*variable).is_some_and(|it| it.origin == Origin::Aim);
        let redundant = guesses.iter().map(|&(variable, _)| variable).filter(is_aim).collect();
        let problem =
            Quantified { formula, guesses, alternatives, redundant, switches: self.undef_switches.clone() };
        let first_draws = self.first_draws(formula);
        Ok((problem.substituted(&mut self.terms, &first_draws), first_draws))
    }

    /// The choices of one side in `roots`, oldest first, that are among `wanted`.
    fn choices_of(&self, side: Side, roots: &[Term], wanted: &[Term]) -> Vec<(Term, Kind)> {
        let Meaning { terms, choices, .. } = self;
        let found = choices.within(terms, roots).into_iter();
        let found =
            found.filter(|(variable, choice)| choice.side == side && wanted.binary_search(variable).is_ok());
        found.map(|(variable, choice)| (variable, (choice.origin, terms.width(variable)))).collect()
    }

    /// The first guess is that the source's nth choice of a kind is the target's nth: counted within `lanes` that
    /// must agree, and for the rest in the whole formula.
    fn copied(&mut self, formula: Term, lanes: &[(Lane, Lane)], budget: Budget) -> Result<Guesses, Cause> {
        let variables = self.terms.variables(&[formula]);
        let mut guesses: HashMap<Term, Term> = HashMap::default();
        let universal = self.choices_of(Side::Source, &[formula], &variables);
        let places =
            lanes.iter().map(|(source, target)| ([source.bits, source.poison], [target.bits, target.poison]));
        for (source, target) in places.chain([([formula; 2], [formula; 2])]) {
            if guesses.len() == universal.len() {
                break;
            }
            budget.check(&self.terms)?;
            let mut offered: HashMap<Kind, Vec<Term>> = HashMap::default();
            for (variable, kind) in self.choices_of(Side::Target, &target, &variables) {
                offered.entry(kind).or_default().push(variable);
            }
            let mut taken: HashMap<Kind, usize> = HashMap::default();
            for (variable, kind) in self.choices_of(Side::Source, &source, &variables) {
                let index = *taken.entry(kind).and_modify(|index| *index += 1).or_default();
                if let Some(alike) = offered.get(&kind) {
                    guesses.entry(variable).or_insert(alike[index.min(alike.len() - 1)]);
                }
            }
        }
        let guess = |(variable, (origin, width)): (Term, Kind)| match (guesses.get(&variable), origin) {
            (Some(&guess), _) | (None, Origin::Input(guess) | Origin::Probe(guess)) => (variable, guess),
            (None, _) => (variable, self.terms.zero(width)),
        };
        Ok(universal.into_iter().map(guess).collect())
    }

    /// An input that is undef has no use for its own variable, which can stand for the target's first draw.
    fn first_draws(&self, formula: Term) -> Vec<(Term, Term)> {
        let variables = self.terms.variables(&[formula]);
        let mut taken = self.settled.clone();
        let first = |(variable, (origin, _))| match origin {
            Origin::Input(input) if taken.insert(input) => Some((variable, input)),
            _ => None,
        };
        self.choices_of(Side::Target, &[formula], &variables).into_iter().filter_map(first).collect()
    }

    /// Guesses that make each NaN and zero in a lane of the source that of the target, or its negation.
    fn aimed(
        &mut self,
        formula: Term,
        copied: &Guesses,
        lanes: &[(Lane, Lane)],
        budget: Budget,
    ) -> Result<Vec<Guesses>, Cause> {
        let variables = self.terms.variables(&[formula]);
        if self.choices_of(Side::Source, &[formula], &variables).iter().all(|(_, kind)| kind.0 != Origin::Aim)
        {
            return Ok(Vec::new());
        }
        let mut changes: [HashMap<Term, Term>; 2] = Default::default();
        for (source, target) in lanes {
            budget.check(&self.terms)?;
            let choices = self.choices_of(Side::Source, &[source.bits], &variables);
            let aim_kind = (Origin::Aim, self.terms.width(target.bits) + 1);
            if choices.iter().all(|&(_, kind)| kind != aim_kind) {
                continue;
            }
            for (changes, value) in changes.iter_mut().zip([target.bits, self.terms.float_neg(target.bits)]) {
                for &(variable, kind) in &choices {
                    let guess = match kind.0 {
                        _ if kind == aim_kind => self.terms.concat(Term::TRUE, value),
                        Origin::NanSign | Origin::NanQuiet | Origin::NanPayload | Origin::ZeroSign => {
                            Term::FALSE
                        }
                        _ => continue,
                    };
                    changes.entry(variable).or_insert(guess);
                }
            }
        }
        let changed = |changes: HashMap<Term, Term>| {
            copied
                .iter()
                .map(|(variable, guess)| (*variable, *changes.get(variable).unwrap_or(guess)))
                .collect()
        };
        Ok(changes.map(changed).into())
    }

    /// Where the source is defined, a condition that it branches on is the same at the target's nth use of an input.
    fn probing(&self, formula: Term, copied: &Guesses, index: usize) -> Guesses {
        let mut uses: HashMap<Term, Vec<Term>> = HashMap::default();
        for (variable, choice) in self.choices.within(&self.terms, &[formula]) {
            if let (Side::Target, Origin::Input(input)) = (choice.side, choice.origin) {
                uses.entry(input).or_default().push(variable);
            }
        }
        let probe = |variable| {
            let Origin::Probe(input) = self.choices.get(variable)?.origin else { return None };
            uses.get(&input).map(|uses| uses[index.min(uses.len() - 1)])
        };
        copied.iter().map(|&(variable, guess)| (variable, probe(variable).unwrap_or(guess))).collect()
    }
}
