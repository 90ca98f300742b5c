//! Takes out of a text what is not IR, so that no parser need know of it: a byte-order mark,
//! carriage returns, terminal colours, log prefixes, no-break spaces, and Markdown around it.
//!
//! Every line stays a line, and nothing in a string changes.

use rayon::prelude::*;

use super::encoding::RAW_NO_BREAK_SPACE;
use super::fences;
use super::prefixes::log_prefix_len;

/// This many bytes are worth handing to another thread.
const SHARE: usize = 2 << 20;

const BELL: u8 = 0x07;
const ESCAPE: u8 = 0x1B;

/// A log shows its prefixes within this many bytes.
const HEAD: usize = 16 << 10;

/// A clean text, and how it lines up with the one it came from.
#[derive(Default)]
pub(super) struct Cleaned {
    pub text: String,
    /// Pairs of offsets, clean and original, from which the two texts run in step.
    pub anchors: Vec<(u32, u32)>,
    /// Where further code blocks of IR were left out of `text`.
    pub skipped_blocks: Vec<usize>,
}

/// Whether `bytes` are certainly ASCII with nothing to clean. Every dump takes this path, so it
/// looks at each cache-sized piece once.
pub(super) fn is_plain(bytes: &[u8]) -> bool {
    let is_plain_piece =
        |piece: &[u8]| piece.is_ascii() && memchr::memchr3(b'\r', ESCAPE, b'`', piece).is_none();
    let is_plain_share = |share: &[u8]| share.chunks(16 << 10).all(is_plain_piece);
    let head = str::from_utf8(&bytes[..bytes.len().min(HEAD)]);
    head.is_ok_and(|head| !has_wrapping(head))
        && if bytes.len() > 2 * SHARE {
            bytes.par_chunks(SHARE).all(is_plain_share)
        } else {
            is_plain_share(bytes)
        }
}

fn has_wrapping(head: &str) -> bool {
    head.lines().any(|line| log_prefix_len(line) > 0 || line.starts_with("~~~"))
}

/// Whether `text` needs no cleaning.
pub(super) fn is_clean(text: &str) -> bool {
    let has = |part: &str| memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some();
    memchr::memchr2(b'\r', ESCAPE, text.as_bytes()).is_none()
        && !has_wrapping(&text[..text.floor_char_boundary(HEAD)])
        && !["```", "\u{FEFF}", "\u{A0}", "\u{200B}", "\u{202F}", RAW_NO_BREAK_SPACE.encode_utf8(&mut [0; 4])]
            .into_iter()
            .any(has)
}

/// The most bytes in the parameters of a terminal control sequence.
const LONGEST_CONTROL: usize = 1024;

/// The length of the terminal control sequence that `bytes` start with: `ESC [`, parameters and a
/// letter, or `ESC ]`, a title or link, and its end.
fn control_len(bytes: &[u8]) -> usize {
    match bytes {
        [ESCAPE, b'[', rest @ ..] => {
            rest.iter().position(|byte| !(0x20..0x40).contains(byte)).map_or(0, |parameters| {
                if (0x40..0x7F).contains(&rest[parameters]) { parameters + 3 } else { 0 }
            })
        }
        [ESCAPE, b']', rest @ ..] => {
            match rest.iter().take(LONGEST_CONTROL).position(u8::is_ascii_control).map(|at| (at, &rest[at..]))
            {
                Some((at, [BELL, ..])) => at + 3,
                Some((at, [ESCAPE, b'\\', ..])) => at + 4,
                _ => 0,
            }
        }
        [ESCAPE, b'(', b'B', ..] => 3,
        _ => 0,
    }
}

impl Cleaned {
    pub fn of(original: &str) -> Self {
        let line_end = if original.contains('\n') { '\n' } else { '\r' };
        let choice = fences::choose(original.split_inclusive(line_end), original.len());
        let mut cleaned = Self { text: String::with_capacity(original.len()), ..Self::default() };
        let (mut cleaner, mut at) = (LineCleaner::default(), 0);
        for line in original.split_inclusive(line_end) {
            let content = line.trim_end_matches(['\r', '\n']);
            match &choice {
                Some(choice) if choice.others.binary_search(&at).is_ok() => {
                    cleaned.skipped_blocks.push(cleaned.text.len())
                }
                Some(choice) if !choice.block.contains(&at) => {}
                _ => {
                    let quote = choice.as_ref().map_or(0, |choice| choice.quote_len(content));
                    cleaner
                        .clean(&content[quote..], |piece, offset| cleaned.push(piece, at + quote + offset));
                }
            }
            if line.ends_with(line_end) {
                cleaned.push("\n", at + content.len());
            }
            at += line.len();
        }
        cleaned.push("", original.len());
        cleaned
    }

    /// Appends text that stands at `origin` in the original.
    fn push(&mut self, text: &str, origin: usize) {
        let (clean, original) = self.anchors.last().copied().unwrap_or_default();
        if self.text.len() - clean as usize != origin - original as usize {
            self.anchors.push((self.text.len() as u32, origin as u32));
        }
        self.text.push_str(text);
    }
}

/// The length of the byte-order marks, colours and log prefixes that `line` starts with.
pub(super) fn margin_len(line: &str) -> usize {
    let mut at = line.len() - line.trim_start_matches('\u{FEFF}').len();
    while let skipped @ 1.. = control_len(&line.as_bytes()[at..]) + log_prefix_len(&line[at..]) {
        at += skipped;
    }
    at
}

/// Cleans one line after the other.
#[derive(Default)]
pub(super) struct LineCleaner {
    /// Whether the last line ended inside a string that goes on.
    is_in_string: bool,
}

impl LineCleaner {
    /// Gives `keep` each piece of the clean line with its offset in `line`. Returns the length of the margin.
    pub fn clean(&mut self, line: &str, mut keep: impl FnMut(&str, usize)) -> usize {
        let margin = margin_len(line);
        let (mut at, mut kept_from, mut opened_at) = (margin, margin, None);
        while let Some(character) = line[at..].chars().next() {
            let (replacement, len) = match character {
                '\\' if self.is_in_string => (None, 1 + usize::from(line[at + 1..].starts_with(['"', '\\']))),
                _ if self.is_in_string => (None, character.len_utf8()),
                '\u{A0}' | '\u{202F}' | RAW_NO_BREAK_SPACE => (Some(" "), character.len_utf8()),
                '\u{200B}' | '\u{FEFF}' => (Some(""), character.len_utf8()),
                '\u{1B}' if let len @ 1.. = control_len(&line.as_bytes()[at..]) => (Some(""), len),
                _ => (None, character.len_utf8()),
            };
            if character == '"' {
                self.is_in_string = !self.is_in_string;
                opened_at = Some(at);
            }
            if let Some(replacement) = replacement {
                keep(&line[kept_from..at], kept_from);
                keep(replacement, at);
                kept_from = at + len;
            }
            at += len;
        }
        keep(&line[kept_from..], kept_from);
        // Only `key="` opens a string of several lines. Any other quote that stays open is a stray one.
        let is_value =
            |at: usize| line[..at].ends_with('=') && !line[..at].contains("//") && !line[..at].contains(';');
        self.is_in_string = self.is_in_string && opened_at.is_none_or(is_value);
        margin
    }
}
