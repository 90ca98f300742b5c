//! Tells from a file's first bytes which of XLA's messages it is. None has a magic number.

use std::ops::Range;

use bytes::Bytes;
use irglot_syntax::{Format, Source};
use prost::encoding::decode_varint;

use super::decode::{Key, Reader};
use super::text_format::TextFormat;
use super::wire::Wire;

/// The message around a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Module,
    /// An `HloProto`, or an `HloUnoptimizedSnapshot` that holds its arguments. Both start with the module.
    Proto,
    Snapshot,
    /// The length of an `HloUnoptimizedSnapshot`, that message, and the arguments.
    UnoptimizedSnapshot,
}

const NESTED: [Container; 3] = [Container::Module, Container::Proto, Container::Snapshot];

/// The keys of fields 1, 2 and 3 with a length.
const FIRST: u8 = 0x0A;
const SECOND: u8 = 0x12;
const THIRD: u8 = 0x1A;

impl Container {
    pub fn of(source: &Source) -> Option<Self> {
        let bytes = &source.content().bytes()[..];
        match source.content().format() {
            Format::Protobuf | Format::Binary => of_binary(bytes).or_else(|| {
                let mut message = bytes;
                decode_varint(&mut message).ok()?;
                (of_binary(message)? == Self::Proto).then_some(Self::UnoptimizedSnapshot)
            }),
            _ => of_text(source.text()),
        }
    }
}

/// The length of the value after `key`, and all that follows it.
fn after(key: u8, bytes: &[u8]) -> Option<(usize, &[u8])> {
    let mut rest = bytes.strip_prefix(&[key])?;
    Some((decode_varint(&mut rest).ok()?.try_into().ok()?, rest))
}

/// A module starts with two names and a computation, which starts with a name and an instruction.
fn starts_as_module(bytes: &[u8]) -> Option<()> {
    fn after_name(key: u8, bytes: &[u8]) -> Option<&[u8]> {
        let Some((length, rest)) = after(key, bytes) else { return Some(bytes) };
        rest.split_at_checked(length)
            .filter(|(name, _)| !name.iter().any(u8::is_ascii_control))
            .map(|(_, rest)| rest)
    }
    let (_, computation) = after(THIRD, after_name(SECOND, after_name(FIRST, bytes)?)?)?;
    let (_, instruction) = after(SECOND, after_name(FIRST, computation)?)?;
    after(FIRST, instruction).map(drop)
}

fn of_binary(bytes: &[u8]) -> Option<Container> {
    let first_fields = std::iter::successors(Some(bytes), |bytes| Some(after(FIRST, bytes)?.1));
    NESTED
        .into_iter()
        .zip(first_fields)
        .find_map(|(container, bytes)| starts_as_module(bytes).map(|()| container))
}

fn of_text(text: &str) -> Option<Container> {
    /// The fields that may stand before the first computation, in a text that was written by hand too.
    const MOST_FIELDS: usize = 8;
    /// The aliases that start an MLIR dump would pass as megabytes of comments.
    const LONGEST_HEAD: usize = 64 << 10;
    let head = &text[..text.floor_char_boundary(LONGEST_HEAD)];
    let (mut reader, mut depth) = (TextFormat::new(head), 0);
    for _ in 0..MOST_FIELDS {
        match reader.next_key().ok()?? {
            Key::Name("hlo" | "hlo_module") => {
                depth += 1;
                reader.enter().ok()?;
            }
            Key::Name("entry_computation_name" | "entry_computation_id") => {
                return NESTED.get(depth).copied();
            }
            Key::Name("computations") => {
                reader.enter().ok()?;
                let is_field = matches!(reader.next_key().ok()??, Key::Name("name" | "instructions" | "id"));
                return NESTED.get(depth).copied().filter(|_| is_field);
            }
            Key::Name("name" | "id") => reader.skip().ok()?,
            _ => return None,
        }
    }
    None
}

/// Whether a message that starts with a module goes on as an unoptimised snapshot does.
pub(super) fn has_partitions(file: &Bytes, text: Option<&str>, range: Range<usize>) -> bool {
    let (mut wire, mut text) = (Wire::new(file, range), text.map(TextFormat::new));
    let reader: &mut dyn Reader<'_> = text.as_mut().map_or(&mut wire, |text| text);
    while let Ok(Some(key)) = reader.next_key() {
        if matches!(key, Key::Number(2) | Key::Name("partitions")) {
            return true;
        } else if reader.skip().is_err() {
            break;
        }
    }
    false
}
