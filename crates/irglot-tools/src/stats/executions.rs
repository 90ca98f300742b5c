//! How often each op runs, through calls and loops.

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::{Cost, Role, Runs};
use irglot_ir::{Op, Region};

use crate::index::Index;

/// Counts the runs of the ops that matter, and of all that leads to them.
pub(super) struct Executions<'i, 'm> {
    index: &'i Index<'m>,
    cost: &'i dyn Cost,
    /// By op: whether running it may run an op that matters.
    leads_to_work: Vec<bool>,
    /// By op.
    counts: Vec<u128>,
    /// By op: the runs of all devices together, where the program shards by hand before it is partitioned.
    global_counts: Vec<u128>,
    /// For each definition, the calls that are still to be counted.
    waiting: HashMap<Op<'m>, usize>,
    ready: Vec<Op<'m>>,
    /// The ops past which the counts are a guess, and why.
    pub doubts: Vec<(Op<'m>, &'static str)>,
}

impl<'i, 'm> Executions<'i, 'm> {
    pub fn new(index: &'i Index<'m>, cost: &'i dyn Cost, work: impl Iterator<Item = Op<'m>>) -> Self {
        let size = index.module().op_count();
        let mut executions = Self {
            index,
            cost,
            leads_to_work: vec![false; size],
            counts: vec![0; size],
            global_counts: vec![0; size],
            waiting: HashMap::default(),
            ready: Vec::new(),
            doubts: Vec::new(),
        };
        let relevant = executions.trace(work.collect());
        let has_entry = index.module().body().ops().any(|op| index.is_entry(op));
        let mut starts = relevant;
        starts.retain(|&op| index.role(op) == Role::Definition || op.parent().is_none());
        starts.sort_by_key(|op| op.id());
        for &start in &starts {
            if !executions.waiting.contains_key(&start) {
                executions.add(start, [(!has_entry || index.is_entry(start)).into(); 2]);
                executions.ready.push(start);
            }
        }
        executions.count_ready();
        // What still waits is part of a recursion, or is called from one.
        starts.retain(|start| executions.waiting.contains_key(start));
        starts.sort_by_key(|&start| executions.of(start) == 0);
        for start in executions.callers_first(&starts) {
            if executions.waiting.remove(&start).is_some() {
                executions.doubts.push((start, "it is recursive, and is counted without that"));
                executions.add(start, [(executions.of(start) == 0).into(); 2]);
                executions.ready.push(start);
                executions.count_ready();
            }
        }
        executions
    }

    /// The runs on one device.
    pub fn of(&self, op: Op<'_>) -> u128 {
        self.counts[op.id().index()]
    }

    /// The runs that count towards the program's FLOPs, which are global until it is partitioned.
    pub fn for_flops(&self, op: Op<'_>) -> u128 {
        self.global_counts[op.id().index()]
    }

    fn add(&mut self, op: Op<'_>, [own, global]: [u128; 2]) {
        self.counts[op.id().index()] = self.of(op).saturating_add(own);
        self.global_counts[op.id().index()] = self.for_flops(op).saturating_add(global);
    }

    fn spread_over_devices(&mut self, op: Op<'m>) {
        match self.cost.manual_devices(op) {
            Some(devices) => self.global_counts[op.id().index()] = self.for_flops(op).saturating_mul(devices),
            None if self.of(op) > 0 => {
                self.doubts.push((op, "how many devices run it is not known, and one is counted"))
            }
            None => {}
        }
    }

    /// Orders waiting definitions so that only recursive calls go backwards.
    fn callers_first(&self, definitions: &[Op<'m>]) -> Vec<Op<'m>> {
        let (mut seen, mut finished) = (HashSet::default(), Vec::new());
        let mut pending: Vec<_> = definitions.iter().rev().map(|&definition| (definition, false)).collect();
        while let Some((definition, is_finished)) = pending.pop() {
            if is_finished {
                finished.push(definition);
            } else if self.waiting.contains_key(&definition) && seen.insert(definition) {
                pending.push((definition, true));
                let callees = definition.walk().flat_map(|op| self.index.references(op));
                pending.extend(callees.map(|&callee| (callee, false)));
            }
        }
        finished.reverse();
        finished
    }

    /// Marks and gives all ops that hold or call one of `pending`, and counts the calls of each definition.
    fn trace(&mut self, mut pending: Vec<Op<'m>>) -> Vec<Op<'m>> {
        let mut callers: HashMap<Op<'m>, Vec<Op<'m>>> = HashMap::default();
        for &caller in self.index.ops.iter().filter(|_| !pending.is_empty()) {
            for &callee in self.index.references(caller) {
                callers.entry(callee).or_default().push(caller);
            }
        }
        let mut marked = Vec::new();
        while let Some(op) = pending.pop() {
            if std::mem::replace(&mut self.leads_to_work[op.id().index()], true) {
                continue;
            }
            marked.push(op);
            if self.index.role(op) != Role::Definition {
                pending.extend(op.parent());
            } else if let Some(callers) = callers.get(&op) {
                self.waiting.insert(op, callers.len());
                pending.extend(callers);
            }
        }
        marked
    }

    fn count_ready(&mut self) {
        while let Some(op) = self.ready.pop() {
            let index = self.index;
            if !self.cost.is_partitioned() {
                self.spread_over_devices(op);
            }
            for region in op.regions() {
                let ops = region.blocks().flat_map(|block| block.ops());
                let inner: Vec<Op<'m>> = ops
                    .filter(|&op| self.leads_to_work[op.id().index()] && index.role(op) != Role::Definition)
                    .collect();
                if inner.is_empty() {
                    continue;
                }
                let count = if index.is_global(op) {
                    [self.of(op), self.for_flops(op)]
                } else {
                    self.runs(op, region)
                };
                if region.block_count() > 1 && count[0] > 0 {
                    self.doubts.push((op, "it has branches, and each block is counted once"));
                }
                inner.iter().for_each(|&inner| self.add(inner, count));
                self.ready.extend(inner);
            }
            for &callee in index.references(op) {
                let Some(calls) = self.waiting.get_mut(&callee) else { continue };
                *calls -= 1;
                if *calls == 0 {
                    self.waiting.remove(&callee);
                    self.ready.push(callee);
                }
                let count = callee.region(0).map_or([0; 2], |body| self.runs(op, body));
                self.add(callee, count);
            }
        }
    }

    fn runs(&mut self, op: Op<'m>, body: Region<'m>) -> [u128; 2] {
        let counts = [self.of(op), self.for_flops(op)];
        let doubt = match self.cost.runs(op, body) {
            Runs::Times(times) => return counts.map(|count| count.saturating_mul(times)),
            Runs::Maybe => "which branch it takes is not known, and each is counted",
            Runs::Unknown => "how often it runs its body is not known, and that is counted once",
        };
        self.doubts.extend((self.of(op) > 0).then_some((op, doubt)));
        counts
    }
}
