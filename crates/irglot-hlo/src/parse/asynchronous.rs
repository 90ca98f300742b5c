//! Ties the updates and the end of an asynchronous operation to its start.
//!
//! `dot-start` stays one instruction with the attributes of a `dot`, where XLA makes a hidden computation.

use std::sync::Arc;

use irglot_ir::ValueId;
use irglot_syntax::Diagnostic;

use super::instruction::Draft;
use super::{Parsed, Parser};
use crate::codes::{ASYNC_CHAIN, INVALID_SHAPE};
use crate::dataflow::AsyncChains;
use crate::{Attributes, Instruction, Module, Opcode};

const THREAD: &str = "async_execution_thread";

fn start_behind(module: &Module, operand: ValueId) -> Option<Instruction<'_>> {
    match module.instruction(operand).opcode() {
        Opcode::AsyncStart => Some(module.instruction(operand)),
        Opcode::AsyncUpdate => module.async_starts.get(&operand).map(|&start| module.instruction(start)),
        _ => None,
    }
}

impl Parser<'_, '_> {
    /// Checks what an update or end repeats of its start, and drops that.
    pub(super) fn normalize_async(&mut self, draft: &mut Draft, attributes: &mut Attributes) -> Parsed<()> {
        self.has_async = true;
        let (module, span) = (&self.module, draft.head_span());
        if let Some(shape) = draft.shape.filter(|_| draft.operation.opcode != Opcode::AsyncDone)
            && !matches!(module.shape(shape).members(), Some([operands, _, ..]) if operands.members().is_some())
        {
            let message = "the shape must have the form `((operands…), result, context…)`";
            return Err(Diagnostic::syntax(INVALID_SHAPE, span, message));
        }
        if let Some(callee) = attributes.computation("calls").filter(|_| draft.operation.wrapped.is_none()) {
            let callee = module.computation(callee);
            draft.operation.wrapped = match draft.operation.opcode {
                Opcode::AsyncStart => {
                    callee.short_spelling(draft.shape.map(|it| module.shape(it)), attributes)
                }
                _ => None,
            };
            draft.calls_wrapper = true;
        }
        if draft.operation.opcode == Opcode::AsyncStart {
            if attributes.string(THREAD) == Some(b"main") {
                attributes.remove(THREAD);
            }
            return Ok(());
        }
        let operand = self.operands[draft.first_operand];
        if module.instruction(operand).opcode() == Opcode::AsyncDone {
            return Err(Diagnostic::syntax(ASYNC_CHAIN, span, "the operand has already ended its operation"));
        }
        if let Some(start) = start_behind(module, operand) {
            let thread = start.attributes().string(THREAD).unwrap_or(b"main");
            let differences = [
                ("thread", attributes.string(THREAD).is_some_and(|own| own != thread)),
                (
                    "computation",
                    attributes
                        .computation("calls")
                        .zip(start.wrapper())
                        .is_some_and(|(own, its)| own != its.id()),
                ),
                (
                    "opcode",
                    draft.operation.wrapped.zip(start.wrapped_opcode()).is_some_and(|(own, its)| own != its),
                ),
            ];
            if let Some((what, _)) = differences.iter().find(|(_, differs)| *differs) {
                let error = Diagnostic::syntax(
                    ASYNC_CHAIN,
                    span,
                    format!("this names another {what} than its start"),
                );
                return Err(error.with_note(start.head_span(), "the start"));
            }
            draft.operation.wrapped = start.wrapped_opcode();
        }
        if module.instruction(operand).opcode() == Opcode::AsyncUpdate {
            draft.operation.wrapped =
                module.instruction(operand).wrapped_opcode().or(draft.operation.wrapped);
        }
        attributes.remove(THREAD);
        attributes.remove("calls");
        Ok(())
    }

    pub(super) fn record_async_start(&mut self, id: ValueId) {
        let operand = self.module.instruction(id).operand(0);
        if let Some(start) =
            operand.and_then(|operand| start_behind(&self.module, operand.id())).map(Instruction::id)
        {
            self.module.async_starts.insert(id, start);
        }
    }

    /// Finds the starts that lie beyond tuples and loops, and puts called computations on their threads.
    pub(super) fn link_async_chains(&mut self) {
        for (id, start) in AsyncChains::of(&self.module).starts {
            self.module.async_starts.entry(id).or_insert(start);
            let wrapped = self.module.instruction(start).wrapped_opcode();
            let own = &mut self.module.instructions[id.index()].operation.wrapped;
            *own = own.or(wrapped);
        }
        // Callers come after their callees, so going backwards passes a thread all the way down.
        let mut threads: Vec<Option<Option<Arc<[u8]>>>> = vec![None; self.module.computations.len()];
        for computation in self.module.computations().rev() {
            for instruction in computation.instructions() {
                let thread = match instruction.opcode() {
                    Opcode::AsyncStart => Some(instruction.attributes().string(THREAD).map(Arc::from)),
                    _ => threads[computation.id().index()].clone(),
                };
                for callee in instruction.called_computations().filter(|_| thread.is_some()) {
                    threads[callee.id().index()].clone_from(&thread);
                }
            }
        }
        for (computation, thread) in self.module.computations.iter_mut().zip(threads) {
            computation.thread = thread.unwrap_or(computation.thread.take());
        }
    }
}
