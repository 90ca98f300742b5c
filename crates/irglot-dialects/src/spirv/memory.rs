//! The text of variables, and of the ops that load from them and store to them.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Hooks, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, Result};

use super::attributes::{has_flag, parse_quoted_case, spell};
use super::structure::parse_i32;
use super::types::{pointee, storage_class};

/// The names of an access's flags, and of its alignment.
pub(super) type Access = [&'static str; 2];
pub(super) const ACCESS: Access = ["memory_access", "alignment"];
pub(super) const SOURCE_ACCESS: Access = ["source_memory_access", "source_alignment"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("Variable").syntax(parse_variable, print_variable);
    hooks.op("GlobalVariable").syntax(parse_global, print_global);
    hooks.op("Load").syntax(parse_load, print_load);
    hooks.op("Store").syntax(parse_store, print_store);
    hooks.op("CopyMemory").syntax(parse_copy, print_copy);
    hooks.op("INTEL.SubgroupBlockWrite").syntax(parse_block_write, |printer, op| {
        printer.write(" ").values(op.operands()).write(" : ").ty(op.ty("value"));
    });
}

/// decorations ::= (`bind` `(` integer `,` integer `)` | `built_in` `(` string `)`)? dictionary? `:` pointer-type
///
/// Gives the type.
fn parse_decorations<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result<Type<'c>> {
    if parser.eat_keyword("bind") {
        op.attributes().push("descriptor_set", parser.enclosed("(", ",", parse_i32)?);
        op.attributes().push("binding", parse_i32(parser)?);
        parser.expect(")")?;
    } else if parser.eat_keyword("built_in") {
        let name = parser.enclosed("(", ")", Parser::string_bytes)?;
        op.attributes().push("built_in", parser.context().string_attr(name));
    }
    parser.optional_attr_dict(op.attributes())?;
    let ty = parser.colon_type()?;
    match pointee(ty) {
        None if !op.env().doubts(ty) => Err(op.error(format_args!("needs a pointer, not {}", op.show(ty)))),
        _ => Ok(ty),
    }
}

fn print_decorations<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, shown: &[&str]) {
    let mut shown = shown.to_vec();
    let number = |name| op.attr(name).and_then(Attr::as_i64);
    if let Some((set, binding)) = number("descriptor_set").zip(number("binding")) {
        printer.write(" bind(").integers(&[set, binding]).write(")");
        shown.extend(["descriptor_set", "binding"]);
    }
    if let Some(name) = op.attr("built_in").and_then(Attr::as_bytes) {
        printer.write(" built_in(").string(name).write(")");
        shown.push("built_in");
    }
    printer.attr_dict(op, &shown).write(" : ");
}

/// variable ::= (`init` `(` operand `)`)? decorations
fn parse_variable<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if parser.eat_keyword("init") {
        op.add_operand("initializer", parser.enclosed("(", ")", Parser::operand)?);
    }
    let (ty, env) = (parse_decorations(parser, op)?, op.env());
    op.add_type("pointer", ty);
    op.add_type_for_each("initializer", pointee(ty).unwrap_or_else(|| env.context().unknown_type()));
    let class = env.enum_attr("spirv.storage_class", storage_class(env, ty).unwrap_or("Function"));
    class.inspect(|&class| op.set("storage_class", class));
    Ok(())
}

fn print_variable<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    if op.has("initializer") {
        printer.write(" init(").values(op.operands()).write(")");
    }
    print_decorations(printer, op, &["storage_class"]);
    printer.ty(op.ty("pointer"));
}

/// global ::= symbol-name (`initializer` `(` symbol-ref `)`)? decorations
fn parse_global<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.set("sym_name", op.context().string_attr(&*parser.symbol_name()?));
    if parser.eat_keyword("initializer") {
        op.set("initializer", parser.enclosed("(", ")", Parser::symbol_ref)?);
    }
    let ty = parse_decorations(parser, op)?;
    op.set("type", op.context().type_attr(ty));
    Ok(())
}

fn print_global<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.write(" ").symbol_name(op.symbol_name().unwrap_or_default());
    if let Some(initializer) = op.get("initializer") {
        printer.write(" initializer(").attr(initializer).write(")");
    }
    print_decorations(printer, op, &["sym_name", "initializer", "type", "storage_class"]);
    printer.types(op.get("type").and_then(Attr::as_type));
}

/// A pointer that is written with its storage class, and whose pointee comes later.
struct Pointer<'c> {
    group: &'static str,
    class: Attr<'c>,
}

