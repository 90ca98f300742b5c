//! Turns a matching into changes, in the order of the new program.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::Header;
use irglot_ir::{Attr, AttrId, Block, Op, Value, ValueId};
use irglot_syntax::{Span, with_stack};

use super::equality::Equality;
use super::matching::{Matching, Side};
use super::texts::{Texts, contrast};
use super::{Change, ChangeKind, excerpt};
use crate::damage::Damage;
use crate::index::Index;
use crate::line_of;
use crate::slot;
use crate::sources::Sources;

/// The unpaired ops that are followed from one operand, to see whether they merely stand in between.
const LONGEST_DETOUR: usize = 256;

/// What differs between two paired ops.
#[derive(Default)]
struct Differences {
    details: Vec<String>,
    old_operands: Vec<Span>,
    new_operands: Vec<Span>,
}

/// What is looked up about one program to describe its changes.
pub(super) struct Describer<'i, 'm> {
    index: &'i Index<'m>,
    pub damage: &'i Damage<'m>,
    texts: Texts<'i, 'm>,
    sources: Sources<'i, 'm>,
    /// That of the latest op that was added or removed.
    line: usize,
}

impl<'i, 'm> Describer<'i, 'm> {
    pub fn new(index: &'i Index<'m>, damage: &'i Damage<'m>) -> Self {
        Self { index, damage, texts: Texts::new(index), sources: Sources::new(index), line: 0 }
    }

    /// Counts the lines, for which the first change would have to wait.
    pub fn prepare(&mut self) {
        self.line = self.index.module().source().line_number(0);
    }

    /// The line of an op, which mostly is the one after that of the last.
    fn next_line(&mut self, op: Op<'m>) -> usize {
        let next = self.index.module().source().line(self.line + 1);
        let is_next = next.is_some_and(|line| line.contains(op.span().start()));
        self.line = if is_next { self.line + 1 } else { line_of(op) };
        self.line
    }
}

