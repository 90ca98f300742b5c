//! Copies the IR of an older release into today's, passing each op through the steps that its definition lists.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use irglot_ir::{
    Attr, Block, BlockId, Module, NameId, NewArgument, NewOp, Op, OpId, Region, RegionId, Value, ValueId,
};
use irglot_syntax::{Diagnostic, Diagnostics, Span, with_stack};

use super::parts::Parts;
use super::{Release, Sign};
use crate::engine::{Draft, Env, Fate, Origin, Steps, Symbols};
use crate::program::Extras;
use crate::{OpState, Registry, codes};

/// How an op of the new IR relates to the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Changed,
    /// It is new, and stands before the op that needs it.
    Added,
}

/// What a migration did, for `upgrade` to do to the text.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub edits: HashMap<OpId, Edit>,
    /// The text of the ops that each block has lost.
    pub erased: HashMap<BlockId, Vec<Span>>,
}

/// The steps of each op, looked up once.
struct History<'m> {
    old: Env<'m>,
    today: Env<'m>,
    steps: HashMap<NameId, Rc<[Steps]>>,
    symbols: Symbols<'m>,
}

impl<'m> History<'m> {
    fn new(module: &'m Module, registry: &'m Registry, release: Release) -> Self {
        let context = module.context();
        let old = Env::new(context, registry.at(release));
        Self {
            old,
            today: Env::new(context, registry),
            steps: HashMap::default(),
            symbols: Symbols::default(),
        }
    }

    /// Takes an op through the releases, and tells `changed_by` of each that it had to be changed from.
    fn draft(&mut self, op: Op<'m>, only_syntax: bool, mut changed_by: impl FnMut(Release)) -> Draft<'m> {
        let mut draft = Draft::of(op, self.today, &self.symbols);
        if op.is_opaque() {
            return draft;
        }
        if draft.convert_segment_sizes() {
            changed_by(Release::llvm(15));
        }
        let mut done = None;
        while draft.fate == Fate::Kept {
            let (old, name) = (self.old, draft.name_id());
            let all = Rc::clone(self.steps.entry(name).or_insert_with(|| old.upgrades(draft.name()).into()));
            let Some(steps) = all.iter().find(|steps| Some(steps.release) > done) else { break };
            if steps.apply(&mut draft, only_syntax) {
                changed_by(steps.release);
            }
            done = Some(steps.release);
        }
        draft
    }
}

/// The ops whose parts are those of an older release.
pub(super) fn signs(module: &Module, registry: &Registry) -> Vec<Sign> {
    let (mut history, mut signs) = (History::new(module, registry, Release::OLDEST), Vec::new());
    for op in module.walk() {
        history.draft(op, true, |release| signs.push(Sign { span: op.name_span(), release }));
    }
    signs
}

struct Migration<'a, 'm> {
    history: History<'m>,
    parts: Parts<'m>,
    registry: &'m Registry,
    release: Release,
    new: Module,
    values: Vec<Option<ValueId>>,
    blocks: Vec<Option<BlockId>>,
    /// What stands in for the values that are used before their definition.
    placeholders: HashMap<ValueId, ValueId>,
    extras: &'a mut Extras,
    diagnostics: &'a mut Diagnostics,
}

pub(crate) fn migrate(
    old: &Module,
    registry: &Registry,
    release: Release,
    extras: &mut Extras,
    diagnostics: &mut Diagnostics,
) -> Module {
    let history = History::new(old, registry, release);
    let mut migration = Migration {
        parts: Parts::new(history.old),
        history,
        registry,
        release,
        new: Module::new(Arc::clone(old.context()), Arc::clone(old.source())),
        values: vec![None; old.value_count()],
        blocks: vec![None; old.block_count()],
        placeholders: HashMap::default(),
        extras,
        diagnostics,
    };
    migration.ops(old.body(), migration.new.body().id());
    let Migration { mut new, mut parts, values, placeholders, extras, .. } = migration;
    let defined: HashMap<_, _> = placeholders
        .into_iter()
        .filter_map(|(old, placeholder)| Some((placeholder, values[old.index()]?)))
        .collect();
    new.replace_operands(|value| defined.get(&value).copied().unwrap_or(value));
    for alias in &mut extras.aliases {
        alias.value = parts.attr(old.context().attr(alias.value));
    }
    extras.template_ids.clear();
    extras.has_only_backward_uses = false;
    new
}

impl<'m> Migration<'_, 'm> {
    fn ops(&mut self, old: Block<'m>, block: BlockId) {
        for op in old.ops() {
            let mut draft = self.history.draft(op, false, |_| {});
            match draft.fate {
                Fate::Kept => {}
                Fate::Erased => {
                    self.extras.changes.erased.entry(block).or_default().push(op.span());
                    continue;
                }
                Fate::Stranded(reason) => {
                    self.warn_of_stranded_op(op, reason);
                    draft = Draft::of(op, self.history.today, &self.history.symbols);
                    draft.is_opaque = true;
                }
            }
            let mut added = Vec::new();
            for earlier in std::mem::take(&mut draft.earlier) {
                let id = self.add(&earlier, block, &added, false);
                self.extras.changes.edits.insert(id, Edit::Added);
                added.extend(self.new.op(id).results().map(Value::id));
            }
            let id = self.add(&draft, block, &added, true);
            if draft.is_changed() {
                self.extras.changes.edits.insert(id, Edit::Changed);
            }
            for (old, new) in op.results().zip(self.new.op(id).results()) {
                self.values[old.id().index()] = Some(new.id());
            }
        }
    }

