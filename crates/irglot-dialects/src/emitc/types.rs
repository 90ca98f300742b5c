//! The types that C has.

use std::collections::HashSet;

use irglot_ir::{Attr, DYNAMIC, Type};
use irglot_mlir::engine::{Hooks, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.predicate("isSupportedEmitCType", is_supported);
    hooks.predicate("isSupportedFloatType", is_float);
    hooks.predicate("isIntegerIndexOrOpaqueType", is_integer_like);
    hooks.ty("array").syntax(parse_array, print_array);
    hooks.ty("lvalue").verify(|lvalue| {
        let is_valid = lvalue.ty("valueType").is_some_and(|ty| is_supported(ty) && !is_array(ty));
        ensure!(lvalue, is_valid, "needs a type that C has, and no array");
        Ok(())
    });
    hooks.ty("opaque").verify(|opaque| {
        let text = opaque.get("value").and_then(Attr::as_bytes).unwrap_or_default();
        ensure!(opaque, !text.is_empty(), "cannot be empty");
        ensure!(opaque, !text.ends_with(b"*"), "cannot be a pointer; that is `!emitc.ptr`");
        Ok(())
    });
    hooks.ty("ptr").verify(|pointer| {
        ensure!(pointer, !pointer.ty("pointee").is_some_and(is_lvalue), "cannot point to an lvalue");
        Ok(())
    });
}

pub(super) fn is_array(ty: Type<'_>) -> bool {
    ty.is("emitc.array")
}

pub(super) fn is_lvalue(ty: Type<'_>) -> bool {
    ty.is("emitc.lvalue")
}

pub(super) fn is_pointer(ty: Type<'_>) -> bool {
    ty.is("emitc.ptr")
}

pub(super) fn is_opaque(ty: Type<'_>) -> bool {
    ty.is("emitc.opaque")
}

pub(super) fn is_pointer_wide(ty: Type<'_>) -> bool {
    matches!(ty.name(), Some("emitc.size_t" | "emitc.ssize_t" | "emitc.ptrdiff_t"))
}

fn is_float(ty: Type<'_>) -> bool {
    ty.as_float().is_some_and(|format| matches!(format.name(), "f16" | "bf16" | "f32" | "f64"))
}

pub(super) fn is_integer_like(ty: Type<'_>) -> bool {
    matches!(ty.as_integer(), Some((1 | 8 | 16 | 32 | 64, _)))
        || ty.is_index()
        || is_pointer_wide(ty)
        || is_opaque(ty)
}

pub(super) fn is_scalar(ty: Type<'_>) -> bool {
    is_integer_like(ty) || is_float(ty) || is_pointer(ty) || ty.is_unknown()
}

/// What an array or an lvalue holds, or what a pointer points to.
pub(super) fn content(ty: Type<'_>) -> Option<Type<'_>> {
    ty.parameter(usize::from(is_array(ty)))?.as_type()
}

pub(super) fn array_shape(ty: Type<'_>) -> Vec<i64> {
    ty.parameter(0).and_then(Attr::as_array).into_iter().flatten().filter_map(Attr::as_i64).collect()
}

/// The type of the attribute that fills a variable of type `ty`.
pub(super) fn initializer_type(ty: Type<'_>) -> Type<'_> {
    match content(ty).filter(|_| is_array(ty)) {
        Some(element) => ty.context().tensor_type(&array_shape(ty), element),
        None => ty,
    }
}

pub(super) fn is_supported(ty: Type<'_>) -> bool {
    let (mut pending, mut seen) = (vec![ty], HashSet::new());
    while let Some(ty) = pending.pop() {
        let members = ty.as_tuple().into_iter().flatten();
        let members: Vec<_> =
            members.chain(ty.element().filter(|_| ty.is_tensor() && ty.has_static_shape())).collect();
        if is_pointer(ty) || is_array(ty) {
            pending.extend(content(ty));
        } else if members.iter().copied().any(is_array)
            || (members.is_empty() && !is_scalar(ty) && ty.as_tuple().is_none())
        {
            return false;
        }
        pending.extend(members.into_iter().filter(|member| seen.insert(member.id())));
    }
    true
}

/// array ::= `<` (size `x`)+ type `>`
fn parse_array<'c>(parser: &mut Parser<'c>, array: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    let (context, shape, element) = (parser.context(), parser.leading_dimensions()?, parser.ty()?);
    ensure!(array, !shape.is_empty() && !shape.contains(&DYNAMIC), "needs one or more static sizes");
    ensure!(array, is_scalar(element), "cannot hold {}", array.show(element));
    array.set("shape", context.array_attr(shape.into_iter().map(|size| context.i64_attr(size))));
    array.set_type("elementType", element);
    parser.expect(">")
}

fn print_array<'m>(printer: &mut Printer<'m>, array: &Parameters<'m>) {
    let shape: Vec<i64> = array.list("shape").filter_map(Attr::as_i64).collect();
    printer.write("<").dimensions(&shape).write("x").types(array.ty("elementType")).write(">");
}
