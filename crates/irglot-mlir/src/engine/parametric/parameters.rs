//! Access to the parameters of a type or an attribute by their names.

use std::fmt::Display;

use irglot_ir::{Attr, AttrId, Context, Type};
use irglot_syntax::{Diagnostic, Span};
use smallvec::SmallVec;

use super::Parametric;
use crate::engine::enums::Enum;
use crate::engine::field::AttributeField;
use crate::engine::key::{Key, Part};
use crate::engine::{Env, codes};

/// So many need no allocation.
pub(super) const INLINE_PARAMETERS: usize = 20;

/// The parameters of a type or an attribute, while it is parsed, verified or printed.
///
/// Outside parsing, those that are not optional are there and are of their declared kinds.
#[derive(Clone)]
pub struct Parameters<'c> {
    pub(super) definition: &'c Parametric,
    pub(super) env: Env<'c>,
    pub(super) values: SmallVec<[Option<AttrId>; INLINE_PARAMETERS]>,
    pub(super) span: Span,
}

impl<'c> Parameters<'c> {
    #[track_caller]
    fn index<'k>(&self, key: impl Into<Key<'k>>) -> Option<usize> {
        match key
            .into()
            .resolve(&self.definition.name.text, |name, _| self.definition.index(name).map(Part::Attribute))
        {
            Part::Attribute(index) => Some(index.into()),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn at(&self, index: usize) -> Option<Attr<'c>> {
        self.values[index].map(|id| self.env.context.attr(id))
    }

    /// The context of the parameters.
    pub fn context(&self) -> &'c Context {
        self.env.context
    }

    /// The registry and the context.
    pub fn env(&self) -> Env<'c> {
        self.env
    }

    /// The full name of the type or attribute, without its sigil.
    pub fn name(&self) -> &'c str {
        &self.definition.name.text
    }

    /// Sets a parameter. One that is never set gets its default.
    #[track_caller]
    pub fn set<'k>(&mut self, key: impl Into<Key<'k>>, value: impl Into<Option<Attr<'c>>>) {
        if let Some(index) = self.index(key) {
            self.values[index] = value.into().map(Attr::id);
        }
    }

    /// Sets a parameter that is a type.
    #[track_caller]
    pub fn set_type<'k>(&mut self, key: impl Into<Key<'k>>, ty: Type<'c>) {
        self.set(key, self.context().type_attr(ty));
    }

    /// Sets a parameter that is an integer or an enum, in the width that it is declared with.
    #[track_caller]
    pub fn set_i64<'k>(&mut self, key: impl Into<Key<'k>>, value: i64) {
        if let Some(index) = self.index(key) {
            let stored =
                self.definition.parameters[index].constant(&irglot_notation::Expr::Integer(value), self.env);
            self.values[index] = Some(stored.unwrap_or_else(|| self.context().i64_attr(value)).id());
        }
    }

    /// A parameter, unless it is absent.
    #[track_caller]
    pub fn get<'k>(&self, key: impl Into<Key<'k>>) -> Option<Attr<'c>> {
        self.at(self.index(key)?)
    }

    /// Whether a parameter is there and differs from its default.
    #[track_caller]
    pub fn has<'k>(&self, key: impl Into<Key<'k>>) -> bool {
        self.index(key).is_some_and(|index| self.is_set(index as u8))
    }

    #[inline]
    pub(super) fn is_set(&self, index: u8) -> bool {
        let index = usize::from(index);
        self.definition.parameters[index].is_set(self.at(index), self.env)
    }

    /// A parameter that is a type.
    #[track_caller]
    pub fn ty<'k>(&self, key: impl Into<Key<'k>>) -> Option<Type<'c>> {
        self.get(key)?.as_type()
    }

    /// A parameter that is an integer.
    #[track_caller]
    pub fn i64<'k>(&self, key: impl Into<Key<'k>>) -> Option<i64> {
        self.get(key)?.as_i64()
    }

    /// The members of a parameter that is a list; none if it is absent.
    #[track_caller]
    pub fn list<'k>(&self, key: impl Into<Key<'k>>) -> irglot_ir::Attrs<'c> {
        self.get(key).and_then(Attr::as_array).unwrap_or_else(|| self.context().attrs(&[]))
    }

    /// The enum that a parameter is declared with.
    #[track_caller]
    pub fn enumeration<'k>(&self, key: impl Into<Key<'k>>) -> Option<&'c Enum> {
        self.definition.parameters[self.index(key)?].enumeration().map(|cases| &**cases)
    }

    /// The case of a parameter that is an enum.
    #[track_caller]
    pub fn case<'k>(&self, key: impl Into<Key<'k>>) -> Option<&'c str> {
        let key = key.into();
        let cases = self.enumeration(key)?;
        cases.case(cases.value(self.get(key)?)?)
    }

    /// Parses a parameter as its kind is written, and sets it.
    #[track_caller]
    pub fn parse<'k>(&mut self, parser: &mut crate::Parser<'c>, key: impl Into<Key<'k>>) -> crate::Result {
        if let Some(index) = self.index(key) {
            self.values[index] = Some(self.definition.parameters[index].parse(parser)?.id());
        }
        Ok(())
    }

    /// Prints a parameter as its kind is written, unless it is absent.
    #[track_caller]
    pub fn print<'k>(&self, printer: &mut crate::Printer<'c>, key: impl Into<Key<'k>>) {
        if let Some(index) = self.index(key)
            && let Some(value) = self.at(index)
        {
            self.definition.parameters[index].print(printer, value, false);
        }
    }

    /// An error that reads "`!dialect.type` " and then `predicate`, as in "needs a positive size".
    pub fn error(&self, predicate: impl Display) -> Diagnostic {
        let sigil = if self.definition.is_type { '!' } else { '#' };
        Diagnostic::syntax(
            codes::INVALID_PARAMETER,
            self.span,
            format!("`{sigil}{}` {predicate}", self.name()),
        )
    }

    #[cold]
    pub(super) fn wrong_value(&self, field: &AttributeField, value: Attr<'c>) -> Diagnostic {
        let (wanted, found) =
            (self.env.show_constraint(self.name(), &field.source), self.env.show_attr(value));
        self.error(format_args!("needs its `{}` to be {wanted}, but it is {found}", field.name.text))
    }

    /// A type in backticks, for a message.
    pub fn show(&self, ty: Type<'_>) -> String {
        self.env.show(ty)
    }
}
