//! Aliases, and the locations that use one before its definition.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, AttrId, AttrKind, Location, OpId};
use irglot_syntax::{Diagnostic, Excerpt, Span, limits};

use super::Parser;
use super::alias_table::{AliasTable, MOST_NUMBERED, Meaning, index_among};
use super::attributes::attr_error;
use crate::lexical::{alias_name_len, starts_bare_id, string_len, suffix_id_len};
use crate::{Result, codes};

pub(super) struct Aliases<'c> {
    /// Shared with the threads that read ahead.
    pub table: Arc<AliasTable<'c>>,
    /// How many of the table's definitions stand above the text that is being read, unless all do.
    pub visible: usize,
    /// The ops whose location is an alias, which is looked up once the whole file is read.
    pub of_ops: Vec<(OpId, AliasUse)>,
    /// The uses in opaque ops of aliases that were not defined by then.
    of_opaque_ops: Vec<Span>,
    /// Every other use of a location before its definition, with the attribute that stands in for it.
    pub stand_ins: Vec<(AttrId, Span)>,
}

/// The stem of nearly every alias of an op's location.
const LOCATION: &[u8] = b"#loc";

/// The name of an alias, read while its text is in the processor's cache.
#[derive(Clone, Copy)]
pub(super) struct AliasUse {
    span: Span,
    /// Its number after [`LOCATION`], or else [`MOST_NUMBERED`].
    number: u32,
}

/// The number of an alias that `text` starts with, if it looks like a numbered one, and the length of that.
#[inline]
fn leading_number(text: &[u8]) -> Option<(usize, usize)> {
    let (mut number, mut len) = (0, LOCATION.len());
    for digit in text.strip_prefix(LOCATION)?.iter().take_while(|byte| byte.is_ascii_digit()) {
        (number, len) = (number * 10 + usize::from(digit - b'0'), len + 1);
        // `#loc012` is another name than `#loc12`.
        if !(1..MOST_NUMBERED).contains(&number) {
            return None;
        }
    }
    Some((number, len))
}

impl<'c> Aliases<'c> {
    pub fn new(table: Arc<AliasTable<'c>>) -> Self {
        Self {
            table,
            visible: usize::MAX,
            of_ops: Vec::new(),
            of_opaque_ops: Vec::new(),
            stand_ins: Vec::new(),
        }
    }

    #[inline(always)]
    fn find(&self, name: &[u8]) -> Option<usize> {
        self.table.find(name).filter(|&index| index < self.visible)
    }

    #[inline]
    fn get(&self, name: &str) -> Option<Meaning> {
        Some(self.table.meaning(self.find(name.as_bytes())?))
    }

    /// The text of the definition of `name`, unless that has an error.
    fn definition(&self, name: &str) -> Option<Span> {
        let index = self.find(name.as_bytes())?;
        matches!(self.table.meaning(index), Meaning::Defined { .. }).then(|| self.table.text(index))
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
            return Err(error.with_note(named(first, name), "first defined here"));
        }
        let value = self.alias_value(sigil, name_span);
        let text = self.span_from(name_span.start());
        let table = Arc::make_mut(&mut self.aliases.table);
        table.declare(name.as_bytes(), text);
        table.settle(table.len() - 1, value.as_ref().map_or(Meaning::Faulty, |&value| meaning_of(value)));
        value.map(drop)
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
        if self.peek() == b'#' { self.defined_alias() } else { None }
    }

    #[inline(never)]
    fn defined_alias(&mut self) -> Option<(Attr<'c>, bool)> {
        let rest = self.cursor.rest();
        let (name, after) = rest.split_at(1 + alias_name_len(rest.strip_prefix(b"#")?));
        if after.first() == Some(&b'<') || self.has_quoted_symbols() {
            return None;
        }
        let Meaning::Defined { value, is_builtin_location } =
            self.aliases.table.meaning(self.aliases.find(name)?)
        else {
            return None;
        };
        self.take(name.len());
        Some((self.context.attr(value), is_builtin_location))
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
        Some(self.text(self.aliases.definition(name)?).split_once('=')?.1)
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
        let defined = self.aliases.table.definitions(self.aliases.visible);
        let defined = defined.map(|alias| self.text(alias.name(self.source)));
        Diagnostic::syntax(codes::UNDEFINED, span, format!("the alias `{name}` is not defined"))
            .with_suggestion(
                name,
                defined.filter(|other| other.as_bytes().first() == name.as_bytes().first()),
            )
    }

    /// Reads an op's `loc(#alias)` if just that is next, and gives the alias.
    #[inline]
    pub(super) fn optional_op_location_alias(&mut self) -> Option<AliasUse> {
        let name = self.cursor.rest().strip_prefix(b"loc(")?;
        let (number, len) = match leading_number(name) {
            Some((number, len)) if name.get(len) == Some(&b')') => (number, len),
            _ => (MOST_NUMBERED, 1 + suffix_id_len(name.strip_prefix(b"#")?)),
        };
        if number == MOST_NUMBERED
            && (len == 1 || name.get(len) != Some(&b')') || name[..len].contains(&b'.'))
        {
            return None;
        }
        let whole = self.take("loc()".len() + len);
        Some(AliasUse {
            span: Span::new(whole.start() + "loc(".len(), whole.end() - 1),
            number: number as u32,
        })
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
        let numbered = table.numbered(LOCATION);
        for (op, AliasUse { span, number }) in std::mem::take(&mut self.aliases.of_ops) {
            let meaning = index_among(numbered, number as usize).map(|index| table.meaning(index));
            match self.location_in(meaning.or_else(|| self.aliases.get(self.text(span)))) {
                Some(location) => self.module.set_location(op, Some(location)),
                None => faults.push(span),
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
                Some(text) => {
                    let error = attr_error(span, "this is not a location");
                    self.report(error.with_note(named(text, name), "defined here"));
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

/// Where `name` stands in its definition.
fn named(definition: Span, name: &str) -> Span {
    Span::new(definition.start(), definition.start() + name.len())
}
