//! Literals, and the values of attributes.

use std::borrow::Cow;

use irglot_syntax::{Float, FloatFormat};

use super::{DType, Dim, ExprId, NodeId};
use crate::metadata::{DEVICE, Metadata};
use crate::operators::{Field, Kind, Schema};

/// A scalar as the text can write it: `1`, `2i64`, `0.5f` or `True`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal {
    dtype: DType,
    /// An `i64`, or the bits of an `f64`.
    bits: u64,
}

impl Literal {
    pub(crate) fn int(value: i64, dtype: DType) -> Self {
        Self { dtype, bits: value as u64 }
    }

    pub(crate) fn float(value: f64, dtype: DType) -> Self {
        Self { dtype, bits: value.to_bits() }
    }

    /// The type.
    pub fn dtype(self) -> DType {
        self.dtype
    }

    /// The value of an integer; 0 or 1 for a `bool`.
    pub fn as_int(self) -> Option<i64> {
        self.dtype.is_integer().then_some(self.bits as i64)
    }

    /// The value as a double.
    pub fn to_f64(self) -> f64 {
        self.as_int().map_or(f64::from_bits(self.bits), |value| value as f64)
    }

    /// The value as a tensor holds it, least significant byte first.
    pub fn to_bytes(self) -> Vec<u8> {
        let bits = if self.dtype.is_integer() { self.bits } else { self.narrowed().bits() as u64 };
        bits.to_le_bytes()[..self.dtype.bytes()].to_vec()
    }

    /// A constant holds a float at the precision of its type, while an attribute keeps a double.
    pub(crate) fn rounded(self) -> Self {
        if self.dtype.is_integer() { self } else { Self::float(self.narrowed().to_f64(), self.dtype) }
    }

    fn narrowed(self) -> Float {
        Float::from_f64(float_format(self.dtype), self.to_f64())
    }
}

/// The format of `float16`, `float32` or `float64`.
pub(crate) fn float_format(dtype: DType) -> FloatFormat {
    match dtype.bits() {
        16 => FloatFormat::F16,
        32 => FloatFormat::F32,
        _ => FloatFormat::F64,
    }
}

impl From<bool> for Literal {
    fn from(value: bool) -> Self {
        Self::int(value.into(), DType::BOOL)
    }
}

impl From<i32> for Literal {
    fn from(value: i32) -> Self {
        Self::int(value.into(), DType::INT32)
    }
}

impl From<i64> for Literal {
    fn from(value: i64) -> Self {
        Self::int(value, DType::INT64)
    }
}

impl From<f32> for Literal {
    fn from(value: f32) -> Self {
        Self::float(value.into(), DType::FLOAT32)
    }
}

impl From<f64> for Literal {
    fn from(value: f64) -> Self {
        Self::float(value, DType::FLOAT64)
    }
}

/// The value of an attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `None` or `nullptr`.
    None,
    /// A number, `True` or `False`.
    Number(Literal),
    /// A string.
    String(Box<str>),
    /// A string that is not UTF-8.
    Bytes(Box<[u8]>),
    /// An element type, which the text writes as a string.
    DType(DType),
    /// `[1, 2]`
    List(Vec<Value>),
    /// `?`, an unknown extent.
    Any,
    /// `meta[…][…]`
    Meta(NodeId),
    /// An expression.
    Expr(ExprId),
}

impl Value {
    /// The value, if it is an integer or a `bool`.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Number(number) = self { number.as_int() } else { None }
    }

    /// The value, if it is a number.
    pub fn as_float(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number.to_f64()) } else { None }
    }

    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub(crate) fn as_dim(&self, metadata: &Metadata) -> Option<Dim> {
        match self {
            Self::Number(number) if number.dtype == DType::INT64 => number.as_int().map(Dim::Int64),
            Self::Number(number) => number.as_int().map(Dim::from),
            Self::Any => Some(Dim::Any),
            Self::Meta(node) if metadata.node(*node).type_key.starts_with("tir.") => {
                Some(Dim::Symbolic(*node))
            }
            _ => None,
        }
    }

    /// Calls `visit` with each expression in the value.
    pub(crate) fn each_expr(&self, visit: &mut impl FnMut(ExprId)) {
        match self {
            Self::Expr(expr) => visit(*expr),
            Self::List(items) => {
                irglot_syntax::with_stack(|| items.iter().for_each(|item| item.each_expr(visit)))
            }
            _ => {}
        }
    }

    /// The value as a field of this `kind` holds it, if it can.
    pub(crate) fn into_kind(self, kind: Kind, metadata: &Metadata) -> Option<Self> {
        let is_int = |value: &Self| value.as_int().is_some();
        let is_float = |value: &Self| matches!(value, Self::Number(number) if number.dtype.is_float());
        let is_index = |value: &Self| is_float(value) || value.as_dim(metadata).is_some();
        let type_key = if let Self::Meta(node) = self { metadata.node(node).type_key.as_str() } else { "" };
        let all = |value: &Self, test: &dyn Fn(&Self) -> bool| {
            value.as_list().is_some_and(|list| list.iter().all(test))
        };
        let fits = match kind {
            _ if self == Self::None => !kind.is_inline(),
            _ if matches!(self, Self::Meta(node) if metadata.is_elided(node)) => true,
            Kind::Int => return i32::try_from(self.as_int()?).ok().map(|value| Self::Number(value.into())),
            Kind::Bool | Kind::BoxedBool => return Some(Self::Number((self.as_int()? != 0).into())),
            Kind::Float => return self.as_float().map(Self::double),
            Kind::DType if matches!(self, Self::DType(_)) => true,
            Kind::DType => return DType::from_name(self.as_str()?).map(Self::DType),
            Kind::Str | Kind::BoxedStr => self.as_str().is_some(),
            Kind::BoxedInt => is_int(&self),
            Kind::BoxedFloat => is_float(&self),
            Kind::Index => is_index(&self),
            Kind::Ints => all(&self, &|item| is_int(item) || *item == Self::None),
            Kind::Floats => all(&self, &is_float),
            Kind::Indexes => all(&self, &is_index),
            Kind::IndexLists => all(&self, &|row| all(row, &is_index)),
            Kind::Device => type_key == DEVICE,
            Kind::Expr => {
                matches!(self, Self::Expr(_)) || type_key.starts_with("relay.") || type_key == "GlobalVar"
            }
            Kind::Object => true,
        };
        fits.then_some(self)
    }

    /// TVM writes a double attribute with the suffix `f`, and reads that only within the range of `float32`.
    fn double(value: f64) -> Self {
        let too_large = value.is_finite() && (value as f32).is_infinite();
        Self::Number(Literal::float(value, if too_large { DType::FLOAT64 } else { DType::FLOAT32 }))
    }
}

