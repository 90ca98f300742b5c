//! Ops that allocate and copy memory.

use irglot_ir::{AffineExpr, AffineOp, Attr, AttrKind, DYNAMIC, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};
use irglot_syntax::counted;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("alloc").verify(verify_allocation);
    hooks.op("memcpy").verify(|op| {
        let (from, to) = (op.ty("src"), op.ty("dst"));
        let mut sizes = from.shape().into_iter().flatten().zip(to.shape().into_iter().flatten());
        let agree = from.rank() == to.rank() && sizes.all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC);
        ensure!(
            op,
            agree && from.element() == to.element(),
            "cannot copy {} to {}",
            op.show(from),
            op.show(to)
        );
        Ok(())
    });
    hooks.op("dynamic_shared_memory").verify(|op| {
        let ty = op.ty("resultMemref");
        let space =
            ty.memory_space().filter(|it| it.is("gpu.address_space")).and_then(|it| op.env().case(it));
        ensure!(op, space == Some("workgroup"), "needs a memref in `#gpu.address_space<workgroup>`");
        ensure!(op, !ty.has_static_shape(), "needs a memref of dynamic size");
        Ok(())
    });
}

fn count_dynamic(sizes: &[i64]) -> usize {
    sizes.iter().filter(|&&size| size == DYNAMIC).count()
}

fn verify_allocation(op: &OpView<'_>) -> Result {
    let ty = op.ty("memref");
    let (wanted, given) = (count_dynamic(ty.shape().unwrap_or_default()), op.values("dynamicSizes").len());
    ensure!(op, wanted == given, "needs {}, but has {given}", counted(wanted, "dynamic size"));
    let wanted = match ty.layout().map(|layout| layout.kind()) {
        None => 0,
        Some(AttrKind::AffineMap(map)) => map.symbol_count(),
        Some(AttrKind::Strided { strides, offset }) => count_dynamic(strides) + count_dynamic(&[*offset]),
        Some(_) => return Ok(()),
    };
    let given = op.values("symbolOperands").len();
    ensure!(op, wanted == given, "needs {} for its layout, but has {given}", counted(wanted, "symbol"));
    Ok(())
}

/// False if the neighbours in a memref's last dimension are known not to be adjacent.
pub(crate) fn has_unit_stride(memref: Type<'_>) -> bool {
    match memref.layout().map(|layout| layout.kind()) {
        Some(AttrKind::Strided { strides, .. }) => strides.last().is_none_or(|&stride| stride == 1),
        Some(AttrKind::AffineMap(map)) if let Some(last) = map.dimension_count().checked_sub(1) => {
            let is_scaled = |it: &AffineExpr| {
                it.operands_of(AffineOp::Mul).is_some_and(|it| it.0.as_dimension() == Some(last))
            };
            match map.results() {
                [offset] => !offset.walk().any(is_scaled),
                _ => false,
            }
        }
        _ => true,
    }
}

/// Whether a memref is in the memory that a workgroup shares, which is also address space 3.
pub(crate) fn is_shared(memref: Type<'_>) -> bool {
    const WORKGROUP: i64 = 2;
    memref.memory_space().is_some_and(|space| match space.name() {
        Some("gpu.address_space") => space.parameter(0).and_then(Attr::as_i64) == Some(WORKGROUP),
        _ => space.as_i64() == Some(3) || space.is_unknown(),
    })
}

/// Checks that a memref is in shared memory.
pub(crate) fn verify_shared(op: &OpView<'_>, memref: Type<'_>) -> Result {
    ensure!(op, is_shared(memref), "needs {} to be in workgroup memory", op.show(memref));
    Ok(())
}

/// Checks that there is an index for each dimension of a memref.
pub(crate) fn verify_indices(op: &OpView<'_>, memref: &str, indices: &str) -> Result {
    let (rank, count) = (op.ty(memref).rank().unwrap_or(0), op.values(indices).len());
    ensure!(op, rank == count, "needs {rank} `{indices}`, but has {count}");
    Ok(())
}
