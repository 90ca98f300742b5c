//! An op with all that can be reached from it.

use std::ops::Deref;

use irglot_ir::{Block, Op, Region, Value, Values};

use super::OpView;
use crate::engine::Key;

/// An op with its regions, its place and the definitions of its operands. It dereferences to its [`OpView`], but
/// gives the IR's own values and blocks.
#[derive(Clone)]
pub struct OpInContext<'m>(pub(crate) OpView<'m>);

impl<'m> Deref for OpInContext<'m> {
    type Target = OpView<'m>;

    #[inline]
    fn deref(&self) -> &OpView<'m> {
        &self.0
    }
}

impl<'m> OpInContext<'m> {
    /// The op itself.
    #[inline]
    pub fn op(&self) -> Op<'m> {
        self.0.op
    }

    /// Another op, if it has a definition and the parts that this declares.
    pub fn view(&self, other: Op<'m>) -> Option<Self> {
        self.env().view(other)
    }

    /// The op whose region holds this one.
    #[inline]
    pub fn parent(&self) -> Option<Op<'m>> {
        self.op().parent()
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(&self) -> impl Iterator<Item = Op<'m>> + use<'m> {
        self.op().ancestors()
    }

    /// All operands.
    #[inline]
    pub fn operands(&self) -> Values<'m> {
        self.op().operands()
    }

    /// One operand, which must be there.
    #[inline]
    pub fn operand(&self, index: usize) -> Value<'m> {
        self.op().operand(index)
    }

    /// All results.
    #[inline]
    pub fn results(&self) -> Values<'m> {
        self.op().results()
    }

    /// One result, which must be there.
    #[inline]
    pub fn result(&self, index: usize) -> Value<'m> {
        self.op().result(index)
    }

    /// As [`OpView::values`].
    #[inline(always)]
    #[track_caller]
    pub fn values<'k>(&self, key: impl Into<Key<'k>>) -> Values<'m> {
        self.0.values(key).0
    }

    /// As [`OpView::value`].
    #[inline(always)]
    #[track_caller]
    pub fn value<'k>(&self, key: impl Into<Key<'k>>) -> Value<'m> {
        self.0.value(key).0
    }

    /// As [`OpView::optional_value`].
    #[inline(always)]
    #[track_caller]
    pub fn optional_value<'k>(&self, key: impl Into<Key<'k>>) -> Option<Value<'m>> {
        self.0.optional_value(key).map(|value| value.0)
    }

    /// All successors.
    pub fn successors(&self) -> impl ExactSizeIterator<Item = Block<'m>> + use<'m> {
        self.op().successors()
    }

    /// A group of successors.
    #[track_caller]
    pub fn successors_of<'k, K: Into<Key<'k>>>(
        &self,
        key: K,
    ) -> impl ExactSizeIterator<Item = Block<'m>> + use<'m, K> {
        self.0.successors_of(key).map(|successor| successor.0)
    }

    /// All regions.
    #[inline]
    pub fn regions(&self) -> impl ExactSizeIterator<Item = Region<'m>> + DoubleEndedIterator + use<'m> {
        self.op().regions()
    }

    /// One region.
    #[inline]
    pub fn region(&self, index: usize) -> Option<Region<'m>> {
        self.op().region(index)
    }

    /// The entry block of the first region.
    #[inline]
    pub fn body(&self) -> Option<Block<'m>> {
        self.op().body()
    }

    /// A region that is not variadic.
    ///
    /// # Panics
    /// If the key names no such region.
    #[inline(always)]
    #[track_caller]
    pub fn region_of<'k>(&self, key: impl Into<Key<'k>>) -> Region<'m> {
        self.regions_of(key).next().expect("the definition requires this region")
    }

    /// A group of regions.
    #[inline(always)]
    #[track_caller]
    pub fn regions_of<'k, K: Into<Key<'k>>>(
        &self,
        key: K,
    ) -> impl ExactSizeIterator<Item = Region<'m>> + use<'m, K> {
        self.regions_in(self.part(key))
    }
}
