//! Makes a template of an op that the full parser has read.

use std::iter::repeat_n;

use irglot_ir::{Attr, BlockId, OpId, RegionId, Type, TypeId};
use irglot_syntax::Span;
use smallvec::SmallVec;

use super::hidden::{Body, BodyId};
use super::{Line, Mention, Opening, Template, Templates};
use crate::parser::ops::Head;
use crate::parser::regions::{Ending, Sight};
use crate::parser::{Argument, OpState, Operand, Parser};

/// What the parser of the current op has done, beyond filling in its state.
#[derive(Default)]
pub(in crate::parser::shortcuts) struct Trace<'c> {
    pub first_line: Option<Line>,
    /// Whether it has looked up a name. That can fail, so a template must not put it off.
    pub has_looked_up: bool,
    /// Whether it has found that two names differ.
    pub has_compared_names: bool,
    /// Whether the op's name takes its prefix from the default dialect.
    pub leans_on_dialect: bool,
    /// The region that the first line opens.
    region: Option<Box<TracedRegion<'c>>>,
    /// The block of the latest region that it has made without any text.
    pub hidden_block: Option<BlockId>,
}

/// The start of an op's reading.
pub(in crate::parser) struct Recording {
    context_uses: usize,
}

struct TracedRegion<'c> {
    arguments: SmallVec<[(Span, TypeId); 8]>,
    sight: Sight,
    default_dialect: &'c str,
    /// Known once the region is read.
    id: Option<RegionId>,
    ending: Ending,
}

impl<'c> Trace<'c> {
    /// Notes that a region is about to be read from `brace` on.
    pub fn open_region(&mut self, brace: usize, arguments: &[Argument<'c>], sight: Sight, dialect: &'c str) {
        let is_plain = |argument: &Argument<'_>| argument.location.is_none() && argument.attributes.is_none();
        let ends_first_line = self.first_line.is_some_and(|line| line.opens_region && line.end == brace + 1);
        if !ends_first_line || self.has_looked_up || self.region.is_some() || !arguments.iter().all(is_plain)
        {
            self.first_line = None;
            return;
        }
        let arguments = arguments.iter().map(|argument| (argument.name, argument.ty.id())).collect();
        let region =
            TracedRegion { arguments, sight, default_dialect: dialect, id: None, ending: Ending::AsWritten };
        self.region = Some(Box::new(region));
    }

    pub fn close_region(&mut self, id: RegionId) {
        if let Some(region) = &mut self.region {
            region.id.get_or_insert(id);
        }
    }

    /// Notes that the op gives `id` what its text may leave out.
    pub fn end_region(&mut self, id: RegionId, ending: Ending) {
        match &mut self.region {
            Some(region) if region.id == Some(id) && region.ending == Ending::AsWritten => {
                region.ending = ending
            }
            _ => self.first_line = None,
        }
    }
}

/// Matches the names that an op has read with those in its text. Each `%` there must be matched
/// once, and not be, say, part of a string.
struct Matching<'a> {
    written: &'a [Operand],
    /// A bit for each of them that is not matched yet.
    unmatched: u128,
}

impl<'a> Matching<'a> {
    /// The text must start with the names in `head`.
    #[inline]
    fn new(written: &'a [Operand], head: Head<'_>) -> Option<Self> {
        let all = 1u128.checked_shl(written.len() as u32)? - 1;
        let starts_so = head
            .names
            .iter()
            .map(|name| name.span)
            .eq(written.iter().map(|it| it.name).take(head.names.len()));
        starts_so.then(|| Self { written, unmatched: all >> head.names.len() << head.names.len() })
    }

    #[inline]
    fn position(&mut self, name: Span) -> Option<u32> {
        // Names are mostly read in the order of the text.
        let first = self.unmatched.trailing_zeros() as usize;
        let position = first + self.written.get(first..)?.iter().position(|value| value.name == name)?;
        let was_unmatched = self.unmatched >> position & 1 == 1;
        self.unmatched &= !(1 << position);
        was_unmatched.then_some(position as u32)
    }

    fn is_complete(&self) -> bool {
        self.unmatched == 0
    }
}

impl<'c> Parser<'c> {
    /// Starts to trace the reading of an op.
    #[inline]
    pub(in crate::parser) fn start_template(&mut self, first_line: Option<Line>) -> Recording {
        self.shortcuts.trace = Trace { first_line, ..Trace::default() };
        Recording { context_uses: self.shortcuts.context_uses.get() }
    }

    /// Keeps `op`, whose text ended at `end`, as the template for its text if it can be one.
    pub(in crate::parser) fn remember_template(
        &mut self,
        recording: Recording,
        head: Head<'_>,
        op: OpId,
        state: &OpState<'c>,
        end: usize,
    ) {
        if recording.context_uses != self.shortcuts.context_uses.get() {
            return;
        }
        let trace = std::mem::take(&mut self.shortcuts.trace);
        let Some(first_line) = trace.first_line.filter(|_| !state.is_opaque) else { return };
        let properties = self.module.op(op).properties_attr().map(Attr::id);
        if trace.region.is_none() && !self.shortcuts.templates.has_met(properties) {
            if let Some(template_id) = self.shortcuts.template_ids.next() {
                self.extras.set_template(op, template_id);
            }
            return;
        }
        let last_line = match trace.region.as_deref() {
            Some(region) => {
                let after = self.checkpoint();
                let closing = self.remember_opening(head, region, state);
                self.rewind(after);
                closing
            }
            // No other op was read since, so the key is still this line's.
            None => Some(first_line).filter(|line| !line.opens_region),
        };
        if last_line.is_some_and(|line| line.end == end) {
            self.remember_op(head, op, state, &trace);
        }
    }

