//! Ops that communicate between processes, or with the host.

use std::collections::HashSet;

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, TypedValues, Verifier};
use irglot_shapes::{self as shapes, Dim};

use super::reduction::verify_reducer;
use super::{axis, is_set, parameters, result};
use crate::stablehlo::types::{checked, dims, verify_dims, verify_results};

const DEVICE_TO_DEVICE: i64 = 1;
const DEVICE_TO_HOST: i64 = 2;
const HOST_TO_DEVICE: i64 = 3;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops_with("PairwiseSameOperandAndResultElementType").verify(|op| {
        let elements =
            |values: TypedValues<'_>| values.types().map(|ty| ty.element_or_self().id()).collect::<Vec<_>>();
        ensure!(
            op,
            elements(op.operands()) == elements(op.results()),
            "needs a result with the elements of each operand"
        );
        Ok(())
    });
    hooks.ops(&["all_gather", "all_to_all", "reduce_scatter"]).verify(|op| verify_groups(op, false));
    hooks.ops(&["all_reduce", "collective_reduce"]).verify(|op| verify_groups(op, true));
    hooks.ops(&["all_reduce", "collective_reduce", "reduce_scatter"]).verify_in_context(verify_reduction);
    hooks
        .ops(&[
            "all_gather",
            "all_reduce",
            "all_to_all",
            "collective_broadcast",
            "collective_reduce",
            "reduce_scatter",
        ])
        .verify_symbols(verify_mesh);
    hooks.op("all_gather").verify(|op| {
        let mut pairs = op.operands().types().zip(op.results().types());
        pairs.try_for_each(|(part, whole)| verify_division(op, "all_gather_dim", whole, part))
    });
    hooks
        .op("reduce_scatter")
        .verify(|op| verify_division(op, "scatter_dimension", op.ty("operand"), result(op)));
    hooks.op("all_to_all").verify(verify_all_to_all);
    hooks.op("collective_broadcast").verify(|op| {
        verify_distinct(op, "replica_groups", table(op, "replica_groups")?.1)?;
        verify_results(op, data(op)?.types())
    });
    hooks.op("collective_permute").verify(verify_permutation);

    hooks.op("send").verify(|op| verify_channel(op, DEVICE_TO_HOST));
    hooks.op("recv").verify(|op| verify_channel(op, HOST_TO_DEVICE)).verify(verify_received);
    hooks.op("infeed").verify(verify_received).verify(verify_infeed_layout);
}

/// The width of an attribute that is a table, if it is one, and its numbers.
fn table(op: &OpView<'_>, name: &str) -> Result<(Option<i64>, Vec<i64>)> {
    let Some(dense) = op.get(name).and_then(Attr::as_dense) else { return Ok((None, Vec::new())) };
    let Some(&[rows, width]) = dense.ty().shape() else {
        return Err(op.error(format_args!("needs its `{name}` to have rank 2")));
    };
    Ok((Some(if rows == 0 { 0 } else { width }), dense.to_i64s().unwrap_or_default()))
}

fn verify_distinct(op: &OpView<'_>, name: &str, ids: impl IntoIterator<Item = i64>) -> Result {
    let mut seen = HashSet::new();
    for id in ids {
        ensure!(op, id >= 0, "has the negative id {id} in its `{name}`");
        ensure!(op, seen.insert(id), "has the id {id} twice in its `{name}`");
    }
    Ok(())
}

fn channel(op: &OpView<'_>, name: &str) -> i64 {
    parameters(op, "channel_handle").and_then(|channel| channel.i64(name)).unwrap_or(0)
}

/// With `may_differ`, short groups are filled up with -1.
fn verify_groups(op: &OpView<'_>, may_differ: bool) -> Result {
    let (width, mut ids) = table(op, "replica_groups")?;
    if op.declares("use_global_device_ids") && op.has("use_global_device_ids") {
        ensure!(op, width != Some(0), "needs replica groups to use global device ids");
        let lowest = i64::from(op.name() != "stablehlo.all_gather");
        ensure!(op, channel(op, "handle") >= lowest, "needs a channel to use global device ids");
    }
    ids.retain(|&id| !(may_differ && id == -1));
    verify_distinct(op, "replica_groups", ids.iter().copied())?;
    let count = ids.len() as i64;
    ensure!(op, ids.iter().all(|&id| id < count), "needs every id below {count} in its `replica_groups`");
    Ok(())
}

fn verify_mesh<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let mesh = op.get("replica_groups").and_then(|groups| op.env().attr_parameter(groups, "mesh"));
    match mesh.filter(|mesh| mesh.as_symbol().is_some()) {
        Some(name) => verifier.resolve_symbol(op.op(), name).map(drop),
        None => Ok(()),
    }
}

