//! The variables for what a program leaves open: undefs, frozen poison, NaN payloads and signs of zero.

use foldhash::HashMap;

use crate::program::Side;
use crate::term::{Term, Terms};

/// What a choice is about. Choices of one origin on the two sides are likely to correspond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// A use of this input, in case it is undef.
    Input(Term),
    /// A use of this input that only tests whether all uses agree.
    Probe(Term),
    Undef,
    Freeze,
    /// A float for the other choices of an instruction to aim at, below a bit that says whether they do. It adds
    /// nothing to what they can reach, but lets one guess say "the same NaN as the target's".
    Aim,
    NanSign,
    NanQuiet,
    NanPayload,
    /// Whether a signalling NaN is treated as one.
    Signalling,
    ZeroSign,
    Rounding,
    Fusion,
    /// Whether a flag such as `reassoc` goes unused.
    Inexact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lifetime {
    /// Drawn again at each use.
    Use,
    /// Made by an instruction on seeing operands that may be undef, and so free to follow them.
    Operands,
    /// Made once.
    Fixed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub side: Side,
    pub origin: Origin,
    pub lifetime: Lifetime,
}

#[derive(Default)]
pub(crate) struct Choices(HashMap<Term, Choice>);

impl Choices {
    pub fn add(
        &mut self,
        terms: &mut Terms,
        width: u32,
        side: Side,
        origin: Origin,
        lifetime: Lifetime,
    ) -> Term {
        let variable = terms.variable(width);
        self.0.insert(variable, Choice { side, origin, lifetime });
        variable
    }

    pub fn get(&self, variable: Term) -> Option<Choice> {
        self.0.get(&variable).copied()
    }

    /// The choices in `roots`, oldest first.
    pub fn within(&self, terms: &Terms, roots: &[Term]) -> Vec<(Term, Choice)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        terms
            .variables(roots)
            .into_iter()
            .filter_map(|variable| Some((variable, *self.0.get(&variable)?)))
            .collect()
    }

    /// `roots` with a new variable for each choice that `renew` gives a lifetime.
    pub fn redraw(
        &mut self,
        terms: &mut Terms,
        roots: &[Term],
        renew: impl Fn(Choice) -> Option<Lifetime>,
    ) -> Vec<Term> {
        let mut replacements = Vec::new();
        for (variable, choice) in self.within(terms, roots) {
            if let Some(lifetime) = renew(choice) {
                let width = terms.width(variable);
                replacements.push((variable, self.add(terms, width, choice.side, choice.origin, lifetime)));
            }
        }
        if replacements.is_empty() { roots.to_vec() } else { terms.substitute_all(roots, &replacements) }
    }
}
