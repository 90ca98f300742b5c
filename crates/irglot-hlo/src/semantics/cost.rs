//! The FLOPs, collectives and trip counts of instructions.

use irglot_ir::semantics::{Collective, Cost, Runs, Sweep, Work, product, total_bytes, trip_count};
use irglot_ir::{Op, Region};

use crate::dataflow::passes_its_operand_on;
use crate::{Attribute, Instruction, Opcode};

impl Cost for crate::Module {
    fn work(&self, op: Op<'_>) -> Option<Work> {
        work(self.instruction_of(op)?)
    }

    fn runs(&self, op: Op<'_>, body: Region<'_>) -> Runs {
        self.instruction_of(op).map_or(Runs::Times(1), |caller| runs(caller, body))
    }
}

fn work(instruction: Instruction<'_>) -> Option<Work> {
    use Opcode::*;
    // A start with a wrapper is counted in that, and the updates and the end add nothing.
    let opcode = match instruction.opcode() {
        AsyncStart if instruction.wrapper().is_none() => instruction.wrapped_opcode()?,
        opcode => opcode,
    };
    Some(match opcode {
        Constant => Work::Constant(total_bytes(instruction.op().results())?),
        Dot | ScaledDot => dot(instruction).unwrap_or(Work::DYNAMIC),
        Convolution => convolution(instruction).unwrap_or(Work::DYNAMIC),
        AllGather
        | AllGatherStart
        | AllReduce
        | AllReduceStart
        | AllToAll
        | RaggedAllToAll
        | ReduceScatter
        | CollectiveBroadcast
        | CollectivePermute
        | CollectivePermuteStart => collective(instruction, opcode),
        RaggedDot => Work::Unknown("its FLOPs depend on its group sizes"),
        CustomCall if !passes_its_operand_on(instruction) => {
            Work::Unknown("what a custom call does is not known")
        }
        _ => return None,
    })
}

fn operand_sizes(instruction: Instruction<'_>, index: usize) -> Option<&[i64]> {
    instruction.op().operands().get(index)?.ty().shape()
}

fn result_sizes(instruction: Instruction<'_>) -> Option<&[i64]> {
    let ty = instruction.op().result(0).ty();
    ty.as_tuple().and_then(|members| members.get(1)).unwrap_or(ty).shape()
}

fn size(sizes: &[i64], dimension: i64) -> Option<i64> {
    sizes.get(usize::try_from(dimension).ok()?).copied().filter(|&size| size >= 0)
}

fn dot(instruction: Instruction<'_>) -> Option<Work> {
    let lhs = operand_sizes(instruction, 0)?;
    let contracted = instruction.attributes().integers("lhs_contracting_dims").iter();
    let sizes: Vec<i64> = contracted.map(|&dimension| size(lhs, dimension)).collect::<Option<_>>()?;
    Some(Work::Dot(product(result_sizes(instruction)?.iter().chain(&sizes))?))
}

fn convolution(instruction: Instruction<'_>) -> Option<Work> {
    let Attribute::DimensionLabels(labels) = instruction.attributes().get("dim_labels")? else { return None };
    let (input, kernel) = (operand_sizes(instruction, 0)?, operand_sizes(instruction, 1)?);
    let (output, numbers) = (result_sizes(instruction)?, labels.numbers());
    let depth = product(&[
        size(kernel, numbers.kernel_input_feature)?,
        size(output, numbers.output_batch)?,
        size(output, numbers.output_feature)?,
    ])?;
    let window = instruction.attributes().window("window").map_or(&[][..], |window| window.dims());
    let sweeps = window.iter().enumerate().map(|(index, dim)| {
        Some(Sweep {
            input: size(input, *numbers.input_spatial.get(index)?)?,
            kernel: size(kernel, *numbers.kernel_spatial.get(index)?)?,
            output: size(output, *numbers.output_spatial.get(index)?)?,
            stride: dim.stride,
            padding_low: dim.padding_low,
            input_dilation: dim.base_dilation,
            kernel_dilation: dim.window_dilation,
        })
    });
    Some(Work::Convolution { depth, sweeps: sweeps.collect::<Option<_>>()? })
}

