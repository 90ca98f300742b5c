//! The ops that one op needs: through values, and through memory.

use std::collections::VecDeque;

use irglot_ir::semantics::Role;
use irglot_ir::{Op, OpId};

use super::for_each_input;
use super::memory::Stores;
use crate::index::Index;

/// `target` and the ops that it depends on, as far as `depth` and what cannot be cut. It fails, with the reason, if
/// one of those is in the op around `target` but not before it.
pub(super) fn dependencies<'m>(
    index: &Index<'m>,
    target: Op<'m>,
    depth: Option<usize>,
) -> Result<Vec<Op<'m>>, String> {
    let mut stores = Stores::around(index, target);
    let mut is_kept = vec![false; index.module().op_count()];
    is_kept[target.id().index()] = true;
    let (mut needed, mut pending) = (Vec::new(), VecDeque::from([(target, 0)]));
    // If distances do not matter, the ops are taken from the last to the first, which reads memory in order.
    let mut unswept = if depth.is_none() { target.id().index() } else { 0 };
    let sweep = |is_kept: &[bool], unswept: &mut usize| {
        *unswept = is_kept[..*unswept].iter().rposition(|&is_kept| is_kept)?;
        Some((target.module().op(OpId::from_index(*unswept)), 0))
    };
    while let Some((op, distance)) = pending.pop_front().or_else(|| sweep(&is_kept, &mut unswept)) {
        let is_near = depth.is_none_or(|depth| distance < depth);
        if index.has_hidden_parts(op) {
            needed.extend(index.companions(op));
        }
        for_each_input(index, op, |value| {
            let Some(maker) = value.defining_op().filter(|&maker| index.role(maker) != Role::Parameter)
            else {
                return;
            };
            // A constant says more than a parameter, and many ops need theirs to be one.
            let mut is_constant =
                || maker.operands().is_empty() && maker.regions().len() == 0 && !stores.may_change(value);
            if is_near || is_constant() || !index.can_be_parameter(value) {
                needed.push(maker);
            }
        });
        stores.add(op, is_near, &mut needed)?;
        for other in needed.drain(..) {
            if !std::mem::replace(&mut is_kept[other.id().index()], true) && other.id().index() >= unswept {
                pending.push_back((other, distance + 1));
            }
        }
    }
    let kept = is_kept.into_iter().enumerate().filter(|&(_, is_kept)| is_kept);
    Ok(kept.map(|(id, _)| target.module().op(OpId::from_index(id))).collect())
}
