//! Remembers which constraints a type or an attribute has met.

use std::cell::Cell;

const SLOTS: usize = 1 << 11;

/// Keeps the latest pair for each slot: the constraint's address, and the index of what met it.
pub(crate) struct Passed(Box<[Cell<(usize, usize)>]>);

impl Default for Passed {
    fn default() -> Self {
        Self(vec![Cell::new((0, 0)); SLOTS].into())
    }
}

impl Passed {
    /// What `check` says of `constraint` and `subject`. The constraint must outlive this.
    #[inline]
    pub fn remember<T>(&self, constraint: &T, subject: usize, check: impl FnOnce() -> bool) -> bool {
        let pair = (std::ptr::from_ref(constraint).addr(), subject);
        let slot = &self.0[((pair.0 >> 3) + subject.wrapping_mul(97)) % SLOTS];
        slot.get() == pair || {
            let has_passed = check();
            if has_passed {
                slot.set(pair);
            }
            has_passed
        }
    }
}
