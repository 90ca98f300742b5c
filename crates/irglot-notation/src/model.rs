//! The items of a definition, as plain data.

use crate::{Expr, Format};

/// A whole dialect with every item read. Its `Display` writes the notation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// The prefix of its ops, types and attributes.
    pub name: String,
    /// Named constraints.
    pub constraints: Vec<(String, Expr)>,
    /// Enums and bit enums.
    pub enums: Vec<EnumDefinition>,
    /// Types.
    pub types: Vec<ParametricDefinition>,
    /// Attributes.
    pub attributes: Vec<ParametricDefinition>,
    /// Ops.
    pub ops: Vec<OpDefinition>,
}

/// An `op` item.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpDefinition {
    /// The name without the dialect's prefix.
    pub name: String,
    /// Groups of operands, in order.
    pub operands: Vec<Field>,
    /// Inherent attributes and native properties.
    pub attributes: Vec<AttributeField>,
    /// Groups of results, in order.
    pub results: Vec<Field>,
    /// Regions, in order. Only the last may be variadic.
    pub regions: Vec<Field>,
    /// Successors, in order. Only the last may be variadic.
    pub successors: Vec<Field>,
    /// Traits, each a name or a call.
    pub traits: Vec<Expr>,
    /// The `where` lines: relations between the op's types.
    pub relations: Vec<Expr>,
    /// The custom syntax.
    pub syntax: Syntax,
}

/// A named group of operands, results, regions or successors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// The name that formats, relations and hooks use.
    pub name: String,
    /// How many members it has.
    pub arity: Arity,
    /// What each member must satisfy.
    pub constraint: Expr,
}

impl Field {
    /// A field from its parts.
    pub fn new(name: impl Into<String>, arity: Arity, constraint: Expr) -> Self {
        Self { name: name.into(), arity, constraint }
    }
}

/// How many members a [`Field`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
    /// Any number of lists, whose lengths the named attribute holds.
    Nested(String),
}

/// An attribute or property of an op, or a parameter of a type or an attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttributeField {
    /// The name that formats and hooks use.
    pub name: String,
    /// Whether it may be absent.
    pub optional: bool,
    /// Whether it is a native property, which never appears in an attribute dictionary.
    pub native: bool,
    /// An attribute's constraint, or the kind of a property or parameter.
    pub constraint: Expr,
    /// The value that the custom syntax leaves out.
    pub default: Option<Expr>,
}

impl AttributeField {
    /// A required attribute or parameter without a default.
    pub fn new(name: impl Into<String>, constraint: Expr) -> Self {
        Self { name: name.into(), optional: false, native: false, constraint, default: None }
    }
}

/// How an item is written in MLIR.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// No `syntax` line: an op has only the generic form, and a type or an attribute is only its name.
    #[default]
    None,
    /// `syntax custom`: a hook parses and prints it.
    Custom,
    /// An assembly format.
    Format(Format),
}

/// A `type` or an `attribute` item.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParametricDefinition {
    /// The mnemonic, without the dialect's prefix.
    pub name: String,
    /// Parameters, in order.
    pub parameters: Vec<AttributeField>,
    /// Traits, each a name or a call.
    pub traits: Vec<Expr>,
    /// The syntax after the mnemonic.
    pub syntax: Syntax,
}

/// An `enum` item.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EnumDefinition {
    /// The name that `enum(…)` refers to.
    pub name: String,
    /// The width of the integer attribute that stores it.
    pub width: u32,
    /// For a bit enum, the text between two flags.
    pub separator: Option<String>,
    /// Traits, each a name or a call.
    pub traits: Vec<Expr>,
    /// Cases, in the order in which a bit enum prints them.
    pub cases: Vec<EnumCase>,
}

/// One case of an enum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EnumCase {
    /// How MLIR text spells it.
    pub name: String,
    /// Its number, or its bits.
    pub value: i64,
}

impl EnumCase {
    /// A case from its parts.
    pub fn new(name: impl Into<String>, value: i64) -> Self {
        Self { name: name.into(), value }
    }
}
