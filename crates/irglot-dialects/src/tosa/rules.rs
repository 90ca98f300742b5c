//! The rules of the ops that rearrange or reduce tensors, and of control flow.

use irglot_ir::{DYNAMIC, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};

use crate::common::shaped::{shape_of, shapes_agree, sizes_agree};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("concat").verify(verify_concat);
    hooks.op("transpose").verify(verify_transpose);
    hooks.op("reverse").verify(|op| verify_axis(op, op.ty("input1")).map(drop));
    hooks.op("argmax").verify(|op| verify_axis(op, op.ty("input")).map(drop));
    hooks
        .ops(&["reduce_all", "reduce_any", "reduce_max", "reduce_min", "reduce_product", "reduce_sum"])
        .verify(verify_reduction);
    hooks.op("cond_if").verify_in_context(|op, _| {
        let is_single = op.ty("condition").element_count().is_none_or(|count| count == 1);
        ensure!(op, is_single, "needs a condition with one element");
        verify_arguments(op)
    });
    hooks.op("while_loop").verify_in_context(|op, _| {
        verify_like_inputs(op, "results", op.types("output_list"))?;
        verify_arguments(op)
    });
}

/// Checks that `axis` is one of `ty`, and gives it.
fn verify_axis(op: &OpView<'_>, ty: Type<'_>) -> Result<usize> {
    let axis = op.i64("axis").and_then(|axis| usize::try_from(axis).ok());
    axis.filter(|&axis| ty.rank().is_none_or(|rank| axis < rank.max(1)))
        .ok_or_else(|| op.error(format_args!("needs its `axis` to be a dimension of {}", op.show(ty))))
}

/// Whether two types could have one shape, but for the size of `axis`.
fn agree_beside(axis: usize, a: Type<'_>, b: Type<'_>) -> bool {
    a.shape().zip(b.shape()).is_none_or(|(a, b)| {
        a.len() == b.len()
            && a.iter().zip(b).enumerate().all(|(at, (&a, &b))| at == axis || sizes_agree(a, b))
    })
}

fn verify_concat(op: &OpView<'_>) -> Result {
    ensure!(op, op.has("input1"), "needs at least one input");
    let Some(first) = op.types("input1").find(|ty| ty.rank().is_some()) else { return Ok(()) };
    let axis = verify_axis(op, first)?;
    for input in op.types("input1") {
        ensure!(
            op,
            agree_beside(axis, first, input),
            "cannot join {} and {}",
            op.show(first),
            op.show(input)
        );
    }
    Ok(())
}

fn verify_reduction(op: &OpView<'_>) -> Result {
    let (input, output) = (op.ty("input"), op.ty("output"));
    let axis = verify_axis(op, input)?;
    let is_reduced = shape_of(output).get(axis).is_none_or(|&size| size == 1 || size == DYNAMIC);
    let fits = is_reduced && agree_beside(axis, input, output);
    ensure!(op, fits, "cannot reduce dimension {axis} of {} to give {}", op.show(input), op.show(output));
    Ok(())
}

fn verify_transpose(op: &OpView<'_>) -> Result {
    let (input, output, order) = (op.ty("input1"), op.ty("output"), op.i64s("perms"));
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    ensure!(op, sorted.into_iter().eq(0..order.len() as i64), "needs `perms` to be a permutation");
    for ty in [input, output] {
        let fits = ty.rank().is_none_or(|rank| rank == order.len());
        ensure!(op, fits, "needs `perms` to list every dimension of {}", op.show(ty));
    }
    let moved = order.iter().filter_map(|&axis| shape_of(input).get(axis as usize));
    let fits = moved.zip(shape_of(output)).all(|(&from, &to)| sizes_agree(from, to));
    ensure!(op, fits, "cannot permute {} to give {}", op.show(input), op.show(output));
    Ok(())
}

fn verify_arguments(op: &OpInContext<'_>) -> Result {
    op.regions().try_for_each(|region| verify_like_inputs(op, "block arguments", region.arguments().types()))
}

fn verify_like_inputs<'m>(
    op: &OpView<'m>,
    what: &str,
    types: impl ExactSizeIterator<Item = Type<'m>>,
) -> Result {
    let count = op.values("input_list").len();
    ensure!(op, types.len() == count, "needs as many {what} as inputs, {count}, but has {}", types.len());
    let fits = types.zip(op.types("input_list")).all(|(ty, input)| shapes_agree(ty, input));
    ensure!(op, fits, "needs its {what} to have the shapes of its inputs");
    Ok(())
}
