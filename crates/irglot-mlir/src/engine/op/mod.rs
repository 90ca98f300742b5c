//! The ops of a definition.

mod builder;
mod finish;
mod format;
mod given;
mod in_context;
mod inference;
mod parse;
mod print;
mod relation;
mod signature;
mod traits;
mod type_rules;
mod verify;
mod view;

use std::sync::Arc;

pub use builder::OpBuilder;
pub use in_context::OpInContext;
use irglot_ir::{Block, Op, Value, Values};
use irglot_notation::{Expr, ItemKind, Syntax};
pub use view::OpView;

use self::format::Program;
use self::inference::Rule;
use self::relation::Relation;
use self::signature::{Arity, Signature};
use self::traits::Traits;
use super::Env;
use super::compiler::{Fault, Library, Outcome, missing};
use super::field::AttributeField;
use super::hooks::OpHooks;
use super::key::{Key, Part};
use crate::{
    NamedAttrs, OpDefinition, OpState, OpTraits, Parser, Printer, Registry, Release, Result, Verifier,
};

pub(super) struct DefinedOp {
    name: Box<str>,
    library: Arc<Library>,
    signature: Signature,
    traits: Traits,
    relations: Box<[Relation]>,
    relation_sources: Vec<Expr>,
    hooks: OpHooks,
    form: Outcome<Form>,
    is_of_other_release: bool,
}

/// The op's custom form.
enum Form {
    None,
    Hook(Box<[Rule]>),
    Format(Program, Box<[Rule]>),
}

/// The name under which older files give segment sizes.
fn modern_name(name: &str) -> Option<&'static str> {
    match name {
        "operand_segment_sizes" => Some(signature::OPERAND_SEGMENTS),
        "result_segment_sizes" => Some(signature::RESULT_SEGMENTS),
        _ => None,
    }
}

fn rename_old_segments(properties: &mut NamedAttrs<'_>) {
    let old = properties.iter().find_map(|(name, value)| Some((name, modern_name(name)?, value)));
    if let Some((old, new, value)) = old {
        properties.remove(old);
        properties.set(new, value);
    }
}

impl DefinedOp {
    pub fn compile(library: &Arc<Library>, op: irglot_notation::OpDefinition) -> Outcome<Self> {
        let compiler = library.compiler();
        let signature = Signature::compile(&compiler, &op)?;
        let traits = Traits::compile(&signature, &op.traits)?;
        let hooks = library.hooks.for_op(&op.name, |name| traits.has(name));
        let relations = op.relations.iter().map(|it| Relation::compile(&compiler, &signature, it));
        let relations: Box<[Relation]> = relations.collect::<Outcome<_>>()?;
        let plan = |typed: Option<&[Part]>| {
            inference::plan(&signature, &traits, &relations, typed, hooks.infer.is_some())
        };
        let is_of_other_release = library.definition.differs(ItemKind::Op, &op.name);
        let has_own_format = is_of_other_release && matches!(op.syntax, Syntax::Format(_));
        let form = match &op.syntax {
            _ if hooks.syntax.is_some() && !has_own_format => plan(None).map(Form::Hook),
            Syntax::None => Ok(Form::None),
            Syntax::Format(format) => Program::compile(&compiler, &signature, format)
                .and_then(|program| plan(Some(&program.typed)).map(|rules| Form::Format(program, rules))),
            _ => Err(missing("a syntax".to_owned())),
        };
        let name = format!("{}.{}", library.definition.name(), op.name).into();
        Ok(Self {
            name,
            library: Arc::clone(library),
            signature,
            traits,
            relations,
            relation_sources: op.relations,
            hooks,
            form,
            is_of_other_release,
        })
    }

    /// Why its custom form cannot be read, if it cannot.
    pub fn syntax_fault(&self) -> Option<&Fault> {
        self.form.as_ref().err()
    }

    #[inline(always)]
    #[track_caller]
    fn part(&self, key: Key<'_>) -> Part {
        key.resolve(&self.name, |_, hash| self.signature.find_hashed(hash))
    }

    #[inline(always)]
    fn declares(&self, key: Key<'_>) -> bool {
        key.is_found(|hash| self.signature.find_hashed(hash))
    }

