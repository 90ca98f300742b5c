//! Access to the parts of an op by their names in its definition.

use std::fmt::Display;
use std::ops::Range;

use irglot_ir::{Attr, AttrId, Context, Dictionary, NameId, Op, Region, Type, Value, Values};
use irglot_syntax::{Diagnostic, Span};

use super::DefinedOp;
use super::relation::{Term, Terms, TypeSource, group_terms};
use super::signature::{Arity, Group, Nest};
use crate::engine::Env;
use crate::engine::key::{Key, Part};
use crate::{Successor, TypedValue, TypedValues};

/// The signature of an op, together with its definition: its name and attributes, the types of its operands,
/// results and regions' arguments, and which of its regions are empty.
///
/// Whatever a hook makes of this is reused for other ops with the same signature, so nothing more can be reached
/// from it. [`OpInContext`](super::OpInContext) has the rest.
///
/// ```compile_fail,E0599
/// irglot_mlir::engine::Hooks::new().op("yield").verify(|op| Ok(drop(op.parent())));
/// ```
/// ```compile_fail,E0599
/// irglot_mlir::engine::Hooks::new().op("load").verify(|op| Ok(drop(op.operand(0).defining_op())));
/// ```
///
/// The op has the operands, results, regions, successors and required attributes that its definition
/// declares. In a verifier hook they also satisfy their constraints.
#[derive(Clone)]
pub struct OpView<'m> {
    pub(crate) op: Op<'m>,
    pub(super) definition: &'m DefinedOp,
    pub(super) env: Env<'m>,
    properties: &'m [(NameId, AttrId)],
    /// The size of each group, if an attribute gives them.
    operand_sizes: &'m [i64],
    result_sizes: &'m [i64],
}

/// How an op fails to have the parts that its definition declares.
pub(super) enum Mismatch {
    Operands,
    Results,
    Regions,
    Successors,
    Attribute(u8),
    /// The lengths in this attribute do not add up.
    Lengths(u8),
}

fn fits(nests: &[Nest], count: usize) -> bool {
    match nests.last() {
        Some(last) if last.is_variadic => count + 1 >= nests.len(),
        _ => count == nests.len(),
    }
}

fn nest_range(nests: &[Nest], index: u8, count: usize) -> Range<usize> {
    let index = usize::from(index);
    index..if nests[index].is_variadic { count } else { index + 1 }
}

impl<'m> OpView<'m> {
    #[inline(always)]
    pub(super) fn new(op: Op<'m>, definition: &'m DefinedOp, env: Env<'m>) -> Result<Self, Mismatch> {
        let view = Self::of_verified(op, definition, env);
        view.check().map(|()| view)
    }

    /// The view of an op that is known to have the parts that its definition declares.
    #[inline(always)]
    pub(super) fn of_verified(op: Op<'m>, definition: &'m DefinedOp, env: Env<'m>) -> Self {
        let properties = op.properties().ids();
        let mut view = Self { op, definition, env, properties, operand_sizes: &[], result_sizes: &[] };
        if let Some(attribute) = definition.signature.operands.segments {
            view.operand_sizes = view.i64s_of(Part::Attribute(attribute));
        }
        if let Some(attribute) = definition.signature.results.segments {
            view.result_sizes = view.i64s_of(Part::Attribute(attribute));
        }
        view
    }

    #[inline(never)]
    pub(super) fn check(&self) -> Result<(), Mismatch> {
        let (op, signature) = (self.op, &self.definition.signature);
        if let Some(&index) = signature.required.iter().find(|&&index| self.attribute_at(index).is_none()) {
            return Err(Mismatch::Attribute(index));
        }
        if !signature
            .operands
            .fit(op.operands().len(), signature.operands.segments.map(|_| self.operand_sizes))
        {
            return Err(Mismatch::Operands);
        }
        if !signature.results.fit(op.results().len(), signature.results.segments.map(|_| self.result_sizes)) {
            return Err(Mismatch::Results);
        }
        let groups = if signature.operands.has_lists { &*signature.operands.groups } else { &[] };
        for (index, group) in (0..).zip(groups) {
            if let Arity::Nested(lengths) = group.arity {
                let add = |sum: usize, &length: &i64| sum.checked_add(length.try_into().ok()?);
                let total = self.i64s_of(Part::Attribute(lengths)).iter().try_fold(0, add);
                if total != Some(self.operand_range(index).len()) {
                    return Err(Mismatch::Lengths(lengths));
                }
            }
        }
        if !fits(&signature.regions, op.regions().len()) {
            return Err(Mismatch::Regions);
        }
        if !fits(&signature.successors, op.successors().len()) {
            return Err(Mismatch::Successors);
        }
        Ok(())
    }

