//! The system's allocator, with huge pages for large blocks.
//!
//! A dump's IR is a few arrays of many megabytes. Faulting them in 4 KiB at a time is a seventh of
//! the time that `check` takes, and many systems give huge pages only to those who ask.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
const SMALLEST_ADVISED: usize = 4 << 20;

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// Linux starts a mapping at a huge page if it is a whole number of them, and the system's allocator maps
/// a large block with a small header.
#[inline]
fn padded(layout: Layout) -> Layout {
    match layout.size() {
        ..SMALLEST_ADVISED => layout,
        size => Layout::from_size_align((size + PAGE).next_multiple_of(HUGE_PAGE) - PAGE / 2, layout.align())
            .unwrap_or(layout),
    }
}

#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= SMALLEST_ADVISED && !block.is_null() {
        let page = block.map_addr(|address| address & !(PAGE - 1));
        // SAFETY: this advice changes how pages are backed, never what they hold, and a failure is harmless.
        unsafe { libc::madvise(page.cast(), size + block.addr() % PAGE, libc::MADV_HUGEPAGE) };
    }
    block
}

// SAFETY: every method hands its arguments to the system's allocator, and gives back its answer. A block
// always has its padded layout there, which is never smaller.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let layout = padded(layout);
        // SAFETY: the caller keeps the same contract.
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let layout = padded(layout);
        // SAFETY: the caller keeps the same contract.
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let size = Layout::from_size_align(size, layout.align()).map_or(size, |new| padded(new).size());
        // SAFETY: the caller keeps the same contract.
        advised(unsafe { System.realloc(block, padded(layout), size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, padded(layout)) }
    }
}
