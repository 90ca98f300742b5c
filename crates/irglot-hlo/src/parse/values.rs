//! The values of attributes.

use std::fmt::Write;
use std::sync::Arc;

use irglot_shapes::{Dim, Padding, SliceRange, WindowDim};
use irglot_syntax::{Diagnostic, Excerpt, Span};

use super::attributes::twice;
use super::lexer::{Lexer, Reader};
use super::{Parsed, Parser};
use crate::codes::{INVALID_ATTRIBUTE, UNKNOWN_ATTRIBUTE};
use crate::grammar::Kind;
use crate::text::{brief, general, joined};
use crate::{Alias, Attribute, DimensionLabels, Metadata, Origin, Window};

pub(super) fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(INVALID_ATTRIBUTE, span, message)
}

pub(super) fn unknown_key(owner: &str, (name, span): (&str, Span), known: &[&str]) -> Diagnostic {
    let error =
        Diagnostic::syntax(UNKNOWN_ATTRIBUTE, span, format!("{owner} has no attribute `{}`", brief(name)));
    error.with_suggestion(name, known.iter().copied())
}

impl Parser<'_, '_> {
    pub(super) fn value(&mut self, kind: Kind) -> Parsed<Attribute> {
        let lexer = &mut self.lexer;
        Ok(match kind {
            Kind::Bool => Attribute::Bool(lexer.boolean()?),
            Kind::Bools => Attribute::Bools(match lexer.peek() {
                b'{' => lexer.list(b"{}", Lexer::boolean)?,
                _ => vec![lexer.boolean()?],
            }),
            Kind::Integer => Attribute::Integer(lexer.integer()?),
            Kind::Integers => Attribute::Integers(lexer.integers(b"{}")?),
            Kind::IntegerLists => Attribute::IntegerLists(lexer.list(b"{}", |lexer| lexer.integers(b"{}"))?),
            Kind::Sizes => Attribute::Sizes(lexer.sizes()?),
            Kind::Float => Attribute::Float(f64::from(lexer.double()? as f32)),
            Kind::Double => Attribute::Float(lexer.double()?),
            Kind::String => Attribute::String(lexer.string()?),
            Kind::Word(words) => Attribute::Word(lexer.one_of(words, str::eq_ignore_ascii_case)?),
            Kind::ExactWord(words) => Attribute::Word(lexer.one_of(words, str::eq)?),
            Kind::Words(words) => {
                Attribute::Words(lexer.list(b"{}", |lexer| lexer.one_of(words, str::eq_ignore_ascii_case))?)
            }
            Kind::Computation | Kind::Computations => self.callees(matches!(kind, Kind::Computations))?,
            Kind::Instructions => self.instruction_names()?,
            Kind::Shape => Attribute::Shape(self.shape_value()?),
            Kind::Shapes => Attribute::Shapes(self.list(b"{}", Self::shape_value)?),
            Kind::Signature => self.signature()?,
            Kind::Literal => Attribute::Literal(Box::new(self.literal_with_shapes()?)),
            Kind::Window => Attribute::Window(lexer.window()?),
            Kind::Labels => Attribute::DimensionLabels(Box::new(lexer.dimension_labels()?)),
            Kind::Padding => Attribute::Padding(lexer.padding(true)?),
            Kind::Slice => Attribute::Slice(lexer.list(b"{}", Lexer::slice_range)?),
            Kind::Sharding => Attribute::Sharding(Arc::new(self.sharding()?)),
            Kind::ReplicaGroups => Attribute::ReplicaGroups(Box::new(lexer.replica_groups()?)),
            Kind::Aliasing => Attribute::Aliasing(lexer.list(b"{}", |lexer| lexer.alias(false))?),
            Kind::ParameterAliasing => {
                let mut aliases = lexer.list(b"{}", |lexer| lexer.alias(true))?;
                aliases.sort_by(|a, b| a.output.cmp(&b.output));
                Attribute::Aliasing(aliases)
            }
            Kind::Donors => lexer.donors()?,
            Kind::Strings => Attribute::strings(lexer.list(b"{}", Lexer::frontend_attribute)?),
            Kind::Config => match lexer.peek() {
                b'{' => {
                    let (source, json) = (self.module.source(), lexer.braced()?);
                    // Between braces, XLA takes a byte that is no UTF-8 as it is, and no escape.
                    match source.saved_bytes(json) {
                        saved if saved.len() != json.len() && str::from_utf8(saved).is_err() => {
                            Attribute::Config(saved.into())
                        }
                        _ => Attribute::Json(Excerpt::new(source, json)),
                    }
                }
                _ => Attribute::Config(lexer.string()?),
            },
            Kind::Statistics => Attribute::Text(lexer.statistics()?),
            Kind::Origin => Attribute::Origin(lexer.origin()?),
            Kind::RecoveryTable => Attribute::Text(self.recovery_table()?),
            Kind::DebugAttributes => Attribute::Text(self.debug_attributes()?),
            Kind::Fields(fields, separator) => Attribute::Fields(self.fields(fields)?, separator),
        })
    }

