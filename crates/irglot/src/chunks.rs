//! Splits a test file into its independent parts.

use irglot_syntax::{Source, Span};

const MARKER: &str = "// -----";

/// The parts of a source between `// -----` markers, each to be read through [`Source::part`].
pub fn chunks(source: &Source) -> Vec<Span> {
    let text = source.text();
    let mut chunks = Vec::new();
    let mut start = 0;
    for marker in memchr::memmem::find_iter(text.as_bytes(), MARKER) {
        // More dashes make a rule in a comment, not a marker.
        let is_longer = text[marker + MARKER.len()..].starts_with('-');
        if marker >= start && !is_longer {
            chunks.push(Span::new(start, marker));
            start = (source.line_at(marker).end() + 1).min(text.len());
        }
    }
    chunks.push(Span::new(start, text.len()));
    chunks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_markers_only() {
        let source = Source::new("t", "a\n// -----\nb\n// --------\nc\n// -----");
        let parts: Vec<&str> = chunks(&source).into_iter().map(|span| source.slice(span)).collect();
        assert_eq!(parts, ["a\n", "b\n// --------\nc\n", ""]);
    }
}
