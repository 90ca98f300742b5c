//! Deciding apart the conjuncts that share no variable, as those of different lanes mostly do.

use foldhash::HashMap;

use super::{Answer, Cause, Quantified, Search};
use crate::term::{Model, Term};

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

impl Search<'_> {
    /// Formulas with no variable in common, whose conjunction is `formula`. The largest comes first, since it is the
    /// likeliest to have no model.
    pub(super) fn components(&mut self, formula: Term) -> Vec<Term> {
        let literals = self.terms.literals(formula);
        let atoms: Vec<Term> = literals.iter().map(|&(atom, _)| atom).collect();
        let subterms = self.terms.subterms(&atoms);
        let place = |term: Term| subterms.partition_point(|&other| other < term);
        let mut parents: Vec<usize> = (0..subterms.len()).collect();
        for (index, &term) in subterms.iter().enumerate() {
            let node = self.terms.node(term);
            for &argument in node.arguments().iter().filter(|&&it| self.terms.as_constant(it).is_none()) {
                let joined = root(&mut parents, place(argument));
                parents[joined] = index;
            }
        }
        let mut sizes = vec![0usize; subterms.len()];
        (0..subterms.len()).for_each(|index| sizes[root(&mut parents, index)] += 1);
        let mut components: HashMap<usize, Term> = HashMap::default();
        for (atom, truth) in literals {
            let component = components.entry(root(&mut parents, place(atom))).or_insert(Term::TRUE);
            *component =
                if truth { self.terms.and(*component, atom) } else { self.terms.and_not(*component, atom) };
        }
        let mut components: Vec<(usize, Term)> = components.into_iter().collect();
        components.sort_unstable_by_key(|&(root, _)| (std::cmp::Reverse(sizes[root]), root));
        components.into_iter().map(|(_, component)| component).collect()
    }

    pub(super) fn decide_each(&mut self, problem: &Quantified, components: Vec<Term>) -> Answer {
        let (mut whole, mut is_open) = (Model::default(), false);
        for formula in components {
            match self.decide_connected(Quantified { formula, ..problem.clone() }) {
                Ok(Some(model)) => {
                    let own = self.terms.variables(&[formula]);
                    whole.extend(
                        model.into_iter().filter(|(variable, _)| own.binary_search(variable).is_ok()),
                    );
                }
                Err(Cause::NoSolver) => is_open = true,
                decided => return decided,
            }
        }
        if is_open { Err(Cause::NoSolver) } else { Ok(Some(whole)) }
    }
}
