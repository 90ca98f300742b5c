//! The values of attributes. Each displays as XLA prints it.

mod devices;
mod literal;
mod metadata;
mod sharding;
mod window;

use std::fmt::{self, Display};
use std::sync::Arc;

pub use devices::{Axis, Devices, Mesh, ReplicaGroups};
use irglot_ir::ValueId;
use irglot_shapes::{Padding, SliceRange};
use irglot_syntax::{Excerpt, with_stack};
pub(crate) use literal::Contents;
pub use literal::Literal;
pub use metadata::Metadata;
pub(crate) use metadata::PlainMetadata;
pub use sharding::{MeshSharding, Placement, Sharding, Subgroup, Tiling};
pub use window::{DimensionLabels, Window};

use crate::text::{bare_or_quoted, general, joined, quoted, write_separator};
use crate::{ComputationId, Shape};

/// The value of one attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Attribute {
    /// `true`
    Bool(bool),
    /// `{true,false}`
    Bools(Vec<bool>),
    /// `3`
    Integer(i64),
    /// `{0,1}`
    Integers(Vec<i64>),
    /// `{{0,1},{1,0}}`
    IntegerLists(Vec<Vec<i64>>),
    /// `2x4`
    Sizes(Vec<i64>),
    /// `0.001`
    Float(f64),
    /// `"text"`, without its escapes.
    String(Vec<u8>),
    /// `kLoop`
    Word(&'static str),
    /// `{high,default}`
    Words(Vec<&'static str>),
    /// `%add`
    Computation(ComputationId),
    /// `{%left, %right}`
    Computations(Vec<ComputationId>),
    /// Computations of which one is not defined, as they are written. Only a module with errors has this.
    Undefined(String),
    /// `{%send, %recv}`, by their results in the IR.
    Instructions(Vec<ValueId>),
    /// `f32[8]`
    Shape(Shape),
    /// `{f32[8], s32[]}`
    Shapes(Vec<Shape>),
    /// `{(f32[8], s32[])->f32[8]}`: the tuple of the parameters, and the result.
    Signature(Shape, Shape),
    /// `s32[2] {1, 2}`, or the contents of a `constant`.
    Literal(Box<Literal>),
    /// `{size=3x3 stride=2x2}`
    Window(Window),
    /// `b01f_01io->b01f`
    DimensionLabels(Box<DimensionLabels>),
    /// `1_1x0_2`
    Padding(Vec<Padding>),
    /// `{[0:8], [0:8:2]}`
    Slice(Vec<SliceRange>),
    /// `{devices=[2,1]<=[2]}`
    Sharding(Arc<Sharding>),
    /// `{{0,1},{2,3}}`
    ReplicaGroups(Box<ReplicaGroups>),
    /// `{{0}: (1, {})}`, on an instruction or in the header.
    Aliasing(Vec<Alias>),
    /// `{ (1, {0}) }`: parameters' numbers, each with the tuple indices of a part.
    Donors(Vec<(i64, Vec<i64>)>),
    /// `{key="value"}`, sorted by key.
    Strings(Vec<(String, Vec<u8>)>),
    /// A backend config that is written as a string, without its escapes.
    Config(Vec<u8>),
    /// A backend config that is written as `{…}`.
    Json(Excerpt),
    /// `{({"a"}, {"b" {0}})}`
    Origin(Origin),
    /// `{mode=highest}`: more attributes, and what separates them.
    Fields(Attributes, &'static str),
    /// Something rare that has no structure here, as XLA prints it.
    Text(String),
}

impl Attribute {
    /// Of two entries with one key, the later counts.
    pub(crate) fn strings(mut entries: Vec<(String, Vec<u8>)>) -> Self {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        Self::Strings(entries)
    }

    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Integers(items) => items.is_empty(),
            Self::IntegerLists(items) => items.is_empty(),
            Self::String(items) | Self::Config(items) => items.is_empty(),
            Self::Computations(items) => items.is_empty(),
            Self::Window(window) => window.dims().is_empty(),
            Self::Aliasing(items) => items.is_empty(),
            Self::Donors(items) => items.is_empty(),
            Self::Strings(items) => items.is_empty(),
            Self::Fields(fields, _) => fields.0.is_empty(),
            Self::Text(text) => text.is_empty(),
            _ => false,
        }
    }

    pub(crate) fn computations(&self) -> &[ComputationId] {
        match self {
            Self::Computation(one) => std::slice::from_ref(one),
            Self::Computations(many) => many,
            _ => &[],
        }
    }
}

