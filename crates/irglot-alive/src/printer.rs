//! The canonical text, which reads back to the same tree.

use std::fmt::{self, Display, Formatter};

use irglot_syntax::with_stack;
use num_bigint::Sign;

use crate::ast::{
    Comparison, ExprId, ExprKind, Infix, Instruction, Memory, Operand, Operation, Prefix, Tree, Type, ValueId,
};

/// Binds more tightly than any infix operator.
const PREFIX_PRECEDENCE: u8 = u8::MAX;

fn separated<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(index, item)| write!(f, "{}{item}", if index > 0 { ", " } else { "" }))
    })
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        with_stack(|| match self {
            Type::Int(width) => write!(f, "i{width}"),
            Type::Float(format) => f.write_str(format.word()),
            Type::Pointer => f.write_str("*"),
            Type::Vector(count, element) => write!(f, "<{count} x {element}>"),
            Type::Array(count, element) => write!(f, "[{count} x {element}]"),
            Type::Struct(members) => write!(f, "{{{}}}", separated(members)),
            Type::Named(name) => f.write_str(name),
            Type::Void => f.write_str("void"),
        })
    }
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.name.as_deref() {
            Some("") => writeln!(f, "Name:")?,
            Some(name) => writeln!(f, "Name: {name}")?,
            None => {}
        }
        if let Some(precondition) = self.precondition {
            writeln!(f, "Pre: {}", self.display_expr(precondition))?;
        }
        self.write_side(f, &self.source)?;
        writeln!(f, "  =>")?;
        self.write_side(f, &self.target)
    }
}

impl Tree {
    /// Copies are left out: reading makes them again.
    fn write_side(&self, f: &mut Formatter<'_>, side: &[ValueId]) -> fmt::Result {
        for (id, instruction) in
            self.instructions(side).filter(|(_, instruction)| instruction.copy_of.is_none())
        {
            if let Some(name) = &self[id].name {
                write!(f, "{name} = ")?;
            }
            self.write_instruction(f, instruction)?;
            writeln!(f)?;
        }
        Ok(())
    }

    fn write_instruction(&self, f: &mut Formatter<'_>, instruction: &Instruction) -> fmt::Result {
        let Instruction { operation, result_type, .. } = instruction;
        let operands = self.display_operands(&instruction.operands);
        let flags =
            fmt::from_fn(|f| instruction.flags.iter().try_for_each(|flag| write!(f, " {}", flag.word())));
        let result = fmt::from_fn(|f| result_type.iter().try_for_each(|ty| write!(f, " {ty}")));
        match operation {
            Operation::Label(label) => return write!(f, "{label}:"),
            Operation::Copy => return write!(f, "{operands}"),
            Operation::Assume => return write!(f, "assume({operands})"),
            _ => f.write_str(operation.opcode())?,
        }
        if !operation.has_trailing_flags() {
            write!(f, "{flags}")?;
        }
        match operation {
            Operation::Unreachable => Ok(()),
            Operation::ICmp(Comparison::Known(condition)) => write!(f, " {} {operands}", condition.word()),
            Operation::ICmp(Comparison::Named(name)) => write!(f, " {name} {operands}"),
            Operation::FCmp(condition) => write!(f, " {} {operands}", condition.word()),
            Operation::Cast(_) if result_type.is_some() => write!(f, " {operands} to{result}"),
            Operation::ExtractValue(path) | Operation::InsertValue(path) => {
                write!(f, " {operands}, {}", separated(path))
            }
            Operation::ShuffleVector(mask) => write!(f, " {operands}, {}", separated(mask)),
            Operation::Call { callee, memory: Memory::ReadWrite } => {
                write!(f, "{result} {callee}({operands})")
            }
            Operation::Call { callee, memory } => {
                write!(f, "{result} {callee}({operands}) memory({})", memory.word())
            }
            _ => write!(f, "{result} {operands}"),
        }?;
        if operation.has_trailing_flags() { write!(f, "{flags}") } else { Ok(()) }
    }

    fn display_operands<'t>(&'t self, operands: &'t [Operand]) -> impl Display {
        separated(operands.iter().map(move |operand| {
            fmt::from_fn(move |f| {
                operand.ty.iter().try_for_each(|ty| write!(f, "{ty} "))?;
                self.write_expr(f, operand.expr, 0)
            })
        }))
    }

    pub(crate) fn display_expr(&self, expr: ExprId) -> impl Display {
        fmt::from_fn(move |f| self.write_expr(f, expr, 0))
    }

    /// Writes `expr`, in parentheses if it binds more loosely than `loosest`.
    fn write_expr(&self, f: &mut Formatter<'_>, expr: ExprId, loosest: u8) -> fmt::Result {
        with_stack(|| match &self[expr].kind {
            ExprKind::Value(value) => f.write_str(self[*value].name.as_deref().unwrap_or_default()),
            ExprKind::Integer { value, hexadecimal: true } => {
                write!(f, "{}0x{:X}", if value.sign() == Sign::Minus { "-" } else { "" }, value.magnitude())
            }
            ExprKind::Integer { value, .. } => write!(f, "{value}"),
            ExprKind::Decimal(text) => f.write_str(text),
            ExprKind::Bool(value) => write!(f, "{value}"),
            ExprKind::Undef => f.write_str("undef"),
            ExprKind::Poison => f.write_str("poison"),
            ExprKind::Null => f.write_str("null"),
            ExprKind::Vector(elements) => write!(f, "<{}>", self.display_operands(elements)),
            ExprKind::Array(elements) | ExprKind::Struct(elements) => {
                write!(f, "[{}]", self.display_operands(elements))
            }
            ExprKind::Function(name, arguments) => {
                write!(f, "{}({})", name.word(), self.display_operands(arguments))
            }
            ExprKind::Predicate(name, arguments) => {
                write!(f, "{}({})", name.word(), self.display_operands(arguments))
            }
            ExprKind::Prefix(op, operand) => {
                // Without parentheses, a minus would become part of the number.
                let is_number =
                    matches!(self[*operand].kind, ExprKind::Integer { .. } | ExprKind::Decimal(_));
                if is_number && *op == Prefix::Neg {
                    return write!(f, "-({})", self.display_expr(*operand));
                }
                f.write_str(op.word())?;
                self.write_expr(f, *operand, PREFIX_PRECEDENCE)
            }
            ExprKind::Infix(op, ..) if op.precedence() < loosest => {
                write!(f, "({})", self.display_expr(expr))
            }
            ExprKind::Infix(op, left, right) => {
                // Few remember how bitwise operators bind, so any other operator inside one gets parentheses.
                let is_bitwise = (Infix::ARITHMETIC..Infix::Add.precedence()).contains(&op.precedence());
                let loosest = |side: ExprId, needed: u8| match self[side].kind {
                    ExprKind::Infix(inner, ..) if is_bitwise && inner != *op => PREFIX_PRECEDENCE,
                    _ => needed,
                };
                self.write_expr(f, *left, loosest(*left, op.precedence()))?;
                write!(f, " {} ", op.word())?;
                self.write_expr(f, *right, loosest(*right, op.precedence() + 1))
            }
        })
    }
}
