//! Pairs the ops of two programs, from the outside in, in near-linear time.
//!
//! Within two paired blocks, ops whose whole computation is unique on both sides are anchors. Pairs then
//! spread from users to their operands and neighbours, and from operands to their users, asking less
//! and less of a pair: the same surroundings, the same attributes and types, the same name.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::Role;
use irglot_ir::{Block, BlockId, Op, OpId, Value, ValueId};

use crate::both;
use crate::fingerprint::{Fingerprints, Print, hash, mix};

/// One of the two programs, with the partner that each of its parts has in the other.
pub(super) struct Side<'i, 'm> {
    pub prints: Fingerprints<'i, 'm>,
    ops: Vec<Option<OpId>>,
    values: Vec<Option<ValueId>>,
    blocks: Vec<Option<BlockId>>,
    /// By op: its position in its block, once that is being matched.
    positions: Vec<u32>,
    /// By op: whether another names it.
    is_called: Vec<bool>,
}

impl<'i, 'm> Side<'i, 'm> {
    pub fn new(prints: Fingerprints<'i, 'm>) -> Self {
        let module = prints.index.module();
        let mut is_called = vec![false; module.op_count()];
        prints.index.all_references().iter().for_each(|callee| is_called[callee.id().index()] = true);
        Self {
            ops: vec![None; module.op_count()],
            values: vec![None; module.value_count()],
            blocks: vec![None; module.block_count()],
            positions: vec![0; module.op_count()],
            is_called,
            prints,
        }
    }

    pub fn partner(&self, op: Op<'_>) -> Option<OpId> {
        self.ops[op.id().index()]
    }

    pub fn value_partner(&self, value: Value<'_>) -> Option<ValueId> {
        self.values[value.id().index()]
    }

    pub fn block_partner(&self, block: Block<'_>) -> Option<BlockId> {
        self.blocks[block.id().index()]
    }

    fn is_free(&self, op: Op<'_>) -> bool {
        self.partner(op).is_none()
    }

    /// Those of `list` whose name is that of an op in the other program's list.
    fn with_names_of(&self, list: &[Op<'m>], other: &Self, other_list: &[Op<'m>]) -> Vec<Op<'m>> {
        // They are few, and `collect` would make room for one for each op.
        let mut names = HashSet::default();
        other_list.iter().for_each(|&op| _ = names.insert(other.prints.of(op).name));
        list.iter().copied().filter(|&op| names.contains(&self.prints.of(op).name)).collect()
    }

    /// Whether a pair can spread back from an op of `list`: to the op before it, or to one whose value it takes.
    fn follows_free_op(&self, list: &[Op<'m>], op: Op<'m>) -> bool {
        let before = self.position_in(list, op).and_then(|position| list.get(position.checked_sub(1)?));
        let is_free = |value: Value<'m>| value.defining_op().is_some_and(|maker| self.is_free(maker));
        before.is_some_and(|&before| self.is_free(before))
            || op.operands().any(is_free)
            || (self.prints.index.has_hidden_parts(op)
                && self.prints.index.implicit_operands(op).into_iter().any(is_free))
    }

    fn position_in(&self, list: &[Op<'m>], op: Op<'m>) -> Option<usize> {
        let position = self.positions[op.id().index()] as usize;
        (list.get(position) == Some(&op)).then_some(position)
    }
}

type Level = fn(&Print) -> u64;
const EXACT: Level = |print| mix(print.deep, print.place);
const DEEP: Level = |print| print.deep;
const NEAR: Level = |print| print.near;
const LABEL: Level = |print| print.label;
const NAME: Level = |print| print.name;

/// Sorts hashes with their positions. As they are spread evenly, their top bits nearly tell their places.
fn sorted_by_hash(mut items: Vec<(u64, u32)>) -> Vec<(u64, u32)> {
    const FEWEST: usize = 1 << 10;
    if items.len() < FEWEST {
        items.sort_unstable();
        return items;
    }
    let bits = items.len().ilog2();
    let bucket = |item: &(u64, u32)| (item.0 >> (64 - bits)) as usize;
    let mut next = vec![0u32; 1 << bits];
    items.iter().for_each(|item| next[bucket(item)] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut sorted = vec![(0, 0); items.len()];
    for item in items {
        let place = &mut next[bucket(&item)];
        sorted[*place as usize] = item;
        *place += 1;
    }
    sorted.chunk_by_mut(|one, other| bucket(one) == bucket(other)).for_each(<[_]>::sort_unstable);
    sorted
}

/// The ops of two paired blocks.
#[derive(Clone, Copy)]
struct Lists<'l, 'm> {
    old: &'l [Op<'m>],
    new: &'l [Op<'m>],
}

