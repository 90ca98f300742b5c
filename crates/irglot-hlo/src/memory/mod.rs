//! What a scheduled module keeps in memory, and when.

mod assignment;
mod flow;
mod in_place;

pub use assignment::{Allocation, AssignedValue, BufferAssignment};
use flow::{Array, Flow, Tree};
use foldhash::{HashMap, HashSet};
use irglot_ir::OpId;
use irglot_ir::semantics::{Buffer, Liveness};

use crate::{Attribute, Computation, Instruction, Module, Opcode};

impl Module {
    /// Gives the module the buffer assignment that XLA made for it, so that its memory is exact. It is refused, with the
    /// reason, if it is of another module or there is one already.
    pub fn set_buffer_assignment(&self, assignment: BufferAssignment) -> Result<(), String> {
        let names: HashSet<&str> = self.instructions().map(Instruction::name).collect();
        let mut values = assignment.allocations.iter().flat_map(|allocation| &allocation.values);
        if let Some(stranger) = values.find(|value| !names.contains(value.instruction.as_str())) {
            return Err(format!("the module has no instruction `{}`", stranger.instruction));
        }
        self.assignment.set(assignment).map_err(|_| "the module has a buffer assignment already".to_owned())
    }

    /// The parts of the entry's parameters that the result may take over: a parameter's number, and tuple indices.
    pub(crate) fn donations(&self) -> Vec<(i64, &[i64])> {
        let aliased =
            self.header.aliasing("input_output_alias").iter().map(|it| (it.input, &it.input_path[..]));
        let donors = match self.header.get("buffer_donor") {
            Some(Attribute::Donors(donors)) => &donors[..],
            _ => &[],
        };
        aliased.chain(donors.iter().map(|(number, path)| (*number, &path[..]))).collect()
    }
}

pub(crate) fn liveness(module: &Module) -> Option<Liveness> {
    let entry = module.entry().filter(|_| module.is_scheduled() && !module.is_damaged)?;
    let (mut flow, result) = Flow::of(module, entry);
    let roles = lifetimes(&mut flow, entry, module, &result);
    let mut liveness = Liveness::default();
    let sizes = match module.assignment.get() {
        Some(assignment) => assigned_sizes(&mut flow, assignment, &mut liveness),
        None => estimated_sizes(&mut flow, &roles, &mut liveness),
    };
    for ((array, Role { kind, .. }), size) in flow.arrays.iter().zip(roles).zip(sizes) {
        let Some(padded_bytes) = size.filter(|_| array.merged_into.is_none() && array.start <= array.end)
        else {
            continue;
        };
        let op = array.maker.op();
        let member = |ty: irglot_ir::Type<'_>, &index: &i64| Some(ty.as_tuple()?.nth(index as usize)?.id());
        let ty = array
            .path
            .iter()
            .try_fold(op.result(0).type_id(), |ty, index| member(op.context().ty(ty), index))?;
        let (path, live) = (array.path.clone(), array.start..=array.end);
        liveness.buffers.push(Buffer { op: op.id(), path, ty, padded_bytes, kind, live });
    }
    liveness.schedule = flow.schedule.iter().map(|instruction| instruction.op().id()).collect();
    if flow.has_shared_callee && liveness.allocated_bytes.is_none() {
        liveness.notes.push("a computation with several callers is counted only at the first".to_owned());
    }
    Some(liveness)
}

/// What an array is to the module's caller.
struct Role {
    kind: &'static str,
    /// Whether the caller has it after the run.
    is_held: bool,
}

/// Makes parameters, constants and outputs last as long as the caller holds them, and gives each array's role.
fn lifetimes(flow: &mut Flow<'_>, entry: Computation<'_>, module: &Module, result: &Tree) -> Vec<Role> {
    let last = flow.schedule.len().saturating_sub(1);
    let parameters: Vec<Tree> = entry.parameters().map(|parameter| flow.tree(parameter).clone()).collect();
    let part = |(number, path): (i64, &[i64])| Some(parameters.get(number as usize)?.at(path).arrays());
    let donated: HashSet<usize> = module.donations().into_iter().filter_map(part).flatten().collect();
    let outputs: HashSet<usize> = result.arrays().into_iter().map(|array| flow.owner(array)).collect();
    let mut roles = Vec::new();
    for (number, array) in flow.arrays.iter_mut().enumerate() {
        let kind = match array.maker.opcode() {
            Opcode::Parameter => "parameter",
            Opcode::Constant => "constant",
            _ if outputs.contains(&number) => "output",
            _ => "temporary",
        };
        if matches!(kind, "parameter" | "constant") {
            array.start = 0;
        }
        let is_held = outputs.contains(&number) || (kind != "temporary" && !donated.contains(&number));
        if is_held {
            array.end = last;
        }
        roles.push(Role { kind, is_held });
    }
    roles
}

