//! What StableHLO and CHLO ask of tensor types. Two types are compatible if one value could have both.

use irglot_ir::{Attr, DYNAMIC, Signedness, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};
use irglot_shapes::{Dim, show};

use crate::quant::Uniform;

/// Registers the constraints and the traits that the two dialects share.
pub(crate) fn register(hooks: &mut Hooks) {
    hooks.predicate("per_tensor", |ty| {
        Uniform::of(ty).is_some_and(|it| is_supported(&it) && it.axis.is_none())
    });
    hooks
        .predicate("per_axis", |ty| Uniform::of(ty).is_some_and(|it| is_supported(&it) && it.axis.is_some()));
    hooks.predicate("isValidQuantizedDimension", |ty| {
        Uniform::of(ty).zip(ty.shape()).is_none_or(|(uniform, shape)| uniform.fits_axis_of(shape))
    });
    hooks.predicate("hasSingleBoundedDimension", |ty| {
        let dynamic: Vec<Dim> = bounded_dims(ty).into_iter().filter(|dim| !dim.is_known()).collect();
        matches!(dynamic[..], [Dim::Bounded(_)])
    });

    hooks.ops_with("CompatibleOperandsAndResultType").verify(|op| {
        verify_alike(op, op.operands().types(), "types", compatible)?;
        verify_alike(op, op.results().types().chain(op.operands().types()), "types", compatible)
    });
    hooks.ops_with("CompatibleOperandsAndResultElementType").verify(|op| {
        let types = op.operands().types().chain(op.results().types());
        verify_alike(op, types, "element types", compatible_elements)
    });
    hooks
        .ops_with("CompatibleOperandsElementType")
        .verify(|op| verify_alike(op, op.operands().types(), "element types", compatible_elements));
}

fn is_supported(uniform: &Uniform<'_>) -> bool {
    let (min, max) = uniform.storage_range;
    uniform.blocks.is_none()
        && matches!(
            uniform.storage.as_integer(),
            Some((2 | 4 | 8 | 16 | 32, Signedness::Signless | Signedness::Unsigned))
        )
        && uniform.zero_points.iter().all(|point| (min..=max).contains(point))
}

/// Checks that every type agrees with the first.
pub(crate) fn verify_alike<'m>(
    op: &OpView<'m>,
    mut types: impl Iterator<Item = Type<'m>>,
    what: &str,
    agree: fn(Type<'m>, Type<'m>) -> bool,
) -> Result {
    let Some(first) = types.next() else { return Ok(()) };
    match types.find(|&ty| !agree(first, ty)) {
        Some(other) => Err(op.error(format_args!(
            "needs compatible {what}, but has {} and {}",
            op.show(first),
            op.show(other)
        ))),
        None => Ok(()),
    }
}

/// The same tensor of real numbers.
pub(crate) fn real_part(ty: Type<'_>) -> Type<'_> {
    ty.element().and_then(Type::as_complex).map_or(ty, |part| ty.with_element(part))
}

/// The dimensions of a ranked type, without regard to bounds.
pub(crate) fn dims(ty: Type<'_>) -> Vec<Dim> {
    ty.shape().unwrap_or_default().iter().map(|&size| dim(size)).collect()
}

fn dim(size: i64) -> Dim {
    if size == DYNAMIC { Dim::Unknown } else { Dim::Known(size) }
}

/// The dimensions of a ranked type, with the bounds in its encoding.
pub(crate) fn bounded_dims(ty: Type<'_>) -> Vec<Dim> {
    let bounds = ty.encoding().filter(|it| it.is("stablehlo.bounds")).and_then(|it| it.parameter(0));
    let mut dims = dims(ty);
    for (dim, &bound) in dims.iter_mut().zip(bounds.and_then(Attr::as_i64s).unwrap_or_default()) {
        if bound != DYNAMIC {
            *dim = Dim::Bounded(bound);
        }
    }
    dims
}

/// Whether a tensor could have both these dimensions. Unlike in HLO, a bound admits any smaller size.
fn compatible_dims(a: &[Dim], b: &[Dim]) -> bool {
    let agree = |pair| match pair {
        (&Dim::Known(a), &Dim::Known(b)) => a == b,
        (&Dim::Known(size), &Dim::Bounded(bound)) | (&Dim::Bounded(bound), &Dim::Known(size)) => {
            size <= bound
        }
        _ => true,
    };
    a.len() == b.len() && a.iter().zip(b).all(agree)
}

/// Whether the shapes are compatible, without regard to bounds.
pub(crate) fn compatible_shapes(a: Type<'_>, b: Type<'_>) -> bool {
    let agree = |(&a, &b): (&i64, &i64)| dim(a).is_compatible(dim(b));
    a.is_shaped() == b.is_shaped()
        && a.shape().zip(b.shape()).is_none_or(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(agree))
}

/// Whether the elements are the same, but for the scales and zero points of quantized ones.
pub(crate) fn compatible_elements<'c>(a: Type<'c>, b: Type<'c>) -> bool {
    let essence =
        |ty| Uniform::of(ty).map(|it| (it.storage, it.storage_range, it.expressed, it.axis.is_some()));
    a.element_or_self() == b.element_or_self() || (essence(a).is_some() && essence(a) == essence(b))
}

pub(crate) fn compatible<'c>(a: Type<'c>, b: Type<'c>) -> bool {
    let is_unranked = |ty: Type<'_>| ty.shape().is_none();
    a == b
        || (a.is_shaped() && b.is_shaped() && compatible_elements(a, b))
            && (is_unranked(a) || is_unranked(b) || compatible_dims(&bounded_dims(a), &bounded_dims(b)))
}

/// The outcome of a shared shape rule, as that of an op's verifier.
pub(crate) fn checked<T>(op: &OpView<'_>, outcome: irglot_shapes::Result<T>) -> Result<T> {
    outcome.map_err(|error| op.error(format_args!("is invalid: {error}")))
}

/// Checks that a result can have the dimensions that a rule gives it.
pub(crate) fn verify_dims(op: &OpView<'_>, result: Type<'_>, wanted: &[Dim]) -> Result {
    ensure!(
        op,
        result.shape().is_none() || compatible_dims(&bounded_dims(result), wanted),
        "gives the dimensions {}, but its result is {}",
        show(wanted),
        op.show(result)
    );
    Ok(())
}

/// Checks that a result has the elements of `like`, which is a tensor or an element type.
pub(crate) fn verify_element<'m>(op: &OpView<'m>, result: Type<'m>, like: Type<'m>) -> Result {
    ensure!(
        op,
        compatible_elements(result, like),
        "gives elements of {}, but its result is {}",
        op.show(like.element_or_self()),
        op.show(result)
    );
    Ok(())
}

/// Checks that the results are compatible with the types that a rule gives them.
pub(crate) fn verify_results<'m>(
    op: &OpView<'m>,
    wanted: impl IntoIterator<Item = Type<'m>, IntoIter: ExactSizeIterator>,
) -> Result {
    let (wanted, count) = (wanted.into_iter(), op.results().len());
    ensure!(
        op,
        wanted.len() == count,
        "gives {}, but has {count}",
        irglot_syntax::counted(wanted.len(), "result")
    );
    for (result, wanted) in op.results().types().zip(wanted) {
        ensure!(
            op,
            compatible(result, wanted),
            "gives {}, but its result is {}",
            op.show(wanted),
            op.show(result)
        );
    }
    Ok(())
}
