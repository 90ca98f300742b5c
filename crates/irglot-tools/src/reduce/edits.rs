//! The ways of making a program's text smaller. They may well break it: the reader decides.

use foldhash::HashSet;
use irglot_ir::semantics::Role;
use irglot_ir::{Op, Value};
use irglot_syntax::Span;

use crate::index::Index;
use crate::scan::{Token, own_tokens};
use crate::slice::{extract, inputs, write};

/// Spans with their replacements, which are made together.
pub(super) type Edit = Vec<(Span, String)>;

fn deletion(spans: impl IntoIterator<Item = Span>) -> Edit {
    spans.into_iter().map(|span| (span, String::new())).collect()
}

/// The text after some replacements. Of two that overlap, the outer or earlier one is made.
pub(super) fn apply<'e>(text: &str, replacements: impl Iterator<Item = &'e (Span, String)>) -> String {
    let mut replacements: Vec<_> = replacements.collect();
    replacements.sort_by_key(|(span, _)| (span.start(), std::cmp::Reverse(span.end())));
    let (mut edited, mut at) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in replacements {
        if span.start() < at || text.get(span.range()).is_none() {
            continue;
        }
        edited.push_str(&text[at..span.start()]);
        edited.push_str(replacement);
        at = span.end();
        // A line that is left blank goes too.
        let before = edited.trim_end_matches([' ', '\t']);
        if replacement.is_empty()
            && (before.is_empty() || before.ends_with('\n'))
            && text[at..].starts_with('\n')
        {
            edited.truncate(before.len());
            at += 1;
        }
    }
    edited + &text[at..]
}

/// Deletes ops. One whose results are still used gives way to a stand-in, or stays if it has none.
pub(super) fn without_ops<'m>(index: &Index<'m>, ops: &[Op<'m>]) -> Edit {
    let mut gone: HashSet<Op<'m>> = ops.iter().flat_map(|op| op.walk()).collect();
    let implicit: HashSet<Value<'m>> = index.ops.iter().flat_map(|&op| index.implicit_operands(op)).collect();
    let mut edit = Edit::new();
    for &op in ops.iter().rev() {
        let Some(span) = index.statement(op) else { continue };
        let is_used =
            |value: Value<'m>| implicit.contains(&value) || value.uses().any(|it| !gone.contains(&it.op()));
        if !op.results().any(is_used) {
            edit.push((span, String::new()));
        } else if let Some(stand_in) = index.stand_in(op).filter(|_| !inputs(index, op).is_empty()) {
            edit.push((span, stand_in));
        } else {
            op.walk().for_each(|inner| _ = gone.remove(&inner));
        }
    }
    edit
}

/// A function of just these ops, which gives the values that none of them uses.
pub(super) fn only_ops<'m>(index: &Index<'m>, ops: Vec<Op<'m>>) -> Option<String> {
    let used: HashSet<Value<'m>> = ops.iter().flat_map(|&op| inputs(index, op)).collect();
    let results = ops.iter().flat_map(|op| op.results()).filter(|value| !used.contains(value)).collect();
    write(index, &extract(index, *ops.last()?, ops, results))
}

/// Deletes an op, and has its users take one of its operands of the same type.
pub(super) fn bypass(index: &Index<'_>, op: Op<'_>) -> Option<Edit> {
    let result = op.results().next().filter(|_| op.results().len() == 1)?;
    let operand =
        op.operands().find(|operand| operand.type_id() == result.type_id() && !operand.name().is_empty())?;
    let uses = result.uses().map(|used| (used.span(), operand.name().to_owned()));
    Some(uses.chain([(index.statement(op)?, String::new())]).collect())
}

/// The items between commas in one pair of brackets, or outside all.
struct List {
    /// With the brackets.
    whole: Span,
    items: Vec<Span>,
    is_in_item: bool,
    /// The word before the opening bracket.
    keyword: Option<Span>,
}

impl List {
    fn new(whole: Span, keyword: Option<Span>) -> Self {
        Self { whole, items: Vec::new(), is_in_item: false, keyword }
    }

    fn extend(&mut self, span: Span) {
        match self.items.last_mut().filter(|_| self.is_in_item) {
            Some(item) => *item = item.to(span),
            None => self.items.push(span),
        }
        self.is_in_item = true;
    }

    /// An item with one comma beside it.
    fn removal(&self, position: usize) -> Span {
        let item = self.items[position];
        match (position.checked_sub(1), self.items.get(position + 1)) {
            (Some(previous), _) => Span::new(self.items[previous].end(), item.end()),
            (None, Some(next)) => Span::new(item.start(), next.start()),
            (None, None) => item,
        }
    }
}

