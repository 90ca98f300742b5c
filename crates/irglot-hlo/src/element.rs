//! The types of an array's elements.

use std::fmt;

use irglot_syntax::FloatFormat;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Pred,
    Signed(u32),
    Unsigned(u32),
    Float(FloatFormat),
    Complex(FloatFormat),
}

macro_rules! element_types {
    ($($variant:ident = $name:literal, $class:expr;)*) => {
        /// The type of an array's elements.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ElementType {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl ElementType {
            /// Every element type.
            pub const ALL: &[ElementType] = &[$(Self::$variant),*];

            /// The type that HLO spells `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// HLO's spelling, such as `f32`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn class(self) -> Class {
                use Class::*;
                match self {
                    $(Self::$variant => $class,)*
                }
            }
        }
    };
}

element_types! {
    Pred = "pred", Pred;
    S1 = "s1", Signed(1);
    S2 = "s2", Signed(2);
    S4 = "s4", Signed(4);
    S8 = "s8", Signed(8);
    S16 = "s16", Signed(16);
    S32 = "s32", Signed(32);
    S64 = "s64", Signed(64);
    U1 = "u1", Unsigned(1);
    U2 = "u2", Unsigned(2);
    U4 = "u4", Unsigned(4);
    U8 = "u8", Unsigned(8);
    U16 = "u16", Unsigned(16);
    U32 = "u32", Unsigned(32);
    U64 = "u64", Unsigned(64);
    F4E2M1FN = "f4e2m1fn", Float(FloatFormat::F4E2M1FN);
    F6E2M3FN = "f6e2m3fn", Float(FloatFormat::F6E2M3FN);
    F6E3M2FN = "f6e3m2fn", Float(FloatFormat::F6E3M2FN);
    F8E3M4 = "f8e3m4", Float(FloatFormat::F8E3M4);
    F8E4M3 = "f8e4m3", Float(FloatFormat::F8E4M3);
    F8E4M3B11FNUZ = "f8e4m3b11fnuz", Float(FloatFormat::F8E4M3B11FNUZ);
    F8E4M3FN = "f8e4m3fn", Float(FloatFormat::F8E4M3FN);
    F8E4M3FNUZ = "f8e4m3fnuz", Float(FloatFormat::F8E4M3FNUZ);
    F8E5M2 = "f8e5m2", Float(FloatFormat::F8E5M2);
    F8E5M2FNUZ = "f8e5m2fnuz", Float(FloatFormat::F8E5M2FNUZ);
    F8E8M0FNU = "f8e8m0fnu", Float(FloatFormat::F8E8M0FNU);
    BF16 = "bf16", Float(FloatFormat::BF16);
    F16 = "f16", Float(FloatFormat::F16);
    F32 = "f32", Float(FloatFormat::F32);
    F64 = "f64", Float(FloatFormat::F64);
    C64 = "c64", Complex(FloatFormat::F32);
    C128 = "c128", Complex(FloatFormat::F64);
}

impl ElementType {
    /// The number of bits in one element, without padding.
    pub fn bits(self) -> u32 {
        match self.class() {
            Class::Pred => 1,
            Class::Signed(bits) | Class::Unsigned(bits) => bits,
            Class::Float(format) => format.width(),
            Class::Complex(part) => 2 * part.width(),
        }
    }

    /// Whether it is a signed or unsigned integer, which `pred` is not.
    pub fn is_integer(self) -> bool {
        matches!(self.class(), Class::Signed(_) | Class::Unsigned(_))
    }

    /// Whether it is a signed integer.
    pub fn is_signed(self) -> bool {
        matches!(self.class(), Class::Signed(_))
    }

    /// Whether it is a real floating-point type.
    pub fn is_float(self) -> bool {
        matches!(self.class(), Class::Float(_))
    }

    /// Whether it is a complex type.
    pub fn is_complex(self) -> bool {
        matches!(self.class(), Class::Complex(_))
    }

    /// The type of a complex number's parts; any other type is its own.
    pub(crate) fn real_part(self) -> Self {
        match self {
            Self::C64 => Self::F32,
            Self::C128 => Self::F64,
            _ => self,
        }
    }

    /// The complex type with parts of this type.
    pub(crate) fn complex(self) -> Option<Self> {
        [Self::C64, Self::C128].into_iter().find(|complex| complex.real_part() == self)
    }

    /// Equal but for floating-point precision, which XLA lets its passes mix.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self == other || (self.is_float() && other.is_float())
    }

    /// The one of the two that holds more.
    pub(crate) fn wider(self, other: Self) -> Self {
        let rank = |element: Self| match element.class() {
            Class::Complex(format) => (2, format.exponent_bits(), element.bits(), true),
            Class::Float(format) => (1, format.exponent_bits(), element.bits(), true),
            _ => (0, 0, element.bits(), element.is_signed()),
        };
        if rank(other) > rank(self) { other } else { self }
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
