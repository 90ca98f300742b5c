//! Iteration spaces, and the loops over them.

use irglot_ir::{Attr, Region, Type, Values};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Argument, Parser, Printer, RegionStyle, Result, Verifier};

use crate::common::loops::{self, Carried};
use crate::common::verify_types;

use super::encoding::Encoding;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("iterate").syntax(parse_iterate, print_iterate);
    hooks.op("coiterate").syntax(parse_coiterate, print_coiterate).verify(|op| {
        let mut cases = cases(op);
        cases.sort_unstable();
        ensure!(op, cases.is_sorted_by(|a, b| a < b), "has a case twice");
        Ok(())
    });
    hooks.ops(&["iterate", "coiterate"]).verify_regions(verify_loop);
    hooks.op("extract_iteration_space").verify(verify_extract_space);
    hooks.op("extract_value").verify(|op| {
        let (encoding, iterator) = (Encoding::of_tensor(op.ty("tensor")), op.ty("iterator"));
        ensure!(
            op,
            encoding.map(|it| it.0) == iterator.parameter(0),
            "needs an iterator with its tensor's encoding"
        );
        let is_last = encoding.is_some_and(|it| it.level_rank() as i64 == levels_of(iterator).1);
        ensure!(op, is_last, "needs an iterator over the last level");
        Ok(())
    });
}

/// The first level of a space or an iterator, and the one after its last.
fn levels_of(ty: Type<'_>) -> (i64, i64) {
    let level = |index| ty.parameter(index).and_then(Attr::as_i64).unwrap_or_default();
    (level(1), level(2))
}

fn level_count(space: Option<Type<'_>>) -> usize {
    space.map(levels_of).map_or(0, |(first, end)| end.abs_diff(first).min(64) as usize)
}

fn iterator_type<'c>(op: &OpBuilder<'c>, space: Type<'c>) -> Result<Type<'c>> {
    ensure!(op, space.is("sparse_tensor.iter_space"), "needs an iteration space, not {}", op.show(space));
    Ok(op.context().dialect_type("sparse_tensor.iterator", (0..3).map(|index| space.parameter(index))))
}

/// choices ::= (argument | `_`) (`,` (argument | `_`))*
///
/// Gives the arguments, and a bit for each in its position.
fn parse_choices<'c>(parser: &mut Parser<'c>) -> Result<(Vec<Argument<'c>>, i64)> {
    let start = parser.offset();
    let choices = parser.comma_separated(|parser| {
        if parser.eat_keyword("_") {
            Ok(None)
        } else {
            parser.argument_of_type(parser.context().index_type()).map(Some)
        }
    })?;
    if choices.len() > 64 {
        return Err(parser.error_from(start, "this list has room for 64 entries"));
    }
    let bits = choices.iter().rfold(0, |bits, choice| bits << 1 | i64::from(choice.is_some()));
    Ok((choices.into_iter().flatten().collect(), bits))
}

fn print_choices<'m>(printer: &mut Printer<'m>, count: usize, bits: i64, arguments: &mut Values<'m>) {
    printer.commas(0..count.min(64), |printer, position| {
        if bits >> position & 1 == 1 { printer.values(arguments.next()) } else { printer.write("_") }
    });
}

/// header ::= (`at` `(` choices `)`)? (`iter_args` carried)? `:` spaces (`->` types)?
///
/// Gives the arguments that start each region, and the types of the spaces.
fn parse_header<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    spaces: fn(&mut Parser<'c>) -> Result<Vec<Type<'c>>>,
) -> Result<(Vec<Argument<'c>>, Vec<Type<'c>>)> {
    let (coordinates, bits) =
        if parser.eat_keyword("at") { parser.enclosed("(", ")", parse_choices)? } else { Default::default() };
    op.set("crdUsedLvls", op.context().i64_attr(bits));
    let carried = if parser.eat_keyword("iter_args") { Carried::parse(parser)? } else { Carried::default() };
    parser.expect(":")?;
    let (spaces, results) = (spaces(parser)?, parser.optional_arrow_types()?);
    let mut arguments = carried.add_to(op, "initArgs", &results)?;
    op.add_types("results", results);
    arguments.extend(coordinates);
    Ok((arguments, spaces))
}

/// Prints the header up to its types.
fn print_header<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, region: Region<'m>) {
    let (bits, initial) = (op.i64("crdUsedLvls").unwrap_or_default(), op.values("initArgs"));
    let arguments = region.arguments();
    if bits != 0 {
        let mut coordinates = arguments.slice(initial.len()..arguments.len());
        print_choices(
            printer.write(" at("),
            level_count(op.operands().types().next()),
            bits,
            &mut coordinates,
        );
        printer.write(")");
    }
    loops::print_carried(printer, " iter_args", arguments, initial).write(" : ");
}

