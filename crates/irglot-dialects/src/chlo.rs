//! The hooks of the `chlo` dialect.

use irglot_ir::{Attr, Block, DYNAMIC, Region, Type, Value};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, RegionStyle, Result, Verifier};
use irglot_shapes::{self as shapes, Dim};

use crate::stablehlo::attributes::{
    integers, parse_dimensions, parse_fields, print_dimensions, print_fields,
};
use crate::stablehlo::types::{
    self, checked, compatible, compatible_elements, dims, verify_alike, verify_dims, verify_element,
};

const RAGGED_DOT: &[&str] = &[
    "lhs_batching_dimensions",
    "rhs_batching_dimensions",
    "lhs_contracting_dimensions",
    "rhs_contracting_dimensions",
    "lhs_ragged_dimensions",
    "rhs_group_dimensions",
];

pub(crate) fn register(hooks: &mut Hooks) {
    types::register(hooks);
    hooks.parameter_kind("CHLO_Dims", parse_dimensions, print_dimensions);
    hooks.attribute("ragged_dot").syntax(
        |parser, numbers| parse_fields(parser, numbers, RAGGED_DOT),
        |printer, numbers| print_fields(printer, numbers, RAGGED_DOT),
    );
    hooks
        .op("scan")
        .syntax(parse_scan, print_scan)
        .argument_names(name_scan_arguments)
        .verify_in_context(verify_scan);
    hooks.ops_with("Broadcasting").verify(verify_broadcast);
    hooks.op("constant_like").verify(|op| {
        let (value, element) =
            (op.get("value").and_then(|it| op.env().type_of(it)), op.result(0).ty().element());
        ensure!(op, value == element, "needs a value of its result's element type");
        Ok(())
    });
    hooks.op("top_k").verify(verify_top_k);
    hooks.op("ragged_dot").verify(verify_ragged_dot);
}

/// scan ::= `(` operands `)` `inits` `(` operands `)` `dimension` `=` integer (`attributes` dictionary)?
///          region `:` function-type
fn parse_scan<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.add_operands("inputs", parser.list("(", ")", Parser::operand)?);
    parser.expect_keyword("inits")?;
    op.add_operands("inits", parser.list("(", ")", Parser::operand)?);
    parser.expect_keyword("dimension")?;
    parser.expect("=")?;
    op.parse(parser, "dimension")?;
    parser.optional_attr_dict_with_keyword(op.attributes())?;
    op.add_region("body", parser.region(&[])?);
    parser.expect(":")?;
    let (mut inputs, mut outputs) = parser.signature()?;
    let Some(output_count) = outputs.len().checked_sub(op.count("inits")) else {
        return Err(op.error("needs a result for each initial value"));
    };
    op.add_types("inits", inputs.split_off(op.count("inputs").min(inputs.len())));
    op.add_types("inputs", inputs);
    op.add_types("carries", outputs.split_off(output_count));
    op.add_types("outputs", outputs);
    Ok(())
}

fn print_scan<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    printer.write("(").values(op.values("inputs")).write(") inits (").values(op.values("inits"));
    op.print(printer.write(") dimension="), "dimension").write(" ");
    printer.attr_dict_with_keyword(op, &["dimension", "operandSegmentSizes", "resultSegmentSizes"]);
    printer.write(" ").region(op.region_of("body"), RegionStyle::default());
    printer.write(" : ").signature(op.operands().types(), op.results().types());
}

fn name_scan_arguments<'m>(op: &OpInContext<'m>, body: Region<'m>, name: &mut dyn FnMut(Value<'m>, &str)) {
    for argument in body.arguments() {
        name(argument, if argument.index() < op.values("inputs").len() { "input" } else { "carry" });
    }
}

fn verify_scan<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    ensure!(op, op.has("inputs") || op.has("outputs"), "needs an input or an output");
    let mut length = Dim::from(op.i64("scan_dim_size"));
    let mut slices = Vec::new();
    for input in op.types("inputs") {
        let mut shape = input.shape().unwrap_or_default().to_vec();
        let axis = checked(op, shapes::axis("the scan", op.i64("dimension").unwrap_or(0), shape.len()))?;
        let merged = length.merge(dims(input)[axis]);
        length =
            merged.ok_or_else(|| op.error(format_args!("needs {length} steps in {}", op.show(input))))?;
        shape.remove(axis);
        slices.push(input.with_shape(&shape));
    }
    let arguments = op.region_of("body").arguments();
    let count = op.operands().len();
    ensure!(op, arguments.len() == count, "needs {count} arguments in its body, not {}", arguments.len());
    for (wanted, argument) in slices.into_iter().chain(op.types("inits")).zip(arguments.types()) {
        let fits = compatible(wanted, argument) || op.env().doubts_part_of(argument);
        ensure!(op, fits, "passes {} to its body, which takes {}", op.show(wanted), op.show(argument));
    }
    let Some(end) = op.body().and_then(Block::last_op).filter(|end| !end.is_opaque()) else { return Ok(()) };
    let outputs = end.operands().len().saturating_sub(op.values("inits").len());
    let stacked = end.operands().types().enumerate().map(|(index, ty)| {
        let Some(mut shape) = ty.shape().filter(|_| index < outputs).map(<[i64]>::to_vec) else { return ty };
        let axis = op.i64("dimension").map_or(0, |axis| axis as usize).min(shape.len());
        shape.insert(axis, if let Dim::Known(steps) = length { steps } else { DYNAMIC });
        ty.with_shape(&shape)
    });
    ensure!(op, stacked.len() == op.results().len(), "needs a result for each value that its body returns");
    let mut ranked = op.results().types().zip(stacked).filter(|(_, wanted)| wanted.rank().is_some());
    ranked.try_for_each(|(result, wanted)| verify_dims(op, result, &dims(wanted)))
}

