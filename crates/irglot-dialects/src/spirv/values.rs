//! The text of constants, and of ops that compute a value.

use irglot_ir::{Attr, Type, TypeKind, Value};
use irglot_mlir::engine::{Arguments, Hooks, Key, OpBuilder, OpInContext, OpView};
use irglot_mlir::{OpState, Parser, Printer, Result};

use super::structure::members;
use super::types::{Composite, selected};

/// The ops that give the low and the high half of their result as a struct.
pub(super) const EXTENDED: &[&str] = &["IAddCarry", "ISubBorrow", "SMulExtended", "UMulExtended"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("Constant").syntax(parse_constant, print_constant).result_names(name_constant);
    hooks.op("mlir.addressof").result_names(|op, name| {
        name(
            op.result(0),
            &format!("{}_addr", op.get("variable").and_then(Attr::as_symbol).unwrap_or_default()),
        );
    });
    hooks.op("SpecConstant").syntax(parse_spec_constant, print_spec_constant);
    hooks.op("SpecConstantOperation").syntax(parse_wrapper, print_wrapper);
    hooks.directive("Constituents", parse_constituents, |printer, op, arguments| {
        printer.write("(").commas(members(op.get(arguments[0])), Printer::attr).write(")");
    });
    hooks.directive("Indices", parse_indices, |printer, op, arguments| {
        printer.commas(op.get(arguments[0]), Printer::attr);
    });
    hooks.op("CompositeExtract").infer(|op| {
        let Some(composite) = op.ty("composite") else { return Ok(()) };
        let part = selected(op.env(), composite, op.get("indices")).map_err(|fault| op.error(fault))?;
        op.add_type("component", part);
        Ok(())
    });
    hooks.ops(EXTENDED).syntax(parse_extended, |printer, op| {
        printer.write(" ").attr_dict(op, &[]).values(op.operands()).write(" : ").ty(op.ty("result"));
    });
    hooks.ops(&["GL.FClamp", "GL.Fma", "GL.SClamp", "GL.UClamp"]).syntax(parse_ternary, print_ternary);
}

/// constant ::= attribute (`:` type)?, with the type if the attribute has none or is a tensor
fn parse_constant<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let value = parser.attr()?;
    let is_final = |ty: &Type<'_>| !ty.is_tensor() && !matches!(ty.kind(), TypeKind::None);
    let ty = match op.env().type_of(value).filter(is_final) {
        Some(ty) if !(ty.is("spirv.arm.tensor") && parser.at(":")) => ty,
        _ => parser.colon_type()?,
    };
    op.set("value", value);
    op.add_type("constant", ty);
    Ok(())
}

fn print_constant<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.write(" ").commas(op.get("value"), Printer::attr);
    if op.ty("constant").is("spirv.array") {
        printer.write(" : ").ty(op.ty("constant"));
    }
}

fn name_constant<'m>(op: &OpInContext<'m>, name: &mut dyn FnMut(Value<'m>, &str)) {
    let (result, ty) = (op.result(0), op.ty("constant"));
    let mut text = "cst".to_owned();
    if let Some(value) = op.get("value").and_then(Attr::as_integer) {
        if ty.bit_width() == Some(1) {
            return name(result, if value.is_zero() { "false" } else { "true" });
        }
        text += &value.to_string();
    }
    let scalar = op.show(ty.element_or_self());
    let scalar = scalar.trim_matches('`');
    match ty.shape() {
        Some([count, ..]) if ty.is_vector() => text += &format!("_vec_{count}x{scalar}"),
        _ if ty.bit_width().is_some() => text += &format!("_{scalar}"),
        _ => {}
    }
    name(result, &text);
}

