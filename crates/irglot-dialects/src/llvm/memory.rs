//! Ops that allocate, address, load and store.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};

use super::types::{self, StructForm};

/// Stands for the next operand among the constant indices of `llvm.getelementptr`.
pub(super) const DYNAMIC_INDEX: i64 = i32::MIN as i64;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("alloca").finish(drop_zero_alignment).verify(|op| {
        let fits = op.get("elem_type").and_then(Attr::as_type).is_none_or(types::fits_in_memory);
        ensure!(op, fits, "cannot allocate this target extension type");
        Ok(())
    });
    hooks.directive("GEPIndices", parse_indices, print_indices);
    hooks.op("getelementptr").verify(verify_indices);
    hooks.op("load").verify(|op| verify_access(op, op.ty("res"), "release"));
    hooks.op("store").verify(|op| verify_access(op, op.ty("value"), "acquire"));
    hooks.ops(&["load", "inttoptr"]).verify(|op| {
        ensure!(
            op,
            !op.has("dereferenceable") || op.ty("res").is("llvm.ptr"),
            "gives no pointer to dereference"
        );
        Ok(())
    });
    hooks.op("atomicrmw").verify(verify_update);
    hooks.op("cmpxchg").verify(verify_exchange);
    hooks.type_function("getValAndBoolStructType", |value| {
        Some(types::struct_type(value.context(), [value, value.context().integer_type(1)]))
    });
    hooks.op("fence").verify(|op| {
        let orders = is_ordered(op, "ordering") && op.case("ordering") != Some("monotonic");
        ensure!(op, orders, "must be `acquire`, `release`, `acq_rel` or `seq_cst`");
        Ok(())
    });
    hooks.op("intr.masked.gather").verify(|op| verify_lanes(op, "res"));
    hooks.op("intr.masked.scatter").verify(|op| verify_lanes(op, "value"));
}

fn drop_zero_alignment<'c>(_: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if op.attributes().get("alignment").and_then(Attr::as_i64) == Some(0) {
        op.attributes().remove("alignment");
    }
    Ok(())
}

/// indices ::= (integer | operand) (`,` (integer | operand))*
fn parse_indices<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let indices = parser.comma_separated(|parser| {
        if parser.at_number() {
            return parser.integer_as::<i32>().map(i64::from);
        }
        op.add_operand(arguments[0], parser.operand()?);
        Ok(DYNAMIC_INDEX)
    })?;
    op.set(arguments[1], op.context().dense_array_attr(32, &indices));
    Ok(())
}

fn print_indices<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    let mut values = op.values(arguments[0]);
    printer.commas(op.i64s(arguments[1]), |printer, &index| match index {
        DYNAMIC_INDEX => printer.values(values.next()),
        _ => printer.integer(index),
    });
}

fn verify_indices(op: &OpView<'_>) -> Result {
    let (indices, values) = (op.i64s("rawConstantIndices"), op.values("dynamicIndices").len());
    let dynamic = indices.iter().filter(|&&index| index == DYNAMIC_INDEX).count();
    ensure!(op, dynamic == values, "has {dynamic} dynamic indices, but {values} values for them");
    ensure!(
        op,
        op.case("noWrapFlags") != Some("inbounds_flag"),
        "needs `inbounds` in place of `inbounds_flag`"
    );
    let Some(mut ty) = op.get("elem_type").and_then(Attr::as_type) else { return Ok(()) };
    // The first index steps over the pointer.
    for (position, &index) in indices.iter().enumerate().skip(1) {
        if op.env().doubts(ty) || types::has_form(ty, StructForm::Recursive) {
            break;
        }
        ty = if ty.is("llvm.struct") {
            ensure!(
                op,
                index != DYNAMIC_INDEX,
                "needs a constant as index {position}, which is into a struct"
            );
            let outside = || op.error(format_args!("has index {position} outside {}", op.show(ty)));
            types::member(ty, index).ok_or_else(outside)?
        } else {
            let element = types::as_array(ty).map(|it| it.0).or(ty.element().filter(|_| ty.is_vector()));
            element.ok_or_else(|| op.error(format_args!("cannot index into {}", op.show(ty))))?
        };
    }
    Ok(())
}

fn is_ordered(op: &OpView<'_>, ordering: &str) -> bool {
    !matches!(op.case(ordering), Some("not_atomic" | "unordered"))
}

pub(crate) fn verify_atomic_type(op: &OpView<'_>, ty: Type<'_>) -> Result {
    let is_scalar = ty.is_integer() || ty.is("llvm.ptr") || types::is_float(ty);
    let is_whole = ty.bit_width().is_none_or(|width| width >= 8 && width.is_power_of_two());
    ensure!(op, is_scalar && is_whole, "cannot access {} atomically", op.show(ty));
    Ok(())
}

/// `opposite` is the ordering of accesses in the other direction.
fn verify_access(op: &OpView<'_>, ty: Type<'_>, opposite: &str) -> Result {
    let ordering = op.case("ordering").unwrap_or_default();
    if ordering == "not_atomic" {
        ensure!(op, !op.has("syncscope"), "must be atomic to have a `syncscope`");
        return Ok(());
    }
    verify_atomic_type(op, ty)?;
    ensure!(op, ordering != opposite && ordering != "acq_rel", "cannot have the ordering `{ordering}`");
    ensure!(op, op.has("alignment"), "needs an `alignment` to be atomic");
    Ok(())
}

fn verify_update(op: &OpView<'_>) -> Result {
    let ty = op.ty("val");
    match op.case("bin_op").unwrap_or_default() {
        "xchg" => verify_atomic_type(op, ty)?,
        name if name.starts_with('f') => {
            ensure!(
                op,
                types::is_float(ty.element_or_self()),
                "needs floats for `{name}`, not {}",
                op.show(ty)
            );
        }
        name => {
            let fits = matches!(ty.as_integer(), Some((8 | 16 | 32 | 64, _)));
            ensure!(op, fits, "needs an integer of 8, 16, 32 or 64 bits for `{name}`, not {}", op.show(ty));
        }
    }
    ensure!(op, is_ordered(op, "ordering"), "must be at least `monotonic`");
    Ok(())
}

fn verify_exchange(op: &OpView<'_>) -> Result {
    verify_atomic_type(op, op.ty("val"))?;
    let is_atomic = is_ordered(op, "success_ordering") && is_ordered(op, "failure_ordering");
    ensure!(op, is_atomic, "must be at least `monotonic`");
    let releases = matches!(op.case("failure_ordering"), Some("release" | "acq_rel"));
    ensure!(op, !releases, "cannot release when it fails");
    Ok(())
}

fn verify_lanes(op: &OpView<'_>, values: &str) -> Result {
    let pointers = op.ty("ptrs");
    let wanted = op.ty(values).with_element(pointers.element_or_self());
    ensure!(op, pointers == wanted, "needs {} as its pointers", op.show(wanted));
    Ok(())
}
