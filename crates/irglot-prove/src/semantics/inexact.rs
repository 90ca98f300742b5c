//! `reassoc`, `arcp`, `contract` and `afn`, which allow another result without saying which.
//!
//! The source may give IEEE's result, or one unknown other, the same for the same operands. The target gives an unknown result, and only where it
//! repeats an instruction of the source's is that one which the source may give too.

use super::instruction::pick;
use super::{Encoder, Lane, Lifetime, Origin};
use crate::program::{Instruction, Side, Type};

/// An instruction of the source's with such a flag.
pub(super) struct Inexact<'p> {
    instruction: &'p Instruction,
    /// The types of the operands, then of the result.
    signature: Vec<&'p Type>,
    operands: Vec<Lane>,
    other: Vec<Lane>,
}

impl<'p> Encoder<'p> {
    pub(super) fn inexact(
        &mut self,
        instruction: &'p Instruction,
        ty: &'p Type,
        operands: Vec<Lane>,
        exact: Vec<Lane>,
    ) -> Vec<Lane> {
        let function = self.function;
        let signature: Vec<&Type> =
            instruction.operands.iter().map(|&it| &function[it].ty).chain([ty]).collect();
        let mut other: Vec<Lane> = self.unknown(ty, true, false).iter().map(|it| it.lane).collect();
        let terms = &mut self.meaning.terms;
        for earlier in self.inexact.iter().rev() {
            if earlier.instruction.operation == instruction.operation
                && earlier.instruction.flags.includes(instruction.flags)
                && earlier.signature == signature
            {
                let mut conditions = Vec::new();
                for (old, new) in earlier.operands.iter().zip(&operands) {
                    conditions.extend([terms.eq(old.bits, new.bits), terms.eq(old.poison, new.poison)]);
                }
                let repeats = terms.all(conditions);
                for (lane, &repeated) in other.iter_mut().zip(&earlier.other) {
                    *lane = pick(terms, repeats, repeated, *lane);
                }
            }
        }
        if self.side == Side::Target {
            return other;
        }
        let stays_exact = self.choose(1, Origin::Inexact, Lifetime::Fixed);
        let either = |(exact, &other)| pick(self.terms(), stays_exact, exact, other);
        let result = exact.into_iter().zip(&other).map(either).collect();
        self.inexact.push(Inexact { instruction, signature, operands, other });
        result
    }
}
