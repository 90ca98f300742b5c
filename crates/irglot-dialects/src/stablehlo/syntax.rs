//! The ops whose text no format describes: `constant`, `reduce` and `while`.

use irglot_ir::{Op, Type};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView};
use irglot_mlir::{Argument, OpState, Parser, Printer, RegionStyle, Result};

use super::directives::print_signature;

/// The ops that a reduction may name after `applies`: those that are binary and commutative.
const APPLICABLE: [&str; 7] = [
    "stablehlo.add",
    "stablehlo.and",
    "stablehlo.maximum",
    "stablehlo.minimum",
    "stablehlo.multiply",
    "stablehlo.or",
    "stablehlo.xor",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("constant").syntax(parse_constant, print_constant).result_names(|op, name| {
        let result = op.result(0);
        name(result, if result.ty().element_or_self().is_integer() { "c" } else { "cst" });
    });
    hooks.op("reduce").syntax(parse_reduce, print_reduce);
    hooks.op("while").syntax(parse_while, print_while).argument_names(|_, region, name| {
        region.arguments().for_each(|argument| name(argument, "iterArg"));
    });
}

/// constant ::= dictionary? attribute | `(` `)` (`<` dictionary `>`)? dictionary? `:` function-type
fn parse_constant<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if parser.eat("(") {
        parser.expect(")")?;
        if parser.at("<") {
            let properties = parser.enclosed("<", ">", Parser::attr_dict)?;
            properties.get("value").inspect(|&value| op.set("value", value));
        }
        parser.optional_attr_dict(op.attributes())?;
        [":", "(", ")", "->"].into_iter().try_for_each(|token| parser.expect(token))?;
        op.add_type("output", parser.ty()?);
        return Ok(());
    }
    parser.optional_attr_dict(op.attributes())?;
    let start = parser.offset();
    let value = parser.attr()?;
    let ty = match op.env().type_of(value) {
        Some(ty) if ty.is_shaped() || op.env().doubts(ty) => ty,
        None if value.is_unknown() => op.context().unknown_type(),
        _ => {
            return Err(parser.error_from(start, "a constant needs elements, as in `dense<1> : tensor<i32>`"));
        }
    };
    op.set("value", value);
    op.add_type("output", ty);
    Ok(())
}

fn print_constant<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let ty = op.result(0).ty();
    match op.get("value").filter(|&value| op.env().type_of(value).is_none_or(|it| it == ty)) {
        Some(value) => printer.attr_dict(op, &["value"]).write(" ").attr(value),
        None => printer.generic_form(op),
    };
}

/// reduce ::= pair (`,` pair)* (`applies` op-name)? `across` `dimensions` `=` list dictionary? `:` function-type reducer?
/// pair ::= `(` operand `init` `:` operand `)`
fn parse_reduce<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let mut has_more = true;
    while has_more && parser.eat("(") {
        op.add_operand("inputs", parser.operand()?);
        parser.expect_keyword("init")?;
        op.add_operand("init_values", parser.enclosed(":", ")", Parser::operand)?);
        has_more = parser.eat(",");
    }
    let applied = parser.eat_keyword("applies").then(|| parse_applied(parser)).transpose()?;
    parser.expect_keyword("across")?;
    parser.expect_keyword("dimensions")?;
    parser.expect("=")?;
    op.parse(parser, "dimensions")?;
    parser.optional_attr_dict(op.attributes())?;
    let ty = parser.colon_type()?;
    let Some((inputs, results)) = ty.as_function() else {
        return Err(op.error(format_args!("needs a function type, not {}", op.show(ty))));
    };
    let count = op.count("inputs");
    op.add_types("inputs", inputs.clone().take(count));
    op.add_types("init_values", inputs.clone().skip(count));
    op.add_types("result0", results);
    match (applied, inputs.clone().next()) {
        (None, _) => parse_reducer(parser, op),
        (Some(name), Some(input)) => build_reducer(parser, op, name, input.element_or_self()),
        (Some(_), None) => Err(op.error("needs an input")),
    }
}

fn parse_applied(parser: &mut Parser<'_>) -> Result<&'static str> {
    Ok(APPLICABLE[parser.keyword_of(&APPLICABLE)?])
}

/// reducer ::= `reducer` (`(` argument `,` argument `)`)* region
fn parse_reducer<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parser.expect_keyword("reducer")?;
    let (mut arguments, mut seconds) = (Vec::new(), Vec::new());
    while parser.eat("(") {
        arguments.push(parser.argument()?);
        seconds.push(parser.enclosed(",", ")", Parser::argument)?);
    }
    arguments.append(&mut seconds);
    op.add_region("body", parser.region(&arguments)?);
    Ok(())
}

