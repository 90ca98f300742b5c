//! The functions, computations, modules and data types that a part defines.

use irglot::ir::{Op, OpId, Region};
use irglot::naming::{Definition, Namespace, Word};
use irglot::{Span, Token, TokenKind};

use crate::file::Part;
use crate::mentions::Mention;

pub struct Symbol {
    pub name: String,
    /// The op that defines it. A constructor has that of its type.
    pub op: OpId,
    pub is_constructor: bool,
    /// Its name in that op, unless nothing can refer to it.
    pub written: Option<Mention>,
    op_start: usize,
}

impl Symbol {
    /// Its name, or else the start of its op.
    pub fn span(&self) -> Span {
        self.written.map_or(Span::at(self.op_start), |written| written.span)
    }
}

/// The symbols, in the order of their [spans](Symbol::span).
pub fn defined_in(part: &Part) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for op in part.document.ir().walk() {
        let symbol = |name: &str, written, is_constructor| Symbol {
            name: name.to_owned(),
            op: op.id(),
            is_constructor,
            written,
            op_start: op.span().start(),
        };
        if let Some(name) = op.symbol_name().filter(|name| !name.trim().is_empty()) {
            symbols.push(symbol(name, written_name(part, op, name), false));
        } else if let Some(guess) = guessed_name(part, op) {
            symbols.push(symbol(part.slice(guess.name), Some(guess), false));
        }
        if is_data_type(part, op) {
            let all = constructors(part, op).into_iter();
            symbols.extend(all.map(|written| symbol(part.slice(written.name), Some(written), true)));
        }
    }
    symbols.sort_by_key(Symbol::span);
    symbols
}

fn is_data_type(part: &Part, op: Op<'_>) -> bool {
    part.naming().definition(op) == Definition::DataType
}

/// The tokens of an op before and after its regions.
fn own_tokens(part: &Part, op: Op<'_>) -> impl Iterator<Item = Token> {
    let regions = op.regions().map(Region::span).filter(|span| !span.is_empty()).reduce(Span::to);
    let regions = regions.unwrap_or(Span::at(op.span().end()));
    let before = Span::new(op.span().start(), regions.start());
    let after = Span::new(regions.end(), op.span().end());
    let tokens = [before, after].into_iter().flat_map(|span| part.tokens(span));
    tokens.filter(|token| token.kind != TokenKind::Comment)
}

fn written_name(part: &Part, op: Op<'_>, name: &str) -> Option<Mention> {
    let namespace = if is_data_type(part, op) { Namespace::Data } else { Namespace::Symbol };
    let mut previous = ["", ""];
    own_tokens(part, op).find_map(|token| {
        let mention = Mention::of(namespace, token, part.text());
        let may_define = part.naming().may_define(Word::new(part.text(), token), previous);
        previous = [previous[1], part.slice(token.span)];
        (may_define && part.slice(mention.name) == name).then_some(mention)
    })
}

/// An opaque op, or one with an error, is taken to define the symbol that follows its name, if it
/// has a body or stands where definitions do.
fn guessed_name(part: &Part, op: Op<'_>) -> Option<Mention> {
    if !op.is_opaque() || !op.results().is_empty() {
        return None;
    }
    let is_among_definitions =
        op.parent().is_none_or(|parent| part.naming().definition(parent) == Definition::Module);
    let may_define = is_among_definitions || op.regions().len() > 0;
    // As in `toy.func private @f`.
    let first_words = own_tokens(part, op).take(if may_define { 4 } else { 0 });
    let mut mentions = first_words.map(|token| Mention::of(Namespace::Symbol, token, part.text()));
    mentions.find(|mention| part.slice(mention.span).starts_with('@') && !mention.name.is_empty())
}

/// `type` name params? `{` (constructor (`(` types `)`)? `,`)* `}`
fn constructors(part: &Part, data_type: Op<'_>) -> Vec<Mention> {
    let (mut found, mut depth, mut previous) = (Vec::new(), 0, "");
    for token in own_tokens(part, data_type).skip_while(|token| part.slice(token.span) != "{") {
        let word = part.slice(token.span);
        match word {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth -= 1,
            _ if depth == 1 && token.kind == TokenKind::Name && matches!(previous, "{" | ",") => {
                found.push(Mention::of(Namespace::Data, token, part.text()));
            }
            _ => {}
        }
        previous = word;
    }
    found
}
