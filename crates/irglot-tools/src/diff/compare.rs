//! Turns a matching into changes, in the order of the new program.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, Block, Op, Value, ValueId};
use irglot_syntax::{Span, with_stack};

use super::matching::{Matching, Side};
use super::texts::Texts;
use super::{Change, ChangeKind, Diff, excerpt};
use crate::brief;

/// The length at which a type or an attribute in a change's details is cut.
const DETAIL_BYTES: usize = 160;

/// The unpaired ops that are followed from one operand, to see whether they merely stand in between.
const LONGEST_DETOUR: usize = 256;

/// What differs between two paired ops.
#[derive(Default)]
struct Differences {
    details: Vec<String>,
    old_operands: Vec<Span>,
    new_operands: Vec<Span>,
    is_in_text: bool,
}

pub(super) struct Comparison<'i, 'm> {
    pub matching: Matching<'i, 'm>,
    pub diff: Diff,
    pub old_texts: Texts<'m>,
    pub new_texts: Texts<'m>,
}

impl<'i, 'm> Comparison<'i, 'm> {
    pub fn compare_lists(&mut self, old_ops: &[Op<'m>], new_ops: &[Op<'m>]) {
        // A removed op is listed after the paired op that came before it.
        let mut removed: HashMap<Option<Op<'m>>, Vec<Op<'m>>> = HashMap::default();
        let mut last_paired = None;
        for &op in old_ops {
            match self.matching.old.partner(op) {
                Some(_) => last_paired = Some(op),
                None => removed.entry(last_paired).or_default().push(op),
            }
        }
        let (module, moved) = (self.matching.old.prints.index.module(), self.moved(new_ops));
        self.whole_ops(ChangeKind::Removed, removed.remove(&None).unwrap_or_default());
        for &new in new_ops {
            let Some(old) = self.matching.new.partner(new).map(|id| module.op(id)) else {
                self.whole_ops(ChangeKind::Added, [new]);
                continue;
            };
            self.compare_ops(old, new, moved.contains(&new));
            if old.regions().len() + new.regions().len() > 0 {
                with_stack(|| self.compare_regions(old, new));
            }
            if !removed.is_empty() {
                self.whole_ops(ChangeKind::Removed, removed.remove(&Some(old)).unwrap_or_default());
            }
        }
    }

