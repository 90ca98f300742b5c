//! The collectives, each of which turns the sharding of its operand into its `out_sharding`.

use irglot_ir::{Attr, Attrs};
use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{Result, Verifier};
use smallvec::smallvec;

use super::list;
use super::meshes::{Axes, Mesh, append, pieces};
use super::shardings::{self, Origin, Sharding, origin_of};
use crate::common::shaped::are_distinct_axes;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops_with("CollectiveOpInterface").verify_symbols(verify);
}

fn listed<'m>(op: &OpInContext<'m>, attribute: &str) -> Attrs<'m> {
    op.get(attribute).map_or_else(|| op.context().attrs(&[]), |all| list(all, 0))
}

fn verify<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(written) = op.get("out_sharding") else { return Ok(()) };
    let Some(to) = shardings::verify(written, Some(op.ty("result")), op.op(), verifier)? else {
        return Ok(());
    };
    let (mesh, kind) = (to.mesh, op.name().trim_start_matches("sdy."));
    let from = match origin_of(op.operand(0)) {
        Origin::Sharded(sharding) => Sharding::of(sharding, op.op(), verifier).unwrap_or(None),
        Origin::Unsharded => {
            ensure!(
                op,
                matches!(kind, "all_reduce" | "all_slice" | "reduce_scatter"),
                "needs an operand with a sharding"
            );
            let dimensions = smallvec![Axes::new(); to.dimensions.len()];
            Some(Sharding { mesh, dimensions, replicated: Axes::new(), unreduced: Axes::new() })
        }
        Origin::Unknown => None,
    };
    let Some(mut from) = from.filter(|it| it.dimensions.len() == to.dimensions.len()) else { return Ok(()) };
    let is_reordered = kind == "collective_permute" && from.mesh.attr.parameter(0) == mesh.attr.parameter(0);
    ensure!(op, from.mesh.attr == mesh.attr || is_reordered, "cannot leave the mesh of its operand");
    let mut unreduced = None;
    match kind {
        "all_gather" => _ = for_each_dimension(op, &mut from, "gathering_axes", gather)?,
        "all_slice" => _ = for_each_dimension(op, &mut from, "slicing_axes", slice)?,
        "reduce_scatter" => _ = for_each_dimension(op, &mut from, "reduce_scatter_axes", slice)?,
        "sharded_to_unreduced" => unreduced = Some(for_each_dimension(op, &mut from, "axes", gather)?),
        "replicated_to_unreduced" => unreduced = Some(mesh.sorted_axes(listed(op, "axes"))?),
        "all_to_all" => exchange(op, &mut from)?,
        "all_reduce" => {
            let kept = from.dimensions.iter().flatten().chain(&from.replicated).copied();
            let reduced = mesh.sorted_axes(listed(op, "reduction_axes"))?;
            mesh.verify_disjoint(kept.chain(reduced.clone()))?;
            mesh.verify_disjoint(to.unreduced.iter().copied().chain(reduced))?;
        }
        _ => {
            let counts = |sharding: &Sharding<'_, 'm>| {
                sharding.dimensions.iter().cloned().map(pieces).collect::<Vec<_>>()
            };
            ensure!(op, counts(&from) == counts(&to), "cannot change the number of shards of a dimension");
            return Ok(());
        }
    }
    for (index, (wanted, given)) in from.dimensions.iter().zip(&to.dimensions).enumerate() {
        ensure!(op, wanted == given, "leaves dimension {index} sharded along {{{}}}", show(wanted));
    }
    let Some(mut all) = unreduced else { return Ok(()) };
    ensure!(op, !all.is_empty() || kind == "sharded_to_unreduced", "needs an axis");
    all.extend(std::mem::take(&mut from.unreduced));
    all.sort_unstable();
    append(&mut from.unreduced, all);
    ensure!(op, from.unreduced == to.unreduced, "leaves {{{}}} unreduced", show(&from.unreduced));
    Ok(())
}

fn show(axes: &Axes<'_>) -> String {
    axes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// Takes axes off the end of a dimension's.
fn gather<'m>(mesh: Mesh<'_, 'm>, axes: &mut Axes<'m>, gathered: &Axes<'m>) -> Result {
    for &axis in gathered.iter().rev() {
        let rest = axes.pop().and_then(|last| last.without(axis));
        axes.extend(rest.ok_or_else(|| {
            mesh.error(format_args!("gathers {axis}, which is not the last axis of its dimension"))
        })?);
    }
    Ok(())
}

fn slice<'m>(_: Mesh<'_, 'm>, axes: &mut Axes<'m>, sliced: &Axes<'m>) -> Result {
    append(axes, sliced.iter().copied());
    Ok(())
}

/// Applies `change` with the axes that an attribute has for each dimension, and gives all of those.
fn for_each_dimension<'m>(
    op: &OpInContext<'m>,
    sharding: &mut Sharding<'_, 'm>,
    attribute: &str,
    change: fn(Mesh<'_, 'm>, &mut Axes<'m>, &Axes<'m>) -> Result,
) -> Result<Axes<'m>> {
    let (lists, mesh, mut all) = (listed(op, attribute), sharding.mesh, Axes::new());
    ensure!(op, lists.len() == sharding.dimensions.len(), "needs a list of axes for each dimension");
    for (references, dimension) in lists.zip(&mut sharding.dimensions) {
        let axes = mesh.axes(list(references, 0))?;
        change(mesh, dimension, &axes)?;
        all.extend(axes);
    }
    mesh.verify_disjoint(all.clone()).map(|()| all)
}

fn exchange<'m>(op: &OpInContext<'m>, sharding: &mut Sharding<'_, 'm>) -> Result {
    let ends = |it: Attr<'m>| [1, 2].map(|index| it.parameter(index).and_then(Attr::as_i64).unwrap_or(-1));
    let (moves, mesh) = (listed(op, "params"), sharding.mesh);
    let pairs: Vec<[i64; 2]> = moves.clone().map(ends).collect();
    let fits = !pairs.is_empty()
        && pairs.is_sorted()
        && are_distinct_axes(pairs.as_flattened(), sharding.dimensions.len());
    ensure!(op, fits, "needs to move axes between distinct dimensions, in the order of their sources");
    for (step, [source, target]) in moves.zip(pairs) {
        let axes = mesh.axes(list(step, 0))?;
        gather(mesh, &mut sharding.dimensions[source as usize], &axes)?;
        slice(mesh, &mut sharding.dimensions[target as usize], &axes)?;
    }
    Ok(())
}
