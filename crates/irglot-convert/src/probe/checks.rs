//! Which ops can make a NaN, and the test for one.

use irglot_ir::{Attr, Op, Type};
use irglot_shapes::CustomCall;

use crate::stablehlo::Tensor;

/// Whether an op's results may hold a NaN that is not simply a constant's, or an earlier op's.
pub(super) fn is_checked(op: Op<'_>) -> bool {
    let can_make = match op.name().split_once('.') {
        Some(("sdy", name)) => name.ends_with("_computation"),
        Some(("func", _)) => false,
        Some((_, "custom_call")) => CustomCall::makes_values(target(op)),
        Some((_, name)) => !matches!(
            name,
            "constant"
                | "constant_like"
                | "iota"
                | "dynamic_iota"
                | "broadcast"
                | "broadcast_in_dim"
                | "dynamic_broadcast_in_dim"
                | "reshape"
                | "dynamic_reshape"
                | "transpose"
                | "slice"
                | "dynamic_slice"
                | "real_dynamic_slice"
                | "reverse"
                | "tuple"
                | "get_tuple_element"
                | "optimization_barrier"
                | "while"
                | "if"
                | "case"
        ),
        None => false,
    };
    can_make && op.results().types().any(holds_floats)
}

/// Whether it is the call of a `shard_map`'s body, without Shardy. That has the shapes of one device, so it counts as
/// part of the custom call that ends it.
pub(super) fn is_manual_call(op: Op<'_>) -> bool {
    let mut inputs = op.operands().filter_map(|operand| operand.defining_op());
    op.name() == "func.call" && inputs.any(|input| CustomCall::starts_manual_sharding(target(input)))
}

fn target(op: Op<'_>) -> &str {
    op.attr("call_target_name").and_then(Attr::as_str).unwrap_or_default()
}

pub(super) fn holds_floats(ty: Type<'_>) -> bool {
    match ty.as_tuple() {
        Some(mut members) => members.any(|member| irglot_syntax::with_stack(|| holds_floats(member))),
        None => {
            let element = ty.element_or_self();
            ty.is_tensor() && ty.shape().is_some() && element.as_complex().unwrap_or(element).is_float()
        }
    }
}

/// For each element, whether it is a NaN, or with `infinities` one of those.
pub(super) fn is_bad(x: Tensor<'_>, infinities: bool) -> Tensor<'_> {
    let flag = x.builder().int(1);
    match x.element().as_complex() {
        _ if !infinities => x.compare("NE", x),
        Some(part) => is_bad(x.unary_to("real", part), true) | is_bad(x.unary_to("imag", part), true),
        None => x.unary_to("is_finite", flag).unary("not"),
    }
}

/// The tensors of floats in a value, which may be a tuple.
pub(super) fn float_tensors(value: Tensor<'_>) -> Vec<Tensor<'_>> {
    let (builder, mut pending, mut tensors) = (value.builder(), vec![value], Vec::new());
    while let Some(value) = pending.pop().filter(|value| holds_floats(value.ty())) {
        let Some(members) = value.ty().as_tuple() else {
            tensors.push(value);
            continue;
        };
        for (index, ty) in members.enumerate().filter(|&(_, ty)| holds_floats(ty)) {
            let index = builder.context().integer_attr(index as i64, builder.int(32));
            pending.push(builder.op("get_tuple_element", &[value], ty, &[("index", index)]));
        }
    }
    tensors
}
