//! The attributes and types of a file, each decoded when it is first used.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, AttrKind, Context, Location, NameId, TypeId, TypeKind};
use irglot_syntax::{Diagnostic, Source, Span, limits, with_stack};

use super::builtin::Builtin;
use super::cursor::{Cursor, damaged};
use super::file::{File, StoredEntry};
use super::{Encoding, Encodings, Entry, Producer};
use crate::engine::Env;
use crate::parser::Snippets;
use crate::{Config, Registry, Result};

/// The dialect of opaque blobs.
pub(super) const BLOB_DIALECT: &str = "bytecode";

/// What a blob of a dialect, or of an op's properties, starts with in text.
pub(super) fn blob_head(owner: &str) -> String {
    format!("opaque<{}", crate::printer::quoted(owner.as_bytes()))
}

/// The entries that are stored as text, as one source.
pub(super) struct Texts {
    source: Arc<Source>,
    /// By the entry's offset in the file.
    spans: HashMap<usize, Span>,
    config: Config,
    without_dialects: Config,
}

impl Texts {
    pub fn new(file: &File<'_>, bytes: &[u8], config: &Config) -> Result<Self> {
        // No attribute goes on with this.
        const SEPARATOR: &str = "\n;\n";
        let (mut text, mut spans) = (String::new(), HashMap::default());
        for entry in file.attrs.iter().chain(&file.types).filter(|entry| entry.is_text) {
            let Some((0, written)) = bytes[entry.span.range()].split_last() else {
                return Err(damaged(entry.span.start(), "the text of an attribute or a type lacks its end"));
            };
            let start = text.len();
            text += &String::from_utf8_lossy(written);
            spans.insert(entry.span.start(), Span::new(start, text.len()));
            text += SEPARATOR;
        }
        if text.len() > limits::SOURCE_BYTES {
            return Err(limits::exceeded(Span::at(0), "bytes of text in bytecode", limits::SOURCE_BYTES));
        }
        // A text that comes twice need not be one attribute, as each numbers its distinct attributes anew.
        let config = config.clone().shortcuts(false);
        let without_dialects = Config { registry: Registry::new(), strict: false, ..config.clone() };
        Ok(Self { source: Arc::new(Source::new("", text)), spans, config, without_dialects })
    }
}

#[derive(Clone, Copy)]
enum State<T> {
    Unread,
    Open,
    Read(T),
}

pub(super) struct Entries<'c> {
    pub bytes: &'c Bytes,
    pub file: &'c File<'c>,
    pub env: Env<'c>,
    pub registry: &'c Registry,
    pub producer: Producer,
    /// By dialect.
    pub encodings: Vec<Option<&'static dyn Encoding>>,
    attrs: Vec<State<AttrId>>,
    types: Vec<State<TypeId>>,
    /// By attribute, for the strings that are used as names.
    names: Vec<Option<NameId>>,
    texts: &'c Texts,
    parser: Snippets<'c>,
    parser_without_dialects: Option<Snippets<'c>>,
    depth: usize,
    /// The bytes that may still be made of what the file stores only once.
    allowance: usize,
    /// Whether an entry could not be read, which no other reading of what refers to it can mend.
    pub has_failed: bool,
    /// Whether something is wrong that only the text parser can say.
    pub is_suspect: bool,
    pub has_distinct_attrs: bool,
    /// For each dialect or op with opaque blobs, the offset of the first and their number.
    pub blobs: BTreeMap<&'c str, (usize, usize)>,
}

impl<'c> Entries<'c> {
    pub fn new(
        bytes: &'c Bytes,
        file: &'c File<'c>,
        texts: &'c Texts,
        context: &'c Context,
        producer: Producer,
        encodings: Encodings,
    ) -> Self {
        let registry = texts.config.registry.at(texts.config.release);
        let all = || encodings.dialects.iter().copied().chain([&Builtin as &dyn Encoding]);
        Self {
            bytes,
            file,
            env: Env::of_release(context, registry, texts.config.release),
            registry,
            producer,
            encodings: file.dialects.iter().map(|&name| all().find(|it| it.dialect() == name)).collect(),
            attrs: vec![State::Unread; file.attrs.len()],
            types: vec![State::Unread; file.types.len()],
            names: vec![None; file.attrs.len()],
            texts,
            parser: Snippets::new(&texts.source, context, &texts.config),
            parser_without_dialects: None,
            depth: 0,
            allowance: file.size.saturating_mul(limits::BYTECODE_GROWTH).saturating_add(16 << 20),
            has_failed: false,
            is_suspect: false,
            has_distinct_attrs: false,
            blobs: BTreeMap::new(),
        }
    }

