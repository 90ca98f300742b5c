//! Loads and stores.

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use crate::common::shaped::{shape_of, verify_index_count, verify_same_element, verify_type};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["load", "store"]).verify(verify_contiguous);
    hooks.ops(&["maskedload", "maskedstore", "expandload", "compressstore"]).verify(|op| {
        verify_same_element(op, op.ty("base"), moved(op))?;
        verify_index_count(op, "base", "indices")
    });
    hooks.ops(&["gather", "scatter"]).verify(|op| {
        ensure!(op, op.ty("base").rank().is_some(), "needs a ranked base");
        verify_same_element(op, op.ty("base"), moved(op))?;
        verify_index_count(op, "base", "offsets")?;
        verify_shape(op, "indices")
    });
    hooks.ops(&["maskedload", "maskedstore", "gather", "scatter"]).verify(|op| verify_shape(op, "mask"));
    hooks.ops(&["expandload", "compressstore"]).verify(|op| {
        let fits = shape_of(op.ty("mask")).first() == shape_of(moved(op)).first();
        ensure!(op, fits, "needs a mask as long as {}", op.show(moved(op)));
        Ok(())
    });
    hooks
        .ops(&["maskedload", "expandload", "gather"])
        .verify(|op| verify_type(op, "pass-through value", op.ty("pass_thru"), moved(op)));
    hooks.op("type_cast").verify(verify_type_cast);
}

/// The vector that an op loads or stores.
fn moved<'m>(op: &OpView<'m>) -> Type<'m> {
    op.ty(if op.declares("valueToStore") { "valueToStore" } else { "result" })
}

fn verify_shape(op: &OpView<'_>, name: &str) -> Result {
    let fits = shape_of(op.ty(name)) == shape_of(moved(op));
    ensure!(op, fits, "needs its `{name}` to have the shape of {}", op.show(moved(op)));
    Ok(())
}

fn verify_contiguous(op: &OpView<'_>) -> Result {
    let (base, vector) = (op.ty("base"), moved(op));
    let is_single = !vector.is_scalable() && vector.element_count() == Some(1);
    let is_dense = base.strides().is_some_and(|(strides, _)| strides.last().is_none_or(|&it| it == 1));
    ensure!(op, is_single || is_dense || base.has_unknown_part(), "needs a memref whose last stride is 1");
    if base.element_or_self().is_vector() {
        verify_type(op, "vector", vector, base.element_or_self())?;
    } else {
        verify_same_element(op, base, vector)?;
    }
    let fits = base.rank() >= vector.rank() || op.env().predates(21);
    ensure!(op, fits, "needs a memref of at least the rank of {}", op.show(vector));
    verify_index_count(op, "base", "indices")
}

fn verify_type_cast(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("memref"), op.ty("result"));
    let is_plain = |ty: Type<'_>| {
        let plain = op.context().memref_type(ty.shape(), ty.element_or_self(), None, None);
        ty.strides() == plain.strides() || ty.has_unknown_part()
    };
    ensure!(op, is_plain(from) && is_plain(to), "needs memrefs with the identity layout");
    ensure!(op, from.memory_space() == to.memory_space(), "cannot change the memory space");
    verify_same_element(op, from.element_or_self(), to.element_or_self())?;
    let sizes = |ty| [shape_of(ty), shape_of(ty.element_or_self())].concat();
    ensure!(
        op,
        sizes(from) == sizes(to),
        "needs the same sizes, of memref and vector together, on both sides"
    );
    Ok(())
}