fn collective(instruction: Instruction<'_>, opcode: Opcode) -> Work {
    let kind = opcode.name().trim_end_matches("-start");
    // The other operands of these are buffers and offsets.
    let has_one_input =
        opcode == Opcode::RaggedAllToAll || instruction.attributes().get("slice_sizes").is_some();
    let bytes = total_bytes(instruction.op().operands().take(if has_one_input { 1 } else { usize::MAX }));
    Work::Collective(match instruction.replica_groups() {
        Some(groups) => {
            let size = groups.group_size().filter(|&size| size > 0);
            let count =
                size.map_or_else(|| groups.groups().count() as i64, |size| groups.device_count() / size);
            Collective::new(kind, bytes, (count as u64, size.map(|size| size as u64)), groups.groups())
        }
        None => {
            let pairs = instruction.attributes().integer_lists("source_target_pairs").unwrap_or_default();
            Collective::new(
                kind,
                bytes,
                (pairs.len() as u64, Some(2)),
                pairs.iter().map(|pair| pair.iter().copied()),
            )
        }
    })
}

fn runs(caller: Instruction<'_>, body: Region<'_>) -> Runs {
    let opcode = if caller.wrapper().is_some() {
        Opcode::Call
    } else {
        caller.wrapped_opcode().unwrap_or(caller.opcode())
    };
    match opcode {
        Opcode::Call | Opcode::Fusion => Runs::Times(1),
        Opcode::Conditional => Runs::Maybe,
        Opcode::While => {
            let condition =
                caller.attributes().computation("condition").map(|id| caller.module.computation(id));
            let is_condition = condition.map(|it| it.op().id()) == body.parent_op().map(|op| op.id());
            let trips = annotated_trips(caller).or_else(|| counted_trips(caller));
            trips.map_or(Runs::Unknown, |trips| Runs::Times(trips.saturating_add(is_condition.into())))
        }
        _ => Runs::Unknown,
    }
}

/// Reads `"known_trip_count":{"n":"5"}`, in which a count of zero may be left out.
fn annotated_trips(instruction: Instruction<'_>) -> Option<u128> {
    let config = str::from_utf8(instruction.backend_config()?).ok()?;
    let (fields, _) = config.split_once("\"known_trip_count\"")?.1.split_once('}')?;
    let digits = fields.trim_matches(|c: char| !c.is_ascii_digit());
    if digits.is_empty() { Some(0) } else { digits.parse().ok() }
}

/// The turns of a loop that adds a constant to a counter while it is below another.
fn counted_trips(instruction: Instruction<'_>) -> Option<u128> {
    let root_of = |name| instruction.module.computation(instruction.attributes().computation(name)?).root();
    let test = root_of("condition").filter(|test| test.attributes().word("direction") == Some("LT"))?;
    let counter = state_index(test.operand(0)?)?;
    let next = member(root_of("body")?, counter).filter(|next| next.opcode() == Opcode::Add)?;
    if state_index(next.operand(0)?)? != counter {
        return None;
    }
    let start = member(instruction.operand(0)?, counter)?;
    trip_count(constant(start)?, constant(test.operand(1)?)?, constant(next.operand(1)?)?)
}

/// Which member of a loop's state an instruction reads.
fn state_index(read: Instruction<'_>) -> Option<usize> {
    let reads_state =
        read.opcode() == Opcode::GetTupleElement && read.operand(0)?.opcode() == Opcode::Parameter;
    read.attributes().integer("index").filter(|_| reads_state)?.try_into().ok()
}

fn member(tuple: Instruction<'_>, index: usize) -> Option<Instruction<'_>> {
    tuple.operand(index).filter(|_| tuple.opcode() == Opcode::Tuple)
}

fn constant(instruction: Instruction<'_>) -> Option<i64> {
    let literal = if instruction.opcode() == Opcode::Copy { instruction.operand(0)? } else { instruction };
    literal.op().attr("value")?.as_dense().filter(|dense| dense.count() == 1)?.to_i64s()?.pop()
}
