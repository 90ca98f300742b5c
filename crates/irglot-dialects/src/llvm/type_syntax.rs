//! The syntax of LLVM's types, and what each may hold.

use irglot_ir::{Attr, Signedness, Type};
use irglot_mlir::engine::{Arguments, Hooks, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};

use super::types::{self, StructForm, type_list, types_in};

const NOT_MEMBERS: [&str; 5] = ["void", "label", "metadata", "func", "token"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parameter_directive(
        "PrettyLLVMType",
        |parser, ty, arguments| parse_inner(parser).map(|inner| ty.set_type(arguments[0], inner)),
        |printer, ty, arguments| ty.ty(arguments[0]).into_iter().for_each(|it| _ = print_inner(printer, it)),
    );
    hooks.parameter_directive("FunctionTypes", parse_inputs, print_inputs);
    hooks.parameter_directive("ExtTypeParams", parse_target_parameters, print_target_parameters);
    hooks.ty("struct").syntax(parse_struct, print_struct);
    hooks.ty("struct").verify(|ty| verify_parts(ty, types_in(ty.get("body")), "a member", &NOT_MEMBERS));
    hooks.ty("array").verify(|ty| verify_parts(ty, ty.ty("elementType"), "its element", &NOT_MEMBERS));
    hooks.ty("func").verify(|ty| {
        verify_parts(ty, ty.ty("returnType"), "its result", &["func", "metadata", "label"])?;
        verify_parts(ty, types_in(ty.get("params")), "an argument", &["void", "func"])
    });
}

fn verify_parts<'c>(
    ty: &Parameters<'c>,
    parts: impl IntoIterator<Item = Type<'c>>,
    role: &str,
    forbidden: &[&str],
) -> Result {
    for part in parts {
        ensure!(ty, !types::is_one_of(part, forbidden), "cannot have {} as {role}", ty.show(part));
    }
    Ok(())
}

/// inner-type ::= type | one of LLVM's types without `!llvm.`
pub(super) fn parse_inner<'c>(parser: &mut Parser<'c>) -> Result<Type<'c>> {
    let dialect = parser.registry().dialect("llvm").filter(|_| !parser.at_type());
    match dialect.filter(|_| parser.peek_keyword().is_some()) {
        Some(dialect) => dialect.parse_type(parser)?.ok_or_else(|| parser.expected("a type")),
        None => parser.ty(),
    }
}

/// Only a type that holds nothing foreign to LLVM is written without `!llvm.`.
fn print_inner<'p, 'm>(printer: &'p mut Printer<'m>, ty: Type<'m>) -> &'p mut Printer<'m> {
    let is_foreign = |part: Type<'m>| {
        let is_reference = types::has_form(part, StructForm::Recursive);
        !types::is_compatible_outside(part)
            || (is_reference && part.parameter(0).is_some_and(|it| printer.is_open(it)))
    };
    let is_short = types::mnemonic(ty).is_some() && !types::is_float(ty) && !types::parts(ty).any(is_foreign);
    match printer.registry().dialect("llvm").filter(|_| is_short) {
        Some(dialect) => dialect.print_type(printer, ty),
        None => _ = printer.ty(ty),
    }
    printer
}

/// inputs ::= (inner-type (`,` inner-type)* (`,` `...`)? | `...`)? `)`
fn parse_inputs<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>, _: &Arguments) -> Result {
    let (mut inputs, mut is_variadic) = (Vec::new(), false);
    let mut has_more = !parser.at(")");
    while has_more {
        is_variadic = parser.eat("...");
        if !is_variadic {
            inputs.push(parse_inner(parser)?);
        }
        has_more = !is_variadic && parser.eat(",");
    }
    ty.set("params", type_list(ty.context(), inputs));
    ty.set("varArg", ty.context().bool_attr(is_variadic));
    parser.expect(")")
}

