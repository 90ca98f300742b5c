//! HLO's style.

use irglot_fmt::{Gap, Indent, Line, Pair, STEP, Style};
use irglot_syntax::is_name_byte;

use super::{bracketed_len, line_comment_len, split_word};

pub(super) struct Hlo;

/// Whether the text starts with an instruction. An attribute's `=` has no space before it.
fn starts_instruction(text: &str) -> bool {
    let (name, rest) = split_word(text, |byte| is_name_byte(byte) || b"%-".contains(&byte));
    name == "ROOT" || (rest.starts_with('=') && !text[name.len()..].starts_with('='))
}

impl Style for Hlo {
    fn comment_len(&self, rest: &str) -> Option<usize> {
        match rest.strip_prefix("/*") {
            Some(inside) => Some(inside.find("*/").map_or(rest.len(), |end| end + 4)),
            None => line_comment_len(rest, "//"),
        }
    }

    /// An attribute's braces may hold JSON, which XLA keeps as text. A string may span lines.
    fn verbatim_len(&self, text: &str, at: usize) -> Option<usize> {
        let rest = &text[at..];
        match rest.as_bytes()[0] {
            b'{' if text[..at].trim_end().ends_with('=') && !starts_instruction(rest[1..].trim_start()) => {
                Some(bracketed_len(rest, b'{', b'}').unwrap_or(rest.len()))
            }
            quote @ (b'"' | b'\'') => {
                let mut is_escaped = false;
                let closes = |byte: u8| {
                    let closes = byte == quote && !is_escaped;
                    is_escaped = byte == b'\\' && !is_escaped;
                    closes
                };
                Some(rest.bytes().skip(1).position(closes).map_or(rest.len(), |len| len + 2))
            }
            _ => None,
        }
    }

    fn continues_name(&self, _: u8, byte: u8) -> bool {
        is_name_byte(byte) || byte == b'-'
    }

    fn indent(&self, line: &Line<'_>) -> Indent {
        let is_in_computation =
            line.enclosing.strip_prefix('{').is_some_and(|inside| starts_instruction(inside.trim_start()));
        let goes_on = match line.enclosing {
            "" => line.previous == "," || line.rest.starts_with(','),
            _ => is_in_computation && !starts_instruction(line.rest),
        };
        if goes_on { Indent::Continuation(STEP) } else { Indent::Statement }
    }

    fn gap(&self, pair: &Pair<'_>) -> Gap {
        let is_number =
            |token: &str| token.starts_with(|first: char| first.is_ascii_digit() || "-<?*".contains(first));
        match (pair.left, pair.right) {
            // Shapes, layouts and signatures are written without spaces.
            (",", right) if is_number(right) || pair.enclosing.starts_with('[') => Gap::Optional,
            (_, "->") | ("->", _) => Gap::Optional,
            ("=", _) if pair.follows_space => Gap::Space,
            _ => pair.usual_gap(),
        }
    }
}
