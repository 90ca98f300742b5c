//! Constants, and the ops that build composites and take them apart.

use irglot_ir::{Attr, AttrKind, Type};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_syntax::{limits, with_stack};

use super::{lanes, may_come_from, verify_same};
use crate::spirv::structure::members;
use crate::spirv::types::{Composite, element, same, selected};

/// The ops that a `SpecConstantOperation` may wrap.
const SPECIALIZABLE: &str = "UsableInSpecConstantOp";

/// The selector of a shuffle's component that may have any value.
const UNDEFINED_COMPONENT: i64 = -1;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("Constant")
        .verify(|op| op.get("value").map_or(Ok(()), |it| verify_value(op, it, op.ty("constant"))));
    hooks.op("EXT.ConstantCompositeReplicate").verify(verify_replicated_value);
    hooks.op("CompositeConstruct").verify(verify_construction);
    hooks.op("CompositeExtract").verify(|op| verify_selection(op, "component"));
    hooks.op("CompositeInsert").verify(|op| verify_selection(op, "object"));
    hooks.op("VectorShuffle").verify(verify_shuffle);

    hooks.op("SpecConstant").verify_in_context(verify_spec_constant);
    hooks.op("SpecConstantComposite").verify_symbols(verify_spec_composite);
    hooks.op("EXT.SpecConstantCompositeReplicate").verify_symbols(verify_spec_replication);
    hooks.op("SpecConstantOperation").verify_regions(verify_wrapped);
    hooks.op("mlir.referenceof").verify_symbols(|op, verifier| {
        match op.get("spec_const").map(|name| spec_constant_type(op, verifier, name)).transpose()?.flatten() {
            Some(ty) => verify_same(op, "a result", op.ty("reference"), ty),
            None => Ok(()),
        }
    });
}

fn verify_value<'m>(op: &OpView<'m>, value: Attr<'m>, ty: Type<'m>) -> Result {
    // Aliases can make an array too large to walk.
    let is_huge = value.expanded_size() > limits::EXPANSION;
    if is_huge || value.is_unknown() || op.env().doubts(ty) {
        return Ok(());
    }
    match (value.kind(), value.ty()) {
        (AttrKind::Integer { .. } | AttrKind::Float { .. }, Some(own)) => verify_same(op, "a value", own, ty),
        (&AttrKind::Retyped { value: elements, .. }, Some(own)) => {
            let is_splat = op.context().attr(elements).as_dense().is_some_and(|it| it.is_splat());
            ensure!(
                op,
                is_splat || !ty.is("spirv.coopmatrix"),
                "can fill a cooperative matrix only with a splat"
            );
            verify_same(op, "a value", own, ty)
        }
        (AttrKind::Dense { .. } | AttrKind::Sparse { .. }, Some(own)) if own != ty => {
            verify_flattened(op, own, ty)
        }
        (AttrKind::Dense { .. } | AttrKind::Sparse { .. }, _) => Ok(()),
        (AttrKind::Array(_), _) => {
            ensure!(op, ty.is("spirv.array"), "needs a `!spirv.array` for an array, not {}", op.show(ty));
            let member = element(op.env(), ty);
            with_stack(|| members(Some(value)).try_for_each(|it| verify_value(op, it, member)))
        }
        _ => Err(op.error("needs a number, elements or an array as its value")),
    }
}

/// Checks that nested arrays have as many scalars as a tensor, and the same.
fn verify_flattened<'m>(op: &OpView<'m>, tensor: Type<'m>, array: Type<'m>) -> Result {
    ensure!(
        op,
        array.is("spirv.array"),
        "needs {} or an array as its type, not {}",
        op.show(tensor),
        op.show(array)
    );
    let (mut scalar, mut count) = (array, 1u64);
    while let Some(Composite::Uniform(part, Some(length))) =
        Composite::of(scalar).filter(|_| scalar.is("spirv.array"))
    {
        (scalar, count) = (part, count.saturating_mul(length));
    }
    verify_same(op, "elements", tensor.element_or_self(), scalar)?;
    ensure!(op, lanes(tensor) == count, "needs {count} elements, but has {}", lanes(tensor));
    Ok(())
}

fn verify_replicated_value(op: &OpView<'_>) -> Result {
    let Some(value) = op.get("value").filter(|value| !value.is_unknown()) else { return Ok(()) };
    let whole = op.ty("replicated_constant");
    let parts = std::iter::successors(Some(whole), |&ty| Composite::of(ty)?.part(0));
    let fits = parts
        .skip(1)
        .any(|part| verify_value(op, value, part).is_ok() && value.ty().is_none_or(|it| it == part));
    ensure!(op, fits, "needs a value of the type of a part of {}", op.show(whole));
    Ok(())
}

