//! A set that numbers its members, and never moves or drops them.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Interns through `&self`, so a reference to one member can be held while another is added.
/// Each member has `Facts` beside it, worked out once.
pub(crate) struct Interner<T, Facts = ()> {
    members: boxcar::Vec<(T, Facts)>,
    slots: Mutex<HashTable<Slot>>,
    /// The latest slot for some bits of the hash, or 0. The members that a parser asks for again and
    /// again are found here, without the lock that threads would queue for.
    recent: Box<[AtomicU64]>,
    hasher: RandomState,
}

/// Keeps half of the hash, so that growing the table touches no member.
struct Slot {
    index: u32,
    hash: u32,
}

const RECENT: usize = 1024;

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T, Facts> Default for Interner<T, Facts> {
    fn default() -> Self {
        Self {
            members: boxcar::Vec::new(),
            slots: Mutex::default(),
            recent: (0..RECENT).map(|_| AtomicU64::new(0)).collect(),
            hasher: RandomState::default(),
        }
    }
}

impl<T, Facts> Interner<T, Facts> {
    /// The index of the member equal to `key`. If there is none, `make` turns the key into one.
    pub fn intern<Key, View>(&self, key: Key, make: impl FnOnce(Key) -> (T, Facts)) -> usize
    where
        Key: Borrow<View>,
        T: Borrow<View>,
        View: Hash + Eq + ?Sized,
    {
        let hash = self.hasher.hash_one(key.borrow()) as u32;
        let is_key =
            |slot: &Slot| slot.hash == hash && self.get(slot.index as usize).borrow() == key.borrow();
        let recent = &self.recent[hash as usize % RECENT];
        let packed = recent.load(Ordering::Acquire);
        if packed != 0 && is_key(&Slot { index: packed as u32 - 1, hash: (packed >> 32) as u32 }) {
            return packed as u32 as usize - 1;
        }
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(slot) = slots.find(spread(hash), is_key) {
            recent.store(u64::from(hash) << 32 | u64::from(slot.index + 1), Ordering::Release);
            return slot.index as usize;
        }
        let index = self.members.push(make(key));
        slots.insert_unique(spread(hash), Slot { index: index as u32, hash }, |slot| spread(slot.hash));
        index
    }

    #[inline]
    pub fn get(&self, index: usize) -> &T {
        &self.members[index].0
    }

    #[inline]
    pub fn facts(&self, index: usize) -> &Facts {
        &self.members[index].1
    }
}
