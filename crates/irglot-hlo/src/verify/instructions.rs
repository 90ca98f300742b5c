//! Checks each instruction by itself, on all cores.

use std::ops::Range;

use foldhash::HashSet;
use irglot_ir::ValueId;
use irglot_syntax::{Diagnostic, limits};
use rayon::prelude::*;

use super::{Rule, annotations};
use crate::codes::{INVALID_INSTRUCTION, INVALID_SHAPE, INVALID_SHARDING, SUSPICIOUS};
use crate::module::{ListId, ShapeId};
use crate::{Instruction, Module, Opcode, Shape};

/// How many instructions a thread takes at a time.
const SHARE: usize = 16 << 10;

/// What was found in one share.
pub(super) struct Findings {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    opcodes: [bool; Opcode::ALL.len() + 1],
}

impl Findings {
    pub fn has_opcode(&self, opcode: Opcode) -> bool {
        self.opcodes[opcode as usize]
    }
}

/// The findings are in the order of the text.
pub(super) fn check_all(module: &Module) -> Vec<Findings> {
    let count = module.instructions.len();
    let checker = || Checker { module, valid: HashSet::default(), operands: Vec::new() };
    if count <= SHARE || !module.takes_shortcuts {
        return vec![checker().share(0..count)];
    }
    let shares = (0..count).into_par_iter().step_by(SHARE).map(|start| start..count.min(start + SHARE));
    shares.map_init(checker, Checker::share).collect()
}

/// All that an instruction's own rules depend on.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    opcode: Opcode,
    list: ListId,
    /// The result, then the operands, then the result again in the places left.
    shapes: [ShapeId; 4],
    operand_count: u8,
}

impl Signature {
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

struct Checker<'m> {
    module: &'m Module,
    /// A dump repeats a few thousand kinds of instruction, and each is checked once.
    valid: HashSet<Signature>,
    operands: Vec<&'m Shape>,
}

impl<'m> Checker<'m> {
    fn share(&mut self, indices: Range<usize>) -> Findings {
        let mut findings = Findings { errors: Vec::new(), warnings: Vec::new(), opcodes: [false; _] };
        for index in indices {
            let instruction = self.module.instruction(ValueId::from_index(index));
            findings.opcodes[instruction.opcode() as usize] = true;
            let signature = Signature::of(instruction).filter(|_| self.module.takes_shortcuts);
            if signature.as_ref().is_some_and(|signature| self.valid.contains(signature)) {
                continue;
            }
            match self.check(instruction) {
                Ok(()) => self.valid.extend(signature),
                Err(doubt) if !doubt.is_error() => findings
                    .warnings
                    .extend(Some(doubt).filter(|_| findings.warnings.len() <= limits::DIAGNOSTICS)),
                Err(_) if findings.errors.len() > limits::DIAGNOSTICS => break,
                Err(error) => findings.errors.push(error),
            }
        }
        findings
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
            .map_err(|error| Diagnostic::verify(INVALID_INSTRUCTION, span, error))?;
        let doubt =
            |doubt| Diagnostic::verify(SUSPICIOUS, span, format!("in this `{}`, {doubt}", rule.opcode));
        rule.doubts().map_err(|error| doubt(error).into_warning())
    }
}
