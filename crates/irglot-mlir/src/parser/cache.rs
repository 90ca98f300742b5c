//! What was read before, by its spelling.

use std::hash::{BuildHasher, Hasher};
use std::ops::{Index, Range};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use irglot_syntax::marks;

/// A full cache drops what it was not asked for, so that text without repeats costs little memory.
const MOST_ENTRIES: usize = 12 << 10;
const MOST_KEY_BYTES: usize = 2 << 20;

/// A type or a dictionary with a longer spelling is parsed each time.
const LONGEST_BRACKETED: usize = 512;

pub(super) struct Cache<T> {
    entries: Vec<Entry<T>>,
    /// Indexes into `entries`.
    table: HashTable<u32>,
    /// The entries' keys, one after the other.
    keys: Vec<u8>,
    hasher: RandomState,
}

struct Entry<T> {
    hash: u64,
    key: Range<u32>,
    was_found: bool,
    value: T,
}

impl<T> Entry<T> {
    #[inline]
    fn key_range(&self) -> Range<usize> {
        self.key.start as usize..self.key.end as usize
    }
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            table: HashTable::new(),
            keys: Vec::new(),
            hasher: RandomState::default(),
        }
    }
}

impl<T> Index<usize> for Cache<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.entries[index].value
    }
}

impl<T> Cache<T> {
    /// The index of the entry for `key`, which holds until the next insertion.
    #[inline]
    pub fn find(&mut self, hash: u64, key: &[u8]) -> Option<usize> {
        let is_wanted = |&index: &u32| {
            let entry = &self.entries[index as usize];
            entry.hash == hash && self.keys[entry.key_range()] == *key
        };
        let index = *self.table.find(hash, is_wanted)? as usize;
        self.entries[index].was_found = true;
        Some(index)
    }

    /// Adds an entry for a key that has none.
    pub fn insert(&mut self, hash: u64, key: &[u8], value: T) {
        if self.is_over(MOST_ENTRIES, MOST_KEY_BYTES) {
            self.drop_unused();
        }
        let start = self.keys.len() as u32;
        self.keys.extend_from_slice(key);
        self.table.insert_unique(hash, self.entries.len() as u32, |&index| self.entries[index as usize].hash);
        self.entries.push(Entry { hash, key: start..self.keys.len() as u32, was_found: false, value });
    }

    /// The hash that [`find`](Self::find) and [`insert`](Self::insert) take with `key`.
    #[inline]
    pub fn hash(&self, key: &[u8]) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(key);
        hasher.finish()
    }

    fn is_over(&self, entries: usize, key_bytes: usize) -> bool {
        self.entries.len() >= entries || self.keys.len() >= key_bytes
    }

    /// Keeps the entries that were found since the last time, as far as they leave room for others.
    #[cold]
    fn drop_unused(&mut self) {
        let (keys, mut kept, mut end) = (&mut self.keys, 0, 0);
        self.entries.retain_mut(|entry| {
            let has_room = kept < MOST_ENTRIES / 4 * 3 && end < MOST_KEY_BYTES / 4 * 3;
            let is_kept = std::mem::take(&mut entry.was_found) && has_room;
            if is_kept {
                keys.copy_within(entry.key_range(), end);
                entry.key = end as u32..(end + entry.key.len()) as u32;
                (kept, end) = (kept + 1, entry.key.end as usize);
            }
            is_kept
        });
        keys.truncate(end);
        self.table.clear();
        for (index, entry) in self.entries.iter().enumerate() {
            self.table.insert_unique(entry.hash, index as u32, |&index| self.entries[index as usize].hash);
        }
    }
}

/// The length of `text` up to the `close` that pairs with its first `open`, if that comes soon.
///
/// Strings and arrows can mislead it. That does no harm to a cache: the text is a whole type or
/// dictionary if the same text was one before.
#[inline]
pub(super) fn likely_bracketed_len(text: &[u8], open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    for (index, chunk) in text[..text.len().min(LONGEST_BRACKETED)].as_chunks::<16>().0.iter().enumerate() {
        let mut brackets = marks(chunk, |byte| (byte == open) | (byte == close));
        while brackets != 0 {
            let lane = brackets.trailing_zeros() as usize;
            depth += if chunk[lane] == open { 1 } else { -1 };
            if depth == 0 {
                return Some(16 * index + lane + 1);
            }
            brackets &= brackets - 1;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_keeps_what_is_in_use() {
        let mut cache = Cache::default();
        cache.insert(cache.hash(b"early"), b"early", usize::MAX);
        let get =
            |cache: &mut Cache<usize>, key: &[u8]| cache.find(cache.hash(key), key).map(|index| cache[index]);
        for number in 0..3 * MOST_ENTRIES {
            let key = number.to_string();
            cache.insert(cache.hash(key.as_bytes()), key.as_bytes(), number);
            if number % 100 == 0 {
                assert_eq!(get(&mut cache, b"early"), Some(usize::MAX));
                assert_eq!(get(&mut cache, key.as_bytes()), Some(number));
            }
        }
        assert!(cache.entries.len() <= MOST_ENTRIES);
        assert_eq!(get(&mut cache, b"1"), None);
    }
}