    /// Calls `visit` with the part and the type of each operand and result.
    #[inline]
    pub(super) fn try_each_value<E>(
        &self,
        mut visit: impl FnMut(Part, &'m Group, Type<'m>) -> Result<(), E>,
    ) -> Result<(), E> {
        let signature = &self.definition.signature;
        let (operands, results) = (self.op.operand_ids(), self.op.results());
        let mut left = operands;
        for (index, group) in (0..).zip(&signature.operands.groups) {
            let size = signature.operands.size(index, operands.len(), self.operand_sizes);
            for &id in left.split_off(..size).unwrap_or_default() {
                visit(Part::Operand(index), group, self.op.module().value(id).ty())?;
            }
        }
        let mut left = results.types();
        for (index, group) in (0..).zip(&signature.results.groups) {
            for ty in left.by_ref().take(signature.results.size(index, results.len(), self.result_sizes)) {
                visit(Part::Result(index), group, ty)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn operand_range(&self, group: u8) -> Range<usize> {
        self.definition.signature.operands.range(group, self.op.operands().len(), self.operand_sizes)
    }

    #[inline]
    fn result_range(&self, group: u8) -> Range<usize> {
        self.definition.signature.results.range(group, self.op.results().len(), self.result_sizes)
    }

    // The methods that take a key are inlined as far as this, so that the hash of a name is a constant.
    #[inline(always)]
    #[track_caller]
    pub(super) fn part<'k>(&self, key: impl Into<Key<'k>>) -> Part {
        self.definition.part(key.into())
    }

    /// The full name.
    #[inline]
    pub fn name(&self) -> &'m str {
        self.op.name()
    }

    /// The dialect's prefix.
    pub fn dialect(&self) -> &'m str {
        self.op.dialect()
    }

