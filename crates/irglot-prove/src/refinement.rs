//! Refinement: the ways in which a target can do what its source cannot, each as a formula.

use foldhash::{HashMap, HashSet};
use irglot_alive::ast::{CastOp, ExprKind, Operation, Tree, ValueId};

use crate::Fault;
use crate::search::{Budget, Cause, Quantified, Search};
use crate::semantics::{Lifetime, Meaning, Origin, Side};
use crate::term::{Model, Term};

/// A formula that is satisfiable, for all of the source's choices, just if the transformation has this fault.
#[derive(Clone, Copy)]
pub(crate) struct Obligation {
    pub fault: Fault,
    pub formula: Term,
    /// The source's and the target's instruction.
    pub compared: (ValueId, ValueId),
}

/// The inputs, and the copies in the target that see what their originals see and so need no proof.
fn unchanged_copies(tree: &Tree) -> HashSet<ValueId> {
    let mut unchanged: HashSet<ValueId> = tree.inputs().collect();
    for (id, instruction) in tree.instructions(&tree.target) {
        let mut operands = instruction.operands.iter().flat_map(|operand| tree.mentions(operand.expr));
        let is_call = matches!(instruction.operation, Operation::Call { .. });
        if instruction.copy_of.is_some() && !is_call && operands.all(|value| unchanged.contains(&value)) {
            unchanged.insert(id);
        }
    }
    unchanged
}

/// Whether a proof for scalars carries over to vectors, because no lane can influence another.
pub(crate) fn is_lanewise(tree: &Tree, undef_inputs: bool) -> bool {
    let has = |test: fn(&Operation) -> bool| {
        tree.values.iter().filter_map(|it| it.instruction()).any(|it| test(&it.operation))
    };
    let has_undef = undef_inputs || tree.expressions.iter().any(|expr| matches!(expr.kind, ExprKind::Undef));
    let has_choices =
        has_undef || has(|it| matches!(it, Operation::Freeze | Operation::Float(_) | Operation::Frexp));
    // All lanes share a scalar operand, and with it the choices that it was made from.
    let shares_scalars =
        has(|it| matches!(it, Operation::Select | Operation::Edge(_) | Operation::FixedPoint(_)));
    let mixes_lanes = has(|it| matches!(it, Operation::Call { .. } | Operation::Cast(CastOp::Bitcast)));
    !(mixes_lanes || shares_scalars && has_choices)
}

impl Meaning<'_> {
    /// The obligations in the order of Alive2's checks.
    pub fn obligations(
        &mut self,
        tree: &Tree,
        root_only: bool,
        budget: Budget,
    ) -> Result<Vec<Obligation>, Cause> {
        let Some(roots) = tree.root(&tree.source).zip(tree.root(&tree.target)) else { return Ok(Vec::new()) };
        let terms = &mut self.terms;
        let [source_undefined, target_undefined] = [&self.source, &self.target]
            .map(|side| terms.any(side.undefined.iter().map(|&(_, condition)| condition)));
        let assumed = terms.all(self.assumptions.iter().copied());
        let applies = terms.and_not(assumed, source_undefined);
        let returns_differ = terms.xor(self.source.returns, self.target.returns);
        let memories_differ = terms.ne(self.source.memory, self.target.memory);

        let unchanged = unchanged_copies(tree);
        let mut pairs = if root_only { Vec::new() } else { tree.namesakes() };
        pairs.retain(|pair| *pair != roots && !self.exempt.contains(&pair.0) && !unchanged.contains(&pair.1));
        let mut faults = vec![
            (Fault::UndefinedBehaviour, target_undefined, roots),
            (Fault::ReturnDomain, returns_differ, roots),
        ];
        for pair in pairs.into_iter().chain([roots]) {
            budget.check(&self.terms)?;
            faults.extend(self.differences(pair).into_iter().map(|(fault, differs)| (fault, differs, pair)));
        }
        faults.push((Fault::Memory, memories_differ, roots));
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
    fn differences(&mut self, (source, target): (ValueId, ValueId)) -> Vec<(Fault, Term)> {
        let (Some(source), Some(target)) = (self.results.get(&source), self.results.get(&target)) else {
            return Vec::new();
        };
        let terms = &mut self.terms;
        let mut lanes = Vec::new();
        for (source, target) in source.iter().zip(target) {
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
    pub fn refute(&mut self, obligation: Obligation, budget: Budget) -> Result<Option<Model>, Cause> {
        let formula = self.terms.propagate(obligation.formula);
        let choices = self.choices.within(&self.terms, &[formula]);

        // An input that is undef has no use for its own variable, which can stand for the target's first draw.
        let mut first_draws = Vec::new();
        let mut offered: HashMap<(Origin, u32), Vec<Term>> = HashMap::default();
        for &(variable, choice) in choices.iter().filter(|(_, choice)| choice.side == Side::Target) {
            let alike = offered.entry((choice.origin, self.terms.width(variable))).or_default();
            match choice.origin {
                Origin::Input(input) if alike.is_empty() => {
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
                (None, Origin::Input(input)) => input,
                (None, _) => self.terms.zero(kind.1),
            };
            guesses.push((variable, guess));
        }

        let mut switches: Vec<Term> = self.inputs.values().flatten().map(|input| input.undef).collect();
        switches.sort_unstable();
        let formula = self.terms.substitute(formula, &first_draws);
        let answer =
            Search::new(&mut self.terms, budget).decide(Quantified { formula, guesses, switches })?;
        let Some(mut model) = answer else { return Ok(None) };
        for (draw, input) in first_draws {
            model.insert(draw, self.terms.evaluate(input, &model));
        }
        if !self.terms.holds(obligation.formula, &model) {
            return Err(Cause::Limit("a counterexample did not replay, which is a bug in irglot".to_owned()));
        }
        Ok(Some(model))
    }
}
