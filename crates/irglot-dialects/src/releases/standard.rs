//! The ops of the `std` dialect that have more than one successor.

use irglot_mlir::engine::{Hooks, OpBuilder};
use irglot_mlir::{Parser, Result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("constant").syntax(parse_constant, |_, _| {});
    hooks.upgrade("Constant", |op| {
        op.rename(if op.get("value")?.as_symbol().is_some() { "func.constant" } else { "arith.constant" });
        Some(())
    });
    hooks.upgrade("Splat", |op| {
        op.rename(if op.result()?.is_vector() { "vector.broadcast" } else { "tensor.splat" });
        Some(())
    });
}

/// constant ::= dictionary? (typed-attribute | symbol `:` type)
fn parse_constant<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parser.optional_attr_dict(op.attributes())?;
    let value = parser.attr()?;
    op.set("value", value);
    let ty = match op.env().type_of(value) {
        Some(ty) => ty,
        None if value.as_symbol().is_some() => parser.colon_type()?,
        None => return Err(op.error("needs a value with a type")),
    };
    op.add_type("result", ty);
    Ok(())
}
