//! The symbols that say how to reduce, privatize and map a type.

use irglot_ir::{Attr, Region, Type};
use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{OpTraits, Result, Verifier};

use crate::common::verify_types;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("declare_reduction").verify_regions(verify_reduction);
    hooks.op("private").verify_regions(verify_privatizer);
    hooks.op("declare_mapper").verify_regions(|op, _| {
        let last = op.body().and_then(|body| body.last_op());
        ensure!(
            op,
            last.is_some_and(|it| super::may_be(it, &["declare_mapper.info"])),
            "must end with `omp.declare_mapper.info`"
        );
        Ok(())
    });
}

/// Checks a region's arguments.
fn verify_takes<'m>(op: &OpInContext<'m>, name: &str, types: &[Type<'m>]) -> Result {
    let arguments = op.region_of(name).arguments().types();
    verify_types(op, "argument", arguments, &format!("its `{name}` needs"), types.iter().copied())
}

/// Checks that each `yield` in a region gives one value of this type.
pub(crate) fn verify_yields<'m>(op: &OpInContext<'m>, name: &str, ty: Type<'m>) -> Result {
    let lasts = op.region_of(name).blocks().filter_map(|block| block.last_op());
    lasts.filter(|last| last.dialect() == op.dialect() && last.name().ends_with(".yield")).try_for_each(
        |last| {
            verify_types(
                op,
                "yielded value",
                last.operands().types(),
                &format!("its `{name}` gives"),
                [ty].into_iter(),
            )
        },
    )
}

fn verify_reduction<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(ty) = op.get("type").and_then(Attr::as_type) else { return Ok(()) };
    verify_takes(op, "initializerRegion", &[ty; 2][..1 + usize::from(op.has("allocRegion"))])?;
    verify_takes(op, "reductionRegion", &[ty; 2])?;
    ["allocRegion", "initializerRegion", "reductionRegion"]
        .into_iter()
        .try_for_each(|it| verify_yields(op, it, ty))?;
    if op.has("atomicReductionRegion") {
        let accumulator = op.region_of("atomicReductionRegion").arguments().types().next().unwrap_or(ty);
        verify_takes(op, "atomicReductionRegion", &[accumulator; 2])?;
        let holds_type = accumulator.element().map_or(accumulator.is("llvm.ptr"), |element| element == ty);
        ensure!(
            op,
            holds_type || op.env().doubts_part_of(accumulator),
            "needs its accumulators to point to {}",
            op.show(ty)
        );
    }
    if op.has("cleanupRegion") { verify_takes(op, "cleanupRegion", &[ty]) } else { Ok(()) }
}

fn verify_privatizer<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let is_copied = op.case("data_sharing_type") == Some("firstprivate");
    ensure!(op, op.has("copy_region") == is_copied, "has a `copy` region exactly when it is `firstprivate`");
    let Some(ty) = op.regions().flat_map(|region| region.arguments().types()).next() else { return Ok(()) };
    for (name, count) in [("init_region", 2), ("copy_region", 2), ("dealloc_region", 1)] {
        let region = op.region_of(name);
        if region.is_empty() {
            continue;
        }
        if region.arguments().len() != count {
            return Err(op.error(format_args!("needs {count} arguments on its `{name}`")));
        }
        verify_takes(op, name, &[ty; 2][..count])?;
        verify_exits(verifier, region, (count == 2).then_some(ty))?;
    }
    Ok(())
}

fn verify_exits<'m>(verifier: &Verifier<'m>, region: Region<'m>, yielded: Option<Type<'m>>) -> Result {
    let lasts = region.blocks().filter_map(|block| block.last_op());
    for exit in lasts.filter(|it| it.successors().len() == 0 && verifier.has_trait(*it, OpTraits::TERMINATOR))
    {
        let is_in_doubt = yielded.is_some_and(Type::has_unknown_part);
        if !super::is(exit, &["yield"]) || !(is_in_doubt || exit.operands().types().eq(yielded)) {
            let wanted =
                yielded.map_or("nothing".to_owned(), |ty| format!("one `{}`", verifier.show_type(ty)));
            return Err(
                verifier.error(exit, format_args!("ends a privatizer's region, which must yield {wanted}"))
            );
        }
    }
    Ok(())
}
