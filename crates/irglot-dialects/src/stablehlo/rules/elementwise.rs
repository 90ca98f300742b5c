//! Constants, and ops that work on each element alone.

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};
use irglot_shapes::Dim;

use super::{axis, element_bits, result};
use crate::quant::Uniform;
use crate::stablehlo::types::{
    compatible_shapes, dims, real_part, verify_alike, verify_dims, verify_element, verify_results,
};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("constant").verify(verify_constant);
    hooks.op("iota").verify(|op| axis(op, "iota_dimension", result(op)).map(drop));
    hooks.ops(&["abs", "real", "imag"]).verify(|op| verify_results(op, [real_part(op.ty("operand"))]));
    hooks.op("complex").verify(|op| {
        let part = op.ty("lhs");
        verify_results(op, [part.with_element(op.context().complex_type(part.element_or_self()))])
    });
    hooks
        .ops(&["compare", "is_finite"])
        .verify(|op| verify_results(op, [op.operand(0).ty().with_element(op.context().integer_type(1))]));
    hooks.op("clamp").verify(|op| {
        ["min", "max"].into_iter().try_for_each(|name| verify_scalar_or_like(op, name, op.ty("operand")))?;
        verify_results(op, [op.ty("operand")])
    });
    hooks.op("select").verify(verify_select);
    hooks.op("bitcast_convert").verify(verify_bitcast);
    hooks.op("rng_bit_generator").verify(|op| {
        verify_alike(
            op,
            [op.ty("initial_state"), op.ty("output_state")].into_iter(),
            "states",
            compatible_shapes,
        )
    });
    hooks.ops(&["batch_norm_grad", "batch_norm_inference", "batch_norm_training"]).verify(verify_batch_norm);
}

fn verify_constant(op: &OpView<'_>) -> Result {
    let Some(written) = op.get("value").and_then(|value| op.env().type_of(value)) else { return Ok(()) };
    let result = result(op);
    let stored = Uniform::of(result).map_or(result, |uniform| result.with_element(uniform.storage));
    ensure!(op, written == stored, "needs a value of {}, not {}", op.show(stored), op.show(written));
    Ok(())
}

fn verify_scalar_or_like(op: &OpView<'_>, name: &str, like: Type<'_>) -> Result {
    let ty = op.ty(name);
    ensure!(
        op,
        ty.rank() == Some(0) || compatible_shapes(ty, like),
        "needs its `{name}` to be a scalar or shaped like {}, but it is {}",
        op.show(like),
        op.show(ty)
    );
    Ok(())
}

fn verify_select(op: &OpView<'_>) -> Result {
    let choices = [op.ty("on_true"), op.ty("on_false")];
    verify_alike(op, choices.into_iter(), "choices", |a, b| {
        compatible_shapes(a, b) && a.element() == b.element()
    })?;
    verify_scalar_or_like(op, "pred", choices[0])?;
    choices.into_iter().try_for_each(|choice| verify_results(op, [choice]))
}

fn verify_bitcast(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("operand"), result(op));
    let is_complex = |ty: Type<'_>| ty.element_or_self().as_complex().is_some();
    ensure!(op, is_complex(from) == is_complex(to), "cannot convert between real and complex numbers");
    let (narrow, wide) = if element_bits(from) < element_bits(to) { (from, to) } else { (to, from) };
    let (narrow_bits, wide_bits) = (i64::from(element_bits(narrow)), i64::from(element_bits(wide)));
    let mut outer = dims(narrow);
    if narrow_bits != wide_bits {
        let fills = |last: Dim| last.may(|count| count.checked_mul(narrow_bits) == Some(wide_bits));
        ensure!(
            op,
            outer.pop().is_some_and(fills) && outer.len() == wide.rank().unwrap_or(0),
            "needs {} to have one more dimension, which fills an element of {}",
            op.show(narrow),
            op.show(wide)
        );
    }
    let agree = outer.iter().zip(dims(wide)).all(|(a, b)| a.is_compatible(b));
    ensure!(op, agree, "cannot change the dimensions of {} to those of {}", op.show(from), op.show(to));
    Ok(())
}

fn verify_batch_norm(op: &OpView<'_>) -> Result {
    let operand = op.ty("operand");
    let features = dims(operand)[axis(op, "feature_index", operand)?];
    let mut others = op.operands().types().skip(1);
    if op.declares("grad_output") {
        verify_alike(op, others.next_back().into_iter().chain([operand]), "shapes", compatible_shapes)?;
    }
    verify_alike(op, others.clone(), "shapes", compatible_shapes)?;
    for ty in others {
        let fits = irglot_shapes::compatible(&dims(ty), &[features]);
        ensure!(op, fits, "needs a value for each of its {features} features, but has {}", op.show(ty));
    }
    verify_dims(op, result(op), &dims(operand))?;
    verify_element(op, result(op), operand)?;
    op.results().types().skip(1).try_for_each(|ty| verify_dims(op, ty, &[features]))
}
