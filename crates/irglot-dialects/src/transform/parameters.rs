//! The rules about the sizes, orders and options that transformations are given.

use irglot_ir::{Attr, DYNAMIC};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::SINCE;
use super::handles::verify_kinds;
use crate::common::shaped::is_permutation;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ty("param").verify(|parameter| {
        let is_integer =
            parameter.ty("type").and_then(|ty| ty.as_integer()).is_some_and(|(width, _)| width <= 64);
        ensure!(parameter, is_integer, "holds integers of up to 64 bits");
        Ok(())
    });
    hooks.op("num_associations").since(SINCE).verify(|op| {
        let ty = op.ty("num");
        let fits = ty.is("transform.any_param")
            || ty.parameter(0).and_then(Attr::as_type).is_some_and(|it| it.is_signless(64));
        ensure!(op, fits, "gives an `i64`, which {} cannot hold", op.show(ty));
        Ok(())
    });
    hooks.op("split_handle").since(SINCE).verify(|op| {
        let count = op.results().len();
        let fits = op.i64("overflow_result").is_none_or(|index| (0..count as i64).contains(&index));
        ensure!(op, fits, "needs one of its results as the `overflow_result`");
        verify_kinds(
            op,
            ["results", "operands"],
            op.results().types(),
            std::iter::repeat_n(op.ty("handle"), count),
        )
    });
    hooks.op("affine.simplify_bounded_affine_ops").since(SINCE).verify(|op| {
        let count = op.values("bounded_values").len();
        let fits = ["lower_bounds", "upper_bounds"].into_iter().all(|bounds| op.i64s(bounds).len() == count);
        ensure!(op, fits, "needs a lower and an upper bound for each value");
        Ok(())
    });
    hooks.op("gpu.map_forall_to_blocks").since(SINCE).verify(|op| {
        ensure!(op, matches!(op.i64s("grid_dims").len(), 0 | 3), "needs three `grid_dims`, or none");
        Ok(())
    });
    hooks.op("tune.knob").verify(|op| {
        let offered = op.get("options").and_then(Attr::as_array).zip(op.get("selected"));
        ensure!(
            op,
            offered.is_none_or(|(mut options, selected)| options.any(|it| it == selected)),
            "must select one of its options"
        );
        Ok(())
    });
    register_names(hooks);
    register_tiling(hooks);
    register_layouts(hooks);
}

fn register_names(hooks: &mut Hooks) {
    hooks.op("bufferization.one_shot_bufferize").since(SINCE).verify(|op| {
        verify_name(op, "memcpy_op", &["memref.copy", "linalg.copy"])?;
        let reports = op.has("print_conflicts") || op.has("dump_alias_sets");
        ensure!(op, !reports || op.has("test_analysis_only"), "reports only with `test_analysis_only`");
        Ok(())
    });
    hooks.op("structured.bufferize_to_allocation").since(SINCE).verify(|op| {
        verify_name(
            op,
            "memcpy_op",
            &["bufferization.materialize_in_destination", "memref.copy", "linalg.copy"],
        )?;
        verify_name(op, "alloc_op", &["memref.alloc", "memref.alloca"])
    });
}

fn register_tiling(hooks: &mut Hooks) {
    hooks.op("structured.tile_using_for").since(SINCE).verify(|op| verify_scalable(op, "static_sizes"));
    hooks
        .op("structured.tile_using_for")
        .since(SINCE)
        .verify(|op| verify_loops(op, tiled_loops(op, "static_sizes")));
    hooks.op("structured.vectorize").since(SINCE).verify(|op| verify_scalable(op, "static_vector_sizes"));
    hooks.op("structured.fuse").since(22).verify(|op| {
        let (sizes, order) = (op.i64s("static_tile_sizes"), op.i64s("static_tile_interchange"));
        let fixed: Vec<i64> = order.iter().copied().filter(|&axis| axis != DYNAMIC).collect();
        let fits =
            order.len() <= sizes.len() && crate::common::shaped::are_distinct_axes(&fixed, sizes.len());
        ensure!(op, fits, "needs to interchange distinct loops, each with a tile size");
        verify_loops(op, if op.has("use_forall") { 1 } else { tiled_loops(op, "static_tile_sizes") })
    });
    hooks.op("structured.tile_using_forall").since(SINCE).verify(|op| {
        let is_listed = |name: &str| !op.i64s(name).is_empty();
        let [threads, sizes] =
            [("static_num_threads", "packed_num_threads"), ("static_tile_sizes", "packed_tile_sizes")]
                .map(|(list, packed)| usize::from(is_listed(list)) + usize::from(op.has(packed)));
        ensure!(
            op,
            threads <= 1 && sizes <= 1 && threads + sizes > 0,
            "needs numbers of threads or tile sizes, each listed or packed"
        );
        Ok(())
    });
    hooks.op("structured.split").since(SINCE).verify(|op| {
        let is_static = op.i64("static_chunk_sizes") != Some(DYNAMIC);
        ensure!(
            op,
            is_static != op.has("dynamic_chunk_sizes"),
            "needs either a static or a dynamic point to split at"
        );
        Ok(())
    });
    hooks.ops(&["structured.continuous_tile_sizes", "structured.multitile_sizes"]).since(SINCE).verify(
        |op| {
            ensure!(op, op.results().types().all(|ty| ty == op.result(0).ty()), "needs results of one type");
            Ok(())
        },
    );
}

