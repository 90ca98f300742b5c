//! The hooks of the `nvvm` dialect.

mod conversions;
mod copies;
mod mma;
mod mma_syntax;
mod synchronization;
mod targets;
pub(crate) mod tensor_cores;
mod wmma;

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use crate::llvm::types;

pub(crate) fn register(hooks: &mut Hooks) {
    types::register_predicates(hooks);
    conversions::register(hooks);
    copies::register(hooks);
    mma::register(hooks);
    mma_syntax::register(hooks);
    synchronization::register(hooks);
    targets::register(hooks);
    tensor_cores::register(hooks);
    wmma::register(hooks);
}

/// NVIDIA's address spaces.
mod space {
    pub const GENERIC: i64 = 0;
    pub const GLOBAL: i64 = 1;
    pub const SHARED: i64 = 3;
    pub const CONSTANT: i64 = 4;
    pub const SHARED_CLUSTER: i64 = 7;
}

fn space_of(op: &OpView<'_>, pointer: &str) -> i64 {
    types::address_space(op.ty(pointer)).unwrap_or(space::GENERIC)
}

fn case<'m>(op: &OpView<'m>, attribute: &str) -> &'m str {
    op.case(attribute).unwrap_or_default()
}

/// The `m`, `n` and `k` of the attribute `shape`; zero where it has none.
fn shape_of(op: &OpView<'_>) -> [i64; 3] {
    [0, 1, 2].map(|index| op.get("shape").and_then(|it| it.parameter(index)?.as_i64()).unwrap_or(0))
}

fn verify_case(op: &OpView<'_>, attribute: &str, allowed: &[&str]) -> Result {
    ensure!(
        op,
        allowed.contains(&case(op, attribute)),
        "needs its `{attribute}` to be `{}` here",
        allowed.join("` or `")
    );
    Ok(())
}

fn verify_absent(op: &OpView<'_>, parts: &[&str], reason: &str) -> Result {
    match parts.iter().find(|&&part| op.declares(part) && op.has(part)) {
        Some(part) => Err(op.error(format_args!("cannot have `{part}` {reason}"))),
        None => Ok(()),
    }
}

fn verify_result<'m>(op: &OpView<'m>, wanted: Type<'m>) -> Result {
    ensure!(op, op.ty("res") == wanted, "must give {}, not {}", op.show(wanted), op.show(op.ty("res")));
    Ok(())
}
