//! Multiplying matrices, and keeping them in shared memory.

use irglot_ir::{Attr, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::layouts;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("dpas").verify(verify_product);
    hooks.op("load_matrix").verify(|op| verify_access(op, op.ty("res")));
    hooks.op("store_matrix").verify(|op| verify_access(op, op.ty("data")));
    hooks.op("create_mem_desc").verify(|op| {
        let (source, descriptor) = (op.ty("source"), op.ty("mem_desc"));
        let described = bits(shape_of(descriptor), descriptor.parameter(1).and_then(Attr::as_type));
        ensure!(
            op,
            bits(source.shape().unwrap_or_default(), source.element()) == described,
            "cannot change the size"
        );
        Ok(())
    });
}

fn shape_of(descriptor: Type<'_>) -> &[i64] {
    descriptor.parameter(0).and_then(Attr::as_i64s).unwrap_or_default()
}

fn bits(shape: &[i64], element: Option<Type<'_>>) -> i64 {
    let width = element.and_then(Type::bit_width).unwrap_or(0).into();
    shape.iter().fold(width, |bits: i64, &size| bits.saturating_mul(size))
}

fn verify_product(op: &OpView<'_>) -> Result {
    ensure!(op, op.types("acc").all(|it| it == op.ty("result")), "must give the type of its accumulator");
    let fit = match ["lhs", "rhs", "result"].map(|name| op.ty(name).shape().unwrap_or_default()) {
        // Flat vectors are one lane's shares.
        [[_], share @ [_], [_]] => bits(share, op.ty("rhs").element()) % 32 == 0,
        [&[m, k], &[depth, n, ref packed @ ..], result] => {
            depth.checked_mul(packed.first().copied().unwrap_or(1)) == Some(k) && result == [m, n]
        }
        _ => false,
    };
    ensure!(op, fit, "has shapes that cannot be multiplied");
    Ok(())
}

fn verify_access<'m>(op: &OpView<'m>, data: Type<'m>) -> Result {
    let Some(shape) = data.shape() else {
        ensure!(op, !op.has("subgroup_block_io"), "needs a vector for `subgroup_block_io`");
        return Ok(());
    };
    let room = shape_of(op.ty("mem_desc"));
    ensure!(op, room.len() >= 2, "needs a descriptor of a matrix");
    let fits = shape.len() != 2 || shape.iter().zip(room).all(|(size, room)| size <= room);
    ensure!(op, fits, "moves {}, which is larger than its matrix", op.show(data));
    let Some(layout) = op.get("layout").filter(|_| op.has("subgroup_block_io")) else { return Ok(()) };
    let is_coalesced =
        layouts::sizes(layout, layouts::LANE_DATA).is_none_or(|data| data.iter().all(|&size| size == 1));
    ensure!(op, is_coalesced, "needs each lane to have one element for `subgroup_block_io`");
    Ok(())
}
