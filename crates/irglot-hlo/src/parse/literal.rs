//! Literals. Memory goes only to the elements that are written, whatever the shape says.

use irglot_shapes::Dim;
use irglot_syntax::{Diagnostic, Float, FloatFormat, Span, counted};

use super::lexer::{Lexer, Reader};
use super::{Parsed, Parser, Syntax};
use crate::attribute::Contents;
use crate::codes::INVALID_LITERAL;
use crate::element::Class;
use crate::shape::{Array, Kind};
use crate::text::brief;
use crate::{ElementType, Literal, Shape};

fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(INVALID_LITERAL, span, message)
}

#[derive(Clone, Copy)]
enum Number {
    /// From -2^63 to 2^64 - 1.
    Integer(i128),
    Decimal(f64),
    /// A NaN of the value's sign, with its payload.
    Payload(f64, u64),
}

impl Parser<'_, '_> {
    /// literal ::= shape? ('{...}' | '(' literal,* ')' | rows | element | sparse)
    pub(super) fn literal(&mut self, shape: &Shape) -> Parsed<Literal> {
        if self.lexer.at_literal_shape(shape) {
            let (start, written) = (self.lexer.start(), self.shape_before_literal()?);
            self.old_syntax(self.lexer.span_from(start), "a shape in front of a literal")?;
            if !written.is_compatible(shape) {
                let message =
                    format!("the literal is written as {}, but is {}", written.brief(), shape.brief());
                return Err(invalid(self.lexer.span_from(start), message));
            }
        }
        let (start, mut elision) = (self.lexer.start(), self.lexer);
        let contents = match shape.kind() {
            _ if (shape.members().is_some() || shape.dims().is_some_and(|dims| !dims.is_empty()))
                && elision.eat(b'{')
                && elision.eat_str("...")
                && elision.eat(b'}') =>
            {
                self.lexer = elision;
                Contents::Elided
            }
            Kind::Tuple(members) => self.nested(|parser| parser.members(members))?,
            Kind::Array(array) if !shape.is_unbounded() => self.array_literal(array)?,
            _ => return Err(invalid(Span::at(start), format!("{} cannot have a literal", shape.brief()))),
        };
        Ok(Literal { shape: shape.clone(), contents })
    }

    /// shaped-literal ::= array literal | '(' shaped-literal,* ')'
    pub(super) fn literal_with_shapes(&mut self) -> Parsed<Literal> {
        if self.lexer.peek() != b'(' {
            let shape = self.shape_before_literal()?;
            return self.literal(&shape);
        }
        let members = self.nested(|parser| parser.list(b"()", Self::literal_with_shapes))?;
        let shape = Shape::tuple(members.iter().map(|member| member.shape.clone()));
        Ok(Literal { shape, contents: Contents::Members(members) })
    }

    fn members(&mut self, shapes: &[Shape]) -> Parsed<Contents> {
        self.lexer.expect(b'(')?;
        let mut members = Vec::new();
        for shape in shapes {
            if !members.is_empty() {
                self.lexer.expect(b',')?;
            }
            members.push(self.literal(shape)?);
        }
        self.lexer.expect(b')').map(|()| Contents::Members(members))
    }

    fn array_literal(&mut self, array: &Array) -> Parsed<Contents> {
        let mut elements = Elements {
            element: array.element,
            is_2018: self.syntax == Syntax::Of2018,
            has_negative_zero: self.module.is_of_protobuf,
            bytes: Vec::new(),
        };
        if array.layout.as_ref().is_some_and(|layout| layout.sparse.is_some()) {
            let coordinates = self.lexer.list(b"{}", |lexer| elements.sparse_entry(lexer, &array.dims))?;
            return Ok(Contents::Sparse(coordinates, elements.bytes));
        }
        let count = irglot_shapes::element_count(&array.dims).ok().flatten();
        let is_bare = self.lexer.peek() != b'{' && !array.element.is_complex() && count != Some(0);
        elements.rows(&mut self.lexer, if is_bare { &[] } else { &array.dims })?;
        Ok(if is_bare && count != Some(1) {
            Contents::First(elements.bytes)
        } else {
            Contents::Elements(elements.bytes.into())
        })
    }
}