    /// Gives the rules for the types that the form leaves out.
    #[inline]
    fn parse_form<'c>(&self, parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result<&[Rule]> {
        match (&self.form, self.hooks.syntax) {
            (Ok(Form::Format(program, rules)), _) => {
                op.parse_steps(parser, &program.steps)?;
                if self.is_of_other_release && parser.registry().release() > Release::TODAY {
                    self.refuse_shown_attributes(program, op)?;
                }
                Ok(rules)
            }
            (Ok(Form::Hook(rules)), Some((parse, _))) => parse(parser, op).map(|()| &**rules),
            _ => Err(op.error("has no custom form")),
        }
    }

    /// After LLVM 22, an attribute that has a place in the format cannot stand in the dictionary.
    #[cold]
    fn refuse_shown_attributes(&self, program: &Program, op: &mut OpBuilder<'_>) -> Result {
        let is_shown = |name: &&str| {
            self.signature.attribute_index(name).is_some_and(|it| program.shown[usize::from(it)])
        };
        let shown = op.attributes().iter().map(|(name, _)| name).find(is_shown);
        shown.map_or(Ok(()), |name| Err(op.error(format_args!("cannot have `{name}` in its dictionary"))))
    }

    pub fn fields(&self) -> &[AttributeField] {
        &self.signature.attributes
    }

    pub fn operand_groups(&self) -> usize {
        self.signature.operands.groups.len()
    }

    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.has(name)
    }

    pub fn has_syntax_hook(&self) -> bool {
        self.hooks.syntax.is_some()
    }

    pub fn has_verifier_hook(&self) -> bool {
        let OpHooks { verify, verify_in_context, verify_regions, verify_symbols, .. } = &self.hooks;
        !(verify.is_empty()
            && verify_in_context.is_empty()
            && verify_regions.is_empty()
            && verify_symbols.is_empty())
    }

    pub fn view<'m>(&'m self, op: Op<'m>, env: Env<'m>) -> Option<OpInContext<'m>> {
        OpView::new(op, self, env).ok().map(OpInContext)
    }

    fn view_in<'m>(&'m self, registry: &'m Registry, op: Op<'m>) -> Option<OpInContext<'m>> {
        self.view(op, Env::new(op.context(), registry))
    }
}

impl OpDefinition for DefinedOp {
    fn traits(&self) -> OpTraits {
        let syntax = match self.form {
            Ok(Form::None) => OpTraits::GENERIC_ONLY,
            Ok(_) => OpTraits::NONE,
            Err(_) => OpTraits::OPAQUE_SYNTAX,
        };
        let symbols =
            if self.hooks.verify_symbols.is_empty() { OpTraits::NONE } else { OpTraits::USES_SYMBOLS };
        let looks_further = !(self.traits.parents.is_empty()
            && self.signature.regions.is_empty()
            && self.hooks.verify_in_context.is_empty()
            && self.hooks.verify_regions.is_empty());
        let rules = if looks_further { OpTraits::NONE } else { OpTraits::SIGNATURE_RULES_ONLY };
        self.traits.core | syntax | symbols | rules
    }

    fn default_dialect(&self) -> Option<&str> {
        self.traits.default_dialect.as_deref()
    }

    fn is_property(&self, name: &str) -> bool {
        self.signature.attribute_index(modern_name(name).unwrap_or(name)).is_some()
    }

