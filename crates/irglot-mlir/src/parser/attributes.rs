//! Builtin attributes, other than constants of shaped types, affine ones and locations.

use foldhash::HashMap;
use irglot_ir::{Attr, AttrKind, DYNAMIC, NameId, Type};
use irglot_syntax::{Diagnostic, FloatFormat, Span};
use smallvec::{SmallVec, smallvec};

use super::literals::{Notation, Number, literal_error};
use super::{NamedAttrs, Parser};
use crate::{Result, codes};

const KEYWORDS: [&str; 12] = [
    "affine_map",
    "affine_set",
    "array",
    "dense",
    "dense_resource",
    "distinct",
    "false",
    "loc",
    "sparse",
    "strided",
    "true",
    "unit",
];

pub(super) fn attr_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(codes::INVALID_ATTRIBUTE, span, message)
}

/// The names in one dictionary, each with where it is written.
#[derive(Default)]
struct SeenNames {
    /// Most dictionaries have so few that to scan them is quicker than to hash.
    first: SmallVec<[(NameId, Span); 16]>,
    later: Option<HashMap<NameId, Span>>,
}

impl SeenNames {
    /// Gives where the name was seen before.
    fn insert(&mut self, name: NameId, span: Span) -> Option<Span> {
        if let Some(&(_, before)) = self.first.iter().find(|(seen, _)| *seen == name) {
            return Some(before);
        }
        if self.first.len() == self.first.inline_size() {
            return self.later.get_or_insert_default().insert(name, span);
        }
        self.first.push((name, span));
        None
    }
}

impl<'c> Parser<'c> {
    /// Whether an attribute is next, where it could also be absent. As in MLIR, `array`,
    /// `distinct` and `strided` do not count.
    pub fn at_attr(&self) -> bool {
        let is_keyword = |word| KEYWORDS.contains(&word) && !matches!(word, "array" | "distinct" | "strided");
        matches!(self.peek(), b'@' | b'#' | b'"' | b'[')
            || self.at("{")
            || self.at_number()
            || self.peek_keyword().is_some_and(is_keyword)
            || self.at_type()
    }

