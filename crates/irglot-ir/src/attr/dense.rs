//! The elements of tensor constants.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use irglot_syntax::{Excerpt, Float, Integer};

use crate::Type;

/// How the elements of a dense attribute are stored.
///
/// A number takes [`Type::storage_bytes`] bytes, little end first; a complex number is its real
/// part, then its imaginary part. Equal bytes are equal whether or not they are still hex.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Elements {
    /// One number that stands for every element.
    Splat(Box<[u8]>),
    /// Every element, in row-major order.
    Bytes(Box<[u8]>),
    /// The same in the memory of a binary file.
    Shared(Box<bytes::Bytes>),
    /// The same as validated hex digits, which are decoded only when asked for.
    Hex(Excerpt),
    /// A string for each element, or one for all.
    Strings(Box<[Box<[u8]>]>),
    /// The values were left out of the text.
    Elided,
}

/// Hashing this many leading bytes tells constants apart without decoding a large one.
const HASHED_BYTES: usize = 256;

impl Elements {
    /// The number of stored bytes, for numbers.
    fn byte_count(&self) -> usize {
        match self {
            Self::Splat(bytes) | Self::Bytes(bytes) => bytes.len(),
            Self::Shared(bytes) => bytes.len(),
            Self::Hex(digits) => digits.text().len() / 2,
            Self::Strings(_) | Self::Elided => 0,
        }
    }

    /// Up to `count` stored bytes from `start` on, for numbers.
    fn bytes(&self, start: usize, count: usize) -> Cow<'_, [u8]> {
        let end = start.saturating_add(count).min(self.byte_count());
        let start = start.min(end);
        match self {
            Self::Splat(bytes) | Self::Bytes(bytes) => Cow::Borrowed(&bytes[start..end]),
            Self::Shared(bytes) => Cow::Borrowed(&bytes[start..end]),
            Self::Hex(digits) => Cow::Owned(
                const_hex::decode(&digits.text().as_bytes()[2 * start..2 * end]).unwrap_or_default(),
            ),
            Self::Strings(_) | Self::Elided => Cow::Borrowed(&[]),
        }
    }

    /// A splat in place of elements that are all the same.
    pub(super) fn compacted(self, ty: Type<'_>) -> Self {
        let size = ty.element_or_self().storage_bytes().unwrap_or(0);
        // Data equals itself shifted by one element just when all elements are the same.
        let repeats = |data: &[u8], size: usize| {
            size > 0 && data.len() >= size && data[size..] == data[..data.len() - size]
        };
        match &self {
            Self::Bytes(bytes) if repeats(bytes, size) => Self::Splat(bytes[..size].into()),
            Self::Shared(bytes) if repeats(bytes, size) => Self::Splat(bytes[..size].into()),
            Self::Hex(digits) if repeats(digits.text().as_bytes(), 2 * size) => {
                Self::Splat(self.bytes(0, size).into())
            }
            Self::Strings(strings)
                if strings.len() > 1 && strings.iter().all(|string| *string == strings[0]) =>
            {
                Self::Strings(strings[..1].into())
            }
            _ => self,
        }
    }
}

impl PartialEq for Elements {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Splat(left), Self::Splat(right)) => left == right,
            (Self::Hex(left), Self::Hex(right)) => left.text().eq_ignore_ascii_case(right.text()),
            (
                Self::Bytes(_) | Self::Shared(_) | Self::Hex(_),
                Self::Bytes(_) | Self::Shared(_) | Self::Hex(_),
            ) => self.bytes(0, usize::MAX) == other.bytes(0, usize::MAX),
            (Self::Strings(left), Self::Strings(right)) => left == right,
            (Self::Elided, Self::Elided) => true,
            _ => false,
        }
    }
}

impl Eq for Elements {}

impl Hash for Elements {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let count = self.byte_count();
        match self {
            Self::Strings(strings) => strings.hash(state),
            _ => {
                let tail = count.saturating_sub(HASHED_BYTES).max(HASHED_BYTES);
                (count, self.bytes(0, HASHED_BYTES), self.bytes(tail, HASHED_BYTES)).hash(state);
            }
        }
    }
}

