//! How a format writes an attribute, which depends on the attribute's constraint.

use irglot_ir::{Attr, AttrKind};
use irglot_notation::Expr;

use super::constraint::{Class, Constraint};
use super::{Env, stripped};
use crate::{Parser, Printer, Result};

/// The attribute that a number, a string or a word in a definition stands for.
pub(super) fn constant<'c>(constraint: &Constraint, expr: &Expr, env: Env<'c>) -> Option<Attr<'c>> {
    let context = env.context;
    if let Some(name) = constraint.dialect_attr() {
        return env.attr_definition(name)?.wrap(expr, env);
    }
    match (expr, constraint.enumeration()) {
        (Expr::Integer(value), Some(cases)) => Some(cases.attr(context, *value)),
        (_, Some(cases)) => Some(cases.attr(context, cases.lookup(expr.as_word()?)?)),
        (Expr::Integer(value), None) => match constraint.value_type().map(|scalar| scalar.build(context)) {
            Some(ty) if ty.is_float() => {
                env.parse_attribute(&format!("{value}.0 : {}", ty.as_float()?.name()))
            }
            Some(ty) => Some(context.integer_attr(*value, ty)),
            None => Some(context.i64_attr(*value)),
        },
        (Expr::String(text), None) => Some(context.string_attr(text)),
        _ => expr.as_word()?.parse().ok().map(|value| context.bool_attr(value)),
    }
}

/// Reads an op's attribute.
pub(super) fn parse<'c>(constraint: &Constraint, parser: &mut Parser<'c>) -> Result<Attr<'c>> {
    let context = parser.context();
    match constraint.leader() {
        Constraint::Enum(cases) => Ok(cases.attr(context, cases.parse(parser)?)),
        Constraint::Class(Class::SymbolName) => Ok(context.string_attr(&*parser.symbol_name()?)),
        Constraint::Class(Class::StringAttr) if parser.at("\"") => {
            Ok(context.string_attr(parser.string_bytes()?))
        }
        Constraint::Class(Class::BoolAttr) => parser.attr_of_type(Some(context.integer_type(1))),
        // A word here may be another release's enum, which only an error of syntax brings to light.
        Constraint::Class(Class::IntAttr | Class::FloatAttr)
            if parser.peek_keyword().is_some_and(|word| !matches!(word, "true" | "false")) =>
        {
            Err(parser.expected("a number"))
        }
        Constraint::Class(Class::IntAttr | Class::FloatAttr) => match constraint.value_type() {
            Some(scalar) => parser.attr_of_type(Some(scalar.build(context))),
            None => parser.attr(),
        },
        _ => parse_stripped(constraint, parser),
    }
}

/// Whether an op's optional attribute starts here.
pub(super) fn is_next(constraint: &Constraint, parser: &mut Parser<'_>) -> bool {
    match constraint.leader() {
        Constraint::Enum(cases) => {
            parser.at("\"") || parser.peek_keyword().is_some_and(|it| cases.lookup(it).is_some())
        }
        Constraint::Class(Class::SymbolName | Class::SymbolRef | Class::FlatSymbolRef) => parser.at("@"),
        Constraint::Class(Class::StringAttr) => parser.at("\""),
        Constraint::Class(Class::ArrayAttr) => parser.at("["),
        Constraint::Class(Class::DenseArray) => parser.at("[") || parser.peek_keyword() == Some("array"),
        Constraint::Class(Class::IntAttr | Class::FloatAttr) => {
            matches!(parser.peek(), b'-' | b'#' | b'0'..=b'9')
        }
        Constraint::DialectAttr(name) => {
            parser.at("#")
                || Env::of_parser(parser).attr_definition(name).is_some_and(|it| it.is_next(parser))
        }
        _ => parser.at_attr(),
    }
}

/// Reads an attribute that may be written without what its constraint already says.
pub(super) fn parse_stripped<'c>(constraint: &Constraint, parser: &mut Parser<'c>) -> Result<Attr<'c>> {
    let context = parser.context();
    match constraint.leader() {
        Constraint::DialectAttr(name) => stripped::parse_attr(parser, name),
        Constraint::Class(Class::DenseArray)
            if parser.at("[")
                && let Some(element) = constraint.value_type() =>
        {
            parser.bracketed_array(element.build(context))
        }
        _ => parser.attr(),
    }
}

pub(super) fn print<'p, 'm>(
    constraint: &Constraint,
    printer: &'p mut Printer<'m>,
    value: Attr<'m>,
    is_qualified: bool,
) -> &'p mut Printer<'m> {
    match constraint.leader() {
        Constraint::Enum(cases) if let Some(value) = cases.value(value) => cases.print(printer, value),
        Constraint::Class(Class::SymbolName) if let Some(name) = value.as_str() => printer.symbol_name(name),
        Constraint::Class(Class::StringAttr) => printer.attr_without_type(value),
        Constraint::Class(Class::IntAttr | Class::FloatAttr) if constraint.value_type().is_some() => {
            printer.attr_without_type(value)
        }
        _ if is_qualified => printer.attr(value),
        _ => print_stripped(constraint, printer, value),
    }
}

pub(super) fn print_stripped<'p, 'm>(
    constraint: &Constraint,
    printer: &'p mut Printer<'m>,
    value: Attr<'m>,
) -> &'p mut Printer<'m> {
    match (constraint.leader(), value.kind()) {
        (Constraint::DialectAttr(name), _) => stripped::print_attr(printer, name, value),
        (Constraint::Class(Class::DenseArray), AttrKind::DenseArray { .. })
            if constraint.value_type().is_some() =>
        {
            printer.write("[").array_elements(value).write("]")
        }
        _ => printer.attr(value),
    }
}
