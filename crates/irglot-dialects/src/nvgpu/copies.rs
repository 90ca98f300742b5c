//! Asynchronous copies, and the tensor maps that describe them.

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::{described, element_bits};
use crate::gpu::memory::{has_unit_stride, verify_indices, verify_shared};

const MOST_DIMENSIONS: usize = 5;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("device_async_copy").verify(verify_copy);
    hooks.op("tma.async.load").verify(|op| verify_transfer(op, "dst"));
    hooks.op("tma.async.store").verify(|op| verify_transfer(op, "src"));
    hooks.op("tma.create.descriptor").verify(|op| {
        ensure!(
            op,
            op.values("boxDimensions").len() <= MOST_DIMENSIONS,
            "allows {MOST_DIMENSIONS} dimensions"
        );
        verify_tensor_map(op, op.ty("tensorMap"))
    });
    hooks.op("warpgroup.generate.descriptor").verify(|op| {
        ensure!(
            op,
            setting(op, op.ty("tensorMap"), "swizzle") == Some("swizzle_128b"),
            "needs `swizzle_128b`"
        );
        verify_tensor_map(op, op.ty("tensorMap"))
    });
}

fn verify_copy(op: &OpView<'_>) -> Result {
    let (source, target) = (op.ty("src"), op.ty("dst"));
    ensure!(
        op,
        has_unit_stride(source) && has_unit_stride(target),
        "needs a stride of 1 in the last dimensions"
    );
    verify_shared(op, target)?;
    ensure!(
        op,
        source.element() == target.element(),
        "cannot copy {} to {}",
        op.show(source),
        op.show(target)
    );
    verify_indices(op, "src", "srcIndices")?;
    verify_indices(op, "dst", "dstIndices")?;
    let bytes = op.i64("dstElements").unwrap_or(0).saturating_mul(element_bits(target)) / 8;
    ensure!(op, matches!(bytes, 4 | 8 | 16), "must copy 4, 8 or 16 bytes, not {bytes}");
    ensure!(op, bytes == 16 || !op.has("bypassL1"), "must copy 16 bytes to bypass L1");
    Ok(())
}

fn setting<'m>(op: &OpView<'m>, map: Type<'m>, name: &str) -> Option<&'m str> {
    op.env().type_parameters(map)?.case(name)
}

fn verify_tensor_map<'m>(op: &OpView<'m>, map: Type<'m>) -> Result {
    let tile = described(map);
    ensure!(op, setting(op, map, "interleave") == Some("none"), "cannot interleave");
    verify_shared(op, tile)?;
    let shape = tile.shape().unwrap_or_default();
    ensure!(op, shape.iter().all(|size| (1..=256).contains(size)), "needs a tile with sizes from 1 to 256");
    let wanted = match setting(op, map, "swizzle") {
        Some("swizzle_32b") => 32,
        Some("swizzle_64b") => 64,
        Some("swizzle_128b") => 128,
        _ => return Ok(()),
    };
    if let [_, .., last] = shape {
        ensure!(op, last * element_bits(tile) / 8 == wanted, "needs rows of {wanted} bytes for its swizzle");
    }
    Ok(())
}

fn verify_transfer(op: &OpView<'_>, buffer: &str) -> Result {
    let (map, buffer) = (op.ty("tensorMapDescriptor"), op.ty(buffer));
    verify_tensor_map(op, map)?;
    verify_shared(op, buffer)?;
    let tile = described(map);
    let agree = (tile.shape(), tile.element()) == (buffer.shape(), buffer.element());
    ensure!(op, agree, "needs a buffer like {}", op.show(tile));
    let count = op.values("coordinates").len();
    ensure!(
        op,
        count <= MOST_DIMENSIONS && Some(count) == tile.rank(),
        "needs a coordinate for each dimension, up to 5"
    );
    Ok(())
}
