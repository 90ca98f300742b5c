//! Uses and definitions of values.

use irglot_ir::{Attr, Module, Type, TypeKind, ValueId};
use irglot_syntax::{Diagnostic, Span, closest, counted};

use super::shortcuts::Event;
use super::{NamedAttrs, OpState, Parser};
use crate::{Result, codes};

/// A use of a value whose type is not yet known, such as `%x` or `%x#1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub(super) name: Span,
    pub(super) result: u32,
}

impl Operand {
    /// Where the name is written.
    pub fn span(self) -> Span {
        self.name
    }

    /// Which result of the name it is: the number after `#`, or 0.
    pub fn result_number(self) -> u32 {
        self.result
    }
}

/// An argument of a region's entry block that is written before the region.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Argument<'c> {
    /// Where the name is written; empty for an argument without a name.
    pub name: Span,
    /// The type.
    pub ty: Type<'c>,
    /// The dictionary of attributes after the type, unless it is absent or empty.
    pub attributes: Option<Attr<'c>>,
    /// The location after those.
    pub location: Option<Attr<'c>>,
}

impl<'c> Argument<'c> {
    /// An argument with just a name and a type.
    pub fn new(name: Span, ty: Type<'c>) -> Self {
        Self { name, ty, attributes: None, location: None }
    }
}

/// A use of a name that has no definition yet.
pub(super) struct ForwardUse {
    result: u32,
    placeholder: ValueId,
    /// The visible name that it may be a typo for.
    meant: Option<Span>,
    /// Whether only opaque ops mention it, for which it need not be a use at all.
    is_guess: bool,
}

/// Looking for a typo at every forward use would be quadratic in a large graph region.
const MOST_TYPO_SEARCHES: usize = 64;

impl<'c> Parser<'c> {
    /// Whether a value's name is next.
    #[inline]
    pub fn at_operand(&self) -> bool {
        self.peek() == b'%'
    }

    /// Reads a name that is being defined, such as `%x`.
    #[inline(never)]
    pub fn value_name(&mut self) -> Result<Span> {
        self.sigil_name(b'%', "a value such as `%x`")
    }

    /// operand ::= `%` suffix-id (`#` digit+)?
    #[inline]
    pub fn operand(&mut self) -> Result<Operand> {
        let name = self.value_name()?;
        let result = if self.peek() == b'#' { self.result_number()? } else { 0 };
        Ok(Operand { name, result })
    }

    #[inline(never)]
    fn result_number(&mut self) -> Result<u32> {
        if !self.cursor.peek_at(1).is_ascii_digit() {
            return Ok(0);
        }
        let span = self.sigil_name(b'#', "a result's number")?;
        self.text(span)[1..].parse().map_err(|_| self.error(span, "no op has this many results"))
    }

    /// Reads an operand if one is next.
    pub fn optional_operand(&mut self) -> Result<Option<Operand>> {
        self.at_operand().then(|| self.operand()).transpose()
    }

    /// (operand (`,` operand)*)?
    pub fn operands(&mut self) -> Result<Vec<Operand>> {
        if self.at_operand() { self.comma_separated(Self::operand) } else { Ok(Vec::new()) }
    }