impl Type<'_> {
    /// The bytes that a number of this type takes in [`Elements`].
    pub fn storage_bytes(self) -> Option<usize> {
        match self.as_complex() {
            Some(part) => Some(2 * part.storage_bytes()?),
            None if self.is_index() => Some(8),
            None => Some(self.bit_width()?.div_ceil(8).max(1) as usize),
        }
    }
}

/// A view of a dense attribute.
#[derive(Clone, Copy, Debug)]
pub struct Dense<'c> {
    pub(crate) ty: Type<'c>,
    pub(crate) elements: &'c Elements,
}

impl<'c> Dense<'c> {
    /// The shaped type.
    pub fn ty(self) -> Type<'c> {
        self.ty
    }

    /// How the elements are stored.
    pub fn elements(self) -> &'c Elements {
        self.elements
    }

    /// The number of elements, up to `u64::MAX`.
    pub fn count(self) -> u64 {
        self.ty.element_count().unwrap_or(u64::MAX)
    }

    /// Whether one stored value stands for all elements.
    pub fn is_splat(self) -> bool {
        match self.elements {
            Elements::Splat(_) => true,
            Elements::Strings(strings) => strings.len() == 1,
            _ => false,
        }
    }

    /// The stored bytes: of one element for a splat, and none for strings or elided values.
    pub fn bytes(self) -> Cow<'c, [u8]> {
        self.elements.bytes(0, usize::MAX)
    }

    /// A part of [`bytes`](Self::bytes). Only that is decoded.
    #[doc(hidden)]
    pub fn bytes_in(self, range: std::ops::Range<usize>) -> Cow<'c, [u8]> {
        self.elements.bytes(range.start, range.len())
    }

    /// The number of stored bytes, without decoding them.
    pub fn byte_count(self) -> usize {
        self.elements.byte_count()
    }

    fn scalar_type(self) -> Type<'c> {
        let element = self.ty.element_or_self();
        element.as_complex().unwrap_or(element)
    }

    /// The stored numbers as bytes, two for each complex element.
    fn scalars<T>(self, decode: impl Fn(&[u8]) -> T) -> impl ExactSizeIterator<Item = T> {
        let (bytes, size) = (self.bytes(), self.scalar_type().storage_bytes().unwrap_or(1));
        (0..bytes.len() / size).map(move |index| decode(&bytes[index * size..][..size]))
    }

    /// The stored integers: one element for a splat, and two numbers for a complex element.
    pub fn integers(self) -> Option<impl ExactSizeIterator<Item = Integer>> {
        let (width, signed) = self.scalar_type().integer_range()?;
        Some(self.scalars(move |bytes| Integer::from_le_bytes(bytes, width, signed)))
    }

    /// The stored floats: one element for a splat, and two numbers for a complex element.
    pub fn floats(self) -> Option<impl ExactSizeIterator<Item = Float>> {
        let format = self.scalar_type().as_float()?;
        Some(self.scalars(move |bytes| {
            let mut word = [0; 16];
            word[..bytes.len()].copy_from_slice(bytes);
            Float::from_bits(format, u128::from_le_bytes(word))
        }))
    }

    /// Every element of an integer constant that lists sizes or positions. A splat is written
    /// out, unless it has over a million elements.
    pub fn to_i64s(self) -> Option<Vec<i64>> {
        const LONGEST_LIST: u64 = 1 << 20;
        let stored: Vec<i64> = self.integers()?.map(|value| value.to_i64()).collect::<Option<_>>()?;
        match self.elements {
            Elements::Splat(_) => {
                (self.count() <= LONGEST_LIST).then(|| stored.repeat(self.count() as usize))
            }
            Elements::Elided => None,
            _ => Some(stored),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use irglot_syntax::{Source, Span};

    use super::*;
    use crate::Context;

    #[test]
    fn hex_and_bytes_are_one_attribute() {
        let context = Context::new();
        let ty = context.tensor_type(&[2], context.integer_type(16));
        let source = Arc::new(Source::new("hex", "0100ffFF07000700"));
        let hex =
            |start| context.dense_attr(ty, Elements::Hex(Excerpt::new(&source, Span::new(start, start + 8))));
        assert_eq!(hex(0), context.dense_integers_attr(ty, &[1, -1]));
        let splat = hex(8).as_dense().unwrap();
        assert!(splat.is_splat());
        assert_eq!(splat.to_i64s(), Some(vec![7, 7]));
    }
}
