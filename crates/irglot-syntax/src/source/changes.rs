//! How a text lines up with the one that it was made from.

use std::sync::Arc;

use crate::Span;

/// The places where two texts differ, in order. Between them the texts run in step.
#[derive(Clone)]
pub(super) struct Changes(Arc<[Change]>);

struct Change {
    old: Span,
    new: Span,
}

impl Changes {
    /// Replaces spans of `old`, which are in order.
    pub fn make(old: &[u8], edits: impl IntoIterator<Item = (Span, impl AsRef<str>)>) -> (Vec<u8>, Self) {
        let (mut new, mut changes, mut at) = (Vec::with_capacity(old.len()), Vec::new(), 0);
        for (span, replacement) in edits {
            new.extend_from_slice(&old[at..span.start()]);
            let start = new.len();
            new.extend_from_slice(replacement.as_ref().as_bytes());
            changes.push(Change { old: span, new: Span::new(start, new.len()) });
            at = span.end();
        }
        new.extend_from_slice(&old[at..]);
        (new, Self(changes.into()))
    }

    /// The first `count` bytes were left out.
    pub fn skipping(count: usize) -> Self {
        Self(Arc::new([Change { old: Span::new(0, count), new: Span::at(0) }]))
    }

    /// Where text that starts at `offset` started. That is after what was taken out there.
    pub fn old_start(&self, offset: usize) -> usize {
        match self.0[..self.0.partition_point(|change| change.new.start() <= offset)].last() {
            Some(change) if offset < change.new.end() => change.old.start(),
            Some(change) => change.old.end() + (offset - change.new.end()),
            None => offset,
        }
    }

    /// Where text that ends at `offset` ended. That is before what was taken out there.
    pub fn old_end(&self, offset: usize) -> usize {
        match self.0[..self.0.partition_point(|change| change.new.start() < offset)].last() {
            Some(change) => change.old.end() + offset.saturating_sub(change.new.end()),
            None => offset,
        }
    }

    /// Where the text at an old offset is now.
    pub fn new_start(&self, offset: usize) -> usize {
        match self.0[..self.0.partition_point(|change| change.old.start() <= offset)].last() {
            Some(change) if offset < change.old.end() => change.new.start(),
            Some(change) => change.new.end() + (offset - change.old.end()),
            None => offset,
        }
    }
}
