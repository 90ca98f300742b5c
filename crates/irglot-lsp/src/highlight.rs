//! Semantic tokens.

use std::collections::HashMap;

use irglot::{Language, Span, Token, TokenKind};
use serde_json::{Value, json};

use crate::file::{File, LARGE, Part};
use crate::mentions::{self, Namespace};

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

const TYPE_WORDS: [&str; 12] = [
    "tensor", "memref", "vector", "complex", "tuple", "index", "none", "pred", "Tensor", "bool", "half",
    "double",
];
const SIZED_TYPES: [&str; 11] = ["i", "si", "ui", "s", "u", "f", "bf", "c", "int", "uint", "float"];

fn is_type(word: &str) -> bool {
    let (stem, size) =
        word.split_at(word.find(|character: char| character.is_ascii_digit()).unwrap_or(word.len()));
    TYPE_WORDS.contains(&word) || (!size.is_empty() && !size.contains('.') && SIZED_TYPES.contains(&stem))
}

/// The words of a language that are not the name of an op.
fn keywords(language: Language) -> &'static [&'static str] {
    match language {
        Language::Hlo => &["HloModule", "ENTRY", "ROOT", "true", "false"],
        Language::Relay => &["def", "fn", "let", "if", "else", "match", "type", "extern", "True", "False"],
        Language::Alive => &["Name", "Pre", "nsw", "nuw", "exact", "to", "undef", "poison", "true", "false"],
        _ => &["attributes", "loc", "dense", "affine_map", "affine_set", "private", "true", "false"],
    }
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
        (TokenKind::Name, _) if keywords(part.language()).contains(&word) => Some(Class::Keyword),
        (TokenKind::Name, _) if known.is_some() => known,
        (TokenKind::Name, _) if is_key() => Some(Class::Key),
        (TokenKind::Name, _) if is_type(word) => Some(Class::Type),
        _ => None,
    }
}

/// The tokens of the whole file. A dump has millions, which would stall the editor: one that can ask
/// for the lines that it shows gets none, and any other those of the start.
pub fn full(file: &File, client: &Value) -> Option<Value> {
    let asks_for_ranges = !matches!(client["requests"]["range"], Value::Null | Value::Bool(false));
    (!file.is_large() || !asks_for_ranges).then(|| tokens(file, Span::new(0, LARGE)))
}

pub fn range(file: &File, range: &Value) -> Value {
    let (source, wanted) = (file.source(), file.span(range));
    let lines = source.line_at(wanted.start()).to(source.line_at(wanted.end()));
    tokens(file, Span::new(lines.start(), lines.end().min(lines.start() + LARGE)))
}

fn tokens(file: &File, wanted: Span) -> Value {
    let (mut data, mut last) = (Vec::new(), (0, 0));
    let wanted = file.source().saved_span(wanted);
    for part in file.parts() {
        let start = part.offset_of(wanted.start());
        let span = Span::new(start, part.offset_of(wanted.end()));
        if span.is_empty() {
            continue;
        }
        let known = known_classes(part, span);
        // A block comment may have started above, which only a small file can afford to find out.
        let from = if file.is_large() { start } else { 0 };
        let tokens = part.language().tokens(part.text(), Span::new(from, span.end()));
        for token in tokens.filter(|token| token.span.end() > start) {
            let Some(class) = class(part, token, known.get(&token.span.end()).copied()) else { continue };
            for piece in lines_of(part, token.span) {
                let saved = part.in_file(piece);
                let (line, column) = file.text.place(saved.start());
                let step = if line == last.0 { column - last.1 } else { column };
                data.extend([
                    line - last.0,
                    step,
                    file.text.width(file.text.slice(saved)),
                    class as usize,
                    0,
                ]);
                last = (line, column);
            }
        }
    }
    json!({"data": data})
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
