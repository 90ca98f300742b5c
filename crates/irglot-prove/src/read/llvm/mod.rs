//! LLVM IR, as far as proofs need it, and the dialect of it that alive-tv prints.
//!
//! A first pass only notes where things are. Each function is then read alone, with what it refers to, so that
//! something beyond the prover costs no more than the functions that use it.

mod attributes;
mod call;
mod constants;
mod function;
mod instruction;
mod lexer;
mod types;

use std::cell::Cell;
use std::ops::Range;

use foldhash::HashMap;
use irglot_syntax::{Diagnostic, Diagnostics, Span, limits};

use super::Defined;
use crate::codes;
use crate::program::{BlockId, Builder, Read, Type, ValueId};
use lexer::{Kind, Tokens};
pub(crate) use types::spell;

/// What stands outside of the functions, each as the tokens behind its keyword or its `=`.
#[derive(Default)]
struct Module<'s> {
    /// With whether it has a body.
    functions: HashMap<&'s str, (Tokens<'s>, bool)>,
    types: HashMap<&'s str, Tokens<'s>>,
    attribute_groups: HashMap<&'s str, Tokens<'s>>,
    metadata: HashMap<&'s str, Tokens<'s>>,
    layout: &'s str,
    /// Whether Alive2 has printed it.
    is_printout: bool,
    /// How many more bytes may be read by way of names, which can make a short text stand for a huge one.
    rereading: Cell<usize>,
}

/// Reads one function.
struct Parser<'s, 'm> {
    module: &'m Module<'s>,
    tokens: Tokens<'s>,
    builder: Builder,
    depth: usize,
    /// With whether its definition has been seen.
    values: HashMap<Box<str>, (ValueId, bool)>,
    /// How many names have been read as operands.
    uses: usize,
    /// With its first mention, until its label has been seen.
    blocks: HashMap<Box<str>, (BlockId, Option<Span>)>,
    /// The name of the next value or block that has none.
    next_number: u64,
}

/// The functions of a file.
pub(crate) struct Functions {
    pub defined: Vec<Defined>,
    /// The functions that have `=>` in front of them, and are the target of the one before.
    pub after_arrows: Vec<usize>,
}

/// Whether some line starts as a function's definition does.
pub(crate) fn is_llvm(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("define ") && line.contains('@'))
}

pub(crate) fn read(text: &str, diagnostics: &mut Diagnostics) -> Functions {
    let mut functions = Functions { defined: Vec::new(), after_arrows: Vec::new() };
    for section in super::transcript::sections(text) {
        read_section(text, section, &mut functions, diagnostics);
    }
    functions
}

/// module ::= (definition | declaration | '=>' | other)*
fn read_section(text: &str, section: Range<usize>, functions: &mut Functions, diagnostics: &mut Diagnostics) {
    let mut tokens = Tokens::new(&text[..section.end], section.start);
    let (mut module, mut definitions, mut fault) = (Module::default(), Vec::new(), None);
    let mut arrows = Vec::new();
    module.rereading.set(section.len().saturating_mul(limits::PROOF_NESTING) + (1 << 20));
    while tokens.next.kind != Kind::End && !diagnostics.is_full() {
        if !definitions.is_empty() && tokens.eat("=>") {
            module.is_printout = true;
            arrows.push((definitions.len(), tokens.previous));
        } else if let Err(error) = module.note(&mut tokens, &mut definitions) {
            diagnostics.push(error.clone());
            fault.get_or_insert(error);
            tokens.skip_statement();
        }
    }
    for (target, arrow) in arrows {
        if target < definitions.len() {
            functions.after_arrows.push(functions.defined.len() + target);
        } else {
            diagnostics.push(Diagnostic::syntax(codes::SYNTAX, arrow, "expected a function after `=>`"));
        }
    }
    for (name, span, tokens) in definitions {
        let mut parser = Parser {
            module: &module,
            tokens,
            builder: Builder::new(span, spell),
            depth: 0,
            values: HashMap::default(),
            uses: 0,
            blocks: HashMap::default(),
            next_number: 0,
        };
        parser.tokens.bump();
        let body = parser.definition();
        if let Err(error) = &body
            && error.code() == codes::SYNTAX
        {
            diagnostics.push(error.clone());
        }
        // What was left unread could be an attribute of any function.
        functions.defined.push(Defined { name: name.into(), span, body: fault.clone().map_or(body, Err) });
    }
}

