//! Attributes and affine maps.

use irglot_ir::{AffineMap, Attr};
use irglot_syntax::Span;
use irglot_syntax::{Diagnostic, counted};

use super::Reader;
use crate::parser::NamedAttrs;
use crate::parser::attributes::attr_error;
use crate::{Result, codes};

impl<'c> Reader<'_, 'c> {
    /// dictionary ::= `{` (word `:` attribute (`,` word `:` attribute)*)? `}`
    pub(super) fn dictionary(&mut self, attrs: &mut NamedAttrs<'c>) -> Result {
        let mut seen = foldhash::HashSet::default();
        let entry = |reader: &mut Self| {
            let name =
                reader.parser.peek_keyword().filter(|name| !name.starts_with('_') && !name.contains('.'));
            let name = name.ok_or_else(|| reader.parser.expected("an attribute's name"))?;
            let span = reader.parser.take(name.len());
            reader.parser.expect(":")?;
            let value = reader.attribute()?;
            if seen.insert(name) {
                attrs.push(name, value);
            } else {
                reader.defer(
                    span,
                    format!("today an op has only one attribute called `{name}`; the first is kept"),
                );
            }
            Ok(())
        };
        self.list("{", "}", entry).map(drop)
    }

    /// attribute ::= `true` | `false` | `-`? integer | string | `[` (attribute (`,` attribute)*)? `]` | map
    pub(super) fn attribute(&mut self) -> Result<Attr<'c>> {
        let (context, start) = (self.parser.context, self.parser.offset());
        if let Some(value) = self.parser.optional_bool() {
            return Ok(context.bool_attr(value));
        }
        Ok(match self.parser.peek() {
            b'0'..=b'9' => context.i64_attr(self.integer("an integer", i64::MAX as u64)? as i64),
            b'-' if self.parser.eat("-") => match self.integer("an integer", i64::MIN.unsigned_abs())? {
                0 => return Err(self.parser.error_from(start, "zero takes no minus sign")),
                magnitude => context.i64_attr((magnitude as i64).wrapping_neg()),
            },
            b'"' => {
                // These strings had no escapes, so a byte that is no UTF-8 comes from the file.
                let inside = Span::new(start + 1, start + 1 + self.string()?.len());
                context.string_attr(self.parser.source.saved_bytes(inside))
            }
            b'[' => context.array_attr(self.nested(|reader| reader.list("[", "]", Self::attribute))?),
            b'(' | b'#' => context.affine_map_attr(self.map()?),
            _ => return Err(self.parser.expected("an attribute")),
        })
    }

    /// map-definition ::= `#` suffix-id `=` inline-map
    pub(super) fn map_definition(&mut self) -> Result {
        let span = self.parser.sigil_name(b'#', "a map's name")?;
        let name = self.parser.text(span);
        if let Some(&(_, first)) = self.maps.get(name) {
            let error = Diagnostic::syntax(codes::REDEFINED, span, format!("`{name}` is defined twice"));
            return Err(error.with_note(first, "first defined here"));
        }
        let map = self.parser.expect("=").and_then(|()| self.inline_map());
        self.maps.insert(name, (map.as_ref().ok().cloned(), span));
        map.map(drop)
    }

    /// map ::= `#` suffix-id | inline-map
    pub(super) fn map(&mut self) -> Result<AffineMap> {
        if self.parser.peek() != b'#' {
            return self.inline_map();
        }
        let span = self.parser.sigil_name(b'#', "a map's name")?;
        let name = self.parser.text(span);
        match self.maps.get(name) {
            Some((map, _)) => map.clone().ok_or_else(|| self.parser.follow_on_error(span)),
            None => {
                Err(Diagnostic::syntax(codes::UNDEFINED, span, format!("the map `{name}` is not defined"))
                    .with_suggestion(name, self.maps.keys().copied()))
            }
        }
    }

    /// inline-map ::= inputs `->` `(` expressions `)` (`size` `(` expressions `)`)?
    fn inline_map(&mut self) -> Result<AffineMap> {
        let parser = &mut *self.parser;
        let mut inputs = parser.affine_inputs()?;
        parser.expect("->")?;
        let mut expressions = |parser: &mut crate::Parser<'c>| {
            parser
                .enclosed("(", ")", |parser| parser.comma_separated(|parser| parser.affine_sum(&mut inputs)))
        };
        let results = expressions(parser)?;

        let start = parser.offset();
        if parser.eat_keyword("size") {
            let sizes = expressions(parser)?;
            let span = parser.span_from(start);
            if sizes.len() != results.len() {
                let message = format!(
                    "the map has {}, but {}",
                    counted(results.len(), "result"),
                    counted(sizes.len(), "size")
                );
                return Err(attr_error(span, message));
            }
            if !sizes.iter().all(|size| size.is_symbolic()) {
                return Err(attr_error(span, "a size cannot depend on a dimension"));
            }
            self.warn(span, "today's maps have no range sizes, so these are left out");
        }
        Ok(inputs.into_map(results))
    }
}