impl<'c> Pointer<'c> {
    /// pointer ::= string operand
    fn parse(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, group: &'static str) -> Result<Self> {
        let class = parse_quoted_case(parser, "spirv.storage_class")?;
        op.add_operand(group, parser.operand()?);
        Ok(Self { group, class })
    }

    fn point_to(&self, op: &mut OpBuilder<'c>, pointee: Type<'c>) {
        let parameters = [Some(op.context().type_attr(pointee)), self.class.parameter(0)];
        op.add_type(self.group, op.context().dialect_type("spirv.ptr", parameters));
    }

    fn print<'p>(printer: &'p mut Printer<'c>, op: &OpView<'c>, group: &str) -> &'p mut Printer<'c> {
        let class = storage_class(op.env(), op.ty(group)).unwrap_or_default();
        printer.write(" ").string(class).write(" ").value(op.value(group))
    }
}

/// access ::= (`[` string (`,` integer)? `]`)?, with the integer if the string has `Aligned`
fn parse_access<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, [flags, alignment]: Access) -> Result {
    if !parser.eat("[") {
        return Ok(());
    }
    let start = parser.offset();
    op.set(flags, parse_quoted_case(parser, "spirv.memory_access")?);
    if parser.text(parser.span_from(start)).contains("Aligned") {
        parser.expect(",")?;
        op.set(alignment, parse_i32(parser)?);
    }
    parser.expect("]")
}

fn print_access<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, [flags, alignment]: Access) {
    if op.has(flags) {
        printer.write(" [").string(spell(op, op.get(flags)));
        if let Some(alignment) = op.i64(alignment).filter(|_| has_flag(op, flags, "Aligned")) {
            printer.write(", ").integer(alignment);
        }
        printer.write("]");
    }
}

/// load ::= pointer access dictionary? `:` type
fn parse_load<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let pointer = Pointer::parse(parser, op, "ptr")?;
    parse_access(parser, op, ACCESS)?;
    parser.optional_attr_dict(op.attributes())?;
    let ty = parser.colon_type()?;
    pointer.point_to(op, ty);
    op.add_type("value", ty);
    Ok(())
}

fn print_load<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    print_access(Pointer::print(printer, op, "ptr"), op, ACCESS);
    printer.attr_dict(op, &ACCESS).write(" : ").ty(op.ty("value"));
}

/// store ::= pointer `,` operand access `:` type dictionary?
fn parse_store<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let pointer = Pointer::parse(parser, op, "ptr")?;
    parser.expect(",")?;
    op.add_operand("value", parser.operand()?);
    parse_access(parser, op, ACCESS)?;
    let ty = parser.colon_type()?;
    pointer.point_to(op, ty);
    op.add_type("value", ty);
    parser.optional_attr_dict(op.attributes())
}

fn print_store<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    print_access(Pointer::print(printer, op, "ptr").write(", ").value(op.value("value")), op, ACCESS);
    printer.write(" : ").ty(op.ty("value")).attr_dict(op, &ACCESS);
}

/// copy ::= pointer `,` pointer access (`,` access)? dictionary? `:` type dictionary?
///
/// mlir-opt reads the dictionary after the type, but prints it before.
fn parse_copy<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let target = Pointer::parse(parser, op, "target")?;
    parser.expect(",")?;
    let source = Pointer::parse(parser, op, "source")?;
    parse_access(parser, op, ACCESS)?;
    if parser.eat(",") {
        parse_access(parser, op, SOURCE_ACCESS)?;
    }
    parser.optional_attr_dict(op.attributes())?;
    let ty = parser.colon_type()?;
    target.point_to(op, ty);
    source.point_to(op, ty);
    parser.optional_attr_dict(op.attributes())
}

fn print_copy<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    Pointer::print(printer.write(" "), op, "target");
    print_access(Pointer::print(printer.write(", "), op, "source"), op, ACCESS);
    // One access stands for both, and is printed for both.
    print_access(printer.write(", "), op, if op.has(SOURCE_ACCESS[0]) { SOURCE_ACCESS } else { ACCESS });
    printer.attr_dict(op, &[ACCESS, SOURCE_ACCESS].concat()).write(" : ").types(pointee(op.ty("target")));
}

/// block-write ::= pointer `,` operand `:` type
fn parse_block_write<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let pointer = Pointer::parse(parser, op, "ptr")?;
    parser.expect(",")?;
    op.add_operand("value", parser.operand()?);
    let ty = parser.colon_type()?;
    pointer.point_to(op, ty.element_or_self());
    op.add_type("value", ty);
    Ok(())
}
