//! Calls of unknown functions.
//!
//! A call in the source may give anything, but gives the same for the same arguments and memory. All that is known of a
//! function is what the source's calls show, so a call in the target must repeat one of them or it may do anything,
//! which counts as undefined behaviour. Memory is only a number that changes when a call writes.

use super::instruction::pick;
use super::{Encoder, InputLane, Lane, Lifetime, MEMORY_WIDTH};
use crate::program::{Callee, Instruction, Side, Type, ValueId};
use crate::term::{Term, Terms};

pub(super) struct Call<'p> {
    name: Option<&'p str>,
    callee: &'p Callee,
    /// The types of the arguments, then of the result.
    signature: Vec<&'p Type>,
    on_path: Term,
    /// When it is on the path, and the calls before it have returned.
    reached: Term,
    /// The lanes of the arguments, and then perhaps those of a second use of them.
    arguments: Vec<Lane>,
    memory_before: Term,
    outcome: Outcome,
}

#[derive(Clone)]
struct Outcome {
    result: Vec<InputLane>,
    returns: Term,
    memory: Term,
}

impl Outcome {
    fn or_if(self, terms: &mut Terms, condition: Term, other: &Outcome) -> Outcome {
        let lane = |(other, own): (&InputLane, InputLane)| InputLane {
            lane: pick(terms, condition, other.lane, own.lane),
            undef: terms.ite(condition, other.undef, own.undef),
        };
        Outcome {
            result: other.result.iter().zip(self.result).map(lane).collect(),
            returns: terms.ite(condition, other.returns, self.returns),
            memory: terms.ite(condition, other.memory, self.memory),
        }
    }
}

impl Call<'_> {
    /// Whether `later` claims nothing about the function that this call does not.
    fn justifies(&self, later: &Call) -> bool {
        let (known, claimed) = (self.callee, later.callee);
        known.name == claimed.name
            && self.signature == later.signature
            && (claimed.memory.reads() || !known.memory.reads())
            && (claimed.memory.writes() || !known.memory.writes())
            && (claimed.returns.is_none() || claimed.returns == known.returns)
            && (known.is_speculatable || !claimed.is_speculatable)
            && claimed.promises.iter().all(|promise| known.promises.contains(promise))
    }

    /// The conditions for `later` to do what this call did, and what that is from where `later` stands. With `refines`, a poison
    /// argument of this call matches any other.
    fn repeated_by(&self, terms: &mut Terms, later: &Call, refines: bool) -> (Vec<Term>, Outcome) {
        let access = self.callee.memory;
        let same_memory = terms.eq(self.memory_before, later.memory_before);
        // A later call on the same side is only reached once this one has returned.
        let (made, repeated) =
            if refines { (self.reached, later.reached) } else { (self.on_path, later.on_path) };
        let mut conditions = vec![
            if access.reads() { same_memory } else { Term::TRUE },
            if self.callee.is_speculatable || made == repeated { Term::TRUE } else { made },
        ];
        for (old, new) in self.arguments.iter().zip(&later.arguments) {
            let same_bits = terms.eq(old.bits, new.bits);
            let same_value = terms.and_not(same_bits, new.poison);
            conditions.push(terms.ite(old.poison, if refines { Term::TRUE } else { new.poison }, same_value));
        }
        let memory = if access.writes() {
            // Writing the same again, without reading, changes nothing.
            let already_written = terms.eq(self.outcome.memory, later.memory_before);
            let is_known = if access.reads() { Term::TRUE } else { terms.or(same_memory, already_written) };
            terms.ite(is_known, self.outcome.memory, later.outcome.memory)
        } else {
            later.memory_before
        };
        (conditions, Outcome { memory, ..self.outcome.clone() })
    }
}

