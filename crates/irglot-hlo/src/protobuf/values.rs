//! Shapes and literals.

use std::fmt::Write;

use bytes::Bytes;
use irglot_shapes::Dim;

use super::decode::{Decoder, Result, fault};
use super::schema::{LayoutProto, LiteralProto, PrimitiveType, ShapeProto};
use super::wire::Wire;
use crate::attribute::Contents;
use crate::shape::{Array, Kind, Layout};
use crate::text::joined;
use crate::{ElementType, Literal, Shape};

/// What stands for the size of `?`, and for `*` in a tile.
const UNBOUNDED: i64 = i64::MIN;

impl PrimitiveType {
    fn element(self) -> Option<ElementType> {
        ElementType::ALL.iter().copied().find(|element| element.name().eq_ignore_ascii_case(self.0))
    }
}

impl ShapeProto {
    pub fn to_shape(&self) -> Result<Shape> {
        let members = self.tuple_shapes.iter().map(Self::to_shape).collect::<Result<Vec<_>>>()?;
        Ok(match (self.element_type.0, &members[..]) {
            ("TUPLE", _) => Shape::tuple(members),
            ("BUFFER", [contents]) => Shape::new(Kind::Buffer(contents.clone())),
            ("TOKEN", _) => Shape::token(),
            ("OPAQUE_TYPE", _) => Shape::new(Kind::Opaque),
            _ => self.to_array()?.into(),
        })
    }

    fn to_array(&self) -> Result<Array> {
        let invalid = |message: &str| fault(self.offset_in_file, message);
        let element = self.element_type.element().ok_or_else(|| invalid("this shape has no element type"))?;
        let is_dynamic = self.is_dynamic_dimension.iter().chain(std::iter::repeat(&false));
        let dim = |(&size, &is_dynamic): (&i64, &bool)| match size {
            UNBOUNDED => Ok(Dim::Unknown),
            _ if size < 0 => Err(invalid("a dimension of this shape is negative")),
            _ if is_dynamic => Ok(Dim::Bounded(size)),
            _ => Ok(Dim::Known(size)),
        };
        let dims: Vec<Dim> = self.dimensions.iter().zip(is_dynamic).map(dim).collect::<Result<_>>()?;
        let layout = self
            .layout
            .as_deref()
            .filter(|it| it.minor_to_major.len() == dims.len() || !it.minor_to_major.is_empty());
        if let Some(LayoutProto { minor_to_major, .. }) = layout
            && (minor_to_major.len() != dims.len()
                || irglot_shapes::distinct_axes("", minor_to_major, dims.len()).is_err())
        {
            return Err(invalid("this shape's layout does not name each dimension once"));
        }
        Ok(Array::new(element, dims, layout.map(LayoutProto::to_layout)))
    }
}

impl LayoutProto {
    fn to_layout(&self) -> Layout {
        let sizes =
            |sizes: &[i64]| sizes.iter().map(|&size| Some(size).filter(|&it| it != UNBOUNDED)).collect();
        let tiles: Vec<Vec<Option<i64>>> = self.tiles.iter().map(|tile| sizes(&tile.dimensions)).collect();
        let tail_alignment = Some(self.tail_padding_alignment_in_elements).filter(|&count| count > 1);
        let element_bits = Some(self.element_size_in_bits).filter(|&bits| bits > 0);
        let number =
            |letter, number: Option<i64>| number.filter(|&it| it != 0).map(|it| format!("{letter}({it})"));

        let mut details = String::from(if tiles.is_empty() { "" } else { "T" });
        for tile in &tiles {
            let sizes = tile.iter().map(|size| size.map_or("*".to_owned(), |size| size.to_string()));
            let _ = write!(details, "({})", joined(sizes, ","));
        }
        details.extend(number('L', tail_alignment));
        details.extend(self.index_primitive_type.element().map(|element| format!("#({element})")));
        details.extend(self.pointer_primitive_type.element().map(|element| format!("*({element})")));
        details.extend(number('E', element_bits));
        details.extend(number('S', Some(self.memory_space)));
        for (index, split) in self.split_configs.iter().enumerate() {
            let letters = if index == 0 { "SC" } else { "" };
            let _ = write!(details, "{letters}({}:{})", split.dimension, joined(&split.split_indices, ","));
        }
        details.extend(number('M', Some(self.dynamic_shape_metadata_prefix_bytes)));
        let (minor_to_major, memory_space) = (self.minor_to_major.clone(), self.memory_space);
        Layout { minor_to_major, tiles, memory_space, element_bits, tail_alignment, details, sparse: None }
    }
}

impl LiteralProto {
    pub fn into_literal(self) -> Result<Literal> {
        let (shape, offset) = (self.shape.to_shape()?, self.offset_in_file);
        if let Some(shapes) = shape.members() {
            let members =
                self.tuple_literals.into_iter().map(Self::into_literal).collect::<Result<Vec<_>>>()?;
            if !shapes
                .iter()
                .map(Shape::without_layouts)
                .eq(members.iter().map(|it| it.shape.without_layouts()))
            {
                return Err(fault(offset, format!("this literal's members do not make {}", shape.brief())));
            }
            return Ok(Literal { shape, contents: Contents::Members(members) });
        }
        match shape.element_type() {
            Some(element) => array_literal(shape, self.into_elements(element), offset),
            None => Ok(Literal { shape, contents: Contents::Elided }),
        }
    }

