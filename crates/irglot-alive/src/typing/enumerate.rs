//! Enumerating the typings, smallest first.

use irglot_syntax::{Diagnostic, limits};

use super::classes::{Kinds, Variable};
use super::{Constraints, Relation, Typing};
use crate::ast::Type;
use crate::codes;

const DEFAULT_WIDTH: u32 = 64;
const DEFAULT_LANES: u32 = 4;

/// How far omitted types range.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub max_width: u32,
    /// 0 for scalars only.
    pub max_lanes: u32,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { max_width: DEFAULT_WIDTH, max_lanes: DEFAULT_LANES }
    }
}

enum Candidates {
    Lanes(Vec<u32>),
    Elements(Vec<Type>),
}

/// A class, and what it may be.
struct Unknown {
    class: usize,
    candidates: Candidates,
    /// Whether it occurs only inside constant expressions, and so takes just the first type that fits.
    is_incidental: bool,
    /// The relations that can be checked once this and the earlier unknowns are chosen.
    checks: Vec<Relation>,
}

impl Unknown {
    fn len(&self) -> usize {
        match &self.candidates {
            Candidates::Lanes(counts) => counts.len(),
            Candidates::Elements(types) => types.len(),
        }
    }
}

/// The typings within some bounds. Round `n` yields those in which the furthest choice is an `n`th candidate.
pub struct Typings<'c> {
    constraints: &'c Constraints,
    unknowns: Vec<Unknown>,
    /// The index of the unknown for each class of lanes, and of elements.
    lane_unknowns: Vec<usize>,
    element_unknowns: Vec<usize>,
    /// The candidate of each unknown so far, the last of them yet to be checked. Empty between rounds.
    chosen: Vec<usize>,
    round: usize,
    rounds: usize,
    last_failure: Option<Relation>,
}

impl Constraints {
    pub fn typings(&self, bounds: Bounds) -> Typings<'_> {
        self.typings_among(bounds, |_| true)
    }

    /// The typings in which each omitted type has a width that is wanted.
    pub fn typings_among(&self, bounds: Bounds, is_wanted: impl Fn(u32) -> bool) -> Typings<'_> {
        let classes = &self.classes;
        let mut unknowns = Vec::new();
        let mut add = |class, candidates, is_incidental| {
            unknowns.push(Unknown { class, candidates, is_incidental, checks: Vec::new() });
        };
        let mut is_open = vec![false; classes.lanes.len()];
        for variable in self.values.iter().chain(&self.expressions) {
            let element = classes.elements.get(variable.element);
            is_open[classes.lanes.root(variable.lanes)] |= element.kinds.has(Kinds::SCALAR);
        }
        for class in classes.lanes.roots() {
            let lanes = classes.lanes.get(class);
            let most = if is_open[class] { bounds.max_lanes.clamp(lanes.low, lanes.high) } else { lanes.low };
            add(class, Candidates::Lanes((lanes.low..=most).collect()), false);
        }
        for class in classes.elements.roots() {
            let element = classes.elements.get(class);
            let is_incidental = self.anchors[class].is_none();
            let candidates = if !element.kinds.has(Kinds::SCALAR) {
                vec![Type::Void]
            } else if is_incidental {
                let mut candidates =
                    element.candidates(bounds.max_width.max(element.widths.low) + DEFAULT_WIDTH);
                let width = |ty: &Type| ty.width().unwrap_or(0);
                candidates.sort_by_key(|ty| (width(ty) < DEFAULT_WIDTH, width(ty).abs_diff(DEFAULT_WIDTH)));
                candidates
            } else {
                let mut candidates = element.candidates(bounds.max_width);
                candidates.retain(|ty| element.written.is_some() || ty.width().is_some_and(&is_wanted));
                candidates
            };
            add(class, Candidates::Elements(candidates), is_incidental);
        }
        Typings::new(self, unknowns)
    }

    /// Checks that some typing exists within `bounds`.
    pub fn check(&self, bounds: Bounds) -> Result<(), Diagnostic> {
        let mut typings = self.typings(bounds);
        if let Some(unknown) = typings.unknowns.iter().find(|unknown| unknown.len() == 0) {
            let span = self.anchors[unknown.class].unwrap_or(self.heading);
            let width = self.classes.elements.get(unknown.class).widths.low;
            let message =
                format!("this needs {width} bits or more, which is wider than an omitted type can be");
            return Err(Diagnostic::verify(codes::ILL_TYPED, span, message));
        }
        typings.round = usize::MAX;
        typings.chosen.push(0);
        let found = typings.search(|_| true, &mut 0)?;
        typings.last_failure.filter(|_| !found).map_or(Ok(()), |relation| Err(relation.error()))
    }
}

