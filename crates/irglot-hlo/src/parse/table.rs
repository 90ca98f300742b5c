//! A map from pieces of the source.

use hashbrown::HashTable;
use irglot_syntax::Span;

use super::scope::{NameHasher, spread};

/// Each key is kept with its hash, so that neither growing nor a miss reads text that has left the CPU's caches.
pub(super) struct Table<'s, V> {
    text: &'s [u8],
    hasher: NameHasher,
    entries: HashTable<(u32, Span, V)>,
}

impl<'s, V: Copy> Table<'s, V> {
    pub fn new(text: &'s str) -> Self {
        Self { text: text.as_bytes(), hasher: NameHasher::default(), entries: HashTable::new() }
    }

    #[inline]
    pub fn get(&self, key: &[u8]) -> Option<V> {
        let hash = self.hasher.hash(key);
        let is_it = |&(own, span, _): &(u32, Span, V)| own == hash && self.text[span.range()] == *key;
        self.entries.find(spread(hash), is_it).map(|&(.., value)| value)
    }

    /// Gives the value that the text at `span` had before.
    pub fn insert(&mut self, span: Span, value: V) -> Option<V> {
        let key = &self.text[span.range()];
        let hash = self.hasher.hash(key);
        let is_it = |&(own, span, _): &(u32, Span, V)| own == hash && self.text[span.range()] == *key;
        let entry =
            self.entries.entry(spread(hash), is_it, |&(own, ..)| spread(own)).or_insert((hash, span, value));
        let (_, first, earlier) = std::mem::replace(entry.into_mut(), (hash, span, value));
        (first != span).then_some(earlier)
    }
}
