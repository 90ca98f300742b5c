//! The directives of the ops that run other transformations.

use irglot_ir::Attr;
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, Result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("SequenceOpOperands", parse_bindings, print_bindings);
    hooks.directive("ForeachMatchSymbols", parse_actions, print_actions);
    hooks.directive("AlternativesOpSelectedRegion", parse_selection, print_selection);
    hooks.op("foreach_match").result_names(|op, name| {
        name(op.value("updated"), "updated_root");
        op.values("forwarded_outputs").for_each(|output| name(output, "yielded"));
    });
}

/// bindings ::= (operand (`,` operands)? `:` `(`? types `)`?)?
fn parse_bindings<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let Some(root) = parser.optional_operand()? else { return Ok(()) };
    op.add_operand("root", root);
    if parser.eat(",") {
        op.add_operands("extra_bindings", parser.operands()?);
    }
    parser.expect(":")?;
    parser.eat("(");
    op.add_type("root", parser.ty()?);
    if op.count("extra_bindings") > 0 {
        parser.expect(",")?;
        op.add_types("extra_bindings", parser.types()?);
    }
    parser.eat(")");
    Ok(())
}

fn print_bindings<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    if op.has("root") {
        let (open, close) = if op.has("extra_bindings") { (" : (", ")") } else { (" : ", "") };
        printer.values(op.operands()).write(open).types(op.operands().types()).write(close);
    }
}

/// actions ::= symbol-name `->` symbol-name (`,` symbol-name `->` symbol-name)*
fn parse_actions<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let context = op.context();
    let pairs = parser.comma_separated(|parser| {
        let matcher = context.symbol_attr(&parser.symbol_name()?);
        parser.expect("->")?;
        Ok((matcher, context.symbol_attr(&parser.symbol_name()?)))
    })?;
    op.set("matchers", context.array_attr(pairs.iter().map(|pair| pair.0)));
    op.set("actions", context.array_attr(pairs.iter().map(|pair| pair.1)));
    Ok(())
}

fn print_actions<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let symbols = |name: &str| op.get(name).and_then(Attr::as_array).into_iter().flatten();
    printer.indented(|printer| {
        printer.indented(|printer| {
            printer.commas(symbols("matchers").zip(symbols("actions")), |printer, (matcher, action)| {
                printer.newline().attr(matcher).write(" -> ").attr(action)
            });
        });
    });
}

/// selection ::= integer | operand
fn parse_selection<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let context = op.context();
    match parser.optional_integer()? {
        Some(index) => op.set(arguments[0], context.integer_attr(index, context.index_type())),
        None => op.add_operand(arguments[1], parser.operand()?),
    }
    Ok(())
}

fn print_selection<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if let Some(index) = op.i64(arguments[0]) {
        printer.integer(index);
    }
    printer.values(op.values(arguments[1]));
}
