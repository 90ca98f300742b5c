//! Checks constraints, in a logic of three values: `None` is "cannot tell".

use irglot_ir::{Attr, AttrKind, Type, TypeKind};

use super::{Class, Constraint, Measure, Part, Scalar};
use crate::engine::Env;
use crate::engine::hooks::Predicate;

/// What a constraint is checked on.
#[derive(Clone, Copy)]
pub(in crate::engine) enum Subject<'c> {
    Type(Type<'c>),
    Attr(Attr<'c>),
}

/// False if any answer is, and otherwise true only if all are.
pub(in crate::engine) fn conjunction(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for answer in answers {
        match answer {
            Some(false) => return answer,
            None => result = None,
            Some(true) => {}
        }
    }
    result
}

pub(in crate::engine) fn disjunction(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    conjunction(answers.into_iter().map(|answer| answer.map(|it| !it))).map(|it| !it)
}

impl Constraint {
    /// Whether the constraint is not known to fail.
    #[inline]
    pub fn allows<'c>(&self, subject: Subject<'c>, env: Env<'c>) -> bool {
        self.check(subject, env) != Some(false)
    }

    pub fn check<'c>(&self, subject: Subject<'c>, env: Env<'c>) -> Option<bool> {
        let is_doubtful = match subject {
            Subject::Type(ty) => env.doubts(ty),
            Subject::Attr(attr) => attr.is_unknown() && !env.strict,
        };
        match self {
            Self::Any | Self::Builds(_) => Some(true),
            _ if is_doubtful => None,
            _ => self.check_known(subject, env),
        }
    }

    /// Most constraints only name a class, so those are told from the others without a call.
    #[inline(always)]
    fn check_known<'c>(&self, subject: Subject<'c>, env: Env<'c>) -> Option<bool> {
        match (self, subject) {
            (Self::Class(class), Subject::Type(ty)) => type_is_of(ty, *class, env),
            (Self::Class(class), Subject::Attr(attr)) => attr_is_of(attr, *class, env),
            (Self::DialectType(wanted), Subject::Type(ty)) => {
                Some(matches!(*ty.kind(), TypeKind::Dialect { name, .. } if name == wanted.id(env.context)))
            }
            (Self::DialectAttr(wanted), Subject::Attr(attr)) => {
                Some(matches!(*attr.kind(), AttrKind::Dialect { name, .. } if name == wanted.id(env.context)))
            }
            _ => self.check_other(subject, env),
        }
    }

    #[inline(never)]
    fn check_other<'c>(&self, subject: Subject<'c>, env: Env<'c>) -> Option<bool> {
        match (self, subject) {
            (Self::Any | Self::Builds(_), _) => Some(true),
            (Self::Unchecked, _) => None,
            (Self::All(parts), _) => conjunction(parts.iter().map(|part| part.check_known(subject, env))),
            (Self::OneOf(parts), _) => disjunction(parts.iter().map(|part| part.check_known(subject, env))),
            (Self::Not(inner), _) => inner.check_known(subject, env).map(|holds| !holds),
            (Self::Named(inner), _) => inner.check_known(subject, env),
            (Self::Qualified(inner), _) => inner.check_known(subject, env),
            (_, Subject::Type(ty)) => self.check_type(ty, env),
            (_, Subject::Attr(attr)) => self.check_attr(attr, env),
        }
    }

    fn check_type<'c>(&self, ty: Type<'c>, env: Env<'c>) -> Option<bool> {
        match self {
            Self::Scalar(scalar) => Some(is_scalar(ty, *scalar)),
            Self::Implements(interface) => Some(env.type_implements(ty, interface)),
            Self::Exact(literal) => Some(literal.ty(env)? == ty),
            Self::Custom(Predicate::Type(holds)) => {
                Some(holds(ty)).filter(|&holds| holds || !ty.has_unknown_part())
            }
            Self::Part(Part::Element, inner) => match env.element(ty) {
                Some(element) => inner.check(Subject::Type(element), env),
                None => unless_dialect(ty),
            },
            Self::Part(Part::ElementOrSelf, inner) => inner.check(Subject::Type(ty.element_or_self()), env),
            Self::Part(Part::Leaves, inner) => {
                let mut pending = vec![ty];
                conjunction(std::iter::from_fn(|| {
                    loop {
                        let member = pending.pop()?;
                        match member.as_tuple() {
                            Some(members) => pending.extend(members),
                            None => return Some(inner.check(Subject::Type(member), env)),
                        }
                    }
                }))
            }
            Self::Part(Part::Parameter(name), inner) => inner.check(held(env.type_parameter(ty, name)?), env),
            Self::Shape(shape) => ty.shape().map_or(unless_dialect(ty), |actual| Some(actual == &**shape)),
            Self::Measure(measure, allowed) => {
                measure_type(ty, *measure).map_or(unless_dialect(ty), |number| Some(allowed.contains(number)))
            }
            _ => Some(false),
        }
    }

    fn check_attr<'c>(&self, attr: Attr<'c>, env: Env<'c>) -> Option<bool> {
        let of_type = |inner: &Self, ty: Option<Type<'c>>| {
            ty.map_or(Some(false), |ty| inner.check(Subject::Type(ty), env))
        };
        match self {
            Self::Implements(interface) => Some(env.attr_implements(attr, interface)),
            Self::Enum(cases) => Some(cases.holds(attr)),
            Self::Exact(literal) => Some(literal.attr(env)? == attr),
            Self::Custom(Predicate::Attribute(holds)) => Some(holds(attr)),
            Self::Part(Part::Type, inner) => of_type(inner, env.type_of(attr)),
            Self::Part(Part::HeldType, inner) => of_type(inner, attr.as_type()),
            Self::Part(Part::Element, inner) => match attr.kind() {
                AttrKind::DenseArray { element, .. } => of_type(inner, Some(env.context.ty(*element))),
                _ => of_type(inner, attr.ty().and_then(Type::element)),
            },
            Self::Part(Part::Items, inner) => match attr.as_array() {
                Some(items) => conjunction(items.map(|item| inner.check(Subject::Attr(item), env))),
                None => Some(false),
            },
            Self::Part(Part::Parameter(name), inner) => {
                inner.check(held(env.attr_parameter(attr, name)?), env)
            }
            Self::Measure(Measure::Value, allowed) => Some(attr.as_integer().is_some_and(|value| {
                allowed.contains(value.to_i64().unwrap_or(if value.is_negative() {
                    i64::MIN
                } else {
                    i64::MAX
                }))
            })),
            Self::Measure(Measure::Length, allowed) => Some(match attr.kind() {
                AttrKind::Array(items) => allowed.contains(items.len() as i64),
                AttrKind::DenseArray { words, .. } => allowed.contains(words.len() as i64),
                _ => false,
            }),
            _ => Some(false),
        }
    }
}

