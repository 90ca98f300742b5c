//! The section of ops, read straight into the IR.

use foldhash::HashMap;
use irglot_ir::{AttrId, BlockId, Module, NameId, NewArgument, NewOp, RegionId, TypeId, ValueId};
use irglot_syntax::{Span, limits, with_stack};
use smallvec::SmallVec;

use super::cursor::{Cursor, damaged};
use super::entries::Entries;
use super::file::{section, version};
use super::heads::{Head, Heads, Key};
use crate::Result;

/// The bits that say which parts an op has.
mod has {
    pub const ATTRIBUTES: u8 = 1;
    pub const RESULTS: u8 = 1 << 1;
    pub const OPERANDS: u8 = 1 << 2;
    pub const SUCCESSORS: u8 = 1 << 3;
    pub const REGIONS: u8 = 1 << 4;
    pub const USE_LIST_ORDERS: u8 = 1 << 5;
    pub const PROPERTIES: u8 = 1 << 6;
}

/// The region that is being read.
struct Scope<'a> {
    parent: Option<NameId>,
    blocks: &'a [BlockId],
    /// Where in `values` the numbers of operands count from: the start of the nearest isolated region.
    base: usize,
    /// The places in `values` of those that it has yet to define.
    undefined: std::ops::Range<usize>,
    depth: usize,
}

pub(super) struct Ops<'a, 'c> {
    entries: &'a mut Entries<'c>,
    heads: &'a mut Heads<'c>,
    module: &'a mut Module,
    /// The values of the open regions. One that is used before its definition has a placeholder.
    values: Vec<Option<ValueId>>,
    definitions: HashMap<ValueId, ValueId>,
    /// The operands and the types of results of the open ops.
    operands: Vec<ValueId>,
    results: Vec<TypeId>,
    /// How many more values and blocks the section has room for.
    room: usize,
    /// In a file whose ops are converted, the name of the casts between their types and those of other ops.
    cast: Option<NameId>,
    unknown_location: AttrId,
}

/// Reads the ops into the module's body, and says whether any value is used before its definition.
pub(super) fn read<'c>(
    entries: &mut Entries<'c>,
    heads: &mut Heads<'c>,
    module: &mut Module,
) -> Result<bool> {
    let mut cursor = entries.file.ops;
    let is_converted = entries.encodings.iter().flatten().any(|encoding| encoding.conversion().is_some());
    // An op takes about a quarter of the bytes that it does as text.
    module.reserve_for_text(4 * cursor.rest().len());
    let mut ops = Ops {
        values: Vec::new(),
        definitions: HashMap::default(),
        operands: Vec::new(),
        results: Vec::new(),
        room: cursor.rest().len(),
        cast: is_converted.then(|| entries.context().name_id("builtin.unrealized_conversion_cast")),
        unknown_location: entries.unknown_location(),
        entries,
        heads,
        module,
    };
    let mut top = Scope { parent: None, blocks: &[], base: 0, undefined: 0..0, depth: 0 };
    ops.block(&mut cursor, ops.module.body().id(), &mut top)?;
    cursor.expect_end("the section of ops")?;
    let Ops { definitions, .. } = ops;
    if !definitions.is_empty() {
        module.replace_operands(|value| definitions.get(&value).copied().unwrap_or(value));
    }
    Ok(!definitions.is_empty())
}

