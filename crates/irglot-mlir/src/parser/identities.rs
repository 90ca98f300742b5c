//! The attributes and types that a number or a name identifies throughout a file.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::HashMap;
use irglot_ir::{AttrId, TypeId};
use irglot_syntax::Span;

/// What each key has stood for first, and where.
pub(super) struct Firsts<K, V> {
    by_key: HashMap<K, (V, Span)>,
    /// While all keys stand for one thing, as the `distinct` numbers of debug info do, they are merely listed.
    alike: Vec<(K, Span)>,
    first_value: Option<V>,
    /// Whether a key has stood for two things.
    has_conflict: bool,
}

#[derive(Default)]
pub(super) struct Identities {
    pub distinct_attrs: Firsts<u64, AttrId>,
    pub named_types: Firsts<AttrId, TypeId>,
}

impl<K, V> Default for Firsts<K, V> {
    fn default() -> Self {
        Self { by_key: HashMap::default(), alike: Vec::new(), first_value: None, has_conflict: false }
    }
}

impl<K: Eq + Hash, V: Copy + Eq> Firsts<K, V> {
    /// Notes that `key` stands for `value` at `span`, and gives what it has stood for first.
    pub fn first(&mut self, key: K, value: V, span: Span) -> (V, Span) {
        let first_value = *self.first_value.get_or_insert(value);
        if self.by_key.is_empty() && first_value == value {
            self.alike.push((key, span));
            return (value, span);
        }
        for (key, span) in std::mem::take(&mut self.alike) {
            self.enter(key, first_value, span);
        }
        self.enter(key, value, span)
    }

    fn enter(&mut self, key: K, value: V, span: Span) -> (V, Span) {
        match self.by_key.entry(key) {
            Entry::Vacant(new) => *new.insert((value, span)),
            Entry::Occupied(known) => {
                let first = known.into_mut();
                self.has_conflict |= first.0 != value;
                first.1 = first.1.min(span);
                *first
            }
        }
    }

    fn absorb(&mut self, other: Self) -> bool {
        let is_empty = other.first_value.is_none();
        other.by_key.into_iter().for_each(|(key, (value, span))| _ = self.first(key, value, span));
        if let Some(value) = other.first_value {
            other.alike.into_iter().for_each(|(key, span)| _ = self.first(key, value, span));
        }
        is_empty || !(self.has_conflict || other.has_conflict)
    }
}

impl Identities {
    /// Adds those that another thread has met. With `false`, the outcome may depend on which thread read what.
    #[must_use]
    pub fn absorb(&mut self, other: Self) -> bool {
        self.distinct_attrs.absorb(other.distinct_attrs) & self.named_types.absorb(other.named_types)
    }
}
