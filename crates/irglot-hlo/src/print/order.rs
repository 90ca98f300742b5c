//! The order of a computation's instructions in print: as written if the module is scheduled, and
//! else each after its operands, starting from those that nothing uses.

use crate::{Computation, Instruction, Module};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unused,
    Used,
    Entered,
    Printed,
}

pub(super) struct Order<'m> {
    /// By computation.
    has_schedule: Vec<bool>,
    is_scheduled: bool,
    /// By instruction.
    states: Vec<State>,
    /// What is left to print, next last.
    pending: Vec<Instruction<'m>>,
}

impl<'m> Order<'m> {
    pub fn new(module: &'m Module) -> Self {
        let states = vec![State::Unused; module.instructions().len()];
        let has_schedule = module.scheduled_computations(module.instructions());
        Self { has_schedule, is_scheduled: false, states, pending: Vec::new() }
    }

    pub fn begin(&mut self, computation: Computation<'m>) {
        self.is_scheduled = self.has_schedule[computation.id().index()];
        self.pending.extend(computation.instructions());
        if !self.is_scheduled {
            for operand in self.pending.iter().flat_map(|user| user.operands()) {
                self.states[operand.id().index()] = State::Used;
            }
            self.pending.retain(|instruction| self.states[instruction.id().index()] == State::Unused);
        }
        self.pending.reverse();
    }

    pub fn next(&mut self) -> Option<Instruction<'m>> {
        if self.is_scheduled {
            return self.pending.pop();
        }
        loop {
            let instruction = self.pending.pop()?;
            let state = &mut self.states[instruction.id().index()];
            match *state {
                State::Printed => {}
                State::Entered => {
                    *state = State::Printed;
                    return Some(instruction);
                }
                State::Unused | State::Used => {
                    *state = State::Entered;
                    self.pending.push(instruction);
                    self.pending
                        .extend(instruction.operands().rev().chain(instruction.control_predecessors()));
                }
            }
        }
    }
}
