//! The name of an alias, as a stem and a running number.
//!
//! Debug info has one in every few words, with lengths that vary at random. So nothing here loops over its bytes.

use crate::lexical::{MASKS, continues_suffix_id, suffix_id_len, wide_marks};

/// A name, with room to read a word from anywhere in it.
type Window = [u8; 40];

const MOST_DIGITS: usize = 7;

/// A name without its number, filled up with zeros.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stem(u128, u128);

impl Stem {
    /// That of nearly every alias of an op's location.
    pub const LOCATION: Self = Self(u32::from_le_bytes(*b"#loc") as u128, 0);
}

#[derive(Clone, Copy)]
pub(super) struct AliasName<'t> {
    text: &'t [u8],
    parts: Option<(Stem, usize)>,
}

impl<'t> AliasName<'t> {
    /// The name that `text` starts with: any sigil, and a suffix-id that may be empty.
    #[inline(always)]
    pub fn at(text: &'t [u8]) -> Self {
        if let Some(window) = text.first_chunk()
            && let Some((len, parts)) = split(window)
        {
            return Self { text: &text[..len], parts: Some(parts) };
        }
        Self::unusual(text)
    }

    /// One near the end of the text, or without parts.
    #[cold]
    fn unusual(text: &'t [u8]) -> Self {
        let text = text.split_first().map_or(text, |(_, name)| &text[..=suffix_id_len(name)]);
        let mut window: Window = [0; _];
        window.iter_mut().zip(text).for_each(|(place, &byte)| *place = byte);
        Self { text, parts: split(&window).map(|(_, parts)| parts) }
    }

    /// With the sigil.
    #[inline]
    pub fn text(self) -> &'t [u8] {
        self.text
    }

    /// Whether an alias may have it. A name with a dot is a dialect's.
    #[inline]
    pub fn is_valid(self) -> bool {
        self.text.len() > 1 && (self.parts.is_some() || !self.text.contains(&b'.'))
    }

    /// The stem and the number, which is 0 if it has none. A name has none if it is long, has a dot, starts with a
    /// digit, or has a long number or one with a leading zero.
    #[inline]
    pub fn parts(self) -> Option<(Stem, usize)> {
        self.parts
    }
}

/// The length and the parts of the name that `window` starts with.
#[inline(always)]
fn split(window: &Window) -> Option<(usize, (Stem, usize))> {
    let chunk = window.first_chunk()?;
    let len =
        (wide_marks(chunk, |byte| continues_suffix_id(byte) & (byte != b'.')) | 1).trailing_ones() as usize;
    let digits = wide_marks(chunk, |byte| byte.is_ascii_digit());
    if len == chunk.len() || window[len] == b'.' || digits & 0b11 != 0 {
        return None;
    }
    let count = (digits << (chunk.len() - len)).leading_ones() as usize;
    let stem_len = len - count;
    let number: &[u8; 8] = window[stem_len..].first_chunk()?;
    if count > MOST_DIGITS || number[0] == b'0' {
        return None;
    }
    let [low, high] = chunk.as_chunks().0 else { return None };
    let part = |half: &[u8; 16], len: usize| u128::from_le_bytes(*half) & MASKS[len.min(16)];
    let stem = Stem(part(low, stem_len), part(high, stem_len.saturating_sub(16)));
    Some((len, (stem, decimal(number, count))))
}

/// The value of the first `count` bytes, which are digits. Neighbours are joined three times.
#[inline(always)]
fn decimal(bytes: &[u8; 8], count: usize) -> usize {
    let ones = u64::from_le_bytes(*bytes).unbounded_shl(64 - 8 * count as u32) & 0x0F0F_0F0F_0F0F_0F0F;
    let hundreds = (ones * 10 + (ones >> 8)) & 0x00FF_00FF_00FF_00FF;
    let myriads = (hundreds * 100 + (hundreds >> 16)) & 0x0000_FFFF_0000_FFFF;
    (myriads * 10_000 + (myriads >> 32)) as u32 as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_same_wherever_it_stands() {
        let long = format!("#{}", "a".repeat(31));
        let numbers = [("#loc", Some(0)), ("#loc7", Some(7)), ("#a1b9876543", Some(9_876_543))];
        for (name, number) in
            numbers.into_iter().chain(["#a07", "#a.b", "#12", "#a12345678", &long].map(|it| (it, None)))
        {
            let in_text = format!("{name}, 0{}", "x".repeat(40));
            let (alone, in_text) = (AliasName::at(name.as_bytes()), AliasName::at(in_text.as_bytes()));
            assert_eq!([alone.text(), in_text.text()], [name.as_bytes(); 2]);
            assert_eq!(alone.parts().map(|(_, number)| number), number);
            assert!(alone.parts() == in_text.parts());
        }
    }
}