    /// callees ::= callee | '{' callee,* '}'
    fn callees(&mut self, is_list: bool) -> Parsed<Attribute> {
        let start = self.lexer.start();
        let callees = match is_list {
            true => self
                .list(b"{}", Self::callee)?
                .into_iter()
                .collect::<Option<_>>()
                .map(Attribute::Computations),
            false => self.callee()?.map(Attribute::Computation),
        };
        Ok(callees.unwrap_or_else(|| Attribute::Undefined(self.lexer.cursor.text_from(start).to_owned())))
    }

    /// names ::= '{' name (',' name)* '}'
    fn instruction_names(&mut self) -> Parsed<Attribute> {
        let start = self.lexer.start();
        let mut ids = self.list(b"{}", |parser| {
            let (name, span) = parser.lexer.name("an instruction's name")?;
            parser.find(name).ok_or_else(|| parser.undefined(name, span))
        })?;
        if ids.is_empty() {
            return Err(invalid(self.lexer.span_from(start), "this list needs at least one instruction"));
        }
        let mut seen = foldhash::HashSet::default();
        ids.retain(|&id| seen.insert(id));
        Ok(Attribute::Instructions(ids))
    }

    /// signature ::= '{' '(' shape,* ')' '->' shape '}'
    fn signature(&mut self) -> Parsed<Attribute> {
        self.lexer.expect(b'{')?;
        if self.lexer.peek() != b'(' {
            return Err(self.lexer.expected("`(`"));
        }
        let parameters = self.shape_value()?;
        self.lexer.expect_str("->")?;
        let result = self.shape_value()?;
        self.lexer.expect(b'}').map(|()| Attribute::Signature(parameters, result))
    }
}

