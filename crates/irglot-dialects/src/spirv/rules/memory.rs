//! Variables, pointers, accesses and their ordering.

use irglot_ir::{Attr, Type, Value};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use super::module::holds_physical_pointer;
use super::{constant, may_come_from, verify_same};
use crate::common::function;
use crate::spirv::attributes::has_flag;
use crate::spirv::memory::{ACCESS, Access, SOURCE_ACCESS};
use crate::spirv::types::{Composite, pointee, storage_class};

const ORDERINGS: [&str; 4] = ["Acquire", "Release", "AcquireRelease", "SequentiallyConsistent"];
const ATOMIC_UPDATES: &[&str] = &[
    "AtomicAnd",
    "AtomicIAdd",
    "AtomicIDecrement",
    "AtomicIIncrement",
    "AtomicISub",
    "AtomicOr",
    "AtomicSMax",
    "AtomicSMin",
    "AtomicUMax",
    "AtomicUMin",
    "AtomicXor",
    "EXT.AtomicFAdd",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("Variable").verify_in_context(verify_variable);
    hooks.op("GlobalVariable").verify(verify_global).verify_symbols(verify_initializer);
    hooks.op("mlir.addressof").verify_symbols(|op, verifier| {
        let variable = function::resolve(op, verifier, "variable", "spirv.GlobalVariable")?;
        match variable.and_then(|it| it.attr("type")?.as_type()) {
            Some(ty) => verify_same(op, "a result", op.ty("pointer"), ty),
            None => Ok(()),
        }
    });
    hooks.ops(&["AccessChain", "InBoundsPtrAccessChain", "PtrAccessChain"]).verify_in_context(verify_chain);
    hooks.ops(&["Load", "Store"]).verify(|op| {
        verify_same(op, "a value", op.ty("value"), target(op, "ptr"))?;
        verify_access(op, ACCESS)
    });
    hooks
        .ops(&["INTEL.SubgroupBlockRead", "INTEL.SubgroupBlockWrite"])
        .verify(|op| verify_same(op, "elements", op.ty("value").element_or_self(), target(op, "ptr")));
    hooks.op("CopyMemory").verify(|op| {
        verify_same(op, "a source", target(op, "source"), target(op, "target"))?;
        [ACCESS, SOURCE_ACCESS].into_iter().try_for_each(|access| verify_access(op, access))
    });
    hooks.op("KHR.CooperativeMatrixLoad").verify(|op| verify_matrix_access(op, "MakePointerAvailable"));
    hooks.op("KHR.CooperativeMatrixStore").verify(|op| verify_matrix_access(op, "MakePointerVisible"));

    hooks.ops(ATOMIC_UPDATES).verify(|op| verify_ordering(op, "semantics"));
    hooks.ops(&["ControlBarrier", "MemoryBarrier"]).verify(|op| verify_ordering(op, "memory_semantics"));
    hooks.op("EXT.EmitMeshTasks").verify(|op| {
        let is_payload = |ty| storage_class(op.env(), ty) == Some("TaskPayloadWorkgroupEXT");
        ensure!(op, op.types("payload").all(is_payload), "needs a payload in `TaskPayloadWorkgroupEXT`");
        Ok(())
    });
}

/// What an operand or a result that is a pointer points to.
pub(super) fn target<'m>(op: &OpView<'m>, pointer: &str) -> Type<'m> {
    pointee(op.ty(pointer)).unwrap_or_else(|| op.context().unknown_type())
}

