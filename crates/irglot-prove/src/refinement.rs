//! Refinement: the ways in which a target can do what its source cannot, each as a formula.

use foldhash::{HashMap, HashSet};

use crate::program::{Compared, Program, Side};
use crate::search::{Budget, Cause, Quantified, Search};
use crate::semantics::{Lane, Lifetime, Meaning, Origin};
use crate::term::{Model, Term};
use crate::{Counterexample, Fault};

/// A formula that is satisfiable, for all of the source's choices, just if the transformation has this fault.
#[derive(Clone, Copy)]
pub(crate) struct Obligation {
    pub fault: Fault,
    pub formula: Term,
    /// The values that differ, unless those are the results.
    pub compared: Option<Compared>,
}

impl Meaning {
    /// Decides all the obligations. Without a counterexample, the target refines the source.
    pub fn counterexample(
        &mut self,
        program: &Program,
        budget: Budget,
    ) -> Result<Option<Counterexample>, Cause> {
        let mut outcome = Ok(None);
        for obligation in self.obligations(program, budget)? {
            match self.refute(obligation.formula, budget) {
                Ok(None) => {}
                Ok(Some(model)) => {
                    return Ok(Some(Counterexample::replay(program, self, obligation, &model)));
                }
                Err(Cause::NoSolver) => outcome = Err(Cause::NoSolver),
                Err(cause) => return Err(cause),
            }
        }
        outcome
    }

    /// Whether it is proved that no input meets the precondition and keeps the source defined.
    pub fn is_vacuous(&mut self, budget: Budget) -> bool {
        // Where an undef input will do, so will any of its values.
        let applies = self.applies();
        let plain: Vec<(Term, Term)> =
            self.undef_switches.iter().map(|&switch| (switch, Term::FALSE)).collect();
        let applies = self.terms.substitute(applies, &plain);
        matches!(self.refute(applies, budget), Ok(None))
    }

    fn applies(&mut self) -> Term {
        let undefined = self.terms.any(self.source.undefined.iter().map(|it| it.condition));
        let assumed = self.terms.all(self.assumptions.iter().copied());
        self.terms.and_not(assumed, undefined)
    }

    /// The obligations in the order of Alive2's checks.
    pub fn obligations(&mut self, program: &Program, budget: Budget) -> Result<Vec<Obligation>, Cause> {
        let applies = self.applies();
        let terms = &mut self.terms;
        let target_undefined = terms.any(self.target.undefined.iter().map(|it| it.condition));
        let returns_differ = terms.xor(self.source.returns, self.target.returns);
        let memories_differ = terms.ne(self.source.memory, self.target.memory);

        let mut faults = vec![
            (Fault::UndefinedBehaviour, target_undefined, None),
            (Fault::ReturnDomain, returns_differ, None),
        ];
        for pair in program.compared.iter().copied().map(Some).chain([None]) {
            budget.check(&self.terms)?;
            let (source, target) = match pair {
                Some(pair) => (self.source.values.get(&pair.source), self.target.values.get(&pair.target)),
                None => (self.source.result.as_ref(), self.target.result.as_ref()),
            };
            let lanes =
                source.into_iter().flatten().copied().zip(target.into_iter().flatten().copied()).collect();
            let is_exempt =
                pair.and_then(|it| it.unless).map_or(Term::FALSE, |it| self.inputs[it][0].lane.bits);
            for (fault, differs) in self.differences(lanes) {
                faults.push((fault, self.terms.and_not(differs, is_exempt), pair));
            }
        }
        faults.push((Fault::Memory, memories_differ, None));
        faults.retain(|&(_, differs, _)| differs != Term::FALSE);

        // The source's choices decide which of its calls the target repeats. They must not escape one check by
        // failing an earlier one, which other choices have passed.
        let mut earlier = Term::FALSE;
        let mut obligations = Vec::new();
        for (fault, differs, compared) in faults {
            let is_about_control = matches!(fault, Fault::UndefinedBehaviour | Fault::ReturnDomain);
            let observed =
                if is_about_control { differs } else { self.terms.and(self.source.returns, differs) };
            let fails = self.terms.or(earlier, observed);
            obligations.push(Obligation { fault, formula: self.terms.and(applies, fails), compared });
            if is_about_control && !self.universal(fails).is_empty() {
                earlier = fails;
            }
        }
        Ok(obligations)
    }