fn register_layouts(hooks: &mut Hooks) {
    hooks.op("structured.interchange").since(SINCE).verify(|op| verify_order(op, "iterator_interchange"));
    let hoisting = &["structured.hoist_pad", "structured.hoist_pad.build_packing_loop_nest"];
    hooks.ops(hoisting).since(SINCE).verify(|op| verify_order(op, "transpose"));
    hooks.op("structured.pack_transpose").since(SINCE).verify(|op| {
        ensure!(op, op.has("inner_perm") || op.has("outer_perm"), "needs an `inner_perm` or an `outer_perm`");
        verify_order(op, "inner_perm")?;
        verify_order(op, "outer_perm")
    });
    hooks.op("structured.pack_greedily").since(SINCE).verify(|op| {
        verify_order(op, "matmul_inner_dims_order")?;
        let mut sizes =
            op.i64s("static_matmul_packed_sizes").iter().zip(op.i64s("matmul_padded_sizes_next_multiple_of"));
        ensure!(
            op,
            sizes.all(|(&packed, &padded)| packed == 0 || padded == 0),
            "cannot both pack and pad a dimension"
        );
        Ok(())
    });
    hooks.op("structured.pad").since(SINCE).verify(verify_padding);
}

fn verify_name(op: &OpView<'_>, attribute: &str, names: &[&str]) -> Result {
    let is_known = op.get(attribute).and_then(Attr::as_str).is_none_or(|name| names.contains(&name));
    ensure!(op, is_known, "needs \"{}\" as its `{attribute}`", names.join("\" or \""));
    Ok(())
}

fn tiled_loops(op: &OpView<'_>, sizes: &str) -> usize {
    op.i64s(sizes).iter().filter(|&&size| size != 0).count()
}

fn verify_loops(op: &OpView<'_>, wanted: usize) -> Result {
    let given = op.values("loops").len();
    ensure!(
        op,
        wanted == given,
        "makes {}, but has results for {given}",
        irglot_syntax::counted(wanted, "loop")
    );
    Ok(())
}

fn verify_scalable(op: &OpView<'_>, sizes: &str) -> Result {
    ensure!(
        op,
        op.i64s(sizes).len() == op.i64s("scalable_sizes").len(),
        "needs one of `scalable_sizes` for each size"
    );
    Ok(())
}

fn verify_order(op: &OpView<'_>, attribute: &str) -> Result {
    verify_permutation(op, attribute, op.i64s(attribute))
}

fn verify_permutation(op: &OpView<'_>, attribute: &str, order: &[i64]) -> Result {
    ensure!(
        op,
        is_permutation(order, order.len()),
        "needs a permutation in its `{attribute}`, not {order:?}"
    );
    Ok(())
}

fn integers(array: Option<Attr<'_>>) -> Vec<i64> {
    array.and_then(Attr::as_array).into_iter().flatten().filter_map(Attr::as_i64).collect()
}

fn verify_padding(op: &OpView<'_>) -> Result {
    ensure!(
        op,
        integers(op.get("nofold_flags")).iter().all(|flag| matches!(flag, 0 | 1)),
        "needs 0 or 1 in its `nofold_flags`"
    );
    let (axes, multiples) = (integers(op.get("padding_dimensions")), op.i64s("static_pad_to_multiple_of"));
    ensure!(op, axes.iter().all(|&axis| axis >= 0), "cannot pad a negative dimension");
    ensure!(
        op,
        multiples.is_empty() || multiples.len() == axes.len(),
        "needs one multiple for each dimension that it pads"
    );
    for order in op.get("transpose_paddings").and_then(Attr::as_array).into_iter().flatten() {
        verify_permutation(op, "transpose_paddings", &integers(Some(order)))?;
    }
    verify_name(op, "copy_back_op", &["bufferization.materialize_in_destination", "linalg.copy", "none"])
}
