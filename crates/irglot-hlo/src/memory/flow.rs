//! Runs through the schedule, and finds which buffer each part of each result is in.

use std::rc::Rc;

use irglot_syntax::with_stack;

use crate::{Computation, Instruction, Module, Opcode, Shape};

/// The buffers of a result, by their positions in [`Flow::arrays`].
#[derive(Clone)]
pub(super) enum Tree {
    Array(usize),
    Tuple(Rc<[Tree]>),
    /// A token, or a part that an invalid module lacks.
    Nothing,
}

impl Tree {
    pub fn member(&self, index: i64) -> Self {
        match self {
            Self::Tuple(members) => members.get(index as usize).cloned().unwrap_or(Self::Nothing),
            _ => Self::Nothing,
        }
    }

    pub fn at(&self, path: &[i64]) -> Self {
        path.iter().fold(self.clone(), |tree, &index| tree.member(index))
    }

    pub fn arrays(&self) -> Vec<usize> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(tree) = pending.pop() {
            match tree {
                Self::Array(array) => found.push(*array),
                Self::Tuple(members) => pending.extend(members.iter().rev()),
                Self::Nothing => {}
            }
        }
        found
    }
}

/// An array that an instruction makes.
pub(super) struct Array<'m> {
    pub maker: Instruction<'m>,
    pub path: Vec<i64>,
    pub shape: &'m Shape,
    /// The positions in the schedule of its maker and of its last user.
    pub start: usize,
    pub end: usize,
    /// An earlier array whose memory it must be in: the state of its loop, or the first branch's result.
    pub merged_into: Option<usize>,
}

pub(super) struct Flow<'m> {
    pub schedule: Vec<Instruction<'m>>,
    pub arrays: Vec<Array<'m>>,
    /// By instruction.
    trees: Vec<Tree>,
    /// By computation.
    is_entered: Vec<bool>,
    /// Whether a computation has several callers, so that only the first call's buffers are counted.
    pub has_shared_callee: bool,
}

impl<'m> Flow<'m> {
    /// The flow through the entry, and the buffers of its result.
    pub fn of(module: &'m Module, entry: Computation<'m>) -> (Self, Tree) {
        let mut flow = Self {
            schedule: Vec::new(),
            arrays: Vec::new(),
            trees: vec![Tree::Nothing; module.instructions().len()],
            is_entered: vec![false; module.computations().len()],
            has_shared_callee: false,
        };
        let result = flow.run(entry, &[]);
        (flow, result)
    }

    pub fn tree(&self, instruction: Instruction<'_>) -> &Tree {
        &self.trees[instruction.id().index()]
    }

    /// The array whose memory this one is in.
    pub fn owner(&self, array: usize) -> usize {
        std::iter::successors(Some(array), |&it| self.arrays[it].merged_into).last().unwrap_or(array)
    }

    fn run(&mut self, computation: Computation<'m>, arguments: &[Tree]) -> Tree {
        self.is_entered[computation.id().index()] = true;
        for instruction in computation.instructions() {
            let argument = instruction.parameter_number().and_then(|number| arguments.get(number as usize));
            self.trees[instruction.id().index()] =
                argument.cloned().unwrap_or_else(|| self.step(instruction));
            self.schedule.push(instruction);
        }
        computation.root().map_or(Tree::Nothing, |root| self.tree(root).clone())
    }

