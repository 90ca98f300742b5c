//! An op whose custom form is being read, with its parts by name.

use std::cell::Cell;
use std::fmt::Display;

use irglot_ir::{Attr, BlockId, Context, RegionId, Type};
use irglot_syntax::{Diagnostic, Span};

use super::DefinedOp;
use super::given::{Given, members};
use super::relation::{Term, Terms, TypeSource, group_terms};
use super::signature::Arity;
use crate::engine::Env;
use crate::engine::enums::Enum;
use crate::engine::key::{Key, Part};
use crate::{NamedAttrs, OpState, Operand, Parser, Result};

/// Collects the parts of an op, in any order.
///
/// Give the types that the text has. The engine finds the others from the definition, resolves the operands,
/// and sets segment sizes and defaults.
pub struct OpBuilder<'c> {
    pub(super) definition: &'c DefinedOp,
    pub(super) env: Env<'c>,
    pub(super) state: Box<OpState<'c>>,
    pub(super) given: Given,
    /// Whether a hook has given or seen a type.
    has_shared_types: Cell<bool>,
}

impl<'c> OpBuilder<'c> {
    /// Lends `state` to a builder while `fill` runs.
    #[inline]
    pub(super) fn build(
        definition: &'c DefinedOp,
        parser: &mut Parser<'c>,
        state: &mut Box<OpState<'c>>,
        fill: impl FnOnce(&mut Parser<'c>, &mut Self) -> Result,
    ) -> Result {
        let mut builder = parser.spare_builders.pop().unwrap_or_else(|| Self::spare(definition, parser));
        (builder.definition, builder.env) = (definition, Env::of_parser(parser));
        builder.given.start(&definition.signature);
        std::mem::swap(state, &mut builder.state);
        let result = fill(parser, &mut builder);
        if builder.has_shared_types.take() && !definition.hooks.ignores_sizes {
            parser.depends_on_sizes();
        }
        std::mem::swap(state, &mut builder.state);
        parser.spare_builders.push(builder);
        result
    }

    #[cold]
    fn spare(definition: &'c DefinedOp, parser: &Parser<'c>) -> Box<Self> {
        let state = OpState::spare(parser.context());
        Box::new(Self {
            definition,
            env: Env::of_parser(parser),
            state,
            given: Given::default(),
            has_shared_types: Cell::new(false),
        })
    }

    // The methods that take a key are inlined as far as this, so that the hash of a name is a constant.
    #[inline(always)]
    #[track_caller]
    fn part<'k>(&self, key: impl Into<Key<'k>>) -> Part {
        self.definition.part(key.into())
    }

