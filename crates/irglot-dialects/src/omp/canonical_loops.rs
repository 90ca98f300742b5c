//! Canonical loops, the handles that stand for them, and the transformations that take these.

use std::fmt::Write;

use irglot_ir::{Op, Region, Use, Value};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, RegionStyle, Result, Verifier};

use super::is;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("canonical_loop").syntax(parse, print).argument_names(name_variable).verify_in_context(
        |op, _| {
            let (variables, count) = (op.region_of("region").arguments().types(), op.types("tripCount"));
            if op.has("region") {
                crate::common::verify_types(op, "variable", variables, "it counts with", count)
            } else {
                Ok(())
            }
        },
    );
    hooks.op("new_cli").result_names(name_handle).verify_in_context(verify_handle);
    hooks.directive("LoopTransformClis", parse_handles, print_handles);
    hooks.op("tile").verify_in_context(verify_tile);
}

/// loop ::= (`(` operand `)`)? argument `in` `range` `(` operand `)` region dictionary?
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if parser.at("(") {
        op.add_operand("cli", parser.enclosed("(", ")", Parser::operand)?);
    }
    let variable = parser.argument()?;
    parser.expect_keyword("in")?;
    parser.expect_keyword("range")?;
    op.add_operand("tripCount", parser.enclosed("(", ")", Parser::operand)?);
    op.add_type("tripCount", variable.ty);
    op.add_region("region", parser.region(&[variable])?);
    parser.optional_attr_dict(op.attributes())
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let (body, count) = (op.region_of("region"), op.value("tripCount"));
    if let Some(handle) = op.optional_value("cli") {
        printer.write("(").value(handle).write(")");
    }
    printer.write(" ").values(body.arguments()).write(" : ").ty(count.ty()).write(" in range(").value(count);
    printer.write(") ").region(body, RegionStyle::default().without_arguments()).attr_dict(op, &[]);
}

/// handles ::= (`(` operands `)`)? `<` `-` `(` operands `)`
fn parse_handles<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    op.add_operands("generatees", parser.optional_list("(", ")", Parser::operand)?);
    parser.expect("<")?;
    parser.expect("-")?;
    op.add_operands("applyees", parser.list("(", ")", Parser::operand)?);
    Ok(())
}

fn print_handles<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    for (group, open) in [("generatees", "("), ("applyees", " <- (")].into_iter().filter(|it| op.has(it.0)) {
        printer.write(open).values(op.values(group)).write(")");
    }
}

/// Whether a use of a handle makes its loop, rather than consuming it.
fn generates<'m>(op: &OpInContext<'m>, usage: &Use<'m>) -> bool {
    let user = usage.op();
    is(user, &["canonical_loop"])
        || (is(user, &["tile"])
            && op.view(user).is_some_and(|it| usage.index() < it.values("generatees").len()))
}

fn verify_handle<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let uses = op.result(0).uses();
    if uses.clone().any(|it| it.op().is_opaque()) {
        return Ok(());
    }
    let generators = uses.clone().filter(|it| generates(op, it)).count();
    ensure!(op, generators <= 1, "is given to {generators} loops");
    ensure!(op, uses.len() - generators <= 1, "is transformed more than once");
    ensure!(op, uses.len() == 0 || generators == 1, "is transformed, but is given to no loop");
    Ok(())
}

fn verify_tile<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (loops, generated) = (op.values("applyees").len(), op.values("generatees").len());
    ensure!(
        op,
        loops > 0 && op.values("sizes").len() == loops,
        "needs at least one loop, and one size for each"
    );
    ensure!(op, generated == 0 || generated == 2 * loops, "generates two loops from each");
    let generator = |handle: Value<'m>| handle.uses().map(Use::op).find(|it| is(*it, &["canonical_loop"]));
    let Some(nest) = op.values("applyees").map(generator).collect::<Option<Vec<_>>>() else { return Ok(()) };
    for pair in nest.windows(2) {
        let is_only_child = pair[0].body().and_then(|it| it.first_op()) == Some(pair[1])
            && pair[1].next().is_some_and(|next| next.next().is_none());
        ensure!(op, is_only_child, "needs its loops to be nested perfectly");
        let counter = pair[1].operands().next().and_then(Value::argument_of).and_then(|it| it.parent_op());
        ensure!(
            op,
            counter.is_none_or(|it| !nest.contains(&it)),
            "needs its nest of loops to be rectangular"
        );
    }
    Ok(())
}

fn name_handle<'m>(op: &OpInContext<'m>, name: &mut dyn FnMut(Value<'m>, &str)) {
    let handle = op.result(0);
    let generator = handle.uses().find(|it| generates(op, it));
    let stem = match generator.and_then(|it| Some((op.view(it.op())?, it.index()))) {
        None => "cli".to_owned(),
        Some((tile, index)) if is(tile.op(), &["tile"]) => {
            match index.checked_sub(tile.values("generatees").len() / 2) {
                Some(inner) => format!("intratile{}", inner + 1),
                None => format!("grid{}", index + 1),
            }
        }
        Some((canonical, _)) => format!("canonloop{}", place_suffix(&canonical)),
    };
    name(handle, &stem);
}

fn name_variable<'m>(op: &OpInContext<'m>, body: Region<'m>, name: &mut dyn FnMut(Value<'m>, &str)) {
    body.arguments().take(1).for_each(|variable| name(variable, &format!("iv{}", place_suffix(op))));
}

/// One step on the way from an isolated op down to a loop.
struct Step {
    /// Which region it enters, of an op that has several.
    region: Option<usize>,
    /// Which op with regions it takes there, if there are several.
    sibling: Option<usize>,
    is_loop: bool,
    /// How many loops lie around it since the way last forked.
    depth: usize,
}

fn steps_to(op: &OpInContext<'_>) -> Vec<Step> {
    let mut steps = Vec::new();
    for inner in std::iter::once(op.op()).chain(op.ancestors()) {
        let Some(region) = inner.block().region() else { break };
        let containers = || region.blocks().flat_map(|block| block.ops()).filter(|it| it.regions().len() > 0);
        let parent = inner.parent().filter(|it| !op.env().has_trait(*it, "isolated"));
        let forking = parent.filter(|it: &Op<'_>| it.regions().len() > 1);
        steps.push(Step {
            region: forking.and_then(|it| it.regions().position(|it| it == region)),
            sibling: containers().nth(1).and_then(|_| containers().position(|it| it == inner)),
            is_loop: is(inner, &["canonical_loop"]),
            depth: 0,
        });
        if parent.is_none() {
            break;
        }
    }
    steps.reverse();
    let mut loops = 0;
    for step in &mut steps {
        step.depth = if step.region.or(step.sibling).is_some() { 0 } else { loops };
        loops = step.depth + usize::from(step.is_loop);
    }
    steps
}

/// Tells a loop from the others of its function: `_r1` for a region, `_s1` for a sibling, `_d1` for a depth.
fn place_suffix(op: &OpInContext<'_>) -> String {
    let (steps, mut suffix) = (steps_to(op), String::new());
    for (index, step) in steps.iter().enumerate() {
        let ends_nest = step.is_loop && steps.get(index + 1).is_none_or(|next| next.depth == 0);
        let place = match step.sibling {
            Some(sibling) => Some(('s', sibling)),
            None if !ends_nest || index == 0 || step.region.is_some() => None,
            None => Some((if step.depth > 0 { 'd' } else { 's' }, step.depth)),
        };
        for (letter, number) in step.region.map(|region| ('r', region)).into_iter().chain(place) {
            _ = write!(suffix, "_{letter}{number}");
        }
    }
    suffix
}
