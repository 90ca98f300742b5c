//! The ops that hold a computation, and those that steer propagation.

use std::collections::HashSet;

use irglot_ir::{Attr, Block, DYNAMIC, Op, Values};
use irglot_mlir::engine::{Hooks, OpInContext, Parameters, ensure};
use irglot_mlir::{Result, Verifier};

use super::list;
use super::meshes::{Mesh, pieces};
use super::shardings::{Sharding, verify_each};
use crate::common::shaped::verify_type;
use crate::common::{loops, verify_types};

const MANUAL: &str = "sdy.manual_computation";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("manual_computation").verify_symbols(verify_manual);
    hooks.op("named_computation").verify_symbols(|op, verifier| {
        verify_types(
            op,
            "operand",
            op.operands().types(),
            "its body takes",
            op.region_of("body").arguments().types(),
        )?;
        loops::verify_yields(op, "sdy.return")?;
        for (name, values) in [("in_shardings", op.operands()), ("out_shardings", op.results())] {
            op.get(name).map_or(Ok(()), |all| verify_each(all, values.types(), op.op(), verifier))?;
        }
        Ok(())
    });
    hooks.op("propagation_barrier").verify(|op| {
        ensure!(op, op.case("allowed_direction") != Some("BOTH"), "must block a direction");
        Ok(())
    });
    hooks.ops(&["data_flow_edge", "func_data_flow_edge"]).verify_in_context(verify_edge);
    hooks.attribute("propagation_edges").verify(verify_steps);
}

fn manual_axes(computation: Op<'_>) -> impl Iterator<Item = &str> {
    computation.attr("manual_axes").into_iter().flat_map(|axes| list(axes, 0)).filter_map(Attr::as_str)
}

/// Checks that no computation around `user` has made one of these axes manual.
pub(super) fn verify_free<'m>(
    axes: impl Iterator<Item = &'m str>,
    user: Op<'m>,
    verifier: &Verifier<'m>,
) -> Result {
    for axis in axes {
        if let Some(owner) =
            user.ancestors().find(|it| it.name() == MANUAL && manual_axes(*it).any(|it| it == axis))
        {
            let error =
                verifier.error(user, format_args!("uses the axis \"{axis}\", which is already manual"));
            return Err(error.with_note(owner.name_span(), "it is made manual here"));
        }
    }
    Ok(())
}

fn verify_manual<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    verify_free(manual_axes(op.op()), op.op(), verifier)?;
    let Some(end) = op.body().and_then(Block::last_op).filter(|end| !end.is_opaque()) else { return Ok(()) };
    let sides = [
        ("in_shardings", op.operands(), end.block().arguments()),
        ("out_shardings", op.results(), end.operands()),
    ];
    let mut common: Option<Mesh<'_, 'm>> = None;
    for (name, global, local) in sides {
        let Some(all) = op.get(name) else { continue };
        verify_each(all, global.types(), op.op(), verifier)?;
        verify_shards(op, verifier, all, global, local)?;
        for sharding in list(all, 0).filter(|_| manual_axes(op.op()).next().is_some()) {
            let Some(mesh) = Mesh::of(sharding, op.op(), verifier)?.filter(|it| !it.is_empty()) else {
                continue;
            };
            ensure!(op, common.get_or_insert(mesh).attr == mesh.attr, "needs one mesh in all its shardings");
        }
    }
    common.map_or(Ok(()), |mesh| manual_axes(op.op()).try_for_each(|axis| mesh.find(axis).map(drop)))
}

/// The body sees the shard of each value that one device has along the manual axes.
fn verify_shards<'m>(
    op: &OpInContext<'m>,
    verifier: &Verifier<'m>,
    shardings: Attr<'m>,
    global: Values<'m>,
    local: Values<'m>,
) -> Result {
    ensure!(
        op,
        global.len() == local.len(),
        "has {} values outside its body, but {} inside",
        global.len(),
        local.len()
    );
    let is_manual = |name: &str| manual_axes(op.op()).any(|it| it == name);
    for ((sharding, global), local) in list(shardings, 0).zip(global.types()).zip(local.types()) {
        let Some((sharding, shape)) = Sharding::of(sharding, op.op(), verifier)?.zip(global.shape()) else {
            continue;
        };
        let mut shard = shape.to_vec();
        for (size, axes) in shard.iter_mut().zip(&sharding.dimensions) {
            ensure!(
                op,
                axes.is_sorted_by_key(|axis| !is_manual(axis.name)),
                "needs the manual axes of a dimension before the free ones"
            );
            let count = pieces(axes.iter().copied().filter(|axis| is_manual(axis.name)));
            if *size != DYNAMIC {
                ensure!(op, *size % count == 0, "cannot cut a dimension of {size} into {count} shards");
                *size /= count;
            }
        }
        verify_type(op, "shard", local, op.context().tensor_type(&shard, global.element_or_self()))?;
    }
    Ok(())
}

fn verify_edge<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let input = op.operand(0);
    ensure!(op, input.ty().has_static_shape() || input.ty().is_unknown(), "needs a static shape");
    ensure!(op, input.uses().len() == 1, "must be the only user of its operand");
    let fits = match (op.name(), input.defining_op()) {
        ("sdy.data_flow_edge", source) => {
            source.is_none_or(|it| it.dialect() != "sdy" || it.regions().len() > 0)
        }
        (_, Some(source)) => source.is_opaque() || source.name() == "func.call",
        (_, None) => {
            input.argument_of().and_then(Block::parent_op).is_some_and(|it| it.name() == "func.func")
        }
    };
    ensure!(op, fits, "cannot be an edge from this value");
    Ok(())
}

fn verify_steps(edges: &Parameters<'_>) -> Result {
    let mut indices = HashSet::new();
    for step in edges.list("value") {
        let index = step.parameter(0).and_then(Attr::as_i64);
        ensure!(
            edges,
            index >= Some(0) && indices.insert(index),
            "needs different steps that are not negative"
        );
        for edge in list(step, 1) {
            let (mut ends, mut seen) = (edge.parameter(1).into_iter().chain(list(edge, 2)), HashSet::new());
            ensure!(edges, ends.all(|end| seen.insert(end.id())), "has a value twice in one edge");
        }
    }
    Ok(())
}
