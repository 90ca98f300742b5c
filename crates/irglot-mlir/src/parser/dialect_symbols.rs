//! Types and attributes that start with `!` or `#`: aliases, and those of dialects.

use irglot_ir::{Attr, AttrKind, Type, TypeKind};
use irglot_syntax::Span;

use super::Parser;
use crate::lexical::{balanced_end, starts_bare_id, suffix_id_len};
use crate::registry::split_dialect;
use crate::{Dialect, Result};

pub(super) enum Symbol<'c> {
    Alias(Span),
    Dialect(DialectSymbol<'c>),
}

/// `d.body` or `d<body>`, after the sigil.
pub(super) struct DialectSymbol<'c> {
    pub dialect: &'c str,
    pub body: Span,
    /// The body, if it is written as a string with escapes, as it could be up to LLVM 14.
    pub unescaped: Option<Vec<u8>>,
}

/// Whether the start of a suffix-id is a bare-id.
fn is_dialect_name(name: &str) -> bool {
    name.bytes().next().is_some_and(starts_bare_id) && name.bytes().all(|byte| byte != b'-')
}

impl<'c> Parser<'c> {
    /// dialect-type ::= `!` symbol
    pub(super) fn dialect_type(&mut self) -> Result<Type<'c>> {
        self.symbol_of_any_release(Self::dialect_type_of_release)
    }

    fn dialect_type_of_release(&mut self) -> Result<Type<'c>> {
        let context = self.context;
        let symbol = match self.symbol(b'!', "a type")? {
            Symbol::Alias(name) => return Ok(self.alias(name)?.as_type().unwrap_or(context.unknown_type())),
            Symbol::Dialect(symbol) => symbol,
        };
        Ok(match self.in_body(&symbol, |dialect, parser| Ok(dialect.parse_type(parser)?.map(Type::id)))? {
            Some(id) => context.ty(id),
            None => {
                let (dialect, body) = (context.name_id(symbol.dialect), self.opaque_body(&symbol));
                context.intern_type(TypeKind::Opaque { dialect, body })
            }
        })
    }

    /// dialect-attribute ::= `#` symbol (`:` type)?
    pub(super) fn dialect_attr(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        self.symbol_of_any_release(|parser| parser.dialect_attr_of_release(ty))
    }

    fn dialect_attr_of_release(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        let context = self.context;
        let symbol = match self.symbol(b'#', "an attribute")? {
            Symbol::Alias(name) => return self.alias(name),
            Symbol::Dialect(symbol) => symbol,
        };
        let ty = if self.eat(":") { Some(self.ty()?) } else { ty }.map(Type::id);
        let parsed = self.in_body(&symbol, |dialect, parser| {
            let ty = ty.map(|id| parser.context.ty(id));
            Ok(dialect.parse_attr(parser, ty)?.map(Attr::id))
        })?;
        Ok(match parsed {
            Some(id) => context.attr(id),
            None => {
                let (dialect, body) = (context.name_id(symbol.dialect), self.opaque_body(&symbol));
                let ty = ty.filter(|&ty| ty != context.none_type().id());
                context.intern_attr(AttrKind::Opaque { dialect, body, ty })
            }
        })
    }

    fn symbol(&mut self, sigil: u8, what: &str) -> Result<Symbol<'c>> {
        let start = self.offset();
        let name = Span::new(start, start + self.sigil_name_len(sigil).ok_or_else(|| self.mistaken(what))?);
        let symbol =
            if self.has_quoted_symbols() { self.old_symbol(name)? } else { self.current_symbol(name)? };
        match symbol {
            Symbol::Dialect(DialectSymbol { dialect, .. }) if !is_dialect_name(dialect) => {
                Err(self.error(name, format!("`{dialect}` cannot be a dialect's name")))
            }
            symbol => Ok(symbol),
        }
    }

    /// symbol ::= alias | dialect `<` body `>` | dialect `.` name (`<` body `>`)?
    ///
    /// `name` spans the sigil and what follows it. No white space may come before the `<`.
    fn current_symbol(&mut self, name: Span) -> Result<Symbol<'c>> {
        let text = &self.text(name)[1..];
        let has_body = self.cursor.peek_at(name.len()) == b'<';
        let end = if has_body { self.body_end(name.end())? } else { name.end() };
        self.take(end - name.start());
        let (dialect, body) = match split_dialect(text) {
            Some((dialect, _)) => (dialect, Span::new(name.start() + dialect.len() + 2, end)),
            None if has_body => (text, Span::new(name.end() + 1, end - 1)),
            None => return Ok(Symbol::Alias(name)),
        };
        Ok(Symbol::Dialect(DialectSymbol { dialect, body, unescaped: None }))
    }

    /// The offset past the bracket that closes the one at `open`.
    pub(super) fn body_end(&self, open: usize) -> Result<usize> {
        self.balanced_end(open, true)
    }

    pub(super) fn balanced_end(&self, open: usize, skips_strings: bool) -> Result<usize> {
        balanced_end(self.cursor.text().as_bytes(), open, skips_strings).map_err(|(opener, stop)| {
            let opener = Span::new(opener, opener + 1);
            let error = self
                .error(Span::new(open, open + 1), format!("a `{}` in this is not closed", self.text(opener)));
            error.with_note(Span::at(stop), "it is still open here")
        })
    }

    /// Reads what follows the name of a type or attribute whose syntax is not known, as text to be printed as it
    /// is: up to the end of a `<…>`, or as a guess, another bracket or an attribute.
    pub(crate) fn unread_body(&mut self) -> Result<&'c str> {
        let start = self.offset();
        if !self.at("<") {
            self.guess();
        }
        if matches!(self.peek(), b'<' | b'[' | b'(' | b'{') {
            self.take(self.body_end(start)? - start);
        } else {
            self.attr()?;
        }
        Ok(self.kept_text(self.span_from(start)))
    }

    /// Lets the symbol's dialect read the body, if the dialect is known.
    fn in_body<T>(
        &mut self,
        symbol: &DialectSymbol<'c>,
        parse: impl for<'p> FnOnce(&'p dyn Dialect, &mut Parser<'p>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(dialect) = self.registry().dialect(symbol.dialect) else { return Ok(None) };
        if self.has_quoted_symbols() {
            return self.in_old_body(symbol, dialect, parse);
        }
        let after = self.checkpoint();
        self.resume_at(symbol.body.start());
        let (parsed, is_guess) = self.guessing(|parser| match parse(dialect, parser)? {
            Some(_) if parser.offset() < symbol.body.end() => Err(parser.expected("`>`")),
            parsed => Ok(parsed),
        });
        let parsed = if is_guess { parsed.unwrap_or(None) } else { parsed? };
        self.rewind(after);
        Ok(parsed)
    }

    fn opaque_body(&mut self, symbol: &DialectSymbol<'c>) -> Box<str> {
        if self.has_quoted_symbols() {
            self.upgraded_body(symbol)
        } else {
            let body = self.kept_text(symbol.body);
            self.usual_spelling(body)
        }
    }

    /// Text that will be printed as it is. The aliases in it must then keep their names.
    fn kept_text(&mut self, span: Span) -> &'c str {
        let text = self.text(span);
        let uses_alias = |at: usize| {
            let name = &text[at..=at + suffix_id_len(&text.as_bytes()[at + 1..])];
            self.aliases.is_defined(name)
        };
        let has_use = memchr::memchr2_iter(b'#', b'!', text.as_bytes()).any(uses_alias);
        self.extras.has_hidden_alias_use |= has_use;
        text
    }
}
