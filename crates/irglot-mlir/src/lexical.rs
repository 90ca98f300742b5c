//! Which bytes make up names, for the parser and the printer alike.

const BARE: u8 = 1;
const SUFFIX: u8 = 2;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'.' => BARE | SUFFIX,
            b'-' => SUFFIX,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
pub fn starts_bare_id(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

#[inline]
pub fn continues_bare_id(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & BARE != 0
}

#[inline]
pub fn continues_suffix_id(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & SUFFIX != 0
}

/// bare-id ::= (letter | `_`) (letter | digit | `_` | `$` | `.`)*
pub fn is_bare_id(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| starts_bare_id(first))
        && text.iter().all(|&byte| continues_bare_id(byte))
}

/// The length of the suffix-id that `text` starts with, which follows `%`, `^`, `#` or `!`.
///
/// suffix-id ::= digit+ | (letter | `_` | `$` | `.` | `-`) (letter | digit | `_` | `$` | `.` | `-`)*
#[inline]
pub fn suffix_id_len(text: &[u8]) -> usize {
    let end = match text.first() {
        Some(first) if first.is_ascii_digit() => text.iter().position(|byte| !byte.is_ascii_digit()),
        _ => text.iter().position(|&byte| !continues_suffix_id(byte)),
    };
    end.unwrap_or(text.len())
}

/// The length of the string that `text` starts with, with its quotes. One that is not closed ends
/// with its line.
pub fn string_len(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(found) = text.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)) {
        match text[at + found] {
            b'"' => return at + found + 1,
            b'\n' => return at + found,
            _ => at += found + 2,
        }
    }
    text.len()
}

/// The offset past the bracket that closes the one at `open`. All brackets must pair up, or else
/// the error has the offsets of the one left open and of where that became clear.
pub fn balanced_end(text: &[u8], open: usize, skips_strings: bool) -> Result<usize, (usize, usize)> {
    let mut unclosed = smallvec::SmallVec::<[usize; 16]>::new();
    let mut at = open;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'<' | b'[' | b'(' | b'{' => unclosed.push(at),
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
            b'-' if text.get(at + 1) == Some(&b'>') => at += 1,
            b'"' if skips_strings => at += string_len(&text[at..]) - 1,
            0 => break,
            _ => {}
        }
        at += 1;
    }
    Err((unclosed.last().copied().unwrap_or(open), at.min(text.len())))
}
