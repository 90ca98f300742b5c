//! The primitives that dialects read their attributes and types with.

use std::borrow::Borrow;
use std::fmt::Display;

use irglot_ir::{Attr, Context, DYNAMIC, Elements, Signedness, Type, TypeKind};
use irglot_syntax::{Diagnostic, Float, FloatFormat, Integer};
use smallvec::SmallVec;

use super::Stored;
use super::cursor::Cursor;
use super::entries::Entries;
use crate::engine::{Env, Parameter};
use crate::{Release, Result};

/// A smaller constant is copied out of the file.
const SMALLEST_SHARED: usize = 1024;

/// The bytes of one attribute or type, or of one op's properties. A method named for a value reads one.
pub struct Entry<'a, 'c> {
    pub(super) cursor: Cursor<'c>,
    pub(super) entries: &'a mut Entries<'c>,
}

impl<'c> Entry<'_, 'c> {
    /// The context to make types and attributes in.
    pub fn context(&self) -> &'c Context {
        self.entries.context()
    }

    /// The definitions of the release that wrote the file.
    pub fn env(&self) -> Env<'c> {
        self.entries.env
    }

    /// The release that wrote the file, or else the latest.
    pub fn release(&self) -> Release {
        self.entries.producer.release.unwrap_or(Release::NEWEST)
    }

    /// Accounts for bytes that are made of a mere number in the file, which there is a limit on.
    pub fn charge(&mut self, bytes: usize) -> Result {
        self.entries.charge(bytes)
    }

    /// The release that wrote the file, if that is known and was no build between two releases.
    pub fn exact_release(&self) -> Option<Release> {
        self.entries.producer.release.filter(|_| self.entries.producer.is_exact)
    }

    /// What the file says that wrote it, such as `MLIR19.1.7`.
    pub fn producer(&self) -> String {
        String::from_utf8_lossy(self.entries.file.producer).into_owned()
    }

    /// The offset of the next byte in the file.
    pub fn offset(&self) -> usize {
        self.cursor.offset()
    }

    /// The error that the file is damaged here.
    pub fn error(&self, problem: impl Display) -> Diagnostic {
        self.cursor.error(problem)
    }

    /// Reads the rest of the entry in one of several ways. Unless that fits it exactly, nothing is read.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let start = self.cursor;
        match read(self) {
            Err(error) if self.entries.has_failed => return Err(error),
            Ok(Some(value)) if self.cursor.is_empty() => return Ok(Some(value)),
            _ => self.cursor = start,
        }
        Ok(None)
    }

    /// A varint.
    #[inline]
    pub fn unsigned(&mut self) -> Result<u64> {
        self.cursor.unsigned()
    }

    /// A signed varint.
    #[inline]
    pub fn signed(&mut self) -> Result<i64> {
        self.cursor.signed()
    }

    /// A byte that is 0 or 1.
    pub fn boolean(&mut self) -> Result<bool> {
        match self.cursor.byte()? {
            byte @ (0 | 1) => Ok(byte == 1),
            byte => Err(self.error(format_args!("{byte} is neither true nor false"))),
        }
    }

    /// The bits of an `f64`.
    pub fn double(&mut self) -> Result<Float> {
        Ok(Float::from_bits(FloatFormat::F64, (self.signed()? as u64).into()))
    }

    /// A reference to a string.
    pub fn string(&mut self) -> Result<&'c [u8]> {
        let string = self.entries.file.string(&mut self.cursor)?;
        self.entries.charge(string.len()).map(|()| string)
    }

    /// A reference to an attribute.
    #[inline]
    pub fn attr(&mut self) -> Result<Attr<'c>> {
        let index = self.unsigned()?;
        Ok(self.context().attr(self.entries.attr(index, &self.cursor)?))
    }

    /// The same with a flag that says whether there is one.
    pub fn optional_attr(&mut self) -> Result<Option<Attr<'c>>> {
        let (index, true) = self.cursor.flagged()? else { return Ok(None) };
        Ok(Some(self.context().attr(self.entries.attr(index, &self.cursor)?)))
    }

    /// A reference to a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type<'c>> {
        let index = self.unsigned()?;
        Ok(self.context().ty(self.entries.ty(index, &self.cursor)?))
    }

    /// A count, and as many members.
    pub fn list<T>(&mut self, mut member: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        const SHORT: usize = 16;
        let count = self.cursor.count()?;
        let mut members = Vec::with_capacity(count.min(SHORT));
        for _ in 0..count {
            members.push(member(self)?);
        }
        Ok(members)
    }

    /// The dimensions of a shaped type.
    pub fn shape(&mut self) -> Result<Vec<i64>> {
        let shape = self.list(Self::signed)?;
        let is_legal = shape.iter().all(|&size| size >= 0 || size == DYNAMIC);
        if is_legal { Ok(shape) } else { Err(self.error("a dimension is negative")) }
    }

    /// The element type of a tensor, which is unranked without a `shape`. Gives the tensor.
    pub fn tensor(&mut self, shape: Option<&[i64]>, encoding: Option<Attr<'c>>) -> Result<Type<'c>> {
        use TypeKind::{Function, MemRef, Tensor, Tuple};
        let element = self.ty()?;
        if matches!(
            element.kind(),
            TypeKind::None | Tuple(_) | Function { .. } | Tensor { .. } | MemRef { .. }
        ) {
            return Err(self.error(format_args!("a tensor cannot hold {}", self.env().show(element))));
        }
        let tensor = self.context().tensor_type_with(shape, element, encoding);
        if let Some(encoding) = encoding
            && let Some(dialect) = encoding.name().and_then(|name| self.entries.registry.dialect_of(name))
        {
            dialect.verify_encoding(encoding, tensor).map_err(|problem| self.error(problem))?;
        }
        Ok(tensor)
    }

    /// The type of a complex number's parts. Gives the complex type.
    pub fn complex(&mut self) -> Result<Type<'c>> {
        let part = self.ty()?;
        if part.bit_width().is_none() && !part.is_unknown() {
            return Err(self.error("the parts of a complex number are neither integers nor floats"));
        }
        Ok(self.context().complex_type(part))
    }

    /// bits ::= byte | signed-varint | varint signed-varint*, by the `width`
    fn bits(&mut self, width: u32) -> Result<SmallVec<[u8; 16]>> {
        Ok(match width {
            ..=8 => SmallVec::from_slice(&[self.cursor.byte()?]),
            9..=64 => SmallVec::from_slice(&self.signed()?.to_le_bytes()),
            _ => self.list(Self::signed)?.into_iter().flat_map(i64::to_le_bytes).collect(),
        })
    }

    /// A type and an integer of it. With `None` the type is opaque.
    pub fn integer(&mut self) -> Result<Option<Attr<'c>>> {
        let ty = self.ty()?;
        let Some((width, _)) = ty.integer_range() else { return self.unless_opaque(ty, "an integer") };
        let bytes = self.bits(width)?;
        let value = Integer::from_le_bytes(&bytes, width.min(8 * bytes.len() as u32), false);
        Ok(Some(self.context().integer_attr(value, ty)))
    }

    /// Likewise for a float.
    pub fn float(&mut self) -> Result<Option<Attr<'c>>> {
        let ty = self.ty()?;
        let Some(format) = ty.as_float() else { return self.unless_opaque(ty, "a float") };
        let bits = self.bits(format.width())?.iter().rfold(0u128, |bits, &byte| bits << 8 | u128::from(byte));
        let bits = bits & (u128::MAX >> (128 - format.width()));
        Ok(Some(self.context().float_attr(Float::from_bits(format, bits))))
    }

    pub(super) fn unless_opaque<T>(&self, ty: Type<'c>, what: &str) -> Result<Option<T>> {
        match ty.has_unknown_part() {
            true => Ok(None),
            false => Err(self.error(format_args!("{what} cannot be of type {}", self.env().show(ty)))),
        }
    }

    /// A type, and a blob of its elements or of one for all. With `None` the type is opaque.
    pub fn dense(&mut self) -> Result<Option<Attr<'c>>> {
        let (context, ty) = (self.context(), self.ty()?);
        let tensor = ty.name().and_then(|name| self.entries.registry.dialect_of(name)?.as_tensor(ty));
        let shaped = tensor.unwrap_or(ty);
        let size = shaped.element().and_then(Type::storage_bytes).filter(|_| shaped.has_static_shape());
        let Some(size) = size else { return self.unless_opaque(ty, "a constant") };
        let (bytes, count) = (self.cursor.blob()?.rest(), shaped.element_count().unwrap_or(u64::MAX));
        let has_bits = shaped.element_or_self().bit_width() == Some(1);
        let elements = match *bytes {
            [all @ (0 | 0xFF)] if has_bits => Elements::Splat(Box::new([all & 1])),
            _ if has_bits && bytes.len() as u64 == count.div_ceil(8) => {
                Elements::Bytes((0..count as usize).map(|bit| bytes[bit / 8] >> (bit % 8) & 1).collect())
            }
            _ if bytes.len() != size && Some(bytes.len() as u64) != count.checked_mul(size as u64) => {
                let shown = self.env().show(ty);
                return Err(self.error(format_args!("{} bytes are not the size of {shown}", bytes.len())));
            }
            _ if bytes.len() < SMALLEST_SHARED => Elements::Bytes(bytes.into()),
            _ => Elements::Shared(Box::new(self.entries.bytes.slice_ref(bytes))),
        };
        let value = context.dense_attr(shaped, elements);
        let retyped = || context.intern_attr(irglot_ir::AttrKind::Retyped { ty: ty.id(), value: value.id() });
        Ok(Some(if tensor.is_some() { retyped() } else { value }))
    }

    /// A parameter of an attribute or a type.
    pub fn parameter(&mut self, stored: Stored) -> Result<Parameter<'c>> {
        let context = self.context();
        Ok(Parameter::Attr(match stored {
            Stored::Unsigned => return Ok(Parameter::Integer(self.unsigned()? as i64)),
            Stored::Signed => return self.signed().map(Parameter::Integer),
            Stored::OptionalUnsigned => {
                let (value, is_there) = self.cursor.flagged()?;
                return Ok(if is_there { Parameter::Integer(value as i64) } else { Parameter::Absent });
            }
            Stored::OptionalAttr => return Ok(self.optional_attr()?.into()),
            Stored::Optional(&value) => {
                return if self.boolean()? { self.parameter(value) } else { Ok(Parameter::Absent) };
            }
            Stored::Bool => self.boolean().map(|value| self.entries.booleans[usize::from(value)])?,
            Stored::Double => context.float_attr(self.double()?),
            Stored::String => context.string_attr(self.string()?),
            Stored::Attr => self.attr()?,
            Stored::Type => context.type_attr(self.ty()?),
            Stored::Dimensions => context.dense_array_attr(64, &self.list(Self::signed)?),
            Stored::List(&member) => context.array_attr(self.list(|entry| entry.member(member))?),
        }))
    }

    fn member(&mut self, stored: Stored) -> Result<Attr<'c>> {
        let is_signed = matches!(stored, Stored::Signed);
        let signedness = if is_signed { Signedness::Signless } else { Signedness::Unsigned };
        match self.parameter(stored)? {
            Parameter::Attr(attr) => Ok(attr),
            Parameter::Integer(value) => {
                Ok(self.context().integer_attr(value, self.context().integer_type_with(64, signedness)))
            }
            Parameter::Absent => Err(self.error("a member of a list is absent")),
        }
    }

    /// These parameters, in this order. Gives the attribute with this full name, as [`Self::build_attr`] does.
    pub fn record(
        &mut self,
        name: &'static str,
        fields: impl IntoIterator<Item = impl Borrow<(&'static str, Stored)>>,
    ) -> Result<Option<Attr<'c>>> {
        let mut parameters = SmallVec::<[_; 16]>::new();
        for field in fields {
            let &(field, stored) = field.borrow();
            parameters.push((field, self.parameter(stored)?));
        }
        self.build_attr(name, &parameters)
    }

    /// Makes and verifies a dialect's attribute. With `None` no definition has room for these parameters.
    pub fn build_attr(
        &mut self,
        name: &'static str,
        parameters: &[(&str, Parameter<'c>)],
    ) -> Result<Option<Attr<'c>>> {
        self.entries
            .builder
            .build(self.entries.env, name, parameters)
            .map_err(|error| self.error(error.message()))
    }

    /// Likewise for a type.
    pub fn build_type(&self, name: &str, parameters: &[(&str, Parameter<'c>)]) -> Result<Option<Type<'c>>> {
        self.env().build_type(name, parameters).map_err(|error| self.error(error.message()))
    }
}