/// The elements of one array, as they are read.
struct Elements {
    element: ElementType,
    is_2018: bool,
    /// XLA prints a negative zero as `-0`, but reads that as the integer.
    has_negative_zero: bool,
    bytes: Vec<u8>,
}

impl Elements {
    /// rows ::= '{' (rows | element | ',')* '}'
    fn rows(&mut self, lexer: &mut Lexer<'_>, dims: &[Dim]) -> Parsed<()> {
        let Some((size, inner)) = dims.split_first() else { return self.element(lexer) };
        let (start, size) = (lexer.start(), size.size().unwrap_or(0));
        lexer.expect(b'{')?;
        let mut count = 0;
        loop {
            while lexer.eat(b',') {}
            if lexer.eat(b'}') {
                break;
            }
            if inner.is_empty() {
                self.element(lexer)
            } else {
                lexer.nested(|lexer| self.rows(lexer, inner))
            }?;
            count += 1;
        }
        if count as i64 != size {
            let found = counted(count, if inner.is_empty() { "element" } else { "row" });
            return Err(invalid(
                lexer.span_from(start),
                format!("this has {found}, but the shape needs {size}"),
            ));
        }
        Ok(())
    }

    /// sparse ::= '{' (('[' integer,* ']' | integer) ':' element),* '}'
    fn sparse_entry(&mut self, lexer: &mut Lexer<'_>, dims: &[Dim]) -> Parsed<Vec<i64>> {
        let start = lexer.start();
        let at = if lexer.peek() == b'[' { lexer.integers(b"[]")? } else { vec![lexer.integer()?] };
        if at.len() != dims.len() {
            return Err(invalid(lexer.span_from(start), "there must be one coordinate for each dimension"));
        }
        lexer.expect(b':')?;
        self.element(lexer).map(|()| at)
    }

    /// element ::= 'true' | 'false' | number | '(' number ',' number ')'
    fn element(&mut self, lexer: &mut Lexer<'_>) -> Parsed<()> {
        let Class::Complex(part) = self.element.class() else {
            return self.real(lexer, self.element.class());
        };
        for punctuation in *b"(," {
            lexer.expect(punctuation)?;
            self.real(lexer, Class::Float(part))?;
        }
        lexer.expect(b')')
    }

    fn real(&mut self, lexer: &mut Lexer<'_>, class: Class) -> Parsed<()> {
        let start = lexer.start();
        if class == Class::Pred && matches!(lexer.peek(), b't' | b'f') {
            self.bytes.push(lexer.boolean()?.into());
            return Ok(());
        }
        let number = lexer.number()?;
        let bits = match (class, number) {
            (Class::Float(format), Number::Integer(0))
                if self.has_negative_zero && lexer.cursor.text_from(start) == "-0" =>
            {
                self.float_bits(format, Number::Decimal(-0.0))
            }
            (Class::Float(format), _) => self.float_bits(format, number),
            (_, Number::Integer(value)) => self.integer_bits(class, value),
            _ => None,
        };
        let Some(bits) = bits else {
            let message =
                format!("`{}` is not a value of {}", brief(lexer.cursor.text_from(start)), self.element);
            return Err(invalid(lexer.span_from(start), message));
        };
        self.bytes
            .extend_from_slice(&bits.to_le_bytes()[..self.element.real_part().bits().div_ceil(8) as usize]);
        Ok(())
    }

    fn integer_bits(&self, class: Class, value: i128) -> Option<u64> {
        let fits = match class {
            _ if self.is_2018 && value > i64::MAX.into() => false,
            // XLA takes either reading of 64 bits for both types.
            Class::Signed(64) | Class::Unsigned(64) => true,
            Class::Signed(width) => (-1 << (width - 1)..1 << (width - 1)).contains(&value),
            Class::Unsigned(width) => (0..1 << width).contains(&value),
            _ => return Some((value != 0).into()),
        };
        fits.then_some(value as u64 & u64::MAX >> (64 - self.element.bits()))
    }

