//! What a custom form has given so far, sorted by the groups of its op.

use irglot_ir::{BlockId, RegionId, Type, TypeId};

use super::signature::Signature;
use crate::Operand;
use crate::engine::key::Part;

/// Items in the order they were read, each with the group that it belongs to.
type Tagged<T> = Vec<(Part, T)>;

pub(super) fn members<T: Copy>(items: &[(Part, T)], part: Part) -> impl Iterator<Item = T> + Clone {
    items.iter().filter(move |(it, _)| *it == part).map(|&(_, item)| item)
}

/// A group of operands or of results.
#[derive(Default)]
pub(super) struct GivenGroup {
    pub operands: Vec<Operand>,
    pub types: Vec<TypeId>,
    /// Whether its types were given, even as none.
    pub is_typed: bool,
}

#[derive(Default)]
pub(super) struct Given {
    /// The groups that no op declares, then those of operands, then those of results. Any more are left
    /// from another op.
    groups: Vec<GivenGroup>,
    first_result: usize,
    end: usize,
    pub regions: Tagged<RegionId>,
    pub successors: Tagged<BlockId>,
    /// The length of each list in the groups of lists.
    pub lengths: Tagged<i64>,
}

/// Where the values go that are given for no group, and those that are given as one list.
const NOWHERE: usize = 0;
const ALL_OPERANDS: usize = 1;
const ALL_RESULTS: usize = 2;
const FIRST_OPERAND: usize = 3;

impl Given {
    /// Starts anew. An op without operands or results has one group all the same, for those that it
    /// should not have.
    #[inline]
    pub fn start(&mut self, signature: &Signature) {
        self.first_result = FIRST_OPERAND + signature.operands.groups.len().max(1);
        self.end = self.first_result + signature.results.groups.len().max(1);
        if self.groups.len() < self.end {
            self.add_groups();
        }
        for group in &mut self.groups[..self.end] {
            group.operands.clear();
            group.types.clear();
            group.is_typed = false;
        }
        self.regions.clear();
        self.successors.clear();
        self.lengths.clear();
    }

    #[cold]
    fn add_groups(&mut self) {
        self.groups.resize_with(self.end, GivenGroup::default);
    }

    #[inline(always)]
    fn index(&self, part: Part) -> usize {
        match part {
            Part::Operand(index) => FIRST_OPERAND + usize::from(index),
            Part::Result(index) => self.first_result + usize::from(index),
            _ if part == Part::Operands => ALL_OPERANDS,
            _ if part == Part::Results => ALL_RESULTS,
            _ => NOWHERE,
        }
    }

    #[inline]
    pub fn group(&self, part: Part) -> &GivenGroup {
        &self.groups[self.index(part)]
    }

    #[inline]
    pub fn group_mut(&mut self, part: Part) -> &mut GivenGroup {
        let index = self.index(part);
        &mut self.groups[index]
    }

    #[inline]
    pub fn operand_groups(&self) -> &[GivenGroup] {
        &self.groups[FIRST_OPERAND..self.first_result]
    }

    #[inline]
    pub fn result_groups(&self) -> &[GivenGroup] {
        &self.groups[self.first_result..self.end]
    }

    /// The list of all operands, and the groups that it is divided among.
    pub fn listed_operands(&mut self) -> (&mut GivenGroup, &mut [GivenGroup]) {
        let (special, groups) = self.groups[..self.first_result].split_at_mut(FIRST_OPERAND);
        (&mut special[ALL_OPERANDS], groups)
    }

    /// Likewise for the results.
    pub fn listed_results(&mut self) -> (&mut GivenGroup, &mut [GivenGroup]) {
        let (others, groups) = self.groups[..self.end].split_at_mut(self.first_result);
        (&mut others[ALL_RESULTS], groups)
    }

    #[inline(never)]
    pub fn add_operand(&mut self, part: Part, operand: Operand) {
        self.group_mut(part).operands.push(operand);
    }

    #[inline]
    pub fn add_each_type<'c>(&mut self, part: Part, types: impl IntoIterator<Item = Type<'c>>) {
        self.group_mut(part).is_typed = true;
        types.into_iter().for_each(|ty| self.add_types(part, ty.id(), 1));
    }

    /// Gives a group a type this many times more.
    #[inline(never)]
    pub fn add_types(&mut self, part: Part, ty: TypeId, count: usize) {
        let group = self.group_mut(part);
        group.is_typed = true;
        (0..count).for_each(|_| group.types.push(ty));
    }
}