fn verify_variable<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let classes = [op.case("storage_class"), storage_class(op.env(), op.ty("pointer"))];
    ensure!(
        op,
        classes == [Some("Function"); 2],
        "needs the storage class `Function`; others are for global variables"
    );
    let is_constant =
        |value| may_come_from(value, &["spirv.Constant", "spirv.mlir.referenceof", "spirv.mlir.addressof"]);
    ensure!(op, op.operands().all(is_constant), "needs a constant or a global variable as its initializer");
    if let Some(name) =
        ["descriptor_set", "binding", "built_in"].into_iter().find(|name| op.attr(name).is_some())
    {
        return Err(op.error(format_args!("cannot have `{name}`, which is for global variables")));
    }
    let is_decorated = op.attr("aliased_pointer").is_some() != op.attr("restrict_pointer").is_some();
    ensure!(
        op,
        is_decorated || !holds_physical_pointer(op, target(op, "pointer")),
        "holds a pointer to a physical buffer, so it needs either `aliased_pointer` or `restrict_pointer`"
    );
    Ok(())
}

fn verify_global(op: &OpView<'_>) -> Result {
    let Some(ty) = op.get("type").and_then(Attr::as_type).filter(|&ty| !op.env().doubts(ty)) else {
        return Ok(());
    };
    match storage_class(op.env(), ty) {
        None => Err(op.error(format_args!("needs a pointer, not {}", op.show(ty)))),
        Some(class @ ("Generic" | "Function")) => {
            Err(op.error(format_args!("cannot have the storage class `{class}`")))
        }
        _ => Ok(()),
    }
}

fn verify_initializer<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    match op.get("initializer") {
        Some(name) => super::composites::spec_constant_type(op, verifier, name).map(drop),
        None => Ok(()),
    }
}

fn verify_chain<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let mut ty = target(op, "base_ptr");
    for index in op.values("indices") {
        match part_at(op, ty, index)? {
            Some(part) => ty = part,
            None => return Ok(()),
        }
    }
    let (base, result) = (op.ty("base_ptr"), op.result(0).ty());
    let wanted =
        op.context().dialect_type("spirv.ptr", [Some(op.context().type_attr(ty)), base.parameter(1)]);
    verify_same(op, "a result", result, wanted)
}

/// The part of a composite that a value selects, unless that cannot be known.
fn part_at<'m>(op: &OpView<'m>, ty: Type<'m>, index: Value<'m>) -> Result<Option<Type<'m>>> {
    match (Composite::of(ty), constant(index)) {
        (None, _) => Err(op.error(format_args!("cannot index {}, which is no composite", op.show(ty)))),
        (Some(Composite::Uniform(part, _)), _) => Ok(Some(part)),
        (Some(members @ Composite::Struct(_)), Some(number)) => {
            let part = u64::try_from(number).ok().and_then(|number| members.part(number));
            ensure!(op, part.is_some(), "takes member {number} of {}, which has none", op.show(ty));
            Ok(part)
        }
        (Some(Composite::Struct(_)), None) if !may_come_from(index, &[]) => {
            Err(op.error("needs a `spirv.Constant` to select a member of a struct"))
        }
        _ => Ok(None),
    }
}

fn verify_access(op: &OpView<'_>, [flags, alignment]: Access) -> Result {
    let is_aligned = has_flag(op, flags, "Aligned");
    ensure!(
        op,
        is_aligned == op.has(alignment),
        "needs an `{alignment}` exactly if its `{flags}` is `Aligned`"
    );
    Ok(())
}

fn verify_matrix_access(op: &OpView<'_>, forbidden: &str) -> Result {
    let ty = target(op, "pointer");
    let is_plain = ty.is_vector() || ty.bit_width().is_some() || op.env().doubts(ty);
    ensure!(op, is_plain, "needs a pointer to a scalar or a vector, not to {}", op.show(ty));
    ensure!(op, !has_flag(op, "memory_operand", forbidden), "cannot have the memory operand `{forbidden}`");
    verify_access(op, ["memory_operand", "alignment"])
}

fn verify_ordering(op: &OpView<'_>, semantics: &str) -> Result {
    let count = ORDERINGS.into_iter().filter(|ordering| has_flag(op, semantics, ordering)).count();
    ensure!(op, count <= 1, "can have only one of `{}`", ORDERINGS.join("`, `"));
    Ok(())
}
