//! `!gpu.mma_matrix`, and the ops on it.

use irglot_ir::{Attr, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

const ROLES: [&str; 3] = ["AOp", "BOp", "COp"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parameter_kind(
        "LeadingDimensions",
        |parser| Ok(parser.context().dense_array_attr(64, &parser.leading_dimensions()?)),
        |printer, shape| _ = printer.dimensions(shape.as_i64s().unwrap_or_default()).write("x"),
    );
    hooks.ty("mma_matrix").verify(|ty| {
        let shape = ty.get("shape").and_then(Attr::as_i64s);
        ensure!(ty, matches!(shape, Some([(0..), (0..)])), "needs two static dimensions");
        let role = ty.get("operand").and_then(Attr::as_str).unwrap_or_default();
        ensure!(ty, ROLES.contains(&role), "needs \"AOp\", \"BOp\" or \"COp\" as its role");
        Ok(())
    });
    hooks.op("subgroup_mma_load_matrix").verify(|op| verify_contiguous(op, "srcMemref"));
    hooks.op("subgroup_mma_store_matrix").verify(|op| {
        ensure!(op, role(op.ty("src")) == Some("COp"), "can store only a \"COp\" matrix");
        verify_contiguous(op, "dstMemref")
    });
    hooks.op("subgroup_mma_compute").verify(|op| {
        let matrices = ["opA", "opB", "opC"].map(|name| op.ty(name));
        ensure!(
            op,
            matrices.map(role) == ROLES.map(Some),
            "takes an \"AOp\", a \"BOp\" and a \"COp\", in this order"
        );
        let shapes = matrices.map(|ty| ty.parameter(0).and_then(Attr::as_i64s).unwrap_or_default());
        let fit =
            matches!(shapes, [[m, k], [depth, n], [rows, columns]] if (m, n, k) == (rows, columns, depth));
        ensure!(op, fit, "has shapes that cannot be multiplied and added");
        Ok(())
    });
}

fn role(matrix: Type<'_>) -> Option<&str> {
    matrix.parameter(2)?.as_str()
}

fn verify_contiguous(op: &OpView<'_>, memref: &str) -> Result {
    ensure!(
        op,
        super::memory::has_unit_stride(op.ty(memref)),
        "needs a stride of 1 in its memref's last dimension"
    );
    Ok(())
}
