//! The hooks of the `cf` dialect.

use irglot_ir::Attr;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use crate::common::branch;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("SwitchOpCases", branch::parse_cases, branch::print_cases);
    hooks.op("cond_br").verify(|op| branch::verify_weights(op, op.get("branch_weights")));
    hooks.op("switch").verify(verify_switch);
}

fn verify_switch(op: &OpView<'_>) -> Result {
    let values = op.get("case_values").and_then(Attr::as_dense);
    let (cases, destinations) =
        (values.map_or(0, |it| it.count()), op.successors_of("caseDestinations").len());
    ensure!(
        op,
        cases == destinations as u64,
        "has {cases} case values, but {destinations} case destinations"
    );
    let lists = op.i64s("case_operand_segments").len();
    ensure!(op, lists == destinations, "has {destinations} case destinations, but operands for {lists}");
    if let Some(element) = values.and_then(|it| it.ty().element()) {
        let flag = op.ty("flag");
        ensure!(op, element == flag, "switches on {}, but has cases of {}", op.show(flag), op.show(element));
    }
    Ok(())
}
