//! What XLA's verifier lets pass in one instruction, though it cannot be what was meant.

use irglot_shapes::{Result, require};

use super::rule::Rule;
use crate::{Attribute, ElementType, Opcode, Shape};

impl Rule<'_> {
    /// For an instruction that has passed [`check`](Self::check).
    pub(super) fn doubts(&self) -> Result<()> {
        use Opcode::*;
        match self.opcode {
            DynamicReshape => (1..self.operands.len())
                .try_for_each(|index| self.require_operand(index, &Shape::scalar(ElementType::S32)))?,
            RaggedAllToAll | RaggedDot => drop(self.indices(2)?),
            CollectiveBroadcast if self.attributes.flag("has_dynamic_root") => {
                require!(self.operands.len() >= 2, "a dynamic root is one more operand after the data")
            }
            Map => {
                let rank = self.written_array()?.rank() as i64;
                let is_all = self.integers("dimensions").iter().copied().eq(0..rank);
                require!(is_all, "`dimensions` must list all dimensions in order");
            }
            _ => {}
        }
        if let (Convolution | Dot | DotGeneral | RaggedDot | ScaledDot, Some(Attribute::Words(precisions))) =
            (self.opcode, self.attributes.get("operand_precision"))
        {
            let count = precisions.len();
            require!(count == 2 || count == self.operands.len(), "`operand_precision` has {count} entries");
        }
        Ok(())
    }
}
