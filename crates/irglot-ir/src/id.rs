//! The 32-bit ids of everything in the IR.

use std::fmt;
use std::num::NonZeroU32;

/// Every id has this bit, which lets an absent one take no more room. A source has far fewer of anything.
const PRESENT: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl $name {
            /// The id with this index. Its owner panics on an id that it did not hand out.
            #[inline]
            pub fn from_index(index: usize) -> Self {
                Self(PRESENT | index as u32)
            }

            /// A dense index from 0, for side tables.
            #[inline]
            pub fn index(self) -> usize {
                (self.0.get() ^ PRESENT.get()) as usize
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    )*};
}

ids! {
    /// An op of a module. Within one block, an earlier op has a lower id.
    OpId;
    /// A block of a module.
    BlockId;
    /// A region of a module.
    RegionId;
    /// An op result or block argument of a module.
    ValueId;
    /// A type of a context. Equal types have one id.
    TypeId;
    /// An attribute of a context. Equal attributes have one id.
    AttrId;
    /// A name of a context. Equal names have one id.
    NameId;
}

/// Declares a handle: an id with a reference to its owner, compared and hashed by the id.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($id:ident) in $field:ident: $owner:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a> {
            pub(crate) $field: &'a $owner,
            pub(crate) id: $id,
        }

        impl<'a> $name<'a> {
            /// The id, which has no lifetime.
            #[inline]
            pub fn id(self) -> $id {
                self.id
            }

            /// The owner.
            #[inline]
            pub fn $field(self) -> &'a $owner {
                self.$field
            }
        }

        impl PartialEq for $name<'_> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl Eq for $name<'_> {}

        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }

        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.id.fmt(f)
            }
        }
    };
}

/// Declares a list of ids that iterates as handles.
macro_rules! handle_list {
    ($(#[$doc:meta])* $name:ident of $item:ident($id:ident)) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name<'c> {
            pub(crate) context: &'c Context,
            pub(crate) ids: &'c [$id],
        }

        impl<'c> $name<'c> {
            /// The item at `index` of those not yet iterated.
            pub fn get(&self, index: usize) -> Option<$item<'c>> {
                self.ids.get(index).map(|&id| $item { context: self.context, id })
            }

            /// Whether no item is left.
            pub fn is_empty(&self) -> bool {
                self.ids.is_empty()
            }

            /// The ids of the items left.
            pub fn ids(&self) -> &'c [$id] {
                self.ids
            }
        }

        impl<'c> Iterator for $name<'c> {
            type Item = $item<'c>;

            #[inline]
            fn next(&mut self) -> Option<$item<'c>> {
                self.ids.split_off_first().map(|&id| $item { context: self.context, id })
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.ids.len(), Some(self.ids.len()))
            }
        }

        impl DoubleEndedIterator for $name<'_> {
            fn next_back(&mut self) -> Option<Self::Item> {
                self.ids.split_off_last().map(|&id| $item { context: self.context, id })
            }
        }

        impl ExactSizeIterator for $name<'_> {}
    };
}

pub(crate) use {handle, handle_list};