fn verify_construction(op: &OpView<'_>) -> Result {
    let (result, given) = (op.ty("result"), op.operands().len() as u64);
    let Some(composite) = Composite::of(result) else { return Ok(()) };
    // One value fills a cooperative matrix.
    let Some(count) = composite.count().or(result.is("spirv.coopmatrix").then_some(1)) else { return Ok(()) };
    if result.is_vector() && given != count {
        let total = op.operands().types().map(lanes).fold(0, u64::saturating_add);
        ensure!(op, total == count, "needs {count} elements, but its operands have {total}");
        let scalar = result.element_or_self();
        return op
            .operands()
            .types()
            .try_for_each(|ty| verify_same(op, "elements", ty.element_or_self(), scalar));
    }
    ensure!(op, given == count, "needs {count} constituents, but has {given}");
    let pairs = op.operands().types().zip((0..count).filter_map(|index| composite.part(index)));
    pairs.into_iter().try_for_each(|(ty, part)| verify_same(op, "a constituent", ty, part))
}

fn verify_selection(op: &OpView<'_>, name: &str) -> Result {
    let part = selected(op.env(), op.ty("composite"), op.get("indices")).map_err(|fault| op.error(fault))?;
    ensure!(
        op,
        same(op.ty(name), part),
        "selects {}, but its {name} is {}",
        op.show(part),
        op.show(op.ty(name))
    );
    Ok(())
}

fn verify_shuffle(op: &OpView<'_>) -> Result {
    let selectors: Vec<_> = members(op.get("components")).filter_map(Attr::as_i64).collect();
    let count = lanes(op.ty("result"));
    ensure!(
        op,
        selectors.len() as u64 == count,
        "needs a selector for each of {count} components, but has {}",
        selectors.len()
    );
    let sources = op.operands().types().map(lanes).sum::<u64>() as i64;
    match selectors.into_iter().find(|selector| !(UNDEFINED_COMPONENT..sources).contains(selector)) {
        Some(selector) => Err(op.error(format_args!("selects component {selector}, but has only {sources}"))),
        None => Ok(()),
    }
}

fn verify_spec_constant<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    ensure!(
        op,
        op.attr("spec_id").and_then(Attr::as_i64).is_none_or(|id| id >= 0),
        "cannot have a negative `spec_id`"
    );
    let Some(value) = op.get("default_value").filter(|value| !value.is_unknown()) else { return Ok(()) };
    let is_number = value.as_integer().is_some() || value.as_float().is_some();
    let has_width = matches!(value.ty().and_then(Type::bit_width), Some(1 | 8 | 16 | 32 | 64));
    ensure!(op, is_number && has_width, "needs a Boolean, or a number of 8, 16, 32 or 64 bits");
    Ok(())
}

/// The type of the specialization constant called `name`, unless that cannot be known.
pub(super) fn spec_constant_type<'m>(
    op: &OpInContext<'m>,
    verifier: &Verifier<'m>,
    name: Attr<'m>,
) -> Result<Option<Type<'m>>> {
    let Some(target) = verifier.resolve_symbol(op.op(), name)?.filter(|it| !it.is_opaque()) else {
        return Ok(None);
    };
    match target.name() {
        "spirv.SpecConstant" => Ok(target.attr("default_value").and_then(Attr::ty)),
        "spirv.SpecConstantComposite" | "spirv.EXT.SpecConstantCompositeReplicate" => {
            Ok(target.attr("type").and_then(Attr::as_type))
        }
        other => Err(op.error(format_args!("needs a specialization constant, but refers to a `{other}`"))),
    }
}

fn declared_composite<'m>(op: &OpView<'m>) -> Result<Composite<'m>> {
    let ty = op.get("type").and_then(Attr::as_type);
    ty.and_then(Composite::of).ok_or_else(|| op.error("needs a composite type"))
}

fn verify_constituent<'m>(
    op: &OpInContext<'m>,
    verifier: &Verifier<'m>,
    name: Attr<'m>,
    part: Option<Type<'m>>,
) -> Result {
    match spec_constant_type(op, verifier, name)?.zip(part) {
        Some((actual, wanted)) => verify_same(op, "a constituent", actual, wanted),
        None => Ok(()),
    }
}

fn verify_spec_composite<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let (composite, given) = (declared_composite(op)?, members(op.get("constituents")).count() as u64);
    if !matches!(composite, Composite::Unknown) {
        let count =
            composite.count().ok_or_else(|| op.error("needs a type whose number of parts is known"))?;
        ensure!(op, given == count, "needs {count} constituents, but has {given}");
    }
    let mut constituents = (0..).zip(members(op.get("constituents")));
    constituents.try_for_each(|(index, name)| verify_constituent(op, verifier, name, composite.part(index)))
}

fn verify_spec_replication<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let part = declared_composite(op)?.part(0);
    op.get("constituent").map_or(Ok(()), |name| verify_constituent(op, verifier, name, part))
}

fn verify_wrapped<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let ops: Vec<_> = op.body().into_iter().flat_map(|body| body.ops()).take(3).collect();
    let [wrapped, _] = ops[..] else { return Err(op.error("must hold one op and its terminator")) };
    ensure!(op, op.env().has_trait(wrapped, SPECIALIZABLE), "cannot wrap `{}`", wrapped.name());
    let sources = ["spirv.Constant", "spirv.mlir.referenceof", "spirv.SpecConstantOperation"];
    ensure!(
        op,
        wrapped.operands().all(|value| may_come_from(value, &sources)),
        "can compute only with constants"
    );
    Ok(())
}
