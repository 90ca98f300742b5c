//! Which bytes make up names, for the parser and the printer alike.

use irglot_syntax::{is_name_byte, marks, run_length};

/// [`marks`] for twice as many bytes, which spares a loop most of its unpredictable branches.
#[inline(always)]
pub fn wide_marks(chunk: &[u8; 32], test: impl Fn(u8) -> bool + Copy) -> u32 {
    let (halves, _) = chunk.as_chunks();
    u32::from(marks(&halves[0], test)) | u32::from(marks(&halves[1], test)) << 16
}

#[inline]
pub fn starts_bare_id(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

#[inline(always)]
pub fn continues_bare_id(byte: u8) -> bool {
    is_name_byte(byte) | (byte == b'$')
}

#[inline(always)]
pub fn continues_suffix_id(byte: u8) -> bool {
    continues_bare_id(byte) | (byte == b'-')
}

/// For each byte, whether no name goes on with it. A test of one byte is quicker by a table.
static ENDS_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([true; _], 0);
    while byte < table.len() {
        table[byte] =
            !(byte as u8).is_ascii_alphanumeric() && !matches!(byte as u8, b'_' | b'$' | b'.' | b'-');
        byte += 1;
    }
    table
};

#[inline(always)]
pub fn ends_suffix_id(byte: u8) -> bool {
    ENDS_NAME[usize::from(byte)]
}

#[inline(always)]
pub fn ends_bare_id(byte: u8) -> bool {
    ends_suffix_id(byte) || byte == b'-'
}

/// bare-id ::= (letter | `_`) (letter | digit | `_` | `$` | `.`)*
pub fn is_bare_id(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| starts_bare_id(first))
        && run_length(text, continues_bare_id) == text.len()
}

/// The length of the suffix-id that `text` starts with, which follows `%`, `^`, `#` or `!`.
///
/// suffix-id ::= digit+ | (letter | `_` | `$` | `.` | `-`) (letter | digit | `_` | `$` | `.` | `-`)*
#[inline(always)]
pub fn suffix_id_len(text: &[u8]) -> usize {
    text.first_chunk().and_then(short_suffix_id_len).unwrap_or_else(|| any_suffix_id_len(text))
}

/// [`suffix_id_len`], unless the name fills the chunk. Numbers and words alternate at random, so this
/// does not branch on which it is.
#[inline(always)]
fn short_suffix_id_len(chunk: &[u8; 16]) -> Option<usize> {
    let (digits, word) = (marks(chunk, |byte| byte.is_ascii_digit()), marks(chunk, continues_suffix_id));
    let beyond = !std::hint::select_unpredictable(digits & 1 == 1, digits, word);
    (beyond != 0).then(|| beyond.trailing_zeros() as usize)
}

#[inline(never)]
fn any_suffix_id_len(text: &[u8]) -> usize {
    match text.first() {
        Some(first) if first.is_ascii_digit() => run_length(text, |byte| byte.is_ascii_digit()),
        _ => run_length(text, continues_suffix_id),
    }
}

/// How many bytes at the start of `text` could go on a bare-id.
#[inline(never)]
pub fn word_len(text: &[u8]) -> usize {
    match text.first_chunk().map(|chunk| !marks(chunk, continues_bare_id)) {
        Some(beyond @ 1..) => beyond.trailing_zeros() as usize,
        Some(_) => 16 + any_word_len(&text[16..]),
        None => any_word_len(text),
    }
}

#[inline(never)]
fn any_word_len(text: &[u8]) -> usize {
    run_length(text, continues_bare_id)
}

/// The value of the last `count` bytes of a chunk, if they are up to eight digits without a leading zero.
#[inline(always)]
pub fn decimal_at_end(chunk: &[u8; 8], count: usize) -> Option<usize> {
    /// For each count, the bits of its bytes and the least value.
    static FORMS: [(u64, u64); 9] = {
        let (mut forms, mut count) = ([(0, 1); _], 1);
        while count <= 8 {
            let least = if count == 1 { 0 } else { 10u64.pow(count as u32 - 1) };
            forms[count] = (u64::MAX << (64 - 8 * count), least);
            count += 1;
        }
        forms
    };
    let &(mask, least) = FORMS.get(count)?;
    let digits = (u64::from_le_bytes(*chunk) ^ 0x3030_3030_3030_3030) & mask;
    if (digits.wrapping_add(0x0606_0606_0606_0606) | digits) & 0xF0F0_F0F0_F0F0_F0F0 != 0 {
        return None;
    }
    // Each step joins neighbouring groups of digits.
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    let value = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
    (value >= least).then_some(value as usize)
}

