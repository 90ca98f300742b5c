//! The hooks of the `xevm` dialect.

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use crate::common::loops::constant_integer;

const SUBGROUP: i128 = 16;

pub(crate) fn register(hooks: &mut Hooks) {
    crate::llvm::types::register_predicates(hooks);
    hooks.ops(&["blockload2d", "blockprefetch2d"]).verify(|op| verify_tile(op, 32));
    hooks.op("blockload2d").verify(verify_load);
    hooks.op("blockprefetch2d").verify(|op| {
        let fits = matches!(
            (size(op, "elem_size_in_bits"), size(op, "tile_width")),
            (8, 16 | 32) | (16, 16) | (32, 8 | 16)
        );
        ensure!(op, fits, "cannot fetch tiles of this width");
        ensure!(op, matches!(size(op, "v_blocks"), 1 | 2 | 4 | 8), "needs 1, 2, 4 or 8 `v_blocks`");
        Ok(())
    });
    hooks.op("blockload").verify(|op| verify_block(op, "res"));
    hooks.op("blockstore").verify(|op| verify_block(op, "val"));
    hooks.op("blockstore2d").verify(|op| verify_tile(op, 8)).verify(verify_row);
    hooks.ops(&["blockload2d", "blockprefetch2d", "blockstore2d"]).verify_in_context(|op, _| {
        let [width, pitch] = ["base_width", "base_pitch"].map(|name| constant_integer(op, op.value(name)));
        ensure!(
            op,
            width.zip(pitch).is_none_or(|(width, pitch)| width <= pitch),
            "needs a pitch no less than its width"
        );
        Ok(())
    });
    hooks.op("mma").verify(|op| {
        ensure!(op, op.types("c").all(|ty| ty == op.ty("d")), "must give the type of its accumulator");
        Ok(())
    });
}

fn size(op: &OpView<'_>, name: &str) -> i128 {
    op.i64(name).unwrap_or(0).into()
}

fn verify_tile(op: &OpView<'_>, most_rows: i128) -> Result {
    ensure!(
        op,
        matches!(size(op, "elem_size_in_bits"), 8 | 16 | 32 | 64),
        "needs elements of 8, 16, 32 or 64 bits"
    );
    let rows = size(op, "tile_height");
    ensure!(
        op,
        rows.count_ones() == 1 && rows <= most_rows,
        "needs a power of two up to {most_rows} as its `tile_height`"
    );
    Ok(())
}

fn verify_block(op: &OpView<'_>, value: &str) -> Result {
    let ty = op.ty(value);
    let fits = matches!(
        (ty.element_count(), ty.element_or_self().bit_width()),
        (None | Some(2 | 4 | 8), _) | (Some(16), Some(8))
    );
    ensure!(op, fits, "moves 2, 4 or 8 elements, or 16 bytes");
    Ok(())
}

fn verify_row(op: &OpView<'_>) -> Result {
    let bits = size(op, "tile_width") * size(op, "elem_size_in_bits");
    ensure!(op, (32..=512).contains(&bits), "needs rows of 32 to 512 bits, not {bits}");
    let fits = matches!(
        (size(op, "elem_size_in_bits"), size(op, "tile_width")),
        (8, 16 | 32) | (16 | 32, 16) | (64, _)
    );
    ensure!(op, fits, "cannot store tiles of this width");
    Ok(())
}

fn verify_load(op: &OpView<'_>) -> Result {
    ensure!(op, size(op, "transpose") * size(op, "pack_register") == 0, "cannot both transpose and pack");
    let factors = ["tile_width", "tile_height", "v_blocks", "elem_size_in_bits"];
    let wanted = factors.into_iter().map(|name| size(op, name)).product::<i128>() / SUBGROUP;
    let ty = op.ty("res");
    let bits = i128::from(ty.element_count().unwrap_or(0))
        * i128::from(ty.element_or_self().bit_width().unwrap_or(0));
    ensure!(op, bits == wanted, "must give {wanted} bits to each lane, not {bits}");
    let [element, width, height, blocks] =
        ["elem_size_in_bits", "tile_width", "tile_height", "v_blocks"].map(|name| size(op, name));
    let row = element * width;
    let fits = match (size(op, "transpose") != 0, size(op, "pack_register") != 0, element) {
        (true, _, 32) => blocks == 1 && (1..=8).contains(&width),
        (true, _, 64) => blocks == 1 && height == 8 && matches!(width, 1 | 2 | 4),
        (_, true, 8 | 16) => {
            height * element >= 32
                && (32 / element..=16).contains(&width)
                && matches!(blocks, 1 | 2 | 4)
                && row * blocks <= 512
        }
        (false, false, _) => {
            row >= 32 && row * blocks <= 512 && matches!((element, blocks), (_, 1) | (..=32, 2) | (..=16, 4))
        }
        _ => false,
    };
    ensure!(
        op,
        fits,
        "cannot load {blocks} tiles of {height}x{width} elements of {element} bits in this mode"
    );
    Ok(())
}
