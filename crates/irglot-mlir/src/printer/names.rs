//! Names values and blocks as MLIR does.
//!
//! Numbers and names are unique only among what a region can see, so sibling regions reuse them.
//! The generic form instead numbers the whole module, visiting the last region first.

use std::borrow::Cow;
use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use hashbrown::HashTable;
use irglot_ir::{Block, BlockId, Module, Op, Region, Value, ValueId, Values};

use super::Printer;
use super::text::append_part;
use crate::registry::Definitions;
use crate::{OpDefinition, Registry};
use crate::{Successor, TypedValue};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stem {
    #[default]
    None,
    Number(u32),
    /// `arg` and a number.
    Argument(u32),
    /// An index into `Names::texts`.
    Text(u32),
    /// The name in the source.
    Written,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Name {
    stem: Stem,
    /// The value's position under the name, from 1; 0 if it has the name to itself.
    position: u32,
}

#[derive(Default)]
pub(super) struct Names {
    values: Vec<Name>,
    texts: Texts,
    blocks: HashMap<BlockId, String>,
}

/// Names with their sigil, one after the other. The next function mostly has the same, so each is here once.
struct Texts {
    bytes: Vec<u8>,
    /// Where each starts, and at the end where the last one ends.
    starts: Vec<u32>,
}

impl Default for Texts {
    fn default() -> Self {
        Self { bytes: Vec::new(), starts: vec![0] }
    }
}

impl Texts {
    #[inline]
    fn range(&self, index: u32) -> Range<usize> {
        self.starts[index as usize] as usize..self.starts[index as usize + 1] as usize
    }

    fn name(&self, index: u32) -> &[u8] {
        &self.bytes[self.range(index)][1..]
    }

    fn push(&mut self, name: &[u8]) -> u32 {
        self.bytes.push(b'%');
        self.bytes.extend_from_slice(name);
        self.starts.push(self.bytes.len() as u32);
        self.starts.len() as u32 - 2
    }
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

struct Namer<'a, 'm> {
    names: Names,
    /// Absent for the generic form, where ops have no say.
    definitions: Option<&'a Definitions<'m>>,
    next: Counters,
    /// The indexes of all texts.
    indexes: HashTable<u32>,
    /// The texts that are visible, by index and in the order they were taken.
    is_taken: Vec<bool>,
    taken_order: Vec<u32>,
    /// The text that is being tried.
    candidate: String,
    hasher: RandomState,
    /// Whether an op chose a name like `arg0`, so that arguments can clash with it.
    has_argument_lookalike: bool,
}

/// `name` with only letters, digits and `punctuation`, and no digit first.
pub(super) fn sanitized<'n>(name: &'n str, punctuation: &str) -> Cow<'n, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if !name.starts_with(|first: char| first.is_ascii_digit()) && name.bytes().all(is_plain) {
        return name.into();
    }
    let mut text =
        String::from(if name.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" });
    for byte in name.bytes() {
        match char::from(byte) {
            plain if plain.is_ascii_alphanumeric() || punctuation.contains(plain) => text.push(plain),
            ' ' => text.push('_'),
            _ => _ = write!(text, "{byte:X}"),
        }
    }
    text.into()
}

impl Names {
    /// MLIR's names. Ops choose some of them if their `definitions` are given.
    pub fn canonical<'m>(module: &'m Module, definitions: Option<&Definitions<'m>>) -> Self {
        let mut namer = Namer {
            names: Self { values: vec![Name::default(); module.value_count()], ..Self::default() },
            definitions,
            next: Counters::default(),
            indexes: HashTable::new(),
            is_taken: Vec::new(),
            candidate: String::new(),
            taken_order: Vec::new(),
            hasher: RandomState::default(),
            has_argument_lookalike: false,
        };
        let mut pending: Vec<(Region<'m>, Counters, usize)> = Vec::new();
        pending.extend(module.body().region().map(|top| (top, namer.next, 0)));
        let mut nested = Vec::new();
        while let Some((region, counters, visible)) = pending.pop() {
            if definitions.is_some() {
                namer.next = counters;
            }
            namer.release_names(visible);
            namer.region(region, &mut nested);
            pending.extend(nested.drain(..).map(|region| (region, namer.next, namer.taken_order.len())));
        }
        namer.names
    }

    /// The source's names, which the text of an opaque op relies on.
    pub fn as_written(module: &Module) -> Self {
        let mut names = Self { values: vec![Name::default(); module.value_count()], ..Self::default() };
        for op in module.walk() {
            let results: Vec<Value<'_>> = op.results().collect();
            for group in results.chunk_by(|left, right| left.span() == right.span()) {
                names.set_group(group.iter().copied(), Stem::Written);
            }
            for block in op.regions().flat_map(Region::blocks) {
                block.arguments().for_each(|argument| names.set_group([argument].into_iter(), Stem::Written));
                let label = module.source().slice(block.label());
                names.blocks.insert(block.id(), label.strip_prefix('^').unwrap_or("_entry").to_owned());
            }
        }
        names.name_the_nameless(module);
        names
    }

