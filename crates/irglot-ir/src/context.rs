//! The owner of interned types, attributes and names.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use foldhash::quality::RandomState;
use irglot_syntax::{FloatFormat, Integer};
use smallvec::SmallVec;

use crate::attr::name_order;
use crate::interner::Interner;
use crate::small_integers::SmallIntegers;
use crate::{Attr, AttrId, AttrKind, Attrs, Location, NameId, Signedness, Type, TypeId, TypeKind, Types};

/// Interns types, attributes and names, so that comparing two is comparing their ids.
///
/// It interns through `&self` and can be shared between threads. Ids and handles of different
/// contexts must not be mixed. The constructors are named `…_type` and `…_attr`.
pub struct Context {
    types: Interner<TypeKind>,
    attrs: Interner<AttrKind>,
    names: Interner<Box<str>>,
    spellings: Interner<Spelling>,
    pub(crate) small_integers: SmallIntegers,
    hasher: RandomState,
    /// An odd number for hashing lists of ids, in fewer steps than a hasher takes.
    seed: u64,
    serial: u64,
    has_unknown_parts: AtomicBool,
    has_respellings: AtomicBool,
}

/// The first text that was met of those that mean `key`.
struct Spelling {
    key: Box<[u8]>,
    text: Box<str>,
}

impl PartialEq for Spelling {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

/// The types that every context has, under these indexes.
#[derive(Clone, Copy)]
pub(crate) enum Common {
    Unknown,
    Index,
    None,
    I1,
    I8,
    I32,
    I64,
    UI32,
    UI64,
    F16,
    BF16,
    F32,
    F64,
}

impl Common {
    pub const KINDS: [TypeKind; 13] = [
        TypeKind::Unknown,
        TypeKind::Index,
        TypeKind::None,
        TypeKind::Integer { width: 1, signedness: Signedness::Signless },
        TypeKind::Integer { width: 8, signedness: Signedness::Signless },
        TypeKind::Integer { width: 32, signedness: Signedness::Signless },
        TypeKind::Integer { width: 64, signedness: Signedness::Signless },
        TypeKind::Integer { width: 32, signedness: Signedness::Unsigned },
        TypeKind::Integer { width: 64, signedness: Signedness::Unsigned },
        TypeKind::Float(FloatFormat::F16),
        TypeKind::Float(FloatFormat::BF16),
        TypeKind::Float(FloatFormat::F32),
        TypeKind::Float(FloatFormat::F64),
    ];

    #[inline]
    pub fn id(self) -> TypeId {
        TypeId::from_index(self as usize)
    }
}

/// A longer dictionary is sorted before it is looked up.
const LONGEST_UNSORTED: usize = 16;

/// The id of a type or of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeOrAttr {
    /// A type.
    Type(TypeId),
    /// An attribute.
    Attr(AttrId),
}

/// What a type or attribute amounts to with all its parts. Parts are shared, so it can be
/// exponentially larger than its text, and a parser must check this before anything recurses.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub size: u32,
    pub depth: u16,
    pub has_unknown: bool,
}

impl Extent {
    fn to_word(self) -> u64 {
        u64::from(self.size) | u64::from(self.depth) << 32 | u64::from(self.has_unknown) << 48
    }

    #[inline]
    fn from_word(word: u64) -> Self {
        Self { size: word as u32, depth: (word >> 32) as u16, has_unknown: word >> 48 != 0 }
    }

    fn leaf(is_unknown: bool) -> Self {
        Self { size: 1, depth: 1, has_unknown: is_unknown }
    }

