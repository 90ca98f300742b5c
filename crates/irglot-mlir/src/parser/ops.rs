//! Ops: their results' names, their custom form, and adding them to the IR.

use irglot_ir::{Attr, BlockId, NameId, NewOp, OpId, ValueId};
use irglot_syntax::{Diagnostic, Span, Stage, counted};
use smallvec::SmallVec;

use super::aliases::AliasUse;
use super::opaque::UNKNOWN_DIALECT;
use super::shortcuts::{Event, Line};
use super::{OpState, Parser};
use crate::engine::Env;
use crate::registry::Known;
use crate::{OpTraits, Release, Result, codes};

/// `%x`, or `%x:2` for two results.
#[derive(Clone, Copy)]
pub(super) struct ResultName {
    pub span: Span,
    pub count: u32,
}

pub(super) type ResultNames = SmallVec<[ResultName; 2]>;

/// Where an op stands, and what is written before its name.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub block: BlockId,
    pub start: usize,
    pub names: &'a [ResultName],
}

impl Head<'_> {
    /// The name of each result.
    #[inline]
    pub fn result_names(self) -> impl Iterator<Item = Span> {
        let (mut names, mut given) = (self.names, 0);
        std::iter::from_fn(move || {
            let (name, later) = names.split_first()?;
            given += 1;
            if given == name.count {
                (names, given) = (later, 0);
            }
            Some(name.span)
        })
    }
}

pub(super) fn named_count(names: &[ResultName]) -> usize {
    names.iter().map(|name| name.count as usize).sum()
}

impl<'c> Parser<'c> {
    /// Reads an op into `block`. After an error it goes on at the next op, and leaves an opaque op
    /// in this one's place, so that the uses of its results are no further errors.
    #[inline]
    pub(super) fn op_or_recover(&mut self, block: BlockId) {
        if let Err(first_line) = self.op_by_shortcut(block) {
            self.new_op(block, first_line);
        }
    }

    /// Reads an op that has no template.
    #[inline(never)]
    fn new_op(&mut self, block: BlockId, first_line: Option<Line>) {
        let (start, mut names) = (self.offset(), ResultNames::new());
        let has_names = self.result_names(&mut names);
        let head = Head { block, start, names: &names };
        let mut state = self.spare_states.pop().unwrap_or_else(|| OpState::spare(self.context));
        state.name_span = Span::default();
        state.named_results = named_count(head.names);
        if let Err(error) = has_names
            .and_then(|()| self.as_of(self.config.release, |parser| parser.op(head, first_line, &mut state)))
        {
            self.forget_region_read_ahead();
            self.recover(head.start, error);
            self.add_faulty_op(head.block, head.start, head.names, &mut state);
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
            if self.eat("=") {
                return Ok(());
            }
            if self.eat(":") {
                let (last, count) = (names.len() - 1, self.result_count(span)?);
                names[last].count = count;
            }
            if !self.eat(",") {
                return self.expect("=");
            }
        }
    }

    #[inline(never)]
    fn result_count(&mut self, name: Span) -> Result<u32> {
        match self.integer_as()? {
            0 => Err(Diagnostic::syntax(
                codes::RESULT_COUNT,
                self.span_from(name.start()),
                "a name needs a result",
            )),
            count => Ok(count),
        }
    }

    /// op ::= results (generic-op | custom-op) trailing-location
    fn op(&mut self, head: Head<'_>, first_line: Option<Line>, state: &mut Box<OpState<'c>>) -> Result {
        let recording = self.start_template(first_line);
        if self.config.other_releases.is_none() {
            self.form(state)
        } else {
            self.form_of_any_release(state)
        }?;
        if !state.is_opaque {
            self.complete(state)?;
        }
        let end = self.previous_end;
        let (alias, location) = self.op_location()?;

        if let Some(first) = head.names.first().filter(|_| state.named_results != state.results.len()) {
            let (has, named) = (counted(state.results.len(), "result"), counted(state.named_results, "name"));
            let message = format!("`{}` has {has} here, but {named}", state.name());
            return Err(Diagnostic::syntax(codes::RESULT_COUNT, first.span, message));
        }
        let op = self.add(head, state, self.span_from(head.start), location);
        self.aliases.of_ops.extend(alias.map(|alias| (op, alias)));
        self.remember_template(recording, head, op, state, end);
        Ok(())
    }

