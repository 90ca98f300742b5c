//! The hooks of the `arm_neon` dialect.

use irglot_ir::Signedness;
use irglot_mlir::engine::{Hooks, ensure};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.type_function("intr.smull.res", |factor| {
        let (width, _) = factor.element()?.as_integer().filter(|&(width, _)| width <= 32)?;
        Some(factor.with_element(factor.context().integer_type_with(width * 2, Signedness::Signless)))
    });
    hooks.type_function("intr.sdot.res", |bytes| {
        let (context, &count) = (bytes.context(), bytes.shape()?.first().filter(|&&count| count >= 4)?);
        Some(context.vector_type(&[count / 4], &[false], context.integer_type_with(32, Signedness::Signless)))
    });
    hooks.op("2d.sdot").verify(|op| {
        let fits = matches!([op.ty("a").shape(), op.ty("b").shape()], [Some([sums]), Some([rows, 4])] if sums == rows);
        ensure!(op, fits, "needs a flat `a`, and a row of four bytes in `b` for each of its elements");
        Ok(())
    });
}
