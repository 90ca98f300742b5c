//! The ops that one op needs: through values, and through memory.

use std::collections::VecDeque;

use irglot_ir::Op;
use irglot_ir::semantics::Role;

use super::inputs;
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
    let (mut kept, mut pending) = (Vec::new(), VecDeque::from([(target, 0)]));
    while let Some((op, distance)) = pending.pop_front() {
        kept.push(op);
        let is_near = depth.is_none_or(|depth| distance < depth);
        let mut needed = index.companions(op);
        needed.extend(inputs(index, op).filter_map(|value| {
            let maker = value.defining_op().filter(|&maker| index.role(maker) != Role::Parameter)?;
            // A constant says more than a parameter, and many ops need theirs to be one.
            let is_constant =
                maker.operands().is_empty() && maker.regions().len() == 0 && !stores.may_change(value);
            (is_near || is_constant || !index.can_be_parameter(value)).then_some(maker)
        }));
        needed.extend(stores.add(op, is_near)?);
        for other in needed {
            if !std::mem::replace(&mut is_kept[other.id().index()], true) {
                pending.push_back((other, distance + 1));
            }
        }
    }
    Ok(kept)
}