/// Some ops of two paired blocks. Those that get a partner are dropped when the lists are next gone through.
struct FreeOps<'m> {
    old: Vec<Op<'m>>,
    new: Vec<Op<'m>>,
}

impl<'m> FreeOps<'m> {
    fn of(lists: Lists<'_, 'm>, matching: &Matching<'_, '_, 'm>) -> Self {
        let free = |side: &Side<'_, 'm>, list: &[Op<'m>]| {
            list.iter().copied().filter(|&op| side.is_free(op)).collect()
        };
        Self { old: free(matching.old, lists.old), new: free(matching.new, lists.new) }
    }

    /// Those that are still free, unless one side has none.
    fn left(&mut self, matching: &Matching<'_, '_, 'm>) -> Option<Lists<'_, 'm>> {
        self.old.retain(|&op| matching.old.is_free(op));
        self.new.retain(|&op| matching.new.is_free(op));
        (!self.old.is_empty() && !self.new.is_empty()).then_some(Lists { old: &self.old, new: &self.new })
    }
}

/// Where pairs may yet spread back from, in two paired blocks.
struct Frontier<'l, 'm> {
    lists: Lists<'l, 'm>,
    parents: Option<(Op<'m>, Op<'m>)>,
    /// The old ops that are free or may still follow a free one. After one edit, they soon are very few.
    ops: Vec<Op<'m>>,
}

pub(super) struct Matching<'s, 'i, 'm> {
    pub old: &'s mut Side<'i, 'm>,
    pub new: &'s mut Side<'i, 'm>,
    /// Paired ops whose regions or callees are still to be matched.
    pending: VecDeque<(Op<'m>, Op<'m>)>,
    /// Unlike definitions that paired ops call. They are paired once no equal ones are left to pair.
    callees: VecDeque<(Op<'m>, Op<'m>)>,
    /// The anonymous definitions of paired blocks, which wait for their callers.
    anonymous: Vec<FreeOps<'m>>,
}

