//! An `async-start` of a computation with one `dot` has the short spelling `dot-start`, which is what prints.

use crate::grammar::{COMMON, fields_of};
use crate::opcode::Operation;
use crate::{Attribute, Attributes, Computation, Instruction, Module, Opcode, Shape};

/// The opcodes that have a `-start` and a `-done` of their own.
const OWN_FORMS: [(Opcode, Opcode); 4] = [
    (Opcode::AllGather, Opcode::AllGatherStart),
    (Opcode::AllReduce, Opcode::AllReduceStart),
    (Opcode::CollectivePermute, Opcode::CollectivePermuteStart),
    (Opcode::Copy, Opcode::CopyStart),
];

/// Whether the shape is `((operands…), result, …)`, and no opcode's own `-start` could have it.
fn is_only_async(wrapped: Opcode, shape: &Shape) -> bool {
    let Some([operands, result, ..]) = shape.members() else { return false };
    operands.members().is_some_and(|members| {
        wrapped == Opcode::AllReduce || (members.len() == 1 && operands.depth() > result.depth())
    })
}

impl Operation {
    /// Whether the `-start` and the `-done` of an opcode are opcodes too.
    fn has_own_forms(wrapped: Opcode) -> bool {
        OWN_FORMS.iter().any(|&(own, _)| own == wrapped)
    }

    /// XLA prints an `async-start` of a `copy` as `copy-start`, which is also an opcode. The shape tells them apart.
    pub(crate) fn with_shape(self, shape: &Shape) -> Self {
        match OWN_FORMS
            .iter()
            .find(|&&(wrapped, start)| start == self.opcode && is_only_async(wrapped, shape))
        {
            Some(&(wrapped, _)) => Self { opcode: Opcode::AsyncStart, wrapped: Some(wrapped) },
            None => self,
        }
    }

    /// The same for `copy-done`, which is told by its operand.
    pub(crate) fn with_operand(self, operand: Instruction<'_>) -> Self {
        let is_ended = |&&(wrapped, start): &&(Opcode, Opcode)| {
            start.done() == Some(self.opcode)
                && operand.opcode() != start
                && is_only_async(wrapped, operand.shape())
        };
        match OWN_FORMS.iter().find(is_ended) {
            Some(&(wrapped, _)) => Self { opcode: Opcode::AsyncDone, wrapped: Some(wrapped) },
            None => self,
        }
    }

    /// Whether its meaning depends on [`with_operand`](Self::with_operand).
    pub(crate) fn is_own_end(self) -> bool {
        OWN_FORMS.iter().any(|(_, start)| start.done() == Some(self.opcode))
    }
}

impl Computation<'_> {
    /// The opcode of the short spelling for a start of this computation, if that reads back as the same program.
    pub(crate) fn short_spelling(self, shape: Option<&Shape>, attributes: &Attributes) -> Option<Opcode> {
        const ALIASING: &str = "output_to_operand_aliasing";
        let root = self.root().filter(|_| self.data().is_one_instruction)?;
        let opcode = root.opcode();
        let has_spelling = opcode.has_async_spelling()
            || (Operation::has_own_forms(opcode) && is_only_async(opcode, shape?));
        // The start's aliases would read as those of what it wraps.
        let has_clash =
            attributes.get(ALIASING).is_some() && opcode.fields().iter().any(|it| it.name == ALIASING);
        let takes_all = opcode == Opcode::Parameter || root.operands().eq(self.parameters());
        (has_spelling && takes_all && !has_clash).then_some(opcode)
    }
}

impl<'m> Instruction<'m> {
    fn folded_wrapper(self) -> Option<Computation<'m>> {
        self.wrapped_opcode().and(self.wrapper())
    }

    /// The attributes of the short spelling, if it is written in the long one: its own, and those of what it wraps.
    pub(crate) fn folded_attributes(self) -> Option<Vec<(&'static str, &'m Attribute)>> {
        let (root, mut folded) = (self.folded_wrapper()?.root()?, Vec::new());
        for field in fields_of(self.data().operation).into_iter().flatten() {
            let of_start = self.attributes().get(field.name).filter(|_| field.name != "calls");
            let is_inherited = matches!(field.name, "sharding" | "frontend_attributes")
                || !COMMON.iter().any(|common| common.name == field.name);
            if let Some(value) = of_start.or(root.attributes().get(field.name).filter(|_| is_inherited))
                && !folded.iter().any(|(name, _)| *name == field.name)
            {
                folded.push((field.name, value));
            }
        }
        Some(folded)
    }
}

impl Module {
    /// By computation: whether it prints as part of a `dot-start` or the like, and nowhere else.
    /// `callers` has at least the instructions that name a computation.
    pub(crate) fn folded_computations<'m>(
        &'m self,
        callers: impl Iterator<Item = Instruction<'m>> + Clone,
    ) -> Vec<bool> {
        let mut is_folded = vec![false; self.computations().len()];
        for wrapper in callers.clone().filter_map(Instruction::folded_wrapper) {
            is_folded[wrapper.id().index()] = !wrapper.is_entry();
        }
        if is_folded.contains(&true) {
            let plain_callers = callers.filter(|caller| caller.folded_wrapper().is_none());
            plain_callers
                .flat_map(Instruction::called_computations)
                .for_each(|callee| is_folded[callee.id().index()] = false);
        }
        is_folded
    }
}
