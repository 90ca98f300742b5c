//! Semantic tokens.

use std::collections::HashSet;

use irglot::{Span, Token, TokenKind};
use serde_json::{Value, json};

use crate::file::{File, Part};

/// The legend, in the order of [`Class`].
pub const TYPES: [&str; 9] =
    ["comment", "string", "number", "variable", "function", "type", "macro", "label", "keyword"];

#[derive(Clone, Copy)]
enum Class {
    Comment,
    String,
    Number,
    Value,
    Symbol,
    Type,
    Attribute,
    Block,
    Op,
}

/// A whole dump has millions of tokens, which would stall the editor; it asks for ranges instead.
const LONGEST_WHOLE: usize = 1 << 20;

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

/// Where the IR says that ops and values are named, which tokens alone cannot.
struct Known {
    ops: HashSet<usize>,
    values: HashSet<usize>,
}

impl Known {
    fn within(part: &Part, span: Span) -> Self {
        let mut known = Self { ops: HashSet::new(), values: HashSet::new() };
        for op in part
            .document
            .ir()
            .walk()
            .filter(|op| op.span().start() < span.end() && op.span().end() > span.start())
        {
            known.ops.extend(Some(op.name_span()).filter(|name| !name.is_empty()).map(Span::start));
            let values = op.results().map(|value| value.span()).chain(op.operand_spans().iter().copied());
            known.values.extend(values.filter(|name| !name.is_empty()).map(Span::start));
        }
        known
    }

    fn class(&self, token: Token, word: &str) -> Option<Class> {
        Some(match (token.kind, word.as_bytes()[0]) {
            (TokenKind::Comment, _) => Class::Comment,
            (TokenKind::Number, _) => Class::Number,
            (TokenKind::Name, b'%') => Class::Value,
            (TokenKind::Name, b'@') => Class::Symbol,
            (TokenKind::Name, b'^') => Class::Block,
            (TokenKind::Name, b'#') => Class::Attribute,
            (TokenKind::Name | TokenKind::String, _) if self.ops.contains(&token.span.start()) => Class::Op,
            (TokenKind::String | TokenKind::OpenString, _) => Class::String,
            (TokenKind::Name, _) if self.values.contains(&token.span.start()) => Class::Value,
            (TokenKind::Name, first) if first == b'!' || is_type(word) => Class::Type,
            _ => return None,
        })
    }
}

/// The tokens in `range`, or without one in the whole file.
pub fn tokens(file: &File, range: &Value) -> Value {
    let text = &file.text;
    let wanted =
        if range.is_null() { Span::new(0, text.as_str().len().min(LONGEST_WHOLE)) } else { text.span(range) };
    let (from, to) = (text.line_at(wanted.start()).start(), text.line_at(wanted.end()).end());
    let (mut data, mut last) = (Vec::new(), (0, 0));
    for part in file.parts().iter().filter(|part| part.span.start() < to && part.span.end() > from) {
        let span =
            Span::new(from.saturating_sub(part.span.start()), to.min(part.span.end()) - part.span.start());
        let known = Known::within(part, span);
        for token in part.document.language().tokens(part.text(), span) {
            let word = &part.text()[token.span.range()];
            let Some(class) = known.class(token, word) else { continue };
            // A token may not span lines.
            let mut at = part.in_file(token.span).start();
            for piece in word.split_inclusive('\n') {
                let (line, column) = text.place(at);
                let step = if line == last.0 { column - last.1 } else { column };
                data.extend([line - last.0, step, text.width(piece.trim_end()), class as usize, 0]);
                (last, at) = ((line, column), at + piece.len());
            }
        }
    }
    json!({"data": data})
}