fn print_inputs<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>, _: &Arguments) {
    printer.commas(types_in(ty.get("params")), print_inner);
    if ty.get("varArg").and_then(Attr::as_bool) == Some(true) {
        printer.write(if ty.list("params").is_empty() { "..." } else { ", ..." });
    }
    printer.write(")");
}

/// target-parameters ::= the types and then the integers, with commas between them
fn parse_target_parameters<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>, _: &Arguments) -> Result {
    let context = ty.context();
    let (mut types, mut integers) = (Vec::new(), Vec::new());
    parser.comma_separated(|parser| {
        if parser.at_number() || !integers.is_empty() {
            let value = i64::from(parser.integer_as::<u32>()?);
            integers.push(context.integer_attr(value, context.integer_type_with(32, Signedness::Unsigned)));
        } else {
            types.push(parse_inner(parser)?);
        }
        Ok(())
    })?;
    ty.set("typeParams", type_list(context, types));
    ty.set("intParams", context.array_attr(integers));
    Ok(())
}

fn print_target_parameters<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>, _: &Arguments) {
    printer.commas(ty.list("typeParams").chain(ty.list("intParams")), Printer::attr_without_type);
}

/// struct ::= `<` (string `,`)? `packed`? `(` inner-types `)` `>` | `<` string (`,` `opaque`)? `>`
fn parse_struct<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    if !parser.at("\"") {
        if parser.at_keyword("opaque") {
            return Err(parser.error(parser.token_span(), "only a struct with a name can be opaque"));
        }
        parse_body(parser, ty)?;
        return parser.expect(">");
    }
    let start = parser.offset();
    let name = ty.context().string_attr(parser.string_bytes()?);
    ty.set("name", name);
    match (parser.at(">"), parser.is_open(name)) {
        (true, true) => ty.set_i64("form", StructForm::Recursive as i64),
        (true, false) => return Err(parser.error_from(start, "a struct needs a body, except inside itself")),
        (false, true) => return Err(parser.error_from(start, "a struct around this one has the same name")),
        (false, false) => {
            parser.expect(",")?;
            if parser.eat_keyword("opaque") {
                ty.set_i64("form", StructForm::Opaque as i64);
            } else {
                parser.with_open(name, |parser| parse_body(parser, ty))?;
            }
            if !agrees_with_first_use(parser, ty, name) {
                return Err(parser.error_from(start, "an earlier struct has this name, and another body"));
            }
        }
    }
    parser.expect(">")
}

fn parse_body<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    let form = if parser.eat_keyword("packed") { StructForm::Packed } else { StructForm::Plain };
    ty.set_i64("form", form as i64);
    ty.set("body", type_list(ty.context(), parser.list("(", ")", parse_inner)?));
    Ok(())
}

/// Structs that hold each other are spelled differently from within each, so only their names are compared.
fn agrees_with_first_use<'c>(parser: &mut Parser<'c>, ty: &Parameters<'c>, name: Attr<'c>) -> bool {
    let context = ty.context();
    let this = context.dialect_type("llvm.struct", [Some(name), ty.get("body"), ty.get("form")]);
    let first = parser.first_type_named(name, this);
    let is_recursive = |ty| types::parts(ty).any(|part| types::has_form(part, StructForm::Recursive));
    first == this || [first, this].into_iter().all(is_recursive)
}

fn print_struct<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>) {
    printer.write("<");
    let separator = ty.get("name").map_or("", |name| {
        printer.attr(name);
        ", "
    });
    match ty.case("form") {
        Some("recursive") => {}
        Some("opaque") => _ = printer.write(", opaque"),
        form => {
            printer.write(separator).write(if form == Some("packed") { "packed (" } else { "(" });
            let members = || types_in(ty.get("body"));
            let print = |printer: &mut Printer<'m>| _ = printer.commas(members(), print_inner).write(")");
            // A reference to a struct that holds something foreign is foreign too.
            match ty.get("name").filter(|_| !members().all(types::is_compatible)) {
                Some(name) => _ = printer.with_open(name, print),
                None => print(printer),
            }
        }
    }
    printer.write(">");
}