fn build_reducer<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    name: &str,
    element: Type<'c>,
) -> Result {
    let context = parser.context();
    let scalar =
        if element.is_unknown() { context.unknown_type() } else { context.tensor_type(&[], element) };
    let (region, block, arguments) = parser.hidden_region(&[scalar, scalar]);
    let mut applied = OpState::new(context, name, op.name_span());
    arguments.into_iter().for_each(|argument| applied.add_operand(argument, scalar));
    applied.results.push(scalar);
    let mut terminator = OpState::new(context, "stablehlo.return", op.name_span());
    parser.build(block, applied)?.into_iter().for_each(|result| terminator.add_operand(result, scalar));
    parser.build(block, terminator)?;
    op.add_region("body", region);
    Ok(())
}

/// The op that the reducer only applies, if it is no more than [`build_reducer`] makes.
fn applied_op<'m>(op: &OpInContext<'m>) -> Option<Op<'m>> {
    let block = op.body()?;
    let applied = block.first_op().filter(|it| APPLICABLE.contains(&it.name()))?;
    let terminator = applied.next().filter(|it| it.name() == "stablehlo.return" && it.next().is_none())?;
    let element = op.operands().next()?.ty().element()?;
    let is_scalar =
        |ty: Type<'m>| ty.rank() == Some(0) && ty.element() == Some(element) && ty.encoding().is_none();
    let is_plain = applied.operands().types().chain(applied.results().types()).all(is_scalar)
        && applied.operands().eq(block.arguments())
        && terminator.operands().eq(applied.results());
    is_plain.then_some(applied)
}

fn print_reduce<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    printer.commas(op.values("inputs").zip(op.values("init_values")), |printer, (input, init)| {
        printer.write("(").value(input).write(" init: ").value(init).write(")")
    });
    let applied = applied_op(op);
    if let Some(applied) = applied {
        printer.write(" applies ").write(applied.name());
    }
    printer.write(" across dimensions = [").integers(op.i64s("dimensions")).write("]");
    print_signature(printer.attr_dict(op, &["dimensions"]).write(" : "), op);
    if applied.is_none() {
        let body = op.region_of("body");
        printer.newline().write(" reducer");
        for (first, second) in body.arguments().zip(body.arguments().skip(body.arguments().len() / 2)) {
            printer.write("(").argument(first, None).write(", ").argument(second, None).write(") ");
        }
        printer.write(" ").region(body, RegionStyle::default().without_arguments());
    }
}

/// while ::= `(` (name `=` operand `,`?)* `)` (`:` types)? (`attributes` dictionary)? `cond` region `do` region
fn parse_while<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let mut names = Vec::new();
    parser.expect("(")?;
    while !parser.at(")") {
        names.push(parser.value_name()?);
        parser.expect("=")?;
        op.add_operand("operand", parser.operand()?);
        if !parser.eat(",") {
            break;
        }
    }
    parser.expect(")")?;
    let mut types = Vec::new();
    if !names.is_empty() {
        parser.expect(":")?;
        types = parser.types()?;
    }
    if types.len() != names.len() {
        return Err(op.error(format_args!("needs a type for each of its {} operands", names.len())));
    }
    op.add_types("operand", types.iter().copied());
    op.add_types("result0", types.iter().copied());
    parser.optional_attr_dict_with_keyword(op.attributes())?;
    let arguments: Vec<_> = names.into_iter().zip(types).map(|(name, ty)| Argument::new(name, ty)).collect();
    for (keyword, region) in [("cond", "cond"), ("do", "body")] {
        parser.expect_keyword(keyword)?;
        op.add_region(region, parser.region(&arguments)?);
    }
    Ok(())
}

fn print_while<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let (body, style) = (op.region_of("body"), RegionStyle::default().without_arguments());
    printer.write("(").commas(body.arguments().zip(op.operands()), |printer, (argument, operand)| {
        printer.value(argument).write(" = ").value(operand)
    });
    printer.write(")");
    if !op.operands().is_empty() {
        printer.write(" : ").types(op.operands().types());
    }
    printer.attr_dict_with_keyword(op, &[]).newline();
    printer.write("cond ").region(op.region_of("cond"), style).write(" do ").region(body, style);
}
