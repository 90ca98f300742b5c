//! Types and attributes that start with `!` or `#`: aliases, and those of dialects.

use irglot_ir::{Attr, AttrKind, Type, TypeKind};
use irglot_syntax::Span;

use super::Parser;
use crate::lexical::{starts_bare_id, string_len, suffix_id_len};
use crate::{Dialect, Result};

enum Symbol<'c> {
    Alias(Span),
    Dialect(DialectSymbol<'c>),
}

/// `d.body` or `d<body>`, after the sigil.
struct DialectSymbol<'c> {
    dialect: &'c str,
    body: Span,
}

impl<'c> Parser<'c> {
    /// dialect-type ::= `!` symbol
    pub(super) fn dialect_type(&mut self) -> Result<Type<'c>> {
        let symbol = match self.symbol(b'!', "a type")? {
            Symbol::Alias(name) => {
                return Ok(self.alias(name)?.as_type().unwrap_or(self.context.unknown_type()));
            }
            Symbol::Dialect(symbol) => symbol,
        };
        let parsed = self.in_body(&symbol, |dialect, parser| dialect.parse_type(parser))?;
        Ok(parsed.unwrap_or_else(|| {
            let (dialect, body) = (self.context.name_id(symbol.dialect), self.kept_text(symbol.body).into());
            self.context.intern_type(TypeKind::Opaque { dialect, body })
        }))
    }

    /// dialect-attribute ::= `#` symbol (`:` type)?
    pub(super) fn dialect_attr(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        let symbol = match self.symbol(b'#', "an attribute")? {
            Symbol::Alias(name) => return self.alias(name),
            Symbol::Dialect(symbol) => symbol,
        };
        let ty = if self.eat(":") { Some(self.ty()?) } else { ty };
        let parsed = self.in_body(&symbol, |dialect, parser| dialect.parse_attr(parser, ty))?;
        Ok(parsed.unwrap_or_else(|| {
            let (dialect, body) = (self.context.name_id(symbol.dialect), self.kept_text(symbol.body).into());
            let ty = ty.filter(|&ty| ty != self.context.none_type()).map(Type::id);
            self.context.intern_attr(AttrKind::Opaque { dialect, body, ty })
        }))
    }

    /// symbol ::= alias | dialect `<` body `>` | dialect `.` name (`<` body `>`)?
    ///
    /// No white space may come before the `<`.
    fn symbol(&mut self, sigil: u8, what: &str) -> Result<Symbol<'c>> {
        let start = self.offset();
        let name_end = start + self.sigil_name_len(sigil).ok_or_else(|| self.expected(what))?;
        let name = self.text(Span::new(start + 1, name_end));
        let has_body = self.cursor.peek_at(name_end - start) == b'<';
        let end = if has_body { self.body_end(name_end)? } else { name_end };
        let span = self.take(end - start);
        let (dialect, body) = match name.split_once('.') {
            Some((dialect, _)) => (dialect, Span::new(start + dialect.len() + 2, end)),
            None if has_body => (name, Span::new(name_end + 1, end - 1)),
            None => return Ok(Symbol::Alias(span)),
        };
        if !dialect.bytes().next().is_some_and(starts_bare_id) || dialect.contains('-') {
            return Err(self.error(span, format!("`{dialect}` cannot be a dialect's name")));
        }
        Ok(Symbol::Dialect(DialectSymbol { dialect, body }))
    }

    /// The offset past the bracket that closes the one at `open`. All brackets must pair up.
    pub(super) fn body_end(&self, open: usize) -> Result<usize> {
        let text = self.cursor.text().as_bytes();
        let mut unclosed = Vec::new();
        let mut at = open;
        while let Some(&byte) = text.get(at) {
            match byte {
                b'<' | b'[' | b'(' | b'{' => unclosed.push(at),
                b'>' | b']' | b')' | b'}' => {
                    let opener = unclosed.last().map(|&opener| text[opener]);
                    if !matches!(
                        (opener, byte),
                        (Some(b'<'), b'>') | (Some(b'['), b']') | (Some(b'('), b')') | (Some(b'{'), b'}')
                    ) {
                        break;
                    }
                    unclosed.pop();
                    if unclosed.is_empty() {
                        return Ok(at + 1);
                    }
                }
                b'-' if text.get(at + 1) == Some(&b'>') => at += 1,
                b'"' => at += string_len(&text[at..]) - 1,
                _ => {}
            }
            at += 1;
        }
        let opener = unclosed.last().copied().unwrap_or(open);
        let span = Span::new(opener, opener + 1);
        Err(self.error(span, format!("this `{}` is not closed", self.text(span))))
    }

    /// Reads from the bracket that is next to the one that closes it, as text to be printed as it is.
    pub(crate) fn bracketed_text(&mut self) -> Result<&'c str> {
        let span = self.take(self.body_end(self.offset())? - self.offset());
        Ok(self.kept_text(span))
    }

    /// Lets the symbol's dialect read the body, if the dialect is known.
    fn in_body<T>(
        &mut self,
        symbol: &DialectSymbol<'c>,
        parse: impl FnOnce(&'c dyn Dialect, &mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(dialect) = self.registry().dialect(symbol.dialect) else { return Ok(None) };
        let after = self.checkpoint();
        self.resume_at(symbol.body.start());
        let parsed = parse(dialect, self)?;
        if parsed.is_some() && self.offset() < symbol.body.end() {
            return Err(self.expected("`>`"));
        }
        self.rewind(after);
        Ok(parsed)
    }

    /// Text that will be printed as it is. The aliases in it must then keep their names.
    pub(super) fn kept_text(&mut self, span: Span) -> &'c str {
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
