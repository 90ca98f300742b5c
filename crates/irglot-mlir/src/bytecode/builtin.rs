//! The encodings of the builtin attributes and types.

use irglot_ir::{Attr, AttrKind, Elements, NameId, Signedness, Type, TypeKind};
use irglot_syntax::{FloatFormat, Integer};

use super::{Encoding, Entry, affine, locations};
use crate::{AttrRole, Release, Result};

const WIDEST_INTEGER: u64 = (1 << 24) - 1;

/// The types with the codes from 3 on, and since LLVM 23 those from 21 on.
const FLOATS: [FloatFormat; 6] = {
    use FloatFormat::*;
    [BF16, F16, F32, F64, F80, F128]
};
const SMALL_FLOATS: [FloatFormat; 12] = {
    use FloatFormat::*;
    [
        TF32,
        F8E5M2,
        F8E4M3,
        F8E4M3FN,
        F8E5M2FNUZ,
        F8E4M3FNUZ,
        F8E4M3B11FNUZ,
        F8E3M4,
        F4E2M1FN,
        F6E2M3FN,
        F6E3M2FN,
        F8E8M0FNU,
    ]
};

pub(super) struct Builtin;

impl Encoding for Builtin {
    fn dialect(&self) -> &'static str {
        "builtin"
    }

    fn attr<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
        let context = entry.context();
        let kind = match entry.unsigned()? {
            0 => AttrKind::Array(entry.list(|entry| entry.attr().map(Attr::id))?.into()),
            1 => return entry.dictionary().map(Some),
            2 => AttrKind::String { bytes: entry.string()?.into(), ty: None },
            3 => AttrKind::String { bytes: entry.string()?.into(), ty: Some(entry.ty()?.id()) },
            4 => AttrKind::SymbolRef([entry.name()?][..].into()),
            5 => AttrKind::SymbolRef([vec![entry.name()?], entry.list(Entry::flat_symbol)?].concat().into()),
            6 => AttrKind::Type(entry.ty()?.id()),
            7 => AttrKind::Unit,
            8 => return entry.integer(),
            9 => return entry.float(),
            code if locations::is_location(code) => AttrKind::Location(locations::exact(entry, code)?),
            16 => resource(entry)?,
            17 => return dense_array(entry),
            18 => return entry.dense(),
            19 => return dense_strings(entry),
            20 => return sparse(entry),
            21 => {
                // The ids of those in text have the high bit clear.
                AttrKind::Distinct { id: 1 << 63 | entry.offset() as u64, value: entry.attr()?.id() }
            }
            23 => AttrKind::AffineMap(affine::map(entry)?),
            24 => AttrKind::IntegerSet(affine::set(entry)?),
            25 => AttrKind::Strided { offset: entry.signed()?, strides: entry.list(Entry::signed)?.into() },
            code => return unknown(entry, "attribute", code),
        };
        Ok(Some(context.intern_attr(kind)))
    }

    fn ty<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Type<'c>>> {
        let context = entry.context();
        Ok(Some(match entry.unsigned()? {
            0 => integer_type(entry)?,
            1 => context.index_type(),
            2 => context.function_type(entry.list(Entry::ty)?, entry.list(Entry::ty)?),
            code @ 3..=8 => context.float_type(FLOATS[code as usize - 3]),
            9 => entry.complex()?,
            code @ (10 | 11 | 16 | 17) => memref(entry, code < 16, code % 2 == 1)?,
            12 => context.none_type(),
            code @ (13 | 14) => {
                let encoding = (code == 14).then(|| entry.attr()).transpose()?;
                let shape = entry.shape()?;
                entry.tensor(Some(&shape), encoding)?
            }
            15 => context.tuple_type(entry.list(Entry::ty)?),
            18 => entry.tensor(None, None)?,
            19 => vector(entry, |_| Vec::new())?,
            20 => return scalable_vector(entry).map(Some),
            code @ 21..=32 => context.float_type(SMALL_FLOATS[code as usize - 21]),
            code => return unknown(entry, "type", code),
        }))
    }
}

