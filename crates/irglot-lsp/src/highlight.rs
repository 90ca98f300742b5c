//! Semantic tokens.

use std::collections::HashMap;

use gen_lsp_types::{Position, Range, SemanticToken, SemanticTokens};
use irglot::naming::Namespace;
use irglot::{Span, Token, TokenKind};

use crate::client::Client;
use crate::file::{File, LARGE, Part};
use crate::mentions;

/// The legend, in the order of [`Class`].
pub const TYPES: [&str; 10] = [
    "comment",
    "string",
    "number",
    "variable",
    "function",
    "type",
    "macro",
    "namespace",
    "keyword",
    "property",
];

#[derive(Clone, Copy)]
enum Class {
    Comment,
    String,
    Number,
    Value,
    Symbol,
    Type,
    Attribute,
    /// The protocol has no class for labels, and editors colour only those that it has.
    Block,
    Keyword,
    Key,
}

/// The classes that the IR and the names know better than a token does, by where the token ends.
fn known_classes(part: &Part, span: Span) -> HashMap<usize, Class> {
    let mut known = HashMap::new();
    let ops = part.document.ir().walk();
    for op in ops.filter(|op| op.span().start() < span.end() && op.span().end() > span.start()) {
        known.insert(op.name_span().end(), Class::Keyword);
        let values = op.results().map(|value| value.span()).chain(op.operand_spans().iter().copied());
        let names = values.filter(|&name| !part.slice(name).contains(['(', ' ']));
        known.extend(names.map(|name| (name.end(), Class::Value)));
    }
    let symbols = mentions::within(part, span).filter(|mention| mention.namespace == Namespace::Symbol);
    known.extend(symbols.map(|mention| (mention.span.end(), Class::Symbol)));
    known
}

fn class(part: &Part, token: Token, known: Option<Class>) -> Option<Class> {
    let (word, after) = (part.slice(token.span), &part.text()[token.span.end()..]);
    let is_key = || after.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with(['=', '>']));
    match (token.kind, word.as_bytes()[0]) {
        (TokenKind::Comment, _) => Some(Class::Comment),
        (TokenKind::Number, _) => Some(Class::Number),
        (TokenKind::String | TokenKind::Unclosed, _) => known.or(Some(Class::String)),
        (TokenKind::Name, b'^') => Some(Class::Block),
        (TokenKind::Name, b'#') => Some(Class::Attribute),
        (TokenKind::Name, b'!') => Some(Class::Type),
        (TokenKind::Name, b'@') => Some(Class::Symbol),
        (TokenKind::Name, b'%') if !matches!(known, Some(Class::Symbol)) => Some(Class::Value),
        (TokenKind::Name, _) if part.naming().keywords().contains(&word) => Some(Class::Keyword),
        (TokenKind::Name, _) if known.is_some() => known,
        (TokenKind::Name, _) if is_key() => Some(Class::Key),
        (TokenKind::Name, _) if part.naming().is_type(word) => Some(Class::Type),
        _ => None,
    }
}

/// The tokens of the whole file. A dump has millions, which would stall the editor: one that can ask
/// for the lines that it shows gets none, and any other those of the start.
pub fn full(file: &File, client: Client) -> Option<SemanticTokens> {
    (!file.is_large() || !client.asks_for_token_ranges).then(|| tokens(file, Span::new(0, LARGE)))
}

pub fn range(file: &File, range: Range) -> SemanticTokens {
    let lines = Range::new(Position::new(range.start.line, 0), Position::new(range.end.line, u32::MAX));
    let lines = file.text.span(lines);
    tokens(file, Span::new(lines.start(), lines.end().min(lines.start() + LARGE)))
}

/// The tokens in a span of the editor's text.
fn tokens(file: &File, wanted: Span) -> SemanticTokens {
    let (mut data, mut last) = (Vec::new(), Position::default());
    for part in file.parts() {
        let start = part.offset_of(wanted.start());
        let span = Span::new(start, part.offset_of(wanted.end()));
        if span.is_empty() {
            continue;
        }
        let known = known_classes(part, span);
        // A block comment may have started above, which only a small file can afford to find out.
        let from = if file.is_large() { start } else { 0 };
        let tokens = part.tokens(Span::new(from, span.end()));
        for token in tokens.filter(|token| token.span.end() > start) {
            let Some(class) = class(part, token, known.get(&token.span.end()).copied()) else { continue };
            for piece in lines_of(part, token.span) {
                let Range { start, end } = file.range(part, piece);
                data.push(SemanticToken {
                    delta_line: start.line - last.line,
                    delta_start: start.character - if start.line == last.line { last.character } else { 0 },
                    length: end.character.saturating_sub(start.character),
                    token_type: class as u32,
                    token_modifiers_bitset: 0,
                });
                last = start;
            }
        }
    }
    SemanticTokens { result_id: None, data }
}

/// The protocol's tokens may not span lines.
fn lines_of(part: &Part, token: Span) -> impl Iterator<Item = Span> {
    let mut end = token.start();
    let lines = part.slice(token).split_inclusive('\n').map(move |line| {
        end += line.len();
        Span::new(end - line.len(), end - usize::from(line.ends_with('\n')))
    });
    lines.filter(|line| !line.is_empty())
}
