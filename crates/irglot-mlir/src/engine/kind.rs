//! The kinds of parameters and native properties: how each is written, and the attribute that stores it.

use std::sync::Arc;

use irglot_ir::{Attr, Signedness};
use irglot_notation::Expr;
use irglot_syntax::Diagnostic;
use smallvec::{SmallVec, smallvec};

use super::compiler::{Compiler, Outcome, invalid};
use super::constraint::{Constraint, Subject};
use super::enums::Enum;
use super::hooks::ParameterKind;
use super::{Env, codes, stripped, values};
use crate::{Parser, Printer, Result};

pub(super) enum Kind {
    Bool,
    Integer {
        width: u32,
        signedness: Signedness,
    },
    String,
    Enum {
        cases: Arc<Enum>,
        is_quoted: bool,
    },
    List(Box<Kind>),
    Type(Constraint),
    Attribute(Constraint),
    AffineMap,
    SelfType,
    Flag,
    Tagged(Box<str>, Box<Kind>),
    /// With its name, and its hook if there is one.
    Custom(Box<str>, Option<ParameterKind>),
}

impl Compiler<'_> {
    pub fn kind(&self, expr: &Expr) -> Outcome<Kind> {
        let wrong = || invalid(format!("`{expr}` is not a kind of parameter"));
        let (name, arguments) = expr.as_call().ok_or_else(wrong)?;
        let signedness = if name == "uint" { Signedness::Unsigned } else { Signedness::Signless };
        Ok(match (name, arguments, arguments.first().and_then(Expr::as_word)) {
            ("bool", [], _) => Kind::Bool,
            ("string", [], _) => Kind::String,
            ("int" | "uint", [], _) => Kind::Integer { width: 64, signedness },
            ("int" | "uint", &[Expr::Integer(width @ 2..=64)], _) => {
                Kind::Integer { width: width as u32, signedness }
            }
            ("enum" | "quoted_enum", [_], Some(cases)) => {
                Kind::Enum { cases: self.enumeration(cases)?, is_quoted: name != "enum" }
            }
            ("list", [member], _) => Kind::List(Box::new(self.kind(member)?)),
            ("type", [], _) => Kind::Type(Constraint::Any),
            ("type", [constraint], _) => Kind::Type(self.constraint(constraint)?),
            ("attribute", [], _) => Kind::Attribute(Constraint::Any),
            ("attribute", [constraint], _) => Kind::Attribute(self.constraint(constraint)?),
            ("bare_affine_map", [], _) => Kind::AffineMap,
            ("self_type", [], _) => Kind::SelfType,
            ("flag", [], _) => Kind::Flag,
            ("tagged", [_, inner], Some(tag)) => Kind::Tagged(tag.into(), Box::new(self.kind(inner)?)),
            ("custom", [_], Some(name)) => Kind::Custom(name.into(), self.hooks().find_parameter_kind(name)),
            _ => return Err(wrong()),
        })
    }
}

impl Kind {
    /// The name of a hook that it needs and lacks.
    pub fn missing_hook(&self) -> Option<&str> {
        match self {
            Self::Custom(name, None) => Some(name),
            Self::List(inner) | Self::Tagged(_, inner) => inner.missing_hook(),
            _ => None,
        }
    }

    pub fn enumeration(&self) -> Option<&Arc<Enum>> {
        match self {
            Self::Enum { cases, .. } => Some(cases),
            Self::Tagged(_, inner) => inner.enumeration(),
            Self::Attribute(constraint) => constraint.enumeration(),
            _ => None,
        }
    }

