//! The constraint language: what a type or an attribute must be.

mod check;
mod compile;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(super) use check::{Subject, conjunction, disjunction};
use irglot_ir::{Context, Signedness, Type};
use irglot_syntax::FloatFormat;

use super::Env;
use super::constant::{Literal, Name};
use super::enums::Enum;
use super::hooks::Predicate;

/// A compiled constraint.
pub(super) enum Constraint {
    Any,
    Unchecked,
    All(Box<[Constraint]>),
    OneOf(Box<[Constraint]>),
    Not(Box<Constraint>),
    Named(Arc<Constraint>),
    /// Hides from formats what its operand says about the value's class.
    Qualified(Box<Constraint>),
    Scalar(Scalar),
    Class(Class),
    /// A dialect's type, by its full name.
    DialectType(Name),
    /// A dialect's attribute, by its full name.
    DialectAttr(Name),
    Implements(Box<str>),
    Enum(Arc<Enum>),
    Exact(Literal),
    /// Always holds, and names the type that a format may leave out.
    Builds(Literal),
    Part(Part, Box<Constraint>),
    Measure(Measure, Numbers),
    Shape(Box<[i64]>),
    Custom(Predicate),
}

/// A type without parts.
#[derive(Clone, Copy)]
pub(super) enum Scalar {
    Integer(u32, Signedness),
    Float(FloatFormat),
    Index,
    None,
}

/// A family of builtin types or attributes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Integer(Option<Signedness>),
    Float,
    Complex,
    Function,
    Tuple,
    Shaped,
    Vector,
    Tensor,
    RankedTensor,
    UnrankedTensor,
    MemRef,
    UnrankedMemRef,
    ValueSemantics,
    Ranked,
    StaticShape,
    NoZeroDimension,
    Scalable,
    AllScalable,
    Strided,
    UnitAttr,
    BoolAttr,
    IntAttr,
    FloatAttr,
    StringAttr,
    SymbolName,
    TypeAttr,
    Typed,
    ArrayAttr,
    Dictionary,
    SymbolRef,
    FlatSymbolRef,
    AffineMap,
    IntegerSet,
    Elements,
    DenseElements,
    DenseArray,
    Location,
    PowerOfTwo,
}

/// What of a value an inner constraint is about.
pub(super) enum Part {
    Element,
    ElementOrSelf,
    /// The members of nested tuples.
    Leaves,
    /// The type of a typed attribute.
    Type,
    /// The type that a type attribute holds.
    HeldType,
    Items,
    Parameter(Box<str>),
}

/// A number that can be read off a value.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Rank,
    ElementCount,
    Width,
    Value,
    Length,
    /// The size of one dimension, counted from the end if negative.
    Dimension(i64),
}

/// A set of integers.
pub(super) struct Numbers(Box<[RangeInclusive<i64>]>);

impl Numbers {
    pub fn contains(&self, number: i64) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }
}

impl Scalar {
    pub fn build(self, context: &Context) -> Type<'_> {
        match self {
            Self::Integer(width, signedness) => context.integer_type_with(width, signedness),
            Self::Float(format) => context.float_type(format),
            Self::Index => context.index_type(),
            Self::None => context.none_type(),
        }
    }
}

impl Constraint {
    /// The conjunct that the constraint starts with. It decides how a format writes the value.
    pub fn leader(&self) -> &Self {
        match self {
            Self::Named(inner) => inner.leader(),
            Self::All(parts) => parts.first().map_or(self, Self::leader),
            _ => self,
        }
    }

    /// Whether `index` plainly meets the constraint. `false` does not say that it fails.
    pub fn takes_index(&self) -> bool {
        match self {
            Self::Named(inner) => inner.takes_index(),
            Self::OneOf(parts) => parts.iter().any(Self::takes_index),
            _ => matches!(self, Self::Any | Self::Scalar(Scalar::Index)),
        }
    }

    pub fn leads_with(&self, class: Class) -> bool {
        matches!(self.leader(), Self::Class(leader) if *leader == class)
    }

    /// The first conjunct for which `select` gives something.
    fn find<'a, T>(&'a self, select: &impl Fn(&'a Self) -> Option<T>) -> Option<T> {
        match self {
            Self::Named(inner) => inner.find(select),
            Self::Qualified(inner) => inner.find(select),
            Self::All(parts) => parts.iter().find_map(|part| part.find(select)),
            _ => select(self),
        }
    }

    /// The one type that a value left out of a format has, if there is one.
    pub fn built_type<'c>(&self, env: Env<'c>) -> Option<Type<'c>> {
        let stated = self.find(&|part| match part {
            Self::Builds(literal) | Self::Exact(literal) => literal.ty(env),
            _ => None,
        });
        stated.or_else(|| {
            self.find(&|part| match part {
                Self::Scalar(scalar) => Some(scalar.build(env.context)),
                Self::DialectType(name) => env.type_definition(name)?.bare_type(env),
                _ => None,
            })
        })
    }

    /// Whether [`Self::built_type`] can have an answer.
    pub fn is_buildable(&self) -> bool {
        let builds = |part: &Self| {
            matches!(part, Self::Builds(_) | Self::Exact(_) | Self::Scalar(_) | Self::DialectType(_))
        };
        self.find(&|part| builds(part).then_some(())).is_some()
    }

    /// The one type that an attribute's value, or each number of a dense array, can have.
    pub fn value_type(&self) -> Option<Scalar> {
        self.find(&|part| match part {
            Self::Class(Class::BoolAttr) => Some(Scalar::Integer(1, Signedness::Signless)),
            Self::Part(Part::Type | Part::Element, inner) => match inner.leader() {
                Self::Scalar(scalar) => Some(*scalar),
                _ => None,
            },
            _ => None,
        })
    }

    /// The full name of the dialect attribute that the value must be.
    pub fn dialect_attr(&self) -> Option<&str> {
        self.find(&|part| if let Self::DialectAttr(name) = part { Some(&**name) } else { None })
    }

    /// The enum whose cases an integer attribute holds.
    pub fn enumeration(&self) -> Option<&Arc<Enum>> {
        self.find(&|part| if let Self::Enum(cases) = part { Some(cases) } else { None })
    }
}
