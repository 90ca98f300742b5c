//! The way between a source's text and the file as it was saved.

use super::Source;
use crate::{Format, Span};

impl Source {
    /// Where a span of the text is in the user's file, once that is uncompressed and no longer UTF-16.
    pub fn saved_span(&self, span: Span) -> Span {
        let within = |offset: usize| offset.min(self.text.len());
        let back = || self.steps.iter().rev();
        let start = back().fold(within(span.start()), |offset, step| step.old_start(offset));
        if span.is_empty() {
            return Span::at(start);
        }
        Span::new(start, back().fold(within(span.end()), |offset, step| step.old_end(offset)))
    }

    /// The bytes at [`saved_span`](Self::saved_span).
    pub fn saved_bytes(&self, span: Span) -> &[u8] {
        self.saved.get(self.saved_span(span).range()).unwrap_or_default()
    }

    /// The way back from [`saved_span`](Self::saved_span). An offset in what was taken out gives
    /// that of the text after it.
    pub fn offset_of_saved(&self, saved: usize) -> usize {
        self.text().floor_char_boundary(self.steps.iter().fold(saved, |offset, step| step.new_start(offset)))
    }

    /// The user's file, uncompressed, with each span of the text replaced. Every other byte stays as it was
    /// saved, such as the line endings and Markdown. `edits` must be in order.
    pub fn edited<'e>(&self, edits: impl IntoIterator<Item = (Span, &'e str)>) -> Vec<u8> {
        let old = self.content.bytes();
        let unit_bytes = match self.content.format() {
            Format::Utf16 if old[0] == 0xFF => Some(u16::to_le_bytes as fn(u16) -> [u8; 2]),
            Format::Utf16 => Some(u16::to_be_bytes as fn(u16) -> [u8; 2]),
            _ => None,
        };
        // Damaged UTF-16 has one U+FFFD for each lone surrogate, so counting units finds the place there too.
        let (mut counted, mut in_utf16) = (0, 2);
        let mut in_content = |saved: usize| {
            if unit_bytes.is_none() {
                return saved;
            }
            let passed = self.saved.get(counted..saved).unwrap_or_default();
            in_utf16 += 2 * String::from_utf8_lossy(passed).encode_utf16().count();
            counted = saved;
            in_utf16.min(old.len())
        };
        let (mut new, mut at) = (Vec::with_capacity(old.len()), 0);
        for (span, replacement) in edits {
            let span = self.saved_span(span);
            new.extend_from_slice(old.get(at..in_content(span.start())).unwrap_or_default());
            match unit_bytes {
                Some(unit_bytes) => new.extend(replacement.encode_utf16().flat_map(unit_bytes)),
                None => new.extend_from_slice(replacement.as_bytes()),
            }
            at = in_content(span.end());
        }
        new.extend_from_slice(&old[at..]);
        new
    }
}
