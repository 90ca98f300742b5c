//! Reads an op by looking up its text.
//!
//! Most lines of a dump repeat an earlier one but for the names of values and blocks. So the outcome
//! of parsing an op is kept under its text without those names, and a later op with the same text
//! needs only its operands looked up and their types compared. An op with a region has two such
//! lines: the one that opens the region says how to read it, and the one that closes it has the
//! template. A line that is new only in the sizes of its types gets its template from a [pattern](patterns).
//! Whatever does not fit at once, be it an error
//! or a forward use, is left to the full parser.

mod hidden;
mod key;
mod patterns;
mod regions;
mod remember;
mod shape_kind;

use irglot_ir::{AttrId, BlockId, NameId, NewOp, OpId, RegionId, TypeId, ValueId};
use irglot_syntax::Span;
use smallvec::SmallVec;

use self::hidden::{Bodies, BodyId};
use self::key::LineKey;
use self::patterns::Patterns;
use self::regions::{ImplicitTerminator, ReadAhead};
pub(super) use self::remember::Trace;
pub(super) use self::shape_kind::ShapeKind;
use super::cache::{Cache, Place};
use crate::parser::regions::{Ending, Sight};
use crate::parser::{Argument, Operand, Parser};
use crate::program::TemplateId;

/// Comparing each name with each other is slower than parsing for more than this many.
const MOST_COMPARED_NAMES: usize = 16;

#[derive(Default)]
pub(super) struct Templates<'c> {
    line: LineKey,
    /// Each with the arguments of its region.
    openings: Cache<Opening<'c>, Mention>,
    /// Each with its operands, and then its results. Lines that end in a type with parameters have a cache
    /// of their own, as they may be so many that they would crowd out all others.
    ops: [Cache<Template, Mention>; 2],
    pub patterns: Patterns,
    bodies: Bodies,
    implicit_terminators: Vec<ImplicitTerminator>,
    read_ahead: Option<ReadAhead>,
    /// Properties with a greater id have not been met.
    newest_properties: Option<AttrId>,
    /// The values in the opening lines of the regions that are being read.
    outer_values: Vec<Operand>,
    /// The parts of the op, or of the template, that is being made.
    operands: Vec<(ValueId, Span)>,
    regions: Vec<RegionId>,
    successors: Vec<BlockId>,
    mentions: Vec<Mention>,
}

/// A value of a template.
#[derive(Clone, Copy)]
struct Mention {
    /// Which of the text's values it is. A result without a name is none of them.
    position: u32,
    ty: TypeId,
}

/// How to read the region that a line opens.
#[derive(Clone, Copy)]
struct Opening<'c> {
    template_id: TemplateId,
    sight: Sight,
    default_dialect: &'c str,
}

#[derive(Clone, Copy)]
struct Template {
    template_id: TemplateId,
    name: NameId,
    /// How far the op's name is from the last result's name, or from the op's start.
    name_gap: u8,
    name_len: u8,
    /// How many of the text's values name results.
    result_names: u8,
    operand_count: u8,
    leans_on_dialect: bool,
    /// Whether the same value in two places would be another op.
    needs_distinct_names: bool,
    /// The regions after the written one, which the text leaves out.
    empty_regions: u8,
    ending: Ending,
    /// The op's only region, if the text hides that.
    body: Option<BodyId>,
    properties: Option<AttrId>,
    attributes: Option<AttrId>,
}

impl Template {
    /// Where the op's name is, if the op starts at `start` and its text has these values.
    #[inline(always)]
    fn name_span(&self, start: usize, values: &[Operand]) -> Span {
        let last_result = values.get(usize::from(self.result_names).wrapping_sub(1));
        let name_start = last_result.map_or(start, |last| last.name.end()) + usize::from(self.name_gap);
        Span::new(name_start, name_start + usize::from(self.name_len))
    }
}

/// A line that has a key.
#[derive(Clone, Copy)]
pub(in crate::parser) struct Line {
    /// The end of its text, before any trailing location.
    end: usize,
    opens_region: bool,
}

impl Templates<'_> {
    /// Whether an op has had these properties before. Most constants come only once, so a line must come again
    /// before it gets a template.
    #[inline]
    fn has_met(&mut self, properties: Option<AttrId>) -> bool {
        let has_met = properties <= self.newest_properties;
        self.newest_properties = self.newest_properties.max(properties);
        has_met
    }
}

