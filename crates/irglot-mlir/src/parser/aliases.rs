//! Aliases, and the locations that use one before its definition.

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, AttrId, AttrKind, Location, OpId};
use irglot_syntax::{Diagnostic, Excerpt, Span, limits};

use super::Parser;
use super::attributes::attr_error;
use crate::lexical::{starts_bare_id, string_len, suffix_id_len};
use crate::{Alias, Result, codes};

/// A dump with locations has an alias for nearly every op, named `#loc` and a number. Those index
/// an array, and only other names are hashed.
#[derive(Clone, Default)]
pub(super) struct Aliases<'c> {
    numbered: Vec<Option<Entry>>,
    named: HashMap<&'c str, Entry>,
    /// The ops whose location is an alias, which is looked up once the whole file is read.
    pub of_ops: Vec<(OpId, AliasUse)>,
    /// The uses in opaque ops of aliases that were not defined by then.
    of_opaque_ops: Vec<Span>,
    /// Every other use of a location before its definition, with the attribute that stands in for it.
    pub stand_ins: Vec<(AttrId, Span)>,
}

#[derive(Clone, Copy)]
enum Entry {
    Defined {
        value: AttrId,
        /// From its name to the end of its value.
        text: Span,
        is_location: bool,
    },
    /// The definition has an error, which was reported.
    Faulty,
}

/// Greater numbers are hashed, so that `#loc4000000000` costs no memory.
const MOST_NUMBERED: usize = 1 << 20;

/// The name of an alias, read while its text is in the processor's cache.
#[derive(Clone, Copy)]
pub(super) struct AliasUse {
    span: Span,
    /// Its index among the numbered, or else [`MOST_NUMBERED`].
    number: u32,
}

/// The number of an alias that `text` starts with, if it looks like a numbered one, and the length of that.
#[inline]
fn leading_number(text: &[u8]) -> Option<(usize, usize)> {
    let (mut number, mut len) = (0, "#loc".len());
    for digit in text.strip_prefix(b"#loc")?.iter().take_while(|byte| byte.is_ascii_digit()) {
        (number, len) = (number * 10 + usize::from(digit - b'0'), len + 1);
        // `#loc012` is another name than `#loc12`.
        if !(1..MOST_NUMBERED).contains(&number) {
            return None;
        }
    }
    Some((number, len))
}

#[inline]
fn number_of(name: &str) -> Option<usize> {
    leading_number(name.as_bytes()).filter(|&(_, len)| len == name.len()).map(|(number, _)| number)
}

impl<'c> Aliases<'c> {
    #[inline]
    fn get(&self, name: &str) -> Option<Entry> {
        match number_of(name) {
            Some(number) => *self.numbered.get(number)?,
            None => self.named.get(name).copied(),
        }
    }

    fn insert(&mut self, name: &'c str, entry: Entry) {
        let Some(number) = number_of(name) else {
            self.named.insert(name, entry);
            return;
        };
        if self.numbered.len() <= number {
            self.numbered.resize(number + 1, None);
        }
        self.numbered[number] = Some(entry);
    }

    /// Takes the definitions of `other`, which has all of these.
    pub fn take_definitions(&mut self, other: Self) {
        (self.numbered, self.named) = (other.numbered, other.named);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        matches!(self.get(name), Some(Entry::Defined { .. }))
    }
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
        if let Some(Entry::Defined { text: first, .. }) = self.aliases.get(name) {
            let error = Diagnostic::syntax(codes::REDEFINED, name_span, format!("`{name}` is defined twice"));
            return Err(error.with_note(named(first, name), "first defined here"));
        }
        let value = self.alias_value(sigil, name_span);
        let entry = value.as_ref().map_or(Entry::Faulty, |&value| Entry::Defined {
            value: value.id(),
            text: self.span_from(name_span.start()),
            is_location: self.is_location(value),
        });
        self.aliases.insert(name, entry);
        let alias = Alias { name: name_span, span: self.span_from(name_span.start()), value: value?.id() };
        self.extras.aliases.push(alias);
        Ok(())
    }

    fn alias_value(&mut self, sigil: u8, name: Span) -> Result<Attr<'c>> {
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

    /// What the alias at `span` stands for.
    #[inline]
    pub(super) fn alias(&self, span: Span) -> Result<Attr<'c>> {
        match self.aliases.get(self.text(span)) {
            Some(Entry::Defined { value, .. }) => Ok(self.context.attr(value)),
            Some(Entry::Faulty) => Err(self.follow_on_error(span)),
            None => Err(self.undefined_alias(span)),
        }
    }

    /// The text that an alias stands for.
    pub(super) fn alias_text(&self, name: &str) -> Option<&'c str> {
        let Entry::Defined { text, .. } = self.aliases.get(name)? else { return None };
        Some(self.text(text).split_once('=')?.1)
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
        let defined = self.extras.aliases.iter().map(|alias| self.text(alias.name));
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
        for (op, AliasUse { span, number }) in std::mem::take(&mut self.aliases.of_ops) {
            let entry = self.aliases.numbered.get(number as usize).copied();
            match location_in(entry.unwrap_or_else(|| self.aliases.get(self.text(span)))) {
                Some(location) => self.module.set_location(op, Some(location)),
                None => faults.push(span),
            }
        }
        let mut meant = HashMap::default();
        for (stand_in, alias) in std::mem::take(&mut self.aliases.stand_ins) {
            let location = location_in(self.aliases.get(self.text(alias)));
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
            match self.aliases.get(self.text(span)) {
                _ if self.has_given_up() || !reported.insert(self.text(span)) => {}
                Some(Entry::Defined { text, .. }) => {
                    let name = named(text, self.text(span));
                    self.report(attr_error(span, "this is not a location").with_note(name, "defined here"));
                }
                Some(Entry::Faulty) => {}
                None => self.report(self.undefined_alias(span)),
            }
        }
    }
}

/// Where `name` stands in its definition.
fn named(definition: Span, name: &str) -> Span {
    Span::new(definition.start(), definition.start() + name.len())
}

#[inline]
fn location_in(entry: Option<Entry>) -> Option<AttrId> {
    match entry? {
        Entry::Defined { value, is_location: true, .. } => Some(value),
        _ => None,
    }
}
