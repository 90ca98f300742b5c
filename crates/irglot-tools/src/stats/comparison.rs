//! Why one program costs more than another.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::{Cost, total_bytes};
use irglot_ir::{Op, OpId};
use serde::Serialize;

use super::executions::Executions;
use super::{Uncounted, Work, uncounted};
use crate::damage::Damage;
use crate::index::Index;
use crate::memory::peak;
use crate::sources::Sources;
use crate::{Subject, json_line, line_of};

/// What is measured. All but FLOPs are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// The FLOPs of dots, convolutions and kernels that declare theirs.
    Flops,
    /// What collectives move: the larger of operands and result.
    Collectives,
    /// What those collectives move during which other work runs. More is better.
    Overlap,
    /// What is copied.
    Copies,
    /// The parameters whose memory the results may take over. More is better.
    Donation,
    /// The peak, or for one line of the source program, what it has in use at the peak.
    Memory,
}

impl Measure {
    /// The time of one unit on a typical accelerator, in that of a FLOP. It only orders the changes.
    fn weight(self) -> u128 {
        match self {
            Self::Flops => 1,
            Self::Copies | Self::Donation | Self::Memory => 200,
            Self::Collectives | Self::Overlap => 2000,
        }
    }

    /// Whether a rise makes a program dearer.
    pub fn is_cost(self) -> bool {
        !matches!(self, Self::Overlap | Self::Donation)
    }
}

/// One measure of both programs. A program without a schedule has no memory and no overlap.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CostTotal {
    /// What is measured.
    pub measure: Measure,
    /// The old program's figure.
    pub before: Option<u128>,
    /// The new program's figure.
    pub after: Option<u128>,
}

/// The ops of one kind from one line of the source program that the other program has no equals of.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CostChange {
    /// What is measured.
    pub measure: Measure,
    /// The kind of op, such as `all-gather`.
    pub op: String,
    /// The line of the user's program, such as `model.py:11`, or else the front end's name for the op.
    pub source: Option<String>,
    /// The figure of the old program's ops.
    pub before: u128,
    /// That of the new program's.
    pub after: u128,
    /// The number of ops in the old program.
    pub ops_before: usize,
    /// The number in the new one.
    pub ops_after: usize,
    /// The line of the first in the old program.
    pub line_before: Option<usize>,
    /// The line of the first in the new one.
    pub line_after: Option<usize>,
}

/// How the costs of two programs differ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CostDiff {
    /// The figures of the whole programs.
    pub totals: Vec<CostTotal>,
    /// The changes: the rises in cost, dearest first, and then the savings, greatest first.
    pub changes: Vec<CostChange>,
    /// Whether both peaks are from the compiler's buffer assignments.
    pub exact_memory: bool,
    /// Whether the figures of the old and of the new program are those of one device.
    pub partitioned: [bool; 2],
    /// What the figures of the old and of the new program leave out or guess at.
    pub uncounted: [Vec<Uncounted>; 2],
}

impl CostChange {
    /// Whether the new program is the dearer in this.
    pub fn is_worse(&self) -> bool {
        (self.after > self.before) == self.measure.is_cost()
    }
}

impl CostDiff {
    /// Whether the programs cost the same, as far as that is counted.
    pub fn is_empty(&self) -> bool {
        let is_same =
            |total: &CostTotal| total.before.zip(total.after).is_none_or(|(before, after)| before == after);
        self.changes.is_empty() && self.totals.iter().all(is_same)
    }

    /// One line of JSON, as `irglot diff --cost --format json` writes it.
    pub fn to_json(&self) -> String {
        json_line(self)
    }
}

/// What one op adds to one measure.
struct Item<'m> {
    measure: Measure,
    kind: String,
    amount: u128,
    op: Op<'m>,
    source: Option<String>,
}

