//! Joins modules that were read side by side.

use super::{BlockData, Module, OpData, Owner, RegionData, Run, SHARED_STRUCTURES, Structure, ValueData};
use crate::{BlockId, OpId, RegionId, ValueId};

/// Where the parts of a spliced module went.
#[derive(Debug)]
pub struct Spliced {
    first_op: usize,
    values: Vec<ValueId>,
}

impl Spliced {
    /// The new id of an op.
    #[inline]
    pub fn op(&self, old: OpId) -> OpId {
        OpId::from_index(self.first_op + old.index())
    }

    /// The new id of a value.
    #[inline]
    pub fn value(&self, old: ValueId) -> ValueId {
        self.values[old.index()]
    }
}

/// The one block and region that every module starts with.
const BODY: usize = 1;

impl Module {
    /// Adds the body of `part` to the end of `block`, with the ids that its parts would have got if
    /// they had been added here. Both must share their context and source. `imports` has, in order,
    /// the value that each of the part's placeholders stands for.
    pub fn splice(&mut self, block: BlockId, part: &Module, imports: &[ValueId]) -> Spliced {
        self.forget_uses();
        let (first_op, first_block, first_region) = (self.ops.len(), self.blocks.len(), self.regions.len());
        let (first_operand, first_structure) = (self.operands.len(), self.structures.len());
        let op = |old: OpId| OpId::from_index(first_op + old.index());
        let region = |old: RegionId| RegionId::from_index(first_region + old.index() - BODY);
        let block_of = |old: BlockId| {
            old.index().checked_sub(BODY).map_or(block, |at| BlockId::from_index(first_block + at))
        };

        let mut imports = imports.iter();
        let mut add_value = |data: &ValueData| {
            let owner = match (data.owner.op(), data.owner.block()) {
                (Some(old), _) => Owner(op(old).index() as u32),
                (_, Some(old)) => Owner(block_of(old).index() as u32 | Owner::BLOCK),
                _ => return *imports.next().expect("there is an import for each placeholder"),
            };
            self.values.push(ValueData { owner, ..*data });
            ValueId::from_index(self.values.len() - 1)
        };
        let values: Vec<ValueId> = part.values.iter().map(&mut add_value).collect();
        let run = |old: Run| {
            if old.len == 0 { old } else { Run::new(values[old.start as usize].index(), old.len as usize) }
        };

        self.operands.extend(part.operands.iter().map(|old| values[old.index()]));
        self.operand_spans.extend_from_slice(&part.operand_spans);
        self.argument_locations
            .extend(part.argument_locations.iter().map(|&(old, location)| (values[old.index()], location)));
        if !part.op_locations.is_empty() {
            self.op_locations.resize(first_op, None);
            self.op_locations.extend_from_slice(&part.op_locations);
        }
        self.ops.extend(part.ops.iter().map(|data| {
            OpData {
                operands: data.operands.after(first_operand),
                results: run(data.results),
                structure: (data.structure as usize)
                    .checked_sub(SHARED_STRUCTURES)
                    .map_or(data.structure, |at| (first_structure + at) as u32),
                parent: block_of(data.parent),
                next: data.next.map(op),
                ..*data
            }
        }));
        self.structures.extend(part.structures[SHARED_STRUCTURES..].iter().map(|old| Structure {
            regions: old.regions.after(self.owned_regions.len()),
            successors: old.successors.after(self.successors.len()),
            is_opaque: old.is_opaque,
        }));
        self.owned_regions.extend(part.owned_regions.iter().copied().map(region));
        self.successors.extend(part.successors.iter().copied().map(block_of));
        self.blocks.extend(part.blocks[BODY..].iter().map(|old| BlockData {
            parent: old.parent.map(region),
            arguments: run(old.arguments),
            first: old.first.map(op),
            last: old.last.map(op),
            ..*old
        }));
        self.regions.extend(part.regions[BODY..].iter().map(|old| RegionData {
            parent: old.parent.map(op),
            entry: old.entry.map(block_of),
            later_blocks: old.later_blocks.checked_sub(1).map_or(0, |at| self.later_blocks.len() as u32 + at),
            span: old.span,
        }));
        let renumbered = |blocks: &Vec<BlockId>| blocks.iter().copied().map(block_of).collect();
        self.later_blocks.extend(part.later_blocks[1..].iter().map(renumbered));

        if let BlockData { first: Some(first), last: Some(last), .. } = part.blocks[0] {
            let parent = &mut self.blocks[block.index()];
            match parent.last.replace(op(last)) {
                Some(previous) => self.ops[previous.index()].next = Some(op(first)),
                None => parent.first = Some(op(first)),
            }
        }
        Spliced { first_op, values }
    }
}
