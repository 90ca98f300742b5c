//! The header of a bytecode file, and its tables.

use std::ops::Range;

use bytes::Bytes;
use irglot_syntax::{Diagnostic, Span};

use super::cursor::{Cursor, damaged};
use crate::{Result, codes};

const MAGIC: &[u8] = b"ML\xEFR";

/// The first version of the format that has each feature.
pub(super) mod version {
    pub const DIALECT_VERSIONS: u64 = 1;
    pub const REGION_SECTIONS: u64 = 2;
    pub const USE_LIST_ORDERS: u64 = 3;
    pub const OPTIONAL_ARGUMENT_LOCATIONS: u64 = 4;
    pub const PROPERTIES: u64 = 5;
    pub const SPARSE_SEGMENT_SIZES: u64 = 6;
    pub const NEWEST: u64 = 6;
}

pub(super) mod section {
    pub const STRINGS: u8 = 0;
    pub const DIALECTS: u8 = 1;
    pub const ENTRIES: u8 = 2;
    pub const ENTRY_SIZES: u8 = 3;
    pub const OPS: u8 = 4;
    pub const RESOURCES: u8 = 5;
    pub const RESOURCE_SIZES: u8 = 6;
    pub const DIALECT_VERSION: u8 = 7;
    pub const PROPERTIES: u8 = 8;

    pub const NAMES: [&str; 9] = [
        "strings",
        "dialects",
        "attributes and types",
        "sizes of attributes and types",
        "ops",
        "resources",
        "sizes of resources",
        "dialect versions",
        "properties",
    ];
}

/// Where an attribute or a type is stored.
#[derive(Clone, Copy)]
pub(super) struct StoredEntry {
    pub span: Span,
    pub dialect: u32,
    /// Whether it is MLIR text, and not in its dialect's own encoding.
    pub is_text: bool,
}

pub(super) struct StoredOpName<'b> {
    pub dialect: usize,
    pub name: &'b [u8],
    /// Whether the writer had the op's definition, and so stored its properties in the op's own layout.
    pub was_registered: bool,
}

/// The value of a resource. It shares the file's memory.
#[derive(Clone, Debug)]
pub(crate) enum ResourceValue {
    Blob { alignment: u32, bytes: Bytes },
    Bool(bool),
    String(Bytes),
}

pub(super) struct StoredResource<'b> {
    pub is_external: bool,
    pub group: &'b [u8],
    pub key: &'b [u8],
    /// Absent for a key that is only declared.
    pub value: Option<ResourceValue>,
}

/// A file, taken apart as far as is possible without a dialect.
#[derive(Default)]
pub(super) struct File<'b> {
    /// Where the bytecode starts in the file.
    pub origin: usize,
    pub size: usize,
    pub version: u64,
    pub producer: &'b [u8],
    pub strings: Vec<&'b [u8]>,
    pub dialects: Vec<&'b str>,
    pub op_names: Vec<StoredOpName<'b>>,
    pub attrs: Vec<StoredEntry>,
    pub types: Vec<StoredEntry>,
    pub properties: Vec<Span>,
    /// Those of dialects come first, so that a handle is an index.
    pub resources: Vec<StoredResource<'b>>,
    pub ops: Cursor<'b>,
}

type Sections<'b> = [Option<Cursor<'b>>; section::NAMES.len()];

fn span_of(cursor: Cursor<'_>) -> Span {
    Span::new(cursor.offset(), cursor.offset() + cursor.rest().len())
}

fn cut_short(end: usize, place: &str) -> Diagnostic {
    Diagnostic::syntax(codes::BYTECODE, Span::at(0), format!("the bytecode ends at byte {end}, {place}"))
        .with_help("the input may have been cut short, as when its writer crashes or the disk fills")
}

