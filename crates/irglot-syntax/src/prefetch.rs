//! A hint to the processor.

/// How far ahead to fetch, in bytes: about what is read in the time that memory takes to answer.
const DISTANCE: usize = 2048;

/// Starts to fetch what stands some way after `items[index]`, for a reader that goes through `items` roughly
/// in order. It has no other effect, whether or not anything is there.
#[inline(always)]
pub fn prefetch_ahead<T>(items: &[T], index: usize) {
    prefetch(items.as_ptr().wrapping_add(index).wrapping_byte_add(DISTANCE).cast());
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
fn prefetch(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and the instruction never faults, whatever the address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn prefetch(_: *const i8) {}
