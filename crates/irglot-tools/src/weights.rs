//! Hashes and compares large constants piece by piece, on all cores and without a whole copy.

use std::ops::Range;

use irglot_ir::{Dense, Elements};
use rayon::prelude::*;

use crate::fingerprint::hash;

/// This many bytes stay in a cache while they are decoded and hashed.
const PIECE: usize = 32 << 10;

/// Fewer pieces are not worth handing to another thread.
const SHARE: usize = 8;

/// What `work` gives for each piece of `len` bytes.
fn by_piece<T: Send>(len: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    let of_piece = |index: usize| work(index * PIECE..len.min((index + 1) * PIECE));
    let pieces = 0..len.div_ceil(PIECE);
    if pieces.len() < 2 * SHARE {
        return pieces.map(of_piece).collect();
    }
    pieces.into_par_iter().with_min_len(SHARE).map(of_piece).collect()
}

/// The same however the numbers are stored.
pub(crate) fn hash_numbers(dense: Dense<'_>) -> u64 {
    hash(by_piece(dense.byte_count(), |piece| hash(dense.bytes_in(piece))))
}

/// The same for either case.
pub(crate) fn hash_digits(digits: &str) -> u64 {
    hash(by_piece(digits.len(), |piece| hash(digits.as_bytes()[piece].to_ascii_lowercase())))
}

pub(crate) fn are_same_numbers(old: Dense<'_>, new: Dense<'_>) -> bool {
    if let (Elements::Hex(old), Elements::Hex(new)) = (old.elements(), new.elements()) {
        return are_same_digits(old.text(), new.text());
    }
    let is_same = |piece: Range<usize>| old.bytes_in(piece.clone()) == new.bytes_in(piece);
    old.byte_count() == new.byte_count() && !by_piece(old.byte_count(), is_same).contains(&false)
}

pub(crate) fn are_same_digits(old: &str, new: &str) -> bool {
    let is_same = |piece: Range<usize>| {
        let (old, new) = (&old.as_bytes()[piece.clone()], &new.as_bytes()[piece]);
        old == new || old.eq_ignore_ascii_case(new)
    };
    old.len() == new.len() && !by_piece(old.len(), is_same).contains(&false)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use irglot_ir::Context;
    use irglot_syntax::{Excerpt, Source, Span};

    use super::*;

    #[test]
    fn every_byte_counts_and_no_spelling_does() {
        let bytes: Vec<u8> = (0..2 * SHARE * PIECE + 5).map(|at| (at % 251) as u8).collect();
        let digits = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let hex = |digits: String| {
            let span = Span::new(0, digits.len());
            Elements::Hex(Excerpt::new(&Arc::new(Source::new("hex", digits)), span))
        };
        let compare = |other: Elements| {
            let (old, new) = (Context::new(), Context::new());
            let [old, new] = [(&old, hex(digits(&bytes))), (&new, other)].map(|(context, elements)| {
                let ty = context.tensor_type(&[bytes.len() as i64], context.integer_type(8));
                context.dense_attr(ty, elements).as_dense().unwrap()
            });
            [are_same_numbers(old, new), hash_numbers(old) == hash_numbers(new)]
        };
        assert_eq!(compare(hex(digits(&bytes).to_uppercase())), [true; 2]);
        assert_eq!(compare(Elements::Bytes(bytes[..].into())), [true; 2]);
        assert_eq!(hash_digits(&digits(&bytes)), hash_digits(&digits(&bytes).to_uppercase()));
        for at in [0, PIECE - 1, SHARE * PIECE, bytes.len() - 1] {
            let mut other = bytes.clone();
            other[at] ^= 1;
            assert_ne!(hash_digits(&digits(&bytes)), hash_digits(&digits(&other)));
            assert_eq!(compare(hex(digits(&other))), [false; 2]);
            assert_eq!(compare(Elements::Bytes(other.into())), [false; 2]);
        }
    }
}
