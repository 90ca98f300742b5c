//! Which construct may stand in which.

use irglot_ir::Op;
use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{Result, Verifier};

use super::{is, may_be};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["cancel", "cancellation_point"]).verify_in_context(verify_cancellation);
    hooks.ops(&["ordered", "ordered.region"]).verify_in_context(verify_ordered);
    hooks.op("scan").verify_in_context(verify_scan);
    hooks.op("target").verify_regions(verify_target);
    hooks.op("teams").verify_in_context(|op, _| {
        let is_outermost = op.ancestors().all(|it| it.dialect() != "omp");
        let is_offloaded = op.parent().is_some_and(|it| may_be(it, &["target"]));
        ensure!(op, is_outermost || is_offloaded, "must stand directly in `omp.target`, or in no OpenMP op");
        Ok(())
    });
    hooks.op("sections").verify_regions(|op, _| {
        let mut children = op.body().into_iter().flat_map(|body| body.ops());
        ensure!(op, children.all(|it| may_be(it, &["section", "terminator"])), "can hold only `omp.section`");
        Ok(())
    });
    hooks.op("workshare.loop_wrapper").verify_in_context(|op, _| {
        ensure!(op, op.ancestors().any(|it| may_be(it, &["workshare"])), "must stand in `omp.workshare`");
        Ok(())
    });
    hooks.op("workdistribute").verify_in_context(verify_workdistribute);
}

fn verify_cancellation<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(parent) = op.ancestors().find(|it| it.dialect() == "omp" || it.is_opaque()) else {
        return Err(op.error("must stand in the construct that it cancels"));
    };
    let outer = parent.parent().unwrap_or(parent);
    let kind = op.case("cancel_directive").unwrap_or_default();
    let fits = match kind {
        "parallel" => is(parent, &["parallel"]),
        "loop" => is(outer, &["wsloop"]),
        "sections" => is(outer, &["sections"]),
        _ => is(parent, &["task"]) || is(outer, &["taskloop"]),
    };
    ensure!(op, fits || parent.is_opaque(), "cancels `{kind}`, but stands in `{}`", parent.name());
    if op.name() == "omp.cancel" && matches!(kind, "loop" | "sections") {
        for clause in ["nowait", "ordered"] {
            ensure!(op, outer.attr(clause).is_none(), "cannot cancel a construct that is `{clause}`");
        }
    }
    Ok(())
}

fn verify_ordered<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let is_region = op.name() == "omp.ordered.region";
    let Some(nest) = op.ancestors().find(|it| may_be(*it, &["loop_nest"])) else {
        ensure!(op, is_region, "must stand in a loop");
        return Ok(());
    };
    let Some(wrapper) = nest.parent().filter(|it| !nest.is_opaque() && !may_be(*it, &["simd"])) else {
        return Ok(());
    };
    ensure!(op, is(wrapper, &["wsloop"]), "must stand in a loop of `omp.wsloop` or `omp.simd`");
    let Some(depth) = wrapper.attr("ordered").and_then(|it| it.as_i64()) else {
        return Err(op.error("needs the loop around it to be `ordered`"));
    };
    let wanted = if is_region { Some(0) } else { op.i64("doacross_num_loops").filter(|&loops| loops > 0) };
    ensure!(op, wanted == Some(depth), "does not fit the `ordered({depth})` of the loop around it");
    Ok(())
}

fn verify_scan<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    ensure!(
        op,
        op.has("inclusive_vars") != op.has("exclusive_vars"),
        "must be either `inclusive` or `exclusive`"
    );
    let scans = |it: Op<'m>| it.attr("reduction_mod").and_then(|it| op.env().case(it)) == Some("inscan");
    let is_in_scan = op.ancestors().any(|it| it.is_opaque() || (is(it, &["wsloop", "simd"]) && scans(it)));
    ensure!(op, is_in_scan, "must stand in a loop with an `inscan` reduction");
    Ok(())
}

/// What the host evaluates can only size teams, threads and loops.
fn verify_target<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let children = op.region_of("region").blocks().flat_map(|block| block.ops());
    let teams = children.filter(|it| is(*it, &["teams"])).count();
    ensure!(op, teams <= 1, "can hold only one `omp.teams`");
    let has_teams = teams > 0 || op.op().walk().any(Op::is_opaque);
    let evaluated = super::bindings::bound(op).filter(|(clause, _)| clause.keyword == "host_eval");
    for value in evaluated.flat_map(|(_, arguments)| arguments) {
        for user in value.uses().filter_map(|it| op.view(it.op())) {
            let is_in =
                |groups: &[&str]| groups.iter().any(|&group| user.values(group).any(|it| it == value));
            let is_allowed = match user.name() {
                "omp.teams" => is_in(&["num_teams_lower", "num_teams_upper", "thread_limit"]),
                "omp.parallel" => {
                    is_in(&["num_threads"]) && user.op().walk().any(|it| may_be(it, &["wsloop"]))
                }
                "omp.loop_nest" => has_teams,
                _ => false,
            };
            ensure!(
                op,
                is_allowed,
                "allows a `host_eval` value only as a number of teams or threads, or in the bounds of their loop, but `{}` uses it otherwise",
                user.name()
            );
        }
    }
    Ok(())
}

fn verify_workdistribute<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let body = op.body().filter(|_| op.region_of("region").block_count() == 1);
    let is_closed = body.and_then(|it| it.last_op()).is_some_and(|it| may_be(it, &["terminator"]));
    ensure!(op, is_closed, "needs one block, which ends with `omp.terminator`");
    if let Some(stray) = op.op().walk().find(|it| is(*it, &["barrier", "parallel", "teams"])) {
        return Err(op.error(format_args!("cannot hold `{}`", stray.name())));
    }
    ensure!(op, op.parent().is_some_and(|it| may_be(it, &["teams"])), "must stand directly in `omp.teams`");
    Ok(())
}
