//! Instructions as tensor ops, and how often they run.

use std::cell::OnceCell;

use foldhash::HashSet;
use irglot_ir::semantics::{Cost, Liveness, Runs, byte_size, constant_scalar, total_bytes};
use irglot_ir::{Op, OpId, Region, Value, ValueId};
use irglot_shapes::{
    Collective, Comparison, CustomCall, Dim, Groups, Scalar, TensorOp, WhileLoop, known_trip_count,
};

use super::partitioning::Partitioning;
use crate::{Instruction, Module, Opcode, ReplicaGroups, Shape};

struct Costs<'m> {
    module: &'m Module,
    /// The ops of the computations that fusions call.
    fused: OnceCell<HashSet<OpId>>,
    partitioning: Partitioning<'m>,
}

impl Module {
    /// What its instructions cost, for the tools.
    #[doc(hidden)]
    pub fn cost(&self) -> impl Cost {
        Costs { module: self, fused: OnceCell::new(), partitioning: Partitioning::of(self) }
    }
}

impl Cost for Costs<'_> {
    fn describe(&self, op: Op<'_>) -> Option<TensorOp> {
        use Opcode::*;
        let instruction = self.module.instruction_of(op)?;
        // A start with a wrapper is counted in that, and the updates and the end add nothing.
        let opcode = match instruction.opcode() {
            AsyncStart if instruction.wrapper().is_none() => instruction.wrapped_opcode()?,
            opcode => opcode,
        };
        match opcode {
            Dot | ScaledDot | RaggedDot | Convolution => {
                Some(contraction(instruction, opcode).unwrap_or(TensorOp::Unknown(TensorOp::INVALID)))
            }
            AllGather
            | AllGatherStart
            | AllReduce
            | AllReduceStart
            | AllToAll
            | RaggedAllToAll
            | ReduceScatter
            | CollectiveBroadcast
            | CollectivePermute
            | CollectivePermuteStart => Some(collective(instruction, opcode)),
            CustomCall => custom_call(instruction),
            _ => None,
        }
    }

    fn padded_bytes(&self, value: Value<'_>) -> Option<u128> {
        self.module.instruction(value.id()).shape().padded_bytes()
    }

    fn is_fusion(&self, op: Op<'_>) -> bool {
        let find = || {
            let is_fusion = |it: &Instruction<'_>| called_as(*it) == Opcode::Fusion;
            let callees =
                self.module.instructions().filter(is_fusion).flat_map(Instruction::called_computations);
            callees.map(|callee| callee.op().id()).collect()
        };
        self.fused.get_or_init(find).contains(&op.id())
    }

    fn runs(&self, op: Op<'_>, body: Region<'_>) -> Runs {
        let Some(caller) = self.module.instruction_of(op) else { return Runs::Times(1) };
        match called_as(caller) {
            Opcode::Call | Opcode::Fusion => Runs::Times(1),
            Opcode::Conditional => Runs::Maybe,
            Opcode::While => {
                let condition =
                    caller.attributes().computation("condition").map(|id| self.module.computation(id));
                let is_condition = condition.map(|it| it.op().id()) == body.parent_op().map(|op| op.id());
                let trips =
                    caller.backend_config().and_then(known_trip_count).or_else(|| While(caller).trips());
                Runs::of_loop(trips, is_condition)
            }
            _ => Runs::Unknown,
        }
    }

    fn is_copy(&self, op: Op<'_>) -> bool {
        let copies = |it: Instruction<'_>| {
            matches!(it.opcode(), Opcode::Copy | Opcode::CopyStart)
                || (it.opcode() == Opcode::AsyncStart && called_as(it) == Opcode::Copy)
        };
        self.module.instruction_of(op).is_some_and(copies)
    }

    fn donated(&self) -> Vec<ValueId> {
        let parameters: Vec<_> =
            self.module.entry().into_iter().flat_map(|entry| entry.parameters()).collect();
        let mut numbers: Vec<usize> =
            self.module.donations().into_iter().map(|(number, _)| number as usize).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.into_iter().filter_map(|number| Some(parameters.get(number)?.id())).collect()
    }

    fn overlapped(&self) -> Option<Vec<OpId>> {
        self.module.is_scheduled().then(|| crate::memory::overlapped(self.module))
    }

    fn liveness(&self) -> Option<Liveness> {
        crate::memory::liveness(self.module)
    }

    fn is_partitioned(&self) -> bool {
        self.partitioning.is_done
    }

    fn manual_devices(&self, op: Op<'_>) -> Option<u128> {
        self.module.instruction_of(op).map_or(Some(1), |it| self.partitioning.manual_devices(it))
    }
}

/// The opcode that decides how an instruction runs its callees.
fn called_as(caller: Instruction<'_>) -> Opcode {
    match caller.wrapper() {
        Some(_) => Opcode::Call,
        None => caller.wrapped_opcode().unwrap_or(caller.opcode()),
    }
}

fn operand_dims(instruction: Instruction<'_>, index: usize) -> Option<Vec<Dim>> {
    instruction.operand(index)?.shape().dims().map(<[Dim]>::to_vec)
}

/// The shape of the result, once an asynchronous instruction is done.
fn result(instruction: Instruction<'_>) -> Option<&Shape> {
    match instruction.opcode() {
        Opcode::AsyncStart => instruction.shape().at(&[1]),
        _ => Some(instruction.shape()),
    }
}

