//! A field that an attribute stores: an op's attribute or native property, or a parameter.

use std::sync::Arc;

use irglot_ir::Attr;
use irglot_notation::Expr;

use super::compiler::{Compiler, Outcome, missing};
use super::constant::{DefaultValue, Name};
use super::constraint::{Class, Constraint, Subject};
use super::enums::Enum;
use super::kind::Kind;
use super::{Env, values};
use crate::{Parser, Printer, Result};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Attribute,
    Property,
    /// A property that is an array with no member or one.
    OptionalProperty,
    Parameter,
}

pub(super) struct AttributeField {
    pub name: Name,
    pub is_optional: bool,
    /// The constraint or kind as messages show it.
    pub source: Expr,
    role: Role,
    kind: Kind,
    default: Option<DefaultValue>,
}

impl Compiler<'_> {
    pub fn attribute_field(&self, field: &irglot_notation::AttributeField) -> Outcome<AttributeField> {
        if !field.native {
            return Ok(AttributeField::new(
                field,
                Role::Attribute,
                Kind::Attribute(self.constraint(&field.constraint)?),
            ));
        }
        let role = if field.optional { Role::OptionalProperty } else { Role::Property };
        Ok(AttributeField::new(field, role, self.kind(&field.constraint)?))
    }

    pub fn parameter(&self, field: &irglot_notation::AttributeField) -> Outcome<AttributeField> {
        Ok(AttributeField::new(field, Role::Parameter, self.kind(&field.constraint)?))
    }
}

impl AttributeField {
    fn new(field: &irglot_notation::AttributeField, role: Role, kind: Kind) -> Self {
        let is_list = matches!(kind, Kind::List(_)) && field.optional;
        let implied = match kind {
            _ if is_list || role == Role::OptionalProperty => Some(Expr::Literal("[]".to_owned())),
            Kind::Flag => Some(Expr::Literal("false".to_owned())),
            _ => None,
        };
        Self {
            name: Name::new(&field.name),
            is_optional: field.optional && implied.is_none(),
            source: field.constraint.clone(),
            role,
            kind,
            default: field.default.as_ref().or(implied.as_ref()).map(DefaultValue::new),
        }
    }

    /// The attribute that holds the sizes of operand or result groups.
    pub fn segments(name: Name) -> Self {
        let kind = Kind::Attribute(Constraint::Class(Class::DenseArray));
        Self {
            name,
            is_optional: false,
            source: Expr::name("dense_array"),
            role: Role::Attribute,
            kind,
            default: None,
        }
    }

    pub fn is_native(&self) -> bool {
        self.role != Role::Attribute
    }

    pub fn is_flag(&self) -> bool {
        matches!(&self.kind, Kind::Flag)
            || matches!(&self.kind, Kind::Attribute(it) if it.leads_with(Class::UnitAttr))
    }

    /// Whether it is a number, a string or a word, with no type or attribute in it.
    pub fn is_scalar(&self) -> bool {
        matches!(self.kind, Kind::Bool | Kind::Integer { .. } | Kind::String | Kind::Enum { .. })
    }

    /// Whether no value that [`parse`](Self::parse) gives needs to be checked.
    pub fn allows_all_it_parses(&self) -> bool {
        self.is_scalar() || matches!(self.kind, Kind::Attribute(Constraint::Any) | Kind::Custom(..))
    }

    pub fn is_self_type(&self) -> bool {
        matches!(self.kind, Kind::SelfType)
    }

    pub fn may_be_left_out(&self) -> bool {
        self.is_optional || self.default.is_some()
    }

    /// Whether the parser would take a colon after the attribute for the start of its type.
    pub fn may_end_in_type(&self) -> bool {
        let Kind::Attribute(constraint) = &self.kind else { return false };
        let is_number = constraint.leads_with(Class::IntAttr) || constraint.leads_with(Class::FloatAttr);
        is_number && constraint.value_type().is_none()
    }

    pub fn check_writable(&self) -> Outcome<()> {
        self.kind.missing_hook().map_or(Ok(()), |name| Err(missing(format!("the parameter kind `{name}`"))))
    }

    pub fn enumeration(&self) -> Option<&Arc<Enum>> {
        self.kind.enumeration()
    }

