//! An op of an older release while it is turned into today's.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::HashMap;
use irglot_ir::{Attr, Context, NameId, Op, OpId, Region, Type, Value};
use irglot_syntax::Span;

use super::Env;
use crate::NamedAttrs;

pub(super) const SEGMENTS: &str = "operandSegmentSizes";

/// An operand of a [`Draft`].
#[derive(Clone, Copy, Debug)]
pub struct DraftValue<'m> {
    pub(crate) origin: Origin<'m>,
    ty: Type<'m>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin<'m> {
    /// With where it is used.
    Read(Value<'m>, Span),
    /// The result of the op with this index among those that were added.
    Added(usize),
}

impl<'m> DraftValue<'m> {
    /// Its type as of the older release.
    pub fn ty(self) -> Type<'m> {
        self.ty
    }

    /// The value of the constant that defines it.
    pub fn constant(self) -> Option<Attr<'m>> {
        let Origin::Read(value, _) = self.origin else { return None };
        let op = value
            .defining_op()
            .filter(|op| op.name().ends_with(".constant") || op.name().ends_with(".const"))?;
        op.attr("value").or_else(|| op.attr("values"))
    }
}

impl<'m> From<Value<'m>> for DraftValue<'m> {
    fn from(value: Value<'m>) -> Self {
        Self { origin: Origin::Read(value, Span::default()), ty: value.ty() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Kept,
    Erased,
    /// It has no form today, for this reason.
    Stranded(&'static str),
}

/// The symbols of a module by their parent and name, once one is asked for.
pub(crate) type Symbols<'m> = Rc<OnceCell<HashMap<(OpId, &'m str), Op<'m>>>>;

/// An op of an older release, for an `upgrade` hook to edit. It has not been verified.
pub struct Draft<'m> {
    env: Env<'m>,
    symbols: Symbols<'m>,
    original: Op<'m>,
    name: NameId,
    operands: Vec<DraftValue<'m>>,
    results: Vec<Type<'m>>,
    /// Properties too.
    attributes: NamedAttrs<'m>,
    regions: Vec<Region<'m>>,
    /// The ops to add before it, which have one result each.
    pub(crate) earlier: Vec<Self>,
    pub(crate) fate: Fate,
    pub(crate) is_opaque: bool,
    pub(super) edit_count: usize,
}

impl<'m> Draft<'m> {
    pub(crate) fn of(op: Op<'m>, env: Env<'m>, symbols: &Symbols<'m>) -> Self {
        let mut draft = Self::without_parts(op, op.name_id(), env, symbols);
        let operand =
            |(value, &span): (Value<'m>, _)| DraftValue { origin: Origin::Read(value, span), ty: value.ty() };
        draft.operands.extend(op.operands().zip(op.operand_spans()).map(operand));
        draft.results.extend(op.results().types());
        draft.regions.extend(op.regions());
        for &(name, value) in op.properties().ids().iter().chain(op.attributes().ids()) {
            draft.attributes.push_id(name, env.context.attr(value));
        }
        Self { is_opaque: op.is_opaque(), ..draft }
    }

    fn without_parts(original: Op<'m>, name: NameId, env: Env<'m>, symbols: &Symbols<'m>) -> Self {
        Self {
            env,
            symbols: Rc::clone(symbols),
            original,
            name,
            operands: Vec::new(),
            results: Vec::new(),
            attributes: NamedAttrs::new(env.context),
            regions: Vec::new(),
            earlier: Vec::new(),
            fate: Fate::Kept,
            is_opaque: false,
            edit_count: 0,
        }
    }

    pub(crate) fn is_changed(&self) -> bool {
        self.edit_count > 0
    }

    pub(crate) fn name_id(&self) -> NameId {
        self.name
    }

    /// Turns segment sizes that are a vector into an array, and says whether there were any.
    pub(crate) fn convert_segment_sizes(&mut self) -> bool {
        let before = self.edit_count;
        for name in [SEGMENTS, "resultSegmentSizes"] {
            if let Some(sizes) = self.get(name).and_then(|sizes| sizes.as_dense()?.to_i64s()) {
                self.set(name, self.context().dense_array_attr(32, &sizes));
            }
        }
        self.edit_count > before
    }

    /// The context to make types and attributes in.
    pub fn context(&self) -> &'m Context {
        self.env.context
    }

