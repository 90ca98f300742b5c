//! Attributes, locations, and the wrapping of dialects' types and attributes.

use irglot_ir::{Attr, AttrKind, Location, NameId, Type, TypeKind, TypeOrAttr};
use irglot_syntax::{Float, FloatFormat, with_stack};

use super::Printer;
use crate::Dialect;

/// Whether an attribute's `: type` is printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Typing {
    Always,
    /// Unless it is the `i64` or `f64` that the literal has anyway.
    UnlessDefault,
    Never,
}

/// Whether `body` can follow a dot: a name, and perhaps `<…>`.
pub(crate) fn is_pretty_body(body: &[u8]) -> bool {
    let name_len =
        body.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte)).count();
    body.first().is_some_and(u8::is_ascii_alphabetic) && matches!(body[name_len..], [] | [b'<', .., b'>'])
}

impl<'m> Printer<'m> {
    /// Prints an attribute with its type, or its alias.
    pub fn attr(&mut self, attr: Attr<'m>) -> &mut Self {
        self.attr_typed(attr, Typing::Always)
    }

    /// Prints an attribute without its `: type`, or its alias.
    pub fn attr_without_type(&mut self, attr: Attr<'m>) -> &mut Self {
        self.attr_typed(attr, Typing::Never)
    }

    /// Prints an attribute as an array holds it: without `: i64` or `: f64`.
    pub fn attr_without_default_type(&mut self, attr: Attr<'m>) -> &mut Self {
        self.attr_typed(attr, Typing::UnlessDefault)
    }

    /// Prints the attribute's alias if it has one. Call this before printing it in a way of your own.
    pub fn attr_alias(&mut self, attr: Attr<'m>) -> bool {
        self.alias(TypeOrAttr::Attr(attr.id()), |printer| printer.attr_in_full(attr, Typing::Always))
    }

    fn attr_typed(&mut self, attr: Attr<'m>, typing: Typing) -> &mut Self {
        if !self.alias(TypeOrAttr::Attr(attr.id()), |printer| printer.attr_in_full(attr, typing)) {
            self.attr_in_full(attr, typing);
        }
        self
    }

