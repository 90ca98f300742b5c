//! Tensor, memref and vector types.

use irglot_ir::{Attr, AttrKind, DYNAMIC, Type, TypeKind};
use irglot_syntax::{Span, counted, limits};
use smallvec::SmallVec;

use super::Parser;
use super::literals::SMALL_DIGITS;
use super::types::{type_error, usual_scalar_type};
use crate::{AttrRole, Result, TypeRole};

type Shape = SmallVec<[i64; 8]>;

/// Adds the leading dimensions of `text` that are written as tools write them: short, and without spaces. Gives
/// their length.
#[inline(always)]
fn plain_dimensions(text: &[u8], shape: &mut Shape) -> usize {
    let (mut end, mut size) = (0, 0);
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'0'..=b'9' if at - end < SMALL_DIGITS => size = size * 10 + i64::from(byte - b'0'),
            b'x' if at > end => {
                shape.push(size);
                (end, size) = (at + 1, 0);
            }
            _ => break,
        }
    }
    end
}

impl<'c> Parser<'c> {
    /// dimension ::= digit+ | `?`
    fn dimension(&mut self) -> Result<i64> {
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        if !self.peek().is_ascii_digit() {
            return Err(self.expected("a dimension"));
        }
        let start = self.offset();
        let digits = self.cursor.take_while(|byte| byte.is_ascii_digit());
        self.end_token();
        digits
            .parse()
            .map_err(|_| type_error(self.span_from(start), "this dimension does not fit in 63 bits"))
    }

    fn at_dimension(&self) -> bool {
        self.peek().is_ascii_digit() || self.peek() == b'?'
    }

    /// Reads the `x` after a dimension, even where it starts a longer word.
    pub fn dimension_separator(&mut self) -> Result {
        self.expect("x")
    }

    /// (dimension `x`)*, as before an element type. `?` is [`DYNAMIC`].
    pub fn leading_dimensions(&mut self) -> Result<Vec<i64>> {
        let mut shape = Shape::new();
        self.leading_dimensions_into(&mut shape).map(|()| shape.into_vec())
    }

