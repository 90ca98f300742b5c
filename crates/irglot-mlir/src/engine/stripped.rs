//! A dialect's type or attribute where a format knows its name, and so writes only what follows that.

use irglot_ir::{Attr, AttrKind, NameId, Type, TypeKind};

use super::Env;
use super::parametric::Parametric;
use crate::{Parser, Printer, Result};

pub(super) fn parse_type<'c>(parser: &mut Parser<'c>, name: &str) -> Result<Type<'c>> {
    if parser.at("!") {
        return parser.ty();
    }
    let context = parser.context();
    match Env::of_parser(parser).type_definition(name).filter(|it| it.has_syntax()) {
        Some(definition) if definition.is_readable() => definition.parse_type(parser),
        definition if definition.is_some() || is_of_unknown_dialect(parser, name) => {
            let (dialect, body) = opaque_body(parser, name)?;
            Ok(context.intern_type(TypeKind::Opaque { dialect, body }))
        }
        _ => parser.ty(),
    }
}

pub(super) fn parse_attr<'c>(parser: &mut Parser<'c>, name: &str) -> Result<Attr<'c>> {
    if parser.at("#") {
        return parser.attr();
    }
    let context = parser.context();
    match Env::of_parser(parser).attr_definition(name).filter(|it| it.has_syntax()) {
        Some(definition) if definition.is_readable() => definition.parse_attr(parser, None),
        definition if definition.is_some() || is_of_unknown_dialect(parser, name) => {
            let (dialect, body) = opaque_body(parser, name)?;
            Ok(context.intern_attr(AttrKind::Opaque { dialect, body, ty: None }))
        }
        _ => parser.attr(),
    }
}

fn is_of_unknown_dialect(parser: &Parser<'_>, name: &str) -> bool {
    parser.registry().dialect_of(name).is_none()
}

/// Keeps the text of something that lacks a hook, as if its name stood before it.
fn opaque_body(parser: &mut Parser<'_>, name: &str) -> Result<(NameId, Box<str>)> {
    let (dialect, mnemonic) = name.split_once('.').unwrap_or_default();
    let text = parser.unread_body()?;
    let space = if text.starts_with('<') { "" } else { " " };
    Ok((parser.context().name_id(dialect), parser.usual_spelling(&format!("{mnemonic}{space}{text}"))))
}

/// What [`opaque_body`] kept, if `body` is of the item `name`.
fn kept_body<'b>(body: &'b str, name: &str) -> Option<&'b str> {
    body.strip_prefix(name.split_once('.')?.1)
        .filter(|rest| rest.starts_with(['<', ' ']))
        .map(str::trim_start)
}

/// Says whether anything was printed.
fn print_body<'m>(
    printer: &mut Printer<'m>,
    definition: Option<&'m Parametric>,
    stored: &[Option<irglot_ir::AttrId>],
) -> bool {
    let before = printer.position();
    if let Some(definition) = definition {
        definition.print_body(printer, stored);
    }
    printer.position() != before
}

pub(super) fn print_type<'p, 'm>(
    printer: &'p mut Printer<'m>,
    name: &str,
    ty: Type<'m>,
) -> &'p mut Printer<'m> {
    match ty.kind() {
        TypeKind::Dialect { parameters, .. } if ty.is(name) => {
            let definition = Env::of_printer(printer).type_definition(name);
            if printer.type_alias(ty) || print_body(printer, definition, parameters) {
                printer
            } else {
                printer.ty(ty)
            }
        }
        TypeKind::Opaque { body, .. } if let Some(kept) = kept_body(body, name) => printer.write(kept),
        _ => printer.ty(ty),
    }
}

pub(super) fn print_attr<'p, 'm>(
    printer: &'p mut Printer<'m>,
    name: &str,
    attr: Attr<'m>,
) -> &'p mut Printer<'m> {
    match attr.kind() {
        AttrKind::Dialect { parameters, .. } if attr.is(name) => {
            let env = Env::of_printer(printer);
            if printer.attr_alias(attr) || print_body(printer, env.attr_definition(name), parameters) {
                printer
            } else {
                printer.attr(attr)
            }
        }
        AttrKind::Opaque { body, .. } if let Some(kept) = kept_body(body, name) => printer.write(kept),
        _ => printer.attr(attr),
    }
}
