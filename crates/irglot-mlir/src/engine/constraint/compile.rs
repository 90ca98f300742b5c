//! Gives expressions their meaning as constraints.

use irglot_ir::Signedness;
use irglot_notation::Expr;
use irglot_syntax::FloatFormat;

use super::{Class, Constraint, Measure, Numbers, Part, Scalar};
use crate::engine::compiler::{Compiler, Outcome, invalid};
use crate::engine::constant::{Literal, Name};

impl Scalar {
    pub fn from_name(name: &str) -> Option<Self> {
        let integer = |prefix, signedness| {
            let width = name.strip_prefix(prefix)?.parse().ok().filter(|&width| width < 1 << 24)?;
            Some(Self::Integer(width, signedness))
        };
        match name {
            "index" => Some(Self::Index),
            "none" => Some(Self::None),
            _ => integer("i", Signedness::Signless)
                .or_else(|| integer("si", Signedness::Signed))
                .or_else(|| integer("ui", Signedness::Unsigned))
                .or_else(|| FloatFormat::from_name(name).map(Self::Float)),
        }
    }
}

/// The class with this name, and the part that an argument of it would constrain.
fn class(name: &str) -> Option<(Class, Option<Part>)> {
    let plain = |class| Some((class, None));
    let container = |class| Some((class, Some(Part::Element)));
    match name {
        "integer" => plain(Class::Integer(None)),
        "signless_integer" => plain(Class::Integer(Some(Signedness::Signless))),
        "signed_integer" => plain(Class::Integer(Some(Signedness::Signed))),
        "unsigned_integer" => plain(Class::Integer(Some(Signedness::Unsigned))),
        "float" => plain(Class::Float),
        "function" => plain(Class::Function),
        "tuple" => plain(Class::Tuple),
        "complex" => container(Class::Complex),
        "shaped" => container(Class::Shaped),
        "vector" => container(Class::Vector),
        "tensor" => container(Class::Tensor),
        "ranked_tensor" => container(Class::RankedTensor),
        "unranked_tensor" => container(Class::UnrankedTensor),
        "memref" => container(Class::MemRef),
        "unranked_memref" => container(Class::UnrankedMemRef),
        "value_semantics" => plain(Class::ValueSemantics),
        "ranked" => plain(Class::Ranked),
        "static_shape" => plain(Class::StaticShape),
        "no_zero_dimension" => plain(Class::NoZeroDimension),
        "scalable" => plain(Class::Scalable),
        "all_scalable" => plain(Class::AllScalable),
        "strided" => plain(Class::Strided),
        "unit_attr" => plain(Class::UnitAttr),
        "bool_attr" => plain(Class::BoolAttr),
        "int_attr" => Some((Class::IntAttr, Some(Part::Type))),
        "float_attr" => Some((Class::FloatAttr, Some(Part::Type))),
        "typed" => Some((Class::Typed, Some(Part::Type))),
        "type_attr" => Some((Class::TypeAttr, Some(Part::HeldType))),
        "array_attr" => Some((Class::ArrayAttr, Some(Part::Items))),
        "dense_array" => container(Class::DenseArray),
        "string_attr" => plain(Class::StringAttr),
        "symbol_name" => plain(Class::SymbolName),
        "dictionary" => plain(Class::Dictionary),
        "symbol_ref" => plain(Class::SymbolRef),
        "flat_symbol_ref" => plain(Class::FlatSymbolRef),
        "affine_map" => plain(Class::AffineMap),
        "integer_set" => plain(Class::IntegerSet),
        "elements" => plain(Class::Elements),
        "dense_elements" => plain(Class::DenseElements),
        "location" => plain(Class::Location),
        "power_of_two" => plain(Class::PowerOfTwo),
        _ => None,
    }
}

impl Numbers {
    pub fn compile(arguments: &[Expr]) -> Outcome<Self> {
        let ranges = arguments.iter().map(|argument| match *argument {
            Expr::Integer(number) => Ok(number..=number),
            Expr::Range(low, high) => Ok(low.unwrap_or(i64::MIN)..=high.unwrap_or(i64::MAX)),
            _ => Err(invalid(format!("`{argument}` is not a number or a range"))),
        });
        ranges.collect::<Outcome<_>>().map(Self)
    }
}

