//! Types.

use std::ops::Range;

use irglot_ir::{Signedness, Type, TypeKind, TypeOrAttr};
use irglot_syntax::with_stack;

use super::Printer;
use super::text::append_part;

/// Longer texts are not kept.
const LONGEST_KEPT: usize = 1024;

/// The text of each type that was printed, since a dump repeats a few types endlessly.
#[derive(Default)]
pub(super) struct TypeTexts {
    by_type: Vec<Range<u32>>,
    bytes: Vec<u8>,
}

impl TypeTexts {
    #[inline]
    fn get(&self, ty: Type<'_>) -> Option<Range<usize>> {
        let range = self.by_type.get(ty.id().index()).filter(|range| !range.is_empty())?;
        Some(range.start as usize..range.end as usize)
    }

    fn insert(&mut self, ty: Type<'_>, text: &[u8]) {
        let (index, start) = (ty.id().index(), self.bytes.len());
        if text.len() > LONGEST_KEPT || start > i32::MAX as usize {
            return;
        }
        if self.by_type.len() <= index {
            self.by_type.resize(index + 1, 0..0);
        }
        self.bytes.extend_from_slice(text);
        self.by_type[index] = start as u32..self.bytes.len() as u32;
    }
}

impl<'m> Printer<'m> {
    /// Prints a type, or its alias.
    pub fn ty(&mut self, ty: Type<'m>) -> &mut Self {
        match self.type_texts.get(ty).filter(|_| self.open_recursions.is_empty()) {
            Some(text) => append_part(&mut self.out, &self.type_texts.bytes, text),
            None => self.new_type(ty),
        }
        self
    }

    #[inline(never)]
    fn new_type(&mut self, ty: Type<'m>) {
        let (start, indent) = (self.out.len(), self.indent);
        if !self.type_alias(ty) {
            self.type_in_full(ty);
        }
        let is_reusable = self.extras.is_some()
            && !self.aliases.is_collecting()
            && self.open_recursions.is_empty()
            && self.unnumbered.as_ref().and_then(|it| it.last()).is_none_or(|&(at, _)| at < start)
            && !self.is_over_budget();
        if is_reusable && (indent == 0 || !self.out[start..].contains(&b'\n')) {
            self.type_texts.insert(ty, &self.out[start..]);
        }
    }

    /// Prints the type's alias if it has one. Call this before printing a type in a way of your own.
    pub fn type_alias(&mut self, ty: Type<'m>) -> bool {
        self.alias(TypeOrAttr::Type(ty.id()), |printer| printer.type_in_full(ty))
    }

    /// Prints types with commas between them.
    pub fn types(&mut self, types: impl IntoIterator<Item = Type<'m>>) -> &mut Self {
        self.commas(types, Self::ty)
    }

    /// Prints ` -> t`, or ` -> (t, u)` unless there is one type that is no function type.
    pub fn arrow_types(&mut self, types: impl IntoIterator<Item = Type<'m>>) -> &mut Self {
        let mut types = types.into_iter();
        self.write(" -> ");
        match (types.next(), types.next()) {
            (Some(only), None) if only.as_function().is_none() => self.ty(only),
            (first, second) => self.write("(").types(first.into_iter().chain(second).chain(types)).write(")"),
        }
    }

    /// Prints [`arrow_types`](Self::arrow_types) unless there are none.
    pub fn optional_arrow_types(&mut self, types: impl IntoIterator<Item = Type<'m>>) -> &mut Self {
        let mut types = types.into_iter().peekable();
        if types.peek().is_some() { self.arrow_types(types) } else { self }
    }

    /// Prints `(a, b) -> c`.
    pub fn signature(
        &mut self,
        inputs: impl IntoIterator<Item = Type<'m>>,
        results: impl IntoIterator<Item = Type<'m>>,
    ) -> &mut Self {
        self.write("(").types(inputs).write(")").arrow_types(results)
    }

    pub(super) fn type_in_full(&mut self, ty: Type<'m>) {
        if !self.is_over_budget() {
            with_stack(|| _ = self.type_by_kind(ty));
        }
    }

    fn type_by_kind(&mut self, ty: Type<'m>) -> &mut Self {
        let context = self.context;
        match ty.kind() {
            TypeKind::Integer { width, signedness } => {
                let prefix = match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                };
                self.write(prefix).integer((*width).into())
            }
            TypeKind::Index => self.write("index"),
            TypeKind::Float(format) => self.write(format.name()),
            TypeKind::None => self.write("none"),
            TypeKind::Complex(part) => self.write("complex<").ty(context.ty(*part)).write(">"),
            TypeKind::Tuple(members) => self.write("tuple<").types(context.types(members)).write(">"),
            TypeKind::Function { inputs, results } => {
                self.signature(context.types(inputs), context.types(results))
            }
            TypeKind::Tensor { .. } => {
                self.write("tensor<").shape_and_element(ty);
                if let Some(encoding) = ty.encoding() {
                    self.write(", ").attr(encoding);
                }
                self.write(">")
            }
            TypeKind::MemRef { .. } => {
                self.write("memref<").shape_and_element(ty);
                for attr in [ty.layout(), ty.memory_space()].into_iter().flatten() {
                    self.write(", ").attr_without_default_type(attr);
                }
                self.write(">")
            }
            TypeKind::Vector { .. } => self.write("vector<").shape_and_element(ty).write(">"),
            TypeKind::Dialect { name, .. } => self.dialect_symbol("!", *name, |dialect, printer| {
                dialect.print_type(printer, ty);
            }),
            TypeKind::Opaque { dialect, body } => self.opaque_symbol("!", context.name(*dialect), body),
            _ => self.write("<unknown>"),
        }
    }

    fn shape_and_element(&mut self, ty: Type<'m>) -> &mut Self {
        let Some(shape) = ty.shape() else { return self.write("*x").ty(ty.element_or_self()) };
        let scalable = ty.scalable_dimensions();
        for (index, &size) in shape.iter().enumerate() {
            match scalable.get(index) {
                Some(true) => self.write("[").size(size).write("]x"),
                _ => self.size(size).write("x"),
            };
        }
        self.ty(ty.element_or_self())
    }
}