fn verify_broadcast(op: &OpView<'_>) -> Result {
    let values = op.operands().types().skip(usize::from(op.declares("pred")));
    verify_alike(op, values, "element types", compatible_elements)?;
    if op.name() == "chlo.constant_like" {
        return Ok(());
    }
    let (result, last) = (op.result(0).ty(), op.operand(op.operands().len() - 1).ty().element_or_self());
    match op.name() {
        "chlo.broadcast_compare" | "chlo.broadcast_select" => {}
        "chlo.broadcast_complex" => verify_element(op, result, op.context().complex_type(last))?,
        _ => verify_element(op, result, last)?,
    }
    let Some(shapes) = op.operands().types().map(Type::shape).collect::<Option<Vec<_>>>() else {
        return Ok(());
    };
    let mut wanted = shapes[0].to_vec();
    for shape in &shapes[1..] {
        let placed = if op.declares("broadcast_dimensions") {
            op.get("broadcast_dimensions").and_then(Attr::as_i64s)
        } else {
            None
        };
        // Shapes that do not broadcast give an unranked tensor, which any result is compatible with.
        let Some(joined) = broadcast(&wanted, shape, placed) else { return Ok(()) };
        wanted = joined;
    }
    verify_dims(op, result, &dims(op.context().tensor_type(&wanted, last)))
}

/// The shape that two broadcast to. The dimensions of the shorter are `placed`, or else come last.
fn broadcast(a: &[i64], b: &[i64], placed: Option<&[i64]>) -> Option<Vec<i64>> {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let trailing: Vec<i64> = ((long.len() - short.len()) as i64..long.len() as i64).collect();
    let axes = placed.unwrap_or(&trailing);
    let mut joined = long.to_vec();
    for (&axis, &size) in axes.iter().zip(short) {
        let known = joined.get_mut(usize::try_from(axis).ok()?)?;
        *known = match (*known, size) {
            (1, size) | (size, 1) | (DYNAMIC, size) | (size, DYNAMIC) => size,
            (a, b) => (a == b).then_some(a)?,
        };
    }
    (axes.len() == short.len()).then_some(joined)
}

fn verify_top_k(op: &OpView<'_>) -> Result {
    let (operand, k) = (op.ty("operand"), op.i64("k").unwrap_or(0));
    if operand.shape().is_none() {
        return Ok(());
    }
    let mut wanted = dims(operand);
    let has_enough = wanted.pop().is_some_and(|last| last.may(|size| size >= k));
    ensure!(op, has_enough, "needs a last dimension of {k} or more in {}", op.show(operand));
    wanted.push(Dim::Known(k));
    verify_element(op, op.ty("values"), operand)?;
    verify_element(op, op.ty("indices"), op.context().integer_type(32))?;
    op.results().types().try_for_each(|result| verify_dims(op, result, &wanted))
}

fn verify_ragged_dot(op: &OpView<'_>) -> Result {
    let numbers = op.get("ragged_dot_dimension_numbers").and_then(|it| op.env().attr_parameters(it));
    let is_ranked = op.operands().types().all(|ty: Type<'_>| ty.shape().is_some());
    let Some(numbers) = numbers.filter(|_| is_ranked) else { return Ok(()) };
    let [lhs_batch, rhs_batch, lhs_contracting, rhs_contracting, ragged, groups] =
        std::array::from_fn(|index| integers(&numbers, RAGGED_DOT[index]));
    let [lhs, rhs, sizes] = ["lhs", "rhs", "group_sizes"].map(|name| dims(op.ty(name)));
    let mut wanted = checked(op, shapes::dot(&lhs, &rhs, &crate::stablehlo::dimensions::dot(&numbers)))?;
    let &[ragged] = ragged else { return Err(op.error("needs exactly one ragged dimension")) };
    checked(op, shapes::axis("lhs_ragged_dimensions", ragged, lhs.len()))?;
    checked(
        op,
        shapes::distinct_axes("the right operand", &[groups, rhs_batch, rhs_contracting].concat(), rhs.len()),
    )?;

    // Group sizes may vary along the dimensions that come before the ragged one, of its own kind or batched.
    let is_free = |axis: &i64| !lhs_batch.contains(axis) && !lhs_contracting.contains(axis);
    let own_kind: Vec<i64> =
        if is_free(&ragged) { (0..ragged).filter(is_free).collect() } else { lhs_contracting.to_vec() };
    let before = lhs_batch.iter().chain(&own_kind).take_while(|&&axis| axis != ragged);
    let prefix: Vec<Dim> = before.map(|&axis| lhs[axis as usize]).collect();
    let Some((&count, _)) = sizes.split_last().filter(|(_, outer)| outer.is_empty() || **outer == prefix)
    else {
        return Err(
            op.error(format_args!("needs one list of group sizes, or {} of them", shapes::show(&prefix)))
        );
    };
    match groups {
        &[group] if is_free(&ragged) => {
            let size = rhs[group as usize];
            ensure!(op, size.is_compatible(count), "has {count} group sizes, but {size} groups");
        }
        _ => ensure!(
            op,
            groups.is_empty() && !is_free(&ragged),
            "needs one group dimension if the ragged one is neither batched nor contracted, and else none"
        ),
    }
    if let &[group] = groups {
        let later = (group..rhs.len() as i64)
            .filter(|axis| !rhs_batch.contains(axis) && !rhs_contracting.contains(axis));
        wanted.remove(wanted.len() - later.count());
    } else if lhs_contracting.contains(&ragged) {
        wanted.insert(0, count);
    }
    verify_dims(op, op.ty("result"), &wanted)
}
