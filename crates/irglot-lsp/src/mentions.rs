//! Finds names by their tokens, and so also where the IR has none: in an op with an error, in an
//! attribute, or in a precondition.

use irglot::naming::{Namespace, Word};
use irglot::{Span, Token, TokenKind};

use crate::file::{LARGE, Part, touches};

/// A name in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub namespace: Namespace,
    /// All of it, with its sigil and quotes.
    pub span: Span,
    /// The name alone.
    pub name: Span,
    /// Where its path starts, if it is a later step of one such as `@outer::@inner`.
    pub path_start: Option<usize>,
}

pub const SIGILS: [char; 5] = ['%', '@', '^', '#', '!'];

impl Mention {
    /// The name that a word or a string gives. A string takes in an `@` before it.
    pub fn of(namespace: Namespace, token: Token, text: &str) -> Self {
        let (start, end) = (token.span.start(), token.span.end());
        let (span, name) = match token.kind {
            TokenKind::String => {
                let has_sigil = text[..start].ends_with('@');
                (Span::new(start - usize::from(has_sigil), end), Span::new(start + 1, end - 1))
            }
            _ => (token.span, Span::new(start + usize::from(text[start..].starts_with(SIGILS)), end)),
        };
        Self { namespace, span, name, path_start: None }
    }
}

/// The names in `span`, which does not start inside an op's own text.
pub fn within(part: &Part, span: Span) -> impl Iterator<Item = Mention> {
    let (text, mut reader, mut path_start) = (part.text(), part.naming().reader(), span.start());
    // Tokens alone do not tell the name that a symbol is defined with, as in `sym_name = "f"`.
    let symbols = part.symbols();
    let first = symbols.partition_point(|symbol| symbol.span().end() <= span.start());
    let mut definitions = symbols[first..].iter().filter_map(|symbol| symbol.written).peekable();
    part.tokens(span).filter(|token| token.kind != TokenKind::Comment).filter_map(move |token| {
        let mut mention = reader(Word::new(text, token)).map(|namespace| Mention::of(namespace, token, text));
        if let Some(symbol) = mention.as_mut().filter(|found| found.namespace == Namespace::Symbol) {
            if text[..symbol.span.start()].trim_end().ends_with("::") {
                symbol.path_start = Some(path_start);
            } else {
                path_start = symbol.span.start();
            }
        }
        while definitions.next_if(|defined| defined.span.end() < token.span.end()).is_some() {}
        definitions.next_if(|defined| defined.span.end() == token.span.end()).or(mention)
    })
}

/// Whether an alias is defined here.
pub fn is_assigned(part: &Part, mention: &Mention) -> bool {
    part.text()[mention.span.end()..].trim_start().starts_with('=')
}

/// The name under a cursor.
pub fn at(part: &Part, offset: usize) -> Option<Mention> {
    // No comment or string reaches over either end of an op.
    let ends = part.document.ir().walk().flat_map(|op| [op.span().start(), op.span().end()]);
    let mut start = ends.filter(|&end| end < offset).max().unwrap_or(0);
    if offset - start > LARGE {
        start = part.document.source().line_at(offset).start();
    }
    let from_there = within(part, Span::new(start, part.text().len()));
    let before = from_there.take_while(|mention| mention.span.start() <= offset);
    before.last().filter(|mention| touches(mention.span, offset))
}

/// Every mention in `scope` with the name and the namespace of `like`.
pub fn alike(part: &Part, like: Mention, scope: Span) -> Vec<Mention> {
    let name = part.slice(like.name);
    let mut stretches = vec![scope];
    if scope.len() > LARGE {
        // In a dump, where no comment or attribute spans lines, most lines need no look.
        let hits = memchr::memmem::find_iter(part.slice(scope).as_bytes(), name);
        stretches = hits.map(|at| part.document.source().line_at(scope.start() + at)).collect();
        stretches.dedup();
    }
    let all = stretches.into_iter().flat_map(|stretch| within(part, stretch));
    all.filter(|mention| mention.namespace == like.namespace && part.slice(mention.name) == name).collect()
}
