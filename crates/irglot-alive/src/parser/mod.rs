//! The parser. It recovers at the next line, so that one run reports every fault of a file.

mod expression;
mod instruction;
mod names;
mod types;

use std::mem;

use irglot_syntax::{Cursor, Diagnostic, Diagnostics, Span, limits, with_stack};

use crate::ast::{Operation, Tree};
use crate::lexer::{Token, TokenKind, next_token};
use crate::{Transformation, codes};
use names::{Names, Place};

type Parsed<T> = Result<T, Diagnostic>;

/// file ::= transformation*
pub(crate) fn parse(text: &str, start: usize, diagnostics: &mut Diagnostics) -> Vec<Transformation> {
    let mut parser = Parser::new(text, start, diagnostics);
    let mut transformations = Vec::new();
    while parser.token.kind != TokenKind::End {
        transformations.push(Transformation { tree: parser.transformation() });
    }
    transformations
}

struct Parser<'s, 'd> {
    cursor: Cursor<'s>,
    /// The next token, which is never a comment.
    token: Token<'s>,
    previous: Span,
    depth: usize,
    diagnostics: &'d mut Diagnostics,
    tree: Tree,
    /// The height of each expression of `tree`. A long sum is as deep as it is long.
    heights: Vec<usize>,
    names: Names<'s>,
    place: Place,
}

impl<'s, 'd> Parser<'s, 'd> {
    fn new(text: &'s str, start: usize, diagnostics: &'d mut Diagnostics) -> Self {
        let mut parser = Self {
            cursor: Cursor::new(text),
            token: Token { kind: TokenKind::End, text: "", span: Span::at(0), starts_line: true },
            previous: Span::at(0),
            depth: 0,
            diagnostics,
            tree: Tree::default(),
            heights: Vec::new(),
            names: Names::default(),
            place: Place::Source,
        };
        parser.cursor.seek(start);
        parser.bump();
        parser
    }

    /// transformation ::= name? ('Pre:' expression)? statement+ '=>' statement+
    fn transformation(&mut self) -> Tree {
        let first = self.token;
        let mut line = self.cursor;
        line.seek(first.span.start());
        line.skip_line();
        self.tree.heading = line.span_from(first.span.start());
        if first.kind == TokenKind::Name {
            self.tree.name = Some(self.bump().text["Name:".len()..].trim().into());
        }
        if self.token.kind == TokenKind::Pre {
            self.place = Place::Precondition;
            self.recovering(Self::precondition);
        }
        self.side(Place::Source);
        self.resolve_precondition();
        if self.at("=>") {
            self.tree.arrow = self.bump().span;
            self.side(Place::Target);
        } else if self.tree.fault.is_none() {
            self.report(self.expected("`=>`"));
        }
        while self.at("=>") {
            let error =
                Diagnostic::syntax(codes::SYNTAX, self.token.span, "a second `=>` in one transformation");
            self.report(error.with_help("start each transformation with a `Name:` line"));
            while !matches!(self.token.kind, TokenKind::Name | TokenKind::Pre | TokenKind::End) {
                self.bump();
            }
        }
        self.copy_the_rest();
        self.tree.span = first.span.to(self.previous);
        self.heights.clear();
        self.names = Names::default();
        self.tree.values.shrink_to_fit();
        self.tree.expressions.shrink_to_fit();
        mem::take(&mut self.tree)
    }

    fn side(&mut self, place: Place) {
        self.place = place;
        while !matches!(self.token.kind, TokenKind::Name | TokenKind::Pre | TokenKind::End) && !self.at("=>")
        {
            self.recovering(Self::statement);
        }
        let side = if place == Place::Source { &self.tree.source } else { &self.tree.target };
        let is_empty =
            self.tree.instructions(side).all(|(_, it)| matches!(it.operation, Operation::Label(_)));
        if is_empty && self.tree.fault.is_none() {
            self.report(self.expected("an instruction"));
        }
    }

    /// Runs `parse`. If it fails, reports that and moves to the next line.
    fn recovering(&mut self, parse: fn(&mut Self) -> Parsed<()>) {
        let start = self.token.span;
        let place = self.place;
        let Err(error) = parse(self) else { return };
        self.report(error);
        self.place = place;
        if self.token.span == start {
            self.bump();
        }
        while !self.token.starts_line && !self.at("=>") && self.token.kind != TokenKind::End {
            self.bump();
        }
    }

    fn report(&mut self, error: Diagnostic) {
        self.tree.fault.get_or_insert_with(|| error.clone());
        self.diagnostics.push(error);
    }

    fn bump(&mut self) -> Token<'s> {
        let mut next = next_token(&mut self.cursor);
        while next.kind == TokenKind::Comment {
            next = next_token(&mut self.cursor);
        }
        self.previous = self.token.span;
        mem::replace(&mut self.token, next)
    }

    fn at(&self, text: &str) -> bool {
        self.token.text == text
    }

    /// Whether the next token is a word with a `(` right behind it.
    fn at_call(&self) -> bool {
        self.token.kind == TokenKind::Word && self.cursor.peek() == b'('
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.bump();
        }
        found
    }

    /// Reads the next token if `recognize` knows it.
    fn eat_keyword<T>(&mut self, recognize: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let keyword = recognize(self.token.text)?;
        self.bump();
        Some(keyword)
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.token.kind {
            TokenKind::End => "the end of the input".to_owned(),
            TokenKind::Name => "`Name:`".to_owned(),
            _ => format!("`{}`", self.token.text.escape_debug()),
        };
        let error =
            Diagnostic::syntax(codes::SYNTAX, self.token.span, format!("expected {what}, found {found}"));
        if self.at("/") && self.cursor.peek() == b'/' {
            error.with_help("comments start with `;`")
        } else {
            error
        }
    }

    /// list ::= (item (',' item)*)? close
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if close == ")" && self.eat(close) {
            return Ok(items);
        }
        loop {
            items.push(item(self)?);
            if self.eat(close) {
                return Ok(items);
            }
            if !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::NESTING {
            return Err(limits::too_deep(self.token.span));
        }
        self.depth += 1;
        let parsed = with_stack(|| parse(self));
        self.depth -= 1;
        parsed
    }
}
