//! Attributes: the constant data on ops and in types.

mod constructors;
mod dense;
mod dictionary;
mod short_list;

pub use dense::{Dense, Elements};
pub use dictionary::Dictionary;
pub(crate) use dictionary::name_order;
use irglot_syntax::{Excerpt, Float, Integer};
pub use short_list::ShortList;

use crate::context::{Common, TypeOrAttr};
use crate::id::{handle, handle_list};
use crate::{AffineMap, AttrId, Context, IntegerSet, NameId, Type, TypeId};

/// What an attribute is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AttrKind {
    /// Present, with no value.
    Unit,
    /// An integer or a Boolean, in the range of its type: unsigned for `i1` and unsigned types,
    /// else signed.
    Integer { value: Integer, ty: TypeId },
    /// A float, in the format of its type.
    Float { value: Float, ty: TypeId },
    /// A string of any bytes.
    String { bytes: Box<[u8]>, ty: Option<TypeId> },
    /// A type.
    Type(TypeId),
    /// A list of attributes.
    Array(ShortList<AttrId, 6>),
    /// Named attributes, sorted by name, with no name twice.
    Dictionary(ShortList<(NameId, AttrId)>),
    /// A symbol, then the symbols nested in it: `@a::@b`.
    SymbolRef(ShortList<NameId, 6>),
    /// A list of numbers: integers by value and floats by bits. An element wider than 64 bits
    /// takes several words, low word first.
    DenseArray { element: TypeId, words: ShortList<i64> },
    /// The elements of a statically shaped type.
    Dense { ty: TypeId, elements: Elements },
    /// The elements that are not zero, as two dense attributes.
    Sparse { ty: TypeId, indices: AttrId, values: AttrId },
    /// Elements that are stored under `key` outside the IR.
    Resource { ty: TypeId, key: NameId },
    /// Dense elements of a dialect's type. `value` has them as the tensor of the same shape.
    Retyped { ty: TypeId, value: AttrId },
    /// A memref layout.
    Strided { strides: Box<[i64]>, offset: i64 },
    /// An affine map.
    AffineMap(AffineMap),
    /// An integer set.
    IntegerSet(IntegerSet),
    /// An attribute that equals no other with another `id`.
    Distinct { id: u64, value: AttrId },
    /// A place in the program that the IR came from.
    Location(Location),
    /// An attribute that a dialect or language defines, with a full `name` such as `arith.fastmath`.
    Dialect { name: NameId, parameters: ShortList<Option<AttrId>, 6> },
    /// An attribute of a dialect without a definition, kept as text. With an empty `dialect` it is
    /// a constant of a type without a definition.
    Opaque { dialect: NameId, body: Box<str>, ty: Option<TypeId> },
    /// Validated text that its language decodes when asked, such as HLO metadata.
    Text(Excerpt),
}

/// A place in the program that the IR came from. The ids are of other locations, except `metadata`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Location {
    /// No place is known.
    Unknown,
    /// A point or a range in a file.
    File { path: NameId, line: u32, column: u32, end_line: u32, end_column: u32 },
    /// A named place.
    Name { name: NameId, child: AttrId },
    /// A place in a function that was called from another.
    CallSite { callee: AttrId, caller: AttrId },
    /// Several places at once.
    Fused { locations: ShortList<AttrId, 4>, metadata: Option<AttrId> },
}

