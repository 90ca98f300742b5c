//! The first look at all bytes of a file. Weights are far larger than a cache, so it also notes where there are only
//! hex digits, and no parser need read those again.

use rayon::prelude::*;

use super::cleaning::is_plain;
use crate::Span;

/// This many bytes are worth handing to another thread.
const SHARE: usize = 2 << 20;

/// This many stay in a cache for several tests.
const PIECE: usize = 16 << 10;

const WORTH_RELEASING: usize = 256 << 10;

/// Some long runs of hex digits in a text, in order. They may be a little shorter than they could.
#[derive(Clone, Default)]
pub(super) struct HexRuns(Vec<Span>);

impl HexRuns {
    /// Those of `bytes`, if all [are plain](is_plain). `release` gets the long ones.
    pub fn of_plain(bytes: &[u8], release: impl Fn(&[u8]) + Sync) -> Option<Self> {
        if bytes.len() <= 2 * SHARE {
            return Self::of_share(bytes, 0);
        }
        let shares = bytes.par_chunks(SHARE).enumerate().map(|(index, share)| {
            let runs = Self::of_share(share, index * SHARE)?;
            let long_runs = runs.0.iter().filter(|run| run.len() >= WORTH_RELEASING);
            long_runs.for_each(|run| release(&bytes[run.range()]));
            Some(runs)
        });
        shares.try_reduce(Self::default, |mut earlier, later| {
            later.0.into_iter().for_each(|run| earlier.push(run));
            Some(earlier)
        })
    }

    fn of_share(share: &[u8], start: usize) -> Option<Self> {
        let mut runs = Self::default();
        for (piece, at) in share.chunks(PIECE).zip((start..).step_by(PIECE)) {
            if const_hex::check_raw(piece) {
                runs.push(Span::new(at, at + piece.len()));
            } else if !is_plain(piece) {
                return None;
            }
        }
        Some(runs)
    }

    fn push(&mut self, run: Span) {
        match self.0.last_mut() {
            Some(last) if last.end() == run.start() => *last = last.to(run),
            _ => self.0.push(run),
        }
    }

    /// All else of a text of `len` bytes.
    pub fn gaps(&self, len: usize) -> impl Iterator<Item = Span> {
        let starts = std::iter::once(0).chain(self.0.iter().map(|run| run.end()));
        let ends = self.0.iter().map(|run| run.start()).chain([len]);
        starts.zip(ends).map(|(start, end)| Span::new(start, end))
    }

    /// The end of the run that holds `offset`, or else that itself.
    pub fn skip(&self, offset: usize) -> usize {
        let run = self.0.get(self.0.partition_point(|run| run.end() <= offset));
        run.filter(|run| run.start() <= offset).map_or(offset, |run| run.end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_hex_digits_are_skipped() {
        let mut text = "aB09".repeat(SHARE).into_bytes();
        let (other, len) = (3 * SHARE + PIECE + 7, text.len());
        text[other] = b'g';
        let runs = HexRuns::of_plain(&text, |run| assert!(!run.contains(&b'g'))).unwrap();
        let offsets = [0, other - 8, other - 7, other, other + PIECE, len];
        assert_eq!(offsets.map(|at| runs.skip(at)), [other - 7, other - 7, other - 7, other, len, len]);
        let gaps: Vec<_> = runs.gaps(len).filter(|gap| !gap.is_empty()).collect();
        assert_eq!(gaps, [Span::new(other - 7, other - 7 + PIECE)]);
        text[other] = b'\r';
        assert!(HexRuns::of_plain(&text, |_| ()).is_none());
    }
}