    fn parse<'c>(&'c self, parser: &mut Parser<'c>, state: &mut Box<OpState<'c>>) -> Result {
        if self.is_of_other_release {
            parser.note_other_form(state.name_span());
        }
        OpBuilder::build(self, parser, state, |parser, op| {
            let rules = match self.hooks.ignores_sizes {
                true => parser.passing_types_on(|parser| self.parse_form(parser, op))?,
                false => self.parse_form(parser, op)?,
            };
            op.finish(parser, rules)
        })
    }

    fn complete<'c>(&'c self, env: Env<'c>, state: &mut OpState<'c>) {
        const SIZES: &str = "operandSegmentSizes";
        let has_operands = state.has_operands();
        let properties = &mut state.properties;
        if self.signature.operands.segments.or(self.signature.results.segments).is_some() {
            rename_old_segments(properties);
            // MLIR starts the sizes at zero, so an op without operands need not give them.
            if self.signature.operands.segments.is_some() && !has_operands && properties.get(SIZES).is_none()
            {
                properties.set(SIZES, env.context.dense_array_attr(32, &vec![0; self.operand_groups()]));
            }
        }
        for field in self.signature.completed.iter().map(|&index| self.signature.attribute(index)) {
            let name = field.name.id(env.context);
            match (properties.get_id(name), field.implied_value(env)) {
                (Some(value), _) if field.is_native() => properties.set_id(name, field.canonical(value, env)),
                (None, Some(default)) if field.is_native() || !state.omits_defaults => {
                    properties.push_id(name, default)
                }
                _ => {}
            }
        }
    }

    fn print<'m>(&'m self, printer: &mut Printer<'m>, op: Op<'m>) -> Option<()> {
        let view = OpView::of_verified(op, self, Env::of_printer(printer));
        if !printer.is_verified {
            view.check().ok()?;
        }
        if self.hooks.generic_if.is_some_and(|test| test(&view)) {
            return None;
        }
        match (&self.form, self.hooks.syntax) {
            (Ok(Form::Format(program, _)), _) => view.print_steps(printer, program, &program.steps),
            (_, Some((_, print))) => print(printer, &view),
            _ => return None,
        }
        Some(())
    }

    fn name_results<'m>(&'m self, registry: &'m Registry, op: Op<'m>, name: &mut dyn FnMut(Value<'m>, &str)) {
        if self.hooks.result_names.is_none() && self.traits.result_names.is_empty() {
            return;
        }
        let Some(view) = self.view_in(registry, op) else { return };
        if let Some(hook) = self.hooks.result_names {
            return hook(&view, name);
        }
        for (group, stem) in (0..self.signature.results.groups.len() as u8).zip(&self.traits.result_names) {
            view.values_of(Part::Result(group)).take(1).for_each(|first| name(first, stem));
        }
    }

    fn name_arguments<'m>(
        &'m self,
        registry: &'m Registry,
        op: Op<'m>,
        region: usize,
        name: &mut dyn FnMut(Value<'m>, &str),
    ) {
        if let Some(hook) = self.hooks.argument_names
            && let (Some(view), Some(region)) = (self.view_in(registry, op), op.region(region))
        {
            hook(&view, region, name);
        }
    }

    fn name_blocks<'m>(&'m self, registry: &'m Registry, op: Op<'m>, name: &mut dyn FnMut(Block<'m>, &str)) {
        if let Some(hook) = self.hooks.block_names
            && let Some(view) = self.view_in(registry, op)
        {
            hook(&view, name);
        }
    }

    fn check_successor_operands<'m>(
        &'m self,
        registry: &'m Registry,
        op: Op<'m>,
        check: &mut dyn FnMut(Block<'m>, Values<'m>) -> Result,
    ) -> Result {
        let Some((&last, others)) = self.traits.branch_operands.split_last() else { return Ok(()) };
        if op.operands().is_empty() {
            return op.successors().try_for_each(|target| check(target, op.operands()));
        }
        let (Some(view), mut targets) = (self.view_in(registry, op), op.successors()) else { return Ok(()) };
        for (&group, target) in others.iter().zip(&mut targets) {
            check(target, view.values_of(group))?;
        }
        match self.signature.arity(last) {
            Arity::Nested(_) => {
                targets.zip(view.lists(Key::of(last))).try_for_each(|(target, list)| check(target, list.0))
            }
            _ => targets.try_for_each(|target| check(target, view.values_of(last))),
        }
    }

    fn verify_signature<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        self.verify_shape(verifier, op)
    }

    fn verify<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        self.verify_surroundings(verifier, op)
    }

    fn verify_regions<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        self.verify_implicit_terminators(op)?;
        self.run(&self.hooks.verify_regions, verifier, op)
    }

    fn verify_symbol_uses<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        self.run(&self.hooks.verify_symbols, verifier, op)
    }
}
