//! The descriptors of the tensor data mover.

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use crate::common::shaped::verify_type;
use crate::gpu::memory::verify_shared;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ty("tdm_gather_base").verify(|base| {
        ensure!(base, base.ty("elementType").is_some_and(is_movable), "holds elements of 1, 2, 4 or 8 bytes");
        ensure!(
            base,
            base.ty("indexType").is_some_and(|ty| ty.is_signless(16) || ty.is_signless(32)),
            "has indices of `i16` or `i32`"
        );
        Ok(())
    });
    hooks
        .ops(&["make_dma_base", "make_gather_dma_base"])
        .verify(|op| verify_element(op, op.ty("lds").element_or_self()));
    hooks.op("make_dma_descriptor").verify(|op| verify_descriptor(op, 5));
    hooks.op("make_gather_dma_descriptor").verify(|op| {
        verify_descriptor(op, 2)?;
        let wanted = op.ty("base").parameter(1).and_then(|it| it.as_type());
        wanted.map_or(Ok(()), |wanted| verify_type(op, "indices", op.ty("indices").element_or_self(), wanted))
    });
}

fn is_movable(element: Type<'_>) -> bool {
    matches!(element.bit_width(), Some(8 | 16 | 32 | 64))
}

fn verify_element(op: &OpView<'_>, element: Type<'_>) -> Result {
    ensure!(op, is_movable(element), "moves elements of 1, 2, 4 or 8 bytes, not {}", op.show(element));
    Ok(())
}

fn verify_descriptor(op: &OpView<'_>, most: usize) -> Result {
    let [sizes, strides, tile] =
        ["global_static_sizes", "global_static_strides", "shared_static_sizes"].map(|it| op.i64s(it));
    ensure!(op, strides.last() == Some(&1), "needs 1 as its last stride");
    let fits = sizes.len() <= most && strides.len() == sizes.len() && tile.len() == sizes.len();
    ensure!(op, fits, "needs as many sizes, strides and tile sizes, and at most {most}");
    op.ty("base")
        .parameter(0)
        .and_then(|it| it.as_type())
        .map_or(Ok(()), |element| verify_element(op, element))?;
    ensure!(
        op,
        !op.has("early_timeout") || op.has("workgroup_mask"),
        "needs a workgroup mask to time out early"
    );
    op.types("atomic_barrier_address").try_for_each(|barrier| verify_shared(op, barrier))
}
