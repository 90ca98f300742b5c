//! Which values the names stand for. Every operand is looked up here, so this is the parser's
//! hottest table: `%123` indexes an array, and only other names are hashed.
//!
//! A binding stays when its region ends, and is just no longer visible. So leaving a region costs nothing,
//! and the next function finds room for the same names.

use foldhash::HashMap;
use irglot_ir::ValueId;
use irglot_syntax::Span;

use super::Operand;
use crate::lexical::{MASKS, decimal_at_end};

/// The values under one name: `%x:2` names two.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub first: ValueId,
    pub count: u32,
    /// The region that has the definition, as an index into `Scopes::isolations`.
    region: u32,
}

impl Default for Binding {
    fn default() -> Self {
        Self { first: ValueId::from_index(0), count: 0, region: 0 }
    }
}

/// A name that is hashed, without its sigil.
enum Word<'c> {
    /// Up to sixteen bytes, which are compared as two words.
    Short((u64, u64)),
    Long(&'c [u8]),
}

/// The isolation of a region that has ended.
const ENDED: u32 = u32::MAX;

/// The array of numbers grows by this many at once.
const GROWTH: usize = 64;

#[cold]
fn padded(start_of_text: &[u8]) -> [u8; 8] {
    let mut bytes = [0; 8];
    bytes[8 - start_of_text.len()..].copy_from_slice(start_of_text);
    bytes
}

/// What holds in one region.
#[derive(Clone, Copy, Default)]
struct Scope {
    region: u32,
    /// The nearest isolated region, whose names alone are visible.
    isolation: u32,
    /// Values with a lower index are outside an opaque op's region, which may reuse their names.
    shadow_limit: u32,
    /// How many of `Scopes::shadowed` are from the regions around it.
    shadowed_outside: u32,
    has_names: bool,
}

pub(super) struct Scopes<'c> {
    text: &'c [u8],
    numbered: Vec<Binding>,
    /// Greater numbers are hashed, so that `%4000000000` costs no memory.
    number_limit: usize,
    short: HashMap<(u64, u64), Binding>,
    long: HashMap<&'c [u8], Binding>,
    /// The isolation of each region so far. The first stands for no region.
    isolations: Vec<u32>,
    current: Scope,
    outer: Vec<Scope>,
    /// The bindings of open regions that have given way to another of their name.
    shadowed: Vec<(Span, Binding)>,
}

impl<'c> Scopes<'c> {
    pub fn new(text: &'c str) -> Self {
        Self {
            text: text.as_bytes(),
            numbered: Vec::new(),
            number_limit: text.len() / 16 + 256,
            short: HashMap::default(),
            long: HashMap::default(),
            isolations: vec![ENDED],
            current: Scope::default(),
            outer: Vec::new(),
            shadowed: Vec::new(),
        }
    }

    /// Opens a region. In an isolated one, the names from outside are hidden.
    #[inline]
    pub fn enter(&mut self, is_isolated: bool) {
        self.outer.push(self.current);
        let region = self.isolations.len() as u32;
        let isolation = if is_isolated { region } else { self.current.isolation };
        self.current =
            Scope { region, isolation, shadowed_outside: self.shadowed.len() as u32, ..self.current };
        self.isolations.push(isolation);
    }

    /// Lets the region just opened reuse the names of the first `count` values.
    pub fn allow_shadowing(&mut self, count: usize) {
        self.current.shadow_limit = count as u32;
    }

    /// Whether a value was made before the innermost region of an opaque op started.
    pub fn is_outside_opaque_region(&self, value: ValueId) -> bool {
        value.index() < self.current.shadow_limit as usize
    }

    /// Closes a region, and forgets the names that it defined.
    #[inline]
    pub fn leave(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        let ended = std::mem::replace(&mut self.current, outer);
        self.isolations[ended.region as usize] = ENDED;
        while self.shadowed.len() > ended.shadowed_outside as usize
            && let Some((name, binding)) = self.shadowed.pop()
        {
            *self.entry(name) = binding;
        }
    }

    /// While no region is open, keeps the tables of names from growing.
    pub fn forget_names(&mut self) {
        self.short.clear();
        self.long.clear();
    }

    /// Whether no name is bound.
    pub fn is_empty(&self) -> bool {
        !self.current.has_names
    }

    /// Tells apart the isolated regions.
    pub fn isolation(&self) -> u32 {
        self.current.isolation
    }

