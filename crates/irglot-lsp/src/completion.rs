//! Completion of values, symbols, labels and op names.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use irglot::ir::{self, Block, Op};
use irglot::{Language, Span};
use serde_json::{Value, json};

use crate::file::{File, Part};
use crate::mentions::{self, Namespace, SIGILS};
use crate::scopes::{self, defined_by, encloses, is_in_scope};

const FUNCTION: u8 = 3;
const VARIABLE: u8 = 6;
const KEYWORD: u8 = 14;
const REFERENCE: u8 = 18;

/// With more candidates of one kind the list is cut, and the editor asks again as the name grows.
const MOST_ITEMS: usize = 300;

struct Item {
    label: String,
    kind: u8,
    detail: String,
}

pub fn items(file: &File, params: &Value) -> Option<Value> {
    let (part, offset) = file.part_at(params)?;
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "_.$-".contains(character);
    let stem = part.text()[..offset].trim_end_matches(is_in_name);
    let span = Span::new(stem.len() - usize::from(stem.ends_with(SIGILS)), offset);
    let typed = part.slice(span);

    let items = match (part.language(), typed.as_bytes().first()) {
        // In HLO only an attribute names a computation, and nothing needs a sigil.
        (Language::Hlo, _) if stem.trim_end_matches('%').ends_with('=') => {
            symbols(part, typed, Namespace::Symbol)
        }
        (_, Some(b'%')) => values(part, typed, span.start()),
        (_, Some(b'@')) => symbols(part, typed, Namespace::Symbol),
        (_, Some(b'^')) => labels(part, typed, span.start()),
        (_, Some(b'#' | b'!')) => Vec::new(),
        (Language::Hlo | Language::Alive, _) => joined(values(part, typed, span.start()), ops(part, typed)),
        _ => joined(symbols(part, typed, Namespace::Data), ops(part, typed)),
    };
    let range = file.range(part, span);
    let translated = |(rank, Item { label, kind, detail })| {
        let edit = json!({"range": range, "newText": label});
        json!({"label": label, "kind": kind, "detail": detail, "sortText": format!("{rank:04}"), "textEdit": edit})
    };
    Some(
        json!({"isIncomplete": true, "items": items.into_iter().enumerate().map(translated).collect::<Value>()}),
    )
}

fn joined(mut first: Vec<Item>, second: Vec<Item>) -> Vec<Item> {
    first.extend(second);
    first
}

/// A name as it would be written after `typed`, if it starts so. HLO's `%` follows the author.
fn completed(part: &Part, written: &str, typed: &str) -> Option<String> {
    if part.language() != Language::Hlo || typed.is_empty() {
        return written.starts_with(typed).then(|| written.to_owned());
    }
    let rest = written.trim_start_matches('%').strip_prefix(typed.trim_start_matches('%'))?;
    Some(format!("{typed}{rest}"))
}

/// The values that are defined before `offset` in a region around it, the nearest first.
fn values(part: &Part, typed: &str, offset: usize) -> Vec<Item> {
    let is_visible = |value: &ir::Value<'_>| {
        let is_before = !value.span().is_empty() && value.span().end() < offset;
        let is_own_result = || value.defining_op().is_some_and(|op| encloses(op, offset));
        is_before && !is_own_result() && is_in_scope(*value, offset)
    };
    let mut visible: Vec<_> = part.document.ir().walk().flat_map(defined_by).filter(is_visible).collect();
    visible.sort_by_key(|value| Reverse(value.span()));
    let known = visible.into_iter().map(|value| (value.name(), Some(value.ty())));

    let scope = scopes::by_spelling(part, offset).map_or(Span::default(), |it| Span::new(it.start(), offset));
    let spelled: Vec<_> =
        mentions::within(part, scope).filter(|it| it.namespace == Namespace::Value).collect();
    let spelled = spelled.iter().rev().map(|mention| (part.slice(mention.span), None));

    let mut seen = HashSet::new();
    let items = known.chain(spelled).filter_map(|(name, ty)| {
        let label = completed(part, name, typed).filter(|_| seen.insert(name))?;
        Some(Item {
            label,
            kind: VARIABLE,
            detail: ty.map(|ty| part.document.type_text(ty)).unwrap_or_default(),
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
        Some(Item { label, kind: FUNCTION, detail: part.document.ir().op(symbol.op).name().to_owned() })
    });
    items.take(MOST_ITEMS).collect()
}

fn labels(part: &Part, typed: &str, offset: usize) -> Vec<Item> {
    let regions = part.document.ir().walk().flat_map(Op::regions);
    let innermost = regions.filter(|region| region.span().contains(offset)).last();
    let labels = innermost.into_iter().flat_map(|region| region.blocks().map(Block::label));
    let labels = labels.filter_map(|label| completed(part, part.slice(label), typed));
    labels.take(MOST_ITEMS).map(|label| Item { label, kind: REFERENCE, detail: String::new() }).collect()
}

/// The ops of the language. Of a dialect without a definition, those that the text has.
fn ops(part: &Part, typed: &str) -> Vec<Item> {
    let mut names = part.document.op_names(typed);
    if part.language() == Language::Mlir && names.is_empty() {
        let used = part.document.ir().walk().map(Op::name);
        let used: BTreeSet<&str> = used.filter(|name| name.starts_with(typed) && *name != typed).collect();
        names.extend(used.into_iter().map(str::to_owned));
    }
    names
        .into_iter()
        .take(MOST_ITEMS)
        .map(|label| Item { label, kind: KEYWORD, detail: String::new() })
        .collect()
}
