//! Locations.

use std::borrow::Cow;

use foldhash::HashSet;
use irglot_ir::{Attr, AttrId, AttrKind, Location};
use irglot_syntax::Span;
use smallvec::SmallVec;

use super::Parser;
use super::attributes::attr_error;
use crate::{AttrRole, Result};

impl<'c> Parser<'c> {
    /// trailing-location ::= (`loc` `(` location `)`)?
    ///
    /// Only here may an alias be used before its definition.
    #[inline]
    pub fn optional_location(&mut self) -> Result<Option<Attr<'c>>> {
        if self.peek() != b'l' || !self.eat_frequent_keyword("loc") {
            return Ok(None);
        }
        self.enclosed("(", ")", |parser| parser.optional_early_alias().map_or_else(|| parser.location(), Ok))
            .map(Some)
    }

    pub(super) fn is_location(&self, attr: Attr<'_>) -> bool {
        attr.as_location().is_some()
            || self.attr_has_role(attr, AttrRole::Location)
            || (attr.is_unknown() && !self.is_strict())
    }

    /// location ::= `unknown` | file-location | name-location | call-site | fused | `#` alias
    #[inline(always)]
    pub(super) fn location(&mut self) -> Result<Attr<'c>> {
        let start = self.offset();
        match self.optional_defined_alias() {
            Some((attr, true)) => Ok(attr),
            Some((attr, false)) => self.dialect_location(attr, start),
            None => self.written_location(),
        }
    }

    #[inline(never)]
    fn written_location(&mut self) -> Result<Attr<'c>> {
        self.nested(|parser| match parser.peek() {
            b'#' => {
                let start = parser.offset();
                parser.dialect_attr(None).and_then(|attr| parser.dialect_location(attr, start))
            }
            b'"' => parser.file_or_name_location(),
            _ if parser.eat_frequent_keyword("fused") => parser.fused_location(),
            _ if parser.eat_frequent_keyword("callsite") => parser.call_site(),
            _ if parser.eat_keyword("unknown") => Ok(parser.context.location_attr(Location::Unknown)),
            _ => Err(parser.expected("a location")),
        })
    }

    /// An attribute that was read from `start` on, if it can be a location.
    #[inline(never)]
    fn dialect_location(&self, attr: Attr<'c>, start: usize) -> Result<Attr<'c>> {
        let error = || attr_error(self.span_from(start), "this is not a location");
        self.is_location(attr).then_some(attr).ok_or_else(error)
    }

    #[inline(always)]
    fn located(&mut self, location: Location) -> Attr<'c> {
        let new = self.value_in_run(2, || AttrKind::Location(location.clone()));
        new.unwrap_or_else(|| self.context.location_attr(location))
    }

    /// file-location ::= string `:` line (`:` column (`to` line? `:` column)?)?
    /// name-location ::= string (`(` location `)`)?
    fn file_or_name_location(&mut self) -> Result<Attr<'c>> {
        let context = self.context;
        let start = self.offset() + 1;
        let name = match self.string_bytes()? {
            Cow::Borrowed(bytes) => context.name_id(self.text(Span::new(start, start + bytes.len()))),
            Cow::Owned(bytes) => context.name_id(&String::from_utf8_lossy(&bytes)),
        };
        if !self.eat(":") {
            let child = match self.at("(") {
                true => self.enclosed("(", ")", Self::location)?,
                false => context.location_attr(Location::Unknown),
            };
            return Ok(self.located(Location::Name { name, child: child.id() }));
        }
        let line = self.integer_as()?;
        let column = if self.eat(":") { self.integer_as()? } else { 0 };
        let (mut end_line, mut end_column) = (line, column);
        if self.eat_keyword("to") {
            if !self.at(":") {
                end_line = self.integer_as()?;
            }
            self.expect(":")?;
            end_column = self.integer_as()?;
        }
        Ok(self.located(Location::File { path: name, line, column, end_line, end_column }))
    }

    /// call-site ::= `callsite` `(` location `at` location `)`
    fn call_site(&mut self) -> Result<Attr<'c>> {
        self.expect("(")?;
        let callee = self.location()?.id();
        if !self.eat_frequent_keyword("at") {
            self.expect_keyword("at")?;
        }
        let caller = self.location()?.id();
        self.expect(")")?;
        Ok(self.located(Location::CallSite { callee, caller }))
    }

    /// fused ::= `fused` (`<` attribute `>`)? `[` (location (`,` location)*)? `]`
    ///
    /// Unknown and repeated locations are dropped, and those fused in the same way are taken apart.
    fn fused_location(&mut self) -> Result<Attr<'c>> {
        let metadata = self.at("<").then(|| self.enclosed("<", ">", Self::attr)).transpose()?.map(Attr::id);
        let mut parts = SmallVec::<[AttrId; 4]>::new();
        self.list("[", "]", |parser| {
            let location = parser.location()?;
            match location.as_location() {
                Some(Location::Unknown) => {}
                Some(Location::Fused { locations, metadata: inner }) if *inner == metadata => {
                    parts.extend_from_slice(locations)
                }
                _ => parts.push(location.id()),
            }
            Ok(())
        })?;
        if parts.len() > 1 {
            let mut seen = HashSet::default();
            parts.retain(|part| seen.insert(*part));
        }
        if parts.is_empty() {
            parts.push(self.context.location_attr(Location::Unknown).id());
        }
        Ok(match (parts.as_slice(), metadata) {
            (&[only], None) => self.context.attr(only),
            _ => self.located(Location::Fused { locations: parts[..].into(), metadata }),
        })
    }
}
