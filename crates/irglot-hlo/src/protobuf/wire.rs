//! The binary form of a protobuf.

use std::ops::Range;

use bytes::Bytes;
use prost::encoding::{WireType, decode_key, decode_varint};

use super::decode::{Cases, Fault, Key, Reader, Result, fault};

pub(super) struct Wire<'f> {
    file: &'f Bytes,
    offset: usize,
    /// Where each open message ends.
    ends: Vec<usize>,
    /// That of the last key.
    wire_type: WireType,
}

impl<'f> Wire<'f> {
    /// Starts inside the message that fills `range`.
    pub fn new(file: &'f Bytes, range: Range<usize>) -> Self {
        Self { file, offset: range.start, ends: vec![range.end], wire_type: WireType::LengthDelimited }
    }

    fn end(&self) -> usize {
        self.ends.last().copied().unwrap_or(self.file.len())
    }

    fn varint(&mut self, end: usize) -> Result<u64> {
        let mut rest = &self.file[self.offset..end];
        let value = decode_varint(&mut rest).map_err(|_| fault(self.offset, "this number does not end"))?;
        self.offset = end - rest.len();
        Ok(value)
    }

    fn take(&mut self, length: u64) -> Result<Range<usize>> {
        let (start, left) = (self.offset, self.end() - self.offset);
        if length > left as u64 {
            let holder = if self.end() == self.file.len() { "the file" } else { "its message" };
            return Err(fault(
                start,
                format!("a value of {length} bytes starts, but {holder} ends after {left}"),
            ));
        }
        self.offset += length as usize;
        Ok(start..self.offset)
    }

    /// A value with its length in front.
    pub fn delimited(&mut self) -> Result<Range<usize>> {
        if self.wire_type != WireType::LengthDelimited {
            return Err(self.mistyped());
        }
        let length = self.varint(self.end())?;
        self.take(length)
    }

    fn is_at_varint(&self) -> bool {
        self.wire_type == WireType::Varint
    }

    fn mistyped(&self) -> Fault {
        fault(self.offset, "this value is not of its field's type")
    }
}

impl<'f> Reader<'f> for Wire<'f> {
    fn offset(&self) -> usize {
        self.offset
    }

    fn next_key(&mut self) -> Result<Option<Key<'f>>> {
        let end = self.end();
        let mut rest = &self.file[self.offset..end];
        if rest.is_empty() {
            self.ends.pop();
            return Ok(None);
        }
        let (number, wire_type) =
            decode_key(&mut rest).map_err(|_| fault(self.offset, "no field starts with this byte"))?;
        (self.offset, self.wire_type) = (end - rest.len(), wire_type);
        Ok(Some(Key::Number(number)))
    }

    fn enter(&mut self) -> Result<()> {
        let message = self.delimited()?;
        self.offset = message.start;
        self.ends.push(message.end);
        Ok(())
    }

    fn skip_message(&mut self) -> Result<usize> {
        let start = self.offset;
        self.delimited().map(|_| start)
    }

    fn return_to(&mut self, offset: usize) {
        (self.offset, self.wire_type) = (offset, WireType::LengthDelimited);
    }

    fn integers(&mut self, _: Cases, each: &mut dyn FnMut(i64)) -> Result<()> {
        if self.is_at_varint() {
            return self.varint(self.end()).map(|value| each(value as i64));
        }
        let packed = self.delimited()?;
        self.offset = packed.start;
        while self.offset < packed.end {
            each(self.varint(packed.end)? as i64);
        }
        Ok(())
    }

    fn floats(&mut self, size: usize) -> Result<Bytes> {
        let range = match (self.wire_type, size) {
            (WireType::ThirtyTwoBit, 4) | (WireType::SixtyFourBit, 8) => self.take(size as u64)?,
            _ => self.delimited()?,
        };
        if !range.len().is_multiple_of(size) {
            return Err(fault(range.start, "this list ends inside a number"));
        }
        Ok(self.file.slice(range))
    }

    fn bytes(&mut self) -> Result<Bytes> {
        self.delimited().map(|range| self.file.slice(range))
    }

    fn skip(&mut self) -> Result<()> {
        match self.wire_type {
            WireType::Varint => self.varint(self.end()).map(drop),
            WireType::ThirtyTwoBit => self.take(4).map(drop),
            WireType::SixtyFourBit => self.take(8).map(drop),
            _ => self.delimited().map(drop),
        }
    }
}
