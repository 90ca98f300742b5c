//! Reads an op by looking up its spelling.
//!
//! Most lines of a dump repeat an earlier one but for the names of values and blocks. So the outcome
//! of parsing an op is kept under its text without those names, and a later op with the same text
//! needs only its operands looked up and their types compared. An op with a region has two such
//! lines: the one that opens the region says how to read it, and the one that closes it has the
//! template. Whatever does not fit at once, be it an error or a forward use, is left to the full parser.

mod key;
mod remember;

use irglot_ir::{Attr, AttrId, BlockId, NameId, NewOp, OpId, RegionId, TypeId, ValueId};
use irglot_syntax::Span;
use smallvec::SmallVec;

use self::key::Key;
pub(super) use self::remember::Trace;
use super::cache::Cache;
use super::regions::{Ending, ReadAhead, Sight};
use super::{Argument, Operand, Parser};
use crate::program::Spelling;

/// Comparing each name with each other is slower than parsing for more than this many.
const MOST_COMPARED_NAMES: usize = 16;

#[derive(Default)]
pub(super) struct Templates<'c> {
    key: Key,
    openings: Cache<Opening<'c>>,
    ops: Cache<Template>,
    /// The values in the opening lines of the regions that are being read.
    outer_values: Vec<Operand>,
    /// The parts of the op being made.
    operands: Vec<ValueId>,
    operand_spans: Vec<Span>,
    result_spans: Vec<Span>,
}

/// How to read the region that a line opens.
struct Opening<'c> {
    spelling: Spelling,
    /// For each argument, which of the line's values it is, and its type.
    arguments: Vec<(u32, TypeId)>,
    sight: Sight,
    default_dialect: &'c str,
}

struct Template {
    spelling: Spelling,
    name: NameId,
    /// How far the op's name is from the last result's name, or from the op's start.
    name_gap: u32,
    name_len: u32,
    leans_on_dialect: bool,
    /// Whether the same value in two places would be another op.
    needs_distinct_names: bool,
    /// The regions after the written one, which the text leaves out.
    empty_regions: u8,
    ending: Ending,
    properties: Option<AttrId>,
    attributes: Option<AttrId>,
    /// For each operand, which of the text's values it is, and its type.
    operands: SmallVec<[(u32, TypeId); 4]>,
    results: SmallVec<[TypeId; 4]>,
    /// The text's first values name results: this many each.
    result_counts: SmallVec<[u32; 4]>,
}

/// A line that has a key.
#[derive(Clone, Copy)]
pub(super) struct Line {
    hash: u64,
    /// The end of its text, before any trailing location.
    end: usize,
    opens_region: bool,
}

impl<'c> Parser<'c> {
    /// Builds the key of the line from `start` on, and moves past its text.
    ///
    /// An op's parser may look at the token after the line, so that token is part of the key.
    #[inline(never)]
    fn read_line(&mut self, start: usize, more: [u8; 12]) -> Option<Line> {
        let end = self.templates.key.read(self.cursor.text().as_bytes(), start)?;
        let opens_region = self.templates.key.bytes().last() == Some(&b'{');
        self.resume_at(end);
        self.templates.key.finish(self.cursor.rest(), more)?;
        let key = self.templates.key.bytes();
        let hash =
            if opens_region { self.templates.openings.hash(key) } else { self.templates.ops.hash(key) };
        Some(Line { hash, end, opens_region })
    }

    /// Builds the key of an op's first line.
    #[inline]
    fn read_first_line(&mut self, start: usize) -> Option<Line> {
        self.templates.key.values.clear();
        self.templates.key.labels.clear();
        // The default dialect's text outlives the parser, so its place stands for it.
        self.read_line(start, packed(self.default_dialect.as_ptr().addr(), self.default_dialect.len()))
    }

    /// Builds the key of the line from the `}` at `brace` on. The key has the opening line's values.
    #[inline]
    fn read_closing_line(&mut self, brace: usize, opening: Spelling) -> Option<Line> {
        self.templates.key.labels.clear();
        self.read_line(brace, packed(0, opening.index())).filter(|line| !line.opens_region)
    }

    /// Adds the op at the cursor if its spelling is known. Otherwise the cursor stays, and the error
    /// is the op's first line, if that can have a template.
    #[inline]
    pub(super) fn op_from_template(&mut self, block: BlockId) -> Result<(), Option<Line>> {
        let (before, start) = (self.checkpoint(), self.offset());
        let line = self.read_first_line(start);
        let added = match line {
            Some(line) if line.opens_region => self.op_with_region(block, start, line),
            Some(line) => self.instantiate(block, start, line, None),
            None => None,
        };
        added.ok_or_else(|| {
            self.rewind(before);
            line
        })
    }

