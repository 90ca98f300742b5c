//! Hunting for models among random values, with a bias to the corners where transformations break.

use super::{Answer, Search};
use crate::program::FloatType;
use crate::term::{Bits, Tape, Term};

/// A seeded source of values, so that a counterexample is the same on every run.
pub(crate) struct Sampler(fastrand::Rng);

impl Sampler {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.u64(..bound as u64) as usize
    }

    /// A value of `width` bits. It may be one of `known`, or a neighbour.
    pub fn value(&mut self, width: u32, known: &[Bits]) -> Bits {
        let one = Bits::new(width, 1);
        let base = match self.below(10) {
            0 | 1 => Bits::new(width, self.below(4) as u128),
            2 => Bits::new(width, self.below(width as usize + 1) as u128),
            3 => Bits::power_of_two(width, self.0.u32(..width)),
            4 => Bits::signed_min(width),
            5 if !known.is_empty() => known[self.below(known.len())].resize(width),
            6 => return self.special_float(width).unwrap_or_else(|| self.uniform(width)),
            _ => return self.uniform(width),
        };
        match self.below(6) {
            0 => base.neg(),
            1 => base.add(&one.neg()),
            2 => base.add(&one),
            _ => base,
        }
    }

    fn uniform(&mut self, width: u32) -> Bits {
        let mut value = Bits::new(width, self.0.u128(..));
        for _ in 1..width.div_ceil(128) {
            value = value.shift_left(128).or(&Bits::new(width, self.0.u128(..)));
        }
        value
    }

    /// A zero, one, infinity, NaN or subnormal, if some float has this width.
    fn special_float(&mut self, width: u32) -> Option<Bits> {
        let format = FloatType::INFERRED.into_iter().find(|format| format.width() == width)?;
        let (bias, quiet) = (u128::from(format.bias()), 1 << (format.fraction_bits() - 1));
        let exponent = [0, bias, 2 * bias, 2 * bias + 1, 2 * bias + 1][self.below(5)];
        let fraction = [0, 0, 1, quiet, quiet + 2][self.below(5)];
        let sign = u128::from(self.0.bool()) << (width - 1);
        Some(Bits::new(width, sign | exponent << format.fraction_bits() | fraction))
    }
}

impl Search<'_> {
    /// Tries random values. Finding no model proves nothing.
    pub(super) fn hunt(&mut self, formula: Term, trials: usize) -> Answer {
        let mut tape = Tape::new(self.terms, &[formula]);
        let subterms = self.terms.subterms(&[formula]);
        let variables = self.terms.variables(&[formula]);
        let mut known: Vec<Bits> =
            subterms.iter().filter_map(|&term| self.terms.as_constant(term)).cloned().collect();
        let constants = known.len();
        for _ in 0..trials {
            self.budget.check(self.terms)?;
            known.truncate(constants);
            for &variable in &variables {
                let value = self.sampler.value(self.terms.width(variable), &known);
                known.push(value.clone());
                tape.set(tape.slot(variable), value);
            }
            tape.run();
            if tape.holds(formula) {
                return Ok(Some(tape.model()));
            }
        }
        Ok(None)
    }
}
