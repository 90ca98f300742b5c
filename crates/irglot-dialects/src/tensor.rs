//! The hooks of the `tensor` dialect.

use irglot_ir::{DYNAMIC, Op, Type, add_sizes};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use crate::common::shaped::{
    self, all_agree, shape_of, show_sizes, sizes_agree, verify_same_element, verify_type,
};
use crate::common::{index_list, loops, reassociation, slice, verify_types};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.ops(&["cast", "bitcast"]).verify(|op| {
        let (from, to) = (op.ty("source"), op.ty("dest"));
        ensure!(
            op,
            shaped::shapes_agree(from, to),
            "cannot give {} the shape of {}",
            op.show(from),
            op.show(to)
        );
        Ok(())
    });
    hooks.op("cast").verify(|op| verify_same_element(op, op.ty("source"), op.ty("dest")));
    hooks.op("bitcast").verify(|op| {
        let width = |name| op.ty(name).element_or_self().bit_width();
        ensure!(op, width("source") == width("dest"), "cannot change the width of the elements");
        Ok(())
    });

    hooks.ops(&["empty", "splat"]).verify(|op| shaped::verify_dynamic_sizes(op, "dynamicSizes"));
    hooks.op("generate").verify(|op| shaped::verify_dynamic_sizes(op, "dynamicExtents"));
    hooks.op("pad").verify(verify_pad);
    hooks.ops(&["generate", "pad"]).verify_regions(verify_element_body);
    hooks.op("concat").verify(verify_concat);

    hooks.op("extract").verify(|op| shaped::verify_index_count(op, "tensor", "indices"));
    hooks.op("insert").verify(|op| shaped::verify_index_count(op, "dest", "indices"));
    hooks.op("extract_slice").verify(|op| slice::verify(op, op.ty("source"), op.ty("result")));
    hooks
        .ops(&["insert_slice", "parallel_insert_slice"])
        .verify(|op| slice::verify(op, op.ty("dest"), op.ty("source")));
    hooks.op("parallel_insert_slice").verify_in_context(|op, _| {
        let combines =
            |parent: Op<'_>| parent.is_opaque() || op.env().has_trait(parent, "InParallelOpInterface");
        ensure!(op, op.parent().is_some_and(combines), "must stand in an op like `scf.forall.in_parallel`");
        Ok(())
    });
    hooks.op("gather").verify(|op| verify_gathered(op, "gather_dims", op.ty("source"), op.ty("result")));
    hooks.op("scatter").verify(|op| {
        ensure!(op, op.has("unique"), "needs `unique`");
        verify_gathered(op, "scatter_dims", op.ty("dest"), op.ty("source"))
    });

    hooks.op("reshape").verify(shaped::verify_reshape).verify(|op| {
        let counts = op.ty("source").element_count().zip(op.ty("result").element_count());
        ensure!(op, counts.is_none_or(|(from, to)| from == to), "cannot change the number of elements");
        Ok(())
    });
    hooks
        .op("collapse_shape")
        .verify(|op| reassociation::verify(op, op.ty("result"), op.ty("src")).map(drop));
    hooks.op("expand_shape").verify(|op| {
        index_list::verify(op, "output_shape", "static_output_shape", op.ty("result").rank())?;
        reassociation::verify(op, op.ty("src"), op.ty("result")).map(drop)
    });
}

fn verify_pad(op: &OpView<'_>) -> Result {
    let (source, result) = (shape_of(op.ty("source")), op.ty("result"));
    index_list::verify(op, "low", "static_low", Some(source.len()))?;
    index_list::verify(op, "high", "static_high", Some(source.len()))?;
    let padding = op.i64s("static_low").iter().zip(op.i64s("static_high"));
    let padded: Vec<i64> = source
        .iter()
        .zip(padding)
        .map(|(&size, (&low, &high))| add_sizes(size, add_sizes(low, high)))
        .collect();
    let fits = result.rank() == Some(padded.len())
        && padded.iter().zip(shape_of(result)).all(|(&wanted, &size)| wanted == DYNAMIC || wanted == size);
    ensure!(op, fits, "needs a result with the sizes {}, not {}", show_sizes(&padded), op.show(result));
    Ok(())
}

/// Checks a region that computes an element of the result from its position.
fn verify_element_body<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (result, Some(body)) = (op.ty("result"), op.region(0)) else { return Ok(()) };
    let position = std::iter::repeat_n(op.context().index_type(), shape_of(result).len());
    verify_types(op, "block argument", body.arguments().types(), "a position in its result has", position)?;
    let element = loops::terminator(op, body, "tensor.yield")?.and_then(|end| end.operands().next());
    element.map_or(Ok(()), |element| verify_type(op, "yielded value", element.ty(), result.element_or_self()))
}

fn verify_concat(op: &OpView<'_>) -> Result {
    ensure!(op, op.has("inputs"), "needs at least one input");
    let result = op.ty("result");
    let rank = shape_of(result).len();
    let joined = op.i64("dim").and_then(|axis| usize::try_from(axis).ok()).filter(|&axis| axis < rank);
    let joined = joined.ok_or_else(|| op.error(format_args!("needs a `dim` below the rank, {rank}")))?;
    let mut sizes = vec![DYNAMIC; rank];
    sizes[joined] = 0;
    for input in op.types("inputs") {
        ensure!(op, input.rank() == Some(rank), "needs inputs of rank {rank}, not {}", op.show(input));
        verify_same_element(op, result, input)?;
        for (axis, (known, &size)) in sizes.iter_mut().zip(shape_of(input)).enumerate() {
            if axis == joined {
                *known = add_sizes(*known, size);
            } else {
                ensure!(op, sizes_agree(*known, size), "has inputs that differ in dimension {axis}");
                *known = size.max(*known);
            }
        }
    }
    let fits = all_agree(&sizes, shape_of(result));
    ensure!(op, fits, "needs a result with the sizes {}, not {}", show_sizes(&sizes), op.show(result));
    Ok(())
}

/// Checks that `slices` has the slices of `whole` that the op's `indices` select along the axes in `list`.
fn verify_gathered<'m>(op: &OpView<'m>, list: &str, whole: Type<'m>, slices: Type<'m>) -> Result {
    let (axes, shape) = (op.i64s(list), shape_of(whole));
    let is_in_range = axes.iter().all(|axis| (0..shape.len() as i64).contains(axis));
    ensure!(op, !axes.is_empty() && is_in_range, "needs `{list}` to list dimensions of {}", op.show(whole));
    ensure!(op, axes.is_sorted_by(|a, b| a < b), "needs `{list}` to increase");
    let batch = shape_of(op.ty("indices")).strip_suffix(&[axes.len() as i64]);
    let batch = batch
        .ok_or_else(|| op.error(format_args!("needs the last size of its indices to be {}", axes.len())))?;
    let with_selected = |selected: Option<i64>| {
        let size = |(axis, &size)| if axes.binary_search(&axis).is_ok() { selected } else { Some(size) };
        let sizes: Vec<i64> = batch.iter().copied().chain((0..).zip(shape).filter_map(size)).collect();
        whole.with_shape(&sizes)
    };
    let (full, reduced) = (with_selected(Some(1)), with_selected(None));
    ensure!(
        op,
        slices == full || slices == reduced,
        "needs its slices to be {} or {}, not {}",
        op.show(full),
        op.show(reduced),
        op.show(slices)
    );
    Ok(())
}
