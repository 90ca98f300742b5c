//! Completion of values, symbols and op names.

use std::collections::HashSet;

use irglot::ir::Op;
use irglot::{Language, Span};
use serde_json::{Value, json};

use crate::file::{File, Part};
use crate::names::defined_by;

const FUNCTION: u8 = 3;
const VARIABLE: u8 = 6;

/// With more candidates the list is cut, and the editor asks again as the name grows.
const MOST_ITEMS: usize = 300;

pub fn items(file: &File, params: &Value) -> Option<Value> {
    let (part, offset) = file.part_at(params)?;
    let document = &part.document;
    let before = &part.text()[..offset];
    let stem = before
        .trim_end_matches(|character: char| character.is_ascii_alphanumeric() || "_.$-".contains(character));
    let span = Span::new(stem.len() - usize::from(stem.ends_with(['%', '@'])), offset);
    let typed = &part.text()[span.range()];

    let range = file.range(part, span);
    let item = |label: &str, kind: u8, detail: String| json!({"label": label, "kind": kind, "detail": detail, "textEdit": {"range": range, "newText": label}});
    let mut items = Vec::new();
    if typed.starts_with('%') || document.language().current() == Language::Hlo {
        let mut seen = HashSet::new();
        let values = visible_values(part, span.start())
            .into_iter()
            .filter(|value| value.name().starts_with(typed) && seen.insert(value.name()));
        items.extend(
            values.take(MOST_ITEMS).map(|value| item(value.name(), VARIABLE, document.type_text(value.ty()))),
        );
    }
    if let Some(typed) = typed.strip_prefix('@') {
        let symbols = document
            .ir()
            .walk()
            .filter_map(|op| Some((op, op.symbol_name().filter(|name| name.starts_with(typed))?)));
        items.extend(
            symbols
                .take(MOST_ITEMS)
                .map(|(op, name)| item(&format!("@{name}"), FUNCTION, op.name().to_owned())),
        );
    } else if !typed.starts_with('%') {
        items.extend(
            document.op_names(typed).iter().take(MOST_ITEMS).map(|name| item(name, FUNCTION, String::new())),
        );
    }
    Some(json!({"isIncomplete": true, "items": items}))
}

/// The values that are defined before `offset` in a region around it, the nearest first.
fn visible_values(part: &Part, offset: usize) -> Vec<irglot::ir::Value<'_>> {
    let is_around =
        |op: Op<'_>| op.span().is_empty() || (op.span().start()..=op.span().end()).contains(&offset);
    let is_visible = |value: &irglot::ir::Value<'_>| {
        let is_own_result = value.defining_op().is_some_and(is_around);
        let is_in_scope = value.block().is_some_and(|block| block.parent_op().is_none_or(is_around));
        !value.span().is_empty() && value.span().end() < offset && is_in_scope && !is_own_result
    };
    let mut values: Vec<_> = part.document.ir().walk().flat_map(defined_by).filter(is_visible).collect();
    values.sort_by_key(|value| std::cmp::Reverse(value.span()));
    values
}
