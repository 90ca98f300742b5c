//! Calls of unknown functions.
//!
//! A call in the source may give anything, but gives the same for the same arguments and memory. All that is known of a
//! function is what the source's calls show, so a call in the target must repeat one of them or it may do anything,
//! which counts as undefined behaviour. Memory is only a number that changes when a call writes.

use irglot_alive::ast::{Flag, Flags, Instruction, Memory, Type, ValueId};

use super::instruction::pick;
use super::{Encoder, Lane, Lifetime, MEMORY_WIDTH, Side, lane_width, scalars};
use crate::term::{Term, Terms};

#[derive(Clone)]
pub(super) struct Call<'t> {
    id: ValueId,
    callee: &'t str,
    /// The types of the arguments, then of the result.
    signature: Vec<Type>,
    access: Memory,
    flags: Flags,
    arguments: Vec<Lane>,
    memory_before: Term,
    outcome: Outcome,
}

#[derive(Clone)]
struct Outcome {
    result: Vec<Lane>,
    returns: Term,
    memory: Term,
}

impl Outcome {
    fn or_if(self, terms: &mut Terms, condition: Term, other: &Outcome) -> Outcome {
        let lanes = other.result.iter().zip(self.result);
        Outcome {
            result: lanes.map(|(&other, own)| pick(terms, condition, other, own)).collect(),
            returns: terms.ite(condition, other.returns, self.returns),
            memory: terms.ite(condition, other.memory, self.memory),
        }
    }
}

impl Call<'_> {
    /// Whether `later` claims nothing about the function that this call does not.
    fn justifies(&self, later: &Call) -> bool {
        self.callee == later.callee
            && self.signature == later.signature
            && (later.access.reads() || !self.access.reads())
            && (later.access.writes() || !self.access.writes())
            && later.flags.iter().all(|flag| self.flags.has(flag))
    }

    /// When `later` does what this call did, and what that is from where `later` stands. With `refines`, a poison
    /// argument of this call matches any other.
    fn repeated_by(&self, terms: &mut Terms, later: &Call, refines: bool) -> (Term, Outcome) {
        let same_memory = terms.eq(self.memory_before, later.memory_before);
        let mut conditions = vec![if self.access.reads() { same_memory } else { Term::TRUE }];
        for (old, new) in self.arguments.iter().zip(&later.arguments) {
            let same_bits = terms.eq(old.bits, new.bits);
            let same_value = terms.and_not(same_bits, new.poison);
            conditions.push(terms.ite(old.poison, if refines { Term::TRUE } else { new.poison }, same_value));
        }
        let memory = if self.access.writes() {
            // Writing the same again, without reading, changes nothing.
            let already_written = terms.eq(self.outcome.memory, later.memory_before);
            let is_known = terms.or(same_memory, already_written);
            terms.ite(is_known, self.outcome.memory, later.outcome.memory)
        } else {
            later.memory_before
        };
        (terms.all(conditions), Outcome { memory, ..self.outcome.clone() })
    }
}

impl<'t> Encoder<'t, '_> {
    pub(super) fn call(
        &mut self,
        callee: &'t str,
        access: Memory,
        call: &Instruction,
        operands: &[Vec<Lane>],
    ) -> Vec<Lane> {
        let (id, typing, flags) = (self.current, self.typing, call.flags);
        let memory_before = self.effects().memory;
        let signature =
            call.operands.iter().map(|operand| &typing[operand.expr]).chain([&typing[id]]).cloned().collect();
        let arguments = self.redraw(&operands.concat(), Lifetime::Fixed);
        let terms = self.terms();
        let lane = |scalar| Lane { bits: terms.variable(lane_width(scalar)), poison: terms.variable(1) };
        let result = scalars(&typing[id]).into_iter().map(lane).collect();
        let returns = match (flags.has(Flag::NoReturn), flags.has(Flag::WillReturn)) {
            (true, _) => Term::FALSE,
            (_, true) => Term::TRUE,
            _ => terms.variable(1),
        };
        let memory = if access.writes() { terms.number(MEMORY_WIDTH, id.0 + 1) } else { memory_before };
        let outcome = Outcome { result, returns, memory };
        let mut call = Call { id, callee, signature, access, flags, arguments, memory_before, outcome };

        // Of several calls that it repeats, the last here wins: its namesake, or else the earliest.
        let (tree, in_target) = (self.tree, self.side == Side::Target);
        let mut earlier: Vec<&Call> =
            self.calls.iter().rev().filter(|earlier| earlier.justifies(&call)).collect();
        earlier.sort_by_key(|earlier| in_target && tree[earlier.id].name == tree[id].name);
        let terms = &mut self.meaning.terms;
        let (mut outcome, mut is_repeat) = (call.outcome.clone(), Term::FALSE);
        for earlier in earlier {
            let (repeats, repeated) = earlier.repeated_by(terms, &call, in_target);
            (outcome, is_repeat) = (outcome.or_if(terms, repeats, &repeated), terms.or(is_repeat, repeats));
        }
        if in_target {
            let is_new = terms.not(is_repeat);
            self.undefined_if(is_new);
        } else {
            call.outcome = outcome.clone();
            self.calls.push(call);
        }

        let reached = self.effects().returns;
        self.effects().returns = self.terms().and(reached, outcome.returns);
        self.effects().memory = outcome.memory;
        outcome.result
    }
}
