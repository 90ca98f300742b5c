//! Reads Relay text into a [`Module`].
//!
//! After an error the parser resumes at the next binding or definition, and leaves an
//! [`ExprKind::Error`] in the gap.

mod attributes;
mod bindings;
mod definitions;
mod elided;
mod expressions;
mod literals;
mod prelude;
mod releases;
mod scopes;
mod types;

use std::sync::Arc;

use foldhash::HashMap;
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span, limits, with_stack};
use scopes::{Numbered, Scopes};

use crate::codes;
use crate::lexer::{Kind, Lexer, Token};
use crate::metadata::{Metadata, Tables};
use crate::tree::{AttrsId, ConstructorId, ExprId, ExprKind, Module, NodeId, TypeId, TypeParamId, VarId};

/// Reads a list of definitions, or else one expression.
pub fn parse(source: &Arc<Source>, diagnostics: &mut Diagnostics) -> Module {
    parse_new(source, None, diagnostics)
}

/// Reads a list of definitions.
pub fn parse_module(source: &Arc<Source>, diagnostics: &mut Diagnostics) -> Module {
    parse_new(source, Some(Contents::Definitions), diagnostics)
}

/// Reads one expression, which [`Module::expression`] then gives.
pub fn parse_expression(source: &Arc<Source>, diagnostics: &mut Diagnostics) -> Module {
    parse_new(source, Some(Contents::Expression), diagnostics)
}

/// Adds the definitions in `source` to `module`, whose functions and types they may use.
///
/// Under each key, the entries of `metadata` follow those of the text's own section.
/// The module's inferred types are dropped.
pub fn parse_into(
    module: &mut Module,
    source: &Arc<Source>,
    metadata: Metadata,
    diagnostics: &mut Diagnostics,
) {
    Parser::new(module, source, metadata, diagnostics).file(Some(Contents::Definitions));
}

fn parse_new(source: &Arc<Source>, contents: Option<Contents>, diagnostics: &mut Diagnostics) -> Module {
    let mut module = Module::new();
    Parser::new(&mut module, source, Metadata::new(), diagnostics).file(contents);
    module
}

#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Definitions,
    Expression,
}

type Result<T> = std::result::Result<T, Diagnostic>;

/// The metadata stands at the end of the text, and is read when the first `meta[…]` needs it.
enum Section {
    Unread(Metadata),
    Read(Tables),
    /// There is none, so each `meta[…]` is elided.
    Absent,
    Damaged,
}

struct Parser<'s> {
    module: &'s mut Module,
    source: &'s Arc<Source>,
    diagnostics: &'s mut Diagnostics,
    lexer: Lexer<'s>,
    /// The next token to parse. The lexer is just past it.
    token: Token,
    previous_end: usize,
    /// The brackets that are open before `token`.
    open_brackets: usize,
    nesting: usize,
    variables: Scopes<'s, VarId>,
    free_variables: HashMap<&'s str, VarId>,
    type_params: Scopes<'s, TypeParamId>,
    graph: Numbered,
    constructors: HashMap<Box<str>, ConstructorId>,
    section: Section,
    meta_attrs: HashMap<NodeId, AttrsId>,
    /// Models repeat a few attribute lists and tensor types many times, so each spelling is parsed once.
    spelled_attrs: HashMap<(&'s str, usize, &'s [u8]), AttrsId>,
    spelled_types: HashMap<&'s [u8], TypeId>,
    /// What is left of the work that sharing may cause beyond the size of the text.
    expansion_budget: usize,
    /// The first expression of the definition being read.
    definition_start: ExprId,
    /// Whether that definition uses something that may bring in a variable from outside.
    may_have_free_variables: bool,
}

impl<'s> Parser<'s> {
    fn new(
        module: &'s mut Module,
        source: &'s Arc<Source>,
        extra: Metadata,
        diagnostics: &'s mut Diagnostics,
    ) -> Self {
        module.begin_source(source);
        let known = module.constructors.iter().enumerate();
        let constructors =
            known.map(|(index, known)| (known.name.clone(), ConstructorId::new(index))).collect();
        let mut lexer = Lexer::new(source.text());
        Self {
            definition_start: ExprId::new(module.exprs().len()),
            module,
            source,
            diagnostics,
            token: lexer.next_token(),
            lexer,
            previous_end: 0,
            open_brackets: 0,
            nesting: 0,
            variables: Scopes::default(),
            free_variables: HashMap::default(),
            type_params: Scopes::default(),
            graph: Numbered::default(),
            constructors,
            section: Section::Unread(extra),
            meta_attrs: HashMap::default(),
            spelled_attrs: HashMap::default(),
            spelled_types: HashMap::default(),
            expansion_budget: limits::EXPANSION + source.text().len(),
            may_have_free_variables: false,
        }
    }

