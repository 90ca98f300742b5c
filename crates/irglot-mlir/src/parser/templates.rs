//! Reads an op by looking up its spelling.
//!
//! Most lines of a dump repeat an earlier one but for the names of values and blocks. So the outcome of parsing
//! a one-line op is kept under its text without those names, and a later line with the same text
//! needs only its operands looked up and their types compared. Whatever does not fit at once, be
//! it an error or a forward use, is left to the full parser.

use std::hash::BuildHasher;
use std::num::NonZero;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use irglot_ir::{Attr, AttrId, BlockId, NameId, NewOp, OpId, TypeId, TypeKind, ValueId};
use irglot_syntax::Span;
use smallvec::SmallVec;

use super::ops::{ResultName, named_count};
use super::{OpState, Operand, Parser};
use crate::lexical::{starts_bare_id, suffix_id_len};

/// A longer line holds a large constant or a long list, and is unlikely to come again.
const LONGEST_LINE: usize = 2048;

/// Past this size all templates are dropped, so that a file without repeats costs little memory.
const MOST_KEY_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Templates {
    all: Vec<Template>,
    /// Indexes into `all`, each with its key's hash.
    table: HashTable<(u64, usize)>,
    hasher: RandomState,
    /// The templates' keys, one after the other.
    keys: Vec<u8>,
    /// The key of the line last looked up, and the values and blocks that it names.
    key: Vec<u8>,
    uses: Vec<Operand>,
    labels: Vec<Span>,
    pending: Option<Line>,
}

struct Template {
    /// The serial number of the latest fragment that has such an op.
    last_fragment: u32,
    key: Range<u32>,
    name: NameId,
    name_len: u32,
    properties: Option<AttrId>,
    attributes: Option<AttrId>,
    /// For each operand, which of the line's uses it is, and its type.
    operands: SmallVec<[(u32, TypeId); 2]>,
    results: SmallVec<[TypeId; 2]>,
}

/// A line that has a key.
#[derive(Clone, Copy)]
pub(super) struct Line {
    hash: u64,
    /// The end of the op's text, before any trailing location.
    end: usize,
}

impl Templates {
    /// The line that the last lookup missed, to pass to `remember_template` once it is parsed.
    pub fn take_pending(&mut self) -> Option<Line> {
        self.pending.take()
    }

    #[inline]
    fn find(&self, hash: u64) -> Option<usize> {
        let key_of = |template: &Template| &self.keys[template.key.start as usize..template.key.end as usize];
        self.table
            .find(hash, |&(own, index)| own == hash && key_of(&self.all[index]) == self.key)
            .map(|&(_, index)| index)
    }

    /// Appends `text[range]` to the key without its names of values and blocks.
    #[inline]
    fn add_line(&mut self, text: &[u8], range: Range<usize>) -> Option<()> {
        let mut at = range.start;
        while let Some(found) = memchr::memchr2(b'%', b'^', &text[at..range.end]) {
            let start = at + found;
            self.key.extend_from_slice(&text[at..=start]);
            at = start + 1 + NonZero::new(suffix_id_len(&text[start + 1..]))?.get();
            if text[start] == b'^' {
                self.labels.push(Span::new(start, at));
                continue;
            }
            let mut operand = Operand { name: Span::new(start, at), result: 0 };
            if text.get(at) == Some(&b'#') {
                let digits = &text[at + 1..at + 1 + suffix_id_len(text.get(at + 1..range.end)?)];
                operand.result = str::from_utf8(digits).ok()?.parse().ok()?;
                at += 1 + digits.len();
            }
            self.uses.push(operand);
        }
        self.key.extend_from_slice(&text[at..range.end]);
        Some(())
    }
}

/// The length of a line without its trailing `loc(#alias)` and white space.
#[inline]
fn op_len(line: &[u8]) -> usize {
    let line = line.trim_ascii_end();
    if let Some(before_close) = line.strip_suffix(b")") {
        let alias_len = before_close.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        if let Some(op) = before_close[..before_close.len() - alias_len].strip_suffix(b" loc(#") {
            return op.trim_ascii_end().len();
        }
    }
    line.len()
}

impl<'c> Parser<'c> {
    /// Builds the key of the op at the cursor, and moves past its text.
    ///
    /// An op's parser may look at the token after the op to see that it has ended, so that token
    /// is part of the key, as are the default dialect and the number of named results.
    #[inline]
    fn read_key(&mut self, names: &[ResultName]) -> Option<Line> {
        let (start, rest) = (self.offset(), self.cursor.rest());
        let line = &rest[..memchr::memchr(b'\n', &rest[..rest.len().min(LONGEST_LINE)])?];
        let end = start + op_len(line);
        if line.ends_with(b"{") {
            return None;
        }
        self.templates.key.clear();
        self.templates.uses.clear();
        self.templates.labels.clear();
        self.templates.add_line(self.cursor.text().as_bytes(), start..end)?;

        self.resume_at(end);
        let next = match self.peek() {
            b'%' | b'}' | b'"' | b'^' => &self.cursor.rest()[..1],
            first if starts_bare_id(first) => self.peek_keyword()?.as_bytes(),
            _ => return None,
        };
        let key = &mut self.templates.key;
        key.push(b'\n');
        key.extend_from_slice(next);
        key.push(b'\n');
        key.extend_from_slice(self.default_dialect.as_bytes());
        key.extend_from_slice(&(named_count(names) as u32).to_le_bytes());
        Some(Line { hash: self.templates.hasher.hash_one(key.as_slice()), end })
    }

