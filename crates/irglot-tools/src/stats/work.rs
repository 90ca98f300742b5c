//! What each op costs in one run of its program.

use irglot_ir::Op;
use irglot_ir::semantics::Cost;
use irglot_shapes::{Collective, Flops, TensorOp};

use super::executions::Executions;
use crate::index::Index;

/// The ops that compute or communicate, in source order.
pub(crate) struct Work<'m> {
    pub ops: Vec<OpWork<'m>>,
    /// The ops that were left out or guessed at, and why.
    pub doubts: super::Doubts<'m>,
}

pub(crate) struct OpWork<'m> {
    pub op: Op<'m>,
    /// How often one device runs it.
    pub executions: u128,
    /// Of all its runs.
    pub flops: Flops,
    pub collective: Option<Collective>,
}

impl<'m> Work<'m> {
    pub fn of(index: &Index<'m>, cost: &dyn Cost) -> Self {
        let described: Vec<_> = index.ops.iter().filter_map(|&op| Some((op, cost.describe(op)?))).collect();
        let mut executions = Executions::new(index, cost, described.iter().map(|&(op, _)| op));
        let mut work = Self { ops: Vec::new(), doubts: std::mem::take(&mut executions.doubts) };
        let mut total = 0u128;
        for (op, description) in described {
            let flops = description.flops().map(|flops| flops.times(executions.for_flops(op)));
            let collective = if let TensorOp::Collective(it) = description { Some(*it) } else { None };
            let own =
                OpWork { op, executions: executions.of(op), flops: flops.unwrap_or_default(), collective };
            let doubt = flops.err().or_else(|| own.doubt(total));
            total = total.saturating_add(own.flops.total());
            work.doubts.extend(doubt.filter(|_| own.executions > 0).map(|reason| (op, reason)));
            work.ops.push(own);
        }
        work
    }
}

impl OpWork<'_> {
    fn doubt(&self, flops_before: u128) -> Option<&'static str> {
        let count = match &self.collective {
            Some(Collective { bytes: None, .. }) => return Some(TensorOp::DYNAMIC),
            Some(Collective { groups: None, .. }) => return Some("its groups of devices could not be read"),
            Some(Collective { bytes: Some(bytes), .. }) => self.executions.saturating_mul(*bytes.max(&1)),
            None => flops_before.saturating_add(self.flops.total()),
        };
        (count == u128::MAX).then_some(super::TOO_LARGE)
    }
}
