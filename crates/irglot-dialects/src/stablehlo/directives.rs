//! The custom directives in the formats of ops.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Arguments, Env, Hooks, Key, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, Result};

use super::types::real_part;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("SameOperandsAndResultType", parse_same_types, print_same_types);
    hooks.directive("VariadicSameOperandsAndResultType", parse_variadic_types, print_same_types);
    hooks.directive("SelectOpType", parse_select_types, print_select_types);
    hooks.directive("ComplexOpType", parse_complex_types, print_complex_types);
    hooks
        .directive("TupleOpType", parse_tuple_type, |printer, op, _| _ = printer.types(op.results().types()));
    hooks.directive("PairwiseOpType", parse_pairwise_types, |printer, op, _| {
        _ = printer.types(op.operands().types())
    });
    hooks.directive("VariadicOperandWithAttribute", parse_leading_operands, |printer, op, arguments| {
        let values = op.values(arguments[0]);
        printer.values(values.clone()).write(if values.is_empty() { "" } else { "," });
    });
    hooks.directive(
        "BareCase",
        |parser, op, arguments| op.parse(parser, arguments[0]),
        |printer, op, arguments| _ = printer.commas(op.get(arguments[0]), print_case),
    );
    hooks.directive("SliceRanges", parse_ranges, print_ranges);
    hooks.directive("ExponentMantissa", parse_float_format, |printer, op, arguments| {
        op.print(printer.write("e"), arguments[0]);
        op.print(printer.write("m"), arguments[1]);
    });
    hooks.directive("CustomCallTarget", parse_target, |printer, op, arguments| {
        let target = op.get(arguments[0]).and_then(Attr::as_bytes).unwrap_or_default();
        printer.symbol_name(&String::from_utf8_lossy(target));
    });
    hooks.directive("DotDimensionNumbers", parse_dot_dimensions, print_dot_dimensions);
    hooks.directive("PrecisionConfig", parse_precision, print_precision);
    hooks.directive("PrecisionConfigAndAlgorithm", parse_precision, print_precision);
}

fn print_case<'p, 'm>(printer: &'p mut Printer<'m>, value: Attr<'m>) -> &'p mut Printer<'m> {
    match Env::of_printer(printer).case(value) {
        Some(case) => printer.write(case),
        None => printer.attr(value),
    }
}

pub(super) fn print_signature<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.signature(op.operands().types(), op.results().types());
}

/// Gives each of `keys` one type of a function type, with the result last. Says whether it was one.
fn spread_signature<'c>(
    op: &mut OpBuilder<'c>,
    ty: Type<'c>,
    keys: impl ExactSizeIterator<Item = Key<'static>>,
) -> Result<bool> {
    let Some((inputs, results)) = ty.as_function() else { return Ok(false) };
    let operands = keys.len().saturating_sub(1);
    if inputs.len() != operands || results.len() != 1 {
        let operands = irglot_syntax::counted(operands, "operand");
        return Err(op.error(format_args!("needs the types of {operands} and 1 result, not {}", op.show(ty))));
    }
    keys.zip(inputs.chain(results)).for_each(|(key, ty)| op.add_type(key, ty));
    Ok(true)
}

/// same-types ::= type | function-type
fn parse_same_types<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let ty = parser.ty()?;
    if !spread_signature(op, ty, arguments.keys())? {
        arguments.keys().for_each(|key| op.add_type(key, ty));
    }
    Ok(())
}

fn parse_variadic_types<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    arguments: &Arguments,
) -> Result {
    let ty = parser.ty()?;
    let mut keys = vec![arguments[1]; op.count(arguments[1])];
    keys.push(arguments[2]);
    if !spread_signature(op, ty, keys.iter().copied())? {
        keys.into_iter().for_each(|key| op.add_type(key, ty));
    }
    Ok(())
}

fn print_same_types<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let result = op.result(0).ty();
    match op.operands().types().all(|ty| ty == result) {
        true => _ = printer.ty(result),
        false => print_signature(printer, op),
    }
}

/// select-types ::= predicate-type `,` type | function-type
fn parse_select_types<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let first = parser.ty()?;
    if !spread_signature(op, first, arguments.keys())? {
        parser.expect(",")?;
        let ty = parser.ty()?;
        op.add_type(arguments[0], first);
        arguments.keys().skip(1).for_each(|key| op.add_type(key, ty));
    }
    Ok(())
}

fn print_select_types<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let result = op.result(0).ty();
    match op.operands().types().skip(1).all(|ty| ty == result) {
        true => _ = printer.types([op.operand(0).ty(), result]),
        false => print_signature(printer, op),
    }
}

/// complex-types ::= result-type | function-type
fn parse_complex_types<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let ty = parser.ty()?;
    if !spread_signature(op, ty, arguments.keys())? {
        if ty.element().and_then(Type::as_complex).is_none() && !op.env().doubts(ty) {
            return Err(op.error(format_args!("needs a tensor of complex numbers, not {}", op.show(ty))));
        }
        arguments.keys().zip([real_part(ty), real_part(ty), ty]).for_each(|(key, ty)| op.add_type(key, ty));
    }
    Ok(())
}

fn print_complex_types<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let result = op.result(0).ty();
    match op.operands().types().all(|ty| ty == real_part(result)) {
        true => _ = printer.ty(result),
        false => print_signature(printer, op),
    }
}