/// The items of one program.
struct Bill<'i, 'm> {
    index: &'i Index<'m>,
    sources: Sources<'i, 'm>,
    items: Vec<Item<'m>>,
    /// The measures that the program has.
    totals: BTreeMap<Measure, u128>,
    /// The kinds and sizes of all collectives.
    collectives: HashSet<(String, u128)>,
    is_exact: bool,
    uncounted: Vec<Uncounted>,
}

impl<'i, 'm> Bill<'i, 'm> {
    fn new(index: &'i Index<'m>, cost: &dyn Cost, damage: &Damage<'m>) -> Self {
        let totals =
            [Measure::Flops, Measure::Collectives, Measure::Copies, Measure::Donation].map(|it| (it, 0));
        let (items, collectives, uncounted) = Default::default();
        let sources = Sources::new(index);
        let mut bill =
            Self { index, sources, items, totals: totals.into(), collectives, is_exact: false, uncounted };
        bill.add_work(cost, damage);
        bill.add_copies(cost);
        for value in cost.donated().into_iter().map(|id| index.module().value(id)) {
            let holder = value.defining_op().or_else(|| value.block()?.parent_op());
            let bytes = cost.padded_bytes(value).unwrap_or(0);
            holder.into_iter().for_each(|op| bill.add(Measure::Donation, "parameter", bytes, op));
        }
        bill.add_memory(cost);
        bill
    }

    fn add(&mut self, measure: Measure, kind: &str, amount: u128, op: Op<'m>) {
        if amount > 0 {
            let total = self.totals.entry(measure).or_default();
            *total = total.saturating_add(amount);
            let source =
                self.sources.of(op).map(|frame| frame.to_string()).or_else(|| self.index.traced_name(op));
            self.items.push(Item { measure, kind: kind.to_owned(), amount, op, source });
        }
    }

    fn add_work(&mut self, cost: &dyn Cost, damage: &Damage<'m>) {
        let (work, overlapped) = (Work::of(self.index, cost), cost.overlapped());
        self.totals.extend(overlapped.as_ref().map(|_| (Measure::Overlap, 0)));
        let overlapped: HashSet<OpId> = overlapped.into_iter().flatten().collect();
        for it in work.ops {
            self.add(Measure::Flops, it.op.name(), it.flops.total(), it.op);
            let Some(collective) = it.collective else { continue };
            let bytes =
                collective.bytes.max(collective.result_bytes).unwrap_or(0).saturating_mul(it.executions);
            self.add(Measure::Collectives, &collective.kind, bytes, it.op);
            if overlapped.contains(&it.op.id()) {
                self.add(Measure::Overlap, &collective.kind, bytes, it.op);
            }
            self.collectives.insert((collective.kind, bytes));
        }
        self.uncounted = uncounted(work.doubts, damage, self.index);
    }

    fn add_copies(&mut self, cost: &dyn Cost) {
        let copies: Vec<Op<'m>> = self.index.ops.iter().copied().filter(|&op| cost.is_copy(op)).collect();
        let executions = Executions::new(self.index, cost, copies.iter().copied());
        for op in copies {
            let bytes = total_bytes(op.operands()).unwrap_or(0);
            self.add(Measure::Copies, "copy", bytes.saturating_mul(executions.of(op)), op);
        }
    }

    fn add_memory(&mut self, cost: &dyn Cost) {
        let Some(liveness) = cost.liveness() else { return };
        let (position, bytes) = peak(&liveness);
        for buffer in liveness.buffers.iter().filter(|buffer| buffer.live.contains(&position)) {
            self.add(Measure::Memory, buffer.kind, buffer.padded_bytes, self.index.module().op(buffer.op));
        }
        self.totals.insert(Measure::Memory, liveness.allocated_bytes.unwrap_or(bytes));
        self.is_exact = liveness.allocated_bytes.is_some();
    }
}

