//! Which attribute is a value of which type.

use irglot_ir::{Attr, AttrKind, Attrs, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::types;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("mlir.constant").verify(verify_constant);
    hooks.op("mlir.zero").verify(|op| {
        ensure!(
            op,
            types::has_zero(op.ty("res")),
            "cannot make a {}, which has no zero",
            op.show(op.ty("res"))
        );
        Ok(())
    });
}

/// The array of bytes that a string fills.
pub(super) fn string_type(value: Attr<'_>) -> Option<Type<'_>> {
    Some(types::array_type(value.context().integer_type(8), value.as_bytes()?.len()))
}

pub(super) fn is_zero(value: Attr<'_>) -> bool {
    let mut pending = vec![value];
    while let Some(part) = pending.pop() {
        let is_zero = match part.kind() {
            AttrKind::Integer { value, .. } => value.is_zero(),
            AttrKind::Float { value, .. } => value.to_f64() == 0.0,
            AttrKind::Dense { .. } => part.as_dense().is_some_and(|dense| match dense.floats() {
                Some(mut floats) => floats.all(|it| it.to_f64() == 0.0),
                None => dense.bytes().iter().all(|&byte| byte == 0),
            }),
            AttrKind::Array(_) | AttrKind::Sparse { .. } | AttrKind::Resource { .. } => true,
            _ => part.is_unknown(),
        };
        if !is_zero {
            return false;
        }
        pending.extend(part.as_array().into_iter().flatten());
    }
    true
}

/// The scalars in arrays and vectors of any depth.
struct Flattened<'c> {
    element: Type<'c>,
    count: u64,
    is_scalable: bool,
}

fn flatten(ty: Type<'_>) -> Flattened<'_> {
    let (mut element, mut count) = (ty, 1_u64);
    while let Some((inner, length)) = types::as_array(element) {
        (element, count) = (inner, count.saturating_mul(length));
    }
    count = count.saturating_mul(element.element_count().unwrap_or(1));
    Flattened { element: element.element_or_self(), count, is_scalable: element.is_scalable() }
}

fn verify_constant(op: &OpView<'_>) -> Result {
    let (ty, Some(value)) = (op.ty("res"), op.get("value")) else { return Ok(()) };
    if ty.has_unknown_part() || value.has_unknown_part() {
        return Ok(());
    }
    if let Some(wanted) = string_type(value) {
        ensure!(op, ty == wanted, "needs the type {} for its string", op.show(wanted));
        return Ok(());
    }
    if let Some(members) = types::members(ty) {
        return verify_struct(op, value, &members);
    }
    ensure!(op, !ty.is("llvm.target"), "cannot make a value of a target's type");
    match (value.kind(), value.ty(), value.as_array()) {
        (AttrKind::Integer { .. }, ..) => {
            ensure!(op, ty.is_integer(), "needs an integer type for its integer")
        }
        (AttrKind::Float { .. }, Some(written), _) => verify_float(op, written, flatten(ty).element)?,
        (_, Some(written), _) if written.is_shaped() => verify_elements(op, value, written, ty)?,
        (.., Some(items)) => verify_struct_array(op, items, ty)?,
        _ => return Err(op.error("takes an integer, a float, a string, elements or an array")),
    }
    Ok(())
}

/// A float may be stored in an integer of its width.
fn verify_float<'m>(op: &OpView<'m>, written: Type<'m>, stored: Type<'m>) -> Result {
    let fits =
        if stored.is_integer() { stored.bit_width() == written.bit_width() } else { stored == written };
    ensure!(
        op,
        fits || stored.bit_width().is_none(),
        "cannot store {} in {}",
        op.show(written),
        op.show(stored)
    );
    Ok(())
}

fn verify_elements<'m>(op: &OpView<'m>, value: Attr<'m>, written: Type<'m>, ty: Type<'m>) -> Result {
    let stored = flatten(ty);
    if stored.is_scalable {
        ensure!(
            op,
            value.as_dense().is_some_and(|it| it.is_splat()),
            "can fill a scalable vector only with a splat"
        );
        return Ok(());
    }
    ensure!(op, ty.is_vector() || ty.is("llvm.array"), "needs a vector or an array for its elements");
    let count = written.element_count().unwrap_or(u64::MAX);
    ensure!(op, count == stored.count, "has {count} elements, but its type has {}", stored.count);
    let element = written.element_or_self();
    ensure!(
        op,
        !element.is_integer() || stored.element.is_integer(),
        "needs a type of integers for its integers"
    );
    if element.is_float() { verify_float(op, element, stored.element) } else { Ok(()) }
}

fn verify_struct<'m>(op: &OpView<'m>, value: Attr<'m>, members: &[Type<'m>]) -> Result {
    let Some(items) = value.as_array().filter(|items| items.len() == members.len()) else {
        return Err(op.error(format_args!("needs an array of {} for its struct", members.len())));
    };
    for (index, (item, &member)) in items.zip(members).enumerate() {
        ensure!(op, member.bit_width().is_some(), "can fill a struct only with integers and floats");
        let is_number = item.as_integer().is_some() || item.as_float().is_some();
        ensure!(op, is_number && item.ty() == Some(member), "needs a {} for member {index}", op.show(member));
    }
    Ok(())
}

/// An array attribute fills arrays, of any depth, of structs.
fn verify_struct_array<'m>(op: &OpView<'m>, items: Attrs<'m>, ty: Type<'m>) -> Result {
    ensure!(op, ty.is("llvm.array"), "needs an array or a struct for its array attribute");
    let mut pending = vec![(items, ty)];
    while let Some((items, ty)) = pending.pop() {
        let array = types::as_array(ty);
        let length = array.map_or_else(|| types::members(ty).map_or(0, |it| it.len() as u64), |it| it.1);
        ensure!(op, items.len() as u64 == length, "has {} values for {}", items.len(), op.show(ty));
        let Some((element, _)) = array else { continue };
        ensure!(
            op,
            types::is_one_of(element, &["array", "struct"]),
            "can fill only arrays of structs from an array"
        );
        for item in items.filter(|it| !it.is("llvm.zero") && !it.is("llvm.undef")) {
            let wrong = || op.error(format_args!("needs an array, zero or undef for {}", op.show(element)));
            pending.push((item.as_array().ok_or_else(wrong)?, element));
        }
    }
    Ok(())
}
