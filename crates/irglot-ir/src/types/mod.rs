//! Types, and the questions that can be asked of them.

mod constructors;
mod strides;

pub use strides::{add_sizes, multiply_sizes};

use irglot_syntax::FloatFormat;

use crate::context::{Common, TypeOrAttr};
use crate::id::{handle, handle_list};
use crate::{Attr, AttrId, Context, NameId, TypeId};

/// A dimension, stride or offset that is known only at run time: `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// How an integer type reads its top bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// Each op decides: `i32`.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

/// What a type is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum TypeKind {
    /// An integer of `width` bits.
    Integer { width: u32, signedness: Signedness },
    /// An integer as wide as the target's addresses.
    Index,
    /// A floating-point number.
    Float(FloatFormat),
    /// The type with no value.
    None,
    /// A complex number with parts of this type.
    Complex(TypeId),
    /// A fixed list of values.
    Tuple(Box<[TypeId]>),
    /// A function.
    Function { inputs: Box<[TypeId]>, results: Box<[TypeId]> },
    /// An array value; unranked without a `shape`. A language keeps its layouts in `encoding`.
    Tensor { shape: Option<Box<[i64]>>, element: TypeId, encoding: Option<AttrId> },
    /// An array in memory. An identity `layout` and the default `memory_space` are `None`.
    MemRef {
        shape: Option<Box<[i64]>>,
        element: TypeId,
        layout: Option<AttrId>,
        memory_space: Option<AttrId>,
    },
    /// A register array, with one `scalable` flag for each dimension.
    Vector { shape: Box<[i64]>, scalable: Box<[bool]>, element: TypeId },
    /// A type that a dialect or language defines, with a full `name` such as `llvm.ptr`.
    Dialect { name: NameId, parameters: Box<[Option<AttrId>]> },
    /// A type of a dialect without a definition, kept as text.
    Opaque { dialect: NameId, body: Box<str> },
    /// The type of a value that an opaque or faulty op defines.
    Unknown,
}

impl TypeKind {
    #[inline]
    pub(crate) fn for_each_part(&self, mut visit: impl FnMut(TypeOrAttr)) {
        let (types, more_types, attrs): (&[TypeId], &[TypeId], &[Option<AttrId>]) = match self {
            Self::Complex(element) | Self::Vector { element, .. } => (&[*element], &[], &[]),
            Self::Tuple(members) => (members, &[], &[]),
            Self::Function { inputs, results } => (inputs, results, &[]),
            Self::Tensor { element, encoding, .. } => (&[*element], &[], &[*encoding]),
            Self::MemRef { element, layout, memory_space, .. } => {
                (&[*element], &[], &[*layout, *memory_space])
            }
            Self::Dialect { parameters, .. } => (&[], &[], parameters),
            _ => return,
        };
        types.iter().chain(more_types).for_each(|&id| visit(TypeOrAttr::Type(id)));
        attrs.iter().flatten().for_each(|&id| visit(TypeOrAttr::Attr(id)));
    }
}

handle! {
    /// An interned type. A question that does not apply to its kind gets `None`, `false` or an
    /// empty list.
    Type(TypeId) in context: Context
}

handle_list! {
    /// A list of types.
    Types of Type(TypeId)
}