/// Drops the items that have an equal in the other list, with or without regard to their source. An edit moves lines.
fn cancel<'m>(old: &mut Vec<Item<'m>>, new: &mut Vec<Item<'m>>, with_source: bool) {
    let key = |item: &Item<'_>| {
        (item.measure, item.kind.clone(), item.amount, item.source.clone().filter(|_| with_source))
    };
    let mut counts: HashMap<_, [usize; 2]> = HashMap::default();
    for (side, items) in [&*old, &*new].into_iter().enumerate() {
        items.iter().for_each(|item| counts.entry(key(item)).or_default()[side] += 1);
    }
    counts.values_mut().for_each(|count| *count = [count[0].min(count[1]); 2]);
    for (side, items) in [old, new].into_iter().enumerate() {
        items.retain(|item| {
            let equals = &mut counts.entry(key(item)).or_default()[side];
            std::mem::replace(equals, equals.saturating_sub(1)) == 0
        });
    }
}

/// Compares the costs of two programs.
pub fn cost_diff(old: &impl Subject, new: &impl Subject) -> CostDiff {
    let (old_index, new_index) = (Index::new(old.semantics()), Index::new(new.semantics()));
    let (old_cost, new_cost) = (old.cost(), new.cost());
    let (old_damage, new_damage) = (Damage::of(old), Damage::of(new));
    let mut bills =
        [Bill::new(&old_index, &*old_cost, &old_damage), Bill::new(&new_index, &*new_cost, &new_damage)];
    let [before, after] = &mut bills;
    let measures: BTreeSet<Measure> = before.totals.keys().chain(after.totals.keys()).copied().collect();
    let total = |&measure: &Measure| CostTotal {
        measure,
        before: before.totals.get(&measure).copied(),
        after: after.totals.get(&measure).copied(),
    };
    let totals: Vec<CostTotal> = measures.iter().map(total).collect();

    // Overlap is only lost or won by a collective that both programs have, and memory only if the peak differs.
    let is_telling = |item: &Item<'_>, other: &HashSet<(String, u128)>| {
        let total = totals.iter().find(|total| total.measure == item.measure);
        total.and_then(|total| total.before.zip(total.after)).is_some_and(|(before, after)| {
            match item.measure {
                Measure::Overlap => other.contains(&(item.kind.clone(), item.amount)),
                Measure::Memory => before != after,
                _ => true,
            }
        })
    };
    before.items.retain(|item| is_telling(item, &after.collectives));
    after.items.retain(|item| is_telling(item, &before.collectives));
    cancel(&mut before.items, &mut after.items, true);
    cancel(&mut before.items, &mut after.items, false);
    before.items.retain(|item| !new_damage.may_hold(item.op));
    after.items.retain(|item| !old_damage.may_hold(item.op));

    CostDiff {
        totals,
        changes: changes(&before.items, &after.items),
        exact_memory: before.is_exact && after.is_exact,
        partitioned: [old_cost.is_partitioned(), new_cost.is_partitioned()],
        uncounted: bills.map(|bill| bill.uncounted),
    }
}

fn changes<'m>(old: &[Item<'m>], new: &[Item<'m>]) -> Vec<CostChange> {
    let mut groups: BTreeMap<_, [Vec<&Item<'m>>; 2]> = BTreeMap::new();
    for (side, items) in [old, new].into_iter().enumerate() {
        items.iter().for_each(|item| {
            groups.entry((item.measure, &item.kind, &item.source)).or_default()[side].push(item)
        });
    }
    let sum = |items: &[&Item<'_>]| items.iter().map(|item| item.amount).fold(0, u128::saturating_add);
    let mut changes: Vec<CostChange> = groups
        .into_iter()
        .map(|((measure, kind, source), [old, new])| CostChange {
            measure,
            op: kind.clone(),
            source: source.clone(),
            before: sum(&old),
            after: sum(&new),
            ops_before: old.len(),
            ops_after: new.len(),
            line_before: old.first().map(|item| line_of(item.op)),
            line_after: new.first().map(|item| line_of(item.op)),
        })
        .filter(|change| change.before != change.after)
        .collect();
    changes.sort_by_key(|it| {
        (!it.is_worse(), Reverse(it.before.abs_diff(it.after).saturating_mul(it.measure.weight())))
    });
    changes
}
