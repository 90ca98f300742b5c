//! The hooks of the `memref` dialect.

mod global;
pub(crate) mod transfer;
mod views;

use irglot_ir::{Attr, AttrKind, DYNAMIC, Op, Type};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};
use irglot_syntax::counted;

use crate::common::shaped::{verify_dynamic_sizes, verify_index_count, verify_same_element, verify_type};
use crate::common::{loops, verify_types};

pub(crate) fn register(hooks: &mut Hooks) {
    global::register(hooks);
    transfer::register(hooks);
    views::register(hooks);

    hooks.ops(&["alloc", "alloca"]).verify(verify_allocation);
    hooks.op("alloca").verify_in_context(|op, _| {
        let is_scope =
            |parent: Op<'_>| parent.is_opaque() || op.env().has_trait(parent, "AutomaticAllocationScope");
        ensure!(op, op.ancestors().any(is_scope), "must stand in an op that frees it, such as a function");
        Ok(())
    });
    hooks.op("realloc").verify(verify_realloc);
    hooks
        .op("alloca_scope")
        .syntax(parse_scope, print_scope)
        .verify_regions(|op, _| loops::verify_yields(op, "memref.alloca_scope.return"));
    hooks
        .op("distinct_objects")
        .infer(|op| {
            op.add_types("results", op.types("operands"));
            Ok(())
        })
        .verify(|op| {
            ensure!(op, op.has("operands"), "needs at least one operand");
            verify_types(op, "result", op.types("results"), "its operands have", op.types("operands"))
        });

    hooks
        .ops(&["load", "store", "prefetch", "atomic_rmw"])
        .verify(|op| verify_index_count(op, "memref", "indices"));
    hooks.op("atomic_rmw").verify(verify_atomic_kind);
    hooks.op("generic_atomic_rmw").verify_in_context(verify_atomic_body);
    hooks.op("atomic_yield").verify_in_context(|op, _| {
        let wanted =
            op.parent().filter(|parent| !parent.is_opaque()).and_then(|parent| parent.results().next());
        wanted.map_or(Ok(()), |wanted| verify_type(op, "operand", op.ty("result"), wanted.ty()))
    });
}

/// Of all strided layouts, only `strided<[1]>` has the identity as its map.
fn has_identity_layout(ty: Type<'_>) -> bool {
    let is_identity =
        |layout| matches!(layout, &AttrKind::Strided { ref strides, offset: 0 } if **strides == [1]);
    ty.layout().map(Attr::kind).is_none_or(is_identity)
}

fn verify_identity_layout(op: &OpView<'_>, ty: Type<'_>) -> Result {
    ensure!(op, has_identity_layout(ty), "needs the identity layout, which {} lacks", op.show(ty));
    Ok(())
}

fn verify_same_space<'m>(op: &OpView<'m>, from: Type<'m>, to: Type<'m>) -> Result {
    let agree = from.memory_space() == to.memory_space()
        || op.env().doubts_part_of(from)
        || op.env().doubts_part_of(to);
    ensure!(op, agree, "cannot leave the memory space of {}", op.show(from));
    Ok(())
}

fn verify_allocation(op: &OpView<'_>) -> Result {
    verify_dynamic_sizes(op, "dynamicSizes")?;
    let (ty, count) = (op.ty("memref"), op.values("symbolOperands").len());
    let wanted = match ty.layout().map(Attr::kind) {
        None if !op.env().doubts_part_of(ty) => 0,
        Some(AttrKind::AffineMap(map)) => map.symbol_count(),
        Some(AttrKind::Strided { strides, offset }) => {
            strides.iter().chain([offset]).filter(|&&it| it == DYNAMIC).count()
        }
        _ => count,
    };
    ensure!(op, count == wanted, "needs {} for its layout, but has {count}", counted(wanted, "symbol"));
    Ok(())
}

fn verify_realloc(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("source"), op.ty("result0"));
    verify_identity_layout(op, from)?;
    verify_identity_layout(op, to)?;
    verify_same_space(op, from, to)?;
    verify_same_element(op, from, to)?;
    verify_dynamic_sizes(op, "dynamicResultSize")
}

/// alloca-scope ::= (`->` types)? region dictionary?
fn parse_scope<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.add_types("results", parser.optional_arrow_types()?);
    loops::parse_body(parser, op, "bodyRegion", &[])?;
    parser.optional_attr_dict(op.attributes())
}

fn print_scope<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    loops::print_result_types(printer.write(" "), op);
    loops::print_body(printer, op, "bodyRegion").attr_dict(op, &[]);
}

fn verify_atomic_kind(op: &OpView<'_>) -> Result {
    let (kind, ty) = (op.case("kind").unwrap_or_default(), op.ty("value"));
    let fits = match kind {
        "assign" | "maxnumf" | "minnumf" => true,
        _ => kind.ends_with('f') == ty.is_float(),
    };
    ensure!(op, fits, "cannot apply `{kind}` to {}", op.show(ty));
    Ok(())
}

fn verify_atomic_body<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let body = op.region_of("atomic_body");
    verify_types(op, "block argument", body.arguments().types(), "its result has", op.types("result"))?;
    let is_harmless = |inner: &Op<'_>| {
        inner.is_opaque() || ["pure", "recursive_effects"].iter().any(|name| op.env().has_trait(*inner, name))
    };
    match op.op().walk().skip(1).find(|inner| !is_harmless(inner)) {
        Some(inner) => {
            Err(verifier.error(inner, "has side effects, so it cannot be part of an atomic update"))
        }
        None => Ok(()),
    }
}
