//! Expressions below the level of bindings: operators, calls, functions, conditionals and matches.

use std::borrow::Cow;

use irglot_syntax::Diagnostic;

use super::releases::{Arguments, successor};
use super::{Parser, Result};
use crate::lexer::Kind;
use crate::tree::{Arm, ExprId, ExprKind, Function, Header, Match, Pattern, PatternKind};
use crate::{Operator, codes};

/// The operator that a token stands for between two operands, and how tightly it binds.
fn infix(kind: Kind) -> Option<(&'static str, u8)> {
    Some(match kind {
        Kind::Mark(b'*') => ("multiply", 4),
        Kind::Mark(b'/') => ("divide", 4),
        Kind::Mark(b'+') => ("add", 3),
        Kind::Mark(b'-') => ("subtract", 3),
        Kind::Mark(b'<') => ("less", 2),
        Kind::Mark(b'>') => ("greater", 2),
        Kind::Comparison(b'<') => ("less_equal", 2),
        Kind::Comparison(b'>') => ("greater_equal", 2),
        Kind::Comparison(b'=') => ("equal", 1),
        Kind::Comparison(b'!') => ("not_equal", 1),
        _ => return None,
    })
}

impl<'s> Parser<'s> {
    /// operation := call (infix call)*
    pub(super) fn operation(&mut self) -> Result<ExprId> {
        self.operation_above(0)
    }

    fn operation_above(&mut self, floor: u8) -> Result<ExprId> {
        let start = self.start();
        let mut left = self.call()?;
        while let Some((name, strength)) = infix(self.token.kind).filter(|&(_, strength)| strength > floor) {
            let span = self.bump();
            let callee = self.module.add_spanned(ExprKind::Operator(Operator::find(name, span)?), span);
            let right = self.operation_above(strength)?;
            left = self.add(ExprKind::Call { callee, args: [left, right].into(), attrs: None }, start);
        }
        Ok(left)
    }

    /// call := atom arguments*
    fn call(&mut self) -> Result<ExprId> {
        let start = self.start();
        let mut callee = self.atom()?;
        while self.at(b'(') {
            callee = self.arguments(callee, start)?;
        }
        match *self.module.kind(callee) {
            ExprKind::Constructor(id) if self.module.constructor(id).fields.is_empty() => {
                Ok(self.add(ExprKind::Call { callee, args: Box::default(), attrs: None }, start))
            }
            _ => Ok(callee),
        }
    }

    /// arguments := `(` list(expression) (attributes | meta)? `)`
    fn arguments(&mut self, callee: ExprId, start: usize) -> Result<ExprId> {
        self.expect(b'(')?;
        let mut args = Arguments::new();
        let attrs = loop {
            if self.at(b')') || self.at_attribute() {
                break self.written_attributes(callee, &mut args)?;
            }
            if let Some(attrs) = self.meta_attributes(callee) {
                break attrs.map(Some);
            }
            args.push(self.expression()?);
            self.separator(b')', args.len())?;
        };
        self.expect(b')')?;
        Ok(match attrs {
            Ok(attrs) => {
                let call = self.add(ExprKind::Call { callee, args: args[..].into(), attrs }, start);
                if attrs.is_some_and(|id| self.module.attrs(id).lacks_a_value(&self.module.metadata)) {
                    self.ascribe(call);
                }
                call
            }
            Err(error) => self.poisoned(error),
        })
    }

    /// atom := primary (`.` integer | `^`)?
    pub(super) fn atom(&mut self) -> Result<ExprId> {
        let start = self.start();
        let tuple = self.primary()?;
        if self.module.header != Header::Current && self.eat(b'^') {
            return Ok(self.add(ExprKind::RefRead(tuple), start));
        } else if !self.eat(b'.') {
            return Ok(tuple);
        }
        if self.token.kind == Kind::Number && self.text().contains('.') {
            return Err(self
                .expected("one field number")
                .with_help("write a field of a field as `(%t.0).1`"));
        }
        let (index, _) = self.integer("a field number")?;
        Ok(self.add(ExprKind::Field { tuple, index }, start))
    }

    /// primary := local | graph | global | number | meta | `(` list(expression) `)` | named
    fn primary(&mut self) -> Result<ExprId> {
        let start = self.start();
        let kind = match self.token.kind {
            // Nobody would see further errors, and their suggestions take time.
            _ if self.diagnostics.is_full() => return Err(self.expected("fewer errors")),
            Kind::Local => return Ok(self.variable_use()),
            Kind::Graph => return Ok(self.graph_use()),
            Kind::Meta => return Ok(self.constant()),
            Kind::Word => return self.named(),
            Kind::Global => {
                let (name, _) = self.take(Kind::Global, "")?;
                ExprKind::Global(self.module.add_global(&name[1..]))
            }
            Kind::Number => ExprKind::Literal(self.literal()?),
            Kind::Mark(b'(') => return self.parenthesised(),
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.add(kind, start))
    }

    /// One expression without a comma is no tuple.
    fn parenthesised(&mut self) -> Result<ExprId> {
        let start = self.start();
        let mut has_comma = false;
        let fields = self.list(*b"()", |parser| {
            let mut field = parser.expression()?;
            // Up to TVM 0.7, `(%r := value)` writes a reference and `%r^` reads it.
            if parser.module.header != Header::Current && parser.eat(b':') {
                parser.expect(b'=')?;
                let value = parser.expression()?;
                field = parser.add(ExprKind::RefWrite(field, value), start);
            }
            has_comma |= parser.at(b',');
            Ok(field)
        })?;
        Ok(match fields[..] {
            [only] if !has_comma => only,
            _ => self.add(ExprKind::Tuple(fields.into()), start),
        })
    }

