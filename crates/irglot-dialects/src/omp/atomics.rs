//! Atomic reads, writes and updates, which OpenACC has too, and OpenMP's hints for them.

use irglot_ir::{Op, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

use crate::common::verify_types;

const HINTS: &str = "omp.SynchronizationHint";

pub(super) fn register(hooks: &mut Hooks) {
    register_shared(hooks);
    hooks.directive("SynchronizationHint", parse_hint, print_hint);
    hooks
        .ops(&["atomic.read", "atomic.write", "atomic.update", "atomic.capture", "critical.declare"])
        .verify(verify_hint);
    hooks.op("atomic.read").verify(|op| verify_order(op, "release"));
    hooks.ops(&["atomic.write", "atomic.update"]).verify(|op| verify_order(op, "acquire"));
    hooks.op("atomic.capture").verify_regions(|op, _| {
        let has_clause = |inner: Op<'_>| inner.attr("hint").or(inner.attr("memory_order")).is_some();
        let mut inner = op.body().into_iter().flat_map(|body| body.ops());
        ensure!(op, !inner.any(has_clause), "allows no `hint` or `memory_order` on the ops in it");
        Ok(())
    });
    hooks.op("critical").verify_symbols(|op, verifier| {
        crate::common::function::resolve(op, verifier, "name", "omp.critical.declare").map(drop)
    });
}

/// The rules that hold in OpenMP and OpenACC alike.
pub(crate) fn register_shared(hooks: &mut Hooks) {
    hooks.op("atomic.read").verify_in_context(|op, _| {
        ensure!(op, op.value("x") != op.value("v"), "cannot read and write the same place");
        Ok(())
    });
    hooks.op("atomic.write").verify(|op| verify_pointee(op, op.ty("expr")));
    hooks.op("atomic.update").verify_regions(verify_update);
    hooks.op("atomic.capture").verify_regions(verify_capture);
}

/// hint ::= `none` | flag (`,` flag)*
fn parse_hint<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    if let Some(hints) = op.env().enumeration(HINTS) {
        op.set("hint", op.context().i64_attr(hints.parse_flags(parser)?));
    }
    Ok(())
}

fn print_hint<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    if let Some(hints) = op.env().enumeration(HINTS) {
        printer.write(&hints.spell(op.i64("hint").unwrap_or(0)));
    }
}

fn verify_hint(op: &OpView<'_>) -> Result {
    let hint = op.i64("hint").unwrap_or(0);
    ensure!(op, hint & 0b0011 != 0b0011, "cannot be both `uncontended` and `contended`");
    ensure!(op, hint & 0b1100 != 0b1100, "cannot be both `nonspeculative` and `speculative`");
    Ok(())
}

/// `opposite` is the order of accesses in the other direction.
fn verify_order(op: &OpView<'_>, opposite: &str) -> Result {
    let order = op.case("memory_order").unwrap_or_default();
    ensure!(op, order != opposite && order != "acq_rel", "cannot have the memory order `{order}`");
    Ok(())
}

fn verify_pointee<'m>(op: &OpView<'m>, ty: Type<'m>) -> Result {
    let pointee = op.ty("x").element().filter(|_| !op.env().doubts(ty)).unwrap_or(ty);
    ensure!(op, pointee == ty, "cannot put {} where {} is kept", op.show(ty), op.show(pointee));
    Ok(())
}

fn verify_update<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let arguments = op.region_of("region").arguments();
    ensure!(op, arguments.len() == 1, "needs one argument on its region");
    arguments.types().try_for_each(|ty| verify_pointee(op, ty))?;
    let Some(last) = op.body().and_then(|body| body.last_op()).filter(|it| !it.is_opaque()) else {
        return Ok(());
    };
    verify_types(op, "yielded value", last.operands().types(), "it updates", arguments.types())
}

fn verify_capture<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let inner: Vec<_> = op.body().into_iter().flat_map(|body| body.ops()).collect();
    let [first, second, _] = inner[..] else { return Err(op.error("needs two atomic ops and a terminator")) };
    let kind = |it: Op<'m>| it.name().strip_prefix(op.dialect())?.strip_prefix(".atomic.");
    if !matches!(kind(first).zip(kind(second)), Some(("update", "read") | ("read", "update" | "write"))) {
        return Err(
            verifier.error(first, "must be an update before a read, or a read before an update or a write")
        );
    }
    if first.operands().next() != second.operands().next() {
        return Err(verifier.error(first, "must access the same variable as the op after it"));
    }
    Ok(())
}