    fn leading_dimensions_into(&mut self, shape: &mut Shape) -> Result {
        self.plain_dimensions_into(shape);
        while self.at_dimension() {
            shape.push(self.dimension()?);
            self.dimension_separator()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn plain_dimensions_into(&mut self, shape: &mut Shape) {
        let len = plain_dimensions(self.cursor.rest(), shape);
        if len > 0 {
            self.take(len);
        }
    }

    /// simple-shaped-type ::= (`tensor` | `memref` | `vector`) `<` (digit+ `x`)* usual-scalar `>`
    ///
    /// Reads one at once if it is just the next `len` bytes. Most new types are such.
    #[inline]
    pub(super) fn simple_shaped_type(&mut self, len: usize) -> Option<Type<'c>> {
        let (context, mut shape) = (self.context, Shape::new());
        let (keyword, inside) = self.cursor.rest().split_first_chunk::<7>()?;
        let shape_len = plain_dimensions(inside, &mut shape);
        let (element_len, element) = usual_scalar_type(context, &inside[shape_len..])?;
        if keyword.len() + shape_len + element_len + ">".len() != len || self.depth + 2 > limits::NESTING {
            return None;
        }
        let ty = match keyword {
            b"tensor<" => context.tensor_type(&shape, element),
            b"memref<" => context.memref_type(Some(&shape), element, None, None),
            b"vector<" if !shape.contains(&0) => context.vector_type(&shape, &[], element),
            _ => return None,
        };
        self.take(len);
        Some(ty)
    }

    /// (dimension (`x` dimension)*)?, with no element type after it. `?` is [`DYNAMIC`].
    pub fn dimensions(&mut self) -> Result<Vec<i64>> {
        let mut shape = Vec::new();
        while if shape.is_empty() { self.at_dimension() } else { self.eat("x") } {
            shape.push(self.dimension()?);
        }
        Ok(shape)
    }

    /// shape ::= `*` `x` | (dimension `x`)*
    fn optional_rank<'s>(&mut self, shape: &'s mut Shape) -> Result<Option<&'s [i64]>> {
        if self.eat("*") {
            self.dimension_separator().map(|()| None)
        } else {
            self.leading_dimensions_into(shape).map(|()| Some(&shape[..]))
        }
    }

    fn element_type(
        &mut self,
        container: &str,
        is_legal: impl Fn(&Self, Type<'c>) -> bool,
    ) -> Result<Type<'c>> {
        let start = self.offset();
        let element = self.ty()?;
        let is_scalar = element.is_integer() || element.is_float() || element.is_index();
        if is_scalar || self.excuses(element) || is_legal(self, element) {
            return Ok(element);
        }
        let message = format!("a {container} cannot hold `{}`", self.show_type(element));
        Err(type_error(self.span_from(start), message))
    }

    fn type_has_role(&self, ty: Type<'_>, role: TypeRole) -> bool {
        let dialect = ty.name().and_then(|name| self.registry().dialect_of(name));
        dialect.is_some_and(|dialect| dialect.type_has_role(ty, role))
    }

    pub(super) fn attr_has_role(&self, attr: Attr<'_>, role: AttrRole) -> bool {
        let dialect = attr.name().and_then(|name| self.registry().dialect_of(name));
        dialect.is_some_and(|dialect| dialect.attr_has_role(attr, role))
    }

    /// tensor-type ::= `tensor` `<` shape type (`,` attribute)? `>`
    pub(super) fn tensor_type(&mut self, start: usize) -> Result<Type<'c>> {
        self.expect("<")?;
        let mut sizes = Shape::new();
        let shape = self.optional_rank(&mut sizes)?;
        let element = self.element_type("tensor", |_, element| {
            use TypeKind::{Complex, Dialect, Opaque, Vector};
            matches!(element.kind(), Complex(_) | Vector { .. } | Dialect { .. } | Opaque { .. })
        })?;
        let encoding = if self.eat(",") { self.optional_attr()? } else { None };
        self.expect(">")?;

        let span = self.span_from(start);
        if shape.is_none() && encoding.is_some() {
            return Err(type_error(span, "an unranked tensor has no encoding"));
        }
        let tensor = self.context.tensor_type_with(shape, element, encoding);
        if let Some(encoding) = encoding
            && let Some(dialect) = encoding.name().and_then(|name| self.registry().dialect_of(name))
        {
            dialect.verify_encoding(encoding, tensor).map_err(|message| type_error(span, message))?;
        }
        Ok(tensor)
    }

    /// memref-type ::= `memref` `<` shape type (`,` layout)? (`,` memory-space)? `>`
    pub(super) fn memref_type(&mut self, start: usize) -> Result<Type<'c>> {
        self.expect("<")?;
        let mut sizes = Shape::new();
        let shape = self.optional_rank(&mut sizes)?;
        let element = self.element_type("memref", |parser, element| {
            let is_builtin = element.as_complex().is_some() || element.is_vector() || element.is_memref();
            is_builtin || parser.type_has_role(element, TypeRole::MemRefElement)
        })?;

        let (mut layout, mut memory_space) = (None, None::<Attr<'c>>);
        while self.eat(",") {
            let attr_start = self.offset();
            let attr = self.attr()?;
            let span = self.span_from(attr_start);
            match memory_space {
                // An unknown attribute was taken for the memory space, but another one follows it.
                Some(first) if first.is_unknown() && layout.is_none() && !self.is_strict() => {
                    layout = Some(first)
                }
                Some(_) => return Err(type_error(span, "the memory space comes last in a memref type")),
                None => {}
            }
            if self.is_layout(attr) {
                self.check_layout(attr, shape, span)?;
                layout = Some(attr);
            } else {
                self.check_memory_space(attr, span)?;
                memory_space = Some(attr);
            }
        }
        self.expect(">")?;
        if shape.is_none() && layout.is_some() {
            return Err(type_error(self.span_from(start), "an unranked memref has no layout"));
        }
        Ok(self.context.memref_type(shape, element, layout, memory_space))
    }

    fn is_layout(&self, attr: Attr<'_>) -> bool {
        matches!(attr.kind(), AttrKind::AffineMap(_) | AttrKind::Strided { .. })
            || self.attr_has_role(attr, AttrRole::MemRefLayout)
    }

    fn check_layout(&self, layout: Attr<'_>, shape: Option<&[i64]>, span: Span) -> Result {
        let (count, noun) = match layout.kind() {
            AttrKind::AffineMap(map) => (map.dimension_count(), "dimension"),
            AttrKind::Strided { strides, .. } => (strides.len(), "stride"),
            _ => return Ok(()),
        };
        match shape.map(<[i64]>::len) {
            Some(rank) if rank != count => Err(type_error(
                span,
                format!("the layout has {}, but the memref has rank {rank}", counted(count, noun)),
            )),
            _ => Ok(()),
        }
    }

    fn check_memory_space(&self, space: Attr<'_>, span: Span) -> Result {
        use AttrKind::{Dialect, Dictionary, Integer, Opaque, String};
        match space.kind() {
            Integer { .. } | String { .. } | Dictionary(_) | Dialect { .. } => Ok(()),
            Opaque { .. } if !self.is_strict() => Ok(()),
            _ => Err(type_error(
                span,
                format!("`{}` is neither a layout nor a memory space", self.show_attr(space)),
            )),
        }
    }

    /// vector-type ::= `vector` `<` ((digit+ | `[` digit+ `]`) `x`)* type `>`
    pub(super) fn vector_type(&mut self, start: usize) -> Result<Type<'c>> {
        self.expect("<")?;
        let (mut shape, mut scalable) = (Shape::new(), Vec::new());
        self.plain_dimensions_into(&mut shape);
        while self.at_dimension() || self.at("[") {
            let is_scalable = self.at("[");
            scalable.resize(shape.len(), false);
            self.eat("[");
            shape.push(self.dimension()?);
            // Several scalable dimensions once shared their brackets.
            while is_scalable && self.peek() == b'x' && self.admits_syntax_of(16) {
                self.dimension_separator()?;
                shape.push(self.dimension()?);
            }
            if is_scalable {
                self.expect("]")?;
            }
            scalable.resize(shape.len(), is_scalable);
            self.dimension_separator()?;
        }
        let element =
            self.element_type("vector", |parser, ty| parser.type_has_role(ty, TypeRole::VectorElement))?;
        self.expect(">")?;
        if shape.iter().any(|&size| size <= 0) {
            return Err(type_error(self.span_from(start), "a vector's dimensions are static and at least 1"));
        }
        Ok(self.context.vector_type(&shape, &scalable, element))
    }
}
