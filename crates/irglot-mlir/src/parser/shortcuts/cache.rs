//! What was read before, by its spelling.
//!
//! A cache keeps a 128-bit fingerprint of each spelling in place of its text, which would be most of the
//! memory that a lookup waits for. The fingerprint is NH (Black and others, "UMAC", 1999) under keys that
//! are drawn anew in each process, so whatever two texts are, they share one with a chance of at most 2^-64.

use std::hash::{BuildHasher, RandomState};
use std::ops::Add;
use std::sync::LazyLock;

use irglot_syntax::marks;

use crate::lexical::{MASKS, wide_marks};

/// A full cache starts anew. Text without repeats then costs little memory, and what is in use stays
/// in the processor's own cache.
const MOST_ENTRIES: usize = 4 << 10;
const MOST_ITEMS: usize = 64 << 10;

const FIRST_SLOTS: usize = 32;

/// A type or a dictionary with a longer spelling is parsed each time.
const LONGEST_BRACKETED: usize = 512;

/// The longest text that has a fingerprint, in chunks of sixteen bytes.
const MOST_CHUNKS: usize = 128;

/// How many chunks can be [added](Key::beside) to a text.
const ADDED_CHUNKS: usize = 3;

/// Two words for each chunk.
static KEYS: LazyLock<[[u64; 2]; MOST_CHUNKS + ADDED_CHUNKS]> = LazyLock::new(|| {
    let random = RandomState::new();
    std::array::from_fn(|chunk| [0, 1].map(|half| random.hash_one(2 * chunk + half)))
});

/// Stands for a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Key(u64, u64);

impl Key {
    /// The first `len` bytes of `text`, unless they are too many or too near its end.
    #[inline(always)]
    pub fn of(text: &[u8], len: usize) -> Option<Self> {
        let (last, whole) = text.as_chunks().0.get(..=len / 16)?.split_last()?;
        let keys = KEYS[..MOST_CHUNKS].get(..=whole.len())?;
        let mut key =
            Self(len as u64, 0) + product(u128::from_le_bytes(*last) & MASKS[len % 16], keys[whole.len()]);
        for (chunk, &words) in whole.iter().zip(keys) {
            key = key + product(u128::from_le_bytes(*chunk), words);
        }
        Some(key)
    }

    /// What to add to a text's key to have it stand for `chunk` too. Each `PLACE` is for one purpose.
    #[inline(always)]
    pub fn beside<const PLACE: usize>(chunk: u128) -> Self {
        product(chunk, KEYS[MOST_CHUNKS + PLACE])
    }

    #[inline(always)]
    fn hash(self) -> u32 {
        let word = self.0 ^ self.1;
        (word >> 32) as u32 ^ word as u32
    }
}

impl Add for Key {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (low, carry) = self.0.overflowing_add(other.0);
        Self(low, self.1.wrapping_add(other.1).wrapping_add(carry.into()))
    }
}

#[inline(always)]
fn product(chunk: u128, [low, high]: [u64; 2]) -> Key {
    let product =
        u128::from((chunk as u64).wrapping_add(low)) * u128::from(((chunk >> 64) as u64).wrapping_add(high));
    Key(product as u64, (product >> 64) as u64)
}

/// For each key a value and a list of items.
pub(super) struct Cache<T, I = ()> {
    /// An open-addressed table that is at most half full. A slot is 0, or has the top of a key's hash
    /// above the index of its entry plus one.
    slots: Vec<u32>,
    entries: Vec<Entry<T>>,
    items: Vec<I>,
}

/// Where an entry is, until the next is inserted.
#[derive(Clone, Copy)]
pub(super) struct Place(usize);

/// The bits of a slot that are an index.
const INDEX: u32 = 2 * MOST_ENTRIES as u32 - 1;

/// Aligned, so that one seldom lies in two cache lines.
#[repr(align(32))]
struct Entry<T> {
    key: Key,
    value: T,
    first_item: u32,
    item_count: u32,
}

impl<T, I> Default for Cache<T, I> {
    fn default() -> Self {
        Self { slots: vec![0; FIRST_SLOTS], entries: Vec::new(), items: Vec::new() }
    }
}

impl<T, I: Copy> Cache<T, I> {
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<(&T, &[I])> {
        self.place_of(key).map(|place| self.at(place))
    }

