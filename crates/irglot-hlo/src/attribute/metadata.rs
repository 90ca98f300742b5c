//! Where an instruction came from.

use std::borrow::Cow;
use std::fmt::{self, Write};

use irglot_syntax::run_length;

use super::braced;
use crate::text::{is_plain, is_plain_byte, quoted, unescape};

/// An instruction's `metadata`. It displays as the inside of the braces.
#[derive(Clone, Debug, Default)]
pub struct Metadata<'s> {
    /// By position in [`Metadata::FIELDS`]: strings with their escapes, and integers.
    pub(crate) strings: [&'s str; 12],
    pub(crate) integers: [i32; 12],
    pub(crate) profile_type: Vec<i64>,
}

impl<'s> Metadata<'s> {
    /// The fields in the order of printing.
    pub(crate) const FIELDS: [&'static str; 12] = [
        "op_type",
        "op_name",
        "source_file",
        "source_line",
        "source_end_line",
        "source_column",
        "source_end_column",
        "profile_type",
        "deduplicated_name",
        "scheduling_name",
        "stack_frame_id",
        "metadata_payload",
    ];
    pub(crate) const PROFILE_TYPE: usize = 7;
    pub(crate) const STACK_FRAME_ID: usize = 10;

    pub(crate) fn is_integer(field: usize) -> bool {
        matches!(field, 3..=6 | Self::STACK_FRAME_ID)
    }

    /// A string field, such as `op_name` or `source_file`, unless it is absent or empty.
    pub fn string(&self, name: &str) -> Option<Cow<'s, str>> {
        let written = self.strings[Self::FIELDS.iter().position(|field| *field == name)?];
        match written {
            "" => None,
            _ if written.contains('\\') => {
                Some(String::from_utf8_lossy(&unescape(written).ok()?).into_owned().into())
            }
            _ => Some(written.into()),
        }
    }

    /// An integer field, such as `source_line` or `stack_frame_id`, unless it is absent or 0.
    pub fn integer(&self, name: &str) -> Option<i32> {
        Some(self.integers[Self::FIELDS.iter().position(|field| *field == name)?]).filter(|&value| value != 0)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.strings.iter().all(|string| string.is_empty())
            && self.integers == [0; 12]
            && self.profile_type.is_empty()
    }

    pub(crate) fn write(&self, out: &mut impl Write) -> fmt::Result {
        let mut separator = "";
        for (field, name) in Self::FIELDS.into_iter().enumerate() {
            let (string, integer) = (self.strings[field], self.integers[field]);
            let has_list = field == Self::PROFILE_TYPE && !self.profile_type.is_empty();
            if string.is_empty() && integer == 0 && !has_list {
                continue;
            }
            out.write_str(separator)?;
            out.write_str(name)?;
            out.write_char('=')?;
            separator = " ";
            if has_list {
                write!(out, "{}", braced(&self.profile_type))?;
            } else if integer != 0 {
                out.write_str(itoa::Buffer::new().format(integer))?;
            } else if is_plain(string.as_bytes()) {
                out.write_char('"')?;
                out.write_str(string)?;
                out.write_char('"')?;
            } else {
                write!(out, "{}", quoted(&unescape(string).unwrap_or_default()))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Metadata<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f)
    }
}

/// Metadata that is valid and spelled just as it prints, as nearly all in a dump is. It needs no decoding.
pub(crate) struct PlainMetadata {
    /// With the braces.
    pub length: usize,
    /// Its `stack_frame_id`, or 0.
    pub frame: usize,
}

impl PlainMetadata {
    /// What `text` starts with, if that is plain.
    #[inline]
    pub fn of(text: &[u8]) -> Option<Self> {
        let mut fields = PlainFields { rest: text.strip_prefix(b"{")?, is_closed: false };
        fields.string("op_type=\"")?;
        fields.string("op_name=\"")?;
        if fields.rest.starts_with(b"so") {
            fields.string("source_file=\"")?;
            fields.integer("source_line=")?;
            fields.integer("source_end_line=")?;
            fields.integer("source_column=")?;
            fields.integer("source_end_column=")?;
        }
        fields.string("deduplicated_name=\"")?;
        fields.string("scheduling_name=\"")?;
        let frame = fields.integer("stack_frame_id=")?;
        fields.is_closed.then(|| Self { length: text.len() - fields.rest.len(), frame })
    }
}

/// Each method reads one field if it is next, and fails if it is but is not plain.
struct PlainFields<'t> {
    rest: &'t [u8],
    is_closed: bool,
}

impl<'t> PlainFields<'t> {
    #[inline(always)]
    fn after(&self, key: &str) -> Option<&'t [u8]> {
        self.rest.strip_prefix(key.as_bytes()).filter(|_| !self.is_closed)
    }

    #[inline(always)]
    fn string(&mut self, key: &str) -> Option<()> {
        let Some(inside) = self.after(key) else { return Some(()) };
        let mut rest = inside;
        loop {
            match &rest[run_length(rest, is_plain_byte)..] {
                [b'"', after @ ..] if after.len() + 1 < inside.len() => return self.end_field(after),
                [b'\\', b'\'' | b'"' | b'\\', after @ ..] => rest = after,
                _ => return None,
            }
        }
    }

    #[inline(always)]
    fn integer(&mut self, key: &str) -> Option<usize> {
        const MOST_DIGITS: usize = 9;
        let Some(rest) = self.after(key) else { return Some(0) };
        let digits = rest.iter().take(MOST_DIGITS).take_while(|byte| byte.is_ascii_digit());
        let (count, value) =
            digits.fold((0, 0), |(count, value), digit| (count + 1, value * 10 + usize::from(digit - b'0')));
        matches!(rest, [b'1'..=b'9', ..]).then_some(())?;
        self.end_field(&rest[count..]).map(|()| value)
    }

    #[inline(always)]
    fn end_field(&mut self, after: &'t [u8]) -> Option<()> {
        let (&end @ (b' ' | b'}'), rest) = after.split_first()? else { return None };
        (self.rest, self.is_closed) = (rest, end == b'}');
        Some(())
    }
}
