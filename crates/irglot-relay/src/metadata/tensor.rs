//! Constant tensors, which stay in base64 until their bytes are asked for.

use base64_simd::STANDARD as BASE64;
use irglot_syntax::{Excerpt, Float};

use crate::tree::{DType, DTypeKind, Dim, Literal, TensorType, float_format};

const MAGIC: u64 = 0xDD5E_40F0_96B4_A13F;
/// The magic number, a reserved word, the device, the rank and the element type. The shape and the size follow.
const FIXED_HEADER: usize = 32;
const CPU: u32 = 1;

/// The value of a constant.
#[derive(Clone, Debug)]
pub struct Tensor {
    dtype: DType,
    shape: Vec<i64>,
    /// Valid base64 of the header and all the elements.
    encoded: Encoded,
}

#[derive(Clone, Debug)]
pub(super) enum Encoded {
    InSource(Excerpt),
    Owned(String),
}

impl Encoded {
    pub fn text(&self) -> &str {
        match self {
            Self::InSource(excerpt) => excerpt.text(),
            Self::Owned(text) => text,
        }
    }

    /// The first `count` bytes, if there are so many.
    fn prefix(&self, count: usize) -> Option<Vec<u8>> {
        let characters = self.text().as_bytes().get(..count.div_ceil(3).checked_mul(4)?)?;
        BASE64.decode_to_vec(characters).ok().filter(|bytes| bytes.len() >= count)
    }
}

fn byte_count(shape: &[i64], dtype: DType) -> Option<usize> {
    shape.iter().try_fold(dtype.bytes(), |count, &extent| count.checked_mul(extent.try_into().ok()?))
}

fn header_size(rank: usize) -> usize {
    FIXED_HEADER + 8 * rank + 8
}

/// A little-endian integer of up to eight bytes.
fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

impl Tensor {
    /// A tensor with these elements, in row-major order and least significant byte first.
    /// `None` if the number of bytes does not fit the shape.
    pub fn new(shape: &[i64], dtype: DType, bytes: &[u8]) -> Option<Self> {
        if byte_count(shape, dtype)? != bytes.len() {
            return None;
        }
        let mut saved = [MAGIC, 0].map(u64::to_le_bytes).concat();
        saved.extend([CPU, 0, shape.len() as u32].into_iter().flat_map(u32::to_le_bytes));
        saved.extend([dtype.saved_code(), dtype.bits()].into_iter().chain(dtype.lanes().to_le_bytes()));
        saved.extend(shape.iter().chain(&[bytes.len() as i64]).flat_map(|word| word.to_le_bytes()));
        saved.extend_from_slice(bytes);
        Some(Self { dtype, shape: shape.to_vec(), encoded: Encoded::Owned(BASE64.encode_to_string(saved)) })
    }

    /// Decodes only the header. An error completes the sentence "this tensor …".
    pub(super) fn from_encoded(encoded: Encoded) -> Result<Self, String> {
        let text = encoded.text().as_bytes();
        let total = BASE64.check(text).and_then(|()| BASE64.decoded_length(text)).or(Err("is not base64"))?;
        let fixed = encoded.prefix(FIXED_HEADER).ok_or("ends inside its header")?;
        if word(&fixed[..8]) != MAGIC {
            return Err("does not start with TVM's magic number".to_owned());
        }
        let dtype = DType::from_saved(fixed[28], fixed[29], word(&fixed[30..32]) as u16);
        let dtype = dtype.filter(|dtype| dtype.bytes() > 0).ok_or("has an unknown element type")?;
        let size = header_size(word(&fixed[24..28]) as usize);
        let header = encoded.prefix(size).ok_or("ends inside its header")?;
        let shape: Vec<i64> =
            header[FIXED_HEADER..size - 8].chunks(8).map(|bytes| word(bytes) as i64).collect();
        let needed = byte_count(&shape, dtype).ok_or("has an impossible shape")?;
        match (word(&header[size - 8..size]), total - size) {
            (stated, _) if stated != needed as u64 => {
                Err(format!("states {stated} bytes, but its shape needs {needed}"))
            }
            (_, present) if present != needed => {
                Err(format!("has {present} bytes, but its shape needs {needed}"))
            }
            _ => Ok(Self { dtype, shape, encoded }),
        }
    }

    /// The type of the elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The extent of each axis.
    pub fn shape(&self) -> &[i64] {
        &self.shape
    }

    /// The number of bytes that the elements take.
    pub fn byte_count(&self) -> usize {
        byte_count(&self.shape, self.dtype).unwrap_or_default()
    }

    /// Decodes the elements: row-major, least significant byte first.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = BASE64.decode_to_vec(self.base64()).expect("checked when the tensor was read");
        bytes.drain(..header_size(self.shape.len()));
        bytes
    }

    pub(crate) fn base64(&self) -> &str {
        self.encoded.text()
    }

    pub(crate) fn tensor_type(&self) -> TensorType {
        TensorType { shape: self.shape.iter().map(|&extent| Dim::from(extent)).collect(), dtype: self.dtype }
    }

    /// The scalar, if the text has a literal for it.
    pub(crate) fn to_literal(&self) -> Option<Literal> {
        (self.shape.is_empty() && self.dtype.has_literals()).then(|| self.numbers(1)?.pop())?
    }

    /// The first `limit` elements, if they are ordinary integers or floats.
    pub(crate) fn numbers(&self, limit: usize) -> Option<Vec<Literal>> {
        let (dtype, start) = (self.dtype, header_size(self.shape.len()));
        if !(dtype.has_literals() || (dtype.is_integer() && dtype.bytes() <= 8 && dtype.lanes() == 1)) {
            return None;
        }
        let end = start + self.byte_count().min(limit.saturating_mul(dtype.bytes()));
        let unused_bits = 64 - 8 * dtype.bytes();
        let number = |bytes: &[u8]| match dtype.kind() {
            DTypeKind::Int => Literal::int((word(bytes) << unused_bits) as i64 >> unused_bits, dtype),
            DTypeKind::UInt => Literal::int(word(bytes) as i64, dtype),
            _ => Literal::float(Float::from_bits(float_format(dtype), word(bytes).into()).to_f64(), dtype),
        };
        Some(self.encoded.prefix(end)?[start..end].chunks(dtype.bytes()).map(number).collect())
    }
}

impl From<Literal> for Tensor {
    fn from(literal: Literal) -> Self {
        Self::new(&[], literal.dtype(), &literal.to_bytes()).expect("a literal has the bytes of one element")
    }
}
