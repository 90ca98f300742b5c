//! The operators that TVM registers, with their attributes and type relations.

use std::fmt;
use std::sync::LazyLock;

use foldhash::HashMap;
use irglot_syntax::{Diagnostic, Span};

use crate::codes;
use crate::relations::Relation;

pub(crate) mod schemas;
mod table;

pub(crate) use schemas::{Field, Kind, Schema};

/// A primitive operator, such as `add` or `nn.conv2d`.
pub struct Operator {
    name: &'static str,
    arity: u8,
    pub(crate) relation: Relation,
    pub(crate) schema: Option<&'static Schema>,
    /// Whether TVM knows which attribute type belongs to the operator. If not, attributes print as `meta[…]`.
    pub(crate) keyed: bool,
}

impl Operator {
    const fn new(name: &'static str, arity: u8, relation: Relation) -> Self {
        Self { name, arity, relation, schema: None, keyed: false }
    }

    const fn with(self, schema: &'static Schema) -> Self {
        Self { schema: Some(schema), keyed: true, ..self }
    }

    const fn with_unkeyed(self, schema: &'static Schema) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// All operators, sorted by name.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        table::OPERATORS.iter()
    }

    /// The operator with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        static BY_NAME: LazyLock<HashMap<&str, &Operator>> =
            LazyLock::new(|| Operator::all().map(|operator| (operator.name, operator)).collect());
        BY_NAME.get(name).copied()
    }

    /// The operator with this name, or an error that suggests another.
    pub(crate) fn find(name: &str, span: Span) -> Result<&'static Self, Diagnostic> {
        Self::named(name).ok_or_else(|| {
            let error =
                Diagnostic::syntax(codes::UNKNOWN_OPERATOR, span, format!("there is no operator `{name}`"));
            let prefixed =
                |other: &&str| other.strip_suffix(name).is_some_and(|prefix| prefix.ends_with('.'));
            match Self::all().map(Self::name).filter(prefixed).min_by_key(|other| other.len()) {
                Some(other) => error.with_help(format!("did you mean `{other}`?")),
                None => error.with_suggestion(name, Self::all().map(Self::name)),
            }
        })
    }

    /// The full name, with dots.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The number of arguments.
    pub fn arity(&self) -> usize {
        self.arity.into()
    }

    pub(crate) fn takes(&self, count: usize) -> bool {
        // From TVM 0.13 on, storage also takes the shape of what it is for.
        count == self.arity() || (self.name == "memory.alloc_storage" && count == 3)
    }

    /// The names of the attributes, in the order in which they print.
    pub fn attribute_names(&self) -> impl Iterator<Item = &'static str> {
        self.schema.into_iter().flat_map(|schema| schema.fields).map(|field| field.name)
    }
}

impl PartialEq for Operator {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::Operator;

    #[test]
    fn operators_are_sorted_and_distinct() {
        assert!(Operator::all().map(Operator::name).is_sorted_by(|left, right| left < right));
    }
}