    /// Today's definitions.
    pub fn env(&self) -> Env<'m> {
        self.env
    }

    /// The op as it was read, among its neighbours.
    pub fn original(&self) -> Op<'m> {
        self.original
    }

    /// Whether it was not read from a custom form, so that its enums are numbers of the older release.
    pub fn is_generic(&self) -> bool {
        !self.original.module().source().slice(self.original.name_span()).starts_with(char::is_alphabetic)
    }

    /// The nearest op around it or beside it that defines this symbol.
    pub fn symbol(&self, name: &str) -> Option<Op<'m>> {
        let named = |op: Op<'m>| Some(((op.parent()?.id(), op.symbol_name()?), op));
        let symbols = self.symbols.get_or_init(|| self.original.module().walk().filter_map(named).collect());
        let name = self.context().name(self.context().name_id(name));
        self.original.ancestors().find_map(|table| symbols.get(&(table.id(), name)).copied())
    }

    /// The full name.
    pub fn name(&self) -> &'m str {
        self.context().name(self.name)
    }

    /// Makes it another op.
    pub fn rename(&mut self, name: &str) {
        self.name = self.context().name_id(name);
        self.edit_count += 1;
    }

    /// The operands.
    pub fn operands(&self) -> &[DraftValue<'m>] {
        &self.operands
    }

    /// An operand, if there are that many.
    pub fn operand(&self, index: usize) -> Option<DraftValue<'m>> {
        self.operands.get(index).copied()
    }

    /// The operands, to be changed.
    pub fn operands_mut(&mut self) -> &mut Vec<DraftValue<'m>> {
        self.edit_count += 1;
        &mut self.operands
    }

    /// The types of the results.
    pub fn results(&self) -> &[Type<'m>] {
        &self.results
    }

    /// The type of the first result, if there is one.
    pub fn result(&self) -> Option<Type<'m>> {
        self.results.first().copied()
    }

    /// Adds a result, which nothing uses.
    pub fn add_result(&mut self, ty: Type<'m>) {
        self.results.push(ty);
        self.edit_count += 1;
    }

    /// The regions.
    pub fn regions(&self) -> &[Region<'m>] {
        &self.regions
    }

    /// The regions, to be changed. One that it takes from another op must not stay there.
    pub fn regions_mut(&mut self) -> &mut Vec<Region<'m>> {
        self.edit_count += 1;
        &mut self.regions
    }

    pub(crate) fn attributes(&self) -> &NamedAttrs<'m> {
        &self.attributes
    }

    /// An attribute or a property.
    pub fn get(&self, name: &str) -> Option<Attr<'m>> {
        self.attributes.get(name)
    }

    /// The integers in an attribute, whichever kind of list it is.
    pub fn integers(&self, name: &str) -> Option<Vec<i64>> {
        let attr = self.get(name)?;
        match (attr.as_i64s(), attr.as_array()) {
            (Some(values), _) => Some(values.to_vec()),
            (_, Some(members)) => members.map(Attr::as_i64).collect(),
            _ => attr
                .as_dense()
                .filter(|dense| dense.count() <= irglot_syntax::limits::EXPANSION as u64)?
                .to_i64s(),
        }
    }

    /// Sets an attribute or a property.
    pub fn set(&mut self, name: &str, value: Attr<'m>) {
        if self.get(name) != Some(value) {
            self.attributes.set(name, value);
            self.edit_count += 1;
        }
    }

    /// Takes out an attribute or a property.
    pub fn take(&mut self, name: &str) -> Option<Attr<'m>> {
        self.attributes.remove(name).inspect(|_| self.edit_count += 1)
    }

    /// Sets how many operands each group has.
    pub fn set_segments(&mut self, sizes: &[usize]) {
        let sizes: Vec<_> = sizes.iter().map(|&size| size as i64).collect();
        self.set(SEGMENTS, self.context().dense_array_attr(32, &sizes));
    }

    /// Adds an op of today's release before this one, and gives its result.
    pub fn add_op(
        &mut self,
        name: &str,
        operands: &[DraftValue<'m>],
        attributes: &[(&str, Attr<'m>)],
        ty: Type<'m>,
    ) -> DraftValue<'m> {
        let mut op =
            Self::without_parts(self.original, self.context().name_id(name), self.env, &self.symbols);
        op.operands.extend(operands);
        attributes.iter().for_each(|&(name, value)| op.set(name, value));
        op.add_result(ty);
        self.earlier.push(op);
        self.edit_count += 1;
        DraftValue { origin: Origin::Added(self.earlier.len() - 1), ty }
    }

    /// Leaves the op out. It must have no results.
    pub fn erase(&mut self) {
        self.fate = Fate::Erased;
        self.edit_count += 1;
    }

    /// Keeps the op as it was written, opaque, with a warning that gives `reason`. It returns `None`, for `?`.
    pub fn give_up<T>(&mut self, reason: &'static str) -> Option<T> {
        self.fate = Fate::Stranded(reason);
        self.edit_count += 1;
        None
    }
}
