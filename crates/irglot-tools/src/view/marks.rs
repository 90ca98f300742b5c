//! The words of a program that one can choose, and the parts that are folded away.

use foldhash::HashMap;
use irglot_ir::{Op, Value};
use irglot_syntax::Span;

use super::utf16_len;
use crate::index::Index;
use crate::scan::{own_tokens, tokens};

/// What a mark is, in the numbers that the script knows. Of two in one place, the lower counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Definition,
    Argument,
    Op,
    Use,
    Aside,
}

/// The attributes that are folded, as they are long and seldom of interest.
const ASIDES: [&str; 2] = ["metadata", "backend_config"];

/// The length up to which an aside is not worth folding.
const SHORT_ASIDE: usize = 12;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mark {
    span: Span,
    kind: Kind,
    /// The value, or past the values the definition, that it names.
    id: usize,
    op: usize,
}

/// The results of a group share a name, and so the number of the first.
fn number(value: Value<'_>) -> usize {
    let first = value.defining_op().map(|op| op.result(0)).filter(|first| first.span() == value.span());
    first.unwrap_or(value).id().index()
}

fn add_marks<'m>(index: &Index<'m>, op: Op<'m>, marks: &mut Vec<Mark>) {
    // What has no name still is an edge of the graph.
    let mut add = |span: Span, kind, id| {
        let span = if span.is_empty() { Span::at(op.span().start()) } else { span };
        marks.push(Mark { span, kind, id, op: op.id().index() });
    };
    op.results().for_each(|value| add(value.span(), Kind::Definition, number(value)));
    let arguments = op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.arguments());
    arguments.for_each(|value| add(value.span(), Kind::Argument, number(value)));
    op.operands().zip(op.operand_spans()).for_each(|(value, &span)| add(span, Kind::Use, number(value)));
    add(op.name_span(), Kind::Op, 0);

    let defined = index.is_global(op).then_some((op, Kind::Definition));
    let named = index.references(op).iter().map(|&callee| (callee, Kind::Use)).chain(defined);
    let mut symbols: HashMap<&str, _> = named.filter_map(|it| Some((index.symbol_name(it.0)?, it))).collect();
    if symbols.is_empty() {
        return;
    }
    for token in own_tokens(op, index.comment_start()) {
        let has_sigil = token.text.starts_with('@') || index.has_arbitrary_symbols();
        let name = token.text.trim_start_matches(['@', '%']).trim_matches('"');
        if let Some(&(symbol, kind)) = symbols.get(name).filter(|_| has_sigil) {
            add(token.span, kind, index.module().value_count() + symbol.id().index());
            if kind == Kind::Definition {
                symbols.remove(name);
            }
        }
    }
}

/// aside ::= ('metadata' | 'backend_config') '=' (string | '{' … '}') | 'loc' '(' … ')'
fn add_asides(index: &Index<'_>, marks: &mut Vec<Mark>) {
    let text = index.module().source().text();
    let mut tokens = tokens(text, Span::new(0, text.len()), index.comment_start()).peekable();
    let mut is_after_equals = false;
    while let Some(token) = tokens.next() {
        // The definition of a location's alias is nothing but that.
        let is_location =
            token.text == "loc" && !is_after_equals && tokens.peek().is_some_and(|it| it.text == "(");
        is_after_equals = token.text == "=";
        if !is_location
            && (!ASIDES.contains(&token.text) || tokens.next_if(|next| next.text == "=").is_none())
        {
            continue;
        }
        let (start, mut depth) = (tokens.peek().map_or(0, |first| first.span.start()), 0);
        let last = tokens.find(|inner| {
            depth += inner.nesting();
            depth <= 0
        });
        let span = last.map(|last| Span::new(start, last.span.end())).filter(|span| span.len() > SHORT_ASIDE);
        marks.extend(span.map(|span| Mark { span, kind: Kind::Aside, id: 0, op: 0 }));
    }
}

/// Five numbers for each mark, in source order: the distance from the last one, the length, what it is, what it names,
/// and its op.
pub(super) fn marks(index: &Index<'_>) -> Vec<usize> {
    let mut marks = Vec::new();
    index.ops.iter().filter(|op| !op.span().is_empty()).for_each(|&op| add_marks(index, op, &mut marks));
    add_asides(index, &mut marks);
    marks.sort_unstable();
    let source = index.module().source();
    let (mut numbers, mut at) = (Vec::with_capacity(5 * marks.len()), 0);
    for Mark { span, kind, id, op } in marks {
        // One word can be two uses, as HLO's `%tuple#0` is.
        let span = if span.start() < at && kind == Kind::Use { Span::at(at) } else { span };
        if span.start() >= at && !source.slice(span).contains('\n') {
            let distance = utf16_len(source.slice(Span::new(at, span.start())));
            numbers.extend([distance, utf16_len(source.slice(span)), kind as usize, id, op]);
            at = span.end();
        }
    }
    numbers
}