fn contraction(instruction: Instruction<'_>, opcode: Opcode) -> Option<TensorOp> {
    let (lhs, rhs, attributes) =
        (operand_dims(instruction, 0)?, operand_dims(instruction, 1)?, instruction.attributes());
    if opcode != Opcode::Convolution {
        return Some(TensorOp::ragged_dot(
            lhs,
            rhs,
            attributes.dot_dimensions(),
            attributes.integers("rhs_group_dims"),
        ));
    }
    let (output, convolution) = (result(instruction)?.dims()?.to_vec(), Box::new(attributes.convolution()?));
    Some(TensorOp::Convolution { input: lhs, kernel: rhs, output, convolution })
}

pub(crate) fn custom_call_target(instruction: Instruction<'_>) -> &str {
    let target = instruction.attributes().string("custom_call_target").unwrap_or_default();
    str::from_utf8(target).unwrap_or_default()
}

fn custom_call(instruction: Instruction<'_>) -> Option<TensorOp> {
    let dims = |shape: &Shape| shape.dims().unwrap_or_default().to_vec();
    let call = CustomCall {
        target: Some(custom_call_target(instruction)).filter(|target| !CustomCall::is_annotation(target))?,
        config: instruction.backend_config().unwrap_or_default(),
        operands: instruction.operands().map(|operand| dims(operand.shape())).collect(),
        result: result(instruction).and_then(|shape| shape.leaves().next()).map(dims).unwrap_or_default(),
        convolution: instruction.attributes().convolution(),
    };
    Some(call.describe())
}

fn collective(instruction: Instruction<'_>, opcode: Opcode) -> TensorOp {
    let op = instruction.op();
    // The other operands of these are buffers and offsets.
    let has_one_input =
        opcode == Opcode::RaggedAllToAll || instruction.attributes().get("slice_sizes").is_some();
    let bytes = total_bytes(op.operands().take(if has_one_input { 1 } else { usize::MAX }));
    // These starts hold on to their operands, and have their results second.
    let result_bytes = match instruction.opcode() {
        Opcode::AsyncStart | Opcode::AllGatherStart | Opcode::CollectivePermuteStart => {
            op.result(0).ty().as_tuple().and_then(|members| members.get(1)).and_then(byte_size)
        }
        _ => total_bytes(op.results()),
    };
    let groups = match instruction.replica_groups() {
        Some(groups) => replica_groups(groups),
        None => {
            Groups::listed(instruction.attributes().integer_lists("source_target_pairs").unwrap_or_default())
        }
    };
    let kind = opcode.name().trim_end_matches("-start").to_owned();
    TensorOp::Collective(Box::new(Collective { kind, bytes, result_bytes, groups: Some(groups) }))
}

fn replica_groups(groups: &ReplicaGroups) -> Groups {
    let mesh_axes = match groups {
        ReplicaGroups::Listed(groups) => return Groups::listed(groups),
        ReplicaGroups::Counted(..) => Vec::new(),
        ReplicaGroups::Mesh(_, axes) => axes.iter().map(|axis| axis.name.clone()).collect(),
    };
    let size = groups.group_size().unwrap_or(1).max(1);
    Groups {
        mesh_axes,
        ..Groups::new((groups.device_count() / size) as u64, Some(size as u64), groups.groups())
    }
}

struct While<'m>(Instruction<'m>);

impl<'m> While<'m> {
    fn root_of(&self, attribute: &str) -> Option<Instruction<'m>> {
        self.0.module.computation(self.0.attributes().computation(attribute)?).root()
    }
}

/// A member of a loop's state, which is a tuple or else has just one.
fn member(state: Instruction<'_>, index: usize) -> Option<Instruction<'_>> {
    match state.shape().members() {
        Some(_) => state.operand(index).filter(|_| state.opcode() == Opcode::Tuple),
        None => Some(state),
    }
}

impl<'m> WhileLoop for While<'m> {
    type Value = Instruction<'m>;

    fn test(&self) -> Option<Instruction<'m>> {
        self.root_of("condition")
    }

    fn initial(&self, index: usize) -> Option<Instruction<'m>> {
        member(self.0.operand(0)?, index)
    }

    fn next(&self, index: usize) -> Option<Instruction<'m>> {
        member(self.root_of("body")?, index)
    }

    fn scalar(&self, value: Instruction<'m>) -> Option<Scalar<Instruction<'m>>> {
        let value = if value.opcode() == Opcode::Copy { value.operand(0)? } else { value };
        let (left, right, attributes) = (value.operand(0), value.operand(1), value.attributes());
        Some(match value.opcode() {
            Opcode::Constant => constant_scalar(value.op().attr("value")?, false)?,
            Opcode::GetTupleElement if left?.opcode() == Opcode::Parameter => {
                Scalar::State(attributes.integer("index")?.try_into().ok()?)
            }
            Opcode::Parameter => Scalar::State(0),
            Opcode::Add => Scalar::Add(left?, right?),
            Opcode::Subtract => Scalar::Subtract(left?, right?),
            Opcode::Compare => {
                Scalar::Compare(Comparison::named(attributes.word("direction")?)?, left?, right?)
            }
            _ => return None,
        })
    }
}
