//! The file: its header, its definitions and its metadata section.

use foldhash::HashSet;
use irglot_syntax::{Diagnostic, Span, limits};

use super::{Contents, Parser, Result, Section};
use crate::lexer::Kind;
use crate::metadata::{Metadata, Tables};
use crate::tree::{Constructor, ConstructorId, DataTypeId, ExprId, ExprKind, Header};
use crate::{VERSION, codes};

/// The header of TVM 0.6.
const OLD_VERSION: &str = "v0.0.4";

impl Parser<'_> {
    /// file := version? (definition* | expression) metadata?
    pub(super) fn file(mut self, contents: Option<Contents>) {
        self.module.header = self.version();
        let defines =
            contents.map_or(self.at_definition() || self.at_end(), |wanted| wanted == Contents::Definitions);
        if !defines {
            match self.expression() {
                Ok(expr) if self.at_end() => self.module.expression = Some(expr),
                Ok(_) => self.report(self.expected("the end of the text")),
                Err(error) => self.report(error),
            }
        } else {
            if self.module.header == Header::Absent && self.at_end() {
                self.report(
                    Diagnostic::syntax(codes::VERSION, self.token.span, "the input is empty").into_warning(),
                );
            }
            self.definitions();
        }
        self.read_metadata();
        self.add_prelude();
    }

    /// version := `#[version = "0.0.5"]` | `v0.0.4`
    fn version(&mut self) -> Header {
        if self.lexer.cursor.text()[self.start()..].starts_with(OLD_VERSION) {
            self.bump_length(OLD_VERSION.len());
            return Header::Old;
        }
        let Ok((text, span)) = self.take(Kind::Version, "") else { return Header::Absent };
        let version = text.trim_end_matches(']').split_once('=').map_or("", |(_, version)| version.trim());
        if version != format!("\"{VERSION}\"") {
            let message = format!("the only version of the text format is \"{VERSION}\"");
            self.report(Diagnostic::syntax(codes::VERSION, span, message));
        }
        Header::Current
    }

    pub(super) fn at_definition(&self) -> bool {
        self.token.kind == Kind::Word && matches!(self.text(), "def" | "type" | "extern")
    }

    fn definitions(&mut self) {
        while !self.at_end() && !self.diagnostics.is_full() {
            let (start, variables, type_params) =
                (self.start(), self.variables.mark(), self.type_params.mark());
            self.open_brackets = 0;
            if let Err(error) = self.definition() {
                self.report(error);
                self.variables.close(variables);
                self.type_params.close(type_params);
                while !self.at_end() && (self.start() == start || !self.at_definition()) {
                    self.bump();
                }
            }
        }
    }

    /// definition := `def` global function | `extern`? `type` data-type
    fn definition(&mut self) -> Result<()> {
        let start = self.start();
        if self.eat_word("def") {
            return self.global_function(start);
        }
        let is_extern = self.eat_word("extern");
        if !self.eat_word("type") {
            return Err(self.expected(if is_extern { "`type`" } else { "`def` or `type`" }));
        }
        let id = self.data_type(start)?;
        if is_extern && !self.module.data_type(id).constructors.is_empty() {
            let message = "an external type has no constructors";
            self.report(Diagnostic::syntax(codes::SYNTAX, self.span_from(start), message));
        }
        Ok(())
    }

    fn global_function(&mut self, start: usize) -> Result<()> {
        let (name, span) = self.take(Kind::Global, "a name that starts with `@`")?;
        let id = self.module.add_global(&name[1..]);
        self.definition_start = ExprId::new(self.module.exprs().len());
        self.may_have_free_variables = false;
        let parsed = self.function(start);
        let function = parsed.as_ref().copied().unwrap_or_else(|_| self.add(ExprKind::Error, start));
        if self.may_have_free_variables {
            self.check_closed(function, name, span);
        }
        let global = &mut self.module.globals[id.index()];
        global.span = span;
        if global.function.replace(function).is_some() {
            let message = format!("`{name}` is defined again, and only this definition counts");
            self.report(Diagnostic::syntax(codes::REDEFINED, span, message).into_warning());
        }
        parsed.map(drop)
    }

    /// Reports a variable that `function` uses and does not bind.
    fn check_closed(&mut self, function: ExprId, name: &str, name_span: Span) {
        let (mut bound, mut used) = (HashSet::default(), Vec::new());
        let (mut seen, mut pending) = (HashSet::default(), vec![function]);
        while let Some(expr) = pending.pop() {
            match self.module.kind(expr) {
                ExprKind::Var(var) => used.push(*var),
                ExprKind::Let { var, .. } => bound.extend([*var]),
                ExprKind::Function(function) => bound.extend(function.params.iter().copied()),
                ExprKind::Match(matching) => {
                    bound.extend(matching.arms.iter().flat_map(|arm| arm.pattern.variables()))
                }
                _ => {}
            }
            self.module.each_part(expr, |part| pending.extend(seen.insert(part).then_some(part)));
        }
        let Some(left) = self.expansion_budget.checked_sub(seen.len()) else {
            return self.report(limits::exceeded(
                name_span,
                "expressions shared between functions",
                limits::EXPANSION,
            ));
        };
        self.expansion_budget = left;
        if let Some(free) = used.into_iter().filter(|var| !bound.contains(var)).min() {
            let free = self.module.variable(free);
            let message = format!("`{name}` uses `%{}`, which it does not bind", free.name);
            let error = Diagnostic::syntax(codes::FREE_VARIABLE, name_span, message)
                .with_note(free.span, "the variable is declared here")
                .with_help("a graph binding such as `%0` names one expression in the whole module");
            self.report(error);
        }
    }

    /// data-type := name generics? (`{` list(constructor) `}`)?
    pub(super) fn data_type(&mut self, start: usize) -> Result<DataTypeId> {
        let (name, name_span) = self.take(Kind::Word, "the name of a type")?;
        let id = self.module.mention_data_type(name);
        if self.module.data_types[id.index()].span.replace(name_span).is_some() {
            self.report(Diagnostic::syntax(
                codes::REDEFINED,
                name_span,
                format!("the type `{name}` is defined again"),
            ));
        }
        let scope = self.type_params.open();
        self.module.data_types[id.index()].generics = self.generics()?;
        if self.at(b'{') {
            self.list(*b"{}", |parser| parser.constructor(id))?;
        }
        self.type_params.close(scope);
        self.module.data_types[id.index()].span = Some(self.span_from(start));
        Ok(id)
    }

    /// constructor := name (`(` list(type) `)`)?
    fn constructor(&mut self, data_type: DataTypeId) -> Result<()> {
        let (name, span) = self.take(Kind::Word, "the name of a constructor")?;
        let fields = if self.at(b'(') { self.list(*b"()", Self::ty)? } else { Vec::new() };
        let id = ConstructorId::new(self.module.constructors.len());
        self.module.constructors.push(Constructor { name: name.into(), span, data_type, fields });
        self.module.data_types[data_type.index()].constructors.push(id);
        if self.constructors.insert(name.into(), id).is_some() {
            self.report(Diagnostic::syntax(
                codes::REDEFINED,
                span,
                format!("the constructor `{name}` is defined again"),
            ));
        }
        Ok(())
    }

    /// metadata := (`#[metadata]` | `METADATA:`) json
    pub(super) fn read_metadata(&mut self) {
        let Section::Unread(extra) = &mut self.section else { return };
        let extra = std::mem::take(extra);
        let (mut lexer, mut token) = (self.lexer.clone(), self.token);
        while !matches!(token.kind, Kind::Metadata | Kind::End) {
            token = lexer.next_token();
        }
        let own = match token.kind {
            Kind::Metadata => Metadata::read(self.source, token.span.end()),
            _ if extra.tables.is_empty() => {
                self.section = Section::Absent;
                return;
            }
            _ => Ok(Metadata::new()),
        };
        self.section = match own {
            Ok(own) => {
                let mut tables = Tables::default();
                self.module.metadata.absorb(own, &mut tables);
                self.module.metadata.absorb(extra, &mut tables);
                Section::Read(tables)
            }
            Err(error) => {
                self.report(error);
                Section::Damaged
            }
        };
    }
}