    /// The text of the next token.
    fn text(&self) -> &'s str {
        self.lexer.cursor.slice(self.token.span)
    }

    fn start(&self) -> usize {
        self.token.span.start()
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.previous_end)
    }

    fn bump(&mut self) -> Span {
        let Token { kind, span } = self.token;
        match kind {
            Kind::Mark(b'(' | b'[' | b'{') => self.open_brackets += 1,
            Kind::Mark(b')' | b']' | b'}') => self.open_brackets = self.open_brackets.saturating_sub(1),
            Kind::Metadata => return span,
            _ => {}
        }
        self.previous_end = span.end();
        self.token = self.lexer.next_token();
        span
    }

    /// Takes the next token as if it were `length` bytes long.
    fn bump_length(&mut self, length: usize) -> Span {
        self.token.span = Span::new(self.start(), self.start() + length);
        self.lexer.cursor.seek(self.token.span.end());
        self.bump()
    }

    /// The text from the next token up to the first `end`, if that is near.
    fn spelling_until(&self, end: u8) -> Option<&'s [u8]> {
        const LONGEST: usize = 512;
        let rest = &self.lexer.cursor.text().as_bytes()[self.start()..];
        Some(&rest[..memchr::memchr(end, &rest[..rest.len().min(LONGEST)])?])
    }

    /// The kind of the token after the next.
    fn second(&self) -> Kind {
        self.lexer.clone().next_token().kind
    }

    fn at(&self, mark: u8) -> bool {
        self.token.kind == Kind::Mark(mark)
    }

    fn at_word(&self, word: &str) -> bool {
        self.token.kind == Kind::Word && self.text() == word
    }

    fn at_end(&self) -> bool {
        matches!(self.token.kind, Kind::End | Kind::Metadata)
    }

    fn eat(&mut self, mark: u8) -> bool {
        let found = self.at(mark);
        if found {
            self.bump();
        }
        found
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.bump();
        }
        found
    }

    fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{}`", mark as char))) }
    }

    /// The text and span of the next token, which must be of this kind.
    fn take(&mut self, kind: Kind, what: &str) -> Result<(&'s str, Span)> {
        if self.token.kind == kind { Ok((self.text(), self.bump())) } else { Err(self.expected(what)) }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = match (self.token.kind, self.text().chars().next()) {
            (Kind::End, _) => "the end of the text".to_owned(),
            (Kind::Invalid, Some('"')) => "a string that is never closed".to_owned(),
            (Kind::String, _) => "a string".to_owned(),
            (_, Some(control)) if control.is_control() => format!("the character {control:?}"),
            _ => format!("`{}`", self.text()),
        };
        let error =
            Diagnostic::syntax(codes::SYNTAX, self.token.span, format!("expected {what}, found {found}"));
        match self.token.kind {
            Kind::Number if self.text().starts_with('-') => {
                error.with_help("to subtract, put a space after the `-`")
            }
            Kind::Mark(b'.') => error.with_help("to take a field of this value, put it in parentheses first"),
            _ => error,
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports an error that does not disturb the parse, and gives an expression to stand in.
    fn poisoned(&mut self, diagnostic: Diagnostic) -> ExprId {
        let span = diagnostic.span();
        self.report(diagnostic);
        self.module.add_spanned(ExprKind::Error, span)
    }

    /// Adds an expression that started at `start` and has just ended.
    fn add(&mut self, kind: ExprKind, start: usize) -> ExprId {
        self.add_spanned(kind, self.span_from(start))
    }

    fn add_spanned(&mut self, kind: ExprKind, span: Span) -> ExprId {
        let expr = self.module.add_spanned(kind, span);
        if self.module.block_depth(expr) > limits::NESTING {
            self.poisoned(limits::too_deep(span))
        } else {
            expr
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= limits::NESTING {
            return Err(limits::too_deep(self.token.span));
        }
        self.nesting += 1;
        let parsed = with_stack(|| parse(self));
        self.nesting -= 1;
        parsed
    }

    /// list(item) := open (item (`,` (item `,`?)*)?)? close
    ///
    /// Only the first comma is required, as in TVM.
    fn list<T>(
        &mut self,
        [open, close]: [u8; 2],
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            self.separator(close, items.len())?;
        }
        Ok(items)
    }

    /// The comma after item number `count` of a list.
    fn separator(&mut self, close: u8, count: usize) -> Result<()> {
        let may_start_item = !matches!(self.token.kind, Kind::Mark(b';' | b')' | b']' | b'}') | Kind::End);
        if self.eat(b',') || self.at(close) || (count > 1 && may_start_item) {
            return Ok(());
        }
        Err(self.expected(&format!("`,` or `{}`", close as char)))
    }
}