impl AttrKind {
    fn ty(&self) -> Option<TypeId> {
        match *self {
            Self::Integer { ty, .. }
            | Self::Float { ty, .. }
            | Self::Dense { ty, .. }
            | Self::Sparse { ty, .. }
            | Self::Retyped { ty, .. }
            | Self::Resource { ty, .. } => Some(ty),
            Self::String { ty, .. } | Self::Opaque { ty, .. } => ty,
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn for_each_part(&self, mut visit: impl FnMut(TypeOrAttr)) {
        match self {
            Self::Type(ty) | Self::DenseArray { element: ty, .. } => visit(TypeOrAttr::Type(*ty)),
            _ => self.ty().into_iter().for_each(|ty| visit(TypeOrAttr::Type(ty))),
        }
        let mut attr = |&id: &AttrId| visit(TypeOrAttr::Attr(id));
        match self {
            Self::Array(items) => items.iter().for_each(attr),
            Self::Dictionary(entries) => entries.iter().for_each(|(_, value)| attr(value)),
            Self::Dialect { parameters, .. } => parameters.iter().flatten().for_each(attr),
            Self::Distinct { value: part, .. }
            | Self::Retyped { value: part, .. }
            | Self::Location(Location::Name { child: part, .. }) => attr(part),
            Self::Location(Location::CallSite { callee, caller }) => {
                [callee, caller].into_iter().for_each(attr)
            }
            Self::Location(Location::Fused { locations, metadata }) => {
                locations.iter().chain(metadata).for_each(attr)
            }
            _ => {}
        }
    }
}

handle! {
    /// An interned attribute. A question that does not apply to its kind gets `None` or `false`.
    Attr(AttrId) in context: Context
}

handle_list! {
    /// A list of attributes.
    Attrs of Attr(AttrId)
}

impl<'c> Attr<'c> {
    /// What the attribute is made of.
    #[inline]
    pub fn kind(self) -> &'c AttrKind {
        self.context.attr_kind(self.id)
    }

    /// The type written after the colon, as in `1 : i32`.
    pub fn ty(self) -> Option<Type<'c>> {
        self.kind().ty().map(|id| self.context.ty(id))
    }

    /// Whether it is the unit attribute.
    #[inline]
    pub fn is_unit(self) -> bool {
        matches!(self.kind(), AttrKind::Unit)
    }

    /// The value of an integer or Boolean attribute.
    #[inline]
    pub fn as_integer(self) -> Option<&'c Integer> {
        match self.kind() {
            AttrKind::Integer { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The value of an integer or Boolean attribute, if it fits.
    pub fn as_i64(self) -> Option<i64> {
        self.as_integer()?.to_i64()
    }

    /// The value of an `i1` attribute.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        let value = self.as_integer()?;
        self.ty()?.is_signless(1).then(|| !value.is_zero())
    }

    /// The value of a float attribute.
    pub fn as_float(self) -> Option<Float> {
        match *self.kind() {
            AttrKind::Float { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The bytes of a string attribute.
    #[inline]
    pub fn as_bytes(self) -> Option<&'c [u8]> {
        match self.kind() {
            AttrKind::String { bytes, .. } => Some(bytes),
            _ => None,
        }
    }

    /// The text of a string attribute that is UTF-8, or of a text attribute.
    pub fn as_str(self) -> Option<&'c str> {
        match self.kind() {
            AttrKind::String { bytes, .. } => str::from_utf8(bytes).ok(),
            AttrKind::Text(excerpt) => Some(excerpt.text()),
            _ => None,
        }
    }

    /// The type that a type attribute holds.
    #[inline]
    pub fn as_type(self) -> Option<Type<'c>> {
        match *self.kind() {
            AttrKind::Type(id) => Some(self.context.ty(id)),
            _ => None,
        }
    }

    /// The items of an array attribute.
    #[inline]
    pub fn as_array(self) -> Option<Attrs<'c>> {
        match self.kind() {
            AttrKind::Array(items) => Some(self.context.attrs(items)),
            _ => None,
        }
    }

