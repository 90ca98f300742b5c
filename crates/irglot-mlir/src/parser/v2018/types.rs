//! Types.

use irglot_ir::{AffineExpr, AffineMap, Attr, DYNAMIC, Type, TypeKind};
use irglot_syntax::{FloatFormat, Span, counted, limits};

use super::Reader;
use super::tokens::integer_type_digits;
use crate::Result;
use crate::parser::types::type_error;

const WIDEST_INTEGER: u32 = 4096;

impl<'c> Reader<'_, 'c> {
    /// type ::= element-type | tensor-type | memref-type | `(` types? `)` `->` type-list
    pub(super) fn ty(&mut self) -> Result<Type<'c>> {
        let start = self.parser.offset();
        if self.parser.at("(") {
            let (inputs, results) = self.nested(Self::signature)?;
            Ok(self.parser.context.function_type(inputs, results))
        } else if self.parser.eat_keyword("tensor") {
            self.tensor_type()
        } else if self.parser.eat_keyword("memref") {
            self.memref_type(start)
        } else {
            self.element_type()
        }
    }

    pub(super) fn signature(&mut self) -> Result<(Vec<Type<'c>>, Vec<Type<'c>>)> {
        let inputs = self.list("(", ")", Self::ty)?;
        self.parser.expect("->")?;
        Ok((inputs, self.type_list()?))
    }

    /// type-list ::= `(` types? `)` | type
    pub(super) fn type_list(&mut self) -> Result<Vec<Type<'c>>> {
        if self.parser.at("(") { self.list("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// primitive-type ::= `f16` | `bf16` | `f32` | `f64` | `i` digit+ | `affineint` | `tf_control`
    fn primitive_type(&mut self) -> Result<Type<'c>> {
        let (context, span) = (self.parser.context, self.parser.token_span());
        let word = self.parser.peek_keyword().unwrap_or_default();
        let ty = match (word, FloatFormat::from_name(word), integer_type_digits(word)) {
            ("affineint", ..) => context.index_type(),
            ("tf_control", ..) => context.intern_type(TypeKind::Opaque {
                dialect: context.name_id("tf_type"),
                body: "control".into(),
            }),
            ("f16" | "bf16" | "f32" | "f64", Some(format), _) => context.float_type(format),
            (_, _, Some(digits)) => match digits.parse() {
                Ok(width @ 1..=WIDEST_INTEGER) if !digits.starts_with('0') => context.integer_type(width),
                _ => return Err(type_error(span, format!("an integer type has 1 to {WIDEST_INTEGER} bits"))),
            },
            ("index", ..) => {
                return Err(self.parser.expected("a type").with_help("`index` was `affineint` in 2018"));
            }
            _ => return Err(self.parser.expected("a type")),
        };
        self.parser.take(word.len());
        Ok(ty)
    }

    /// element-type ::= primitive-type | `vector` `<` (integer `x`)+ primitive-type `>`
    fn element_type(&mut self) -> Result<Type<'c>> {
        let start = self.parser.offset();
        if !self.parser.eat_keyword("vector") {
            return self.primitive_type();
        }
        self.parser.expect("<")?;
        let mut shape = Vec::new();
        while shape.is_empty() || self.parser.peek().is_ascii_digit() {
            shape.push(self.integer("a vector's dimension", u32::MAX.into())? as i64);
            self.parser.dimension_separator()?;
        }
        let element = self.primitive_type()?;
        self.parser.expect(">")?;
        if shape.contains(&0) || element.is_unknown() {
            self.defer(
                self.parser.span_from(start),
                "today a vector holds at least one number, and nothing else",
            );
        }
        Ok(self.parser.context.vector_type(&shape, &[], element))
    }

    /// dimensions ::= ((`?` | integer) `x`)*
    fn dimensions(&mut self) -> Result<Vec<i64>> {
        let mut shape = Vec::new();
        while self.parser.peek().is_ascii_digit() || (self.parser.at("?") && !self.parser.at("??")) {
            shape.push(if self.parser.eat("?") {
                DYNAMIC
            } else {
                self.integer("a dimension", i32::MAX as u64)? as i64
            });
            self.parser.dimension_separator()?;
        }
        Ok(shape)
    }

    /// tensor-type ::= `tensor` `<` (`??` | dimensions) element-type `>`
    fn tensor_type(&mut self) -> Result<Type<'c>> {
        self.parser.expect("<")?;
        let shape = if self.parser.eat("??") { None } else { Some(self.dimensions()?) };
        let element = self.element_type()?;
        self.parser.expect(">")?;
        Ok(self.parser.context.tensor_type_with(shape.as_deref(), element, None))
    }

    /// memref-type ::= `memref` `<` dimensions element-type (`,` map)* (`,` integer)? `>`
    fn memref_type(&mut self, start: usize) -> Result<Type<'c>> {
        let context = self.parser.context;
        self.parser.expect("<")?;
        let (shape, element) = (self.dimensions()?, self.element_type()?);
        let (mut maps, mut memory_space) = (Vec::new(), None);
        while memory_space.is_none() && self.parser.eat(",") {
            if self.parser.peek().is_ascii_digit() {
                memory_space =
                    Some(context.i64_attr(self.integer("a memory space", u32::MAX.into())? as i64));
            } else {
                maps.push(self.map()?);
            }
        }
        self.parser.expect(">")?;
        let span = self.parser.span_from(start);
        if element.is_unknown() {
            self.defer(span, "today a memref cannot hold a control dependence");
        }
        let layout = self.layout(maps, shape.len(), span)?;
        Ok(context.memref_type(Some(&shape), element, layout, memory_space))
    }

    /// Today a layout is one map, so a list of them is composed, first to last.
    fn layout(&mut self, maps: Vec<AffineMap>, rank: usize, span: Span) -> Result<Option<Attr<'c>>> {
        let context = self.parser.context;
        let mut layout = AffineMap::identity(rank);
        for map in &maps {
            if map.dimension_count() != layout.results().len() {
                let (takes, gets) = (counted(map.dimension_count(), "dimension"), layout.results().len());
                self.defer(
                    span,
                    format!(
                        "today a layout must fit its memref, but a map here takes {takes} and gets {gets}"
                    ),
                );
                let maps = maps.into_iter().map(|map| context.affine_map_attr(map));
                return Ok(Some(context.array_attr(maps)));
            }
            // Each composition can square the size of the expressions.
            let size = |map: &AffineMap| {
                map.results().iter().map(|expr| expr.walk().take(limits::NESTING).count()).max()
            };
            if size(&layout).unwrap_or(0) * size(map).unwrap_or(0) > limits::NESTING && !layout.is_identity()
            {
                return Err(limits::exceeded(span, "parts in a composed layout", limits::NESTING));
            }
            let symbol_count = layout.symbol_count() + map.symbol_count();
            let symbols: Vec<AffineExpr> =
                (layout.symbol_count()..symbol_count).map(AffineExpr::symbol).collect();
            let results = map.results().iter().map(|expr| expr.substituted(layout.results(), &symbols));
            layout = AffineMap::new(rank, symbol_count, results);
        }
        Ok(Some(context.affine_map_attr(layout)))
    }
}
