//! Takes out what editors and terminals put into a text and nobody sees: a byte-order mark, carriage returns,
//! colours, and no-break and zero-width spaces.
//!
//! Every line stays a line, and nothing in a string changes.

use crate::Span;

const ESCAPE: u8 = 0x1B;

const ODD_SPACES: [(&str, &str); 4] =
    [("\u{A0}", " "), ("\u{202F}", " "), ("\u{200B}", ""), ("\u{FEFF}", "")];

/// Whether `bytes` are ASCII with nothing to clean.
pub(super) fn is_plain(bytes: &[u8]) -> bool {
    memchr::memchr2(b'\r', ESCAPE, bytes).is_none() && bytes.is_ascii()
}

/// What to replace in `text`, in order.
pub(super) fn edits(text: &[u8]) -> Vec<(Span, &'static str)> {
    let has = |(odd, _): &(&str, &str)| memchr::memmem::find(text, odd.as_bytes()).is_some();
    if memchr::memchr2(b'\r', ESCAPE, text).is_none() && !ODD_SPACES.iter().any(has) {
        return Vec::new();
    }
    let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let (mut edits, mut cleaner, mut at) = (Vec::new(), LineCleaner::default(), 0);
    for line in text.split_inclusive(|&byte| byte == line_end) {
        cleaner.clean(line, |span, new| edits.push((Span::new(at + span.start(), at + span.end()), new)));
        at += line.len();
        if line_end == b'\r' && line.ends_with(b"\r") {
            edits.pop_if(|(span, _)| span.end() == at);
            edits.push((Span::new(at - 1, at), "\n"));
        }
    }
    edits
}

/// The length of the terminal's control sequences that `line` starts with.
fn control_len(line: &[u8]) -> usize {
    let first_shown = anstream::adapter::strip_bytes(line).next();
    first_shown.and_then(|shown| line.element_offset(shown.first()?)).unwrap_or(line.len())
}

/// Cleans one line after the other.
#[derive(Default)]
pub(super) struct LineCleaner {
    /// The quote of the string that the last line ended in.
    open_quote: Option<u8>,
}

impl LineCleaner {
    /// Gives `edit` each span of `line` to replace, with its replacement. The line comes with its ending.
    pub fn clean(&mut self, line: &[u8], mut edit: impl FnMut(Span, &'static str)) {
        let end = line.iter().rposition(|byte| !matches!(byte, b'\r' | b'\n')).map_or(0, |last| last + 1);
        let is_value = |quote: usize| line[..quote].trim_ascii_end().ends_with(b"=");
        let (mut at, mut may_go_on, mut is_comment) = (0, true, false);
        while at < end {
            let rest = &line[at..end];
            let (mut len, mut replacement) = (1, None);
            match (self.open_quote, rest[0]) {
                (Some(_), b'\\') => len = 2,
                (Some(quote), byte) => self.open_quote = Some(quote).filter(|&quote| quote != byte),
                (None, quote @ (b'"' | b'\'')) if quote == b'"' || is_value(at) => {
                    // Only an attribute's value can span lines. Any other quote that stays open is a stray one.
                    (self.open_quote, may_go_on) = (Some(quote), is_value(at) && !is_comment);
                }
                (None, b'/' | b';') => is_comment |= rest.starts_with(b"//") || rest[0] == b';',
                (None, ESCAPE) => (len, replacement) = (control_len(rest), Some("")),
                (None, 0x80..) => {
                    if let Some((odd, plain)) =
                        ODD_SPACES.iter().find(|(odd, _)| rest.starts_with(odd.as_bytes()))
                    {
                        (len, replacement) = (odd.len(), Some(*plain));
                    }
                }
                (None, _) => {}
            }
            if let Some(replacement) = replacement {
                edit(Span::new(at, at + len), replacement);
            }
            at += len;
        }
        self.open_quote = self.open_quote.filter(|_| may_go_on);
        if line.get(end) == Some(&b'\r') && self.open_quote.is_none() {
            edit(Span::new(end, line.len()), if line.ends_with(b"\n") { "\n" } else { "" });
        }
    }
}
