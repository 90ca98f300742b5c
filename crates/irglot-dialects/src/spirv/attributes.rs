//! Target environments, and enum attributes as ops write them.

use irglot_ir::Attr;
use irglot_mlir::engine::{Arguments, Env, Hooks, OpBuilder, OpView, Parameters};
use irglot_mlir::{Parser, Printer, Result};

/// The device id that stands for none.
const UNKNOWN_DEVICE: i64 = 0x7fff_ffff;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.attribute("target_env").syntax(parse_target, print_target);
    hooks.directive(
        "Case",
        |parser, op, arguments| set_case(parser, op, arguments, parse_case),
        |printer, op, arguments| _ = printer.write(&spell(op, op.get(arguments[0]))),
    );
    hooks.directive(
        "QuotedCase",
        |parser, op, arguments| set_case(parser, op, arguments, parse_quoted_case),
        |printer, op, arguments| _ = printer.string(spell(op, op.get(arguments[0]))),
    );
    hooks.directive("ImageOperands", parse_image_operands, |printer, op, arguments| {
        if let Some(operands) = op.get(arguments[0]) {
            printer.write("[").string(spell(op, Some(operands))).write("]");
        }
    });
}

fn set_case<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    arguments: &Arguments,
    parse: fn(&mut Parser<'c>, &str) -> Result<Attr<'c>>,
) -> Result {
    op.set(arguments[0], parse(parser, arguments.text(1).unwrap_or_default())?);
    Ok(())
}

fn case_attr<'c>(parser: &Parser<'c>, start: usize, attribute: &str, case: &str) -> Result<Attr<'c>> {
    let attr = Env::of_parser(parser).enum_attr(attribute, case);
    attr.ok_or_else(|| parser.error_from(start, format!("`{case}` is no case of `#{attribute}`")))
}

/// Reads a keyword as the enum attribute with this full name.
pub(super) fn parse_case<'c>(parser: &mut Parser<'c>, attribute: &str) -> Result<Attr<'c>> {
    let (start, case) = (parser.offset(), parser.keyword()?);
    case_attr(parser, start, attribute, case)
}

/// Reads a string as the enum attribute with this full name.
pub(super) fn parse_quoted_case<'c>(parser: &mut Parser<'c>, attribute: &str) -> Result<Attr<'c>> {
    let (start, case) = (parser.offset(), parser.string()?);
    case_attr(parser, start, attribute, &case)
}

/// The case of an enum attribute, or its flags with `|` between them.
pub(super) fn spell<'m>(op: &OpView<'m>, attr: Option<Attr<'m>>) -> String {
    let spelled = || {
        let parameters = op.env().attr_parameters(attr?)?;
        let value = op.env().attr_parameter(attr?, "value")?;
        let cases = parameters.enumeration("value")?;
        Some(cases.spell(cases.value(value)?))
    };
    spelled().unwrap_or_default()
}

/// Whether an attribute of flags is there and has this one.
pub(super) fn has_flag(op: &OpView<'_>, attribute: &str, flag: &str) -> bool {
    spell(op, op.get(attribute)).split('|').any(|it| it == flag)
}

/// image-operands ::= (`[` string `]`)?
fn parse_image_operands<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    arguments: &Arguments,
) -> Result {
    if parser.at("[") {
        op.set(
            arguments[0],
            parser.enclosed("[", "]", |parser| parse_quoted_case(parser, "spirv.image_operands"))?,
        );
    }
    Ok(())
}

/// target ::= `<` triple `,` (`api` `=` api `,`)? (vendor (`:` device-type (`:` integer)?)? `,`)? limits `>`
fn parse_target<'c>(parser: &mut Parser<'c>, target: &mut Parameters<'c>) -> Result {
    target.set("triple", parser.enclosed("<", ",", Parser::attr)?);
    if parser.eat_keyword("api") {
        parser.enclosed("=", ",", |parser| target.parse(parser, "api"))?;
    }
    if parser.peek_keyword().is_some() {
        target.parse(parser, "vendor")?;
        for name in ["device_type", "device_id"] {
            if parser.eat(":") {
                target.parse(parser, name)?;
            }
        }
        parser.expect(",")?;
    }
    target.set("limits", parser.attr()?);
    parser.expect(">")
}

fn print_target<'m>(printer: &mut Printer<'m>, target: &Parameters<'m>) {
    printer.write("<").commas(target.get("triple"), Printer::attr);
    if target.has("api") {
        target.print(printer.write(", api="), "api");
    }
    if target.has("vendor") {
        target.print(printer.write(", "), "vendor");
        if target.has("device_type") {
            target.print(printer.write(":"), "device_type");
            if let Some(id) = target.i64("device_id").filter(|&id| id != UNKNOWN_DEVICE) {
                printer.write(":").integer(id);
            }
        }
    }
    printer.write(", ").commas(target.get("limits"), Printer::attr).write(">");
}
