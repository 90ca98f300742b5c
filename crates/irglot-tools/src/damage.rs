//! The parts of a program that could not be read, from which no tool may draw a conclusion.

use foldhash::HashSet;
use irglot_ir::{Op, TypeKind};
use irglot_syntax::{Stage, limits};

use crate::Subject;

/// What syntax errors left of a program.
#[derive(Default)]
pub(crate) struct Damage<'m> {
    /// The ops of which only the text is known, in source order.
    pub ops: Vec<Op<'m>>,
    set: HashSet<Op<'m>>,
    /// The offset of the first error that is in no such op, and may have cost any text after it.
    pub stray: Option<usize>,
}

impl<'m> Damage<'m> {
    pub fn of(subject: &'m impl Subject) -> Self {
        let (mut errors, mut damage) = (subject.errors(), Self::default());
        let is_cut_short = errors.len() >= limits::DIAGNOSTICS;
        errors.retain(|error| error.stage() == Stage::Syntax);
        if errors.is_empty() {
            return damage;
        }
        let module = subject.semantics().module();
        let is_doubtful =
            |op: &Op<'_>| op.is_opaque() || op.results().types().any(|ty| *ty.kind() == TypeKind::Unknown);
        let ops: Vec<Op<'m>> = module.walk().filter(|op| !op.span().is_empty()).collect();
        for offset in errors.iter().map(|error| error.span().start()) {
            let around = ops.iter().rfind(|op| (op.span().start()..=op.span().end()).contains(&offset));
            match around {
                Some(op) if is_doubtful(op) => damage.ops.extend(damage.set.insert(*op).then_some(op)),
                // An op that uses an undefined name was read whole.
                Some(op) if op.operand_spans().iter().any(|span| span.contains(offset)) => {}
                _ => _ = damage.stray.get_or_insert(offset),
            }
        }
        if is_cut_short {
            damage.stray = damage.stray.or(errors.last().map(|error| error.span().start()));
        }
        damage
    }

    pub fn is_unread(&self, op: Op<'m>) -> bool {
        !self.ops.is_empty() && self.set.contains(&op)
    }
}