impl<'p> Encoder<'p> {
    /// The function may use an argument twice. That tells what the source has frozen from an undef in the target.
    fn arguments(&mut self, callee: &Callee, lanes: &[Lane]) -> Vec<Lane> {
        let is_used_twice = match self.side {
            Side::Source => self.has_frozen_choice(lanes),
            Side::Target => {
                self.calls.iter().any(|it| it.callee.name == callee.name && it.arguments.len() > lanes.len())
            }
        };
        (0..=usize::from(is_used_twice)).flat_map(|_| self.redraw(lanes, Lifetime::Fixed)).collect()
    }

    pub(super) fn call(
        &mut self,
        id: ValueId,
        callee: &'p Callee,
        instruction: &Instruction,
        arguments: &[Lane],
    ) -> Vec<Lane> {
        let (function, on_path, reached) = (self.function, self.on_path, self.reached());
        let memory_before = self.run().memory;
        let signature = instruction.operands.iter().chain([&id]).map(|&it| &function[it].ty).collect();
        let arguments = self.arguments(callee, arguments);
        let may_be_undef = self.settings.undef_inputs && !callee.is_speculatable;
        let result = self.unknown(&function[id].ty, true, may_be_undef);
        self.memories += 1;
        let terms = &mut self.meaning.terms;
        let returns = match callee.returns {
            Some(true) => Term::TRUE,
            Some(false) => Term::FALSE,
            None => terms.variable(1),
        };
        let memory =
            if callee.memory.writes() { terms.number(MEMORY_WIDTH, self.memories) } else { memory_before };
        let (name, outcome) = (function[id].name.as_deref(), Outcome { result, returns, memory });
        let mut call = Call { name, callee, signature, on_path, reached, arguments, memory_before, outcome };

        let outcome = self.outcome_of(&call);
        if self.side == Side::Source {
            self.meaning.call_results.push((id, reached, outcome.result.clone()));
            call.outcome = outcome.clone();
            self.calls.push(call);
        }
        let returned_before = self.run().returns;
        let goes_on = self.terms().ite(on_path, outcome.returns, Term::TRUE);
        self.run().returns = self.terms().and(returned_before, goes_on);
        self.run().memory = outcome.memory;
        outcome.result.into_iter().map(|lane| self.draw(lane)).collect()
    }

    /// Of several calls that `call` repeats, the last here wins: its namesake, or else the earliest.
    fn outcome_of(&mut self, call: &Call) -> Outcome {
        let in_target = self.side == Side::Target;
        let must_repeat = in_target && !call.callee.is_speculatable;
        let mut earlier: Vec<&Call> = self.calls.iter().rev().filter(|it| it.justifies(call)).collect();
        earlier.sort_by_key(|earlier| in_target && earlier.name == call.name);
        let terms = &mut self.meaning.terms;
        let (mut outcome, mut is_repeat) = (call.outcome.clone(), Term::FALSE);
        let mut candidates = Vec::new();
        for earlier in earlier {
            let (conditions, repeated) = earlier.repeated_by(terms, call, in_target);
            let repeats = terms.all(conditions.iter().copied());
            if repeats == Term::FALSE {
                continue;
            }
            // What follows undefined behaviour does not matter, so it may as well be the first candidate's outcome.
            let is_first = must_repeat && candidates.is_empty();
            outcome = if is_first { repeated } else { outcome.or_if(terms, repeats, &repeated) };
            is_repeat = terms.or(is_repeat, repeats);
            candidates.push((earlier, conditions));
        }
        if let Some((likeliest, _)) = candidates.last().filter(|_| in_target) {
            let pairs = likeliest.arguments.iter().copied().zip(call.arguments.iter().copied());
            self.meaning.repeated_arguments.extend(pairs);
        }
        // With one candidate, each lane of the arguments can be proved alone.
        let required =
            if let [(_, conditions)] = &candidates[..] { conditions.clone() } else { vec![is_repeat] };
        for condition in required.into_iter().filter(|_| must_repeat) {
            let is_new = self.terms().not(condition);
            self.undefined_if(is_new, "the source makes no call with these arguments, attributes and memory");
        }
        outcome
    }
}
