//! Constant expressions and preconditions: what the compiler computes when it applies a transformation.

use irglot_alive::ast::{Definition, ExprId, ExprKind, Function, Infix, Operand, Predicate, Prefix, Type};
use irglot_syntax::with_stack;

use super::integer::{self, Arithmetic};
use super::{Encoder, Lane, Side, lane_width};
use crate::term::{Bits, Term, Terms, parse_decimal};

/// A number or a truth value.
#[derive(Clone, Copy)]
pub(super) struct Computed {
    pub value: Term,
    /// Whether computing it does not divide by zero.
    pub defined: Term,
    /// Whether a register in it is poison.
    poison: Term,
}

impl Computed {
    fn plain(value: Term) -> Self {
        Self { value, defined: Term::TRUE, poison: Term::FALSE }
    }

    fn from_parts(terms: &mut Terms, value: Term, parts: &[Computed]) -> Self {
        let (defined, poison) =
            (terms.all(parts.iter().map(|it| it.defined)), terms.any(parts.iter().map(|it| it.poison)));
        Self { value, defined, poison }
    }
}

fn arithmetic(terms: &mut Terms, op: Infix, a: Term, b: Term) -> Term {
    match op {
        Infix::Or => terms.or(a, b),
        Infix::Xor => terms.xor(a, b),
        Infix::And => terms.and(a, b),
        Infix::Shl => terms.shl(a, b),
        Infix::AShr => terms.ashr(a, b),
        Infix::LShr => terms.lshr(a, b),
        Infix::Add => terms.add(a, b),
        Infix::Sub => terms.sub(a, b),
        Infix::Mul => terms.mul(a, b),
        Infix::SDiv => terms.sdiv(a, b),
        Infix::UDiv => terms.udiv(a, b),
        Infix::SRem => terms.srem(a, b),
        Infix::URem => terms.urem(a, b),
        _ => unreachable!("the parser let `{}` pass for arithmetic", op.word()),
    }
}

/// What a predicate says of its arguments. A predicate with one has it as both.
fn fact(terms: &mut Terms, predicate: Predicate, a: Term, b: Term) -> Term {
    let (op, signed) = match predicate {
        Predicate::HasOneUse => return Term::TRUE,
        Predicate::IsSignBit => return terms.is_signed_min(a),
        Predicate::IsPowerOf2OrZero => return terms.has_at_most_one_bit(a),
        Predicate::IsPowerOf2 | Predicate::IsShiftedMask => {
            let mut single_bit = a;
            if predicate == Predicate::IsShiftedMask {
                // Adding its lowest bit to one run of ones leaves a single bit, or none.
                let negated = terms.neg(a);
                let lowest = terms.and(a, negated);
                single_bit = terms.add(a, lowest);
            }
            let conditions = [terms.is_nonzero(a), terms.has_at_most_one_bit(single_bit)];
            return terms.all(conditions);
        }
        Predicate::MaskedValueIsZero => {
            let masked = terms.and(a, b);
            return terms.is_zero(masked);
        }
        Predicate::SignedAddFits => (Arithmetic::Add, true),
        Predicate::UnsignedAddFits => (Arithmetic::Add, false),
        Predicate::SignedSubFits => (Arithmetic::Sub, true),
        Predicate::UnsignedSubFits => (Arithmetic::Sub, false),
        Predicate::SignedMulFits => (Arithmetic::Mul, true),
        Predicate::UnsignedMulFits => (Arithmetic::Mul, false),
        Predicate::SignedShlFits => (Arithmetic::Shl, true),
        Predicate::UnsignedShlFits => (Arithmetic::Shl, false),
    };
    let too_far = if let Arithmetic::Shl = op { integer::shifts_too_far(terms, b) } else { Term::FALSE };
    let overflow = integer::overflows(terms, op, signed, a, b);
    let fails = terms.or(too_far, overflow);
    terms.not(fails)
}

fn sign_bits(terms: &mut Terms, a: Term) -> Term {
    let (negative, inverted) = (terms.sign(a), terms.not(a));
    let folded = terms.ite(negative, inverted, a);
    terms.leading_zeros(folded)
}