    /// The name of the symbol that the op defines.
    pub fn symbol_name(&self) -> Option<&'m str> {
        self.op.symbol_name()
    }

    /// Where the name is written, for errors.
    pub fn name_span(&self) -> Span {
        self.op.name_span()
    }

    /// The context to make types and attributes in.
    #[inline]
    pub fn context(&self) -> &'m Context {
        self.env.context
    }

    /// The property or, failing that, the annotation called `name`, whether or not it is declared.
    pub fn attr(&self, name: &str) -> Option<Attr<'m>> {
        self.op.attr(name)
    }

    /// The attributes that are part of the op's meaning.
    pub fn properties(&self) -> Dictionary<'m> {
        self.op.properties()
    }

    /// The attributes that merely annotate the op.
    pub fn attributes(&self) -> Dictionary<'m> {
        self.op.attributes()
    }

    /// All operands.
    #[inline]
    pub fn operands(&self) -> TypedValues<'m> {
        self.op.operands().into()
    }

    /// One operand, which must be there.
    #[inline]
    pub fn operand(&self, index: usize) -> TypedValue<'m> {
        self.op.operand(index).into()
    }

    /// All results.
    #[inline]
    pub fn results(&self) -> TypedValues<'m> {
        self.op.results().into()
    }

    /// One result, which must be there.
    #[inline]
    pub fn result(&self, index: usize) -> TypedValue<'m> {
        self.op.result(index).into()
    }

    /// All successors.
    pub fn successors(&self) -> impl ExactSizeIterator<Item = Successor<'m>> + use<'m> {
        self.op.successors().map(Successor)
    }

    /// The registry and the context, for questions that go beyond this op.
    #[inline]
    pub fn env(&self) -> Env<'m> {
        self.env
    }

    /// Whether the definition has a part with this name, for hooks that several ops share.
    #[inline(always)]
    pub fn declares<'k>(&self, key: impl Into<Key<'k>>) -> bool {
        self.definition.declares(key.into())
    }

    /// Whether the definition has this trait, or lists it under `implements`.
    pub fn has_trait(&self, name: &str) -> bool {
        self.definition.traits.has(name)
    }

    /// A group of operands or results.
    #[inline(always)]
    #[track_caller]
    pub fn values<'k>(&self, key: impl Into<Key<'k>>) -> TypedValues<'m> {
        self.values_of(self.part(key)).into()
    }

    #[inline(never)]
    pub(super) fn values_of(&self, part: Part) -> Values<'m> {
        match part {
            Part::Operand(group) => self.op.operands().slice(self.operand_range(group)),
            Part::Result(group) => self.op.results().slice(self.result_range(group)),
            Part::Operands => self.op.operands(),
            Part::Results => self.op.results(),
            _ => self.op.results().slice(0..0),
        }
    }

    /// An operand or a result that is neither optional nor variadic.
    ///
    /// # Panics
    /// If the group is empty.
    #[inline(always)]
    #[track_caller]
    pub fn value<'k>(&self, key: impl Into<Key<'k>>) -> TypedValue<'m> {
        self.optional_value(key).expect("the definition requires this value")
    }

    /// The first member of a group of operands or results.
    #[inline(always)]
    #[track_caller]
    pub fn optional_value<'k>(&self, key: impl Into<Key<'k>>) -> Option<TypedValue<'m>> {
        self.first_of(self.part(key)).map(TypedValue)
    }

    #[inline(never)]
    fn first_of(&self, part: Part) -> Option<Value<'m>> {
        let signature = &self.definition.signature;
        match part {
            Part::Operand(group) if signature.operands.is_at_its_index(group) => {
                self.op.operands().get(group.into())
            }
            Part::Result(group) if signature.results.is_at_its_index(group) => {
                self.op.results().get(group.into())
            }
            _ => self.values_of(part).next(),
        }
    }

    /// The type of [`Self::value`].
    #[inline(always)]
    #[track_caller]
    pub fn ty<'k>(&self, key: impl Into<Key<'k>>) -> Type<'m> {
        self.value(key).ty()
    }

    /// The types of a group of operands or results.
    #[inline(always)]
    #[track_caller]
    pub fn types<'k, K: Into<Key<'k>>>(
        &self,
        key: K,
    ) -> impl ExactSizeIterator<Item = Type<'m>> + DoubleEndedIterator + Clone + use<'m, K> {
        self.values(key).types()
    }

    /// The lists in a group of operands that is declared `variadic($lengths)`. Another group is one list.
    #[track_caller]
    pub fn lists<'k>(&self, key: impl Into<Key<'k>>) -> Vec<TypedValues<'m>> {
        let part = self.part(key);
        let values = TypedValues(self.values_of(part));
        let Arity::Nested(lengths) = self.definition.signature.arity(part) else { return vec![values] };
        let mut end = 0;
        let lists = self.i64s(Key::of(Part::Attribute(lengths))).iter().map(|&length| {
            end += length as usize;
            values.slice(end - length as usize..end)
        });
        lists.collect()
    }

    /// One of [`Self::lists`].
    #[track_caller]
    pub fn list<'k>(&self, key: impl Into<Key<'k>>, index: usize) -> Option<TypedValues<'m>> {
        let part = self.part(key);
        let values = TypedValues(self.values_of(part));
        let Arity::Nested(lengths) = self.definition.signature.arity(part) else {
            return (index == 0).then_some(values);
        };
        let lengths = self.i64s(Key::of(Part::Attribute(lengths)));
        let length = *lengths.get(index)? as usize;
        let start = lengths[..index].iter().sum::<i64>() as usize;
        Some(values.slice(start..start + length))
    }

    /// Where a group starts among all operands, or among all results.
    #[track_caller]
    pub fn position<'k>(&self, key: impl Into<Key<'k>>) -> usize {
        match self.part(key) {
            Part::Operand(group) => self.operand_range(group).start,
            Part::Result(group) => self.result_range(group).start,
            _ => 0,
        }
    }

    /// An attribute or a property. One that is not optional is always there.
    #[inline(always)]
    #[track_caller]
    pub fn get<'k>(&self, key: impl Into<Key<'k>>) -> Option<Attr<'m>> {
        match self.part(key) {
            Part::Attribute(index) => self.attribute_at(index),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn attribute_at(&self, index: u8) -> Option<Attr<'m>> {
        let field = self.definition.signature.attribute(index);
        let name = field.name.id(self.env.context);
        match self.properties.iter().find(|(key, _)| *key == name) {
            Some(&(_, value)) => Some(self.env.context.attr(value)),
            None => field.implied_value(self.env),
        }
    }

    /// The value of an integer attribute.
    #[inline(always)]
    #[track_caller]
    pub fn i64<'k>(&self, key: impl Into<Key<'k>>) -> Option<i64> {
        self.get(key)?.as_i64()
    }

    /// The values of a dense array of integers; none if the attribute is absent.
    #[inline(always)]
    #[track_caller]
    pub fn i64s<'k>(&self, key: impl Into<Key<'k>>) -> &'m [i64] {
        self.i64s_of(self.part(key))
    }

    #[inline(never)]
    fn i64s_of(&self, part: Part) -> &'m [i64] {
        self.get(Key::of(part)).and_then(Attr::as_i64s).unwrap_or_default()
    }

    /// The case of an enum attribute, whether it is an integer or a dialect's attribute.
    #[track_caller]
    pub fn case<'k>(&self, key: impl Into<Key<'k>>) -> Option<&'m str> {
        let Part::Attribute(index) = self.part(key) else { return None };
        let value = self.attribute_at(index)?;
        match self.definition.signature.attribute(index).enumeration() {
            Some(cases) => cases.case(cases.value(value)?),
            None => self.env.case(value),
        }
    }

    /// Whether a part is there: a group has a member, a region has a block, or an attribute is set to
    /// something other than its default. This is what makes a format print an optional group.
    #[inline(always)]
    #[track_caller]
    pub fn has<'k>(&self, key: impl Into<Key<'k>>) -> bool {
        self.is_present(self.part(key))
    }

    pub(super) fn is_present(&self, part: Part) -> bool {
        let signature = &self.definition.signature;
        match (part, signature.arity(part)) {
            (Part::Attribute(index), _) => {
                signature.attribute(index).is_set(self.attribute_at(index), self.env)
            }
            (Part::Region(_), Arity::One) => self.regions_in(part).any(|region| !region.is_empty()),
            (Part::Region(_) | Part::Regions, _) => self.regions_in(part).next().is_some(),
            (Part::Successor(_) | Part::Successors, _) => self.successors_of(Key::of(part)).next().is_some(),
            (_, Arity::Nested(lengths)) => !self.i64s(Key::of(Part::Attribute(lengths))).is_empty(),
            _ => !self.values_of(part).is_empty(),
        }
    }

    /// The arguments of each region in a group.
    #[track_caller]
    pub fn region_arguments<'k, K: Into<Key<'k>>>(
        &self,
        key: K,
    ) -> impl ExactSizeIterator<Item = TypedValues<'m>> + use<'m, K> {
        self.regions_in(self.part(key)).map(|region| region.arguments().into())
    }

    /// The arguments of a region that is not variadic.
    #[track_caller]
    pub fn arguments<'k>(&self, key: impl Into<Key<'k>>) -> TypedValues<'m> {
        self.region_arguments(key).next().expect("the definition requires this region")
    }

    pub(super) fn regions_in(&self, part: Part) -> impl ExactSizeIterator<Item = Region<'m>> + use<'m> {
        let count = self.op.regions().len();
        let range = match part {
            Part::Region(index) => nest_range(&self.definition.signature.regions, index, count),
            Part::Regions => 0..count,
            _ => 0..0,
        };
        self.op.regions().skip(range.start).take(range.len())
    }

    /// A group of successors.
    #[track_caller]
    pub fn successors_of<'k, K: Into<Key<'k>>>(
        &self,
        key: K,
    ) -> impl ExactSizeIterator<Item = Successor<'m>> + use<'m, K> {
        let count = self.op.successors().len();
        let range = match self.part(key) {
            Part::Successor(index) => nest_range(&self.definition.signature.successors, index, count),
            Part::Successors => 0..count,
            _ => 0..0,
        };
        self.successors().skip(range.start).take(range.len())
    }

    /// A verifier's error, which reads "`dialect.op` " and then `predicate`, as in "needs a ranked operand".
    #[cold]
    pub fn error(&self, predicate: impl Display) -> Diagnostic {
        Diagnostic::verify(
            crate::codes::INVALID_OP,
            self.op.name_span(),
            format!("`{}` {predicate}", self.op.name()),
        )
    }

    /// A type in backticks, for a message.
    #[cold]
    pub fn show(&self, ty: Type<'_>) -> String {
        self.env.show(ty)
    }
}

impl<'m> TypeSource<'m> for OpView<'m> {
    fn terms(&self, part: Part) -> Option<Terms<'m>> {
        if let Part::Attribute(index) = part {
            return self.env.type_in(self.attribute_at(index)?).map(|ty| Terms::One(Term::Type(ty)));
        }
        let is_list = !matches!(self.definition.signature.arity(part), Arity::One | Arity::Optional);
        group_terms(is_list, self.values_of(part).types())
    }

    #[inline]
    fn only_type(&self, part: Part) -> Option<Type<'m>> {
        match part {
            Part::Attribute(index) => self.env.type_in(self.attribute_at(index)?),
            _ => self.first_of(part).map(Value::ty),
        }
    }

    fn count(&self, part: Part) -> usize {
        match part {
            Part::Attribute(index) => usize::from(self.attribute_at(index).is_some()),
            _ => self.values_of(part).len(),
        }
    }
}
