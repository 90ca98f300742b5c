//! The encodings of locations.
//!
//! Nearly every op has a location of its own, and interning those takes as long as reading the ops. A print without
//! locations needs none, and the rules need only whether an op has one, and the metadata of a function's. So a
//! *sketch* of the program reads and checks them all, but keeps one stand-in for most.

use irglot_ir::{Attr, AttrId, AttrKind, Location};

use super::Entry;
use super::cursor::Cursor;
use super::entries::Entries;
use crate::{AttrRole, Result};

const CALL_SITE: u64 = 10;
const FILE: u64 = 11;
const FUSED: u64 = 12;
const FUSED_WITH_METADATA: u64 = 13;
const NAME: u64 = 14;
const UNKNOWN: u64 = 15;
const FILE_RANGE: u64 = 22;

/// Whether this code of a builtin attribute is a location's.
pub(super) fn is_location(code: u64) -> bool {
    matches!(code, CALL_SITE..=UNKNOWN | FILE_RANGE)
}

/// What a sketch needs.
pub(super) struct Sketch {
    stand_in: AttrId,
    /// By attribute, the depth of each location that has others in it, once it is checked.
    depths: Vec<u16>,
}

impl Sketch {
    pub fn new(entries: &Entries<'_>) -> Self {
        let path = entries.context().name_id("");
        let place = Location::File { path, line: 0, column: 0, end_line: 0, end_column: 0 };
        Self {
            stand_in: entries.context().location_attr(place).id(),
            depths: vec![0; entries.file.attrs.len()],
        }
    }
}

impl Entries<'_> {
    /// Reads a reference to the location of an argument, or of an op that perhaps `has_regions`.
    #[inline(always)]
    pub fn location_of_op(&mut self, cursor: &mut Cursor<'_>, has_regions: bool) -> Result<AttrId> {
        let index = cursor.index(self.file.attrs.len(), "attribute")?;
        let (Some(sketch), Some((code, rest))) = (&self.sketch, self.builtin_attr(index)) else {
            return self.exact_location(index as u64, cursor);
        };
        let stand_in = sketch.stand_in;
        if code == FILE {
            let mut entry = Entry { cursor: rest, entries: self };
            entry.place()?;
            return entry.cursor.expect_end("a location").map(|()| stand_in);
        }
        match code == UNKNOWN || !is_location(code) || (code == FUSED_WITH_METADATA && has_regions) {
            true => self.exact_location(index as u64, cursor),
            false => self.check_location(index, cursor).map(|_| stand_in),
        }
    }

    /// Gives its depth.
    fn check_location(&mut self, index: usize, cursor: &Cursor<'_>) -> Result<usize> {
        if let Some(depth @ 1..) = self.sketch.as_ref().map(|sketch| sketch.depths[index]) {
            return Ok(depth.into());
        }
        let Some((code, rest)) = self.builtin_attr(index).filter(|&(code, _)| is_location(code)) else {
            return self.exact_location(index as u64, cursor).map(|id| self.context().attr(id).depth());
        };
        let depth = self.nested(self.file.attrs[index].span, |entries| {
            let mut entry = Entry { cursor: rest, entries };
            let depth = 1 + entry.depth_of_parts(code)?;
            entry.cursor.expect_end("a location")?;
            entries.check_extent(depth, 1).map(|()| depth)
        })?;
        if let Some(sketch) = &mut self.sketch {
            sketch.depths[index] = depth as u16;
        }
        Ok(depth)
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
    /// Checks a location after its code, without making it.
    fn depth_of_parts(&mut self, code: u64) -> Result<usize> {
        let count = match code {
            CALL_SITE => 2,
            FUSED | FUSED_WITH_METADATA => self.cursor.count()?,
            NAME => self.name().map(|_| 1)?,
            _ => return exact(self, code).map(|_| 0),
        };
        let mut deepest = 0;
        for _ in 0..count {
            let index = self.cursor.index(self.entries.file.attrs.len(), "attribute")?;
            deepest = deepest.max(self.entries.check_location(index, &self.cursor)?);
        }
        Ok(if code == FUSED_WITH_METADATA { deepest.max(self.attr()?.depth()) } else { deepest })
    }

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

/// Reads a location after its code.
pub(super) fn exact(entry: &mut Entry<'_, '_>, code: u64) -> Result<Location> {
    let part = |entry: &mut Entry<'_, '_>| {
        let index = entry.unsigned()?;
        entry.entries.exact_location(index, &entry.cursor)
    };
    Ok(match code {
        CALL_SITE => Location::CallSite { callee: part(entry)?, caller: part(entry)? },
        FILE => entry.place()?,
        FUSED | FUSED_WITH_METADATA => Location::Fused {
            locations: entry.list(part)?.into(),
            metadata: (code == FUSED_WITH_METADATA).then(|| entry.attr().map(Attr::id)).transpose()?,
        },
        NAME => Location::Name { name: entry.name()?, child: part(entry)? },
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
