//! Constant expressions: what the compiler computes when it applies a transformation.

use irglot_alive::ast::{Definition, ExprId, ExprKind, Function, Infix, Operand, Predicate, Prefix};
use irglot_syntax::with_stack;

use super::{Implicit, Lowering};
use crate::codes::unsupported;
use crate::program::lane_width;
use crate::program::{
    BinaryOp, Cast, EdgeOp, Flag, Flags, IntCondition, Operation, Read, Side, Type, ValueId,
};
use crate::term::{Bits, parse_decimal};

/// A number or a truth value, in each lane.
#[derive(Clone, Copy)]
pub(super) struct Computed {
    pub value: ValueId,
    /// Whether computing it does not divide by zero, if it divides.
    pub defined: Option<ValueId>,
}

impl Computed {
    pub fn plain(value: ValueId) -> Self {
        Self { value, defined: None }
    }
}

fn arithmetic(op: Infix) -> BinaryOp {
    match op {
        Infix::Or => BinaryOp::Or,
        Infix::Xor => BinaryOp::Xor,
        Infix::And => BinaryOp::And,
        Infix::Shl => BinaryOp::Shl,
        Infix::AShr => BinaryOp::AShr,
        Infix::LShr => BinaryOp::LShr,
        Infix::Add => BinaryOp::Add,
        Infix::Sub => BinaryOp::Sub,
        Infix::Mul => BinaryOp::Mul,
        Infix::SDiv => BinaryOp::SDiv,
        Infix::UDiv => BinaryOp::UDiv,
        Infix::SRem => BinaryOp::SRem,
        Infix::URem => BinaryOp::URem,
        _ => unreachable!("the parser let `{}` pass for arithmetic", op.word()),
    }
}

