//! What can only be checked of a whole function: no loops, and no use that its definition does not dominate.

use foldhash::{HashMap, HashSet};

use super::{BlockId, Builder, Definition, Exit, Function, Operation, Read, ValueId};
use crate::codes::{ill_typed, unsupported};

/// The immediate dominator of each block, with blocks numbered in an order that follows the edges.
struct Dominators(Vec<usize>);

impl Dominators {
    fn common(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            (a, b) = (a.min(b), self.0[a.max(b)]);
        }
        a
    }
}

impl Function {
    pub(super) fn resolve_forwards(&mut self) -> Read<()> {
        let mut meant = HashMap::default();
        for (index, value) in (0..).zip(&self.values) {
            if let Definition::Forward(resolved) = value.definition {
                let name = value.name.as_deref().unwrap_or("this");
                let undefined = || ill_typed(value.span, format!("`{name}` is not defined"));
                meant.insert(ValueId(index), resolved.ok_or_else(undefined)?);
            }
        }
        let resolve = |id: &mut ValueId| *id = *meant.get(id).unwrap_or(id);
        for value in &mut self.values {
            match &mut value.definition {
                Definition::Instruction(instruction) => instruction.operands.iter_mut().for_each(resolve),
                Definition::Aggregate(members) => members.iter_mut().for_each(resolve),
                _ => {}
            }
        }
        for block in &mut self.blocks {
            if let Exit::Return(value) | Exit::Switch { selector: value, .. } = &mut block.exit {
                resolve(value);
            }
        }
        Ok(())
    }

    /// The reverse postorder of the blocks that the entry reaches.
    pub(super) fn sorted_blocks(&self) -> Read<Vec<BlockId>> {
        let mut is_finished = HashMap::from_iter([(Builder::ENTRY, false)]);
        let mut path = vec![(Builder::ENTRY, self[Builder::ENTRY].exit.successors())];
        let mut order = Vec::new();
        while let Some((block, successors)) = path.last_mut() {
            let Some(next) = successors.pop() else {
                is_finished.insert(*block, true);
                order.push(*block);
                path.pop();
                continue;
            };
            match is_finished.get(&next) {
                Some(true) => {}
                Some(false) => {
                    let why = "this branch closes a loop, and irglot does not model loops";
                    return Err(unsupported(self[*block].exit_span, why.to_owned()));
                }
                None => {
                    is_finished.insert(next, false);
                    path.push((next, self[next].exit.successors()));
                }
            }
        }
        order.reverse();
        Ok(order)
    }

    pub(super) fn check_dominance(&self) -> Read<()> {
        let rank: HashMap<BlockId, usize> = self.order.iter().copied().zip(0..).collect();
        let mut predecessors = vec![HashSet::default(); self.order.len()];
        let mut dominators = Dominators(Vec::new());
        let mut homes: HashMap<ValueId, usize> = HashMap::default();
        for (here, &block) in self.order.iter().enumerate() {
            let dominator = predecessors[here].iter().copied().reduce(|a, b| dominators.common(a, b));
            dominators.0.push(dominator.unwrap_or(0));
            let check = |homes: &HashMap<ValueId, usize>, operand: ValueId, at: usize, span| {
                let is_instruction = matches!(self[operand].definition, Definition::Instruction(_));
                if !is_instruction || homes.get(&operand).is_some_and(|&it| dominators.common(it, at) == it) {
                    return Ok(());
                }
                let name = self[operand].name.as_deref().unwrap_or("an operand");
                Err(ill_typed(span, format!("`{name}` is not defined on every path to this use")))
            };
            for &id in &self[block].body {
                let Definition::Instruction(instruction) = &self[id].definition else { continue };
                let (operands, span) = (&instruction.operands, self[id].span);
                if let Operation::Phi(sources) = &instruction.operation {
                    let mut covered = HashSet::default();
                    for (source, &operand) in sources.iter().zip(operands) {
                        let Some(&from) = rank.get(source) else { continue };
                        if !predecessors[here].contains(&from) {
                            return Err(ill_typed(
                                span,
                                "this names a block that does not lead here".to_owned(),
                            ));
                        }
                        check(&homes, operand, from, span)?;
                        covered.insert(from);
                    }
                    if here == 0 || covered != predecessors[here] {
                        return Err(ill_typed(
                            span,
                            "this needs a value for each way into its block".to_owned(),
                        ));
                    }
                } else {
                    operands.iter().try_for_each(|&operand| check(&homes, operand, here, span))?;
                }
                homes.insert(id, here);
            }
            if let Exit::Return(value) | Exit::Switch { selector: value, .. } = self[block].exit {
                check(&homes, value, here, self[block].exit_span)?;
            }
            for successor in self[block].exit.successors() {
                predecessors[rank[&successor]].insert(here);
            }
        }
        Ok(())
    }
}