    /// With `is_shared`, parts print once under an alias, so only the largest one counts.
    fn include(&mut self, part: Extent, is_shared: bool) {
        self.size = if is_shared { self.size.max(part.size) } else { self.size.saturating_add(part.size) };
        self.depth = self.depth.max(part.depth.saturating_add(1));
        self.has_unknown |= part.has_unknown;
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl Context {
    /// An empty context.
    pub fn new() -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        let mut context = Self {
            types: Interner::default(),
            attrs: Interner::default(),
            names: Interner::default(),
            spellings: Interner::default(),
            small_integers: SmallIntegers::default(),
            hasher: RandomState::default(),
            seed: RandomState::default().hash_one(serial) | 1,
            serial,
            has_unknown_parts: AtomicBool::new(false),
            has_respellings: AtomicBool::new(false),
        };
        for kind in Common::KINDS {
            context.intern_type(kind);
        }
        context.intern_attr(AttrKind::Unit);
        *context.has_unknown_parts.get_mut() = false;
        context
    }

    /// A number above zero that no other context in this process has, for caches that outlive it.
    #[inline]
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// Whether any type or attribute but the unknown type itself is opaque or has an unknown part.
    #[inline]
    pub fn has_unknown_parts(&self) -> bool {
        self.has_unknown_parts.load(Ordering::Relaxed)
    }

    /// Says that about this many attributes are to come.
    #[doc(hidden)]
    pub fn reserve_attrs(&self, count: usize) {
        self.attrs.reserve(count);
    }

    /// Says that this attribute will soon be looked at.
    #[doc(hidden)]
    #[inline(always)]
    pub fn prefetch_attr(&self, id: AttrId) {
        self.attrs.prefetch(id.index());
    }

    /// The id of `name`.
    pub fn name_id(&self, name: &str) -> NameId {
        let hash = self.hasher.hash_one(name);
        let found = self.names.find(hash, |own| **own == *name);
        NameId::from_index(found.unwrap_or_else(|| self.names.add(hash, 0, name.into())))
    }

    /// The name with this id.
    #[inline]
    pub fn name(&self, id: NameId) -> &str {
        self.names.get(id.index())
    }

    /// The type with this id.
    #[inline]
    pub fn ty(&self, id: TypeId) -> Type<'_> {
        Type { context: self, id }
    }

