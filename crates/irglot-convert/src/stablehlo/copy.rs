//! Copies ops of another module that has the same context.

use irglot_ir::{Attr, NewOp, Op, RegionId, Type};

use super::{Builder, Tensor};

impl<'b> Builder<'b> {
    /// Says that the next ops come from this one.
    pub fn move_to_op(&self, op: Op<'b>) {
        self.place.set((op.span(), op.location()));
    }

    /// The copy of a value, which is missing if the value is used before it is defined.
    pub fn present(&'b self, copy: Option<Tensor<'b>>, ty: Type<'b>) -> Tensor<'b> {
        self.checked(copy.ok_or("a value is used before it is defined"), || self.parameter(ty))
    }

    pub fn empty_region(&self) -> RegionId {
        self.module.borrow_mut().add_region()
    }

    /// An op like `op`, with these parts. `changes` replace its properties of the same names.
    pub fn copy(
        &'b self,
        op: Op<'b>,
        operands: &[Tensor<'b>],
        types: &[Type<'b>],
        changes: &[(&'b str, Attr<'b>)],
        regions: &[RegionId],
    ) -> Vec<Tensor<'b>> {
        let kept = op.properties().filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
        let properties = match changes {
            [] => op.properties_attr(),
            _ => Some(self.context().dictionary_attr(kept.chain(changes.iter().copied()))),
        };
        // A sharding has an entry for each result, and is only a hint.
        let fits = |name: &str| types.len() == op.results().len() || !name.ends_with(".sharding");
        let attributes = op
            .attributes_attr()
            .map(|_| self.context().dictionary_attr(op.attributes().filter(|(name, _)| fits(name))));
        self.move_to_op(op);
        let new = NewOp::new(op.name_id())
            .properties(properties.map(Attr::id))
            .attributes(attributes.map(Attr::id));
        self.insert(new, operands, types, regions)
    }
}