    #[inline]
    pub fn context(&self) -> &'c Context {
        self.env.context()
    }

    pub fn cursor(&self, span: Span) -> Cursor<'c> {
        Cursor::new(&self.bytes[span.range()], span.start())
    }

    /// Accounts for bytes that are made of a mere reference or number.
    pub fn charge(&mut self, bytes: usize) -> Result {
        let what = "bytes of strings and maps for each byte of bytecode";
        let left = self.allowance.checked_sub(bytes);
        self.has_failed |= left.is_none();
        self.allowance = left.ok_or_else(|| limits::exceeded(Span::at(0), what, limits::BYTECODE_GROWTH))?;
        Ok(())
    }

    /// The attribute with the index that was just read from `cursor`.
    #[inline(always)]
    pub fn attr(&mut self, index: u64, cursor: &Cursor<'_>) -> Result<AttrId> {
        let index = cursor.checked_index(index, self.attrs.len(), "attribute")?;
        match self.attrs[index] {
            State::Read(id) => Ok(id),
            _ => self.new_attr(index),
        }
    }

    /// Likewise for a type.
    #[inline(always)]
    pub fn ty(&mut self, index: u64, cursor: &Cursor<'_>) -> Result<TypeId> {
        let index = cursor.checked_index(index, self.types.len(), "type")?;
        match self.types[index] {
            State::Read(id) => Ok(id),
            _ => self.new_type(index),
        }
    }

    /// Reads a reference to a string attribute.
    pub fn name(&mut self, cursor: &mut Cursor<'_>) -> Result<NameId> {
        let index = cursor.index(self.attrs.len(), "attribute")?;
        if let Some(name) = self.names[index] {
            return Ok(name);
        }
        let attr = self.context().attr(self.attr(index as u64, cursor)?);
        let bytes = attr.as_bytes().ok_or_else(|| cursor.error("a name is no string"))?;
        let name = self.context().name_id(&String::from_utf8_lossy(bytes));
        Ok(*self.names[index].insert(name))
    }

    /// Reads a reference to a location, which may be a dialect's.
    #[inline(always)]
    pub fn location(&mut self, cursor: &mut Cursor<'_>) -> Result<AttrId> {
        let id = self.attr(cursor.unsigned()?, cursor)?;
        match self.context().attr(id).kind() {
            AttrKind::Location(_) | AttrKind::Opaque { .. } => Ok(id),
            _ => self.dialect_location(id, cursor),
        }
    }

    #[cold]
    fn dialect_location(&self, id: AttrId, cursor: &Cursor<'_>) -> Result<AttrId> {
        let attr = self.context().attr(id);
        let dialect = attr.name().and_then(|name| self.registry.dialect_of(name));
        let is_location = dialect.is_some_and(|it| it.attr_has_role(attr, crate::AttrRole::Location));
        if is_location { Ok(id) } else { Err(cursor.error("an attribute stands in place of a location")) }
    }

    pub fn unknown_location(&self) -> AttrId {
        self.context().location_attr(Location::Unknown).id()
    }

    #[inline(never)]
    fn new_attr(&mut self, index: usize) -> Result<AttrId> {
        let stored = self.file.attrs[index];
        let is_open = matches!(std::mem::replace(&mut self.attrs[index], State::Open), State::Open);
        let id = self.nested(stored, is_open, |entries| {
            let attr = match stored.is_text {
                true => entries.parse(stored, Snippets::attr)?,
                false => match entries.decode(stored, |encoding, entry| encoding.attr(entry))? {
                    Some(attr) => attr,
                    None => entries.blob_attr(entries.file.dialects[stored.dialect as usize], stored.span),
                },
            };
            entries.check_extent(attr.depth(), attr.expanded_size()).map(|()| attr.id())
        })?;
        self.attrs[index] = State::Read(id);
        Ok(id)
    }

    #[inline(never)]
    fn new_type(&mut self, index: usize) -> Result<TypeId> {
        let stored = self.file.types[index];
        let is_open = matches!(std::mem::replace(&mut self.types[index], State::Open), State::Open);
        let id = self.nested(stored, is_open, |entries| {
            let ty = match stored.is_text {
                true => entries.parse(stored, Snippets::ty)?,
                false => match entries.decode(stored, |encoding, entry| encoding.ty(entry))? {
                    Some(ty) => ty,
                    None => {
                        let (dialect, body) =
                            entries.blob(entries.file.dialects[stored.dialect as usize], stored.span);
                        entries.context().intern_type(TypeKind::Opaque { dialect, body })
                    }
                },
            };
            entries.check_extent(ty.depth(), ty.expanded_size()).map(|()| ty.id())
        })?;
        self.types[index] = State::Read(id);
        Ok(id)
    }

    #[inline]
    fn nested<T>(
        &mut self,
        stored: StoredEntry,
        is_open: bool,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if is_open {
            return Err(damaged(stored.span.start(), "an attribute or a type is part of itself"));
        }
        self.depth += 1;
        let result = match self.depth {
            depth if depth > limits::NESTING => Err(limits::too_deep(Span::at(0))),
            depth if depth.is_multiple_of(8) => with_stack(|| read(self)),
            _ => read(self),
        };
        self.depth -= 1;
        self.has_failed |= result.is_err();
        result
    }

    fn check_extent(&self, depth: usize, size: usize) -> Result {
        if depth > limits::NESTING {
            return Err(limits::too_deep(Span::at(0)));
        }
        if size > limits::EXPANSION.max(self.file.size) {
            let what = "parts in an attribute or a type once it is written out";
            return Err(limits::exceeded(Span::at(0), what, limits::EXPANSION));
        }
        Ok(())
    }

    #[inline]
    fn decode<T>(
        &mut self,
        stored: StoredEntry,
        read: impl FnOnce(&dyn Encoding, &mut Entry<'_, 'c>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(encoding) = self.encodings[stored.dialect as usize] else { return Ok(None) };
        let mut entry = Entry { cursor: self.cursor(stored.span), entries: self };
        let Some(value) = read(encoding, &mut entry)? else { return Ok(None) };
        entry.cursor.expect_end("an attribute or a type").map(|()| Some(value))
    }

    /// What a dialect refuses is kept as it is, to be reported at its line of the print.
    fn parse<T>(&mut self, stored: StoredEntry, read: fn(&mut Snippets<'c>, Span) -> Result<T>) -> Result<T> {
        let (texts, context) = (self.texts, self.context());
        let span = texts.spans[&stored.span.start()];
        let parsed = read(&mut self.parser, span).or_else(|_| {
            self.is_suspect = true;
            let new = || Snippets::new(&texts.source, context, &texts.without_dialects);
            read(self.parser_without_dialects.get_or_insert_with(new), span)
        });
        self.has_distinct_attrs |= texts.source.slice(span).contains("distinct");
        parsed.map_err(|error: Diagnostic| {
            let inside = error.span().start().clamp(span.start(), span.end()) - span.start();
            damaged(stored.span.start() + inside, error.message())
        })
    }

    fn blob(&mut self, owner: &'c str, span: Span) -> (NameId, Box<str>) {
        self.blobs.entry(owner).or_insert((span.start(), 0)).1 += 1;
        let digits = const_hex::encode_upper(&self.bytes[span.range()]);
        (self.context().name_id(BLOB_DIALECT), format!("{}, \"0x{digits}\">", blob_head(owner)).into())
    }

    /// Keeps bytes that only `owner`, a dialect or an op, could read.
    pub fn blob_attr(&mut self, owner: &'c str, span: Span) -> Attr<'c> {
        let (dialect, body) = self.blob(owner, span);
        self.context().intern_attr(AttrKind::Opaque { dialect, body, ty: None })
    }
}
