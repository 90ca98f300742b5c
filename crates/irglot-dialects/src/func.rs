//! The hooks of the `func` dialect.

use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{Result, Verifier};

use crate::common::function;

pub(crate) fn register(hooks: &mut Hooks) {
    function::register(hooks.op("func")).verify_in_context(crate::bufferization::verify_argument_annotations);
    hooks.op("return").verify_in_context(function::verify_return);
    hooks.op("call").verify_symbols(|op, verifier| function::verify_call(op, verifier, "func.func"));
    hooks.op("constant").verify_symbols(verify_constant);
}

fn verify_constant<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(target) = function::resolve(op, verifier, "value", "func.func")? else { return Ok(()) };
    if let Some(actual) = function::type_of(target).filter(|ty| !op.env().doubts_part_of(*ty)) {
        let claimed = op.result(0).ty();
        ensure!(
            op,
            claimed == actual,
            "has the type {}, but its function has {}",
            op.show(claimed),
            op.show(actual)
        );
    }
    Ok(())
}
