//! TOSA before 1.0, where much was an attribute that is a constant operand today.

mod numbers;
mod shapes;

use irglot_mlir::engine::{Hooks, OpBuilder};
use irglot_mlir::{Parser, Result};

pub(crate) fn register(hooks: &mut Hooks, release: u32) {
    numbers::register(hooks);
    shapes::register(hooks);
    if release <= 21 {
        hooks.op("cond_if").syntax(parse_if, |_, _| {});
    }
    hooks.upgrade("CustomDefaults", |op| {
        op.get("identifier")?;
        for name in ["config", "implementation_attrs"] {
            op.set(name, op.get(name).unwrap_or_else(|| op.context().string_attr("")));
        }
        Some(())
    });
}

/// if ::= operand (`->` types)? region (`else` region)? dictionary?
fn parse_if<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "condition")?;
    op.add_type("condition", op.context().tensor_type(&[], op.context().integer_type(1)));
    op.add_types("output_list", parser.optional_arrow_types()?);
    op.add_region("then_graph", parser.region(&[])?);
    if parser.eat_keyword("else") {
        op.add_region("else_graph", parser.region(&[])?);
    }
    parser.optional_attr_dict(op.attributes())
}
