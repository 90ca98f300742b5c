//! Aliases, and the locations that use one before its definition.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, AttrId, AttrKind, Location, OpId};
use irglot_syntax::{Diagnostic, Excerpt, Span, limits, marks, run_length};

use super::Parser;
use super::alias_name::{NUMBERS, NumberedName, Stem};
use super::alias_table::{AliasTable, Definition, Entry, Meaning};
use super::attributes::attr_error;
use super::shortcuts::Turn;
use crate::lexical::{continues_suffix_id, decimal_at_end, starts_bare_id, string_len, suffix_id_len};
use crate::{Alias, Result, codes};

pub(super) struct Aliases<'c> {
    /// Shared with the threads that read ahead.
    pub table: Arc<AliasTable<'c>>,
    /// The definitions from this offset on are not known to this parser, though other threads may have made them.
    pub horizon: usize,
    /// Present while other threads may still be reading definitions before the horizon.
    pub turn: Option<Turn>,
    /// Those without an error, in the order of the text. Only the main parser has them.
    pub defined: Vec<Alias>,
    /// The ops whose location is an alias, which is looked up once the whole file is read.
    pub of_ops: Vec<(OpId, AliasUse)>,
    /// The uses in opaque ops of aliases that were not defined by then.
    of_opaque_ops: Vec<Span>,
    /// Every other use of a location before its definition, with the attribute that stands in for it.
    pub stand_ins: Vec<(AttrId, Span)>,
}

/// The alias that ends an op's text: its number if it has the stem [`Stem::LOCATION`], which spares reading it again.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct AliasUse(u32);

impl AliasUse {
    /// `#loc`, which mostly is the unknown location.
    const FIRST: Self = Self(0);
    const OTHER: Self = Self(u32::MAX);

    /// The numbered alias that `line` ends in as ` loc(#loc7)`, and the length of that text.
    #[inline(always)]
    pub fn at_end(line: &[u8]) -> Option<(Self, usize)> {
        const OPENING: &[u8] = b" loc(#loc";
        let inside = line.strip_suffix(b")")?;
        let count = marks(inside.last_chunk()?, |byte| byte.is_ascii_digit()).leading_ones() as usize;
        let number = decimal_at_end(inside.last_chunk()?, count)?;
        let is_alias = (1..NUMBERS).contains(&number) && inside[..inside.len() - count].ends_with(OPENING);
        is_alias.then_some((Self(number as u32), OPENING.len() + count + 1))
    }
}

impl<'c> Aliases<'c> {
    pub fn new(table: Arc<AliasTable<'c>>) -> Self {
        Self {
            table,
            horizon: usize::MAX,
            turn: None,
            defined: Vec::new(),
            of_ops: Vec::new(),
            of_opaque_ops: Vec::new(),
            stand_ins: Vec::new(),
        }
    }

    #[inline(always)]
    fn definition_in(&self, entry: &Entry) -> Option<Definition> {
        entry.get().or_else(|| self.wait_for(entry)).filter(|definition| definition.start < self.horizon)
    }

    #[cold]
    fn wait_for(&self, entry: &Entry) -> Option<Definition> {
        self.turn.as_ref()?.wait_until(self.horizon, || entry.get().is_some());
        entry.get()
    }

    fn get(&self, name: &str) -> Option<Meaning> {
        Some(self.definition_in(self.table.entry(name))?.meaning)
    }

    /// Where `name` stands in its definition, unless that has an error.
    fn definition(&self, name: &str) -> Option<Span> {
        let Definition { start, meaning } = self.definition_in(self.table.entry(name))?;
        matches!(meaning, Meaning::Defined { .. }).then(|| Span::new(start, start + name.len()))
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.definition(name).is_some()
    }
}

pub(super) fn meaning_of(value: Attr<'_>) -> Meaning {
    Meaning::Defined { value: value.id(), is_builtin_location: value.as_location().is_some() }
}

impl<'c> Parser<'c> {
    /// alias-definition ::= `#` name `=` attribute | `!` name `=` type
    pub(super) fn alias_definition(&mut self) -> Result {
        let sigil = self.peek();
        let name_span = self.sigil_name(sigil, "an alias's name")?;
        let name = self.text(name_span);
        if name.contains('.') {
            return Err(self.error(name_span, "an alias's name has no dot; such names belong to dialects"));
        }
        if let Some(first) = self.aliases.definition(name) {
            let error = Diagnostic::syntax(codes::REDEFINED, name_span, format!("`{name}` is defined twice"));
            return Err(error.with_note(first, "first defined here"));
        }
        let value = self.alias_value(sigil, name_span);
        let (start, meaning) =
            (name_span.start(), value.as_ref().map_or(Meaning::Faulty, |&it| meaning_of(it)));
        self.aliases.table.entry(name).set(Definition { start, meaning });
        self.aliases.defined.push(Alias { span: self.span_from(start), value: value?.id() });
        Ok(())
    }

