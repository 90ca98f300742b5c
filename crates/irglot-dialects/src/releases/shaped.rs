//! Older ops on tensors and memrefs.

use irglot_ir::{DYNAMIC, multiply_sizes};
use irglot_mlir::engine::{Draft, Hooks};

use super::index_constant;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.type_function("TensorLike", super::tensor_like);
    hooks.upgrade("OutputShape", add_output_shape);
    hooks.upgrade("ByOperandType", choose_dialect);
    hooks.upgrade("AlignedResult", |op| {
        let memref = op.operand(0).filter(|_| op.results().is_empty())?;
        op.add_result(memref.ty());
        Some(())
    });
}

/// A group could have one dynamic size, which followed from the source's.
fn add_output_shape(op: &mut Draft<'_>) -> Option<()> {
    let (source, shape) =
        (op.operand(0).filter(|_| op.get("static_output_shape").is_none())?, op.result()?.shape()?);
    let index = op.context().index_type();
    let dim = if source.ty().is_tensor() { "tensor.dim" } else { "memref.dim" };
    for (axis, group) in (0..).zip(op.get("reassociation")?.as_array()?) {
        let size = |axis: irglot_ir::Attr<'_>| shape.get(usize::try_from(axis.as_i64()?).ok()?).copied();
        let sizes: Vec<i64> = group.as_array()?.map(size).collect::<Option<_>>()?;
        let (dynamic, fixed): (Vec<i64>, Vec<i64>) = sizes.into_iter().partition(|&size| size == DYNAMIC);
        let divisor = fixed.into_iter().fold(1, multiply_sizes);
        match dynamic.len() {
            0 => continue,
            1 if divisor > 0 => {}
            _ => return op.give_up("the sizes of its result do not follow from those of its source"),
        }
        let axis = index_constant(op, axis);
        let mut size = op.add_op(dim, &[source, axis], &[], index);
        if divisor > 1 {
            let divisor = index_constant(op, divisor);
            size = op.add_op("arith.divui", &[size, divisor], &[], index);
        }
        op.operands_mut().push(size);
    }
    op.set("static_output_shape", op.context().dense_array_attr(64, shape));
    Some(())
}

/// One `dim` and one `rank` served for tensors and memrefs, and at first `dim` had a constant position.
fn choose_dialect(op: &mut Draft<'_>) -> Option<()> {
    let dialect = if op.operand(0)?.ty().is_tensor() { "tensor" } else { "memref" };
    let name = format!("{dialect}.{}", op.name().rsplit('.').next()?);
    if name != op.name() {
        op.rename(&name);
    }
    let position = op.take("index")?.as_i64()?;
    let position = index_constant(op, position);
    op.operands_mut().push(position);
    Some(())
}