    fn step(&mut self, instruction: Instruction<'m>) -> Tree {
        use Opcode::*;
        let operands: Vec<Tree> = instruction.operands().map(|operand| self.tree(operand).clone()).collect();
        let first = operands.first().cloned().unwrap_or(Tree::Nothing);
        let result = match instruction.opcode() {
            Tuple => return Tree::Tuple(operands.into()),
            GetTupleElement => return first.member(instruction.attributes().integer("index").unwrap_or(0)),
            Bitcast | AddDependency | OptBarrier | Domain => return first,
            While | Call | Conditional
                if let Some(result) = with_stack(|| self.enter(instruction, &operands)) =>
            {
                self.touch(&result);
                return result;
            }
            AllReduceDone | AsyncUpdate => first,
            CopyDone => first.member(0),
            AsyncDone | AllGatherDone | CollectivePermuteDone => first.member(1),
            RecvDone => Tree::Tuple([first.member(0), Tree::Nothing].into()),
            // These hold on to their operands in one member of their result.
            AsyncStart => self.make(instruction, &[(&[0], Tree::Tuple(operands.clone().into()))]),
            AllGatherStart | CollectivePermuteStart if operands.len() > 1 => {
                self.make(instruction, &[(&[0], Tree::Tuple(operands.clone().into()))])
            }
            AllGatherStart | CollectivePermuteStart | Send => self.make(instruction, &[(&[0], first)]),
            CopyStart => self.make(instruction, &[(&[1], first)]),
            _ => {
                let aliases = instruction.attributes().aliasing("output_to_operand_aliasing").iter();
                let given = aliases.filter_map(|alias| {
                    Some((&alias.output[..], operands.get(alias.input as usize)?.at(&alias.input_path)))
                });
                self.make(instruction, &given.collect::<Vec<_>>())
            }
        };
        operands.iter().for_each(|operand| self.touch(operand));
        result
    }

    /// Runs the callees of a loop, a call or a conditional, unless one has run before.
    fn enter(&mut self, caller: Instruction<'m>, operands: &[Tree]) -> Option<Tree> {
        let callees: Vec<Computation<'m>> = caller.called_computations().collect();
        if callees.iter().any(|callee| self.is_entered[callee.id().index()]) {
            self.has_shared_callee = true;
            return None;
        }
        let first_new = self.arrays.len();
        match caller.opcode() {
            Opcode::While => {
                let callee = |name| Some(caller.module.computation(caller.attributes().computation(name)?));
                let state = operands.first()?;
                self.run(callee("condition")?, operands);
                let next = self.run(callee("body")?, operands);
                self.merge(&next, state, first_new);
                Some(state.clone())
            }
            Opcode::Conditional => {
                self.touch(operands.first()?);
                let mut result: Option<Tree> = None;
                for (branch, operand) in callees.into_iter().zip(operands[1..].chunks(1)) {
                    let first_of_branch = self.arrays.len();
                    let own = self.run(branch, operand);
                    result.iter().for_each(|first| self.merge(&own, first, first_of_branch));
                    result.get_or_insert(own);
                }
                result
            }
            _ => Some(self.run(*callees.first()?, operands)),
        }
    }

    /// Puts the arrays of `tree` from `first_new` on into the memory of those of `target`.
    fn merge(&mut self, tree: &Tree, target: &Tree, first_new: usize) {
        for (array, target) in tree.arrays().into_iter().zip(target.arrays()) {
            let (array, target) = (self.owner(array), self.owner(target));
            if array >= first_new && target < first_new {
                self.arrays[array].merged_into = Some(target);
            }
        }
    }

    fn touch(&mut self, tree: &Tree) {
        for array in tree.arrays() {
            let owner = self.owner(array);
            self.arrays[array].end = self.schedule.len();
            self.arrays[owner].end = self.schedule.len();
        }
    }

    /// New arrays for a result, but for the parts that are `given`.
    fn make(&mut self, maker: Instruction<'m>, given: &[(&[i64], Tree)]) -> Tree {
        self.make_part(maker, maker.shape(), &mut Vec::new(), given)
    }

    fn make_part(
        &mut self,
        maker: Instruction<'m>,
        shape: &'m Shape,
        path: &mut Vec<i64>,
        given: &[(&[i64], Tree)],
    ) -> Tree {
        if let Some((_, tree)) = given.iter().find(|(own, _)| own == path) {
            return tree.clone();
        }
        if let Some(members) = shape.members() {
            let parts = members.iter().zip(0..).map(|(member, index)| {
                path.push(index);
                let part = with_stack(|| self.make_part(maker, member, path, given));
                path.pop();
                part
            });
            return Tree::Tuple(parts.collect());
        }
        if shape.is_token() {
            return Tree::Nothing;
        }
        let now = self.schedule.len();
        self.arrays.push(Array { maker, path: path.clone(), shape, start: now, end: now, merged_into: None });
        Tree::Array(self.arrays.len() - 1)
    }
}
