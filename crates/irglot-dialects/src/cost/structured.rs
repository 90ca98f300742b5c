//! Contractions in `linalg` and `vector`, which are loop nests.

use irglot_ir::Op;
use irglot_mlir::engine::OpInContext;
use irglot_shapes::{Dim, TensorOp};

use crate::linalg::maps;

pub(super) fn describe(op: &OpInContext<'_>) -> Option<TensorOp> {
    if op.name() != "vector.contract" && !multiplies_and_adds(op.op())? {
        return None;
    }
    let maps = maps::of(op);
    let output = maps.last()?;
    if output.results().len() == output.dimension_count() && op.name() == "linalg.generic" {
        return None;
    }
    let (mut bounds, mut is_convolution) = (vec![Dim::Unknown; output.dimension_count()], false);
    for (map, operand) in maps.iter().zip(op.operands()) {
        for (index, &size) in map.results().iter().zip(operand.ty().shape().unwrap_or_default()) {
            match index.as_dimension().and_then(|position| bounds.get_mut(position)) {
                Some(bound) if size >= 0 && !operand.ty().is_scalable() => *bound = Dim::Known(size),
                Some(_) => {}
                None => is_convolution |= index.as_constant().is_none(),
            }
        }
    }
    Some(TensorOp::LoopNest { bounds, is_convolution })
}

/// Whether the body adds a product to its output, and does nothing else but convert and subtract zero points.
fn multiplies_and_adds(op: Op<'_>) -> Option<bool> {
    let is_preparation = |name: &str| {
        let is_cast =
            ["arith.ext", "arith.trunc", "arith.sitofp", "arith.uitofp", "arith.fpto", "arith.index_cast"];
        name == "arith.subi"
            || (name == "arith.subf" && op.name() != "linalg.generic")
            || is_cast.iter().any(|cast| name.starts_with(cast))
    };
    let mut steps = op.body()?.ops().map(Op::name).filter(|name| !is_preparation(name));
    Some(
        matches!(steps.next()?, "arith.mulf" | "arith.muli" | "complex.mul")
            && matches!(steps.next()?, "arith.addf" | "arith.addi" | "complex.add")
            && steps.next()? == "linalg.yield",
    )
}
