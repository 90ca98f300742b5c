//! The simplifier against the evaluator, and the evaluator against a solver, on random terms.

use std::time::Instant;

use super::{PATIENCE, SOLVER};
use crate::program::FloatType;
use crate::search::Sampler;
use crate::solver::{Pool, Query};
use crate::term::{Bits, FloatOp, Model, Op, Term, Terms, evaluate};

const SAME_WIDTH: [Op; 12] = [
    Op::Not,
    Op::Neg,
    Op::And,
    Op::Or,
    Op::Xor,
    Op::Add,
    Op::Mul,
    Op::UDiv,
    Op::URem,
    Op::Shl,
    Op::LShr,
    Op::AShr,
];

/// Builds random terms, and computes beside each the value it must have, without any simplification.
struct Generator {
    terms: Terms,
    sampler: Sampler,
    model: Model,
    /// Terms are reused often, since many rewrites need to meet one twice.
    built: Vec<(Term, Bits)>,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self { terms: Terms::new(), sampler: Sampler::new(seed), model: Model::default(), built: Vec::new() }
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.sampler.below(items.len())]
    }

    fn leaf(&mut self, width: u32) -> (Term, Bits) {
        let value = self.sampler.value(width, &[]);
        if self.sampler.below(2) == 0 {
            return (self.terms.constant(value.clone()), value);
        }
        let variable = self.terms.variable(width);
        self.model.insert(variable, value.clone());
        (variable, value)
    }

    fn apply(&mut self, op: Op, width: u32, arguments: &[(Term, Bits)]) -> (Term, Bits) {
        let value = |index: usize| &arguments[index.min(arguments.len() - 1)].1;
        let terms: Vec<Term> = arguments.iter().map(|&(term, _)| term).collect();
        (self.terms.apply(op, width, &terms), evaluate(op, width, value(0), value(1), value(2)))
    }

    fn term(&mut self, width: u32, depth: u32) -> (Term, Bits) {
        let old: Vec<usize> = (0..self.built.len()).filter(|&at| self.built[at].1.width() == width).collect();
        if !old.is_empty() && self.sampler.below(3) == 0 {
            let at = self.pick(&old);
            return self.built[at].clone();
        }
        let (part, other) = (1 + self.sampler.below(width as usize) as u32, self.pick(&[1, 2, 3, 8]));
        let (op, widths) = match self.sampler.below(10) {
            _ if depth == 0 => (Op::Variable, vec![]),
            0 => (Op::Ite, vec![1, width, width]),
            1 => (Op::Extract(self.sampler.below(other as usize + 1) as u32), vec![width + other]),
            2 if part < width => (Op::Concat, vec![part, width - part]),
            3 if part < width => (Op::SignExtend, vec![part]),
            2..=5 if width == 1 => (self.pick(&[Op::Eq, Op::ULt, Op::SLt]), vec![other, other]),
            _ => match self.pick(&SAME_WIDTH) {
                op @ (Op::Not | Op::Neg) => (op, vec![width]),
                op => (op, vec![width, width]),
            },
        };
        let arguments: Vec<_> = widths.into_iter().map(|width| self.term(width, depth - 1)).collect();
        let built = if arguments.is_empty() { self.leaf(width) } else { self.apply(op, width, &arguments) };
        self.built.push(built.clone());
        built
    }

    fn float_term(&mut self, formats: &[FloatType]) -> (Term, Bits) {
        let (format, from) = (self.pick(formats), self.pick(formats));
        let (op, widths) = match self.sampler.below(7) {
            0 => (FloatOp::Convert(from), vec![from.width()]),
            1 => (FloatOp::FromUnsigned, vec![self.pick(&[1, 17, 140])]),
            2 => (FloatOp::MulAdd, vec![format.width(); 3]),
            3 if format == FloatType::Half => (FloatOp::Remainder, vec![format.width(); 2]),
            4 if format == FloatType::Half => (FloatOp::Sqrt, vec![format.width()]),
            _ => (self.pick(&[FloatOp::Add, FloatOp::Mul, FloatOp::Div]), vec![format.width(); 2]),
        };
        let arguments: Vec<_> = widths.into_iter().map(|width| self.leaf(width)).collect();
        self.apply(Op::Float(op, format), format.width(), &arguments)
    }
}

