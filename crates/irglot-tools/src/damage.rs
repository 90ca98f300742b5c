//! The parts of a program that could not be read, from which no tool may draw a conclusion.

use foldhash::HashSet;
use irglot_ir::Op;
use irglot_syntax::{Stage, limits};

use crate::Subject;

fn value_name(op: Op<'_>) -> Option<&str> {
    op.results().next().map(|result| result.name().trim_start_matches('%')).filter(|name| !name.is_empty())
}

/// What syntax errors left of a program.
#[derive(Default)]
pub(crate) struct Damage<'m> {
    /// The ops of which only the text is known, in source order.
    pub ops: Vec<Op<'m>>,
    set: HashSet<Op<'m>>,
    /// The names of their values.
    names: HashSet<&'m str>,
    /// The offsets of the errors that are in no such op, and may have cost any text after them.
    pub strays: Vec<usize>,
    /// The offsets of the constants whose data is not in the text.
    pub elisions: Vec<usize>,
}

impl<'m> Damage<'m> {
    pub fn of(subject: &'m impl Subject) -> Self {
        let (mut errors, mut damage) = (subject.errors(), Self::default());
        damage.elisions =
            errors.extract_if(.., |error| subject.is_elision(error)).map(|it| it.span().start()).collect();
        let is_cut_short = errors.len() >= limits::DIAGNOSTICS;
        errors.retain(|error| error.stage() == Stage::Syntax);
        if errors.is_empty() {
            return damage;
        }
        let module = subject.semantics().module();
        let ops: Vec<Op<'m>> = module.walk().filter(|op| !op.span().is_empty()).collect();
        for offset in errors.iter().map(|error| error.span().start()) {
            let around = ops.iter().rfind(|op| (op.span().start()..=op.span().end()).contains(&offset));
            match around {
                Some(op) if subject.semantics().is_placeholder(*op) => {
                    damage.ops.extend(damage.set.insert(*op).then_some(op))
                }
                // An op that uses an undefined name was read whole.
                Some(op) if op.operand_spans().iter().any(|span| span.contains(offset)) => {}
                _ => damage.strays.push(offset),
            }
        }
        damage.names = damage.ops.iter().copied().filter_map(value_name).collect();
        if is_cut_short {
            damage.strays.extend(errors.last().map(|error| error.span().start()));
        }
        damage
    }

    /// Whether more of the op is lost than its operands and attributes: its name, or the ops in its regions.
    pub fn may_hide_ops(&self, op: Op<'m>) -> bool {
        self.is_unread(op) && (!op.is_opaque() || op.text().contains('\n'))
    }

    /// Whether an op of another version of the program has the name of one that is unread here, and so may be
    /// unchanged.
    pub fn may_hold(&self, other: Op<'_>) -> bool {
        !self.ops.is_empty() && value_name(other).is_some_and(|name| self.names.contains(name))
    }

    pub fn is_unread(&self, op: Op<'m>) -> bool {
        !self.ops.is_empty() && self.set.contains(&op)
    }
}
