//! Arithmetic on scalars and vectors.

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::{lanes, total_bits, verify_same};
use crate::spirv::types::Composite;
use crate::spirv::values::EXTENDED;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(EXTENDED).verify(|op| {
        let operand = op.ty("operand1");
        let mut others = halves(op)?.into_iter().chain([op.ty("operand2")]);
        others.try_for_each(|ty| verify_same(op, "operands and members", ty, operand))
    });
    hooks.op("GL.FrexpStruct").verify(|op| {
        let ([significand, exponent], operand) = (halves(op)?, op.ty("operand"));
        verify_same(op, "a significand", significand, operand)?;
        let scalar = exponent.element_or_self();
        ensure!(
            op,
            scalar.is_integer() && scalar.bit_width() == Some(32),
            "needs an exponent of 32-bit integers"
        );
        verify_lanes(op, exponent, operand)
    });
    hooks.op("GL.Ldexp").verify(|op| verify_lanes(op, op.ty("x"), op.ty("exp")));
    hooks.op("Select").verify(|op| {
        let condition = op.ty("condition");
        if condition.is_vector() { verify_lanes(op, condition, op.ty("result")) } else { Ok(()) }
    });
    hooks.op("VectorTimesScalar").verify(|op| {
        verify_same(op, "a result", op.ty("result"), op.ty("vector"))?;
        verify_same(op, "a scalar", op.ty("scalar"), op.ty("vector").element_or_self())
    });
    hooks
        .ops(&["SDot", "SDotAccSat", "SUDot", "SUDotAccSat", "UDot", "UDotAccSat"])
        .verify(verify_integer_dot);
}

/// The members of a result that must be a struct of two.
fn halves<'m>(op: &OpView<'m>) -> Result<[Type<'m>; 2]> {
    let pair = Composite::of(op.ty("result")).filter(|it| it.count() == Some(2));
    let halves = pair.and_then(|pair| Some([pair.part(0)?, pair.part(1)?]));
    halves.ok_or_else(|| op.error("needs a struct of two members as its result"))
}

fn verify_lanes(op: &OpView<'_>, a: Type<'_>, b: Type<'_>) -> Result {
    ensure!(op, lanes(a) == lanes(b), "needs as many elements in {} as in {}", op.show(a), op.show(b));
    Ok(())
}

fn verify_integer_dot(op: &OpView<'_>) -> Result {
    let (factor, result) = (op.ty("vector1"), op.ty("result"));
    ensure!(
        op,
        op.has("format") != factor.is_vector(),
        "needs a packed format exactly if its operands are scalars"
    );
    ensure!(op, factor.is_vector() || total_bits(factor) == 32, "packs its four bytes only into 32 bits");
    let has_room = total_bits(factor) <= total_bits(result);
    ensure!(op, has_room, "needs a result as wide as {}, not {}", op.show(factor), op.show(result));
    Ok(())
}
