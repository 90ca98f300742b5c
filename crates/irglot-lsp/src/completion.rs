//! Completion of values, symbols, labels, aliases and op names.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionItemTextEdit, CompletionList, Position, TextEdit,
};
use irglot::Span;
use irglot::ir::{self, Block, Op};
use irglot::naming::Namespace;

use crate::file::{File, Part};
use crate::mentions::{self, SIGILS};
use crate::scopes::{self, defined_by, encloses, is_in_scope};
use crate::types;

/// With more candidates of one kind the list is cut, and the editor asks again as the name grows.
const MOST_ITEMS: usize = 300;

const LONGEST_DETAIL: usize = 200;

struct Item {
    label: String,
    kind: Kind,
    detail: String,
}

pub fn items(file: &File, position: Position) -> Option<CompletionList> {
    let (part, offset) = file.part_at(position)?;
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "_.$-".contains(character);
    let stem = part.text()[..offset].trim_end_matches(is_in_name);
    let span = Span::new(stem.len() - usize::from(stem.ends_with(SIGILS)), offset);
    let typed = part.slice(span);

    let (namespace, may_be_op) = part.naming().expected(&part.text()[..span.start()], typed.bytes().next());
    let mut items = match namespace {
        Namespace::Value => values(file, part, typed, span.start()),
        Namespace::Symbol | Namespace::Data => symbols(part, typed, namespace),
        Namespace::Block => labels(part, typed, span.start()),
        Namespace::AttributeAlias | Namespace::TypeAlias => aliases(part, typed),
    };
    if may_be_op {
        items.extend(ops(part, typed));
    }
    let range = file.range(part, span);
    let translated = |(rank, Item { label, kind, detail })| CompletionItem {
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit::new(range, label.clone()))),
        label,
        kind: Some(kind),
        detail: Some(detail),
        sort_text: Some(format!("{rank:04}")),
        ..CompletionItem::default()
    };
    let items = items.into_iter().enumerate().map(translated).collect();
    Some(CompletionList { is_incomplete: true, items, ..CompletionList::default() })
}

/// A name as it would be written after `typed`, if it starts so. An optional `%` follows the author.
fn completed(part: &Part, written: &str, typed: &str) -> Option<String> {
    if !part.naming().has_optional_sigil() || typed.is_empty() {
        return written.starts_with(typed).then(|| written.to_owned());
    }
    let rest = written.trim_start_matches('%').strip_prefix(typed.trim_start_matches('%'))?;
    Some(format!("{typed}{rest}"))
}

/// The values that are defined before `offset` in a region around it, the nearest first.
fn values(file: &File, part: &Part, typed: &str, offset: usize) -> Vec<Item> {
    let is_visible = |value: &ir::Value<'_>| {
        let is_before = !value.span().is_empty() && value.span().end() < offset;
        let is_own_result = || value.defining_op().is_some_and(|op| encloses(op, offset));
        is_before && !is_own_result() && is_in_scope(*value, offset)
    };
    let mut visible: Vec<_> = part.document.ir().walk().flat_map(defined_by).filter(is_visible).collect();
    visible.sort_by_key(|value| Reverse(value.span()));
    let known = visible.into_iter().map(|value| (value.name(), value.span(), Some(value)));

    let scope = scopes::by_spelling(part, offset).map_or(Span::default(), |it| Span::new(it.start(), offset));
    let spelled: Vec<_> =
        mentions::within(part, scope).filter(|it| it.namespace == Namespace::Value).collect();
    // The first mention of a name is its definition.
    let definitions: HashMap<_, _> = spelled.iter().rev().map(|it| (part.slice(it.span), it.span)).collect();
    let spelled =
        spelled.iter().rev().map(|it| part.slice(it.span)).map(|name| (name, definitions[name], None));

    let mut seen = HashSet::new();
    let items = known.chain(spelled).filter_map(|(name, definition, value)| {
        let label = completed(part, name, typed).filter(|_| seen.insert(name))?;
        Some(Item {
            label,
            kind: Kind::Variable,
            detail: types::of(file, part, definition, value).unwrap_or_default(),
        })
    });
    items.take(MOST_ITEMS).collect()
}

fn symbols(part: &Part, typed: &str, namespace: Namespace) -> Vec<Item> {
    let mut seen = HashSet::new();
    let items = part.symbols().iter().filter_map(|symbol| {
        let written = symbol.written.filter(|written| written.namespace == namespace)?;
        let label = match part.slice(written.span) {
            generic if generic.starts_with('"') => completed(part, &format!("@{}", symbol.name), typed),
            custom => completed(part, custom, typed),
        };
        let label = label.filter(|_| seen.insert(&symbol.name))?;
        Some(Item { label, kind: Kind::Function, detail: part.document.ir().op(symbol.op).name().to_owned() })
    });
    items.take(MOST_ITEMS).collect()
}

fn labels(part: &Part, typed: &str, offset: usize) -> Vec<Item> {
    let regions = part.document.ir().walk().flat_map(Op::regions);
    let innermost = regions.filter(|region| region.span().contains(offset)).last();
    let labels = innermost.into_iter().flat_map(|region| region.blocks().map(Block::label));
    let labels = labels.filter_map(|label| completed(part, part.slice(label), typed));
    labels
        .take(MOST_ITEMS)
        .map(|label| Item { label, kind: Kind::Reference, detail: String::new() })
        .collect()
}

/// An alias is defined at the start of a line, which spares a dump the reading of all others.
fn aliases(part: &Part, typed: &str) -> Vec<Item> {
    let (source, text) = (part.document.source(), part.text());
    let starts = memchr::memmem::find_iter(text.as_bytes(), typed);
    let starts = starts
        .filter(|&at| matches!(text[..at].trim_end_matches([' ', '\t']).bytes().last(), None | Some(b'\n')));
    let items = starts.filter_map(|start| {
        let line = Span::new(start, source.line_at(start).end());
        let name = mentions::within(part, line).next().filter(|name| mentions::is_assigned(part, name))?;
        let value = part.slice(line).split_once('=')?.1.trim();
        let detail = value[..value.floor_char_boundary(LONGEST_DETAIL)].to_owned();
        Some(Item { label: part.slice(name.span).to_owned(), kind: Kind::Constant, detail })
    });
    items.take(MOST_ITEMS).collect()
}

/// The ops of the language. Of a dialect without a definition, those that the text has.
fn ops(part: &Part, typed: &str) -> Vec<Item> {
    let mut names = part.document.op_names(typed);
    if names.is_empty() {
        let used = part.document.ir().walk().filter(|op| op.is_opaque()).map(Op::name);
        let used: BTreeSet<&str> = used.filter(|name| name.starts_with(typed) && *name != typed).collect();
        names.extend(used.into_iter().map(str::to_owned));
    }
    names
        .into_iter()
        .take(MOST_ITEMS)
        .map(|label| Item { label, kind: Kind::Keyword, detail: String::new() })
        .collect()
}
