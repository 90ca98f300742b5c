//! A list that threads add to through `&self`, and whose members never move.

#![allow(unsafe_code)]

use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, Ordering};

/// The first members are in small pages, so that a small file costs little.
const SMALL_PAGE: usize = 1 << 8;
const SMALL_PAGES: usize = 1 << 7;
const IN_SMALL_PAGES: usize = SMALL_PAGE * SMALL_PAGES;

/// The others are in pages that an allocator can back with huge ones. There are enough for every index of 31 bits.
const LARGE_PAGE: usize = 1 << 18;
const LARGE_PAGES: usize = (1 << 31) / LARGE_PAGE;

/// How many runs of a small page's size the directory has.
const LISTED: usize = 1 << 11;

const LARGEST_BATCH: usize = 64;

/// How many lists that were made in a row a thread can add to in turn, and keep its batch of each.
const BATCHES_KEPT: u64 = 4;

/// The bit of a slot's state that says that it has its member. The others are the member's summary.
const IS_SET: u64 = 1 << 63;

/// As a `OnceLock`, but one word holds both the state and the summary, and setting it locks nothing. On debug info
/// that spares a seventh of the list's memory, and two atomic exchanges for each member.
#[repr(C)]
struct Slot<T> {
    state: AtomicU64,
    member: UnsafeCell<MaybeUninit<T>>,
}

// SAFETY: one thread writes the member, once, and others get references to it only after that.
unsafe impl<T: Send + Sync> Sync for Slot<T> {}

// A member is either whole or absent, whatever panics.
impl<T: std::panic::RefUnwindSafe> std::panic::RefUnwindSafe for Slot<T> {}

struct Page<T> {
    slots: Box<[Slot<T>]>,
    hashes: Box<[AtomicU32]>,
}

impl<T> Page<T> {
    /// Memory that is asked for as zeros is not touched before it is used.
    fn new(size: usize) -> Self {
        let (slots, hashes) = (Box::new_zeroed_slice(size), Box::new_zeroed_slice(size));
        // SAFETY: zeros are a valid atomic number, and so a valid slot without a member.
        unsafe { Self { slots: slots.assume_init(), hashes: hashes.assume_init() } }
    }
}

/// The indexes that one thread may give to new members of the list `serial`.
#[derive(Clone, Copy)]
struct Batch {
    serial: u64,
    next: usize,
    end: usize,
    size: usize,
}

thread_local! {
    static BATCHES: [Cell<Batch>; BATCHES_KEPT as usize] =
        const { [const { Cell::new(Batch { serial: 0, next: 0, end: 0, size: 0 }) }; _] };
}

#[repr(align(128))]
struct OwnCacheLine<T>(T);

/// Each thread takes its indexes in batches, so there may be gaps between them.
pub(crate) struct Members<T> {
    small: Box<[OnceLock<Page<T>>; SMALL_PAGES]>,
    large: OnceLock<Box<[OnceLock<Page<T>>]>>,
    /// Null, or where each run of slots is in its page. Nearly every question about a type or an attribute reads
    /// a slot, and this finds one in less than half the instructions.
    directory: Box<[AtomicPtr<[Slot<T>; SMALL_PAGE]>; LISTED]>,
    /// Above zero, and no other list in this process has it.
    serial: u64,
    /// How many indexes have been handed to threads.
    reserved: OwnCacheLine<AtomicUsize>,
}

impl<T> Default for Members<T> {
    fn default() -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        Self {
            small: Box::new([const { OnceLock::new() }; _]),
            large: OnceLock::new(),
            directory: Box::new([const { AtomicPtr::new(std::ptr::null_mut()) }; _]),
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            reserved: OwnCacheLine(AtomicUsize::new(0)),
        }
    }
}

/// Looks only at the slots that were handed out, as the others may never have been touched.
impl<T> Drop for Members<T> {
    fn drop(&mut self) {
        for slot in (0..self.bound()).map(|index| self.slot(index)) {
            if slot.state.load(Ordering::Acquire) & IS_SET != 0 {
                // SAFETY: the bit is set only once the member is written, and no reference to it outlives the list.
                unsafe { (*slot.member.get()).assume_init_drop() }
            }
        }
    }
}

impl<T> Members<T> {
    /// The page that has this index, and the position in it.
    #[inline]
    fn place(&self, index: usize) -> (&Page<T>, usize) {
        let Some(past) = index.checked_sub(IN_SMALL_PAGES) else {
            return (
                self.small[index / SMALL_PAGE].get_or_init(|| Page::new(SMALL_PAGE)),
                index % SMALL_PAGE,
            );
        };
        let pages = self.large.get_or_init(|| (0..LARGE_PAGES).map(|_| OnceLock::new()).collect());
        (pages[past / LARGE_PAGE].get_or_init(|| Page::new(LARGE_PAGE)), past % LARGE_PAGE)
    }

