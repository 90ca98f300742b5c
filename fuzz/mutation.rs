//! Changes whole words, so that an input more often gets past the parser and to the verifier.

use std::ops::Range;

const EXTREME_NUMBERS: [&str; 12] = [
    "0",
    "1",
    "-1",
    "7",
    "64",
    "?",
    "2147483647",
    "4294967296",
    "4611686018427387904",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
];

/// The longest runs of bytes that `is_part` holds for.
fn runs(text: &[u8], is_part: fn(&u8) -> bool) -> Vec<Range<usize>> {
    let mut at = 0;
    let all = text.chunk_by(|left, right| is_part(left) == is_part(right)).map(|run| {
        at += run.len();
        at - run.len()..at
    });
    all.filter(|run| is_part(&text[run.start])).collect()
}

/// A range of `text`, and what to put there: an extreme for a number, or another word, another
/// list's content or nothing for one of those.
fn edit(text: &[u8], random: &mut fastrand::Rng) -> Option<(Range<usize>, Vec<u8>)> {
    let is_part: fn(&u8) -> bool = match random.u8(..4) {
        0 | 1 => {
            let number = random.choice(runs(text, u8::is_ascii_digit))?;
            return Some((number, random.choice(EXTREME_NUMBERS)?.into()));
        }
        2 => |byte| byte.is_ascii_alphanumeric() || b"%_.".contains(byte),
        _ => |byte| !b"()[]{}<>\n".contains(byte),
    };
    let parts = runs(text, is_part);
    let other = if random.u8(..4) == 0 { 0..0 } else { random.choice(&parts)?.clone() };
    Some((random.choice(parts)?, text[other].to_vec()))
}

/// A mutator for libFuzzer, which leaves one change in three to its own.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let Some((range, replacement)) = edit(&data[..size], &mut random).filter(|_| random.u8(..3) > 0) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    };
    let text = [&data[..range.start], &replacement, &data[range.end..size]].concat();
    let size = text.len().min(max_size);
    data[..size].copy_from_slice(&text[..size]);
    size
}
