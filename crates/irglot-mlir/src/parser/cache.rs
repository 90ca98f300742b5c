//! What was read before, by its spelling.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use irglot_syntax::marks;

/// A full cache starts anew. Text without repeats then costs little memory, and what is in use stays
/// in the processor's own cache.
const MOST_ENTRIES: usize = 4 << 10;
const MOST_CHUNKS: usize = 128 << 10;

const FIRST_SLOTS: usize = 32;

/// A name, a type or a dictionary with a longer spelling is parsed each time.
pub(super) const LONGEST_SPELLING: usize = 512;

type Chunk = [u8; 16];

/// For each length, the bits of that many bytes.
pub(super) static MASKS: [u128; 17] = {
    let mut masks = [0; 17];
    let mut len = 1;
    while len <= 16 {
        masks[len] = u128::MAX >> (128 - 8 * len);
        len += 1;
    }
    masks
};

/// A text that is hashed and compared a chunk at a time. Zeros fill its last chunk, so it may not end in one.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    whole: &'a [Chunk],
    last: u128,
}

impl<'a> Key<'a> {
    /// A key that is this far from the end of its text is not too near.
    pub const PADDING: usize = size_of::<Chunk>();

    /// The first `len` bytes of `text`, unless they are too near its end.
    #[inline(always)]
    pub fn of(text: &'a [u8], len: usize) -> Option<Self> {
        let (last, whole) = text.as_chunks().0.get(..=len / 16)?.split_last()?;
        Some(Self { whole, last: u128::from_le_bytes(*last) & MASKS[len % 16] })
    }

    /// All of `text` but its last [`PADDING`](Self::PADDING) bytes.
    #[inline(always)]
    pub fn of_padded(text: &'a [u8]) -> Option<Self> {
        Self::of(text, text.len().checked_sub(Self::PADDING)?)
    }

    /// The chunks are mixed apart from each other, as a lookup waits for the whole chain of steps.
    #[inline(always)]
    fn hash(self, [mut low, high]: [u64; 2]) -> u32 {
        let mut mix = |chunk: u128| {
            low = low.wrapping_add(high);
            let product = u128::from(chunk as u64 ^ low) * u128::from((chunk >> 64) as u64 ^ high);
            product as u64 ^ (product >> 64) as u64
        };
        let last = mix(self.last);
        let sum = self.whole.iter().fold(last, |sum, chunk| sum.wrapping_add(mix(u128::from_le_bytes(*chunk))));
        (sum >> 32) as u32 ^ sum as u32
    }
}

/// Numbers keys in the order they are added. All caches share its code.
struct Keys {
    /// An open-addressed table that is at most half full. A slot is 0, or has 16 bits of a key's hash
    /// above its number plus one.
    slots: Vec<u32>,
    /// Where the chunks of each key start, and at the end where the last key's end.
    starts: Vec<u32>,
    chunks: Vec<Chunk>,
    seeds: [u64; 2],
}

/// The hash of a key that a cache lacks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vacancy(u32);

impl Keys {
    fn new() -> Self {
        let seeds = [0, 1].map(|index| RandomState::default().hash_one(index));
        Self { slots: vec![0; FIRST_SLOTS], starts: vec![0], chunks: Vec::new(), seeds }
    }

