//! `scf.parallel` with its reductions, and `scf.forall`.

use irglot_ir::{Attr, Block, DYNAMIC, RegionId};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{OpState, Parser, Printer, RegionStyle, Result, Verifier};
use irglot_syntax::counted;

use crate::common::index_list::{self, Style};
use crate::common::loops::{self, Carried};
use crate::common::shaped::verify_type;
use crate::common::verify_types;

const IN_PARALLEL: &str = "scf.forall.in_parallel";

/// The operands and the constants of each list of `scf.forall`.
const LOWER: (&str, &str) = ("dynamicLowerBound", "staticLowerBound");
const UPPER: (&str, &str) = ("dynamicUpperBound", "staticUpperBound");
const STEP: (&str, &str) = ("dynamicStep", "staticStep");

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("parallel").syntax(parse_parallel, print_parallel).verify_in_context(verify_parallel);
    hooks.op("reduce").verify_regions(verify_reduce);
    hooks.op("reduce.return").verify_in_context(|op, _| {
        let input = op.op().block().arguments().next();
        input.map_or(Ok(()), |input| verify_type(op, "operand", op.ty("result"), input.ty()))
    });
    hooks
        .op("forall")
        .syntax(parse_forall, print_forall)
        .verify(verify_mapping)
        .verify_in_context(verify_forall);
    hooks.op("forall.in_parallel").verify_in_context(verify_in_parallel);
}

/// parallel ::= induction-variables `=` values `to` values `step` values (`init` values)? (`->` types)?
///              region dictionary?
/// values ::= `(` operands `)`
fn parse_parallel<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if op.declares("unsignedCmp") && parser.eat_keyword("unsigned") {
        op.set("unsignedCmp", op.context().unit_attr());
    }
    let counters = loops::parse_induction_variables(parser)?;
    for (word, group) in [("=", "lowerBound"), ("to", "upperBound"), ("step", "step")] {
        if word == "=" {
            parser.expect(word)?
        } else {
            parser.expect_keyword(word)?
        }
        op.add_operands(group, parser.list("(", ")", Parser::operand)?);
        ensure!(op, op.count(group) == counters.len(), "needs one `{group}` for each induction variable");
    }
    if parser.eat_keyword("init") {
        op.add_operands("initVals", parser.list("(", ")", Parser::operand)?);
    }
    let types = parser.optional_arrow_types()?;
    op.add_types("initVals", types.iter().copied());
    op.add_types("results", types);
    loops::parse_body(parser, op, "region", &counters)?;
    parser.optional_attr_dict(op.attributes())
}

fn print_parallel<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let body = op.region_of("region");
    if op.declares("unsignedCmp") && op.has("unsignedCmp") {
        printer.write(" unsigned");
    }
    printer.write(" (").values(body.arguments()).write(") = (").values(op.values("lowerBound"));
    printer.write(") to (").values(op.values("upperBound"));
    printer.write(") step (").values(op.values("step")).write(")");
    if op.has("initVals") {
        printer.write(" init (").values(op.values("initVals")).write(")");
    }
    printer.optional_arrow_types(op.types("results")).write(" ");
    op.print_attr_dict(printer.region(body, RegionStyle::default().without_arguments()), &["unsignedCmp"]);
}

fn verify_counters(op: &OpInContext<'_>, rank: usize, carried: usize) -> Result {
    let arguments = op.region_of("region").arguments();
    let wanted = rank + carried;
    ensure!(
        op,
        arguments.len() == wanted,
        "needs {}, but has {}",
        counted(wanted, "block argument"),
        arguments.len()
    );
    let index = op.context().index_type();
    arguments.types().take(rank).try_for_each(|ty| verify_type(op, "induction variable", ty, index))
}

fn verify_parallel<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let steps = op.values("step");
    ensure!(op, !steps.is_empty(), "needs at least one loop");
    let mut constants = steps.clone().filter_map(|step| loops::constant_integer(op, step));
    ensure!(op, constants.all(|step| step > 0), "needs positive steps");
    verify_counters(op, steps.len(), 0)?;
    let Some(reduce) = loops::terminator(op, op.region_of("region"), "scf.reduce")? else { return Ok(()) };
    let (results, reductions) = (op.results().len(), reduce.regions().len());
    ensure!(
        op,
        results == reductions,
        "has {}, but {}",
        counted(results, "result"),
        counted(reductions, "reduction")
    );
    ensure!(op, results == op.values("initVals").len(), "needs one initial value for each result");
    let Some(reduce) = op.view(reduce) else { return Ok(()) };
    verify_types(&reduce, "operand", reduce.operands().types(), "its loop gives", op.results().types())
}

fn verify_reduce<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    ensure!(op, op.regions().len() == op.operands().len(), "needs one region for each operand");
    for (region, ty) in op.regions().zip(op.operands().types()) {
        verify_types(
            op,
            "block argument",
            region.arguments().types(),
            "a reduction takes",
            [ty; 2].into_iter(),
        )?;
        loops::terminator(op, region, "scf.reduce.return")?;
    }
    Ok(())
}

