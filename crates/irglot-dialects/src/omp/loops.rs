//! `omp.loop_nest`, and the wrappers around it that say how it is shared out.

use irglot_ir::Op;
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{OpTraits, Parser, Printer, RegionStyle, Result, Verifier};

use super::{is, may_be};

const WRAPPERS: [&str; 6] = ["distribute", "loop", "simd", "taskloop", "workshare.loop_wrapper", "wsloop"];
const RANGES: [&str; 3] = ["loop_lower_bounds", "loop_upper_bounds", "loop_steps"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("loop_nest").syntax(parse, print).verify_in_context(verify_nest);
    hooks.ops(&WRAPPERS).verify_in_context(verify_single_child).verify_regions(verify_wrapper);
    hooks.op("simd").verify_in_context(|op, _| verify_composite(op, is_wrapped(op)));
    hooks.op("parallel").verify_regions(verify_parallel);
}

/// nest ::= `(` names `)` `:` type `=` `(` operands `)` `to` `(` operands `)` `inclusive`? `step` `(` operands `)`
///     (`collapse` `(` integer `)`)? (`tiles` `(` integers `)`)? region dictionary?
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let context = op.context();
    let mut variables = parser.list("(", ")", |parser| parser.argument_of_type(context.unknown_type()))?;
    let ty = parser.colon_type()?;
    variables.iter_mut().for_each(|variable| variable.ty = ty);
    let parse_range = |parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, group: &str| -> Result {
        op.add_operands(group, parser.list("(", ")", Parser::operand)?);
        op.add_type_for_each(group, ty);
        ensure!(op, op.count(group) == variables.len(), "needs one of `{group}` for each variable");
        Ok(())
    };
    parser.expect("=")?;
    parse_range(parser, op, "loop_lower_bounds")?;
    parser.expect_keyword("to")?;
    parse_range(parser, op, "loop_upper_bounds")?;
    if parser.eat_keyword("inclusive") {
        op.set("loop_inclusive", context.unit_attr());
    }
    parser.expect_keyword("step")?;
    parse_range(parser, op, "loop_steps")?;
    if parser.eat_keyword("collapse")
        && let count @ 2.. = parser.enclosed("(", ")", Parser::integer)?
    {
        op.set("collapse_num_loops", context.i64_attr(count));
    }
    if parser.eat_keyword("tiles") {
        op.set("tile_sizes", context.dense_array_attr(64, &parser.list("(", ")", Parser::integer)?));
    }
    op.add_region("region", parser.region(&variables)?);
    parser.optional_attr_dict(op.attributes())
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let (body, [lower, upper, steps]) = (op.region_of("region"), RANGES.map(|group| op.values(group)));
    printer.write(" (").values(body.arguments()).write(") : ").types(lower.types().take(1));
    printer.write(" = (").values(lower).write(") to (").values(upper);
    printer
        .write(if op.has("loop_inclusive") { ") inclusive step (" } else { ") step (" })
        .values(steps)
        .write(") ");
    if op.has("collapse_num_loops") {
        op.print(printer.write("collapse("), "collapse_num_loops").write(") ");
    }
    if op.has("tile_sizes") {
        printer.write("tiles(").integers(op.i64s("tile_sizes")).write(") ");
    }
    printer.region(body, RegionStyle::default().without_arguments()).optional_dictionary(op.attributes());
}

fn verify_nest<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (variables, bounds) = (op.region_of("region").arguments(), op.types("loop_lower_bounds"));
    let depth = bounds.len();
    ensure!(op, depth > 0, "needs at least one loop");
    crate::common::verify_types(op, "variable", variables.types(), "its bounds have", bounds)?;
    ensure!(op, op.i64("collapse_num_loops") <= Some(depth as i64), "cannot collapse more loops than it has");
    ensure!(op, op.i64s("tile_sizes").len() <= depth, "cannot tile more loops than it has");
    ensure!(op, op.parent().is_some_and(|it| may_be(it, &WRAPPERS)), "must stand directly in a loop wrapper");
    Ok(())
}

fn verify_single_child<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let child = op.body().and_then(|body| body.first_op()).filter(|first| first.next().is_none());
    let is_loop = child.is_some_and(|it| may_be(it, &["loop_nest"]) || is(it, &WRAPPERS));
    ensure!(op, is_loop, "must hold just one op: an `omp.loop_nest` or another wrapper");
    Ok(())
}

fn is_wrapped(op: &OpInContext<'_>) -> bool {
    op.parent().is_some_and(|it| is(it, &WRAPPERS))
}

fn is_composite(op: Op<'_>) -> bool {
    op.attr("omp.composite").is_some()
}

fn verify_composite(op: &OpInContext<'_>, is_part: bool) -> Result {
    ensure!(
        op,
        !is_part || is_composite(op.op()),
        "is part of a composite construct, so it needs `omp.composite`"
    );
    let is_in_doubt = op.parent().is_some_and(Op::is_opaque);
    ensure!(op, is_part || is_in_doubt || !is_composite(op.op()), "is `omp.composite`, but stands alone");
    Ok(())
}

fn verify_wrapper<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let inner = op.body().and_then(|body| body.first_op()).filter(|it| is(*it, &WRAPPERS));
    let allowed: &[&str] = match op.name() {
        "omp.distribute" => &["simd", "wsloop"],
        "omp.wsloop" | "omp.taskloop" => &["simd"],
        _ => &[],
    };
    if let Some(inner) = inner {
        ensure!(op, is(inner, allowed), "cannot wrap `{}`", inner.name());
        let is_in_parallel =
            op.parent().is_some_and(|it| it.is_opaque() || (is(it, &["parallel"]) && is_composite(it)));
        ensure!(
            op,
            is(inner, &["simd"]) || is_in_parallel,
            "can wrap `omp.wsloop` only in a composite `omp.parallel`"
        );
    }
    match op.name() {
        "omp.wsloop" => verify_composite(op, inner.is_some() || is_wrapped(op)),
        "omp.distribute" | "omp.taskloop" => verify_composite(op, inner.is_some()),
        "omp.simd" => Ok(()),
        _ if is_wrapped(op) => Err(op.error("cannot stand in another wrapper")),
        _ => Ok(()),
    }
}

fn verify_parallel<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let children = || op.region_of("region").blocks().flat_map(|block| block.ops());
    let distributions = children().filter(|it| is(*it, &["distribute"])).count();
    ensure!(op, distributions <= 1, "can hold only one `omp.distribute`");
    verify_composite(op, distributions == 1)?;
    let is_stray = |it: &Op<'m>| {
        it.dialect() == "omp"
            && !is(*it, &["distribute"])
            && !verifier.may_have_trait(*it, OpTraits::TERMINATOR)
    };
    match children().find(is_stray).filter(|_| distributions == 1) {
        Some(stray) => Err(op.error(format_args!("is composite, so it cannot hold `{}`", stray.name()))),
        None => Ok(()),
    }
}
