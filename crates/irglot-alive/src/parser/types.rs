//! Types.

use irglot_syntax::{Diagnostic, limits};

use super::expression::is_constant_name;
use super::{Parsed, Parser};
use crate::ast::{FloatType, Function, Type};
use crate::codes;
use crate::lexer::TokenKind;

impl Parser<'_, '_> {
    /// A type or a type's name, if one is next.
    pub(super) fn optional_type(&mut self) -> Parsed<Option<Type>> {
        let word = self.token.text;
        let is_name = self.token.kind == TokenKind::Word
            && word.starts_with(|first: char| first.is_ascii_uppercase())
            && !is_constant_name(word)
            && !self.at_call()
            && Function::from_word(word).is_none();
        if is_name {
            return Ok(Some(Type::Named(self.bump().text.into())));
        }
        let is_compound =
            matches!(self.token.kind, TokenKind::VectorPrefix | TokenKind::ArrayPrefix) || self.at("{");
        if is_compound { self.concrete_type().map(Some) } else { self.optional_scalar_type() }
    }

    /// type ::= scalar | '<' count 'x' scalar '>' | '[' count 'x' type ']' | '{' type (',' type)* '}'
    fn concrete_type(&mut self) -> Parsed<Type> {
        match self.token.kind {
            TokenKind::VectorPrefix => {
                let (count, element) = (self.element_count()?, self.scalar_type()?);
                self.expect(">")?;
                Ok(Type::Vector(count, Box::new(element)))
            }
            TokenKind::ArrayPrefix => {
                let (count, element) = (self.element_count()?, self.nested(Self::concrete_type)?);
                self.expect("]")?;
                Ok(Type::Array(count, Box::new(element)))
            }
            _ if self.at("{") => {
                self.bump();
                self.list("}", |parser| parser.nested(Self::concrete_type)).map(Type::Struct)
            }
            _ => self.scalar_type(),
        }
    }

    fn element_count(&mut self) -> Parsed<u32> {
        let prefix = self.bump();
        let digits = prefix.text.trim_matches(|character: char| !character.is_ascii_digit());
        let count = digits.parse().ok().filter(|&count| count > 0);
        let message = || format!("the number of elements must be from 1 to {}", u32::MAX);
        count.ok_or_else(|| Diagnostic::syntax(codes::SYNTAX, prefix.span, message()))
    }

    pub(super) fn scalar_type(&mut self) -> Parsed<Type> {
        self.optional_scalar_type()?.ok_or_else(|| self.expected("a type"))
    }

    /// scalar ::= ('i' digit+ | 'half' | 'bfloat' | 'float' | 'double' | 'fp128' | 'ptr' | '*') '*'*
    fn optional_scalar_type(&mut self) -> Parsed<Option<Type>> {
        let word = self.token.text;
        let digits = word
            .strip_prefix('i')
            .filter(|rest| !rest.is_empty() && rest.bytes().all(|b| b.is_ascii_digit()));
        let mut ty = match (digits.map(str::parse::<usize>), FloatType::from_word(word)) {
            (Some(Ok(0)), _) => {
                return Err(Diagnostic::syntax(
                    codes::SYNTAX,
                    self.token.span,
                    "an integer needs at least one bit",
                ));
            }
            (Some(Ok(width @ ..=limits::ALIVE_WIDTH)), _) => Type::Int(width as u32),
            (Some(_), _) => {
                return Err(limits::exceeded(self.token.span, "bits in an integer", limits::ALIVE_WIDTH));
            }
            (_, Some(format)) => Type::Float(format),
            _ if word == "*" || word == "ptr" => Type::Pointer,
            _ => return Ok(None),
        };
        self.bump();
        while !self.token.starts_line && self.eat("*") {
            ty = Type::Pointer;
        }
        Ok(Some(ty))
    }
}
