//! Interns attributes that are most likely new, without waiting for each.

use crate::{Attr, AttrId, AttrKind, Context};

/// Attributes that have their ids already, and are looked up later.
///
/// To look up a new attribute is mostly to wait for memory that another core has written. Here that is fetched
/// meanwhile. If one of them proves not to be new, it has two ids, and all that was made of them must be dropped.
#[doc(hidden)]
pub struct NewAttrs<'c> {
    context: &'c Context,
    unconfirmed: Vec<AttrId>,
}

impl<'c> NewAttrs<'c> {
    /// None so far.
    pub fn new(context: &'c Context) -> Self {
        Self { context, unconfirmed: Vec::new() }
    }

    /// The attribute of this kind, if it is new.
    #[inline(always)]
    pub fn add(&mut self, kind: AttrKind) -> Attr<'c> {
        let id = self.context.presume_attr(kind);
        self.unconfirmed.push(id);
        self.context.attr(id)
    }

    /// Whether all since the last call were new. Those are then as any other attribute.
    #[must_use]
    pub fn confirm(&mut self) -> bool {
        self.unconfirmed.drain(..).all(|id| self.context.confirm_attr(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_attribute_is_confirmed() {
        let context = Context::new();
        let (mut new, kind) = (NewAttrs::new(&context), AttrKind::Type(context.index_type().id()));
        let first = new.add(kind.clone());
        assert!(new.confirm());
        assert_eq!(context.intern_attr(kind.clone()), first);
        new.add(kind.clone());
        assert!(!new.confirm());
        assert_eq!(context.intern_attr(kind), first);
    }
}
