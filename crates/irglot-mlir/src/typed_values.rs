//! Values and blocks as an op's signature shows them.
//!
//! The outcome of a signature rule or of a printing hook is reused for every op with the same signature, so they get
//! these in place of the IR's own handles, from which all of the module could be reached.

use std::ops::Range;

use irglot_ir::{Block, Type, Value, Values};

/// A value of which only the type can be asked. A [`Printer`](crate::Printer) can write its name.
#[derive(Clone, Copy)]
pub struct TypedValue<'m>(pub(crate) Value<'m>);

/// A list of [`TypedValue`]s.
#[derive(Clone)]
pub struct TypedValues<'m>(pub(crate) Values<'m>);

/// A block of which nothing can be asked. A [`Printer`](crate::Printer) can write its name.
#[derive(Clone, Copy)]
pub struct Successor<'m>(pub(crate) Block<'m>);

impl<'m> TypedValue<'m> {
    /// The type.
    #[inline]
    pub fn ty(self) -> Type<'m> {
        self.0.ty()
    }
}

impl<'m> TypedValues<'m> {
    /// The value at `index` of those not yet iterated.
    #[inline]
    pub fn get(&self, index: usize) -> Option<TypedValue<'m>> {
        self.0.get(index).map(TypedValue)
    }

    /// The values in `range`, as far as there are any.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Self {
        Self(self.0.slice(range))
    }

    /// Whether no value is left.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The types of the values.
    #[inline]
    pub fn types(&self) -> impl ExactSizeIterator<Item = Type<'m>> + DoubleEndedIterator + Clone + use<'m> {
        self.0.types()
    }
}

impl<'m> Iterator for TypedValues<'m> {
    type Item = TypedValue<'m>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(TypedValue)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.0.nth(skipped).map(TypedValue)
    }
}

impl DoubleEndedIterator for TypedValues<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back().map(TypedValue)
    }
}

impl ExactSizeIterator for TypedValues<'_> {}

impl<'m> From<Value<'m>> for TypedValue<'m> {
    #[inline]
    fn from(value: Value<'m>) -> Self {
        Self(value)
    }
}

impl<'m> From<Values<'m>> for TypedValues<'m> {
    #[inline]
    fn from(values: Values<'m>) -> Self {
        Self(values)
    }
}

impl<'m> From<Block<'m>> for Successor<'m> {
    #[inline]
    fn from(block: Block<'m>) -> Self {
        Self(block)
    }
}
