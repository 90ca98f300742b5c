//! Computations.

use std::mem;

use irglot_ir::ValueId;
use irglot_syntax::{Diagnostic, Span};
use smallvec::SmallVec;

use super::lexer::Reader;
use super::templates::Templates;
use super::{Parsed, Parser, SUGGESTED_NAMES};
use crate::codes::{DUPLICATE, EMPTY, PARAMETER_NUMBER, SHAPE_MISMATCH, UNDEFINED};
use crate::module::{ComputationData, ShapeId};
use crate::text::brief;
use crate::{Attribute, ComputationId, Opcode, Shape};

/// What stands before a computation's body.
#[derive(Default)]
struct Head<'s> {
    name: Option<(&'s str, Span)>,
    entry_keyword: Option<Span>,
    result: Option<(ShapeId, Span)>,
}

impl<'s> Parser<'s, '_> {
    /// Whether a computation is next, rather than an instruction.
    pub(super) fn at_computation(&self) -> bool {
        let mut lexer = self.lexer;
        if lexer.eat_keyword("ENTRY") {
            return true;
        }
        let has_name = lexer.name("").is_ok();
        let at_parameters =
            lexer.eat(b'(') && (lexer.eat_str(") ->") || (lexer.name("").is_ok() && lexer.eat(b':')));
        has_name && (at_parameters || lexer.peek() == b'{')
    }

    /// computation ::= 'ENTRY'? name signature? body (',' 'execution_thread=' string)?
    pub(super) fn computation(&mut self, templates: &mut Templates<'_>) {
        let (start, mut head) = (self.lexer.start(), Head::default());
        if let Err(error) = self.computation_head(&mut head) {
            self.diagnostics.push(error);
            if !self.skip_to_body(start) {
                return;
            }
        }
        let (name, name_span) = head.name.unwrap_or(("_", Span::default()));
        let region_start = self.lexer.start();
        self.body(|parser| parser.instructions(templates));
        let id = self.finish_computation(name, name_span, start, region_start);
        if let Err(error) = self.execution_thread(id) {
            self.diagnostics.push(error);
            self.lexer.cursor.skip_line();
        }
        if head.name.is_some()
            && let Some(earlier) =
                self.computations.insert(Span::new(name_span.end() - name.len(), name_span.end()), id)
        {
            let message = format!("a computation `{}` is already defined", brief(name));
            let error = Diagnostic::syntax(DUPLICATE, name_span, message);
            self.diagnostics
                .push(error.with_note(self.module.computation(earlier).data().name_span, "first here"));
        }
        if let Some(keyword) = head.entry_keyword
            && let Some(earlier) = self.module.entry.replace(id)
        {
            let error = Diagnostic::syntax(DUPLICATE, keyword, "a module can have only one `ENTRY`");
            self.diagnostics
                .push(error.with_note(self.module.computation(earlier).data().name_span, "the first"));
        }
        if let Some((result, span)) = head.result {
            self.check_result(id, result, span);
        }
    }

    /// signature ::= '(' (name ':' shape),* ')' '->' shape
    fn computation_head(&mut self, head: &mut Head<'s>) -> Parsed<()> {
        let start = self.lexer.start();
        head.entry_keyword = self.lexer.eat_keyword("ENTRY").then(|| self.lexer.span_from(start));
        head.name = Some(self.lexer.name("a computation")?);
        self.lexer.cursor.eat(b':');
        if self.lexer.peek() == b'(' {
            self.each(b"()", |parser| {
                parser.lexer.name("a parameter's name")?;
                parser.lexer.eat(b':');
                parser.shape().map(drop)
            })?;
            self.lexer.expect_str("->")?;
            let start = self.lexer.start();
            head.result = Some((self.shape()?, self.lexer.span_from(start)));
        }
        if self.lexer.peek() == b'{' { Ok(()) } else { Err(self.lexer.expected("`{`")) }
    }

    fn execution_thread(&mut self, id: ComputationId) -> Parsed<()> {
        if self.lexer.eat(b',') {
            self.lexer.expect_str("execution_thread=")?;
            let thread = Some(self.lexer.string()?).filter(|thread| thread != b"main");
            self.module.computations[id.index()].thread = thread.map(Into::into);
        }
        Ok(())
    }

    fn check_result(&mut self, id: ComputationId, result: ShapeId, span: Span) {
        let Some(root) = self.module.computation(id).root() else { return };
        let written = self.module.shape(result);
        if !written.is_compatible(root.shape()) && !self.module.computations[id.index()].is_damaged {
            let message = format!(
                "the result is written as {}, but the root is {}",
                written.brief(),
                root.shape().brief()
            );
            let error = Diagnostic::syntax(SHAPE_MISMATCH, span, message);
            self.diagnostics.push(error.with_note(root.head_span(), "the root"));
        }
    }

    /// body ::= '{' instruction+ '}'
    ///
    /// `instructions` reads one or more.
    fn body(&mut self, mut instructions: impl FnMut(&mut Self)) {
        let start = self.lexer.start();
        self.lexer.eat(b'{');
        self.scope.clear();
        while !self.lexer.eat(b'}') {
            if self.lexer.at_end() || self.lexer.cursor.at("ENTRY ") || self.diagnostics.is_full() {
                if !self.scope.is_damaged {
                    let error = self.lexer.expected("an instruction or `}`");
                    self.diagnostics.push(error.with_note(Span::new(start, start + 1), "this is not closed"));
                }
                self.scope.is_damaged = true;
                return;
            }
            instructions(self);
        }
        if self.scope.runs.is_empty() && !self.scope.is_damaged {
            let message = "a computation needs at least one instruction";
            self.diagnostics.push(Diagnostic::syntax(EMPTY, self.lexer.span_from(start), message));
            self.scope.is_damaged = true;
        }
    }

    /// An instruction with no computation around it, which XLA puts in a scheduled module.
    pub(super) fn lone_instruction(&mut self) {
        let start = self.lexer.start();
        self.scope.clear();
        self.scope.is_lone = true;
        self.computation_names.claim("_");
        self.instruction();
        if !self.lexer.at_end() && !self.scope.is_damaged {
            let help = "put several instructions in `ENTRY main { … }`";
            self.diagnostics.push(self.lexer.expected("the end of the text").with_help(help));
        }
        // The tools work on a pasted fragment too.
        while !self.lexer.at_end() && self.lexer.at_instruction() && !self.diagnostics.is_full() {
            self.instruction();
        }
        self.finish_computation("_", Span::default(), start, start);
        self.module.name = "_".to_owned();
        self.module.header.set("is_scheduled", Attribute::Bool(true));
        // XLA gives such a module default layouts at its boundary.
        let entry = self.module.computations().next_back().expect("it was just added");
        let parameters =
            Shape::tuple(entry.parameters().map(|parameter| parameter.shape().without_layouts()));
        let signature =
            entry.root().map(|root| Attribute::Signature(parameters, root.shape().without_layouts()));
        self.module.header.0.extend(signature.map(|signature| ("entry_computation_layout", signature)));
    }

    /// callee ::= name | body
    ///
    /// An undefined name is reported, and gives `None`: the rest of a pasted instruction is still worth having.
    pub(super) fn callee(&mut self) -> Parsed<Option<ComputationId>> {
        if self.lexer.peek() != b'{' {
            let (name, span) = self.lexer.name("a computation")?;
            self.last_callee = span;
            let callee = self.computations.get(name.as_bytes());
            if callee.is_none() {
                let message = format!("no computation `{}` is defined before this", brief(name));
                let latest = self.module.computations().rev().take(SUGGESTED_NAMES);
                let candidates = latest.map(|computation| computation.name());
                self.diagnostics
                    .push(Diagnostic::syntax(UNDEFINED, span, message).with_suggestion(name, candidates));
            }
            return Ok(callee);
        }
        self.nested(|parser| {
            let (start, outer) = (parser.lexer.start(), mem::take(&mut parser.scope));
            parser.body(|parser| _ = parser.instruction());
            let id = parser.finish_computation("_", Span::default(), start, start);
            parser.scope = outer;
            Ok(Some(id))
        })
    }

    fn finish_computation(
        &mut self,
        name: &'s str,
        name_span: Span,
        start: usize,
        body_start: usize,
    ) -> ComputationId {
        let parameters = self.numbered_parameters();
        let root = self.scope.root.or(self.scope.last());
        let has_own_root =
            root.is_some_and(|root| self.module.instruction(root).opcode() != Opcode::Parameter);
        // A lone instruction took its name before the computations in it.
        let unique = (!self.scope.is_lone).then(|| self.computation_names.claim(name));
        let made_up_name = match unique.filter(|unique| !unique.is(name)) {
            Some(unique) => Some(unique.to_string().into()),
            None => name_span.is_empty().then(|| name.into()),
        };
        self.module.computations.push(ComputationData {
            span: self.lexer.span_from(start),
            body_span: self.lexer.span_from(body_start),
            name_span,
            made_up_name,
            runs: self.scope.runs.clone(),
            root,
            is_one_instruction: self.scope.count() == parameters.len() + usize::from(has_own_root),
            parameters,
            thread: None,
            is_damaged: self.scope.is_damaged,
        });
        ComputationId(self.module.computations.len() as u32 - 1)
    }

    fn numbered_parameters(&mut self) -> SmallVec<[ValueId; 4]> {
        let module = &self.module;
        let number = |id: &ValueId| module.instruction(*id).parameter_number().unwrap_or(0);
        if self.scope.parameters.iter().zip(0..).all(|(id, position)| number(id) == position) {
            return SmallVec::from_slice(&self.scope.parameters);
        }
        self.scope.parameters.sort_by_cached_key(number);
        let sorted = &self.scope.parameters;
        let misplaced = sorted.iter().zip(0..).find(|&(id, position)| number(id) != position);
        if let Some((id, position)) = misplaced.filter(|_| !self.scope.is_damaged) {
            let span = module.instruction(*id).head_span();
            self.diagnostics.push(if number(id) < position {
                let error =
                    Diagnostic::syntax(DUPLICATE, span, format!("there are two of parameter {}", number(id)));
                error.with_note(module.instruction(sorted[position as usize - 1]).head_span(), "first here")
            } else {
                let message =
                    format!("this is parameter {}, but there is no parameter {position}", number(id));
                Diagnostic::syntax(PARAMETER_NUMBER, span, message)
            });
            self.scope.is_damaged = true;
        }
        SmallVec::from_slice(&self.scope.parameters)
    }
}
