//! The hooks of the `ptr` dialect.

use irglot_ir::{Attr, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use crate::common::big_integer;
use crate::common::shaped::verify_type;

pub(crate) fn register(hooks: &mut Hooks) {
    big_integer::register(hooks);
    hooks.attribute("spec").verify(|spec| {
        for name in ["size", "abi", "preferred", "index"] {
            ensure!(
                spec,
                spec.i64(name).is_none_or(|bits| bits % 8 == 0),
                "needs its `{name}` to be whole bytes"
            );
        }
        ensure!(
            spec,
            spec.i64("abi") <= spec.i64("preferred"),
            "cannot prefer less alignment than its `abi`"
        );
        Ok(())
    });
    hooks.op("ptr_add").verify(verify_add).infer(|op| {
        let types = op.ty("base").zip(op.ty("offset"));
        op.add_types("result", types.map(|(base, offset)| sum_type(base, offset)));
        Ok(())
    });
    hooks.ops(&["from_ptr", "to_ptr"]).verify(verify_conversion);
    hooks.ops(&["load", "store", "gather", "scatter", "masked_load", "masked_store"]).verify(|op| {
        let alignment = op.get("alignment").and_then(|optional| optional.as_array()?.next()?.as_i64());
        let is_valid = alignment.is_none_or(|bytes| bytes > 0 && bytes.count_ones() == 1);
        ensure!(op, is_valid, "needs an alignment that is a power of two");
        Ok(())
    });
    hooks.op("load").verify(|op| verify_ordering(op, "release"));
    hooks.op("store").verify(|op| verify_ordering(op, "acquire"));
    hooks.ops(&["load", "store", "gather", "scatter", "masked_load", "masked_store"]).verify(verify_space);
    hooks.ops(&["gather", "scatter"]).verify(|op| {
        let value = op.ty(if op.declares("value") { "value" } else { "result" });
        ensure!(
            op,
            value.with_element(op.ty("ptrs").element_or_self()) == op.ty("ptrs"),
            "needs a pointer for each element, in a container of the same kind"
        );
        Ok(())
    });
}

fn sum_type<'c>(base: Type<'c>, offset: Type<'c>) -> Type<'c> {
    if base.is_shaped() { base } else { offset.with_element(base) }
}

fn verify_add(op: &OpView<'_>) -> Result {
    let (base, offset) = (op.ty("base"), op.ty("offset"));
    let agree = base.shape().zip(offset.shape()).is_none_or(|(base, offset)| base == offset);
    ensure!(op, agree, "needs its base and its offset to have one shape");
    verify_type(op, "result", op.ty("result"), sum_type(base, offset))
}

fn memory_space(ty: Type<'_>) -> Option<Attr<'_>> {
    if ty.is_memref() { ty.memory_space() } else { ty.parameter(0) }
}

fn verify_conversion(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("ptr"), op.ty("result"));
    ensure!(op, !(from.is("ptr.ptr") && to.is("ptr.ptr")), "cannot convert between two `!ptr.ptr`");
    ensure!(op, memory_space(from) == memory_space(to), "cannot leave the memory space of {}", op.show(from));
    Ok(())
}

fn verify_ordering(op: &OpView<'_>, meaningless: &str) -> Result {
    let ordering = op.case("ordering").unwrap_or("not_atomic");
    ensure!(op, ordering != meaningless && ordering != "acq_rel", "cannot have the ordering `{ordering}`");
    if ordering == "not_atomic" {
        ensure!(op, !op.has("syncscope"), "is not atomic, so it cannot have a `syncscope`");
    } else {
        ensure!(op, op.has("alignment"), "is atomic, so it needs an alignment");
    }
    Ok(())
}

/// The address spaces of LLVM hold only its own types.
fn verify_space(op: &OpView<'_>) -> Result {
    let pointer = op.ty(if op.declares("ptrs") { "ptrs" } else { "ptr" }).element_or_self();
    let is_of_llvm =
        memory_space(pointer).is_some_and(|it| it.is("llvm.address_space") || it.is("nvvm.memory_space"));
    let value = op.ty(if op.declares("value") { "value" } else { "result" });
    if !is_of_llvm {
        return Ok(());
    }
    ensure!(
        op,
        crate::llvm::types::is_loadable(value),
        "cannot keep {} in an address space of LLVM",
        op.show(value)
    );
    if op.declares("ordering") && op.has("ordering") && !value.is("ptr.ptr") {
        return crate::llvm::memory::verify_atomic_type(op, value);
    }
    Ok(())
}
