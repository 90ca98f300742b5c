//! The hooks of the `linalg` dialect.

mod body;
pub(crate) mod maps;
mod named;
mod relayout;
pub(crate) mod releases;
mod rules;
mod syntax;

use irglot_ir::Type;
use irglot_mlir::TypedValues;
use irglot_mlir::engine::{Hooks, OpView};

/// Where upstream keeps the maps of a named op. Only the generic form shows it.
const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(hooks);
    rules::register(hooks);
    relayout::register(hooks);
    hooks.annotations(|verifier, op, name, _| match name {
        MEMOIZED_MAPS => Ok(()),
        _ => Err(verifier.error(op, format_args!("has `{name}`, which `linalg` does not define"))),
    });
}

/// The name of an op without its dialect.
fn mnemonic(name: &str) -> &str {
    name.strip_prefix("linalg.").unwrap_or(name)
}

/// What a body sees of an operand. To `linalg`, a vector is a scalar.
fn scalar_of(ty: Type<'_>) -> Type<'_> {
    if ty.is_vector() { ty } else { ty.element_or_self() }
}

/// The dimensions that an operand's map indexes.
fn indexed_shape(ty: Type<'_>) -> &[i64] {
    ty.shape().filter(|_| !ty.is_vector()).unwrap_or_default()
}

/// The inputs and the outputs of a structured op.
fn split_operands<'m>(op: &OpView<'m>) -> (TypedValues<'m>, TypedValues<'m>) {
    let count = op.operands().len();
    let inputs = match op.properties().get("operandSegmentSizes").and_then(|it| it.as_i64s()) {
        Some(&[inputs, _]) => usize::try_from(inputs).unwrap_or_default().min(count),
        _ if op.name() == "linalg.reduce" => count / 2,
        _ => count.saturating_sub(1),
    };
    (op.operands().slice(0..inputs), op.operands().slice(inputs..count))
}
