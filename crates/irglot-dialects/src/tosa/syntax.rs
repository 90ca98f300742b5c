//! The custom syntax of `tosa`.

use irglot_ir::{Attr, DYNAMIC};
use irglot_mlir::engine::{Arguments, Hooks, Key, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, RegionStyle, Result};

use crate::common::loops::{self, Carried};

/// The attributes that are written as a bare case: their name on an op, and their own.
const BARE_ENUMS: [(&str, &str); 4] = [
    ("block_size", "tosa.block_size"),
    ("mode", "tosa.resize_mode"),
    ("nan_mode", "tosa.nan_mode"),
    ("rounding_mode", "tosa.rounding_mode"),
];

/// How `var_shape` stores a dynamic size.
const UNKNOWN_SIZE: i64 = -1;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("VariableOpTypeOrInitialValue", parse_variable, print_variable);
    hooks.op("cond_if").syntax(parse_if, print_if);
    hooks.op("while_loop").syntax(parse_while, print_while);
    hooks
        .ops(&[
            "apply_scale",
            "argmax",
            "cast_from_block_scaled",
            "cast_to_block_scaled",
            "clamp",
            "matmul_t_block_scaled",
            "max_pool2d",
            "maximum",
            "minimum",
            "reduce_max",
            "reduce_min",
            "rescale",
            "resize",
        ])
        .syntax(parse_with_enums, print_with_enums);
}

/// op ::= operands (`{` (entry (`,` entry)*)? `}`)? `:` function-type
fn parse_with_enums<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.add_operands(Key::OPERANDS, parser.operands()?);
    parser.optional_list("{", "}", |parser| parse_entry(parser, op))?;
    // This mode used to be a string. mlir-opt drops one, which is right only for the default.
    if let Some(case) =
        op.attributes().get("nan_mode").and_then(Attr::as_str).filter(|_| op.declares("nan_mode"))
    {
        op.attributes().remove("nan_mode");
        match op.env().enum_attr("tosa.nan_mode", case) {
            Some(_) if case == "PROPAGATE" => op.omit_defaults(),
            Some(mode) => op.set("nan_mode", mode),
            None => return Err(op.error(format_args!("has no `nan_mode` called `{case}`"))),
        }
    }
    parser.expect(":")?;
    let (inputs, results) = parser.signature()?;
    op.add_types(Key::OPERANDS, inputs);
    op.add_types(Key::RESULTS, results);
    Ok(())
}

/// entry ::= keyword `=` (case | attribute)
fn parse_entry<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let start = parser.offset();
    let name = parser.keyword()?;
    if op.attributes().get(name).is_some() {
        return Err(parser.error_from(start, format!("`{name}` is given twice")));
    }
    parser.expect("=")?;
    let start = parser.offset();
    let bare = BARE_ENUMS.iter().find(|it| it.0 == name && op.declares(name));
    let value = match bare.and_then(|it| Some((it.1, parser.optional_keyword()?))) {
        Some((attribute, case)) => op
            .env()
            .enum_attr(attribute, case)
            .ok_or_else(|| parser.error_from(start, format!("`{case}` is not a case of `#{attribute}`")))?,
        None => parser.attr()?,
    };
    op.attributes().set(name, value);
    Ok(())
}

fn print_with_enums<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let case =
        |value: Attr<'m>| BARE_ENUMS.iter().any(|it| value.is(it.1)).then(|| op.env().case(value)).flatten();
    let mut entries: Vec<_> = op.properties().chain(op.attributes()).collect();
    entries.retain(|&(name, value)| name != "nan_mode" || case(value) != Some("PROPAGATE"));
    entries.sort_by_key(|&(name, _)| name);
    printer.write(" ").values(op.operands());
    if !entries.is_empty() {
        printer.write(" {").commas(entries, |printer, (name, value)| {
            printer.write(name).write(" = ");
            match case(value) {
                Some(case) => printer.write(case),
                None => printer.attr(value),
            }
        });
        printer.write("}");
    }
    printer.write(" : ").signature(op.operands().types(), op.results().types());
}