impl Lowering<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, a: ValueId, b: ValueId) -> Read<ValueId> {
        self.builder().emit(Operation::Binary(op), Flags::NONE.with(Flag::Total), &[a, b], None)
    }

    pub(super) fn compare(&mut self, condition: IntCondition, a: ValueId, b: ValueId) -> Read<ValueId> {
        self.builder().apply(Operation::ICmp(condition), &[a, b])
    }

    pub(super) fn width_of(&mut self, value: ValueId) -> u32 {
        lane_width(self.builder().ty(value).element())
    }

    /// `number` with the type of `model`.
    pub(super) fn like(&mut self, model: ValueId, number: i64) -> ValueId {
        let (ty, width) = (self.builder().ty(model).clone(), self.width_of(model));
        self.builder().constant(ty, &Bits::from_signed(width, &number.into()))
    }

    pub(super) fn compare_with(&mut self, condition: IntCondition, a: ValueId, number: i64) -> Read<ValueId> {
        let number = self.like(a, number);
        self.compare(condition, a, number)
    }

    pub(super) fn binary_with(&mut self, op: BinaryOp, a: ValueId, number: i64) -> Read<ValueId> {
        let number = self.like(a, number);
        self.binary(op, a, number)
    }

    pub(super) fn not(&mut self, a: ValueId) -> Read<ValueId> {
        self.binary_with(BinaryOp::Xor, a, -1)
    }

    pub(super) fn negated(&mut self, a: ValueId) -> Read<ValueId> {
        let zero = self.like(a, 0);
        self.binary(BinaryOp::Sub, zero, a)
    }

    fn edge(&mut self, op: EdgeOp, a: ValueId) -> Read<ValueId> {
        let never_poison = self.builder().zero(Type::Int(1));
        self.builder().apply(Operation::Edge(op), &[a, never_poison])
    }

    fn sign_bits(&mut self, a: ValueId) -> Read<ValueId> {
        let top = self.width_of(a) - 1;
        let signs = self.binary_with(BinaryOp::AShr, a, top.into())?;
        let folded = self.binary(BinaryOp::Xor, a, signs)?;
        self.edge(EdgeOp::Ctlz, folded)
    }

    /// `value`, which is defined where all of `parts` are.
    pub(super) fn computed_from(&mut self, value: ValueId, parts: &[Computed]) -> Read<Computed> {
        let mut defined = None;
        for part in parts.iter().filter_map(|part| part.defined) {
            defined = Some(defined.map_or(Ok(part), |others| self.binary(BinaryOp::And, others, part))?);
        }
        Ok(Computed { value, defined })
    }

    /// Whether `expr` depends on what a register holds, beyond what an analysis function has found out about it.
    pub(super) fn needs_analysis(&self, expr: ExprId) -> bool {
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

    /// `ty` is that of `expr`, or a wider one if `expr` only counts bits.
    pub(super) fn number(&mut self, expr: ExprId, ty: &Type) -> Read<Computed> {
        with_stack(|| self.compute(expr, ty))
    }

    pub(super) fn arguments(&mut self, arguments: &[Operand]) -> Read<Vec<Computed>> {
        let typing = self.typing;
        arguments.iter().map(|argument| self.number(argument.expr, &typing[argument.expr])).collect()
    }

    fn compute(&mut self, expr: ExprId, ty: &Type) -> Read<Computed> {
        let bits = match (&self.tree[expr].kind, ty.element()) {
            (ExprKind::Integer { value, .. }, scalar) => Bits::from_signed(lane_width(scalar), value),
            (ExprKind::Bool(value), _) => Bits::from_bool(*value),
            (ExprKind::Decimal(text), Type::Float(format)) => {
                parse_decimal(*format, text).expect("the lexer passes only well-formed decimals")
            }
            (ExprKind::Value(value), _) => {
                let value = self.value(*value);
                return self.builder().apply(Operation::Sample, &[value]).map(Computed::plain);
            }
            (ExprKind::Prefix(op, operand), _) => {
                let inner = self.number(*operand, ty)?;
                let value =
                    if *op == Prefix::Neg { self.negated(inner.value) } else { self.not(inner.value) };
                return Ok(Computed { value: value?, ..inner });
            }
            (ExprKind::Infix(op, left, right), _) => {
                let mut parts = vec![self.number(*left, ty)?, self.number(*right, ty)?];
                let value = self.binary(arithmetic(*op), parts[0].value, parts[1].value)?;
                if matches!(op, Infix::SDiv | Infix::UDiv | Infix::SRem | Infix::URem) {
                    let is_nonzero = self.compare_with(IntCondition::Ne, parts[1].value, 0)?;
                    let defined = Some(self.builder().apply(Operation::TrueIfPoison, &[is_nonzero])?);
                    parts.push(Computed { value, defined });
                }
                return self.computed_from(value, &parts);
            }
            (ExprKind::Function(Function::Width, arguments), scalar) => {
                let width = self.typing[arguments[0].expr].element().width().unwrap_or(0);
                if u32::BITS - width.leading_zeros() > lane_width(scalar) {
                    let why =
                        format!("this is {width}, which does not fit the `{scalar}` that it is used as");
                    return Err(unsupported(self.tree[expr].span, why));
                }
                Bits::new(32, width.into())
            }
            (ExprKind::Function(function, arguments), _) => return self.function(*function, arguments, ty),
            (other, _) => unreachable!("the parser let {other:?} into a constant expression"),
        };
        Ok(Computed::plain(self.builder().constant(ty.clone(), &bits)))
    }

    fn function(&mut self, function: Function, arguments: &[Operand], ty: &Type) -> Read<Computed> {
        if function.takes_registers() && self.needs_analysis(arguments[0].expr) {
            let report = self.analysis(function, arguments[0].expr)?;
            return self.builder().resize(report, ty, Cast::ZExt).map(Computed::plain);
        }
        let parts = self.arguments(arguments)?;
        let (a, b) = (parts[0].value, parts[parts.len() - 1].value);
        let value = match function {
            Function::Abs => self.edge(EdgeOp::Abs, a)?,
            Function::SMin => self.binary(BinaryOp::SMin, a, b)?,
            Function::UMin => self.binary(BinaryOp::UMin, a, b)?,
            Function::SMax => self.binary(BinaryOp::SMax, a, b)?,
            Function::UMax => self.binary(BinaryOp::UMax, a, b)?,
            Function::LShr => self.binary(BinaryOp::LShr, a, b)?,
            Function::AShr => self.binary(BinaryOp::AShr, a, b)?,
            Function::LeadingZeros => self.edge(EdgeOp::Ctlz, a)?,
            Function::TrailingZeros => self.edge(EdgeOp::Cttz, a)?,
            Function::SignBits => self.sign_bits(a)?,
            Function::KnownZeros => self.not(a)?,
            Function::Log2 => {
                // Rounds down, and is 0 for 0.
                let (nonzero, top) = (self.binary_with(BinaryOp::Or, a, 1)?, self.width_of(a) - 1);
                let (zeros, top) = (self.edge(EdgeOp::Ctlz, nonzero)?, self.like(a, top.into()));
                self.binary(BinaryOp::Sub, top, zeros)?
            }
            Function::SExt | Function::ZExt | Function::Trunc | Function::KnownOnes | Function::Width => a,
        };
        let extension = if function == Function::SExt { Cast::SExt } else { Cast::ZExt };
        let value = self.builder().resize(value, ty, extension)?;
        self.computed_from(value, &parts)
    }

    /// What an analysis reports about the source's register: anything true, and the same each time it is asked.
    fn analysis(&mut self, function: Function, argument: ExprId) -> Read<ValueId> {
        let key = match self.tree[argument].kind {
            ExprKind::Value(register) if self.target.values.contains_key(&register) => {
                let why = "only the source's values can be analysed".to_owned();
                return Err(unsupported(self.tree[argument].span, why));
            }
            ExprKind::Value(register) => Implicit::Report(function, register),
            _ => Implicit::ExpressionReport(argument),
        };
        let ty = &self.typing[argument];
        if !self.implicit.contains_key(&key) {
            let side = std::mem::replace(&mut self.side, Side::Source);
            let (value, report) = (self.number(argument, ty)?.value, self.implicit_input(key, ty.clone()));
            for promise in self.promises(function, value, report)? {
                self.builder().apply(Operation::Suppose, &[promise])?;
            }
            self.side = side;
        }
        Ok(self.implicit_input(key, ty.clone()))
    }

    fn promises(&mut self, function: Function, value: ValueId, report: ValueId) -> Read<Vec<ValueId>> {
        if function == Function::SignBits {
            let (actual, all) = (self.sign_bits(value)?, self.width_of(value));
            return Ok(vec![
                self.compare_with(IntCondition::Ne, report, 0)?,
                self.compare_with(IntCondition::Ule, report, all.into())?,
                self.compare(IntCondition::Ule, report, actual)?,
            ]);
        }
        let others = if function == Function::KnownZeros { value } else { self.not(value)? };
        let wrong = self.binary(BinaryOp::And, report, others)?;
        Ok(vec![self.compare_with(IntCondition::Eq, wrong, 0)?])
    }
}
