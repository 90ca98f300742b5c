//! The values of constants.

use std::fmt::{self, Display};

use bytes::Bytes;
use irglot_syntax::{Float, FloatFormat, limits, with_stack};

use crate::Shape;
use crate::element::Class;
use crate::shape::Array;
use crate::text::{general, joined};

/// A constant's value. It displays as between the parentheses of `constant(…)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    pub(crate) shape: Shape,
    pub(crate) contents: Contents,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    /// `{...}`
    Elided,
    /// Every element, in row-major order.
    Elements(Bytes),
    /// The first element; the others are 0. This is how XLA reads `f32[8] constant(1)`.
    First(Vec<u8>),
    Members(Vec<Literal>),
    /// The coordinates of some elements, and those elements.
    Sparse(Vec<Vec<i64>>, Vec<u8>),
}

impl Literal {
    /// The shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Whether the text left the value out, as `{...}`.
    pub fn is_elided(&self) -> bool {
        self.contents == Contents::Elided
    }

    /// The members of a tuple.
    pub fn members(&self) -> &[Literal] {
        match &self.contents {
            Contents::Members(members) => members,
            _ => &[],
        }
    }

    /// It as a constant of the shared IR: a dense attribute, or an array of those for a tuple.
    pub fn to_attr<'c>(&self, context: &'c irglot_ir::Context) -> irglot_ir::Attr<'c> {
        crate::lower::constant(context, self)
    }

    /// The bytes of a dense array's element at a row-major `index`: little end first, real part first.
    pub fn element_bytes(&self, index: usize) -> Option<&[u8]> {
        let size = self.shape.element_type()?.bits().div_ceil(8) as usize;
        match &self.contents {
            Contents::Elements(bytes) => bytes.chunks(size).nth(index),
            Contents::First(bytes) if index == 0 => Some(bytes),
            Contents::First(_) if (index as u64) < self.element_count() as u64 => Some(&[0; 16][..size]),
            _ => None,
        }
    }

    /// The element of a dense, real array at a row-major `index`, rounded to a double.
    pub fn element(&self, index: usize) -> Option<f64> {
        let bits = word(self.element_bytes(index)?);
        match self.shape.element_type()?.class() {
            Class::Pred | Class::Unsigned(_) => Some(bits as f64),
            Class::Signed(width) => Some(sign_extended(bits, width) as f64),
            Class::Float(format) => Some(Float::from_bits(format, bits.into()).to_f64()),
            Class::Complex(_) => None,
        }
    }

    pub(crate) fn element_count(&self) -> i64 {
        irglot_shapes::element_count(self.shape.dims().unwrap_or_default()).ok().flatten().unwrap_or(i64::MAX)
    }

    /// Whether XLA would print `{...}` for it.
    pub(crate) fn is_large(&self) -> bool {
        const MOST_SHOWN: i64 = 10;
        let is_sparse = matches!(self.contents, Contents::Sparse(..));
        self.shape.as_array().is_none() || (self.element_count() > MOST_SHOWN && !is_sparse)
    }

    /// The form of a `literal=` attribute, with a shape before each array.
    pub(crate) fn with_shapes(&self) -> impl Display {
        fmt::from_fn(move |f| self.write(f, true))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, with_shapes: bool) -> fmt::Result {
        if let Contents::Members(members) = &self.contents {
            let members = members.iter().map(|member| fmt::from_fn(move |f| member.write(f, with_shapes)));
            return with_stack(|| write!(f, "( {} )", joined(members, ", ")));
        }
        if with_shapes {
            write!(f, "{} ", self.shape)?;
        }
        let Some(array) = self.shape.as_array().filter(|_| !self.is_elided()) else {
            return f.write_str("{...}");
        };
        let class = array.element.class();
        match &self.contents {
            Contents::Sparse(coordinates, bytes) => {
                let elements = bytes.chunks(array.element.bits().div_ceil(8) as usize);
                let entry = |(at, bytes): (&Vec<i64>, _)| {
                    format!("[{}]: {}", joined(at, ", "), element(class, bytes))
                };
                write!(f, "{{{}}}", joined(coordinates.iter().zip(elements).map(entry), ", "))
            }
            Contents::First(bytes) if self.element_count() > limits::EXPANSION as i64 => {
                element(class, bytes).fmt(f)
            }
            Contents::Elements(bytes) if array.dims.is_empty() && class == Class::Pred => {
                (bytes[0] != 0).fmt(f)
            }
            _ => self.write_rows(f, array, (0, 0), &mut 0),
        }
    }

    /// Writes the part of the array below dimension `depth`, which is at `position` in its row, starting at element `next`.
    fn write_rows(
        &self,
        f: &mut fmt::Formatter<'_>,
        array: &Array,
        (depth, position): (usize, i64),
        next: &mut usize,
    ) -> fmt::Result {
        let Some(size) = array.dims.get(depth).and_then(|dim| dim.size()) else {
            *next += 1;
            return element(array.element.class(), self.element_bytes(*next - 1).unwrap_or_default()).fmt(f);
        };
        let is_last = depth + 1 == array.rank();
        let space = if array.rank() == 1 || (is_last && size <= 1) { "" } else { " " };
        write!(f, "{{{space}")?;
        if array.rank() > 3 && depth > 0 && !is_last {
            write!(f, "/*i{}={position}*/{}", depth - 1, if size == 0 { "" } else { " " })?;
        }
        for index in 0..size {
            f.write_str(if index == 0 { "" } else { ", " })?;

            with_stack(|| self.write_rows(f, array, (depth + 1, index), next))?;
        }
        write!(f, "{space}}}")
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

fn sign_extended(bits: u64, width: u32) -> i64 {
    (bits as i64) << (64 - width) >> (64 - width)
}

fn element(class: Class, bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| match class {
        Class::Pred | Class::Unsigned(_) => word(bytes).fmt(f),
        Class::Signed(width) => sign_extended(word(bytes), width).fmt(f),
        Class::Float(format) => f.write_str(&float(format, word(bytes))),
        Class::Complex(format) => {
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            write!(f, "({}, {})", float(format, word(real)), float(format, word(imaginary)))
        }
    })
}

/// The digits that tell all values of the format apart. `f32` and `f64` try fewer first.
fn float(format: FloatFormat, bits: u64) -> String {
    let value = Float::from_bits(format, bits.into()).to_f64();
    if value.is_nan() {
        let sign = if format.has_sign() && bits >> (format.width() - 1) == 1 { "-" } else { "" };
        let quiet = 1u64 << (format.precision() - 1) >> 1;
        let payload = bits & (2 * quiet).wrapping_sub(1);
        let is_usual = !format.has_infinity() || payload == quiet;
        return if is_usual { format!("{sign}nan") } else { format!("{sign}nan({payload:#x})") };
    }
    let short = match format {
        FloatFormat::F32 => Some(general(value, 6)).filter(|text| text.parse() == Ok(value as f32)),
        FloatFormat::F64 => Some(general(value, 15)).filter(|text| text.parse() == Ok(value)),
        _ => None,
    };
    let digits = (f64::from(format.precision()) * std::f64::consts::LOG10_2).ceil() as usize + 1;
    short.unwrap_or_else(|| general(value, digits))
}
