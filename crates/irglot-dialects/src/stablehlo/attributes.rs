//! Dimension numbers, bounds, accuracies and algorithms.

use irglot_ir::{Attr, DYNAMIC, Type};
use irglot_mlir::engine::{Hooks, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};
use irglot_syntax::{Float, FloatFormat};

const DOT: &[&str] = &[
    "lhs_batching_dimensions",
    "rhs_batching_dimensions",
    "lhs_contracting_dimensions",
    "rhs_contracting_dimensions",
];
const GATHER: &[&str] = &[
    "offset_dims",
    "collapsed_slice_dims",
    "operand_batching_dims",
    "start_indices_batching_dims",
    "start_index_map",
    "index_vector_dim",
];
const SCATTER: &[&str] = &[
    "update_window_dims",
    "inserted_window_dims",
    "input_batching_dims",
    "scatter_indices_batching_dims",
    "scatter_dims_to_operand_dims",
    "index_vector_dim",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parameter_kind("StableHLO_Dims", parse_dimensions, print_dimensions);
    hooks
        .attribute("dot")
        .syntax(|parser, it| parse_fields(parser, it, DOT), |printer, it| print_fields(printer, it, DOT));
    hooks.attribute("gather").syntax(
        |parser, it| parse_fields(parser, it, GATHER),
        |printer, it| print_fields(printer, it, GATHER),
    );
    hooks.attribute("scatter").syntax(
        |parser, it| parse_fields(parser, it, SCATTER),
        |printer, it| print_fields(printer, it, SCATTER),
    );

    hooks.attribute("bounds").syntax(parse_bounds, print_bounds).encoding(verify_bounds);
    hooks
        .attribute("type_extensions")
        .synonym(|it| it.context().dialect_attr("stablehlo.bounds", [it.get("bounds")]));

    hooks.parameter_kind(
        "APFloat",
        |parser| Ok(parser.context().float_attr(parser.float(FloatFormat::F64)?)),
        |printer, value| _ = printer.attr_without_type(value),
    );
    hooks.attribute("result_accuracy").syntax(parse_accuracy, print_accuracy).verify(verify_accuracy);
    hooks.attribute("dot_algorithm").verify(verify_algorithm);
    hooks.attribute("replica_group_mesh_axes").verify(verify_mesh_axes);
    hooks.ty("future").verify(|future| {
        let is_ranked_tensor = |ty: Type<'_>| ty.is_tensor() && ty.rank().is_some();
        let holds_tensors = future.list("types").filter_map(Attr::as_type).all(is_ranked_tensor);
        ensure!(future, holds_tensors, "can hold only ranked tensors");
        Ok(())
    });
}

/// A parameter that is a list of dimensions.
pub(crate) fn integers<'c>(parameters: &Parameters<'c>, name: &str) -> &'c [i64] {
    parameters.get(name).and_then(Attr::as_i64s).unwrap_or_default()
}

/// size ::= integer | `?`
fn parse_size(parser: &mut Parser<'_>) -> Result<i64> {
    if parser.eat("?") { Ok(DYNAMIC) } else { parser.integer() }
}

/// dimensions ::= `[` (size (`,` size)*)? `]`
pub(crate) fn parse_dimensions<'c>(parser: &mut Parser<'c>) -> Result<Attr<'c>> {
    Ok(parser.context().dense_array_attr(64, &parser.list("[", "]", parse_size)?))
}

pub(crate) fn print_dimensions<'m>(printer: &mut Printer<'m>, dimensions: Attr<'m>) {
    let sizes = dimensions.as_i64s().unwrap_or_default();
    printer.write("[").commas(sizes.iter().copied(), Printer::size).write("]");
}

pub(crate) fn parse_fields<'c>(
    parser: &mut Parser<'c>,
    parameters: &mut Parameters<'c>,
    names: &[&str],
) -> Result {
    parser.expect("<")?;
    parse_open_fields(parser, parameters, names)
}

/// fields ::= (name `=` value `,`)* (name `=` value)? `>`
pub(super) fn parse_open_fields<'c>(
    parser: &mut Parser<'c>,
    parameters: &mut Parameters<'c>,
    names: &[&str],
) -> Result {
    while !parser.at(">") {
        let start = parser.offset();
        let name = names[parser.keyword_of(names)?];
        if parameters.get(name).is_some() {
            return Err(parser.error_from(start, format!("`{name}` is given twice")));
        }
        parser.expect("=")?;
        parameters.parse(parser, name)?;
        if !parser.eat(",") {
            break;
        }
    }
    parser.expect(">")
}

pub(crate) fn print_fields<'m>(printer: &mut Printer<'m>, parameters: &Parameters<'m>, names: &[&str]) {
    print_open_fields(printer.write("<"), parameters, names);
}

pub(super) fn print_open_fields<'m>(printer: &mut Printer<'m>, parameters: &Parameters<'m>, names: &[&str]) {
    printer.commas(names.iter().filter(|&&name| parameters.has(name)), |printer, &name| {
        parameters.print(printer.write(name).write(" = "), name);
        printer
    });
    printer.write(">");
}

/// bounds ::= `<` (size (`,` size)*)? `>`
fn parse_bounds<'c>(parser: &mut Parser<'c>, bounds: &mut Parameters<'c>) -> Result {
    bounds.set("bounds", parser.context().dense_array_attr(64, &parser.list("<", ">", parse_size)?));
    Ok(())
}

