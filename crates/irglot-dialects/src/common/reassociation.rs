//! The groups of dimensions that `collapse_shape` joins and `expand_shape` splits.

use std::ops::Range;

use irglot_ir::{Attr, DYNAMIC, Type, multiply_sizes};
use irglot_mlir::Result;
use irglot_mlir::engine::{OpView, ensure};

use super::shaped::{shape_of, show_sizes, verify_same_element};

/// Checks the op's `reassociation`. Gives the dimensions of `expanded` for each one of `collapsed`.
pub fn verify(op: &OpView<'_>, collapsed: Type<'_>, expanded: Type<'_>) -> Result<Vec<Range<usize>>> {
    let (few, many) = (shape_of(collapsed), shape_of(expanded));
    ensure!(op, few.len() <= many.len(), "needs {} to have the lower rank", op.show(collapsed));
    let (mut groups, mut end) = (Vec::new(), 0);
    for group in op.get("reassociation").and_then(Attr::as_array).into_iter().flatten() {
        let start = end;
        for axis in group.as_array().into_iter().flatten() {
            ensure!(
                op,
                axis.as_i64() == Some(end as i64),
                "needs its groups to list the dimensions in order"
            );
            end += 1;
        }
        groups.push(start..end);
    }
    ensure!(
        op,
        groups.len() == few.len(),
        "needs a group for each dimension of {}, but has {}",
        op.show(collapsed),
        groups.len()
    );
    ensure!(
        op,
        few.is_empty() || end == many.len(),
        "needs its groups to cover the dimensions of {}, but they cover {end}",
        op.show(expanded)
    );
    for (axis, (group, &size)) in groups.iter().zip(few).enumerate() {
        let parts = &many[group.clone()];
        let product =
            if parts.contains(&DYNAMIC) { DYNAMIC } else { parts.iter().copied().fold(1, multiply_sizes) };
        ensure!(
            op,
            size == product,
            "needs dimension {axis} of {} to be the product of {}",
            op.show(collapsed),
            show_sizes(parts)
        );
    }
    verify_same_element(op, op.ty("src"), op.ty("result"))?;
    Ok(groups)
}
