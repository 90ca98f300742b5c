//! The encodings of locations.
//!
//! Nearly every op has a line and a column of its own, and interning those takes as long as reading the ops. No
//! rule looks at them, nor does a print without locations. So a *sketch* of the program reads and checks them, but
//! keeps one stand-in for all.

use irglot_ir::{Attr, AttrId, AttrKind, Location};

use super::Entry;
use super::cursor::Cursor;
use super::entries::Entries;
use crate::{AttrRole, Result};

const FILE: u64 = 11;
const UNKNOWN: u64 = 15;
const FILE_RANGE: u64 = 22;

/// Whether this code of a builtin attribute is a location's.
pub(super) fn is_location(code: u64) -> bool {
    matches!(code, 10..=UNKNOWN | FILE_RANGE)
}

/// What a sketch needs.
pub(super) struct Sketch {
    stand_in: AttrId,
    /// By attribute, one more than the index of its sketch, for locations that have others in them.
    known: Vec<u32>,
}

impl Sketch {
    pub fn new(entries: &Entries<'_>) -> Self {
        let path = entries.context().name_id("");
        let place = Location::File { path, line: 0, column: 0, end_line: 0, end_column: 0 };
        Self {
            stand_in: entries.context().location_attr(place).id(),
            known: vec![0; entries.file.attrs.len()],
        }
    }
}

impl Entries<'_> {
    /// Reads a reference to the location of an op or an argument.
    #[inline(always)]
    pub fn location_of_op(&mut self, cursor: &mut Cursor<'_>) -> Result<AttrId> {
        let index = cursor.index(self.file.attrs.len(), "attribute")?;
        let (Some(sketch), Some((code, rest))) = (&self.sketch, self.builtin_attr(index)) else {
            return self.exact_location(index as u64, cursor);
        };
        let stand_in = sketch.stand_in;
        match code {
            FILE => {
                let mut entry = Entry { cursor: rest, entries: self };
                entry.place()?;
                entry.cursor.expect_end("a location").map(|()| stand_in)
            }
            UNKNOWN => self.exact_location(index as u64, cursor),
            _ if is_location(code) => self.sketch_of(index, code, rest.offset()),
            _ => self.exact_location(index as u64, cursor),
        }
    }

    /// `start` is the offset past the code.
    #[inline(never)]
    fn sketch_of(&mut self, index: usize, code: u64, start: usize) -> Result<AttrId> {
        if let Some(id) = self.sketch.as_ref().and_then(|sketch| sketch.known[index].checked_sub(1)) {
            return Ok(AttrId::from_index(id as usize));
        }
        let span = self.file.attrs[index].span;
        let id = self.nested(span, |entries| {
            let mut entry =
                Entry { cursor: entries.cursor(irglot_syntax::Span::new(start, span.end())), entries };
            let location = read(&mut entry, code, |entry| entry.entries.location_of_op(&mut entry.cursor))?;
            entry.cursor.expect_end("a location")?;
            let attr = match (&entries.sketch, location) {
                (Some(sketch), Location::File { .. }) => return Ok(sketch.stand_in),
                (_, location) => entries.context().location_attr(location),
            };
            entries.check_extent(attr.depth(), attr.expanded_size()).map(|()| attr.id())
        })?;
        if let Some(sketch) = &mut self.sketch {
            sketch.known[index] = id.index() as u32 + 1;
        }
        Ok(id)
    }

    /// It may be a dialect's.
    #[inline]
    fn exact_location(&mut self, index: u64, cursor: &Cursor<'_>) -> Result<AttrId> {
        let attr = self.context().attr(self.attr(index, cursor)?);
        let is_of_dialect = || {
            let dialect = attr.name().and_then(|name| self.registry.dialect_of(name));
            dialect.is_some_and(|it| it.attr_has_role(attr, AttrRole::Location))
        };
        match matches!(attr.kind(), AttrKind::Location(_) | AttrKind::Opaque { .. }) || is_of_dialect() {
            true => Ok(attr.id()),
            false => Err(cursor.error("an attribute stands in place of a location")),
        }
    }
}

impl Entry<'_, '_> {
    #[inline(always)]
    fn position(&mut self) -> Result<u32> {
        u32::try_from(self.unsigned()?).map_err(|_| self.error("a line or a column does not fit in 32 bits"))
    }

    /// place ::= name varint varint
    #[inline(always)]
    fn place(&mut self) -> Result<Location> {
        let (path, line, column) = (self.name()?, self.position()?, self.position()?);
        Ok(Location::File { path, line, column, end_line: line, end_column: column })
    }
}

/// Reads a location that is an attribute's value, after its code.
pub(super) fn exact(entry: &mut Entry<'_, '_>, code: u64) -> Result<Location> {
    read(entry, code, |entry| {
        let index = entry.unsigned()?;
        entry.entries.exact_location(index, &entry.cursor)
    })
}

fn read(
    entry: &mut Entry<'_, '_>,
    code: u64,
    part: fn(&mut Entry<'_, '_>) -> Result<AttrId>,
) -> Result<Location> {
    Ok(match code {
        10 => Location::CallSite { callee: part(entry)?, caller: part(entry)? },
        FILE => entry.place()?,
        12 | 13 => Location::Fused {
            locations: entry.list(part)?.into(),
            metadata: (code == 13).then(|| entry.attr().map(Attr::id)).transpose()?,
        },
        14 => Location::Name { name: entry.name()?, child: part(entry)? },
        UNKNOWN => Location::Unknown,
        _ => {
            let path = entry.name()?;
            let (line, column, end_line, end_column) = match entry.list(Entry::position)?[..] {
                [] => (0, 0, 0, 0),
                [line] => (line, 0, line, 0),
                [line, column] => (line, column, line, column),
                [line, column, end_column] => (line, column, line, end_column),
                [line, column, end_line, end_column] => (line, column, end_line, end_column),
                _ => return Err(entry.error("a range in a file has over four numbers")),
            };
            Location::File { path, line, column, end_line, end_column }
        }
    })
}