impl<'b> File<'b> {
    /// bytecode ::= magic varint producer `\0` section*
    pub fn read(bytes: &'b Bytes, range: Range<usize>) -> Result<Self> {
        let mut file = Self { origin: range.start, size: range.len(), ..Self::default() };
        let mut cursor = Cursor::new(&bytes[range.clone()], range.start);
        file.header(&mut cursor)?;
        let sections = file.sections(cursor)?;
        let required = |id: u8| {
            let name = section::NAMES[usize::from(id)];
            sections[usize::from(id)].ok_or_else(|| cut_short(range.end, &format!("without its {name}")))
        };
        file.strings(required(section::STRINGS)?)?;
        file.dialects(required(section::DIALECTS)?)?;
        file.entries(required(section::ENTRY_SIZES)?, required(section::ENTRIES)?)?;
        if file.version >= version::PROPERTIES {
            file.properties(required(section::PROPERTIES)?)?;
        }
        if [section::RESOURCES, section::RESOURCE_SIZES].iter().any(|&id| required(id).is_ok()) {
            file.resources(bytes, required(section::RESOURCE_SIZES)?, required(section::RESOURCES)?)?;
        }
        file.ops = required(section::OPS)?;
        Ok(file)
    }

    fn header(&mut self, cursor: &mut Cursor<'b>) -> Result {
        let end = self.origin + self.size;
        let in_header = || cut_short(end, "in its header");
        if cursor.take(MAGIC.len() as u64).map_err(|_| in_header())?.rest() != MAGIC {
            return Err(damaged(self.origin, "it does not start as MLIR bytecode"));
        }
        let version_offset = cursor.offset();
        self.version = cursor.unsigned().map_err(|_| in_header())?;
        let size = memchr::memchr(0, cursor.rest()).ok_or_else(in_header)?;
        self.producer = &cursor.take(size as u64 + 1)?.rest()[..size];
        if self.version > version::NEWEST {
            let (version, newest) = (self.version, version::NEWEST);
            let message = format!(
                "byte {version_offset} says that this is bytecode of version {version}, and irglot reads 0 to {newest}"
            );
            let help =
                format!("`mlir-opt --emit-bytecode --emit-bytecode-version={newest}` writes an earlier one");
            return Err(Diagnostic::syntax(codes::BYTECODE, Span::at(0), message).with_help(help));
        }
        Ok(())
    }

