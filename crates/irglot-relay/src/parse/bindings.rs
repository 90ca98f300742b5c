//! Chains of bindings, which are read in a loop so that their length costs no stack, and the names they bind.

use irglot_syntax::{Diagnostic, Span, closest};

use super::{Parser, Result};
use crate::codes;
use crate::lexer::{Kind, long_name_length};
use crate::tree::{ExprId, ExprKind, GraphBinding, GraphId, Header, VarId};

/// A `let` whose body is still being read.
struct OpenLet {
    var: VarId,
    value: ExprId,
    start: usize,
}

/// No framework makes names with more parts, and each costs a look-up.
const MOST_NAME_PARTS: usize = 64;

/// How many of the latest bindings a misspelt name is compared with.
const MOST_SUGGESTED: usize = 4096;

impl<'s> Parser<'s> {
    /// expression := (binding | statement `;`)* statement
    pub(super) fn expression(&mut self) -> Result<ExprId> {
        self.nested(|parser| parser.chain(true))
    }

    /// Without `sequence`, the first statement ends the chain, so that a `;` after it belongs to the caller.
    fn chain(&mut self, sequence: bool) -> Result<ExprId> {
        let scope = self.variables.mark();
        let mut lets = Vec::new();
        let mut body = loop {
            let start = self.start();
            if self.token.kind == Kind::Graph && self.lexer.at_equals() {
                self.graph_binding()?;
            } else if self.eat_word("let") {
                lets.push(self.let_binding(start)?);
            } else if self.eat_word("free_var") {
                self.free_variable()?;
            } else {
                let value = self.statement()?;
                if !(sequence && self.eat(b';')) {
                    break value;
                }
                // TVM 0.6 writes `a;; b`.
                _ = self.module.header == Header::Old && self.eat(b';');
                lets.push(OpenLet { var: self.module.add_variable("", None), value, start });
            }
        };
        self.variables.close(scope);
        for OpenLet { var, value, start } in lets.into_iter().rev() {
            body = self.add(ExprKind::Let { var, value, body }, start);
        }
        Ok(body)
    }

    /// statement := block | match | operation
    fn statement(&mut self) -> Result<ExprId> {
        if self.at(b'{') {
            self.block()
        } else if self.at_word("match") {
            self.match_expression()
        } else {
            self.operation()
        }
    }

    /// block := `{` expression `}`
    pub(super) fn block(&mut self) -> Result<ExprId> {
        let scope = self.variables.open();
        let body = self.body()?;
        self.variables.close(scope);
        Ok(body)
    }

    /// A block that shares the scope of a function's parameters.
    pub(super) fn body(&mut self) -> Result<ExprId> {
        self.expect(b'{')?;
        let body = self.expression()?;
        self.expect(b'}')?;
        Ok(body)
    }

    /// binding := graph `=` value `;`
    fn graph_binding(&mut self) -> Result<()> {
        let (name, number) = (self.text(), self.graph_number());
        let span = self.bump();
        self.bump();
        let value = self.bound_value()?;
        if let Some(first) = self.graph.get(number) {
            let message = format!("`{name}` is bound again, and only the first binding in the module counts");
            let first = self.module.graph_binding(first).span;
            self.report(
                Diagnostic::syntax(codes::REDEFINED, span, message)
                    .with_note(first, "bound here")
                    .into_warning(),
            );
        } else {
            self.graph.insert(number, GraphId::new(self.module.graph_bindings.len()));
            self.module.graph_bindings.push(GraphBinding { span, value: self.module.resolve(value) });
        }
        Ok(())
    }

    fn graph_number(&self) -> u64 {
        let digits = self.text().bytes().skip(1).map(|digit| u64::from(digit - b'0'));
        digits.fold(0, |number: u64, digit| number.saturating_mul(10).saturating_add(digit))
    }

    /// binding := `let` binder `=` value `;`
    fn let_binding(&mut self, start: usize) -> Result<OpenLet> {
        let (name, var) = self.binder()?;
        // The value sees the new name, so that a function can recurse, except where that would hide a parameter.
        self.variables.bind(name, var);
        self.expect(b'=')?;
        let value = self.bound_value()?;
        if self.variables.get(name) != Some(var) {
            self.variables.open();
            self.variables.bind(name, var);
        }
        self.variables.open();
        Ok(OpenLet { var, value, start })
    }