impl<'c> Typings<'c> {
    fn new(constraints: &'c Constraints, mut unknowns: Vec<Unknown>) -> Self {
        unknowns.sort_by_key(|unknown| (unknown.len() > 1, unknown.is_incidental));
        let classes = &constraints.classes;
        let mut lane_unknowns = vec![0; classes.lanes.len()];
        let mut element_unknowns = vec![0; classes.elements.len()];
        for (index, unknown) in unknowns.iter().enumerate() {
            match unknown.candidates {
                Candidates::Lanes(_) => lane_unknowns[unknown.class] = index,
                Candidates::Elements(_) => element_unknowns[unknown.class] = index,
            }
        }
        let rounds =
            unknowns.iter().filter(|unknown| !unknown.is_incidental).map(Unknown::len).max().unwrap_or(0);
        let chosen = Vec::new();
        let mut typings = Self {
            constraints,
            unknowns,
            lane_unknowns,
            element_unknowns,
            chosen,
            round: 0,
            rounds,
            last_failure: None,
        };
        for relation in &constraints.relations {
            let (from, to) = (typings.unknowns_of(relation.from), typings.unknowns_of(relation.to));
            typings.unknowns[from.0.max(from.1).max(to.0).max(to.1)].checks.push(*relation);
        }
        typings
    }

    fn unknowns_of(&self, variable: Variable) -> (usize, usize) {
        let classes = &self.constraints.classes;
        let (lanes, element) = (classes.lanes.root(variable.lanes), classes.elements.root(variable.element));
        (self.lane_unknowns[lanes], self.element_unknowns[element])
    }

    fn choice(&self, variable: Variable) -> (u32, &Type) {
        let (lanes, element) = self.unknowns_of(variable);
        match (&self.unknowns[lanes].candidates, &self.unknowns[element].candidates) {
            (Candidates::Lanes(counts), Candidates::Elements(types)) => {
                (counts[self.chosen[lanes]], &types[self.chosen[element]])
            }
            _ => (0, &Type::Void),
        }
    }

    /// Moves on from the last choice that is not incidental.
    fn advance(&mut self) {
        self.chosen.truncate(
            self.unknowns.iter().rposition(|unknown| !unknown.is_incidental).map_or(0, |at| at + 1),
        );
        self.chosen.last_mut().into_iter().for_each(|last| *last += 1);
    }

    /// Backtracks to the next full choice of this round that is `wanted`.
    fn search(&mut self, wanted: impl Fn(&Self) -> bool, steps: &mut usize) -> Result<bool, Diagnostic> {
        while let Some(&candidate) = self.chosen.last() {
            *steps += 1;
            if *steps > limits::TYPING_STEPS {
                let error = limits::exceeded(
                    self.constraints.heading,
                    "steps to find a typing",
                    limits::TYPING_STEPS,
                );
                return Err(error.with_stage(irglot_syntax::Stage::Verify));
            }
            let unknown = &self.unknowns[self.chosen.len() - 1];
            let violated = |check: &&Relation| !check.holds(self.choice(check.from), self.choice(check.to));
            if candidate >= unknown.len() || (candidate > self.round && !unknown.is_incidental) {
                self.chosen.pop();
            } else if let Some(&relation) = unknown.checks.iter().find(violated) {
                self.last_failure = Some(relation);
            } else if self.chosen.len() < self.unknowns.len() {
                self.chosen.push(0);
                continue;
            } else if wanted(self) {
                return Ok(true);
            } else {
                self.advance();
                continue;
            }
            self.chosen.last_mut().into_iter().for_each(|last| *last += 1);
        }
        Ok(false)
    }

    /// Moves to the next typing, if there is one.
    pub fn step(&mut self) -> Result<bool, Diagnostic> {
        let reaches_round = |typings: &Self| {
            let mut choices = typings.unknowns.iter().zip(&typings.chosen);
            choices.any(|(unknown, &candidate)| !unknown.is_incidental && candidate == typings.round)
        };
        let mut steps = 0;
        if self.chosen.is_empty() {
            self.chosen.push(0)
        } else {
            self.advance()
        }
        while self.round < self.rounds {
            if self.search(reaches_round, &mut steps)? {
                return Ok(true);
            }
            self.round += 1;
            self.chosen.push(0);
        }
        Ok(false)
    }

    /// The typing that [`Self::step`] last moved to.
    pub fn current(&self) -> Typing {
        let chosen = |variable| {
            let (lanes, element) = self.choice(variable);
            (lanes, element.clone())
        };
        let is_open = |variable| {
            let (lanes, element) = self.unknowns_of(variable);
            [lanes, element].iter().any(|&at| self.unknowns[at].len() > 1 && !self.unknowns[at].is_incidental)
        };
        self.constraints.typing(chosen, is_open)
    }
}
