//! What the name at a place stands for, and where else it is written.

use irglot::ir::{Block, Op, Region, Value};
use irglot::{Document, Language, Span, TokenKind};

use crate::file::Part;

/// A thing with a name.
pub struct Named<'d> {
    /// The name under the cursor.
    pub span: Span,
    pub definition: Option<Span>,
    kind: Kind<'d>,
}

enum Kind<'d> {
    /// The value under the cursor, and all that share its name.
    Value(Value<'d>, Vec<Value<'d>>),
    /// A symbol, an alias or a label, known by its text within this span.
    Token(Span),
}

fn touches(span: Span, offset: usize) -> bool {
    !span.is_empty() && (span.start()..=span.end()).contains(&offset)
}

/// HLO writes a name with or without `%`.
fn bare(name: &str) -> &str {
    name.trim_start_matches(['%', '@'])
}

pub fn defined_by(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    op.results().chain(op.regions().flat_map(Region::blocks).flat_map(Block::arguments))
}

fn value_at(document: &Document, offset: usize) -> Option<(Value<'_>, Span)> {
    let uses = |op: Op<'_>| op.operand_spans().iter().position(|&span| touches(span, offset));
    let is_name = |span: Span, value: Value<'_>| bare(document.source().slice(span)) == bare(value.name());
    document.ir().walk().find_map(|op| {
        let used = uses(op).map(|index| (op.operand(index), op.operand_spans()[index]));
        let defined =
            || defined_by(op).map(|value| (value, value.span())).find(|&(_, span)| touches(span, offset));
        used.filter(|&(value, span)| is_name(span, value)).or_else(defined)
    })
}

/// The names on the line of `offset`.
pub fn names_on_line(document: &Document, offset: usize) -> impl Iterator<Item = Span> {
    let tokens = document.language().tokens(document.source().text(), document.source().line_at(offset));
    tokens.filter(|token| token.kind == TokenKind::Name).map(|token| token.span)
}

/// Where a symbol's name is written in the op that defines it.
pub fn symbol_span(document: &Document, op: Op<'_>) -> Option<Span> {
    let (name, text) = (op.symbol_name()?, document.source().text());
    let mut tokens = document.language().tokens(text, op.span()).take(256).map(|token| token.span);
    let needs_sigil = document.language().current() != Language::Hlo;
    tokens.find(|span| {
        bare(&text[span.range()]) == name && (!needs_sigil || text[span.range()].starts_with('@'))
    })
}

impl<'d> Named<'d> {
    pub fn at(part: &'d Part, offset: usize) -> Option<Self> {
        let (document, source) = (&part.document, part.document.source());
        if let Some((value, span)) = value_at(document, offset) {
            let namesakes =
                document.ir().walk().flat_map(defined_by).filter(|other| other.span() == value.span());
            let definition = value.block().map(|_| value.span());
            return Some(Self {
                span,
                definition,
                kind: Kind::Value(value, namesakes.chain([value]).collect()),
            });
        }
        let span = names_on_line(document, offset).find(|&span| touches(span, offset))?;
        let (name, whole) = (source.slice(span), Span::new(0, source.text().len()));
        let (definition, scope) = match name.as_bytes()[0] {
            b'^' => {
                let regions = document.ir().walk().flat_map(Op::regions);
                let region = regions.filter(|region| region.span().contains(offset)).last()?;
                (region.blocks().map(Block::label).find(|&label| source.slice(label) == name), region.span())
            }
            b'#' | b'!' if !name.contains('.') => (occurrences(document, name, whole).next(), whole),
            _ => {
                // Of the symbols with this name, the one in the nearest scope around the cursor.
                let candidates = document.ir().walk().filter(|op| op.symbol_name() == Some(bare(name)));
                let scope = |op: &Op<'_>| {
                    op.parent().map(Op::span).filter(|span| span.contains(offset)).unwrap_or(whole)
                };
                let op = candidates.min_by_key(|op| scope(op).len())?;
                (Some(symbol_span(document, op)?), whole)
            }
        };
        Some(Self { span, definition, kind: Kind::Token(scope) })
    }

    pub fn value(&self) -> Option<Value<'d>> {
        match self.kind {
            Kind::Value(value, _) => Some(value),
            Kind::Token(_) => None,
        }
    }

    /// Every place where the name is written, in order.
    pub fn mentions(&self, document: &Document) -> Vec<Span> {
        let name = document.source().slice(self.span);
        let mut spans: Vec<Span> = match &self.kind {
            Kind::Value(_, values) => {
                let uses = values.iter().flat_map(|value| value.uses()).map(|used| used.span());
                let mut spans: Vec<Span> = uses.chain(self.definition).collect();
                spans.retain(|&span| bare(document.source().slice(span)) == bare(name));
                spans
            }
            Kind::Token(scope) if name.starts_with('^') => {
                // A region inside this one has labels of its own.
                let regions = document.ir().walk().flat_map(Op::regions).map(Region::span);
                let inner: Vec<Span> =
                    regions.filter(|span| span.start() > scope.start() && span.end() < scope.end()).collect();
                occurrences(document, name, *scope)
                    .filter(|span| !inner.iter().any(|it| it.contains(span.start())))
                    .collect()
            }
            Kind::Token(scope) => occurrences(document, name, *scope).collect(),
        };
        spans.sort_unstable();
        spans.dedup();
        spans
    }
}

/// The tokens in `scope` that are this name.
fn occurrences<'d>(document: &'d Document, name: &'d str, scope: Span) -> impl Iterator<Item = Span> + 'd {
    let is_hlo = document.language().current() == Language::Hlo;
    let text = document.source().text();
    let tokens = document.language().tokens(text, scope).map(|token| token.span);
    tokens.filter(move |span| match &text[span.range()] {
        written if is_hlo => bare(written) == bare(name) && !text[span.end()..].starts_with(['(', '=', '[']),
        written => written == name,
    })
}