    pub fn constant<'c>(&self, expr: &Expr, env: Env<'c>) -> Option<Attr<'c>> {
        self.kind.constant(expr, env)
    }

    pub fn has_default(&self) -> bool {
        self.default.is_some()
    }

    #[inline]
    pub fn default<'c>(&self, env: Env<'c>) -> Option<Attr<'c>> {
        self.default.as_ref()?.attr(env, |expr| self.kind.constant(expr, env))
    }

    /// What the field holds when nothing sets it.
    #[inline]
    pub fn implied_value<'c>(&self, env: Env<'c>) -> Option<Attr<'c>> {
        if self.is_optional { None } else { self.default(env) }
    }

    /// Whether `value` is there and is not the default.
    pub fn is_set<'c>(&self, value: Option<Attr<'c>>, env: Env<'c>) -> bool {
        value.is_some() && value != self.default(env)
    }

    #[inline]
    pub fn allows<'c>(&self, value: Attr<'c>, env: Env<'c>) -> bool {
        match (self.role, &self.kind) {
            (Role::OptionalProperty, kind) => value
                .as_array()
                .is_some_and(|mut members| members.len() <= 1 && members.all(|it| kind.allows(it, env))),
            (_, Kind::Attribute(Constraint::Any)) => true,
            (_, kind) => kind.allows(value, env),
        }
    }

    /// Whether the value may fail the constraint, for all that is known of it.
    pub fn is_in_doubt<'c>(&self, value: Attr<'c>, env: Env<'c>) -> bool {
        matches!(&self.kind, Kind::Attribute(constraint) if constraint.check(Subject::Attr(value), env).is_none())
    }

    /// The stored form of a property that the generic syntax may give in another.
    pub fn canonical<'c>(&self, value: Attr<'c>, env: Env<'c>) -> Attr<'c> {
        match (&self.kind, self.role) {
            (Kind::Flag, _) if value.as_bool() == Some(true) => env.context.unit_attr(),
            (_, Role::Property) if self.enumeration().is_some() => value.parameter(0).unwrap_or(value),
            _ => value,
        }
    }

    /// Whether a format that may leave the field out has it here.
    pub fn is_next(&self, parser: &mut Parser<'_>) -> bool {
        match &self.kind {
            Kind::Attribute(constraint) if self.role == Role::Attribute => {
                values::is_next(constraint, parser)
            }
            kind => kind.is_next(parser),
        }
    }

    #[inline(always)]
    pub fn parse<'c>(&self, parser: &mut Parser<'c>) -> Result<Attr<'c>> {
        match (&self.kind, self.role) {
            (Kind::Attribute(_), Role::Parameter) if parser.peek() == b'#' => parser.attr(),
            _ => self.parse_other(parser),
        }
    }

    #[inline(never)]
    fn parse_other<'c>(&self, parser: &mut Parser<'c>) -> Result<Attr<'c>> {
        let context = parser.context();
        match (&self.kind, self.role) {
            (Kind::Attribute(Constraint::Any | Constraint::Class(Class::StringAttr)), Role::Parameter) => {
                parser.attr()
            }
            (&Kind::Integer { width, signedness }, Role::Parameter)
                if let Some(value) = parser.optional_small_integer(width) =>
            {
                Ok(context.integer_attr(value, context.integer_type_with(width, signedness)))
            }
            (Kind::Attribute(constraint), Role::Attribute) => values::parse(constraint, parser),
            (_, Role::OptionalProperty) if parser.eat_keyword("none") => Ok(context.array_attr([])),
            (kind, Role::OptionalProperty) => Ok(context.array_attr([kind.parse(parser)?])),
            (kind, _) => kind.parse(parser),
        }
    }

    pub fn print<'m>(&self, printer: &mut Printer<'m>, value: Attr<'m>, is_qualified: bool) {
        match (&self.kind, self.role) {
            (Kind::Attribute(constraint), Role::Attribute) => {
                values::print(constraint, printer, value, is_qualified)
            }
            (kind, Role::OptionalProperty) => match value.as_array().and_then(|mut members| members.next()) {
                Some(member) => kind.print(printer, member, is_qualified),
                None => printer.write("none"),
            },
            (kind, _) => kind.print(printer, value, is_qualified),
        };
    }
}
