//! The syntax of the structured ops.

use irglot_ir::{AffineMap, Attr, Op, Type};
use irglot_mlir::engine::{Env, Hooks, Key, OpBuilder, OpInContext, OpView};
use irglot_mlir::{Parser, Printer, RegionStyle, Result};
use smallvec::SmallVec;

use super::body::Body;
use super::named::{self, Computation};
use super::{MEMOIZED_MAPS, indexed_shape, maps, mnemonic, scalar_of, split_operands};
use crate::common::iterators;

const SEGMENTS: &str = "operandSegmentSizes";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops_with("LinalgOp").syntax(parse_named, print_named).ignores_sizes();
    hooks.op("generic").syntax(parse_generic, print_generic);
    hooks.ops(&["map", "reduce"]).syntax(parse_with_payload, print_with_payload);
    hooks.ops(&["broadcast", "transpose"]).syntax(parse_copying, print_tail);
    hooks.ops(&["generic", "map", "reduce"]).argument_names(|op, region, name| {
        let inputs = split_operands(op).0.len();
        let output = if op.name() == "linalg.generic" { "out" } else { "init" };
        for (index, argument) in region.arguments().enumerate() {
            name(argument, if index < inputs { "in" } else { output });
        }
    });
}

/// The types of an op's operands.
type Types<'c> = SmallVec<[Type<'c>; 4]>;

/// group ::= (keyword `(` operands `:` types `)`)?
///
/// Reads it into `group`, and adds its types to `types` too.
fn parse_group<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    keyword: &str,
    group: Key<'_>,
    types: &mut Types<'c>,
) -> Result {
    let (start, first) = (parser.offset(), types.len());
    if parser.eat_keyword(keyword) {
        parser.expect("(")?;
        if parser.at_operand() {
            parser
                .comma_separated(|parser| parser.operand().map(|operand| op.add_operand(group, operand)))?;
        }
        parser.expect(":")?;
        parser.comma_separated(|parser| parser.ty().map(|ty| types.push(ty)))?;
        parser.expect(")")?;
    }
    if op.count(group) != types.len() - first {
        return Err(parser.error_from(start, "each operand needs one type"));
    }
    op.add_types(group, types[first..].iter().copied());
    Ok(())
}

/// operands ::= (`<` dictionary `>`)? dictionary? ins-group outs-group
///
/// Gives the types of all operands.
pub(super) fn parse_operands<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result<Types<'c>> {
    if parser.eat("<") {
        parser.optional_attr_dict(op.attributes())?;
        parser.expect(">")?;
    }
    parser.optional_attr_dict(op.attributes())?;
    let (inputs, outputs) = match mnemonic(op.name()) {
        "map" => ("inputs".into(), "init".into()),
        "reduce" => ("inputs".into(), "inits".into()),
        "broadcast" | "transpose" => ("input".into(), "init".into()),
        _ => ("inputs".into(), "outputs".into()),
    };
    let mut types = Types::new();
    parse_group(parser, op, "ins", inputs, &mut types)?;
    let input_count = types.len();
    parse_group(parser, op, "outs", outputs, &mut types)?;
    if !op.declares("outputs") {
        op.add_types(Key::RESULTS, types[input_count..].iter().copied().filter(|ty| ty.is_tensor()));
    }
    Ok(types)
}

fn print_operands<'p, 'm>(printer: &'p mut Printer<'m>, op: &OpView<'m>) -> &'p mut Printer<'m> {
    let (inputs, outputs) = split_operands(op);
    for (opening, values) in [(" ins(", inputs), (" outs(", outputs)] {
        if !values.is_empty() {
            printer.write(opening).values(values.clone()).write(" : ").types(values.types()).write(")");
        }
    }
    printer
}

pub(super) fn scalars<'c>(types: &[Type<'c>]) -> Types<'c> {
    types.iter().copied().map(scalar_of).collect()
}

