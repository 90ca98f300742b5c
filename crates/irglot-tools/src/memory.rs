//! How much memory a scheduled program needs, and what for.

use std::cmp::Reverse;

use irglot_ir::Op;
use irglot_ir::semantics::{Buffer, Liveness, byte_size};
use serde::Serialize;

use crate::index::Index;
use crate::sources::Sources;
use crate::{Subject, brief, json_line, line_of};

/// The memory of one run on one device.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Memory {
    /// The name of the source.
    pub file: String,
    /// The most that the program needs.
    pub peak_bytes: u128,
    /// Whether that is from the compiler's buffer assignment. If not, it is `live_bytes`, which is an estimate.
    pub exact: bool,
    /// The most that is in use at once. An assignment may need more, as it leaves gaps.
    pub live_bytes: u128,
    /// The op that runs then.
    pub peak_at: Option<Place>,
    /// The buffers that are in use then, largest first.
    pub live: Vec<LiveBuffer>,
    /// What the figures leave out.
    pub notes: Vec<String>,
}

/// An op, in the dump and in the user's program.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The name of its result, without `%`. A member of a tuple has its indices, as in `while.1{0}`.
    pub name: String,
    /// Its line.
    pub line: usize,
    /// The line of the user's program that it came from, such as `model.py:11`.
    pub source: Option<String>,
    /// The front end's name for it. For a parameter, that is the argument's.
    pub op_name: Option<String>,
}

/// A buffer that is in use.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LiveBuffer {
    /// What makes it.
    #[serde(flatten)]
    pub place: Place,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: String,
    /// `parameter`, `output`, `constant` or `temporary`.
    pub kind: &'static str,
    /// The size of its elements.
    pub bytes: u128,
    /// The same with the padding of its layout.
    pub padded_bytes: u128,
}

impl Memory {
    /// One line of JSON, as `irglot memory --format json` writes it.
    pub fn to_json(&self) -> String {
        json_line(self)
    }
}

/// By position in the schedule: the bytes that are in use.
fn usage(liveness: &Liveness) -> Vec<u128> {
    let mut changes = vec![(0u128, 0u128); liveness.schedule.len() + 1];
    for Buffer { live, padded_bytes, .. } in &liveness.buffers {
        changes[*live.start()].0 = changes[*live.start()].0.saturating_add(*padded_bytes);
        changes[live.end() + 1].1 = changes[live.end() + 1].1.saturating_add(*padded_bytes);
    }
    let totals = changes.into_iter().scan(0u128, |total, (begun, ended)| {
        *total = total.saturating_sub(ended).saturating_add(begun);
        Some(*total)
    });
    totals.take(liveness.schedule.len()).collect()
}

/// The first position at which the most is in use, and how much that is.
pub(crate) fn peak(liveness: &Liveness) -> (usize, u128) {
    usage(liveness).into_iter().enumerate().min_by_key(|&(_, bytes)| Reverse(bytes)).unwrap_or_default()
}

fn place<'m>(index: &Index<'m>, sources: &mut Sources<'_, 'm>, op: Op<'m>, path: &[i64]) -> Place {
    let mut name = op.results().next().map_or("", |result| result.name().trim_start_matches('%')).to_owned();
    if !path.is_empty() {
        name += &format!("{{{}}}", path.iter().map(i64::to_string).collect::<Vec<_>>().join(","));
    }
    let source = sources.of(op).map(|frame| frame.to_string());
    Place { name, line: line_of(op), source, op_name: index.traced_name(op) }
}

fn describe<'m>(index: &Index<'m>, sources: &mut Sources<'_, 'm>, buffer: &Buffer) -> LiveBuffer {
    let (ty, padded_bytes) = (index.module().context().ty(buffer.ty), buffer.padded_bytes);
    LiveBuffer {
        place: place(index, sources, index.module().op(buffer.op), &buffer.path),
        ty: brief(&index.type_text(ty), 200),
        kind: buffer.kind,
        bytes: byte_size(ty).map_or(padded_bytes, |bytes| bytes.min(padded_bytes)),
        padded_bytes,
    }
}

/// The memory of a program, if it has a schedule.
pub fn memory(subject: &impl Subject) -> Option<Memory> {
    let (liveness, index) = (subject.cost().liveness()?, &Index::new(subject.semantics()));
    let mut sources = Sources::new(index);
    let (position, live_bytes) = peak(&liveness);
    let mut live: Vec<&Buffer> = liveness.buffers.iter().filter(|it| it.live.contains(&position)).collect();
    live.sort_by_key(|buffer| Reverse(buffer.padded_bytes));
    Some(Memory {
        file: index.module().source().name().to_owned(),
        peak_bytes: liveness.allocated_bytes.unwrap_or(live_bytes),
        exact: liveness.allocated_bytes.is_some(),
        live_bytes,
        peak_at: liveness
            .schedule
            .get(position)
            .map(|&op| place(index, &mut sources, index.module().op(op), &[])),
        live: live.into_iter().map(|buffer| describe(index, &mut sources, buffer)).collect(),
        notes: liveness.notes,
    })
}
