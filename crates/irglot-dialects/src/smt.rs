//! The hooks of the `smt` dialect.

use irglot_ir::{Attr, Block, Context, Signedness, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};
use irglot_syntax::Integer;

use crate::common::{big_integer, loops, verify_types};

const YIELD: &str = "smt.yield";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.predicate("isAnySMTValueType", |ty| is_sort(ty) || ty.is("smt.func"));
    hooks.predicate("isAnyNonFuncSMTValueType", is_sort);
    register_constants(hooks);
    register_bit_vectors(hooks);

    hooks.directive(
        "SharedType",
        |parser, op, _| {
            op.add_type_for_each("inputs", parser.ty()?);
            Ok(())
        },
        |printer, op, _| _ = printer.types(op.types("inputs").next()),
    );
    hooks.ops(&["eq", "distinct"]).verify(|op| {
        ensure!(op, op.operands().len() >= 2, "needs at least two operands");
        Ok(())
    });
    hooks.op("declare_fun").result_names(|op, name| {
        name(op.result(0), op.get("namePrefix").and_then(Attr::as_str).unwrap_or_default());
    });
    hooks.ops(&["solver", "check"]).verify_regions(|op, _| loops::verify_yields(op, YIELD));
    hooks.op("solver").verify_regions(|op, _| {
        let arguments = op.region_of("bodyRegion").arguments();
        verify_types(op, "operand", op.operands().types(), "its region takes", arguments.types())
    });
    hooks.ops(&["forall", "exists"]).verify_regions(verify_quantifier);
    hooks
        .ty("array")
        .verify(|ty| verify_sorts(ty, ty.ty("domainType").into_iter().chain(ty.ty("rangeType")), true));
    hooks.ty("sort").verify(|ty| verify_sorts(ty, ty.list("sortParams").filter_map(Attr::as_type), false));
    hooks.ty("func").verify(|ty| {
        ensure!(ty, ty.has("domainTypes"), "needs an argument");
        verify_sorts(ty, ty.list("domainTypes").filter_map(Attr::as_type).chain(ty.ty("rangeType")), false)
    });
}

fn is_sort(ty: Type<'_>) -> bool {
    matches!(ty.name(), Some("smt.bool" | "smt.bv" | "smt.array" | "smt.int" | "smt.sort"))
}

fn verify_sorts<'c>(
    ty: &Parameters<'c>,
    parts: impl Iterator<Item = Type<'c>>,
    allows_functions: bool,
) -> Result {
    for part in parts {
        let fits = is_sort(part) || (allows_functions && part.is("smt.func")) || ty.env().doubts(part);
        ensure!(ty, fits, "is made of sorts, not of {}", ty.show(part));
    }
    Ok(())
}

fn width_of(ty: Type<'_>) -> Option<i64> {
    ty.parameter(0).filter(|_| ty.is("smt.bv"))?.as_i64()
}

fn bit_vector(context: &Context, width: i64) -> Type<'_> {
    context.dialect_type("smt.bv", [Some(context.i64_attr(width))])
}

fn register_constants(hooks: &mut Hooks) {
    big_integer::register(hooks);
    hooks.attribute("bv").syntax(parse_bits, |printer, bits| {
        bits.print(printer.write("<"), "value");
        printer.write(">");
    });
    hooks.directive("Integer", parse_integer, |printer, op, _| {
        _ = printer.commas(integer_of(op), Printer::display)
    });
    hooks.op("constant").result_names(|op, name| {
        name(op.result(0), if op.i64("value") == Some(0) { "false" } else { "true" });
    });
    hooks.op("int.constant").result_names(|op, name| {
        integer_of(op).into_iter().for_each(|value| name(op.result(0), &format!("c{value}")));
    });
    hooks.op("bv.constant").result_names(|op, name| {
        let value = op.get("value").and_then(|bits| bits.parameter(0)?.as_integer());
        if let Some((value, width)) = value.zip(width_of(op.ty("result"))) {
            name(op.result(0), &format!("c{value}_bv{width}"));
        }
    });
}

/// bits ::= `<` integer `>`, which is kept as a signed number
fn parse_bits<'c>(parser: &mut Parser<'c>, bits: &mut Parameters<'c>) -> Result {
    let value = parser.enclosed("<", ">", Parser::big_integer)?;
    let width =
        bits.ty("type").and_then(width_of).ok_or_else(|| bits.error("needs a `!smt.bv` as its type"))?;
    let width = u32::try_from(width).unwrap_or(u32::MAX);
    let value = if value.fits_signed(width) {
        value
    } else {
        ensure!(bits, value.fits_unsigned(width), "has no room for {value} in {width} bits");
        value.wrapped(width, true)
    };
    bits.set("value", big_integer::attr(parser.context(), value));
    Ok(())
}

