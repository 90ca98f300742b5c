//! The floating-point formats, and how each lays out its bits.

/// A binary floating-point format. The names are MLIR's: `E` counts exponent bits, `M` mantissa
/// bits, and `FN`, `UZ` and `U` mean finite, unsigned zero and unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FloatFormat {
    F4E2M1FN,
    F6E2M3FN,
    F6E3M2FN,
    F8E3M4,
    F8E4M3,
    F8E4M3B11FNUZ,
    F8E4M3FN,
    F8E4M3FNUZ,
    F8E5M2,
    F8E5M2FNUZ,
    F8E8M0FNU,
    BF16,
    F16,
    TF32,
    F32,
    F64,
    F80,
    F128,
}

/// Which bit patterns are not numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Specials {
    /// The highest exponent holds the infinities and the NaNs.
    Ieee,
    /// No infinity; all ones is NaN.
    NanAllOnes,
    /// No infinity; the pattern of -0 is NaN.
    NanNegativeZero,
    /// Every pattern is a number.
    None,
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    name: &'static str,
    pub exponent_bits: u32,
    /// Without the leading one, which only `f80` stores.
    pub mantissa_bits: u32,
    pub bias: i32,
    pub specials: Specials,
}

impl FloatFormat {
    /// Every format.
    pub const ALL: &[FloatFormat] = &[
        Self::F32,
        Self::BF16,
        Self::F16,
        Self::F64,
        Self::F4E2M1FN,
        Self::F6E2M3FN,
        Self::F6E3M2FN,
        Self::F8E3M4,
        Self::F8E4M3,
        Self::F8E4M3B11FNUZ,
        Self::F8E4M3FN,
        Self::F8E4M3FNUZ,
        Self::F8E5M2,
        Self::F8E5M2FNUZ,
        Self::F8E8M0FNU,
        Self::TF32,
        Self::F80,
        Self::F128,
    ];

    pub(super) fn layout(self) -> Layout {
        use Specials::{Ieee, NanAllOnes, NanNegativeZero};
        let (name, exponent_bits, mantissa_bits, bias, specials) = match self {
            Self::F4E2M1FN => ("f4E2M1FN", 2, 1, 1, Specials::None),
            Self::F6E2M3FN => ("f6E2M3FN", 2, 3, 1, Specials::None),
            Self::F6E3M2FN => ("f6E3M2FN", 3, 2, 3, Specials::None),
            Self::F8E3M4 => ("f8E3M4", 3, 4, 3, Ieee),
            Self::F8E4M3 => ("f8E4M3", 4, 3, 7, Ieee),
            Self::F8E4M3B11FNUZ => ("f8E4M3B11FNUZ", 4, 3, 11, NanNegativeZero),
            Self::F8E4M3FN => ("f8E4M3FN", 4, 3, 7, NanAllOnes),
            Self::F8E4M3FNUZ => ("f8E4M3FNUZ", 4, 3, 8, NanNegativeZero),
            Self::F8E5M2 => ("f8E5M2", 5, 2, 15, Ieee),
            Self::F8E5M2FNUZ => ("f8E5M2FNUZ", 5, 2, 16, NanNegativeZero),
            Self::F8E8M0FNU => ("f8E8M0FNU", 8, 0, 127, NanAllOnes),
            Self::BF16 => ("bf16", 8, 7, 127, Ieee),
            Self::F16 => ("f16", 5, 10, 15, Ieee),
            Self::TF32 => ("tf32", 8, 10, 127, Ieee),
            Self::F32 => ("f32", 8, 23, 127, Ieee),
            Self::F64 => ("f64", 11, 52, 1023, Ieee),
            Self::F80 => ("f80", 15, 63, 16383, Ieee),
            Self::F128 => ("f128", 15, 112, 16383, Ieee),
        };
        Layout { name, exponent_bits, mantissa_bits, bias, specials }
    }

    /// The format that MLIR spells `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name() == name)
    }

    /// MLIR's spelling, such as `bf16` or `f8E4M3FN`.
    pub fn name(self) -> &'static str {
        self.layout().name
    }

    /// The number of bits in a value.
    pub fn width(self) -> u32 {
        let layout = self.layout();
        let stored_one = u32::from(self == Self::F80);
        u32::from(self.has_sign()) + layout.exponent_bits + stored_one + layout.mantissa_bits
    }

    /// The number of exponent bits.
    pub fn exponent_bits(self) -> u32 {
        self.layout().exponent_bits
    }

    /// The number of significant bits, with the leading one.
    pub fn precision(self) -> u32 {
        self.layout().mantissa_bits + 1
    }

    /// Whether values can be negative. The one format without a sign has no zero either.
    pub fn has_sign(self) -> bool {
        self != Self::F8E8M0FNU
    }

    /// Whether the format has infinities.
    pub fn has_infinity(self) -> bool {
        self.layout().specials == Specials::Ieee
    }

    /// Whether the format has a NaN.
    pub fn has_nan(self) -> bool {
        self.layout().specials != Specials::None
    }
}