#[test]
fn simplification_keeps_values() {
    for seed in 0..12_000 {
        let mut generator = Generator::new(seed);
        let width = generator.pick(&[1, 1, 2, 3, 8, 64, 127, 130]);
        let (term, value) =
            if seed % 3 == 0 { generator.float_term(&FloatType::INFERRED) } else { generator.term(width, 4) };
        assert_eq!(generator.terms.evaluate(term, &generator.model), value, "seed {seed}");
    }
}

#[test]
fn lemmas_hold() {
    use FloatOp::*;
    for seed in 0..3000 {
        let mut generator = Generator::new(seed);
        let float = |op| (Op::Float(op, FloatType::Half), 16);
        let floats = [Add, Add, Mul, Div, MulAdd, Remainder, Sqrt, FromUnsigned].map(float);
        let narrowing = (Op::Float(Convert(FloatType::Float), FloatType::Half), 32);
        let (op, width) = generator
            .pick(&[&floats[..], &[narrowing, (Op::Mul, 16), (Op::UDiv, 16), (Op::URem, 16)]].concat());
        // Operands that are equal or opposite, which is where the lemmas have something to say.
        let values = [(); 2].map(|()| generator.sampler.value(width, &[]));
        let costly = [(); 2].map(|()| {
            let arguments = [(); 3].map(|()| {
                let sign = generator.pick(&[0, 1 << (width - 1)]);
                let value = values[generator.sampler.below(2)].xor(&Bits::new(width, sign));
                let variable = generator.terms.variable(width);
                generator.model.insert(variable, value);
                variable
            });
            generator.terms.apply(op, 16, &arguments[..op.arity()])
        });
        for (index, lemma) in generator.terms.lemmas(&costly).into_iter().enumerate() {
            assert!(generator.terms.holds(lemma, &generator.model), "seed {seed}: lemma {index} of {op:?}");
        }
    }
}

#[test]
fn lemmas_on_quotients_hold() {
    for seed in 0..1000 {
        let mut generator = Generator::new(seed);
        let [a, b] = [(); 2].map(|()| {
            let variable = generator.terms.variable(16);
            generator.model.insert(variable, generator.sampler.value(16, &[]));
            variable
        });
        let (quotient, remainder) = (generator.terms.udiv(a, b), generator.terms.urem(a, b));
        let factors = [quotient, b].map(|factor| {
            let value = generator.terms.evaluate(factor, &generator.model);
            let (variable, is_negated) = (generator.terms.variable(16), generator.sampler.below(2) == 0);
            generator.model.insert(variable, if is_negated { value.neg() } else { value });
            variable
        });
        let product = generator.terms.mul(factors[0], factors[1]);
        for lemma in generator.terms.lemmas(&[quotient, remainder, product]) {
            assert!(generator.terms.holds(lemma, &generator.model), "seed {seed}");
        }
    }
}

#[test]
fn propagation_keeps_truth() {
    for seed in 0..4000 {
        let mut generator = Generator::new(seed);
        let conjuncts: Vec<(Term, Bits)> = (0..3).map(|_| generator.term(1, 3)).collect();
        let formula = generator.terms.all(conjuncts.iter().map(|&(term, _)| term));
        let propagated = generator.terms.propagate(formula);
        let truth = conjuncts.iter().all(|(_, value)| !value.is_zero());
        assert_eq!(generator.terms.holds(propagated, &generator.model), truth, "seed {seed}");
    }
}

#[test]
fn the_solver_computes_what_the_evaluator_does() {
    let pool = Pool::new(SOLVER.clone(), PATIENCE);
    for seed in 0..200 {
        let mut generator = Generator::new(seed);
        let width = generator.pick(&[1, 3, 8, 130]);
        let formats = [FloatType::Half, FloatType::Float];
        let (term, value) =
            if seed % 2 == 0 { generator.float_term(&formats) } else { generator.term(width, 3) };
        let Generator { mut terms, model, .. } = generator;
        let result = terms.variable(value.width());
        let mut formula = terms.eq(result, term);
        for (&variable, value) in &model {
            let value = terms.constant(value.clone());
            let is_pinned = terms.eq(variable, value);
            formula = terms.and(formula, is_pinned);
        }
        let answer = pool.ask(&Query::new(&terms, formula, &[]), Instant::now() + PATIENCE);
        assert_eq!(
            answer.map(|model| model.map(|model| model[&result].clone())),
            Ok(Some(value)),
            "seed {seed}"
        );
    }
}
