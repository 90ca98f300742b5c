//! How the quantization of an op's operands and result must agree.

use irglot_ir::{Attr, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::{parameters, result};
use crate::quant::Uniform;
use crate::stablehlo::attributes::integers;
use crate::stablehlo::types::{bounded_dims, dims, verify_alike, verify_dims};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .ops(&["uniform_quantize", "uniform_dequantize"])
        .verify(|op| verify_expressed(op, &[op.ty("operand"), result(op)]));
    hooks.op("add").verify(verify_add);
    hooks.ops(&["reshape", "dynamic_reshape"]).verify(verify_reshape);
    hooks.op("transpose").verify(verify_transpose);
    hooks.op("broadcast_in_dim").verify(|op| match Uniform::of(result(op)) {
        Some(Uniform { axis: None, .. }) => verify_same_scales(op),
        _ => Ok(()),
    });
    hooks.ops(&["broadcast_in_dim", "dynamic_broadcast_in_dim"]).verify(verify_broadcast);
    hooks.op("dot_general").verify(verify_dot).verify(verify_product);
    hooks.ops(&["convolution", "dynamic_conv"]).verify(verify_convolution).verify(verify_product);
}

/// The floats that a tensor's elements are, or stand for.
fn expressed(ty: Type<'_>) -> Type<'_> {
    Uniform::of(ty).map_or(ty.element_or_self(), |uniform| uniform.expressed)
}

fn verify_expressed<'m>(op: &OpView<'m>, types: &[Type<'m>]) -> Result {
    verify_alike(op, types.iter().copied().map(expressed), "expressed types", |a, b| a == b)
}

fn quantized_axis(ty: Type<'_>) -> Option<i64> {
    Uniform::of(ty)?.axis
}

fn verify_add(op: &OpView<'_>) -> Result {
    let types = [result(op), op.ty("lhs"), op.ty("rhs")];
    verify_alike(op, types.into_iter(), "element types", |a, b| match Uniform::of(a).zip(Uniform::of(b)) {
        Some((a, b)) => {
            (a.storage, a.storage_range, a.expressed) == (b.storage, b.storage_range, b.expressed)
        }
        None => a.element() == b.element(),
    })?;
    verify_dims(op, types[1], &bounded_dims(types[2]))?;
    types[1..].iter().try_for_each(|&operand| verify_dims(op, types[0], &bounded_dims(operand)))?;
    let [sum, lhs, rhs] = types.map(quantized_axis);
    ensure!(
        op,
        sum == lhs.or(rhs) && sum == rhs.or(lhs),
        "must be quantized along the same axis as its operands"
    );
    Ok(())
}

fn verify_same_scales(op: &OpView<'_>) -> Result {
    let Some((from, to)) = Uniform::of(op.ty("operand")).zip(Uniform::of(result(op))) else { return Ok(()) };
    let is_same = (from.scales, from.zero_points) == (to.scales, to.zero_points);
    ensure!(op, is_same || from.axis.is_some() != to.axis.is_some(), "cannot change scales or zero points");
    Ok(())
}

fn verify_reshape(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("operand"), result(op));
    verify_same_scales(op)?;
    let Some((before, after)) = quantized_axis(from).zip(quantized_axis(to)) else { return Ok(()) };
    let outer = |ty, axis| irglot_shapes::element_count(dims(ty).get(..axis as usize)?).ok()?;
    let stays = outer(from, before).zip(outer(to, after)).is_none_or(|(before, after)| before == after);
    ensure!(op, stays, "must keep the number of elements outside its quantized dimension");
    Ok(())
}

/// Checks that the entry of a list of dimensions for one quantized dimension is the other.
fn verify_mapped_axis(op: &OpView<'_>, name: &str, index: Option<i64>, wanted: Option<i64>) -> Result {
    let entry = index.and_then(|index| op.i64s(name).get(index as usize).copied());
    ensure!(
        op,
        entry == wanted,
        "needs its `{name}` to pair the quantized dimensions of its operand and result"
    );
    Ok(())
}

fn verify_transpose(op: &OpView<'_>) -> Result {
    verify_same_scales(op)?;
    verify_mapped_axis(op, "permutation", quantized_axis(result(op)), quantized_axis(op.ty("operand")))
}

fn verify_broadcast(op: &OpView<'_>) -> Result {
    let (operand, result) = (op.ty("operand"), result(op));
    let Some(to) = Uniform::of(result).filter(|it| it.axis.is_some()) else { return Ok(()) };
    verify_mapped_axis(op, "broadcast_dimensions", quantized_axis(operand), to.axis)?;
    let Some(from) = Uniform::of(operand).filter(|it| it.zero_points.len() == 1) else { return Ok(()) };
    let scale = from.scales.as_array().and_then(|mut scales| scales.next());
    let repeats =
        to.scales.as_array().into_iter().flatten().all(|it: Attr<'_>| Some(it.id()) == scale.map(Attr::id))
            && to.zero_points.iter().all(|&point| [point] == from.zero_points);
    ensure!(op, repeats, "must repeat the scale and the zero point of the dimension that it stretches");
    Ok(())
}

fn verify_dot(op: &OpView<'_>) -> Result {
    let Some((rhs, numbers)) = Uniform::of(op.ty("rhs")).zip(parameters(op, "dot_dimension_numbers")) else {
        return Ok(());
    };
    ensure!(
        op,
        rhs.zero_points.iter().all(|&point| point == 0),
        "needs zero points of 0 in its right operand"
    );
    let is_contracted =
        rhs.axis.is_some_and(|axis| integers(&numbers, "rhs_contracting_dimensions").contains(&axis));
    ensure!(op, !is_contracted, "cannot contract the quantized dimension of its right operand");
    Ok(())
}

fn verify_convolution(op: &OpView<'_>) -> Result {
    let Some(numbers) = parameters(op, "dimension_numbers") else { return Ok(()) };
    for (ty, name) in
        [(op.ty("rhs"), "kernel_output_feature_dimension"), (result(op), "output_feature_dimension")]
    {
        let fits = quantized_axis(ty).is_none_or(|axis| Some(axis) == numbers.i64(name));
        ensure!(op, fits, "can quantize {} only along its `{name}`", op.show(ty));
    }
    Ok(())
}

/// Either everything is quantized, or nothing, or only the weights on the right.
fn verify_product(op: &OpView<'_>) -> Result {
    let types = [op.ty("lhs"), op.ty("rhs"), result(op)];
    match types.map(Uniform::of) {
        [None, None, None] => return Ok(()),
        [None, Some(_), None] => {}
        [Some(lhs), Some(rhs), Some(product)] => {
            ensure!(op, lhs.storage == rhs.storage, "needs one storage type for its operands");
            let has_axis = rhs.axis.is_some() || product.axis.is_none();
            ensure!(op, has_axis, "can quantize its result by axis only if its right operand is");
        }
        _ => return Err(op.error("must quantize its right operand, and then both or neither of the others")),
    }
    verify_expressed(op, &types)
}
