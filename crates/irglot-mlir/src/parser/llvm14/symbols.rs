//! Dialects' types and attributes. The verbose form held a string, whose content was the body.

use std::sync::Arc;

use irglot_syntax::{Cursor, Source, Span};

use crate::parser::Parser;
use crate::parser::dialect_symbols::{DialectSymbol, Symbol};
use crate::printer::{is_pretty_body, quoted};
use crate::{Dialect, Release, Result};

impl<'c> Parser<'c> {
    pub(in crate::parser) fn has_quoted_symbols(&self) -> bool {
        self.release().number() <= 14
            || (self.config.is_release_named && self.config.release == Release::OLDEST)
    }

    /// symbol ::= alias | dialect `<` string `>` | dialect `.` name (`<` body `>`)?
    ///
    /// `name` spans the sigil and what follows it up to any `<`.
    pub(in crate::parser) fn old_symbol(&mut self, name: Span) -> Result<Symbol<'c>> {
        let text = &self.text(name)[1..];
        if let Some((dialect, _)) = text.split_once('.') {
            let has_body = self.cursor.peek_at(name.len()) == b'<';
            let end = if has_body { self.balanced_end(name.end(), false)? } else { name.end() };
            self.take(end - name.start());
            let body = Span::new(name.start() + dialect.len() + 2, end);
            return Ok(Symbol::Dialect(DialectSymbol { dialect, body, unescaped: None }));
        }
        self.take(name.len());
        if !self.eat("<") {
            return Ok(Symbol::Alias(name));
        }
        self.note_other_spelling();
        let start = self.offset();
        let content = self.string_bytes()?;
        let body = Span::new(start + 1, self.previous_end - 1);
        self.expect(">")?;
        let unescaped = (content.len() != body.len()).then(|| content.into_owned());
        Ok(Symbol::Dialect(DialectSymbol { dialect: text, body, unescaped }))
    }

    /// Lets `dialect` read a body, with nothing after it in sight.
    pub(in crate::parser) fn in_old_body<T>(
        &mut self,
        symbol: &DialectSymbol<'c>,
        dialect: &'c dyn Dialect,
        parse: impl for<'p> FnOnce(&'p dyn Dialect, &mut Parser<'p>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(unescaped) = &symbol.unescaped else {
            let (whole, after) = (self.cursor, self.checkpoint());
            self.cursor = Cursor::new(self.text(Span::new(0, symbol.body.end())));
            self.resume_at(symbol.body.start());
            let parsed = parse(dialect, self).and_then(|parsed| self.at_body_end(parsed));
            self.cursor = whole;
            self.rewind(after);
            return parsed;
        };
        let source = Arc::new(Source::new("", String::from_utf8_lossy(unescaped)));
        let context = Arc::clone(self.module.context());
        let mut inner = Parser::new(&source, &context, self.config);
        inner.depth = self.depth;
        parse(dialect, &mut inner).and_then(|parsed| inner.at_body_end(parsed)).map_err(|error| {
            let at = symbol.body.start() + escaped_offset(self.text(symbol.body), error.span().start());
            irglot_syntax::Diagnostic::syntax(error.code(), Span::at(at), error.message())
        })
    }

    fn at_body_end<T>(&self, parsed: Option<T>) -> Result<Option<T>> {
        match parsed {
            Some(_) if !self.cursor.at_end() => Err(self.expected("the end of the type or attribute")),
            parsed => Ok(parsed),
        }
    }

    /// The body as today's syntax has it: bare if it can follow a dot, and else as a string.
    pub(in crate::parser) fn upgraded_body(&self, symbol: &DialectSymbol<'c>) -> Box<str> {
        let body = symbol.unescaped.as_deref().unwrap_or(self.text(symbol.body).as_bytes());
        let is_balanced = |text: &str| {
            text.find('<').is_none_or(|open| {
                crate::lexical::balanced_end(text.as_bytes(), open, true) == Ok(text.len())
            })
        };
        match str::from_utf8(body) {
            Ok(text) if is_pretty_body(body) && is_balanced(text) => text.into(),
            _ => quoted(body).into(),
        }
    }
}

/// Where the byte at `offset` of a string's content is written.
fn escaped_offset(written: &str, offset: usize) -> usize {
    let step = |at: usize| match written.as_bytes().get(at..) {
        Some([b'\\', next, ..]) if next.is_ascii_hexdigit() => 3,
        Some([b'\\', ..]) => 2,
        _ => 1,
    };
    (0..offset).fold(0, |at, _| at + step(at)).min(written.len())
}