    #[inline(always)]
    fn slot(&self, index: usize) -> &Slot<T> {
        let listed = self.directory.get(index / SMALL_PAGE).map(|run| run.load(Ordering::Acquire));
        // SAFETY: the directory has only pointers from shared references into pages, which stay until it is dropped.
        let run = listed.and_then(|run| unsafe { run.as_ref() });
        &run.unwrap_or_else(|| self.unlisted_run(index))[index % SMALL_PAGE]
    }

    #[cold]
    #[inline(never)]
    fn unlisted_run(&self, index: usize) -> &[Slot<T>; SMALL_PAGE] {
        let (page, position) = self.place(index);
        let run = &page.slots.as_chunks().0[position / SMALL_PAGE];
        if let Some(listed) = self.directory.get(index / SMALL_PAGE) {
            listed.store(std::ptr::from_ref(run).cast_mut(), Ordering::Release);
        }
        run
    }

    /// Every index so far is below this.
    pub fn bound(&self) -> usize {
        self.reserved.0.load(Ordering::Relaxed)
    }

    /// Adds a member, with its hash and 63 bits that sum it up. Gives its index too.
    #[inline(always)]
    pub fn push(&self, hash: u32, summary: u64, member: T) -> (usize, &T) {
        let index = self.new_index();
        let (page, position) = self.place(index);
        let slot = &page.slots[position];
        page.hashes[position].store(hash, Ordering::Relaxed);
        // SAFETY: no index is handed out twice, and nothing reads the member before the bit below is set.
        let member: &T = unsafe { (*slot.member.get()).write(member) };
        slot.state.store(summary | IS_SET, Ordering::Release);
        (index, member)
    }

    #[inline(always)]
    fn new_index(&self) -> usize {
        BATCHES.with(|batches| {
            let own = &batches[(self.serial % BATCHES_KEPT) as usize];
            let batch = match own.get() {
                batch if batch.serial != self.serial => self.new_batch(1),
                // As batches start small, a thread that changes between contexts leaves few indexes unused.
                batch if batch.next == batch.end => self.new_batch(LARGEST_BATCH.min(2 * batch.size)),
                batch => batch,
            };
            own.set(Batch { next: batch.next + 1, ..batch });
            batch.next
        })
    }

    #[cold]
    fn new_batch(&self, size: usize) -> Batch {
        let next = self.reserved.0.fetch_add(size, Ordering::Relaxed);
        Batch { serial: self.serial, next, end: next + size, size }
    }

    /// The member with this index, and its summary.
    #[inline(always)]
    pub fn get(&self, index: usize) -> (&T, u64) {
        let slot = self.slot(index);
        let state = slot.state.load(Ordering::Acquire);
        if state & IS_SET == 0 {
            absent()
        }
        // SAFETY: the bit is set only once the member is written, which it never is again.
        (unsafe { (*slot.member.get()).assume_init_ref() }, state ^ IS_SET)
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        irglot_syntax::prefetch(self.slot(index));
    }

    #[inline]
    pub fn hash(&self, index: usize) -> u32 {
        let (page, position) = self.place(index);
        page.hashes[position].load(Ordering::Relaxed)
    }
}

#[cold]
#[inline(never)]
fn absent() -> ! {
    panic!("an id is used only with its own context")
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn members_keep_their_indexes_in_pages_of_both_sizes() {
        let (members, count) = (Members::default(), IN_SMALL_PAGES + 2 * LARGE_PAGE);
        assert!((0..count).all(|at| members.push(at as u32 + 1, 2 * at as u64, 3 * at) == (at, &(3 * at))));
        assert!((0..count).all(|at| members.get(at) == (&(3 * at), 2 * at as u64)));
        assert!((0..count).all(|at| members.hash(at) == at as u32 + 1));
    }

    #[test]
    fn each_member_is_dropped_once() {
        let (members, shared) = (Members::default(), Rc::new(()));
        (0..300).for_each(|_| _ = members.push(0, 0, Rc::clone(&shared)));
        assert_eq!(Rc::strong_count(&shared), 301);
        drop(members);
        assert_eq!(Rc::strong_count(&shared), 1);
    }

    #[test]
    #[should_panic(expected = "its own context")]
    fn an_index_without_a_member_is_refused() {
        let members = Members::default();
        members.push(0, 0, String::new());
        members.get(1);
    }
}