    fn into_elements(self, element: ElementType) -> Bytes {
        use ElementType::*;
        match element {
            Pred => self.preds.0.into(),
            S1 => self.s1s,
            S2 => self.s2s,
            S4 => self.s4s,
            S8 => self.s8s,
            S16 => self.s16s,
            S32 => self.s32s.0.into(),
            S64 => self.s64s.0.into(),
            U1 => self.u1s,
            U2 => self.u2s,
            U4 => self.u4s,
            U8 => self.u8s,
            U16 => self.u16s,
            U32 => self.u32s.0.into(),
            U64 => self.u64s.0.into(),
            F4E2M1FN => self.f4e2m1fns,
            F6E2M3FN => self.f6e2m3fns,
            F6E3M2FN => self.f6e3m2fns,
            F8E3M4 => self.f8e3m4s,
            F8E4M3 => self.f8e4m3s,
            F8E4M3B11FNUZ => self.f8e4m3b11fnuzs,
            F8E4M3FN => self.f8e4m3fns,
            F8E4M3FNUZ => self.f8e4m3fnuzs,
            F8E5M2 => self.f8e5m2s,
            F8E5M2FNUZ => self.f8e5m2fnuzs,
            F8E8M0FNU => self.f8e8m0fnus,
            BF16 => self.bf16s,
            F16 => self.f16s,
            F32 => self.f32s.bytes(),
            F64 => self.f64s.bytes(),
            C64 => self.c64s.bytes(),
            C128 => self.c128s.bytes(),
        }
    }
}

fn element_count(shape: &Shape) -> Option<usize> {
    irglot_shapes::element_count(shape.dims()?).ok()??.try_into().ok()
}

/// The literal of an array whose elements are in the order of its layout, each in whole bytes.
fn array_literal(shape: Shape, mut bytes: Bytes, offset: usize) -> Result<Literal> {
    let (Some(array), Some(count)) = (shape.as_array(), element_count(&shape)) else {
        return Err(fault(offset, format!("{} cannot have a literal", shape.brief())));
    };
    let (bits, size) = (array.element.bits(), array.element.bits().div_ceil(8) as usize);
    if bytes.is_empty() && count > 0 {
        return Ok(Literal { shape, contents: Contents::Elided });
    } else if count.checked_mul(size) != Some(bytes.len()) {
        let message = format!("this literal has {} bytes, which do not make {}", bytes.len(), shape.brief());
        return Err(fault(offset, message));
    }
    if bits < 8 && bytes.iter().any(|byte| byte >> bits != 0) {
        bytes = bytes.iter().map(|byte| byte & ((1 << bits) - 1)).collect();
    }
    if count > 0 && !array.minor_to_major().iter().rev().is_sorted() {
        bytes = in_row_major_order(array, &bytes, size);
    }
    Ok(Literal { shape, contents: Contents::Elements(bytes) })
}

fn in_row_major_order(array: &Array, bytes: &[u8], size: usize) -> Bytes {
    let sizes: Vec<usize> = array.dims.iter().map(|dim| dim.size().unwrap_or(1) as usize).collect();
    let (mut steps, mut step) = (vec![0; sizes.len()], size);
    for dim in array.minor_to_major() {
        steps[dim as usize] = step;
        step *= sizes[dim as usize];
    }
    let loops: Vec<(usize, usize)> =
        sizes.into_iter().zip(steps).rev().filter(|&(size, _)| size > 1).collect();
    let element = |index: usize| {
        let next = |(rest, at): (usize, usize), &(size, step): &(usize, usize)| {
            (rest / size, at + rest % size * step)
        };
        &bytes[loops.iter().fold((index, 0), next).1..][..size]
    };
    (0..bytes.len() / size).flat_map(element).copied().collect()
}

/// Reads the literals after an unoptimised snapshot's message.
pub(super) struct RawLiterals<'f> {
    pub file: &'f Bytes,
    pub offset: usize,
}

impl RawLiterals<'_> {
    fn take(&mut self, length: usize) -> Result<Bytes> {
        let (start, left) = (self.offset, self.file.len() - self.offset);
        if length > left {
            return Err(fault(
                start,
                format!("an argument needs {length} more bytes, but the file ends after {left}"),
            ));
        }
        self.offset += length;
        Ok(self.file.slice(start..self.offset))
    }

    /// literal ::= u64 shape array*
    pub fn literal(&mut self) -> Result<Literal> {
        let length = self.take(8)?.iter().rev().fold(0u64, |length, &byte| length << 8 | u64::from(byte));
        let start = self.offset;
        self.take(usize::try_from(length).unwrap_or(usize::MAX))?;
        let shape: ShapeProto = Decoder::new(Wire::new(self.file, start..self.offset)).root()?;
        self.contents(shape.to_shape()?)
    }

    /// array ::= i32* element*, with a size for each dimension if any is dynamic
    fn contents(&mut self, shape: Shape) -> Result<Literal> {
        if let Some(shapes) = shape.members() {
            let members = shapes.iter().map(|member| self.contents(member.clone())).collect::<Result<_>>()?;
            return Ok(Literal { shape, contents: Contents::Members(members) });
        }
        let Some(array) = shape.as_array() else { return Ok(Literal { shape, contents: Contents::Elided }) };
        if array.dims.iter().any(|dim| matches!(dim, Dim::Bounded(_))) {
            self.take(4 * array.rank())?;
        }
        let (start, count) = (self.offset, element_count(&shape).unwrap_or(0));
        let bytes = match array.element.bits() as usize {
            bits @ (1 | 2 | 4) => {
                let packed = self.take(count.div_ceil(8 / bits))?;
                (0..count).map(|index| packed[index / (8 / bits)] >> (index % (8 / bits) * bits)).collect()
            }
            bits => self.take(count.saturating_mul(bits.div_ceil(8)))?,
        };
        array_literal(shape, bytes, start)
    }
}