    /// Gives each value that has no name in the source one that no other value has.
    fn name_the_nameless(&mut self, module: &Module) {
        let values = || (0..module.value_count()).map(|index| module.value(ValueId::from_index(index)));
        let mut taken = None;
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for value in values().filter(|value| value.name().is_empty() && value.block().is_some()) {
            let stem = match value.defining_op() {
                Some(op) if op.results().len() > 1 => continue,
                Some(op) => op.name().rsplit('.').next().unwrap_or_default(),
                None => "in",
            };
            let taken: &HashSet<&str> = taken.get_or_insert_with(|| values().map(Value::name).collect());
            let count = counts.entry(stem).or_default();
            let name = loop {
                let name = format!("%{}_{count}", sanitized(stem, "_"));
                *count += 1;
                if !taken.contains(name.as_str()) {
                    break name;
                }
            };
            self.values[value.id().index()].stem = Stem::Text(self.texts.push(&name.as_bytes()[1..]));
        }
    }

    fn set_group<'m>(&mut self, group: impl ExactSizeIterator<Item = Value<'m>>, stem: Stem) {
        let is_shared = group.len() > 1;
        for (index, value) in group.enumerate() {
            self.values[value.id().index()] =
                Name { stem, position: if is_shared { index as u32 + 1 } else { 0 } };
        }
    }

    fn of(&self, value: Value<'_>) -> Name {
        self.values.get(value.id().index()).copied().unwrap_or_default()
    }
}

impl<'m> Namer<'_, 'm> {
    fn definition(&self, op: Op<'m>) -> Option<(&'m dyn OpDefinition, &'m Registry)> {
        let definitions = self.definitions?;
        Some((definitions.get(op.name_id())?.definition, definitions.registry()))
    }

    fn region(&mut self, region: Region<'m>, nested: &mut Vec<Region<'m>>) {
        if let Some(op) = region.parent_op()
            && let Some((definition, registry)) = self.definition(op)
        {
            let index = op.regions().position(|other| other == region).unwrap_or(0);
            definition.name_arguments(registry, op, index, &mut |value, name| self.name(value, name));
        }
        for block in region.blocks() {
            for argument in block.arguments() {
                if self.names.of(argument).stem == Stem::None {
                    self.argument(argument, block);
                }
            }
            for op in block.ops() {
                self.results(op);
                op.regions().for_each(|region| nested.push(region));
            }
        }
    }

    fn argument(&mut self, argument: Value<'m>, block: Block<'m>) {
        if block.index() > 0 {
            return self.name(argument, "");
        }
        let number = self.next.argument;
        self.next.argument += 1;
        if self.has_argument_lookalike && self.free_text(&format!("arg{number}")).is_none() {
            return self.name(argument, &format!("arg{number}"));
        }
        self.names.values[argument.id().index()].stem = Stem::Argument(number);
    }

    fn results(&mut self, op: Op<'m>) {
        if let Some((definition, registry)) = self.definition(op) {
            definition.name_results(registry, op, &mut |value, name| self.name(value, name));
            if op.regions().len() > 0 {
                let blocks = &mut self.names.blocks;
                definition.name_blocks(registry, op, &mut |block, name| {
                    _ = blocks.insert(block.id(), sanitized(name, "$._-").into_owned())
                });
            }
        }
        let results = op.results();
        let Some(first) = results.get(0) else { return };
        if self.names.of(first).stem == Stem::None {
            self.name(first, "");
        }
        if results.len() == 1 {
            return;
        }
        // Each named result starts a group, which runs up to the next.
        let mut start = 0;
        for end in 1..=results.len() {
            if results.get(end).is_none_or(|next| self.names.of(next).stem != Stem::None) {
                let stem = self.names.of(op.result(start)).stem;
                self.names.set_group(results.slice(start..end), stem);
                start = end;
            }
        }
    }

    fn name(&mut self, value: Value<'m>, wanted: &str) {
        let stem = if wanted.is_empty() {
            self.next.value += 1;
            Stem::Number(self.next.value - 1)
        } else {
            self.unique_text(wanted)
        };
        self.names.values[value.id().index()].stem = stem;
    }

    fn unique_text(&mut self, wanted: &str) -> Stem {
        let mut text = std::mem::take(&mut self.candidate);
        text.replace_range(.., &sanitized(wanted, "$._-"));
        let stem_len = text.len();
        self.has_argument_lookalike |= text.starts_with("arg");
        let index = loop {
            if let Some(index) = self.free_text(&text) {
                break index;
            }
            text.truncate(stem_len);
            text.push('_');
            text.push_str(itoa::Buffer::new().format(self.next.conflict));
            self.next.conflict += 1;
        };
        self.is_taken[index as usize] = true;
        self.taken_order.push(index);
        self.candidate = text;
        Stem::Text(index)
    }

    /// The index of `text`, unless a visible value has it as its name.
    fn free_text(&mut self, text: &str) -> Option<u32> {
        let argument = text.strip_prefix("arg").and_then(|number| number.parse::<u32>().ok());
        if argument.is_some_and(|number| number < self.next.argument) {
            return None;
        }
        let (texts, hasher, text) = (&mut self.names.texts, &self.hasher, text.as_bytes());
        let hash = hasher.hash_one(text);
        let index =
            self.indexes.find(hash, |&index| texts.name(index) == text).copied().unwrap_or_else(|| {
                let index = texts.push(text);
                self.indexes.insert_unique(hash, index, |&index| hasher.hash_one(texts.name(index)));
                self.is_taken.push(false);
                index
            });
        Some(index).filter(|&index| !self.is_taken[index as usize])
    }

    /// Frees all names but the first `visible`.
    fn release_names(&mut self, visible: usize) {
        self.taken_order.drain(visible..).for_each(|index| self.is_taken[index as usize] = false);
    }
}