    /// The attribute with this id.
    #[inline]
    pub fn attr(&self, id: AttrId) -> Attr<'_> {
        Attr { context: self, id }
    }

    /// The types with these ids.
    pub fn types<'c>(&'c self, ids: &'c [TypeId]) -> Types<'c> {
        Types { context: self, ids }
    }

    /// The attributes with these ids.
    pub fn attrs<'c>(&'c self, ids: &'c [AttrId]) -> Attrs<'c> {
        Attrs { context: self, ids }
    }

    /// Calls `visit` on each type and attribute that is directly part of `whole`.
    pub fn for_each_part(&self, whole: TypeOrAttr, visit: impl FnMut(TypeOrAttr)) {
        match whole {
            TypeOrAttr::Type(id) => self.type_kind(id).for_each_part(visit),
            TypeOrAttr::Attr(id) => self.attr_kind(id).for_each_part(visit),
        }
    }

    /// The first `text` that was given with this `key`, for texts that mean the same.
    #[doc(hidden)]
    pub fn first_spelling(&self, key: &[u8], text: &str) -> &str {
        let hash = self.hasher.hash_one(key);
        let new = || self.spellings.add(hash, 0, Spelling { key: key.into(), text: text.into() });
        let first =
            &*self.spellings.get(self.spellings.find(hash, |own| *own.key == *key).unwrap_or_else(new)).text;
        if first != text {
            self.has_respellings.store(true, Ordering::Relaxed);
        }
        first
    }

    /// Whether one key was given two texts. Which of those came first then depends on the threads that gave them.
    #[doc(hidden)]
    pub fn has_respellings(&self) -> bool {
        self.has_respellings.load(Ordering::Relaxed)
    }

    /// The type of this kind.
    pub fn intern_type(&self, kind: TypeKind) -> Type<'_> {
        let hash = self.hasher.hash_one(&kind);
        let index = self.types.find(hash, |own| *own == kind).unwrap_or_else(|| {
            let mut extent = Extent::leaf(matches!(kind, TypeKind::Opaque { .. } | TypeKind::Unknown));
            kind.for_each_part(|part| extent.include(self.extent(part), false));
            self.note_unknown_parts(extent);
            self.types.add(hash, extent.to_word(), kind)
        });
        self.ty(TypeId::from_index(index))
    }

    /// The attribute of this kind, which must keep the invariants that [`AttrKind`] states.
    pub fn intern_attr(&self, kind: AttrKind) -> Attr<'_> {
        let hash = self.hash_of(&kind);
        self.find_attr(hash, |own| *own == kind).unwrap_or_else(|| self.add_attr(hash, kind))
    }

    #[inline]
    fn hash_of(&self, kind: &AttrKind) -> u64 {
        match kind {
            AttrKind::Dictionary(entries) => self.hash_in_any_order(entries),
            AttrKind::DenseArray { element, words } => self.hasher.hash_one((*element, &**words)),
            AttrKind::Integer { value, ty } => self.hasher.hash_one((value, ty)),
            AttrKind::String { bytes, .. } => self.hasher.hash_one(&**bytes),
            AttrKind::Array(items) => self.hash_ids(None, items.iter().copied().map(Some)),
            AttrKind::Dialect { name, parameters } => self.hash_ids(Some(*name), parameters.iter().copied()),
            AttrKind::Location(location) => self.hash_of_location(location),
            other => self.hasher.hash_one(other),
        }
    }

    #[inline]
    fn hash_of_location(&self, location: &Location) -> u64 {
        let pair = |high: usize, low: usize| (high as u64) << 32 | low as u64;
        match *location {
            Location::Unknown => self.seed,
            Location::File { path, line, column, end_line, end_column } => {
                self.hasher.hash_one((path, line, column, end_line, end_column))
            }
            Location::Name { name, child } => self.hasher.hash_one(pair(name.index(), child.index())),
            Location::CallSite { callee, caller } => {
                self.hasher.hash_one(!pair(callee.index(), caller.index()))
            }
            Location::Fused { ref locations, metadata } => {
                self.hash_ids(None, locations.iter().copied().map(Some).chain([metadata]))
            }
        }
    }

    // The commonest kinds are looked up by their parts, which are copied only if the attribute is new.

    pub(crate) fn intern_integer(&self, value: Integer, ty: TypeId) -> Attr<'_> {
        let hash = self.hasher.hash_one((&value, ty));
        let is_wanted = |kind: &AttrKind| match kind {
            AttrKind::Integer { value: own, ty: own_type } => (own, *own_type) == (&value, ty),
            _ => false,
        };
        self.find_attr(hash, is_wanted)
            .unwrap_or_else(|| self.add_attr(hash, AttrKind::Integer { value, ty }))
    }

    pub(crate) fn intern_string(&self, bytes: &[u8]) -> Attr<'_> {
        let hash = self.hasher.hash_one(bytes);
        let is_wanted =
            |kind: &AttrKind| matches!(kind, AttrKind::String { bytes: own, ty: None } if **own == *bytes);
        let new = || AttrKind::String { bytes: bytes.into(), ty: None };
        self.find_attr(hash, is_wanted).unwrap_or_else(|| self.add_attr(hash, new()))
    }

    pub(crate) fn intern_array(&self, items: &[AttrId]) -> Attr<'_> {
        let hash = self.hash_ids(None, items.iter().copied().map(Some));
        let is_wanted = |kind: &AttrKind| matches!(kind, AttrKind::Array(own) if **own == *items);
        self.find_attr(hash, is_wanted).unwrap_or_else(|| self.add_attr(hash, AttrKind::Array(items.into())))
    }

    /// The dialect attribute with this full name and these interned parameters.
    pub fn dialect_attr_of_ids(&self, name: NameId, parameters: &[Option<AttrId>]) -> Attr<'_> {
        let hash = self.hash_ids(Some(name), parameters.iter().copied());
        let is_wanted = |kind: &AttrKind| match kind {
            AttrKind::Dialect { name: own_name, parameters: own } => {
                *own_name == name && **own == *parameters
            }
            _ => false,
        };
        let new = || AttrKind::Dialect { name, parameters: parameters.into() };
        self.find_attr(hash, is_wanted).unwrap_or_else(|| self.add_attr(hash, new()))
    }

    #[inline]
    fn hash_ids(&self, name: Option<NameId>, ids: impl Iterator<Item = Option<AttrId>>) -> u64 {
        let first = self.seed ^ name.map_or(0, |name| !name.index() as u64);
        let step = |state: u64, id: Option<AttrId>| {
            let product = u128::from(state ^ id.map_or(0, |id| !id.index() as u64)) * u128::from(self.seed);
            product as u64 ^ (product >> 64) as u64
        };
        self.hasher.hash_one(ids.fold(first, step))
    }

    /// A dictionary of interned entries. Of entries with one name, the last wins.
    pub fn dictionary_attr_of_ids(&self, entries: &[(NameId, AttrId)]) -> Attr<'_> {
        let has_these = |kind: &AttrKind| match kind {
            AttrKind::Dictionary(own) if own.len() == entries.len() && own.len() <= LONGEST_UNSORTED => {
                own.iter().all(|entry| entries.contains(entry))
            }
            _ => false,
        };
        let hash = self.hash_in_any_order(entries);
        self.find_attr(hash, has_these).unwrap_or_else(|| self.new_dictionary(hash, entries))
    }

    #[inline(never)]
    fn new_dictionary(&self, hash: u64, entries: &[(NameId, AttrId)]) -> Attr<'_> {
        let mut named = SmallVec::<[_; 16]>::new();
        entries.iter().rev().for_each(|&entry| named.push((self.name(entry.0), entry)));
        named.sort_by(|one, other| name_order(one.0, other.0));
        let mut sorted = SmallVec::<[_; 16]>::new();
        named.iter().for_each(|&(_, entry)| sorted.push(entry));
        sorted.dedup_by_key(|&mut (name, _)| name);
        let hash = if sorted.len() == entries.len() { hash } else { self.hash_in_any_order(&sorted) };
        self.add_attr(hash, AttrKind::Dictionary(sorted[..].into()))
    }

    /// A dense array of `element`, with `words` as [`AttrKind::DenseArray`] has them.
    pub fn dense_array_attr_of(&self, element: Type<'_>, words: &[i64]) -> Attr<'_> {
        let hash = self.hasher.hash_one((element.id, words));
        let is_wanted = |kind: &AttrKind| matches!(kind, AttrKind::DenseArray { element: ty, words: own } if *ty == element.id && own.iter().eq(words));
        let new = || AttrKind::DenseArray { element: element.id, words: words.into() };
        self.find_attr(hash, is_wanted).unwrap_or_else(|| self.add_attr(hash, new()))
    }

    /// Lets a dictionary be found without sorting its names.
    #[inline]
    fn hash_in_any_order(&self, entries: &[(NameId, AttrId)]) -> u64 {
        let word = |&(name, value): &(NameId, AttrId)| (name.index() as u64) << 32 | value.index() as u64;
        entries.iter().map(|entry| self.hasher.hash_one(word(entry))).fold(0, u64::wrapping_add)
    }

    #[inline]
    fn find_attr(&self, hash: u64, is_wanted: impl Fn(&AttrKind) -> bool) -> Option<Attr<'_>> {
        self.attrs.find(hash, is_wanted).map(|index| self.attr(AttrId::from_index(index)))
    }

    fn add_attr(&self, hash: u64, kind: AttrKind) -> Attr<'_> {
        self.attr(AttrId::from_index(self.attrs.add(hash, self.summary_of_new(&kind), kind)))
    }

    #[inline(always)]
    pub(crate) fn presume_attr(&self, kind: AttrKind) -> AttrId {
        AttrId::from_index(self.attrs.presume(self.hash_of(&kind), self.summary_of_new(&kind), kind))
    }

    pub(crate) fn confirm_attr(&self, id: AttrId) -> bool {
        self.attrs.confirm(id.index())
    }

    fn summary_of_new(&self, kind: &AttrKind) -> u64 {
        let mut extent = Extent::leaf(matches!(kind, AttrKind::Opaque { .. }));
        match kind {
            AttrKind::Location(_) | AttrKind::Dialect { .. } => {
                kind.for_each_part(|part| extent.include(self.extent(part), true))
            }
            _ => kind.for_each_part(|part| extent.include(self.extent(part), false)),
        }
        self.note_unknown_parts(extent);
        extent.to_word()
    }

    /// This comes before the member is added, so whoever has its id sees the note.
    fn note_unknown_parts(&self, extent: Extent) {
        if extent.has_unknown && !self.has_unknown_parts() {
            self.has_unknown_parts.store(true, Ordering::Relaxed);
        }
    }

    #[inline]
    pub(crate) fn type_kind(&self, id: TypeId) -> &TypeKind {
        self.types.get(id.index())
    }

    #[inline]
    pub(crate) fn attr_kind(&self, id: AttrId) -> &AttrKind {
        self.attrs.get(id.index())
    }

    #[inline]
    pub(crate) fn extent(&self, part: TypeOrAttr) -> Extent {
        Extent::from_word(match part {
            TypeOrAttr::Type(id) => self.types.summary(id.index()),
            TypeOrAttr::Attr(id) => self.attrs.summary(id.index()),
        })
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_types_are_one_and_know_their_extent() {
        let context = Context::new();
        let mut ty = context.integer_type(1);
        assert_eq!(ty, context.integer_type(1));
        for _ in 0..10 {
            ty = context.tuple_type([ty, ty]);
        }
        assert_eq!((ty.depth(), ty.expanded_size(), ty.has_unknown_part()), (11, 2047, false));
        assert!(context.tuple_type([ty, context.unknown_type()]).has_unknown_part());
    }

    #[test]
    fn the_common_types_are_what_their_names_say() {
        let context = Context::new();
        assert_eq!(*context.unknown_type().kind(), TypeKind::Unknown);
        assert_eq!(*context.index_type().kind(), TypeKind::Index);
        assert_eq!(*context.none_type().kind(), TypeKind::None);
        for width in [1, 8, 32, 64] {
            assert_eq!(context.integer_type(width).as_integer(), Some((width, Signedness::Signless)));
        }
        for &format in FloatFormat::ALL.iter() {
            assert_eq!(context.float_type(format).as_float(), Some(format));
        }
        assert!(!context.has_unknown_parts());
    }

    #[test]
    fn an_integer_is_one_attribute_however_it_is_made() {
        let context = Context::new();
        let (byte, word) = (context.integer_type(8), context.integer_type(32));
        for _ in 0..2 {
            assert_eq!(context.integer_attr(200, byte), context.integer_attr(-56, byte));
            assert_eq!(context.integer_attr(200, word).as_i64(), Some(200));
            let kind = AttrKind::Integer { value: 7.into(), ty: word.id() };
            assert_eq!(context.intern_attr(kind), context.integer_attr(7, word));
        }
    }

    #[test]
    fn a_dictionary_is_the_same_in_any_order() {
        let context = Context::new();
        let (one, two) = (context.i64_attr(1), context.i64_attr(2));
        let sorted = context.dictionary_attr([("a", one), ("b", two)]);
        assert_eq!(context.dictionary_attr([("b", two), ("a", one)]), sorted);
        assert_eq!(context.dictionary_attr([("b", one), ("a", one), ("b", two)]), sorted);
        assert_ne!(context.dictionary_attr([("a", two), ("b", one)]), sorted);
    }
}
