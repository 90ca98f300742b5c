//! What was read before, by its spelling.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use irglot_syntax::marks;

/// A full cache starts anew. Text without repeats then costs little memory, and what is in use stays
/// in the processor's own cache.
const MOST_ENTRIES: usize = 4 << 10;
const MOST_CHUNKS: usize = 64 << 10;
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
    /// The first `len` bytes of `text`, unless they are too near its end.
    #[inline(always)]
    pub fn of(text: &'a [u8], len: usize) -> Option<Self> {
        let (last, whole) = text.as_chunks().0.get(..=len / 16)?.split_last()?;
        Some(Self { whole, last: u128::from_le_bytes(*last) & MASKS[len % 16] })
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
    /// An open-addressed table that is at most half full. A slot is 0, or has the top of a key's hash
    /// above the index of its first chunk.
    slots: Vec<u32>,
    /// For each key a [`Header`], and then its own chunks.
    chunks: Vec<Chunk>,
    count: usize,
    seeds: [u64; 2],
}

/// The bits of a slot that are an index.
const INDEX: u32 = 2 * MOST_CHUNKS as u32 - 1;

/// What stands before a key.
struct Header {
    whole_chunks: usize,
    number: usize,
}

impl Header {
    #[inline(always)]
    fn of(chunk: &Chunk) -> Self {
        let words = u128::from_le_bytes(*chunk);
        Self { whole_chunks: words as u32 as usize, number: (words >> 64) as usize }
    }

    fn to_chunk(&self) -> Chunk {
        (self.whole_chunks as u128 | (self.number as u128) << 64).to_le_bytes()
    }
}

/// The hash of a key that a cache lacks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vacancy(u32);

impl Keys {
    fn new() -> Self {
        let seeds = [0, 1].map(|index| RandomState::default().hash_one(index));
        Self { slots: vec![0; FIRST_SLOTS], chunks: Vec::new(), count: 0, seeds }
    }

    /// The key whose first chunk is at `index`, and its number.
    #[inline(always)]
    fn get(&self, index: usize) -> Option<(Key<'_>, usize)> {
        let (header, rest) = self.chunks.get(index - 1..)?.split_first()?;
        let Header { whole_chunks, number } = Header::of(header);
        let (last, whole) = rest.get(..=whole_chunks)?.split_last()?;
        Some((Key { whole, last: u128::from_le_bytes(*last) }, number))
    }

    #[inline(never)]
    fn find(&self, key: Key<'_>) -> Result<usize, Vacancy> {
        let hash = key.hash(self.seeds);
        let mut position = hash as usize;
        loop {
            let slot = self.slots[position & (self.slots.len() - 1)];
            if slot == 0 {
                return Err(Vacancy(hash));
            }
            if slot ^ hash <= INDEX
                && let Some((own, number)) = self.get((slot & INDEX) as usize)
                && own.last == key.last
                && own.whole.len() == key.whole.len()
                && own.whole.iter().zip(key.whole).all(|(own, other)| own == other)
            {
                return Ok(number);
            }
            position += 1;
        }
    }

    #[inline(never)]
    fn add(&mut self, Vacancy(hash): Vacancy, key: Key<'_>) {
        if 2 * self.count >= self.slots.len() {
            self.grow();
        }
        self.chunks.push(Header { whole_chunks: key.whole.len(), number: self.count }.to_chunk());
        self.place(self.chunks.len(), hash);
        self.chunks.extend_from_slice(key.whole);
        self.chunks.push(key.last.to_le_bytes());
        self.count += 1;
    }

    #[inline]
    fn place(&mut self, index: usize, hash: u32) {
        let (mut position, mask) = (hash as usize, self.slots.len() - 1);
        while self.slots[position & mask] != 0 {
            position += 1;
        }
        self.slots[position & mask] = hash & !INDEX | index as u32;
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![0; 2 * self.slots.len()];
        let mut index = 1;
        while let Some((key, _)) = self.get(index) {
            let (hash, next) = (key.hash(self.seeds), index + key.whole.len() + 2);
            self.place(index, hash);
            index = next;
        }
    }

    fn clear(&mut self) {
        self.slots.fill(0);
        self.chunks.clear();
        self.count = 0;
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