/// variable ::= `=` typed-attribute | `:` type
fn parse_variable<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let (context, start) = (op.context(), parser.offset());
    let ty = if parser.eat("=") {
        let value = parser.attr()?;
        op.set("initial_value", value);
        op.env().type_of(value)
    } else {
        Some(parser.colon_type()?)
    };
    let (shape, element) = ty
        .and_then(|ty| ty.shape().zip(ty.element()))
        .ok_or_else(|| parser.error_from(start, "a variable needs a ranked type"))?;
    let sizes: Vec<i64> =
        shape.iter().map(|&size| if size == DYNAMIC { UNKNOWN_SIZE } else { size }).collect();
    let sizes_type = context.tensor_type(&[sizes.len() as i64], context.index_type());
    op.set("var_shape", context.dense_integers_attr(sizes_type, &sizes));
    op.set("type", context.type_attr(element));
    Ok(())
}

fn print_variable<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let value = op.get("initial_value");
    if value.is_none_or(|value| op.env().type_of(value).is_none())
        && let Some(element) = op.get("type").and_then(Attr::as_type)
    {
        let sizes = op.get("var_shape").and_then(|it| it.as_dense()?.to_i64s()).unwrap_or_default();
        printer.write(": tensor<");
        for size in sizes {
            printer.size(if size == UNKNOWN_SIZE { DYNAMIC } else { size }).write("x");
        }
        printer.ty(element).write(if value.is_some() { "> " } else { ">" });
    }
    if let Some(value) = value {
        printer.write("= ").attr(value);
    }
}

/// if ::= operand (carried `:` type function-type | `:` type (`->` types)?) region (`else` region)? dictionary?
fn parse_if<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "condition")?;
    let carried = parser.at("(").then(|| Carried::parse(parser)).transpose()?;
    op.add_type("condition", parser.colon_type()?);
    if let Some(carried) = carried {
        let (inputs, results) = parser.signature()?;
        // The regions declare their arguments again.
        carried.add_to(op, "input_list", &inputs)?;
        op.add_types("output_list", results);
    } else {
        op.add_types("output_list", parser.optional_arrow_types()?);
    }
    op.add_region("then_graph", parser.region(&[])?);
    if parser.eat_keyword("else") {
        op.add_region("else_graph", parser.region(&[])?);
    }
    parser.optional_attr_dict(op.attributes())
}

fn print_if<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let then = op.region_of("then_graph");
    printer.write(" ").value(op.value("condition"));
    loops::print_carried(printer, " ", then.arguments(), op.values("input_list"));
    printer.write(" : ").ty(op.ty("condition"));
    if op.has("input_list") {
        printer.write(" (").types(op.types("input_list")).write(")");
    }
    printer.arrow_types(op.types("output_list")).write(" ").region(then, RegionStyle::default());
    printer.write(" else ").region(op.region_of("else_graph"), RegionStyle::default()).attr_dict(op, &[]);
}

/// while ::= carried? `:` function-type region `do` region (`attributes` dictionary)?
fn parse_while<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let carried = if parser.at("(") { Carried::parse(parser)? } else { Carried::default() };
    parser.expect(":")?;
    let (inputs, results) = parser.signature()?;
    op.add_types("output_list", results);
    let arguments = carried.add_to(op, "input_list", &inputs)?;
    op.add_region("cond_graph", parser.region(&arguments)?);
    parser.expect_keyword("do")?;
    op.add_region("body_graph", parser.region(&[])?);
    parser.optional_attr_dict_with_keyword(op.attributes())
}

fn print_while<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let condition = op.region_of("cond_graph");
    loops::print_carried(printer, " ", condition.arguments(), op.values("input_list"));
    printer.write(" : ").signature(op.types("input_list"), op.types("output_list"));
    printer.write(" ").region(condition, RegionStyle::default().without_arguments());
    printer.write(" do ").region(op.region_of("body_graph"), RegionStyle::default());
    printer.attr_dict_with_keyword(op, &[]);
}
