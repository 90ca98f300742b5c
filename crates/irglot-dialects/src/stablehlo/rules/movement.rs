//! Ops that cut, join, repeat or reorder elements by fixed amounts, and tuples.

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};
use irglot_shapes::{self as shapes, Dim, Padding, SliceRange};

use super::{axis, result, verify_result};
use crate::stablehlo::types::{bounded_dims, checked, dims, verify_alike, verify_results};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("broadcast").verify(verify_broadcast);
    hooks.op("broadcast_in_dim").verify(verify_broadcast_in_dim);
    hooks.op("concatenate").verify(|op| {
        let inputs: Vec<_> = op.operands().types().map(dims).collect();
        verify_result(op, shapes::concatenate(&inputs, op.i64("dimension").unwrap_or(0)), result(op))
    });
    hooks.op("pad").verify(verify_pad);
    hooks.op("slice").verify(verify_slice);
    hooks.op("dynamic_slice").verify(|op| {
        verify_start_indices(op)?;
        let operand = op.ty("operand");
        verify_result(op, shapes::dynamic_slice(&dims(operand), op.i64s("slice_sizes")), operand)
    });
    hooks.op("dynamic_update_slice").verify(|op| {
        verify_start_indices(op)?;
        checked(op, shapes::dynamic_update_slice(&dims(op.ty("operand")), &dims(op.ty("update"))))?;
        verify_results(op, [op.ty("operand")])
    });
    hooks.ops(&["reshape", "dynamic_reshape"]).verify(|op| {
        let is_static = op.ty("operand").has_static_shape() && result(op).has_static_shape();
        if is_static {
            checked(op, shapes::reshape(&dims(op.ty("operand")), &dims(result(op))))
        } else {
            Ok(())
        }
    });
    hooks.op("reverse").verify(|op| {
        let operand = op.ty("operand");
        checked(op, shapes::distinct_axes("dimensions", op.i64s("dimensions"), dims(operand).len()))?;
        verify_results(op, [operand])
    });
    hooks.op("transpose").verify(|op| {
        let operand = op.ty("operand");
        verify_result(op, shapes::transpose(&bounded_dims(operand), op.i64s("permutation")), operand)
    });
    hooks.op("get_dimension_size").verify(|op| axis(op, "dimension", op.ty("operand")).map(drop));

    hooks.op("tuple").verify(|op| verify_results(op, [op.context().tuple_type(op.operands().types())]));
    hooks.op("get_tuple_element").verify(|op| {
        let (tuple, index) = (op.ty("operand"), op.i64("index").unwrap_or(0));
        match tuple.as_tuple().and_then(|mut members| members.nth(index as usize)) {
            Some(member) => verify_results(op, [member]),
            None => Err(op.error(format_args!("takes member {index}, which {} lacks", op.show(tuple)))),
        }
    });
    hooks.op("optimization_barrier").verify(|op| {
        crate::common::verify_types(op, "result", op.results().types(), "it is given", op.operands().types())
    });
}

fn verify_broadcast(op: &OpView<'_>) -> Result {
    let (operand, sizes) = (op.ty("operand"), op.i64s("broadcast_sizes"));
    ensure!(op, sizes.iter().all(|&size| size >= 0), "cannot broadcast to a negative size");
    verify_result(op, Ok([shapes::known(sizes), dims(operand)].concat()), operand)
}

fn verify_broadcast_in_dim(op: &OpView<'_>) -> Result {
    let (operand, result, axes) = (dims(op.ty("operand")), dims(result(op)), op.i64s("broadcast_dimensions"));
    checked(op, shapes::broadcast_in_dim(&operand, &result, axes, true))?;
    for (&from, &axis) in operand.iter().zip(axes) {
        let stays_static = from.may(|size| size == 1) || result[axis as usize].is_known();
        ensure!(op, stays_static, "cannot make a dimension of size {from} dynamic");
    }
    Ok(())
}

/// The rows of three lists that have an entry for each dimension.
fn rows<'m>(op: &OpView<'m>, names: [&str; 3]) -> Result<impl Iterator<Item = (i64, i64, i64)> + use<'m>> {
    let [first, second, third] = names.map(|name| op.i64s(name));
    let is_even = first.len() == second.len() && first.len() == third.len();
    ensure!(op, is_even, "needs equally many `{}`, `{}` and `{}`", names[0], names[1], names[2]);
    Ok(first.iter().zip(second).zip(third).map(|((&a, &b), &c)| (a, b, c)))
}

fn verify_pad(op: &OpView<'_>) -> Result {
    let rows = rows(op, ["edge_padding_low", "edge_padding_high", "interior_padding"])?;
    let padding: Vec<_> = rows.map(|(low, high, interior)| Padding { low, high, interior }).collect();
    let operand = op.ty("operand");
    verify_result(op, shapes::pad(&bounded_dims(operand), &padding), operand)
}

fn verify_slice(op: &OpView<'_>) -> Result {
    let rows = rows(op, ["start_indices", "limit_indices", "strides"])?;
    let ranges: Vec<_> = rows.map(|(start, limit, stride)| SliceRange { start, limit, stride }).collect();
    let operand = op.ty("operand");
    // Unlike in HLO, the slice of a bounded dimension is static.
    let make_static = |sliced: Vec<Dim>| sliced.into_iter().map(|dim| Dim::from(dim.size())).collect();
    verify_result(op, shapes::slice(&bounded_dims(operand), &ranges).map(make_static), operand)
}

fn verify_start_indices(op: &OpView<'_>) -> Result {
    let (rank, indices) = (op.ty("operand").rank().unwrap_or(0), op.types("start_indices"));
    ensure!(
        op,
        indices.len() == rank,
        "needs a start index for each of {rank} dimensions, not {}",
        indices.len()
    );
    verify_alike(op, indices, "start indices", |a, b| a.element() == b.element())
}
