//! What the rules ask about operands: their elements, their sizes, and the constants that they hold.

use irglot_ir::{Attr, DYNAMIC, Type, Value};
use irglot_mlir::Result;
use irglot_mlir::engine::{OpInContext, OpView, ensure};
use smallvec::SmallVec;

use crate::common::shaped::{shape_of, sizes_agree};

/// The element of a tensor, or the integer that stores a quantized one.
pub(super) fn stored(ty: Type<'_>) -> Type<'_> {
    let element = ty.element_or_self();
    if element.is("quant.uniform") || element.is("quant.any") {
        return element.parameter(0).and_then(Attr::as_type).unwrap_or(element);
    }
    element
}

pub(super) fn has_width(ty: Type<'_>, width: u32) -> bool {
    ty.is_integer() && ty.bit_width() == Some(width)
}

/// Checks that the values in these groups have the elements of the `result`.
pub(super) fn verify_elements(op: &OpView<'_>, groups: &[&str]) -> Result {
    let is_plain = |ty: Type<'_>| ty.bit_width().is_some() || ty.is("quant.uniform");
    let result = op.result(0).ty().element_or_self();
    for &group in groups {
        for element in op.types(group).map(Type::element_or_self) {
            let fits = element == result || !is_plain(element) || !is_plain(result);
            ensure!(
                op,
                fits,
                "gives elements of {}, but its `{group}` has {}",
                op.show(result),
                op.show(element)
            );
        }
    }
    Ok(())
}

/// Checks that two parts are stored in one type.
pub(super) fn verify_storage(op: &OpView<'_>, first: &str, second: &str) -> Result {
    let [a, b] = [first, second].map(|name| stored(op.ty(name)));
    ensure!(op, a == b, "stores its `{first}` in {}, but its `{second}` in {}", op.show(a), op.show(b));
    Ok(())
}

pub(super) fn verify_ranks(op: &OpView<'_>, first: &str, second: &str) -> Result {
    if let Some((a, b)) = op.ty(first).rank().zip(op.ty(second).rank()) {
        ensure!(op, a == b, "has the rank {a} in its `{first}`, but {b} in its `{second}`");
    }
    Ok(())
}

/// Each part comes with a letter for each dimension, as in the specification. Checks that each letter stands for
/// one size, and gives those sizes. `_` is any size.
pub(super) fn unify(op: &OpView<'_>, parts: &[(&str, &str)]) -> Result<impl Fn(char) -> i64 + use<>> {
    let mut known: SmallVec<[(char, i64); 8]> = SmallVec::new();
    for &(part, letters) in parts {
        for (axis, (letter, &size)) in letters.chars().zip(shape_of(op.ty(part))).enumerate() {
            match known.iter().find(|(other, _)| *other == letter) {
                _ if size == DYNAMIC || letter == '_' => {}
                Some(&(_, wanted)) => ensure!(
                    op,
                    size == wanted,
                    "needs the size {wanted} in dimension {axis} of its `{part}`, not {size}"
                ),
                None => known.push((letter, size)),
            }
        }
    }
    Ok(move |letter| known.iter().find(|(other, _)| *other == letter).map_or(DYNAMIC, |&(_, size)| size))
}

/// Checks one size of a part against the one that a rule computes.
pub(super) fn verify_size(op: &OpView<'_>, part: &str, axis: usize, wanted: i128) -> Result {
    let size = shape_of(op.ty(part)).get(axis).copied().unwrap_or(DYNAMIC);
    ensure!(
        op,
        size == DYNAMIC || wanted == size.into(),
        "needs dimension {axis} of its `{part}` to be {wanted}, not {size}"
    );
    Ok(())
}

/// Checks that `axis` is one of `ty`, and gives it.
pub(super) fn verify_axis(op: &OpView<'_>, ty: Type<'_>) -> Result<usize> {
    let axis = op.i64("axis").and_then(|axis| usize::try_from(axis).ok());
    axis.filter(|&axis| ty.rank().is_none_or(|rank| axis < rank.max(1)))
        .ok_or_else(|| op.error(format_args!("needs its `axis` to be a dimension of {}", op.show(ty))))
}

/// Whether two types could have one shape, but for the size of `axis`.
pub(super) fn agree_beside(axis: usize, a: Type<'_>, b: Type<'_>) -> bool {
    a.shape().zip(b.shape()).is_none_or(|(a, b)| {
        a.len() == b.len()
            && a.iter().zip(b).enumerate().all(|(at, (&a, &b))| at == axis || sizes_agree(a, b))
    })
}

/// The value of the constant op that defines an operand.
fn constant<'m>(op: &OpInContext<'m>, operand: &str) -> Option<Attr<'m>> {
    let source = op.optional_value(operand).and_then(Value::defining_op)?;
    source.attr("values").or(source.attr("value")).filter(|_| op.env().has_trait(source, "constant"))
}

/// The first element of a constant operand. A float that is not zero counts as -1.
pub(super) fn scalar(op: &OpInContext<'_>, operand: &str, is_signed: bool) -> Option<i64> {
    let dense = constant(op, operand)?.as_dense()?;
    match dense.floats() {
        Some(mut floats) => Some(-i64::from(floats.next()?.to_f64() != 0.0)),
        None => {
            dense.integers()?.next()?.wrapped(dense.ty().element_or_self().bit_width()?, is_signed).to_i64()
        }
    }
}

/// The number of sizes in a `!tosa.shape`.
pub(super) fn length(shape: Type<'_>) -> i64 {
    shape.parameter(0).and_then(Attr::as_i64).unwrap_or(0)
}

/// The sizes in an operand that a `tosa.const_shape` defines, unless they are more than any tensor has.
pub(super) fn sizes(op: &OpInContext<'_>, operand: &str) -> Option<Vec<i64>> {
    constant(op, operand)?.as_dense().filter(|dense| dense.count() <= 1 << 16)?.to_i64s()
}

/// Checks the type of the zero point of `value`, and that only bytes have one.
pub(super) fn verify_zero_point(op: &OpInContext<'_>, value: &str, point: &str) -> Result {
    if op.ty(value).has_unknown_part() || op.ty(point).has_unknown_part() {
        return Ok(());
    }
    verify_storage(op, value, point)?;
    let is_allowed =
        has_width(op.ty(point).element_or_self(), 8) || scalar(op, point, true).is_none_or(|it| it == 0);
    ensure!(op, is_allowed, "needs its `{point}` to be zero, as it is no 8-bit integer");
    Ok(())
}
