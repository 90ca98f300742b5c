//! The hooks of the `async` dialect.

use irglot_ir::{Op, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, RegionStyle, Result, Verifier};

use crate::common::{function, loops, verify_types};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op("execute").syntax(parse_execute, print_execute).verify_regions(verify_execute);
    hooks.directive("AwaitResultType", parse_awaited, |printer, op, _| _ = printer.ty(op.ty("operand")));
    hooks.op("await").verify(|op| {
        verify_types(
            op,
            "result",
            op.types("result"),
            "its operand holds",
            payload(op.ty("operand")).into_iter(),
        )
    });
    function::register(hooks.op("func")).verify_in_context(verify_function);
    hooks.op("call").verify_symbols(|op, verifier| function::verify_call(op, verifier, "async.func"));
    hooks.op("return").verify_in_context(|op, _| {
        let Some(results) = op.parent().and_then(results_of) else { return Ok(()) };
        verify_types(op, "operand", op.operands().types(), "its function returns", payloads(results))
    });
}

/// The type in an `!async.value`.
fn payload(ty: Type<'_>) -> Option<Type<'_>> {
    ty.parameter(0).filter(|_| ty.is("async.value"))?.as_type()
}

/// What values hold. Tokens hold nothing.
fn payloads<'c>(types: impl Iterator<Item = Type<'c>>) -> impl ExactSizeIterator<Item = Type<'c>> {
    let values = types.filter(|ty| !ty.is("async.token"));
    values.map(|ty| payload(ty).unwrap_or(ty)).collect::<Vec<_>>().into_iter()
}

fn results_of(function: Op<'_>) -> Option<irglot_ir::Types<'_>> {
    Some(function::type_of(function)?.as_function()?.1)
}

fn parse_awaited<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let ty = parser.ty()?;
    op.add_type("operand", ty);
    op.add_types("result", payload(ty));
    Ok(())
}

/// execute ::= (`[` operands `]`)? (`(` (operand `as` argument),* `)`)? (`->` types)?
///             (`attributes` dictionary)? region
fn parse_execute<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.add_operands("dependencies", parser.optional_list("[", "]", Parser::operand)?);
    let arguments = parser.optional_list("(", ")", |parser| {
        op.add_operand("bodyOperands", parser.operand()?);
        parser.expect_keyword("as")?;
        let mut argument = parser.argument()?;
        op.add_type("bodyOperands", argument.ty);
        argument.ty = payload(argument.ty).ok_or_else(|| op.error("can unwrap only an `!async.value`"))?;
        Ok(argument)
    })?;
    op.add_types("bodyResults", parser.optional_arrow_types()?);
    parser.optional_attr_dict_with_keyword(op.attributes())?;
    op.add_region("bodyRegion", parser.region(&arguments)?);
    Ok(())
}

fn print_execute<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let body = op.region_of("bodyRegion");
    if op.has("dependencies") {
        printer.write(" [").values(op.values("dependencies")).write("]");
    }
    if op.has("bodyOperands") {
        printer.write(" (").commas(
            op.values("bodyOperands").zip(body.arguments()),
            |printer, (value, argument)| {
                printer.value(value).write(" as ").value(argument).write(": ").ty(value.ty())
            },
        );
        printer.write(")");
    }
    printer
        .optional_arrow_types(op.types("bodyResults"))
        .attr_dict_with_keyword(op, &["operandSegmentSizes"]);
    printer.write(" ").region(body, RegionStyle::default().without_arguments());
}

fn verify_execute<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let body = op.region_of("bodyRegion");
    verify_types(
        op,
        "block argument",
        body.arguments().types(),
        "its operands hold",
        payloads(op.types("bodyOperands")),
    )?;
    let Some(end) = loops::terminator(op, body, "async.yield")? else { return Ok(()) };
    verify_types(
        op,
        "yielded value",
        end.operands().types(),
        "its results hold",
        payloads(op.types("bodyResults")),
    )
}

fn verify_function<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(results) = results_of(op.op()) else { return Ok(()) };
    ensure!(op, !results.is_empty(), "needs a result");
    for (position, ty) in results.enumerate() {
        let is_valid = ty.is("async.value") || (ty.is("async.token") && position == 0) || op.env().doubts(ty);
        ensure!(op, is_valid, "must return at most one token, and then only values, but has {}", op.show(ty));
    }
    Ok(())
}
