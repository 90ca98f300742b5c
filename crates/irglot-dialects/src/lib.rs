//! The MLIR dialects that irglot knows.
//!
//! Each consists of a definition imported from ODS, an overlay written by hand, and a module of hooks. They use
//! only the public API of `irglot-mlir`, as anyone's own dialect would. See `docs/dialects.md`.

pub mod common;

mod acc;
mod affine;
mod amdgpu;
mod amx;
mod arith;
mod arm_neon;
mod arm_sme;
mod arm_sve;
mod r#async;
mod bufferization;
mod builtin;
mod cf;
mod chlo;
mod complex;
mod cost;
mod dlti;
mod emitc;
mod encodings;
mod func;
mod gpu;
mod index;
mod irdl;
mod linalg;
mod llvm;
mod math;
mod memref;
mod ml_program;
mod mpi;
mod newer;
mod nvgpu;
mod nvvm;
mod omp;
mod pdl;
mod pdl_interp;
mod ptr;
mod quant;
mod releases;
mod rocdl;
mod scf;
mod sdy;
mod shape;
mod shard;
mod smt;
mod sparse_tensor;
mod spirv;
mod stablehlo;
mod tensor;
mod tosa;
mod transform;
mod ub;
mod vector;
mod wasmssa;
mod x86vector;
mod xegpu;
mod xevm;

use std::sync::{Arc, LazyLock};

pub use cost::cost;
pub use encodings::encodings;
use irglot_mlir::engine::{DefinedDialect, Definition, DefinitionError, Hooks};
use irglot_mlir::{Registry, Release};
pub use newer::in_place_of_built_in;

/// The name and the text of a definition file.
macro_rules! definition_file {
    ($folder:literal, $name:literal) => {
        (
            concat!($folder, "/", $name, ".dialect"),
            include_str!(concat!("../definitions/", $folder, "/", $name, ".dialect")),
        )
    };
}

/// What a built-in dialect is made of.
struct BuiltIn {
    name: &'static str,
    imported: File,
    additions: File,
    register: fn(&mut Hooks),
}

type File = (&'static str, &'static str);

macro_rules! dialects {
    ($($name:literal => $module:ident,)*) => {
        &[$(BuiltIn {
            name: $name,
            imported: definition_file!("imported", $name),
            additions: definition_file!("additions", $name),
            register: $module::register,
        }),*]
    };
}

const BUILT_IN: &[BuiltIn] = dialects! {
    "acc" => acc,
    "affine" => affine,
    "amdgpu" => amdgpu,
    "amx" => amx,
    "arith" => arith,
    "arm_neon" => arm_neon,
    "arm_sme" => arm_sme,
    "arm_sve" => arm_sve,
    "async" => r#async,
    "bufferization" => bufferization,
    "builtin" => builtin,
    "cf" => cf,
    "chlo" => chlo,
    "complex" => complex,
    "dlti" => dlti,
    "emitc" => emitc,
    "func" => func,
    "gpu" => gpu,
    "index" => index,
    "irdl" => irdl,
    "linalg" => linalg,
    "llvm" => llvm,
    "math" => math,
    "memref" => memref,
    "ml_program" => ml_program,
    "mpi" => mpi,
    "nvgpu" => nvgpu,
    "nvvm" => nvvm,
    "omp" => omp,
    "pdl" => pdl,
    "pdl_interp" => pdl_interp,
    "ptr" => ptr,
    "quant" => quant,
    "rocdl" => rocdl,
    "scf" => scf,
    "sdy" => sdy,
    "shape" => shape,
    "shard" => shard,
    "smt" => smt,
    "sparse_tensor" => sparse_tensor,
    "spirv" => spirv,
    "stablehlo" => stablehlo,
    "tensor" => tensor,
    "tosa" => tosa,
    "transform" => transform,
    "ub" => ub,
    "vector" => vector,
    "wasmssa" => wasmssa,
    "x86vector" => x86vector,
    "xegpu" => xegpu,
    "xevm" => xevm,
};

static DIALECTS: LazyLock<Vec<Arc<DefinedDialect>>> =
    LazyLock::new(|| BUILT_IN.iter().map(|it| Arc::new(DefinedDialect::lazy(it.name, load))).collect());

impl BuiltIn {
    fn named(name: &str) -> Option<&'static Self> {
        BUILT_IN.iter().find(|it| it.name == name)
    }

    fn imported(&self) -> Result<Definition, DefinitionError> {
        Definition::read(self.imported.0, self.imported.1)
    }

    fn definition(&self) -> Result<Definition, DefinitionError> {
        self.imported()?.with_overlay(self.additions.0, self.additions.1)
    }

    fn hooks(&self) -> Hooks {
        let mut hooks = Hooks::new();
        hooks.closed(true);
        common::register(&mut hooks);
        (self.register)(&mut hooks);
        hooks
    }
}

fn is_built_in(name: &str) -> bool {
    BuiltIn::named(name).is_some()
}

/// A dialect that is not among today's has only what its releases give it.
fn load(name: &str, release: Release) -> (Definition, Hooks) {
    let (today, mut hooks) = match BuiltIn::named(name) {
        Some(built_in) => (built_in.definition(), built_in.hooks()),
        None => (Definition::read("former.dialect", format!("notation 1\ndialect {name}")), Hooks::new()),
    };
    let definition = today.and_then(|it| releases::as_of(release, it, &mut hooks));
    (definition.unwrap_or_else(|error| panic!("a built-in definition is faulty: {error}")), hooks)
}

/// The built-in dialects, sorted by name. Each is loaded when it is first used.
pub fn dialects() -> &'static [Arc<DefinedDialect>] {
    &DIALECTS
}

/// A registry of all built-in dialects.
pub fn registry() -> Registry {
    let mut registry = Registry::new();
    for dialect in dialects() {
        registry.add(dialect.clone());
    }
    registry.add_former(
        Release::new(14).expect("irglot reads LLVM 14"),
        Arc::new(DefinedDialect::lazy("std", load)),
    );
    registry
}
