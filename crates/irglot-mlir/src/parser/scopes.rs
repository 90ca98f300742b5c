//! Which values the names stand for. Every operand is looked up here, so this is the parser's
//! hottest table: `%123` indexes an array, and only other names are hashed.

use foldhash::HashMap;
use irglot_ir::ValueId;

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

pub(super) struct Scopes<'c> {
    numbered: Vec<Option<Binding>>,
    /// Greater numbers are hashed, so that `%4000000000` costs no memory.
    number_limit: usize,
    named: Vec<Option<Binding>>,
    /// A name keeps its slot when it goes out of scope, as the next function tends to reuse it.
    slots: HashMap<&'c str, u32>,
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
    pub fn new(text_len: usize) -> Self {
        Self {
            numbered: Vec::new(),
            number_limit: text_len / 16 + 256,
            named: Vec::new(),
            slots: HashMap::default(),
            undo: Vec::new(),
            open: Vec::new(),
            isolation: 0,
            shadow_limit: 0,
            isolations_made: 0,
        }
    }

    /// Opens a region. In an isolated one, the names from outside are hidden.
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
        for (slot, before) in self.undo.drain(undo_len..).rev() {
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

    /// The number in a name such as `%12`. `%012` is another name.
    #[inline]
    fn number_of(&self, name: &str) -> Option<usize> {
        let digits = name.as_bytes().get(1..)?;
        if !matches!(digits, [b'0'] | [b'1'..=b'9', ..]) || digits.len() > 9 {
            return None;
        }
        let append =
            |number, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + usize::from(digit - b'0'));
        let number = digits.iter().try_fold(0, append)?;
        (number < self.number_limit).then_some(number)
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<Binding> {
        let binding = match self.number_of(name) {
            Some(number) => *self.numbered.get(number)?,
            None => self.named[*self.slots.get(name)? as usize],
        };
        binding.filter(|binding| binding.isolation == self.isolation)
    }

    /// Binds a name, unless it is visible already: then its binding is the error.
    #[inline]
    pub fn define(&mut self, name: &'c str, first: ValueId, count: u32) -> Result<(), Binding> {
        let (table, slot) = match self.number_of(name) {
            Some(number) => (&mut self.numbered, Slot { is_numbered: true, index: number as u32 }),
            None => {
                let index = *self.slots.entry(name).or_insert(self.named.len() as u32);
                (&mut self.named, Slot { is_numbered: false, index })
            }
        };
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
