//! The hooks of the `arm_sve` dialect.

use irglot_ir::Type;
use irglot_mlir::engine::Hooks;

/// The lanes of a whole predicate register.
const SVBOOL_LANES: i64 = 16;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.type_function("convert_from_svbool.source", svbool_of);
    hooks.type_function("convert_to_svbool.result", svbool_of);
    crate::llvm::types::register_predicates(hooks);
    hooks.predicate("only_last_scalable", |ty| {
        ty.scalable_dimensions().iter().position(|&it| it).map(|at| at + 1) == ty.rank()
    });
}

/// The mask with its last dimension widened to a whole register.
fn svbool_of(mask: Type<'_>) -> Option<Type<'_>> {
    let mut shape = mask.shape().filter(|_| mask.is_vector())?.to_vec();
    *shape.last_mut()? = SVBOOL_LANES;
    Some(mask.context().vector_type(&shape, mask.scalable_dimensions(), mask.element()?))
}