/// A parameter that holds a type stands for that type.
fn held(parameter: Attr<'_>) -> Subject<'_> {
    parameter.as_type().map_or(Subject::Attr(parameter), Subject::Type)
}

/// The answer for a type without the shape asked about. A dialect's type may have one in its parameters.
fn unless_dialect(ty: Type<'_>) -> Option<bool> {
    ty.name().is_none().then_some(false)
}

fn is_scalar(ty: Type<'_>, scalar: Scalar) -> bool {
    match scalar {
        Scalar::Integer(width, signedness) => ty.as_integer() == Some((width, signedness)),
        Scalar::Float(format) => ty.as_float() == Some(format),
        Scalar::Index => ty.is_index(),
        Scalar::None => matches!(ty.kind(), TypeKind::None),
    }
}

fn measure_type(ty: Type<'_>, measure: Measure) -> Option<i64> {
    match measure {
        Measure::Rank => ty.rank()?.try_into().ok(),
        Measure::ElementCount => ty.element_count()?.try_into().ok(),
        Measure::Width => ty.bit_width().map(i64::from),
        Measure::Dimension(position) => {
            let shape = ty.shape()?;
            let index = if position < 0 { position + shape.len() as i64 } else { position };
            shape.get(usize::try_from(index).ok()?).copied()
        }
        Measure::Value | Measure::Length => None,
    }
}

fn type_is_of<'c>(ty: Type<'c>, class: Class, env: Env<'c>) -> Option<bool> {
    let is_ranked = ty.shape().is_some();
    Some(match class {
        Class::Integer(wanted) => {
            ty.as_integer().is_some_and(|(_, actual)| wanted.is_none_or(|it| it == actual))
        }
        Class::Float => ty.is_float() || env.type_implements(ty, "FloatType"),
        Class::Complex => ty.as_complex().is_some(),
        Class::Function => ty.as_function().is_some(),
        Class::Tuple => ty.as_tuple().is_some(),
        Class::Shaped => ty.is_shaped() || env.type_implements(ty, "ShapedType"),
        Class::Vector => ty.is_vector(),
        Class::Tensor => ty.is_tensor(),
        Class::RankedTensor => ty.is_tensor() && is_ranked,
        Class::UnrankedTensor => ty.is_tensor() && !is_ranked,
        Class::MemRef => ty.is_memref() && is_ranked,
        Class::UnrankedMemRef => ty.is_memref() && !is_ranked,
        Class::ValueSemantics => {
            ty.is_vector() || ty.is_tensor() || env.type_implements(ty, "ValueSemantics")
        }
        Class::Ranked | Class::StaticShape if !is_ranked => return unless_dialect(ty),
        Class::Ranked => true,
        Class::StaticShape => ty.has_static_shape(),
        Class::NoZeroDimension => !ty.shape().is_some_and(|shape| shape.contains(&0)),
        Class::Scalable => ty.is_scalable(),
        Class::AllScalable => ty.is_scalable() && !ty.scalable_dimensions().contains(&false),
        Class::Strided => match ty.layout().map(Attr::kind) {
            None | Some(AttrKind::Strided { .. }) => ty.is_memref(),
            Some(AttrKind::AffineMap(_)) => ty.strides().is_some(),
            Some(_) => return None,
        },
        _ => false,
    })
}

