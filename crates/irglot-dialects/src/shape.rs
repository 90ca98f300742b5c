//! The hooks of the `shape` dialect.

use irglot_ir::Attr;
use irglot_mlir::engine::{Hooks, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, RegionStyle, Result};

use crate::common::{function, loops};

pub(crate) fn register(hooks: &mut Hooks) {
    // Upstream allows unknown ops in this dialect.
    hooks.extensible();
    function::register(hooks.op("func"));
    hooks.op("assuming").syntax(parse_assuming, print_assuming);
    hooks.op("const_shape").syntax(parse_constant, print_constant);
    hooks.op("reduce").syntax(parse_reduce, print_reduce);
    hooks.op("const_size").result_names(|op, name| {
        if let Some(size) = op.i64("value") {
            name(op.value("result"), &format!("c{size}"));
        }
    });
}

/// assuming ::= operand (`->` types)? region dictionary?
fn parse_assuming<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "witness")?;
    op.add_types("results", parser.optional_arrow_types()?);
    loops::parse_body(parser, op, "doRegion", &[])?;
    parser.optional_attr_dict(op.attributes())
}

fn print_assuming<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    loops::print_result_types(printer.write(" ").value(op.value("witness")), op);
    loops::print_body(printer, op, "doRegion").attr_dict(op.op(), &[]);
}

/// const-shape ::= dictionary? `[` (integer (`,` integer)*)? `]` `:` type
fn parse_constant<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parser.optional_attr_dict(op.attributes())?;
    let (context, start) = (op.context(), parser.offset());
    let extents: Option<Vec<i64>> = parser.attr()?.as_array().and_then(|it| it.map(Attr::as_i64).collect());
    let extents = extents.ok_or_else(|| parser.error_from(start, "a shape is an array of integers"))?;
    let ty = context.tensor_type(&[extents.len() as i64], context.index_type());
    op.set("shape", context.dense_integers_attr(ty, &extents));
    op.add_type("result", parser.colon_type()?);
    Ok(())
}

fn print_constant<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let extents = op.get("shape").and_then(|it| it.as_dense()?.to_i64s()).unwrap_or_default();
    printer.write(" ").attr_dict(op.op(), &["shape"]);
    printer.write("[").commas(extents, Printer::integer).write("] : ").ty(op.ty("result"));
}

/// reduce ::= `(` operand (`,` operands)? `)` `:` type (`->` types)? region dictionary?
fn parse_reduce<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parser.expect("(")?;
    op.parse(parser, "shape")?;
    if parser.eat(",") {
        op.add_operands("initVals", parser.operands()?);
    }
    parser.expect(")")?;
    op.add_type("shape", parser.colon_type()?);
    let types = parser.optional_arrow_types()?;
    op.add_types("initVals", types.iter().copied());
    op.add_types("result", types);
    op.add_region("region", parser.region(&[])?);
    parser.optional_attr_dict(op.attributes())
}

fn print_reduce<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.write("(").value(op.value("shape")).write(", ").values(op.values("initVals"));
    printer.write(") : ").ty(op.ty("shape")).optional_arrow_types(op.types("result"));
    printer.write(" ").region(op.region_of("region"), RegionStyle::default()).attr_dict(op.op(), &[]);
}