impl<'c> Parser<'c> {
    /// Builds the key of the line from `start` on, and moves past its text.
    ///
    /// An op's parser may look at the token after the line, so that token is part of the key.
    #[inline(never)]
    fn read_line(&mut self, start: usize, setting: (usize, u32)) -> Option<Line> {
        self.shortcuts.templates.patterns.abandon();
        let end = self.shortcuts.templates.line.read(self.cursor.text().as_bytes(), start)?;
        let opens_region = self.shortcuts.templates.line.last == b'{';
        self.resume_after_line(end);
        self.shortcuts.templates.line.finish(setting, self.cursor.rest())?;
        Some(Line { end, opens_region })
    }

    /// Builds the key of an op's first line.
    #[inline]
    fn read_first_line(&mut self, start: usize) -> Option<Line> {
        self.shortcuts.templates.line.values.clear();
        self.shortcuts.templates.line.labels.clear();
        // The default dialect's text outlives the parser, so its place stands for it.
        self.read_line(start, (self.default_dialect.as_ptr().addr(), self.default_dialect.len() as u32))
    }

    /// Builds the key of the line from the `}` at `brace` on. The key has the opening line's values.
    #[inline]
    fn read_closing_line(&mut self, brace: usize, opening: TemplateId) -> Option<Line> {
        self.shortcuts.templates.line.labels.clear();
        self.read_line(brace, (0, opening.index() as u32)).filter(|line| !line.opens_region)
    }

    /// Adds the op at the cursor if it has a template. Otherwise the cursor stays, and the error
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
        let Templates { line: key, openings, outer_values, .. } = &mut self.shortcuts.templates;
        let (&Opening { template_id, sight, default_dialect }, arguments) = openings.find(key.key)?;
        let mut written: SmallVec<[Argument<'c>; 2]> = SmallVec::new();
        for &Mention { position, ty } in arguments {
            written.push(Argument::new(key.values[position as usize].name, self.context.ty(ty)));
        }
        let first_value = outer_values.len();
        key.values.iter().for_each(|&value| outer_values.push(value));

        let (brace, outer_dialect) =
            (line.end - 1, std::mem::replace(&mut self.default_dialect, default_dialect));
        let region = self.nested(|parser| parser.opened_region(brace, &written, sight));
        self.default_dialect = outer_dialect;
        let Templates { line: key, outer_values, .. } = &mut self.shortcuts.templates;
        key.values.clear();
        outer_values[first_value..].iter().for_each(|&value| key.values.push(value));
        outer_values.truncate(first_value);

        let after = self.checkpoint();
        if let Ok(&region) = region.as_ref()
            && let Some(closing) = self.read_closing_line(self.previous_end - 1, template_id)
            && self.instantiate(block, start, closing, Some(region)).is_some()
        {
            return Some(());
        }
        self.shortcuts.templates.read_ahead = Some(ReadAhead { brace, region, after });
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
        let Templates { line: key, ops, .. } = &self.shortcuts.templates;
        let class = key.class();
        let place = match ops[class].place_of(key.key) {
            Some(place) => place,
            None if region.is_some() => return None,
            None => self.specialize(line)?,
        };
        self.look_up_operands(class, place)?;
        let (alias, location) = match self.shortcuts.templates.line.location {
            Some((alias, end)) => {
                self.resume_after_line(end);
                (Some(alias), None)
            }
            None => self.op_location().ok()?,
        };

        let Templates { line: key, ops, .. } = &self.shortcuts.templates;
        let (template, _) = ops[class].at(place);
        let op = if region.is_some() || template.body.is_some() || !key.labels.is_empty() {
            self.add_with_structure(block, start, (class, place), region)?
        } else {
            self.add_instance(block, start, (class, place), false)
        };
        if let Some(alias) = alias {
            self.aliases.of_ops.push((op, alias));
        } else if let Some(location) = location {
            self.module.set_location(op, Some(location.id()));
        }
        Some(())
    }

