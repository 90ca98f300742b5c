//! Finds the attribute of a small integer without hashing. Most numbers are small, such as lines and sizes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::context::Common;
use crate::{AttrId, TypeId};

const VALUES: usize = 1 << 12;

/// By common type and by value, an attribute's index or 0.
#[derive(Default)]
pub(crate) struct SmallIntegers([OnceLock<Box<[AtomicU32; VALUES]>>; Common::KINDS.len()]);

impl SmallIntegers {
    /// The attribute with this value and type, which `intern` gives unless it is small and was asked for before.
    #[inline(always)]
    pub fn get_or(&self, value: Option<i64>, ty: TypeId, intern: impl FnOnce() -> AttrId) -> AttrId {
        let known = self.0.get(ty.index()).and_then(|of_type| {
            let of_type = of_type.get_or_init(|| Box::new([const { AtomicU32::new(0) }; _]));
            of_type.get(usize::try_from(value?).ok()?)
        });
        if let Some(index @ 1..) = known.map(|known| known.load(Ordering::Acquire)) {
            return AttrId::from_index(index as usize);
        }
        let id = intern();
        if let Some(known) = known {
            known.store(id.index() as u32, Ordering::Release);
        }
        id
    }
}