    /// The value that a number, a string or a word in a definition stands for.
    pub fn constant<'c>(&self, expr: &Expr, env: Env<'c>) -> Option<Attr<'c>> {
        let context = env.context;
        match (self, expr) {
            (Self::Attribute(constraint), _) => values::constant(constraint, expr, env),
            (Self::Tagged(_, inner), _) => inner.constant(expr, env),
            (Self::Integer { width, signedness }, Expr::Integer(value)) => {
                Some(context.integer_attr(*value, context.integer_type_with(*width, *signedness)))
            }
            (Self::Enum { cases, .. }, Expr::Integer(value)) => Some(cases.attr(context, *value)),
            (Self::Enum { cases, .. }, _) => Some(cases.attr(context, cases.lookup(expr.as_word()?)?)),
            (Self::Bool, _) => expr.as_word()?.parse().ok().map(|value| context.bool_attr(value)),
            (Self::String | Self::Custom(..), Expr::String(text)) => Some(context.string_attr(text)),
            (Self::Custom(..), Expr::Integer(value)) => Some(context.i64_attr(*value)),
            _ => None,
        }
    }

    /// Whether `value` is how this kind is stored.
    pub fn allows<'c>(&self, value: Attr<'c>, env: Env<'c>) -> bool {
        match self {
            Self::Bool => value.as_bool().is_some(),
            Self::Integer { .. } => value.as_integer().is_some(),
            Self::String => value.as_bytes().is_some(),
            Self::Enum { cases, .. } => cases.holds(value),
            Self::List(member) => {
                value.as_array().is_some_and(|mut items| items.all(|item| member.allows(item, env)))
            }
            Self::Type(constraint) => {
                value.as_type().is_some_and(|ty| constraint.allows(Subject::Type(ty), env))
            }
            Self::Attribute(constraint) => constraint.allows(Subject::Attr(value), env),
            Self::AffineMap => value.as_affine_map().is_some(),
            Self::SelfType => value.as_type().is_some(),
            Self::Flag => value.is_unit() || value.as_bool().is_some(),
            Self::Tagged(_, inner) => inner.allows(value, env),
            Self::Custom(..) => true,
        }
    }

    /// Whether a value that may be left out starts here.
    pub fn is_next(&self, parser: &mut Parser<'_>) -> bool {
        match self {
            Self::Integer { .. } => matches!(parser.peek(), b'-' | b'0'..=b'9'),
            Self::String => parser.at("\""),
            Self::Bool => matches!(parser.peek_keyword(), Some("true" | "false")),
            Self::Enum { cases, .. } => {
                parser.at("\"") || parser.peek_keyword().is_some_and(|it| cases.lookup(it).is_some())
            }
            Self::Tagged(tag, _) => parser.peek_keyword() == Some(tag),
            Self::Flag => parser.peek_keyword() == Some("unit"),
            Self::List(member) => member.is_next(parser),
            _ => !matches!(parser.peek(), b'>' | b')' | b']' | b'}' | b',' | b':' | 0),
        }
    }

    pub fn parse<'c>(&self, parser: &mut Parser<'c>) -> Result<Attr<'c>> {
        let context = parser.context();
        Ok(match self {
            Self::Bool if self.is_next(parser) => context.bool_attr(parser.keyword()? == "true"),
            Self::Bool => context.bool_attr(parser.integer()? != 0),
            Self::Integer { width, signedness } => {
                let start = parser.offset();
                let value = parser.big_integer()?;
                if !value.fits_signed(*width) && !value.fits_unsigned(*width) {
                    let message = format!("this number does not fit in {width} bits");
                    return Err(Diagnostic::syntax(
                        codes::INVALID_PARAMETER,
                        parser.span_from(start),
                        message,
                    ));
                }
                context.integer_attr(value, context.integer_type_with(*width, *signedness))
            }
            Self::String => context.string_attr(parser.string_bytes()?),
            Self::Enum { cases, is_quoted: true } => cases.attr(context, cases.parse_quoted(parser)?),
            Self::Enum { cases, .. } => cases.attr(context, cases.parse_flags(parser)?),
            Self::List(member) => {
                let mut items: SmallVec<[_; 16]> = smallvec![member.parse(parser)?];
                while parser.eat(",") {
                    items.push(member.parse(parser)?);
                }
                context.array_attr(items.iter().copied())
            }
            Self::Type(constraint) => context.type_attr(match constraint.leader() {
                Constraint::DialectType(name) => stripped::parse_type(parser, name)?,
                _ => parser.ty()?,
            }),
            Self::SelfType => context.type_attr(parser.ty()?),
            Self::Attribute(constraint) => values::parse_stripped(constraint, parser)?,
            Self::AffineMap => context.affine_map_attr(parser.affine_map()?),
            Self::Flag if parser.eat_keyword("unit_absent") => context.bool_attr(false),
            Self::Flag => parser.expect_keyword("unit").map(|()| context.unit_attr())?,
            Self::Tagged(tag, inner) => {
                parser.expect_keyword(tag)?;
                parser.expect("<")?;
                let value = inner.parse(parser)?;
                parser.expect(">")?;
                value
            }
            Self::Custom(_, Some(hook)) => (hook.parse)(parser)?,
            Self::Custom(_, None) => parser.attr()?,
        })
    }

    pub fn print<'p, 'm>(
        &self,
        printer: &'p mut Printer<'m>,
        value: Attr<'m>,
        is_qualified: bool,
    ) -> &'p mut Printer<'m> {
        match (self, value.as_type()) {
            (Self::Integer { .. }, _) => printer.attr_without_type(value),
            (Self::Enum { cases, is_quoted: true }, _) => {
                cases.print(printer, cases.value(value).unwrap_or(0))
            }
            (Self::Enum { cases, .. }, _) => printer.write(&cases.spell(cases.value(value).unwrap_or(0))),
            (Self::List(member), _) => {
                let items = value.as_array().into_iter().flatten();
                printer.commas(items, |printer, item| member.print(printer, item, is_qualified))
            }
            (Self::Type(constraint), Some(ty)) => match constraint.leader() {
                Constraint::DialectType(name) if !is_qualified => stripped::print_type(printer, name, ty),
                _ => printer.ty(ty),
            },
            (Self::SelfType, Some(ty)) => printer.ty(ty),
            (Self::Attribute(constraint), _) if !is_qualified => {
                values::print_stripped(constraint, printer, value)
            }
            (Self::AffineMap, _) if let Some(map) = value.as_affine_map() => printer.affine_map(map),
            (Self::Flag, _) => printer.write(if value.is_unit() { "unit" } else { "unit_absent" }),
            (Self::Tagged(tag, inner), _) => {
                inner.print(printer.write(tag).write("<"), value, is_qualified).write(">")
            }
            (Self::Custom(_, Some(hook)), _) => {
                (hook.print)(printer, value);
                printer
            }
            _ => printer.attr(value),
        }
    }
}