    #[inline(always)]
    pub fn place_of(&self, key: Key) -> Option<Place> {
        let mut position = key.hash() as usize;
        loop {
            let slot = self.slots[position & (self.slots.len() - 1)];
            let index = ((slot & INDEX) as usize).wrapping_sub(1);
            let entry = self.entries.get(index)?;
            if slot ^ key.hash() <= INDEX && entry.key == key {
                return Some(Place(index));
            }
            position += 1;
        }
    }

    #[inline(always)]
    pub fn at(&self, Place(index): Place) -> (&T, &[I]) {
        let entry = &self.entries[index];
        let first = entry.first_item as usize;
        (&entry.value, &self.items[first..first + entry.item_count as usize])
    }

    /// Adds an entry for a key that has none.
    #[inline(never)]
    pub fn insert(&mut self, key: Key, value: T, items: &[I]) -> Place {
        if 2 * self.entries.len() >= self.slots.len() || self.items.len() >= MOST_ITEMS {
            self.make_room();
        }
        self.entries.push(Entry {
            key,
            value,
            first_item: self.items.len() as u32,
            item_count: items.len() as u32,
        });
        items.iter().for_each(|&item| self.items.push(item));
        self.enter(key, self.entries.len() - 1);
        Place(self.entries.len() - 1)
    }

    #[inline]
    fn enter(&mut self, key: Key, index: usize) {
        let (hash, mask) = (key.hash(), self.slots.len() - 1);
        let mut position = hash as usize;
        while self.slots[position & mask] != 0 {
            position += 1;
        }
        self.slots[position & mask] = hash & !INDEX | (index as u32 + 1);
    }

    #[cold]
    fn make_room(&mut self) {
        if self.entries.len() >= MOST_ENTRIES || self.items.len() >= MOST_ITEMS {
            self.slots.fill(0);
            self.entries.clear();
            self.items.clear();
        } else {
            self.slots = vec![0; 2 * self.slots.len()];
            (0..self.entries.len()).for_each(|index| self.enter(self.entries[index].key, index));
        }
    }
}

/// The length of `text` up to the `close` that pairs with its first `open`, if that comes soon.
///
/// Strings and arrows can mislead it. That does no harm to a cache: the text is a whole type or
/// dictionary if the same text was one before.
#[inline(always)]
pub(super) fn likely_bracketed_len(text: &[u8], open: u8, close: u8) -> Option<usize> {
    let chunk = text.first_chunk()?;
    let (opens, closes) = (wide_marks(chunk, |byte| byte == open), wide_marks(chunk, |byte| byte == close));
    let (first, second) = (opens.trailing_zeros(), (opens & opens.wrapping_sub(1)).trailing_zeros());
    match closes.trailing_zeros() {
        // Most are short, and have no brackets inside.
        end if (first < end) & (end < second) => Some(end as usize + 1),
        _ => nested_len(text, open, close),
    }
}

#[inline(never)]
fn nested_len(text: &[u8], open: u8, close: u8) -> Option<usize> {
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
    fn a_key_stands_for_just_its_bytes() {
        let key = |text: &[u8], after: u8| Key::of(&[text, &[after; 16]].concat(), text.len()).unwrap();
        let mut keys = Vec::new();
        for len in 0..70 {
            let zeros = vec![0; len];
            assert_eq!(key(&zeros, b'a'), key(&zeros, b'b'));
            keys.push(key(&zeros, 0));
            keys.extend((0..len).map(|at| key(&[&zeros[..at], &[1], &zeros[at + 1..]].concat(), 0)));
        }
        keys.sort_by_key(|key| (key.0, key.1));
        assert!(keys.windows(2).all(|pair| pair[0] != pair[1]));
        assert_eq!(Key::of(&[0; 20], 17), None);
        assert_eq!(Key::of(&[0; 17 * MOST_CHUNKS], 16 * MOST_CHUNKS), None);
    }

    #[test]
    fn a_full_cache_starts_anew() {
        let mut cache = Cache::default();
        let key = |number: usize| Key::of(&(number as u128).to_le_bytes(), 8).unwrap();
        (0..MOST_ENTRIES)
            .for_each(|number| _ = cache.insert(key(number), number, &[number; 3][..number % 4]));
        assert!((0..MOST_ENTRIES).all(|it| cache.find(key(it)) == Some((&it, &[it; 3][..it % 4]))));
        cache.insert(key(MOST_ENTRIES), 7, &[]);
        assert_eq!((cache.find(key(1)), cache.find(key(MOST_ENTRIES))), (None, Some((&7, &[][..]))));
    }
}