    /// The number that a name spells, if that indexes the array. `012` is none, as it is another name than `12`.
    #[inline(always)]
    fn number_at(&self, span: Span) -> Option<usize> {
        let up_to_end = self.text.get(..span.end())?;
        let last_bytes = up_to_end.last_chunk().copied().unwrap_or_else(|| padded(up_to_end));
        decimal_at_end(&last_bytes, span.len().wrapping_sub(1)).filter(|&number| number < self.number_limit)
    }

    #[inline(always)]
    fn word_at(&self, span: Span) -> Word<'c> {
        let (start, len) = (span.start() + 1, span.len().wrapping_sub(1));
        let word = match (self.text.get(start..).and_then(<[u8]>::first_chunk), MASKS.get(len)) {
            (Some(&chunk), Some(mask)) => u128::from_le_bytes(chunk) & mask,
            (None, Some(_)) => self.word_at_end(span),
            (_, None) => return Word::Long(self.text.get(span.range()).unwrap_or_default()),
        };
        Word::Short((word as u64, (word >> 64) as u64))
    }

    #[cold]
    fn word_at_end(&self, span: Span) -> u128 {
        let name = self.text.get(span.start() + 1..span.end()).unwrap_or_default();
        name.iter().rfold(0, |word, &byte| word << 8 | u128::from(byte))
    }

    #[inline(never)]
    fn long_binding(&self, name: &[u8]) -> Option<&Binding> {
        self.long.get(name)
    }

    #[inline(never)]
    fn long_entry(&mut self, name: &'c [u8]) -> &mut Binding {
        self.long.entry(name).or_default()
    }

    #[inline(always)]
    fn entry(&mut self, name: Span) -> &mut Binding {
        match self.number_at(name) {
            Some(number) => {
                if self.numbered.len() <= number {
                    self.make_room_for(number);
                }
                &mut self.numbered[number]
            }
            None => self.hashed_entry(name),
        }
    }

    #[inline(never)]
    fn hashed_entry(&mut self, name: Span) -> &mut Binding {
        match self.word_at(name) {
            Word::Short(words) => self.short.entry(words).or_default(),
            Word::Long(name) => self.long_entry(name),
        }
    }

    #[cold]
    fn make_room_for(&mut self, number: usize) {
        self.numbered.resize(number + GROWTH, Binding::default());
    }

    #[inline(always)]
    fn is_visible(&self, binding: &Binding) -> bool {
        self.isolations[binding.region as usize] == self.current.isolation
    }

    #[inline(always)]
    pub fn get(&self, name: Span) -> Option<&Binding> {
        let binding = match self.number_at(name) {
            Some(number) => self.numbered.get(number),
            None => self.hashed_binding(name),
        };
        binding.filter(|binding| self.is_visible(binding))
    }

    #[inline(never)]
    fn hashed_binding(&self, name: Span) -> Option<&Binding> {
        match self.word_at(name) {
            Word::Short(words) => self.short.get(&words),
            Word::Long(name) => self.long_binding(name),
        }
    }

    /// The value that `operand` names, if it is defined by now.
    #[inline(always)]
    pub fn value_of(&self, operand: Operand) -> Option<ValueId> {
        let binding = self.get(operand.name).filter(|binding| operand.result < binding.count)?;
        Some(ValueId::from_index(binding.first.index() + operand.result as usize))
    }

    /// Binds a name, unless it is visible already: then its first value is the error.
    #[inline(always)]
    pub fn define(&mut self, name: Span, first: ValueId, count: u32) -> Result<(), ValueId> {
        let binding = Binding { first, count, region: self.current.region };
        let before = std::mem::replace(self.entry(name), binding);
        self.current.has_names = true;
        if self.isolations[before.region as usize] == ENDED { Ok(()) } else { self.shadow(name, before) }
    }

    #[inline(never)]
    fn shadow(&mut self, name: Span, before: Binding) -> Result<(), ValueId> {
        if self.is_visible(&before) && before.first.index() >= self.current.shadow_limit as usize {
            *self.entry(name) = before;
            return Err(before.first);
        }
        self.shadowed.push((name, before));
        Ok(())
    }

    /// The first value under each visible name that is no number, in order.
    pub fn visible(&self) -> Vec<ValueId> {
        let bindings = self.short.values().chain(self.long.values());
        let mut values: Vec<_> = bindings.filter(|it| self.is_visible(it)).map(|it| it.first).collect();
        values.sort_unstable();
        values
    }
}
