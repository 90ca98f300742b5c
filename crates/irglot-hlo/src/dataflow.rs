//! Follows a value backwards through tuples, calls and loops.

use foldhash::HashMap;
use irglot_ir::ValueId;
use irglot_syntax::limits;

use crate::{Computation, Instruction, Module, Opcode};

/// A part of an instruction's result: the tuple indices that lead to it, last first.
type Place<'m> = (Instruction<'m>, Vec<i64>);

/// Which starts the updates and ends of asynchronous operations lead back to.
#[derive(Default)]
pub(crate) struct AsyncChains {
    /// A start for each end that has one, and for the updates on the way.
    pub starts: HashMap<ValueId, ValueId>,
    /// Each start that was reached, with the first end that reached it.
    pub ends: HashMap<ValueId, ValueId>,
}

impl AsyncChains {
    pub fn of(module: &Module) -> Self {
        let (mut chains, callers) = (Self::default(), Callers::of(module));
        // Each place is followed once, and remembers for which end, so that the work stays linear.
        let mut visited: HashMap<(ValueId, Vec<i64>), usize> = HashMap::default();
        let mut outcomes: Vec<Option<ValueId>> = Vec::new();
        let with_opcode =
            |opcode| module.instructions().filter(move |instruction| instruction.opcode() == opcode);
        let dones =
            with_opcode(Opcode::AsyncDone).filter_map(|done| Some((done, (done.operand(0)?, Vec::new()))));
        // XLA lets a loop that carries an operation stand in for its end.
        let loops = with_opcode(Opcode::While).flat_map(|carrier| {
            let members =
                (0..carrier.shape().members().map_or(0, <[_]>::len) as i64).map(|index| vec![index]);
            let may_be_operation = move |path: &Vec<i64>| {
                carrier.shape().at(path).and_then(|shape| shape.at(&[0])?.members()).is_some()
            };
            members.chain([Vec::new()]).filter(may_be_operation).map(move |path| (carrier, (carrier, path)))
        });
        for (end, last) in dones.chain(loops) {
            let mut chain = Vec::from_iter((end.opcode() == Opcode::AsyncDone).then_some(end.id()));
            let (mut pending, mut found): (Vec<Place<'_>>, _) = (vec![last], None);
            while let Some((instruction, path)) = pending.pop().filter(|_| visited.len() < limits::EXPANSION)
            {
                if let Some(earlier) = visited.insert((instruction.id(), path.clone()), outcomes.len()) {
                    found = found.or(outcomes.get(earlier).copied().flatten());
                    continue;
                }
                match instruction.opcode() {
                    Opcode::AsyncStart if path.is_empty() => {
                        chains.ends.entry(instruction.id()).or_insert(end.id());
                        found = Some(instruction.id());
                    }
                    Opcode::AsyncUpdate if path.is_empty() => {
                        chain.push(instruction.id());
                        pending.extend(instruction.operand(0).map(|operand| (operand, Vec::new())));
                    }
                    _ => callers.push_sources(instruction, path, &mut pending),
                }
            }
            outcomes.push(found);
            chains
                .starts
                .extend(found.into_iter().flat_map(|start| chain.iter().map(move |&id| (id, start))));
        }
        chains
    }
}

/// For each computation, the instructions that call it, each with the position among its callees.
struct Callers<'m> {
    by_callee: Vec<Vec<(Instruction<'m>, usize)>>,
    owners: HashMap<ValueId, Computation<'m>>,
}

impl<'m> Callers<'m> {
    fn of(module: &'m Module) -> Self {
        let mut by_callee = vec![Vec::new(); module.computations().len()];
        for caller in module.instructions() {
            for (position, callee) in caller.called_computations().enumerate() {
                by_callee[callee.id().index()].push((caller, position));
            }
        }
        let owned = |owner: Computation<'m>| owner.parameters().map(move |parameter| (parameter.id(), owner));
        Self { by_callee, owners: module.computations().flat_map(owned).collect() }
    }

    /// Adds the places that the value at `path` in `instruction` is a mere copy of.
    fn push_sources(&self, instruction: Instruction<'m>, mut path: Vec<i64>, sources: &mut Vec<Place<'m>>) {
        let from: Vec<Option<Instruction<'m>>> = match instruction.opcode() {
            Opcode::GetTupleElement if path.len() < limits::NESTING => {
                path.extend(instruction.attributes().integer("index"));
                vec![instruction.operand(0)]
            }
            Opcode::Tuple => {
                vec![path.pop().and_then(|index| instruction.operand(usize::try_from(index).ok()?))]
            }
            Opcode::While => loop_inputs(instruction).to_vec(),
            Opcode::Call | Opcode::Conditional => {
                instruction.called_computations().map(Computation::root).collect()
            }
            Opcode::Parameter => {
                let Some(owner) = self.owners.get(&instruction.id()) else { return };
                let number = instruction.parameter_number().unwrap_or(0) as usize;
                let arguments = |&(caller, position): &(Instruction<'m>, usize)| match caller.opcode() {
                    Opcode::While => loop_inputs(caller),
                    Opcode::Conditional => [caller.operand(position + 1), None],
                    _ => [caller.operand(number), None],
                };
                self.by_callee[owner.id().index()].iter().flat_map(arguments).collect()
            }
            _ if passes_its_operand_on(instruction) => vec![instruction.operand(0)],
            _ => Vec::new(),
        };
        sources.extend(from.into_iter().flatten().map(|source| (source, path.clone())));
    }
}

/// A loop's first state, and the root of its body.
fn loop_inputs(instruction: Instruction<'_>) -> [Option<Instruction<'_>>; 2] {
    [instruction.operand(0), instruction.called_computations().last().and_then(Computation::root)]
}

/// Whether the result is the first operand under another name.
pub(crate) fn passes_its_operand_on(instruction: Instruction<'_>) -> bool {
    const MARKERS: [&[u8]; 5] = [
        b"Sharding",
        b"SPMDFullToShardShape",
        b"SPMDShardToFullShape",
        b"LayoutConstraint",
        b"xla.sdy.FuncResultSharding",
    ];
    match instruction.opcode() {
        Opcode::OptBarrier | Opcode::Copy | Opcode::AddDependency | Opcode::Domain => true,
        Opcode::CustomCall => {
            instruction.attributes().string("custom_call_target").is_some_and(|name| MARKERS.contains(&name))
        }
        _ => false,
    }
}
