//! A hint to the processor.

/// How far ahead to fetch, in bytes: about what is read in the time that memory takes to answer.
const DISTANCE: usize = 2048;

/// Starts to fetch what stands some way after `items[index]`, for a reader that goes through `items` roughly
/// in order. It has no other effect, whether or not anything is there.
#[inline(always)]
pub fn prefetch_ahead<T>(items: &[T], index: usize) {
    fetch(items.as_ptr().wrapping_add(index).wrapping_byte_add(DISTANCE).cast());
}

/// Starts to fetch an item that will soon be read. It has no other effect.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    fetch(std::ptr::from_ref(item).cast());
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
fn fetch(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and the instruction never faults, whatever the address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn fetch(_: *const i8) {}

/// As [`prefetch`], for an item that will be changed, which another core must then give up.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch_to_write<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the instruction changes nothing and never faults. A processor that lacks it passes over it.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) std::ptr::from_ref(item), options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(target_arch = "x86_64"))]
    prefetch(item);
}