impl Encoder<'_, '_> {
    /// Whether `expr` depends on what a register holds, beyond what an analysis function has found out about it.
    fn needs_analysis(&self, expr: ExprId) -> bool {
        let any = |arguments: &[Operand]| arguments.iter().any(|argument| self.needs_analysis(argument.expr));
        with_stack(|| match &self.tree[expr].kind {
            ExprKind::Value(value) => !matches!(self.tree[*value].definition, Definition::Constant),
            ExprKind::Prefix(_, operand) => self.needs_analysis(*operand),
            ExprKind::Infix(_, left, right) => self.needs_analysis(*left) || self.needs_analysis(*right),
            ExprKind::Function(function, arguments) => !function.takes_registers() && any(arguments),
            ExprKind::Predicate(predicate, arguments) => *predicate == Predicate::HasOneUse || any(arguments),
            _ => false,
        })
    }

    /// A condition in the precondition; `positive` is false under an odd number of negations.
    pub(super) fn condition(&mut self, expr: ExprId, positive: bool) -> Computed {
        let tree = self.tree;
        let atom = match &tree[expr].kind {
            ExprKind::Prefix(_, operand) => {
                let inner = with_stack(|| self.condition(*operand, !positive));
                return Computed { value: self.terms().not(inner.value), ..inner };
            }
            ExprKind::Infix(op, left, right) if op.is_logical() => {
                let [left, right] = [left, right].map(|side| with_stack(|| self.condition(*side, positive)));
                let terms = self.terms();
                let (value, decided) = match op {
                    Infix::LogicalAnd => (terms.and(left.value, right.value), terms.not(left.value)),
                    _ => (terms.or(left.value, right.value), left.value),
                };
                let rest_defined = terms.or(decided, right.defined);
                return Computed { defined: terms.and(left.defined, rest_defined), ..Computed::plain(value) };
            }
            // An analysis may fail on anything, so its failure tells nothing.
            _ if !positive && self.needs_analysis(expr) => return Computed::plain(Term::FALSE),
            ExprKind::Predicate(Predicate::HasOneUse, arguments) => {
                self.meaning.exempt.extend(tree.mentions(arguments[0].expr));
                return Computed::plain(Term::TRUE);
            }
            _ => self.number(expr),
        };
        // Whatever an analysis says of poison is true.
        Computed { value: self.terms().or(atom.poison, atom.value), ..atom }
    }

    pub(super) fn number(&mut self, expr: ExprId) -> Computed {
        with_stack(|| self.compute(expr))
    }

    fn compute(&mut self, expr: ExprId) -> Computed {
        let (tree, ty) = (self.tree, &self.typing[expr]);
        let bits = match (&tree[expr].kind, ty) {
            (ExprKind::Integer { value, .. }, _) => Bits::from_signed(lane_width(ty), value),
            (ExprKind::Bool(value), _) => Bits::from_bool(*value),
            (ExprKind::Decimal(text), Type::Float(format)) => {
                parse_decimal(*format, text).expect("the lexer passes only well-formed decimals")
            }
            (ExprKind::Value(value), _) => {
                let Lane { bits, poison } = self.read(*value)[0];
                return Computed { poison, ..Computed::plain(bits) };
            }
            (ExprKind::Prefix(op, operand), _) => {
                let (inner, terms) = (self.number(*operand), self.terms());
                let value = if *op == Prefix::Neg { terms.neg(inner.value) } else { terms.not(inner.value) };
                return Computed { value, ..inner };
            }
            (ExprKind::Infix(op, left, right), _) => return self.infix(*op, *left, *right),
            (ExprKind::Function(function, arguments), _) => {
                return self.function(*function, arguments, lane_width(ty));
            }
            (ExprKind::Predicate(predicate, arguments), _) => {
                let parts: Vec<Computed> =
                    arguments.iter().map(|argument| self.number(argument.expr)).collect();
                let value = fact(self.terms(), *predicate, parts[0].value, parts[parts.len() - 1].value);
                return Computed::from_parts(self.terms(), value, &parts);
            }
            (other, _) => unreachable!("the parser let {other:?} into a constant expression"),
        };
        Computed::plain(self.terms().constant(bits))
    }

