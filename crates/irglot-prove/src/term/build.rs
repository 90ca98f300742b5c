//! Constructors for terms, and the operators that are defined by others.

use super::{Bits, Op, Term, Terms};

macro_rules! binary_constructors {
    ($($name:ident => $op:ident,)*) => {$(
        pub fn $name(&mut self, a: Term, b: Term) -> Term {
            self.apply(Op::$op, self.width(a), &[a, b])
        }
    )*};
}

impl Terms {
    pub fn number(&mut self, width: u32, value: impl Into<u128>) -> Term {
        self.constant(Bits::new(width, value.into()))
    }

    /// `value` at the width of `model`.
    pub fn like(&mut self, model: Term, value: u32) -> Term {
        self.number(self.width(model), value)
    }

    pub fn zero(&mut self, width: u32) -> Term {
        self.constant(Bits::zero(width))
    }

    pub fn ones(&mut self, width: u32) -> Term {
        self.constant(Bits::ones(width))
    }

    pub fn signed_min(&mut self, width: u32) -> Term {
        self.constant(Bits::signed_min(width))
    }

    pub fn signed_max(&mut self, width: u32) -> Term {
        self.constant(Bits::signed_min(width).not())
    }

    binary_constructors! {
        and => And,
        or => Or,
        xor => Xor,
        add => Add,
        mul => Mul,
        udiv => UDiv,
        urem => URem,
        shl => Shl,
        lshr => LShr,
        ashr => AShr,
    }

    pub fn not(&mut self, a: Term) -> Term {
        self.apply(Op::Not, self.width(a), &[a])
    }

    pub fn neg(&mut self, a: Term) -> Term {
        self.apply(Op::Neg, self.width(a), &[a])
    }

    pub fn sub(&mut self, a: Term, b: Term) -> Term {
        let negated = self.neg(b);
        self.add(a, negated)
    }

