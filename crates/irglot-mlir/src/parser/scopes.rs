//! Which values the names stand for. Every operand is looked up here, so this is the parser's
//! hottest table: `%123` indexes an array, and only other names are hashed.

use foldhash::HashMap;
use irglot_ir::ValueId;
use irglot_syntax::Span;

use super::Operand;

/// The values under one name: `%x:2` names two.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub first: ValueId,
    pub count: u32,
    /// The isolated region that the name is visible in.
    isolation: u32,
}

/// A place in one of the two tables, which its lowest bit chooses.
#[derive(Clone, Copy)]
struct Slot(u32);

impl Slot {
    const NUMBERED: u32 = 0;
    const NAMED: u32 = 1;

    #[inline(always)]
    fn new(table: u32, index: usize) -> Self {
        Self((index as u32) << 1 | table)
    }

    #[inline(always)]
    fn table(self) -> usize {
        self.0 as usize & 1
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize >> 1
    }
}

/// For each length, the bits of that many bytes.
const MASKS: [u128; 17] = {
    let mut masks = [0; 17];
    let mut len = 1;
    while len <= 16 {
        masks[len] = u128::MAX >> (128 - 8 * len);
        len += 1;
    }
    masks
};

/// A table grows by this many slots at once.
const GROWTH: usize = 64;

/// The number that a name is. `012` is none, as it is another name than `12`.
#[inline(always)]
pub(super) fn number_of(name: &[u8]) -> Option<usize> {
    if !matches!(name, [b'0'] | [b'1'..=b'9', ..]) || name.len() > 9 {
        return None;
    }
    name.iter()
        .try_fold(0, |number, digit| digit.is_ascii_digit().then(|| number * 10 + usize::from(digit - b'0')))
}

/// A short name as one word. `rest` starts with it.
#[inline(always)]
fn word_of(name: &[u8], rest: &[u8]) -> Option<u128> {
    let mask = MASKS.get(name.len())?;
    Some(match rest.first_chunk() {
        Some(&bytes) => u128::from_le_bytes(bytes) & mask,
        None => name.iter().rfold(0, |word, &byte| word << 8 | u128::from(byte)),
    })
}

pub(super) struct Scopes<'c> {
    text: &'c [u8],
    /// By number, and for other names by their slot.
    tables: [Vec<Option<Binding>>; 2],
    /// Greater numbers are hashed, so that `%4000000000` costs no memory.
    number_limit: usize,
    /// A name keeps its slot when it goes out of scope, as the next function tends to reuse it.
    /// One of up to sixteen bytes is compared as one word.
    short_slots: HashMap<u128, Slot>,
    long_slots: HashMap<&'c [u8], Slot>,
    /// Each slot that an open region bound, with what it held before.
    undo: Vec<(Slot, Option<Binding>)>,
    /// For each open region, the length of `undo`, and `isolation` and `shadow_limit` outside it.
    open: Vec<(usize, u32, usize)>,
    isolation: u32,
    /// Values with a lower index are outside an opaque op's region, which may reuse their names.
    shadow_limit: usize,
    isolations_made: u32,
}

impl<'c> Scopes<'c> {
    pub fn new(text: &'c str) -> Self {
        Self {
            text: text.as_bytes(),
            tables: Default::default(),
            number_limit: text.len() / 16 + 256,
            short_slots: HashMap::default(),
            long_slots: HashMap::default(),
            undo: Vec::new(),
            open: Vec::new(),
            isolation: 0,
            shadow_limit: 0,
            isolations_made: 0,
        }
    }

    /// Opens a region. In an isolated one, the names from outside are hidden.
    #[inline]
    pub fn enter(&mut self, is_isolated: bool) {
        self.open.push((self.undo.len(), self.isolation, self.shadow_limit));
        if is_isolated {
            self.isolations_made += 1;
            self.isolation = self.isolations_made;
        }
    }

    /// Lets the region just opened reuse the names of the first `count` values.
    pub fn allow_shadowing(&mut self, count: usize) {
        self.shadow_limit = count;
    }

    /// Closes a region, and forgets the names that it defined.
    pub fn leave(&mut self) {
        let Some((undo_len, isolation, shadow_limit)) = self.open.pop() else { return };
        (self.isolation, self.shadow_limit) = (isolation, shadow_limit);
        while self.undo.len() > undo_len
            && let Some((slot, before)) = self.undo.pop()
        {
            self.tables[slot.table()][slot.index()] = before;
        }
    }

    /// Whether no name is bound.
    pub fn is_empty(&self) -> bool {
        self.undo.is_empty()
    }

    /// Tells apart the isolated regions.
    pub fn isolation(&self) -> u32 {
        self.isolation
    }

    /// The name at `span` without its sigil, and all the text from there on.
    #[inline(always)]
    fn name_and_rest(&self, span: Span) -> (&'c [u8], &'c [u8]) {
        let rest = self.text.get(span.start() + 1..).unwrap_or_default();
        (&rest[..span.len().saturating_sub(1).min(rest.len())], rest)
    }

    #[inline(always)]
    fn slot_of(&self, span: Span) -> Option<Slot> {
        let (name, rest) = self.name_and_rest(span);
        if let Some(number) = number_of(name).filter(|&number| number < self.number_limit) {
            return Some(Slot::new(Slot::NUMBERED, number));
        }
        match word_of(name, rest) {
            Some(word) => self.short_slots.get(&word).copied(),
            None => self.long_slots.get(name).copied(),
        }
    }

    #[inline(never)]
    fn add_slot(&mut self, span: Span) -> Slot {
        let (name, rest) = self.name_and_rest(span);
        let slot = Slot::new(Slot::NAMED, self.short_slots.len() + self.long_slots.len());
        match word_of(name, rest) {
            Some(word) => self.short_slots.insert(word, slot),
            None => self.long_slots.insert(name, slot),
        };
        slot
    }

    #[inline(always)]
    pub fn get(&self, name: Span) -> Option<&Binding> {
        let slot = self.slot_of(name)?;
        self.tables[slot.table()].get(slot.index())?.as_ref().filter(|it| it.isolation == self.isolation)
    }

    /// The value that `operand` names, if it is defined by now.
    #[inline]
    pub fn value_of(&self, operand: Operand) -> Option<ValueId> {
        let binding = self.get(operand.name).filter(|binding| operand.result < binding.count)?;
        Some(ValueId::from_index(binding.first.index() + operand.result as usize))
    }

    /// Binds a name, unless it is visible already: then its first value is the error.
    #[inline]
    pub fn define(&mut self, name: Span, first: ValueId, count: u32) -> Result<(), ValueId> {
        let slot = self.slot_of(name).unwrap_or_else(|| self.add_slot(name));
        let table = &mut self.tables[slot.table()];
        if table.len() <= slot.index() {
            table.resize(slot.index() + GROWTH, None);
        }
        let binding = &mut table[slot.index()];
        if let Some(visible) = binding
            && visible.isolation == self.isolation
            && visible.first.index() >= self.shadow_limit
        {
            return Err(visible.first);
        }
        self.undo.push((slot, *binding));
        *binding = Some(Binding { first, count, isolation: self.isolation });
        Ok(())
    }

    /// The first value under each visible name.
    pub fn visible(&self) -> impl Iterator<Item = ValueId> {
        self.tables[Slot::NAMED as usize]
            .iter()
            .flatten()
            .filter(|binding| binding.isolation == self.isolation)
            .map(|binding| binding.first)
    }
}