    /// argument ::= `%` suffix-id `:` type trailing-location
    pub fn argument(&mut self) -> Result<Argument<'c>> {
        let argument = Argument::new(self.value_name()?, self.colon_type()?);
        Ok(Argument { location: self.optional_location()?, ..argument })
    }

    /// `%` suffix-id `:` type dictionary? trailing-location, as in a function's signature.
    pub fn argument_with_attrs(&mut self) -> Result<Argument<'c>> {
        let argument = Argument::new(self.value_name()?, self.colon_type()?);
        let mut attrs = NamedAttrs::new(self.context);
        self.optional_attr_dict(&mut attrs)?;
        let attributes = (!attrs.is_empty()).then(|| attrs.to_attr());
        Ok(Argument { attributes, location: self.optional_location()?, ..argument })
    }

    /// `%` suffix-id trailing-location, for an argument whose type the op decides.
    pub fn argument_of_type(&mut self, ty: Type<'c>) -> Result<Argument<'c>> {
        let argument = Argument::new(self.value_name()?, ty);
        Ok(Argument { location: self.optional_location()?, ..argument })
    }

    /// Adds `operand` to the op, as a value of type `ty`.
    #[inline]
    pub fn resolve(&mut self, state: &mut OpState<'c>, operand: Operand, ty: Type<'c>) -> Result {
        let value = self.typed_value(operand, ty)?;
        state.add_written_operand(value, ty, operand.name);
        Ok(())
    }

    /// Adds `operands` to the op, each with its type. There must be as many types as operands.
    pub fn resolve_all(
        &mut self,
        state: &mut OpState<'c>,
        operands: &[Operand],
        types: &[Type<'c>],
    ) -> Result {
        if operands.len() != types.len() {
            let message =
                format!("{} but {}", counted(operands.len(), "operand"), counted(types.len(), "type"));
            return Err(self.error(state.name_span, format!("`{}` has {message} for them", state.name())));
        }
        operands.iter().zip(types).try_for_each(|(&operand, &ty)| self.resolve(state, operand, ty))
    }

    /// Adds `operands` to the op, all with the type `ty`.
    pub fn resolve_each(&mut self, state: &mut OpState<'c>, operands: &[Operand], ty: Type<'c>) -> Result {
        operands.iter().try_for_each(|&operand| self.resolve(state, operand, ty))
    }

    /// The value that `operand` names, or a placeholder of unknown type. A guess need never be defined.
    #[inline(never)]
    pub(super) fn value(&mut self, operand: Operand, is_guess: bool) -> Result<ValueId> {
        self.note(Event::LookedUpName);
        self.scopes.value_of(operand).map_or_else(|| self.undefined_value(operand, is_guess), Ok)
    }

    #[inline(never)]
    fn undefined_value(&mut self, operand: Operand, is_guess: bool) -> Result<ValueId> {
        let unknown = self.context.unknown_type().id();
        if let Some(import) = self.value_from_other_thread(operand, unknown) {
            return Ok(import);
        }
        let name = self.text(operand.name);
        if let Some(binding) = self.scopes.get(operand.name)
            && !self.excused_names.contains(name)
        {
            let message = format!(
                "`{name}` has no result {}: it names {}",
                operand.result,
                counted(binding.count as usize, "value")
            );
            let error = Diagnostic::syntax(codes::UNDEFINED, operand.name, message);
            return Err(error.with_note(self.module.value(binding.first).span(), "defined here"));
        }

        let key = (self.scopes.isolation(), name);
        let mut earlier = self.recovery.forward_uses.get_mut(&key).into_iter().flatten();
        if let Some(earlier) = earlier.find(|earlier| earlier.result == operand.result) {
            earlier.is_guess &= is_guess;
            return Ok(earlier.placeholder);
        }
        let placeholder = self.module.add_placeholder(unknown, operand.name);
        let meant = if is_guess { None } else { self.likely_meant(name) };
        let forward = ForwardUse { result: operand.result, placeholder, meant, is_guess };
        self.recovery.forward_uses.entry(key).or_default().push(forward);
        Ok(placeholder)
    }

    fn likely_meant(&mut self, name: &str) -> Option<Span> {
        self.recovery.typo_searches += 1;
        if self.recovery.typo_searches > MOST_TYPO_SEARCHES || name.len() <= 2 {
            return None;
        }
        let values = self.scopes.visible();
        let visible = || values.iter().map(|&value| self.module.value(value).span());
        let meant = closest(name, visible().map(|span| self.text(span)))?;
        visible().find(|&span| self.text(span) == meant)
    }

    /// The value that `operand` names. One of unknown type gets `ty`, and any other must have it.
    #[inline]
    fn typed_value(&mut self, operand: Operand, ty: Type<'c>) -> Result<ValueId> {
        let id = self.value(operand, false)?;
        if self.module.value(id).type_id() == ty.id() { Ok(id) } else { self.retyped_value(operand, id, ty) }
    }

    #[inline(never)]
    fn retyped_value(&mut self, operand: Operand, id: ValueId, ty: Type<'c>) -> Result<ValueId> {
        let value = self.module.value(id);
        if matches!(ty.kind(), TypeKind::Unknown) {
            return Ok(id);
        }
        if matches!(value.ty().kind(), TypeKind::Unknown) {
            self.module.set_type(id, ty.id());
            return Ok(id);
        }
        if self.may_be_one_type(value.ty(), ty) {
            self.depends_on_context();
            return Ok(id);
        }
        let (name, has, used) = (self.text(operand.name), self.show_type(value.ty()), self.show_type(ty));
        let message = format!("`{name}` has type `{has}`, but is used as `{used}`");
        let note = if value.block().is_some() { "defined here" } else { "first used here" };
        Err(Diagnostic::syntax(codes::TYPE_MISMATCH, operand.name, message).with_note(value.span(), note))
    }

    /// Gives the name at `span` to `count` values from `first` on.
    #[inline(never)]
    pub(super) fn define(&mut self, span: Span, first: ValueId, count: u32) {
        if let Err(visible) = self.scopes.define(span, first, count) {
            self.report_redefinition(span, visible);
        }
        if !self.recovery.forward_uses.is_empty() {
            self.settle_forward_uses(span, first, count);
        }
    }

    /// Defines the names that the `count` results of an op from `first` on are written with.
    #[inline]
    pub(super) fn define_results(&mut self, first: usize, count: usize) {
        if count > 0 {
            self.define_some_results(first, count);
        }
    }

    #[inline(never)]
    fn define_some_results(&mut self, first: usize, count: usize) {
        let span_of = |module: &Module, index| module.value(ValueId::from_index(index)).span();
        let (mut start, end) = (first, first + count);
        while start < end {
            let name = span_of(&self.module, start);
            let next = (start + 1..end).find(|&index| span_of(&self.module, index) != name).unwrap_or(end);
            if !name.is_empty() {
                self.define(name, ValueId::from_index(start), (next - start) as u32);
            }
            start = next;
        }
    }

    #[cold]
    fn report_redefinition(&mut self, span: Span, first: ValueId) {
        let error =
            Diagnostic::syntax(codes::REDEFINED, span, format!("`{}` is defined twice", self.text(span)));
        self.report(error.with_note(self.module.value(first).span(), "first defined here"));
    }

    #[inline(never)]
    fn settle_forward_uses(&mut self, span: Span, first: ValueId, count: u32) {
        let key = (self.scopes.isolation(), self.text(span));
        for forward in self.recovery.forward_uses.remove(&key).unwrap_or_default() {
            if forward.result >= count || self.scopes.is_outside_opaque_region(forward.placeholder) {
                self.recovery.forward_uses.entry(key).or_default().push(forward);
                continue;
            }
            let id = ValueId::from_index(first.index() + forward.result as usize);
            self.recovery.settled.insert(forward.placeholder, id);
            let (value, placeholder) = (self.module.value(id), self.module.value(forward.placeholder));
            if matches!(value.ty().kind(), TypeKind::Unknown) {
                self.module.set_type(id, placeholder.type_id());
            } else if value.ty() != placeholder.ty() && !matches!(placeholder.ty().kind(), TypeKind::Unknown)
            {
                let (has, used) = (self.show_type(value.ty()), self.show_type(placeholder.ty()));
                let message = format!("`{}` has type `{has}`, but was used as `{used}`", key.1);
                let error = Diagnostic::syntax(codes::TYPE_MISMATCH, span, message);
                self.report(error.with_note(placeholder.span(), "used here"));
                // The use keeps its placeholder, whose type the verifier will find in order.
                self.recovery.settled.remove(&forward.placeholder);
            }
        }
    }

    pub(super) fn report_undefined_values(&mut self) {
        let forward_uses = std::mem::take(&mut self.recovery.forward_uses);
        let unexcused = forward_uses.into_iter().filter(|((_, name), _)| !self.excused_names.contains(name));
        let mut undefined: Vec<ForwardUse> =
            unexcused.flat_map(|(_, uses)| uses).filter(|forward| !forward.is_guess).collect();
        undefined.sort_by_key(|forward| forward.placeholder);
        for forward in undefined {
            let span = self.module.value(forward.placeholder).span();
            let error =
                Diagnostic::syntax(codes::UNDEFINED, span, format!("`{}` is not defined", self.text(span)));
            self.report(match forward.meant {
                Some(meant) => error.with_help(format!("did you mean `{}`?", self.text(meant))),
                None => error,
            });
        }
    }

    pub(super) fn resolve_forward_uses(&mut self) {
        let settled = &self.recovery.settled;
        self.extras.has_only_backward_uses = settled.is_empty() && !self.config.is_of_2018;
        if !settled.is_empty() {
            self.module.replace_operands(|value| settled.get(&value).copied().unwrap_or(value));
        }
    }
}
