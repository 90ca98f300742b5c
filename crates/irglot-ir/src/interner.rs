//! A set that numbers its members, and never moves or drops them.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use irglot_syntax::prefetch_to_write;

use crate::members::Members;

/// Interns through `&self`, so a reference to one member can be held while another is added.
///
/// Threads do not slow each other down: finding a member writes nothing, and adding one takes no lock.
pub(crate) struct Interner<T> {
    members: Members<T>,
    /// Each is larger than the one before. An outgrown one stays, as a thread may be reading it.
    tables: [OnceLock<Table>; GENERATIONS],
    newest: AtomicUsize,
    /// Held while a table is replaced.
    growth: Mutex<()>,
}

const FIRST_SIZE: usize = 1 << 8;
/// A smaller table grows fourfold, and a larger one twofold.
const LARGE_SIZE: usize = 1 << 16;
const GENERATIONS: usize = 20;

/// A slot that stays free, as its table is being replaced.
const SEALED: u32 = 1 << 31;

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

    /// How many indexes it has room for.
    #[inline]
    fn capacity(&self) -> usize {
        self.0.len() / 4 * 3
    }

    /// Lets no more be added, and gives the indexes of all members.
    fn seal(&self) -> impl Iterator<Item = usize> {
        // In a loop of its own, as no load is started ahead of such an exchange.
        for slot in self.0.iter().filter(|slot| slot.load(Ordering::Relaxed) == 0) {
            _ = slot.compare_exchange(0, SEALED, Ordering::Relaxed, Ordering::Relaxed);
        }
        self.0.iter().filter_map(|slot| self.index_in(slot.load(Ordering::Acquire)))
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            members: Members::default(),
            tables: [const { OnceLock::new() }; _],
            newest: AtomicUsize::new(0),
            growth: Mutex::default(),
        }
    }
}

impl<T> Interner<T> {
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
    #[inline(always)]
    pub fn add(&self, hash: u64, summary: u64, member: T) -> usize
    where
        T: PartialEq,
    {
        let (index, member) = self.members.push(hash as u32, summary, member);
        self.enter(hash as u32, index, member)
    }

    /// Gives a member an index without looking for it. Nobody finds it until it is [confirmed](Self::confirm).
    #[inline(always)]
    pub fn presume(&self, hash: u64, summary: u64, member: T) -> usize {
        let table = self.table();
        prefetch_to_write(&table.0[(hash as u32 & table.mask()) as usize]);
        self.members.push(hash as u32, summary, member).0
    }

    /// Lets a presumed member be found, and says whether it is new indeed.
    pub fn confirm(&self, index: usize) -> bool
    where
        T: PartialEq,
    {
        self.enter(self.members.hash(index), index, self.get(index)) == index
    }

    /// Puts a member into the table, unless an equal one is there. Gives the index of the one that is.
    #[inline(always)]
    fn enter(&self, hash: u32, index: usize, member: &T) -> usize
    where
        T: PartialEq,
    {
        loop {
            let table = self.table();
            if index >= table.capacity() {
                self.replace(table, 0);
                continue;
            }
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

    /// Spares the steps by which the table would grow for this many more members.
    pub fn reserve(&self, count: usize) {
        let count = self.members.bound() + count;
        while let table = self.table()
            && count > table.capacity()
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
        self.members.get(index).0
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        self.members.prefetch(index);
    }

    /// The word that the member was added with.
    #[inline]
    pub fn summary(&self, index: usize) -> u64 {
        self.members.get(index).1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_agree_on_each_index_while_the_table_grows() {
        let interner = Interner::<u64>::default();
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