    /// Prints `{a = 1, b}`.
    pub fn dictionary<'n>(&mut self, entries: impl IntoIterator<Item = (&'n str, Attr<'m>)>) -> &mut Self {
        self.write("{").commas(entries, |printer, (name, value)| {
            printer.keyword_or_string(name);
            if value.is_unit() { printer } else { printer.write(" = ").attr(value) }
        });
        self.write("}")
    }

    /// Prints a space and a [`dictionary`](Self::dictionary), unless there is no entry.
    pub fn optional_dictionary<'n>(
        &mut self,
        entries: impl IntoIterator<Item = (&'n str, Attr<'m>)>,
    ) -> &mut Self {
        let mut entries = entries.into_iter().peekable();
        if entries.peek().is_some() { self.write(" ").dictionary(entries) } else { self }
    }

    /// Prints a float in decimal, or in hex if that would not read back.
    pub fn float(&mut self, value: Float) -> &mut Self {
        self.display(value)
    }

    pub(super) fn attr_in_full(&mut self, attr: Attr<'m>, typing: Typing) {
        if self.is_over_budget() {
            return;
        }
        with_stack(|| _ = self.attr_by_kind(attr));
        let ty = match *attr.kind() {
            AttrKind::Dialect { name, .. } => {
                self.definitions.dialect(name).and_then(|it| it.type_of_attr(attr))
            }
            _ => attr.ty(),
        };
        let is_default = |ty: Type<'_>| match attr.as_float() {
            Some(value) => ty.as_float() == Some(FloatFormat::F64) && value.to_decimal().is_some(),
            None => attr.as_integer().is_some() && ty.is_signless(64),
        };
        if let Some(ty) = ty.filter(|ty| attr.as_bool().is_none() && *ty.kind() != TypeKind::None)
            && (typing == Typing::Always || (typing == Typing::UnlessDefault && !is_default(ty)))
        {
            self.write(" : ").ty(ty);
        }
    }

    fn attr_by_kind(&mut self, attr: Attr<'m>) -> &mut Self {
        let context = self.context;
        match attr.kind() {
            AttrKind::Unit => self.write("unit"),
            AttrKind::Integer { value, .. } => match (attr.as_bool(), value.to_i64()) {
                (Some(value), _) => self.display(value),
                (_, Some(small)) => self.integer(small),
                _ => self.display(value),
            },
            AttrKind::Float { value, .. } => self.float(*value),
            AttrKind::String { bytes, .. } => self.string(bytes),
            AttrKind::Type(ty) => self.ty(context.ty(*ty)),
            AttrKind::Array(items) => {
                self.write("[").commas(context.attrs(items), Self::attr_without_default_type).write("]")
            }
            AttrKind::Dictionary(_) => self.dictionary(attr.as_dictionary().into_iter().flatten()),
            AttrKind::SymbolRef(path) => {
                self.separated("::", path, |printer, &name| printer.symbol_name(context.name(name)))
            }
            AttrKind::DenseArray { element, words } => {
                self.write("array<").ty(context.ty(*element)).write(if words.is_empty() { "" } else { ": " });
                self.array_elements(attr).write(">")
            }
            AttrKind::Dense { .. } | AttrKind::Sparse { .. } | AttrKind::Resource { .. } => {
                self.constant(attr)
            }
            AttrKind::Retyped { value, .. } => self.constant(self.context.attr(*value)),
            AttrKind::Strided { strides, offset } => {
                self.write("strided<[").commas(strides, |printer, &stride| printer.size(stride)).write("]");
                if *offset != 0 {
                    self.write(", offset: ").size(*offset);
                }
                self.write(">")
            }
            AttrKind::AffineMap(map) => self.write("affine_map<").affine_map(map).write(">"),
            AttrKind::IntegerSet(set) => self.write("affine_set<").integer_set(set).write(">"),
            AttrKind::Distinct { id, value } => self.distinct(*id, context.attr(*value)),
            AttrKind::Location(location) => self.write("loc(").location_by_kind(location).write(")"),
            AttrKind::Dialect { name, .. } => self.dialect_symbol("#", *name, |dialect, printer| {
                dialect.print_attr(printer, attr);
            }),
            AttrKind::Opaque { dialect, body, .. } => self.opaque_symbol("#", context.name(*dialect), body),
            _ => self.string(attr.as_str().unwrap_or_default()),
        }
    }

    fn distinct(&mut self, id: u64, value: Attr<'m>) -> &mut Self {
        self.write("distinct[").distinct_number(id).write("]<");
        if !value.is_unit() {
            self.attr(value);
        }
        self.write(">")
    }

    /// Distinct attributes are numbered in the order they are printed, which only the main printer knows.
    pub(super) fn distinct_number(&mut self, id: u64) -> &mut Self {
        if let Some(unnumbered) = &mut self.unnumbered {
            unnumbered.push((self.out.len(), id));
            self.templates.abandon();
            return self;
        }
        if self.prints_pieces {
            return self.display(id);
        }
        let next = self.distinct_numbers.len();
        let number = *self.distinct_numbers.entry(id).or_insert(next);
        self.integer(number as i64)
    }

    /// Prints a location without its `loc(…)`, or its alias.
    pub(super) fn inner_location(&mut self, attr: Attr<'m>) -> &mut Self {
        if !self.attr_alias(attr) {
            self.location_in_full(attr);
        }
        self
    }

    pub(super) fn location_in_full(&mut self, attr: Attr<'m>) -> &mut Self {
        match attr.as_location() {
            Some(_) if self.is_over_budget() => self,
            Some(location) => with_stack(|| self.location_by_kind(location)),
            None => self.attr(attr),
        }
    }

    fn location_by_kind(&mut self, location: &Location) -> &mut Self {
        let context = self.context;
        match *location {
            Location::File { path, line, column, end_line, end_column } => {
                self.string(context.name(path))
                    .write(":")
                    .integer(line.into())
                    .write(":")
                    .integer(column.into());
                match (end_line == line, end_column == column) {
                    (true, true) => self,
                    (true, false) => self.write(" to :").integer(end_column.into()),
                    (false, _) => {
                        self.write(" to ").integer(end_line.into()).write(":").integer(end_column.into())
                    }
                }
            }
            Location::Name { name, child } => {
                self.string(context.name(name));
                match context.attr(child) {
                    child if child.as_location() == Some(&Location::Unknown) => self,
                    child => self.write("(").inner_location(child).write(")"),
                }
            }
            Location::CallSite { callee, caller } => {
                self.write("callsite(").inner_location(context.attr(callee));
                self.write(" at ").inner_location(context.attr(caller)).write(")")
            }
            Location::Fused { ref locations, metadata } => {
                self.write("fused");
                if let Some(metadata) = metadata {
                    self.write("<").attr(context.attr(metadata)).write(">");
                }
                self.write("[")
                    .commas(locations, |printer, &part| printer.inner_location(context.attr(part)))
                    .write("]")
            }
            _ => self.write("unknown"),
        }
    }

    /// Prints `d.body`, or `d<body>` if the body cannot follow a dot.
    fn wrapped_body(&mut self, sigil: &str, dialect: &str, body: impl FnOnce(&mut Self)) -> &mut Self {
        self.write(sigil).write(dialect).write(".");
        let start = self.out.len();
        body(self);
        if !is_pretty_body(&self.out[start..]) {
            self.out[start - 1] = b'<';
            self.write(">");
        }
        self
    }

    pub(super) fn opaque_symbol(&mut self, sigil: &str, dialect: &str, body: &str) -> &mut Self {
        match dialect {
            "" => self.write(body),
            _ => self.wrapped_body(sigil, dialect, |printer| _ = printer.write(body)),
        }
    }

    pub(super) fn dialect_symbol(
        &mut self,
        sigil: &str,
        name: NameId,
        print: impl FnOnce(&'m dyn Dialect, &mut Self),
    ) -> &mut Self {
        let context = self.context;
        match self.definitions.dialect(name) {
            Some(dialect) => self.wrapped_body(sigil, dialect.name(), |printer| print(dialect, printer)),
            None => self.write(sigil).write(context.name(name)),
        }
    }
}
