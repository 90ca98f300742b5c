//! The hooks of the `x86vector` dialect.

use irglot_ir::{Signedness, Type};
use irglot_mlir::engine::{Hooks, ensure};
use irglot_syntax::FloatFormat;

pub(crate) fn register(hooks: &mut Hooks) {
    for mask in ["avx512.mask.compress.k", "avx512.vp2intersect.k1", "avx512.vp2intersect.k2"] {
        hooks.type_function(mask, |ty| widened(ty, 1, integer(ty, 1)));
    }
    for bits in ["avx512.mask.rndscale.imm", "avx512.mask.scalef.k"] {
        hooks.type_function(bits, |ty| Some(integer(ty, lanes(ty)?.into())));
    }
    hooks.type_function("avx.dot.i8.a", |ty| widened(ty, 4, integer(ty, 8)));
    hooks.type_function("avx512.dot.a", |ty| widened(ty, 2, ty.context().float_type(FloatFormat::BF16)));
    hooks.op("avx512.mask.compress").verify(|op| {
        ensure!(op, !(op.has("src") && op.has("constant_src")), "cannot have both `src` and `constant_src`");
        Ok(())
    });
}

/// The first size of a vector, unless it is far beyond any register.
fn lanes(vector: Type<'_>) -> Option<u16> {
    u16::try_from(*vector.shape().filter(|_| vector.is_vector())?.first()?).ok()
}

/// An integer type in the context of `other`.
fn integer(other: Type<'_>, width: u32) -> Type<'_> {
    other.context().integer_type_with(width, Signedness::Signless)
}

/// A vector of `element` with `factor` times the lanes of `vector`.
fn widened<'c>(vector: Type<'c>, factor: i64, element: Type<'c>) -> Option<Type<'c>> {
    Some(vector.context().vector_type(&[i64::from(lanes(vector)?) * factor], &[false], element))
}
