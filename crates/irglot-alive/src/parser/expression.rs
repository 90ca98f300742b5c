//! Operands, constant expressions and preconditions.

use irglot_syntax::{Diagnostic, Span, counted, limits};
use num_bigint::BigInt;

use super::names::Place;
use super::{Parsed, Parser};
use crate::ast::{Expr, ExprId, ExprKind, Flag, Function, Infix, Operand, Predicate, Prefix, Type};
use crate::codes;
use crate::lexer::TokenKind;

/// `C`, `C1`, `C2` and so on.
pub(super) fn is_constant_name(word: &str) -> bool {
    word.strip_prefix('C').is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Parser<'_, '_> {
    pub(super) fn add_expr(&mut self, span: Span, kind: ExprKind) -> Parsed<ExprId> {
        let height = |expr: ExprId| self.heights[expr.0 as usize];
        let height = 1 + match &kind {
            ExprKind::Prefix(_, operand) => height(*operand),
            ExprKind::Infix(_, left, right) => height(*left).max(height(*right)),
            ExprKind::Function(_, parts) => parts.iter().map(|part| height(part.expr)).max().unwrap_or(0),
            _ => 0,
        };
        if height > limits::NESTING {
            return Err(limits::too_deep(self.previous));
        }
        self.heights.push(height);
        self.tree.expressions.push(Expr { span, kind });
        Ok(ExprId(self.heights.len() as u32 - 1))
    }

    /// precondition ::= 'Pre:' expression
    pub(super) fn precondition(&mut self) -> Parsed<()> {
        self.bump();
        let condition = self.expression(0)?;
        self.require_truth(condition)?;
        self.tree.precondition = Some(condition);
        Ok(())
    }

    /// typed-operand ::= type? operand
    pub(super) fn typed_operand(&mut self) -> Parsed<Operand> {
        let ty = self.optional_type()?;
        self.operand(ty)
    }

    /// operand ::= register | '<' elements '>' | '[' elements ']' | scalar-operand
    pub(super) fn operand(&mut self, ty: Option<Type>) -> Parsed<Operand> {
        let start = self.token.span;
        let (close, wrap): (_, fn(_) -> _) = match self.token.text {
            "<" => (">", ExprKind::Vector),
            "[" if matches!(ty, Some(Type::Struct(_))) => ("]", ExprKind::Struct),
            "[" => ("]", ExprKind::Array),
            _ => return Ok(Operand { ty, expr: self.scalar_operand()? }),
        };
        self.bump();
        let elements = self.list(close, |parser| {
            let ty = Some(parser.scalar_type()?);
            Ok(Operand { ty, expr: parser.scalar_operand()? })
        })?;
        let span = start.to(self.previous);
        let expected = match &ty {
            Some(Type::Vector(count, _) | Type::Array(count, _)) => *count as usize,
            Some(Type::Struct(members)) => members.len(),
            _ => elements.len(),
        };
        if expected != elements.len() {
            let message = format!("expected {}, found {}", counted(expected, "element"), elements.len());
            return Err(Diagnostic::syntax(codes::ARITY, span, message));
        }
        Ok(Operand { ty, expr: self.add_expr(span, wrap(elements))? })
    }

    /// scalar-operand ::= register | 'undef' | 'poison' | 'null' | expression
    fn scalar_operand(&mut self) -> Parsed<ExprId> {
        let kind = match self.token.text {
            "undef" => ExprKind::Undef,
            "poison" => ExprKind::Poison,
            "null" => ExprKind::Null,
            _ if self.token.kind == TokenKind::Register => return self.register(),
            _ => {
                let expr = self.expression(Infix::ARITHMETIC)?;
                return self.require_number(expr).map(|()| expr);
            }
        };
        let span = self.bump().span;
        self.add_expr(span, kind)
    }

    /// expression ::= unary (infix unary)*
    ///
    /// An operator cannot start a line, where it would be the next statement, unless it is `&&` or `||`.
    fn expression(&mut self, loosest: u8) -> Parsed<ExprId> {
        let start = self.token.span;
        let mut left = self.unary()?;
        while let Some(op) = Infix::from_word(self.token.text)
            && op.precedence() >= loosest
            && (!self.token.starts_line || op.is_logical())
        {
            self.bump();
            let right = self.nested(|parser| parser.expression(op.precedence() + 1))?;
            for side in [left, right] {
                if op.is_logical() { self.require_truth(side)? } else { self.require_number(side)? }
            }
            left = self.add_expr(start.to(self.previous), ExprKind::Infix(op, left, right))?;
        }
        Ok(left)
    }

    /// unary ::= ('-' | '+') number | ('-' | '~' | '!') unary | primary
    fn unary(&mut self) -> Parsed<ExprId> {
        let start = self.token.span;
        if (self.at("-") || self.at("+")) && matches!(self.cursor.peek(), b'0'..=b'9' | b'.') {
            let negative = self.bump().text == "-";
            return self.number(start, negative);
        }
        let Some(op) = self.eat_keyword(Prefix::from_word) else { return self.primary() };
        let operand = self.nested(Self::unary)?;
        if op == Prefix::Not {
            self.require_truth(operand)?
        } else {
            self.require_number(operand)?
        }
        self.add_expr(start.to(self.previous), ExprKind::Prefix(op, operand))
    }

    /// primary ::= number | 'true' | 'false' | constant | register | call | '(' expression ')'
    fn primary(&mut self) -> Parsed<ExprId> {
        let token = self.token;
        match token.kind {
            TokenKind::Integer | TokenKind::Decimal => self.number(token.span, false),
            TokenKind::Register if self.place == Place::Precondition => self.register(),
            TokenKind::Register => {
                let message =
                    format!("`{}` is not a constant; compute with it in an instruction", token.text);
                Err(Diagnostic::syntax(codes::SYNTAX, token.span, message))
            }
            TokenKind::Word if is_constant_name(token.text) => self.constant(),
            TokenKind::Word if self.eat("true") || self.eat("false") => {
                self.add_expr(token.span, ExprKind::Bool(token.text == "true"))
            }
            TokenKind::Word if self.at_call() || Function::from_word(token.text).is_some() => self.call(),
            TokenKind::Word if Predicate::from_word(token.text).is_some() => self.call(),
            TokenKind::Word if Flag::from_word(token.text).is_some() => {
                Err(self.expected("an operand").with_help("the instruction does not take this flag here"))
            }
            _ if self.eat("(") => {
                let inner = self.nested(|parser| parser.expression(0))?;
                self.expect(")").map(|()| inner)
            }
            _ => Err(self.expected("an operand")),
        }
    }

    fn number(&mut self, start: Span, negative: bool) -> Parsed<ExprId> {
        let token = self.token;
        if token.text.len() > limits::INTEGER_DIGITS {
            return Err(limits::exceeded(token.span, "digits in a number", limits::INTEGER_DIGITS));
        }
        let kind = if token.kind == TokenKind::Decimal {
            ExprKind::Decimal(format!("{}{}", if negative { "-" } else { "" }, token.text).into())
        } else {
            let (digits, radix) =
                token.text.strip_prefix("0x").map_or((token.text, 10), |digits| (digits, 16));
            let value =
                BigInt::parse_bytes(digits.as_bytes(), radix).ok_or_else(|| self.expected("a number"))?;
            ExprKind::Integer { value: if negative { -value } else { value }, hexadecimal: radix == 16 }
        };
        self.bump();
        self.add_expr(start.to(token.span), kind)
    }

    /// call ::= (function | predicate) '(' (argument (',' argument)*)? ')'
    fn call(&mut self) -> Parsed<ExprId> {
        let name = self.bump();
        let (function, predicate) = (Function::from_word(name.text), Predicate::from_word(name.text));
        let Some(arity) = function.map(Function::arity).or(predicate.map(Predicate::arity)) else {
            let known =
                Function::ALL.iter().map(|it| it.word()).chain(Predicate::ALL.iter().map(|it| it.word()));
            let message = format!("there is no function or predicate `{}`", name.text);
            return Err(
                Diagnostic::syntax(codes::UNKNOWN_NAME, name.span, message).with_suggestion(name.text, known)
            );
        };
        self.expect("(")?;
        let takes_registers = function.is_none_or(Function::takes_registers);
        let arguments = self.list(")", |parser| parser.nested(|parser| parser.argument(takes_registers)))?;
        let span = name.span.to(self.previous);
        if arguments.len() != arity {
            let message =
                format!("`{}` takes {}, not {}", name.text, counted(arity, "argument"), arguments.len());
            return Err(Diagnostic::syntax(codes::ARITY, span, message));
        }
        match (function, predicate) {
            (Some(function), _) => self.add_expr(span, ExprKind::Function(function, arguments)),
            (_, Some(predicate)) => self.add_expr(span, ExprKind::Predicate(predicate, arguments)),
            _ => Err(self.expected("a function")),
        }
    }

    /// argument ::= type? (register | expression)
    fn argument(&mut self, takes_registers: bool) -> Parsed<Operand> {
        let ty = self.optional_type()?;
        let expr =
            if takes_registers && self.token.kind == TokenKind::Register && self.place != Place::Precondition
            {
                self.analysed_register()?
            } else {
                self.expression(Infix::ARITHMETIC)?
            };
        self.require_number(expr).map(|()| Operand { ty, expr })
    }

    fn is_truth(&self, expr: ExprId) -> bool {
        match self.tree[expr].kind {
            ExprKind::Predicate(..) | ExprKind::Prefix(Prefix::Not, _) => true,
            ExprKind::Infix(op, ..) => op.precedence() < Infix::ARITHMETIC,
            _ => false,
        }
    }

    fn require_truth(&self, expr: ExprId) -> Parsed<()> {
        if self.is_truth(expr) || matches!(self.tree[expr].kind, ExprKind::Bool(_)) {
            return Ok(());
        }
        Err(Diagnostic::syntax(codes::SYNTAX, self.tree[expr].span, "expected a comparison or a predicate"))
    }

    fn require_number(&self, expr: ExprId) -> Parsed<()> {
        if !self.is_truth(expr) {
            return Ok(());
        }
        Err(Diagnostic::syntax(codes::SYNTAX, self.tree[expr].span, "expected a value, found a condition"))
    }
}