    /// The ways in which the target's value can fail to refine the source's.
    fn differences(&mut self, pairs: Vec<(Lane, Lane)>) -> Vec<(Fault, Term)> {
        let terms = &mut self.terms;
        let mut lanes = Vec::new();
        for (source, target) in pairs {
            let unequal = terms.ne(source.bits, target.bits);
            let worse = terms.or(target.poison, unequal);
            let more_poison = terms.and_not(target.poison, source.poison);
            lanes.push([more_poison, terms.and_not(worse, source.poison), target.poison]);
        }
        let mut differences = Vec::new();
        for group in self.entangled(lanes) {
            let [poison, worse, target_poison] =
                [0, 1, 2].map(|at| self.terms.any(group.iter().map(|lane| lane[at])));
            // For one lane, the obligation about poison leaves only the case of a target without it.
            let is_settled = group.len() == 1 && self.universal(target_poison).is_empty();
            let value = if is_settled { self.terms.and_not(worse, target_poison) } else { worse };
            differences.extend([(Fault::Poison, poison), (Fault::Value, value)]);
            differences.extend(self.on_second_use(worse).map(|again| (Fault::Undef, again)));
        }
        differences
    }

    /// Groups the lanes that share a choice of the source's. Each group can be proved alone.
    fn entangled(&self, lanes: Vec<[Term; 3]>) -> Vec<Vec<[Term; 3]>> {
        let mut groups: Vec<(HashSet<Term>, Vec<[Term; 3]>)> = Vec::new();
        for lane in lanes {
            let choices = self.choices.within(&self.terms, &lane).into_iter();
            let mut shared: HashSet<Term> =
                choices.filter(|(_, it)| it.side == Side::Source).map(|it| it.0).collect();
            let mut members = vec![lane];
            for (choices, group) in
                groups.extract_if(.., |(choices, _)| !choices.is_disjoint(&shared)).collect::<Vec<_>>()
            {
                shared.extend(choices);
                members.extend(group);
            }
            groups.push((shared, members));
        }
        groups.into_iter().map(|(_, group)| group).collect()
    }

    /// What the source has frozen must serve two uses of a target that is undef, not each use on its own.
    fn on_second_use(&mut self, differs: Term) -> Option<Term> {
        let choices = self.choices.within(&self.terms, &[differs]);
        let has = |side, lifetime| {
            choices.iter().any(|(_, choice)| (choice.side, choice.lifetime) == (side, lifetime))
        };
        if !has(Side::Source, Lifetime::Fixed) || !has(Side::Target, Lifetime::Use) {
            return None;
        }
        let renew = |lifetime| (lifetime != Lifetime::Fixed).then_some(lifetime);
        let again = self.choices.redraw(&mut self.terms, &[differs], |choice| renew(choice.lifetime))[0];
        Some(self.terms.or(differs, again))
    }

    /// The source's choices in `formula`.
    pub fn universal(&self, formula: Term) -> Vec<Term> {
        let choices = self.choices.within(&self.terms, &[formula]).into_iter();
        choices.filter(|(_, choice)| choice.side == Side::Source).map(|(variable, _)| variable).collect()
    }

    /// Looks for inputs, and choices of the target's, that show the fault.
    fn refute(&mut self, obligation: Term, budget: Budget) -> Result<Option<Model>, Cause> {
        let formula = self.terms.propagate(obligation);
        let choices = self.choices.within(&self.terms, &[formula]);

        // An input that is undef has no use for its own variable, which can stand for the target's first draw.
        let mut first_draws = Vec::new();
        let mut offered: HashMap<(Origin, u32), Vec<Term>> = HashMap::default();
        for &(variable, choice) in choices.iter().filter(|(_, choice)| choice.side == Side::Target) {
            let alike = offered.entry((choice.origin, self.terms.width(variable))).or_default();
            match choice.origin {
                Origin::Input(input) if alike.is_empty() && !self.settled.contains(&input) => {
                    first_draws.push((variable, input));
                    alike.push(input);
                }
                _ => alike.push(variable),
            }
        }

        // The first guess is that the source's nth choice of a kind is the target's nth.
        let mut guesses = Vec::new();
        let mut taken: HashMap<(Origin, u32), usize> = HashMap::default();
        for &(variable, choice) in choices.iter().filter(|(_, choice)| choice.side == Side::Source) {
            let kind = (choice.origin, self.terms.width(variable));
            let index = *taken.entry(kind).and_modify(|index| *index += 1).or_default();
            let guess = match (offered.get(&kind), choice.origin) {
                (Some(alike), _) => alike[index.min(alike.len() - 1)],
                (None, Origin::Probe(input)) => {
                    offered.get(&(Origin::Input(input), kind.1)).map_or(input, |it| it[0])
                }
                (None, Origin::Input(input)) => input,
                (None, _) => self.terms.zero(kind.1),
            };
            guesses.push((variable, guess));
        }

        let switches = self.undef_switches.clone();
        let formula = self.terms.substitute(formula, &first_draws);
        let answer =
            Search::new(&mut self.terms, budget).decide(Quantified { formula, guesses, switches })?;
        let Some(mut model) = answer else { return Ok(None) };
        for (draw, input) in first_draws {
            model.insert(draw, self.terms.evaluate(input, &model));
        }
        if !self.terms.holds(obligation, &model) {
            return Err(Cause::Limit("a counterexample did not replay, which is a bug in irglot".to_owned()));
        }
        Ok(Some(model))
    }
}
