//! Buffers, `b(f32[8])`, which custom calls change in place.

use foldhash::HashSet;
use irglot_shapes::{Result, require};
use irglot_syntax::with_stack;

use super::Verifier;
use super::rule::Rule;
use crate::codes::INVALID_STRUCTURE;
use crate::{Instruction, Opcode, Shape};

/// The tuple indices of each buffer in a shape.
fn buffer_paths(shape: &Shape) -> Vec<Vec<i64>> {
    fn collect(shape: &Shape, path: &mut Vec<i64>, found: &mut Vec<Vec<i64>>) {
        if shape.buffer_contents().is_some() {
            found.push(path.clone());
        }
        for (index, member) in
            (0..).zip(shape.members().unwrap_or_default()).filter(|(_, member)| member.has_buffer())
        {
            path.push(index);
            with_stack(|| collect(member, path, found));
            path.pop();
        }
    }
    let mut found = Vec::new();
    collect(shape, &mut Vec::new(), &mut found);
    found
}

impl Rule<'_> {
    /// Each buffer that goes into a custom call comes out once, except where buffers are made and given up.
    pub(super) fn check_buffers(&self, result: &Shape) -> Result<()> {
        let aliases = self.attributes.aliasing("output_to_operand_aliasing");
        let is_buffer = |shape: &Shape| shape.buffer_contents().is_some();
        match self.attributes.string("custom_call_target").unwrap_or_default() {
            b"CreateBuffer" => require!(
                self.operands.is_empty() && is_buffer(result),
                "`CreateBuffer` makes a buffer from nothing"
            ),
            target @ (b"Pin" | b"Unpin") => {
                let pins = target == b"Pin";
                let fits =
                    matches!(self.operands, [one] if is_buffer(one) != pins) && is_buffer(result) == pins;
                require!(fits, "`Pin` turns one array into a buffer, and `Unpin` turns it back");
                require!(aliases.len() == 1, "the result must alias the operand");
            }
            _ if result.has_buffer() || self.operands.iter().any(|shape| shape.has_buffer()) => {
                let outputs: HashSet<&[i64]> = aliases.iter().map(|alias| alias.output.as_slice()).collect();
                let is_aliased = buffer_paths(result).iter().all(|path| outputs.contains(path.as_slice()));
                require!(is_aliased, "each buffer in the result must alias one in the operands");
                let mut inputs = HashSet::default();
                for alias in aliases {
                    require!(
                        inputs.insert((alias.input, alias.input_path.as_slice())),
                        "two results alias one operand"
                    );
                }
                for (index, operand) in (0..).zip(self.operands) {
                    let is_aliased =
                        buffer_paths(operand).iter().all(|path| inputs.contains(&(index, path.as_slice())));
                    require!(is_aliased, "each buffer in operand {index} must be aliased by the result");
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'m> Verifier<'m, '_> {
    /// A buffer's value is gone once it is written, so only one instruction may do that.
    pub(super) fn buffer_writers(&mut self) {
        let (mut written, mut bodies) = (HashSet::default(), HashSet::default());
        let writers = self
            .module
            .instructions()
            .filter(|writer| matches!(writer.opcode(), Opcode::CustomCall | Opcode::While));
        for writer in writers {
            // A loop's body hands its buffers to the next round, which writes them.
            let body = writer.called_computations().last().filter(|_| writer.opcode() == Opcode::While);
            let next_state = body.filter(|body| bodies.insert(body.id())).and_then(|body| body.root());
            for operand in writer.operands().chain(next_state).filter(|operand| operand.shape().has_buffer())
            {
                for path in buffer_paths(operand.shape()) {
                    let (source, path) = source_of(operand, path);
                    if !written.insert((source.id(), path)) {
                        self.report(
                            INVALID_STRUCTURE,
                            source,
                            "a buffer in this result is written more than once",
                        );
                    }
                }
            }
        }
    }
}

/// Looks through the building and taking apart of tuples.
fn source_of(mut instruction: Instruction<'_>, mut path: Vec<i64>) -> (Instruction<'_>, Vec<i64>) {
    loop {
        let index = match instruction.opcode() {
            Opcode::GetTupleElement => {
                path.insert(0, instruction.attributes().integer("index").unwrap_or(0));
                0
            }
            Opcode::Tuple if !path.is_empty() => path.remove(0) as usize,
            _ => return (instruction, path),
        };
        match instruction.operand(index) {
            Some(operand) => instruction = operand,
            None => return (instruction, path),
        }
    }
}
