//! A view of named attributes.

use std::cmp::Ordering;

use crate::{Attr, AttrId, Context, NameId};

/// The order of entries. Most names differ at once, which a loop sees sooner than a call would return.
#[inline]
pub(crate) fn name_order(one: &str, other: &str) -> Ordering {
    one.bytes().cmp(other.bytes())
}

/// Named attributes. As an iterator it gives them sorted by name.
#[derive(Clone)]
pub struct Dictionary<'c> {
    pub(crate) context: &'c Context,
    pub(crate) entries: &'c [(NameId, AttrId)],
}

impl<'c> Dictionary<'c> {
    /// The dictionary attribute `id`, or an empty dictionary without one.
    #[inline]
    pub fn of(context: &'c Context, id: Option<AttrId>) -> Self {
        id.and_then(|id| context.attr(id).as_dictionary()).unwrap_or(Self { context, entries: &[] })
    }

    /// The attribute called `name`.
    pub fn get(&self, name: &str) -> Option<Attr<'c>> {
        // Most names differ in length, which a scan sees without comparing their text.
        let found = match self.entries.len() {
            ..=24 => self.entries.iter().position(|&(key, _)| self.context.name(key) == name),
            _ => self.entries.binary_search_by(|&(key, _)| name_order(self.context.name(key), name)).ok(),
        };
        found.map(|index| self.context.attr(self.entries[index].1))
    }

    /// Whether no entry is left.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The ids of the entries left.
    pub fn ids(&self) -> &'c [(NameId, AttrId)] {
        self.entries
    }
}

impl<'c> Iterator for Dictionary<'c> {
    type Item = (&'c str, Attr<'c>);

    fn next(&mut self) -> Option<Self::Item> {
        let &(name, value) = self.entries.split_off_first()?;
        Some((self.context.name(name), self.context.attr(value)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.entries.len(), Some(self.entries.len()))
    }
}

impl ExactSizeIterator for Dictionary<'_> {}
