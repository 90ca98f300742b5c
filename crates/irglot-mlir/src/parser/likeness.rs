//! What shaped types have in common that differ only in their sizes.

use std::num::NonZeroU32;

use irglot_ir::{Type, TypeKind};

/// A type's kind, rank and element, and whether it is ordinary.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Likeness(NonZeroU32);

const ORDINARY: u32 = 1 << 2;
const RANK_BITS: u32 = 5;
const ELEMENT_BITS: u32 = 24;

impl Likeness {
    /// Only a ranked tensor, memref or vector of known scalars has one.
    pub fn of(ty: Type<'_>) -> Option<Self> {
        let (kind, shape, element, is_bare) = match ty.kind() {
            TypeKind::Tensor { shape: Some(shape), element, encoding } => {
                (1, shape, element, encoding.is_none())
            }
            TypeKind::MemRef { shape: Some(shape), element, layout, memory_space } => {
                (2, shape, element, layout.or(*memory_space).is_none())
            }
            TypeKind::Vector { shape, element, scalable } => (3, shape, element, !scalable.contains(&true)),
            _ => return None,
        };
        let fits = shape.len() >> RANK_BITS == 0 && element.index() >> ELEMENT_BITS == 0;
        // A shaped element could be taken for another hole of a pattern.
        if !fits || ty.context().ty(*element).is_shaped() || ty.has_unknown_part() {
            return None;
        }
        let ordinary = if is_bare && shape.iter().all(|&size| size > 0) { ORDINARY } else { 0 };
        let parts = (element.index() as u32) << RANK_BITS | shape.len() as u32;
        NonZeroU32::new(parts << 3 | ordinary | kind).map(Self)
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; 4] {
        self.0.get().to_le_bytes()
    }
}