fn lists(op: Op<'_>, tokens: &[Token<'_>]) -> Vec<List> {
    let (mut open, mut closed) = (vec![List::new(op.span(), None)], Vec::new());
    for (position, token) in tokens.iter().enumerate() {
        let previous = position.checked_sub(1).map(|previous| tokens[previous]);
        let is_arrow = token.text == ">" && previous.is_some_and(|it| matches!(it.text, "-" | "="));
        if token.nesting() > 0 || token.text == "<" {
            let keyword = previous.filter(|it| it.text.starts_with(char::is_alphabetic));
            open.push(List::new(token.span, keyword.map(|it| it.span)));
        } else if (token.nesting() < 0 || (token.text == ">" && !is_arrow)) && open.len() > 1 {
            let mut list = open.remove(open.len() - 1);
            list.whole = list.whole.to(token.span);
            open.last_mut().into_iter().for_each(|outer| outer.extend(list.whole));
            closed.push(list);
        } else if let Some(list) = open.last_mut() {
            if token.text == "," { list.is_in_item = false } else { list.extend(token.span) }
        }
    }
    closed.extend(open.into_iter().next());
    closed
}

/// Deletes an op's regions, its groups in braces, and the items of its lists: operands and attributes.
pub(super) fn smaller_spellings(index: &Index<'_>, op: Op<'_>) -> Vec<Edit> {
    let source = index.module().source();
    let tokens: Vec<Token<'_>> = own_tokens(op, index.comment_start()).collect();
    let mut edits = Vec::new();
    for region in op.regions().map(|region| region.span()).filter(|span| !span.is_empty()) {
        // A later region goes with the word or comma before it.
        let before = tokens.partition_point(|token| token.span.start() < region.start());
        let start = before.checked_sub(1).map(|at| source.text()[..tokens[at].span.start()].trim_end().len());
        edits.extend(start.map(|start| deletion([Span::new(start, region.end())])));
        edits.push(vec![(region, "{}".to_owned())]);
    }
    let lists = lists(op, &tokens);
    let is_operands =
        |list: &&List| list.items.len() == op.operands().len() && source.slice(list.whole).starts_with('(');
    for position in 0..op.operands().len() {
        // An operand goes with its type, which is in the next list of that length.
        edits.push(deletion(lists.iter().filter(is_operands).take(2).map(|list| list.removal(position))));
    }
    for list in lists.iter().rev() {
        let (text, keyword) = (source.slice(list.whole), list.keyword.map_or("", |span| source.slice(span)));
        if list.whole != op.span() && (text.starts_with('{') || text.starts_with("<{") || keyword == "loc") {
            let start = list
                .keyword
                .filter(|_| matches!(keyword, "loc" | "attributes"))
                .unwrap_or(list.whole)
                .start();
            edits.push(deletion([Span::new(
                source.text()[..start].trim_end_matches(' ').len(),
                list.whole.end(),
            )]));
        }
        let is_named = |position: &usize| {
            text.starts_with('{') || source.slice(list.items[*position]).contains(['=', '%'])
        };
        let positions = (usize::from(list.whole == op.span())..list.items.len()).filter(is_named);
        edits.extend(positions.map(|position| deletion([list.removal(position)])));
    }
    edits.retain(|edit| !edit.is_empty());
    edits
}

/// Deletes the lines on which no op has a token: comments, aliases and tables.
pub(super) fn idle_lines(index: &Index<'_>) -> Vec<Edit> {
    let source = index.module().source();
    let tokens =
        index.ops.iter().flat_map(|&op| own_tokens(op, index.comment_start())).map(|token| token.span);
    let regions = index.ops.iter().flat_map(|op| op.regions()).map(|region| region.span());
    let braces = regions.filter(|span| !span.is_empty()).flat_map(|span| [span.start(), span.end() - 1]);
    let busy: HashSet<Span> =
        tokens.map(Span::start).chain(braces).map(|offset| source.line_at(offset)).collect();
    let lines = source.text().split_inclusive('\n').scan(0, |start, line| {
        *start += line.len();
        Some(source.line_at(*start - line.len()))
    });
    lines.filter(|line| !busy.contains(line)).map(|line| deletion([line])).collect()
}

/// The ops that do something, as opposed to those that hold, receive or end.
pub(super) fn is_working(index: &Index<'_>, op: Op<'_>) -> bool {
    matches!(index.role(op), Role::Statement | Role::Expression)
}
