//! Shapes and layouts. A dump spells few distinct shapes, so each spelling is parsed once.

use std::fmt::Write;

use irglot_shapes::Dim;
use irglot_syntax::{Diagnostic, Span, run_length};
use smallvec::SmallVec;

use super::interning::Structure;
use super::lexer::{Lexer, Reader};
use super::{Parsed, Parser};
use crate::codes::INVALID_SHAPE;
use crate::module::ShapeId;
use crate::shape::{Array, Layout, ROW_MAJOR};
use crate::text::joined;
use crate::{ElementType, Shape};

fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(INVALID_SHAPE, span, message)
}

/// The array shape that `text` starts with, if it is written without spaces and nothing could extend it.
#[inline]
pub(super) fn compact_spelling(text: &[u8]) -> Option<&[u8]> {
    const LONGEST: usize = 128;
    let text = &text[..text.len().min(LONGEST)];
    let end = run_length(text, |byte| (byte != b']') & (byte != b' '));
    match text[end..] {
        [b']', b'{', ..] => text.get(..=end + run_length(&text[end..], |byte| byte != b'}')),
        [b']', b',' | b')', ..] | [b']', b' ', b'%' | b'a'..=b'z', ..] => Some(&text[..=end]),
        // The end of a signature.
        [b']', b' ', b'{', b'\n', b' ', b' ', b'%' | b'A'..=b'z', ..] => Some(&text[..=end]),
        _ => None,
    }
}

impl Lexer<'_> {
    /// Whether a shape is next, where a name or an opcode could be.
    #[inline]
    pub fn at_shape(mut self) -> bool {
        match self.word() {
            "" => self.cursor.peek() == b'(',
            "b" => self.cursor.peek() == b'(',
            _ => self.peek() == b'[',
        }
    }

    fn at_layout(mut self) -> bool {
        self.eat(b'{') && matches!(self.peek(), b'0'..=b'9' | b':' | b'-')
    }

    /// dim ::= '?' | '<='? integer
    fn dim(&mut self) -> Parsed<Dim> {
        if self.eat(b'?') {
            return Ok(Dim::Unknown);
        }
        let (is_bounded, start) = (self.eat_str("<="), self.start());
        match self.integer()? {
            ..0 => Err(invalid(self.span_from(start), "a dimension cannot be negative")),
            size if is_bounded => Ok(Dim::Bounded(size)),
            size => Ok(Dim::Known(size)),
        }
    }

    /// Reads the default layout, if that is next and spelled as usual.
    fn eat_row_major(&mut self, rank: usize) -> bool {
        ROW_MAJOR.get(rank).is_some_and(|layout| self.cursor.eat_str(layout))
    }

    /// layout ::= '{' integer,* (':' details)? '}'
    fn layout(&mut self, rank: usize) -> Parsed<Layout> {
        let start = self.start();
        self.expect(b'{')?;
        let mut layout = Layout::default();
        while !matches!(self.peek(), b':' | b'}') {
            layout.minor_to_major.push(self.integer()?);
            if !self.eat(b',') {
                break;
            }
        }
        if self.eat(b':') {
            self.layout_details(&mut layout)?;
        }
        self.expect(b'}')?;
        let count = layout.minor_to_major.len();
        if count != rank {
            let message = format!("the layout has length {count}, but the rank is {rank}");
            return Err(invalid(self.span_from(start), message));
        }
        let is_permutation = irglot_shapes::distinct_axes("the layout", &layout.minor_to_major, rank);
        is_permutation.map(|_| layout).map_err(|error| invalid(self.span_from(start), error))
    }

    /// details ::= ('D' '(' word,* ')')? ('T' tile+)? ('L' number)? ('#' type)? ('*' type)?
    ///             ('E' number)? ('S' number)? ('SC' split+)? ('M' number)?
    fn layout_details(&mut self, layout: &mut Layout) -> Parsed<()> {
        let mut details = String::new();
        if self.eat_keyword("D") {
            // XLA reads the level types of sparse arrays, and ignores them.
            self.expect(b'(')?;
            self.cursor.skip_while(|byte| b"DCSH+~, ".contains(&byte));
            self.expect(b')')?;
        }
        if self.eat_keyword("T") {
            while layout.tiles.is_empty() || self.peek() == b'(' {
                let tile =
                    self.list(
                        b"()",
                        |lexer| if lexer.eat(b'*') { Ok(None) } else { lexer.natural(1).map(Some) },
                    )?;
                let sizes = tile.iter().map(|size| size.map_or("*".to_owned(), |size| size.to_string()));
                let _ = write!(
                    details,
                    "{}({})",
                    if layout.tiles.is_empty() { "T" } else { "" },
                    joined(sizes, ",")
                );
                layout.tiles.push(tile);
            }
        }
        layout.tail_alignment = Some(self.layout_number("L", 1, &mut details)?).filter(|&count| count > 1);
        for sign in ["#", "*"] {
            if self.eat_str(sign) {
                self.expect(b'(')?;
                let before = *self;
                let index_type = ElementType::from_name(self.word()).filter(|element| element.is_integer());
                let _ = write!(
                    details,
                    "{sign}({})",
                    index_type.ok_or_else(|| before.expected("an integer type"))?
                );
                self.expect(b')')?;
            }
        }
        layout.element_bits = Some(self.layout_number("E", 0, &mut details)?).filter(|&bits| bits > 0);
        layout.memory_space = self.layout_number("S", 0, &mut details)?;
        if self.eat_keyword("SC") {
            details.push_str("SC");
            while self.eat(b'(') {
                let _ = write!(details, "({}", self.natural(0)?);
                let _ = write!(details, ":{})", joined(self.integers(b":)")?, ","));
            }
        }
        self.layout_number("M", 0, &mut details)?;
        layout.details = details;
        Ok(())
    }

    /// number ::= '(' integer ')'
    fn layout_number(&mut self, letter: &str, usual: i64, details: &mut String) -> Parsed<i64> {
        if !self.eat_keyword(letter) {
            return Ok(usual);
        }
        self.expect(b'(')?;
        let number = self.natural(usual)?;
        if number != usual {
            let _ = write!(details, "{letter}({number})");
        }
        self.expect(b')').map(|()| number)
    }

    fn natural(&mut self, least: i64) -> Parsed<i64> {
        let (start, number) = (self.start(), self.integer()?);
        let too_small = || invalid(self.span_from(start), format!("this number must be at least {least}"));
        Some(number).filter(|&number| number >= least).ok_or_else(too_small)
    }
}

