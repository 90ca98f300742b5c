//! What the entries of a module's data layout may be.

use irglot_ir::{Attr, Op, Type};
use irglot_mlir::{Result, Verifier};

use super::entries;

const KEYS: [&str; 9] = [
    "dlti.endianness",
    "dlti.alloca_memory_space",
    "dlti.default_memory_space",
    "dlti.global_memory_space",
    "dlti.program_memory_space",
    "dlti.stack_alignment",
    "dlti.function_pointer_alignment",
    "dlti.legal_int_widths",
    "dlti.mangling_mode",
];

pub(super) fn verify_annotation<'m>(
    verifier: &Verifier<'m>,
    op: Op<'m>,
    name: &str,
    value: Attr<'m>,
) -> Result {
    if !matches!(name, "dlti.dl_spec" | "dlti.map" | "dlti.target_system_spec") {
        return Err(verifier.error(op, format_args!("has `{name}`, which `dlti` does not define")));
    }
    if !value.is(name) && !value.is_unknown() {
        return Err(verifier.error(op, format_args!("needs a `#{name}` as its `{name}`")));
    }
    if name != "dlti.dl_spec" || !matches!(op.name(), "builtin.module" | "gpu.module") {
        return Ok(());
    }
    for (key, value) in entries(value.parameter(0)) {
        let fault = match key.as_type() {
            Some(ty) => fault_for_type(ty, value),
            None if contradicts_enclosing(op, key, value) => Some("differs from that of a module around it"),
            None => fault_for_name(key.as_str().unwrap_or_default(), value),
        };
        if let Some(fault) = fault {
            return Err(
                verifier.error(op, format_args!("has a layout for {} that {fault}", verifier.show_attr(key)))
            );
        }
    }
    Ok(())
}

fn contradicts_enclosing<'m>(op: Op<'m>, key: Attr<'m>, value: Attr<'m>) -> bool {
    let layouts = op.ancestors().filter_map(|it| it.attr("dlti.dl_spec"));
    layouts.flat_map(|layout| entries(layout.parameter(0))).any(|outer| outer.0 == key && outer.1 != value)
}

fn fault_for_name(name: &str, value: Attr<'_>) -> Option<&'static str> {
    match name {
        "dlti.endianness" if !matches!(value.as_str(), Some("big" | "little")) => {
            Some("is not \"big\" or \"little\"")
        }
        _ if name.starts_with("dlti.") && !KEYS.contains(&name) => Some("`dlti` does not define"),
        _ => None,
    }
}

fn fault_for_type(ty: Type<'_>, value: Attr<'_>) -> Option<&'static str> {
    match ty.name() {
        None if ty.is_unknown() => None,
        None if ty.is_index() => value.as_integer().is_none().then_some("is no integer"),
        None if ty.bit_width().is_some() => fault_in_alignments(value, 0),
        None => Some("only scalars can have"),
        Some("llvm.ptr") => fault_in_alignments(value, 1),
        Some("llvm.struct") if crate::llvm::types::members(ty).is_some_and(|it| !it.is_empty()) => {
            Some("only the empty struct can have")
        }
        Some("llvm.struct") => fault_in_alignments(value, 0),
        Some(_) => None,
    }
}

/// The required alignment is at `first`, and the preferred one follows. A pointer has its size before them,
/// and may have the width of its indices after.
fn fault_in_alignments(value: Attr<'_>, first: usize) -> Option<&'static str> {
    let counts = if first == 0 { 1..=2 } else { 3..=4 };
    let dense = value
        .as_dense()
        .filter(|it| it.ty().element_or_self().is_signless(64) && counts.contains(&it.count()));
    let Some(numbers) = dense.and_then(|it| it.to_i64s()) else {
        return Some(if first == 0 {
            "is not 1 or 2 elements of `i64`"
        } else {
            "is not 3 or 4 elements of `i64`"
        });
    };
    matches!(numbers[first..], [required, preferred, ..] if preferred.cast_unsigned() < required.cast_unsigned())
        .then_some("prefers less alignment than it requires")
}
