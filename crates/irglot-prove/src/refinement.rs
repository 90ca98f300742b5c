//! Refinement: the ways in which a target can do what its source cannot, each as a formula.
//!
//! The source must avoid all faults with one set of choices. Faults that share none of its choices can be ruled out
//! one by one. The others are added up, so that the source cannot escape one by committing another.

use foldhash::HashSet;

use crate::Fault;
use crate::program::{Compared, Program, Side};
use crate::search::{Budget, Cause};
use crate::semantics::{Lane, Lifetime, Meaning};
use crate::term::Term;

/// A formula that is satisfiable, for all of the source's choices, only if the transformation has a fault.
pub(crate) struct Obligation {
    pub fault: Fault,
    pub formula: Term,
    /// The values that differ, unless those are the results.
    pub compared: Option<Compared>,
    /// The lanes of the source and the target that it compares.
    pub lanes: Vec<(Lane, Lane)>,
}

/// One thing that can go wrong, with when it does.
#[derive(Clone, Copy)]
struct Failure {
    fault: Fault,
    condition: Term,
    /// For a value, its two lanes, and when it is only the target's that is poison.
    lanes: Option<(Lane, Lane)>,
    more_poison: Term,
}

impl Failure {
    fn new(fault: Fault, condition: Term) -> Self {
        Self { fault, condition, lanes: None, more_poison: Term::FALSE }
    }
}

impl Meaning {
    /// When the precondition holds and the source is defined.
    pub fn applies(&mut self) -> Term {
        let undefined = self.terms.any(self.source.undefined.iter().map(|it| it.condition));
        let assumed = self.terms.all(self.assumptions.iter().copied());
        self.terms.and_not(assumed, undefined)
    }

    /// The lanes of two compared values, or of the results.
    fn lanes_of(&self, pair: Option<Compared>) -> Vec<(Lane, Lane)> {
        let (source, target) = match pair {
            Some(pair) => (self.source.values.get(&pair.source), self.target.values.get(&pair.target)),
            None => (self.source.result.as_ref(), self.target.result.as_ref()),
        };
        source.into_iter().flatten().copied().zip(target.into_iter().flatten().copied()).collect()
    }

    /// The obligations in the order of Alive2's checks. As there, named values are compared one at a time.
    pub fn obligations(&mut self, program: &Program, budget: Budget) -> Result<Vec<Obligation>, Cause> {
        let undefined =
            self.target.undefined.iter().map(|it| Failure::new(Fault::UndefinedBehaviour, it.condition));
        let mut control: Vec<Failure> = undefined.collect();
        control.push(Failure::new(
            Fault::ReturnDomain,
            self.terms.xor(self.source.returns, self.target.returns),
        ));

        let mut checks = Vec::new();
        for group in self.entangled(control.clone(), budget)? {
            let undefined = self.any_of(&group, &[Fault::UndefinedBehaviour]);
            let either = self.any_of(&group, &[Fault::UndefinedBehaviour, Fault::ReturnDomain]);
            let check = |(fault, formula)| Obligation { fault, formula, compared: None, lanes: Vec::new() };
            checks.extend([(Fault::UndefinedBehaviour, undefined), (Fault::ReturnDomain, either)].map(check));
        }
        checks.sort_by_key(|check| check.fault == Fault::ReturnDomain);

        control.retain(|failure| !self.universal(failure.condition).is_empty());
        for pair in program.compared.iter().copied().map(Some).chain([None]) {
            let failures = [control.clone(), self.failures(pair)].concat();
            for group in self.entangled(failures, budget)? {
                checks.extend(self.checks(&group, pair));
            }
        }

        let (applies, mut seen) = (self.applies(), HashSet::from_iter([Term::FALSE]));
        checks.retain(|check| seen.insert(check.formula));
        checks.iter_mut().for_each(|check| check.formula = self.terms.and(applies, check.formula));
        Ok(checks)
    }

    /// How two values can differ. With the results goes the memory.
    fn failures(&mut self, pair: Option<Compared>) -> Vec<Failure> {
        let is_exempt = pair.and_then(|it| it.unless).map_or(Term::FALSE, |it| self.inputs[it][0].lane.bits);
        let (lanes, terms) = (self.lanes_of(pair), &mut self.terms);
        let is_seen = terms.and_not(self.source.returns, is_exempt);
        let mut failures = Vec::new();
        for (source, target) in lanes {
            let (matters, unequal) =
                (terms.and_not(is_seen, source.poison), terms.ne(source.bits, target.bits));
            let worse = terms.or(target.poison, unequal);
            let (condition, more_poison) = (terms.and(matters, worse), terms.and(matters, target.poison));
            failures.push(Failure {
                fault: Fault::Value,
                condition,
                lanes: Some((source, target)),
                more_poison,
            });
        }
        let memories_differ = terms.ne(self.source.memory, self.target.memory);
        failures
            .extend(pair.is_none().then(|| Failure::new(Fault::Memory, terms.and(is_seen, memories_differ))));
        failures
    }