/// Ends an array just before the instruction that writes over it.
fn hand_over(array: &mut Array<'_>, at: usize) {
    match at.checked_sub(1) {
        Some(before) => array.end = array.end.min(before),
        None => array.start = array.end + 1,
    }
}

/// By array: its size, if XLA put it in the device's main memory.
fn assigned_sizes(
    flow: &mut Flow<'_>,
    assignment: &BufferAssignment,
    liveness: &mut Liveness,
) -> Vec<Option<u128>> {
    let counted = || assignment.allocations.iter().filter(|allocation| !allocation.is_thread_local);
    let (main, others): (Vec<_>, Vec<_>) = counted().partition(|allocation| allocation.memory_space == 0);
    let total = |allocations: &[&Allocation]| allocations.iter().map(|it| u128::from(it.bytes)).sum();
    liveness.allocated_bytes = Some(total(&main));
    note_other_spaces(total(&others), liveness);

    let arrays: HashMap<(&str, Vec<i64>), usize> =
        flow.arrays.iter().map(|array| (array.maker.name(), array.path.clone())).zip(0..).collect();
    let mut sizes = vec![None; flow.arrays.len()];
    for allocation in main {
        let placed = |value: &AssignedValue| {
            let array = *arrays.get(&(value.instruction.as_str(), value.path.clone()))?;
            flow.arrays[array].merged_into.is_none().then_some((
                value.offset,
                flow.arrays[array].start,
                array,
                value.bytes,
            ))
        };
        let mut placed: Vec<_> = allocation.values.iter().filter_map(placed).collect();
        placed.sort_unstable();
        placed.iter().for_each(|&(.., array, bytes)| sizes[array] = Some(bytes.into()));
        for pair in placed.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            hand_over(&mut flow.arrays[pair[0].2], pair[1].1);
        }
    }
    sizes
}

/// By array: its size, if it is in the device's main memory.
fn estimated_sizes(flow: &mut Flow<'_>, roles: &[Role], liveness: &mut Liveness) -> Vec<Option<u128>> {
    let mut sizes: Vec<Option<u128>> = flow.arrays.iter().map(|array| array.shape.padded_bytes()).collect();
    if sizes.contains(&None) {
        liveness.notes.push("arrays of unbounded size are left out".to_owned());
    }
    let elsewhere = sizes.iter_mut().zip(&flow.arrays).filter(|(_, array)| array.shape.memory_space() != 0);
    note_other_spaces(elsewhere.filter_map(|(size, _)| size.take()).fold(0, u128::saturating_add), liveness);

    let mut candidates: Vec<usize> = Vec::new();
    for number in 0..flow.arrays.len() {
        let Array { maker, start, .. } = flow.arrays[number];
        if number == 0 || flow.arrays[number - 1].maker != maker {
            let operands = in_place::replaceable_operands(maker).into_iter();
            candidates =
                operands.flat_map(|it| flow.tree(it).arrays()).map(|array| flow.owner(array)).collect();
            candidates.retain(|&array| flow.arrays[array].end == start && !roles[array].is_held);
        }
        if let Some(position) = candidates.iter().position(|&array| sizes[array] == sizes[number]) {
            hand_over(&mut flow.arrays[candidates.swap_remove(position)], start);
        }
    }
    sizes
}

fn note_other_spaces(bytes: u128, liveness: &mut Liveness) {
    if bytes > 0 {
        liveness.notes.push(format!("{bytes} bytes in other memory spaces are left out"));
    }
}

/// The asynchronous starts with some work before their end, and what they wrap.
pub(crate) fn overlapped(module: &Module) -> Vec<OpId> {
    use Opcode::*;
    let is_start = |it: Instruction<'_>| it.opcode() == AsyncStart || it.opcode().done().is_some();
    let is_end = |it: Instruction<'_>| {
        matches!(it.opcode(), AsyncDone | AllGatherDone | AllReduceDone | CollectivePermuteDone | CopyDone)
    };
    let mut found = Vec::new();
    for computation in module.computations() {
        let mut pending: HashMap<irglot_ir::ValueId, Instruction<'_>> = HashMap::default();
        for instruction in computation.instructions() {
            if is_start(instruction) {
                pending.insert(instruction.id(), instruction);
            } else if is_end(instruction) {
                let start = module.async_starts.get(&instruction.id()).copied();
                start
                    .or(instruction.operand(0).map(Instruction::id))
                    .and_then(|start| pending.remove(&start));
            } else if !matches!(
                instruction.opcode(),
                Parameter
                    | Constant
                    | Tuple
                    | GetTupleElement
                    | Bitcast
                    | AddDependency
                    | AfterAll
                    | AsyncUpdate
                    | OptBarrier
            ) {
                for (_, start) in std::mem::take(&mut pending) {
                    let wrapped = start.wrapper().into_iter().flat_map(Computation::instructions);
                    found.extend(wrapped.chain([start]).map(|it| it.op().id()));
                }
            }
        }
    }
    found
}