impl<'s, 'i, 'm> Matching<'s, 'i, 'm> {
    pub fn new(
        old: &'s mut Side<'i, 'm>,
        new: &'s mut Side<'i, 'm>,
        old_roots: &[Op<'m>],
        new_roots: &[Op<'m>],
    ) -> Self {
        let (pending, callees, anonymous) = Default::default();
        let mut matching = Self { old, new, pending, callees, anonymous };
        matching.match_definitions(Lists { old: old_roots, new: new_roots }, None);
        matching.match_pending();
        while let Some(mut left_over) = matching.anonymous.pop() {
            matching.match_left_over(&mut left_over);
        }
        matching
    }

    /// Matches lists that may hold anonymous definitions, which are known by their content or by their callers.
    fn match_definitions(&mut self, lists: Lists<'_, 'm>, parents: Option<(Op<'m>, Op<'m>)>) {
        let split = |side: &Side<'i, 'm>, list: &[Op<'m>]| -> (Vec<_>, Vec<_>) {
            list.iter().partition(|&&op| side.prints.index.is_anonymous(op))
        };
        let ((old, old_named), (new, new_named)) = (split(self.old, lists.old), split(self.new, lists.new));
        let has_anonymous = !old.is_empty() || !new.is_empty();
        let anonymous = &mut FreeOps { old, new };
        self.pair_by(anonymous, true, |side, op| side.prints.index.is_entry(op).then_some(0));
        self.pair_by(anonymous, true, |side, op| Some(side.prints.of(op).deep));
        self.match_ops(Lists { old: &old_named, new: &new_named }, parents);
        if has_anonymous {
            self.anonymous.push(FreeOps::of(lists, self));
        }
    }

    /// Pairs the definitions that no paired op calls: first those that nothing calls, as they lead to others.
    fn match_left_over(&mut self, lists: &mut FreeOps<'m>) {
        for may_be_called in [false, true] {
            let by = |with_body: bool, with_name: bool| {
                move |side: &Side<'i, 'm>, op: Op<'m>| {
                    let index = side.prints.index;
                    let is_due = index.is_global(op) && (may_be_called || !side.is_called[op.id().index()]);
                    let body = with_body.then_some(side.prints.of(op).deep);
                    is_due.then(|| hash((op.name(), body, with_name.then(|| index.symbol_name(op)))))
                }
            };
            self.pair_by(lists, true, by(true, true));
            self.pair_by(lists, false, by(true, false));
            self.match_pending();
            self.pair_by(lists, true, by(false, true));
            self.match_pending();
        }
    }

    /// Pairs two definitions that paired ops call, unless one is taken or they are in blocks that are no pair.
    fn pair_callees(&mut self, old: Op<'m>, new: Op<'m>) {
        let are_beside = match old.parent() {
            Some(_) => self.old.block_partner(old.block()) == Some(new.block().id()),
            None => new.parent().is_none(),
        };
        if are_beside && self.old.is_free(old) && self.new.is_free(new) {
            self.pair(old, new);
        }
    }

    fn match_pending(&mut self) {
        let (mut old_ops, mut new_ops) = (Vec::new(), Vec::new());
        let (old_index, new_index) = (self.old.prints.index, self.new.prints.index);
        loop {
            let Some((old, new)) = self.pending.pop_front() else {
                let Some((old, new)) = self.callees.pop_front() else { return };
                self.pair_callees(old, new);
                continue;
            };
            for (&old_callee, &new_callee) in old_index.references(old).iter().zip(new_index.references(new))
            {
                if !old_index.is_anonymous(old_callee) || !new_index.is_anonymous(new_callee) {
                    continue;
                } else if self.agree(DEEP, old_callee, new_callee) {
                    self.pair_callees(old_callee, new_callee);
                } else {
                    self.callees.push_back((old_callee, new_callee));
                }
            }
            for (old_region, new_region) in old.regions().zip(new.regions()) {
                for (old_block, new_block) in
                    self.pair_blocks(old_region.blocks().collect(), new_region.blocks().collect())
                {
                    for (ops, block) in [(&mut old_ops, old_block), (&mut new_ops, new_block)] {
                        ops.clear();
                        ops.extend(block.ops());
                    }
                    let (lists, parents) = (Lists { old: &old_ops, new: &new_ops }, Some((old, new)));
                    match old_index.role(old) {
                        Role::Container => self.match_definitions(lists, parents),
                        _ => self.match_ops(lists, parents),
                    }
                }
            }
        }
    }

    /// Pairs the entry blocks, then blocks with equal content, then the rest in order.
    fn pair_blocks(&mut self, old: Vec<Block<'m>>, new: Vec<Block<'m>>) -> Vec<(Block<'m>, Block<'m>)> {
        let mut pairs: Vec<_> = old.first().copied().zip(new.first().copied()).into_iter().collect();
        let mut by_content: HashMap<u64, Vec<Block<'m>>> = HashMap::default();
        for &block in new.iter().skip(1).rev() {
            by_content.entry(self.new.prints.of_block(block)).or_default().push(block);
        }
        let mut left = Vec::new();
        for &block in old.iter().skip(1) {
            match by_content.get_mut(&self.old.prints.of_block(block)).and_then(Vec::pop) {
                Some(partner) => pairs.push((block, partner)),
                None => left.push(block),
            }
        }
        let mut right: Vec<Block<'m>> = by_content.into_values().flatten().collect();
        right.sort_by_key(|block| block.index());
        pairs.extend(left.into_iter().zip(right));
        pairs.sort_by_key(|(block, _)| block.index());
        for &(old, new) in &pairs {
            self.old.blocks[old.id().index()] = Some(new.id());
            self.new.blocks[new.id().index()] = Some(old.id());
            self.pair_arguments(old, new);
        }
        pairs
    }

    /// Where arguments came or went, they are taken to be at the first difference in type or use.
    fn pair_arguments(&mut self, old: Block<'m>, new: Block<'m>) {
        let (old, new) = (old.arguments(), new.arguments());
        let mut same = old.len().min(new.len());
        if old.len() != new.len() {
            let key = |side: &mut Side<'i, 'm>, value: Value<'m>| {
                (side.prints.hasher.ty(value.type_id()), value.uses().len())
            };
            same = old
                .clone()
                .zip(new.clone())
                .take_while(|&(a, b)| key(&mut *self.old, a) == key(&mut *self.new, b))
                .count();
        }
        let from_the_end = old.clone().skip(same).rev().zip(new.clone().skip(same).rev());
        old.zip(new).take(same).chain(from_the_end).for_each(|(old, new)| self.pair_values(old, new));
    }

    fn pair_values(&mut self, old: Value<'m>, new: Value<'m>) {
        self.old.values[old.id().index()] = Some(new.id());
        self.new.values[new.id().index()] = Some(old.id());
    }