/// Computations and instructions display as numbers: only their module knows their names.
impl Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Bools(values) => braced(values).fmt(f),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Integers(values) => braced(values).fmt(f),
            Self::IntegerLists(lists) => {
                write!(f, "{{{}}}", joined(lists.iter().map(|list| braced(list)), ","))
            }
            Self::Sizes(sizes) => joined(sizes, "x").fmt(f),
            Self::Float(value) => f.write_str(&general(*value, 6)),
            Self::String(bytes) => quoted(bytes).fmt(f),
            Self::Word(word) => f.write_str(word),
            Self::Words(words) => braced(words).fmt(f),
            Self::Computation(id) => write!(f, "{id:?}"),
            Self::Computations(ids) => write!(f, "{ids:?}"),
            Self::Instructions(ids) => write!(f, "{ids:?}"),
            Self::Shape(shape) => shape.fmt(f),
            Self::Shapes(shapes) => write!(f, "{{{}}}", joined(shapes, ", ")),
            Self::Signature(parameters, result) => write!(f, "{{{parameters}->{result}}}"),
            Self::Literal(literal) => literal.with_shapes().fmt(f),
            Self::Window(window) => window.fmt(f),
            Self::DimensionLabels(labels) => labels.fmt(f),
            Self::Padding(padding) => write_padding(f, padding),
            Self::Slice(ranges) => write_slice(f, ranges),
            Self::Sharding(sharding) => sharding.fmt(f),
            Self::ReplicaGroups(groups) => groups.fmt(f),
            Self::Aliasing(aliases) => {
                let space = if aliases.iter().any(|alias| alias.is_required.is_some()) { " " } else { "" };
                write!(f, "{{{space}{}{space}}}", joined(aliases, ", "))
            }
            Self::Donors(donors) => {
                let donors = donors.iter().map(|(number, path)| format!("({number}, {})", braced(path)));
                write!(f, "{{ {} }}", joined(donors, ", "))
            }
            Self::Strings(entries) => {
                let entries = entries.iter().map(|(key, value)| assigned(key, bare_or_quoted(value)));
                write!(f, "{{{}}}", joined(entries, ","))
            }
            Self::Config(bytes) => bare_or_quoted(bytes).fmt(f),
            Self::Json(json) => f.write_str(json.text()),
            Self::Origin(origin) => write!(f, "{{{origin}}}"),
            Self::Fields(fields, separator) => {
                write!(
                    f,
                    "{{{}}}",
                    joined(fields.iter().map(|(name, value)| assigned(name, value)), separator)
                )
            }
            Self::Text(text) | Self::Undefined(text) => f.write_str(text),
        }
    }
}

pub(crate) fn braced<T: Display>(items: &[T]) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{{{}}}", joined(items, ",")))
}

fn assigned(name: &str, value: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{name}={value}"))
}

fn write_padding(f: &mut fmt::Formatter<'_>, padding: &[Padding]) -> fmt::Result {
    let has_interior = padding.iter().any(|dim| dim.interior != 0);
    for (index, Padding { low, high, interior }) in padding.iter().enumerate() {
        write!(f, "{}{low}_{high}", if index == 0 { "" } else { "x" })?;
        if has_interior {
            write!(f, "_{interior}")?;
        }
    }
    Ok(())
}

fn write_slice(f: &mut fmt::Formatter<'_>, ranges: &[SliceRange]) -> fmt::Result {
    let has_strides = ranges.iter().any(|range| range.stride != 1);
    let shown = |&SliceRange { start, limit, stride }| {
        fmt::from_fn(move |f| match has_strides {
            true => write!(f, "[{start}:{limit}:{stride}]"),
            false => write!(f, "[{start}:{limit}]"),
        })
    };
    write!(f, "{{{}}}", joined(ranges.iter().map(shown), ", "))
}

/// Named attributes in the order of printing. Those that XLA does not print, such as defaults, are absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(pub(crate) Vec<(&'static str, Attribute)>);

