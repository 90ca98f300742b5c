//! Rules that span several instructions, and the header against the entry.

use foldhash::{HashMap, HashSet};
use irglot_shapes::{Result, require};
use irglot_syntax::Diagnostic;

use super::Verifier;
use super::rule::fail;
use crate::codes::{ASYNC_CHAIN, INVALID_SHARDING, INVALID_STRUCTURE, SUSPICIOUS};
use crate::dataflow::passes_its_operand_on;
use crate::text::brief;
use crate::{Attribute, Computation, Instruction, Module, Opcode, Shape};

impl<'m> Verifier<'m, '_> {
    pub(super) fn structure(&mut self, is_present: impl Fn(Opcode) -> bool) {
        use Opcode::*;
        let module = self.module;
        if let Err(error) = check_header(module) {
            self.diagnostics.push(Diagnostic::verify(INVALID_STRUCTURE, module.header_span, error));
        }
        if is_present(Fusion) {
            self.fusions();
        }
        if module.computations().any(|computation| computation.execution_thread().is_some()) {
            self.threads();
        }
        let wrapped: HashSet<_> = match is_present(AsyncStart) {
            true => module.instructions().filter_map(|start| Some(start.wrapper()?.root()?.id())).collect(),
            false => HashSet::default(),
        };
        let (mut first_all_reduce, mut host_channels) = (None, HashMap::default());
        for instruction in module.instructions() {
            match instruction.opcode() {
                AllGatherStart | AllReduceStart | CollectivePermuteStart | CopyStart => {
                    self.start(instruction)
                }
                AllGatherDone | AllReduceDone | CollectivePermuteDone | CopyDone => self.done(instruction),
                SendDone | RecvDone => self.transfer_done(instruction),
                Send | Recv => {
                    if !wrapped.contains(&instruction.id()) {
                        self.transfer(instruction);
                    }
                    self.host_transfer(instruction, &mut host_channels);
                }
                Conditional => self.common_sharding(instruction),
                While => {
                    self.common_sharding(instruction);
                    self.loop_state(instruction);
                }
                Fusion => self.fusion_operands(instruction),
                AllReduce => {
                    let is_constrained = instruction.attributes().flag("constrain_layout");
                    if *first_all_reduce.get_or_insert(is_constrained) != is_constrained {
                        self.report(
                            INVALID_STRUCTURE,
                            instruction,
                            "either every `all-reduce` has `constrain_layout`, or none",
                        );
                    }
                }
                _ => {}
            }
        }
    }

    /// A fused computation has no dead code.
    fn fusions(&mut self) {
        let module = self.module;
        let mut is_used = vec![false; module.instructions().len()];
        let mut is_fused = vec![false; module.computations().len()];
        module.operands.iter().for_each(|operand| is_used[operand.index()] = true);
        for fusion in module.instructions().filter(|instruction| instruction.opcode() == Opcode::Fusion) {
            fusion.called_computations().for_each(|callee| is_fused[callee.id().index()] = true);
        }
        for fused in module.computations().filter(|computation| is_fused[computation.id().index()]) {
            for instruction in fused.instructions().filter(|instruction| !is_used[instruction.id().index()]) {
                if Some(instruction) != fused.root() && !may_be_unused(instruction) {
                    self.report(INVALID_STRUCTURE, instruction, "nothing uses this instruction of a fusion");
                }
            }
        }
    }

    fn warn(&mut self, instruction: Instruction<'m>, message: String) {
        self.diagnostics
            .push(Diagnostic::verify(SUSPICIOUS, instruction.head_span(), message).into_warning());
    }

    fn fusion_operands(&mut self, fusion: Instruction<'m>) {
        let (given, taken) =
            (fusion.operands().len(), fusion.called_computations().flat_map(Computation::parameters).count());
        if given > taken {
            self.warn(
                fusion,
                format!("this fusion has {given} operands, but its computation takes only {taken}"),
            );
        }
    }

    fn loop_state(&mut self, repeated: Instruction<'m>) {
        let first =
            repeated.operands().map(Instruction::shape).find(|first| !first.is_compatible(repeated.shape()));
        if let Some(first) = first {
            self.warn(
                repeated,
                format!("the loop's state changes from {} to {}", first.brief(), repeated.shape().brief()),
            );
        }
    }

    fn threads(&mut self) {
        for computation in self.module.computations() {
            let is_synchronous = |caller: &Instruction<'_>| {
                matches!(caller.opcode(), Opcode::Fusion | Opcode::Conditional | Opcode::While)
            };
            for caller in computation.instructions().filter(is_synchronous) {
                if let Some(callee) = caller
                    .called_computations()
                    .find(|callee| callee.execution_thread() != computation.execution_thread())
                {
                    self.report(
                        INVALID_STRUCTURE,
                        caller,
                        format!("`{}` runs on another thread than its caller", brief(callee.name())),
                    );
                }
            }
        }
    }

    fn start(&mut self, start: Instruction<'m>) {
        let mut users = start.users();
        let is_ended = users.len() == 1
            && users.all(|user| Some(user.opcode()) == start.opcode().done() || is_intermediary(user));
        if let Some(done) = start.opcode().done().filter(|_| !is_ended) {
            self.report(ASYNC_CHAIN, start, format!("this must have one user, a `{done}`"));
        }
    }

    fn done(&mut self, done: Instruction<'m>) {
        let is_start = |operand: Instruction<'_>| {
            operand.opcode().done() == Some(done.opcode())
                || (operand.opcode() != Opcode::Tuple && is_intermediary(operand))
        };
        if !done.operands().all(is_start) {
            self.report(ASYNC_CHAIN, done, "the operand is not the start of this operation");
        }
    }

    fn transfer(&mut self, transfer: Instruction<'m>) {
        let users: HashSet<_> = transfer.users().map(Instruction::id).collect();
        if users.len() != 1 {
            let message = format!("this `{}` must have one user, but has {}", transfer.opcode(), users.len());
            self.report(ASYNC_CHAIN, transfer, message);
        }
    }

    fn transfer_done(&mut self, done: Instruction<'m>) {
        let Some(start) =
            done.operand(0).filter(|start| matches!(start.opcode(), Opcode::Send | Opcode::Recv))
        else {
            return;
        };
        if (start.opcode() == Opcode::Send) != (done.opcode() == Opcode::SendDone) {
            self.report(ASYNC_CHAIN, done, "the operand is not the start of this operation");
        } else if let Some(name) = ["channel_id", "is_host_transfer"]
            .iter()
            .find(|name| start.attributes().get(name) != done.attributes().get(name))
        {
            self.report(ASYNC_CHAIN, done, format!("`{name}` is not that of the `{}`", start.opcode()));
        }
    }

    fn host_transfer(&mut self, transfer: Instruction<'m>, channels: &mut HashMap<i64, Instruction<'m>>) {
        let attributes = transfer.attributes();
        let Some(channel) = attributes.integer("channel_id").filter(|_| attributes.flag("is_host_transfer"))
        else {
            return;
        };
        let first = *channels.entry(channel).or_insert(transfer);
        let kind =
            |transfer: Instruction<'m>| (transfer.opcode(), transfer.attributes().get("frontend_attributes"));
        if kind(first) != kind(transfer) || !first.shape().is_compatible(transfer.shape()) {
            let error = Diagnostic::verify(
                INVALID_STRUCTURE,
                transfer.head_span(),
                format!("host channel {channel} carries another transfer too"),
            );
            self.diagnostics.push(error.with_note(first.head_span(), "the other one"));
        }
    }

    /// Instructions that hold the same buffer must shard it alike.
    fn common_sharding(&mut self, caller: Instruction<'m>) {
        let mut holders = vec![caller];
        if caller.opcode() == Opcode::While {
            holders.extend(caller.called_computations().flat_map(Computation::parameters));
            holders.extend(caller.called_computations().last().and_then(Computation::root));
        } else {
            holders.extend(caller.called_computations().filter_map(Computation::root));
        }
        let mut sharded = holders.into_iter().filter_map(|holder| Some((holder, holder.sharding()?)));
        let Some((first, expected)) = sharded.next() else { return };
        if let Some((other, _)) = sharded.find(|(_, sharding)| !sharding.places_like(expected)) {
            let message =
                format!("the parts of this `{}` disagree on the sharding of its result", caller.opcode());
            let error = Diagnostic::verify(INVALID_SHARDING, caller.head_span(), message);
            self.diagnostics.push(
                error.with_note(first.head_span(), "one sharding").with_note(other.head_span(), "another"),
            );
        }
    }
}

