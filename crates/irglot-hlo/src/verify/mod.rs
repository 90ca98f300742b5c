//! The verifier: XLA's rules with layouts ignored and mixed precision allowed.

mod annotations;
mod asynchronous;
mod buffers;
mod calls;
mod collectives;
mod contraction;
mod elementwise;
mod movement;
mod rule;
mod structure;

use foldhash::HashSet;
use irglot_syntax::{Code, Diagnostic, Diagnostics};

pub(crate) use self::rule::Rule;
use crate::codes::{INVALID_INSTRUCTION, INVALID_SHAPE, INVALID_SHARDING};
use crate::module::{ListId, ShapeId};
use crate::{Instruction, Module, Opcode, Shape};

impl Module {
    /// Reports every instruction that breaks a rule. After syntax errors it checks what is still whole.
    pub fn verify(&self, diagnostics: &mut Diagnostics) {
        let mut verifier =
            Verifier { module: self, diagnostics, valid: HashSet::default(), operands: Vec::new() };
        let mut opcodes = [false; Opcode::ALL.len() + 1];
        for instruction in self.instructions() {
            opcodes[instruction.opcode() as usize] = true;
            verifier.instruction(instruction);
            if verifier.diagnostics.is_full() {
                return;
            }
        }
        if self.is_damaged {
            return;
        }
        verifier.structure(|opcode| opcodes[opcode as usize]);
        if [Opcode::AsyncStart, Opcode::AsyncUpdate, Opcode::AsyncDone]
            .iter()
            .any(|&opcode| opcodes[opcode as usize])
        {
            verifier.async_chains();
        }
        if self.shapes.iter().any(|(shape, _)| shape.has_buffer()) {
            verifier.buffer_writers();
        }
    }
}

struct Verifier<'m, 'd> {
    module: &'m Module,
    diagnostics: &'d mut Diagnostics,
    /// A dump repeats a few thousand kinds of instruction, and each is checked once.
    valid: HashSet<Likeness>,
    operands: Vec<&'m Shape>,
}

/// All that an instruction's own rules depend on.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    opcode: Opcode,
    list: ListId,
    /// The result, then the operands, then the result again in the places left.
    shapes: [ShapeId; 4],
    operand_count: u8,
}

impl Likeness {
    #[inline]
    fn of(instruction: Instruction<'_>) -> Option<Self> {
        let (data, operands) = (instruction.data(), instruction.operands());
        let mut shapes = [data.shape; 4];
        if operands.len() >= shapes.len() || instruction.module.list(data.list).has_calls {
            return None;
        }
        let operand_count = operands.len() as u8;
        for (place, operand) in shapes[1..].iter_mut().zip(operands) {
            *place = operand.data().shape;
        }
        Some(Self { opcode: instruction.opcode(), list: data.list, shapes, operand_count })
    }
}

impl<'m> Verifier<'m, '_> {
    #[inline]
    fn instruction(&mut self, instruction: Instruction<'m>) {
        let likeness = Likeness::of(instruction);
        if likeness.as_ref().is_some_and(|likeness| self.valid.contains(likeness)) {
            return;
        }
        match self.check(instruction) {
            Ok(()) => self.valid.extend(likeness),
            Err(error) => self.diagnostics.push(error),
        }
    }

    fn check(&mut self, instruction: Instruction<'m>) -> Result<(), Diagnostic> {
        self.operands.clear();
        self.operands.extend(instruction.operands().map(Instruction::shape));
        let (shape, span) = (instruction.shape(), instruction.head_span());
        let rule = Rule {
            module: self.module,
            opcode: instruction.opcode(),
            attributes: instruction.attributes(),
            operands: &self.operands,
            written: Some(shape),
        };
        if !rule.has_all_facts() || shape.is_unknown() {
            return Ok(());
        }
        rule.check(span)?;
        if shape.is_unbounded() {
            let error =
                Diagnostic::verify(INVALID_SHAPE, span, "XLA does not compile a dimension without a bound");
            return Err(error.with_help("give `?` a bound, as in `<=128`"));
        }
        annotations::check_sharding(instruction)
            .map_err(|error| Diagnostic::verify(INVALID_SHARDING, span, error))?;
        annotations::check_others(instruction)
            .map_err(|error| Diagnostic::verify(INVALID_INSTRUCTION, span, error))
    }

    fn report(&mut self, code: Code, instruction: Instruction<'m>, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::verify(code, instruction.head_span(), message));
    }
}
