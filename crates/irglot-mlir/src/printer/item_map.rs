//! A side table for types and attributes.

use irglot_ir::TypeOrAttr;

/// A value for some types and attributes, in arrays that their ids index.
#[derive(Clone)]
pub(super) struct ItemMap<T>([Vec<Option<T>>; 2]);

impl<T> Default for ItemMap<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

#[inline(always)]
fn place_of(item: TypeOrAttr) -> (usize, usize) {
    match item {
        TypeOrAttr::Type(id) => (0, id.index()),
        TypeOrAttr::Attr(id) => (1, id.index()),
    }
}

impl<T: Copy> ItemMap<T> {
    #[inline(always)]
    pub fn get(&self, item: TypeOrAttr) -> Option<T> {
        let (table, index) = place_of(item);
        *self.0[table].get(index)?
    }

    pub fn remove(&mut self, item: TypeOrAttr) {
        let (table, index) = place_of(item);
        self.0[table].get_mut(index).map(Option::take);
    }

    pub fn insert(&mut self, item: TypeOrAttr, value: T) {
        let (table, index) = place_of(item);
        if self.0[table].len() <= index {
            self.0[table].resize(index + 1, None);
        }
        self.0[table][index] = Some(value);
    }
}