impl Compiler<'_> {
    pub fn constraint(&self, expr: &Expr) -> Outcome<Constraint> {
        let each = |parts: &[Expr]| parts.iter().map(|part| self.constraint(part)).collect::<Outcome<_>>();
        match expr {
            Expr::All(parts) => each(parts).map(Constraint::All),
            Expr::Any(parts) => each(parts).map(Constraint::OneOf),
            Expr::Literal(text) => Ok(Constraint::Exact(Literal::new(text))),
            Expr::Call(name, arguments) => match self.call(name, arguments)? {
                Some(constraint) => Ok(constraint),
                None => Err(invalid(format!("`{expr}` is not a constraint"))),
            },
            _ => Err(invalid(format!("`{expr}` is not a constraint"))),
        }
    }

    fn call(&self, name: &str, arguments: &[Expr]) -> Outcome<Option<Constraint>> {
        let inner = |expr| self.constraint(expr).map(Box::new);
        let measure =
            |measure, allowed| Numbers::compile(allowed).map(|allowed| Constraint::Measure(measure, allowed));
        let word = arguments.first().and_then(Expr::as_word);
        Ok(Some(match (name, arguments, word) {
            ("any", [], _) => Constraint::Any,
            ("unchecked", [], _) => Constraint::Unchecked,
            ("not", [operand], _) => Constraint::Not(inner(operand)?),
            ("qualified", [operand], _) => Constraint::Qualified(inner(operand)?),
            ("builds", [Expr::Literal(text)], _) => Constraint::Builds(Literal::new(text)),
            ("element", [operand], _) => Constraint::Part(Part::Element, inner(operand)?),
            ("scalar", [operand], _) => Constraint::Part(Part::ElementOrSelf, inner(operand)?),
            ("leaves", [operand], _) => Constraint::Part(Part::Leaves, inner(operand)?),
            ("parameter", [_, operand], Some(name)) => {
                Constraint::Part(Part::Parameter(name.into()), inner(operand)?)
            }
            ("implements", [_], Some(name)) => Constraint::Implements(name.into()),
            ("enum", [_], Some(name)) => Constraint::Enum(self.enumeration(name)?),
            ("custom", [_], Some(name)) => {
                self.hooks().find_predicate(name).map_or(Constraint::Unchecked, Constraint::Custom)
            }
            ("integer", [_, ..], _) => Constraint::All(
                [Constraint::Class(Class::Integer(None)), measure(Measure::Width, arguments)?].into(),
            ),
            ("rank", [_, ..], _) => measure(Measure::Rank, arguments)?,
            ("element_count", [_, ..], _) => measure(Measure::ElementCount, arguments)?,
            ("value", [_, ..], _) => measure(Measure::Value, arguments)?,
            ("length", [_, ..], _) => measure(Measure::Length, arguments)?,
            ("dimension", [Expr::Integer(position), sizes @ ..], _) => {
                measure(Measure::Dimension(*position), sizes)?
            }
            ("shape", _, _) => {
                Constraint::Shape(Numbers::compile(arguments)?.0.iter().map(|it| *it.start()).collect())
            }
            (_, [], _) if name.starts_with('!') => Constraint::DialectType(Name::new(&name[1..])),
            (_, [], _) if name.starts_with('#') => Constraint::DialectAttr(Name::new(&name[1..])),
            _ => match (class(name), arguments) {
                (Some((class, _)), []) => Constraint::Class(class),
                (Some((class, Some(part))), [operand]) => Constraint::All(
                    [Constraint::Class(class), Constraint::Part(part, inner(operand)?)].into(),
                ),
                (None, []) => match Scalar::from_name(name) {
                    Some(scalar) => Constraint::Scalar(scalar),
                    None => return Ok(self.named_constraint(name)?.map(Constraint::Named)),
                },
                _ => return Ok(None),
            },
        }))
    }
}
