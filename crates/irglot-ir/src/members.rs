//! A list that grows through `&self`, and whose members never move.

use std::sync::OnceLock;

const PAGE: usize = 256;
const PAGES: usize = 1024;

type Page<T> = Box<[OnceLock<T>; PAGE]>;

/// Nearly every question about a type or an attribute reads one of these. So all but a huge list is in
/// pages of one size, which take half the time to index that growing ones do.
pub(crate) struct Members<T> {
    pages: Box<[OnceLock<Page<T>>; PAGES]>,
    beyond: boxcar::Vec<T>,
}

fn empty_cells<T, const N: usize>() -> Box<[OnceLock<T>; N]> {
    Box::new([const { OnceLock::new() }; N])
}

impl<T> Default for Members<T> {
    fn default() -> Self {
        Self { pages: empty_cells(), beyond: boxcar::Vec::new() }
    }
}

impl<T> Members<T> {
    /// Adds the member at `index`, which must be the number of those before.
    pub fn push(&self, index: usize, member: T) {
        match self.pages.get(index / PAGE) {
            Some(page) => _ = page.get_or_init(empty_cells)[index % PAGE].set(member),
            None => _ = self.beyond.push(member),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &T {
        let page = self.pages.get(index / PAGE).and_then(OnceLock::get);
        page.and_then(|page| page[index % PAGE].get()).unwrap_or_else(|| self.get_beyond(index))
    }

    #[cold]
    #[inline(never)]
    fn get_beyond(&self, index: usize) -> &T {
        &self.beyond[index.wrapping_sub(PAGES * PAGE)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_keep_their_indexes_past_the_pages() {
        let (members, count) = (Members::default(), PAGES * PAGE + 10);
        (0..count).for_each(|index| members.push(index, 3 * index));
        assert!((0..count).all(|index| *members.get(index) == 3 * index));
    }
}