    /// The entries of a dictionary attribute.
    #[inline]
    pub fn as_dictionary(self) -> Option<Dictionary<'c>> {
        match self.kind() {
            AttrKind::Dictionary(entries) => Some(Dictionary { context: self.context, entries }),
            _ => None,
        }
    }

    /// The names in a symbol reference, outermost first.
    pub fn as_symbol_path(self) -> Option<impl ExactSizeIterator<Item = &'c str> + Clone> {
        match self.kind() {
            AttrKind::SymbolRef(path) => Some(path.iter().map(move |&name| self.context.name(name))),
            _ => None,
        }
    }

    /// The name in a symbol reference that is not nested.
    pub fn as_symbol(self) -> Option<&'c str> {
        self.as_symbol_path().filter(|path| path.len() == 1)?.next()
    }

    /// The values of a dense array of integers up to 64 bits wide, such as `array<i32: 1, 2>`.
    #[inline]
    pub fn as_i64s(self) -> Option<&'c [i64]> {
        match self.kind() {
            AttrKind::DenseArray { element, words } => {
                let is_usual = *element == Common::I32.id() || *element == Common::I64.id();
                let fits =
                    is_usual || self.context.ty(*element).as_integer().is_some_and(|(width, _)| width <= 64);
                fits.then_some(&**words)
            }
            _ => None,
        }
    }

    /// The elements of a dense attribute.
    pub fn as_dense(self) -> Option<Dense<'c>> {
        match self.kind() {
            AttrKind::Dense { ty, elements } => Some(Dense { ty: self.context.ty(*ty), elements }),
            _ => None,
        }
    }

    /// The map of an affine map attribute.
    pub fn as_affine_map(self) -> Option<&'c AffineMap> {
        match self.kind() {
            AttrKind::AffineMap(map) => Some(map),
            _ => None,
        }
    }

    /// The set of an integer set attribute.
    pub fn as_integer_set(self) -> Option<&'c IntegerSet> {
        match self.kind() {
            AttrKind::IntegerSet(set) => Some(set),
            _ => None,
        }
    }

    /// The place of a location attribute.
    #[inline]
    pub fn as_location(self) -> Option<&'c Location> {
        match self.kind() {
            AttrKind::Location(location) => Some(location),
            _ => None,
        }
    }

    /// The full name of a dialect attribute, such as `arith.fastmath`.
    #[inline]
    pub fn name(self) -> Option<&'c str> {
        match *self.kind() {
            AttrKind::Dialect { name, .. } => Some(self.context.name(name)),
            _ => None,
        }
    }

    /// Whether it is the dialect attribute with this full name.
    #[inline]
    pub fn is(self, name: &str) -> bool {
        self.name() == Some(name)
    }

    /// A parameter of a dialect attribute, unless it is absent.
    #[inline]
    pub fn parameter(self, index: usize) -> Option<Attr<'c>> {
        match self.kind() {
            AttrKind::Dialect { parameters, .. } => Some(self.context.attr((*parameters.get(index)?)?)),
            _ => None,
        }
    }

    /// Whether it belongs to a dialect without a definition.
    #[inline]
    pub fn is_unknown(self) -> bool {
        self.context.has_unknown_parts() && matches!(self.kind(), AttrKind::Opaque { .. })
    }

    /// Whether the attribute, or a type or attribute anywhere in it, is opaque or unknown.
    #[inline]
    pub fn has_unknown_part(self) -> bool {
        self.context.has_unknown_parts() && self.context.extent(TypeOrAttr::Attr(self.id)).has_unknown
    }

    /// How deep its parts nest; 1 without parts.
    #[inline]
    pub fn depth(self) -> usize {
        self.context.extent(TypeOrAttr::Attr(self.id)).depth.into()
    }

    /// The number of its parts when written out, up to `u32::MAX`. Locations and dialect
    /// attributes share their parts through aliases, so they count as their largest part.
    #[inline]
    pub fn expanded_size(self) -> usize {
        self.context.extent(TypeOrAttr::Attr(self.id)).size as usize
    }

    /// Calls `visit` on each attribute that is directly part of this one.
    pub fn for_each_child(self, mut visit: impl FnMut(Attr<'c>)) {
        self.kind().for_each_part(|part| {
            if let TypeOrAttr::Attr(id) = part {
                visit(self.context.attr(id));
            }
        });
    }
}
