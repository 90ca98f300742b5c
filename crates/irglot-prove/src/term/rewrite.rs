//! Rewrites of whole terms: substitution, and the propagation of what a conjunction asserts.

use foldhash::{HashMap, HashSet};

use super::{Op, Term, Terms};

/// Propagation nearly always settles sooner; stopping early only leaves a formula less simple.
const PROPAGATION_ROUNDS: usize = 8;

impl Terms {
    /// Rebuilds `term` from the images of its arguments.
    fn rebuilt(&mut self, term: Term, images: &HashMap<Term, Term>) -> Term {
        let node = self.node(term);
        let arity = node.op.arity();
        let mut slots = node.slots;
        for slot in &mut slots[..arity] {
            *slot = images.get(slot).copied().unwrap_or(*slot);
        }
        if slots == node.slots { term } else { self.apply(node.op, node.width, &slots[..arity]) }
    }

    /// Extends `images` to every subterm of `roots` that changes.
    fn map_subterms(&mut self, roots: &[Term], images: &mut HashMap<Term, Term>) {
        for term in self.subterms(roots) {
            if !images.contains_key(&term) {
                let image = self.rebuilt(term, images);
                if image != term {
                    images.insert(term, image);
                }
            }
        }
    }

    /// Makes all the replacements at once, in each of `roots`.
    pub fn substitute_all(&mut self, roots: &[Term], replacements: &[(Term, Term)]) -> Vec<Term> {
        let mut images = replacements.iter().copied().collect();
        self.map_subterms(roots, &mut images);
        roots.iter().map(|root| *images.get(root).unwrap_or(root)).collect()
    }

    pub fn substitute(&mut self, root: Term, replacements: &[(Term, Term)]) -> Term {
        self.substitute_all(&[root], replacements)[0]
    }

    /// The atoms that `formula` is a conjunction of, each with the truth value it must have.
    pub fn literals(&self, formula: Term) -> Vec<(Term, bool)> {
        let mut literals = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = vec![(formula, true)];
        while let Some((term, truth)) = pending.pop() {
            if !seen.insert((term, truth)) {
                continue;
            }
            let node = self.node(term);
            let [a, b, _] = node.slots;
            match (node.op, truth) {
                (Op::Not, _) => pending.push((a, !truth)),
                (Op::And, true) | (Op::Or, false) => pending.extend([(a, truth), (b, truth)]),
                _ => literals.push((term, truth)),
            }
        }
        literals.sort_unstable();
        literals
    }

    /// An equivalent formula, in which each conjunct is simplified on the assumption that the others hold.
    pub fn propagate(&mut self, mut formula: Term) -> Term {
        for _ in 0..PROPAGATION_ROUNDS {
            let literals = self.literals(formula);
            if literals.windows(2).any(|pair| pair[0].0 == pair[1].0) {
                return Term::FALSE;
            }
            let atoms: Vec<Term> = literals.iter().map(|&(atom, _)| atom).collect();
            let known = |&(atom, truth): &(Term, bool)| (atom, if truth { Term::TRUE } else { Term::FALSE });
            let mut images = literals.iter().map(known).collect();
            self.map_subterms(&atoms, &mut images);
            // Only an atom's proper subterms are replaced, so no two conjuncts can vouch for each other.
            let mut next = Term::TRUE;
            for (atom, truth) in literals {
                let atom = self.rebuilt(atom, &images);
                next = if truth { self.and(next, atom) } else { self.and_not(next, atom) };
            }
            if next == formula {
                break;
            }
            formula = next;
        }
        formula
    }
}
