//! A set that numbers its members, and never moves or drops them.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use crate::members::Members;

/// Interns through `&self`, so a reference to one member can be held while another is added.
///
/// Threads do not slow each other down: finding a member writes nothing, and adding one takes no lock. Each thread
/// takes its indexes in batches, so there may be gaps between them.
pub(crate) struct Interner<T> {
    members: Members<T>,
    /// Each is larger than the one before. An outgrown one stays, as a thread may be reading it.
    tables: [OnceLock<Table>; GENERATIONS],
    newest: AtomicUsize,
    serial: u64,
    /// How many indexes have been handed to threads.
    reserved: OwnCacheLine<AtomicUsize>,
    /// Held while a table is replaced.
    growth: Mutex<()>,
}

/// How many interners with consecutive serial numbers a thread can add to in turn, and keep its batch of each.
pub(crate) const BATCHES_KEPT: u64 = 4;

const FIRST_SIZE: usize = 1 << 8;
/// A smaller table grows fourfold, and a larger one twofold.
const LARGE_SIZE: usize = 1 << 16;
const GENERATIONS: usize = 20;
const LARGEST_BATCH: usize = 64;

/// A slot that stays free, as its table is being replaced.
const SEALED: u32 = 1 << 31;

#[repr(align(128))]
struct OwnCacheLine<T>(T);

/// The indexes that one thread may give to new members of the interner `serial`.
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

/// An open-addressed table. A slot is 0, or has a member's index plus one in as many bits as a position
/// has, and the rest of its hash above them. Lookups mostly wait for memory, so slots are narrow.
struct Table(Box<[AtomicU32]>);

impl Table {
    fn new(size: usize) -> Self {
        Self((0..size).map(|_| AtomicU32::new(0)).collect())
    }

    #[inline]
    fn mask(&self) -> u32 {
        (self.0.len() - 1) as u32
    }

    #[inline]
    fn entry(&self, hash: u32, index: usize) -> u32 {
        hash & !self.mask() | (index as u32 + 1)
    }

    #[inline]
    fn index_in(&self, entry: u32) -> Option<usize> {
        ((entry & self.mask()) as usize).checked_sub(1)
    }

    /// The index of the member that `is_wanted` accepts, or else the free slot where it belongs.
    #[inline]
    fn find(&self, hash: u32, is_wanted: impl Fn(usize) -> bool) -> Result<usize, &AtomicU32> {
        let (mut position, mask) = (hash, self.mask());
        loop {
            let slot = &self.0[(position & mask) as usize];
            let entry = slot.load(Ordering::Acquire);
            let Some(index) = self.index_in(entry) else { return Err(slot) };
            if entry ^ hash <= mask && is_wanted(index) {
                return Ok(index);
            }
            position = position.wrapping_add(1);
        }
    }

    /// Lets no more be added, and gives the indexes of all members.
    fn seal(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|slot| {
            let seal_if_free = |entry| (entry == 0).then_some(SEALED);
            self.index_in(slot.fetch_update(Ordering::AcqRel, Ordering::Acquire, seal_if_free).err()?)
        })
    }
}

impl<T> Interner<T> {
    /// An empty one. No other in this process may have `serial`, which is not 0.
    pub fn new(serial: u64) -> Self {
        Self {
            members: Members::default(),
            tables: [const { OnceLock::new() }; _],
            newest: AtomicUsize::new(0),
            serial,
            reserved: OwnCacheLine(AtomicUsize::new(0)),
            growth: Mutex::default(),
        }
    }

    #[inline]
    fn table(&self) -> &Table {
        self.tables[self.newest.load(Ordering::Acquire)].get_or_init(|| Table::new(FIRST_SIZE))
    }

    /// The index of the member with this hash that `is_wanted` accepts.
    #[inline]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Option<usize> {
        self.table().find(hash as u32, |index| is_wanted(self.get(index))).ok()
    }

    /// Adds a member that [`find`](Self::find) missed, unless another thread has done so since.
    pub fn add(&self, hash: u64, summary: u64, member: T) -> usize
    where
        T: PartialEq,
    {
        let (index, hash) = (self.new_index(), hash as u32);
        let member = self.members.set(index, hash, summary, member);
        loop {
            let table = self.table();
            let free = match table.find(hash, |other| self.get(other) == member) {
                Ok(other) => return other,
                Err(free) => free,
            };
            match free.compare_exchange(0, table.entry(hash, index), Ordering::Release, Ordering::Relaxed) {
                Ok(_) => return index,
                Err(SEALED) => self.replace(table, 0),
                Err(_) => {}
            }
        }
    }

    #[inline]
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
        self.make_room_for(next + size);
        Batch { serial: self.serial, next, end: next + size, size }
    }

    /// Spares the steps by which the table would grow for this many more members.
    pub fn reserve(&self, count: usize) {
        self.make_room_for(self.reserved.0.load(Ordering::Relaxed) + count);
    }

    fn make_room_for(&self, count: usize) {
        while let table = self.table()
            && count > table.0.len() / 4 * 3
        {
            self.replace(table, (count / 3 * 4).next_power_of_two());
        }
    }

    /// Puts a larger table in the place of `old`, or waits for the thread that does.
    #[cold]
    fn replace(&self, old: &Table, least_size: usize) {
        let _growth = self.growth.lock();
        if !std::ptr::eq(old, self.table()) {
            return;
        }
        let new = Table::new(least_size.max(old.0.len() * if old.0.len() < LARGE_SIZE { 4 } else { 2 }));
        for index in old.seal() {
            let hash = self.members.hash(index);
            if let Err(free) = new.find(hash, |_| false) {
                free.store(new.entry(hash, index), Ordering::Relaxed);
            }
        }
        let next = self.newest.load(Ordering::Relaxed) + 1;
        self.tables[next].get_or_init(|| new);
        self.newest.store(next, Ordering::Release);
    }

    #[inline]
    pub fn get(&self, index: usize) -> &T {
        self.members.get(index)
    }

    /// The word that the member was added with.
    #[inline]
    pub fn summary(&self, index: usize) -> u64 {
        self.members.summary(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_agree_on_each_index_while_the_table_grows() {
        let interner = Interner::<u64>::new(u64::MAX);
        let intern = |number: u64| {
            let hash = number.wrapping_mul(0x9E37_79B9) % 4001;
            interner.find(hash, |&member| member == number).unwrap_or_else(|| interner.add(hash, 0, number))
        };
        let all = || (0..5000).map(intern).collect::<Vec<_>>();
        let (first, second) = std::thread::scope(|scope| {
            let other = scope.spawn(all);
            (all(), other.join().unwrap())
        });
        assert_eq!(first, second);
        assert!(first.iter().map(|&index| *interner.get(index)).eq(0..5000));
    }
}