/// The operands, without the one that lists their roots.
fn data<'m>(op: &OpView<'m>) -> Result<TypedValues<'m>> {
    let mut operands = op.operands();
    if op.declares("has_dynamic_root") && op.has("has_dynamic_root") {
        let roots = operands.next_back().map(|roots| roots.ty());
        let count = operands.len() as i64;
        let fits = |ty: Type<'_>| {
            ty.element_or_self().bit_width() == Some(32)
                && ty.element_or_self().is_integer()
                && ty.shape() == Some(&[count])
        };
        ensure!(
            op,
            roots.is_some_and(fits),
            "needs a last operand with an `i32` root for each of the others"
        );
    }
    ensure!(op, !operands.is_empty() || !op.declares("has_dynamic_root"), "needs an operand to communicate");
    Ok(operands)
}

fn verify_reduction<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let operands = data(op)?;
    ensure!(
        op,
        operands.len() == op.results().len(),
        "needs a result for each of its {} operands",
        operands.len()
    );
    for (operand, result) in operands.types().zip(op.results().types()) {
        let pair = (operand, operand.element_or_self());
        verify_reducer(op, op.region_of("computation"), [pair].into_iter(), [result].into_iter(), &[])?;
        if !op.declares("scatter_dimension") {
            verify_dims(op, result, &dims(operand))?;
        }
    }
    Ok(())
}

/// Checks that `whole` is several of `part`, joined along the dimension in the attribute `name`.
fn verify_division(op: &OpView<'_>, name: &str, whole: Type<'_>, part: Type<'_>) -> Result {
    let (mut outer, mut inner) = (dims(whole), dims(part));
    ensure!(op, outer.len() == inner.len(), "needs one rank for {} and {}", op.show(whole), op.show(part));
    let axis = axis(op, name, whole)?;
    let (total, share) = (outer.remove(axis), inner.remove(axis));
    let is_empty = op.declares("scatter_dimension") && total == Dim::Known(0);
    let divides = !is_empty && share.may(|share| share > 0 && total.may(|total| total % share == 0));
    ensure!(op, divides, "cannot divide a dimension of {total} into parts of {share}");
    checked(op, shapes::same_shape(&outer, &inner)).map(drop)
}

fn verify_all_to_all(op: &OpView<'_>) -> Result {
    let count = op.i64("split_count").unwrap_or(1);
    let width = table(op, "replica_groups")?.0;
    ensure!(op, width.is_none_or(|width| width == count), "needs replica groups of {count}, its split count");
    for (operand, result) in op.operands().types().zip(op.results().types()) {
        let mut shape = dims(operand);
        let (split, joined) = (axis(op, "split_dimension", operand)?, axis(op, "concat_dimension", operand)?);
        ensure!(
            op,
            shape[split].may(|size| size % count == 0),
            "cannot split {} into {count} parts",
            shape[split]
        );
        shape[split] = checked(op, shape[split].map(|size| Some(size / count)))?;
        shape[joined] = checked(op, shape[joined].map(|size| size.checked_mul(count)))?;
        verify_dims(op, result, &shape)?;
    }
    Ok(())
}

fn verify_permutation(op: &OpView<'_>) -> Result {
    let name = "source_target_pairs";
    let (_, ids) = table(op, name)?;
    let has_pairs = matches!(op.get(name).and_then(|pairs| pairs.ty()?.shape()), Some([_, 2]));
    ensure!(op, has_pairs, "needs a source and a target in each row of its `{name}`");
    (0..2).try_for_each(|column| verify_distinct(op, name, ids.iter().copied().skip(column).step_by(2)))?;
    verify_results(op, [op.ty("operand")])
}

fn verify_channel(op: &OpView<'_>, with_host: i64) -> Result {
    let (wanted, partner) =
        if is_set(op, "is_host_transfer") { (with_host, "the host") } else { (DEVICE_TO_DEVICE, "a device") };
    ensure!(op, channel(op, "type") == wanted, "needs a channel of type {wanted} to reach {partner}");
    Ok(())
}

fn verify_received(op: &OpView<'_>) -> Result {
    let mut types = op.results().types();
    let ends_in_token = types.next_back().is_some_and(|ty| ty.is("stablehlo.token"));
    ensure!(op, ends_in_token && types.all(Type::is_tensor), "must give tensors and then one token");
    Ok(())
}

fn verify_infeed_layout(op: &OpView<'_>) -> Result {
    let Some(mut layouts) = op.get("layout").and_then(Attr::as_array) else { return Ok(()) };
    let is_layout =
        |layout: Attr<'_>| layout.as_array().is_some_and(|mut it| it.all(|axis| axis.as_integer().is_some()));
    let fits = layouts.len() + 1 == op.results().len() && layouts.all(is_layout);
    ensure!(op, fits, "needs an array of integers in its `layout` for each tensor");
    Ok(())
}
