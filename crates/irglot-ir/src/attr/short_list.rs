//! The list in a kind of attribute that mostly has very few items.

use std::ops::Deref;

use smallvec::SmallVec;

/// A list that holds up to three items in place. It dereferences to a slice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShortList<T>(SmallVec<[T; 3]>);

impl<T> Deref for ShortList<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Copy> From<&[T]> for ShortList<T> {
    #[inline]
    fn from(items: &[T]) -> Self {
        Self(SmallVec::from_slice(items))
    }
}