fn may_be_unused(instruction: Instruction<'_>) -> bool {
    use Opcode::*;
    let has_effect = matches!(
        instruction.opcode(),
        Infeed | Outfeed | Rng | RngGetAndUpdateState | Send | SendDone | Recv | RecvDone
    );
    has_effect || instruction.attributes().flag("custom_call_has_side_effect")
}

/// Whether it may carry a started operation on its way to the end, as in a pipelined loop.
fn is_intermediary(instruction: Instruction<'_>) -> bool {
    use Opcode::*;
    matches!(instruction.opcode(), Tuple | GetTupleElement | Parameter | While)
        || passes_its_operand_on(instruction)
}

fn check_header(module: &Module) -> Result<()> {
    let Some((entry, root)) = module.entry().and_then(|entry| Some((entry, entry.root()?))) else {
        return Ok(());
    };
    let parameters = Shape::tuple(entry.parameters().map(|parameter| parameter.shape().clone()));
    let header = module.header();
    for name in ["replica_count", "num_partitions"] {
        require!(header.integer(name).is_none_or(|count| count > 0), "`{name}` must be positive");
    }
    if let Some(Attribute::Signature(takes, gives)) = header.get("entry_computation_layout") {
        for (verb, written, actual) in [("takes", takes, &parameters), ("gives", gives, root.shape())] {
            let (fits, written, actual) = (written.is_compatible(actual), written.brief(), actual.brief());
            require!(fits, "the entry {verb} {actual}, but `entry_computation_layout` has {written}");
        }
    }
    let parameter_at = |number: i64, path: &[i64]| parameters.at(&[number])?.at(path);
    let (mut outputs, mut inputs) = (HashSet::default(), HashSet::default());
    for alias in header.aliasing("input_output_alias") {
        if root.shape().at(&alias.output).is_none() || parameter_at(alias.input, &alias.input_path).is_none()
        {
            return fail(format!("the alias `{}` names a part that does not exist", brief(alias)));
        }
        let is_new = outputs.insert(&alias.output) && inputs.insert((alias.input, &alias.input_path));
        require!(is_new, "the alias `{}` names a part that another does too", brief(alias));
    }
    if let Some(Attribute::Donors(donors)) = header.get("buffer_donor") {
        for (number, path) in donors {
            require!(
                parameter_at(*number, path).is_some(),
                "`buffer_donor` names a part of parameter {number} that does not exist"
            );
            require!(!inputs.contains(&(*number, path)), "parameter {number} is both aliased and a donor");
        }
    }
    Ok(())
}