    pub(super) fn alias_value(&mut self, sigil: u8, name: Span) -> Result<Attr<'c>> {
        self.expect("=")?;
        if sigil == b'!' && self.at_keyword("type") && self.admits_syntax_of(14) {
            self.keyword()?;
        } else if sigil == b'!' && self.config.is_early() {
            self.expect_keyword("type")?;
        }
        let value = if sigil == b'!' { self.context.type_attr(self.ty()?) } else { self.attr()? };
        // Aliases of aliases get deeper and larger than their text.
        if value.depth() > limits::NESTING {
            return Err(limits::too_deep(name));
        }
        if value.expanded_size() > limits::EXPANSION.max(self.span_from(name.start()).len()) {
            return Err(limits::exceeded(
                name,
                "parts in an alias once it is written out",
                limits::EXPANSION,
            ));
        }
        Ok(value)
    }

    /// Reads the alias of an attribute if one is next and is defined. Says too whether it is a builtin location.
    #[inline(always)]
    pub(super) fn optional_defined_alias(&mut self) -> Option<(Attr<'c>, bool)> {
        let (value, is_builtin_location) = if self.peek() == b'#' { self.defined_alias() } else { None }?;
        Some((self.context.attr(value), is_builtin_location))
    }

    #[inline(never)]
    fn defined_alias(&mut self) -> Option<(AttrId, bool)> {
        let (entry, len) = self.alias_entry()?;
        if self.cursor.peek_at(len) == b'<' || self.has_quoted_symbols() {
            return None;
        }
        let horizon = self.aliases.horizon;
        let awaited = || self.aliases.wait_for(entry).and_then(|_| entry.value_before(horizon));
        let (value, is_builtin_location) = entry.value_before(horizon).or_else(awaited)?;
        self.context.prefetch_attr(value);
        self.take(len);
        Some((value, is_builtin_location))
    }

    /// The entry of the alias whose name is next, and the length of that.
    #[inline(always)]
    fn alias_entry(&self) -> Option<(&Entry, usize)> {
        match self.aliases.table.entry_at(self.cursor.rest()) {
            None => self.any_alias_entry(),
            found => found,
        }
    }

    #[inline(never)]
    fn any_alias_entry(&self) -> Option<(&Entry, usize)> {
        let (start, rest) = (self.offset(), self.cursor.rest());
        let name = rest.get(1..)?;
        let is_dialects =
            name.get(run_length(name, |byte| continues_suffix_id(byte) & (byte != b'.'))) == Some(&b'.');
        let len = if is_dialects { None } else { self.sigil_name_len(self.peek()) }?;
        Some((self.aliases.table.entry(self.text(Span::new(start, start + len))), len))
    }

    /// What the alias at `span` stands for.
    #[inline]
    pub(super) fn alias(&self, span: Span) -> Result<Attr<'c>> {
        match self.aliases.get(self.text(span)) {
            Some(Meaning::Defined { value, .. }) => Ok(self.context.attr(value)),
            Some(Meaning::Faulty) => Err(self.follow_on_error(span)),
            None => Err(self.undefined_alias(span)),
        }
    }

    /// The text that an alias stands for.
    pub(super) fn alias_text(&self, name: &str) -> Option<&'c str> {
        let (start, defined) = (self.aliases.definition(name)?.start(), &self.aliases.defined);
        let index = defined.binary_search_by_key(&start, |alias| alias.span.start()).ok()?;
        Some(self.text(defined[index].span).split_once('=')?.1)
    }

    /// Notes the aliases in a token of an opaque op. A location's may be defined further down.
    pub(super) fn note_aliases_in(&mut self, token: Span) {
        let (text, mut at) = (self.text(token).as_bytes(), 0);
        while let Some(skipped) = memchr::memchr3(b'#', b'!', b'"', &text[at..]) {
            let rest = &text[at + skipped..];
            let len = if rest[0] == b'"' { string_len(rest) } else { 1 + suffix_id_len(&rest[1..]) };
            let name = Span::new(token.start() + at + skipped, token.start() + at + skipped + len);
            let is_alias = rest[0] != b'"'
                && rest.get(1).copied().is_some_and(starts_bare_id)
                && !rest[..len].contains(&b'.')
                && self.cursor.text().as_bytes().get(name.end()) != Some(&b'<');
            if is_alias && self.aliases.get(self.text(name)).is_none() {
                self.aliases.of_opaque_ops.push(name);
            }
            at += skipped + len;
        }
    }

    fn undefined_alias(&self, span: Span) -> Diagnostic {
        let name = self.text(span);
        let defined = self.aliases.defined.iter().map(|alias| self.text(alias.name(self.source)));
        Diagnostic::syntax(codes::UNDEFINED, span, format!("the alias `{name}` is not defined"))
            .with_suggestion(
                name,
                defined.filter(|other| other.as_bytes().first() == name.as_bytes().first()),
            )
    }

    /// Reads an op's `loc(#alias)` if just that is next, and gives the alias.
    #[inline]
    pub(super) fn optional_op_location_alias(&mut self) -> Option<AliasUse> {
        let rest = self.cursor.rest().strip_prefix(b"loc(")?;
        let (alias, len) = match NumberedName::at(rest) {
            Some(name) if name.stem == Stem::LOCATION => (AliasUse(name.number as u32), name.len),
            _ if rest.starts_with(b"#loc)") => (AliasUse::FIRST, "#loc".len()),
            _ => (AliasUse::OTHER, 1 + suffix_id_len(rest.strip_prefix(b"#")?)),
        };
        let is_alias = alias != AliasUse::OTHER || (len > 1 && !rest[..len].contains(&b'.'));
        (is_alias && rest.get(len) == Some(&b')')).then(|| self.take("loc()".len() + len))?;
        Some(alias)
    }

    /// Where the alias of an op's location is written.
    #[cold]
    fn location_alias_of(&self, op: OpId) -> Span {
        let span = self.module.op(op).span();
        Span::new(span.start() + self.text(span).rfind('#').unwrap_or(0), span.end() - ")".len())
    }

    /// Reads an alias that is not defined yet, if one is next. Its text stands in for it until the end.
    pub(super) fn optional_early_alias(&mut self) -> Option<Attr<'c>> {
        let len = self.sigil_name_len(b'#').filter(|&len| self.cursor.peek_at(len) != b'<')?;
        let span = Span::new(self.offset(), self.offset() + len);
        if self.text(span).contains('.') || self.aliases.get(self.text(span)).is_some() {
            return None;
        }
        self.take(len);
        let stand_in = self.context.intern_attr(AttrKind::Text(Excerpt::new(self.source, span)));
        self.aliases.stand_ins.push((stand_in.id(), span));
        Some(stand_in)
    }

    pub(super) fn resolve_location_aliases(&mut self) {
        let context = self.context;
        let mut faults = Vec::new();
        let table = Arc::clone(&self.aliases.table);
        let first = table.entry("#loc");
        for (op, alias) in std::mem::take(&mut self.aliases.of_ops) {
            let entry = if alias == AliasUse::FIRST {
                Some(first)
            } else {
                table.numbered(Stem::LOCATION, alias.0 as usize)
            };
            let meaning = entry.and_then(Entry::get).map(|definition| definition.meaning);
            let by_name = || self.aliases.get(self.text(self.location_alias_of(op)));
            match self.location_in(meaning.or_else(by_name)) {
                Some(location) => self.module.set_location(op, Some(location)),
                None => faults.push(self.location_alias_of(op)),
            }
        }
        let mut meant = HashMap::default();
        for (stand_in, alias) in std::mem::take(&mut self.aliases.stand_ins) {
            let location = self.location_in(self.aliases.get(self.text(alias)));
            faults.extend(location.is_none().then_some(alias));
            meant.insert(stand_in, location.unwrap_or_else(|| context.location_attr(Location::Unknown).id()));
        }
        if !meant.is_empty() {
            self.module.replace_locations(|location| meant.get(&location).copied().unwrap_or(location));
        }

        let of_opaque_ops = std::mem::take(&mut self.aliases.of_opaque_ops).into_iter();
        faults.extend(of_opaque_ops.filter(|&name| self.aliases.get(self.text(name)).is_none()));

        let mut reported = HashSet::default();
        for span in faults {
            let name = self.text(span);
            match self.aliases.definition(name) {
                _ if self.has_given_up() || !reported.insert(name) => {}
                Some(definition) => {
                    let error = attr_error(span, "this is not a location");
                    self.report(error.with_note(definition, "defined here"));
                }
                None if self.aliases.get(name).is_some() => {}
                None => self.report(self.undefined_alias(span)),
            }
        }
    }

    #[inline]
    fn location_in(&self, meaning: Option<Meaning>) -> Option<AttrId> {
        let Meaning::Defined { value, is_builtin_location } = meaning? else { return None };
        (is_builtin_location || self.is_location(self.context.attr(value))).then_some(value)
    }
}
