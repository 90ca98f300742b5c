//! Resolving registers and constants, and copying into the target what it leaves out.

use std::mem;

use foldhash::HashMap;
use irglot_syntax::{Diagnostic, Span};

use super::{Parsed, Parser};
use crate::ast::{Definition, ExprId, ExprKind, Instruction, Operand, Operation, Value, ValueId};
use crate::codes;
use crate::lexer::Token;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Precondition,
    Source,
    Target,
}

#[derive(Default)]
pub(super) struct Names<'s> {
    /// Inputs, symbolic constants and the source's instructions.
    source: HashMap<&'s str, ValueId>,
    /// The target's instructions, copies included.
    target: HashMap<Box<str>, ValueId>,
    /// The precondition's registers, which the source has yet to define.
    pending: Vec<(Token<'s>, ExprId)>,
}

impl<'s> Parser<'s, '_> {
    fn add_value(&mut self, name: Option<Box<str>>, span: Span, definition: Definition) -> ValueId {
        self.tree.values.push(Value { name, span, definition });
        ValueId(self.tree.values.len() as u32 - 1)
    }

    fn declare(&mut self, name: Token<'s>, definition: Definition) -> ValueId {
        if let Some(&known) = self.names.source.get(name.text) {
            return known;
        }
        let value = self.add_value(Some(name.text.into()), name.span, definition);
        self.names.source.insert(name.text, value);
        value
    }

    pub(super) fn constant(&mut self) -> Parsed<ExprId> {
        let name = self.bump();
        let value = self.declare(name, Definition::Constant);
        self.add_expr(name.span, ExprKind::Value(value))
    }

    /// A register as an operand. In the source, one that is not yet defined is an input.
    pub(super) fn register(&mut self) -> Parsed<ExprId> {
        let name = self.bump();
        let value = match self.place {
            Place::Source => self.declare(name, Definition::Input),
            Place::Target => match (self.names.target.get(name.text), self.names.source.get(name.text)) {
                (Some(&value), _) => value,
                (_, Some(&value)) => self.copy_into_target(value)?,
                _ => self.undefined(name)?,
            },
            Place::Precondition => {
                let expr = self.add_expr(name.span, ExprKind::Undef)?;
                self.names.pending.push((name, expr));
                return Ok(expr);
            }
        };
        self.add_expr(name.span, ExprKind::Value(value))
    }

    /// A register that a function such as `width` looks at. It means the source's value, which is not copied.
    pub(super) fn analysed_register(&mut self) -> Parsed<ExprId> {
        let Some(&value) = self.names.source.get(self.token.text) else { return self.register() };
        let span = self.bump().span;
        self.add_expr(span, ExprKind::Value(value))
    }

    /// After an error the register may have been on the faulty line, so it passes as an input.
    fn undefined(&mut self, name: Token<'s>) -> Parsed<ValueId> {
        if self.tree.fault.is_some() {
            return Ok(self.declare(name, Definition::Input));
        }
        let message = format!("`{}` is neither in the source nor defined before this use", name.text);
        let known = self.tree.values.iter().filter_map(|value| value.name.as_deref());
        Err(Diagnostic::syntax(codes::UNDEFINED, name.span, message).with_suggestion(name.text, known))
    }

    pub(super) fn resolve_precondition(&mut self) {
        for (name, expr) in mem::take(&mut self.names.pending) {
            match self.names.source.get(name.text).copied().map_or_else(|| self.undefined(name), Ok) {
                Ok(value) => self.tree.expressions[expr.0 as usize].kind = ExprKind::Value(value),
                Err(error) => self.report(error),
            }
        }
    }

    pub(super) fn define(
        &mut self,
        name: Option<Token<'s>>,
        span: Span,
        instruction: Instruction,
    ) -> Parsed<()> {
        if let Some(name) = name {
            self.check_unassigned(name)?;
        }
        let value =
            self.add_value(name.map(|name| name.text.into()), span, Definition::Instruction(instruction));
        if self.place == Place::Source {
            self.names.source.extend(name.map(|name| (name.text, value)));
            self.tree.source.push(value);
        } else {
            self.names.target.extend(name.map(|name| (name.text.into(), value)));
            self.tree.target.push(value);
        }
        Ok(())
    }

    fn check_unassigned(&self, name: Token<'s>) -> Parsed<()> {
        let in_source = self.names.source.get(name.text);
        let clashes =
            |value: &&ValueId| self.place == Place::Source || self.tree[**value].instruction().is_none();
        let Some(&earlier) = self.names.target.get(name.text).or(in_source.filter(clashes)) else {
            return Ok(());
        };
        let note = match self.tree[earlier].instruction() {
            None => "this use makes it an input",
            Some(Instruction { copy_of: Some(_), .. }) => "an earlier use has copied this into the target",
            Some(_) => "first assigned here",
        };
        let error =
            Diagnostic::syntax(codes::REDEFINED, name.span, format!("`{}` already has a value", name.text));
        Err(error.with_note(self.tree[earlier].span, note))
    }

    /// What a source value is in the target, unless it has yet to be copied.
    fn counterpart(&self, value: ValueId) -> Option<ValueId> {
        match &self.tree[value] {
            Value { definition: Definition::Instruction(_), name, .. } => {
                self.names.target.get(name.as_ref()?).copied()
            }
            _ => Some(value),
        }
    }

    /// Copies a source instruction, after those it needs. Its operands then mean the target's values.
    fn copy_into_target(&mut self, wanted: ValueId) -> Parsed<ValueId> {
        let mut pending = vec![wanted];
        while let Some(&original) = pending.last() {
            let Value { name, span, definition } = self.tree[original].clone();
            let (Definition::Instruction(mut copy), Some(name), None) =
                (definition, name, self.counterpart(original))
            else {
                pending.pop();
                continue;
            };
            let waiting = pending.len();
            for operand in copy.operands.iter().rev() {
                let needed = self.registers(operand);
                pending.extend(needed.into_iter().filter(|&value| self.counterpart(value).is_none()));
            }
            if pending.len() > waiting {
                continue;
            }
            for operand in &mut copy.operands {
                operand.expr = self.retargeted(operand.expr)?;
            }
            copy.copy_of = Some(original);
            let value = self.add_value(Some(name.clone()), span, Definition::Instruction(copy));
            self.names.target.insert(name, value);
            self.tree.target.push(value);
        }
        Ok(self.counterpart(wanted).unwrap_or(wanted))
    }

    /// The values that an operand reads at run time.
    fn registers(&self, operand: &Operand) -> Vec<ValueId> {
        match &self.tree[operand.expr].kind {
            ExprKind::Value(value) => vec![*value],
            ExprKind::Vector(parts) | ExprKind::Array(parts) | ExprKind::Struct(parts) => {
                parts.iter().flat_map(|part| self.registers(part)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn retargeted(&mut self, expr: ExprId) -> Parsed<ExprId> {
        let mut kind = self.tree[expr].kind.clone();
        match &mut kind {
            ExprKind::Value(value) => *value = self.counterpart(*value).unwrap_or(*value),
            ExprKind::Vector(parts) | ExprKind::Array(parts) | ExprKind::Struct(parts) => {
                for part in parts {
                    part.expr = self.retargeted(part.expr)?;
                }
            }
            _ => return Ok(expr),
        }
        self.add_expr(self.tree[expr].span, kind)
    }

    /// Gives the target every named source instruction that it still lacks, in front of its `ret`.
    pub(super) fn copy_the_rest(&mut self) {
        let until_return = |parser: &Self, side: &[ValueId]| {
            parser.tree.instructions(side).take_while(|(_, it)| it.operation != Operation::Return).count()
        };
        let (written, live) = (self.tree.target.len(), until_return(self, &self.tree.target));
        for index in 0..until_return(self, &self.tree.source) {
            if let Err(error) = self.copy_into_target(self.tree.source[index]) {
                self.report(error);
            }
        }
        self.tree.target[live..].rotate_left(written - live);
    }
}
