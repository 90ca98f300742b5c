//! An op while it is being read.

use irglot_ir::{Attr, AttrId, BlockId, Context, NameId, RegionId, Type, ValueId};
use irglot_syntax::Span;

/// Named attributes in the order they were added.
#[derive(Clone, Debug)]
pub struct NamedAttrs<'c> {
    context: &'c Context,
    pub(super) entries: Vec<(NameId, AttrId)>,
}

impl<'c> NamedAttrs<'c> {
    /// An empty list.
    pub fn new(context: &'c Context) -> Self {
        Self { context, entries: Vec::new() }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.entries.iter().rposition(|&(key, _)| self.context.name(key) == name)
    }

    /// The attribute called `name`.
    pub fn get(&self, name: &str) -> Option<Attr<'c>> {
        self.position(name).map(|index| self.context.attr(self.entries[index].1))
    }

    /// Adds an attribute, in place of any other called `name`.
    pub fn set(&mut self, name: &str, value: Attr<'_>) {
        match self.position(name) {
            Some(index) => self.entries[index].1 = value.id(),
            None => self.push(name, value),
        }
    }

    /// Adds an attribute. An op's attributes that have a name twice are an error.
    pub fn push(&mut self, name: &str, value: Attr<'_>) {
        self.push_id(self.context.name_id(name), value);
    }

    /// Adds an attribute whose name is already interned.
    pub fn push_id(&mut self, name: NameId, value: Attr<'_>) {
        self.entries.push((name, value.id()));
    }

    /// [`get`](Self::get) for a name that is already interned.
    #[inline]
    pub fn get_id(&self, name: NameId) -> Option<Attr<'c>> {
        self.entries.iter().rfind(|&&(key, _)| key == name).map(|&(_, value)| self.context.attr(value))
    }

    /// [`set`](Self::set) for a name that is already interned.
    #[inline]
    pub fn set_id(&mut self, name: NameId, value: Attr<'_>) {
        match self.entries.iter_mut().rfind(|(key, _)| *key == name) {
            Some(entry) => entry.1 = value.id(),
            None => self.push_id(name, value),
        }
    }

    /// Takes out the attribute called `name`.
    pub fn remove(&mut self, name: &str) -> Option<Attr<'c>> {
        self.position(name).map(|index| self.context.attr(self.entries.remove(index).1))
    }

    /// Keeps only the attributes that `keep` holds for.
    pub fn retain(&mut self, mut keep: impl FnMut(&'c str, Attr<'c>) -> bool) {
        let context = self.context;
        self.entries.retain(|&(name, value)| keep(context.name(name), context.attr(value)));
    }

    /// The names and attributes.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&'c str, Attr<'c>)> {
        self.entries.iter().map(|&(name, value)| (self.context.name(name), self.context.attr(value)))
    }

    /// Whether there is no attribute.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The attributes as a dictionary.
    pub fn to_attr(&self) -> Attr<'c> {
        self.context.dictionary_attr_of_ids(&self.entries)
    }

    pub(super) fn to_optional_id(&self) -> Option<AttrId> {
        (!self.is_empty()).then(|| self.to_attr().id())
    }
}

/// The parts of an op, which its parser fills in.
#[derive(Debug)]
pub struct OpState<'c> {
    pub(super) name: NameId,
    pub(super) name_span: Span,
    pub(super) named_results: usize,
    pub(super) operands: Vec<ValueId>,
    pub(super) operand_spans: Vec<Span>,
    pub(super) operand_types: Vec<Type<'c>>,
    /// Properties of an unknown op, which need not be a dictionary.
    pub(super) raw_properties: Option<Attr<'c>>,
    pub(super) is_opaque: bool,
    /// Whether absent attributes stay absent even if they have a default.
    pub(crate) omits_defaults: bool,
    /// The types of the results.
    pub results: Vec<Type<'c>>,
    /// The attributes that are part of the op's meaning.
    pub properties: NamedAttrs<'c>,
    /// The attribute dictionary. Properties in it move to [`properties`](Self::properties) at the end.
    pub attributes: NamedAttrs<'c>,
    /// The regions.
    pub regions: Vec<RegionId>,
    /// The successors.
    pub successors: Vec<BlockId>,
}

impl<'c> OpState<'c> {
    pub(crate) fn has_operands(&self) -> bool {
        !self.operands.is_empty()
    }

    /// An op without parts, for [`Parser::build`](crate::Parser::build). Errors about it point at `span`.
    pub fn new(context: &'c Context, name: &str, span: Span) -> Self {
        Self::with_name(context, context.name_id(name), span)
    }

    /// One for the parser to reuse.
    #[cold]
    pub(crate) fn spare(context: &'c Context) -> Box<Self> {
        Box::new(Self::new(context, "", Span::default()))
    }

    pub(super) fn with_name(context: &'c Context, name: NameId, name_span: Span) -> Self {
        Self {
            name,
            name_span,
            named_results: 0,
            operands: Vec::new(),
            operand_spans: Vec::new(),
            operand_types: Vec::new(),
            raw_properties: None,
            is_opaque: false,
            omits_defaults: false,
            results: Vec::new(),
            properties: NamedAttrs::new(context),
            attributes: NamedAttrs::new(context),
            regions: Vec::new(),
            successors: Vec::new(),
        }
    }

    /// Drops all parts, but keeps their memory.
    pub(crate) fn clear(&mut self) {
        self.operands.clear();
        self.operand_spans.clear();
        self.operand_types.clear();
        self.raw_properties = None;
        self.is_opaque = false;
        self.omits_defaults = false;
        self.results.clear();
        self.properties.entries.clear();
        self.attributes.entries.clear();
        self.regions.clear();
        self.successors.clear();
    }

    /// The full name.
    pub fn name(&self) -> &'c str {
        self.properties.context.name(self.name)
    }

    /// Makes it another op, for a form that stands for several.
    pub fn rename(&mut self, name: &str) {
        self.name = self.properties.context.name_id(name);
    }

    /// Where the name is written.
    pub fn name_span(&self) -> Span {
        self.name_span
    }

    /// How many results have names before the `=`.
    pub fn named_results(&self) -> usize {
        self.named_results
    }

    /// The operands so far. [`Parser::resolve`](crate::Parser::resolve) adds one that is written.
    pub fn operands(&self) -> &[ValueId] {
        &self.operands
    }

    /// The types of the operands so far.
    pub fn operand_types(&self) -> &[Type<'c>] {
        &self.operand_types
    }

    /// Adds an operand that is not written in the text.
    pub fn add_operand(&mut self, value: ValueId, ty: Type<'c>) {
        self.add_written_operand(value, ty, Span::default());
    }

    #[inline]
    pub(super) fn add_written_operand(&mut self, value: ValueId, ty: Type<'c>, span: Span) {
        self.operands.push(value);
        self.operand_types.push(ty);
        self.operand_spans.push(span);
    }

    /// The property called `name`, whether or not it was written in the attribute dictionary.
    pub fn attr(&self, name: &str) -> Option<Attr<'c>> {
        self.attributes.get(name).or_else(|| self.properties.get(name))
    }
}