/// Only a release after today's can have more.
fn unknown<T>(entry: &Entry<'_, '_>, noun: &str, code: u64) -> Result<Option<T>> {
    match entry.entries.producer.release {
        Some(release) if release <= Release::TODAY => {
            Err(entry.error(format_args!("{release} has no builtin {noun} with the code {code}")))
        }
        _ => Ok(None),
    }
}

impl<'c> Entry<'_, 'c> {
    #[inline(always)]
    pub(super) fn name(&mut self) -> Result<NameId> {
        self.entries.name(&mut self.cursor)
    }

    fn flat_symbol(&mut self) -> Result<NameId> {
        match self.attr()?.kind() {
            AttrKind::SymbolRef(path) if path.len() == 1 => Ok(path[0]),
            _ => Err(self.error("a part of a symbol's path is no symbol")),
        }
    }

    /// A count, and as many names with their attributes.
    pub fn dictionary(&mut self) -> Result<Attr<'c>> {
        let members = self.list(|entry| Ok((entry.name()?, entry.attr()?.id())))?;
        let dictionary = self.context().dictionary_attr_of_ids(&members);
        let has_all = dictionary.as_dictionary().is_some_and(|kept| kept.len() == members.len());
        if has_all { Ok(dictionary) } else { Err(self.error("a dictionary has a name twice")) }
    }
}

fn resource(entry: &mut Entry<'_, '_>) -> Result<AttrKind> {
    let (ty, resources) = (entry.ty()?, &entry.entries.file.resources);
    let key = resources[entry.cursor.index(resources.len(), "resource")?].key;
    entry.entries.charge(key.len())?;
    if !ty.is_shaped() && !ty.is_unknown() {
        return Err(entry.error("the type of a resource has no shape"));
    }
    Ok(AttrKind::Resource { ty: ty.id(), key: entry.context().name_id(&String::from_utf8_lossy(key)) })
}

/// dense-array ::= type varint blob
fn dense_array<'c>(entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
    let element = entry.ty()?;
    let is_legal = |width: &u32| *width == 1 || (width.is_multiple_of(8) && (8..=128).contains(width));
    let Some(width) = element.bit_width().filter(is_legal) else {
        return entry.unless_opaque(element, "an array's element");
    };
    let (count, bytes, size) = (entry.unsigned()?, entry.cursor.blob()?.rest(), width.div_ceil(8) as usize);
    if count.checked_mul(size as u64) != Some(bytes.len() as u64) {
        return Err(
            entry.error(format_args!("{} bytes are not the size of an array of {count}", bytes.len()))
        );
    }
    let is_signed = element.integer_range().is_some_and(|(_, is_signed)| is_signed) && width > 1;
    let mut widened = Vec::with_capacity(count as usize * size.next_multiple_of(8));
    for number in bytes.chunks(size) {
        Integer::from_le_bytes(number, width, is_signed)
            .write_le_bytes(size.next_multiple_of(8), &mut widened);
    }
    let words: Vec<i64> = widened.as_chunks().0.iter().map(|&word| i64::from_le_bytes(word)).collect();
    Ok(Some(entry.context().dense_array_attr_of(element, &words)))
}

/// dense-strings ::= type is-splat string*
fn dense_strings<'c>(entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
    let ty = entry.ty()?;
    let holds_strings = ty.has_static_shape() && ty.element_or_self().storage_bytes().is_none();
    let Some(count) = ty.element_count().filter(|_| holds_strings) else {
        return entry.unless_opaque(ty, "a constant of strings");
    };
    let count = if entry.unsigned()? == 0 { entry.cursor.checked_count(count)? } else { 1 };
    let strings = (0..count).map(|_| entry.string().map(Box::from)).collect::<Result<_>>()?;
    let elements = if count == 0 { Elements::Bytes(Box::default()) } else { Elements::Strings(strings) };
    Ok(Some(entry.context().dense_attr(ty, elements)))
}

