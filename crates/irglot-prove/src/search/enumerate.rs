//! Deciding a formula by trying every value.

use foldhash::HashMap;

use super::{Answer, Search};
use crate::term::{Bits, Step, Tape, Term};

/// Steps between looks at the clock.
const CLOCK_INTERVAL: usize = 1 << 16;

/// One of the nested loops: a variable, and the work that can be done once it and the outer ones have values.
struct Level {
    slot: usize,
    width: u32,
    next: u128,
    /// Each step comes with the truth value that it must have, if it is a conjunct of the formula.
    steps: Vec<(Step, Option<bool>)>,
}

impl Search<'_> {
    /// Counts through the variables. Each subterm is computed in the outermost loop that determines it, and a false
    /// conjunct skips all the loops inside.
    pub(super) fn enumerate(&mut self, formula: Term) -> Answer {
        let mut tape = Tape::new(self.terms, &[formula]);
        let mut levels = self.levels(&tape, formula);
        if levels.is_empty() {
            return Ok((formula == Term::TRUE).then(Default::default));
        }
        let (mut depth, mut work) = (0, 0);
        loop {
            let level = &mut levels[depth];
            if level.next >> level.width != 0 {
                if depth == 0 {
                    return Ok(None);
                }
                level.next = 0;
                depth -= 1;
                continue;
            }
            tape.set(level.slot, Bits::new(level.width, level.next));
            level.next += 1;
            work += level.steps.len() + 1;
            if work > CLOCK_INTERVAL {
                work = 0;
                self.budget.check(self.terms)?;
            }
            if level.steps.iter().all(|(step, required)| Some(tape.execute(step).is_zero()) != *required) {
                if depth + 1 < levels.len() {
                    depth += 1;
                } else if tape.holds(formula) {
                    return Ok(Some(tape.model()));
                }
            }
        }
    }

    fn levels(&self, tape: &Tape, formula: Term) -> Vec<Level> {
        // The variables of the conjuncts with the fewest go outermost, where those conjuncts prune the most.
        let literals = self.terms.literals(formula);
        let mut groups: Vec<Vec<Term>> =
            literals.iter().map(|&(atom, _)| self.terms.variables(&[atom])).collect();
        groups.sort_by_key(Vec::len);
        let mut level_of: HashMap<Term, usize> = HashMap::default();
        let mut levels = Vec::new();
        for variable in groups.into_iter().flatten() {
            level_of.entry(variable).or_insert_with(|| {
                let (slot, width) = (tape.slot(variable), self.terms.width(variable));
                levels.push(Level { slot, width, next: 0, steps: Vec::new() });
                levels.len() - 1
            });
        }
        let required: HashMap<Term, bool> = literals.into_iter().collect();
        for (term, step) in tape.steps() {
            let node = self.terms.node(term);
            let level =
                node.arguments().iter().filter_map(|argument| level_of.get(argument)).max().map_or(0, |l| *l);
            level_of.insert(term, level);
            levels[level].steps.push((step, required.get(&term).copied()));
        }
        levels
    }
}
