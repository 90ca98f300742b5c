//! What a program is made of, and what running it costs.

mod convolution;
mod executions;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use executions::Executions;
use irglot_ir::semantics::{Work, byte_size};
use irglot_ir::{Op, Value};
use serde_json::json;

use crate::index::Index;
use crate::{Subject, brief, count_json, line_of};

const LARGEST_TENSORS: usize = 5;

/// The figures of one program. Counts of FLOPs and bytes saturate.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// The name of the source.
    pub file: String,
    /// The name of the language.
    pub language: &'static str,
    /// How often each op is written.
    pub ops: BTreeMap<String, usize>,
    /// The ops that were read without a definition.
    pub opaque_ops: usize,
    /// The bytes of all constants, as if written out.
    pub constant_bytes: u128,
    /// The largest types of values, largest first.
    pub largest_tensors: Vec<TensorStats>,
    /// Two for each multiply-add of a matrix product, in one run of the program on one device.
    pub dot_flops: u128,
    /// The same for convolutions, in which padding is free.
    pub convolution_flops: u128,
    /// The collectives, in source order. An asynchronous one is listed once.
    pub collectives: Vec<CollectiveStats>,
    /// What the figures leave out or guess at.
    pub uncounted: Vec<Uncounted>,
}

/// The values of one type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TensorStats {
    /// The type.
    pub ty: String,
    /// The size of one value.
    pub bytes: u128,
    /// The number of values.
    pub count: usize,
    /// The line of the first.
    pub line: usize,
}

/// One exchange between devices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CollectiveStats {
    /// What it does, such as `all-reduce`.
    pub kind: String,
    /// Its line.
    pub line: usize,
    /// The bytes that one device puts in each time, if they are static.
    pub bytes: Option<u128>,
    /// How often it runs.
    pub executions: u128,
    /// The number of groups, or of pairs for a permutation. `None` is one group of all devices.
    pub group_count: Option<u64>,
    /// The devices in each group, if that is the same for all.
    pub group_size: Option<u64>,
    /// The devices of each group, as far as the first 256 devices.
    pub groups: Vec<Vec<i64>>,
}

/// The ops of one name that were not counted exactly, for one reason.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Uncounted {
    /// The name of the ops.
    pub op: String,
    /// Why.
    pub reason: &'static str,
    /// The number of ops.
    pub count: usize,
    /// The line of the first.
    pub line: usize,
}

/// Measures a program.
pub fn stats(subject: &impl Subject) -> Stats {
    let index = Index::new(subject.semantics());
    let file = index.module().source().name().to_owned();
    let mut stats = Stats { file, language: subject.language_name(), ..Stats::default() };
    stats.count_ops(&index);
    stats.find_largest_tensors(&index);
    stats.count_work(&index);
    stats
}

/// Counts items by a dense key, and keeps the first of each.
fn tally<T: Copy>(
    items: impl Iterator<Item = T>,
    key: impl Fn(T) -> usize,
) -> impl Iterator<Item = (T, usize)> {
    let mut counts: Vec<Option<(T, usize)>> = Vec::new();
    items.for_each(|item| {
        counts.resize(counts.len().max(key(item) + 1), None);
        counts[key(item)].get_or_insert((item, 0)).1 += 1;
    });
    counts.into_iter().flatten()
}

impl Stats {
    fn count_ops(&mut self, index: &Index<'_>) {
        let counts = tally(index.ops.iter(), |op| op.name_id().index());
        self.ops = counts.map(|(op, count)| (op.name().to_owned(), count)).collect();
        self.opaque_ops = index.ops.iter().filter(|op| op.is_opaque()).count();
    }