    fn any_of(&mut self, group: &[Failure], faults: &[Fault]) -> Term {
        self.terms.any(group.iter().filter(|it| faults.contains(&it.fault)).map(|it| it.condition))
    }

    /// The checks of values and memory for one group. The last covers the whole group.
    fn checks(&mut self, group: &[Failure], compared: Option<Compared>) -> Vec<Obligation> {
        let control = self.any_of(group, &[Fault::UndefinedBehaviour, Fault::ReturnDomain]);
        let (worse, memory) = (self.any_of(group, &[Fault::Value]), self.any_of(group, &[Fault::Memory]));
        let more_poison = self.terms.any(group.iter().map(|it| it.more_poison));
        let mut lanes: Vec<(Lane, Lane)> = group.iter().filter_map(|it| it.lanes).collect();
        let value = match lanes[..] {
            // For one lane, the check for poison leaves only the case of a target without it.
            [(_, target)] if self.universal(target.poison).is_empty() => {
                self.terms.and_not(worse, target.poison)
            }
            _ => worse,
        };
        let twice = self.on_second_use(worse, &mut lanes);

        let mut checks = vec![(Fault::Poison, more_poison), (Fault::Value, value)];
        checks.extend(twice.map(|twice| (Fault::Undef, twice)));
        if memory != Term::FALSE {
            checks.push((Fault::Memory, self.terms.or(twice.unwrap_or(worse), memory)));
        }
        let obligation = |(fault, fails)| Obligation {
            fault,
            formula: self.terms.or(control, fails),
            compared,
            lanes: lanes.clone(),
        };
        checks.into_iter().map(obligation).collect()
    }

    /// Groups the failures that share a choice of the source's.
    fn entangled(&self, failures: Vec<Failure>, budget: Budget) -> Result<Vec<Vec<Failure>>, Cause> {
        let mut groups: Vec<(HashSet<Term>, Vec<Failure>)> = Vec::new();
        for failure in failures.into_iter().filter(|failure| failure.condition != Term::FALSE) {
            budget.check(&self.terms)?;
            let roots = [failure.condition, failure.more_poison];
            let mut shared: HashSet<Term> = roots.into_iter().flat_map(|root| self.universal(root)).collect();
            let mut members = Vec::new();
            let touched: Vec<_> =
                groups.extract_if(.., |(choices, _)| !choices.is_disjoint(&shared)).collect();
            for (choices, group) in touched {
                shared.extend(choices);
                members.extend(group);
            }
            members.push(failure);
            groups.push((shared, members));
        }
        Ok(groups.into_iter().map(|(_, group)| group).collect())
    }

    /// What the source has frozen must serve two uses of a target that is undef, not each use on its own. Adds
    /// the second use of `lanes` to them.
    fn on_second_use(&mut self, differs: Term, lanes: &mut Vec<(Lane, Lane)>) -> Option<Term> {
        let choices = self.choices.within(&self.terms, &[differs]);
        let has = |side, lifetime| {
            choices.iter().any(|(_, choice)| (choice.side, choice.lifetime) == (side, lifetime))
        };
        if !has(Side::Source, Lifetime::Fixed) || !has(Side::Target, Lifetime::Use) {
            return None;
        }
        let renew = |lifetime| (lifetime != Lifetime::Fixed).then_some(lifetime);
        let parts = lanes
            .iter()
            .flat_map(|(source, target)| [source.bits, source.poison, target.bits, target.poison]);
        let roots: Vec<Term> = [differs].into_iter().chain(parts).collect();
        let again = self.choices.redraw(&mut self.terms, &roots, |choice| renew(choice.lifetime));
        let lane = |parts: &[Term]| Lane { bits: parts[0], poison: parts[1] };
        lanes.extend(again[1..].chunks(4).map(|parts| (lane(parts), lane(&parts[2..]))));
        Some(self.terms.or(differs, again[0]))
    }

    /// The source's choices in `formula`.
    pub fn universal(&self, formula: Term) -> Vec<Term> {
        let choices = self.choices.within(&self.terms, &[formula]).into_iter();
        choices.filter(|(_, choice)| choice.side == Side::Source).map(|(variable, _)| variable).collect()
    }
}
