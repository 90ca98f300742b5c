//! What other releases of LLVM have differently. None of it is loaded for today's.

mod affine;
mod shaped;
mod standard;
pub(crate) mod syntax;

use irglot_ir::{Attr, Type};
use irglot_mlir::Release;
use irglot_mlir::engine::{Definition, DefinitionError, Draft, DraftValue, Hooks};

/// The dialects whose changes are known well enough that what they refuse is an error in any release.
const TRACKED: [&str; 22] = [
    "affine",
    "arith",
    "bufferization",
    "builtin",
    "cf",
    "chlo",
    "complex",
    "func",
    "gpu",
    "index",
    "linalg",
    "llvm",
    "math",
    "memref",
    "quant",
    "scf",
    "sdy",
    "shape",
    "stablehlo",
    "tensor",
    "tosa",
    "vector",
];

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../definitions/releases/", $name, ".dialect")))),*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "affine" "amdgpu" "amx" "arith" "arm_sme" "arm_sve" "bufferization" "builtin" "cf" "chlo" "complex"
    "dlti" "func" "gpu" "linalg" "llvm" "math" "memref" "nvgpu" "nvvm" "omp" "pdl" "pdl_interp" "quant"
    "rocdl" "scf" "shape" "sparse_tensor" "spirv" "stablehlo" "std" "tensor" "tosa" "transform" "vector"
    "x86vector"
};

/// A built-in dialect as a release has it.
pub(crate) fn as_of(
    release: Release,
    today: Definition,
    hooks: &mut Hooks,
) -> Result<Definition, DefinitionError> {
    if !TRACKED.contains(&today.name()) {
        hooks.only_of_today();
    }
    let file = FILES.iter().find(|(name, _)| *name == today.name()).filter(|_| release != Release::TODAY);
    let Some(&(name, text)) = file else { return Ok(today) };
    register(name, release.number(), hooks);
    today.with_overlay(format!("releases/{name}.dialect"), text)?.at(release.number())
}

fn register(dialect: &str, release: u32, hooks: &mut Hooks) {
    syntax::register(hooks);
    shaped::register(hooks);
    affine::register(hooks);
    hooks.upgrade("YieldOfParent", yield_of_parent);
    match dialect {
        "dlti" if release <= 17 => crate::dlti::register_wider_entries(hooks),
        "gpu" => crate::gpu::releases::register(hooks),
        "linalg" => crate::linalg::releases::register(hooks, release),
        "llvm" => crate::llvm::releases::register(hooks, release),
        "scf" => crate::scf::releases::register(hooks),
        "sparse_tensor" if release <= 17 => crate::sparse_tensor::releases::register(hooks),
        "std" => standard::register(hooks),
        "tosa" => crate::tosa::releases::register(hooks, release),
        "vector" => crate::vector::releases::register(hooks, release),
        _ => {}
    }
}

/// An op that has moved to another dialect ends with that dialect's `yield`.
fn yield_of_parent(op: &mut Draft<'_>) -> Option<()> {
    match op.original().parent()?.name() {
        "gpu.warp_execute_on_lane_0" => op.rename("gpu.yield"),
        "tensor.pad" => op.rename("tensor.yield"),
        _ => {}
    }
    Some(())
}

/// Adds an `arith.constant` of type `index` before the op.
pub(crate) fn index_constant<'m>(op: &mut Draft<'m>, value: i64) -> DraftValue<'m> {
    let index = op.context().index_type();
    op.add_op("arith.constant", &[], &[("value", op.context().integer_attr(value, index))], index)
}

/// The number that stores the case of an attribute such as `#vector.kind<add>`.
pub(crate) fn case_number(attr: Option<Attr<'_>>) -> Option<i64> {
    attr?.parameter(0)?.as_i64()
}

/// The tensor with a memref's shape and elements.
fn tensor_like(memref: Type<'_>) -> Option<Type<'_>> {
    Some(memref.context().tensor_type_with(memref.shape(), memref.element()?, None))
}
