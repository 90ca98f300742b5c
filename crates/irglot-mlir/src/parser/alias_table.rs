//! What each alias stands for. Threads read and fill it at the same time.
//!
//! A dump with debug info has more aliases than ops. MLIR names them with a few stems and a running number, so
//! only the stem is hashed, and the number indexes an array.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use irglot_ir::{AttrId, Context};

use super::alias_name::{NumberedName, Stem};

/// How many stems can have an array, and how many of the places are tried for one.
const STEMS: usize = 64;
const PROBES: usize = 4;

const FIRST_SEGMENT: usize = 64;
/// Enough for every index of 31 bits.
const SEGMENTS: usize = 26;

/// What a definition has given.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Defined {
        value: AttrId,
        is_builtin_location: bool,
    },
    /// The definition has an error, which was reported.
    Faulty,
}

#[derive(Clone, Copy)]
pub(super) struct Definition {
    /// The offset of its name.
    pub start: usize,
    pub meaning: Meaning,
}

/// A [`Definition`] in one word, or 0.
#[derive(Default)]
pub(super) struct Entry(AtomicU64);

impl Definition {
    const FAULTY: u32 = 1;

    #[inline]
    fn to_word(self) -> u64 {
        let meaning = match self.meaning {
            Meaning::Defined { value, is_builtin_location } => {
                (value.index() as u32 + 1) << 1 | u32::from(is_builtin_location)
            }
            Meaning::Faulty => Self::FAULTY,
        };
        (self.start as u64) << 32 | u64::from(meaning)
    }
}

impl Entry {
    #[inline(always)]
    pub fn get(&self) -> Option<Definition> {
        let word = self.0.load(Ordering::Acquire);
        let meaning = match word as u32 {
            0 => return None,
            Definition::FAULTY => Meaning::Faulty,
            low => Meaning::Defined {
                value: AttrId::from_index((low >> 1) as usize - 1),
                is_builtin_location: low & 1 == 1,
            },
        };
        Some(Definition { start: (word >> 32) as usize, meaning })
    }

    /// The value and whether it is a builtin location, if a definition before `horizon` has given one.
    #[inline(always)]
    pub fn value_before(&self, horizon: usize) -> Option<(AttrId, bool)> {
        let word = self.0.load(Ordering::Acquire);
        let index = (word as u32 >> 1).checked_sub(1).filter(|_| ((word >> 32) as usize) < horizon)?;
        Some((AttrId::from_index(index as usize), word & 1 == 1))
    }

    pub fn set(&self, definition: Definition) {
        self.0.store(definition.to_word(), Ordering::Release);
    }

    /// Sets it if it is empty, and says whether it was.
    #[inline]
    pub fn set_first(&self, definition: Definition) -> bool {
        self.0.compare_exchange(0, definition.to_word(), Ordering::Release, Ordering::Relaxed).is_ok()
    }
}

/// Entries by number, in segments that double in size. One for which there was no room stays empty.
#[derive(Default)]
struct Numbered([OnceLock<Box<[Entry]>>; SEGMENTS]);

impl Numbered {
    /// The segment that has this number, and the position in it.
    #[inline(always)]
    fn place(number: usize) -> (usize, usize) {
        let segment = (number / FIRST_SEGMENT + 1).ilog2() as usize;
        (segment, number + FIRST_SEGMENT - (FIRST_SEGMENT << segment))
    }

    #[inline(always)]
    fn existing(&self, number: usize) -> Option<&Entry> {
        let (segment, position) = Self::place(number);
        self.0.get(segment)?.get()?.get(position)
    }

    fn entry(&self, number: usize, has_room: impl FnOnce(usize) -> bool) -> Option<&Entry> {
        let (segment, position) = Self::place(number);
        let size = FIRST_SEGMENT << segment;
        let new = || (0..if has_room(size) { size } else { 0 }).map(|_| Entry::default()).collect();
        self.0.get(segment)?.get_or_init(new).get(position)
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter_map(OnceLock::get).flatten()
    }
}

