//! An `async-start` of a computation with one `dot` has the short spelling `dot-start`, which is what prints.

use crate::grammar::{COMMON, fields_of};
use crate::{Attribute, Computation, Instruction, Module};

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
    pub(crate) fn folded_computations(&self) -> Vec<bool> {
        let mut is_folded = vec![false; self.computations().len()];
        for wrapper in self.instructions().filter_map(Instruction::folded_wrapper) {
            is_folded[wrapper.id().index()] = !wrapper.is_entry();
        }
        if is_folded.contains(&true) {
            let plain_callers = self.instructions().filter(|caller| caller.folded_wrapper().is_none());
            plain_callers
                .flat_map(Instruction::called_computations)
                .for_each(|callee| is_folded[callee.id().index()] = false);
        }
        is_folded
    }
}
