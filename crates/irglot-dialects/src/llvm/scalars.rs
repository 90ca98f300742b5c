//! Comparisons, casts and inline assembly.

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::types::address_space;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive(
        "QuotedCase",
        |parser, op, arguments| {
            if parser.at("\"") { op.parse(parser, arguments[0]) } else { Err(parser.expected("a string")) }
        },
        |printer, op, arguments| _ = printer.string(op.case(arguments[0]).unwrap_or_default()),
    );
    hooks.ops(&["sext", "zext"]).verify(verify_extension);
    hooks.op("bitcast").verify(verify_bitcast);
    hooks.op("inline_asm").verify(|op| {
        ensure!(op, op.case("tail_call_kind") != Some("musttail"), "cannot be `musttail`");
        Ok(())
    });
}

fn verify_extension(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("arg"), op.ty("res"));
    ensure!(
        op,
        from.with_element(to.element_or_self()) == to,
        "cannot change the shape of {}",
        op.show(from)
    );
    let is_wider = to.element_or_self().bit_width() > from.element_or_self().bit_width();
    ensure!(op, is_wider, "needs a result wider than {}, but has {}", op.show(from), op.show(to));
    Ok(())
}

fn verify_bitcast(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("arg"), op.ty("res"));
    match [from, to].map(|ty| address_space(ty.element_or_self())) {
        [None, None] => {}
        [Some(source), Some(target)] => {
            ensure!(op, from.is_vector() == to.is_vector(), "cannot cast between a pointer and a vector");
            ensure!(op, source == target, "cannot change an address space, as `llvm.addrspacecast` does");
        }
        _ => return Err(op.error("can cast pointers only to and from pointers")),
    }
    Ok(())
}
