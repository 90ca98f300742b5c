//! The attributes and types of a file, each decoded when it is first used.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use bytes::Bytes;
use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, AttrKind, Context, Location, NameId, TypeId, TypeKind};
use irglot_syntax::{Diagnostic, Source, Span, limits, with_stack};

use super::builtin::Builtin;
use super::cursor::{Cursor, damaged};
use super::file::{File, StoredEntry};
use super::locations::{Sketch, is_location};
use super::{Encoding, Encodings, Entry, Producer};
use crate::engine::{AttrBuilder, Env};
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

/// What the threads that read a file share.
pub(super) struct Shared<'c> {
    pub bytes: &'c Bytes,
    pub file: &'c File<'c>,
    pub texts: &'c Texts,
    pub context: &'c Context,
    pub producer: Producer,
    pub encodings: Encodings,
    pub attrs: Slots,
    pub types: Slots,
}

/// For each entry, one more than the index of what it was decoded to.
pub(super) struct Slots(Box<[AtomicU32]>);

impl Slots {
    pub fn new(count: usize) -> Self {
        Self((0..count).map(|_| AtomicU32::new(0)).collect())
    }

    #[inline(always)]
    fn get(&self, entry: usize) -> Option<usize> {
        (self.0[entry].load(Ordering::Acquire) as usize).checked_sub(1)
    }

    fn set(&self, entry: usize, index: usize) {
        self.0[entry].store(index as u32 + 1, Ordering::Release);
    }
}

pub(super) struct Entries<'c> {
    pub bytes: &'c Bytes,
    pub file: &'c File<'c>,
    pub env: Env<'c>,
    pub registry: &'c Registry,
    pub producer: Producer,
    /// By dialect.
    pub encodings: Vec<Option<&'static dyn Encoding>>,
    builtin: Option<u32>,
    attrs: &'c Slots,
    types: &'c Slots,
    /// By attribute, one more than the index of the name, for the strings that are used as one.
    names: Vec<u32>,
    pub sketch: Option<Sketch>,
    pub builder: AttrBuilder<'c>,
    /// `false` and `true`.
    pub booleans: [Attr<'c>; 2],
    /// Whether it only [reads ahead](Self::read_ahead) of another thread.
    is_helper: bool,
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
    /// For each dialect or op with opaque blobs, the offset of the first and their number.
    pub blobs: BTreeMap<&'c str, (usize, usize)>,
}

impl<'c> Entries<'c> {
    pub fn new(shared: &'c Shared<'c>) -> Self {
        let &Shared { bytes, file, texts, context, producer, encodings, ref attrs, ref types } = shared;
        let registry = texts.config.registry.at(texts.config.release);
        let all = || encodings.dialects.iter().copied().chain([&Builtin as &dyn Encoding]);
        Self {
            bytes,
            file,
            env: Env::of_release(context, registry, texts.config.release),
            registry,
            producer,
            encodings: file.dialects.iter().map(|&name| all().find(|it| it.dialect() == name)).collect(),
            builtin: file
                .dialects
                .iter()
                .position(|&name| name == Builtin.dialect())
                .map(|index| index as u32),
            attrs,
            types,
            names: vec![0; file.attrs.len()],
            sketch: None,
            builder: AttrBuilder::default(),
            booleans: [false, true].map(|value| context.bool_attr(value)),
            is_helper: false,
            texts,
            parser: Snippets::new(&texts.source, context, &texts.config),
            parser_without_dialects: None,
            depth: 0,
            allowance: file.size.saturating_mul(limits::BYTECODE_GROWTH).saturating_add(16 << 20),
            has_failed: false,
            is_suspect: false,
            blobs: BTreeMap::new(),
        }
    }

