//! Relations between an op's types. The same expression verifies a type and infers it.

use irglot_ir::Type;
use irglot_notation::Expr;
use smallvec::{SmallVec, smallvec};

use super::signature::{Arity, Signature};
use crate::engine::Env;
use crate::engine::compiler::{Compiler, Outcome, invalid};
use crate::engine::constant::Literal;
use crate::engine::constraint::{Constraint, Scalar, Subject, conjunction, disjunction};
use crate::engine::hooks::TypeFunction;
use crate::engine::key::Part;

/// A `where` line.
pub(super) enum Relation {
    Unchecked,
    /// The sides, and the same again if all are plain.
    Equal(Box<[TypeExpr]>, Box<[PlainType]>),
    Is(TypeExpr, Constraint),
    All(Box<[Relation]>),
    OneOf(Box<[Relation]>),
    Not(Box<Relation>),
}

pub(super) enum TypeExpr {
    /// The types of a group of values, or the type of an attribute.
    Of(Part),
    /// How many values a group has.
    Count(Part),
    Scalar(Scalar),
    Literal(Literal),
    Number(i64),
    Apply(Function, Box<TypeExpr>),
    WithElement(Box<[TypeExpr; 2]>),
    Repeat(Box<[TypeExpr; 2]>),
}

/// A type expression of the kind that most are, which is much quicker to evaluate.
#[derive(Clone, Copy)]
pub(super) struct PlainType {
    /// It has at most one type.
    part: Part,
    takes_element: bool,
}

impl PlainType {
    pub fn of(expr: &TypeExpr, signature: &Signature) -> Option<Self> {
        let (inner, takes_element) = match expr {
            TypeExpr::Apply(Function::Element, inner) => (&**inner, true),
            _ => (expr, false),
        };
        let &TypeExpr::Of(part) = inner else { return None };
        matches!(signature.arity(part), Arity::One | Arity::Optional).then_some(Self { part, takes_element })
    }

    pub fn is_of_group(self) -> bool {
        !matches!(self.part, Part::Attribute(_))
    }

    /// With `None`, only [`TypeExpr::evaluate`] can tell.
    #[inline]
    pub fn evaluate<'c>(self, source: &impl TypeSource<'c>) -> Option<Type<'c>> {
        let ty = source.only_type(self.part)?;
        if self.takes_element { ty.element() } else { Some(ty) }
    }
}

pub(super) enum Function {
    Element,
    Shape,
    Rank,
    ElementCount,
    Inputs,
    Results,
    DropFirstDimension,
    Parameter(Box<str>),
    /// Makes the dialect type of this name whose first parameter is the argument.
    Wrap(Box<str>),
    /// `None` without a hook of that name.
    Custom(Option<TypeFunction>),
}

