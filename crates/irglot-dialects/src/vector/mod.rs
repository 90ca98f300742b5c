//! The hooks of the `vector` dialect.

mod arithmetic;
mod mask;
mod memory;
pub(crate) mod releases;
mod shapes;
mod transfer;

use irglot_ir::{Context, Type};
use irglot_mlir::engine::{Hooks, ensure};

use crate::common::shaped::shape_of;

pub(crate) fn register(hooks: &mut Hooks) {
    arithmetic::register(hooks);
    mask::register(hooks);
    memory::register(hooks);
    shapes::register(hooks);
    transfer::register(hooks);
    hooks.op("print").verify(|op| {
        let is_plain = !op.has("source") && op.case("punctuation").is_none_or(|it| it == "newline");
        ensure!(
            op,
            is_plain || op.get("stringLiteral").is_none(),
            "prints a string without a value or punctuation"
        );
        Ok(())
    });
}

/// A dimension of a vector.
#[derive(Clone, Copy, PartialEq)]
struct Dimension {
    size: i64,
    is_scalable: bool,
}

impl Dimension {
    const ONE: Self = Self { size: 1, is_scalable: false };
}

/// The dimensions of a vector; none for another type.
fn dimensions(ty: Type<'_>) -> Vec<Dimension> {
    let dimension = |(&size, &is_scalable)| Dimension { size, is_scalable };
    shape_of(ty).iter().zip(ty.scalable_dimensions()).map(dimension).collect()
}

fn vector_of<'c>(context: &'c Context, dimensions: &[Dimension], element: Type<'_>) -> Type<'c> {
    let (shape, scalable): (Vec<_>, Vec<_>) = dimensions.iter().map(|it| (it.size, it.is_scalable)).unzip();
    context.vector_type(&shape, &scalable, element)
}

fn vector_or_scalar<'c>(context: &'c Context, dimensions: &[Dimension], element: Type<'c>) -> Type<'c> {
    if dimensions.is_empty() { element } else { vector_of(context, dimensions, element) }
}

/// The bits in the last dimension of a vector, or in a scalar, unless they depend on the target.
fn row_bits(ty: Type<'_>) -> Option<i128> {
    Some(i128::from(ty.element_or_self().bit_width()?) * i128::from(*shape_of(ty).last().unwrap_or(&1)))
}
