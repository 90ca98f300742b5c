//! Makes attributes that keep the invariants of [`AttrKind`].

use irglot_syntax::{Float, Integer};
use smallvec::SmallVec;

use crate::{
    AffineMap, Attr, AttrId, AttrKind, Context, Elements, IntegerSet, Location, Signedness, Type, TypeKind,
};

impl<'c> Type<'c> {
    /// The bits that a value of an integer or index type has, and whether they read as signed.
    #[inline]
    pub fn integer_range(self) -> Option<(u32, bool)> {
        match *self.kind() {
            TypeKind::Index => Some((64, true)),
            TypeKind::Integer { width, signedness: Signedness::Signless } => Some((width, width != 1)),
            TypeKind::Integer { width, signedness } => Some((width, signedness == Signedness::Signed)),
            _ => None,
        }
    }
}

impl Context {
    /// The unit attribute, which is the first of every context.
    #[inline]
    pub fn unit_attr(&self) -> Attr<'_> {
        self.attr(AttrId::from_index(0))
    }

    /// `true` or `false`.
    pub fn bool_attr(&self, value: bool) -> Attr<'_> {
        self.integer_attr(i64::from(value), self.integer_type(1))
    }

    /// An integer of type `i64`.
    pub fn i64_attr(&self, value: i64) -> Attr<'_> {
        self.integer_attr(value, self.integer_type(64))
    }

    /// An integer of type `ty`, wrapped into its range.
    #[inline]
    pub fn integer_attr(&self, value: impl Into<Integer>, ty: Type<'_>) -> Attr<'_> {
        let value = value.into();
        self.attr(self.small_integers.get_or(value.to_i64(), ty.id, || self.wrapped_integer(value, ty).id))
    }

    fn wrapped_integer(&self, value: Integer, ty: Type<'_>) -> Attr<'_> {
        let value = match ty.integer_range() {
            Some((width, signed)) => value.wrapped(width, signed),
            None => value,
        };
        self.intern_integer(value, ty.id)
    }

    /// A float, typed by its format.
    pub fn float_attr(&self, value: Float) -> Attr<'_> {
        self.intern_attr(AttrKind::Float { value, ty: self.float_type(value.format()).id })
    }

    /// A string without a type.
    pub fn string_attr(&self, bytes: impl AsRef<[u8]>) -> Attr<'_> {
        self.intern_string(bytes.as_ref())
    }

    /// A type as an attribute.
    pub fn type_attr(&self, ty: Type<'_>) -> Attr<'_> {
        self.intern_attr(AttrKind::Type(ty.id))
    }

    /// An array of attributes.
    pub fn array_attr<'a>(&self, items: impl IntoIterator<Item = Attr<'a>>) -> Attr<'_> {
        self.intern_array(&items.into_iter().map(Attr::id).collect::<SmallVec<[_; 16]>>())
    }

    /// A dictionary. Of entries with one name, the last wins.
    pub fn dictionary_attr<'a, 'b>(
        &self,
        entries: impl IntoIterator<Item = (&'a str, Attr<'b>)>,
    ) -> Attr<'_> {
        let entries = entries.into_iter().map(|(name, value)| (self.name_id(name), value.id));
        self.dictionary_attr_of_ids(&entries.collect::<Vec<_>>())
    }

    /// A reference to a symbol that is not nested.
    pub fn symbol_attr(&self, name: &str) -> Attr<'_> {
        self.intern_attr(AttrKind::SymbolRef([self.name_id(name)][..].into()))
    }

    /// A dense array of signless integers of `width` bits, such as `array<i32: 1, 2>`.
    pub fn dense_array_attr(&self, width: u32, values: &[i64]) -> Attr<'_> {
        self.dense_array_attr_of(self.integer_type(width), values)
    }

    /// Dense elements of type `ty`, which become a splat if they are all the same.
    pub fn dense_attr(&self, ty: Type<'_>, elements: Elements) -> Attr<'_> {
        self.intern_attr(AttrKind::Dense { ty: ty.id, elements: elements.compacted(ty) })
    }

    /// Dense integers of type `ty`: one for each element, or one for all.
    pub fn dense_integers_attr(&self, ty: Type<'_>, values: &[i64]) -> Attr<'_> {
        let size = ty.element_or_self().storage_bytes().unwrap_or(8);
        let mut bytes = Vec::with_capacity(values.len() * size);
        for &value in values {
            Integer::from(value).write_le_bytes(size, &mut bytes);
        }
        self.dense_attr(ty, Elements::Bytes(bytes.into()))
    }

    /// An affine map as an attribute.
    pub fn affine_map_attr(&self, map: AffineMap) -> Attr<'_> {
        self.intern_attr(AttrKind::AffineMap(map))
    }

    /// An integer set as an attribute.
    pub fn integer_set_attr(&self, set: IntegerSet) -> Attr<'_> {
        self.intern_attr(AttrKind::IntegerSet(set))
    }

    /// A location as an attribute.
    pub fn location_attr(&self, location: Location) -> Attr<'_> {
        self.intern_attr(AttrKind::Location(location))
    }

    /// The dialect attribute with this full name; an absent parameter is `None`.
    pub fn dialect_attr<'a>(
        &self,
        name: &str,
        parameters: impl IntoIterator<Item = Option<Attr<'a>>>,
    ) -> Attr<'_> {
        let parameters = parameters.into_iter().map(|parameter| parameter.map(Attr::id));
        self.dialect_attr_of_ids(self.name_id(name), &parameters.collect::<SmallVec<[_; 16]>>())
    }
}
