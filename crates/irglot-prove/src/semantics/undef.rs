//! Values that may differ from use to use, and the instructions that put an end to that.

use super::{Encoder, InputLane, Lane, Lifetime, Meaning, Origin};
use crate::term::{Op, Term};

fn roots(lanes: &[Lane]) -> Vec<Term> {
    lanes.iter().flat_map(|lane| [lane.bits, lane.poison]).collect()
}

fn lanes_of(roots: &[Term]) -> Vec<Lane> {
    roots.chunks(2).map(|pair| Lane { bits: pair[0], poison: pair[1] }).collect()
}

impl Encoder<'_> {
    /// One use of a lane that comes from outside.
    pub(super) fn draw(&mut self, InputLane { lane, undef }: InputLane) -> Lane {
        if undef == Term::FALSE {
            return lane;
        }
        let width = self.terms().width(lane.bits);
        let origin =
            if self.terms().is_variable(lane.bits) { Origin::Input(lane.bits) } else { Origin::Undef };
        let choice = self.choose(width, origin, Lifetime::Use);
        Lane { bits: self.terms().ite(undef, choice, lane.bits), ..lane }
    }

    /// `lanes` with new choices, of the given lifetime, for its undefs.
    pub(super) fn redraw(&mut self, lanes: &[Lane], lifetime: Lifetime) -> Vec<Lane> {
        let Meaning { terms, choices, .. } = &mut self.meaning;
        lanes_of(&choices.redraw(terms, &roots(lanes), |choice| {
            (choice.side == self.side && choice.lifetime == Lifetime::Use).then_some(lifetime)
        }))
    }

    /// Whether `lanes` rest on a choice that is the same for all uses.
    pub(super) fn has_frozen_choice(&self, lanes: &[Lane]) -> bool {
        let choices = self.meaning.choices.within(&self.meaning.terms, &roots(lanes));
        choices.iter().any(|(_, choice)| choice.lifetime != Lifetime::Use)
    }

    /// A choice that an instruction makes on seeing `operands`.
    pub(super) fn choose_for(&mut self, operands: &[Term], width: u32, origin: Origin) -> Term {
        let choices = self.meaning.choices.within(&self.meaning.terms, operands);
        let follows = choices.iter().any(|(_, choice)| choice.lifetime == Lifetime::Use);
        self.choose(width, origin, if follows { Lifetime::Operands } else { Lifetime::Fixed })
    }

    pub(super) fn freeze(&mut self, lanes: &[Lane]) -> Vec<Lane> {
        let settled = self.redraw(lanes, Lifetime::Fixed);
        let freeze = |Lane { bits, poison }| {
            let any = self.choose(self.meaning.terms.width(bits), Origin::Freeze, Lifetime::Fixed);
            Lane::defined(self.terms().ite(poison, any, bits))
        };
        settled.into_iter().map(freeze).collect()
    }

    /// It is undefined behaviour unless every use of `lanes` gives the same, and no poison. What follows can then
    /// take one particular use for all, and needs no choices.
    pub(super) fn well_defined(&mut self, lanes: &[Lane], remark: &'static str) -> Vec<Lane> {
        let Meaning { terms, choices, settled, .. } = &mut self.meaning;
        let drawn = roots(lanes);
        let (mut particular, mut probes) = (Vec::new(), Vec::new());
        for (variable, choice) in choices.within(terms, &drawn) {
            if choice.lifetime != Lifetime::Use {
                continue;
            }
            let width = terms.width(variable);
            let (value, origin) = match choice.origin {
                Origin::Input(input) => (input, Origin::Probe(input)),
                other => (terms.zero(width), other),
            };
            particular.push((variable, value));
            probes.push((variable, choices.add(terms, width, choice.side, origin, Lifetime::Fixed)));
        }
        let one_use = lanes_of(&terms.substitute_all(&drawn, &particular));
        let any_use = lanes_of(&terms.substitute_all(&drawn, &probes));
        settled.extend(particular.iter().map(|&(_, value)| value));

        let mut faults = Vec::new();
        for (one, any) in one_use.iter().zip(any_use) {
            // A lane that is a bare draw differs between uses just when it is undef.
            let differs = match terms.matches(any.bits, Op::Ite) {
                Some([undef, draw, bits]) if bits == one.bits && probes.iter().any(|it| it.1 == draw) => {
                    undef
                }
                _ => terms.ne(one.bits, any.bits),
            };
            faults.extend([one.poison, any.poison, differs]);
        }
        let fault = terms.any(faults);
        self.undefined_if(fault, remark);
        one_use.into_iter().map(|lane| Lane::defined(lane.bits)).collect()
    }
}
