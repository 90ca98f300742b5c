//! Instructions and their operands.

use std::fmt::Write;

use irglot_ir::ValueId;
use irglot_syntax::{Diagnostic, Span, Stage, counted, limits};

use super::lexer::Reader;
use super::{Parsed, Parser, Syntax};
use crate::codes::{DUPLICATE, OPERAND_COUNT, SHAPE_MISMATCH, SUSPICIOUS, UNEXPECTED, UNKNOWN_OPCODE};
use crate::instruction::PARAMETER_NUMBER;
use crate::module::{InstructionData, ListId, ShapeId};
use crate::opcode::{Arity, Operation};
use crate::text::brief;
use crate::verify::Rule;
use crate::{Attribute, Attributes, Opcode, Shape};

/// An instruction as far as it was read.
pub(super) struct Draft {
    pub start: usize,
    pub name: Span,
    pub shape: Option<ShapeId>,
    pub operation: Operation,
    pub opcode_span: Span,
    /// Where its operands start in the parser's stack.
    pub first_operand: usize,
    /// The direction that a comparison opcode of 2018 stands for.
    pub direction: Option<&'static str>,
    pub calls_wrapper: bool,
    pub list: ListId,
    pub metadata: Span,
    /// An instruction that is written as an operand cannot have attributes.
    pub is_nested: bool,
    /// Whether its shape is written, and whether that of an operand is.
    pub has_shape: bool,
    pub has_operand_shapes: bool,
}

impl Draft {
    pub fn head_span(&self) -> Span {
        Span::new(self.start, self.opcode_span.end())
    }
}

const OLD_COMPARISONS: [(&str, &str); 6] = [
    ("equal-to", "EQ"),
    ("not-equal-to", "NE"),
    ("less-than", "LT"),
    ("less-than-or-equal-to", "LE"),
    ("greater-than", "GT"),
    ("greater-than-or-equal-to", "GE"),
];

