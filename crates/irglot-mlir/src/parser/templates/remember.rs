//! Makes a template of an op that the full parser has read.

use irglot_ir::{Attr, OpId, RegionId, TypeId};
use irglot_syntax::Span;
use smallvec::SmallVec;

use super::{Line, Opening, Template};
use crate::parser::ops::Head;
use crate::parser::regions::{Ending, Sight};
use crate::parser::{Argument, OpState, Operand, Parser};

/// What the parser of the current op has done, beyond filling in its state.
#[derive(Default)]
pub(in crate::parser) struct Trace<'c> {
    first_line: Option<Line>,
    /// Whether it has looked up a name. That can fail, so a template must not put it off.
    pub has_looked_up: bool,
    /// Whether it has found that two names differ.
    pub has_compared_names: bool,
    /// Whether the op's name takes its prefix from the default dialect.
    pub leans_on_dialect: bool,
    /// The region that the first line opens.
    region: Option<Box<TracedRegion<'c>>>,
}

struct TracedRegion<'c> {
    arguments: Vec<(Span, TypeId)>,
    sight: Sight,
    default_dialect: &'c str,
    /// Known once the region is read.
    id: Option<RegionId>,
    ending: Ending,
}

impl<'c> Trace<'c> {
    pub fn of(first_line: Option<Line>) -> Self {
        Self { first_line, ..Self::default() }
    }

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
    /// Keeps `op`, whose text ended at `end`, as the template for its spelling if it can be one.
    pub(in crate::parser) fn remember_template(
        &mut self,
        head: Head<'_>,
        op: OpId,
        state: &OpState<'c>,
        end: usize,
    ) {
        let trace = std::mem::take(&mut self.trace);
        let Some(first_line) = trace.first_line.filter(|_| !state.is_opaque) else { return };
        let after = self.checkpoint();
        let last_line = match trace.region.as_deref() {
            Some(region) => self.remember_opening(head, region, state),
            // No other op was read since, so the key is still this line's.
            None => Some(first_line).filter(|line| !line.opens_region && state.regions.is_empty()),
        };
        self.rewind(after);
        if let Some(line) = last_line.filter(|line| line.end == end) {
            self.remember_op(head, line, op, state, &trace);
        }
    }

    /// Keeps how the region was read, and builds the key of its closing line.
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
        let line = self.read_first_line(head.start).filter(|_| self.templates.key.labels.is_empty())?;
        let spelling = match self.templates.openings.find(line.hash, self.templates.key.bytes()) {
            Some(index) => self.templates.openings[index].spelling,
            None => {
                let mut matching = Matching::new(&self.templates.key.values, head)?;
                let arguments =
                    region.arguments.iter().map(|&(name, ty)| Some((matching.position(name)?, ty)));
                let arguments = arguments.collect::<Option<_>>()?;
                let mut operands = state.operand_spans.iter().filter(|span| span.start() < line.end);
                if !(operands.all(|&span| matching.position(span).is_some()) && matching.is_complete()) {
                    return None;
                }
                let (spelling, &TracedRegion { sight, default_dialect, .. }) =
                    (self.spellings.next()?, region);
                let opening = Opening { spelling, arguments, sight, default_dialect };
                self.templates.openings.insert(line.hash, self.templates.key.bytes(), opening);
                spelling
            }
        };
        self.read_closing_line(self.module.region(first).span().end() - 1, spelling)
    }

    fn remember_op(
        &mut self,
        head: Head<'_>,
        line: Line,
        op: OpId,
        state: &OpState<'c>,
        trace: &Trace<'c>,
    ) -> Option<()> {
        let key = &self.templates.key;
        // Each `^` of the text must be a successor, in order.
        let labelled = key.labels.iter().map(|&label| self.mentioned_block(label));
        if !labelled.eq(state.successors.iter().copied().map(Some)) {
            return None;
        }
        // An unknown type may be learnt later, and then differs from op to op.
        let unknown = self.context.unknown_type();
        if state.results.contains(&unknown) || state.operand_types.contains(&unknown) {
            return None;
        }
        let mut matching = Matching::new(&key.values, head)?;
        for &(name, _) in trace.region.iter().flat_map(|region| &region.arguments) {
            matching.position(name)?;
        }
        let mut operands = SmallVec::new();
        for (&name, ty) in state.operand_spans.iter().zip(&state.operand_types) {
            operands.push((matching.position(name)?, ty.id()));
        }
        if !matching.is_complete() || self.templates.ops.find(line.hash, key.bytes()).is_some() {
            return None;
        }

        let added = self.module.op(op);
        let (properties, attributes) =
            (added.properties_attr().map(Attr::id), added.attributes_attr().map(Attr::id));
        let (mut results, mut result_counts) = (SmallVec::new(), SmallVec::new());
        state.results.iter().for_each(|ty| results.push(ty.id()));
        head.names.iter().for_each(|name| result_counts.push(name.count));
        let template = Template {
            spelling: self.spellings.next()?,
            name: state.name,
            name_gap: (state.name_span.start() - head.names.last().map_or(head.start, |last| last.span.end()))
                as u32,
            name_len: state.name_span.len() as u32,
            leans_on_dialect: trace.leans_on_dialect,
            needs_distinct_names: trace.has_compared_names,
            empty_regions: state.regions.len().saturating_sub(1).try_into().ok()?,
            ending: trace.region.as_ref().map_or(Ending::AsWritten, |region| region.ending),
            properties,
            attributes,
            operands,
            results,
            result_counts,
        };
        self.set_spelling(op, template.spelling, state.regions.first().copied());
        self.templates.ops.insert(line.hash, self.templates.key.bytes(), template);
        Some(())
    }
}