    fn find_largest_tensors(&mut self, index: &Index<'_>) {
        let values =
            index.ops.iter().flat_map(|op| op.regions().flat_map(|it| it.arguments()).chain(op.results()));
        let shaped =
            tally(values, |value| value.type_id().index()).filter(|(value, _)| value.ty().is_shaped());
        let mut sized: Vec<(u128, Value<'_>, usize)> =
            shaped.filter_map(|(value, count)| Some((byte_size(value.ty())?, value, count))).collect();
        sized.sort_by_key(|&(bytes, value, _)| (Reverse(bytes), value.id()));
        for (bytes, value, count) in sized.into_iter().take(LARGEST_TENSORS) {
            let op = value.defining_op().or_else(|| value.block()?.parent_op());
            let (ty, line) = (brief(&index.type_text(value.ty()), 200), op.map_or(0, line_of));
            self.largest_tensors.push(TensorStats { ty, bytes, count, line });
        }
    }

    fn count_work<'m>(&mut self, index: &Index<'m>) {
        let mut costly = Vec::new();
        for &op in &index.ops {
            match index.work(op) {
                Some(Work::Constant(bytes)) => {
                    self.constant_bytes = self.constant_bytes.saturating_add(bytes)
                }
                Some(work) => costly.push((op, work)),
                None => {}
            }
        }
        let mut executions = Executions::new(index, costly.iter().map(|&(op, _)| op));
        let mut doubts = std::mem::take(&mut executions.doubts);
        for (op, work) in costly {
            let times = executions.of(op);
            let add = |sum: &mut u128, steps: u128| {
                *sum = sum.saturating_add(steps.saturating_mul(times).saturating_mul(2))
            };
            match work {
                Work::Dot(steps) => add(&mut self.dot_flops, steps),
                Work::Convolution { depth, sweeps } => {
                    match sweeps
                        .iter()
                        .try_fold(depth, |steps, it| Some(steps.saturating_mul(convolution::meetings(it)?)))
                    {
                        Some(steps) => add(&mut self.convolution_flops, steps),
                        None => doubts.push((op, "its kernel is too large to count")),
                    }
                }
                Work::Collective(it) => {
                    doubts.extend(it.bytes.is_none().then_some((op, "its shapes are not static")));
                    self.collectives.push(CollectiveStats {
                        kind: it.kind,
                        line: line_of(op),
                        bytes: it.bytes,
                        executions: times,
                        group_count: it.group_count,
                        group_size: it.group_size,
                        groups: it.groups,
                    });
                }
                Work::Unknown(reason) if times > 0 => doubts.push((op, reason)),
                Work::Unknown(_) | Work::Constant(_) => {}
            }
        }
        self.list_uncounted(doubts);
    }

    fn list_uncounted(&mut self, mut doubts: Vec<(Op<'_>, &'static str)>) {
        doubts.sort_by_key(|&(op, reason)| (op.name(), reason, op.span()));
        doubts.dedup();
        for group in doubts.chunk_by(|a, b| (a.0.name_id(), a.1) == (b.0.name_id(), b.1)) {
            let (first, reason) = group[0];
            self.uncounted.push(Uncounted {
                op: first.name().to_owned(),
                reason,
                count: group.len(),
                line: line_of(first),
            });
        }
        self.uncounted.sort_by_key(|it| it.line);
    }

    /// One line of JSON, as `irglot stats --format json` writes it.
    pub fn to_json(&self) -> String {
        let tensor = |it: &TensorStats| json!({"type": it.ty, "bytes": count_json(it.bytes), "count": it.count, "line": it.line});
        let collective = |it: &CollectiveStats| {
            json!({
                "kind": it.kind,
                "line": it.line,
                "bytes": it.bytes.map(count_json),
                "executions": count_json(it.executions),
                "group_count": it.group_count,
                "group_size": it.group_size,
                "groups": it.groups,
            })
        };
        let uncounted =
            |it: &Uncounted| json!({"op": it.op, "reason": it.reason, "count": it.count, "line": it.line});
        let row = json!({
            "file": self.file,
            "language": self.language,
            "ops": self.ops,
            "opaque_ops": self.opaque_ops,
            "constant_bytes": count_json(self.constant_bytes),
            "largest_tensors": self.largest_tensors.iter().map(tensor).collect::<Vec<_>>(),
            "dot_flops": count_json(self.dot_flops),
            "convolution_flops": count_json(self.convolution_flops),
            "collectives": self.collectives.iter().map(collective).collect::<Vec<_>>(),
            "uncounted": self.uncounted.iter().map(uncounted).collect::<Vec<_>>(),
        });
        row.to_string()
    }
}