fn attr_is_of<'c>(attr: Attr<'c>, class: Class, env: Env<'c>) -> Option<bool> {
    Some(match (class, attr.kind()) {
        (Class::UnitAttr, AttrKind::Unit)
        | (Class::IntAttr, AttrKind::Integer { .. })
        | (Class::FloatAttr, AttrKind::Float { .. })
        | (Class::StringAttr | Class::SymbolName, AttrKind::String { .. })
        | (Class::TypeAttr, AttrKind::Type(_))
        | (Class::ArrayAttr, AttrKind::Array(_))
        | (Class::Dictionary, AttrKind::Dictionary(_))
        | (Class::SymbolRef, AttrKind::SymbolRef(_))
        | (Class::AffineMap, AttrKind::AffineMap(_))
        | (Class::IntegerSet, AttrKind::IntegerSet(_))
        | (Class::Elements, AttrKind::Dense { .. } | AttrKind::Sparse { .. } | AttrKind::Resource { .. })
        | (Class::DenseElements, AttrKind::Dense { .. })
        | (Class::DenseArray, AttrKind::DenseArray { .. })
        | (Class::Location, AttrKind::Location(_)) => true,
        (Class::BoolAttr, _) => attr.as_bool().is_some(),
        (Class::FlatSymbolRef, _) => attr.as_symbol().is_some(),
        (Class::Typed, _) => env.type_of(attr).is_some() || env.attr_implements(attr, "TypedAttr"),
        (Class::PowerOfTwo, AttrKind::Integer { value, .. }) => {
            value.to_i64()?.unsigned_abs().is_power_of_two()
        }
        _ => false,
    })
}
