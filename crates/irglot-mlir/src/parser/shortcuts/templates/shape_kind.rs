//! What shaped types have in common that differ only in their sizes.

use std::num::NonZeroU32;

use irglot_ir::{Type, TypeKind};

/// A type's keyword, rank and element, and whether it has no more than these and its sizes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::parser::shortcuts) struct ShapeKind(NonZeroU32);

const RANK_BITS: u32 = 5;
const ELEMENT_BITS: u32 = 24;

impl ShapeKind {
    /// Only a ranked tensor, memref or vector of known scalars has one.
    pub fn of(ty: Type<'_>) -> Option<Self> {
        let (kind, shape, element) = match ty.kind() {
            TypeKind::Tensor { shape: Some(shape), element, .. } => (1, shape, element),
            TypeKind::MemRef { shape: Some(shape), element, .. } => (2, shape, element),
            TypeKind::Vector { shape, element, .. } => (3, shape, element),
            _ => return None,
        };
        let fits = shape.len() >> RANK_BITS == 0 && element.index() >> ELEMENT_BITS == 0;
        // A shaped element could be taken for another hole of a pattern.
        if !fits || ty.context().ty(*element).is_shaped() || ty.has_unknown_part() {
            return None;
        }
        let is_bare = ty.layout().or(ty.memory_space()).or(ty.encoding()).is_none() && !ty.is_scalable();
        let parts = (element.index() as u32) << RANK_BITS | shape.len() as u32;
        NonZeroU32::new(parts << 3 | u32::from(is_bare) << 2 | kind).map(Self)
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; 4] {
        self.0.get().to_le_bytes()
    }
}