    /// The fewest statements whose moving explains the new order: those off a longest increasing run.
    fn moved(&self, new_ops: &[Op<'m>]) -> HashSet<Op<'m>> {
        let side = &self.matching.new;
        let statements = new_ops.iter().filter(|&&op| side.prints.index.has_fixed_place(op));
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
        let gone: Vec<_> =
            blocks(old).filter(|&block| self.matching.old.block_partner(block).is_none()).collect();
        self.whole_ops(ChangeKind::Removed, gone.into_iter().flat_map(Block::ops));
        for block in blocks(new) {
            let partner = self.matching.new.block_partner(block).map(|id| old.module().block(id));
            let old_ops: Vec<_> = partner.into_iter().flat_map(Block::ops).collect();
            self.compare_lists(&old_ops, &block.ops().collect::<Vec<_>>());
        }
    }

    fn whole_ops(&mut self, kind: ChangeKind, ops: impl IntoIterator<Item = Op<'m>>) {
        for op in ops {
            let (count, shown) = (op.walk().count(), Some(excerpt::whole(op)));
            let (before, after) = if kind == ChangeKind::Added { (None, shown) } else { (shown, None) };
            self.diff.push(Change {
                kind,
                op: op.name().to_owned(),
                ops: count,
                before,
                after,
                details: Vec::new(),
            });
        }
    }

    fn compare_ops(&mut self, old: Op<'m>, new: Op<'m>, is_moved: bool) {
        let mut found = Differences::default();
        if self.matching.old.prints.of(old).label != self.matching.new.prints.of(new).label {
            self.compare_labels(old, new, &mut found);
            found.is_in_text = true;
        }
        self.compare_operands(old, new, &mut found);
        self.compare_targets(old, new, &mut found);
        if is_moved {
            found.details.push("moved".to_owned());
        }
        if found.details.is_empty() {
            return;
        }
        let (mut before, mut after) = (excerpt::head(old), excerpt::head(new));
        if found.is_in_text {
            excerpt::mark_differences(
                &mut before,
                &mut after,
                self.matching.old.prints.index.comment_start(),
            );
        }
        excerpt::mark(&mut before, old, &found.old_operands);
        excerpt::mark(&mut after, new, &found.new_operands);
        let (before, after, op) = (Some(before), Some(after), new.name().to_owned());
        self.diff.push(Change {
            kind: ChangeKind::Changed,
            op,
            ops: 1,
            before,
            after,
            details: found.details,
        });
    }

    fn compare_labels(&mut self, old: Op<'m>, new: Op<'m>, found: &mut Differences) {
        let Matching { old: old_side, new: new_side, .. } = &mut self.matching;
        let mut note = |what: &str, before: String, after: String| {
            if before != after {
                found.details.push(format!(
                    "{what}: {} → {}",
                    brief(&before, DETAIL_BYTES),
                    brief(&after, DETAIL_BYTES)
                ));
            }
        };
        note("op", old.name().to_owned(), new.name().to_owned());
        note("operands", old.operands().len().to_string(), new.operands().len().to_string());
        note("regions", old.regions().len().to_string(), new.regions().len().to_string());
        let (old_index, new_index) = (old_side.prints.index, new_side.prints.index);
        let (old_texts, new_texts) = (&mut self.old_texts, &mut self.new_texts);
        note("type", old_texts.types(old_index, old.results()), new_texts.types(new_index, new.results()));
        let arguments = |op: Op<'m>| op.regions().flat_map(|region| region.arguments());
        note(
            "arguments",
            old_texts.types(old_index, arguments(old)),
            new_texts.types(new_index, arguments(new)),
        );

        let mut attributes: BTreeMap<&str, [Option<Attr<'m>>; 2]> = BTreeMap::new();
        for (position, op) in [old, new].into_iter().enumerate() {
            for (name, value) in op.properties().chain(op.attributes()) {
                attributes.entry(name).or_default()[position] = Some(value);
            }
        }
        for (name, [before, after]) in attributes {
            let hash = |side: &mut Side<'i, 'm>, attr: Option<Attr<'m>>| {
                attr.map(|it| side.prints.hasher.attr(it.id()))
            };
            if !old_side.prints.index.is_spelling(name) && hash(old_side, before) != hash(new_side, after) {
                let (before, after) = (old_texts.attr(old_index, before), new_texts.attr(new_index, after));
                let other = if before == after { " (with other contents)" } else { "" };
                note(name, before, after + other);
            }
        }
        if found.details.is_empty() {
            found.details.push("its text differs".to_owned());
        }
    }

    fn compare_operands(&self, old: Op<'m>, new: Op<'m>, found: &mut Differences) {
        for (position, (before, after)) in old.operands().zip(new.operands()).enumerate() {
            if !self.is_same_input(before, after) {
                found.details.push(format!("operand {position}: {} → {}", name_of(before), name_of(after)));
                found.old_operands.extend(old.operand_spans().get(position));
                found.new_operands.extend(new.operand_spans().get(position));
            }
        }
        let before = self.matching.old.prints.index.implicit_operands(old);
        let after = self.matching.new.prints.index.implicit_operands(new);
        if before.len() != after.len() || before.iter().zip(&after).any(|(&a, &b)| !self.is_same_input(a, b))
        {
            let names =
                |values: Vec<Value<'m>>| values.into_iter().map(name_of).collect::<Vec<_>>().join(", ");
            found.details.push(format!("depends on: {{{}}} → {{{}}}", names(before), names(after)));
        }
    }

    /// Whether a use is unchanged, or changed only by an op that is itself reported as added or removed.
    fn is_same_input(&self, before: Value<'m>, after: Value<'m>) -> bool {
        let Matching { old, new, .. } = &self.matching;
        let (old_partner, new_partner) = (old.value_partner(before), new.value_partner(after));
        if old_partner == Some(after.id()) {
            return true;
        }
        let is_expression = before.defining_op().is_some_and(|op| !old.prints.index.has_fixed_place(op));
        if is_expression && old.prints.of_value(before) == new.prints.of_value(after) {
            return true;
        }
        match (old_partner, new_partner) {
            (None, None) => true,
            (Some(original), None) => leads_to(new, after, original),
            (None, Some(original)) => leads_to(old, before, original),
            (Some(_), Some(_)) => false,
        }
    }

    /// Compares what an op branches to, calls, and takes in its later blocks.
    fn compare_targets(&mut self, old: Op<'m>, new: Op<'m>, found: &mut Differences) {
        let Matching { old: old_side, new: new_side, .. } = &mut self.matching;
        if !old
            .successors()
            .map(|block| old_side.block_partner(block))
            .eq(new.successors().map(|it| Some(it.id())))
        {
            found.details.push("branches elsewhere".to_owned());
        }
        for block in old.regions().flat_map(|region| region.blocks().skip(1)) {
            let Some(partner) = old_side.block_partner(block).map(|id| new.module().block(id)) else {
                continue;
            };
            let before = block.arguments().map(|value| old_side.prints.hasher.ty(value.type_id()));
            if !before.eq(partner.arguments().map(|value| new_side.prints.hasher.ty(value.type_id()))) {
                found.details.push(format!("block {} has other arguments", partner.index()));
            }
        }
        if old_side.prints.index.has_arbitrary_symbols() {
            for (&before, &after) in
                old_side.prints.index.references(old).iter().zip(new_side.prints.index.references(new))
            {
                let is_copy = old_side.prints.of(before).deep == new_side.prints.of(after).deep;
                if !is_copy && old_side.partner(before) != Some(after.id()) {
                    let [before, after] = [before, after].map(|op| op.symbol_name().unwrap_or_default());
                    found.details.push(format!("calls: {before} → {after}"));
                }
            }
        }
    }
}

fn name_of(value: Value<'_>) -> &str {
    Some(value.name()).filter(|name| !name.is_empty()).or(value.defining_op().map(Op::name)).unwrap_or("_")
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