impl<'s> Parser<'s, '_> {
    fn draft(&self, is_nested: bool) -> Draft {
        Draft {
            start: { self.lexer }.start(),
            name: Span::default(),
            shape: None,
            operation: Opcode::Invalid.into(),
            opcode_span: Span::default(),
            first_operand: self.operands.len(),
            direction: None,
            calls_wrapper: false,
            list: ListId::EMPTY,
            metadata: Span::default(),
            is_nested,
            has_shape: false,
            has_operand_shapes: false,
        }
    }

    /// instruction ::= 'ROOT'? name '=' shape? opcode operands (',' attribute)*
    pub(super) fn instruction(&mut self) -> Draft {
        let mut draft = self.draft(false);
        let is_root = self.lexer.eat_keyword("ROOT");
        let mut name = "";
        if let Err(error) = self.named_instruction(&mut draft, &mut name) {
            let error_at = error.span().start();
            self.diagnostics.push(error);
            self.scope.is_damaged = true;
            self.skip_instruction(draft.start, error_at);
            (draft.operation, draft.list, draft.metadata) =
                (Opcode::Invalid.into(), ListId::EMPTY, Span::default());
        }
        let id = self.add_instruction(&draft);
        if name.is_empty() {
            self.module.made_up_names.insert(id, "_".to_owned());
        } else {
            self.define(name, draft.name, id);
        }
        if is_root && let Some(earlier) = self.scope.root.replace(id) {
            let keyword = Span::new(draft.start, draft.start + "ROOT".len());
            let error = Diagnostic::syntax(DUPLICATE, keyword, "a computation can have only one `ROOT`");
            self.diagnostics.push(error.with_note(self.module.instruction(earlier).head_span(), "the first"));
        }
        draft
    }

    fn named_instruction(&mut self, draft: &mut Draft, name: &mut &'s str) -> Parsed<()> {
        if !(self.scope.is_lone && self.lexer.at_shape()) {
            (*name, draft.name) = self.lexer.name("an instruction")?;
            if self.lexer.cursor.peek() == b'=' && name.len() == draft.name.len() {
                let message = "XLA reads a name with `=` right after it as an attribute's name";
                return Err(
                    Diagnostic::syntax(UNEXPECTED, draft.name, message).with_help("put a space before `=`")
                );
            }
            self.lexer.expect(b'=')?;
        }
        draft.shape = self.known_shape();
        if draft.shape.is_none() && self.lexer.at_shape() {
            draft.shape = Some(self.new_shape()?);
        }
        draft.has_shape = draft.shape.is_some();
        self.operation(draft)
    }

    /// operands ::= '(' operand,* ')' | '(' integer ')' | '(' literal ')'
    fn operation(&mut self, draft: &mut Draft) -> Parsed<()> {
        self.opcode(draft)?;
        if !matches!(draft.operation.opcode, Opcode::Parameter | Opcode::Constant) {
            self.each(b"()", |parser| parser.operand(draft))?;
            if let Some(shape) = draft.shape {
                draft.operation = draft.operation.with_shape(self.module.shape(shape));
            }
            if let &[operand] = &self.operands[draft.first_operand..] {
                draft.operation = draft.operation.with_operand(self.module.instruction(operand));
            }
            self.check_arity(draft)?;
        }
        if draft.operation.opcode == Opcode::Constant
            && let Some(unpacked) = draft.shape.and_then(|shape| self.module.shape(shape).unpacked())
        {
            draft.shape = Some(self.shape_id(&unpacked));
        }
        self.attributes(draft)
    }

    #[inline]
    fn opcode(&mut self, draft: &mut Draft) -> Parsed<()> {
        let start = self.lexer.start();
        let word = self.lexer.word();
        draft.opcode_span = self.lexer.span_from(start);
        draft.operation = match Operation::from_name(word) {
            Some(operation) => operation,
            None => self.old_opcode(word, draft)?.into(),
        };
        if draft.operation.opcode.is_obsolete() {
            self.obsolete(draft.opcode_span, &format!("`{word}`"))?;
        }
        Ok(())
    }

    #[cold]
    fn old_opcode(&mut self, word: &str, draft: &mut Draft) -> Parsed<Opcode> {
        draft.direction =
            OLD_COMPARISONS.iter().find(|(name, _)| *name == word).map(|(_, direction)| *direction);
        let opcode = match word {
            "" => return Err(self.lexer.expected("an opcode")),
            "cross-replica-sum" => Opcode::AllReduce,
            _ if draft.direction.is_some() => Opcode::Compare,
            _ => {
                let message = format!("there is no opcode `{}`", brief(word));
                let error = Diagnostic::syntax(UNKNOWN_OPCODE, draft.opcode_span, message);
                return Err(error.with_suggestion(word, Opcode::ALL.iter().map(|opcode| opcode.name())));
            }
        };
        self.old_syntax(draft.opcode_span, &format!("`{word}`")).map(|()| opcode)
    }

    #[inline]
    fn check_arity(&self, draft: &Draft) -> Parsed<()> {
        let count = self.operands.len() - draft.first_operand;
        let (bound, wanted) = match draft.operation.opcode.arity() {
            Arity::Exactly(wanted) if count != wanted => ("", wanted),
            Arity::AtLeast(wanted) if count < wanted => ("at least ", wanted),
            _ => return Ok(()),
        };
        let message =
            format!("`{}` takes {bound}{}, but has {count}", draft.operation, counted(wanted, "operand"));
        Err(Diagnostic::syntax(OPERAND_COUNT, self.lexer.span_from(draft.opcode_span.start()), message))
    }

    /// operand ::= shape? name ('#' integer)* | shape? opcode operands
    #[inline]
    fn operand(&mut self, user: &mut Draft) -> Parsed<()> {
        let start = self.lexer.start();
        let has_shape = self.lexer.cursor.peek() != b'%' && self.lexer.at_shape();
        user.has_operand_shapes |= has_shape;
        let shape = if has_shape { Some(self.shape()?) } else { None };
        let (id, span) = if self.scope.is_lone && has_shape && matches!(self.lexer.peek(), b',' | b')') {
            (self.implicit_parameter("", Span::default(), start, shape), Span::default())
        } else {
            let (name, span) = self.lexer.name("an operand")?;
            if name.len() == span.len() && self.lexer.eat(b'(') {
                self.lexer.cursor.seek(span.start());
                (self.nested(|parser| parser.nested_instruction(start, shape))?, Span::default())
            } else {
                (self.named_operand(name, span, start, shape)?, span)
            }
        };
        self.operands.push(id);
        self.operand_spans.push(span);
        Ok(())
    }

    #[inline]
    fn named_operand(
        &mut self,
        name: &str,
        span: Span,
        start: usize,
        shape: Option<ShapeId>,
    ) -> Parsed<ValueId> {
        let Some(mut id) = self.find(name) else {
            if !self.scope.is_lone {
                return Err(self.undefined(name, span));
            } else if shape.is_none() {
                self.diagnostics.push(self.undefined(name, span));
            }
            return Ok(self.implicit_parameter(name, span, start, shape));
        };
        if self.lexer.cursor.peek() == b'#' {
            id = self.tuple_member(id, name, span)?;
        }
        let operand = self.module.instruction(id);
        if let Some(written) = shape.map(|shape| self.module.shape(shape))
            && self.syntax != Syntax::Of2018
            && !written.is_compatible(operand.shape())
        {
            let (name, actual) = (brief(name), operand.shape().brief());
            let message = format!("`{name}` is written as {} here, but is {actual}", written.brief());
            let error = Diagnostic::syntax(SHAPE_MISMATCH, self.lexer.span_from(start), message);
            return Err(error.with_note(operand.head_span(), "defined here"));
        }
        Ok(id)
    }

    /// Reads the `#0#1` after a name, which is short for `get-tuple-element`s that all its users share.
    fn tuple_member(&mut self, mut tuple: ValueId, name: &str, span: Span) -> Parsed<ValueId> {
        let mut name = name.to_owned();
        while self.lexer.cursor.eat(b'#') {
            let index = self.lexer.integer()?;
            let _ = write!(name, "_{index}");
            if let Some(&member) = self.scope.members.get(&(tuple, index)) {
                tuple = member;
                continue;
            }
            let (end, attributes) =
                (self.lexer.cursor.offset(), Attributes(vec![("index", Attribute::Integer(index))]));
            let opcode_span = Span::at(end);
            let mut draft = Draft {
                start: span.start(),
                operation: Opcode::GetTupleElement.into(),
                opcode_span,
                ..self.draft(true)
            };
            self.operands.push(tuple);
            self.operand_spans.push(span);
            draft.shape = Some(self.infer_shape(&draft, &attributes)?);
            draft.list = self.add_list(attributes);
            let member = self.add_instruction(&draft);
            self.module.made_up_names.insert(member, name.clone());
            self.scope.members.insert((tuple, index), member);
            tuple = member;
        }
        Ok(tuple)
    }

    fn nested_instruction(&mut self, start: usize, shape: Option<ShapeId>) -> Parsed<ValueId> {
        let mut draft = Draft { start, shape, ..self.draft(true) };
        self.operation(&mut draft)?;
        let id = self.add_instruction(&draft);
        self.module.made_up_names.insert(id, format!("{}.anon", draft.operation.opcode));
        Ok(id)
    }

    fn implicit_parameter(
        &mut self,
        name: &str,
        span: Span,
        start: usize,
        shape: Option<ShapeId>,
    ) -> ValueId {
        let number = self.scope.parameters.len();
        let list = self.add_list(Attributes(vec![(PARAMETER_NUMBER, Attribute::Integer(number as i64))]));
        let draft =
            Draft { start, name: span, shape, operation: Opcode::Parameter.into(), list, ..self.draft(true) };
        let id = self.add_instruction(&draft);
        if name.is_empty() {
            self.module.made_up_names.insert(id, format!("_{number}"));
        } else {
            self.define(name, span, id);
        }
        id
    }

    /// The shape of an opcode for which XLA ignores what is written.
    pub(super) fn overridden_shape(
        &mut self,
        draft: &Draft,
        written: ShapeId,
        attributes: &Attributes,
    ) -> ShapeId {
        let (operands, shape) = (self.operand_shapes(draft), self.module.shape(written));
        let rule = Rule {
            module: &self.module,
            opcode: draft.operation.opcode,
            attributes,
            operands: &operands,
            written: Some(shape),
        };
        let Some(actual) = rule.has_all_facts().then(|| rule.infer().ok()).flatten() else { return written };
        if !actual.is_compatible(shape) {
            let message = format!(
                "XLA gives this `{}` the shape {}, not {}",
                rule.opcode,
                actual.brief(),
                shape.brief()
            );
            self.diagnostics.push(Diagnostic::syntax(SUSPICIOUS, draft.head_span(), message).into_warning());
        }
        self.shape_id(&actual)
    }

    fn operand_shapes(&self, draft: &Draft) -> Vec<&Shape> {
        self.operands[draft.first_operand..].iter().map(|&id| self.module.instruction(id).shape()).collect()
    }

    /// Works out a shape that was left out.
    pub(super) fn infer_shape(&mut self, draft: &Draft, attributes: &Attributes) -> Parsed<ShapeId> {
        let (module, operands) = (&self.module, self.operand_shapes(draft));
        let rule =
            Rule { module, opcode: draft.operation.opcode, attributes, operands: &operands, written: None };
        if !rule.has_all_facts() {
            return Ok(self.unknown_shape());
        }
        let shape = rule
            .infer()
            .map_err(|error| rule.diagnostic(error, draft.head_span()).with_stage(Stage::Syntax))?;
        self.inferred_parts = self.inferred_parts.saturating_add(shape.parts() - 1);
        if self.inferred_parts > limits::EXPANSION {
            return Err(limits::exceeded(draft.head_span(), "parts in inferred shapes", limits::EXPANSION));
        }
        if shape.depth() > limits::NESTING {
            return Err(limits::too_deep(draft.head_span()));
        }
        Ok(self.shape_id(&shape))
    }

    /// Adds the instruction, which ends at the cursor, and takes its operands off the stack.
    #[inline]
    fn add_instruction(&mut self, draft: &Draft) -> ValueId {
        let shape = draft.shape.unwrap_or_else(|| self.unknown_shape());
        let written = &self.lexer.cursor.text().as_bytes()[draft.start..self.lexer.cursor.offset()];
        let span = Span::new(draft.start, draft.start + written.trim_ascii_end().len());
        self.module.operands.extend(self.operands.drain(draft.first_operand..));
        self.module.operand_spans.extend(self.operand_spans.drain(draft.first_operand..));
        let Draft { name, opcode_span, operation, list, metadata, calls_wrapper, .. } = *draft;
        let operands_end = self.module.operands.len() as u32;
        self.push_instruction(InstructionData {
            span,
            name,
            opcode_span,
            operation,
            operands_end,
            shape,
            list,
            metadata,
            calls_wrapper,
        })
    }

    #[inline(always)]
    pub(super) fn push_instruction(&mut self, data: InstructionData) -> ValueId {
        let id = ValueId::from_index(self.module.instructions.len());
        self.module.instructions.push(data);
        self.scope.add(id);
        match data.operation.opcode {
            Opcode::Parameter => self.scope.parameters.push(id),
            Opcode::AsyncUpdate | Opcode::AsyncDone => self.record_async_start(id),
            _ => {}
        }
        id
    }
}
