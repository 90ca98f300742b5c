//! The rules of the ops without a body: packing, softmax and the Winograd transforms.

use irglot_ir::{DYNAMIC, Type, multiply_sizes};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use crate::common::shaped::{
    all_agree, are_distinct_axes, is_permutation, shape_of, shapes_agree, show_sizes, verify_type,
};
use crate::common::{index_list, verify_types};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("pack").verify(|op| verify_tiling(op, op.ty("source"), op.ty("dest"))).verify(verify_padding);
    hooks.op("unpack").verify(|op| verify_tiling(op, op.ty("dest"), op.ty("source")));
    hooks.op("softmax").verify(|op| {
        let input = op.ty("input");
        ensure!(op, shapes_agree(input, op.ty("output")), "needs an output with the shape of its input");
        let rank = input.rank().map_or(i64::MAX, |rank| rank as i64);
        let is_axis = op.i64("dimension").is_some_and(|axis| (0..rank).contains(&axis));
        ensure!(op, is_axis, "needs a dimension of {}", op.show(input));
        Ok(())
    });
    hooks.op("winograd_filter_transform").verify(verify_filter_transform);
    hooks.op("winograd_input_transform").verify(verify_input_transform);
    hooks.op("winograd_output_transform").verify(verify_output_transform);
    hooks
        .ops(&[
            "softmax",
            "winograd_filter_transform",
            "winograd_input_transform",
            "winograd_output_transform",
        ])
        .verify(|op| {
            let tensor = Some(op.ty("output")).filter(|ty| ty.is_tensor());
            verify_types(op, "result", op.results().types(), "its output gives", tensor.into_iter())
        });
}

fn verify_sizes(op: &OpView<'_>, ty: Type<'_>, wanted: &[i64]) -> Result {
    ensure!(
        op,
        all_agree(shape_of(ty), wanted),
        "needs the sizes {}, not {}",
        show_sizes(wanted),
        op.show(ty)
    );
    Ok(())
}

fn verify_tiling(op: &OpView<'_>, unpacked: Type<'_>, packed: Type<'_>) -> Result {
    let (axes, tiles) = (op.i64s("inner_dims_pos"), op.i64s("static_inner_tiles"));
    let (order, mut sizes) = (op.i64s("outer_dims_perm"), shape_of(unpacked).to_vec());
    let rank = sizes.len();
    ensure!(op, !tiles.contains(&0), "cannot have a tile of size 0");
    ensure!(op, are_distinct_axes(axes, rank), "needs distinct `inner_dims_pos` below the rank, {rank}");
    ensure!(
        op,
        order.is_empty() || is_permutation(order, rank),
        "needs `outer_dims_perm` to be a permutation"
    );
    index_list::verify(op, "inner_tiles", "static_inner_tiles", Some(axes.len()))?;
    for (&axis, &tile) in axes.iter().zip(tiles) {
        let size = &mut sizes[axis as usize];
        let is_static = *size != DYNAMIC && tile > 0;
        *size = if is_static { (*size as u64).div_ceil(tile as u64) as i64 } else { DYNAMIC };
    }
    if !order.is_empty() {
        sizes = order.iter().map(|&axis| sizes[axis as usize]).collect();
    }
    sizes.extend(tiles);
    verify_sizes(op, packed, &sizes)?;
    ensure!(
        op,
        shape_of(packed).ends_with(tiles),
        "needs {} to end with {}",
        op.show(packed),
        show_sizes(tiles)
    );
    Ok(())
}

fn verify_padding(op: &OpView<'_>) -> Result {
    let source = op.ty("source");
    if let Some(padding) = op.optional_value("padding_value") {
        return verify_type(op, "padding value", padding.ty(), source.element_or_self());
    }
    let order = op.i64s("outer_dims_perm");
    for (&axis, &tile) in op.i64s("inner_dims_pos").iter().zip(op.i64s("static_inner_tiles")) {
        let size = shape_of(source).get(axis as usize).copied().unwrap_or(DYNAMIC);
        // A dynamic tile follows from the number of tiles.
        let place = order.iter().position(|&it| it == axis).unwrap_or(axis as usize);
        let count = shape_of(op.ty("dest")).get(place).copied().unwrap_or(DYNAMIC);
        let is_even = tile != DYNAMIC || size == DYNAMIC || count <= 0 || size % count == 0;
        ensure!(op, is_even, "needs a `padding_value` to cut the size {size} into {count} tiles");
        let divides = size == DYNAMIC || tile <= 0 || size % tile == 0;
        ensure!(op, divides, "needs a `padding_value`, as tiles of {tile} do not fill the size {size}");
    }
    Ok(())
}

/// The sizes of an output tile, of the filter and of an input tile.
fn winograd_sizes(op: &OpView<'_>) -> (i64, i64, i64) {
    match op.case("fmr") {
        Some("F_2_3") => (2, 3, 4),
        Some("F_4_3") => (4, 3, 6),
        _ => (2, 5, 6),
    }
}

fn verify_filter_transform(op: &OpView<'_>) -> Result {
    let &[filters, height, width, channels] = shape_of(op.ty("filter")) else { return Ok(()) };
    let (_, filter, tile) = winograd_sizes(op);
    let fits = [(filter, filter), (filter, 1), (1, filter)].contains(&(height, width));
    ensure!(op, fits, "needs a filter of {filter}x{filter}, {filter}x1 or 1x{filter}");
    let transformed = |size| if size == 1 { 1 } else { tile };
    verify_sizes(op, op.ty("output"), &[transformed(height), transformed(width), channels, filters])
}

fn verify_input_transform(op: &OpView<'_>) -> Result {
    let &[batch, height, width, channels] = shape_of(op.ty("input")) else { return Ok(()) };
    let &[tile_height, tile_width, ..] = shape_of(op.ty("output")) else { return Ok(()) };
    let (step, filter, tile) = winograd_sizes(op);
    let tiled = |size, given| match (size, given) {
        (DYNAMIC, _) => (tile, DYNAMIC),
        (_, 1) => (1, size),
        _ => (tile, (size - (filter - 1)) / step),
    };
    let (rows, columns) = (tiled(height, tile_height), tiled(width, tile_width));
    verify_sizes(op, op.ty("output"), &[rows.0, columns.0, rows.1, columns.1, batch, channels])
}

fn verify_output_transform(op: &OpView<'_>) -> Result {
    let &[height, width, rows, columns, batch, filters] = shape_of(op.ty("value")) else { return Ok(()) };
    let (step, _, tile) = winograd_sizes(op);
    let joined = |size, count| match size {
        _ if size == DYNAMIC || count == DYNAMIC => Ok(DYNAMIC),
        1 => Ok(count),
        _ if size == tile => Ok(multiply_sizes(step, count)),
        _ => Err(op.error(format_args!("needs tiles of size {tile} or 1, not {size}"))),
    };
    verify_sizes(op, op.ty("output"), &[batch, joined(height, rows)?, joined(width, columns)?, filters])
}