/// iterate ::= argument `in` operand header region dictionary?
fn parse_iterate<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let mut iterator = parser.argument_of_type(op.context().none_type())?;
    parser.expect_keyword("in")?;
    op.parse(parser, "iterSpace")?;
    let (mut arguments, spaces) = parse_header(parser, op, |parser| Ok(vec![parser.ty()?]))?;
    iterator.ty = iterator_type(op, spaces[0])?;
    op.add_types("iterSpace", spaces);
    arguments.push(iterator);
    loops::parse_body(parser, op, "region", &arguments)?;
    parser.optional_attr_dict(op.attributes())
}

fn print_iterate<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let body = op.region_of("region");
    printer.write(" ").values(body.arguments().next_back()).write(" in ").value(op.value("iterSpace"));
    print_header(printer, op, body);
    printer.ty(op.ty("iterSpace")).write(" ").optional_arrow_types(op.types("results"));
    loops::print_body(printer, op, "region").attr_dict(op, &["crdUsedLvls"]);
}

/// coiterate ::= `(` operands `)` header (`case` choices region)* dictionary?
fn parse_coiterate<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.add_operands("iterSpaces", parser.list("(", ")", Parser::operand)?);
    let (shared, spaces) = parse_header(parser, op, |parser| parser.list("(", ")", Parser::ty))?;
    let mut cases = Vec::new();
    while parser.eat_keyword("case") {
        let (mut iterators, bits) = parse_choices(parser)?;
        for (iterator, position) in
            iterators.iter_mut().zip((0..64).filter(|position| bits >> position & 1 == 1))
        {
            let space = spaces.get(position).ok_or_else(|| op.error("has more iterators than spaces"))?;
            iterator.ty = iterator_type(op, *space)?;
        }
        cases.push(op.context().i64_attr(bits));
        loops::parse_body(parser, op, "caseRegions", &[&shared[..], &iterators].concat())?;
    }
    op.add_types("iterSpaces", spaces);
    op.set("cases", op.context().array_attr(cases));
    parser.optional_attr_dict(op.attributes())
}

fn cases(op: &OpView<'_>) -> Vec<i64> {
    op.get("cases").and_then(Attr::as_array).into_iter().flatten().filter_map(Attr::as_i64).collect()
}

fn print_coiterate<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let spaces = op.values("iterSpaces");
    printer.write(" (").values(spaces.clone()).write(")");
    match op.region(0) {
        Some(first) => print_header(printer, op, first),
        None => _ = printer.write(" : "),
    }
    printer.write("(").types(spaces.types()).write(")").optional_arrow_types(op.types("results"));
    for (bits, region) in cases(op).into_iter().zip(op.regions()) {
        let arguments = region.arguments();
        let first = arguments.len().saturating_sub(bits.count_ones() as usize);
        let mut iterators = arguments.slice(first..arguments.len());
        print_choices(printer.newline().write("case "), spaces.len(), bits, &mut iterators);
        printer
            .write(" ")
            .region(region, RegionStyle::default().without_arguments().terminator(op.has("results")));
    }
    op.print_attr_dict(printer, &["crdUsedLvls", "cases"]);
}

fn verify_loop<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let used = 64 - op.i64("crdUsedLvls").unwrap_or_default().leading_zeros() as usize;
    ensure!(
        op,
        used <= level_count(op.operands().types().next()),
        "asks for more coordinates than it has levels"
    );
    verify_types(op, "result", op.types("results"), "its initial values have", op.types("initArgs"))?;
    loops::verify_yields(op, "sparse_tensor.yield")
}

fn verify_extract_space(op: &OpView<'_>) -> Result {
    let (first, end) = op.i64("loLvl").zip(op.i64("hiLvl")).unwrap_or_default();
    let (encoding, space) = (op.ty("tensor").encoding(), op.ty("extractedSpace"));
    let fits = space.parameter(0) == encoding && levels_of(space) == (first, end);
    ensure!(op, fits, "needs a space with its tensor's encoding and its own levels");
    ensure!(
        op,
        op.has("parentIter") == (first > 0),
        "has a parent iterator if, and only if, it starts past level 0"
    );
    let Some(parent) = op.types("parentIter").next() else { return Ok(()) };
    ensure!(op, parent.parameter(0) == encoding, "needs a parent iterator with its tensor's encoding");
    ensure!(op, levels_of(parent).1 == first, "must start at the level after those of its parent iterator");
    Ok(())
}