impl<'m> Printer<'m> {
    /// Prints a value's name, such as `%0` or `%x#1`.
    #[inline]
    pub fn value(&mut self, value: impl Into<TypedValue<'m>>) -> &mut Self {
        self.value_name(value.into().0)
    }

    fn value_name(&mut self, value: Value<'m>) -> &mut Self {
        let (name, start) = (self.name_of(value), self.out.len());
        self.stem(value, name.stem);
        if name.position > 0 {
            self.write("#").integer(i64::from(name.position) - 1);
        }
        self.templates.note_value(value, start..self.out.len());
        self
    }

    #[inline]
    fn name_of(&self, value: Value<'m>) -> Name {
        self.shadows.get(&value.id()).copied().unwrap_or_else(|| self.names.of(value))
    }

    /// Prints values with commas between them.
    #[inline]
    pub fn values(&mut self, values: impl IntoIterator<Item: Into<TypedValue<'m>>>) -> &mut Self {
        self.commas(values, Self::value)
    }

    /// Gives the arguments of an isolated region the names of `values`, as [`Parser::isolated_region`] allows.
    ///
    /// [`Parser::isolated_region`]: crate::Parser::isolated_region
    pub fn shadow_arguments(&mut self, region: Region<'m>, values: Values<'m>) -> &mut Self {
        for (argument, value) in region.arguments().zip(values) {
            let name = self.name_of(value);
            if !matches!(name.stem, Stem::Written | Stem::None) {
                self.shadows.insert(argument.id(), name);
            }
        }
        self
    }

    /// Prints a block's name, such as `^bb1`.
    pub fn successor(&mut self, block: impl Into<Successor<'m>>) -> &mut Self {
        let (Successor(block), start) = (block.into(), self.out.len());
        self.out.push(b'^');
        match self.names.blocks.get(&block.id()) {
            Some(name) => self.out.extend_from_slice(name.as_bytes()),
            None => _ = self.write("bb").integer(block.index() as i64),
        }
        self.templates.note_successor(block, start..self.out.len());
        self
    }

    #[inline]
    fn stem(&mut self, value: Value<'m>, stem: Stem) {
        match stem {
            Stem::Number(number) => _ = self.write("%").integer(number.into()),
            Stem::Argument(number) => _ = self.write("%arg").integer(number.into()),
            Stem::Text(index) => {
                append_part(&mut self.out, &self.names.texts.bytes, self.names.texts.range(index))
            }
            Stem::Written | Stem::None => match value.name() {
                "" => _ = self.write("%_unnamed").display(value.id().index()),
                name => _ = self.write(name),
            },
        }
    }

    /// Prints `%0:2, %x = `, unless the op has no results.
    pub(super) fn result_names(&mut self, op: Op<'m>) {
        let results = op.results();
        if let (Some(only), 1) = (results.get(0), results.len()) {
            self.stem(only, self.names.of(only).stem);
            self.write(" = ");
            return;
        }
        let mut start = 0;
        while let Some(first) = results.get(start) {
            let others = results.slice(start + 1..results.len());
            let count = 1 + others.take_while(|&other| self.names.of(other).position > 1).count();
            self.stem(first, self.names.of(first).stem);
            if count > 1 {
                self.write(":").integer(count as i64);
            }
            start += count;
            self.write(if start < results.len() { ", " } else { " = " });
        }
    }
}