impl From<i64> for Value {
    /// An `int32`, or an `int64` if it is too large.
    fn from(value: i64) -> Self {
        Self::Number(i32::try_from(value).map_or(value.into(), Literal::from))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

/// The attributes of a call.
#[derive(Clone, Debug)]
pub struct Attrs {
    pub(crate) schema: &'static Schema,
    /// The fields that were set, by their position in the schema.
    values: Vec<(usize, Value)>,
    /// The entries of an open schema, in the order written.
    pub(crate) entries: Vec<(String, Value)>,
    /// The `meta[…]` that stands for them all, in a text without metadata.
    pub(crate) elided: Option<NodeId>,
}

impl Attrs {
    pub(crate) fn new(schema: &'static Schema) -> Self {
        Self { schema, values: Vec::new(), entries: Vec::new(), elided: None }
    }

    /// Attributes of which nothing is known, not even that they have their defaults.
    pub(crate) fn elided(node: NodeId) -> Self {
        Self { elided: Some(node), ..Self::new(&crate::operators::schemas::tensor::DICT) }
    }

    /// Whether they, or some of their values, are elided. A device does not count, as no type depends on it.
    pub(crate) fn lacks_a_value(&self, metadata: &Metadata) -> bool {
        let is_missing = |value: &Value| matches!(*value, Value::Meta(node) if metadata.is_elided(node) && metadata.node(node).type_key != DEVICE);
        let mut values =
            self.given_values().flat_map(|value| value.as_list().unwrap_or(std::slice::from_ref(value)));
        self.elided.is_some() || (metadata.has_elided() && values.any(is_missing))
    }

    pub(crate) fn has_default_transposed_layout(&self) -> bool {
        std::ptr::eq(self.schema, &crate::operators::schemas::windows::CONV2D_TRANSPOSE)
            && self.changed().all(|(field, _)| field.name != "kernel_layout")
    }

    /// The name of the attributes' type, such as `relay.attrs.Conv2DAttrs`.
    pub fn type_key(&self) -> &'static str {
        self.schema.key
    }

    /// The value of a field, which may be its default.
    pub fn get(&self, name: &str) -> Option<Cow<'_, Value>> {
        match self.entries.iter().rfind(|(key, _)| key == name) {
            Some((_, value)) => Some(Cow::Borrowed(value)),
            None => self.at(self.schema.position(name)?),
        }
    }

    fn at(&self, position: usize) -> Option<Cow<'_, Value>> {
        match self.given(position) {
            Some(value) => Some(Cow::Borrowed(value)),
            None => self.schema.fields[position].default_value().map(Cow::Owned),
        }
    }

    fn given(&self, position: usize) -> Option<&Value> {
        self.values.iter().find(|(at, _)| *at == position).map(|(_, value)| value)
    }

    /// Every field with its value, in the schema's order.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'static Field, Cow<'_, Value>)> {
        self.schema
            .fields
            .iter()
            .enumerate()
            .filter_map(|(position, field)| Some((field, self.at(position)?)))
    }

    /// The fields that differ from their defaults, in the schema's order.
    pub(crate) fn changed(&self) -> impl Iterator<Item = (&'static Field, &Value)> {
        let given = |(position, field)| Some((field, self.given(position)?));
        let fields = self.schema.fields.iter().enumerate().filter_map(given);
        fields.filter(|(field, value): &(&Field, &Value)| field.default_value().as_ref() != Some(value))
    }

    pub(crate) fn given_values(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().map(|(_, value)| value).chain(self.entries.iter().map(|(_, value)| value))
    }

    /// Sets a field, or says why not.
    pub(crate) fn set(&mut self, name: &str, value: Value, metadata: &Metadata) -> Result<(), String> {
        if self.schema.is_open() {
            self.entries.push((name.to_owned(), value));
            return Ok(());
        }
        let Some(position) = self.schema.position(name) else {
            return Err(format!("`{}` has no attribute `{name}`", self.schema.key));
        };
        let kind = self.schema.fields[position].kind;
        let value = value
            .into_kind(kind, metadata)
            .ok_or_else(|| format!("`{name}` must be {}", kind.description()))?;
        self.values.retain(|(at, _)| *at != position);
        // Most calls set one or two fields, and a large model has many calls.
        self.values.reserve_exact(1);
        self.values.push((position, value));
        Ok(())
    }

    /// Says which field has neither a value nor a default, if any.
    pub(crate) fn check_complete(&self) -> Result<(), String> {
        let mut fields = self.schema.fields.iter().enumerate();
        match fields.find(|(position, field)| field.is_required() && self.given(*position).is_none()) {
            Some((_, field)) => Err(format!("the attribute `{}` is required", field.name)),
            None => Ok(()),
        }
    }
}