    #[inline]
    pub(super) fn form(&mut self, state: &mut Box<OpState<'c>>) -> Result {
        let outer_dialect = self.default_dialect;
        let form = if self.peek() == b'"' { self.generic_op(state) } else { self.custom_op(state) };
        self.default_dialect = outer_dialect;
        form
    }

    /// Reads any location after an op. An alias is given as it is written, and looked up at the end.
    #[inline]
    pub(super) fn op_location(&mut self) -> Result<(Option<AliasUse>, Option<Attr<'c>>)> {
        // Most ops have none, which one byte shows more cheaply.
        if self.cursor.at("l") && self.cursor.at("loc") {
            self.written_op_location()
        } else {
            Ok((None, None))
        }
    }

    #[inline(never)]
    fn written_op_location(&mut self) -> Result<(Option<AliasUse>, Option<Attr<'c>>)> {
        match self.optional_op_location_alias() {
            Some(alias) => Ok((Some(alias), None)),
            None => Ok((None, self.optional_location()?)),
        }
    }

    /// custom-op ::= bare-id, then whatever its definition reads
    fn custom_op(&mut self, state: &mut Box<OpState<'c>>) -> Result {
        let written = self.peek_keyword().ok_or_else(|| self.expected_op(state))?;
        state.name_span = self.take(written.len());
        state.name = self.full_name(state.name_span);
        if self.release() != Release::TODAY && !self.rename_for_today(state, false)? {
            return self.opaque_form(state);
        }
        match self.definitions.get(state.name) {
            Some(Known { traits, .. }) if traits.has(OpTraits::GENERIC_ONLY) => {
                let message = format!("`{}` has no custom form", state.name());
                Err(self
                    .error(state.name_span, message)
                    .with_help("write it in the generic form, with its name in quotes"))
            }
            Some(Known { definition, traits, .. }) if !traits.has(OpTraits::OPAQUE_SYNTAX) => {
                if traits.has(OpTraits::SYMBOL) {
                    self.note(Event::DefinedSymbol);
                }
                self.parse_or_read_as_opaque(definition, state)
            }
            _ => self.opaque_op(state),
        }
    }

    fn expected_op(&self, state: &OpState<'c>) -> Diagnostic {
        if state.named_results == 0 { self.mistaken("an op") } else { self.expected("an op") }
    }

    /// The name with the default dialect's prefix, if it has none.
    fn full_name(&mut self, span: Span) -> NameId {
        self.prefixed_name_at(span).unwrap_or_else(|| self.prefixed_name(self.text(span)))
    }

    #[inline(never)]
    fn prefixed_name(&mut self, written: &'c str) -> NameId {
        let (context, dialect) = (self.context, self.default_dialect);
        self.note(Event::UsedDefaultDialect);
        *self.op_names.entry((dialect, written)).or_insert_with(|| match dialect {
            "" | UNKNOWN_DIALECT => context.name_id(written),
            _ => context.name_id(&format!("{dialect}.{written}")),
        })
    }

    /// The error for an op that no dialect has, with the nearest op that one does.
    pub(super) fn unknown_op(&self, state: &OpState<'c>, stage: Stage) -> Diagnostic {
        let (name, written) = (state.name(), self.text(state.name_span).trim_matches('"'));
        let error = |message: String| {
            Diagnostic::syntax(codes::UNKNOWN_OP, state.name_span, message).with_stage(stage)
        };
        if self.releases.is_trying {
            return error(format!("there is no op `{written}`"));
        }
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
        let way_out = "if a newer LLVM or another ODS file has it, `irglot dialect import` makes a definition from there";
        error(message).with_help(way_out).with_suggestion(written, candidates)
    }