    fn pair(&mut self, old: Op<'m>, new: Op<'m>) {
        self.old.ops[old.id().index()] = Some(new.id());
        self.new.ops[new.id().index()] = Some(old.id());
        old.results().zip(new.results()).for_each(|(old, new)| self.pair_values(old, new));
        let index = self.old.prints.index;
        if old.regions().len() > 0 || !index.references(old).is_empty() {
            self.pending.push_back((old, new));
        }
    }

    fn agree(&self, level: Level, old: Op<'m>, new: Op<'m>) -> bool {
        level(self.old.prints.of(old)) == level(self.new.prints.of(new))
    }

    fn match_ops(&mut self, lists: Lists<'_, 'm>, parents: Option<(Op<'m>, Op<'m>)>) {
        let in_step = || lists.old.iter().copied().zip(lists.new.iter().copied());
        let level = |op| if self.old.prints.index.has_fixed_place(op) { NEAR } else { EXACT };
        if lists.old.len() == lists.new.len() && in_step().all(|(old, new)| self.agree(level(old), old, new))
        {
            return in_step().for_each(|(old, new)| self.pair(old, new));
        }
        for (side, list) in [(&mut *self.old, lists.old), (&mut *self.new, lists.new)] {
            list.iter().zip(0..).for_each(|(op, position)| side.positions[op.id().index()] = position);
        }
        let at = |level: Level| move |side: &Side<'i, 'm>, op: Op<'m>| Some(level(side.prints.of(op)));
        let with_users = |level: Level| {
            move |side: &Side<'i, 'm>, op: Op<'m>| {
                Some(mix(level(side.prints.of(op)), side.prints.of(op).users))
            }
        };

        // Every level takes in the name. After a lowering, few ops have one that the other list has too.
        let new = self.new.with_names_of(lists.new, self.old, lists.old);
        let alike = &mut FreeOps { old: self.old.with_names_of(lists.old, self.new, &new), new };
        let frontier = &mut Frontier { lists, parents, ops: lists.old.to_vec() };

