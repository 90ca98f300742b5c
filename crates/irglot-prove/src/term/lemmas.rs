//! Cheap truths about costly operations. Often they are all that a proof needs, and the solver is spared the circuits.

use super::{FloatOp, Op, Term, Terms};
use crate::program::FloatType;

/// A narrower multiplier or divider is no trouble.
const CHEAP_WIDTH: u32 = 8;

/// What the lemmas ask of a float.
#[derive(Clone, Copy)]
struct Classified {
    sign: Term,
    magnitude: Term,
    nan: Term,
    infinite: Term,
    zero: Term,
    one: Term,
}

impl Terms {
    pub fn is_costly(&self, term: Term) -> bool {
        let node = self.node(term);
        match node.op {
            Op::Float(..) => true,
            Op::Mul => node.width > CHEAP_WIDTH && self.as_constant(node.slots[1]).is_none(),
            Op::UDiv | Op::URem => node.width > CHEAP_WIDTH,
            _ => false,
        }
    }

    /// What always holds of each of the `costly` terms, and between any two.
    pub fn lemmas(&mut self, costly: &[Term]) -> Vec<Term> {
        let mut lemmas = Vec::new();
        for (index, &term) in costly.iter().enumerate() {
            let implications = match self.node(term).op {
                Op::Float(op, format) => self.float_lemmas(op, format, term),
                _ => self.integer_lemmas(term),
            };
            let congruences: Vec<_> =
                costly[..index].iter().flat_map(|&other| self.congruences(term, other)).collect();
            let divisions = self.division_lemmas(term, costly);
            for (premise, conclusion) in implications.into_iter().chain(congruences).chain(divisions) {
                lemmas.push(self.ite(premise, conclusion, Term::TRUE));
            }
        }
        lemmas
    }

    fn classified(&mut self, format: FloatType, bits: Term) -> Classified {
        let magnitude = self.magnitude(bits);
        let one = self.number(format.width() - 1, u128::from(format.bias()) << format.fraction_bits());
        Classified {
            sign: self.sign(bits),
            magnitude,
            nan: self.is_nan(format, bits),
            infinite: self.is_infinite(format, bits),
            zero: self.is_float_zero(bits),
            one: self.eq(magnitude, one),
        }
    }

    /// Premises with their conclusions.
    fn integer_lemmas(&mut self, term: Term) -> Vec<(Term, Term)> {
        let (op, [a, b, _]) = (self.node(term).op, self.node(term).slots);
        let (is_zero, is_smaller) = (self.is_zero(term), self.ult(a, b));
        match op {
            Op::Mul => vec![(self.is_zero(a), is_zero), (self.is_zero(b), is_zero)],
            Op::URem => vec![(self.is_nonzero(b), self.ult(term, b)), (is_smaller, self.eq(term, a))],
            _ => vec![(self.ult(a, term), self.is_zero(b)), (is_smaller, is_zero)],
        }
    }