    /// A known op that differs from `name` by a typo in its dialect.
    pub(super) fn similar_known_op(&self, name: &str) -> Option<String> {
        let (dialect, op) = name.split_once('.')?;
        let meant = format!("{}.{op}", irglot_syntax::closest(dialect, self.registry().names())?);
        self.registry().op(&meant).map(|_| meant)
    }

    /// Moves properties out of the attributes, and lets the definition finish the op.
    pub(super) fn complete(&mut self, state: &mut OpState<'c>) -> Result {
        let known = self.definitions.get(state.name);
        if !state.attributes.is_empty() {
            self.move_properties(state, known)?;
        }
        if let Some(known) = known {
            known.definition.complete(Env::of_parser(self), state);
        }
        Ok(())
    }

    fn move_properties(&self, state: &mut OpState<'c>, known: Option<Known<'c>>) -> Result {
        let entries = &mut state.attributes.entries;
        entries.sort_by_key(|&(name, _)| name);
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let message = format!("`{}` is given twice", self.context.name(pair[0].0));
            return Err(Diagnostic::syntax(codes::REDEFINED, state.name_span, message));
        }
        let Some(Known { definition, .. }) = known else { return Ok(()) };
        state.attributes.entries.retain(|&(name, value)| {
            let is_property = definition.is_property(self.context.name(name));
            if is_property {
                state.properties.set_id(name, self.context.attr(value));
            }
            !is_property
        });
        Ok(())
    }

    /// Adds an op that the text does not show to `block`, and gives its results.
    pub fn build(&mut self, block: BlockId, mut state: OpState<'c>) -> Result<Vec<ValueId>> {
        let op = self.add_hidden(block, &mut state)?;
        Ok(self.module.op(op).results().map(|result| result.id()).collect())
    }

    /// Likewise for the op `name` at `span`, whose state `fill` gives its parts. It is quicker, and gives
    /// just the first result.
    pub fn build_with(
        &mut self,
        block: BlockId,
        name: &str,
        span: Span,
        fill: impl FnOnce(&mut OpState<'c>),
    ) -> Result<Option<ValueId>> {
        let mut state = self.spare_states.pop().unwrap_or_else(|| OpState::spare(self.context));
        (state.name, state.name_span, state.named_results) = (self.context.name_id(name), span, 0);
        fill(&mut state);
        let op = self.add_hidden(block, &mut state);
        state.clear();
        self.spare_states.push(state);
        Ok(self.module.op(op?).results().next().map(|result| result.id()))
    }

    fn add_hidden(&mut self, block: BlockId, state: &mut OpState<'c>) -> Result<OpId> {
        self.note(Event::AddsHiddenOp(block));
        self.complete(state)?;
        Ok(self.add(Head { block, start: state.name_span.start(), names: &[] }, state, state.name_span, None))
    }

    /// Adds an op that has as many results as its head names, or any number without names.
    pub(super) fn add(
        &mut self,
        head: Head<'_>,
        state: &OpState<'c>,
        span: Span,
        location: Option<Attr<'c>>,
    ) -> OpId {
        let first_result = self.module.value_count();
        let operands = state.operands.iter().copied().zip(state.operand_spans.iter().copied());
        let mut names = head.result_names();
        let results = state.results.iter().map(|ty| (ty.id(), names.next().unwrap_or_default()));
        let new = NewOp::new(state.name)
            .regions(&state.regions)
            .successors(&state.successors)
            .properties(state.raw_properties.map(Attr::id).or_else(|| state.properties.to_optional_id()))
            .attributes(state.attributes.to_optional_id())
            .location(location.map(Attr::id))
            .spans(span, state.name_span)
            .opaque(state.is_opaque);
        let op = self.module.add_op_with(head.block, new, operands, results);
        self.define_results(first_result, state.results.len());
        op
    }
}