impl<'s> Parser<'s, '_> {
    /// shape ::= array | '(' shape,* ')' | 'b' '(' array ')'
    #[inline]
    pub(super) fn shape(&mut self) -> Parsed<ShapeId> {
        self.known_shape().map_or_else(|| self.new_shape(), Ok)
    }

    /// Reads a shape if one is next that was spelled so before.
    #[inline]
    pub(super) fn known_shape(&mut self) -> Option<ShapeId> {
        self.lexer.peek();
        let spelling = compact_spelling(self.lexer.cursor.rest())?;
        let id = self.spelled_shapes.get(spelling)?;
        self.lexer.cursor.advance(spelling.len());
        Some(id)
    }

    pub(super) fn new_shape(&mut self) -> Parsed<ShapeId> {
        if self.lexer.peek() == b'(' {
            return self.tuple_shape();
        }
        let spelling = compact_spelling(self.lexer.cursor.rest());
        let start = self.lexer.cursor.offset();
        let id = self.array_shape(Lexer::at_layout)?;
        let span = self.lexer.span_from(start);
        if spelling.is_some_and(|spelling| spelling.len() == span.len()) {
            self.spelled_shapes.insert(span, id);
        }
        Ok(id)
    }

    pub(super) fn shape_value(&mut self) -> Parsed<Shape> {
        self.shape().map(|id| self.module.shape(id).clone())
    }

    fn tuple_shape(&mut self) -> Parsed<ShapeId> {
        let mut members = SmallVec::new();
        self.nested(|parser| parser.each(b"()", |parser| parser.shape().map(|id| members.push(id))))?;
        Ok(self.intern(Structure::Tuple(members)))
    }

    /// A shape that a literal follows, whose braces are no layout unless more braces come after them.
    pub(super) fn shape_before_literal(&mut self) -> Parsed<Shape> {
        if self.lexer.peek() == b'(' {
            return self.shape_value();
        }
        let id = self.array_shape(|mut lexer| {
            let is_of_scalar = lexer.cursor.at("{:");
            lexer.at_layout() && lexer.braced().is_ok() && (is_of_scalar || lexer.peek() == b'{')
        })?;
        Ok(self.module.shape(id).clone())
    }

    /// array ::= type '[' dim,* ']' (layout | 'sparse' '{' integer '}')?
    fn array_shape(&mut self, at_layout: fn(Lexer<'s>) -> bool) -> Parsed<ShapeId> {
        let (before, start) = (self.lexer, self.lexer.start());
        let structure = match self.lexer.word() {
            "b" if self.lexer.eat(b'(') => {
                let contents = self.nested(Self::shape)?;
                self.lexer.expect(b')')?;
                if self.module.shape(contents).as_array().is_none() {
                    return Err(invalid(self.lexer.span_from(start), "a buffer must hold an array"));
                }
                Structure::Buffer(contents)
            }
            word @ ("token" | "opaque") => {
                self.lexer.expect(b'[')?;
                self.lexer.expect(b']')?;
                if word == "token" { Structure::Token } else { Structure::Opaque }
            }
            word => {
                let names = ElementType::ALL.iter().map(|element| element.name());
                let unknown = || before.expected("a shape").with_suggestion(word, names);
                let array =
                    self.array(ElementType::from_name(word).ok_or_else(unknown)?, start, at_layout)?;
                return Ok(self.intern_array(array));
            }
        };
        Ok(self.intern(structure))
    }

    fn array(
        &mut self,
        element: ElementType,
        start: usize,
        at_layout: fn(Lexer<'s>) -> bool,
    ) -> Parsed<Array> {
        let dims = self.lexer.list(b"[]", Lexer::dim)?;
        if irglot_shapes::element_count(&dims).is_err() {
            return Err(invalid(self.lexer.span_from(start), "the number of elements needs over 64 bits"));
        }
        let layout = if self.lexer.cursor.eat_str("sparse{") {
            let most = self.lexer.natural(0)?;
            self.lexer.expect(b'}')?;
            self.obsolete(self.lexer.span_from(start), "a sparse layout")?;
            Some(Layout { sparse: Some(most), ..Layout::default() })
        } else {
            if self.lexer.cursor.at("dense{") {
                self.lexer.cursor.advance("dense".len());
                self.old_syntax(self.lexer.span_from(start), "`dense` before a layout")?;
            }
            let has_layout = at_layout(self.lexer) && !self.lexer.eat_row_major(dims.len());
            has_layout.then(|| self.lexer.layout(dims.len())).transpose()?
        };
        Ok(Array::new(element, dims, layout))
    }
}