/// MLIR keeps the number in an unsigned type with four bits for each digit, and one more if the top bit is set.
fn parse_integer<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let start = parser.offset();
    let value = parser.big_integer()?;
    let digits = parser.text(parser.span_from(start)).trim_start_matches(['-', ' ', '0', 'x']).len() as u32;
    let magnitude = value.to_big().bits() as u32;
    let width = if digits == 0 { 64 } else { (4 * digits).max(magnitude + 1) };
    let context = op.context();
    op.set("value", context.integer_attr(value, context.integer_type_with(width, Signedness::Unsigned)));
    Ok(())
}

fn integer_of(op: &OpView<'_>) -> Option<Integer> {
    let value = op.get("value")?;
    Some(value.as_integer()?.clone().wrapped(value.ty()?.bit_width().unwrap_or(64), true))
}

fn register_bit_vectors(hooks: &mut Hooks) {
    hooks.ty("bv").verify(|ty| {
        ensure!(ty, ty.i64("width") > Some(0), "needs at least one bit");
        Ok(())
    });
    hooks
        .op("bv.concat")
        .infer(|op| {
            let width = op.ty("lhs").zip(op.ty("rhs")).and_then(|(left, right)| joined_width(left, right));
            let width =
                width.ok_or_else(|| op.error("needs two bit vectors whose width has 63 bits at most"))?;
            op.add_type("result", bit_vector(op.context(), width));
            Ok(())
        })
        .verify(|op| {
            let fits = joined_width(op.ty("lhs"), op.ty("rhs")) == width_of(op.ty("result"));
            ensure!(op, fits, "needs a result as wide as both operands together");
            Ok(())
        });
    hooks.op("bv.extract").verify(|op| {
        let first = i64::from(op.i64("lowBit").unwrap_or_default() as u32);
        let end = width_of(op.ty("result")).map(|width| width.saturating_add(first));
        ensure!(op, end <= width_of(op.ty("input")), "reaches past the end of its input");
        Ok(())
    });
    hooks.op("bv.repeat").syntax(parse_repeat, print_repeat).verify(|op| {
        let widths = width_of(op.ty("result")).zip(width_of(op.ty("input")));
        let is_multiple = widths.and_then(|(whole, part)| whole.checked_rem(part)) == Some(0);
        ensure!(op, is_multiple, "needs a result whose width is a multiple of its input's");
        Ok(())
    });
}

fn joined_width(left: Type<'_>, right: Type<'_>) -> Option<i64> {
    width_of(left)?.checked_add(width_of(right)?)
}

/// repeat ::= integer `times` operand dictionary? `:` type
fn parse_repeat<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let count = parser.integer()?;
    parser.expect_keyword("times")?;
    op.parse(parser, "input")?;
    parser.optional_attr_dict(op.attributes())?;
    let input = parser.colon_type()?;
    let width = width_of(input).and_then(|width| width.checked_mul(count)).filter(|&width| width > 0);
    let width =
        width.ok_or_else(|| op.error("must repeat a bit vector to a positive width of 63 bits at most"))?;
    op.add_type("input", input);
    op.add_type("result", bit_vector(op.context(), width));
    Ok(())
}

fn print_repeat<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let widths = width_of(op.ty("result")).zip(width_of(op.ty("input")));
    let count = widths.and_then(|(whole, part)| whole.checked_div(part)).unwrap_or(1);
    printer.write(" ").integer(count).write(" times ").value(op.value("input"));
    printer.attr_dict(op, &[]).write(" : ").ty(op.ty("input"));
}

fn verify_quantifier<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let body = op.region_of("body");
    let variables = body.arguments();
    ensure!(op, !(op.has("noPattern") && op.has("patterns")), "cannot have both `no_pattern` and patterns");
    let names = op.get("boundVarNames").and_then(Attr::as_array);
    ensure!(op, names.is_none_or(|names| names.len() == variables.len()), "needs one name for each variable");
    ensure!(
        op,
        variables.types().all(|ty| is_sort(ty) || op.env().doubts(ty)),
        "can bind only variables of a sort"
    );
    if let Some(end) = loops::terminator(op, body, YIELD)? {
        verify_types(op, "yielded value", end.operands().types(), "it needs", op.results().types())?;
    }
    for pattern in op.regions_of("patterns") {
        verify_types(op, "variable", variables.types(), "a pattern takes", pattern.arguments().types())?;
        let end = loops::terminator(op, pattern, YIELD)?;
        ensure!(op, end.is_none_or(|end| !end.operands().is_empty()), "needs each pattern to yield a value");
        for inner in pattern.blocks().flat_map(Block::walk).filter(|inner| !inner.is_opaque()) {
            let is_term = inner.dialect() == "smt" && !matches!(inner.name(), "smt.forall" | "smt.exists");
            ensure!(op, is_term, "cannot have `{}` in a pattern", inner.name());
        }
    }
    Ok(())
}
