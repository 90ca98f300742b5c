//! The rules of clauses, whichever op has them.

use std::collections::HashSet;

use irglot_ir::{Attr, Op, Type};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use super::bindings::{CLAUSES, Clause};
use super::clauses::items;
use crate::common::function;
use crate::llvm::types::FunctionType;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops_with("has_verifier").verify(verify_counts).verify_symbols(verify_reductions);
    hooks.op("parallel").verify_symbols(verify_privatizers);
    hooks.op("single").verify_in_context(verify_copy_functions);
    hooks.op("simd").verify_in_context(verify_simd).verify_symbols(verify_simd_privatizers);
    hooks.op("taskloop").verify_in_context(verify_taskloop);
    hooks.op("teams").verify(|op| {
        let [lower, upper] = ["num_teams_lower", "num_teams_upper"].map(|bound| op.types(bound).next());
        ensure!(op, lower.is_none() || lower == upper, "needs an upper bound of the type of its lower bound");
        Ok(())
    });
    hooks.op("distribute").verify(|op| {
        let is_scheduled = op.has("dist_schedule_static") || !op.has("dist_schedule_chunk_size");
        ensure!(op, is_scheduled, "needs `dist_schedule_static` to have a chunk size");
        Ok(())
    });
    hooks.op("allocate_dir").verify(|op| {
        ensure!(
            op,
            op.i64("align").is_none_or(|it| it.count_ones() == 1),
            "needs a power of two as its `align`"
        );
        Ok(())
    });
    hooks.ops(&["simd", "wsloop"]).since(22).verify(|op| {
        if op.has("linear_vars") { verify_one_each(op, "linear_vars", "linear_var_types") } else { Ok(()) }
    });
    hooks.op("target").since(20).verify(|op| {
        let fits =
            !op.has("private_maps") || op.i64s("private_maps").len() == op.values("private_vars").len();
        ensure!(op, fits, "needs one of `private_maps` for each private variable");
        Ok(())
    });
}

fn verify_counts(op: &OpView<'_>) -> Result {
    if op.declares("allocate_vars") {
        let are_paired = op.values("allocate_vars").len() == op.values("allocator_vars").len();
        ensure!(op, are_paired, "needs one allocator for each variable that it allocates");
    }
    let reductions = CLAUSES.iter().filter(|it| it.by_reference.is_some() && op.name() != "omp.target");
    let reductions = reductions.filter_map(|it| Some((it.variables, it.symbols?)));
    let others = [
        ("depend_vars", "depend_kinds"),
        ("aligned_vars", "alignments"),
        ("copyprivate_vars", "copyprivate_syms"),
    ];
    reductions
        .chain(others)
        .filter(|it| op.declares(it.0))
        .try_for_each(|(group, list)| verify_one_each(op, group, list))
}

fn verify_one_each(op: &OpView<'_>, group: &str, list: &str) -> Result {
    let (wanted, given) = (op.values(group).len(), items(op, list).len());
    ensure!(op, wanted == given, "has {wanted} `{group}`, but {given} `{list}`");
    Ok(())
}

fn verify_distinct(op: &OpInContext<'_>, group: &str) -> Result {
    let mut seen = HashSet::new();
    ensure!(op, op.values(group).all(|value| seen.insert(value.id())), "has a value twice in `{group}`");
    Ok(())
}

/// The ops that `symbols` refers to, as far as they are known, each with the type of its variable.
fn declarations<'m>(
    op: &OpInContext<'m>,
    verifier: &Verifier<'m>,
    [variables, symbols]: [&str; 2],
    kinds: &[&str],
) -> Result<Vec<(Op<'m>, Type<'m>)>> {
    let mut found = Vec::new();
    for (reference, ty) in items(op, symbols).zip(op.types(variables)) {
        if let Some(target) = verifier.resolve_symbol(op.op(), reference)? {
            ensure!(
                op,
                kinds.contains(&target.name()),
                "refers to a `{}`, but needs a `{}`",
                target.name(),
                kinds[0]
            );
            found.push((target, ty));
        }
    }
    Ok(found)
}