    /// If the op turns out to have no template, its region is kept for the full parser.
    #[inline(never)]
    fn op_with_region(&mut self, block: BlockId, start: usize, line: Line) -> Option<()> {
        let Templates { key, openings, outer_values, .. } = &mut self.templates;
        let index = openings.find(line.hash, key.bytes())?;
        let Opening { spelling, sight, default_dialect, ref arguments } = openings[index];
        let mut written: SmallVec<[Argument<'c>; 2]> = SmallVec::new();
        for &(position, ty) in arguments {
            written.push(Argument::new(key.values[position as usize].name, self.context.ty(ty)));
        }
        let first_value = outer_values.len();
        outer_values.extend_from_slice(&key.values);

        let (brace, outer_dialect) =
            (line.end - 1, std::mem::replace(&mut self.default_dialect, default_dialect));
        let region = self.nested(|parser| parser.opened_region(brace, &written, sight));
        self.default_dialect = outer_dialect;
        let Templates { key, outer_values, .. } = &mut self.templates;
        key.values.clear();
        key.values.extend_from_slice(&outer_values[first_value..]);
        outer_values.truncate(first_value);

        let after = self.checkpoint();
        if let Ok(&region) = region.as_ref()
            && let Some(closing) = self.read_closing_line(self.previous_end - 1, spelling)
            && self.instantiate(block, start, closing, Some(region)).is_some()
        {
            return Some(());
        }
        self.read_ahead = Some(ReadAhead { brace, region, after });
        None
    }

    /// Adds the op from `start` on, if the key of its last line has a template.
    #[inline(never)]
    fn instantiate(
        &mut self,
        block: BlockId,
        start: usize,
        line: Line,
        region: Option<RegionId>,
    ) -> Option<()> {
        let index = self.templates.ops.find(line.hash, self.templates.key.bytes())?;
        self.resolve_operands_of(index)?;
        let (alias, location) = self.op_location().ok()?;
        let template = &self.templates.ops[index];
        let key = &self.templates.key;
        let names = key.values.get(..template.result_counts.len())?;
        let name_start = names.last().map_or(start, |last| last.name.end()) + template.name_gap as usize;
        let name_span = Span::new(name_start, name_start + template.name_len as usize);
        let mut parts = Parts::default();
        if region.is_some() || !key.labels.is_empty() {
            self.make_parts(index, region, name_span, &mut parts)?;
        }

        let Templates { key, ops, operands, operand_spans, result_spans, .. } = &mut self.templates;
        let (template, first_result) = (&ops[index], self.module.value_count());
        result_spans.clear();
        for (name, &count) in key.values.iter().zip(&template.result_counts) {
            (0..count).for_each(|_| result_spans.push(name.name));
        }
        let new = NewOp::new(template.name)
            .properties(template.properties)
            .attributes(template.attributes)
            .operands(operands)
            .operand_spans(operand_spans)
            .results(&template.results)
            .result_spans(result_spans)
            .regions(&parts.regions)
            .successors(&parts.successors)
            .location(location.map(Attr::id))
            .spans(Span::new(start, self.previous_end), name_span);
        let op = self.module.add_op(block, new);
        let (spelling, name_count) = (template.spelling, template.result_counts.len());
        if template.leans_on_dialect {
            self.lean_on_dialect();
        }
        self.set_spelling(op, spelling, region);
        if let Some(alias) = alias {
            self.aliases.of_ops.push((op, alias));
        }
        let mut next = first_result;
        for position in 0..name_count {
            let count = self.templates.ops[index].result_counts[position];
            self.define(self.templates.key.values[position].name, ValueId::from_index(next), count);
            next += count as usize;
        }
        Some(())
    }

    fn make_parts(
        &mut self,
        index: usize,
        region: Option<RegionId>,
        name: Span,
        parts: &mut Parts,
    ) -> Option<()> {
        if let Some(region) = region {
            let Template { ending, empty_regions, .. } = self.templates.ops[index];
            self.end_region(region, ending, name).ok()?;
            parts.regions.push(region);
            (0..empty_regions).for_each(|_| parts.regions.push(self.module.add_region()));
        }
        for position in 0..self.templates.key.labels.len() {
            parts.successors.push(self.block_named(self.templates.key.labels[position]));
        }
        Some(())
    }

    /// A signature includes the arguments of regions, which the spelling does not if a label has them.
    #[inline]
    fn set_spelling(&mut self, op: OpId, spelling: Spelling, region: Option<RegionId>) {
        let entry = |region| self.module.region(region).entry();
        if region.is_none_or(|region| entry(region).is_some_and(|entry| entry.label().is_empty())) {
            self.extras.set_spelling(op, spelling);
        }
    }

    #[inline]
    fn resolve_operands_of(&mut self, index: usize) -> Option<()> {
        if self.templates.ops[index].needs_distinct_names && !self.has_distinct_names(index) {
            return None;
        }
        let Templates { key, ops, operands, operand_spans, .. } = &mut self.templates;
        operands.clear();
        operand_spans.clear();
        for &(position, ty) in &ops[index].operands {
            let operand = *key.values.get(position as usize)?;
            let value = match self.scopes.value_of(operand) {
                Some(value) => Some(value).filter(|&value| self.module.value(value).type_id() == ty)?,
                None => self.reading.import(&mut self.module, &mut self.scopes, operand, ty)?,
            };
            operands.push(value);
            operand_spans.push(operand.name);
        }
        Some(())
    }

    fn has_distinct_names(&self, index: usize) -> bool {
        let values = &self.templates.key.values[self.templates.ops[index].result_counts.len()..];
        values.len() <= MOST_COMPARED_NAMES
            && values.iter().enumerate().all(|(position, value)| {
                let name = self.text(value.name);
                values[..position]
                    .iter()
                    .all(|other| other.result != value.result || self.text(other.name) != name)
            })
    }
}

/// The parts that few ops have.
#[derive(Default)]
struct Parts {
    regions: SmallVec<[RegionId; 2]>,
    successors: SmallVec<[BlockId; 2]>,
}

#[inline]
fn packed(large: usize, small: usize) -> [u8; 12] {
    let mut bytes = [0; 12];
    bytes[..8].copy_from_slice(&(large as u64).to_le_bytes());
    bytes[8..].copy_from_slice(&(small as u32).to_le_bytes());
    bytes
}
