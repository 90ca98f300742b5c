//! From a value to the ops that use it. Checking and printing never ask, so this is built on demand.

use irglot_syntax::Span;

use crate::{Module, Op, OpId, Value};

/// One operand of one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use<'m> {
    op: Op<'m>,
    index: usize,
}

impl<'m> Use<'m> {
    /// The op that uses the value.
    pub fn op(self) -> Op<'m> {
        self.op
    }

    /// Which of its operands the value is.
    pub fn index(self) -> usize {
        self.index
    }

    /// Where the use is written.
    pub fn span(self) -> Span {
        self.op.operand_spans()[self.index]
    }
}

/// All uses, grouped by value.
#[derive(Clone)]
pub(super) struct UseLists {
    /// Where each value's uses start in `uses`, and one more entry for the end.
    starts: Vec<u32>,
    uses: Vec<(OpId, u32)>,
}

impl UseLists {
    fn build(module: &Module) -> Self {
        let mut starts = vec![0u32; module.values.len() + 1];
        for operand in &module.operands {
            starts[operand.index() + 1] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut free = starts.clone();
        let mut uses = vec![(OpId::from_index(0), 0); module.operands.len()];
        for (op_index, op) in module.ops.iter().enumerate() {
            for (position, operand) in module.operands[op.operands.range()].iter().enumerate() {
                uses[free[operand.index()] as usize] = (OpId::from_index(op_index), position as u32);
                free[operand.index()] += 1;
            }
        }
        Self { starts, uses }
    }
}

impl<'m> Value<'m> {
    /// The uses of the value. The first call on a module indexes all its uses.
    pub fn uses(self) -> impl ExactSizeIterator<Item = Use<'m>> + Clone {
        let module = self.module;
        let lists = module.uses.get_or_init(|| UseLists::build(module));
        let range = lists.starts[self.id.index()] as usize..lists.starts[self.id.index() + 1] as usize;
        lists.uses[range].iter().map(move |&(op, index)| Use { op: module.op(op), index: index as usize })
    }
}
