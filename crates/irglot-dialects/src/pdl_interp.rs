//! The hooks of the `pdl_interp` dialect.

use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, RegionStyle, Result};

use crate::common::function;
use crate::pdl::{self, range_element, range_of, value_type};

const SWITCHES: [&str; 6] = [
    "switch_attribute",
    "switch_operand_count",
    "switch_operation_name",
    "switch_result_count",
    "switch_type",
    "switch_types",
];

pub(crate) fn register(hooks: &mut Hooks) {
    pdl::register_shared(hooks, "CreateOperationOpAttributes");
    hooks.op("create_range").verify(pdl::rules::verify_range);
    function::register(hooks.op("func"));
    hooks.directive("CreateOperationOpResults", parse_results, print_results);
    hooks.type_function("getGetValueTypeOpValueType", |ty| {
        let value = value_type(ty.context());
        Some(if range_element(ty).is_some() { range_of(ty.context(), value) } else { value })
    });
    hooks.op("foreach").syntax(parse_foreach, print_foreach).verify_in_context(|op, _| {
        let fits = op.region_of("region").arguments().types().eq(range_element(op.ty("values")));
        ensure!(op, fits, "needs one block argument, for an element of {}", op.show(op.ty("values")));
        Ok(())
    });
    hooks.ops(&SWITCHES).verify(|op| {
        let values = op.get("caseValues");
        let count = values.and_then(|it| {
            it.as_array().map(|all| all.len() as u64).or(it.as_dense().map(|all| all.count()))
        });
        ensure!(
            op,
            count.is_none_or(|count| count == op.successors_of("cases").len() as u64),
            "needs one successor for each case"
        );
        Ok(())
    });
    hooks.op("create_operation").since(15).verify(|op| {
        if op.has("inferredResultTypes") {
            ensure!(op, !op.has("inputResultTypes"), "cannot both infer its result types and be given them");
        }
        Ok(())
    });
}

/// results ::= (`->` (`<` `inferred` `>` | `(` operands `:` types `)`))?
fn parse_results<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    if !parser.eat("->") {
        return Ok(());
    }
    if parser.at("<") {
        op.set("inferredResultTypes", op.context().unit_attr());
        return parser.enclosed("<", ">", |parser| parser.expect_keyword("inferred"));
    }
    parser.enclosed("(", ")", |parser| {
        op.add_operands("inputResultTypes", parser.operands()?);
        parser.expect(":")?;
        op.add_types("inputResultTypes", parser.types()?);
        Ok(())
    })
}

fn print_results<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let types = op.values("inputResultTypes");
    if op.has("inferredResultTypes") {
        printer.write(" -> <inferred>");
    } else if !types.is_empty() {
        printer.write(" -> (").values(types.clone()).write(" : ").types(types.types()).write(")");
    }
}

/// foreach ::= argument `in` operand region dictionary? `->` successor
fn parse_foreach<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let element = parser.argument()?;
    parser.expect_keyword("in")?;
    op.parse(parser, "values")?;
    op.add_type("values", range_of(op.context(), element.ty));
    op.add_region("region", parser.region(&[element])?);
    parser.optional_attr_dict(op.attributes())?;
    parser.expect("->")?;
    op.add_successor("successor", parser.successor()?);
    Ok(())
}

fn print_foreach<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    let body = op.region_of("region");
    if let Some(element) = body.arguments().next() {
        printer.write(" ").value(element).write(" : ").ty(element.ty());
    }
    printer.write(" in ").value(op.value("values"));
    printer.write(" ").region(body, RegionStyle::default().without_arguments()).attr_dict(op, &[]);
    printer.write(" -> ").commas(op.successors(), Printer::successor);
}
