//! Products of matrices and of cooperative matrices.

use irglot_ir::Attr;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::{lanes, verify_same};
use crate::spirv::types::{Composite, element, type_case};

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .ops(&[
            "MatrixTimesMatrix",
            "MatrixTimesScalar",
            "MatrixTimesVector",
            "Transpose",
            "VectorTimesMatrix",
        ])
        .verify(|op| {
            let scalar = element(op.env(), op.ty("result"));
            op.operands()
                .types()
                .try_for_each(|ty| verify_same(op, "elements", element(op.env(), ty), scalar))
        });
    hooks.op("Transpose").verify(|op| {
        let [rows, columns] = size(op, "matrix");
        ensure!(
            op,
            size(op, "result") == [columns, rows],
            "needs a result of {columns} rows and {rows} columns"
        );
        Ok(())
    });
    hooks
        .op("MatrixTimesMatrix")
        .verify(|op| verify_product(op, ["leftmatrix", "rightmatrix", "result"].map(|name| size(op, name))));
    hooks.op("MatrixTimesVector").verify(|op| {
        verify_product(op, [size(op, "matrix"), [lanes(op.ty("vector")), 1], [lanes(op.ty("result")), 1]])
    });
    hooks.op("VectorTimesMatrix").verify(|op| {
        verify_product(op, [[1, lanes(op.ty("vector"))], size(op, "matrix"), [1, lanes(op.ty("result"))]])
    });
    hooks.op("KHR.CooperativeMatrixMulAdd").verify(verify_cooperative);
}

/// The rows and the columns of either kind of matrix.
fn size(op: &OpView<'_>, name: &str) -> [u64; 2] {
    let ty = op.ty(name);
    match (op.env().type_parameter(ty, "shape").and_then(Attr::as_i64s), Composite::of(ty)) {
        (Some(&[rows, columns]), _) => [rows as u64, columns as u64],
        (_, Some(Composite::Uniform(column, Some(columns)))) => [lanes(column), columns],
        _ => [0, 0],
    }
}

fn verify_product(op: &OpView<'_>, [[rows, left], [right, columns], result]: [[u64; 2]; 3]) -> Result {
    ensure!(op, left == right, "cannot multiply {left} columns with {right} rows");
    ensure!(op, result == [rows, columns], "needs a result of {rows} by {columns}");
    Ok(())
}

fn verify_cooperative(op: &OpView<'_>) -> Result {
    let case = |name, parameter| type_case(op.env(), op.ty(name), parameter);
    for (name, role) in [("a", "MatrixA"), ("b", "MatrixB"), ("c", "MatrixAcc")] {
        ensure!(op, case(name, "use") == Some(role), "needs its `{name}` to be a `{role}`");
        ensure!(op, case(name, "scope") == case("a", "scope"), "needs one scope for all its matrices");
        let takes_flags = element(op.env(), op.ty(name)).is_integer();
        ensure!(op, takes_flags || !op.has("matrix_operands"), "takes matrix operands only for integers");
    }
    verify_product(op, ["a", "b", "c"].map(|name| size(op, name)))
}