    pub fn and_not(&mut self, a: Term, b: Term) -> Term {
        let inverted = self.not(b);
        self.and(a, inverted)
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::TRUE, |all, condition| self.and(all, condition))
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::FALSE, |any, condition| self.or(any, condition))
    }

    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        self.apply(Op::Eq, 1, &[a, b])
    }

    pub fn ne(&mut self, a: Term, b: Term) -> Term {
        let equal = self.eq(a, b);
        self.not(equal)
    }

    pub fn ult(&mut self, a: Term, b: Term) -> Term {
        self.apply(Op::ULt, 1, &[a, b])
    }

    pub fn less(&mut self, signed: bool, a: Term, b: Term) -> Term {
        self.apply(if signed { Op::SLt } else { Op::ULt }, 1, &[a, b])
    }

    pub fn is_zero(&mut self, a: Term) -> Term {
        let zero = self.like(a, 0);
        self.eq(a, zero)
    }

    pub fn is_nonzero(&mut self, a: Term) -> Term {
        let zero = self.like(a, 0);
        self.ne(a, zero)
    }

    pub fn is_ones(&mut self, a: Term) -> Term {
        let ones = self.ones(self.width(a));
        self.eq(a, ones)
    }

    pub fn is_signed_min(&mut self, a: Term) -> Term {
        let min = self.signed_min(self.width(a));
        self.eq(a, min)
    }

    /// Whether `a`, unsigned, is `number`, which need not fit its width.
    pub fn equals_number(&mut self, a: Term, number: u32) -> Term {
        if u32::BITS - number.leading_zeros() > self.width(a) {
            return Term::FALSE;
        }
        let number = self.like(a, number);
        self.eq(a, number)
    }

    /// Whether `a`, unsigned, is below `bound`, which need not fit its width.
    pub fn is_below(&mut self, a: Term, bound: u32) -> Term {
        if u32::BITS - bound.leading_zeros() > self.width(a) {
            return Term::TRUE;
        }
        let bound = self.like(a, bound);
        self.ult(a, bound)
    }

    pub fn has_at_most_one_bit(&mut self, a: Term) -> Term {
        let one = self.like(a, 1);
        let below = self.sub(a, one);
        let common = self.and(a, below);
        self.is_zero(common)
    }

    pub fn ite(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        self.apply(Op::Ite, self.width(then), &[condition, then, otherwise])
    }

    pub fn concat(&mut self, high: Term, low: Term) -> Term {
        self.apply(Op::Concat, self.width(high) + self.width(low), &[high, low])
    }

    /// Joins one or more parts, the least significant first.
    pub fn concat_all(&mut self, parts: &[Term]) -> Term {
        if let [part] = parts {
            return *part;
        }
        let (low, high) = parts.split_at(parts.len() / 2);
        let (low, high) = (self.concat_all(low), self.concat_all(high));
        self.concat(high, low)
    }

    pub fn extract(&mut self, a: Term, lowest: u32, width: u32) -> Term {
        self.apply(Op::Extract(lowest), width, &[a])
    }

    pub fn bit(&mut self, a: Term, index: u32) -> Term {
        self.extract(a, index, 1)
    }

    pub fn sign(&mut self, a: Term) -> Term {
        self.bit(a, self.width(a) - 1)
    }

    /// Truncates, or extends with zeros.
    pub fn resize(&mut self, a: Term, width: u32) -> Term {
        let from = self.width(a);
        if width <= from {
            return self.extract(a, 0, width);
        }
        let zeros = self.zero(width - from);
        self.concat(zeros, a)
    }

    pub fn extend(&mut self, signed: bool, a: Term, width: u32) -> Term {
        if signed && width > self.width(a) {
            self.apply(Op::SignExtend, width, &[a])
        } else {
            self.resize(a, width)
        }
    }

    pub fn negate_if(&mut self, condition: Term, a: Term) -> Term {
        let negated = self.neg(a);
        self.ite(condition, negated, a)
    }

    pub fn abs(&mut self, a: Term) -> Term {
        let sign = self.sign(a);
        self.negate_if(sign, a)
    }

    pub fn sdiv(&mut self, a: Term, b: Term) -> Term {
        let (dividend, divisor) = (self.abs(a), self.abs(b));
        let quotient = self.udiv(dividend, divisor);
        let (a_sign, b_sign) = (self.sign(a), self.sign(b));
        let negative = self.xor(a_sign, b_sign);
        self.negate_if(negative, quotient)
    }

    pub fn srem(&mut self, a: Term, b: Term) -> Term {
        let (dividend, divisor) = (self.abs(a), self.abs(b));
        let remainder = self.urem(dividend, divisor);
        let negative = self.sign(a);
        self.negate_if(negative, remainder)
    }

    pub fn min(&mut self, signed: bool, a: Term, b: Term) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        let less = self.less(signed, a, b);
        self.ite(less, a, b)
    }

    pub fn max(&mut self, signed: bool, a: Term, b: Term) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        let less = self.less(signed, a, b);
        self.ite(less, b, a)
    }

    /// Reverses the order of the groups of `group` bits.
    pub fn reverse(&mut self, a: Term, group: u32) -> Term {
        let groups = (0..self.width(a) / group).rev();
        let parts: Vec<Term> = groups.map(|index| self.extract(a, index * group, group)).collect();
        self.concat_all(&parts)
    }

    pub fn count_ones(&mut self, a: Term) -> Term {
        let width = self.width(a);
        let narrow = width.ilog2() + 1;
        let mut count = self.zero(narrow);
        for index in 0..width {
            let bit = self.bit(a, index);
            let bit = self.resize(bit, narrow);
            count = self.add(count, bit);
        }
        self.resize(count, width)
    }

    pub fn leading_zeros(&mut self, a: Term) -> Term {
        self.zeros_before_a_one(a, |distance, width| width - 1 - distance)
    }

    pub fn trailing_zeros(&mut self, a: Term) -> Term {
        self.zeros_before_a_one(a, |distance, _| distance)
    }

    fn zeros_before_a_one(&mut self, a: Term, position: fn(u32, u32) -> u32) -> Term {
        let width = self.width(a);
        let narrow = width.ilog2() + 1;
        let mut count = self.number(narrow, width);
        for distance in (0..width).rev() {
            let bit = self.bit(a, position(distance, width));
            let distance = self.number(narrow, distance);
            count = self.ite(bit, distance, count);
        }
        self.resize(count, width)
    }
}
