//! The owner of interned types, attributes and names.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::interner::Interner;
use crate::{Attr, AttrId, AttrKind, Attrs, NameId, Type, TypeId, TypeKind, Types};

/// Interns types, attributes and names, so that comparing two is comparing their ids.
///
/// It interns through `&self` and can be shared between threads. Ids and handles of different
/// contexts must not be mixed. The constructors are named `…_type` and `…_attr`.
#[derive(Default)]
pub struct Context {
    types: Interner<TypeKind, Extent>,
    attrs: Interner<AttrKind, Extent>,
    names: Interner<Box<str>>,
    serial: Serial,
}

struct Serial(u64);

impl Default for Serial {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A type or attribute that is part of another.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Type(TypeId),
    Attr(AttrId),
}

/// What a type or attribute amounts to with all its parts. Parts are shared, so it can be
/// exponentially larger than its text, and a parser must check this before anything recurses.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub size: u32,
    pub depth: u16,
    pub has_unknown: bool,
}

impl Extent {
    fn leaf(is_unknown: bool) -> Self {
        Self { size: 1, depth: 1, has_unknown: is_unknown }
    }

    /// With `is_shared`, parts print once under an alias, so only the largest one counts.
    fn include(&mut self, part: Extent, is_shared: bool) {
        self.size = if is_shared { self.size.max(part.size) } else { self.size.saturating_add(part.size) };
        self.depth = self.depth.max(part.depth.saturating_add(1));
        self.has_unknown |= part.has_unknown;
    }
}

impl Context {
    /// An empty context.
    pub fn new() -> Self {
        Self::default()
    }

    /// A number above zero that no other context in this process has, for caches that outlive it.
    #[inline]
    pub fn serial(&self) -> u64 {
        self.serial.0
    }

    /// The id of `name`.
    pub fn name_id(&self, name: &str) -> NameId {
        NameId::from_index(self.names.intern::<_, str>(name, |name| (name.into(), ())))
    }

    /// The name with this id.
    #[inline]
    pub fn name(&self, id: NameId) -> &str {
        self.names.get(id.index())
    }

    /// The type with this id.
    #[inline]
    pub fn ty(&self, id: TypeId) -> Type<'_> {
        Type { context: self, id }
    }

    /// The attribute with this id.
    #[inline]
    pub fn attr(&self, id: AttrId) -> Attr<'_> {
        Attr { context: self, id }
    }

    /// The types with these ids.
    pub fn types<'c>(&'c self, ids: &'c [TypeId]) -> Types<'c> {
        Types { context: self, ids }
    }

    /// The attributes with these ids.
    pub fn attrs<'c>(&'c self, ids: &'c [AttrId]) -> Attrs<'c> {
        Attrs { context: self, ids }
    }

    /// The type of this kind.
    pub fn intern_type(&self, kind: TypeKind) -> Type<'_> {
        let index = self.types.intern::<_, TypeKind>(kind, |kind| {
            let mut extent = Extent::leaf(matches!(kind, TypeKind::Opaque { .. } | TypeKind::Unknown));
            kind.for_each_part(|part| extent.include(self.extent(part), false));
            (kind, extent)
        });
        self.ty(TypeId::from_index(index))
    }

    /// The attribute of this kind, which must keep the invariants that [`AttrKind`] states.
    pub fn intern_attr(&self, kind: AttrKind) -> Attr<'_> {
        let index = self.attrs.intern::<_, AttrKind>(kind, |kind| {
            let mut extent = Extent::leaf(matches!(kind, AttrKind::Opaque { .. }));
            let is_shared = matches!(kind, AttrKind::Location(_) | AttrKind::Dialect { .. });
            kind.for_each_part(|part| extent.include(self.extent(part), is_shared));
            (kind, extent)
        });
        self.attr(AttrId::from_index(index))
    }

    #[inline]
    pub(crate) fn type_kind(&self, id: TypeId) -> &TypeKind {
        self.types.get(id.index())
    }

    #[inline]
    pub(crate) fn attr_kind(&self, id: AttrId) -> &AttrKind {
        self.attrs.get(id.index())
    }

    pub(crate) fn extent(&self, part: Part) -> Extent {
        match part {
            Part::Type(id) => *self.types.facts(id.index()),
            Part::Attr(id) => *self.attrs.facts(id.index()),
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_types_are_one_and_know_their_extent() {
        let context = Context::new();
        let mut ty = context.integer_type(1);
        assert_eq!(ty, context.integer_type(1));
        for _ in 0..10 {
            ty = context.tuple_type([ty, ty]);
        }
        assert_eq!((ty.depth(), ty.expanded_size(), ty.has_unknown_part()), (11, 2047, false));
        assert!(context.tuple_type([ty, context.unknown_type()]).has_unknown_part());
    }
}