    /// Adds the op at the cursor if its spelling is known. Otherwise reads nothing.
    #[inline]
    pub(super) fn op_from_template(&mut self, block: BlockId, start: usize, names: &[ResultName]) -> bool {
        let (before, name_start) = (self.checkpoint(), self.offset());
        let line = self.read_key(names);
        let is_added = line
            .is_some_and(|line| self.instantiate(line, block, Span::new(start, name_start), names).is_some());
        if !is_added {
            self.templates.pending = line;
            self.rewind(before);
        }
        is_added
    }

    /// `head` spans the result names, up to the op's name.
    #[inline]
    fn instantiate(&mut self, line: Line, block: BlockId, head: Span, names: &[ResultName]) -> Option<OpId> {
        let index = self.templates.find(line.hash)?;
        let template = &self.templates.all[index];
        if !names.is_empty() && named_count(names) != template.results.len() {
            return None;
        }
        let mut operands: SmallVec<[ValueId; 8]> = SmallVec::new();
        let mut operand_spans: SmallVec<[Span; 8]> = SmallVec::new();
        for position in 0..template.operands.len() {
            let (use_index, ty) = self.templates.all[index].operands[position];
            let operand = *self.templates.uses.get(use_index as usize)?;
            let value = self.defined_value(operand).or_else(|| self.import(operand, ty))?;
            operands.push(Some(value).filter(|&value| self.module.value(value).type_id() == ty)?);
            operand_spans.push(operand.name);
        }
        let alias = self.optional_op_location_alias();
        let location = if alias.is_none() { self.optional_location().ok()?.map(Attr::id) } else { None };
        let mut successors: SmallVec<[BlockId; 2]> = SmallVec::new();
        for position in 0..self.templates.labels.len() {
            successors.push(self.block_named(self.templates.labels[position]));
        }

        let template = &mut self.templates.all[index];
        // An earlier fragment may never be used, so its ops do not vouch for this one.
        let is_repeat =
            std::mem::replace(&mut template.last_fragment, self.reading.serial) == self.reading.serial;
        let results: SmallVec<[TypeId; 4]> = SmallVec::from_slice(&template.results);
        let name_span = Span::new(head.end(), head.end() + template.name_len as usize);
        let new = NewOp::new(template.name)
            .properties(template.properties)
            .attributes(template.attributes)
            .operands(&operands)
            .operand_spans(&operand_spans)
            .results(&results)
            .successors(&successors)
            .location(location)
            .spans(self.span_from(head.start()), name_span);
        let op = self.add_with_names(block, new, names);
        self.note_default_dialect(name_span);
        self.aliases.of_ops.extend(alias.map(|alias| (op, alias)));
        self.extras.repeats.resize(op.index(), false);
        self.extras.repeats.push(is_repeat);
        Some(op)
    }

    /// Keeps `op` as the template for `line`, if its text ended at `end` as the key assumes.
    pub(super) fn remember_template(
        &mut self,
        line: Option<Line>,
        op: OpId,
        state: &OpState<'c>,
        end: usize,
    ) {
        // Each `^` of the line must be a successor, in order.
        let labelled = self.templates.labels.iter().map(|&label| self.mentioned_block(label));
        if !labelled.eq(state.successors.iter().copied().map(Some)) {
            return;
        }
        let templates = &mut self.templates;
        let Some(line) = line.filter(|line| line.end == end && templates.find(line.hash).is_none()) else {
            return;
        };
        if state.is_opaque || templates.uses.len() != state.operands.len() {
            return;
        }
        // An unknown type may be learnt later, and then differs from op to op.
        if state.results.iter().chain(&state.operand_types).any(|ty| *ty.kind() == TypeKind::Unknown) {
            return;
        }
        // Each `%` of the line must be an operand, and not, say, part of a string.
        let mut is_used = vec![false; templates.uses.len()];
        let mut operands = SmallVec::new();
        for (span, ty) in state.operand_spans.iter().zip(&state.operand_types) {
            match templates.uses.binary_search_by_key(span, |operand| operand.name) {
                Ok(index) if !std::mem::replace(&mut is_used[index], true) => {
                    operands.push((index as u32, ty.id()))
                }
                _ => return,
            }
        }

        if templates.keys.len() > MOST_KEY_BYTES {
            templates.keys.clear();
            templates.table.clear();
            templates.all.clear();
        }
        let key_start = templates.keys.len() as u32;
        templates.keys.extend_from_slice(&templates.key);
        let op = self.module.op(op);
        let template = Template {
            last_fragment: self.reading.serial,
            key: key_start..templates.keys.len() as u32,
            name: state.name,
            name_len: state.name_span.len() as u32,
            properties: op.properties_attr().map(Attr::id),
            attributes: op.attributes_attr().map(Attr::id),
            operands,
            results: state.results.iter().map(|ty| ty.id()).collect(),
        };
        templates.table.insert_unique(line.hash, (line.hash, templates.all.len()), |&(hash, _)| hash);
        templates.all.push(template);
    }
}