pub(super) struct Comparison<'c, 'i, 'm> {
    matching: &'c Matching<'c, 'i, 'm>,
    equality: Equality<'c, 'i, 'm>,
    old: &'c mut Describer<'i, 'm>,
    new: &'c mut Describer<'i, 'm>,
    /// The properties and annotations of an old and a new op that were found equal.
    equal_dictionaries: HashSet<[[Option<Attr<'m>>; 2]; 2]>,
    /// The same for ops that have only properties, by the id of the old ones.
    equal_properties: Vec<Option<AttrId>>,
    /// There may be as many added and removed ops as ops, so the memory of one change serves again.
    spare: Change,
    report: &'c mut dyn FnMut(&Change),
}

impl<'c, 'i, 'm> Comparison<'c, 'i, 'm> {
    pub fn new(
        matching: &'c Matching<'c, 'i, 'm>,
        old: &'c mut Describer<'i, 'm>,
        new: &'c mut Describer<'i, 'm>,
        report: &'c mut dyn FnMut(&Change),
    ) -> Self {
        let (equal_dictionaries, equal_properties) = Default::default();
        Self {
            matching,
            equality: Equality::new(matching),
            old,
            new,
            equal_dictionaries,
            equal_properties,
            spare: Change::blank(),
            report,
        }
    }

    pub fn compare_headers(&mut self) {
        let (Some(old), Some(new)) = (self.old.index.header(), self.new.index.header()) else { return };
        let mut fields: BTreeMap<&str, [&str; 2]> = BTreeMap::new();
        for (position, header) in [&old, &new].into_iter().enumerate() {
            for (name, text) in &header.fields {
                fields.entry(name).or_insert(["(none)"; 2])[position] = text;
            }
        }
        fields.retain(|_, [before, after]| before != after);
        if fields.is_empty() {
            return;
        }
        let shown = |index: &Index<'_>, header: &Header| {
            let source = index.module().source();
            excerpt::of_span(source, header.span, source.line_number(header.span.start()), String::new())
        };
        let (mut before, mut after) = (shown(self.old.index, &old), shown(self.new.index, &new));
        excerpt::mark_differences(&mut before, &mut after, self.old.index.comment_start());
        (self.report)(&Change {
            kind: ChangeKind::Changed,
            op: new.keyword.to_owned(),
            ops: 1,
            before: Some(before),
            after: Some(after),
            details: fields
                .into_iter()
                .map(|(name, [before, after])| contrast(name, before, after))
                .collect(),
            source: None,
        });
    }

    pub fn compare_lists(&mut self, old_ops: &[Op<'m>], new_ops: &[Op<'m>]) {
        // A removed op is listed after the paired op that came before it.
        let is_removed = |op: Op<'m>| self.matching.old.partner(op).is_none();
        let mut removed: HashMap<Option<Op<'m>>, &[Op<'m>]> = HashMap::default();
        for run in old_ops.chunk_by(|_, &next| is_removed(next)) {
            if is_removed(run[0]) {
                removed.insert(None, run);
            } else if run.len() > 1 {
                removed.insert(Some(run[0]), &run[1..]);
            }
        }
        let (module, moved) = (self.old.index.module(), self.moved(old_ops, new_ops));
        self.whole_ops(ChangeKind::Removed, removed.remove(&None).unwrap_or_default());
        for &new in new_ops {
            let Some(old) = self.matching.new.partner(new).map(|id| module.op(id)) else {
                self.whole_ops(ChangeKind::Added, &[new]);
                continue;
            };
            // What is known of an op that could not be read is only its text.
            if self.old.damage.is_unread(old) == self.new.damage.is_unread(new) {
                self.compare_ops(old, new, !moved.is_empty() && moved.contains(&new));
                if !(old.is_plain() && new.is_plain()) {
                    with_stack(|| self.compare_regions(old, new));
                }
            }
            if !removed.is_empty() {
                self.whole_ops(ChangeKind::Removed, removed.remove(&Some(old)).unwrap_or_default());
            }
        }
    }

    /// The fewest statements whose moving explains the new order: those off a longest increasing run.
    fn moved(&self, old_ops: &[Op<'m>], new_ops: &[Op<'m>]) -> HashSet<Op<'m>> {
        let has_schedule = |index: &Index<'m>, ops: &[Op<'m>]| {
            ops.first().and_then(|op| op.parent()).is_some_and(|parent| index.has_schedule(parent))
        };
        let is_scheduled = has_schedule(self.old.index, old_ops) && has_schedule(self.new.index, new_ops);
        let side = &self.matching.new;
        let statements = new_ops.iter().filter(|&&op| is_scheduled || self.new.index.has_fixed_place(op));
        let paired = statements.filter_map(|&op| Some((op, side.partner(op)?)));
        if paired.clone().is_sorted_by_key(|(_, partner)| partner) {
            return HashSet::default();
        }
        let paired: Vec<_> = paired.collect();
        let (mut run_ends, mut previous) = (Vec::<usize>::new(), Vec::new());
        for (position, &(_, partner)) in paired.iter().enumerate() {
            let length = run_ends.partition_point(|&end| paired[end].1 < partner);
            previous.push(length.checked_sub(1).map(|shorter| run_ends[shorter]));
            run_ends.resize(run_ends.len().max(length + 1), position);
            run_ends[length] = position;
        }
        let mut moved: HashSet<Op<'m>> = paired.iter().map(|&(op, _)| op).collect();
        for position in std::iter::successors(run_ends.last().copied(), |&position| previous[position]) {
            moved.remove(&paired[position].0);
        }
        moved
    }

    fn compare_regions(&mut self, old: Op<'m>, new: Op<'m>) {
        let blocks = |op: Op<'m>| op.regions().flat_map(|region| region.blocks());
        let gone = blocks(old).filter(|&block| self.matching.old.block_partner(block).is_none());
        let gone: Vec<_> = gone.flat_map(Block::ops).collect();
        self.whole_ops(ChangeKind::Removed, &gone);
        for block in blocks(new) {
            let partner = self.matching.new.block_partner(block).map(|id| old.module().block(id));
            let old_ops: Vec<_> = partner.into_iter().flat_map(Block::ops).collect();
            self.compare_lists(&old_ops, &block.ops().collect::<Vec<_>>());
        }
    }

    fn whole_ops(&mut self, kind: ChangeKind, ops: &[Op<'m>]) {
        let (own, other) = match kind {
            ChangeKind::Added => (self.new.damage, self.old.damage),
            _ => (self.old.damage, self.new.damage),
        };
        // These are listed as not compared.
        for &op in ops.iter().filter(|&&op| !own.is_unread(op) && !other.may_hold(op)) {
            let change = &mut self.spare;
            let text = change.before.take().or(change.after.take()).map(|last| last.text).unwrap_or_default();
            let (side, shown) = match kind {
                ChangeKind::Added => (&mut *self.new, &mut change.after),
                _ => (&mut *self.old, &mut change.before),
            };
            *shown = Some(excerpt::of_span(op.module().source(), op.span(), side.next_line(op), text));
            op.name().clone_into(&mut change.op);
            (change.kind, change.ops) = (kind, op.walk().count());
            side.sources.write_text_of(op, &mut change.source);
            (self.report)(change);
        }
    }

    /// Whether two ops are alike, if that is seen at once. It is for nearly all.
    #[inline]
    fn are_plainly_alike(&mut self, old: Op<'m>, new: Op<'m>) -> bool {
        let is_simple = |index: &Index<'m>, op: Op<'m>| {
            op.is_plain()
                && op.attributes_attr().is_none()
                && !index.has_hidden_parts(op)
                && index.references(op).is_empty()
        };
        let known = |old: Attr<'m>| *self.equal_properties.get(old.id().index())?;
        let have_equal_properties = match (old.properties_attr(), new.properties_attr()) {
            (Some(old), Some(new)) => known(old) == Some(new.id()),
            (old, new) => old.is_none() && new.is_none(),
        };
        let partners = old.operands().map(|operand| self.matching.old.value_partner(operand));
        have_equal_properties
            && is_simple(self.old.index, old)
            && is_simple(self.new.index, new)
            && partners.eq(new.operand_ids().iter().copied().map(Some))
            && self.equality.names(old, new)
            && self.equality.types(old.results(), new.results())
    }

    #[inline]
    pub fn compare_ops(&mut self, old: Op<'m>, new: Op<'m>, is_moved: bool) {
        if is_moved || !self.are_plainly_alike(old, new) {
            self.compare_in_full(old, new, is_moved);
        }
    }

    #[inline(never)]
    fn compare_in_full(&mut self, old: Op<'m>, new: Op<'m>, is_moved: bool) {
        let mut found = Differences::default();
        self.compare_labels(old, new, &mut found.details);
        self.compare_attributes(old, new, &mut found.details);
        let is_in_text = !found.details.is_empty();
        self.compare_operands(old, new, &mut found);
        self.compare_targets(old, new, &mut found);
        if is_moved {
            found.details.push("moved".to_owned());
        }
        if found.details.is_empty() {
            return;
        }
        let (mut before, mut after) = (excerpt::head(old), excerpt::head(new));
        if is_in_text {
            excerpt::mark_differences(&mut before, &mut after, self.old.index.comment_start());
        }
        excerpt::mark(&mut before, old, &found.old_operands);
        excerpt::mark(&mut after, new, &found.new_operands);
        let (before, after, op) = (Some(before), Some(after), new.name().to_owned());
        (self.report)(&Change {
            kind: ChangeKind::Changed,
            op,
            ops: 1,
            before,
            after,
            details: found.details,
            source: self.new.sources.of(new).map(|frame| frame.to_string()),
        });
    }

    fn compare_labels(&mut self, old: Op<'m>, new: Op<'m>, details: &mut Vec<String>) {
        if !self.equality.names(old, new) {
            details.push(contrast("op", old.name(), new.name()));
        }
        let counts = |op: Op<'m>| [("operands", op.operands().len()), ("regions", op.regions().len())];
        for ((what, before), (_, after)) in counts(old).into_iter().zip(counts(new)) {
            if before != after {
                details.push(format!("{what}: {before} → {after}"));
            }
        }
        if !self.equality.types(old.results(), new.results()) {
            details.push(contrast(
                "type",
                &self.old.texts.types(old.results()),
                &self.new.texts.types(new.results()),
            ));
        }
        let arguments = |op: Op<'m>| op.regions().flat_map(|region| region.arguments());
        if old.regions().len() + new.regions().len() > 0
            && !self.equality.types(arguments(old), arguments(new))
        {
            let (before, after) =
                (self.old.texts.types(arguments(old)), self.new.texts.types(arguments(new)));
            details.push(contrast("arguments", &before, &after));
        }
        let words = |side: &Side<'i, 'm>, op: Op<'m>| {
            op.is_opaque().then(|| side.prints.hasher.contents.opaque_text(op))
        };
        if words(self.matching.old, old) != words(self.matching.new, new) {
            details.push(contrast("text", &self.old.texts.opaque(old), &self.new.texts.opaque(new)));
        }
    }

    fn compare_attributes(&mut self, old: Op<'m>, new: Op<'m>, details: &mut Vec<String>) {
        let dictionaries = [self.old.index.dictionaries(old), self.new.index.dictionaries(new)];
        if dictionaries == [[None; 2]; 2] || self.equal_dictionaries.contains(&dictionaries) {
            return;
        }
        if let [[Some(before), None], [Some(after), None]] = dictionaries
            && self.are_equal_properties(before, after)
        {
            return;
        }
        let mut attributes: BTreeMap<&str, [Option<Attr<'m>>; 2]> = BTreeMap::new();
        for (position, own) in dictionaries.into_iter().enumerate() {
            for whole in own.into_iter().flatten() {
                let entries = whole.as_dictionary();
                let unnamed = entries.is_none().then_some(("properties", whole));
                for (name, value) in entries.into_iter().flatten().chain(unnamed) {
                    attributes.entry(name).or_default()[position] = Some(value);
                }
            }
        }
        if self.old.index.is_anonymous(old) && self.new.index.is_anonymous(new) {
            attributes.remove("sym_name");
        }
        attributes.retain(|name, &mut [before, after]| {
            !self.old.index.is_spelling(name) && !self.equality.attrs(before, after)
        });
        if attributes.is_empty() {
            self.equal_dictionaries.insert(dictionaries);
        }
        for (name, [before, after]) in attributes {
            details.push(contrast(name, &self.old.texts.attr(before), &self.new.texts.attr(after)));
        }
    }

    /// Whether two dictionaries have equal entries under the same names, which is quicker to tell than how they differ.
    fn are_equal_properties(&mut self, old: Attr<'m>, new: Attr<'m>) -> bool {
        if *slot(&mut self.equal_properties, old.id().index()) == Some(new.id()) {
            return true;
        }
        let Some((before, after)) = old.as_dictionary().zip(new.as_dictionary()) else { return false };
        let is_same = |((name, before), (other, after))| {
            name == other
                && (self.old.index.is_spelling(name) || self.equality.attrs(Some(before), Some(after)))
        };
        let are_equal = before.len() == after.len() && before.zip(after).all(is_same);
        self.equal_properties[old.id().index()] = are_equal.then_some(new.id());
        are_equal
    }

    fn compare_operands(&self, old: Op<'m>, new: Op<'m>, found: &mut Differences) {
        for (position, (before, after)) in old.operands().zip(new.operands()).enumerate() {
            if !self.is_same_input(before, after) {
                found.details.push(format!("operand {position}: {}", self.replacement(before, after)));
                found.old_operands.extend(old.operand_spans().get(position));
                found.new_operands.extend(new.operand_spans().get(position));
            }
        }
        let (before, after) = (self.old.index.implicit_operands(old), self.new.index.implicit_operands(new));
        if before.len() != after.len() {
            let names =
                |values: Vec<Value<'m>>| values.into_iter().map(name_of).collect::<Vec<_>>().join(", ");
            return found.details.push(format!("depends on: {{{}}} → {{{}}}", names(before), names(after)));
        }
        for (before, after) in before.into_iter().zip(after).filter(|&(a, b)| !self.is_same_input(a, b)) {
            found.details.push(format!("depends on: {}", self.replacement(before, after)));
        }
    }

    /// Says which value took the place of another. Their names alone may be the same.
    fn replacement(&self, before: Value<'m>, after: Value<'m>) -> String {
        let (old_name, new_name) = (name_of(before), name_of(after));
        if old_name != new_name {
            return format!("{old_name} → {new_name}");
        }
        let Some(earlier) = self.matching.new.value_partner(after).map(|id| before.module().value(id)) else {
            return format!("{new_name} is now a value that was added");
        };
        let holder = earlier.defining_op().or(earlier.block().and_then(Block::parent_op));
        format!("{new_name} is now what was {} on line {}", name_of(earlier), holder.map_or(0, line_of))
    }

    /// Whether a use is unchanged, or changed only by an op that is itself reported as added or removed.
    fn is_same_input(&self, before: Value<'m>, after: Value<'m>) -> bool {
        let Matching { old, new, .. } = self.matching;
        match (old.value_partner(before), new.value_partner(after)) {
            (Some(partner), Some(_)) => partner == after.id(),
            (Some(original), None) => leads_to(new, after, original),
            (None, Some(original)) => leads_to(old, before, original),
            // A name that nothing defines is all that is known of its value.
            (None, None) if before.block().is_none() || after.block().is_none() => {
                before.name() == after.name()
            }
            (None, None) => true,
        }
    }

    /// Compares what an op branches to, calls, and takes in its later blocks.
    fn compare_targets(&mut self, old: Op<'m>, new: Op<'m>, found: &mut Differences) {
        let old_side = &self.matching.old;
        let partners = old.successors().map(|block| old_side.block_partner(block));
        if !partners.eq(new.successors().map(|block| Some(block.id()))) {
            found.details.push("branches elsewhere".to_owned());
        }
        for block in old.regions().flat_map(|region| region.blocks().skip(1)) {
            if let Some(partner) = old_side.block_partner(block).map(|id| new.module().block(id))
                && !self.equality.types(block.arguments(), partner.arguments())
            {
                let (before, after) =
                    (self.old.texts.types(block.arguments()), self.new.texts.types(partner.arguments()));
                found.details.push(contrast(
                    &format!("arguments of block {}", partner.index()),
                    &before,
                    &after,
                ));
            }
        }
        // Where the names differ, the attribute that holds them says so.
        for (&before, &after) in self.old.index.references(old).iter().zip(self.new.index.references(new)) {
            let is_other = old_side.partner(before) != Some(after.id())
                && (old_side.partner(before).is_some() || self.matching.new.partner(after).is_some());
            if is_other
                && self.old.index.is_anonymous(before)
                && let Some(name) =
                    self.new.index.symbol_name(after).filter(|&name| before.symbol_name() == Some(name))
            {
                found
                    .details
                    .push(format!("calls: `{name}` is now another function, on line {}", line_of(after)));
            }
        }
    }
}

fn name_of(value: Value<'_>) -> String {
    match (value.name(), value.defining_op()) {
        ("", maker) => maker.map_or("_", Op::name).to_owned(),
        (name, Some(maker))
            if maker.results().len() > 1 && maker.result(0).span() == maker.result(1).span() =>
        {
            format!("{name}#{}", value.index())
        }
        (name, _) => name.to_owned(),
    }
}

/// Whether `value` is computed from `original` by unpaired ops alone.
fn leads_to<'m>(side: &Side<'_, 'm>, value: Value<'m>, original: ValueId) -> bool {
    let mut pending = VecDeque::from([value]);
    for _ in 0..LONGEST_DETOUR {
        let Some(value) = pending.pop_front() else { break };
        let Some(op) = value.defining_op().filter(|&op| side.partner(op).is_none()) else { continue };
        if op.operands().take(LONGEST_DETOUR).any(|operand| operand.id() == original) {
            return true;
        }
        pending.extend(
            op.operands().take(LONGEST_DETOUR).filter(|&operand| side.value_partner(operand).is_none()),
        );
    }
    false
}
