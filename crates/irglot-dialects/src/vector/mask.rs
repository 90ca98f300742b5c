//! Making masks, and applying one to an op.

use irglot_ir::{Op, Type};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{OpState, Parser, Printer, Result, Verifier};
use irglot_syntax::counted;

use super::{arithmetic, dimensions, transfer, vector_of};
use crate::common::shaped::{shape_of, verify_type};
use crate::common::{loops, verify_types};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("mask").syntax(parse, print).verify_in_context(verify);
    hooks.op("create_mask").verify(|op| {
        let wanted = shape_of(op.result(0).ty()).len().max(1);
        ensure!(op, op.operands().len() == wanted, "needs {}", counted(wanted, "operand"));
        Ok(())
    });
    hooks.op("constant_mask").verify(verify_constant);
}

fn verify_constant(op: &OpView<'_>) -> Result {
    let (sizes, mut dimensions) = (op.i64s("mask_dim_sizes"), dimensions(op.result(0).ty()));
    if dimensions.is_empty() {
        dimensions.push(super::Dimension::ONE);
    }
    ensure!(op, sizes.len() == dimensions.len(), "needs {}", counted(dimensions.len(), "size"));
    for (&size, dimension) in sizes.iter().zip(dimensions) {
        ensure!(
            op,
            (0..=dimension.size).contains(&size),
            "has a size, {size}, outside 0 to {}",
            dimension.size
        );
        let is_partial = size != 0 && size != dimension.size;
        ensure!(op, !(dimension.is_scalable && is_partial), "must set all or none of a scalable dimension");
    }
    ensure!(op, !sizes.contains(&0) || sizes.iter().all(|&it| it == 0), "needs all sizes to be 0 if one is");
    Ok(())
}

/// mask ::= operand (`,` operand)? region dictionary? `:` type (`->` types)?
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "mask")?;
    if parser.eat(",") {
        op.add_operand("passthru", parser.operand()?);
    }
    let region = parser.region(&[])?;
    op.add_region("maskRegion", region);
    let body = parser.module().region(region).entry();
    let only =
        body.and_then(|it| it.first_op()).filter(|it| it.next().is_none() && it.name() != "vector.yield");
    if let Some(only) = only {
        let (block, mut end) =
            (only.block().id(), OpState::new(op.context(), "vector.yield", op.name_span()));
        only.results().for_each(|result| end.add_operand(result.id(), op.context().ty(result.type_id())));
        parser.build(block, end)?;
    }
    op.ensure_terminator(parser, region)?;
    parser.optional_attr_dict(op.attributes())?;
    op.add_type("mask", parser.colon_type()?);
    let results = parser.optional_arrow_types()?;
    match results.first() {
        Some(&first) => op.add_type_for_each("passthru", first),
        None if op.count("passthru") > 0 => return Err(op.error("needs a result for its pass-through value")),
        None => {}
    }
    op.add_types("results", results);
    Ok(())
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    printer.write(" ").values(op.operands()).write(" { ");
    if let Some(masked) = op.body().and_then(|body| body.first_op()) {
        printer.op_after_results(masked);
    }
    printer.write(" }").attr_dict(op, &[]).write(" : ").ty(op.ty("mask"));
    match op.results().len() {
        0 => printer,
        1 => printer.write(" -> ").ty(op.result(0).ty()),
        _ => printer.write(" -> (").types(op.results().types()).write(")"),
    };
}

fn verify<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(end) = loops::terminator(op, op.region_of("maskRegion"), "vector.yield")? else { return Ok(()) };
    let (results, yielded) = (op.results().len(), end.operands().len());
    ensure!(op, results == yielded, "has {}, but yields {yielded}", counted(results, "result"));
    let Some(masked) = end.block().first_op().filter(|&first| first != end) else { return Ok(()) };
    ensure!(op, masked.next() == Some(end), "can mask only one op");
    if masked.is_opaque() {
        return Ok(());
    }
    let is_maskable = op.env().has_trait(masked, "MaskableOpInterface") || op.env().predates(18);
    ensure!(op, is_maskable, "cannot mask `{}`", masked.name());
    verify_types(op, "result", op.results().types(), "the masked op has", masked.results().types())?;
    ensure!(op, end.operands().eq(masked.results()), "must yield the results of the masked op");
    if let Some(wanted) = mask_for(op, masked) {
        verify_type(op, "mask", op.ty("mask"), wanted)?;
    }
    let Some(passed) = op.optional_value("passthru") else { return Ok(()) };
    ensure!(
        op,
        masked.name() == "vector.transfer_read",
        "takes no pass-through value for `{}`",
        masked.name()
    );
    op.results().types().try_for_each(|result| verify_type(op, "pass-through value", passed.ty(), result))
}

/// The type of mask that an op takes, if that can be told. The op has not been verified yet.
fn mask_for<'m>(op: &OpInContext<'m>, masked: Op<'m>) -> Option<Type<'m>> {
    let (view, context) = (op.view(masked)?, op.context());
    let like = |ty: Type<'m>| ty.is_vector().then(|| dimensions(ty));
    let dimensions = match masked.name().strip_prefix("vector.")? {
        "reduction" | "multi_reduction" => like(masked.operands().next()?.ty())?,
        "outerproduct" | "gather" => like(masked.results().next()?.ty())?,
        "contract" => {
            let loops = arithmetic::contraction_loops(&view).into_iter();
            loops.map(|[left, right]| right.or(left)).collect::<Option<_>>()?
        }
        "transfer_read" | "transfer_write" => {
            let vector = transfer::vector_type(&view)?;
            return transfer::mask_type(context, vector, masked.attr("permutation_map")?.as_affine_map()?);
        }
        _ => return None,
    };
    Some(vector_of(context, &dimensions, context.integer_type(1)))
}