impl<'c> Ops<'_, 'c> {
    fn version(&self) -> u64 {
        self.entries.file.version
    }

    /// block ::= flagged-varint arguments? op*
    fn block(&mut self, cursor: &mut Cursor<'c>, block: BlockId, scope: &mut Scope<'_>) -> Result {
        let (count, has_arguments) = cursor.flagged()?;
        if has_arguments {
            self.arguments(cursor, block, scope)?;
        }
        (0..count).try_for_each(|_| self.op(cursor, block, scope))
    }

    /// arguments ::= varint (type location?)* (byte use-list-orders?)?
    fn arguments(&mut self, cursor: &mut Cursor<'c>, block: BlockId, scope: &mut Scope<'_>) -> Result {
        let mut arguments = SmallVec::<[_; 8]>::new();
        for _ in 0..cursor.count()? {
            let (ty, has_location) = match self.version() >= version::OPTIONAL_ARGUMENT_LOCATIONS {
                true => cursor.flagged()?,
                false => (cursor.unsigned()?, true),
            };
            let ty = self.entries.ty(ty, cursor)?;
            let location = if has_location {
                self.entries.location_of_op(cursor, false)?
            } else {
                self.unknown_location
            };
            arguments.push(NewArgument::new(ty, Span::default()).location(Some(location)));
        }
        let (first, count) = (self.module.value_count(), arguments.len());
        self.module.set_arguments(block, arguments);
        (first..first + count)
            .try_for_each(|index| self.define(ValueId::from_index(index), scope, cursor))?;
        if self.version() >= version::USE_LIST_ORDERS && cursor.byte()? != 0 {
            skip_use_list_orders(cursor, count)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn define(&mut self, value: ValueId, scope: &mut Scope<'_>, cursor: &Cursor<'_>) -> Result {
        let place =
            scope.undefined.next().ok_or_else(|| cursor.error("a region has more values than it says"))?;
        if let Some(placeholder) = self.values[place].replace(value) {
            self.module.set_type(placeholder, self.module.value(value).type_id());
            self.definitions.insert(placeholder, value);
        }
        Ok(())
    }

    #[inline(always)]
    fn operand(&mut self, cursor: &mut Cursor<'_>, scope: &Scope<'_>) -> Result<ValueId> {
        let place = scope.base + cursor.index(self.values.len() - scope.base, "value")?;
        let placeholder =
            || self.module.add_placeholder(self.entries.context().unknown_type().id(), Span::default());
        Ok(*self.values[place].get_or_insert_with(placeholder))
    }

    /// op ::= name byte location attributes? properties? results? operands? successors? use-list-orders? regions?
    #[inline(always)]
    fn op(&mut self, cursor: &mut Cursor<'c>, block: BlockId, scope: &mut Scope<'_>) -> Result {
        let (start, file) = (cursor.offset(), self.entries.file);
        let name = cursor.index(file.op_names.len(), "op name")? as u32;
        let parts = cursor.byte()?;
        let location = self.entries.location_of_op(cursor, parts & has::REGIONS != 0)?;
        let mut optional = |part: u8, len: usize, noun: &str| match parts & part {
            0 => Ok(None),
            _ => cursor.index(len, noun).map(|index| Some(index as u32)),
        };
        let attributes = optional(has::ATTRIBUTES, file.attrs.len(), "attribute")?;
        let properties = optional(has::PROPERTIES, file.properties.len(), "list of properties")?;
        let (has_operands, parent) = (parts & has::OPERANDS != 0, self.cast.and(scope.parent));
        let head = self.heads.get(
            self.entries,
            Key { name, attributes, properties, has_operands, parent },
            start,
        )?;

        let (first_result, first_operand) = (self.results.len(), self.operands.len());
        if parts & has::RESULTS != 0 {
            for _ in 0..cursor.unsigned()? {
                self.results.push(self.entries.ty(cursor.unsigned()?, cursor)?);
            }
        }
        if parts & has::OPERANDS != 0 {
            for _ in 0..cursor.unsigned()? {
                let operand = self.operand(cursor, scope)?;
                self.operands.push(operand);
            }
        }
        let (mut successors, mut regions) = (SmallVec::<[_; 2]>::new(), SmallVec::<[_; 2]>::new());
        if parts & has::SUCCESSORS != 0 {
            self.entries.is_suspect |= !head.may_branch;
            for _ in 0..cursor.unsigned()? {
                successors.push(scope.blocks[cursor.index(scope.blocks.len(), "block")?]);
            }
        }
        if parts & has::USE_LIST_ORDERS != 0 {
            skip_use_list_orders(cursor, self.results.len() - first_result)?;
        }
        if parts & has::REGIONS != 0 {
            regions = self.regions(cursor, head, scope)?;
        }

        let (operands, results) = (&self.operands[first_operand..], &self.results[first_result..]);
        if Some(head.name) == self.cast
            && let (&[operand], &[ty], true) =
                (operands, results, regions.is_empty() && successors.is_empty())
            && self.module.value(operand).type_id() == ty
        {
            self.define(operand, scope, cursor)?;
        } else {
            let new = NewOp::new(head.name)
                .properties(head.properties)
                .attributes(head.attributes)
                .regions(&regions)
                .successors(&successors)
                .location(Some(location));
            let (first, count) = (self.module.value_count(), results.len());
            let operands = operands.iter().map(|&value| (value, Span::default()));
            self.module.add_op_with(block, new, operands, results.iter().map(|&ty| (ty, Span::default())));
            for index in first..first + count {
                self.define(ValueId::from_index(index), scope, cursor)?;
            }
        }
        self.operands.truncate(first_operand);
        self.results.truncate(first_result);
        Ok(())
    }

    /// regions ::= flagged-varint region*, where isolated regions are in a section of their own
    #[inline(never)]
    fn regions(
        &mut self,
        cursor: &mut Cursor<'c>,
        op: Head,
        outer: &Scope<'_>,
    ) -> Result<SmallVec<[RegionId; 2]>> {
        if outer.depth >= limits::NESTING {
            return Err(limits::too_deep(Span::at(0)));
        }
        let (count, is_isolated) = cursor.flagged()?;
        let mut own_section = (is_isolated && count > 0 && self.version() >= version::REGION_SECTIONS)
            .then(|| cursor.section(section::OPS, self.entries.file.origin))
            .transpose()?;
        let base = if is_isolated { self.values.len() } else { outer.base };
        let (depth, inside) = (outer.depth + 1, own_section.as_mut().unwrap_or(cursor));
        let mut read =
            || (0..count).map(|_| self.region(inside, op.name, base, depth)).collect::<Result<_>>();
        let regions = if depth.is_multiple_of(8) { with_stack(read) } else { read() }?;
        own_section.map_or(Ok(()), |section| section.expect_end("the section of an op's regions"))?;
        Ok(regions)
    }

    /// A number of values or blocks. Each takes a byte of the section, so all of them together are bounded.
    fn declared_count(&mut self, cursor: &mut Cursor<'_>) -> Result<usize> {
        let count = cursor.count()?;
        let room = self.room.checked_sub(count);
        self.room = room.ok_or_else(|| cursor.error("the regions declare more than they can hold"))?;
        Ok(count)
    }

    /// region ::= varint (varint block+)?, with the numbers of its blocks and of their values
    fn region(
        &mut self,
        cursor: &mut Cursor<'c>,
        parent: NameId,
        base: usize,
        depth: usize,
    ) -> Result<RegionId> {
        let (start, region) = (cursor.offset(), self.module.add_region());
        let block_count = self.declared_count(cursor)?;
        if block_count == 0 {
            return Ok(region);
        }
        let first = self.values.len();
        let end = first + self.declared_count(cursor)?;
        self.values.resize(end, None);
        let blocks: SmallVec<[_; 4]> = (0..block_count).map(|_| self.module.add_block(region)).collect();
        let mut scope = Scope { parent: Some(parent), blocks: &blocks, base, undefined: first..end, depth };
        blocks.iter().try_for_each(|&block| self.block(cursor, block, &mut scope))?;
        if !scope.undefined.is_empty() {
            return Err(damaged(start, "a region has fewer values than it says"));
        }
        self.values.truncate(first);
        Ok(region)
    }
}

/// use-list-orders ::= varint? (varint? flagged-varint varint*)*, where one value needs no count and no index
///
/// They say in which order a pass meets the uses of a value, which is no part of the program.
#[inline(never)]
fn skip_use_list_orders(cursor: &mut Cursor<'_>, value_count: usize) -> Result {
    let has_several = value_count > 1;
    for _ in 0..if has_several { cursor.count()? } else { 1 } {
        if has_several {
            cursor.index(value_count, "value")?;
        }
        for _ in 0..cursor.flagged()?.0 {
            cursor.unsigned()?;
        }
    }
    Ok(())
}
