//! The texts in a change's details.

use foldhash::HashMap;
use irglot_ir::{Attr, Op, Type, Value};
use irglot_syntax::{Span, with_stack};

use crate::brief;
use crate::index::Index;
use crate::scan::{own_tokens, tokens, without_locations};

/// How much of one text is kept: through aliases, a short file can use a huge type in every op.
const KEPT_BYTES: usize = 8 << 10;

/// The length at which a text in a detail is cut.
const DETAIL_BYTES: usize = 160;

/// What a detail shows before the first difference of two long texts.
const CONTEXT_BYTES: usize = 40;

/// `what: before → after`, from near their first difference.
pub(super) fn contrast(what: &str, before: &str, after: &str) -> String {
    if before == after {
        return format!("{what}: another value that looks the same, {}", brief(before, DETAIL_BYTES));
    }
    let common = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
    let is_hidden = common + CONTEXT_BYTES > DETAIL_BYTES;
    let start = if is_hidden { before.floor_char_boundary(common - CONTEXT_BYTES) } else { 0 };
    let shown = |text: &str| {
        let rest = brief(&text[start..].replace('\n', " "), DETAIL_BYTES);
        if is_hidden { format!("…{rest}") } else { rest }
    };
    format!("{what}: {} → {}", shown(before), shown(after))
}

/// The texts of one program, with its aliases written out.
pub(super) struct Texts<'i, 'm> {
    index: &'i Index<'m>,
    types: HashMap<Type<'m>, String>,
    attrs: HashMap<Attr<'m>, String>,
    /// The text after each alias's `=`.
    aliases: Option<HashMap<&'m str, &'m str>>,
}

impl<'i, 'm> Texts<'i, 'm> {
    pub fn new(index: &'i Index<'m>) -> Self {
        Self { index, types: HashMap::default(), attrs: HashMap::default(), aliases: None }
    }

    /// The types of `values`, as a list.
    pub fn types(&mut self, values: impl Iterator<Item = Value<'m>>) -> String {
        let mut texts = Vec::new();
        for ty in values.map(Value::ty) {
            if !self.types.contains_key(&ty) {
                let text = self.expanded(&self.index.type_text(ty));
                self.types.insert(ty, text);
            }
            texts.push(self.types[&ty].clone());
        }
        if texts.is_empty() { "(none)".to_owned() } else { texts.join(", ") }
    }

    pub fn attr(&mut self, attr: Option<Attr<'m>>) -> String {
        let Some(attr) = attr else { return "(none)".to_owned() };
        if !self.attrs.contains_key(&attr) {
            let text = self.expanded(&self.index.attr_text(attr));
            self.attrs.insert(attr, text);
        }
        self.attrs[&attr].clone()
    }

    /// What follows an opaque op's name, on one line and without the names of its values.
    pub fn opaque(&mut self, op: Op<'m>) -> String {
        let (mut text, mut end) = (String::new(), op.name_span().end());
        for token in without_locations(own_tokens(op, self.index.comment_start())) {
            if token.span.start() >= end && text.len() < KEPT_BYTES {
                text.extend((token.span.start() > end).then_some(' '));
                text += if token.is_local_name() { "%" } else { token.text };
                end = token.span.end();
            }
        }
        self.expanded(text.trim_start())
    }

    fn expanded(&mut self, text: &str) -> String {
        let (index, mut out) = (self.index, String::new());
        let aliases = self.aliases.get_or_insert_with(|| {
            let value =
                |span| index.module().source().slice(span).split_once('=').map_or("", |(_, it)| it.trim());
            index.aliases().into_iter().map(|alias| (alias.name, value(alias.span))).collect()
        });
        let mut budget = KEPT_BYTES;
        expand(text, aliases, index.comment_start(), &mut budget, &mut out);
        out
    }
}

/// `budget` counts the bytes that are read, so that even aliases that add nothing use it up.
fn expand(text: &str, aliases: &HashMap<&str, &str>, comment: &str, budget: &mut usize, out: &mut String) {
    let text = &text[..text.floor_char_boundary(*budget)];
    *budget -= text.len().min(*budget);
    let mut written = 0;
    for token in tokens(text, Span::new(0, text.len()), comment) {
        if let Some(value) = aliases.get(token.text).filter(|_| *budget > 0) {
            out.push_str(&text[written..token.span.start()]);
            with_stack(|| expand(value, aliases, comment, budget, out));
            written = token.span.end();
        }
    }
    out.push_str(&text[written..]);
}
