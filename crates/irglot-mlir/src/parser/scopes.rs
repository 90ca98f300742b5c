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

/// A place in one of the two tables.
#[derive(Clone, Copy)]
struct Slot {
    is_numbered: bool,
    index: u32,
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

/// A name without its sigil, in the form that is quickest to look up.
#[derive(Clone, Copy)]
enum Name<'c> {
    Number(usize),
    /// Up to sixteen bytes as one word.
    Short(u128),
    Long(&'c [u8]),
}

pub(super) struct Scopes<'c> {
    text: &'c [u8],
    numbered: Vec<Option<Binding>>,
    /// Greater numbers are hashed, so that `%4000000000` costs no memory.
    number_limit: usize,
    named: Vec<Option<Binding>>,
    /// A name keeps its slot when it goes out of scope, as the next function tends to reuse it.
    short_slots: HashMap<u128, u32>,
    long_slots: HashMap<&'c [u8], u32>,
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
            numbered: Vec::new(),
            number_limit: text.len() / 16 + 256,
            named: Vec::new(),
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
            let table = if slot.is_numbered { &mut self.numbered } else { &mut self.named };
            table[slot.index as usize] = before;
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

    /// `%012` is no number, as it is another name than `%12`.
    #[inline(always)]
    fn name(&self, span: Span) -> Name<'c> {
        let rest = self.text.get(span.start() + 1..).unwrap_or_default();
        let name = &rest[..span.len().saturating_sub(1).min(rest.len())];
        if matches!(name, [b'0'] | [b'1'..=b'9', ..]) && name.len() <= 9 {
            let append =
                |number, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + usize::from(digit - b'0'));
            if let Some(number) = name.iter().try_fold(0, append).filter(|&number| number < self.number_limit)
            {
                return Name::Number(number);
            }
        }
        match (MASKS.get(name.len()), rest.first_chunk()) {
            (Some(mask), Some(&bytes)) => Name::Short(u128::from_le_bytes(bytes) & mask),
            (Some(_), None) => Name::Short(name.iter().rfold(0, |word, &byte| word << 8 | u128::from(byte))),
            (None, _) => Name::Long(name),
        }
    }

    #[inline(always)]
    pub fn get(&self, name: Span) -> Option<Binding> {
        let binding = match self.name(name) {
            Name::Number(number) => *self.numbered.get(number)?,
            Name::Short(word) => self.named[*self.short_slots.get(&word)? as usize],
            Name::Long(name) => self.named[*self.long_slots.get(name)? as usize],
        };
        binding.filter(|binding| binding.isolation == self.isolation)
    }

    /// The value that `operand` names, if it is defined by now.
    #[inline]
    pub fn value_of(&self, operand: Operand) -> Option<ValueId> {
        let binding = self.get(operand.name).filter(|binding| operand.result < binding.count)?;
        Some(ValueId::from_index(binding.first.index() + operand.result as usize))
    }

    /// Binds a name, unless it is visible already: then its binding is the error.
    #[inline]
    pub fn define(&mut self, name: Span, first: ValueId, count: u32) -> Result<(), Binding> {
        let new = self.named.len() as u32;
        let slot = match self.name(name) {
            Name::Number(number) => Slot { is_numbered: true, index: number as u32 },
            Name::Short(word) => {
                Slot { is_numbered: false, index: *self.short_slots.entry(word).or_insert(new) }
            }
            Name::Long(name) => {
                Slot { is_numbered: false, index: *self.long_slots.entry(name).or_insert(new) }
            }
        };
        let table = if slot.is_numbered { &mut self.numbered } else { &mut self.named };
        let index = slot.index as usize;
        if table.len() <= index {
            table.resize(index + 1, None);
        }
        match table[index] {
            Some(visible)
                if visible.isolation == self.isolation && visible.first.index() >= self.shadow_limit =>
            {
                Err(visible)
            }
            before => {
                self.undo.push((slot, before));
                table[index] = Some(Binding { first, count, isolation: self.isolation });
                Ok(())
            }
        }
    }

    /// The first value under each visible name.
    pub fn visible(&self) -> impl Iterator<Item = ValueId> {
        self.named
            .iter()
            .flatten()
            .filter(|binding| binding.isolation == self.isolation)
            .map(|binding| binding.first)
    }
}