fn parse_tuple_type<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let ty = parser.ty()?;
    let members =
        ty.as_tuple().ok_or_else(|| op.error(format_args!("needs a tuple, not {}", op.show(ty))))?;
    op.add_types(arguments[0], members);
    op.add_type(arguments[1], ty);
    Ok(())
}

fn parse_pairwise_types<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    arguments: &Arguments,
) -> Result {
    let types = parser.types()?;
    arguments.keys().for_each(|key| op.add_types(key, types.iter().copied()));
    Ok(())
}

/// leading-operands ::= (operand `,`)*
fn parse_leading_operands<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    arguments: &Arguments,
) -> Result {
    while let Some(operand) = parser.optional_operand()? {
        op.add_operand(arguments[0], operand);
        parser.expect(",")?;
    }
    Ok(())
}

/// ranges ::= `[` (range (`,` range)*)? `]`, where range ::= start `:` limit (`:` stride)?
fn parse_ranges<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let ranges = parser.list("[", "]", |parser| {
        let start = parser.integer()?;
        parser.expect(":")?;
        Ok([start, parser.integer()?, if parser.eat(":") { parser.integer()? } else { 1 }])
    })?;
    for (column, key) in (0..3).zip(arguments.keys()) {
        let numbers: Vec<i64> = ranges.iter().map(|range| range[column]).collect();
        op.set(key, op.context().dense_array_attr(64, &numbers));
    }
    Ok(())
}

fn print_ranges<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    let ranges = op.i64s(arguments[0]).iter().zip(op.i64s(arguments[1])).zip(op.i64s(arguments[2]));
    printer.write("[").commas(ranges, |printer, ((&start, &limit), &stride)| {
        printer.integer(start).write(":").integer(limit);
        if stride == 1 { printer } else { printer.write(":").integer(stride) }
    });
    printer.write("]");
}

/// float-format ::= `e` digit+ `m` digit+
fn parse_float_format<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let start = parser.offset();
    let parts = parser.keyword()?.strip_prefix('e').and_then(|rest| rest.split_once('m'));
    let bits =
        parts.and_then(|(exponent, mantissa)| Some([exponent.parse::<i32>().ok()?, mantissa.parse().ok()?]));
    let bits = bits.ok_or_else(|| parser.error_from(start, "a float format looks like `e8m23`"))?;
    for (key, bits) in arguments.keys().zip(bits) {
        op.set(key, op.context().integer_attr(i64::from(bits), op.context().integer_type(32)));
    }
    Ok(())
}

fn parse_target<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    op.set(arguments[0], op.context().string_attr(&*parser.symbol_name()?));
    Ok(())
}

/// dot-dimensions ::= (`batching_dims` pair `,`)? `contracting_dims` pair, where pair ::= `=` list `x` list
fn parse_dot_dimensions<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    arguments: &Arguments,
) -> Result {
    let context = parser.context();
    let pair = |parser: &mut Parser<'c>| -> Result<[Attr<'c>; 2]> {
        parser.expect("=")?;
        let lhs = parser.bracketed_array(context.integer_type(64))?;
        parser.expect_keyword("x")?;
        Ok([lhs, parser.bracketed_array(context.integer_type(64))?])
    };
    let mut batching = [context.dense_array_attr(64, &[]); 2];
    if parser.eat_keyword("batching_dims") {
        batching = pair(parser)?;
        parser.expect(",")?;
    }
    parser.expect_keyword("contracting_dims")?;
    let lists = batching.into_iter().chain(pair(parser)?);
    op.set(arguments[0], context.dialect_attr("stablehlo.dot", lists.map(Some)));
    Ok(())
}

fn print_dot_dimensions<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    let list = |index| op.get(arguments[0]).and_then(|it| it.parameter(index)?.as_i64s()).unwrap_or_default();
    if !list(0).is_empty() || !list(1).is_empty() {
        printer.write("batching_dims = [").integers(list(0)).write("] x [").integers(list(1)).write("], ");
    }
    printer.write("contracting_dims = [").integers(list(2)).write("] x [").integers(list(3)).write("]");
}

/// precision ::= (`,` `precision` `=` `[` cases? `]`)? (`,` `algorithm` `=` algorithm)?
fn parse_precision<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    if !parser.eat(",") {
        return Ok(());
    }
    let takes_algorithm = arguments.keys().len() > 1;
    if !(takes_algorithm && parser.at_keyword("algorithm")) {
        parser.expect_keyword("precision")?;
        parser.expect("=")?;
        let cases =
            parser.list("[", "]", |parser| Env::parse_stripped_attr(parser, "stablehlo.precision"))?;
        op.set(arguments[0], op.context().array_attr(cases));
        if !(takes_algorithm && parser.eat(",")) {
            return Ok(());
        }
    }
    parser.expect_keyword("algorithm")?;
    parser.expect("=")?;
    op.parse(parser, arguments[1])
}

fn print_precision<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if let Some(precisions) = op.get(arguments[0]).and_then(Attr::as_array) {
        printer.write(", precision = [").commas(precisions, print_case).write("]");
    }
    if let Some(algorithm) = arguments.keys().nth(1).and_then(|key| op.get(key)) {
        Env::print_stripped_attr(printer.write(", algorithm = "), algorithm);
    }
}