fn verify_declared_type<'m>(op: &OpView<'m>, declared: Option<Type<'m>>, ty: Type<'m>) -> Result {
    let declared = declared.filter(|it| !op.env().doubts_part_of(*it)).unwrap_or(ty);
    ensure!(
        op,
        declared == ty,
        "has a variable of {}, but its declaration is for {}",
        op.show(ty),
        op.show(declared)
    );
    Ok(())
}

fn first_argument_type(op: Op<'_>, region: usize) -> Option<Type<'_>> {
    op.region(region)?.arguments().types().next()
}

fn verify_reductions<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    for clause in CLAUSES.iter().filter(|it| op.declares(it.variables) && op.name() != "omp.target") {
        let &Clause { variables, symbols: Some(symbols), by_reference: Some(_), .. } = clause else {
            continue;
        };
        verify_distinct(op, variables)?;
        for (declaration, ty) in declarations(op, verifier, [variables, symbols], &["omp.declare_reduction"])?
        {
            let atomic =
                op.view(declaration).and_then(|it| it.region_of("atomicReductionRegion").arguments().next());
            verify_declared_type(op, atomic.map(|accumulator| accumulator.ty()), ty)?;
        }
    }
    Ok(())
}

fn privatizers<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result<Vec<(Op<'m>, Type<'m>)>> {
    declarations(op, verifier, ["private_vars", "private_syms"], &["omp.private"])
}

fn verify_privatizers<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    verify_one_each(op, "private_vars", "private_syms")?;
    privatizers(op, verifier)?.into_iter().try_for_each(|(privatizer, ty)| {
        verify_declared_type(op, (0..3).find_map(|region| first_argument_type(privatizer, region)), ty)
    })
}

fn verify_simd_privatizers<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    for (privatizer, _) in privatizers(op, verifier)? {
        let sharing = privatizer.attr("data_sharing_type").and_then(|it| op.env().case(it));
        ensure!(op, sharing != Some("firstprivate"), "cannot have a `firstprivate` variable");
    }
    Ok(())
}

fn verify_copy_functions<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    for (copy, ty) in
        declarations(op, verifier, ["copyprivate_vars", "copyprivate_syms"], &["func.func", "llvm.func"])?
    {
        let Some(signature) = function::type_of(copy).filter(|it| !op.env().doubts_part_of(*it)) else {
            continue;
        };
        let inputs = signature
            .as_function()
            .map(|it| it.0.collect())
            .or(FunctionType::of(signature).map(|it| it.inputs));
        ensure!(op, inputs == Some(vec![ty, ty]), "needs a function that copies between two {}", op.show(ty));
    }
    Ok(())
}

fn verify_simd<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let is_safe = op.i64("simdlen").zip(op.i64("safelen")).is_none_or(|(length, safe)| length <= safe);
    ensure!(op, is_safe, "needs a `simdlen` no greater than its `safelen`");
    ensure!(
        op,
        items(op, "alignments").filter_map(Attr::as_i64).all(|it| it > 0),
        "needs positive alignments"
    );
    verify_distinct(op, "aligned_vars")?;
    verify_distinct(op, "nontemporal_vars")
}

fn verify_taskloop<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    ensure!(
        op,
        !(op.has("reduction_vars") && op.has("nogroup")),
        "cannot have both `reduction` and `nogroup`"
    );
    ensure!(
        op,
        !(op.has("grainsize") && op.has("num_tasks")),
        "cannot have both `grainsize` and `num_tasks`"
    );
    let reduced: HashSet<_> = op.values("reduction_vars").map(|it| it.id()).collect();
    let overlap = op.values("in_reduction_vars").any(|it| reduced.contains(&it.id()));
    ensure!(op, !overlap, "has a variable in both `reduction` and `in_reduction`");
    Ok(())
}