/// sparse ::= type attribute attribute
fn sparse<'c>(entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
    let (ty, indices, values) = (entry.ty()?, entry.attr()?, entry.attr()?);
    let shape_of = |attr: Attr<'c>| attr.as_dense()?.ty().shape();
    let fits = match (ty.shape(), shape_of(indices), shape_of(values)) {
        (Some(shape), Some(&[count, rank]), Some(&[values])) => count == values && rank == shape.len() as i64,
        (Some([_]), Some(&[count]), Some(&[values])) => count == values,
        _ => false,
    };
    if !fits {
        return entry.unless_opaque(ty, "a sparse constant with these positions");
    }
    let kind = AttrKind::Sparse { ty: ty.id(), indices: indices.id(), values: values.id() };
    Ok(Some(entry.context().intern_attr(kind)))
}

/// integer-type ::= varint, with the signedness in its two low bits
fn integer_type<'c>(entry: &mut Entry<'_, 'c>) -> Result<Type<'c>> {
    let code = entry.unsigned()?;
    match [Signedness::Signless, Signedness::Signed, Signedness::Unsigned].get(code as usize & 3) {
        Some(&signedness) if code >> 2 <= WIDEST_INTEGER => {
            Ok(entry.context().integer_type_with((code >> 2) as u32, signedness))
        }
        _ => Err(entry.error("there is no such integer type")),
    }
}

/// memref ::= memory-space? (shape type layout | type)
fn memref<'c>(entry: &mut Entry<'_, 'c>, is_ranked: bool, has_space: bool) -> Result<Type<'c>> {
    let memory_space = has_space.then(|| entry.attr()).transpose()?;
    let shape = is_ranked.then(|| entry.shape()).transpose()?;
    let element = entry.memref_element()?;
    let layout = is_ranked.then(|| entry.attr()).transpose()?;
    let fits = |(layout, shape): (Attr<'_>, &Vec<i64>)| match layout.kind() {
        AttrKind::AffineMap(map) => map.dimension_count() == shape.len(),
        AttrKind::Strided { strides, .. } => strides.len() == shape.len(),
        AttrKind::Opaque { .. } => true,
        _ => (layout.name().and_then(|name| entry.entries.registry.dialect_of(name)))
            .is_some_and(|dialect| dialect.attr_has_role(layout, AttrRole::MemRefLayout)),
    };
    if !layout.zip(shape.as_ref()).is_none_or(fits) {
        return Err(entry.error("the layout does not fit its memref"));
    }
    Ok(entry.context().memref_type(shape.as_deref(), element, layout, memory_space))
}

impl<'c> Entry<'_, 'c> {
    /// The element type of a memref.
    pub fn memref_element(&mut self) -> Result<Type<'c>> {
        let element = self.ty()?;
        match element.kind() {
            TypeKind::None | TypeKind::Tuple(_) | TypeKind::Function { .. } | TypeKind::Tensor { .. } => {
                Err(self.error(format_args!("a memref cannot hold {}", self.env().show(element))))
            }
            _ => Ok(element),
        }
    }
}

/// vector ::= shape type. `scalable` gives the flags for a rank.
fn vector<'c>(entry: &mut Entry<'_, 'c>, scalable: impl FnOnce(usize) -> Vec<bool>) -> Result<Type<'c>> {
    let (shape, element) = (entry.shape()?, entry.ty()?);
    let scalable = scalable(shape.len());
    let is_scalar = element.bit_width().is_some() || element.is_index() || element.name().is_some();
    if shape.iter().any(|&size| size <= 0)
        || scalable.len() > shape.len()
        || !(is_scalar || element.is_unknown())
    {
        return Err(entry.error("there is no such vector type"));
    }
    Ok(entry.context().vector_type(&shape, &scalable, element))
}

/// scalable-vector ::= varint byte* vector
///
/// Until some time before LLVM 17, it had only the number of the last dimensions that are scalable.
fn scalable_vector<'c>(entry: &mut Entry<'_, 'c>) -> Result<Type<'c>> {
    let with_flags = |entry: &mut Entry<'_, 'c>| {
        let flags = entry.list(Entry::boolean)?;
        vector(entry, |_| flags).map(Some)
    };
    if !entry.env().predates(17)
        && let Some(ty) = entry.attempt(with_flags)?
    {
        return Ok(ty);
    }
    let count = entry.cursor.count()?;
    vector(entry, |rank| (0..rank.max(count)).map(|index| index + count >= rank).collect())
}