/// One value of a type expression.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Term<'c> {
    Type(Type<'c>),
    Shape(&'c [i64]),
    Number(i64),
}

pub(super) enum Terms<'c> {
    One(Term<'c>),
    List(SmallVec<[Term<'c>; 4]>),
    /// `count` times one term, without the memory that this would take.
    Repeated(Term<'c>, u64),
}

/// Where the types of an op's parts come from: the op, or what has been parsed of it.
pub(super) trait TypeSource<'c> {
    /// `None` if the part is absent or its types are not known yet.
    fn terms(&self, part: Part) -> Option<Terms<'c>>;
    /// The same for a part that is no list, though it may give `None` where that has an answer.
    fn only_type(&self, part: Part) -> Option<Type<'c>>;
    fn count(&self, part: Part) -> usize;
}

impl<'c> Terms<'c> {
    /// `None` for a single term, which stands for as many as are needed.
    pub fn len(&self) -> Option<u64> {
        match self {
            Self::One(_) => None,
            Self::List(terms) => Some(terms.len() as u64),
            Self::Repeated(_, count) => Some(*count),
        }
    }

    pub fn get(&self, index: usize) -> Option<Term<'c>> {
        match self {
            Self::One(term) | Self::Repeated(term, _) => Some(*term),
            Self::List(terms) => terms.get(index).copied(),
        }
    }

    /// The terms, without repetitions.
    pub fn distinct(&self) -> &[Term<'c>] {
        match self {
            Self::One(term) | Self::Repeated(term, _) => std::slice::from_ref(term),
            Self::List(terms) => terms,
        }
    }

    fn map(self, function: impl Fn(Type<'c>) -> Option<Term<'c>>) -> Option<Self> {
        let apply = |term: Term<'c>| function(term.ty()?);
        Some(match self {
            Self::One(term) => Self::One(apply(term)?),
            Self::List(terms) => Self::List(terms.into_iter().map(apply).collect::<Option<_>>()?),
            Self::Repeated(term, count) => Self::Repeated(apply(term)?, count),
        })
    }

    fn equals(&self, other: &Self, env: Env<'c>) -> Option<bool> {
        if matches!((self, other), (Self::One(a), Self::One(b)) if a == b) {
            return Some(true);
        }
        if self.len().zip(other.len()).is_some_and(|(a, b)| a != b) {
            return Some(false);
        }
        let count = self.distinct().len().max(other.distinct().len());
        conjunction((0..count).filter_map(|index| self.get(index).zip(other.get(index))).map(
            |pair| match pair {
                (Term::Type(a), Term::Type(b))
                    if a != b && (env.doubts_part_of(a) || env.doubts_part_of(b)) =>
                {
                    None
                }
                (a, b) => Some(a == b),
            },
        ))
    }
}

impl<'c> Term<'c> {
    pub fn ty(self) -> Option<Type<'c>> {
        if let Self::Type(ty) = self { Some(ty) } else { None }
    }
}

impl Relation {
    pub fn compile(compiler: &Compiler<'_>, signature: &Signature, expr: &Expr) -> Outcome<Self> {
        let relation = |part| Self::compile(compiler, signature, part);
        let types = |part| TypeExpr::compile(compiler, signature, part);
        Ok(match (expr, expr.as_call()) {
            (Expr::Equal(sides), _) => {
                let sides: Box<[_]> = sides.iter().map(types).collect::<Outcome<_>>()?;
                let plain: Option<_> = sides.iter().map(|side| PlainType::of(side, signature)).collect();
                Self::Equal(sides, plain.unwrap_or_default())
            }
            (Expr::All(parts), _) => Self::All(parts.iter().map(relation).collect::<Outcome<_>>()?),
            (Expr::Any(parts), _) => Self::OneOf(parts.iter().map(relation).collect::<Outcome<_>>()?),
            (_, Some(("not", [inner]))) => Self::Not(Box::new(relation(inner)?)),
            (_, Some(("is", [subject, constraint]))) => {
                Self::Is(types(subject)?, compiler.constraint(constraint)?)
            }
            (_, Some(("unchecked", []))) => Self::Unchecked,
            _ => return Err(invalid(format!("`{expr}` is not a relation"))),
        })
    }

    /// `None` if it cannot be told, as when a part is absent.
    pub fn check<'c>(&self, source: &impl TypeSource<'c>, env: Env<'c>) -> Option<bool> {
        match self {
            Self::Unchecked => None,
            Self::All(parts) => conjunction(parts.iter().map(|part| part.check(source, env))),
            Self::OneOf(parts) => disjunction(parts.iter().map(|part| part.check(source, env))),
            Self::Not(inner) => inner.check(source, env).map(|holds| !holds),
            Self::Is(subject, constraint) => {
                let terms = subject.evaluate(source, env)?;
                conjunction(
                    terms.distinct().iter().map(|term| constraint.check(Subject::Type(term.ty()?), env)),
                )
            }
            Self::Equal(sides, plain) => {
                let mut types = plain.iter().map(|side| side.evaluate(source));
                if types.next().flatten().is_some_and(|first| types.all(|other| other == Some(first))) {
                    return Some(true);
                }
                let (mut result, mut previous) = (Some(true), None::<Terms<'c>>);
                for side in sides {
                    let terms = side.evaluate(source, env);
                    match (&previous, &terms) {
                        (Some(previous), Some(terms)) => {
                            result = conjunction([result, previous.equals(terms, env)])
                        }
                        (_, None) => result = conjunction([result, None]),
                        _ => {}
                    }
                    previous = terms.or(previous);
                }
                result
            }
        }
    }
}

impl TypeExpr {
    fn compile(compiler: &Compiler<'_>, signature: &Signature, expr: &Expr) -> Outcome<Self> {
        let inner = |part| Self::compile(compiler, signature, part);
        let apply = |function, argument| Ok(Self::Apply(function, Box::new(inner(argument)?)));
        let wrong = || invalid(format!("`{expr}` is not a type expression"));
        let word = |word: &Expr| word.as_word().map(Box::<str>::from).ok_or_else(wrong);
        match expr {
            Expr::Variable(name) => match signature.find(name) {
                Some(part @ (Part::Operand(_) | Part::Result(_) | Part::Attribute(_))) => Ok(Self::Of(part)),
                _ => Err(invalid(format!("it has no operand, result or attribute `{name}`"))),
            },
            Expr::Literal(text) => Ok(Self::Literal(Literal::new(text))),
            Expr::Integer(number) => Ok(Self::Number(*number)),
            Expr::Call(name, arguments) => match (name.as_str(), arguments.as_slice()) {
                ("element", [argument]) => apply(Function::Element, argument),
                ("shape", [argument]) => apply(Function::Shape, argument),
                ("rank", [argument]) => apply(Function::Rank, argument),
                ("element_count", [argument]) => apply(Function::ElementCount, argument),
                ("inputs", [argument]) => apply(Function::Inputs, argument),
                ("results", [argument]) => apply(Function::Results, argument),
                ("drop_first_dimension", [argument]) => apply(Function::DropFirstDimension, argument),
                ("parameter", [argument, name]) => apply(Function::Parameter(word(name)?), argument),
                ("custom", [name, argument]) => {
                    apply(Function::Custom(compiler.hooks().find_type_function(&word(name)?)), argument)
                }
                ("with_element", [a, b]) => Ok(Self::WithElement(Box::new([inner(a)?, inner(b)?]))),
                ("repeat", [a, b]) => Ok(Self::Repeat(Box::new([inner(a)?, inner(b)?]))),
                ("count", [group]) => match inner(group)? {
                    Self::Of(part) => Ok(Self::Count(part)),
                    _ => Err(wrong()),
                },
                (_, [argument]) if name.starts_with('!') => apply(Function::Wrap(name[1..].into()), argument),
                (_, []) => Scalar::from_name(name).map(Self::Scalar).ok_or_else(wrong),
                _ => Err(wrong()),
            },
            _ => Err(wrong()),
        }
    }

    /// Whether it has a value once the parts that `is_known` accepts have types.
    pub fn is_computable(&self, is_known: &impl Fn(Part) -> bool) -> bool {
        match self {
            Self::Of(part) => is_known(*part),
            Self::Apply(Function::Custom(None), _) => false,
            Self::Apply(_, argument) => argument.is_computable(is_known),
            Self::WithElement(pair) | Self::Repeat(pair) => pair.iter().all(|it| it.is_computable(is_known)),
            Self::Count(_) | Self::Scalar(_) | Self::Literal(_) | Self::Number(_) => true,
        }
    }

    pub fn evaluate<'c>(&self, source: &impl TypeSource<'c>, env: Env<'c>) -> Option<Terms<'c>> {
        let single = |expr: &Self| expr.evaluate(source, env)?.get(0);
        match self {
            Self::Of(part) => source.terms(*part),
            Self::Count(part) => Some(Terms::One(Term::Number(source.count(*part) as i64))),
            Self::Scalar(scalar) => Some(Terms::One(Term::Type(scalar.build(env.context)))),
            Self::Literal(literal) => Some(Terms::One(Term::Type(literal.ty(env)?))),
            Self::Number(number) => Some(Terms::One(Term::Number(*number))),
            Self::Apply(function, argument) => function.apply(argument.evaluate(source, env)?, env),
            Self::WithElement(pair) => {
                let element = single(&pair[1])?.ty()?;
                pair[0].evaluate(source, env)?.map(|ty| {
                    Some(Term::Type(match () {
                        _ if env.doubts(ty) => env.context.unknown_type(),
                        _ if ty.is_shaped() => ty.with_element(element),
                        _ => element,
                    }))
                })
            }
            Self::Repeat(pair) => match single(&pair[1])? {
                Term::Number(count) => Some(Terms::Repeated(single(&pair[0])?, count.try_into().ok()?)),
                _ => None,
            },
        }
    }
}

impl Function {
    fn apply<'c>(&self, argument: Terms<'c>, env: Env<'c>) -> Option<Terms<'c>> {
        let list =
            |types: &mut dyn Iterator<Item = Type<'c>>| Some(Terms::List(types.map(Term::Type).collect()));
        let to_type = |function: &dyn Fn(Type<'c>) -> Option<Type<'c>>, argument: Terms<'c>| {
            argument.map(|ty| {
                if env.doubts(ty) { Some(env.context.unknown_type()) } else { function(ty) }.map(Term::Type)
            })
        };
        match self {
            Self::Shape => argument.map(|ty| ty.shape().map(Term::Shape)),
            Self::Rank => argument.map(|ty| Some(Term::Number(ty.rank()?.try_into().ok()?))),
            Self::ElementCount => argument.map(|ty| Some(Term::Number(ty.element_count()?.try_into().ok()?))),
            Self::Inputs => list(&mut argument.get(0)?.ty()?.as_function()?.0),
            Self::Results => list(&mut argument.get(0)?.ty()?.as_function()?.1),
            Self::Element => to_type(&|ty| Some(env.element(ty).unwrap_or(ty)), argument),
            Self::Custom(function) => to_type(&(*function)?, argument),
            Self::DropFirstDimension => to_type(&drop_first_dimension, argument),
            Self::Wrap(name) => argument.map(|ty| {
                Some(Term::Type(env.context.dialect_type(name, [Some(env.context.type_attr(ty))])))
            }),
            Self::Parameter(name) => {
                let members = argument.get(0).and_then(|it| env.type_parameter(it.ty()?, name)?.as_array());
                match members {
                    Some(members) => list(&mut members.filter_map(|member| member.as_type())),
                    None => to_type(&|ty| env.type_parameter(ty, name)?.as_type(), argument),
                }
            }
        }
    }
}

fn drop_first_dimension(ty: Type<'_>) -> Option<Type<'_>> {
    let shape = ty.shape()?.get(1..)?;
    if ty.is_vector() {
        return Some(ty.context().vector_type(shape, &ty.scalable_dimensions()[1..], ty.element()?));
    }
    Some(ty.with_shape(shape))
}

/// The terms of a group with these types.
pub(super) fn group_terms<'c>(is_list: bool, mut types: impl Iterator<Item = Type<'c>>) -> Option<Terms<'c>> {
    if is_list {
        let mut terms = smallvec![];
        terms.extend(types.map(Term::Type));
        return Some(Terms::List(terms));
    }
    types.next().map(|ty| Terms::One(Term::Type(ty)))
}