    /// A quotient times its divisor is the dividend less the `remainder`, and so up to the signs of the factors.
    fn division_lemmas(&mut self, remainder: Term, costly: &[Term]) -> Vec<(Term, Term)> {
        let Some(operands @ [dividend, divisor, _]) = self.matches(remainder, Op::URem) else {
            return Vec::new();
        };
        let is_quotient = |term: &&Term| self.matches(**term, Op::UDiv) == Some(operands);
        let Some(&quotient) = costly.iter().find(is_quotient) else { return Vec::new() };
        let whole = self.sub(dividend, remainder);
        let [quotients, divisors, wholes] = [quotient, divisor, whole].map(|it| [it, self.neg(it)]);
        let mut lemmas = Vec::new();
        for &product in costly {
            let factors = self.matches(product, Op::Mul).filter(|_| self.width(product) == self.width(whole));
            for (x, y) in factors.into_iter().flat_map(|[x, y, _]| [(x, y), (y, x)]) {
                for (first, second) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    let premises = [self.eq(x, quotients[first]), self.eq(y, divisors[second])];
                    lemmas.push((self.all(premises), self.eq(product, wholes[first ^ second])));
                }
            }
        }
        lemmas
    }

    fn float_lemmas(&mut self, op: FloatOp, format: FloatType, term: Term) -> Vec<(Term, Term)> {
        let (node, result, preferred) =
            (self.node(term), self.classified(format, term), self.preferred_nan(format));
        let mut lemmas = vec![(result.nan, self.eq(term, preferred))];
        let from = if let FloatOp::Convert(from) = op { from } else { format };
        if op == FloatOp::FromUnsigned {
            let is_zero = self.is_zero(node.slots[0]);
            lemmas.extend([(result.nan, Term::FALSE), (result.sign, Term::FALSE)]);
            lemmas.push((Term::TRUE, self.eq(result.zero, is_zero)));
            return lemmas;
        }
        let operands: Vec<Classified> =
            node.arguments().iter().map(|&it| self.classified(from, it)).collect();
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        let has_nan = self.any(operands.iter().map(|it| it.nan));
        let (is_invalid, of_numbers) = match op {
            FloatOp::Add => self.sum_lemmas(a, b, result),
            FloatOp::Mul => self.product_lemmas(a, b, result),
            FloatOp::Div => {
                self.product_lemmas(a, Classified { zero: b.infinite, infinite: b.zero, ..b }, result)
            }
            FloatOp::Sqrt | FloatOp::Convert(_) => {
                let is_invalid = if op == FloatOp::Sqrt { self.and_not(a.sign, a.zero) } else { Term::FALSE };
                let same_sign = self.eq(result.sign, a.sign);
                (
                    is_invalid,
                    vec![(Term::TRUE, same_sign), (a.zero, result.zero), (a.infinite, result.infinite)],
                )
            }
            _ => (result.nan, Vec::new()),
        };
        let is_nan = self.or(has_nan, is_invalid);
        lemmas.push((Term::TRUE, self.eq(result.nan, is_nan)));
        let if_one = match op {
            FloatOp::Mul => vec![(a.one, self.eq(result.magnitude, b.magnitude))],
            FloatOp::Div => vec![(self.eq(a.magnitude, b.magnitude), result.one)],
            _ => Vec::new(),
        };
        let of_numbers = of_numbers.into_iter().chain(if_one);
        lemmas.extend(of_numbers.map(|(premise, conclusion)| (self.and_not(premise, is_nan), conclusion)));
        lemmas
    }

    /// When numbers give a NaN, and what holds otherwise.
    fn sum_lemmas(&mut self, a: Classified, b: Classified, sum: Classified) -> (Term, Vec<(Term, Term)>) {
        let (signs_differ, same_size) = (self.xor(a.sign, b.sign), self.eq(a.magnitude, b.magnitude));
        let (cancel, both_zero) = (self.and(signs_differ, same_size), self.and(a.zero, b.zero));
        let (is_zero, a_is_smaller) = (self.or(cancel, both_zero), self.ult(a.magnitude, b.magnitude));
        let (of_larger, of_zero) = (self.ite(a_is_smaller, b.sign, a.sign), self.and(a.sign, b.sign));
        let sign = self.ite(is_zero, of_zero, of_larger);
        let lemmas = vec![
            (Term::TRUE, self.eq(sum.zero, is_zero)),
            (Term::TRUE, self.eq(sum.sign, sign)),
            (self.or(b.zero, a.infinite), self.eq(sum.magnitude, a.magnitude)),
            (self.or(a.zero, b.infinite), self.eq(sum.magnitude, b.magnitude)),
        ];
        (self.and(cancel, a.infinite), lemmas)
    }

    /// The same for a product, or for a quotient with the zeros and infinities of `b` exchanged.
    fn product_lemmas(
        &mut self,
        a: Classified,
        b: Classified,
        product: Classified,
    ) -> (Term, Vec<(Term, Term)>) {
        let (has_zero, has_infinity) = (self.or(a.zero, b.zero), self.or(a.infinite, b.infinite));
        let sign = self.xor(a.sign, b.sign);
        let lemmas = vec![
            (Term::TRUE, self.eq(product.sign, sign)),
            (has_zero, product.zero),
            (has_infinity, product.infinite),
            (b.one, self.eq(product.magnitude, a.magnitude)),
        ];
        (self.and(has_zero, has_infinity), lemmas)
    }

    /// Like arguments give like results. For most floats, the magnitude of the result needs little of the signs.
    fn congruences(&mut self, one: Term, other: Term) -> Vec<(Term, Term)> {
        let (left, right) = (self.node(one), self.node(other));
        if left.op != right.op || self.width(left.slots[0]) != self.width(right.slots[0]) {
            return Vec::new();
        }
        let [x, y, z] = right.slots;
        let orders = if left.op.commutes() { vec![[x, y, z], [y, x, z]] } else { vec![[x, y, z]] };
        let mut lemmas = Vec::new();
        for order in orders {
            let pairs: Vec<(Term, Term)> = left.arguments().iter().copied().zip(order).collect();
            let Op::Float(op @ (FloatOp::Add | FloatOp::Mul | FloatOp::Div | FloatOp::Convert(_)), _) =
                left.op
            else {
                let equalities: Vec<Term> = pairs.into_iter().map(|(a, b)| self.eq(a, b)).collect();
                lemmas.push((self.all(equalities), self.eq(one, other)));
                continue;
            };
            let (mut premise, mut flips) = (Term::TRUE, Term::FALSE);
            for (a, b) in pairs {
                let (same_size, signs) = (self.same_magnitude(a, b), [self.sign(a), self.sign(b), flips]);
                premise = self.and(premise, same_size);
                flips = signs.into_iter().fold(Term::FALSE, |all, sign| self.xor(all, sign));
            }
            let premise = if op == FloatOp::Add { self.and_not(premise, flips) } else { premise };
            lemmas.push((premise, self.same_magnitude(one, other)));
        }
        lemmas
    }

    fn same_magnitude(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (self.magnitude(a), self.magnitude(b));
        self.eq(a, b)
    }
}
