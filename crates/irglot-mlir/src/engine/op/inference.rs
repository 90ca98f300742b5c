//! Finds the types that an op's text leaves out.

use super::relation::{PlainType, Relation, TypeExpr};
use super::signature::{Arity, Signature};
use super::traits::Traits;
use crate::engine::compiler::{Outcome, missing};
use crate::engine::key::Part;

/// One way to find the types of a group of operands or results.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub target: Part,
    pub source: Source,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    /// The first type of another group.
    SameAs(Part),
    /// One side of an equation, by the index of its relation and its own.
    Side(usize, usize, Option<PlainType>),
    /// The one type that the group's constraint allows.
    Built,
}

/// The rules of an op, in an order in which one pass usually finds every type.
///
/// `typed` lists what a format gives types. It is `None` for a hook, which may give any.
pub(super) fn plan(
    signature: &Signature,
    traits: &Traits,
    relations: &[Relation],
    typed: Option<&[Part]>,
    infers_results: bool,
) -> Outcome<Box<[Rule]>> {
    let is_written = |part: Part| {
        let all = if matches!(part, Part::Operand(_)) { Part::Operands } else { Part::Results };
        typed.is_some_and(|typed| typed.contains(&part) || typed.contains(&all))
    };
    let mut pending = candidates(signature, traits, relations);
    pending.retain(|rule| match rule.target {
        Part::Result(_) if infers_results => false,
        // No rule says how many results there are, unless the format leaves all to an equation.
        Part::Result(_) if signature.arity(rule.target) != Arity::One => {
            typed.is_some() && !is_written(rule.target) && !matches!(rule.source, Source::Built)
        }
        // A type in an optional group may still be missing.
        _ => true,
    });
    if typed.is_none() {
        return Ok(pending.into());
    }
    let mut known: Vec<Part> = signature.value_parts().filter(|&part| is_written(part)).collect();
    let mut rules = Vec::new();
    while let Some(index) = pending.iter().position(|rule| {
        let is_known = |part| matches!(part, Part::Attribute(_)) || known.contains(&part);
        !is_known(rule.target)
            && match rule.source {
                Source::SameAs(part) => is_known(part),
                Source::Side(relation, side, _) => {
                    side_of(relations, relation, side).is_computable(&is_known)
                }
                Source::Built => true,
            }
    }) {
        known.push(pending[index].target);
        rules.push(pending.remove(index));
    }
    let is_found = |part: &Part| known.contains(part) || (infers_results && matches!(part, Part::Result(_)));
    if let Some(group) =
        signature.value_parts().find(|part| !is_found(part)).and_then(|part| signature.group(part))
    {
        return Err(missing(format!("a way to find the type of `{}`", group.name)));
    }
    rules.extend(pending);
    Ok(rules.into())
}

pub(super) fn side_of(relations: &[Relation], relation: usize, side: usize) -> &TypeExpr {
    match &relations[relation] {
        Relation::Equal(sides, _) => &sides[side],
        _ => unreachable!("rules come only from equations"),
    }
}

/// Every rule, the preferred ones first.
fn candidates(signature: &Signature, traits: &Traits, relations: &[Relation]) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (index, relation) in relations.iter().enumerate() {
        let Relation::Equal(sides, _) = relation else { continue };
        for (own, side) in sides.iter().enumerate() {
            if let TypeExpr::Of(target @ (Part::Operand(_) | Part::Result(_))) = *side {
                let others = (0..sides.len()).filter(|&other| other != own);
                let source = |other| Source::Side(index, other, PlainType::of(&sides[other], signature));
                rules.extend(others.map(|other| Rule { target, source: source(other) }));
            }
        }
    }
    let alike = signature.value_parts().filter(|part| traits.shares_type(*part));
    for target in alike.clone() {
        let others = alike.clone().filter(|&other| other != target);
        rules.extend(others.map(|other| Rule { target, source: Source::SameAs(other) }));
    }
    let buildable = signature
        .value_parts()
        .filter(|&part| signature.group(part).is_some_and(|it| it.constraint.is_buildable()));
    rules.extend(buildable.map(|target| Rule { target, source: Source::Built }));
    rules
}