    /// Finds the operands that the current line's names make of a template.
    #[inline(always)]
    fn look_up_operands(&mut self, class: usize, place: Place) -> Option<()> {
        let Templates { line, ops, operands, .. } = &mut self.shortcuts.templates;
        let (template, mentions) = ops[class].at(place);
        if template.needs_distinct_names
            && !are_distinct(&line.values[template.result_names.into()..], self.cursor.text())
        {
            return None;
        }
        operands.clear();
        for &Mention { position, ty } in mentions.get(..template.operand_count.into())? {
            let operand = *line.values.get(position as usize)?;
            let value = match self.scopes.value_of(operand) {
                Some(value) => Some(value).filter(|&value| self.module.value(value).type_id() == ty)?,
                None => {
                    self.shortcuts.threads.reading.import(&mut self.module, &mut self.scopes, operand, ty)?
                }
            };
            operands.push((value, operand.name));
        }
        Some(())
    }

    /// Adds the op whose operands were looked up, and whose regions and successors were made if it `has_structure`.
    #[inline(always)]
    fn add_instance(
        &mut self,
        block: BlockId,
        start: usize,
        (class, place): (usize, Place),
        has_structure: bool,
    ) -> OpId {
        let Templates { line, ops, operands, regions, successors, .. } = &self.shortcuts.templates;
        let (template, mentions) = ops[class].at(place);
        let new = NewOp::new(template.name)
            .properties(template.properties)
            .attributes(template.attributes)
            .spans(Span::new(start, self.previous_end), template.name_span(start, &line.values));
        let new = if has_structure { new.regions(regions).successors(successors) } else { new };
        let (definitions, first_result) =
            (&mentions[template.operand_count.into()..], self.module.value_count());
        let result = |&Mention { position, ty }: &Mention| {
            (ty, line.values.get(position as usize).map(|it| it.name).unwrap_or_default())
        };
        let op =
            self.module.add_op_with(block, new, operands.iter().copied(), definitions.iter().map(result));

        let (template_id, leans_on_dialect) = (template.template_id, template.leans_on_dialect);
        let written_region = regions.first().copied().filter(|_| has_structure && template.body.is_none());
        match (definitions.len(), line.values.first()) {
            (1, Some(first)) if template.result_names == 1 => {
                self.define(first.name, ValueId::from_index(first_result), 1)
            }
            (count, _) => self.define_results(first_result, count),
        }
        if leans_on_dialect {
            self.lean_on_dialect();
        }
        self.set_template(op, template_id, written_region);
        op
    }

    #[inline(never)]
    fn add_with_structure(
        &mut self,
        block: BlockId,
        start: usize,
        (class, place): (usize, Place),
        region: Option<RegionId>,
    ) -> Option<OpId> {
        let Templates { line, ops, regions, successors, .. } = &mut self.shortcuts.templates;
        let (template @ &Template { ending, empty_regions, body, .. }, _) = ops[class].at(place);
        let name = template.name_span(start, &line.values);
        regions.clear();
        successors.clear();
        if let Some(region) = region {
            self.end_region(region, ending, name).ok()?;
            self.shortcuts.templates.regions.push(region);
            (0..empty_regions).for_each(|_| self.shortcuts.templates.regions.push(self.module.add_region()));
        }
        if let Some(body) = body {
            let region =
                self.shortcuts.templates.bodies.build(body, name, &mut self.module, &mut self.extras);
            self.shortcuts.templates.regions.push(region);
        }
        for position in 0..self.shortcuts.templates.line.labels.len() {
            let block = self.block_named(self.shortcuts.templates.line.labels[position]);
            self.shortcuts.templates.successors.push(block);
        }
        Some(self.add_instance(block, start, (class, place), true))
    }

    /// A signature includes the arguments of regions, which the template does not if a label has them.
    #[inline(always)]
    fn set_template(&mut self, op: OpId, template_id: TemplateId, region: Option<RegionId>) {
        let entry = |region| self.module.region(region).entry();
        if region.is_none_or(|region| entry(region).is_some_and(|entry| entry.label().is_empty())) {
            self.extras.set_template(op, template_id);
        }
    }
}

#[inline(never)]
fn are_distinct(values: &[Operand], text: &str) -> bool {
    // The last bytes tell most names apart.
    let last_byte = |value: &Operand| text.as_bytes().get(value.name.end() - 1);
    let name = |value: &Operand| (text.as_bytes().get(value.name.range()), value.result);
    let differ =
        |one: &Operand, other: &Operand| last_byte(one) != last_byte(other) || name(one) != name(other);
    values.len() <= MOST_COMPARED_NAMES
        && values
            .iter()
            .enumerate()
            .all(|(position, value)| values[..position].iter().all(|it| differ(it, value)))
}