/// spec-constant ::= symbol-name (`spec_id` `(` attribute `)`)? `=` attribute
fn parse_spec_constant<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.set("sym_name", op.context().string_attr(&*parser.symbol_name()?));
    if parser.eat_keyword("spec_id") {
        let start = parser.offset();
        let id = parser.enclosed("(", ")", Parser::attr)?;
        id.as_integer().ok_or_else(|| parser.error_from(start, "a `spec_id` is an integer"))?;
        op.attributes().push("spec_id", id);
    }
    parser.expect("=")?;
    op.set("default_value", parser.attr()?);
    Ok(())
}

fn print_spec_constant<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.write(" ").symbol_name(op.symbol_name().unwrap_or_default());
    if let Some(id) = op.attr("spec_id").and_then(Attr::as_i64) {
        printer.write(" spec_id(").integer(id).write(")");
    }
    printer.write(" = ").commas(op.get("default_value"), Printer::attr);
}

/// constituents ::= `(` symbol-ref (`,` symbol-ref)* `)`
fn parse_constituents<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let symbols = parser.enclosed("(", ")", |parser| parser.comma_separated(Parser::symbol_ref))?;
    op.set(arguments[0], op.context().array_attr(symbols));
    Ok(())
}

/// Any attribute: that it lists integers of `i32` is for the verifier to say.
fn parse_indices<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    op.set(arguments[0], parser.attr()?);
    Ok(())
}

/// wrapper ::= `wraps` generic-op dictionary?
fn parse_wrapper<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parser.expect_keyword("wraps")?;
    let (context, span) = (parser.context(), parser.token_span());
    let mut wrapped = OpState::new(context, &parser.string()?, span);
    parser.nested(|parser| parser.generic_form(&mut wrapped))?;
    let Some(&ty) = wrapped.results.first() else { return Err(op.error("needs an op with a result")) };
    let (region, block, _) = parser.hidden_region(&[]);
    let mut terminator = OpState::new(context, "spirv.mlir.yield", span);
    parser.build(block, wrapped)?.into_iter().take(1).for_each(|result| terminator.add_operand(result, ty));
    parser.build(block, terminator)?;
    op.add_region("body", region);
    op.add_type("result", ty);
    parser.optional_attr_dict(op.attributes())
}

fn print_wrapper<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    if let Some(wrapped) = op.body().and_then(|body| body.first_op()) {
        printer.write(" wraps ").string(wrapped.name()).generic_form_of(wrapped);
    }
}

/// extended ::= dictionary? operand `,` operand `:` struct-type
fn parse_extended<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parser.optional_attr_dict(op.attributes())?;
    op.add_operands(Key::OPERANDS, parser.operands()?);
    let ty = parser.colon_type()?;
    let half = match Composite::of(ty) {
        Some(halves @ Composite::Struct(_)) if halves.count() == Some(2) => halves.part(0),
        _ => None,
    };
    let half =
        half.ok_or_else(|| op.error(format_args!("needs a struct of two members, not {}", op.show(ty))))?;
    op.add_types(Key::OPERANDS, [half, half]);
    op.add_type("result", ty);
    Ok(())
}

/// ternary ::= operands dictionary? `:` type | `(` operands `)` dictionary? `:` function-type
fn parse_ternary<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let is_generic = parser.at("(");
    let operands = if is_generic { parser.list("(", ")", Parser::operand)? } else { parser.operands()? };
    parser.optional_attr_dict(op.attributes())?;
    parser.expect(":")?;
    let (inputs, results) = match is_generic {
        true => parser.signature()?,
        false => parser.ty().map(|ty| (vec![ty; operands.len()], vec![ty]))?,
    };
    op.add_operands(Key::OPERANDS, operands);
    op.add_types(Key::OPERANDS, inputs);
    op.add_types(Key::RESULTS, results);
    Ok(())
}

fn print_ternary<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let result = op.ty("result");
    match op.operands().types().all(|ty| ty == result) {
        true => printer.write(" ").values(op.operands()).attr_dict(op, &[]).write(" : ").ty(result),
        false => printer.generic_form(op),
    };
}
