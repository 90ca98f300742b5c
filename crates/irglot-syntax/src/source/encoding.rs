//! From bytes to characters and back, without loss.

use std::borrow::Cow;

/// A byte that is not UTF-8 becomes the private-use character this far above it.
const RAW_BYTE_BASE: u32 = 0x10_FF00;

/// The character that a Latin-1 no-break space becomes.
pub(super) const RAW_NO_BREAK_SPACE: char = '\u{10FFA0}';

/// How a file's characters were stored. A byte-order mark stays in the text, as U+FEFF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    /// UTF-8 but for some bytes, as in a Latin-1 comment or a binary string.
    Mixed,
    Utf16 {
        is_big_endian: bool,
    },
}

fn raw_byte_of(character: char) -> Option<u8> {
    u32::from(character).checked_sub(RAW_BYTE_BASE)?.try_into().ok().filter(|byte: &u8| !byte.is_ascii())
}

fn push_raw_bytes(text: &mut String, bytes: &[u8]) {
    text.extend(bytes.iter().filter_map(|&byte| char::from_u32(RAW_BYTE_BASE + u32::from(byte))));
}

/// Whether the bytes are UTF-16, and then whether the high byte comes first.
pub(super) fn utf16_order(bytes: &[u8]) -> Option<bool> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, ..] => Some(false),
        [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, ..] => Some(true),
        _ => None,
    }
}

/// Whether a file is text shows within this many bytes.
pub(super) const TELLING_BYTES: usize = 256;

/// Whether these are the first bytes of a file that is no text.
pub fn is_binary(bytes: &[u8]) -> bool {
    // A bell ends the sequence that sets a terminal's title, and an escape starts a colour.
    let is_control = |byte: &&u8| matches!(byte, 1..=6 | 8 | 0x0E..=0x1A | 0x1C..=0x1F);
    utf16_order(bytes).is_none() && bytes.iter().take(TELLING_BYTES).filter(is_control).count() >= 4
}

impl Encoding {
    pub fn decode(bytes: Vec<u8>) -> (String, Encoding) {
        if let Some(is_big_endian) = utf16_order(&bytes) {
            let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let characters = char::decode_utf16(bytes.as_chunks().0.iter().map(|&pair| unit(pair)));
            let text = characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
            return (text, Self::Utf16 { is_big_endian });
        }
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => return (text, Self::Utf8),
            Err(error) => error.into_bytes(),
        };
        (Self::decode_mixed(&bytes), Self::Mixed)
    }

    /// The text of `bytes` as [`Encoding::Mixed`].
    pub fn decode_mixed(bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            for character in chunk.valid().chars() {
                match raw_byte_of(character) {
                    // The file's own use of such a character must come back as it was, too.
                    Some(_) => push_raw_bytes(&mut text, character.encode_utf8(&mut [0; 4]).as_bytes()),
                    None => text.push(character),
                }
            }
            push_raw_bytes(&mut text, chunk.invalid());
        }
        text
    }

    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Mixed => with_raw_bytes(text.as_bytes()).into(),
            Self::Utf16 { is_big_endian: true } => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf16 { is_big_endian: false } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }
}

/// Turns the stand-ins for bytes that were not UTF-8 back into those bytes.
pub(super) fn with_raw_bytes(text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            match raw_byte_of(character) {
                Some(byte) => bytes.push(byte),
                None => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        bytes.extend_from_slice(chunk.invalid());
    }
    bytes
}
