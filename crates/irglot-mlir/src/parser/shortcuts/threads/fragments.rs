//! Runs of ops that are read ahead of the main parser, with the names that they lack as imports.
//!
//! When the main parser arrives at the start of a fragment, it splices that in if it is just what it
//! would have read itself. Any doubt, be it an error, an opaque op or a forward use, and it reads the
//! text instead. So the result never depends on the number of threads.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use irglot_ir::{AttrId, BlockId, Module, OpId, TypeId, Value, ValueId};
use irglot_syntax::{Span, limits};

use crate::parser::aliases::AliasUse;
use crate::parser::recovery::Recovery;
use crate::parser::scopes::Scopes;
use crate::parser::{Operand, Parser};
use crate::program::TemplateId;

/// A fragment has the deeper half of the nesting that is allowed.
const DEPTH_OF_FRAGMENTS: usize = limits::NESTING / 2;

/// The default dialect that a fragment is read with.
static ASSUMED_DIALECT: &str = "func";

/// What a parser that reads a fragment knows beyond another.
#[derive(Default)]
pub(in crate::parser::shortcuts) struct Reading {
    pub is_fragment: bool,
    /// The use that each placeholder was made for.
    imports: Vec<(Operand, ValueId)>,
    leans_on_dialect: bool,
    is_doubtful: bool,
}

pub(super) struct Fragment {
    module: Module,
    pub start: usize,
    /// The end of its last token.
    end: usize,
    reading: Reading,
    template_ids: Vec<Option<TemplateId>>,
    aliased_locations: Vec<(OpId, AliasUse)>,
    stand_ins: Vec<(AttrId, Span)>,
    has_hidden_alias_use: bool,
}

/// The modules of fragments that were spliced in, whose memory serves again.
#[derive(Clone, Default)]
pub(super) struct SpentModules(Arc<Mutex<Vec<Module>>>);

impl SpentModules {
    fn take(&self) -> Option<Module> {
        self.0.lock().ok()?.pop()
    }

    fn give_back(&self, mut module: Module) {
        module.clear();
        if let Ok(mut modules) = self.0.lock() {
            modules.push(module);
        }
    }
}

impl Reading {
    /// In a fragment, a placeholder for a name that it has not defined.
    #[inline(never)]
    pub fn import(
        &mut self,
        module: &mut Module,
        scopes: &mut Scopes<'_>,
        operand: Operand,
        ty: TypeId,
    ) -> Option<ValueId> {
        if !self.is_fragment {
            return None;
        }
        let placeholder = module.add_placeholder(ty, operand.name);
        self.imports.push((operand, placeholder));
        self.is_doubtful |= scopes.isolation() != 0;
        if operand.result == 0 {
            // If the fragment goes on to define the name, that is an error, and so ends it.
            let _ = scopes.define(operand.name, placeholder, 1);
        }
        Some(placeholder)
    }
}

impl<'c> Parser<'c> {
    /// On a thread that reads ahead, a placeholder for a name that the main parser may know.
    pub(in crate::parser) fn value_from_other_thread(
        &mut self,
        operand: Operand,
        ty: TypeId,
    ) -> Option<ValueId> {
        self.shortcuts.threads.reading.import(&mut self.module, &mut self.scopes, operand, ty)
    }

