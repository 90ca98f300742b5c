//! A set that numbers its members, and never moves or drops them.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::members::Members;

/// Interns through `&self`, so a reference to one member can be held while another is added.
/// Finding a member takes no lock and writes nothing, so threads do not slow each other down.
pub(crate) struct Interner<T> {
    members: Members<T>,
    /// Each is twice the size of the one before. An outgrown one stays, as a thread may be reading it.
    tables: [OnceLock<Table>; GENERATIONS],
    newest: AtomicUsize,
    /// The number of members. It is held while one is added.
    adding: OwnCacheLine<Mutex<usize>>,
}

const FIRST_SIZE: usize = 1 << 8;
const GENERATIONS: usize = 26;
const SPINS: usize = 256;

#[repr(align(128))]
struct OwnCacheLine<T>(T);

/// An open-addressed table. A slot is 0, or has a member's hash above its index plus one.
struct Table(Box<[AtomicU64]>);

impl Table {
    fn new(size: usize) -> Self {
        Self((0..size).map(|_| AtomicU64::new(0)).collect())
    }

    /// The index of the member that `is_wanted` accepts, or else the free slot where it belongs.
    #[inline]
    fn find(&self, hash: u32, is_wanted: impl Fn(usize) -> bool) -> Result<usize, &AtomicU64> {
        let mut position = hash as usize;
        loop {
            let slot = &self.0[position & (self.0.len() - 1)];
            let entry = slot.load(Ordering::Acquire);
            let Some(index) = (entry as u32 as usize).checked_sub(1) else { return Err(slot) };
            if (entry >> 32) as u32 == hash && is_wanted(index) {
                return Ok(index);
            }
            position += 1;
        }
    }

    fn doubled(&self) -> Self {
        let larger = Self::new(2 * self.0.len());
        for entry in self.0.iter().map(|slot| slot.load(Ordering::Relaxed)).filter(|&entry| entry != 0) {
            if let Err(free) = larger.find((entry >> 32) as u32, |_| false) {
                free.store(entry, Ordering::Relaxed);
            }
        }
        larger
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            members: Members::default(),
            tables: [const { OnceLock::new() }; GENERATIONS],
            newest: AtomicUsize::new(0),
            adding: OwnCacheLine(Mutex::new(0)),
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
    pub fn add(&self, hash: u64, member: T) -> usize
    where
        T: PartialEq,
    {
        let mut count = self.lock();
        let (table, hash) = (self.table(), hash as u32);
        let free = match table.find(hash, |index| *self.get(index) == member) {
            Ok(index) => return index,
            Err(free) => free,
        };
        let index = *count;
        self.members.push(index, member);
        *count += 1;
        free.store(u64::from(hash) << 32 | (index as u64 + 1), Ordering::Release);
        if index >= table.0.len() / 4 * 3 {
            let next = self.newest.load(Ordering::Relaxed) + 1;
            self.tables[next].get_or_init(|| table.doubled());
            self.newest.store(next, Ordering::Release);
        }
        index
    }

    /// Adding takes much less time than being put to sleep and woken, even when it faults a page in.
    fn lock(&self) -> MutexGuard<'_, usize> {
        for _ in 0..SPINS {
            match self.adding.0.try_lock() {
                Ok(guard) => return guard,
                Err(_) => (0..4).for_each(|_| std::hint::spin_loop()),
            }
        }
        self.adding.0.lock().unwrap_or_else(PoisonError::into_inner)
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