        // Equal expressions that nothing uses can only be told apart by their order.
        let is_expression = |side: &Side<'i, 'm>, op| !side.prints.index.has_fixed_place(op);
        self.pair_by(alike, true, |side, op| is_expression(side, op).then(|| EXACT(side.prints.of(op))));
        self.pair_by(alike, false, |side, op| {
            let is_unused = is_expression(side, op) && side.prints.of(op).users == 0;
            is_unused.then(|| EXACT(side.prints.of(op)))
        });
        self.pair_by(alike, true, with_users(DEEP));
        self.spread_backward(frontier, DEEP);
        self.pair_by(alike, true, at(DEEP));
        self.pair_by(alike, true, |side, op| {
            side.prints.index.is_global(op).then(|| side.prints.of(op).name)
        });
        self.spread_backward(frontier, NEAR);
        self.spread_forward(alike, Some(LABEL));
        self.pair_by(alike, true, with_users(NEAR));
        self.spread_backward(frontier, NEAR);
        self.spread_forward(alike, Some(LABEL));
        self.spread_backward(frontier, LABEL);
        self.pair_by(alike, false, at(DEEP));
        self.pair_by(alike, true, at(LABEL));
        for level in [LABEL, NAME] {
            self.spread_forward(alike, Some(level));
            self.spread_backward(frontier, level);
        }
        let all = &mut FreeOps::of(lists, self);
        self.spread_forward(all, None);
        self.pair_by(alike, false, at(NEAR));
        // What is left of a kind that occurs once on each side was renamed or edited.
        self.pair_by(all, true, |side, op| {
            (side.prints.index.is_global(op) || op.regions().len() > 0).then(|| hash(op.name()))
        });
    }

    /// Pairs free ops with equal keys: in order, or with `must_be_unique` only if there is one on each side.
    fn pair_by(
        &mut self,
        free: &mut FreeOps<'m>,
        must_be_unique: bool,
        key: impl Fn(&Side<'i, 'm>, Op<'m>) -> Option<u64> + Sync,
    ) {
        let Some(lists) = free.left(self) else { return };
        let keyed = |side: &Side<'i, 'm>, list: &[Op<'m>]| {
            sorted_by_hash(
                list.iter().zip(0..).filter_map(|(&op, position)| Some((key(side, op)?, position))).collect(),
            )
        };
        let shorter = lists.old.len().min(lists.new.len());
        let (old, new) = both(shorter, || keyed(self.old, lists.old), || keyed(self.new, lists.new));
        let mut new_groups = new.chunk_by(|a, b| a.0 == b.0).peekable();
        let mut partners = vec![None; lists.old.len()];
        for old_group in old.chunk_by(|a, b| a.0 == b.0) {
            while new_groups.next_if(|group| group[0].0 < old_group[0].0).is_some() {}
            if let Some(new_group) = new_groups.next_if(|group| group[0].0 == old_group[0].0)
                && (!must_be_unique || (old_group.len(), new_group.len()) == (1, 1))
            {
                old_group.iter().zip(new_group).for_each(|(old, new)| partners[old.1 as usize] = Some(new.1));
            }
        }
        for (&old, partner) in lists.old.iter().zip(partners) {
            partner.into_iter().for_each(|position: u32| self.pair(old, lists.new[position as usize]));
        }
    }

    /// Pairs the definitions of the operands of paired ops, and failing that the ops just before them.
    fn spread_backward(&mut self, frontier: &mut Frontier<'_, 'm>, level: Level) {
        let Frontier { lists, parents, .. } = *frontier;
        if lists.old.iter().all(|&op| !self.old.is_free(op))
            || lists.new.iter().all(|&op| !self.new.is_free(op))
        {
            return;
        }
        let module = self.new.prints.index.module();
        frontier.ops.retain(|&op| self.old.is_free(op) || self.old.follows_free_op(lists.old, op));
        let paired = frontier.ops.iter().filter_map(|&old| Some((old, module.op(self.old.partner(old)?))));
        let mut users: Vec<(Op<'m>, Op<'m>)> = paired.chain(parents).collect();
        let mut neighbours: Vec<(Op<'m>, Op<'m>)> = Vec::new();
        let mut candidates: Vec<(Op<'m>, Op<'m>)> = Vec::new();
        neighbours.extend(lists.old.last().copied().zip(lists.new.last().copied()));
        loop {
            if let Some((old, new)) = users.pop() {
                let (old_index, new_index) = (self.old.prints.index, self.new.prints.index);
                let mut add = |(old, new): (Value<'m>, Value<'m>)| {
                    let free = old.defining_op().filter(|&it| self.old.is_free(it));
                    candidates.extend(free.and_then(|old| Some((old, new.defining_op()?))));
                };
                if old_index.has_hidden_parts(old) || new_index.has_hidden_parts(new) {
                    let old_inputs = old.operands().chain(old_index.implicit_operands(old));
                    old_inputs.zip(new.operands().chain(new_index.implicit_operands(new))).for_each(add);
                } else {
                    old.operands().zip(new.operands()).for_each(&mut add);
                }
                let before = |side: &Side<'i, 'm>, list: &[Op<'m>], op| {
                    Some(list[side.position_in(list, op)?.checked_sub(1)?]).filter(|&op| side.is_free(op))
                };
                neighbours.extend(before(self.old, lists.old, old).zip(before(self.new, lists.new, new)));
            } else if let Some(pair) = neighbours.pop() {
                candidates.push(pair);
            } else {
                return;
            }
            for (old, new) in candidates.drain(..) {
                let are_free = self.old.is_free(old) && self.new.is_free(new);
                let are_here = || {
                    self.old.position_in(lists.old, old).and(self.new.position_in(lists.new, new)).is_some()
                };
                if are_free && self.agree(level, old, new) && are_here() {
                    self.pair(old, new);
                    users.push((old, new));
                }
            }
        }
    }

    /// Pairs ops whose operands are partners. Without a level, they need only have the same users.
    fn spread_forward(&mut self, free: &mut FreeOps<'m>, level: Option<Level>) {
        let Some(lists) = free.left(self) else { return };
        let own = |side: &Side<'i, 'm>, op: Op<'m>| match level {
            Some(level) => level(side.prints.of(op)),
            None => mix(side.prints.of(op).users, op.results().len() as u64),
        };
        // For each key the position of the first new op, and by position that of the next with the same key.
        let (mut waiting, mut next) = (HashMap::<u64, Option<u32>>::default(), vec![None; lists.new.len()]);
        for (position, &op) in lists.new.iter().enumerate().rev() {
            if !op.operands().is_empty() {
                let key =
                    op.operands().fold(own(self.new, op), |key, value| mix(key, value.id().index() as u64));
                next[position] = waiting.insert(key, Some(position as u32)).flatten();
            }
        }
        if waiting.is_empty() {
            return;
        }
        for &op in lists.old {
            let with_partner = |key, value| Some(mix(key, self.old.value_partner(value)?.index() as u64));
            let key = op.operands().try_fold(own(self.old, op), with_partner);
            if let Some(first) = key.and_then(|key| waiting.get_mut(&key))
                && let Some(position) = *first
            {
                *first = next[position as usize];
                self.pair(op, lists.new[position as usize]);
            }
        }
    }
}