    fn infix(&mut self, op: Infix, left: ExprId, right: ExprId) -> Computed {
        let (a, mut b) = (self.number(left), self.number(right));
        let terms = self.terms();
        if matches!(op, Infix::SDiv | Infix::UDiv | Infix::SRem | Infix::URem) {
            let by_zero = terms.is_zero(b.value);
            b.defined = terms.and_not(b.defined, by_zero);
        }
        let value = match op.condition() {
            Some(condition) => integer::compare(terms, condition, a.value, b.value),
            None => arithmetic(terms, op, a.value, b.value),
        };
        Computed::from_parts(terms, value, &[a, b])
    }

    fn function(&mut self, function: Function, arguments: &[Operand], width: u32) -> Computed {
        let argument = arguments[0].expr;
        if function == Function::Width {
            let bits = self.typing[argument].element().width().unwrap_or(0);
            return Computed::plain(self.terms().number(width, bits));
        }
        if function.takes_registers() && self.needs_analysis(argument) {
            return Computed::plain(self.analysis(function, argument, width));
        }
        let parts: Vec<Computed> = arguments.iter().map(|argument| self.number(argument.expr)).collect();
        let (terms, a, b) = (self.terms(), parts[0].value, parts[parts.len() - 1].value);
        let value = match function {
            Function::Abs => terms.abs(a),
            Function::SMin | Function::UMin => terms.min(function == Function::SMin, a, b),
            Function::SMax | Function::UMax => terms.max(function == Function::SMax, a, b),
            Function::LShr => terms.lshr(a, b),
            Function::AShr => terms.ashr(a, b),
            Function::LeadingZeros => terms.leading_zeros(a),
            Function::TrailingZeros => terms.trailing_zeros(a),
            Function::SignBits => sign_bits(terms, a),
            Function::KnownZeros => terms.not(a),
            Function::Log2 => {
                // Rounds down, and is 0 for 0.
                let (one, top) = (terms.like(a, 1), terms.like(a, terms.width(a) - 1));
                let nonzero = terms.or(a, one);
                let zeros = terms.leading_zeros(nonzero);
                terms.sub(top, zeros)
            }
            Function::SExt | Function::ZExt | Function::Trunc | Function::KnownOnes | Function::Width => a,
        };
        let value = terms.extend(function == Function::SExt, value, width);
        Computed::from_parts(terms, value, &parts)
    }

    /// What an analysis reports about a register: anything that is true, and the same each time it is asked.
    fn analysis(&mut self, function: Function, argument: ExprId, width: u32) -> Term {
        let register = match self.tree[argument].kind {
            ExprKind::Value(value) => Some(value),
            _ => None,
        };
        if let Some(&report) = register.and_then(|register| self.analyses.get(&(function, register))) {
            return self.terms().resize(report, width);
        }
        let side = std::mem::replace(&mut self.side, Side::Source);
        let Computed { value, poison, .. } = self.number(argument);
        self.side = side;
        let terms = self.terms();
        let report = terms.variable(terms.width(value));
        let (is_false, is_possible) = if function == Function::SignBits {
            let (actual, all) = (sign_bits(terms, value), terms.like(value, terms.width(value)));
            let (is_some, is_too_many) = (terms.is_nonzero(report), terms.ult(all, report));
            (terms.ult(actual, report), terms.and_not(is_some, is_too_many))
        } else {
            let wrong = if function == Function::KnownZeros {
                terms.and(report, value)
            } else {
                terms.and_not(report, value)
            };
            (terms.is_nonzero(wrong), Term::TRUE)
        };
        let is_lie = terms.and_not(is_false, poison);
        let is_sound = terms.and_not(is_possible, is_lie);
        self.meaning.assumptions.push(is_sound);
        self.analyses.extend(register.map(|register| ((function, register), report)));
        self.terms().resize(report, width)
    }
}