fn print_bounds<'m>(printer: &mut Printer<'m>, bounds: &Parameters<'m>) {
    printer.write("<").commas(integers(bounds, "bounds").iter().copied(), Printer::size).write(">");
}

fn verify_bounds(encoding: Attr<'_>, tensor: Type<'_>) -> Result<(), String> {
    let bounds = encoding.parameter(0).and_then(Attr::as_i64s).unwrap_or_default();
    let shape = tensor.shape().unwrap_or_default();
    if bounds.len() != shape.len() {
        return Err(format!("a tensor of rank {} needs as many bounds, not {}", shape.len(), bounds.len()));
    }
    match bounds.iter().zip(shape).position(|(&bound, &size)| bound != DYNAMIC && size != DYNAMIC) {
        Some(index) => Err(format!("dimension {index} is static, so its bound must be `?`")),
        None => Ok(()),
    }
}

const TOLERANCES: [&str; 3] = ["atol", "rtol", "ulps"];

/// accuracy ::= `<` (`atol` `=` float `,`)? (`rtol` `=` float `,`)? (`ulps` `=` integer `,`)? `mode` `=` attribute `>`
fn parse_accuracy<'c>(parser: &mut Parser<'c>, accuracy: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    for name in TOLERANCES {
        if parser.eat_keyword(name) {
            parser.enclosed("=", ",", |parser| accuracy.parse(parser, name))?;
        }
    }
    parser.expect_keyword("mode")?;
    accuracy.set("mode", parser.enclosed("=", ">", Parser::attr)?);
    Ok(())
}

fn print_accuracy<'m>(printer: &mut Printer<'m>, accuracy: &Parameters<'m>) {
    printer.write("<");
    for name in TOLERANCES.into_iter().filter(|&name| accuracy.has(name)) {
        accuracy.print(printer.write(name).write(" = "), name);
        printer.write(", ");
    }
    printer.write("mode = ").commas(accuracy.get("mode"), Printer::attr).write(">");
}

fn verify_accuracy(accuracy: &Parameters<'_>) -> Result {
    let is_negative = |name| {
        let value = accuracy.get(name).and_then(Attr::as_float).map(Float::to_f64);
        value.is_some_and(f64::is_sign_negative) || accuracy.i64(name).is_some_and(i64::is_negative)
    };
    ensure!(accuracy, !TOLERANCES.into_iter().any(is_negative), "cannot have a negative tolerance");
    let mode = accuracy.get("mode").and_then(|mode| accuracy.env().case(mode));
    let has_tolerance = TOLERANCES.into_iter().any(|name| accuracy.has(name));
    ensure!(
        accuracy,
        !has_tolerance || mode == Some("TOLERANCE"),
        "takes tolerances only in the mode `TOLERANCE`"
    );
    Ok(())
}

fn verify_algorithm(algorithm: &Parameters<'_>) -> Result {
    use FloatFormat::{BF16, F8E8M0FNU, F16, F32, F64, TF32};
    let formats = ["lhsPrecisionType", "rhsPrecisionType", "accumulationType"];
    let formats = formats.map(|name| algorithm.ty(name).and_then(Type::as_float));
    let is_imprecise = algorithm.get("allowImpreciseAccumulation").and_then(Attr::as_bool) == Some(true);
    let is_byte = |format: FloatFormat| format.width() == 8 && format != F8E8M0FNU;
    let is_known = match (formats, algorithm.i64("numPrimitiveOperations")) {
        ([Some(lhs), Some(rhs), Some(F32)], Some(1)) if is_byte(lhs) && is_byte(rhs) => true,
        ([Some(lhs), Some(rhs), Some(sum)], Some(steps)) if lhs == rhs && !is_imprecise => matches!(
            (lhs, sum, steps),
            (F16, F16 | F32, 1)
                | (BF16, BF16, 1)
                | (BF16, F32, 1 | 3 | 6 | 9)
                | (TF32, F32, 1 | 3)
                | (F32, F32, 1)
                | (F64, F64, 1)
        ),
        _ => false,
    };
    let is_whole =
        ["lhsComponentCount", "rhsComponentCount"].iter().all(|&name| algorithm.i64(name) == Some(1));
    ensure!(algorithm, is_known && is_whole, "is none of the algorithms that hardware is known to support");
    Ok(())
}

fn verify_mesh_axes(groups: &Parameters<'_>) -> Result {
    let Some(mesh) = groups.get("mesh").filter(|mesh| mesh.as_symbol().is_none()) else { return Ok(()) };
    ensure!(groups, mesh.is("stablehlo.mesh"), "needs a mesh, or the name of one");
    let env = groups.env();
    let name = |axis| env.attr_parameter(axis, "name").map(Attr::id);
    let known = env.attr_parameter(mesh, "axes").and_then(Attr::as_array);
    let known: std::collections::HashSet<_> = known.into_iter().flatten().map(name).collect();
    for axis in groups.list("axes") {
        ensure!(
            groups,
            axis.is("stablehlo.axis_ref") && known.contains(&name(axis)),
            "needs axes of its mesh"
        );
    }
    Ok(())
}
