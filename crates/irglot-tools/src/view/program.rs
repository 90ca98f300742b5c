//! What a page knows of one program. Lists that are by op have the op's id as their index.

use foldhash::HashMap;
use irglot_ir::Op;
use irglot_ir::semantics::{Buffer, Liveness, byte_size};
use serde::Serialize;

use super::marks::marks;
use crate::index::Index;
use crate::sources::Sources;
use crate::stats::Work;
use crate::{Stats, Subject, brief, line_of, stats};

#[derive(Serialize)]
pub(super) struct Program<'m> {
    text: &'m str,
    comment: &'static str,
    first_line: usize,
    marks: Vec<usize>,
    /// The first and last line of each op with regions.
    folds: Vec<[usize; 2]>,
    /// The texts that the other fields give by position. The first is empty.
    strings: Vec<String>,
    /// The source line and then the frames of each stack. The first is empty.
    stacks: Vec<Vec<usize>>,
    /// By op: its line, name, stack, and name in the source program.
    ops: Vec<[usize; 4]>,
    stats: Stats,
    /// The positions in `stats` of each group of equal collectives.
    equal_collectives: Vec<Vec<usize>>,
    /// The ops that compute or communicate, with their FLOPs of each kind.
    work: Vec<(usize, [u128; 3])>,
    memory: Option<Memory>,
}

#[derive(Serialize)]
struct Memory {
    allocated_bytes: Option<u128>,
    notes: Vec<String>,
    /// The ops in the order in which they run.
    schedule: Vec<usize>,
    /// Each buffer's op, type, kind, first and last position in the schedule; its bytes, and those with padding.
    buffers: Vec<([usize; 5], u128, u128)>,
}

/// Numbers texts, so that each is in the page once.
struct Strings(HashMap<String, usize>);

impl Strings {
    fn new() -> Self {
        Self([(String::new(), 0)].into_iter().collect())
    }

    fn number(&mut self, text: &str) -> usize {
        let next = self.0.len();
        self.0.get(text).copied().unwrap_or_else(|| *self.0.entry(text.to_owned()).or_insert(next))
    }

    fn into_list(self) -> Vec<String> {
        let mut numbered: Vec<(usize, String)> =
            self.0.into_iter().map(|(text, number)| (number, text)).collect();
        numbered.sort_unstable();
        numbered.into_iter().map(|(_, text)| text).collect()
    }
}

impl<'m> Program<'m> {
    pub fn of(subject: &'m impl Subject) -> Self {
        let (index, cost, stats) = (Index::new(subject.semantics()), subject.cost(), stats(subject));
        let (source, mut strings) = (index.module().source(), Strings::new());
        let with_regions = index.ops.iter().filter(|op| op.regions().len() > 0 && !op.span().is_empty());
        let folds = with_regions.map(|&op| [line_of(op), source.line_number(op.span().end() - 1)]);
        let (ops, stacks) = ops_and_stacks(&index, &mut strings);
        let position = |collective| stats.collectives.element_offset(collective);
        let work = Work::of(&index, &*cost).ops.into_iter();
        Self {
            text: source.text(),
            comment: index.comment_start(),
            first_line: source.line_number(0),
            marks: marks(&index),
            folds: folds.filter(|[first, last]| first + 1 < *last).collect(),
            memory: cost.liveness().map(|liveness| Memory::of(&index, liveness, &mut strings)),
            strings: strings.into_list(),
            stacks,
            ops,
            equal_collectives: stats
                .equal_collectives()
                .into_iter()
                .map(|all| all.into_iter().filter_map(position).collect())
                .collect(),
            work: work
                .map(|it| (it.op.id().index(), [it.flops.dot, it.flops.convolution, it.flops.declared]))
                .collect(),
            stats,
        }
    }
}

fn ops_and_stacks<'m>(index: &Index<'m>, strings: &mut Strings) -> (Vec<[usize; 4]>, Vec<Vec<usize>>) {
    let (mut sources, mut known) = (Sources::new(index), HashMap::default());
    let (mut ops, mut stacks) = (vec![[0; 4]; index.module().op_count()], vec![Vec::new()]);
    for &op in &index.ops {
        let stack = sources.witness(op).map_or(0, |witness: Op<'m>| {
            let key =
                index.stack_id(witness).ok_or_else(|| index.frames(witness).next().map(|it| it.to_string()));
            *known.entry(key).or_insert_with(|| {
                let frames = index.frames(witness).map(|frame| match &frame.function {
                    Some(function) => format!("{frame} in {function}"),
                    None => frame.to_string(),
                });
                let source = sources.of(op).map(|frame| frame.to_string());
                stacks.push(source.into_iter().chain(frames).map(|text| strings.number(&text)).collect());
                stacks.len() - 1
            })
        });
        let traced_name = index.traced_name(op).map_or(0, |name| strings.number(&name));
        ops[op.id().index()] = [line_of(op), strings.number(op.name()), stack, traced_name];
    }
    (ops, stacks)
}

impl Memory {
    fn of(index: &Index<'_>, liveness: Liveness, strings: &mut Strings) -> Self {
        let mut types = HashMap::default();
        let buffers = liveness.buffers.iter().map(|Buffer { op, ty, kind, live, padded_bytes, .. }| {
            let ty = index.module().context().ty(*ty);
            let text = *types.entry(ty).or_insert_with(|| strings.number(&brief(&index.type_text(ty), 200)));
            let bytes = byte_size(ty).map_or(*padded_bytes, |bytes| bytes.min(*padded_bytes));
            ([op.index(), text, strings.number(kind), *live.start(), *live.end()], bytes, *padded_bytes)
        });
        Self {
            buffers: buffers.collect(),
            schedule: liveness.schedule.iter().map(|op| op.index()).collect(),
            allocated_bytes: liveness.allocated_bytes,
            notes: liveness.notes,
        }
    }
}
