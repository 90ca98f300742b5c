//! The rules of the ops that look at the payload.

use std::collections::HashSet;

use irglot_ir::Attr;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::SINCE;
use super::handles::{Kind, kind_of, may_be};
use super::regions::verify_children;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("match.structured").since(SINCE).verify_in_context(|op, _| {
        let Some(body) = op.body() else { return Ok(()) };
        let fits =
            body.arguments().len() == 1 && body.arguments().types().all(|ty| may_be(op, ty, Kind::Ops));
        ensure!(op, fits, "needs one block argument, which is a handle to ops");
        verify_children(op, body, "MatchOpInterface")
    });
    hooks.ops_with("StructuredOpPredicateOpTrait").since(SINCE).verify_in_context(|op, _| {
        let parent = op.parent().filter(|it| it.is_opaque() || it.name() == "transform.match.structured");
        let parent = parent.ok_or_else(|| op.error("must stand directly in `transform.match.structured`"))?;
        let subject = parent.body().and_then(|body| body.arguments().next());
        ensure!(
            op,
            subject.is_none_or(|it| Some(it) == op.operands().next()),
            "must be about the op that its parent matches"
        );
        Ok(())
    });
    hooks.op("match.structured.body").since(SINCE).verify(|op| {
        verify_exclusive(op, &["reduction_position", "passthrough", "elementwise", "contraction"])?;
        let names = op.get("contraction").and_then(Attr::as_array);
        ensure!(
            op,
            names.is_none_or(|names| names.len() == 2),
            "needs two names of ops as its `contraction`"
        );
        Ok(())
    });
    hooks.op("match.structured.dim").since(SINCE).verify(|op| {
        verify_exclusive(op, &["parallel", "reduction"])?;
        verify_positions(op, "raw_dim_list")
    });
    hooks.ops(&["match.structured.init", "match.structured.input"]).since(SINCE).verify(|op| {
        verify_exclusive(op, &["permutation", "projected_permutation"])?;
        ensure!(
            op,
            !op.has("result") || op.i64s("raw_position_list").len() <= 1,
            "can give only one operand as its result"
        );
        Ok(())
    });
    let selecting = &["get_operand", "get_result", "match.structured.init", "match.structured.input"];
    hooks.ops(selecting).since(SINCE).verify(|op| verify_positions(op, "raw_position_list"));
    hooks.op("match.structured.result").since(SINCE).verify(|op| {
        verify_exclusive(op, &["any", "single"])?;
        let gives_ops = kind_of(op, op.ty("result")) == Some(Kind::Ops);
        ensure!(
            op,
            gives_ops == (op.has("any") || op.has("single")),
            "gives a handle to ops exactly with `any` or `single`"
        );
        Ok(())
    });
}

fn verify_exclusive(op: &OpView<'_>, parts: &[&str]) -> Result {
    let mut given = parts.iter().filter(|&&part| op.has(part));
    match given.next().zip(given.next()) {
        Some((first, second)) => Err(op.error(format_args!("cannot have both `{first}` and `{second}`"))),
        None => Ok(()),
    }
}

fn verify_positions(op: &OpView<'_>, list: &str) -> Result {
    verify_exclusive(op, &["is_all", "is_inverted"])?;
    let (positions, mut seen) = (op.i64s(list), HashSet::new());
    ensure!(op, positions.is_empty() == op.has("is_all"), "needs either `all` or some positions");
    ensure!(op, positions.iter().all(|position| seen.insert(position)), "has a position twice");
    Ok(())
}