    fn warn_of_stranded_op(&mut self, op: Op<'m>, reason: &str) {
        let message = format!(
            "this `{}` of {} has no form in {}, so it is kept as it is, unchecked: {reason}",
            op.name(),
            self.release,
            Release::TODAY
        );
        self.diagnostics
            .push(Diagnostic::syntax(codes::NO_MODERN_FORM, op.name_span(), message).into_warning());
        self.extras.first_opaque.get_or_insert(op.name_span());
    }

    /// `added` are the results of the ops that were added for the same original.
    fn add(&mut self, draft: &Draft<'m>, block: BlockId, added: &[ValueId], is_original: bool) -> OpId {
        let op = draft.original();
        let regions: Vec<_> =
            draft.regions().iter().map(|&region| with_stack(|| self.region(region))).collect();
        let successors: Vec<_> = op.successors().filter(|_| is_original).map(|it| self.block(it)).collect();
        let operands: Vec<_> = (draft.operands().iter())
            .map(|operand| match operand.origin {
                Origin::Read(value, span) => (self.value(value), span),
                Origin::Added(index) => (added[index], Span::default()),
            })
            .collect();
        let mut names = op.results().filter(|_| is_original).map(Value::span);
        let results: Vec<_> =
            draft.results().iter().map(|&ty| (self.parts.ty(ty), names.next().unwrap_or_default())).collect();
        let (properties, attributes) = match draft.is_changed() {
            true => self.dictionaries(draft),
            false => (op.properties_attr(), op.attributes_attr()),
        };
        let new = NewOp::new(draft.name_id())
            .regions(&regions)
            .successors(&successors)
            .properties(properties.map(|attr| self.parts.attr(attr)))
            .attributes(attributes.map(|attr| self.parts.attr(attr)))
            .location(op.location().map(Attr::id))
            .spans(if is_original { op.span() } else { op.name_span() }, op.name_span())
            .opaque(draft.is_opaque);
        self.new.add_op_with(block, new, operands.into_iter(), results.into_iter())
    }

    /// Divides a draft's attributes into properties and the others, as today's definition does.
    fn dictionaries(&self, draft: &Draft<'m>) -> (Option<Attr<'m>>, Option<Attr<'m>>) {
        let (env, definition) = (self.history.today, self.registry.op(draft.name()));
        let mut state = OpState::new(env.context(), draft.name(), Span::default());
        for (name, value) in draft.attributes().iter() {
            let is_property = definition.is_some_and(|definition| definition.is_property(name));
            if is_property { &mut state.properties } else { &mut state.attributes }.push(name, value);
        }
        if let Some(definition) = definition {
            definition.complete(env, &mut state);
        }
        [state.properties, state.attributes].map(|attrs| (!attrs.is_empty()).then(|| attrs.to_attr())).into()
    }

    fn region(&mut self, old: Region<'m>) -> RegionId {
        let region = self.new.add_region();
        self.new.set_region_span(region, old.span());
        for old in old.blocks() {
            let (block, first) = (self.block(old), self.new.value_count());
            self.new.place_block(block, region);
            self.new.set_block_label(block, old.label());
            let arguments = old.arguments().map(|argument| {
                NewArgument::new(self.parts.ty(argument.ty()), argument.span())
                    .location(argument.location().map(Attr::id))
            });
            self.new.set_arguments(block, arguments);
            for (index, argument) in old.arguments().enumerate() {
                self.values[argument.id().index()] = Some(ValueId::from_index(first + index));
            }
            self.ops(old, block);
        }
        region
    }

    fn block(&mut self, old: Block<'m>) -> BlockId {
        *self.blocks[old.id().index()].get_or_insert_with(|| self.new.declare_block())
    }

    fn value(&mut self, old: Value<'m>) -> ValueId {
        self.values[old.id().index()].unwrap_or_else(|| {
            let placeholder = || self.new.add_placeholder(self.parts.ty(old.ty()), old.span());
            *self.placeholders.entry(old.id()).or_insert_with(placeholder)
        })
    }
}
