//! Attribute types: the fields that a call may set, with their kinds and defaults.

use crate::tree::{DType, Literal, Value};

/// Declares each schema as a static, and lists them all in `ALL`.
macro_rules! schemas {
    ($($name:ident = $key:literal { $($field:expr,)* })*) => {
        $(pub(crate) static $name: Schema = Schema { key: $key, fields: &[$($field),*] };)*
        pub(super) static ALL: &[&Schema] = &[$(&$name),*];
    };
}

pub(crate) mod ethosu;
pub(crate) mod neural;
pub(crate) mod tensor;
pub(crate) mod vision;
pub(crate) mod windows;

/// One attribute type, such as `relay.attrs.Conv2DAttrs`.
#[derive(Debug)]
pub(crate) struct Schema {
    pub key: &'static str,
    /// In the order in which they print.
    pub fields: &'static [Field],
}

impl Schema {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        [ethosu::ALL, neural::ALL, tensor::ALL, vision::ALL, windows::ALL].into_iter().flatten().copied()
    }

    pub fn named(key: &str) -> Option<&'static Self> {
        Self::all().find(|schema| schema.key == key)
    }

    /// Whether it is TVM's dictionary, which has no fixed fields and takes any.
    pub fn is_open(&self) -> bool {
        std::ptr::eq(self, &tensor::DICT)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    pub kind: Kind,
    default: Fallback,
}

/// What a field holds. The metadata stores the first five inside their node, and the rest as nodes of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Int,
    Float,
    Bool,
    Str,
    DType,
    BoxedInt,
    BoxedFloat,
    BoxedBool,
    BoxedStr,
    /// A number, or a symbolic extent.
    Index,
    Ints,
    Floats,
    Indexes,
    IndexLists,
    Device,
    Expr,
    Object,
}

impl Kind {
    pub fn is_inline(self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Bool | Self::Str | Self::DType)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Int | Self::BoxedInt | Self::Index => "an integer",
            Self::Float | Self::BoxedFloat => "a float",
            Self::Bool | Self::BoxedBool => "`True` or `False`",
            Self::Str | Self::BoxedStr => "a string",
            Self::DType => "a data type in quotes, such as \"float32\"",
            Self::Ints => "a list of integers",
            Self::Floats => "a list of floats",
            Self::Indexes => "a list of numbers",
            Self::IndexLists => "a list of lists of integers",
            Self::Device => "a `meta[VirtualDevice][…]`",
            Self::Expr => "an expression, such as `meta[relay.Constant][0]`",
            Self::Object => "a value",
        }
    }
}

#[derive(Debug)]
enum Fallback {
    Required,
    None,
    Int(i64),
    Float(f64),
    Bool(bool),
    Str(&'static str),
    DType(DType),
    Ints(&'static [i64]),
    Floats(&'static [f32]),
}

impl Field {
    pub fn is_required(&self) -> bool {
        matches!(self.default, Fallback::Required)
    }

    pub fn default_value(&self) -> Option<Value> {
        Some(match self.default {
            Fallback::Required => return None,
            Fallback::None => Value::None,
            Fallback::Int(value) => value.into(),
            Fallback::Float(value) => Value::Number(Literal::float(value, DType::FLOAT32)),
            Fallback::Bool(value) => Value::Number(value.into()),
            Fallback::Str(text) => text.into(),
            Fallback::DType(dtype) => Value::DType(dtype),
            Fallback::Ints(values) => Value::List(values.iter().map(|&value| value.into()).collect()),
            Fallback::Floats(values) => {
                Value::List(values.iter().map(|&value| Value::Number(value.into())).collect())
            }
        })
    }
}

const fn required(name: &'static str, kind: Kind) -> Field {
    Field { name, kind, default: Fallback::Required }
}

const fn optional(name: &'static str, kind: Kind) -> Field {
    Field { name, kind, default: Fallback::None }
}

const fn int(name: &'static str, default: i64) -> Field {
    Field { name, kind: Kind::Int, default: Fallback::Int(default) }
}

const fn boxed_int(name: &'static str, default: i64) -> Field {
    Field { name, kind: Kind::BoxedInt, default: Fallback::Int(default) }
}

const fn float(name: &'static str, default: f64) -> Field {
    Field { name, kind: Kind::Float, default: Fallback::Float(default) }
}

const fn flag(name: &'static str, default: bool) -> Field {
    Field { name, kind: Kind::Bool, default: Fallback::Bool(default) }
}

const fn boxed_flag(name: &'static str, default: bool) -> Field {
    Field { name, kind: Kind::BoxedBool, default: Fallback::Bool(default) }
}

const fn string(name: &'static str, default: &'static str) -> Field {
    Field { name, kind: Kind::Str, default: Fallback::Str(default) }
}

const fn boxed_string(name: &'static str, default: &'static str) -> Field {
    Field { name, kind: Kind::BoxedStr, default: Fallback::Str(default) }
}

const fn dtype(name: &'static str, default: DType) -> Field {
    Field { name, kind: Kind::DType, default: Fallback::DType(default) }
}

const fn ints(name: &'static str, default: &'static [i64]) -> Field {
    Field { name, kind: Kind::Ints, default: Fallback::Ints(default) }
}

const fn indexes(name: &'static str, default: &'static [i64]) -> Field {
    Field { name, kind: Kind::Indexes, default: Fallback::Ints(default) }
}

const fn floats(name: &'static str, default: &'static [f32]) -> Field {
    Field { name, kind: Kind::Indexes, default: Fallback::Floats(default) }
}