impl<'s> Module<'s> {
    /// Notes where one thing at the top level is, and moves past it.
    fn note(
        &mut self,
        tokens: &mut Tokens<'s>,
        definitions: &mut Vec<(&'s str, Span, Tokens<'s>)>,
    ) -> Read<()> {
        let (first, mut rest) = (tokens.next, *tokens);
        rest.bump();
        match (first.kind, first.text) {
            (_, "define" | "declare") => {
                let (header, has_body) = (rest, first.text == "define");
                while !matches!(rest.next.kind, Kind::Global | Kind::End)
                    && !rest.at("define")
                    && !rest.at("declare")
                {
                    rest.bump();
                }
                let name = rest.expect_kind(Kind::Global, "a function's name")?.name();
                self.functions.insert(name, (header, has_body));
                if has_body {
                    skip_body(&mut rest);
                    definitions.push((name, tokens.line(), tokens.until(rest.next.span.end())));
                    *tokens = rest;
                    return Ok(());
                }
            }
            (_, "attributes") => {
                let name = rest.expect_kind(Kind::Hash, "a group such as `#0`")?.text;
                rest.expect("=")?;
                self.attribute_groups.insert(name, rest);
            }
            (_, "target") if rest.eat("datalayout") => {
                rest.expect("=")?;
                self.layout = rest.expect_kind(Kind::String, "a string")?.name();
            }
            (Kind::Local, _) => {
                rest.expect("=").and_then(|()| rest.expect("type"))?;
                self.types.insert(first.name(), rest);
            }
            (Kind::Metadata, name) => {
                rest.expect("=")?;
                self.metadata.insert(name, rest);
            }
            (Kind::Global, _) | (_, "target" | "source_filename" | "module" | "uselistorder" | "^") => {}
            (Kind::Word, comdat) if comdat.starts_with('$') => {}
            _ => return Err(tokens.expected("`define`, `declare` or another part of a module")),
        }
        tokens.skip_statement();
        Ok(())
    }

    fn is_big_endian(&self) -> bool {
        self.layout.split('-').any(|part| part == "E")
    }

    fn has_usual_pointers(&self) -> bool {
        let size =
            self.layout.split('-').find_map(|part| part.strip_prefix("p:").or(part.strip_prefix("p0:")));
        size.is_none_or(|size| size.starts_with("64:"))
    }
}

/// Moves past the closing brace, or to the next function if that is missing.
fn skip_body(tokens: &mut Tokens) {
    let (mut parentheses, mut braces) = (0isize, 0isize);
    while tokens.next.kind != Kind::End && !tokens.at("define") && !tokens.at("declare") {
        match tokens.bump().text {
            "(" => parentheses += 1,
            ")" => parentheses -= 1,
            "{" => braces += 1,
            "}" if braces == 1 && parentheses == 0 => return,
            "}" => braces -= 1,
            _ => {}
        }
    }
}

impl<'s> Parser<'s, '_> {
    /// Runs `parse` on other tokens, such as those of a named type.
    fn elsewhere<T>(&mut self, tokens: Tokens<'s>, parse: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.module.rereading.get() == 0 {
            return Err(self.beyond("files that repeat their types and attributes this much"));
        }
        let here = std::mem::replace(&mut self.tokens, tokens);
        let parsed = self.nested(parse);
        let length = self.tokens.next.span.end().saturating_sub(tokens.next.span.start());
        self.tokens = here;
        let left = &self.module.rereading;
        left.set(left.get().saturating_sub(length));
        parsed
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth >= limits::PROOF_NESTING {
            return Err(self.beyond(&format!("more than {} levels of nesting", limits::PROOF_NESTING)));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// list ::= (item (',' item)*)? close
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !self.tokens.eat(close) {
            if !items.is_empty() && !self.tokens.eat(",") {
                return Err(self.tokens.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// For valid text that the prover has no meaning for.
    fn beyond(&self, what: &str) -> Diagnostic {
        codes::unsupported(self.builder.span, format!("irglot does not model {what}"))
    }

    fn number<T: std::str::FromStr>(&mut self) -> Read<T> {
        self.tokens.eat_word(|word| word.parse().ok()).ok_or_else(|| self.tokens.expected("a number"))
    }

    /// typed-value ::= type value
    fn typed_value(&mut self) -> Read<ValueId> {
        let ty = self.ty()?;
        self.value(&ty)
    }

    /// The same, but the type may be left out where it is `like`.
    fn value_like(&mut self, like: &Type) -> Read<ValueId> {
        if self.at_type() { self.typed_value() } else { self.value(like) }
    }
}
