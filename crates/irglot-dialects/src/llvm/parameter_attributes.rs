//! The attributes of a function's arguments and result, such as `llvm.noalias`.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{OpInContext, OpView, SignatureAnnotation, ensure};
use irglot_mlir::{Result, Verifier};

use super::types::{self, FunctionType};

const ONLY_FOR_ARGUMENTS: [&str; 15] = [
    "allocalign",
    "allocptr",
    "byval",
    "byref",
    "inalloca",
    "nest",
    "nocapture",
    "nofree",
    "preallocated",
    "readnone",
    "readonly",
    "returned",
    "alignstack",
    "sret",
    "writeonly",
];

#[derive(Clone, Copy)]
enum Value {
    Unit,
    Type,
    Integer,
    Range,
}

#[derive(Clone, Copy)]
enum Subject {
    Any,
    Pointer,
    Integer,
}

/// The value that an attribute needs, and what it can be on.
fn requirements(name: &str) -> Option<(Value, Subject)> {
    Some(match name {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree" | "nonnull" => {
            (Value::Unit, Subject::Pointer)
        }
        "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => {
            (Value::Type, Subject::Pointer)
        }
        "signext" | "zeroext" => (Value::Unit, Subject::Integer),
        "align" | "dereferenceable" | "dereferenceable_or_null" => (Value::Integer, Subject::Pointer),
        "noundef" | "inreg" | "returned" => (Value::Unit, Subject::Any),
        "alignstack" => (Value::Integer, Subject::Any),
        "range" => (Value::Range, Subject::Any),
        _ => return None,
    })
}

pub(super) fn verify<'m>(op: &OpView<'m>, function: &FunctionType<'m>) -> Result {
    for (list, types) in [("arg_attrs", &*function.inputs), ("res_attrs", function.result.as_slice())] {
        for (dictionary, &ty) in op.get(list).and_then(Attr::as_array).into_iter().flatten().zip(types) {
            for (name, value) in dictionary.as_dictionary().into_iter().flatten() {
                if name == "nvvm.grid_constant" && list == "arg_attrs" {
                    verify_grid_constant(op, dictionary, value)?;
                }
                let Some(name) = name.strip_prefix("llvm.") else { continue };
                verify_one(op, name, value, ty, list == "res_attrs")?;
            }
        }
    }
    Ok(())
}

fn verify_one(op: &OpView<'_>, name: &str, value: Attr<'_>, ty: Type<'_>, is_on_result: bool) -> Result {
    ensure!(
        op,
        !is_on_result || !ONLY_FOR_ARGUMENTS.contains(&name),
        "cannot have `llvm.{name}` on its result"
    );
    let Some((kind, subject)) = requirements(name) else { return Ok(()) };
    let (fits, wanted) = match kind {
        Value::Unit => (value.is_unit(), "a unit attribute"),
        Value::Type => (value.as_type().is_some(), "a type"),
        Value::Integer => (value.as_integer().is_some(), "an integer"),
        Value::Range => (value.is("llvm.constant_range"), "a `#llvm.constant_range`"),
    };
    ensure!(op, fits || value.is_unknown(), "needs `llvm.{name}` to be {wanted}");
    let (applies, subject) = match subject {
        Subject::Any => return Ok(()),
        Subject::Pointer => (ty.is("llvm.ptr"), "a pointer"),
        Subject::Integer => (ty.is_integer(), "an integer"),
    };
    let is_foreign = ty.has_unknown_part() || !types::is_compatible(ty);
    ensure!(op, applies || is_foreign, "can have `llvm.{name}` only on {subject}, not on {}", op.show(ty));
    Ok(())
}

fn verify_grid_constant(op: &OpView<'_>, dictionary: Attr<'_>, value: Attr<'_>) -> Result {
    ensure!(op, op.attr("nvvm.kernel").is_some(), "must be a `nvvm.kernel` to have a `nvvm.grid_constant`");
    let is_by_value = dictionary.as_dictionary().is_some_and(|it| it.get("llvm.byval").is_some());
    ensure!(
        op,
        value.is_unit() && is_by_value,
        "needs `nvvm.grid_constant` to be a unit beside `llvm.byval`"
    );
    Ok(())
}

/// Checks an attribute on another function than `llvm.func`.
pub(super) fn verify_elsewhere<'m>(
    op: &OpInContext<'m>,
    _: &Verifier<'m>,
    annotation: &SignatureAnnotation<'m>,
) -> Result {
    let Some((name, ty)) = annotation.name.strip_prefix("llvm.").zip(annotation.ty) else { return Ok(()) };
    verify_one(op, name, annotation.value, ty, annotation.is_on_result)
}
