//! What a program is made of, and what running it costs.

mod comparison;
mod executions;
mod sum;
mod work;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use comparison::{CostChange, CostDiff, CostTotal, Measure, cost_diff};
use foldhash::HashMap;
use irglot_ir::semantics::{Cost, byte_size};
use irglot_ir::{Op, Value};
use irglot_shapes::{Collective, Flops};
use serde::Serialize;
pub(crate) use work::Work;

use crate::damage::Damage;
use crate::index::Index;
use crate::sources::Sources;
use crate::{Subject, brief, line_of};

const TOO_LARGE: &str = "the count passes 2^128, and the figures stop there";
const LARGEST_TENSORS: usize = 5;

/// Ops that are not counted exactly, each with the reason.
type Doubts<'m> = Vec<(Op<'m>, &'static str)>;

/// The figures of one program. A count that passes 2¹²⁸ stops there, and is listed as uncounted.
#[derive(Clone, Debug, Default, Serialize)]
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
    /// The largest types of values that are stored, and so not of those inside fusions, largest first.
    pub largest_tensors: Vec<TensorStats>,
    /// Whether FLOPs and sizes are those of one device. If not, sharding is still to come, and they are global.
    pub partitioned: bool,
    /// Two for each multiply-add of a matrix product, in one run of the program.
    pub dot_flops: u128,
    /// The same for convolutions, in which padding is free.
    pub convolution_flops: u128,
    /// The FLOPs that kernels state of themselves.
    pub declared_flops: u128,
    /// The collectives, in source order. An asynchronous one is listed once.
    pub collectives: Vec<CollectiveStats>,
    /// The FLOPs and collectives of each line of the user's program, the most FLOPs first.
    pub by_source: Vec<SourceStats>,
    /// What the figures leave out or guess at.
    pub uncounted: Vec<Uncounted>,
}

/// What the ops from one line of the user's program cost.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SourceStats {
    /// The line, such as `model.py:11`. `None` stands for the ops that have none.
    pub source: Option<String>,
    /// The line of the first of the ops.
    pub line: usize,
    /// The FLOPs of matrix products.
    pub dot_flops: u128,
    /// Those of convolutions.
    pub convolution_flops: u128,
    /// Those that kernels state of themselves.
    pub declared_flops: u128,
    /// The collectives, as written.
    pub collectives: usize,
    /// The bytes that one device puts into them over all runs.
    pub collective_bytes: u128,
}

impl SourceStats {
    /// The FLOPs of all kinds.
    pub fn flops(&self) -> u128 {
        self.dot_flops.saturating_add(self.convolution_flops).saturating_add(self.declared_flops)
    }
}

/// The values of one type.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TensorStats {
    /// The type.
    #[serde(rename = "type")]
    pub ty: String,
    /// The size of one value.
    pub bytes: u128,
    /// The same with the padding of its layout.
    pub padded_bytes: u128,
    /// The number of values.
    pub count: usize,
    /// The line of the first.
    pub line: usize,
    /// The line of the user's program that the first came from.
    pub source: Option<String>,
}

/// One exchange between devices.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CollectiveStats {
    /// What it does, such as `all-reduce`.
    pub kind: String,
    /// The name of its result, without `%`.
    pub name: String,
    /// Its line.
    pub line: usize,
    /// The line of the user's program that it came from, such as `model.py:11`.
    pub source: Option<String>,
    /// The bytes that one device puts in each time, if they are static.
    pub bytes: Option<u128>,
    /// The bytes that one device gets out each time.
    pub result_bytes: Option<u128>,
    /// How often it runs.
    pub executions: u128,
    /// The number of groups, or of pairs for a permutation. `None` is one group of all devices, unless `groups_known` is false.
    pub group_count: Option<u64>,
    /// The devices in each group, if that is the same for all.
    pub group_size: Option<u64>,
    /// The devices of each group, as far as the first 256 devices.
    pub groups: Vec<Vec<i64>>,
    /// Whether the groups could be read.
    pub groups_known: bool,
    /// The axes of a mesh along which the devices of a group differ, if the program names them.
    pub mesh_axes: Vec<String>,
}