    fn sections(&self, mut cursor: Cursor<'b>) -> Result<Sections<'b>> {
        let (mut sections, end) = (Sections::default(), self.origin + self.size);
        while !cursor.is_empty() {
            let start = cursor.offset();
            let (id, size) = cursor.section_head(self.origin)?;
            let Some(slot @ None) = sections.get_mut(usize::from(id)) else {
                return Err(damaged(start, format_args!("section {id} is unknown, or is there twice")));
            };
            let name = section::NAMES[usize::from(id)];
            let inside =
                |_| cut_short(end, &format!("in its {name}, which are {size} bytes from byte {start} on"));
            *slot = Some(cursor.take(size).map_err(inside)?);
        }
        Ok(sections)
    }

    pub fn string(&self, cursor: &mut Cursor<'_>) -> Result<&'b [u8]> {
        Ok(self.strings[cursor.index(self.strings.len(), "string")?])
    }

    /// A string with a flag, which versions before `since` do not have.
    fn flagged_string(&self, cursor: &mut Cursor<'_>, since: u64) -> Result<(&'b [u8], bool)> {
        let (index, flag) =
            if self.version >= since { cursor.flagged()? } else { (cursor.unsigned()?, false) };
        Ok((self.strings[cursor.checked_index(index, self.strings.len(), "string")?], flag))
    }

    /// strings ::= varint varint* (byte* `\0`)*, with the size of the last string first
    fn strings(&mut self, mut cursor: Cursor<'b>) -> Result {
        let mut data = cursor.rest();
        for _ in 0..cursor.count()? {
            let size = cursor.count()?;
            let string = data.split_off(data.len().saturating_sub(size)..).and_then(<[u8]>::split_last);
            self.strings.push(string.ok_or_else(|| cursor.error("a string lacks its end"))?.1);
        }
        self.strings.reverse();
        let total: usize = self.strings.iter().map(|string| string.len() + 1).sum();
        if cursor.rest().len() != total {
            return Err(cursor.error("the strings do not have the sizes that are given"));
        }
        Ok(())
    }

    /// dialects ::= varint (flagged-string section?)* varint? (dialect varint flagged-string*)*
    fn dialects(&mut self, mut cursor: Cursor<'b>) -> Result {
        for _ in 0..cursor.count()? {
            let (name, has_version) = self.flagged_string(&mut cursor, version::DIALECT_VERSIONS)?;
            if has_version {
                cursor.section(section::DIALECT_VERSION, self.origin)?;
            }
            let name = Some(name).filter(|name| name.len() <= super::LONGEST_NAME);
            let name = name.and_then(|name| str::from_utf8(name).ok());
            self.dialects.push(name.ok_or_else(|| cursor.error("this is no name of a dialect"))?);
        }
        if self.version >= version::OPTIONAL_ARGUMENT_LOCATIONS {
            cursor.count()?;
        }
        while !cursor.is_empty() {
            let dialect = cursor.index(self.dialects.len(), "dialect")?;
            for _ in 0..cursor.count()? {
                let (name, was_registered) = self.flagged_string(&mut cursor, version::PROPERTIES)?;
                self.op_names.push(StoredOpName { dialect, name, was_registered });
            }
        }
        Ok(())
    }

    /// entry-sizes ::= varint varint (dialect varint flagged-varint*)*
    fn entries(&mut self, mut sizes: Cursor<'b>, mut data: Cursor<'b>) -> Result {
        let (attr_count, type_count) = (sizes.count()?, sizes.count()?);
        self.attrs.reserve_exact(attr_count + type_count);
        while !sizes.is_empty() {
            let dialect = sizes.index(self.dialects.len(), "dialect")? as u32;
            for _ in 0..sizes.count()? {
                let (size, is_encoded) = sizes.flagged()?;
                self.attrs.push(StoredEntry {
                    span: span_of(data.take(size)?),
                    dialect,
                    is_text: !is_encoded,
                });
            }
        }
        if self.attrs.len() != attr_count + type_count {
            return Err(sizes.error("the number of attributes and types is not the one that is given"));
        }
        self.types = self.attrs.split_off(attr_count);
        Ok(())
    }

    /// properties ::= (varint blob*)?
    fn properties(&mut self, mut cursor: Cursor<'b>) -> Result {
        if !cursor.is_empty() {
            for _ in 0..cursor.count()? {
                self.properties.push(span_of(cursor.blob()?));
            }
        }
        cursor.expect_end("the section of properties")
    }

    /// resource-sizes ::= varint (string group)* (dialect group)*
    /// group ::= varint (string varint kind)*
    fn resources(&mut self, bytes: &Bytes, mut sizes: Cursor<'b>, mut data: Cursor<'b>) -> Result {
        let mut external_groups = sizes.count()?;
        while !sizes.is_empty() {
            let is_external = external_groups > 0;
            external_groups -= usize::from(is_external);
            let group = match is_external {
                true => self.string(&mut sizes)?,
                false => self.dialects[sizes.index(self.dialects.len(), "dialect")?].as_bytes(),
            };
            for _ in 0..sizes.count()? {
                let (key, size, kind) = (self.string(&mut sizes)?, sizes.unsigned()?, sizes.byte()?);
                let stored = data.take(size)?;
                let value = (size > 0).then(|| self.resource_value(bytes, kind, stored)).transpose()?;
                self.resources.push(StoredResource { is_external, group, key, value });
            }
        }
        self.resources.sort_by_key(|resource| resource.is_external);
        Ok(())
    }

    /// resource ::= varint varint padding byte* | byte | string
    fn resource_value(&self, file: &Bytes, kind: u8, mut cursor: Cursor<'b>) -> Result<ResourceValue> {
        let value = match kind {
            0 => {
                let (alignment, size) = (cursor.unsigned()?, cursor.unsigned()?);
                cursor.align(alignment.max(1), self.origin)?;
                ResourceValue::Blob {
                    alignment: alignment as u32,
                    bytes: file.slice_ref(cursor.take(size)?.rest()),
                }
            }
            1 => ResourceValue::Bool(cursor.byte()? != 0),
            2 => ResourceValue::String(file.slice_ref(self.string(&mut cursor)?)),
            _ => return Err(cursor.error(format_args!("there is no kind {kind} of resources"))),
        };
        cursor.expect_end("a resource").map(|()| value)
    }
}