/// named ::= (`kind` `=` attribute)? (`indexing_maps` `=` attribute)? operands dictionary? (`->` types)?
fn parse_named<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let (name, context, env) = (mnemonic(op.name()), op.context(), op.env());
    let mut computation = Computation::of(name);
    if op.declares("kind") {
        let kind = if parser.registry().release().number() >= 24 {
            Env::parse_stripped_attr(parser, "linalg.elementwise_kind")?
        } else {
            parser.expect_keyword("kind")?;
            parser.expect("=")?;
            parser.attr()?
        };
        let function = env.case(kind).filter(|_| kind.is("linalg.elementwise_kind"));
        computation = Computation::Apply(function.ok_or_else(|| op.error("needs an `elementwise_kind`"))?);
        op.attributes().set("kind", kind);
    }
    let has_maps = op.declares("indexing_maps");
    if has_maps && parser.eat_keyword("indexing_maps") {
        parser.expect("=")?;
        op.attributes().set("indexing_maps", parser.attr()?);
    } else if name == "contract" {
        return Err(parser.expected("`indexing_maps`"));
    }
    let types = parse_operands(parser, op)?;
    parser.optional_attr_dict(op.attributes())?;
    op.add_types(Key::RESULTS, parser.optional_arrow_types()?);

    let (wanted, count) = (computation.input_count() + 1, types.len());
    if count != wanted {
        return Err(op.error(format_args!("needs {wanted} operands, but has {count}")));
    }
    let key = if has_maps { "indexing_maps" } else { MEMOIZED_MAPS };
    let attributes = op.attributes();
    if attributes.get(key).is_none() {
        let identities = || vec![AffineMap::identity(indexed_shape(types[count - 1]).len()); count];
        let laid_out = named::layout(name).and_then(|_| {
            let maps = || Some(maps::to_attr(context, maps::of_layout(name, |name| attributes.get(name))?));
            parser.derived_attr(name, attributes.to_attr(), maps)
        });
        if let Some(implied) = laid_out.or_else(|| has_maps.then(|| maps::to_attr(context, identities()))) {
            attributes.set(key, implied);
        }
    }
    let cast = op.declares("cast").then(|| env.case(op.get("cast")?)).flatten();
    let body = Body::new(parser, op.name_span(), &scalars(&types));
    op.add_region(Key::REGIONS, body.compute(computation, cast == Some("cast_unsigned"))?);
    Ok(())
}

fn print_named<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let mut elided = vec![SEGMENTS, MEMOIZED_MAPS];
    if let Some(kind) = op.properties().get("kind") {
        match printer.registry().release().number() >= 24 {
            true => Env::print_stripped_attr(printer.write(" "), kind),
            false => printer.write(" kind=").attr(kind),
        };
        elided.push("kind");
    }
    if let Some(written) = op.properties().get("indexing_maps").and_then(Attr::as_array) {
        if op.name() == "linalg.contract" || !maps::of(op).iter().map(|map| &**map).eq(&maps::implied(op)) {
            printer.write(" indexing_maps = [").commas(written, Printer::attr).write("]");
        }
        elided.push("indexing_maps");
    }
    print_operands(printer.attr_dict(op, &elided), op).optional_arrow_types(op.results().types());
}

/// generic ::= dictionary operands (`attrs` `=` dictionary)? region (`->` types)?
fn parse_generic<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    iterators::parse(parser, op, "linalg.iterator_type")?;
    parse_operands(parser, op)?;
    if parser.eat_keyword("attrs") {
        parser.expect("=")?;
        parser.optional_attr_dict(op.attributes())?;
    }
    op.add_region("region", parser.region(&[])?);
    op.add_types(Key::RESULTS, parser.optional_arrow_types()?);
    Ok(())
}

fn print_generic<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    iterators::print(printer, op, &["doc", "indexing_maps", "iterator_types", "library_call"]);
    print_operands(printer, op);
    if !op.attributes().is_empty() {
        printer.write(" attrs = ").optional_dictionary(op.attributes());
    }
    if op.has("region") {
        printer.write(" ").region(op.region_of("region"), RegionStyle::default());
    }
    printer.optional_arrow_types(op.results().types());
}

