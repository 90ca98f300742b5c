//! Ops whose sizes are operands. Where those are constants, they are checked as attributes would be.

use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_shapes::{self as shapes, Dim, Padding};

use super::{axis, constant_integers, result, verify_result};
use crate::quant::Uniform;
use crate::stablehlo::types::{bounded_dims, checked, dims, verify_dims, verify_element};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("dynamic_iota").verify_in_context(|op, _| {
        axis(op, "iota_dimension", result(op))?;
        constant_shape(op, "output_shape").map(drop)
    });
    hooks.ops(&["dynamic_broadcast_in_dim", "dynamic_reshape"]).verify(|op| {
        let is_quantized = [op.ty("operand"), result(op)].into_iter().any(|ty| Uniform::of(ty).is_some());
        if is_quantized { Ok(()) } else { verify_element(op, result(op), op.ty("operand")) }
    });
    hooks.op("dynamic_broadcast_in_dim").verify_in_context(verify_broadcast);
    hooks.op("dynamic_reshape").verify_in_context(|op, _| {
        verify_length(op, "output_shape", dims(result(op)).len())?;
        match constant_shape(op, "output_shape")?.filter(|_| op.ty("operand").has_static_shape()) {
            Some(shape) => checked(op, shapes::reshape(&dims(op.ty("operand")), &shape)),
            None => Ok(()),
        }
    });
    hooks.op("dynamic_pad").verify_in_context(verify_pad);
    hooks
        .op("real_dynamic_slice")
        .verify(|op| verify_length(op, "start_indices", dims(op.ty("operand")).len()));
    hooks.op("rng").verify_in_context(|op, _| {
        let is_uniform = op.case("rng_distribution") == Some("UNIFORM");
        ensure!(
            op,
            is_uniform || op.ty("a").element_or_self().is_float(),
            "needs floats for a normal distribution"
        );
        verify_length(op, "shape", dims(result(op)).len())?;
        constant_shape(op, "shape").map(drop)
    });
    hooks.op("set_dimension_size").verify(|op| {
        let mut wanted = bounded_dims(op.ty("operand"));
        let changed = &mut wanted[axis(op, "dimension", op.ty("operand"))?];
        *changed = changed.size().map_or(Dim::Unknown, Dim::Bounded);
        verify_result(op, Ok(wanted), op.ty("operand"))
    });
}

/// Checks that an operand lists a number for each of `rank` dimensions.
fn verify_length(op: &OpView<'_>, name: &str, rank: usize) -> Result {
    let ty = op.ty(name);
    let fits = ty.element_count().is_none_or(|count| count == rank as u64);
    ensure!(op, fits, "needs {rank} numbers in its `{name}`, but that is {}", op.show(ty));
    Ok(())
}

/// The dimensions that an operand gives the result, if it is a constant. The result must fit them.
fn constant_shape(op: &OpInContext<'_>, name: &str) -> Result<Option<Vec<Dim>>> {
    let Some(sizes) = constant_integers(op, op.value(name)) else { return Ok(None) };
    ensure!(op, sizes.iter().all(|&size| size >= 0), "has a negative size in its `{name}`");
    let shape = shapes::known(&sizes);
    verify_dims(op, result(op), &shape)?;
    Ok(Some(shape))
}

fn verify_broadcast<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (operand, axes) = (dims(op.ty("operand")), op.i64s("broadcast_dimensions"));
    checked(op, shapes::broadcast_in_dim(&operand, &dims(result(op)), axes, true))?;
    let known = [op.i64s("known_expanding_dimensions"), op.i64s("known_nonexpanding_dimensions")].concat();
    checked(op, shapes::distinct_axes("what is known to expand or not", &known, operand.len()))?;
    match constant_shape(op, "output_dimensions")?.filter(|_| op.ty("operand").has_static_shape()) {
        Some(shape) => checked(op, shapes::broadcast_in_dim(&operand, &shape, axes, true)),
        None => Ok(()),
    }
}

fn verify_pad<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let operand = op.ty("operand");
    verify_length(op, "edge_padding_low", dims(operand).len())?;
    let amounts = ["edge_padding_low", "edge_padding_high", "interior_padding"];
    let [low, high, interior] = amounts.map(|name| constant_integers(op, op.value(name)));
    ensure!(
        op,
        interior.iter().flatten().all(|&amount| amount >= 0),
        "cannot have negative interior padding"
    );
    let is_static = operand.has_static_shape() && result(op).has_static_shape();
    let (Some(low), Some(high), Some(interior), true) = (low, high, interior, is_static) else {
        return Ok(());
    };
    let rows = low.into_iter().zip(high).zip(interior);
    let padding: Vec<_> = rows.map(|((low, high), interior)| Padding { low, high, interior }).collect();
    verify_result(op, shapes::pad(&dims(operand), &padding), operand)
}
