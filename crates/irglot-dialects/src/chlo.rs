//! The hooks of the `chlo` dialect.

use irglot_ir::{Region, Type, Value};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, RegionStyle, Result, Verifier};
use irglot_shapes::{self as shapes, Dim};

use crate::stablehlo::attributes::{
    integers, parse_dimensions, parse_fields, print_dimensions, print_fields,
};
use crate::stablehlo::types::{
    self, checked, compatible, compatible_elements, dims, verify_alike, verify_dims,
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
    Ok(())
}

fn verify_broadcast(op: &OpView<'_>) -> Result {
    let values = op.operands().types().skip(usize::from(op.declares("pred")));
    verify_alike(op, values, "element types", compatible_elements)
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
    op.results().types().try_for_each(|result| verify_dims(op, result, &wanted))
}

fn verify_ragged_dot(op: &OpView<'_>) -> Result {
    let numbers = op.get("ragged_dot_dimension_numbers").and_then(|it| op.env().attr_parameters(it));
    let is_ranked = op.operands().types().all(|ty: Type<'_>| ty.shape().is_some());
    let Some(numbers) = numbers.filter(|_| is_ranked) else { return Ok(()) };
    let [lhs_batch, rhs_batch, lhs_contracting, rhs_contracting, ragged, groups] =
        std::array::from_fn(|index| integers(&numbers, RAGGED_DOT[index]));
    let [lhs, rhs, sizes] = ["lhs", "rhs", "group_sizes"].map(|name| dims(op.ty(name)));
    checked(op, shapes::dot(&lhs, &rhs, &crate::stablehlo::dimensions::dot(&numbers)))?;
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
    Ok(())
}
