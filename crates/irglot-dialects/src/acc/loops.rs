//! `acc.loop`.

use std::collections::HashSet;

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, RegionStyle, Result, Verifier};

use super::device_clauses::{Groups, is_no_device, list, parse_clause, print_clause, set_empty};

const CONSTRUCTS: [&str; 3] = ["kernels", "parallel", "serial"];
const GANG_LABELS: [&str; 3] = ["num", "dim", "static"];
const GANG_CASES: [&str; 3] = ["Num", "Dim", "Static"];
const RANGES: [&str; 3] = ["lowerbound", "upperbound", "step"];

/// The attributes that list the devices on which the loop is spread over gangs, workers or vector lanes.
const LEVELS: [&str; 6] = [
    "gang",
    "worker",
    "vector",
    "workerNumOperandsDeviceType",
    "vectorOperandsDeviceType",
    "gangOperandsDeviceType",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("CombinedConstructsLoop", parse_combined, |printer, op, _| {
        printer.write(op.case("combined").unwrap_or_default().trim_end_matches("_loop"));
    });
    hooks.directive("GangClause", parse_gang, print_gang);
    hooks.directive("LoopControl", parse_control, print_control);
    hooks.op("loop").verify(verify_modes).verify_in_context(verify_body);
}

/// combined ::= `kernels` | `parallel` | `serial`
fn parse_combined<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let case = format!("{}_loop", CONSTRUCTS[parser.keyword_of(&CONSTRUCTS)?]);
    op.env().enum_attr("acc.combined_constructs", &case).into_iter().for_each(|it| op.set("combined", it));
    Ok(())
}

fn gang_groups() -> Groups<'static> {
    Groups {
        operands: "gangOperands".into(),
        devices: "gangOperandsDeviceType".into(),
        lengths: "gangOperandsSegments".into(),
    }
}

/// gang ::= clause, whose operands each follow (`num` | `dim` | `static`) `=`
fn parse_gang<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let (context, env, mut kinds) = (op.context(), op.env(), Vec::new());
    let has_brackets = parse_clause(parser, op, "gang".into(), |parser, op| {
        gang_groups().parse(parser, op, |parser, _| {
            kinds.extend(env.enum_attr("acc.gang_arg_type", GANG_CASES[parser.keyword_of(&GANG_LABELS)?]));
            parser.expect("=")
        })
    })?;
    if has_brackets {
        if kinds.is_empty() {
            op.set("gangOperandsSegments", context.dense_array_attr(32, &[]));
        }
        op.set("gangOperandsArgType", context.array_attr(kinds));
        set_empty(op, &["gang", "gangOperandsDeviceType"]);
    }
    Ok(())
}

fn print_gang<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let mut kinds = list(op, "gangOperandsArgType").filter_map(|kind| op.env().case(kind));
    print_clause(printer, op, "gang".into(), op.has("gangOperands"), |printer| {
        gang_groups().print(printer, op, |printer, _, _| {
            printer.write(&kinds.next().unwrap_or_default().to_lowercase()).write("=");
        });
    });
}

/// control ::= (`control` `(` arguments `)` `=` range `to` range `step` range)? region
/// range ::= `(` operands `:` types `)`
fn parse_control<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let mut variables = Vec::new();
    if parser.eat_keyword("control") {
        variables = parser.list("(", ")", Parser::argument)?;
        parser.expect("=")?;
        for (group, keyword) in RANGES.into_iter().zip([None, Some("to"), Some("step")]) {
            keyword.map_or(Ok(()), |keyword| parser.expect_keyword(keyword))?;
            parser.expect("(")?;
            op.parse(parser, group)?;
            op.add_types(group, parser.optional_colon_types()?);
            parser.expect(")")?;
            ensure!(op, op.count(group) == variables.len(), "needs one `{group}` for each variable");
        }
    }
    op.add_region("region", parser.region(&variables)?);
    Ok(())
}

fn print_control<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let op = &printer.in_context(op);
    let body = op.region_of("region");
    if !body.arguments().is_empty() {
        printer
            .write("control(")
            .commas(body.arguments(), |printer, it| printer.value(it).write(" : ").ty(it.ty()));
        for (group, before) in RANGES.into_iter().zip([") = (", ") to (", ")  step ("]) {
            printer.write(before).values(op.values(group)).write(" : ").types(op.types(group));
        }
        printer.write(") ");
    }
    printer.region(body, RegionStyle::default().without_arguments());
}

fn verify_modes(op: &OpView<'_>) -> Result {
    let [lower, upper, steps] = RANGES.map(|group| op.values(group).len());
    ensure!(op, lower == upper && upper == steps, "needs as many lower bounds, upper bounds and steps");
    let flags = op.get("inclusiveUpperbound").and_then(Attr::as_i64s).filter(|_| upper > 0);
    ensure!(op, flags.is_none_or(|it| it.len() == upper), "needs one `inclusiveUpperbound` for each loop");
    let are_paired =
        !op.has("collapse") || list(op, "collapse").len() == list(op, "collapseDeviceType").len();
    ensure!(op, are_paired, "needs one `collapseDeviceType` for each `collapse`");
    let kinds = list(op, "gangOperandsArgType").len();
    ensure!(
        op,
        !op.has("gangOperands") || kinds == op.values("gangOperands").len(),
        "needs a kind for each gang operand"
    );
    // Only the operands of `gang` may name a device twice.
    for &attribute in LEVELS[..5].iter().chain(&["collapseDeviceType"]) {
        let mut seen = HashSet::new();
        ensure!(
            op,
            list(op, attribute).all(|it| seen.insert(it.id())),
            "has a device twice in `{attribute}`"
        );
    }
    let mut modes = ["auto_", "independent", "seq"].into_iter().flat_map(|mode| list(op, mode));
    let mut seen = HashSet::new();
    ensure!(
        op,
        modes.clone().all(|it| seen.insert(it.id())),
        "can be only one of `auto_`, `independent` and `seq`"
    );
    ensure!(op, modes.any(|it| is_no_device(op, it)), "must be `auto_`, `independent` or `seq` by default");
    let is_spread = |device| LEVELS.into_iter().flat_map(|level| list(op, level)).any(|it| it == device);
    ensure!(op, !list(op, "seq").any(is_spread), "cannot be `seq` and have `gang`, `worker` or `vector`");
    Ok(())
}

/// A loop without variables of its own is a container for those inside it.
fn verify_body<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(body) = op.body() else { return Err(op.error("needs a body")) };
    let is_container = body.arguments().is_empty();
    if op.has("unstructured") {
        ensure!(op, is_container, "cannot have variables, as it is `unstructured`");
    } else if is_container && !op.op().walk().any(Op::is_opaque) {
        let wanted = list(op, "collapse").filter_map(Attr::as_i64).max().unwrap_or(1).max(1);
        let loops =
            op.op().walk().skip(1).filter(|it| op.env().has_trait(*it, "LoopLikeOpInterface")).count();
        ensure!(op, loops as i64 >= wanted, "has no variables, so it must hold {wanted} nested loops");
        let is_loop = |it: &Op<'m>| op.env().has_trait(*it, "LoopLikeOpInterface");
        let mut outer = op.op();
        for inner in op.op().walk().skip(1).filter(is_loop).take(wanted as usize) {
            ensure!(
                op,
                inner.ancestors().find(is_loop) == Some(outer),
                "needs the loops that it collapses to be nested, not side by side"
            );
            outer = inner;
        }
    }
    Ok(())
}
