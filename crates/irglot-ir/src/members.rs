//! A list that is filled in any order through `&self`, and whose members never move.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

const PAGE: usize = 256;
const PAGES: usize = 1024;
/// Enough for every index of 31 bits.
const VOLUMES: usize = (1 << 31) / (PAGES * PAGE);

struct Page<T> {
    members: [OnceLock<T>; PAGE],
    hashes: [AtomicU32; PAGE],
    /// Apart from the members, as they are read much more often and so stay in the processor's cache.
    summaries: [AtomicU64; PAGE],
}

type Cells<T, const N: usize> = Box<[OnceLock<T>; N]>;
type Volume<T> = Cells<Box<Page<T>>, PAGES>;

/// Nearly every question about a type or an attribute reads one of these. So they are in pages of one size, which
/// take half the time to index that growing ones do, and all but a huge list is in the first volume.
pub(crate) struct Members<T> {
    first: Volume<T>,
    later: OnceLock<Cells<Volume<T>, VOLUMES>>,
}

fn empty_cells<T, const N: usize>() -> Cells<T, N> {
    Box::new([const { OnceLock::new() }; N])
}

impl<T> Default for Members<T> {
    fn default() -> Self {
        Self { first: empty_cells(), later: OnceLock::new() }
    }
}

impl<T> Members<T> {
    #[inline]
    fn page(&self, index: usize) -> &Page<T> {
        match self.first.get(index / PAGE).and_then(OnceLock::get) {
            Some(page) => page,
            None => self.any_page(index),
        }
    }

    #[cold]
    #[inline(never)]
    fn any_page(&self, index: usize) -> &Page<T> {
        let volume = match index / (PAGES * PAGE) {
            0 => &self.first,
            number => self.later.get_or_init(empty_cells)[number].get_or_init(empty_cells),
        };
        volume[index / PAGE % PAGES].get_or_init(|| {
            Box::new(Page {
                members: [const { OnceLock::new() }; _],
                hashes: [const { AtomicU32::new(0) }; _],
                summaries: [const { AtomicU64::new(0) }; _],
            })
        })
    }

    /// Puts a member, with its hash and a word that sums it up, at an index that has none.
    #[inline]
    pub fn set(&self, index: usize, hash: u32, summary: u64, member: T) -> &T {
        let page = self.page(index);
        page.hashes[index % PAGE].store(hash, Ordering::Relaxed);
        page.summaries[index % PAGE].store(summary, Ordering::Relaxed);
        page.members[index % PAGE].get_or_init(|| member)
    }

    #[inline]
    pub fn get(&self, index: usize) -> &T {
        let page = self.first.get(index / PAGE).and_then(OnceLock::get);
        page.and_then(|page| page.members[index % PAGE].get()).unwrap_or_else(|| self.get_later(index))
    }

    #[cold]
    #[inline(never)]
    fn get_later(&self, index: usize) -> &T {
        self.page(index).members[index % PAGE].get().expect("an id is used only with its own context")
    }

    #[inline]
    pub fn summary(&self, index: usize) -> u64 {
        self.page(index).summaries[index % PAGE].load(Ordering::Relaxed)
    }

    #[inline]
    pub fn hash(&self, index: usize) -> u32 {
        self.page(index).hashes[index % PAGE].load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_keep_their_indexes_past_the_first_volume() {
        let (members, count) = (Members::default(), PAGES * PAGE + 10);
        (0..count).rev().for_each(|index| _ = members.set(index, index as u32 + 1, 0, 3 * index));
        assert!((0..count).all(|at| (*members.get(at), members.hash(at)) == (3 * at, at as u32 + 1)));
    }
}
