//! Ops: their results' names, their custom form, and adding them to the IR.

use irglot_ir::{Attr, BlockId, NameId, NewOp, OpId, TypeId, ValueId};
use irglot_syntax::{Diagnostic, Span, Stage, counted};
use smallvec::SmallVec;

use super::fragments::ASSUMED_DIALECT;
use super::opaque::UNKNOWN_DIALECT;
use super::{OpState, Parser};
use crate::registry::Known;
use crate::{Era, OpTraits, Result, codes};

/// `%x`, or `%x:2` for two results.
#[derive(Clone, Copy)]
pub(super) struct ResultName {
    pub span: Span,
    pub count: u32,
}

pub(super) type ResultNames = SmallVec<[ResultName; 2]>;

pub(super) fn named_count(names: &[ResultName]) -> usize {
    names.iter().map(|name| name.count as usize).sum()
}

impl<'c> Parser<'c> {
    /// Reads an op into `block`. After an error it goes on at the next op, and leaves an opaque op
    /// in this one's place, so that the uses of its results are no further errors.
    pub(super) fn op_or_recover(&mut self, block: BlockId) {
        if self.ops_from_fragment(block) {
            return;
        }
        let start = self.offset();
        let mut names = ResultNames::new();
        let result = match self.result_names(&mut names) {
            Ok(()) if self.op_from_template(block, start, &names) => return,
            other => other,
        };

        let mut state =
            self.spare_states.pop().unwrap_or_else(|| OpState::new(self.context, "", Span::default()));
        state.name_span = Span::default();
        state.named_results = named_count(&names);
        let outer_dialect = self.default_dialect;
        let result = result.and_then(|()| self.op(block, start, &names, &mut state));
        self.default_dialect = outer_dialect;
        if let Err(error) = result {
            self.recover(start, error);
            self.add_faulty_op(block, start, &names, &mut state);
        }
        state.clear();
        self.spare_states.push(state);
    }

    /// results ::= (result (`,` result)* `=`)?, where result ::= `%` suffix-id (`:` digit+)?
    #[inline]
    fn result_names(&mut self, names: &mut ResultNames) -> Result {
        if !self.at_operand() {
            return Ok(());
        }
        loop {
            let span = self.value_name()?;
            names.push(ResultName { span, count: 1 });
            if self.eat(":") {
                let count: std::num::NonZeroU32 = self.integer_as::<u32>()?.try_into().map_err(|_| {
                    Diagnostic::syntax(
                        codes::RESULT_COUNT,
                        self.span_from(span.start()),
                        "a name needs a result",
                    )
                })?;
                names.pop();
                names.push(ResultName { span, count: count.get() });
            }
            if !self.eat(",") {
                return self.expect("=");
            }
        }
    }

    /// op ::= results (generic-op | custom-op) trailing-location
    fn op(&mut self, block: BlockId, start: usize, names: &[ResultName], state: &mut OpState<'c>) -> Result {
        let (context_uses, region_count) = (self.context_uses, self.module.region_count());
        let pending = self.templates.take_pending();
        if self.peek() == b'"' {
            self.generic_op(state)?
        } else {
            self.custom_op(state)?
        }
        if self.config.era == Era::V2020 {
            self.upgrade_parts(block, state)?;
        }
        if !state.is_opaque {
            self.complete(state)?;
        }
        let end = self.previous_end;
        let alias = self.optional_op_location_alias();
        let location = if alias.is_none() { self.optional_location()? } else { None };

        if !names.is_empty() && state.named_results != state.results.len() {
            let (has, named) = (counted(state.results.len(), "result"), counted(state.named_results, "name"));
            let message = format!("`{}` has {has} here, but {named}", state.name());
            return Err(Diagnostic::syntax(codes::RESULT_COUNT, names[0].span, message));
        }
        let op = self.add(block, state, names, self.span_from(start), location);
        self.aliases.of_ops.extend(alias.map(|alias| (op, alias)));
        if context_uses == self.context_uses && region_count == self.module.region_count() {
            self.remember_template(pending, op, state, end);
        }
        Ok(())
    }

    /// custom-op ::= bare-id, then whatever its definition reads
    fn custom_op(&mut self, state: &mut OpState<'c>) -> Result {
        let written = self.peek_keyword().ok_or_else(|| self.expected_op(state))?;
        state.name_span = self.take(written.len());
        state.name = self.full_name(written);
        self.note_default_dialect(state.name_span);
        if self.config.era == Era::V2020 && self.old_custom_op(state)? {
            return Ok(());
        }
        match self.definitions.get(state.name) {
            Some(Known { traits, .. }) if traits.has(OpTraits::GENERIC_ONLY) => {
                let message = format!("`{}` has no custom form", state.name());
                Err(self
                    .error(state.name_span, message)
                    .with_help("write it in the generic form, with its name in quotes"))
            }
            Some(Known { definition, traits, .. }) if !traits.has(OpTraits::OPAQUE_SYNTAX) => {
                self.default_dialect = definition.default_dialect().unwrap_or_default();
                definition.parse(self, state)
            }
            _ => self.opaque_op(state),
        }
    }

    fn expected_op(&self, state: &OpState<'c>) -> Diagnostic {
        if state.named_results == 0 { self.mistaken("an op") } else { self.expected("an op") }
    }

