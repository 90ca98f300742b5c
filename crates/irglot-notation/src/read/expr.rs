//! Reads expressions.

use std::str::FromStr;

use super::{Reader, Result};
use crate::expr::is_name_byte;
use crate::{Error, Expr};

impl FromStr for Expr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader::for_fragment(text);
        let expr = reader.expr()?;
        reader.end_line()?;
        Ok(expr)
    }
}

impl Reader<'_> {
    /// expr ::= any ('==' any)*
    pub(super) fn expr(&mut self) -> Result<Expr> {
        self.nested(|reader| reader.chain("==", Self::any, Expr::Equal))
    }

    /// any ::= all ('|' all)*
    /// all ::= atom ('&' atom)*
    fn any(&mut self) -> Result<Expr> {
        self.chain("|", |reader| reader.chain("&", Self::atom, Expr::All), Expr::Any)
    }

    fn chain(
        &mut self,
        operator: &str,
        operand: fn(&mut Self) -> Result<Expr>,
        combine: fn(Vec<Expr>) -> Expr,
    ) -> Result<Expr> {
        let mut operands = self.separated(operator, operand)?;
        Ok(if operands.len() == 1 { operands.remove(0) } else { combine(operands) })
    }

    /// atom ::= '(' expr ')' | '$' name | string | literal | range | ('!' | '#')? name arguments?
    fn atom(&mut self) -> Result<Expr> {
        match self.peek() {
            Some(b'(') => {
                self.position += 1;
                let inner = self.expr()?;
                self.expect(")")?;
                Ok(inner)
            }
            Some(b'$') => {
                self.position += 1;
                Ok(Expr::Variable(self.name("a name after `$`")?.to_owned()))
            }
            Some(b'"') => self.string().map(Expr::String),
            Some(b'`') => self.literal().map(Expr::Literal),
            Some(b'-' | b'.' | b'0'..=b'9') => self.range(),
            Some(first) if is_name_byte(first) || first == b'!' || first == b'#' => {
                let start = self.position;
                self.position += 1;
                self.take_while(is_name_byte);
                let name = self.text[start..self.position].to_owned();
                let arguments =
                    if self.rest().starts_with('(') { self.arguments(Self::expr)? } else { Vec::new() };
                Ok(Expr::Call(name, arguments))
            }
            _ => Err(self.expected("an expression")),
        }
    }

    /// range ::= integer | integer? '..' integer?
    fn range(&mut self) -> Result<Expr> {
        let low = if self.rest().starts_with("..") { None } else { Some(self.integer()?) };
        if let (Some(value), false) = (low, self.eat("..")) {
            return Ok(Expr::Integer(value));
        }
        let high = if matches!(self.peek(), Some(b'-' | b'0'..=b'9')) { Some(self.integer()?) } else { None };
        Ok(Expr::Range(low, high))
    }
}
