//! Local rewrites, applied as each term is built. Every one keeps the value of the term.

use super::{Bits, Node, Op, Term, Terms};

impl Terms {
    /// A simpler term equal to `node`, whose arguments are ordered and not all constant.
    pub(super) fn simplified(&mut self, node: Node) -> Option<Term> {
        let [a, b, c] = node.slots;
        if node.op.arity() > 0
            && self.width(a) == 1
            && let Some(logic) = self.as_logic(node.op, a, b)
        {
            return Some(logic);
        }
        match node.op {
            Op::Not | Op::Neg => self.matches(a, node.op).map(|[inner, ..]| inner),
            Op::And | Op::Or => self.simplify_lattice(node.op, a, b),
            Op::Xor => self.simplify_xor(a, b),
            Op::Add => self.simplify_add(a, b),
            Op::Mul | Op::UDiv | Op::URem => self.simplify_scaling(node.op, a, b),
            Op::Shl | Op::LShr | Op::AShr => self.simplify_shift(node.op, a, b),
            Op::Eq => self.simplify_eq(a, b),
            Op::ULt | Op::SLt => self.simplify_less(node.op == Op::SLt, a, b),
            Op::Ite => self.simplify_ite(a, b, c),
            Op::Concat => self.simplify_concat(a, b),
            Op::Extract(lowest) => self.simplify_extract(a, lowest, node.width),
            Op::Float(op, format) => self.simplify_float(op, format, node.slots),
            Op::SignExtend | Op::Constant(_) | Op::Variable => None,
        }
    }

    fn constant_is(&self, term: Term, test: fn(&Bits) -> bool) -> bool {
        self.as_constant(term).is_some_and(test)
    }

    fn are_related_by(&self, op: Op, a: Term, b: Term) -> bool {
        let wraps = |outer, inner| self.matches(outer, op).is_some_and(|[argument, ..]| argument == inner);
        wraps(a, b) || wraps(b, a)
    }

    /// Arithmetic on single bits as logic, so that solvers can read every one-bit term as a Boolean.
    fn as_logic(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        Some(match op {
            Op::Neg | Op::AShr => a,
            Op::Add => self.xor(a, b),
            Op::Mul => self.and(a, b),
            Op::URem | Op::Shl | Op::LShr | Op::SLt => self.and_not(a, b),
            Op::ULt => self.and_not(b, a),
            Op::UDiv => {
                let by_zero = self.not(b);
                self.or(a, by_zero)
            }
            Op::Eq => {
                let differ = self.xor(a, b);
                self.not(differ)
            }
            _ => return None,
        })
    }

    /// `(x op k1) op k2` as `x op (k1 op k2)`.
    fn merge_constants(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        let [x, inner, _] = self.matches(a, op)?;
        self.as_constant(inner).and(self.as_constant(b))?;
        let merged = self.apply(op, self.width(a), &[inner, b]);
        Some(self.apply(op, self.width(a), &[x, merged]))
    }

    fn simplify_lattice(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        let (zero, ones) = (self.zero(self.width(a)), self.ones(self.width(a)));
        let (neutral, absorbing, dual) =
            if op == Op::And { (ones, zero, Op::Or) } else { (zero, ones, Op::And) };
        if b == neutral || a == b {
            return Some(a);
        }
        if b == absorbing || self.are_related_by(Op::Not, a, b) {
            return Some(absorbing);
        }
        for (compound, other) in [(a, b), (b, a)] {
            let contains = |op| self.matches(compound, op).is_some_and(|[x, y, _]| x == other || y == other);
            if contains(op) {
                return Some(compound);
            }
            if contains(dual) {
                return Some(other);
            }
        }
        self.merge_constants(op, a, b)
    }

    fn simplify_xor(&mut self, a: Term, b: Term) -> Option<Term> {
        if a == b {
            return Some(self.like(a, 0));
        }
        if self.constant_is(b, Bits::is_zero) {
            return Some(a);
        }
        if self.constant_is(b, Bits::is_ones) {
            return Some(self.not(a));
        }
        for (compound, other) in [(a, b), (b, a)] {
            if let Some([inner, ..]) = self.matches(compound, Op::Not) {
                let plain = self.xor(inner, other);
                return Some(self.not(plain));
            }
            match self.matches(compound, Op::Xor) {
                Some([x, y, _]) if x == other => return Some(y),
                Some([x, y, _]) if y == other => return Some(x),
                _ => {}
            }
        }
        self.merge_constants(Op::Xor, a, b)
    }

    fn simplify_add(&mut self, a: Term, b: Term) -> Option<Term> {
        if self.constant_is(b, Bits::is_zero) {
            return Some(a);
        }
        if self.are_related_by(Op::Neg, a, b) {
            return Some(self.like(a, 0));
        }
        if a == b {
            let one = self.like(a, 1);
            return Some(self.shl(a, one));
        }
        for (sum, other) in [(a, b), (b, a)] {
            match self.matches(sum, Op::Add) {
                Some([x, y, _]) if self.are_related_by(Op::Neg, x, other) => return Some(y),
                Some([x, y, _]) if self.are_related_by(Op::Neg, y, other) => return Some(x),
                _ => {}
            }
        }
        self.merge_constants(Op::Add, a, b)
    }

    fn simplify_scaling(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        let factor = self.as_constant(b)?.clone();
        if factor.is_zero() {
            return Some(match op {
                Op::Mul => b,
                Op::UDiv => self.ones(width),
                _ => a,
            });
        }
        if op == Op::Mul && factor.is_ones() {
            return Some(self.neg(a));
        }
        let exponent = factor.exact_log2()?;
        let amount = self.like(a, exponent);
        Some(match op {
            Op::Mul => self.shl(a, amount),
            Op::UDiv => self.lshr(a, amount),
            _ if exponent == 0 => amount,
            _ => {
                let low = self.extract(a, 0, exponent);
                self.resize(low, width)
            }
        })
    }