    /// The group whose types a hook gives or asks for.
    #[inline(always)]
    #[track_caller]
    fn shared_part<'k>(&self, key: impl Into<Key<'k>>) -> Part {
        self.has_shared_types.set(true);
        self.part(key)
    }

    #[inline]
    pub(super) fn types_of(&self, part: Part) -> impl Iterator<Item = Type<'c>> {
        self.given.group(part).types.iter().map(|&id| self.env.context.ty(id))
    }

    /// The context to make types and attributes in.
    #[inline]
    pub fn context(&self) -> &'c Context {
        self.env.context
    }

    /// The registry and the context.
    #[inline]
    pub fn env(&self) -> Env<'c> {
        self.env
    }

    /// The op's full name.
    #[inline]
    pub fn name(&self) -> &'c str {
        &self.definition.name
    }

    /// Where the op's name is written.
    pub fn name_span(&self) -> Span {
        self.state.name_span()
    }

    /// How many results have names before the `=`.
    pub fn named_results(&self) -> usize {
        self.state.named_results()
    }

    /// Whether the definition has a part with this name, for hooks that several ops share.
    #[inline(always)]
    pub fn declares<'k>(&self, key: impl Into<Key<'k>>) -> bool {
        self.definition.declares(key.into())
    }

    /// Adds an operand to a group.
    #[inline(always)]
    #[track_caller]
    pub fn add_operand<'k>(&mut self, key: impl Into<Key<'k>>, operand: Operand) {
        self.given.add_operand(self.part(key), operand);
    }

    /// Adds operands to a group.
    #[inline(always)]
    #[track_caller]
    pub fn add_operands<'k>(&mut self, key: impl Into<Key<'k>>, operands: impl IntoIterator<Item = Operand>) {
        let part = self.part(key);
        operands.into_iter().for_each(|operand| self.given.add_operand(part, operand));
    }

    /// Adds one list to a group that is declared `variadic($lengths)`.
    #[track_caller]
    pub fn add_list<'k>(&mut self, key: impl Into<Key<'k>>, operands: impl IntoIterator<Item = Operand>) {
        let part = self.part(key);
        let before = self.given.group(part).operands.len();
        self.add_operands(Key::of(part), operands);
        self.given.lengths.push((part, (self.given.group(part).operands.len() - before) as i64));
    }

    /// How many members a group of operands, regions or successors has so far.
    #[inline(always)]
    #[track_caller]
    pub fn count<'k>(&self, key: impl Into<Key<'k>>) -> usize {
        TypeSource::count(self, self.part(key))
    }

    /// Adds a type to a group of operands or results.
    #[inline(always)]
    #[track_caller]
    pub fn add_type<'k>(&mut self, key: impl Into<Key<'k>>, ty: Type<'c>) {
        self.given.add_types(self.shared_part(key), ty.id(), 1);
    }

    /// Adds types to a group of operands or results. In the end each operand needs one.
    #[inline(always)]
    #[track_caller]
    pub fn add_types<'k>(&mut self, key: impl Into<Key<'k>>, types: impl IntoIterator<Item = Type<'c>>) {
        self.given.add_each_type(self.shared_part(key), types);
    }

    /// Gives the same type to every operand that a group has so far.
    #[inline(always)]
    #[track_caller]
    pub fn add_type_for_each<'k>(&mut self, key: impl Into<Key<'k>>, ty: Type<'c>) {
        let part = self.shared_part(key);
        self.given.add_types(part, ty.id(), TypeSource::count(self, part));
    }

    /// The types that a group has so far.
    #[track_caller]
    pub fn types<'k>(&self, key: impl Into<Key<'k>>) -> Vec<Type<'c>> {
        self.types_of(self.shared_part(key)).collect()
    }

    /// The first type that a group has so far.
    #[track_caller]
    pub fn ty<'k>(&self, key: impl Into<Key<'k>>) -> Option<Type<'c>> {
        self.types_of(self.shared_part(key)).next()
    }

    /// Sets an attribute or a property.
    #[inline(always)]
    #[track_caller]
    pub fn set<'k>(&mut self, key: impl Into<Key<'k>>, value: Attr<'c>) {
        self.set_part(self.part(key), value);
    }

    #[inline(never)]
    fn set_part(&mut self, part: Part, value: Attr<'c>) {
        if let Part::Attribute(index) = part {
            let name = self.definition.signature.attribute(index).name.id(self.env.context);
            self.state.properties.set_id(name, value);
        }
    }

    /// An attribute or a property so far, whether it was set, stood in a dictionary or has a default.
    #[inline(always)]
    #[track_caller]
    pub fn get<'k>(&self, key: impl Into<Key<'k>>) -> Option<Attr<'c>> {
        self.attribute(self.part(key))
    }

    #[inline(never)]
    fn attribute(&self, part: Part) -> Option<Attr<'c>> {
        let Part::Attribute(index) = part else { return None };
        let field = self.definition.signature.attribute(index);
        let name = field.name.id(self.env.context);
        let given = self.state.attributes.get_id(name).or_else(|| self.state.properties.get_id(name));
        given.or_else(|| field.implied_value(self.env))
    }

    /// The enum that an integer attribute or a property is declared with.
    #[track_caller]
    pub fn enumeration<'k>(&self, key: impl Into<Key<'k>>) -> Option<&'c Enum> {
        let Part::Attribute(index) = self.part(key) else { return None };
        self.definition.signature.attribute(index).enumeration().map(|cases| &**cases)
    }

    /// The attribute dictionary, as for `parser.optional_attr_dict(op.attributes())`.
    #[inline]
    pub fn attributes(&mut self) -> &mut NamedAttrs<'c> {
        &mut self.state.attributes
    }

    /// Leaves the attributes that are not set absent, even those with a default.
    pub fn omit_defaults(&mut self) {
        self.state.omits_defaults = true;
    }

    /// Adds a region. One that is never added has no blocks.
    #[inline(always)]
    #[track_caller]
    pub fn add_region<'k>(&mut self, key: impl Into<Key<'k>>, region: RegionId) {
        self.given.regions.push((self.part(key), region));
    }

    /// The first region of a group so far.
    #[track_caller]
    pub fn region<'k>(&self, key: impl Into<Key<'k>>) -> Option<RegionId> {
        members(&self.given.regions, self.part(key)).next()
    }

    /// Gives a region the block and the implicit terminator that its text may leave out.
    pub fn ensure_terminator(&self, parser: &mut Parser<'c>, region: RegionId) -> Result {
        let traits = &self.definition.traits;
        if let Some(terminator) = &traits.implicit_terminator {
            return parser.ensure_terminator_named(&self.state, region, terminator.id(self.env.context));
        }
        if traits.is_single_block {
            parser.ensure_block(region);
        }
        Ok(())
    }

    /// Adds a successor.
    #[track_caller]
    pub fn add_successor<'k>(&mut self, key: impl Into<Key<'k>>, block: BlockId) {
        self.given.successors.push((self.part(key), block));
    }

    /// Reads a part as `$part` in a format would: operands, an attribute, regions or successors.
    #[inline(always)]
    #[track_caller]
    pub fn parse<'k>(&mut self, parser: &mut Parser<'c>, key: impl Into<Key<'k>>) -> Result {
        self.parse_part(parser, self.part(key))
    }

    /// Reads the types of a group as `qualified(type($group))` in a format would.
    #[track_caller]
    pub fn parse_types<'k>(&mut self, parser: &mut Parser<'c>, key: impl Into<Key<'k>>) -> Result {
        let part = self.part(key);
        self.parse_group_types(parser, part, self.definition.signature.arity(part))
    }

    /// A syntax error, which reads "`dialect.op` " and then `predicate`.
    #[cold]
    pub fn error(&self, predicate: impl Display) -> Diagnostic {
        Diagnostic::syntax(
            crate::codes::INVALID_OP,
            self.name_span(),
            format!("`{}` {predicate}", self.name()),
        )
    }

    /// A type in backticks, for a message.
    #[cold]
    pub fn show(&self, ty: Type<'_>) -> String {
        self.env.show(ty)
    }
}

impl<'c> TypeSource<'c> for OpBuilder<'c> {
    fn terms(&self, part: Part) -> Option<Terms<'c>> {
        if let Part::Attribute(_) = part {
            let value = self.get(Key::of(part))?;
            let unknown = || value.is_unknown().then(|| self.env.context.unknown_type());
            return self.env.type_in(value).or_else(unknown).map(|ty| Terms::One(Term::Type(ty)));
        }
        let is_list = !matches!(self.definition.signature.arity(part), Arity::One | Arity::Optional);
        group_terms(is_list, self.types_of(part)).filter(|_| self.given.group(part).is_typed)
    }

    #[inline]
    fn only_type(&self, part: Part) -> Option<Type<'c>> {
        match part {
            Part::Attribute(_) => self.env.type_in(self.attribute(part)?),
            _ => self.types_of(part).next(),
        }
    }

    fn count(&self, part: Part) -> usize {
        match part {
            Part::Operand(_) | Part::Operands => self.given.group(part).operands.len(),
            Part::Region(_) | Part::Regions => members(&self.given.regions, part).count(),
            Part::Successor(_) | Part::Successors => members(&self.given.successors, part).count(),
            _ => self.given.group(part).types.len(),
        }
    }
}
