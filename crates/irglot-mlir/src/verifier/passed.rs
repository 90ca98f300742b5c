//! Remembers which constraints a type or an attribute has met.

use std::cell::Cell;

const SLOTS: usize = 1 << 10;
const ODD: u64 = 0x9E37_79B9_7F4A_7C15;

/// Keeps the latest pair for each slot: the constraint's address, and a number that stands for what met it.
pub(crate) struct Passed(Box<[Cell<(usize, u64)>]>);

impl Passed {
    /// Unless `is_on`, it remembers nothing.
    pub fn new(is_on: bool) -> Self {
        Self(vec![Cell::new((0, 0)); if is_on { SLOTS } else { 0 }].into())
    }

    /// What `check` says of `constraint` and `subject`. The constraint must outlive this.
    #[inline]
    pub fn remember<T: ?Sized>(&self, constraint: &T, subject: u64, check: impl FnOnce() -> bool) -> bool {
        let pair = (std::ptr::from_ref(constraint).addr(), subject);
        let hash = (pair.0 as u64 ^ subject.rotate_left(20)).wrapping_mul(ODD);
        let Some(slot) = self.0.get((hash >> (64 - SLOTS.ilog2())) as usize) else { return check() };
        slot.get() == pair || {
            let has_passed = check();
            if has_passed {
                slot.set(pair);
            }
            has_passed
        }
    }
}