    /// A fragment holds only under the dialect it was read with, if that gave an op its prefix.
    #[inline]
    pub(super) fn note_default_dialect(&mut self, name: Span) {
        if std::ptr::eq(self.default_dialect, ASSUMED_DIALECT) && !self.reading.leans_on_dialect {
            self.reading.leans_on_dialect = !self.text(name).bytes().any(|byte| byte == b'.' || byte == b'"');
        }
    }

    /// The name with the default dialect's prefix, if it has none.
    fn full_name(&mut self, written: &'c str) -> NameId {
        let (context, dialect) = (self.context, self.default_dialect);
        *self.op_names.entry((dialect, written)).or_insert_with(|| {
            match written.contains('.') || matches!(dialect, "" | UNKNOWN_DIALECT) {
                true => context.name_id(written),
                false => context.name_id(&format!("{dialect}.{written}")),
            }
        })
    }

    /// The error for an op that no dialect has, with the nearest op that one does.
    pub(super) fn unknown_op(&self, state: &OpState<'c>, stage: Stage) -> Diagnostic {
        let (name, written) = (state.name(), self.text(state.name_span).trim_matches('"'));
        let error = |message: String| {
            Diagnostic::syntax(codes::UNKNOWN_OP, state.name_span, message).with_stage(stage)
        };
        let Some(dialect) = self.registry().dialect_of(name) else {
            return match self.similar_known_op(name) {
                Some(meant) => {
                    error(format!("there is no op `{written}`")).with_help(format!("did you mean `{meant}`?"))
                }
                None if written.contains('.') || self.default_dialect == UNKNOWN_DIALECT => error(format!(
                    "there is no definition of `{written}`"
                ))
                .with_help("load its dialect with `--dialect`, or drop `--strict` to read it as opaque"),
                None => error(format!("there is no op `{written}`")),
            };
        };
        if dialect.op(name).is_some() {
            return error(format!("the definition of `{name}` does not give its syntax"))
                .with_help("write it in the generic form, or drop `--strict` to read it as opaque");
        }
        let names = dialect.op_names();
        let prefix_len = name.len() - written.len().min(name.len());
        let candidates = names.iter().filter_map(|name| name.get(prefix_len..));
        let message = match prefix_len {
            0 => format!("the `{}` dialect has no op `{name}`", dialect.name()),
            _ => format!("there is no op `{written}`"),
        };
        error(message).with_suggestion(written, candidates)
    }

    /// A known op that differs from `name` by a typo in its dialect.
    pub(super) fn similar_known_op(&self, name: &str) -> Option<String> {
        let (dialect, op) = name.split_once('.')?;
        let meant = format!("{}.{op}", irglot_syntax::closest(dialect, self.registry().names())?);
        self.registry().op(&meant).map(|_| meant)
    }

    /// Moves properties out of the attributes, and lets the definition finish the op.
    pub(super) fn complete(&mut self, state: &mut OpState<'c>) -> Result {
        let entries = &mut state.attributes.entries;
        entries.sort_by_key(|&(name, _)| name);
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let message = format!("`{}` is given twice", self.context.name(pair[0].0));
            return Err(Diagnostic::syntax(codes::REDEFINED, state.name_span, message));
        }
        let Some(Known { definition, .. }) = self.definitions.get(state.name) else { return Ok(()) };
        state.attributes.retain(|name, value| {
            let is_property = definition.is_property(name);
            if is_property {
                state.properties.set(name, value);
            }
            !is_property
        });
        definition.complete(self, state)
    }

    /// Adds an op that the text does not show to `block`, and gives its results.
    pub fn build(&mut self, block: BlockId, mut state: OpState<'c>) -> Result<Vec<ValueId>> {
        self.complete(&mut state)?;
        let op = self.add(block, &state, &[], state.name_span, None);
        Ok(self.module.op(op).results().map(|result| result.id()).collect())
    }

    pub(super) fn add(
        &mut self,
        block: BlockId,
        state: &OpState<'c>,
        names: &[ResultName],
        span: Span,
        location: Option<Attr<'c>>,
    ) -> OpId {
        let results: SmallVec<[TypeId; 4]> = state.results.iter().map(|ty| ty.id()).collect();
        let new = NewOp::new(state.name)
            .operands(&state.operands)
            .operand_spans(&state.operand_spans)
            .results(&results)
            .regions(&state.regions)
            .successors(&state.successors)
            .properties(state.raw_properties.map(Attr::id).or_else(|| state.properties.to_optional_id()))
            .attributes(state.attributes.to_optional_id())
            .location(location.map(Attr::id))
            .spans(span, state.name_span)
            .opaque(state.is_opaque);
        self.add_with_names(block, new, names)
    }

    /// Adds an op that has as many results as `names` name, or any number without names.
    #[inline]
    pub(super) fn add_with_names(&mut self, block: BlockId, new: NewOp<'_>, names: &[ResultName]) -> OpId {
        let mut next = self.module.value_count();
        let op = match names {
            [] => self.module.add_op(block, new),
            [ResultName { span, count: 1 }] => self.module.add_op(block, new.result_spans(&[*span])),
            _ => {
                let spans = names.iter().flat_map(|name| std::iter::repeat_n(name.span, name.count as usize));
                self.module.add_op(block, new.result_spans(&spans.collect::<Vec<_>>()))
            }
        };
        for name in names {
            self.define(name.span, ValueId::from_index(next), name.count);
            next += name.count as usize;
        }
        op
    }
}
