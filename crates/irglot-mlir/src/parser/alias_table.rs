//! What each alias stands for.
//!
//! A dump with debug info has more aliases than ops. MLIR names them with a few stems and a running number, so
//! only the stem is hashed, and the number indexes an array.

use std::sync::atomic::{AtomicU32, Ordering};

use foldhash::HashMap;
use irglot_ir::AttrId;
use irglot_syntax::Span;

use crate::Alias;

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

/// A [`Meaning`] in one word, which one thread sets and others may wait for.
#[derive(Default)]
struct Slot(AtomicU32);

impl Slot {
    const PENDING: u32 = 0;
    const FAULTY: u32 = 1;
}

impl Clone for Slot {
    fn clone(&self) -> Self {
        Self(AtomicU32::new(self.0.load(Ordering::Relaxed)))
    }
}

/// The further digits of a greater number belong to the stem.
pub(super) const MOST_NUMBERED: usize = 10_000_000;

/// The definitions of one stem: for each number the definition's index plus one, or 0.
pub(super) type Numbered = [u32];

#[derive(Clone, Default)]
pub(super) struct AliasTable<'c> {
    stems: HashMap<&'c [u8], Vec<u32>>,
    /// The names whose numbers are too far apart for an array.
    others: HashMap<&'c [u8], u32>,
    /// How much longer the arrays may get together, so that `#loc9000000` costs no memory.
    room: usize,
    /// Each definition in the order of the text, from its name to the end of its value.
    texts: Vec<Span>,
    meanings: Vec<Slot>,
}

/// A name's stem and its number, which is 0 if it has none. A leading zero belongs to the stem.
#[inline(always)]
fn split(name: &[u8]) -> (&[u8], usize) {
    let digit =
        |at: usize| name.get(at).map(|byte| usize::from(byte.wrapping_sub(b'0'))).filter(|&it| it < 10);
    let (mut start, mut number, mut scale) = (name.len(), 0, 1);
    while scale < MOST_NUMBERED
        && let Some(digit) = digit(start.wrapping_sub(1))
    {
        (start, number, scale) = (start - 1, number + scale * digit, 10 * scale);
    }
    while name.get(start) == Some(&b'0') {
        start += 1;
    }
    (&name[..start], number)
}

#[inline]
pub(super) fn index_among(numbered: &Numbered, number: usize) -> Option<usize> {
    (*numbered.get(number)? as usize).checked_sub(1)
}

impl<'c> AliasTable<'c> {
    pub fn for_text(text: &str) -> Self {
        Self { room: text.len() / 8 + 1024, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }

    /// The index of the latest definition of `name`.
    #[inline(always)]
    pub fn find(&self, name: &[u8]) -> Option<usize> {
        let (stem, number) = split(name);
        index_among(self.stems.get(stem)?, number).or_else(|| Some(*self.others.get(name)? as usize - 1))
    }

    pub fn numbered(&self, stem: &[u8]) -> &Numbered {
        self.stems.get(stem).map_or(&[], Vec::as_slice)
    }

    /// Adds a definition whose meaning is pending, and says whether its name is new.
    pub fn declare(&mut self, name: &'c [u8], text: Span) -> bool {
        self.texts.push(text);
        self.meanings.push(Slot::default());
        let ((stem, number), entry) = (split(name), self.texts.len() as u32);
        let numbered = self.stems.entry(stem).or_default();
        let growth = (number + 1).saturating_sub(numbered.len());
        if growth > self.room || (!self.others.is_empty() && self.others.contains_key(name)) {
            return self.others.insert(name, entry).is_none();
        }
        self.room -= growth;
        numbered.resize(numbered.len() + growth, 0);
        std::mem::replace(&mut numbered[number], entry) == 0
    }

    /// Gives a declared definition its meaning.
    #[inline]
    pub fn settle(&self, index: usize, meaning: Meaning) {
        let word = match meaning {
            Meaning::Defined { value, is_builtin_location } => {
                (value.index() as u32 + 1) << 1 | u32::from(is_builtin_location)
            }
            Meaning::Faulty => Slot::FAULTY,
        };
        self.meanings[index].0.store(word, Ordering::Release);
    }

    /// Waits while another thread reads the definition.
    #[inline]
    pub fn meaning(&self, index: usize) -> Meaning {
        loop {
            match self.meanings[index].0.load(Ordering::Acquire) {
                Slot::PENDING => std::thread::yield_now(),
                Slot::FAULTY => return Meaning::Faulty,
                word => {
                    let value = AttrId::from_index((word >> 1) as usize - 1);
                    return Meaning::Defined { value, is_builtin_location: word & 1 == 1 };
                }
            }
        }
    }

    pub fn text(&self, index: usize) -> Span {
        self.texts[index]
    }

    /// Those of the first `count` definitions that have no error.
    pub fn definitions(&self, count: usize) -> impl Iterator<Item = Alias> {
        (0..count.min(self.len())).filter_map(|index| match self.meaning(index) {
            Meaning::Defined { value, .. } => Some(Alias { span: self.text(index), value }),
            Meaning::Faulty => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_are_kept_apart() {
        let names =
            ["#a", "#a0", "#a1", "#a01", "#a10", "#a010", "#a9000000", "#a19000000", "!a1", "#1", "#b1"];
        let mut table = AliasTable::for_text("");
        assert!(names.iter().all(|name| table.declare(name.as_bytes(), Span::default())));
        assert!(names.iter().enumerate().all(|(index, name)| table.find(name.as_bytes()) == Some(index)));
        assert_eq!(["#a2", "#a00", "#a9000001", "#c"].map(|name| table.find(name.as_bytes())), [None; 4]);
        assert!(names.iter().all(|name| !table.declare(name.as_bytes(), Span::default())));
    }
}
