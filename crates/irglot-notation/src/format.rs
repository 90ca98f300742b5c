//! Assembly formats, written as in ODS.

use std::fmt;

use crate::expr::{Expr, write_list};

/// The custom syntax of an op, a type or an attribute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Format {
    /// The elements, in the order of the text that they describe.
    pub elements: Vec<Element>,
}

/// One element of a [`Format`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Element {
    /// A keyword, punctuation or white space, between backticks.
    Literal(String),
    /// `$name`
    Variable(String),
    /// A constant argument of a custom directive.
    String(String),
    /// A built-in directive, such as `attr-dict` or `type($lhs)`.
    Directive(String, Vec<Element>),
    /// `custom<Name>(arguments)`
    Custom(String, Vec<Element>),
    /// `oilist(a | b)`: clauses in any order, each at most once.
    Clauses(Vec<Vec<Element>>),
    /// `(a^ b)?` or `(a^ b):(c)?`
    Optional(Group),
    /// `element^`: the element whose presence decides whether its group is printed.
    Anchor(Box<Element>),
}

/// The two branches of an optional group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// What stands there when the group is present.
    pub then: Vec<Element>,
    /// What stands there otherwise.
    pub otherwise: Vec<Element>,
}

impl Format {
    /// Calls `visit` on every element, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Element)) {
        self.elements.iter().for_each(|element| element.walk(visit));
    }
}

impl Element {
    /// Calls `visit` on this element and on all that it holds.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Element)) {
        visit(self);
        match self {
            Self::Literal(_) | Self::Variable(_) | Self::String(_) => {}
            Self::Directive(_, inner) | Self::Custom(_, inner) => inner.iter().for_each(|it| it.walk(visit)),
            Self::Clauses(clauses) => clauses.iter().flatten().for_each(|it| it.walk(visit)),
            Self::Optional(group) => group.then.iter().chain(&group.otherwise).for_each(|it| it.walk(visit)),
            Self::Anchor(inner) => inner.walk(visit),
        }
    }
}

fn write_sequence(f: &mut fmt::Formatter<'_>, elements: &[Element]) -> fmt::Result {
    for (index, element) in elements.iter().enumerate() {
        write!(f, "{}{element}", if index > 0 { " " } else { "" })?;
    }
    Ok(())
}

fn write_arguments(f: &mut fmt::Formatter<'_>, arguments: &[Element]) -> fmt::Result {
    f.write_str("(")?;
    write_list(f, arguments)?;
    f.write_str(")")
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_sequence(f, &self.elements)
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(text) => write!(f, "`{text}`"),
            Self::Variable(name) => write!(f, "${name}"),
            Self::String(text) => write!(f, "{}", Expr::String(text.clone())),
            Self::Directive(name, arguments) if arguments.is_empty() => f.write_str(name),
            Self::Directive(name, arguments) => {
                f.write_str(name)?;
                write_arguments(f, arguments)
            }
            Self::Custom(name, arguments) => {
                write!(f, "custom<{name}>")?;
                write_arguments(f, arguments)
            }
            Self::Clauses(clauses) => {
                f.write_str("oilist(")?;
                for (index, clause) in clauses.iter().enumerate() {
                    f.write_str(if index > 0 { " | " } else { "" })?;
                    write_sequence(f, clause)?;
                }
                f.write_str(")")
            }
            Self::Optional(group) => {
                f.write_str("(")?;
                write_sequence(f, &group.then)?;
                if !group.otherwise.is_empty() {
                    f.write_str("):(")?;
                    write_sequence(f, &group.otherwise)?;
                }
                f.write_str(")?")
            }
            Self::Anchor(inner) => write!(f, "{inner}^"),
        }
    }
}