    #[inline]
    pub fn context(&self) -> &'c Context {
        self.env.context()
    }

    #[inline]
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

    /// Decodes the entries for another thread, until that `is_done`. It stops at anything that is to be reported,
    /// and leaves it for that thread to find.
    pub fn read_ahead(&mut self, is_done: &AtomicBool) {
        self.is_helper = true;
        let goes_on = || !is_done.load(Ordering::Relaxed);
        let has_types = (0..self.file.types.len())
            .all(|index| goes_on() && (self.types.get(index).is_some() || self.new_type(index).is_ok()));
        // The other thread mostly needs the early ones first.
        for index in (0..self.file.attrs.len()).rev().take_while(|_| has_types && goes_on()) {
            let is_wanted = !self.builtin_attr(index).is_some_and(|(code, _)| is_location(code));
            if is_wanted && self.attrs.get(index).is_none() && self.new_attr(index).is_err() {
                return;
            }
        }
    }

    /// The code of a builtin attribute, and what follows that.
    #[inline(always)]
    pub fn builtin_attr(&self, index: usize) -> Option<(u64, Cursor<'c>)> {
        let stored = &self.file.attrs[index];
        let mut cursor =
            (!stored.is_text && Some(stored.dialect) == self.builtin).then(|| self.cursor(stored.span))?;
        Some((cursor.unsigned().ok()?, cursor))
    }

    /// The attribute with the index that was just read from `cursor`.
    #[inline(always)]
    pub fn attr(&mut self, index: u64, cursor: &Cursor<'_>) -> Result<AttrId> {
        let index = cursor.checked_index(index, self.file.attrs.len(), "attribute")?;
        self.attrs.get(index).map_or_else(|| self.new_attr(index), |id| Ok(AttrId::from_index(id)))
    }

    /// Likewise for a type.
    #[inline(always)]
    pub fn ty(&mut self, index: u64, cursor: &Cursor<'_>) -> Result<TypeId> {
        let index = cursor.checked_index(index, self.file.types.len(), "type")?;
        self.types.get(index).map_or_else(|| self.new_type(index), |id| Ok(TypeId::from_index(id)))
    }

    /// Reads a reference to a string attribute.
    #[inline(always)]
    pub fn name(&mut self, cursor: &mut Cursor<'_>) -> Result<NameId> {
        let index = cursor.index(self.names.len(), "attribute")?;
        match self.names[index].checked_sub(1) {
            Some(id) => Ok(NameId::from_index(id as usize)),
            None => self.new_name(index, cursor),
        }
    }

    #[inline(never)]
    fn new_name(&mut self, index: usize, cursor: &Cursor<'_>) -> Result<NameId> {
        let attr = self.context().attr(self.attr(index as u64, cursor)?);
        let bytes = attr.as_bytes().ok_or_else(|| cursor.error("a name is no string"))?;
        let name = self.context().name_id(&String::from_utf8_lossy(bytes));
        self.names[index] = name.index() as u32 + 1;
        Ok(name)
    }

    pub fn unknown_location(&self) -> AttrId {
        self.context().location_attr(Location::Unknown).id()
    }

    #[inline(never)]
    fn new_attr(&mut self, index: usize) -> Result<AttrId> {
        let stored = self.file.attrs[index];
        let id = self.nested(stored.span, |entries| {
            let attr = match stored.is_text {
                true => entries.parse(stored, Snippets::attr)?,
                false => match entries.decode(stored, |encoding, entry| encoding.attr(entry))? {
                    Some(attr) => attr,
                    None => entries.blob_attr(entries.file.dialects[stored.dialect as usize], stored.span),
                },
            };
            entries.check_extent(attr.depth(), attr.expanded_size()).map(|()| attr.id())
        })?;
        self.attrs.set(index, id.index());
        Ok(id)
    }

    #[inline(never)]
    fn new_type(&mut self, index: usize) -> Result<TypeId> {
        let stored = self.file.types[index];
        let id = self.nested(stored.span, |entries| {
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
        self.types.set(index, id.index());
        Ok(id)
    }

    /// Reads the entry at `span`, within the limit on nesting.
    #[inline]
    pub fn nested<T>(&mut self, span: Span, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let mut result = match self.depth {
            depth if depth > limits::NESTING => {
                let problem = "an attribute or a type is part of itself, or its levels of nesting are over";
                Err(damaged(span.start(), format_args!("{problem} {}", limits::NESTING)))
            }
            depth if depth.is_multiple_of(8) => with_stack(|| read(self)),
            _ => read(self),
        };
        self.depth -= 1;
        if self.is_helper && (self.is_suspect || !self.blobs.is_empty()) {
            result = Err(damaged(span.start(), "there is something to report"));
        }
        self.has_failed |= result.is_err();
        result
    }

    pub fn check_extent(&self, depth: usize, size: usize) -> Result {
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