    /// Keeps how the region was read, and builds the key of its closing line.
    #[inline(never)]
    fn remember_opening(
        &mut self,
        head: Head<'_>,
        region: &TracedRegion<'c>,
        state: &OpState<'c>,
    ) -> Option<Line> {
        let (&first, others) = state.regions.split_first()?;
        let is_left_out =
            |&id: &RegionId| self.module.region(id).is_empty() && self.module.region(id).span().is_empty();
        if Some(first) != region.id || !others.iter().all(is_left_out) {
            return None;
        }
        let line =
            self.read_first_line(head.start).filter(|_| self.shortcuts.templates.line.labels.is_empty())?;
        let key = self.shortcuts.templates.line.key;
        let template_id = match self.shortcuts.templates.openings.find(key) {
            Some((opening, _)) => opening.template_id,
            None => {
                let mut matching = Matching::new(&self.shortcuts.templates.line.values, head)?;
                let mention = |&(name, ty)| Some(Mention { position: matching.position(name)?, ty });
                let arguments: Vec<_> = region.arguments.iter().map(mention).collect::<Option<_>>()?;
                let mut operands = state.operand_spans.iter().filter(|span| span.start() < line.end);
                if !(operands.all(|&span| matching.position(span).is_some()) && matching.is_complete()) {
                    return None;
                }
                let (template_id, &TracedRegion { sight, default_dialect, .. }) =
                    (self.shortcuts.template_ids.next()?, region);
                let opening = Opening { template_id, sight, default_dialect };
                self.shortcuts.templates.openings.insert(key, opening, &arguments);
                template_id
            }
        };
        self.read_closing_line(self.module.region(first).span().end() - 1, template_id)
    }

    /// Keeps the hidden region that has `block`, if the op has no other.
    #[inline(never)]
    fn remember_body(&mut self, block: BlockId, state: &OpState<'c>) -> Option<BodyId> {
        let block = self.module.block(block);
        let body =
            block.region().filter(|it| state.regions == [it.id()]).and(Body::of(block, state.name_span))?;
        if body.types().any(|ty| self.context.ty(ty).has_unknown_part()) {
            return None;
        }
        if body.types().any(|ty| self.context.ty(ty).is_shaped()) {
            self.depends_on_sizes();
        }
        self.shortcuts.templates.bodies.id_of(body, &mut self.shortcuts.template_ids)
    }

    fn remember_op(
        &mut self,
        head: Head<'_>,
        op: OpId,
        state: &OpState<'c>,
        trace: &Trace<'c>,
    ) -> Option<()> {
        let body = match trace.hidden_block {
            None if trace.region.is_some() || state.regions.is_empty() => None,
            Some(block) if trace.region.is_none() => Some(self.remember_body(block, state)?),
            _ => return None,
        };
        // Each `^` of the text must be a successor, in order.
        let labels = &self.shortcuts.templates.line.labels;
        let is_successor = |(&label, &block)| self.mentioned_block(label) == Some(block);
        if labels.len() != state.successors.len() || !labels.iter().zip(&state.successors).all(is_successor) {
            return None;
        }
        let Templates { line, ops, patterns, mentions, .. } = &mut self.shortcuts.templates;
        let mut matching = Matching::new(&line.values, head)?;
        if let Some(region) = &trace.region {
            region.arguments.iter().try_for_each(|&(name, _)| matching.position(name).map(drop))?;
        }
        // An unknown type may be learnt later, and then differs from op to op.
        let known = |ty: &Type<'c>| (*ty != self.context.unknown_type()).then(|| ty.id());
        mentions.clear();
        for (&name, ty) in state.operand_spans.iter().zip(&state.operand_types) {
            mentions.push(Mention { position: matching.position(name)?, ty: known(ty)? });
        }
        // The results' names come first in the text, and each may stand for several results.
        let mut positions = (0..).zip(head.names).flat_map(|(at, name)| repeat_n(at, name.count as usize));
        for ty in &state.results {
            mentions.push(Mention { position: positions.next().unwrap_or(u32::MAX), ty: known(ty)? });
        }
        let (ops, key) = (&mut ops[line.class()], line.key);
        if !matching.is_complete() || ops.find(key).is_some() {
            return None;
        }

        let (added, names_end) =
            (self.module.op(op), head.names.last().map_or(head.start, |it| it.span.end()));
        let template = Template {
            template_id: self.shortcuts.template_ids.next()?,
            name: state.name,
            name_gap: (state.name_span.start() - names_end).try_into().ok()?,
            name_len: state.name_span.len().try_into().ok()?,
            result_names: head.names.len().try_into().ok()?,
            operand_count: state.operands.len().try_into().ok()?,
            leans_on_dialect: trace.leans_on_dialect,
            needs_distinct_names: trace.has_compared_names,
            empty_regions: state.regions.len().saturating_sub(1).try_into().ok()?,
            ending: trace.region.as_ref().map_or(Ending::AsWritten, |region| region.ending),
            body,
            properties: added.properties_attr().map(Attr::id),
            attributes: added.attributes_attr().map(Attr::id),
        };
        ops.insert(key, template, mentions);
        patterns.remember(template, mentions);
        self.set_template(op, template.template_id, state.regions.first().copied());
        Some(())
    }
}