impl<'c> Type<'c> {
    /// What the type is made of.
    #[inline]
    pub fn kind(self) -> &'c TypeKind {
        self.context.type_kind(self.id)
    }

    /// The width and signedness of an integer type.
    #[inline]
    pub fn as_integer(self) -> Option<(u32, Signedness)> {
        match *self.kind() {
            TypeKind::Integer { width, signedness } => Some((width, signedness)),
            _ => None,
        }
    }

    /// The format of a float type.
    #[inline]
    pub fn as_float(self) -> Option<FloatFormat> {
        match *self.kind() {
            TypeKind::Float(format) => Some(format),
            _ => None,
        }
    }

    /// The type of a complex number's parts.
    pub fn as_complex(self) -> Option<Type<'c>> {
        match *self.kind() {
            TypeKind::Complex(part) => Some(self.context.ty(part)),
            _ => None,
        }
    }

    /// The members of a tuple.
    pub fn as_tuple(self) -> Option<Types<'c>> {
        match self.kind() {
            TypeKind::Tuple(members) => Some(self.context.types(members)),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn as_function(self) -> Option<(Types<'c>, Types<'c>)> {
        match self.kind() {
            TypeKind::Function { inputs, results } => {
                Some((self.context.types(inputs), self.context.types(results)))
            }
            _ => None,
        }
    }

    /// Whether it is an integer type of any width and signedness.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.as_integer().is_some()
    }

    /// Whether it is a signless integer of `width` bits.
    pub fn is_signless(self, width: u32) -> bool {
        self.as_integer() == Some((width, Signedness::Signless))
    }

    /// Whether it is an unsigned integer type.
    pub fn is_unsigned(self) -> bool {
        matches!(self.as_integer(), Some((_, Signedness::Unsigned)))
    }

    /// Whether it is `index`.
    #[inline]
    pub fn is_index(self) -> bool {
        self.id == Common::Index.id()
    }

    /// Whether it is a float type.
    #[inline]
    pub fn is_float(self) -> bool {
        self.as_float().is_some()
    }

    /// Whether it is a tensor, ranked or not.
    #[inline]
    pub fn is_tensor(self) -> bool {
        matches!(self.kind(), TypeKind::Tensor { .. })
    }

    /// Whether it is a memref, ranked or not.
    #[inline]
    pub fn is_memref(self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { .. })
    }

    /// Whether it is a vector.
    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self.kind(), TypeKind::Vector { .. })
    }

    /// Whether it is a tensor, a memref or a vector.
    #[inline]
    pub fn is_shaped(self) -> bool {
        self.element().is_some()
    }

    /// The bits in an integer or float type.
    pub fn bit_width(self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Integer { width, .. } => Some(width),
            TypeKind::Float(format) => Some(format.width()),
            _ => None,
        }
    }

    /// The element type of a shaped type.
    #[inline]
    pub fn element(self) -> Option<Type<'c>> {
        match *self.kind() {
            TypeKind::Tensor { element, .. }
            | TypeKind::MemRef { element, .. }
            | TypeKind::Vector { element, .. } => Some(self.context.ty(element)),
            _ => None,
        }
    }

    /// The element type of a shaped type, else the type itself.
    #[inline]
    pub fn element_or_self(self) -> Type<'c> {
        self.element().unwrap_or(self)
    }

    /// The dimensions of a ranked type, with [`DYNAMIC`] for `?`.
    #[inline]
    pub fn shape(self) -> Option<&'c [i64]> {
        match self.kind() {
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape.as_deref(),
            TypeKind::Vector { shape, .. } => Some(shape),
            _ => None,
        }
    }

    /// The number of dimensions of a ranked type.
    pub fn rank(self) -> Option<usize> {
        self.shape().map(<[i64]>::len)
    }

    /// Whether it is ranked and has no dynamic dimension.
    pub fn has_static_shape(self) -> bool {
        self.shape().is_some_and(|shape| !shape.contains(&DYNAMIC))
    }

    /// The number of elements of a static shape, if that fits in 64 bits.
    pub fn element_count(self) -> Option<u64> {
        let shape = self.shape().filter(|_| self.has_static_shape())?;
        if shape.contains(&0) {
            return Some(0);
        }
        shape.iter().try_fold(1u64, |count, &size| count.checked_mul(size.try_into().ok()?))
    }

    /// Which dimensions of a vector are scalable.
    pub fn scalable_dimensions(self) -> &'c [bool] {
        match self.kind() {
            TypeKind::Vector { scalable, .. } => scalable,
            _ => &[],
        }
    }

    /// Whether it is a vector with a scalable dimension.
    pub fn is_scalable(self) -> bool {
        self.scalable_dimensions().contains(&true)
    }

    /// The encoding of a tensor.
    pub fn encoding(self) -> Option<Attr<'c>> {
        match *self.kind() {
            TypeKind::Tensor { encoding, .. } => encoding.map(|id| self.context.attr(id)),
            _ => None,
        }
    }

    /// The layout of a memref, unless it is the identity.
    pub fn layout(self) -> Option<Attr<'c>> {
        match *self.kind() {
            TypeKind::MemRef { layout, .. } => layout.map(|id| self.context.attr(id)),
            _ => None,
        }
    }

    /// The memory space of a memref, unless it is the default.
    pub fn memory_space(self) -> Option<Attr<'c>> {
        match *self.kind() {
            TypeKind::MemRef { memory_space, .. } => memory_space.map(|id| self.context.attr(id)),
            _ => None,
        }
    }

    /// The full name of a dialect type, such as `llvm.ptr`.
    #[inline]
    pub fn name(self) -> Option<&'c str> {
        match *self.kind() {
            TypeKind::Dialect { name, .. } => Some(self.context.name(name)),
            _ => None,
        }
    }

    /// Whether it is the dialect type with this full name.
    #[inline]
    pub fn is(self, name: &str) -> bool {
        self.name() == Some(name)
    }

    /// A parameter of a dialect type, unless it is absent.
    #[inline]
    pub fn parameter(self, index: usize) -> Option<Attr<'c>> {
        match self.kind() {
            TypeKind::Dialect { parameters, .. } => Some(self.context.attr((*parameters.get(index)?)?)),
            _ => None,
        }
    }

    /// Whether nothing is known about the type: it is opaque or unknown.
    #[inline]
    pub fn is_unknown(self) -> bool {
        self.id == Common::Unknown.id()
            || (self.context.has_unknown_parts() && matches!(self.kind(), TypeKind::Opaque { .. }))
    }

    /// Whether the type, or a type or attribute anywhere in it, is opaque or unknown.
    #[inline]
    pub fn has_unknown_part(self) -> bool {
        self.id == Common::Unknown.id()
            || (self.context.has_unknown_parts()
                && self.context.extent(TypeOrAttr::Type(self.id)).has_unknown)
    }

    /// How deep its parts nest; 1 without parts.
    pub fn depth(self) -> usize {
        self.context.extent(TypeOrAttr::Type(self.id)).depth.into()
    }

    /// The number of its parts when written out, up to `u32::MAX`.
    pub fn expanded_size(self) -> usize {
        self.context.extent(TypeOrAttr::Type(self.id)).size as usize
    }
}