/// The attribute that lists axes after the operands, if the op has one.
fn axes_name(op: &str) -> Option<&'static str> {
    match mnemonic(op) {
        "map" => None,
        "transpose" => Some("permutation"),
        _ => Some("dimensions"),
    }
}

/// tail ::= operands (axes-name `=` `[` integers `]`)? dictionary?
fn parse_tail<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result<Types<'c>> {
    let types = parse_operands(parser, op)?;
    if let Some(name) = axes_name(op.name()) {
        parser.expect_keyword(name)?;
        parser.expect("=")?;
        op.parse(parser, name)?;
    }
    parser.optional_attr_dict(op.attributes())?;
    Ok(scalars(&types))
}

fn print_tail<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    print_operands(printer, op);
    if let Some(name) = axes_name(op.name()) {
        printer.write(" ").write(name).write(" = [").integers(op.i64s(name)).write("] ");
    }
    printer.optional_dictionary(op.attributes());
}

/// copying ::= tail
fn parse_copying<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let types = parse_tail(parser, op)?;
    let body = Body::new(parser, op.name_span(), &types);
    if let Some(&input) = body.arguments.first() {
        op.add_region(Key::REGIONS, body.finish(input)?);
    }
    Ok(())
}

/// with-payload ::= `{` op-name dictionary? `}` tail | tail (`(` arguments `)`)? region
fn parse_with_payload<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if !parser.eat("{") {
        parse_tail(parser, op)?;
        let arguments = parser.optional_list("(", ")", Parser::argument_with_attrs)?;
        op.add_region(Key::REGIONS, parser.region(&arguments)?);
        return Ok(());
    }
    let name = parser.keyword()?;
    let attributes = if parser.at("{") { parser.attr_dict()?.iter().collect() } else { Vec::new() };
    parser.expect("}")?;
    let types = parse_tail(parser, op)?;
    let Some(&result) = types.last() else { return Ok(()) };
    let mut body = Body::new(parser, op.name_span(), &types);
    let mut operands = body.arguments.clone();
    if op.name() == "linalg.reduce" {
        operands.rotate_right(1);
    } else {
        operands.pop();
    }
    let value = body.add_with(name, &operands, attributes, result)?;
    op.add_region(Key::REGIONS, body.finish(value)?);
    Ok(())
}

/// The one op of a body that the short form can stand for.
fn payload<'m>(op: &OpInContext<'m>) -> Option<Op<'m>> {
    let body = op.body()?;
    let (payload, end) = (body.first_op()?, body.last_op()?);
    let mut arguments: Vec<_> = body.arguments().collect();
    let first = *arguments.first()?;
    if op.name() == "linalg.reduce" {
        arguments.remove(0);
        arguments.push(first);
    } else {
        arguments.pop();
    }
    let is_yielded = end.operands().len() == 1 && end.operand(0).defining_op() == Some(payload);
    let takes_arguments = !arguments.is_empty() && payload.operands().eq(arguments);
    (payload.next() == Some(end) && is_yielded && takes_arguments).then_some(payload)
}

fn print_with_payload<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    if let Some(payload) = payload(op) {
        let is_default = |flags: Attr<'m>| flags.is("arith.fastmath") && op.env().case(flags) == Some("none");
        let elided: &[&str] =
            if payload.attr("fastmath").is_some_and(is_default) { &["fastmath"] } else { &[] };
        printer.write(" { ").write(payload.name()).attr_dict_of(payload, elided).write(" }");
        return print_tail(printer, op);
    }
    print_tail(printer, op);
    let Some(region) = op.region(0) else { return };
    printer.indented(|printer| {
        printer.newline().write("(").commas(region.arguments(), |printer, it| printer.argument(it, None));
        printer.write(") ").region(region, RegionStyle::default().without_arguments());
    });
}