    /// binding := `free_var` binder `;`
    fn free_variable(&mut self) -> Result<()> {
        let (name, var) = self.binder()?;
        self.free_variables.entry(name).or_insert(var);
        // TVM 0.6 ends it with the line.
        if self.module.header != Header::Current && !self.at(b';') { Ok(()) } else { self.expect(b';') }
    }

    /// value := operation | match | `let` … , and then the `;`.
    ///
    /// After an error it skips to that `;`, if there is one.
    fn bound_value(&mut self) -> Result<ExprId> {
        let (variables, type_params, brackets) =
            (self.variables.mark(), self.type_params.mark(), self.open_brackets);
        let value = match self.token.kind {
            Kind::Word if self.at_word("let") => self.nested(|parser| {
                parser.variables.open();
                parser.chain(false)
            }),
            Kind::Word if self.at_word("match") => self.match_expression(),
            _ => self.nested(Self::operation),
        };
        self.variables.close(variables);
        self.type_params.close(type_params);
        match value.and_then(|value| self.expect(b';').map(|()| value)) {
            Err(error) if !self.diagnostics.is_full() && self.skip_binding(brackets) => {
                Ok(self.poisoned(error))
            }
            value => value,
        }
    }

    /// Skips past the `;` that ends a broken binding, or up to the next binding if the `;` is missing.
    fn skip_binding(&mut self, brackets: usize) -> bool {
        let mut blocks = 0;
        while !self.at_end() && !self.at_definition() {
            let next_binding =
                self.at_word("let") || (self.token.kind == Kind::Graph && self.lexer.at_equals());
            if blocks == 0 && (self.eat(b';') || next_binding) {
                self.open_brackets = brackets;
                return true;
            }
            match self.token.kind {
                Kind::Mark(b'{') => blocks += 1,
                Kind::Mark(b'}') if blocks > 0 => blocks -= 1,
                Kind::Mark(b'}') if self.open_brackets <= brackets => return false,
                _ => {}
            }
            self.bump();
        }
        false
    }

    /// binder := local (`{` attributes `}`)? (`:` type)?
    pub(super) fn binder(&mut self) -> Result<(&'s str, VarId)> {
        if self.token.kind != Kind::Local {
            return Err(self.expected("a variable such as `%x`"));
        }
        let name = self.long_name();
        let span = self.bump_length(1 + name.len());
        let device = if self.at(b'{') { self.variable_device()? } else { None };
        let annotation = if self.eat(b':') { Some(self.ty()?) } else { None };
        let var = self.module.add_variable(name, annotation);
        let variable = &mut self.module.variables[var.index()];
        (variable.span, variable.device) = (span, device);
        Ok((name, var))
    }

    /// The longest name that the next token, a local, could be the start of.
    fn long_name(&self) -> &'s str {
        let rest = &self.lexer.cursor.text()[self.start() + 1..];
        &rest[..long_name_length(rest.as_bytes())]
    }

    /// `%t.0` is the variable of that name if there is one, and else a field of `%t`.
    pub(super) fn variable_use(&mut self) -> ExprId {
        let written = self.long_name();
        let mut name = written;
        for _ in 0..MOST_NAME_PARTS {
            let bound = self.variables.get(name);
            if let Some(var) = bound.or_else(|| self.free_variables.get(name).copied()) {
                self.may_have_free_variables |= bound.is_none();
                let span = self.bump_length(1 + name.len());
                return self.module.add_spanned(ExprKind::Var(var), span);
            }
            let Some(end) = name.rfind(['.', '/', '-', ':']) else { break };
            name = &name[..end];
        }
        let span = self.bump_length(1 + written.len());
        let candidates = self.variables.recent_names().take(MOST_SUGGESTED);
        let error = undefined(span, &format!("%{written}"));
        self.poisoned(match closest(written, candidates) {
            Some(near) => error.with_help(format!("did you mean `%{near}`?")),
            None => error,
        })
    }

    pub(super) fn graph_use(&mut self) -> ExprId {
        let (name, number) = (self.text(), self.graph_number());
        let span = self.bump();
        let Some(id) = self.graph.get(number) else { return self.poisoned(undefined(span, name)) };
        self.may_have_free_variables |= self.module.graph_binding(id).value < self.definition_start;
        self.module.add_spanned(ExprKind::Graph(id), span)
    }
}

fn undefined(span: Span, name: &str) -> Diagnostic {
    Diagnostic::syntax(codes::UNDEFINED, span, format!("`{name}` is not defined here"))
}