/// forall ::= induction-variables (`in` index-list | `=` index-list `to` index-list `step` index-list)
///            (`shared_outs` carried `->` types)? region dictionary?
fn parse_forall<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let mut arguments = loops::parse_induction_variables(parser)?;
    let parse_list = |parser: &mut Parser<'c>,
                      op: &mut OpBuilder<'c>,
                      (operands, constants): (&str, &str)| {
        index_list::parse(parser, op, operands.into(), constants.into(), Style::ROUND).map(|list| list.len)
    };
    if parser.eat_keyword("in") {
        let rank = parse_list(parser, op, UPPER)?;
        op.set(LOWER.1, op.context().dense_array_attr(64, &vec![0; rank]));
        op.set(STEP.1, op.context().dense_array_attr(64, &vec![1; rank]));
    } else {
        parser.expect("=")?;
        parse_list(parser, op, LOWER)?;
        parser.expect_keyword("to")?;
        parse_list(parser, op, UPPER)?;
        parser.expect_keyword("step")?;
        parse_list(parser, op, STEP)?;
    }
    arguments.extend(Carried::parse_clause(parser, op, "shared_outs", "outputs")?);
    let body = parser.region(&arguments)?;
    op.add_region("region", body);
    ensure_in_parallel(parser, op, body)?;
    parser.optional_attr_dict(op.attributes())
}

/// The engine cannot build this implicit terminator, since it has a region.
fn ensure_in_parallel<'c>(parser: &mut Parser<'c>, op: &OpBuilder<'c>, body: RegionId) -> Result {
    parser.ensure_block(body);
    let Some(block) = parser.module().region(body).blocks().next_back() else { return Ok(()) };
    if block.last_op().is_some_and(|last| op.env().has_trait(last, "terminator")) {
        return Ok(());
    }
    let (block, mut terminator) = (block.id(), OpState::new(op.context(), IN_PARALLEL, op.name_span()));
    terminator.regions.push(parser.hidden_region(&[]).0);
    parser.build(block, terminator).map(drop)
}

/// Whether every entry of a list is `wanted`, or a constant op that gives it.
fn is_all(op: &OpInContext<'_>, (operands, constants): (&str, &str), wanted: i64) -> bool {
    op.i64s(constants).iter().all(|&entry| entry == wanted || entry == DYNAMIC)
        && op.values(operands).all(|value| loops::constant_integer(op, value) == Some(wanted))
}

fn print_forall<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let (arguments, rank) = (op.region_of("region").arguments(), op.i64s(LOWER.1).len());
    printer.write(" (").values(arguments.slice(0..rank)).write(")");
    let is_normalized = is_all(op, LOWER, 0) && is_all(op, STEP, 1);
    let lists: &[_] =
        if is_normalized { &[(" in ", UPPER)] } else { &[(" = ", LOWER), (" to ", UPPER), (" step ", STEP)] };
    for &(word, (operands, constants)) in lists {
        index_list::print(printer.write(word), op.values(operands), op.i64s(constants), &[], Style::ROUND);
    }
    loops::print_carried(printer, " shared_outs", arguments.skip(rank), op.values("outputs"));
    loops::print_body(loops::print_result_types(printer, op), op, "region");
    op.print_attr_dict(printer, &[LOWER.1, UPPER.1, STEP.1]);
}

fn verify_forall<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let rank = op.i64s(LOWER.1).len();
    for (operands, constants) in [LOWER, UPPER, STEP] {
        index_list::verify(op, operands, constants, Some(rank))?;
    }
    verify_counters(op, rank, op.values("outputs").len())?;
    loops::verify_carried(op, "outputs", rank)
}

fn verify_mapping(op: &OpView<'_>) -> Result {
    let Some(mapping) = op.get("mapping").filter(|it| !it.has_unknown_part()).and_then(Attr::as_array) else {
        return Ok(());
    };
    let (entries, rank) = (mapping.len(), op.i64s(LOWER.1).len());
    let masks =
        mapping.filter(|&entry| op.env().attr_implements(entry, "DeviceMaskingAttrInterface")).count();
    ensure!(
        op,
        entries == 0 || entries - masks == rank,
        "needs its `mapping` to map {}",
        counted(rank, "loop")
    );
    ensure!(op, masks <= 1, "allows one mask in its `mapping`, but has {masks}");
    Ok(())
}

fn verify_in_parallel<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    for inner in op.body().into_iter().flat_map(Block::ops).filter(|inner| !inner.is_opaque()) {
        let is_combining = op.env().has_trait(inner, "ParallelCombiningOpInterface");
        ensure!(
            op,
            is_combining,
            "can hold only ops like `tensor.parallel_insert_slice`, not `{}`",
            inner.name()
        );
        let destination =
            op.view(inner).filter(|it| it.declares("dest")).and_then(|it| it.optional_value("dest"));
        if destination.is_some_and(|it| it.argument_of().map(Block::id) != Some(op.op().block().id())) {
            return Err(verifier.error(inner, "must insert into one of its loop's `shared_outs`"));
        }
    }
    Ok(())
}
