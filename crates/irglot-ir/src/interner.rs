//! A set that numbers its members, and never moves or drops them.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::members::Members;

/// Interns through `&self`, so a reference to one member can be held while another is added.
/// Finding a member takes no lock and writes nothing, so threads do not slow each other down.
pub(crate) struct Interner<T> {
    members: Members<T>,
    /// Each is four times the size of the one before. An outgrown one stays, as a thread may be reading it.
    tables: [OnceLock<Table>; GENERATIONS],
    newest: AtomicUsize,
    /// The hash of each member. It is locked while one is added.
    hashes: OwnCacheLine<Mutex<Vec<u32>>>,
}

const FIRST_SIZE: usize = 1 << 8;
const GENERATIONS: usize = 13;
const SPINS: usize = 256;

#[repr(align(128))]
struct OwnCacheLine<T>(T);

/// An open-addressed table. A slot is 0, or has a member's index plus one in as many bits as a position
/// has, and the rest of its hash above them. Lookups mostly wait for memory, so slots are narrow.
struct Table(Box<[AtomicU32]>);

impl Table {
    fn of(size: usize, hashes: &[u32]) -> Self {
        let table = Self((0..size).map(|_| AtomicU32::new(0)).collect());
        for (index, &hash) in hashes.iter().enumerate() {
            if let Err(free) = table.find(hash, |_| false) {
                free.store(table.entry(hash, index), Ordering::Relaxed);
            }
        }
        table
    }

    #[inline]
    fn mask(&self) -> u32 {
        (self.0.len() - 1) as u32
    }

    #[inline]
    fn entry(&self, hash: u32, index: usize) -> u32 {
        hash & !self.mask() | (index as u32 + 1)
    }

    /// The index of the member that `is_wanted` accepts, or else the free slot where it belongs.
    #[inline]
    fn find(&self, hash: u32, is_wanted: impl Fn(usize) -> bool) -> Result<usize, &AtomicU32> {
        let (mut position, mask) = (hash, self.mask());
        loop {
            let slot = &self.0[(position & mask) as usize];
            let entry = slot.load(Ordering::Acquire);
            let Some(index) = ((entry & mask) as usize).checked_sub(1) else { return Err(slot) };
            if entry ^ hash <= mask && is_wanted(index) {
                return Ok(index);
            }
            position = position.wrapping_add(1);
        }
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            members: Members::default(),
            tables: [const { OnceLock::new() }; GENERATIONS],
            newest: AtomicUsize::new(0),
            hashes: OwnCacheLine(Mutex::default()),
        }
    }
}

impl<T> Interner<T> {
    #[inline]
    fn table(&self) -> &Table {
        self.tables[self.newest.load(Ordering::Acquire)].get_or_init(|| Table::of(FIRST_SIZE, &[]))
    }

    /// The index of the member with this hash that `is_wanted` accepts.
    #[inline]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Option<usize> {
        self.table().find(hash as u32, |index| is_wanted(self.get(index))).ok()
    }

    /// Adds a member that [`find`](Self::find) missed, unless another thread has done so since.
    pub fn add(&self, hash: u64, member: T) -> usize
    where
        T: PartialEq,
    {
        let mut hashes = self.lock();
        let (table, hash) = (self.table(), hash as u32);
        let free = match table.find(hash, |index| *self.get(index) == member) {
            Ok(index) => return index,
            Err(free) => free,
        };
        let index = hashes.len();
        self.members.push(index, member);
        hashes.push(hash);
        free.store(table.entry(hash, index), Ordering::Release);
        if index >= table.0.len() / 4 * 3 {
            let next = self.newest.load(Ordering::Relaxed) + 1;
            self.tables[next].get_or_init(|| Table::of(4 * table.0.len(), &hashes));
            self.newest.store(next, Ordering::Release);
        }
        index
    }

    /// Adding takes much less time than being put to sleep and woken, even when it faults a page in.
    fn lock(&self) -> MutexGuard<'_, Vec<u32>> {
        for _ in 0..SPINS {
            match self.hashes.0.try_lock() {
                Ok(guard) => return guard,
                Err(_) => (0..4).for_each(|_| std::hint::spin_loop()),
            }
        }
        self.hashes.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn get(&self, index: usize) -> &T {
        self.members.get(index)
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
            interner.find(hash, |&member| member == number).unwrap_or_else(|| interner.add(hash, number))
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