    /// named := `fn` function | if | `ref` `(` expression `)` | `ref_read` `(` expression `)`
    ///        | `ref_write` `(` expression `,` expression `)` | `True` | `False` | constructor | operator
    fn named(&mut self) -> Result<ExprId> {
        let (start, word) = (self.start(), self.text());
        if matches!(word, "let" | "match" | "else" | "free_var") || self.at_definition() {
            return Err(self.expected("an operand"));
        }
        self.bump();
        let kind = match word {
            "fn" => return self.function(start),
            "if" => self.conditional()?,
            "ref" => ExprKind::RefCreate(self.in_parentheses()?),
            "ref_read" => ExprKind::RefRead(self.in_parentheses()?),
            "ref_write" => {
                self.expect(b'(')?;
                let reference = self.expression()?;
                self.expect(b',')?;
                let value = self.expression()?;
                self.expect(b')')?;
                ExprKind::RefWrite(reference, value)
            }
            "True" | "False" => ExprKind::Literal((word == "True").into()),
            "int64" | "float64" if self.module.header != Header::Current && self.eat(b'(') => {
                ExprKind::Literal(self.cast_literal(word)?)
            }
            _ => match self.find_constructor(word) {
                Some(id) => ExprKind::Constructor(id),
                None => {
                    let name = self.dotted_name(word);
                    let operator = Operator::named(&name).or_else(|| successor(&name));
                    match operator.map_or_else(|| Operator::find(&name, self.span_from(start)), Ok) {
                        Ok(operator) => ExprKind::Operator(operator),
                        Err(error) => return Ok(self.poisoned(error)),
                    }
                }
            },
        };
        Ok(self.add(kind, start))
    }

    /// The rest of a name whose dots have spaces around them.
    fn dotted_name(&mut self, first: &'s str) -> Cow<'s, str> {
        let mut name = Cow::Borrowed(first);
        while self.at(b'.') && self.second() == Kind::Word {
            self.bump();
            name.to_mut().extend([".", self.text()]);
            self.bump();
        }
        name
    }

    fn in_parentheses(&mut self) -> Result<ExprId> {
        self.expect(b'(')?;
        let expr = self.expression()?;
        self.expect(b')')?;
        Ok(expr)
    }

    /// if := `if` `(` expression `)` block `else` block
    fn conditional(&mut self) -> Result<ExprKind> {
        let (condition, then) = (self.in_parentheses()?, self.block()?);
        if !self.eat_word("else") {
            return Err(self.expected("`else`"));
        }
        Ok(ExprKind::If { condition, then, otherwise: self.block()? })
    }

    /// function := generics? `(` list(binder) attributes? `)` (`->` type)? `{` expression `}`
    pub(super) fn function(&mut self, start: usize) -> Result<ExprId> {
        let (variables, type_params) = (self.variables.open(), self.type_params.open());
        let generics = self.generics()?;
        self.expect(b'(')?;
        let mut params = Vec::new();
        while !self.at(b')') && !self.at_attribute() {
            let (name, var) = self.binder()?;
            self.variables.bind(name, var);
            params.push(var);
            self.separator(b')', params.len())?;
        }
        let (attrs, device) = self.function_attributes()?;
        self.expect(b')')?;
        let result = if self.at(b'-') { Some(self.result_type()?) } else { None };
        let body = self.body()?;
        self.variables.close(variables);
        self.type_params.close(type_params);
        let function = Function { generics, params, attrs, device, result, body };
        Ok(self.add(ExprKind::Function(Box::new(function)), start))
    }

    /// match := (`match` | `match?`) atom `{` list(pattern `=>` expression) `}`
    pub(super) fn match_expression(&mut self) -> Result<ExprId> {
        let start = self.bump().start();
        let complete = !(self.start() == self.previous_end && self.eat(b'?'));
        let subject = self.atom()?;
        let arms = self.list(*b"{}", |parser| {
            let scope = parser.variables.open();
            let pattern = parser.pattern()?;
            parser.take(Kind::Arrow, "`=>`")?;
            let body = parser.expression()?;
            parser.variables.close(scope);
            Ok(Arm { pattern, body })
        })?;
        Ok(self.add(ExprKind::Match(Box::new(Match { subject, arms, complete })), start))
    }

    /// pattern := `_` | binder | constructor (`(` list(pattern) `)`)? | `(` list(pattern) `)`
    fn pattern(&mut self) -> Result<Pattern> {
        let start = self.start();
        let parts = |parser: &mut Self| parser.nested(|parser| parser.list(*b"()", Self::pattern));
        let kind = match self.token.kind {
            Kind::Word if self.at_word("_") => {
                self.bump();
                PatternKind::Wildcard
            }
            Kind::Word => {
                let (name, span) = self.take(Kind::Word, "")?;
                let Some(id) = self.find_constructor(name) else {
                    let error = Diagnostic::syntax(
                        codes::UNDEFINED,
                        span,
                        format!("there is no constructor `{name}`"),
                    );
                    let error = error.with_help(format!("to bind a variable, write `%{name}`"));
                    return Err(error.with_suggestion(name, self.constructors.keys().map(|name| &**name)));
                };
                PatternKind::Constructor(id, if self.at(b'(') { parts(self)? } else { Vec::new() })
            }
            Kind::Local => {
                let (name, var) = self.binder()?;
                self.variables.bind(name, var);
                PatternKind::Var(var)
            }
            Kind::Mark(b'(') => PatternKind::Tuple(parts(self)?),
            _ => return Err(self.expected("a pattern")),
        };
        Ok(Pattern { kind, span: self.span_from(start) })
    }
}
