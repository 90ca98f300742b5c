//! StableHLO, CHLO and `mhlo` as tensor ops.

use irglot_ir::semantics::total_bytes;
use irglot_ir::{Attr, Op};
use irglot_mlir::engine::Env;
use irglot_shapes::{Collective, Convolution, CustomCall, Dim, TensorOp, WindowDim};

use super::opaque::{UNREAD, attribute, signature, text_after};
use super::{Costs, integers};
use crate::stablehlo::{attributes, dimensions};

pub(super) fn describe<'m>(op: Op<'m>, name: &str, costs: &Costs<'m>) -> Option<TensorOp> {
    let described = match name {
        "dot" => signature(op).and_then(|it| it.matmul()),
        "dot_general" => dot(op, "dot_dimension_numbers", costs.env),
        "ragged_dot" => dot(op, "ragged_dot_dimension_numbers", costs.env),
        "convolution" => convolution(op, costs.env),
        "all_reduce"
        | "all_gather"
        | "all_to_all"
        | "reduce_scatter"
        | "collective_permute"
        | "collective_broadcast" => Some(TensorOp::Collective(Box::new(Collective {
            kind: name.replace('_', "-"),
            bytes: total_bytes(op.operands()),
            result_bytes: total_bytes(op.results()),
            groups: costs.devices.groups(op),
        }))),
        "dynamic_conv" | "einsum" | "scaled_dot" | "sparse_dot" => Some(TensorOp::NO_RULE),
        "custom_call" if !CustomCall::is_annotation(target(op)) => custom_call(op, costs.env),
        _ => return None,
    };
    let is_unranked = op.operands().types().any(|ty| ty.is_shaped() && ty.shape().is_none());
    Some(described.unwrap_or(if is_unranked { TensorOp::Unknown(TensorOp::DYNAMIC) } else { UNREAD }))
}

/// What a custom call calls.
pub(super) fn target(op: Op<'_>) -> &str {
    match op.text().split_once('@') {
        Some((_, rest)) if op.is_opaque() => rest.split('(').next().unwrap_or_default().trim_matches('"'),
        _ => op.attr("call_target_name").and_then(Attr::as_str).unwrap_or_default(),
    }
}

fn dot<'m>(op: Op<'m>, name: &str, env: Env<'m>) -> Option<TensorOp> {
    let numbers = env.attr_parameters(attribute(op, name, env)?)?;
    let (lhs, rhs) = signature(op)?.factors()?;
    let groups =
        if name.starts_with("ragged") { attributes::integers(&numbers, "rhs_group_dimensions") } else { &[] };
    Some(TensorOp::ragged_dot(lhs, rhs, dimensions::dot(&numbers), groups))
}

fn convolution<'m>(op: Op<'m>, env: Env<'m>) -> Option<TensorOp> {
    let numbers = match text_after(op.text(), "dim_numbers").filter(|_| op.is_opaque()) {
        Some(rest) => env.parse_attribute(&format!(
            "#stablehlo.conv<{}>",
            rest.split_inclusive(']').take(3).collect::<String>()
        )),
        None => attribute(op, "dimension_numbers", env),
    };
    let dimensions = dimensions::convolution(&env.attr_parameters(numbers?)?);
    // The custom syntax has names of its own, and writes the padding as a list of pairs.
    let list = |name, in_syntax| {
        let attr = attribute(op, if op.is_opaque() { in_syntax } else { name }, env);
        let rows =
            |attr: Attr<'_>| Some(attr.as_array()?.map(integers).collect::<Option<Vec<_>>>()?.concat());
        attr.and_then(|attr| integers(attr).or_else(|| rows(attr))).unwrap_or_default()
    };
    let (strides, padding) = (list("window_strides", "stride"), list("padding", "pad"));
    let (base, own) = (list("lhs_dilation", "lhs_dilate"), list("rhs_dilation", "rhs_dilate"));
    let window = WindowDim::from_lists(
        &vec![Dim::Unknown; dimensions.input_spatial.len()],
        &strides,
        &padding,
        &base,
        &own,
    );
    let count = |name| attribute(op, name, env).and_then(Attr::as_i64).unwrap_or(1);
    let (feature_groups, batch_groups) = (count("feature_group_count"), count("batch_group_count"));
    let mut signature = signature(op)?;
    let (input, kernel) = signature.factors()?;
    let convolution = Box::new(Convolution { dimensions, window, feature_groups, batch_groups });
    Some(TensorOp::Convolution { input, kernel, output: signature.results.pop()?, convolution })
}

fn custom_call<'m>(op: Op<'m>, env: Env<'m>) -> Option<TensorOp> {
    let (operands, results) = signature(op).map(|it| (it.operands, it.results)).unwrap_or_default();
    let call = CustomCall {
        target: target(op),
        config: attribute(op, "backend_config", env).and_then(Attr::as_bytes).unwrap_or_default(),
        operands,
        result: results.into_iter().next().unwrap_or_default(),
        convolution: None,
    };
    Some(call.describe())
}