    fn float_bits(&self, format: FloatFormat, number: Number) -> Option<u64> {
        let value = match number {
            Number::Integer(value) => value as f64,
            Number::Decimal(value) | Number::Payload(value, _) => value,
        };
        let rounded = Float::from_f64(format, value);
        let bits = rounded.bits() as u64;
        if let Number::Payload(_, payload) = number {
            let mantissa = (1 << (format.precision() - 1)) - 1;
            return (format.has_infinity() && (1..=mantissa).contains(&payload))
                .then_some(bits & !mantissa | payload);
        }
        if value.is_nan() && !format.has_nan() {
            // XLA's conversion gives the zero of the opposite sign.
            return Some(u64::from(value.is_sign_positive()) << (format.width() - 1));
        }
        let overflows =
            !rounded.is_finite() || (self.is_2018 && format == FloatFormat::F16 && value.abs() > 65504.0);
        let lacks_sign = !format.has_sign() && value <= 0.0;
        (!value.is_finite() || !(overflows || lacks_sign)).then_some(bits)
    }
}

impl Lexer<'_> {
    /// Whether the shape that 2018 wrote in front of a literal is next.
    fn at_literal_shape(mut self, shape: &Shape) -> bool {
        if shape.leaf_count() == 0 && self.eat_str("()") {
            return self.peek() == b'(';
        }
        // A tuple's literal may start with the shape of its first member, so look at what follows.
        let is_tuple = shape.members().is_some();
        while is_tuple && self.eat(b'(') {}
        let is_array = ElementType::from_name(self.word()).is_some() && self.cursor.peek() == b'[';
        if !is_tuple || !is_array {
            return is_array;
        }
        self.cursor.skip_while(|byte| byte != b']');
        self.cursor.advance(1);
        if self.cursor.peek() == b'{' && self.braced().is_err() {
            return false;
        }
        matches!(self.peek(), b',' | b')')
    }

    /// number ::= '-'? ([0-9]+ ('.' [0-9]*)? exponent? | 'inf' | 'nan' ('(0x' hex ')')?) | '-.' [0-9]+ exponent?
    fn number(&mut self) -> Parsed<Number> {
        let (start, before) = (self.start(), *self);
        let sign = if self.cursor.eat(b'-') { -1.0 } else { 1.0 };
        if self.cursor.eat_str("inf") {
            return Ok(Number::Decimal(f64::INFINITY.copysign(sign)));
        }
        if self.cursor.eat_str("nan(0x") {
            let digits = self.cursor.take_while(|byte| byte.is_ascii_hexdigit());
            let payload = u64::from_str_radix(digits, 16).unwrap_or(0);
            return self.expect(b')').map(|()| Number::Payload(f64::NAN.copysign(sign), payload));
        }
        if self.cursor.eat_str("nan") {
            return Ok(Number::Decimal(f64::NAN.copysign(sign)));
        }
        if !(self.cursor.peek().is_ascii_digit() || (sign < 0.0 && self.cursor.peek() == b'.')) {
            return Err(before.expected("a number"));
        }
        self.cursor.skip_while(|byte| byte.is_ascii_digit());
        let digits_end = self.cursor.offset();
        if self.cursor.eat(b'.') {
            self.cursor.skip_while(|byte| byte.is_ascii_digit());
        }
        if self.cursor.eat(b'e') || self.cursor.eat(b'E') {
            let _has_sign = self.cursor.eat(b'+') || self.cursor.eat(b'-');
            self.cursor.skip_while(|byte| byte.is_ascii_digit());
        }
        let text = self.cursor.text_from(start);
        let number = if self.cursor.offset() == digits_end {
            let fits = |value: &i128| (i64::MIN.into()..=u64::MAX.into()).contains(value);
            text.parse().ok().filter(fits).map(Number::Integer)
        } else {
            text.parse().ok().filter(|value: &f64| value.is_finite()).map(Number::Decimal)
        };
        number.ok_or_else(|| {
            invalid(self.span_from(start), format!("`{}` is not a number of 64 bits", brief(text)))
        })
    }

    pub fn double(&mut self) -> Parsed<f64> {
        Ok(match self.number()? {
            Number::Integer(value) => value as f64,
            Number::Decimal(value) | Number::Payload(value, _) => value,
        })
    }
}
