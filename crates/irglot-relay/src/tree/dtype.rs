//! Element types, such as `float32` and `int8x4`.

use std::fmt;

/// The family of a [`DType`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DTypeKind {
    /// A signed integer.
    Int,
    /// An unsigned integer; `bool` is the one with one bit.
    UInt,
    /// An IEEE float.
    Float,
    /// An opaque pointer.
    Handle,
    /// A brain float.
    BFloat,
    /// An 8-bit float with four exponent bits.
    E4M3Float,
    /// An 8-bit float with five exponent bits.
    E5M2Float,
}

/// Each family's spelling, its width when the name gives none, and its code in a saved tensor.
const FAMILIES: [(DTypeKind, &str, u8, u8); 7] = [
    (DTypeKind::Int, "int", 32, 0),
    (DTypeKind::UInt, "uint", 32, 1),
    (DTypeKind::Float, "float", 32, 2),
    (DTypeKind::Handle, "handle", 64, 3),
    (DTypeKind::BFloat, "bfloat", 32, 4),
    (DTypeKind::E4M3Float, "e4m3_float", 8, 6),
    (DTypeKind::E5M2Float, "e5m2_float", 8, 7),
];

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DType {
    kind: DTypeKind,
    bits: u8,
    lanes: u16,
}

impl DType {
    /// `bool`
    pub const BOOL: Self = Self::new(DTypeKind::UInt, 1);
    /// `int32`
    pub const INT32: Self = Self::new(DTypeKind::Int, 32);
    /// `int64`
    pub const INT64: Self = Self::new(DTypeKind::Int, 64);
    /// `float32`
    pub const FLOAT32: Self = Self::new(DTypeKind::Float, 32);
    /// `float64`
    pub const FLOAT64: Self = Self::new(DTypeKind::Float, 64);
    pub(crate) const INT8: Self = Self::new(DTypeKind::Int, 8);
    pub(crate) const INT16: Self = Self::new(DTypeKind::Int, 16);
    pub(crate) const UINT8: Self = Self::new(DTypeKind::UInt, 8);
    pub(crate) const UINT16: Self = Self::new(DTypeKind::UInt, 16);
    pub(crate) const UINT64: Self = Self::new(DTypeKind::UInt, 64);
    pub(crate) const FLOAT16: Self = Self::new(DTypeKind::Float, 16);
    /// What an attribute holds when no type was chosen.
    pub(crate) const VOID: Self = Self { kind: DTypeKind::Handle, bits: 0, lanes: 0 };

    /// A type with one lane.
    pub const fn new(kind: DTypeKind, bits: u8) -> Self {
        Self { kind, bits, lanes: 1 }
    }

    /// Reads a name such as `float32`, `uint` or `int8x4`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "float32" => return Some(Self::FLOAT32),
            "bool" => return Some(Self::BOOL),
            "" | "void" => return Some(Self::VOID),
            _ => {}
        }
        let &(kind, prefix, usual_bits, _) = FAMILIES.iter().find(|family| name.starts_with(family.1))?;
        let sizes = &name[prefix.len()..];
        let (bits, lanes) = sizes.split_once('x').unwrap_or((sizes, "1"));
        if !bits.bytes().chain(lanes.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let bits = if bits.is_empty() { 0 } else { bits.parse().ok()? };
        Some(Self { kind, bits: if bits == 0 { usual_bits } else { bits }, lanes: lanes.parse().ok()? })
    }

    pub(crate) fn from_saved(code: u8, bits: u8, lanes: u16) -> Option<Self> {
        FAMILIES.iter().find(|family| family.3 == code).map(|family| Self { kind: family.0, bits, lanes })
    }

    pub(crate) fn saved_code(self) -> u8 {
        FAMILIES[self.kind as usize].3
    }

    /// The family.
    pub fn kind(self) -> DTypeKind {
        self.kind
    }

    /// The bits in one lane.
    pub fn bits(self) -> u8 {
        self.bits
    }

    /// The lanes of a vector type, else 1.
    pub fn lanes(self) -> u16 {
        self.lanes
    }

    /// The bytes that one element takes in a saved tensor.
    pub fn bytes(self) -> usize {
        (usize::from(self.bits) * usize::from(self.lanes)).div_ceil(8)
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self.kind, DTypeKind::Int | DTypeKind::UInt)
    }

    pub(crate) fn is_float(self) -> bool {
        !self.is_integer() && self.kind != DTypeKind::Handle
    }

    /// Whether the text has literals of this type.
    pub(crate) fn has_literals(self) -> bool {
        let sized =
            matches!(self.kind, DTypeKind::Int | DTypeKind::Float) && matches!(self.bits, 16 | 32 | 64);
        self == Self::BOOL || (sized && self.lanes == 1)
    }

    /// This type, or `fallback` if none was chosen.
    pub(crate) fn or(self, fallback: Self) -> Self {
        if self == Self::VOID { fallback } else { self }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BOOL => f.write_str("bool"),
            Self::VOID => f.write_str("void"),
            Self { kind: DTypeKind::Handle, .. } => f.write_str("handle"),
            Self { kind, bits, lanes: 1 } => write!(f, "{}{bits}", FAMILIES[kind as usize].1),
            Self { kind, bits, lanes } => write!(f, "{}{bits}x{lanes}", FAMILIES[kind as usize].1),
        }
    }
}
