//! The shapes of instructions.

use std::fmt;
use std::sync::Arc;

use irglot_shapes::Dim;
use irglot_syntax::with_stack;

use crate::ElementType;
use crate::text::{brief, joined, write_separator};

/// The default layout of each low rank.
pub(crate) const ROW_MAJOR: [&str; 6] = ["{}", "{0}", "{1,0}", "{2,1,0}", "{3,2,1,0}", "{4,3,2,1,0}"];

/// An array, a tuple of shapes, or a token. Clones share their data.
///
/// It displays as in an instruction; `{:#}` leaves the layouts out.
#[derive(Clone, PartialEq, Eq)]
pub struct Shape(Arc<Node>);

#[derive(PartialEq, Eq)]
struct Node {
    kind: Kind,
    /// The number of shapes in this one once it is written out, itself included.
    parts: usize,
    leaves: usize,
    depth: usize,
    is_unbounded: bool,
    has_buffer: bool,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Kind {
    Array(Array),
    Tuple(Vec<Shape>),
    /// An array that is changed in place: `b(f32[8])`.
    Buffer(Shape),
    Token,
    Opaque,
    /// Of an instruction with a syntax error.
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Array {
    pub element: ElementType,
    pub dims: Vec<Dim>,
    /// `None` is the default: row-major, with nothing else said.
    pub layout: Option<Box<Layout>>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub minor_to_major: Vec<i64>,
    pub tiles: Vec<Vec<Option<i64>>>,
    pub memory_space: i64,
    /// The bits that an element takes, if `E(n)` says.
    pub element_bits: Option<i64>,
    /// What the number of elements is padded to a multiple of, if `L(n)` says.
    pub tail_alignment: Option<i64>,
    /// All that follows the colon, tiles and memory space included, as XLA prints it.
    pub details: String,
    /// The most elements in a sparse array of 2018.
    pub sparse: Option<i64>,
}

impl Array {
    pub fn new(element: ElementType, dims: Vec<Dim>, layout: Option<Layout>) -> Self {
        let is_special = |layout: &Layout| {
            let is_row_major = layout.minor_to_major.iter().copied().eq((0..dims.len() as i64).rev());
            !is_row_major || !layout.details.is_empty() || layout.sparse.is_some()
        };
        Self { element, layout: layout.filter(is_special).map(Box::new), dims }
    }

    pub fn rank(&self) -> usize {
        self.dims.len()
    }

    /// The same dimensions and layout with other elements.
    pub fn of(&self, element: ElementType) -> Shape {
        Self { element, ..self.clone() }.into()
    }

    /// The same elements in other dimensions, in the default layout.
    pub fn with_dims(&self, dims: Vec<Dim>) -> Shape {
        Shape::array(self.element, dims)
    }

    pub fn minor_to_major(&self) -> Vec<i64> {
        let row_major = || (0..self.rank() as i64).rev().collect();
        self.layout.as_ref().map_or_else(row_major, |layout| layout.minor_to_major.clone())
    }
}

impl From<Array> for Shape {
    fn from(array: Array) -> Self {
        Shape::new(Kind::Array(array))
    }
}

impl Shape {
    pub(crate) fn new(kind: Kind) -> Self {
        let members = match &kind {
            Kind::Tuple(members) => members.as_slice(),
            _ => &[],
        };
        let sum =
            |count: fn(&Node) -> usize| members.iter().map(|m| count(&m.0)).fold(0, usize::saturating_add);
        let is_unbounded = match &kind {
            Kind::Array(array) => array.dims.contains(&Dim::Unknown),
            _ => members.iter().any(Shape::is_unbounded),
        };
        Self(Arc::new(Node {
            parts: sum(|node| node.parts).saturating_add(1),
            leaves: if matches!(kind, Kind::Tuple(_)) { sum(|node| node.leaves) } else { 1 },
            depth: members.iter().map(|member| member.0.depth + 1).max().unwrap_or(0),
            has_buffer: matches!(kind, Kind::Buffer(_)) || members.iter().any(Shape::has_buffer),
            is_unbounded,
            kind,
        }))
    }

    pub(crate) fn array(element: ElementType, dims: Vec<Dim>) -> Self {
        Array { element, dims, layout: None }.into()
    }

    pub(crate) fn scalar(element: ElementType) -> Self {
        Self::array(element, Vec::new())
    }

    pub(crate) fn token() -> Self {
        Self::new(Kind::Token)
    }

    pub(crate) fn tuple(members: impl IntoIterator<Item = Shape>) -> Self {
        Self::new(Kind::Tuple(members.into_iter().collect()))
    }

    /// The result of a variadic instruction: a tuple, unless there is just one member.
    pub(crate) fn one_or_tuple(mut members: Vec<Shape>) -> Self {
        if members.len() == 1 { members.remove(0) } else { Self::tuple(members) }
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub(crate) fn as_array(&self) -> Option<&Array> {
        match self.kind() {
            Kind::Array(array) => Some(array),
            _ => None,
        }
    }

    /// The type of an array's elements.
    pub fn element_type(&self) -> Option<ElementType> {
        self.as_array().map(|array| array.element)
    }

    /// An array's dimensions.
    pub fn dims(&self) -> Option<&[Dim]> {
        self.as_array().map(|array| array.dims.as_slice())
    }

    /// An array's dimension numbers, from the one that varies fastest in memory.
    pub fn minor_to_major(&self) -> Option<Vec<i64>> {
        self.as_array().map(Array::minor_to_major)
    }

    /// The tiles of an array's layout, with `None` for a combined dimension (`*`).
    pub fn tiles(&self) -> &[Vec<Option<i64>>] {
        self.layout().map_or(&[], |layout| &layout.tiles)
    }

    /// The memory space of an array's layout: 0 unless one is written.
    pub fn memory_space(&self) -> i64 {
        self.layout().map_or(0, |layout| layout.memory_space)
    }

    pub(crate) fn layout(&self) -> Option<&Layout> {
        self.as_array()?.layout.as_deref()
    }

    /// A tuple's members.
    pub fn members(&self) -> Option<&[Shape]> {
        match self.kind() {
            Kind::Tuple(members) => Some(members),
            _ => None,
        }
    }

    /// The array in a buffer, `b(…)`.
    pub fn buffer_contents(&self) -> Option<&Shape> {
        match self.kind() {
            Kind::Buffer(contents) => Some(contents),
            _ => None,
        }
    }

    /// Whether it is `token[]`.
    pub fn is_token(&self) -> bool {
        matches!(self.kind(), Kind::Token)
    }

    /// The shape at a path of tuple indices.
    pub fn at(&self, path: &[i64]) -> Option<&Shape> {
        path.iter().try_fold(self, |shape, &index| shape.members()?.get(usize::try_from(index).ok()?))
    }

    /// The number of shapes in it that are not tuples.
    pub fn leaf_count(&self) -> usize {
        self.0.leaves
    }

    /// The shapes in it that are not tuples, in order.
    pub fn leaves(&self) -> impl Iterator<Item = &Shape> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                let shape = pending.pop()?;
                let Some(members) = shape.members() else { return Some(shape) };
                pending.extend(members.iter().rev());
            }
        })
    }

    pub(crate) fn without_layouts(&self) -> Shape {
        match self.kind() {
            Kind::Array(array) => array.with_dims(array.dims.clone()),
            Kind::Tuple(members) => with_stack(|| Self::tuple(members.iter().map(Self::without_layouts))),
            _ => self.clone(),
        }
    }

    /// The array without its layout's `E(4)`, if it has one. XLA's constants have a byte for each element.
    pub(crate) fn unpacked(&self) -> Option<Shape> {
        let (array, layout) = (self.as_array()?, self.layout()?);
        let (before, rest) = layout.details.split_once("E(")?;
        let layout = Layout { details: format!("{before}{}", rest.split_once(')')?.1), ..layout.clone() };
        Some(Array::new(array.element, array.dims.clone(), Some(layout)).into())
    }

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.kind(), Kind::Unknown)
    }

    pub(crate) fn is_scalar(&self) -> bool {
        self.dims().is_some_and(<[Dim]>::is_empty)
    }

    pub(crate) fn is_unbounded(&self) -> bool {
        self.0.is_unbounded
    }

    pub(crate) fn has_buffer(&self) -> bool {
        self.0.has_buffer
    }

    pub(crate) fn parts(&self) -> usize {
        self.0.parts
    }

    pub(crate) fn depth(&self) -> usize {
        self.0.depth
    }

    /// Tells the clones of this shape from all other live shapes.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Whether the two agree, layouts and dynamic sizes aside.
    pub fn is_compatible(&self, other: &Shape) -> bool {
        self.agrees(other, |a, b| a == b)
    }

    /// Whether the two are compatible but for floating-point precision.
    pub(crate) fn is_like(&self, other: &Shape) -> bool {
        self.agrees(other, ElementType::is_like)
    }

    fn agrees(&self, other: &Shape, elements: fn(ElementType, ElementType) -> bool) -> bool {
        match (self.kind(), other.kind()) {
            _ if Arc::ptr_eq(&self.0, &other.0) => true,
            (Kind::Array(a), Kind::Array(b)) => {
                elements(a.element, b.element) && irglot_shapes::compatible(&a.dims, &b.dims)
            }
            (Kind::Tuple(a), Kind::Tuple(b)) => {
                a.len() == b.len() && with_stack(|| a.iter().zip(b).all(|(a, b)| a.agrees(b, elements)))
            }
            (Kind::Buffer(a), Kind::Buffer(b)) => a.agrees(b, elements),
            (Kind::Token, Kind::Token) | (Kind::Opaque, Kind::Opaque) => true,
            (a, b) => matches!(a, Kind::Unknown) || matches!(b, Kind::Unknown),
        }
    }

    /// The shape for a message: without layouts, and cut short.
    pub(crate) fn brief(&self) -> String {
        brief(format_args!("{self:#}"))
    }
}

impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.element.name())?;
        f.write_str("[")?;
        for (index, dim) in self.dims.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            match dim {
                Dim::Known(size) => f.write_str(itoa::Buffer::new().format(*size))?,
                _ => dim.fmt(f)?,
            }
        }
        f.write_str("]")?;
        match self.layout.as_deref() {
            _ if f.alternate() => Ok(()),
            None if self.dims.is_empty() => Ok(()),
            None if self.rank() < ROW_MAJOR.len() => f.write_str(ROW_MAJOR[self.rank()]),
            None => write!(f, "{{{}}}", joined((0..self.rank()).rev(), ",")),
            Some(Layout { sparse: Some(most), .. }) => write!(f, "sparse{{{most}}}"),
            Some(Layout { minor_to_major, details, .. }) => {
                let colon = if details.is_empty() { "" } else { ":" };
                write!(f, "{{{}{colon}{details}}}", joined(minor_to_major, ","))
            }
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Kind::Array(array) => array.fmt(f),
            Kind::Tuple(members) => with_stack(|| {
                f.write_str("(")?;
                for (index, member) in members.iter().enumerate() {
                    write_separator(f, index)?;
                    member.fmt(f)?;
                }
                f.write_str(")")
            }),
            Kind::Buffer(contents) => {
                f.write_str("b(")?;
                contents.fmt(f)?;
                f.write_str(")")
            }
            Kind::Token => f.write_str("token[]"),
            Kind::Opaque => f.write_str("opaque[]"),
            Kind::Unknown => f.write_str("?"),
        }
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
