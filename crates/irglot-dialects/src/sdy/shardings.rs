//! Whether a sharding fits its mesh and its value.

use irglot_ir::{Attr, Op, Type, Value};
use irglot_mlir::engine::{Hooks, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_syntax::counted;
use smallvec::SmallVec;

use super::meshes::{Axes, Axis, Mesh};
use super::{computations, factors, list};

const SHARDING: &str = "sdy.sharding";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.annotations(verify_annotation);
    hooks.signature_annotations(|op, verifier, annotation| {
        let is_ours = annotation.name == SHARDING && op.name() == "func.func";
        let Some(ty) = annotation.ty.filter(|_| is_ours) else { return Ok(()) };
        ensure!(op, annotation.value.is(SHARDING), "needs a `#{SHARDING}` on an argument or a result");
        verify(annotation.value, Some(ty), op.op(), verifier).map(drop)
    });
    hooks.ops(&["data_flow_edge", "reshard", "sharding_constraint"]).verify_symbols(|op, verifier| {
        op.get("sharding").map_or(Ok(()), |it| verify(it, Some(op.ty("result")), op.op(), verifier).map(drop))
    });
}

fn verify_annotation<'m>(verifier: &Verifier<'m>, op: Op<'m>, name: &str, value: Attr<'m>) -> Result {
    let wanted = match name {
        SHARDING => "sdy.sharding_per_value",
        "sdy.sharding_rule" => "sdy.op_sharding_rule",
        "sdy.propagation_edges" => name,
        _ => return Ok(()),
    };
    match name {
        _ if !value.is(wanted) => {
            Err(verifier.error(op, format_args!("needs a `#{wanted}` as its `{name}`")))
        }
        SHARDING => verify_each(value, op.results().types(), op, verifier),
        "sdy.sharding_rule" => factors::verify(value, op, verifier),
        _ => Ok(()),
    }
}

/// A sharding whose axes were found in its mesh.
pub(super) struct Sharding<'a, 'm> {
    pub mesh: Mesh<'a, 'm>,
    pub dimensions: SmallVec<[Axes<'m>; 4]>,
    pub replicated: Axes<'m>,
    pub unreduced: Axes<'m>,
}

impl<'a, 'm> Sharding<'a, 'm> {
    pub fn of(attr: Attr<'m>, user: Op<'m>, verifier: &'a Verifier<'m>) -> Result<Option<Self>> {
        let Some(mesh) = Mesh::of(attr, user, verifier)? else { return Ok(None) };
        Ok(Some(Self {
            mesh,
            dimensions: list(attr, 1)
                .map(|dimension| mesh.axes(list(dimension, 0)))
                .collect::<Result<_>>()?,
            replicated: mesh.sorted_axes(list(attr, 2))?,
            unreduced: mesh.sorted_axes(list(attr, 3))?,
        }))
    }

    pub fn axes(&self) -> impl Iterator<Item = Axis<'m>> {
        self.dimensions.iter().flatten().chain(&self.replicated).chain(&self.unreduced).copied()
    }
}

/// Checks the sharding of a value of type `ty`, or of an op without results.
pub(super) fn verify<'a, 'm>(
    attr: Attr<'m>,
    ty: Option<Type<'m>>,
    user: Op<'m>,
    verifier: &'a Verifier<'m>,
) -> Result<Option<Sharding<'a, 'm>>> {
    let Some(sharding) = Sharding::of(attr, user, verifier)? else { return Ok(None) };
    let (mesh, given) = (sharding.mesh, sharding.dimensions.len());
    let lone_member = |ty: Type<'m>| ty.as_tuple().filter(|members| members.len() == 1)?.next();
    match ty.filter(|_| !mesh.is_maximal()).map(|ty| lone_member(ty).unwrap_or(ty)) {
        Some(ty) if ty.is_unknown() => {}
        Some(ty) if ty.is_shaped() || ty.as_tuple().is_some() => {
            let shown = || verifier.show_type(ty);
            ensure!(
                mesh,
                ty.rank() == Some(given),
                "has a sharding of {} for `{}`",
                counted(given, "dimension"),
                shown()
            );
        }
        _ => ensure!(
            mesh,
            given == 0 && sharding.axes().next().is_none(),
            "can have no dimensions or axes in the sharding of one device, or of what is no tensor"
        ),
    }
    for dimension in list(attr, 1).filter(|it| it.parameter(2).is_some()) {
        let is_closed = dimension.parameter(1).and_then(Attr::as_bool) == Some(true);
        ensure!(
            mesh,
            !is_closed || !list(dimension, 0).is_empty(),
            "has a priority on a dimension that is closed and empty"
        );
    }
    mesh.verify_disjoint(sharding.axes())?;
    computations::verify_free(sharding.axes().map(|axis| axis.name), user, verifier)?;
    Ok(Some(sharding))
}

/// Checks a `#sdy.sharding_per_value`.
pub(super) fn verify_each<'m>(
    attr: Attr<'m>,
    mut types: impl ExactSizeIterator<Item = Type<'m>>,
    user: Op<'m>,
    verifier: &Verifier<'m>,
) -> Result {
    let (mut shardings, count) = (list(attr, 0), types.len());
    // An op without results may be placed on a device.
    if shardings.len() != count && (shardings.len(), count) != (1, 0) && !user.is_opaque() {
        return Err(verifier.error(
            user,
            format_args!("has {} for {}", counted(shardings.len(), "sharding"), counted(count, "value")),
        ));
    }
    shardings.try_for_each(|sharding| verify(sharding, types.next(), user, verifier).map(drop))
}

/// What is known of the sharding of a value.
pub(super) enum Origin<'m> {
    Sharded(Attr<'m>),
    Unsharded,
    /// It may have one from a loop or an edge.
    Unknown,
}

pub(super) fn origin_of(value: Value<'_>) -> Origin<'_> {
    let owner = value.defining_op().or_else(|| value.argument_of()?.parent_op());
    let Some(owner) = owner.filter(|it| !it.is_opaque()) else { return Origin::Unknown };
    let listed = |name: &str| owner.attr(name).and_then(|all| list(all, 0).get(value.index()));
    let sharding = match (owner.name(), value.defining_op().is_some()) {
        ("func.func", false) => {
            let annotations =
                owner.attr("arg_attrs").and_then(|all| all.as_array()?.get(value.index())?.as_dictionary());
            annotations.and_then(|it| it.get(SHARDING))
        }
        ("sdy.manual_computation" | "sdy.named_computation", true) => listed("out_shardings"),
        ("sdy.named_computation", false) => listed("in_shardings"),
        ("sdy.data_flow_edge" | "sdy.reshard" | "sdy.sharding_constraint", _) => owner.attr("sharding"),
        (_, false) | ("sdy.func_data_flow_edge" | "sdy.propagation_barrier", _) => return Origin::Unknown,
        _ => owner.attr("out_sharding").or_else(|| listed(SHARDING)),
    };
    sharding.map_or(Origin::Unsharded, Origin::Sharded)
}