    fn simplify_shift(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        if self.constant_is(a, Bits::is_zero) {
            return Some(a);
        }
        let width = self.width(a);
        let amount = self.as_constant(b)?.shift_amount();
        Some(match op {
            _ if amount == 0 => a,
            Op::Shl | Op::LShr if amount == width => self.zero(width),
            Op::Shl => {
                let (kept, zeros) = (self.extract(a, 0, width - amount), self.zero(amount));
                self.concat(kept, zeros)
            }
            _ => {
                let amount = amount.min(width - 1);
                let kept = self.extract(a, amount, width - amount);
                self.extend(op == Op::AShr, kept, width)
            }
        })
    }

    fn simplify_eq(&mut self, a: Term, b: Term) -> Option<Term> {
        if a == b {
            return Some(Term::TRUE);
        }
        let (left, right) = (self.node(a), self.node(b));
        let [x, y, z] = left.slots;
        if left.op == right.op && matches!(left.op, Op::Not | Op::Neg) {
            return Some(self.eq(x, right.slots[0]));
        }
        let is_constant = |terms: &Self, term| terms.as_constant(term).is_some();
        let same_seam = right.op == Op::Concat && self.width(right.slots[0]) == self.width(x);
        if left.op == Op::Concat && (same_seam || is_constant(self, b)) {
            let seam = self.width(y);
            let (high, low) = (self.extract(b, seam, self.width(x)), self.extract(b, 0, seam));
            let (high, low) = (self.eq(x, high), self.eq(y, low));
            return Some(self.and(high, low));
        }
        self.as_constant(b)?;
        let solved = match left.op {
            Op::Not | Op::Neg => self.apply(left.op, left.width, &[b]),
            Op::Xor if is_constant(self, y) => self.xor(b, y),
            Op::Add if is_constant(self, y) => self.sub(b, y),
            Op::Ite if is_constant(self, y) && is_constant(self, z) => {
                let (then, otherwise) = (self.eq(y, b), self.eq(z, b));
                return Some(self.ite(x, then, otherwise));
            }
            _ => return None,
        };
        Some(self.eq(x, solved))
    }

    fn simplify_less(&mut self, signed: bool, a: Term, b: Term) -> Option<Term> {
        let least = if signed { self.signed_min(self.width(a)) } else { self.like(a, 0) };
        let greatest = self.not(least);
        if a == b || b == least || a == greatest {
            Some(Term::FALSE)
        } else if a == least || b == greatest {
            Some(self.ne(a, b))
        } else if signed && self.constant_is(b, Bits::is_zero) {
            Some(self.sign(a))
        } else {
            None
        }
    }

    fn simplify_ite(&mut self, condition: Term, then: Term, otherwise: Term) -> Option<Term> {
        if condition == Term::TRUE || then == otherwise {
            return Some(then);
        }
        if condition == Term::FALSE {
            return Some(otherwise);
        }
        if let Some([positive, ..]) = self.matches(condition, Op::Not) {
            return Some(self.ite(positive, otherwise, then));
        }
        match (self.matches(then, Op::Ite), self.matches(otherwise, Op::Ite)) {
            (Some([inner, then, _]), _) if inner == condition => {
                return Some(self.ite(condition, then, otherwise));
            }
            (_, Some([inner, _, otherwise])) if inner == condition => {
                return Some(self.ite(condition, then, otherwise));
            }
            _ => {}
        }
        match (then, otherwise) {
            (Term::TRUE, _) => Some(self.or(condition, otherwise)),
            (Term::FALSE, _) => Some(self.and_not(otherwise, condition)),
            (_, Term::FALSE) => Some(self.and(condition, then)),
            (_, Term::TRUE) => {
                let negated = self.not(condition);
                Some(self.or(negated, then))
            }
            _ => None,
        }
    }

    /// Joins neighbouring slices of one term.
    fn simplify_concat(&mut self, high: Term, low: Term) -> Option<Term> {
        let (high, low) = (self.node(high), self.node(low));
        let (Op::Extract(high_start), Op::Extract(low_start)) = (high.op, low.op) else { return None };
        let adjacent = high.slots == low.slots && high_start == low_start + low.width;
        adjacent.then(|| self.extract(low.slots[0], low_start, high.width + low.width))
    }

    fn simplify_extract(&mut self, a: Term, lowest: u32, width: u32) -> Option<Term> {
        let node = self.node(a);
        let [x, y, z] = node.slots;
        match node.op {
            _ if width == node.width => Some(a),
            Op::Extract(inner) => Some(self.extract(x, inner + lowest, width)),
            Op::Concat => {
                let seam = self.width(y);
                Some(if lowest >= seam {
                    self.extract(x, lowest - seam, width)
                } else if lowest + width <= seam {
                    self.extract(y, lowest, width)
                } else {
                    let high = self.extract(x, 0, lowest + width - seam);
                    let low = self.extract(y, lowest, seam - lowest);
                    self.concat(high, low)
                })
            }
            Op::SignExtend => {
                let start = lowest.min(self.width(x) - 1);
                let kept = self.extract(x, start, width.min(self.width(x) - start));
                Some(self.extend(true, kept, width))
            }
            Op::Not => {
                let slice = self.extract(x, lowest, width);
                Some(self.not(slice))
            }
            Op::Ite if self.as_constant(y).and(self.as_constant(z)).is_some() => {
                let (then, otherwise) = (self.extract(y, lowest, width), self.extract(z, lowest, width));
                Some(self.ite(x, then, otherwise))
            }
            _ => None,
        }
    }
}