/// The ops of one name that were not counted exactly, for one reason.
#[derive(Clone, Debug, Serialize)]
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
    let cost = &*subject.cost();
    let mut stats = Stats {
        file,
        language: subject.language_name(),
        partitioned: cost.is_partitioned(),
        ..Stats::default()
    };
    let mut work = Work::of(&index, cost);
    stats.count_ops(&index);
    stats.count_constants(&index, cost, &mut work.doubts);
    let mut sources = Sources::new(&index);
    stats.find_largest_tensors(&index, cost, &mut sources, &mut work.doubts);
    stats.count_work(&work, &mut sources);
    stats.count_by_source(&work, &mut sources);
    stats.uncounted = uncounted(work.doubts, &Damage::of(subject), &index);
    stats
}

/// Groups doubts by op name and reason, and adds what could not be read.
fn uncounted<'m>(mut doubts: Doubts<'m>, damage: &Damage<'m>, index: &Index<'m>) -> Vec<Uncounted> {
    doubts.extend(damage.ops.iter().map(|&op| (op, "it has a syntax error, and was left out")));
    doubts.sort_by_key(|&(op, reason)| (op.name(), reason, op.span()));
    doubts.dedup();
    let groups = doubts.chunk_by(|a, b| (a.0.name_id(), a.1) == (b.0.name_id(), b.1)).map(|group| {
        let (first, reason) = group[0];
        Uncounted { op: first.name().to_owned(), reason, count: group.len(), line: line_of(first) }
    });
    let mut uncounted: Vec<Uncounted> = groups.collect();
    uncounted.sort_by_key(|it| it.line);
    uncounted.extend(damage.strays.first().map(|&first| Uncounted {
        op: "text".to_owned(),
        reason: "a syntax error here may hide ops",
        count: damage.strays.len(),
        line: index.module().source().line_number(first),
    }));
    uncounted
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

    fn count_constants<'m>(&mut self, index: &Index<'m>, cost: &dyn Cost, doubts: &mut Doubts<'m>) {
        for (op, bytes) in index.ops.iter().filter_map(|&op| Some((op, cost.constant_bytes(op)?))) {
            self.constant_bytes = self.constant_bytes.saturating_add(bytes);
            doubts.extend((bytes > 0 && self.constant_bytes == u128::MAX).then_some((op, TOO_LARGE)));
        }
    }

    fn find_largest_tensors<'m>(
        &mut self,
        index: &Index<'m>,
        cost: &dyn Cost,
        sources: &mut Sources<'_, 'm>,
        doubts: &mut Doubts<'m>,
    ) {
        // By op: whether what is in its regions is fused.
        let mut fuses = vec![false; index.module().op_count()];
        let values = index.ops.iter().flat_map(|&op| {
            let is_fused = op.parent().is_some_and(|parent| fuses[parent.id().index()]);
            let holds_fused = op.regions().len() > 0 && (is_fused || cost.is_fusion(op));
            fuses[op.id().index()] = holds_fused;
            let arguments = op.regions().filter(move |_| !holds_fused).flat_map(|region| region.arguments());
            arguments.chain(op.results().filter(move |_| !is_fused))
        });
        let shaped =
            tally(values, |value| value.type_id().index()).filter(|(value, _)| value.ty().is_shaped());
        let mut sized: Vec<(u128, u128, Value<'_>, usize)> = shaped
            .filter_map(|(value, count)| {
                Some((cost.padded_bytes(value)?, byte_size(value.ty())?, value, count))
            })
            .collect();
        sized.sort_by_key(|&(padded_bytes, _, value, _)| (Reverse(padded_bytes), value.id()));
        for (padded_bytes, bytes, value, count) in sized.into_iter().take(LARGEST_TENSORS) {
            let op = value.defining_op().or_else(|| value.block()?.parent_op());
            doubts.extend(op.filter(|_| padded_bytes == u128::MAX).map(|op| (op, TOO_LARGE)));
            let (ty, line) = (brief(&index.type_text(value.ty()), 200), op.map_or(0, line_of));
            self.largest_tensors.push(TensorStats {
                ty,
                bytes: bytes.min(padded_bytes),
                padded_bytes,
                count,
                line,
                source: op.and_then(|op| sources.of(op)).map(|frame| frame.to_string()),
            });
        }
    }

    fn count_work<'m>(&mut self, work: &Work<'m>, sources: &mut Sources<'_, 'm>) {
        let flops = work.ops.iter().map(|it| it.flops).fold(Flops::default(), Flops::plus);
        (self.dot_flops, self.convolution_flops, self.declared_flops) =
            (flops.dot, flops.convolution, flops.declared);
        for it in &work.ops {
            let Some(Collective { kind, bytes, result_bytes, groups }) = it.collective.clone() else {
                continue;
            };
            let (groups_known, groups) = (groups.is_some(), groups.unwrap_or_default());
            self.collectives.push(CollectiveStats {
                kind,
                name: it.op.results().next().map_or("", |it| it.name().trim_start_matches('%')).to_owned(),
                line: line_of(it.op),
                source: sources.of(it.op).map(|frame| frame.to_string()),
                bytes,
                result_bytes,
                executions: it.executions,
                group_count: Some(groups.count).filter(|&count| count > 0),
                group_size: groups.size,
                groups: groups.shown,
                groups_known,
                mesh_axes: groups.mesh_axes,
            });
        }
    }

    fn count_by_source<'m>(&mut self, work: &Work<'m>, sources: &mut Sources<'_, 'm>) {
        let mut lines: HashMap<_, SourceStats> = HashMap::default();
        for it in work.ops.iter().filter(|it| it.flops.total() > 0 || it.collective.is_some()) {
            let source = sources.of(it.op).map(|frame| frame.to_string());
            let first =
                || SourceStats { source: source.clone(), line: line_of(it.op), ..SourceStats::default() };
            let own = lines.entry(source.clone()).or_insert_with(first);
            own.dot_flops = own.dot_flops.saturating_add(it.flops.dot);
            own.convolution_flops = own.convolution_flops.saturating_add(it.flops.convolution);
            own.declared_flops = own.declared_flops.saturating_add(it.flops.declared);
            if let Some(collective) = &it.collective {
                own.collectives += 1;
                let bytes = collective.bytes.unwrap_or(0).saturating_mul(it.executions);
                own.collective_bytes = own.collective_bytes.saturating_add(bytes);
            }
        }
        self.by_source = lines.into_values().collect();
        self.by_source
            .sort_by_key(|it| (Reverse((it.flops(), it.collective_bytes)), it.line, it.source.clone()));
    }

    /// The collectives of equal kind, source, size and groups together, with those that move the most bytes first.
    pub fn equal_collectives(&self) -> Vec<Vec<&CollectiveStats>> {
        let mut equal: HashMap<_, Vec<&CollectiveStats>> = HashMap::default();
        for it in &self.collectives {
            let groups = (it.groups_known, it.group_count, it.group_size, &it.groups);
            equal.entry((&it.kind, &it.source, it.bytes, it.result_bytes, groups)).or_default().push(it);
        }
        let mut equal: Vec<_> = equal.into_values().collect();
        let traffic =
            |all: &[&CollectiveStats]| all.iter().map(|it| it.traffic()).fold(0, u128::saturating_add);
        equal.sort_by_cached_key(|all| (Reverse(traffic(all)), self.collectives.element_offset(all[0])));
        equal
    }

    /// One line of JSON, as `irglot stats --format json` writes it.
    pub fn to_json(&self) -> String {
        crate::json_line(self)
    }
}

impl CollectiveStats {
    /// The bytes that one device puts in over all runs, as far as they are known.
    pub fn traffic(&self) -> u128 {
        self.bytes.unwrap_or(0).saturating_mul(self.executions)
    }
}
