//! The name of an alias that is a stem and a running number.
//!
//! Debug info has one in every few words, with lengths that vary at random. So nothing here loops over its bytes.

use crate::lexical::{decimal_at_end, ends_suffix_id, wide_marks};

/// The text that a numbered name is looked for in.
type Window = [u8; 32];

const LONGEST_STEM: usize = 24;
const MOST_DIGITS: usize = 7;

/// Every number is below this.
pub(super) const NUMBERS: usize = 10usize.pow(MOST_DIGITS as u32);

/// For each length, the bits of a stem.
static MASKS: [[u64; 3]; LONGEST_STEM + 1] = {
    let (mut masks, mut at) = ([[0; 3]; _], 0);
    while at < LONGEST_STEM {
        masks[at + 1] = masks[at];
        masks[at + 1][at / 8] |= 0xFF << (8 * (at % 8));
        at += 1;
    }
    masks
};

/// The text before a number, filled up with zeros.
#[derive(Clone, Copy)]
pub(super) struct Stem {
    words: [u64; 3],
    len: usize,
}

impl Stem {
    /// That of nearly every alias of an op's location.
    pub const LOCATION: Self = Self { words: [u32::from_le_bytes(*b"#loc") as u64, 0, 0], len: 4 };

    #[inline(always)]
    pub fn hash(self) -> usize {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        ((self.words[0] ^ self.words[1] ^ self.words[2]).wrapping_mul(ODD) >> 56) as usize
    }
}

impl PartialEq for Stem {
    /// Word by word, so that a stem can stay in registers.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let difference = |word: usize| self.words[word] ^ other.words[word];
        difference(0) | difference(1) | difference(2) == 0 && self.len == other.len
    }
}

#[derive(Clone, Copy)]
pub(super) struct NumberedName {
    pub stem: Stem,
    pub number: usize,
    pub len: usize,
}

impl NumberedName {
    /// The text up to the end of its first number, if that comes soon, has no leading zero, and ends a word.
    ///
    /// Nothing checks the stem. The text starts with a name if the stem is known to be that of one.
    #[inline(always)]
    pub fn at(text: &[u8]) -> Option<Self> {
        let window: &Window = text.first_chunk()?;
        let digits = wide_marks(window, |byte| byte.is_ascii_digit());
        let stem_len = digits.trailing_zeros() as usize;
        let masks = MASKS.get(stem_len)?;
        let count = (digits >> stem_len).trailing_ones() as usize;
        let len = stem_len + count;
        if count > MOST_DIGITS || !ends_suffix_id(window[len]) {
            return None;
        }
        // With the digits at the end of their word.
        let first_digits = u64::from_le_bytes(*window[stem_len..].first_chunk()?);
        let last_digits = first_digits.wrapping_shl(64 - 8 * count as u32).to_le_bytes();
        let number = decimal_at_end(&last_digits, count).filter(|&number| number > 0)?;
        let word = |index: usize| u64::from_le_bytes(window.as_chunks().0[index]) & masks[index];
        let stem = Stem { words: [word(0), word(1), word(2)], len: stem_len };
        Some(Self { stem, number, len })
    }

    /// A whole name with its sigil, if it is numbered.
    pub fn of(name: &str) -> Option<Self> {
        let mut window: Window = [0; _];
        window.get_mut(..name.len())?.copy_from_slice(name.as_bytes());
        Self::at(&window)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_same_wherever_it_stands() {
        let longest = format!("#{}9876543", "a".repeat(LONGEST_STEM - 1));
        for (name, number) in [("#loc7", 7), ("!a.b120", 120), (&longest, 9_876_543)] {
            let in_text = format!("{name}, 0{}", "x".repeat(40));
            let (alone, in_text) =
                (NumberedName::of(name).unwrap(), NumberedName::at(in_text.as_bytes()).unwrap());
            assert_eq!([(alone.number, alone.len), (in_text.number, in_text.len)], [(number, name.len()); 2]);
            assert!(alone.stem == in_text.stem && (alone.stem == Stem::LOCATION) == (number == 7));
        }
    }

    #[test]
    fn other_names_are_not_numbered() {
        let long = format!("#{}1", "a".repeat(LONGEST_STEM));
        let names = ["#loc", "#a07", "#a0", "#a1b2", "#a1.b", "#a12345678", &long];
        assert!(names.into_iter().all(|name| NumberedName::of(name).is_none()));
    }
}
