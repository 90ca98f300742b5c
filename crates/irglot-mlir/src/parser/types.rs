//! Builtin types other than the shaped ones, and lists of types.

use irglot_ir::{Context, Signedness, Type};
use irglot_syntax::{Diagnostic, FloatFormat, Span};

use super::Parser;
use crate::lexical::continues_bare_id;
use crate::{Result, codes};

const WIDEST_INTEGER: u32 = (1 << 24) - 1;

const KEYWORDS: [&str; 7] = ["tensor", "memref", "vector", "complex", "tuple", "index", "none"];

pub(super) fn type_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(codes::INVALID_TYPE, span, message)
}

/// integer-type ::= (`i` | `si` | `ui`) digit+
fn split_integer_type(word: &str) -> Option<(Signedness, &str)> {
    let (signedness, digits) = match word.as_bytes() {
        [b'i', ..] => (Signedness::Signless, &word[1..]),
        [b's', b'i', ..] => (Signedness::Signed, &word[2..]),
        [b'u', b'i', ..] => (Signedness::Unsigned, &word[2..]),
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((signedness, digits))
}

/// The length of one of the commonest scalar types, and the type, if `text` starts with one.
#[inline(always)]
pub(super) fn usual_scalar_type<'c>(context: &'c Context, text: &[u8]) -> Option<(usize, Type<'c>)> {
    let text = text.first_chunk::<6>()?;
    let (len, ty) = match text {
        [b'f', b'3', b'2', ..] => (3, context.float_type(FloatFormat::F32)),
        [b'f', b'1', b'6', ..] => (3, context.float_type(FloatFormat::F16)),
        [b'f', b'6', b'4', ..] => (3, context.float_type(FloatFormat::F64)),
        [b'b', b'f', b'1', b'6', ..] => (4, context.float_type(FloatFormat::BF16)),
        [b'i', b'3', b'2', ..] => (3, context.integer_type(32)),
        [b'i', b'6', b'4', ..] => (3, context.integer_type(64)),
        [b'i', b'n', b'd', b'e', b'x', _] => (5, context.index_type()),
        _ => return None,
    };
    (!continues_bare_id(text[len])).then_some((len, ty))
}

pub(super) fn starts_builtin_type(word: &str) -> bool {
    let is_keyword = matches!(word, "tensor" | "memref" | "vector" | "complex" | "tuple" | "index" | "none");
    is_keyword || split_integer_type(word).is_some() || FloatFormat::from_name(word).is_some()
}

impl<'c> Parser<'c> {
    /// Whether a type is next.
    pub fn at_type(&self) -> bool {
        matches!(self.peek(), b'(' | b'!') || self.peek_keyword().is_some_and(starts_builtin_type)
    }

    /// Reads a type if one is next.
    pub fn optional_type(&mut self) -> Result<Option<Type<'c>>> {
        self.at_type().then(|| self.ty()).transpose()
    }

    /// type ::= function-type | builtin-type | dialect-type | `!` alias
    pub fn ty(&mut self) -> Result<Type<'c>> {
        self.usual_scalar_type().map_or_else(|| self.type_by_shortcut(), Ok)
    }

    /// Reads one of the types that a third of all are, which is quicker than to look it up.
    #[inline]
    fn usual_scalar_type(&mut self) -> Option<Type<'c>> {
        let (len, ty) = usual_scalar_type(self.context, self.cursor.rest())?;
        self.take(len);
        Some(ty)
    }

    #[inline(never)]
    pub(super) fn new_type(&mut self) -> Result<Type<'c>> {
        self.nested(if self.peek() == b'(' { Self::function_type } else { Self::non_function_type })
    }

    fn non_function_type(&mut self) -> Result<Type<'c>> {
        if self.peek() == b'!' {
            return self.dialect_type();
        }
        let start = self.offset();
        let word = self
            .peek_keyword()
            .filter(|word| starts_builtin_type(word))
            .ok_or_else(|| self.expected_type())?;
        let span = self.take(word.len());
        let context = self.context;
        match word {
            "tensor" => self.tensor_type(start),
            "memref" => self.memref_type(start),
            "vector" => self.vector_type(start),
            "complex" => self.complex_type(start),
            "tuple" => Ok(context.tuple_type(self.list("<", ">", Self::ty)?)),
            "index" => Ok(context.index_type()),
            "none" => Ok(context.none_type()),
            _ => match (FloatFormat::from_name(word), split_integer_type(word)) {
                (Some(format), _) => Ok(context.float_type(format)),
                (_, Some((signedness, digits))) if let Ok(width @ ..=WIDEST_INTEGER) = digits.parse() => {
                    Ok(context.integer_type_with(width, signedness))
                }
                _ => Err(type_error(span, format!("an integer type has at most {WIDEST_INTEGER} bits"))),
            },
        }
    }

    #[cold]
    fn expected_type(&self) -> Diagnostic {
        let floats = FloatFormat::ALL.iter().map(|format| format.name());
        let word = self.peek_keyword().unwrap_or_default();
        self.expected("a type").with_suggestion(word, KEYWORDS.into_iter().chain(floats))
    }

    /// complex-type ::= `complex` `<` type `>`
    fn complex_type(&mut self, start: usize) -> Result<Type<'c>> {
        let part = self.enclosed("<", ">", Self::ty)?;
        if !(part.is_integer() || part.is_float() || self.excuses(part)) {
            let message =
                format!("a complex number has integer or float parts, not `{}`", self.show_type(part));
            return Err(type_error(self.span_from(start), message));
        }
        Ok(self.context.complex_type(part))
    }

    /// Whether the type is unknown, and so may be whatever its place needs.
    pub(super) fn excuses(&self, ty: Type<'_>) -> bool {
        ty.is_unknown() && !self.is_strict()
    }

    /// function-type ::= `(` types? `)` `->` results
    fn function_type(&mut self) -> Result<Type<'c>> {
        let inputs = self.list("(", ")", Self::ty)?;
        Ok(self.context.function_type(inputs, self.arrow_types()?))
    }

    /// Reads a type that must be a function type, and gives its inputs and results.
    pub fn signature(&mut self) -> Result<(Vec<Type<'c>>, Vec<Type<'c>>)> {
        if self.peek() == b'(' {
            return Ok((self.list("(", ")", Self::ty)?, self.arrow_types()?));
        }
        let start = self.offset();
        let (inputs, results) = self
            .ty()?
            .as_function()
            .ok_or_else(|| self.error_from(start, "expected a function type, such as `(i32, i32) -> i32`"))?;
        Ok((inputs.collect(), results.collect()))
    }

    /// types ::= type (`,` type)*
    pub fn types(&mut self) -> Result<Vec<Type<'c>>> {
        self.comma_separated(Self::ty)
    }

    /// `:` type
    pub fn colon_type(&mut self) -> Result<Type<'c>> {
        self.expect(":")?;
        self.ty()
    }

    /// (`:` types)?
    pub fn optional_colon_types(&mut self) -> Result<Vec<Type<'c>>> {
        if self.eat(":") { self.types() } else { Ok(Vec::new()) }
    }

    /// `->` (`(` types? `)` | type)
    pub fn arrow_types(&mut self) -> Result<Vec<Type<'c>>> {
        self.expect("->")?;
        if self.peek() == b'(' { self.list("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// [`arrow_types`](Self::arrow_types) if an arrow is next, else no types.
    pub fn optional_arrow_types(&mut self) -> Result<Vec<Type<'c>>> {
        if self.at("->") { self.arrow_types() } else { Ok(Vec::new()) }
    }
}
