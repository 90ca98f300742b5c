//! Enums and bit enums.

use foldhash::HashMap;
use irglot_ir::{Attr, Context};
use irglot_notation::{EnumCase, EnumDefinition};
use irglot_syntax::{Diagnostic, Span};

use super::codes;
use super::compiler::{Outcome, unknown_trait};
use super::spacing::is_keyword;
use crate::{Parser, Printer, Result};

/// An enum of a definition. Its values are stored as integer attributes.
#[derive(Debug)]
pub struct Enum {
    name: String,
    width: u32,
    cases: Vec<EnumCase>,
    values: HashMap<String, i64>,
    /// The text between the flags of a bit enum.
    separator: Option<String>,
    has_groups: bool,
    /// The cases that are groups, though they have only one bit.
    small_groups: Vec<String>,
    is_unquoted: bool,
    pub(super) is_of_other_release: bool,
}

impl Enum {
    pub(super) fn compile(definition: EnumDefinition) -> Outcome<Self> {
        let EnumDefinition { name, width, separator, traits, cases, .. } = definition;
        let mut compiled = Self {
            name,
            width,
            cases,
            values: HashMap::default(),
            separator,
            has_groups: false,
            small_groups: Vec::new(),
            is_unquoted: false,
            is_of_other_release: false,
        };
        for item in &traits {
            if let Some(("groups", names)) = item.as_call() {
                compiled.has_groups = true;
                compiled
                    .small_groups
                    .extend(names.iter().filter_map(|name| Some(name.as_word()?.to_owned())));
                continue;
            }
            match item.as_word() {
                Some("groups") => compiled.has_groups = true,
                Some("unquoted") => compiled.is_unquoted = true,
                _ => return Err(unknown_trait(item)),
            }
        }
        let mask = compiled.mask();
        compiled.cases.iter_mut().for_each(|case| case.value &= mask);
        compiled.values = compiled.cases.iter().rev().map(|case| (case.name.clone(), case.value)).collect();
        Ok(compiled)
    }

    fn mask(&self) -> i64 {
        (u64::MAX >> (64 - self.width)) as i64
    }

    /// The names of all cases.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.cases.iter().map(|case| case.name.as_str())
    }

    /// The name of the case with exactly this value.
    pub fn case(&self, value: i64) -> Option<&str> {
        self.cases.iter().find(|case| case.value == value).map(|case| case.name.as_str())
    }

    /// The value of a case, or of several flags with separators between them.
    pub fn lookup(&self, text: &str) -> Option<i64> {
        let case = |name: &str| self.values.get(name).copied();
        case(text).or_else(|| {
            let mut flags = text.split(self.separator.as_ref()?.trim().chars().next()?);
            flags.try_fold(0, |bits, flag| Some(bits | case(flag.trim())?))
        })
    }

    /// The integer attribute that stores a value.
    pub fn attr<'c>(&self, context: &'c Context, value: i64) -> Attr<'c> {
        context.integer_attr(value, context.integer_type(self.width))
    }

    /// The value that an integer attribute stores.
    pub fn value(&self, attr: Attr<'_>) -> Option<i64> {
        Some(attr.as_i64()? & self.mask())
    }

    pub(super) fn holds(&self, attr: Attr<'_>) -> bool {
        let Some(value) = self.value(attr).filter(|_| attr.ty().is_some_and(|ty| ty.is_signless(self.width)))
        else {
            return false;
        };
        match self.separator {
            Some(_) => value & !self.cases.iter().fold(0, |bits, case| bits | case.value) == 0,
            None => self.case(value).is_some(),
        }
    }

    /// A value in words: its case, or its flags with separators between them.
    pub fn spell(&self, value: i64) -> String {
        let Some(separator) = self.separator.as_ref().filter(|_| value != 0) else {
            return self.case(value).unwrap_or_default().to_owned();
        };
        let mut names = Vec::new();
        let mut rest = value;
        let is_group =
            |case: &&EnumCase| case.value.count_ones() > 1 || self.small_groups.contains(&case.name);
        for group in self.cases.iter().rev().filter(|case| self.has_groups && is_group(case)) {
            if rest & group.value == group.value {
                names.push(group.name.as_str());
                rest &= !group.value;
            }
        }
        let is_set = |case: &&EnumCase| case.value != 0 && rest & case.value == case.value;
        names.extend(self.cases.iter().filter(is_set).map(|case| case.name.as_str()));
        names.join(separator)
    }

    /// case ::= keyword | string
    pub fn parse(&self, parser: &mut Parser<'_>) -> Result<i64> {
        if self.is_of_other_release {
            parser.note_other_spelling();
        }
        let start = parser.offset();
        let text = match parser.optional_keyword_or_string()? {
            Some(text) => text,
            None => return Err(self.unknown_case(parser.token_span(), "")),
        };
        self.lookup(&text).ok_or_else(|| self.unknown_case(parser.span_from(start), &text))
    }

    /// Like [`Self::parse`], but leaves a keyword alone that is not a case.
    pub fn parse_optional(&self, parser: &mut Parser<'_>) -> Result<Option<i64>> {
        if parser.at("\"") || parser.peek_keyword().is_some_and(|word| self.lookup(word).is_some()) {
            return self.parse(parser).map(Some);
        }
        Ok(None)
    }

    /// flags ::= case (separator case)*
    pub fn parse_flags(&self, parser: &mut Parser<'_>) -> Result<i64> {
        let mut value = self.parse(parser)?;
        while self.separator.as_ref().is_some_and(|separator| parser.eat(separator.trim())) {
            value |= self.parse(parser)?;
        }
        Ok(value)
    }

    /// Reads what [`Self::print`] prints.
    pub(super) fn parse_quoted(&self, parser: &mut Parser<'_>) -> Result<i64> {
        if self.is_unquoted { self.parse_flags(parser) } else { self.parse(parser) }
    }

    /// Prints a value, in quotes unless it is one keyword.
    pub fn print<'p, 'm>(&self, printer: &'p mut Printer<'m>, value: i64) -> &'p mut Printer<'m> {
        let text = self.spell(value);
        let is_one = self.separator.is_none() || self.case(value).is_some();
        if self.is_unquoted || (is_one && (is_keyword(&text) || self.case(value).is_some_and(is_keyword))) {
            printer.write(&text)
        } else {
            printer.string(text)
        }
    }

    fn unknown_case(&self, span: Span, found: &str) -> Diagnostic {
        const LISTED: usize = 12;
        let more = if self.cases.len() > LISTED { ", …" } else { "" };
        let cases = self.cases().take(LISTED).collect::<Vec<_>>().join(", ");
        let message = format!("expected a case of `{}`: {cases}{more}", self.name);
        Diagnostic::syntax(codes::UNKNOWN_CASE, span, message).with_suggestion(found, self.cases())
    }
}