    /// Reads the ops that start in `range`, unless their block ends before.
    pub(super) fn fragment(&mut self, Range { start, end }: Range<usize>) -> Option<Fragment> {
        self.shortcuts.threads.reading = Reading { is_fragment: true, ..Reading::default() };
        self.scopes.forget_names();
        let body = self.module.body().id();
        (self.depth, self.default_dialect) = (DEPTH_OF_FRAGMENTS, ASSUMED_DIALECT);
        self.resume_at(start);
        self.enter_region(false);
        while self.offset() < end
            && !matches!(self.peek(), b'}' | b'^' | b'#' | b'!' | b'{')
            && !self.diagnostics.has_errors()
            && !self.has_given_up()
        {
            self.op_or_recover(body);
        }
        self.leave_region();

        let new = || Module::new(Arc::clone(self.module.context()), Arc::clone(self.source));
        let fresh = self.shortcuts.threads.spent_modules.take().unwrap_or_else(new);
        let module = std::mem::replace(&mut self.module, fresh);
        let template_ids = self.extras.template_ids.drain(..).collect();
        let mut extras = std::mem::take(&mut self.extras);
        self.extras.template_ids = std::mem::take(&mut extras.template_ids);
        let has_errors = std::mem::take(&mut self.diagnostics).has_errors() || self.recovery.has_given_up;
        let is_doubtful = self.shortcuts.threads.reading.is_doubtful || extras.first_opaque.is_some();
        let is_sure = !has_errors && !is_doubtful;
        self.recovery = Recovery::default();
        self.excused_names.clear();
        self.extras.has_hidden_alias_use = extras.has_hidden_alias_use;
        let fragment = Fragment {
            module,
            start,
            end: self.previous_end,
            reading: std::mem::take(&mut self.shortcuts.threads.reading),
            template_ids,
            aliased_locations: std::mem::take(&mut self.aliases.of_ops),
            stand_ins: std::mem::take(&mut self.aliases.stand_ins),
            has_hidden_alias_use: extras.has_hidden_alias_use,
        };
        Some(fragment).filter(|fragment| is_sure && fragment.module.op_count() > 0)
    }

    /// Notes that an op took its prefix from the default dialect. A fragment then holds only under
    /// the one that it was read with.
    pub(in crate::parser::shortcuts) fn lean_on_dialect(&mut self) {
        self.shortcuts.threads.reading.leans_on_dialect |=
            std::ptr::eq(self.default_dialect, ASSUMED_DIALECT);
    }

    pub(super) fn splice(&mut self, block: BlockId, fragment: Fragment) -> Option<()> {
        let part = &fragment.module;
        let has_other_dialect = fragment.reading.leans_on_dialect && self.default_dialect != ASSUMED_DIALECT;
        if has_other_dialect || self.depth >= DEPTH_OF_FRAGMENTS || !self.recovery.forward_uses.is_empty() {
            return None;
        }
        let import = |&(operand, placeholder): &(Operand, ValueId)| {
            self.scopes
                .value_of(operand)
                .filter(|&value| self.module.value(value).ty() == part.value(placeholder).ty())
        };
        let imports: Vec<ValueId> = fragment.reading.imports.iter().map(import).collect::<Option<_>>()?;
        let is_named = |value: &Value<'_>| !value.span().is_empty() && value.block().is_some();
        let mut defined =
            (0..part.value_count()).map(|index| part.value(ValueId::from_index(index))).filter(is_named);
        if !self.scopes.is_empty() && defined.any(|value| self.scopes.get(value.span()).is_some()) {
            return None;
        }

        self.extras.template_ids.resize(self.module.op_count(), None);
        self.extras.template_ids.extend(fragment.template_ids);
        self.extras.has_hidden_alias_use |= fragment.has_hidden_alias_use;
        let spliced = self.module.splice(block, part, &imports);
        self.aliases
            .of_ops
            .extend(fragment.aliased_locations.iter().map(|&(op, alias)| (spliced.op(op), alias)));
        self.aliases.stand_ins.extend(fragment.stand_ins);
        for op in part.body().ops() {
            let Some(first) = op.results().next() else { continue };
            match (spliced.value(first.id()), op.results().len()) {
                (value, 1) if !first.span().is_empty() => self.define(first.span(), value, 1),
                (value, count) => self.define_results(value.index(), count),
            }
        }
        self.resume_at(fragment.end);
        self.shortcuts.threads.spent_modules.give_back(fragment.module);
        Some(())
    }
}