/// The first sixteen bytes of a text, which tell it from nearly every other in one comparison.
#[derive(Clone, Copy)]
pub struct Prefix {
    bits: u128,
    mask: u128,
}

impl Prefix {
    pub fn of(word: &[u8]) -> Self {
        let word = &word[..word.len().min(16)];
        Self {
            bits: word.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
            mask: MASKS[word.len()],
        }
    }

    #[inline(always)]
    pub fn starts(self, chunk: &[u8; 16]) -> bool {
        u128::from_le_bytes(*chunk) & self.mask == self.bits
    }
}

/// The length of the string that `text` starts with, with its quotes. One that is not closed ends
/// with its line.
pub fn string_len(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        at += plain_len(text.get(at..).unwrap_or_default());
        match text.get(at) {
            Some(b'"') => return at + 1,
            Some(b'\n') => return at,
            Some(_) => at += 2,
            None => return text.len(),
        }
    }
}

/// How many bytes at the start of `text` stand for themselves in a string.
#[inline]
pub fn plain_len(text: &[u8]) -> usize {
    run_length(text, |byte| (byte != b'"') & (byte != b'\\') & (byte != b'\n'))
}

/// The offset past the bracket that closes the one at `open`. All brackets must pair up, or else
/// the error has the offsets of the one left open and of where that became clear.
pub fn balanced_end(text: &[u8], open: usize, skips_strings: bool) -> Result<usize, (usize, usize)> {
    // Brackets come in pairs that differ in one bit.
    let is_bracket =
        |byte: u8| (byte | 2 == b'>') | (byte | 1 == b')') | (byte | 32 == b'{') | (byte | 32 == b'}');
    let mut unclosed = smallvec::SmallVec::<[usize; 16]>::new();
    let mut at = open;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'<' | b'[' | b'(' | b'{' => unclosed.push(at),
            b'>' if at > open && text[at - 1] == b'-' => {}
            b'>' | b']' | b')' | b'}' => {
                let pair = [unclosed.last().map_or(0, |&opener| text[opener]), byte];
                if !matches!(&pair, b"<>" | b"[]" | b"()" | b"{}") {
                    break;
                }
                unclosed.pop();
                if unclosed.is_empty() {
                    return Ok(at + 1);
                }
            }
            b'"' if skips_strings => at += string_len(&text[at..]) - 1,
            0 => break,
            _ => {}
        }
        at += 1;
        at += run_length(&text[at..], |byte| !is_bracket(byte) & (byte != b'"') & (byte != 0));
    }
    Err((unclosed.last().copied().unwrap_or(open), at.min(text.len())))
}

/// For each length, the bits of that many bytes.
pub(crate) static MASKS: [u128; 17] = {
    let mut masks = [0; 17];
    let mut len = 1;
    while len <= 16 {
        masks[len] = u128::MAX >> (128 - 8 * len);
        len += 1;
    }
    masks
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_decimals_are_numbers() {
        let number =
            |name: &str| decimal_at_end(format!("1234567%{name}").as_bytes().last_chunk()?, name.len());
        for wanted in [0, 7, 10, 909, 12_345, 1_000_000, 98_765_432] {
            assert_eq!(number(&wanted.to_string()), Some(wanted));
        }
        assert_eq!(["", "00", "012", "1a", "a1", "1:", "123456789"].map(number), [None; 7]);
    }

    #[test]
    fn the_table_agrees_with_the_tests() {
        assert!((0..=u8::MAX).all(|byte| ends_suffix_id(byte) != continues_suffix_id(byte)));
        assert!((0..=u8::MAX).all(|byte| ends_bare_id(byte) != continues_bare_id(byte)));
    }
}