pub(super) struct AliasTable<'c> {
    context: &'c Context,
    stems: [OnceLock<Box<(Stem, Numbered)>>; STEMS],
    /// How many more entries the stems may have together, so that `#loc9000000` costs no memory.
    room: AtomicUsize,
    /// The names that have no place among those, by their id in the context.
    others: Numbered,
}

#[inline(always)]
fn places_of(stem: Stem) -> impl Iterator<Item = usize> {
    let first = stem.hash();
    (first..first + PROBES).map(|place| place % STEMS)
}

impl<'c> AliasTable<'c> {
    pub fn new(context: &'c Context, text: &str) -> Self {
        let room = AtomicUsize::new(text.len() / 8 + STEMS * FIRST_SEGMENT);
        let table =
            Self { context, stems: [const { OnceLock::new() }; _], room, others: Numbered::default() };
        // However many other stems come first.
        table.add_stem(Stem::LOCATION);
        table
    }

    /// The entry of the name with these parts, if its stem has one for it yet.
    #[inline(always)]
    pub fn numbered(&self, stem: Stem, number: usize) -> Option<&Entry> {
        for place in places_of(stem) {
            let (own, numbered) = &**self.stems[place].get()?;
            if *own == stem {
                return numbered.existing(number);
            }
        }
        None
    }

    /// The entry of the numbered name that `text` starts with, and its length, if it is quickly found.
    #[inline(always)]
    pub fn entry_at(&self, text: &[u8]) -> Option<(&Entry, usize)> {
        let NumberedName { stem, number, len } = NumberedName::at(text)?;
        Some((self.numbered(stem, number)?, len))
    }

    /// The entry of a name, which is the same for every thread and at any time.
    pub fn entry(&self, name: &str) -> &Entry {
        let take_room = |size| {
            self.room
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| room.checked_sub(size))
                .is_ok()
        };
        // `entry_at` takes the stems that are here for those of aliases, and a name with a dot is a dialect's.
        let numbered = NumberedName::of(name).filter(|_| !name.contains('.'));
        let numbered = numbered.and_then(|name| self.add_stem(name.stem)?.entry(name.number, take_room));
        let other = || self.others.entry(self.context.name_id(name).index(), |_| true);
        numbered.or_else(other).expect("an id has 31 bits")
    }

    fn add_stem(&self, stem: Stem) -> Option<&Numbered> {
        let new = || Box::new((stem, Numbered::default()));
        let mut stems = places_of(stem).map(|place| &**self.stems[place].get_or_init(new));
        stems.find(|(own, _)| *own == stem).map(|(_, numbered)| numbered)
    }

    /// Forgets the definitions from this offset on.
    pub fn truncate(&self, offset: usize) {
        let stems = self.stems.iter().filter_map(OnceLock::get).map(|stem| &stem.1);
        for entry in stems.chain([&self.others]).flat_map(Numbered::entries) {
            if entry.get().is_some_and(|definition| definition.start >= offset) {
                entry.0.store(0, Ordering::Relaxed);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_are_kept_apart() {
        let odd = ["#a", "#a0", "#a1", "#a01", "#a63", "#a64", "#a9000000", "#a19000000", "!a1", "#1"];
        let many =
            (0..2 * STEMS).map(|count| format!("#{}{}1", "b".repeat(count % 16 + 1), "c".repeat(count / 16)));
        let names: Vec<String> = many.chain(odd.map(String::from)).collect();
        let context = Context::new();
        let table = AliasTable::new(&context, "");
        let entry = |name: &str| table.entry(name);
        let define = |(start, name): (usize, &String)| {
            entry(name).set_first(Definition { start, meaning: Meaning::Faulty })
        };
        assert!(names.iter().enumerate().all(define));
        assert!(!names.iter().enumerate().any(define));
        assert!(["#a2", "#a00", "#a9000001", "#c"].iter().all(|name| entry(name).get().is_none()));
        let starts = || names.iter().filter_map(|name| Some(entry(name).get()?.start));
        assert!(starts().eq(0..names.len()));
        table.truncate(5);
        assert!(starts().eq(0..5));
    }
}