    #[inline(always)]
    fn get(&self, number: usize) -> Option<Key<'_>> {
        let &[start, end] = self.starts.get(number..)?.first_chunk()?;
        let (last, whole) = self.chunks.get(start as usize..end as usize)?.split_last()?;
        Some(Key { whole, last: u128::from_le_bytes(*last) })
    }

    #[inline(never)]
    fn find(&self, key: Key<'_>) -> Result<usize, Vacancy> {
        let is_wanted = |own: Key<'_>| {
            own.last == key.last
                && own.whole.len() == key.whole.len()
                && own.whole.iter().zip(key.whole).all(|(own, other)| own == other)
        };
        let hash = key.hash(self.seeds);
        let mut position = hash as usize;
        loop {
            let slot = self.slots[position & (self.slots.len() - 1)];
            let number = usize::from(slot as u16).checked_sub(1).ok_or(Vacancy(hash))?;
            if slot >> 16 == hash >> 16 && self.get(number).is_some_and(is_wanted) {
                return Ok(number);
            }
            position += 1;
        }
    }

    #[inline(never)]
    fn add(&mut self, Vacancy(hash): Vacancy, key: Key<'_>) {
        let number = self.starts.len() - 1;
        if 2 * number >= self.slots.len() {
            self.grow();
        }
        self.place(number, hash);
        self.chunks.extend_from_slice(key.whole);
        self.chunks.push(key.last.to_le_bytes());
        self.starts.push(self.chunks.len() as u32);
    }

    #[inline]
    fn place(&mut self, number: usize, hash: u32) {
        let (mut position, mask) = (hash as usize, self.slots.len() - 1);
        while self.slots[position & mask] != 0 {
            position += 1;
        }
        self.slots[position & mask] = hash >> 16 << 16 | (number as u32 + 1);
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![0; 4 * self.slots.len()];
        let mut number = 0;
        while let Some(key) = self.get(number) {
            self.place(number, key.hash(self.seeds));
            number += 1;
        }
    }

    fn clear(&mut self) {
        self.slots.fill(0);
        self.starts.truncate(1);
        self.chunks.clear();
    }
}

/// For each key a value and a list of items.
pub(super) struct Cache<T, I = ()> {
    keys: Keys,
    entries: Vec<Entry<T>>,
    items: Vec<I>,
}

struct Entry<T> {
    value: T,
    first_item: u32,
    item_count: u32,
}

impl<T, I> Default for Cache<T, I> {
    fn default() -> Self {
        Self { keys: Keys::new(), entries: Vec::new(), items: Vec::new() }
    }
}

impl<T, I: Copy> Cache<T, I> {
    #[inline(always)]
    pub fn find(&self, key: Key<'_>) -> Result<(&T, &[I]), Vacancy> {
        let entry = &self.entries[self.keys.find(key)?];
        let first = entry.first_item as usize;
        Ok((&entry.value, &self.items[first..first + entry.item_count as usize]))
    }

    /// Adds an entry for a key that [`find`](Self::find) missed. A key is at most a few thousand bytes long.
    #[inline]
    pub fn insert(&mut self, vacancy: Vacancy, key: Key<'_>, value: T, items: &[I]) {
        if self.entries.len() >= MOST_ENTRIES || self.keys.chunks.len() + self.items.len() >= MOST_CHUNKS {
            self.clear();
        }
        self.keys.add(vacancy, key);
        self.entries.push(Entry { value, first_item: self.items.len() as u32, item_count: items.len() as u32 });
        self.items.extend_from_slice(items);
    }

    #[cold]
    fn clear(&mut self) {
        self.keys.clear();
        self.entries.clear();
        self.items.clear();
    }
}

/// The length of `text` up to the `close` that pairs with its first `open`, if that comes soon.
///
/// Strings and arrows can mislead it. That does no harm to a cache: the text is a whole type or
/// dictionary if the same text was one before.
#[inline]
pub(super) fn likely_bracketed_len(text: &[u8], open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    for (index, chunk) in text[..text.len().min(LONGEST_SPELLING)].as_chunks::<16>().0.iter().enumerate() {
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
    fn a_key_is_just_its_bytes() {
        let mut cache = Cache::default();
        let text = [b'a'; 80];
        for len in 1..64 {
            let key = Key::of(&text, len).unwrap();
            cache.insert(cache.find(key).unwrap_err(), key, len, &text[..len % 5]);
        }
        for len in 1..64 {
            let other = [&text[..len], &[b'b'; 16]].concat();
            assert_eq!(cache.find(Key::of(&other, len).unwrap()).ok(), Some((&len, &text[..len % 5])));
        }
        assert!(Key::of(&text[..20], 17).is_none());
    }

    #[test]
    fn a_full_cache_starts_anew() {
        let mut cache = Cache::<usize>::default();
        let text = |number: usize| format!("{number:<8}{:8}", "");
        for number in 0..=MOST_ENTRIES {
            let text = text(number);
            let key = Key::of(text.as_bytes(), 8).unwrap();
            cache.insert(cache.find(key).unwrap_err(), key, number, &[]);
        }
        let get = |number| cache.find(Key::of(text(number).as_bytes(), 8).unwrap()).ok().map(|(&value, _)| value);
        assert_eq!((get(1), get(MOST_ENTRIES)), (None, Some(MOST_ENTRIES)));
    }
}