    /// Reads an attribute if one is next.
    pub fn optional_attr(&mut self) -> Result<Option<Attr<'c>>> {
        self.at_attr().then(|| self.attr()).transpose()
    }

    /// Reads any attribute, with its `: type` if it has one.
    pub fn attr(&mut self) -> Result<Attr<'c>> {
        self.attr_of_type(None)
    }

    /// Reads any attribute. Given `ty`, a literal has that type and no `: type` follows it.
    pub fn attr_of_type(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        match self.optional_defined_alias() {
            Some((attr, _)) => Ok(attr),
            None => self.nested(|parser| parser.any_attr(ty)),
        }
    }

    fn any_attr(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        match self.peek() {
            b'"' => self.string_attr(ty),
            b'@' => self.symbol_ref(),
            b'#' => self.dialect_attr(ty),
            b'l' if self.eat_frequent_keyword("loc") => {
                self.expect("(")?;
                let location = self.location()?;
                self.expect(")").map(|()| location)
            }
            b'd' if self.eat_frequent_keyword("distinct") => self.distinct(ty),
            b's' if self.eat_keyword("strided") => self.strided(),
            _ if self.at_number() => self.number_attr(ty),
            _ => self.other_attr(ty),
        }
    }

    #[inline(never)]
    fn other_attr(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        let context = self.context;
        match self.peek() {
            b'[' => {
                let mut items = SmallVec::<[Attr<'c>; 8]>::new();
                self.list("[", "]", |parser| parser.attr().map(|item| items.push(item)))?;
                return Ok(context.array_attr(items.iter().copied()));
            }
            b'{' => return Ok(self.attr_dict()?.to_attr()),
            b'd' if self.at_keyword("dense") => {
                let keyword = self.take("dense".len());
                return self.dense(keyword.start(), ty);
            }
            _ if self.at_type() => return Ok(context.type_attr(self.ty()?)),
            _ if self.at_keyword("opaque") && self.admits_syntax_of(15) => {
                return self.opaque_elements(ty);
            }
            _ if self.at_keyword("offset") && self.admits_syntax_of(15) => {
                return self.old_strided_layout();
            }
            _ => {}
        }
        let start = self.offset();
        let Some(index) = self.optional_keyword_of(&KEYWORDS) else {
            let word = self.peek_keyword().unwrap_or_default();
            return Err(self.expected("an attribute").with_suggestion(word, KEYWORDS));
        };
        match KEYWORDS[index] {
            "affine_map" => Ok(context.affine_map_attr(self.enclosed("<", ">", Self::affine_map)?)),
            "affine_set" => Ok(context.integer_set_attr(self.enclosed("<", ">", Self::integer_set)?)),
            "array" => self.dense_array(),
            "dense_resource" => self.dense_resource(ty),
            "sparse" => self.sparse(start, ty),
            "unit" => Ok(context.unit_attr()),
            word => Ok(context.bool_attr(word == "true")),
        }
    }

    /// (`:` type)?, unless the type is already known.
    pub(super) fn trailing_type(&mut self, known: Option<Type<'c>>) -> Result<Option<Type<'c>>> {
        if known.is_none() && self.eat(":") { self.ty().map(Some) } else { Ok(known) }
    }

    /// string-attribute ::= string (`:` type)?
    fn string_attr(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        let bytes = self.string_bytes()?;
        Ok(match self.trailing_type(ty)?.filter(|&ty| ty != self.context.none_type()) {
            Some(ty) => self.context.intern_attr(AttrKind::String { bytes: bytes.into(), ty: Some(ty.id()) }),
            None => self.context.string_attr(bytes),
        })
    }

    /// number-attribute ::= number (`:` type)?
    fn number_attr(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        let number = self.number("a number")?;
        let ty = self.trailing_type(ty)?.unwrap_or_else(|| match number.notation {
            Notation::Float => self.context.float_type(FloatFormat::F64),
            _ => self.context.integer_type(64),
        });
        self.typed_number(number, ty)
    }

    fn typed_number(&self, number: Number<'_>, ty: Type<'c>) -> Result<Attr<'c>> {
        let context = self.context;
        if let Some(format) = ty.as_float() {
            return Ok(context.float_attr(number.to_float(format)?));
        }
        if ty.integer_range().is_some() {
            return Ok(context.integer_attr(number.to_integer_of(self, ty)?, ty));
        }
        if !self.excuses(ty) {
            return Err(literal_error(
                number.span,
                format!("a number cannot have type `{}`", self.show_type(ty)),
            ));
        }
        Ok(context.intern_attr(match number.notation {
            Notation::Float => AttrKind::Float { value: number.to_float(FloatFormat::F64)?, ty: ty.id() },
            _ => AttrKind::Integer { value: number.to_integer()?, ty: ty.id() },
        }))
    }

    /// symbol-ref ::= symbol-name (`::` symbol-name)*
    pub fn symbol_ref(&mut self) -> Result<Attr<'c>> {
        let mut path: SmallVec<[_; 4]> = smallvec![self.context.name_id(&self.symbol_name()?)];
        while self.eat("::") {
            path.push(self.context.name_id(&self.symbol_name()?));
        }
        Ok(self.context.intern_attr(AttrKind::SymbolRef(path[..].into())))
    }

    /// dictionary ::= `{` (entry (`,` entry)*)? `}`, where entry ::= (bare-id | string) (`=` attribute)?
    pub fn attr_dict(&mut self) -> Result<NamedAttrs<'c>> {
        let mut attrs = NamedAttrs::new(self.context);
        self.attr_dict_by_shortcut(&mut attrs)?;
        Ok(attrs)
    }

    /// Adds the entries of a dictionary to `attrs`, if one is next.
    #[inline]
    pub fn optional_attr_dict(&mut self, attrs: &mut NamedAttrs<'c>) -> Result {
        if self.at("{") { self.attr_dict_by_shortcut(attrs) } else { Ok(()) }
    }

    /// (`attributes` dictionary)?
    pub fn optional_attr_dict_with_keyword(&mut self, attrs: &mut NamedAttrs<'c>) -> Result {
        if self.eat_keyword("attributes") { self.attr_dict_by_shortcut(attrs) } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn new_attr_dict(&mut self, attrs: &mut NamedAttrs<'c>) -> Result {
        let mut seen = SeenNames::default();
        let entry = |parser: &mut Self| {
            let start = parser.offset();
            let name =
                parser.optional_keyword_or_string()?.ok_or_else(|| parser.expected("an attribute's name"))?;
            let (id, span) = (parser.context.name_id(&name), parser.span_from(start));
            if name.is_empty() {
                return Err(parser.error(span, "an attribute's name cannot be empty"));
            }
            if let Some(first) = seen.insert(id, span) {
                let error =
                    Diagnostic::syntax(codes::REDEFINED, span, format!("the key `{name}` is given twice"));
                return Err(error.with_note(first, "first given here"));
            }
            let value = if parser.eat("=") { parser.attr()? } else { parser.context.unit_attr() };
            attrs.push_id(id, value);
            Ok(())
        };
        self.list("{", "}", entry).map(drop)
    }

    /// strided ::= `strided` `<` `[` (stride (`,` stride)*)? `]` (`,` `offset` `:` stride)? `>`
    fn strided(&mut self) -> Result<Attr<'c>> {
        self.expect("<")?;
        let strides = self.list("[", "]", Self::stride)?.into();
        let mut offset = 0;
        if self.eat(",") {
            self.expect_keyword("offset")?;
            self.expect(":")?;
            offset = self.stride()?;
        }
        self.expect(">")?;
        Ok(self.context.intern_attr(AttrKind::Strided { strides, offset }))
    }

    /// stride ::= integer | `?`
    pub(super) fn stride(&mut self) -> Result<i64> {
        match self.optional_integer()? {
            Some(stride) => Ok(stride),
            None if self.eat("?") => Ok(DYNAMIC),
            None => Err(self.mistaken("an integer or `?`")),
        }
    }

    /// distinct ::= `distinct` `[` integer `]` `<` attribute? `>`
    #[inline(never)]
    fn distinct(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        let start = self.previous_end - "distinct".len();
        let id = self.enclosed("[", "]", Self::integer_as::<u64>)?.wrapping_add(self.first_distinct_id);
        let value = self.enclosed("<", ">", |parser| {
            if parser.at(">") { Ok(parser.context.unit_attr()) } else { parser.attr_of_type(ty) }
        })?;
        let span = self.span_from(start);
        let (first_value, first) = self.identities.distinct_attrs.first(id, value.id(), span);
        if first_value != value.id() {
            let error = attr_error(span, format!("`distinct[{id}]` stands for another attribute"));
            return Err(error.with_note(first, "first given here"));
        }
        Ok(self.context.intern_attr(AttrKind::Distinct { id, value: value.id() }))
    }

    /// dense-array ::= `array` `<` type (`:` number (`,` number)*)? `>`
    fn dense_array(&mut self) -> Result<Attr<'c>> {
        self.expect("<")?;
        let start = self.offset();
        let element = self.ty()?;
        if !element.bit_width().is_some_and(|width| width == 1 || (width % 8 == 0 && width <= 128)) {
            let message = "an array holds `i1`, or integers or floats of up to 16 whole bytes";
            return Err(attr_error(self.span_from(start), message));
        }
        let mut words = Vec::new();
        if !self.at(">") {
            self.expect(":")?;
            self.comma_separated(|parser| parser.array_element(element, &mut words))?;
        }
        self.expect(">")?;
        Ok(self.context.dense_array_attr_of(element, &words))
    }

    /// A dense array without its type: `[` (number (`,` number)*)? `]`.
    pub fn bracketed_array(&mut self, element: Type<'c>) -> Result<Attr<'c>> {
        let mut words = Vec::new();
        self.list("[", "]", |parser| match element.bit_width() {
            // Unlike `array<i1: …>`, this form takes numbers too.
            Some(1) if parser.at_number() => parser.integer().map(|value| words.push(i64::from(value != 0))),
            _ => parser.array_element(element, &mut words),
        })?;
        Ok(self.context.dense_array_attr_of(element, &words))
    }

    fn array_element(&mut self, element: Type<'c>, words: &mut Vec<i64>) -> Result {
        if element.bit_width() == Some(1) && self.at_number() {
            return Err(self.expected("`true` or `false`"));
        }
        let mut bytes = Vec::new();
        let size = element.storage_bytes().unwrap_or(8).next_multiple_of(8);
        self.scalar(element, size, &mut bytes)?;
        words.extend(bytes.as_chunks().0.iter().map(|&word| i64::from_le_bytes(word)));
        Ok(())
    }
}
