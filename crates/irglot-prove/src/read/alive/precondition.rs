//! Preconditions. On vectors, one must hold in every lane.

use irglot_alive::ast::{ExprId, ExprKind, Function, Infix, Predicate, Prefix};
use irglot_syntax::with_stack;

use super::constant::Computed;
use super::{Implicit, Lowering};
use crate::program::{BinaryOp, Cast, IntCondition, Operation, OverflowOp, Read, Type, ValueId};
use crate::program::{lane_count, lane_width, shaped_like};
use crate::term::Bits;

/// The compiler holds a number of bits in an `unsigned`, whatever the type of the constant beside it.
const COUNT_WIDTH: u32 = 32;

impl Lowering<'_> {
    pub(super) fn precondition(&mut self, expr: ExprId) -> Read<()> {
        self.builder().span = self.tree[expr].span;
        let Computed { value, defined } = self.condition(expr, true)?;
        for truth in defined.into_iter().chain([value]) {
            self.builder().apply(Operation::Suppose, &[truth])?;
        }
        Ok(())
    }

    /// `positive` is false under an odd number of negations.
    fn condition(&mut self, expr: ExprId, positive: bool) -> Read<Computed> {
        let tree = self.tree;
        let atom = match &tree[expr].kind {
            ExprKind::Prefix(_, operand) => {
                let inner = with_stack(|| self.condition(*operand, !positive))?;
                return Ok(Computed { value: self.not(inner.value)?, ..inner });
            }
            ExprKind::Infix(op, left, right) if op.is_logical() => {
                let left = with_stack(|| self.condition(*left, positive))?;
                let right = with_stack(|| self.condition(*right, positive))?;
                return self.short_circuit(*op, left, right, positive);
            }
            // An analysis may fail on anything, so its failure tells nothing.
            _ if !positive && self.needs_analysis(expr) => Computed::plain(self.builder().zero(Type::Int(1))),
            ExprKind::Predicate(Predicate::HasOneUse, arguments) => {
                Computed::plain(match tree[arguments[0].expr].kind {
                    ExprKind::Value(value) => self.implicit_input(Implicit::HasOneUse(value), Type::Int(1)),
                    _ => self.builder().number(Type::Int(1), 1),
                })
            }
            ExprKind::Predicate(predicate, arguments) => {
                let parts = self.arguments(arguments)?;
                let value = self.fact(*predicate, parts[0].value, parts[parts.len() - 1].value)?;
                self.computed_from(value, &parts)?
            }
            ExprKind::Infix(op, left, right) => {
                let condition = op.condition().expect("the parser lets only comparisons be conditions");
                self.comparison(condition, *left, *right)?
            }
            _ => self.number(expr, &Type::Int(1))?,
        };
        // Whatever an analysis says of poison is true.
        Ok(Computed { value: self.builder().apply(Operation::TrueIfPoison, &[atom.value])?, ..atom })
    }

    /// The right side need only be defined where the left does not decide.
    fn short_circuit(
        &mut self,
        op: Infix,
        left: Computed,
        right: Computed,
        positive: bool,
    ) -> Read<Computed> {
        let (connective, decided) = match op {
            Infix::LogicalAnd => (BinaryOp::And, self.not(left.value)?),
            _ => (BinaryOp::Or, left.value),
        };
        let value = self.connect(connective, left.value, right.value, positive)?;
        let rest = right.defined.map(|it| self.connect(BinaryOp::Or, decided, it, true)).transpose()?;
        let defined = match (left.defined, rest) {
            (Some(left), Some(rest)) => Some(self.connect(BinaryOp::And, left, rest, true)?),
            (left, rest) => left.or(rest),
        };
        Ok(Computed { value, defined })
    }

    /// Joins truth values lane by lane. Vectors of different lengths are each judged as a whole.
    fn connect(&mut self, op: BinaryOp, a: ValueId, b: ValueId, positive: bool) -> Read<ValueId> {
        let whole = Operation::Reduce(if positive { BinaryOp::And } else { BinaryOp::Or });
        let builder = self.builder();
        let [a, b] = match (builder.ty(a).clone(), builder.ty(b).clone()) {
            (one, other) if one == other => [a, b],
            (Type::Int(_), vector) => [builder.gather(&[a], vec![0; lane_count(&vector)], &vector)?, b],
            (vector, Type::Int(_)) => [a, builder.gather(&[b], vec![0; lane_count(&vector)], &vector)?],
            _ => [builder.apply(whole.clone(), &[a])?, builder.apply(whole, &[b])?],
        };
        self.binary(op, a, b)
    }

    /// Whether `expr` is arithmetic on numbers of bits. It is `None` if it holds anything else, and false if it
    /// holds only literals.
    fn counts_bits(&self, expr: ExprId) -> Option<bool> {
        use {Function as F, Infix as I};
        with_stack(|| match &self.tree[expr].kind {
            ExprKind::Integer { .. } => Some(false),
            ExprKind::Function(F::Width | F::Log2 | F::LeadingZeros | F::TrailingZeros | F::SignBits, _) => {
                Some(true)
            }
            ExprKind::Prefix(Prefix::Neg, operand) => self.counts_bits(*operand),
            ExprKind::Infix(
                I::Add | I::Sub | I::Mul | I::SDiv | I::UDiv | I::SRem | I::URem,
                left,
                right,
            ) => Some(self.counts_bits(*left)? | self.counts_bits(*right)?),
            _ => None,
        })
    }

    /// A number of bits does not wrap in the type of what it is compared with.
    fn comparison(&mut self, condition: IntCondition, left: ExprId, right: ExprId) -> Read<Computed> {
        use IntCondition::*;
        let ty = &self.typing[left];
        let counts = [left, right].map(|side| self.counts_bits(side) == Some(true));
        let wide = match lane_width(ty.element()) {
            ..COUNT_WIDTH if counts.contains(&true) => shaped_like(ty, Type::Int(COUNT_WIDTH)),
            _ => ty.clone(),
        };
        let parts = [
            self.number(left, if counts[0] { &wide } else { ty })?,
            self.number(right, if counts[1] { &wide } else { ty })?,
        ];
        let mut compare = |extension| {
            let a = self.builder().resize(parts[0].value, &wide, extension)?;
            let b = self.builder().resize(parts[1].value, &wide, extension)?;
            self.compare(condition, a, b)
        };
        let value = match condition {
            Slt | Sle | Sgt | Sge => compare(Cast::SExt)?,
            Ult | Ule | Ugt | Uge => compare(Cast::ZExt)?,
            Eq | Ne => {
                let (signed, unsigned) = (compare(Cast::SExt)?, compare(Cast::ZExt)?);
                self.binary(if condition == Eq { BinaryOp::Or } else { BinaryOp::And }, signed, unsigned)?
            }
        };
        self.computed_from(value, &parts)
    }

    fn has_at_most_one_bit(&mut self, a: ValueId) -> Read<ValueId> {
        let below = self.binary_with(BinaryOp::Sub, a, 1)?;
        let common = self.binary(BinaryOp::And, a, below)?;
        self.compare_with(IntCondition::Eq, common, 0)
    }

    /// What a predicate says of its arguments. A predicate with one has it as both.
    fn fact(&mut self, predicate: Predicate, a: ValueId, b: ValueId) -> Read<ValueId> {
        let (ty, width) = (self.builder().ty(a).clone(), self.width_of(a));
        let overflow = match predicate {
            Predicate::HasOneUse => unreachable!("it says nothing of a value"),
            Predicate::IsSignBit => {
                let sign_bit = self.builder().constant(ty, &Bits::signed_min(width));
                return self.compare(IntCondition::Eq, a, sign_bit);
            }
            Predicate::IsPowerOf2OrZero => return self.has_at_most_one_bit(a),
            Predicate::IsPowerOf2 | Predicate::IsShiftedMask => {
                let mut single_bit = a;
                if predicate == Predicate::IsShiftedMask {
                    // Adding its lowest bit to one run of ones leaves a single bit, or none.
                    let negated = self.negated(a)?;
                    let lowest = self.binary(BinaryOp::And, a, negated)?;
                    single_bit = self.binary(BinaryOp::Add, a, lowest)?;
                }
                let is_nonzero = self.compare_with(IntCondition::Ne, a, 0)?;
                let is_single = self.has_at_most_one_bit(single_bit)?;
                return self.binary(BinaryOp::And, is_nonzero, is_single);
            }
            Predicate::MaskedValueIsZero => {
                let masked = self.binary(BinaryOp::And, a, b)?;
                return self.compare_with(IntCondition::Eq, masked, 0);
            }
            Predicate::SignedShlFits | Predicate::UnsignedShlFits => {
                let undo =
                    if predicate == Predicate::SignedShlFits { BinaryOp::AShr } else { BinaryOp::LShr };
                let shifted = self.binary(BinaryOp::Shl, a, b)?;
                let back = self.binary(undo, shifted, b)?;
                let is_kept = self.compare(IntCondition::Eq, back, a)?;
                let in_range = self.compare_with(IntCondition::Ult, b, width.into())?;
                return self.binary(BinaryOp::And, in_range, is_kept);
            }
            Predicate::SignedAddFits => OverflowOp::SAdd,
            Predicate::UnsignedAddFits => OverflowOp::UAdd,
            Predicate::SignedSubFits => OverflowOp::SSub,
            Predicate::UnsignedSubFits => OverflowOp::USub,
            Predicate::SignedMulFits => OverflowOp::SMul,
            Predicate::UnsignedMulFits => OverflowOp::UMul,
        };
        let pair = self.builder().apply(Operation::Overflow(overflow), &[a, b])?;
        let overflows = self.builder().extract_value(pair, &[1])?;
        self.not(overflows)
    }
}
