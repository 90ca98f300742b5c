//! Questions about values, and lists of them.

use std::ops::Range;

use irglot_syntax::Span;

use super::ValueData;
use crate::id::handle;
use crate::{Attr, Block, Module, Op, Type, TypeId, ValueId};

handle! {
    /// The result of an op, or the argument of a block.
    Value(ValueId) in module: Module
}

impl<'m> Value<'m> {
    #[inline]
    fn data(self) -> &'m ValueData {
        &self.module.values[self.id.index()]
    }

    /// The type.
    #[inline]
    pub fn ty(self) -> Type<'m> {
        self.module.context.ty(self.data().ty)
    }

    /// The id of the type.
    #[inline]
    pub fn type_id(self) -> TypeId {
        self.data().ty
    }

    /// The op that the value is a result of.
    #[inline]
    pub fn defining_op(self) -> Option<Op<'m>> {
        self.data().owner.op().map(|id| self.module.op(id))
    }

    /// The block that the value is an argument of.
    #[inline]
    pub fn argument_of(self) -> Option<Block<'m>> {
        self.data().owner.block().map(|id| self.module.block(id))
    }

    /// The block in which the value is defined. Only a name that was never defined has none.
    #[inline]
    pub fn block(self) -> Option<Block<'m>> {
        self.defining_op().map(Op::block).or_else(|| self.argument_of())
    }

    /// Its position among its op's results or its block's arguments.
    #[inline]
    pub fn index(self) -> usize {
        let siblings = match (self.defining_op(), self.argument_of()) {
            (Some(op), _) => op.data().results,
            (_, Some(block)) => block.data().arguments,
            _ => return 0,
        };
        self.id.index().saturating_sub(siblings.start as usize)
    }

    /// Where its name is defined; empty for a value without a name.
    #[inline]
    pub fn span(self) -> Span {
        self.data().span
    }

    /// Its name as it is written, such as `%x`. The results of a group `%x:2` share one.
    pub fn name(self) -> &'m str {
        self.module.source.slice(self.span())
    }

    /// The place in the program that the value came from, if the text gives one.
    pub fn location(self) -> Option<Attr<'m>> {
        if let Some(op) = self.defining_op() {
            return op.location();
        }
        let locations = &self.module.argument_locations;
        let index = locations.binary_search_by_key(&self.id, |&(value, _)| value).ok()?;
        Some(self.module.context.attr(locations[index].1))
    }
}

/// A list of values: operands, results or arguments.
#[derive(Clone)]
pub struct Values<'m> {
    module: &'m Module,
    /// Positions in `list` or, without one, the indexes of the values themselves.
    positions: Range<usize>,
    list: Option<&'m [ValueId]>,
}

impl<'m> Values<'m> {
    /// The values with these ids.
    #[inline]
    pub fn listed(module: &'m Module, list: &'m [ValueId]) -> Self {
        Self { module, positions: 0..list.len(), list: Some(list) }
    }

    #[inline]
    pub(super) fn consecutive(module: &'m Module, indexes: Range<usize>) -> Self {
        Self { module, positions: indexes, list: None }
    }

    #[inline]
    fn at(&self, position: usize) -> Value<'m> {
        self.module.value(self.list.map_or_else(|| ValueId::from_index(position), |list| list[position]))
    }

    /// The value at `index` of those not yet iterated.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value<'m>> {
        self.positions.clone().nth(index).map(|position| self.at(position))
    }

    /// The values in `range`, as far as there are any.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Values<'m> {
        let position = |index: usize| self.positions.start + index.min(self.positions.len());
        Self { positions: position(range.start)..position(range.end.max(range.start)), ..*self }
    }

    /// Whether no value is left.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// The types of the values.
    #[inline]
    pub fn types(&self) -> impl ExactSizeIterator<Item = Type<'m>> + DoubleEndedIterator + Clone + use<'m> {
        self.clone().map(Value::ty)
    }
}

impl<'m> Iterator for Values<'m> {
    type Item = Value<'m>;

    #[inline]
    fn next(&mut self) -> Option<Value<'m>> {
        self.positions.next().map(|position| self.at(position))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }

    fn nth(&mut self, skipped: usize) -> Option<Value<'m>> {
        self.positions.nth(skipped).map(|position| self.at(position))
    }
}

impl DoubleEndedIterator for Values<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.positions.next_back().map(|position| self.at(position))
    }
}

impl ExactSizeIterator for Values<'_> {}
