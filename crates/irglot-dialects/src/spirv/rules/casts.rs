//! Conversions between numbers, and between pointers.

use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use super::memory::target;
use super::{total_bits, verify_same};
use crate::spirv::types::{element, storage_class};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .ops(&[
            "ConvertFToS",
            "ConvertFToU",
            "ConvertSToF",
            "ConvertUToF",
            "FConvert",
            "SConvert",
            "UConvert",
        ])
        .verify(|op| {
            let is_matrix = |name| op.ty(name).is("spirv.coopmatrix");
            ensure!(op, is_matrix("operand") == is_matrix("result"), "converts a matrix only to a matrix");
            let shape = |name| op.env().type_parameter(op.ty(name), "shape").filter(|_| is_matrix(name));
            ensure!(op, shape("operand") == shape("result"), "cannot change the shape of a matrix");
            Ok(())
        });
    hooks.ops(&["FConvert", "SConvert", "UConvert"]).verify(|op| {
        let [from, to] = ["operand", "result"].map(|name| element(op.env(), op.ty(name)).bit_width());
        ensure!(op, from != to, "must change the width of its elements");
        Ok(())
    });
    hooks.op("Bitcast").verify(verify_bitcast);
    hooks
        .op("ConvertPtrToU")
        .verify_in_context(|op, verifier| verify_address(op, verifier, "pointer", "result"));
    hooks
        .op("ConvertUToPtr")
        .verify_in_context(|op, verifier| verify_address(op, verifier, "result", "operand"));
    hooks.op("PtrCastToGeneric").verify(|op| verify_generic_cast(op, "result", "pointer"));
    hooks
        .ops(&["GenericCastToPtr", "GenericCastToPtrExplicit"])
        .verify(|op| verify_generic_cast(op, "pointer", "result"));
}

fn verify_bitcast(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("operand"), op.ty("result"));
    ensure!(op, from != to, "must change the type");
    ensure!(op, from.is("spirv.ptr") == to.is("spirv.ptr"), "casts a pointer only to a pointer");
    ensure!(
        op,
        total_bits(from) == total_bits(to),
        "needs as many bits in {} as in {}",
        op.show(to),
        op.show(from)
    );
    Ok(())
}

fn verify_address<'m>(op: &OpInContext<'m>, _: &Verifier<'m>, pointer: &str, integer: &str) -> Result {
    let is_signless = op.ty(integer).bit_width().is_some_and(|width| op.ty(integer).is_signless(width));
    ensure!(op, is_signless, "needs a signless integer, not {}", op.show(op.ty(integer)));
    let module = op.ancestors().find(|it| it.name() == "spirv.module");
    let is_physical = match module.and_then(|it| op.env().case(it.attr("addressing_model")?)) {
        Some("Logical") => false,
        Some("PhysicalStorageBuffer64") => {
            storage_class(op.env(), op.ty(pointer)) == Some("PhysicalStorageBuffer")
        }
        _ => true,
    };
    ensure!(op, is_physical, "needs a pointer that is physical in its module's addressing model");
    Ok(())
}

fn verify_generic_cast(op: &OpView<'_>, generic: &str, specific: &str) -> Result {
    let class = |name| storage_class(op.env(), op.ty(name));
    ensure!(op, class(generic) == Some("Generic"), "needs its `{generic}` in the storage class `Generic`");
    let is_specific = matches!(class(specific), Some("Workgroup" | "CrossWorkgroup" | "Function"));
    ensure!(op, is_specific, "needs its `{specific}` in `Workgroup`, `CrossWorkgroup` or `Function`");
    verify_same(op, "a pointee", target(op, "result"), target(op, "pointer"))
}
