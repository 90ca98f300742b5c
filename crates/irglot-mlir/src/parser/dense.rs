//! Constants of shaped types. Their type follows their values, so these are read twice: first for
//! their shape, then as numbers of the type.

use irglot_ir::{Attr, AttrKind, Elements, Type};
use irglot_syntax::{Excerpt, Integer, Source, Span, limits, run_length};

use super::Parser;
use super::attributes::attr_error;
use super::literals::literal_error;
use super::tokens::Checkpoint;
use crate::{Release, Result};

/// Fewer hex digits than this are decoded at once.
const SMALLEST_KEPT_HEX: usize = 1024;

/// What the first reading learns.
struct Literal {
    start: Checkpoint,
    span: Span,
    form: Form,
}

enum Form {
    Empty,
    /// One value for all elements.
    Single,
    /// `"0x…"` with valid digits: the bytes, or else one string for all elements.
    Hex(Span),
    Nested(Vec<i64>),
}

/// How many hex digits stand between `start` and a quote, if they are pairs and there is nothing else.
fn hex_string_len(source: &Source, start: usize) -> Option<usize> {
    // Weights are far larger than a cache, so only the piece that ends them is read twice.
    const PIECE: usize = 2 << 10;
    let mut at = start;
    loop {
        let rest = &source.text().as_bytes()[at..];
        if !rest.first_chunk::<PIECE>().is_some_and(const_hex::check_raw) {
            let len = at - start + run_length(rest, |byte| byte.is_ascii_hexdigit());
            return Some(len).filter(|len| len % 2 == 0 && source.text()[start + len..].starts_with('"'));
        }
        at = source.skip_known_hex(at + PIECE);
    }
}

impl<'c> Parser<'c> {
    /// dense ::= `dense` `<` literal? `>` `:` type
    pub(super) fn dense(&mut self, start: usize, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        let literal = self.enclosed("<", ">", Self::literal)?;
        let type_start = self.offset();
        let ty = ty.map_or_else(|| self.colon_type(), Ok)?;
        let tensor = ty.name().and_then(|name| self.registry().dialect_of(name)?.as_tensor(ty));
        self.check_constant_type(tensor.unwrap_or(ty), type_start)?;
        if let Some(tensor) = tensor {
            let value = self.typed_literal(&literal, tensor, self.span_from(start))?;
            return Ok(self.context.intern_attr(AttrKind::Retyped { ty: ty.id(), value: value.id() }));
        }
        if self.excuses(ty) {
            // Only the type's dialect knows its shape and its elements.
            let dialect = self.context.name_id("");
            let body = format!("dense<{}>", self.text(literal.span)).into();
            return Ok(self.context.intern_attr(AttrKind::Opaque { dialect, body, ty: Some(ty.id()) }));
        }
        self.typed_literal(&literal, ty, self.span_from(start))
    }

    /// dense-resource ::= `dense_resource` `<` (bare-id | string) `>` `:` type
    pub(super) fn dense_resource(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        let key = self.enclosed("<", ">", Self::keyword_or_string)?;
        let ty = self.shaped_type_after_colon(ty)?;
        Ok(self.context.intern_attr(AttrKind::Resource { ty: ty.id(), key: self.context.name_id(&key) }))
    }

    /// sparse ::= `sparse` `<` (literal `,` literal)? `>` `:` type
    pub(super) fn sparse(&mut self, start: usize, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        self.expect("<")?;
        let indices = self.literal()?;
        if !matches!(indices.form, Form::Empty) {
            self.expect(",")?;
        }
        let values = self.literal()?;
        self.expect(">")?;
        let ty = self.constant_type(ty)?;
        let (context, span) = (self.context, self.span_from(start));

        let shape = ty.shape().unwrap_or_default();
        let indices_shape = match &indices.form {
            Form::Nested(written) if *written == [0] && self.release() == Release::OLDEST => {
                vec![0, shape.len() as i64]
            }
            Form::Nested(shape) => shape.clone(),
            form => vec![i64::from(!matches!(form, Form::Empty)), shape.len() as i64],
        };
        let values_shape = match &values.form {
            Form::Nested(shape) => shape.clone(),
            _ => indices_shape[..1].to_vec(),
        };
        let lists_positions =
            indices_shape[1..] == [shape.len() as i64] || (shape.len(), indices_shape.len()) == (1, 1);
        if !lists_positions || values_shape != indices_shape[..1] {
            return Err(attr_error(span, "a sparse constant needs one position of full rank for each value"));
        }
        let indices = self.typed_literal(
            &indices,
            context.tensor_type(&indices_shape, context.integer_type(64)),
            span,
        )?;
        let values =
            self.typed_literal(&values, context.tensor_type(&values_shape, ty.element_or_self()), span)?;
        let positions = indices.as_dense().and_then(|dense| dense.to_i64s()).unwrap_or_default();
        if positions.iter().zip(shape.iter().cycle()).any(|(position, &size)| !(0..size).contains(position)) {
            return Err(attr_error(span, format!("a position lies outside `{}`", self.show_type(ty))));
        }
        Ok(context.intern_attr(AttrKind::Sparse { ty: ty.id(), indices: indices.id(), values: values.id() }))
    }