impl<'s> Lexer<'s> {
    pub fn one_of(
        &mut self,
        words: &'static [&'static str],
        equal: fn(&str, &str) -> bool,
    ) -> Parsed<&'static str> {
        let before = *self;
        let written = self.word();
        words.iter().copied().find(|word| equal(word, written)).ok_or_else(|| {
            let choices = joined(words.iter().map(|word| format!("`{word}`")), ", ");
            before
                .expected(format_args!("one of {}", brief(choices)))
                .with_suggestion(written, words.iter().copied())
        })
    }

    /// metadata ::= '{' (','? key (string | integer | integers))* '}'
    #[inline]
    pub fn metadata(&mut self) -> Parsed<Metadata<'s>> {
        let (mut metadata, mut seen) = (Metadata::default(), 0u16);
        self.expect(b'{')?;
        while !self.eat(b'}') {
            self.eat(b',');
            let (name, span) = self.key()?;
            let Some(field) = Metadata::FIELDS.iter().position(|field| *field == name) else {
                return Err(unknown_key("`metadata`", (name, span), &Metadata::FIELDS));
            };
            if seen >> field & 1 == 1 {
                return Err(twice(name, span));
            }
            seen |= 1 << field;
            if Metadata::is_integer(field) {
                let too_large = |_| invalid(span, "the value needs over 32 bits");
                metadata.integers[field] = self.integer()?.try_into().map_err(too_large)?;
            } else if field == Metadata::PROFILE_TYPE {
                metadata.profile_type = self.integers(b"{}")?;
            } else {
                metadata.strings[field] = self.raw_string()?;
            }
        }
        Ok(metadata)
    }

    /// window ::= '{' ('pad=' padding | key sizes)* '}'
    fn window(&mut self) -> Parsed<Window> {
        const KEYS: [&str; 6] = ["size", "stride", "lhs_dilate", "rhs_dilate", "rhs_reversal", "pad"];
        let (mut lists, mut padding) = ([const { Vec::new() }; 5], Vec::new());
        let mut lengths = Vec::new();
        self.expect(b'{')?;
        while !self.eat(b'}') {
            let (name, span) = self.key()?;
            let index = KEYS
                .iter()
                .position(|key| *key == name)
                .ok_or_else(|| unknown_key("a window", (name, span), &KEYS))?;
            if lengths.iter().any(|(earlier, _, _)| *earlier == name) {
                return Err(twice(name, span));
            }
            match lists.get_mut(index) {
                Some(list) => *list = self.sizes()?,
                None => padding = self.padding(false)?,
            }
            lengths.push((name, span, lists.get(index).map_or(padding.len(), Vec::len)));
        }
        let [sizes, strides, base_dilations, window_dilations, reversals] = lists;
        if let Some((name, span, length)) = lengths.into_iter().find(|(_, _, length)| *length != sizes.len())
        {
            return Err(invalid(
                span,
                format!("`{name}` has length {length}, but `size` has length {}", sizes.len()),
            ));
        }
        let dim = |(index, &size): (usize, &i64)| WindowDim {
            size: Dim::Known(size),
            stride: strides.get(index).copied().unwrap_or(1),
            padding_low: padding.get(index).map_or(0, |padding| padding.low),
            padding_high: padding.get(index).map_or(0, |padding| padding.high),
            base_dilation: base_dilations.get(index).copied().unwrap_or(1),
            window_dilation: window_dilations.get(index).copied().unwrap_or(1),
        };
        let reversed = (0..sizes.len()).map(|index| reversals.get(index) == Some(&1)).collect();
        Ok(Window { dims: sizes.iter().enumerate().map(dim).collect(), reversed })
    }

    /// padding ::= integer '_' integer ('_' integer)? ('x' padding)?
    fn padding(&mut self, allows_interior: bool) -> Parsed<Vec<Padding>> {
        let mut dims = Vec::new();
        while dims.is_empty() || self.cursor.eat(b'x') {
            let (start, low) = (self.start(), self.integer()?);
            self.expect(b'_')?;
            let high = self.integer()?;
            let interior = self.cursor.eat(b'_').then(|| self.integer()).transpose()?;
            if interior.is_some() && !allows_interior {
                return Err(invalid(self.span_from(start), "a window's padding is only `low_high`"));
            }
            dims.push(Padding { low, high, interior: interior.unwrap_or(0) });
        }
        Ok(dims)
    }

    /// labels ::= [0-9bf?]+ '_' [0-9io?]+ '->' [0-9bf?]+
    fn dimension_labels(&mut self) -> Parsed<DimensionLabels> {
        let start = self.start();
        let mut parts = [""; 3];
        for (part, separator) in parts.iter_mut().zip(["_", "->", ""]) {
            *part = self.cursor.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'?');
            if part.is_empty() || !self.cursor.eat_str(separator) {
                self.cursor.seek(start);
                return Err(self.expected("dimension labels such as `b01f_01io->b01f`"));
            }
        }
        DimensionLabels::new(parts[0], parts[1], parts[2])
            .map_err(|message| invalid(self.span_from(start), message))
    }

    /// range ::= '[' integer ':' integer (':' integer)? ']'
    fn slice_range(&mut self) -> Parsed<SliceRange> {
        self.expect(b'[')?;
        let start = self.integer()?;
        self.expect(b':')?;
        let limit = self.integer()?;
        let stride = if self.eat(b':') { self.integer()? } else { 1 };
        self.expect(b']').map(|()| SliceRange { start, limit, stride })
    }

    /// alias ::= integers ':' '(' integer ',' integers (',' ('may-alias' | 'must-alias'))? ')'
    fn alias(&mut self, is_in_header: bool) -> Parsed<Alias> {
        let output = self.integers(b"{}")?;
        self.expect(b':')?;
        let (input, input_path) = self.numbered_path()?;
        let has_kind = is_in_header && self.eat(b',');
        let is_must = has_kind && self.one_of(&["may-alias", "must-alias"], str::eq)? == "must-alias";
        self.expect(b')')?;
        Ok(Alias { output, input, input_path, is_required: is_in_header.then_some(is_must) })
    }

    fn numbered_path(&mut self) -> Parsed<(i64, Vec<i64>)> {
        self.expect(b'(')?;
        let number = self.integer()?;
        self.expect(b',')?;
        Ok((number, self.integers(b"{}")?))
    }

    /// donors ::= '{' ('(' integer ',' integers ')'),* '}'
    fn donors(&mut self) -> Parsed<Attribute> {
        let mut donors = self.list(b"{}", |lexer| {
            lexer.numbered_path().and_then(|donor| lexer.expect(b')').map(|()| donor))
        })?;
        donors.sort();
        donors.dedup();
        Ok(Attribute::Donors(donors))
    }

    /// frontend-attribute ::= key (string | braced)
    fn frontend_attribute(&mut self) -> Parsed<(String, Vec<u8>)> {
        let (key, _) = self.key()?;
        let value = match self.peek() {
            b'{' => self.braced().map(|span| self.cursor.slice(span).into())?,
            _ => self.string()?,
        };
        Ok((key.to_owned(), value))
    }

    /// statistics ::= '{' 'visualizing_index=' integer (',' key number)* '}'
    fn statistics(&mut self) -> Parsed<String> {
        self.expect(b'{')?;
        self.expect_str("visualizing_index=")?;
        let mut text = format!("{{visualizing_index={}", self.integer()?);
        while self.eat(b',') {
            let _ = write!(text, ",{}={}", self.key()?.0, general(self.double()?, 6));
        }
        self.expect(b'}').map(|()| text + "}")
    }

    /// origin ::= '{' (origin-value (',' '[' string,* ']')? | '[' 'synthetic_call' ']') '}'
    fn origin(&mut self) -> Parsed<Origin> {
        self.expect(b'{')?;
        let origin = if self.eat_str("[synthetic_call]") {
            Origin::Called(Box::new(Origin::Tuple(Vec::new())), vec![Vec::new()])
        } else {
            let value = self.origin_value()?;
            if self.eat(b',') {
                Origin::Called(Box::new(value), self.list(b"[]", Self::string)?)
            } else {
                value
            }
        };
        self.expect(b'}').map(|()| origin)
    }

    /// origin-value ::= '{' (string integers?)? '}' | '(' origin-value,* ')'
    pub fn origin_value(&mut self) -> Parsed<Origin> {
        if self.peek() == b'(' {
            return self.nested(|lexer| lexer.list(b"()", Self::origin_value)).map(Origin::Tuple);
        }
        self.expect(b'{')?;
        if self.eat(b'}') {
            return Ok(Origin::Unknown);
        }
        let name = self.string()?;
        let path = if self.peek() == b'{' { self.integers(b"{}")? } else { Vec::new() };
        self.expect(b'}').map(|()| Origin::Array(name, path))
    }
}