/// A method that gives the attribute of a name, if that has the pattern's kind.
macro_rules! accessors {
    ($($(#[$doc:meta])* $visibility:vis $method:ident: $pattern:pat => $value:expr, $ty:ty;)*) => {$(
        $(#[$doc])*
        $visibility fn $method(&self, name: &str) -> Option<$ty> {
            match self.get(name)? {
                $pattern => Some($value),
                _ => None,
            }
        }
    )*};
}

impl Attributes {
    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Attribute)> + Clone {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    /// The value of the attribute with this name.
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// Whether the attribute is there and `true`.
    pub fn flag(&self, name: &str) -> bool {
        matches!(self.get(name), Some(Attribute::Bool(true)))
    }

    /// A list of integers, which is empty if the attribute is not there.
    pub fn integers(&self, name: &str) -> &[i64] {
        match self.get(name) {
            Some(Attribute::Integers(values) | Attribute::Sizes(values)) => values,
            _ => &[],
        }
    }

    pub(crate) fn aliasing(&self, name: &str) -> &[Alias] {
        match self.get(name) {
            Some(Attribute::Aliasing(aliases)) => aliases,
            _ => &[],
        }
    }

    accessors! {
        /// An integer.
        pub integer: Attribute::Integer(value) => *value, i64;
        /// A keyword.
        pub word: Attribute::Word(word) => word, &'static str;
        /// The bytes of a string.
        pub string: Attribute::String(bytes) => bytes, &[u8];
        pub(crate) computation: Attribute::Computation(id) => *id, ComputationId;
        pub(crate) fields: Attribute::Fields(fields, _) => fields, &Attributes;
        pub(crate) integer_lists: Attribute::IntegerLists(lists) => lists, &[Vec<i64>];
        pub(crate) replica_groups: Attribute::ReplicaGroups(groups) => groups, &ReplicaGroups;
        pub(crate) sharding: Attribute::Sharding(sharding) => sharding, &Sharding;
        pub(crate) strings: Attribute::Strings(entries) => entries, &[(String, Vec<u8>)];
        pub(crate) window: Attribute::Window(window) => window, &Window;
    }

    pub(crate) fn computations(&self) -> impl Iterator<Item = ComputationId> {
        self.0.iter().flat_map(|(_, value)| value.computations()).copied()
    }

    pub(crate) fn has_undefined(&self) -> bool {
        self.0.iter().any(|(_, value)| matches!(value, Attribute::Undefined(_)))
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Attribute> {
        let position = self.0.iter().position(|(own, _)| *own == name)?;
        Some(self.0.remove(position).1)
    }

    /// Replaces a value, or adds it at the end.
    pub(crate) fn set(&mut self, name: &'static str, value: Attribute) {
        match self.0.iter_mut().find(|(own, _)| *own == name) {
            Some(entry) => entry.1 = value,
            None => self.0.push((name, value)),
        }
    }
}

/// A part of a result that shares its memory with a part of an operand or parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alias {
    /// The tuple indices that lead to the part of the result.
    pub output: Vec<i64>,
    /// The number of the operand or parameter.
    pub input: i64,
    /// The tuple indices that lead to its part.
    pub input_path: Vec<i64>,
    /// In the header: whether it is `must-alias`.
    pub is_required: Option<bool>,
}

impl Display for Alias {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.is_required.map_or("", |must| if must { ", must-alias" } else { ", may-alias" });
        write!(f, "{}: ({}, {}{kind})", braced(&self.output), self.input, braced(&self.input_path))
    }
}

/// Where a value stood in the program before it was optimised.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// `{}`
    Unknown,
    /// `{"name" {0}}`: an instruction, and the tuple indices into its result.
    Array(Vec<u8>, Vec<i64>),
    /// One for each member of a tuple.
    Tuple(Vec<Origin>),
    /// A value with the calls that it was inlined from.
    Called(Box<Origin>, Vec<Vec<u8>>),
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("{}"),
            Self::Array(name, path) if path.is_empty() => write!(f, "{{{}}}", quoted(name)),
            Self::Array(name, path) => write!(f, "{{{} {}}}", quoted(name), braced(path)),
            Self::Tuple(members) => with_stack(|| write!(f, "({})", joined(members, ", "))),
            Self::Called(value, calls) => {
                write!(f, "{value},[{}]", joined(calls.iter().map(|call| quoted(call)), ","))
            }
        }
    }
}

/// The items as in a tuple, where every fifth is numbered.
fn numbered<T: Display>(items: &[T]) -> impl Display {
    fmt::from_fn(move |f| {
        items.iter().enumerate().try_for_each(|(index, item)| {
            write_separator(f, index)?;
            item.fmt(f)
        })
    })
}