    pub(super) fn shaped_type_after_colon(&mut self, known: Option<Type<'c>>) -> Result<Type<'c>> {
        let start = self.offset();
        let ty = known.map_or_else(|| self.colon_type(), Ok)?;
        self.check_shaped(ty, start).map(|()| ty)
    }

    fn check_shaped(&mut self, ty: Type<'c>, start: usize) -> Result {
        if !ty.is_shaped() && !self.excuses(ty) {
            let message =
                format!("a constant needs a tensor, vector or memref type, not `{}`", self.show_type(ty));
            return Err(literal_error(self.span_from(start), message));
        }
        Ok(())
    }

    fn constant_type(&mut self, known: Option<Type<'c>>) -> Result<Type<'c>> {
        let start = self.offset();
        let ty = known.map_or_else(|| self.colon_type(), Ok)?;
        self.check_constant_type(ty, start).map(|()| ty)
    }

    fn check_constant_type(&mut self, ty: Type<'c>, start: usize) -> Result {
        self.check_shaped(ty, start)?;
        if !ty.has_static_shape() && !self.excuses(ty) {
            return Err(literal_error(self.span_from(start), "a constant needs a static shape"));
        }
        Ok(())
    }

    /// literal ::= element | `[` (literal (`,` literal)*)? `]`
    fn literal(&mut self) -> Result<Literal> {
        let (start, offset) = (self.checkpoint(), self.offset());
        let form = if self.at(">") {
            Form::Empty
        } else if let Some(digits) = self.optional_hex_string() {
            Form::Hex(digits)
        } else if self.at("[") {
            let mut shape = self.nested_shape()?;
            shape.reverse();
            Form::Nested(shape)
        } else {
            self.skip_element()?;
            Form::Single
        };
        Ok(Literal { start, span: self.span_from(offset), form })
    }

    /// Reads `"0x…"` if that is next with whole bytes of valid digits, and gives the digits.
    pub(super) fn optional_hex_string(&mut self) -> Option<Span> {
        let start = self.cursor.at("\"0x").then(|| self.offset() + 3)?;
        let string = self.take(hex_string_len(self.source, start)? + 4);
        Some(Span::new(string.start() + 3, string.end() - 1))
    }

    /// The shape of a literal, innermost dimension first.
    fn nested_shape(&mut self) -> Result<Vec<i64>> {
        if !self.at("[") {
            return self.skip_element().map(|()| Vec::new());
        }
        let mut inner: Option<Vec<i64>> = None;
        let item = |parser: &mut Self| {
            let start = parser.offset();
            let shape = parser.nested_shape()?;
            match &inner {
                Some(first) if *first != shape => {
                    return Err(literal_error(
                        parser.span_from(start),
                        "this has another shape than the items before it",
                    ));
                }
                Some(_) => {}
                None => inner = Some(shape),
            }
            Ok(())
        };
        let count = self.nested(|parser| parser.list("[", "]", item))?.len();
        let mut shape = inner.unwrap_or_default();
        shape.push(count as i64);
        Ok(shape)
    }

    /// element ::= scalar | `(` scalar `,` scalar `)`, where scalar ::= number | `true` | `false` | string
    fn skip_element(&mut self) -> Result {
        let scalar = |parser: &mut Self| match parser.peek() {
            b'"' => parser.string_bytes().map(drop),
            b't' | b'f' if parser.optional_bool().is_some() => Ok(()),
            _ => parser.number("a number, `true`, `false` or a string").map(drop),
        };
        if !self.eat("(") {
            return scalar(self);
        }
        scalar(self)?;
        self.expect(",")?;
        scalar(self)?;
        self.expect(")")
    }

    fn typed_literal(&mut self, literal: &Literal, ty: Type<'c>, span: Span) -> Result<Attr<'c>> {
        let shape = ty.shape().unwrap_or_default();
        let is_numeric = ty.element_or_self().storage_bytes().is_some();
        let elements = match &literal.form {
            Form::Empty if ty.element_count() != Some(0) => {
                return Err(literal_error(span, format!("`{}` needs values", self.show_type(ty))));
            }
            Form::Nested(written)
                if written != shape
                    && !(*written == [0]
                        && shape.first() == Some(&0)
                        && self.release() == Release::OLDEST) =>
            {
                let message = format!("the values have shape {written:?}, but the type has {shape:?}");
                return Err(literal_error(span, message));
            }
            Form::Hex(digits) if is_numeric => self.hex_elements(*digits, ty, span)?,
            _ => {
                let after = self.checkpoint();
                self.rewind(literal.start);
                let elements = self.listed_elements(literal.span, ty.element_or_self())?;
                self.rewind(after);
                elements
            }
        };
        Ok(self.context.dense_attr(ty, elements))
    }

    fn hex_elements(&self, digits: Span, ty: Type<'c>, span: Span) -> Result<Elements> {
        let element = ty.element_or_self();
        let (count, size) =
            (ty.element_count().unwrap_or(u64::MAX), element.storage_bytes().unwrap_or(1) as u64);
        let written = digits.len() as u64 / 2;
        let decoded = || const_hex::decode(self.text(digits)).unwrap_or_default();
        if element.bit_width() == Some(1) {
            // Booleans are packed, eight to a byte.
            match decoded().as_slice() {
                &[all @ (0 | 0xFF)] => return Ok(Elements::Splat(Box::new([all & 1]))),
                packed if written == count.div_ceil(8) => {
                    return Ok(Elements::Bytes(
                        (0..count as usize).map(|bit| packed[bit / 8] >> (bit % 8) & 1).collect(),
                    ));
                }
                // After LLVM 22, each has a byte.
                bytes if written == count && self.release() > Release::TODAY => {
                    return Ok(Elements::Bytes(bytes.iter().map(|byte| byte & 1).collect()));
                }
                _ => {}
            }
        } else if written == size || Some(written) == count.checked_mul(size) {
            let is_small = digits.len() < SMALLEST_KEPT_HEX;
            return Ok(if is_small {
                Elements::Bytes(decoded().into())
            } else {
                Elements::Hex(Excerpt::new(self.source, digits))
            });
        }
        Err(literal_error(span, format!("{written} bytes are not the size of `{}`", self.show_type(ty))))
    }

    /// Reads the values in `span`, whose brackets were already checked.
    fn listed_elements(&mut self, span: Span, element: Type<'c>) -> Result<Elements> {
        let (mut bytes, mut strings) = (Vec::new(), Vec::new());
        let part = element.as_complex().unwrap_or(element);
        while self.offset() < span.end() {
            if matches!(self.peek(), b'[' | b']' | b',') {
                self.take(1);
                continue;
            }
            let Some(size) = part.storage_bytes() else {
                strings.push(self.string_bytes()?.into());
                continue;
            };
            if bytes.len() + size > limits::CONSTANT_GROWTH * span.len() + (4 << 20) {
                return Err(limits::exceeded(
                    span,
                    "bytes for each byte of a constant's text",
                    limits::CONSTANT_GROWTH,
                ));
            }
            if part == element {
                self.scalar(part, size, &mut bytes)?;
            } else {
                self.enclosed("(", ",", |parser| parser.scalar(part, size, &mut bytes))?;
                self.scalar(part, size, &mut bytes)?;
                self.expect(")")?;
            }
        }
        Ok(if strings.is_empty() { Elements::Bytes(bytes.into()) } else { Elements::Strings(strings.into()) })
    }

    /// Reads one number of an integer, index or float type, and appends it as `size` bytes.
    pub(super) fn scalar(&mut self, ty: Type<'c>, size: usize, bytes: &mut Vec<u8>) -> Result {
        if self.peek() == b'"' {
            let error =
                literal_error(self.token_span(), format!("expected a value of `{}`", self.show_type(ty)));
            return Err(
                error.with_help("a string gives all the bytes, as `0x` and an even number of hex digits")
            );
        }
        if let Some(format) = ty.as_float() {
            bytes.extend_from_slice(&self.float(format)?.bits().to_le_bytes()[..size]);
            return Ok(());
        }
        let start = self.offset();
        let value = match self.optional_bool() {
            Some(value) if ty.bit_width() == Some(1) => Integer::from(i64::from(value)),
            Some(_) => return Err(literal_error(self.span_from(start), "only `i1` has `true` and `false`")),
            None => self.number("an integer")?.to_integer_of(self, ty)?,
        };
        // Spare bits are zero in a constant, so that its bytes match those that MLIR writes in hex.
        let (width, signed) = ty.integer_range().unwrap_or((64, true));
        let has_spare_bits = width % 8 != 0;
        value.wrapped(width, signed && !has_spare_bits).write_le_bytes(size, bytes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_hex_string_is_checked_to_its_end() {
        let digits = "aB".repeat(1 << 15);
        let len = |end: &str| {
            let text = format!("x{digits}{end}");
            let [read, made] =
                [Source::from_bytes("t", text.clone().into()).unwrap(), Source::new("t", text)];
            assert_eq!(hex_string_len(&read, 1), hex_string_len(&made, 1));
            hex_string_len(&read, 1)
        };
        assert_eq!([len("\"0"), len("00\"")], [Some(1 << 16), Some((1 << 16) + 2)]);
        assert_eq!([len(""), len("0\""), len("0g\""), len(&format!("0g{digits}\""))], [None; 4]);
    }
}
