//! Makes a line's [pattern](super::patterns) from that of a line with other numbers in its lists.
//!
//! A slice has its sizes in lists such as `[%i, 0] [8, 16]` as well as in its types. If an op's parser has only
//! stored each list in a property, the op stands for every line whose lists have names in the same places.

use irglot_ir::{AttrId, Context, DYNAMIC, NameId};
use smallvec::SmallVec;

use super::Template;
use super::key::KeyBuilder;
use super::patterns::Slot;
use crate::parser::cache::{Cache, Key};
use crate::parser::literals::small_integer;

const MOST_LISTS: usize = 4;

/// The property that each list is stored in.
type Properties = [Option<NameId>; MOST_LISTS];

#[derive(Default)]
pub(super) struct Lists {
    cache: Cache<(Template, Properties), Slot>,
    /// The current pattern's key without the numbers in its lists.
    key: KeyBuilder,
    /// The entries of all its lists, and where each list ends among them.
    entries: Vec<i64>,
    ends: Vec<usize>,
    /// The key of the op that is being read, while that may stand for others.
    candidate: Option<Key>,
    /// The properties that its parser has stored lists in.
    stored: Vec<NameId>,
}

impl Lists {
    /// Says that the op that is being read depends on the numbers in its lists.
    #[inline]
    pub fn abandon(&mut self) {
        self.candidate = None;
    }

    /// Notes that the next list is stored in `property`.
    #[inline]
    pub fn note_stored(&mut self, property: NameId) {
        self.stored.extend(self.candidate.map(|_| property));
    }

    /// Whether the op that was just read can stand for others. Each `[` starts a list, so none is missed.
    #[inline]
    pub fn are_all_stored(&self) -> bool {
        self.candidate.is_some() && self.stored.len() == self.ends.len()
    }

    /// Keeps the current line's pattern for other numbers, if it holds for them.
    pub fn remember(&mut self, template: Template, slots: &[Slot]) {
        if let Some(key) = self.candidate.filter(|_| self.are_all_stored()) {
            let properties = std::array::from_fn(|list| self.stored.get(list).copied());
            self.cache.insert(key, (template, properties), slots);
        }
    }

    /// The pattern whose key is `text`, if there is one for other numbers. Its first hole is at `hole`.
    pub fn pattern(
        &mut self,
        text: &KeyBuilder,
        hole: usize,
        surroundings: Key,
        context: &Context,
    ) -> Option<(Template, &[Slot])> {
        self.candidate = None;
        self.read(text, hole)?;
        let key = self.key.key()? + surroundings;
        let Some((&(template, properties), slots)) = self.cache.find(key) else {
            self.stored.clear();
            self.candidate = Some(key);
            return None;
        };
        let properties = Some(self.stored_in(template.properties?, properties, context)?);
        Some((Template { properties, ..template }, slots))
    }

    /// The dictionary `old` with the current lists in it.
    fn stored_in(&self, old: AttrId, properties: Properties, context: &Context) -> Option<AttrId> {
        let mut entries = SmallVec::<[_; 8]>::from_slice(context.attr(old).as_dictionary()?.ids());
        let mut start = 0;
        for (&end, property) in self.ends.iter().zip(properties) {
            let entry = entries.iter_mut().find(|(name, _)| Some(*name) == property)?;
            entry.1 = context.dense_array_attr(64, &self.entries[start..end]).id();
            start = end;
        }
        Some(context.dictionary_attr_of_ids(&entries).id())
    }

    /// Reads the lists before `hole`, and builds the key.
    fn read(&mut self, text: &KeyBuilder, hole: usize) -> Option<()> {
        let (bytes, mut at) = (text.with_margin(), 0);
        self.key.clear();
        self.entries.clear();
        self.ends.clear();
        while let Some(found) = memchr::memchr2(b'[', b'{', bytes.get(at..hole)?) {
            // A dictionary could give the same property.
            let open = Some(at + found).filter(|&open| bytes[open] == b'[')?;
            self.key.copy(bytes, at..open + 1)?;
            at = open + 1 + self.read_list(&bytes[open + 1..hole])?;
            self.ends.push(self.entries.len());
        }
        self.key.copy(bytes, at..text.len()).filter(|()| (1..=MOST_LISTS).contains(&self.ends.len()))
    }

    /// entries ::= entry (`, ` entry)*, where entry ::= `%` | digit+
    ///
    /// Reads those that stand before the first `]` of `text`, and gives their length.
    fn read_list(&mut self, text: &[u8]) -> Option<usize> {
        let mut at = 0;
        loop {
            let (len, entry) =
                if *text.get(at)? == b'%' { (1, DYNAMIC) } else { small_integer(&text[at..])? };
            self.entries.push(entry);
            self.key.push([if entry == DYNAMIC { b'%' } else { b'0' }])?;
            match text[at + len..] {
                [b',', b' ', ..] => at += len + 2,
                [b']', ..] => return Some(at + len),
                _ => return None,
            }
        }
    }
}
