//! The tokens that differ from today's: names have no dots, and strings no escapes.

use irglot_syntax::Span;

use super::Reader;
use crate::Result;
use crate::parser::Operand;

const KEYWORDS: [&str; 27] = [
    "affineint",
    "bf16",
    "br",
    "ceildiv",
    "cfgfunc",
    "cond_br",
    "else",
    "extfunc",
    "f16",
    "f32",
    "f64",
    "false",
    "floordiv",
    "for",
    "if",
    "memref",
    "min",
    "mlfunc",
    "mod",
    "return",
    "size",
    "step",
    "tensor",
    "tf_control",
    "to",
    "true",
    "vector",
];

/// The digits of an integer type such as `i32`.
pub(super) fn integer_type_digits(word: &str) -> Option<&str> {
    word.strip_prefix('i')
        .filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether a word of today's was an identifier then.
pub(in crate::parser) fn is_identifier(word: &str) -> bool {
    !word.starts_with('_')
        && !word.contains('.')
        && !KEYWORDS.contains(&word)
        && integer_type_digits(word).is_none()
}

impl<'c> Reader<'_, 'c> {
    /// identifier ::= letter (letter | digit | `_` | `$`)*, and no keyword
    pub(super) fn identifier(&mut self, what: &str) -> Result<Span> {
        match self.parser.peek_keyword().filter(|word| is_identifier(word)) {
            Some(word) => Ok(self.parser.take(word.len())),
            None => Err(self.parser.expected(what)),
        }
    }

    /// function-name ::= `@` letter (letter | digit | `_`)*
    pub(super) fn function_name(&mut self) -> Result<&'c str> {
        let mut ahead = self.parser.cursor;
        if !ahead.eat(b'@') || !ahead.peek().is_ascii_alphabetic() {
            return Err(self.parser.expected("a function's name such as `@f`"));
        }
        let name = ahead.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.parser.take(1 + name.len());
        Ok(name)
    }

    /// string ::= `"` (any but `"` and a line feed)* `"`
    pub(super) fn string(&mut self) -> Result<&'c str> {
        let mut ahead = self.parser.cursor;
        ahead.advance(1);
        let text = ahead.take_while(|byte| !matches!(byte, b'"' | b'\n'));
        if !ahead.eat(b'"') {
            return Err(self
                .parser
                .error(ahead.span_from(self.parser.offset()), "this string is not closed on its line"));
        }
        self.parser.take(text.len() + 2);
        Ok(text)
    }

    /// integer ::= digit+ | `0x` hex-digit+, up to `largest`
    pub(super) fn integer(&mut self, what: &str, largest: u64) -> Result<u64> {
        let mut ahead = self.parser.cursor;
        let radix = if ahead.eat_str("0x") { 16 } else { 10 };
        let digits = ahead.take_while(|byte| char::from(byte).is_digit(radix));
        if digits.is_empty() {
            return Err(self.parser.expected(what));
        }
        let span = self.parser.take(ahead.offset() - self.parser.offset());
        let value = u64::from_str_radix(digits, radix).ok().filter(|&value| value <= largest);
        value.ok_or_else(|| self.parser.error(span, format!("expected {what}, which is at most {largest}")))
    }

    /// A use of a value. A block's argument could be given a number too, as in `%a#1: i1`.
    pub(super) fn operand(&mut self) -> Result<Operand> {
        let operand = self.parser.operand()?;
        let whole = Operand { name: self.parser.span_from(operand.name.start()), result: 0 };
        Ok(if self.parser.scopes.value_of(whole).is_some() { whole } else { operand })
    }

    /// item (`,` item)*
    pub(super) fn comma_separated<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.parser.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// open (item (`,` item)*)? close
    pub(super) fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.parser.expect(open)?;
        let items = if self.parser.at(close) { Vec::new() } else { self.comma_separated(item)? };
        self.parser.expect(close)?;
        Ok(items)
    }

    /// Reads something that can hold its own kind, within the limit on nesting.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.parser.depth >= irglot_syntax::limits::NESTING {
            return Err(irglot_syntax::limits::too_deep(self.parser.token_span()));
        }
        self.parser.depth += 1;
        let result = irglot_syntax::with_stack(|| read(self));
        self.parser.depth -= 1;
        result
    }
}
