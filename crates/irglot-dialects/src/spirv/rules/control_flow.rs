//! Branches, and the structured constructs that hold them.

use irglot_ir::{Attr, Block, Op};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use crate::spirv::structure::members;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("BranchConditional").verify(|op| {
        let weights: Vec<_> = members(op.get("branch_weights")).filter_map(Attr::as_i64).collect();
        ensure!(op, !op.has("branch_weights") || weights.len() == 2, "needs two branch weights");
        ensure!(op, weights != [0, 0], "needs a branch weight above 0");
        Ok(())
    });
    hooks.op("Switch").verify(verify_switch);
    hooks.op("Unreachable").verify_in_context(|op, _| {
        ensure!(op, op.op().block().index() > 0, "cannot end an entry block, which is always reached");
        Ok(())
    });
    hooks.op("mlir.selection").verify_regions(|op, _| verify_merge(op, "a header").map(drop));
    hooks.op("mlir.loop").verify_regions(verify_loop);
}

fn verify_switch(op: &OpView<'_>) -> Result {
    let literals = op.get("literals").and_then(Attr::as_dense);
    let (cases, targets) = (literals.map_or(0, |it| it.count()), op.successors_of("targets").len());
    ensure!(op, cases == targets as u64, "has {cases} literals, but {targets} targets");
    match literals.and_then(|it| it.ty().element()) {
        Some(element) => super::verify_same(op, "literals", element, op.ty("selector")),
        None => Ok(()),
    }
}

/// Checks that only the last block merges, and that one comes before it. Gives the blocks but for the last.
fn verify_merge<'m>(op: &OpInContext<'m>, first: &str) -> Result<Vec<Block<'m>>> {
    let mut blocks: Vec<_> = op.region_of("body").blocks().collect();
    let Some(last) = blocks.pop() else { return Ok(blocks) };
    let merges = |it: Op<'_>| it.name() == "spirv.mlir.merge";
    ensure!(op, last.first_op().is_some_and(merges), "needs a last block of only `spirv.mlir.merge`");
    let merges_early = blocks.iter().filter_map(|block| block.last_op()).any(merges);
    ensure!(op, !merges_early, "can have `spirv.mlir.merge` only in its last block");
    ensure!(op, !blocks.is_empty(), "needs {first} block before the one that merges");
    Ok(blocks)
}

fn verify_loop<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (entry, header, body, continuation) = match verify_merge(op, "an entry")?[..] {
        [] => return Ok(()),
        [entry, header, ref body @ .., continuation] => (entry, header, body.to_vec(), continuation),
        _ => return Err(op.error("needs an entry block, a header block and a continue block")),
    };
    let repeats = |block: Block<'m>| block.successors().any(|successor| successor == header);
    let only_enters = entry.first_op().is_some_and(|it| it.name() == "spirv.Branch") && repeats(entry);
    ensure!(op, only_enters, "needs an entry block of only a `spirv.Branch` to the second block");
    ensure!(op, repeats(continuation), "needs its last block but one to branch back to its header");
    ensure!(
        op,
        !body.into_iter().any(repeats),
        "can branch to its header only from its entry and continue blocks"
    );
    Ok(())
}
