//! Finds ops by name, type, attribute and operand.

use foldhash::HashMap;
use irglot_ir::semantics::Semantics;
use irglot_ir::{Attr, Op, Value};

use crate::scan::{own_spans, own_tokens};

/// Which ops to find. An op must meet every condition. In a pattern, `*` is any text and `?` any character.
#[derive(Clone, Debug)]
#[must_use]
pub struct Query {
    name: String,
    types: Vec<String>,
    attributes: Vec<(String, String)>,
    uses: Vec<String>,
}

impl Query {
    /// The ops whose name matches a pattern, with or without its dialect.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), types: Vec::new(), attributes: Vec::new(), uses: Vec::new() }
    }

    /// Requires an operand or a result whose type contains a match of this pattern.
    pub fn with_type(mut self, pattern: &str) -> Self {
        self.types.push(format!("*{pattern}*"));
        self
    }

    /// Requires an attribute, given as `NAME` or `NAME=VALUE`: a pattern for its whole name, and one for a
    /// part of its value. `loc` and `metadata` name the op's location.
    pub fn with_attribute(mut self, pattern: &str) -> Self {
        let (name, value) = pattern.split_once('=').unwrap_or((pattern, ""));
        self.attributes.push((name.trim().to_owned(), format!("*{}*", value.trim())));
        self
    }

    /// Requires an operand that has this name, such as `%x`, or that is made by an op whose name matches.
    /// `@f` requires a use of that symbol.
    pub fn using(mut self, pattern: &str) -> Self {
        self.uses.push(pattern.to_owned());
        self
    }
}

/// Whether all of `text` matches, in time that is at most the product of the lengths.
fn matches(pattern: &str, text: &str) -> bool {
    let (mut wanted, mut rest) = (pattern.chars(), text.chars());
    let mut retry = None;
    loop {
        let before = rest.clone();
        match (wanted.next(), rest.next()) {
            (Some('*'), _) if wanted.as_str().is_empty() => return true,
            (Some('*'), _) => (rest, retry) = (before.clone(), Some((wanted.clone(), before))),
            (None, None) => return true,
            (Some(expected), Some(found)) if expected == found || expected == '?' => {}
            _ => {
                let Some((after_star, start)) = &mut retry else { return false };
                if start.next().is_none() {
                    return false;
                }
                (wanted, rest) = (after_star.clone(), start.clone());
            }
        }
    }
}

pub(crate) fn matches_name(pattern: &str, name: &str) -> bool {
    matches(pattern, name) || name.split_once('.').is_some_and(|(_, short)| matches(pattern, short))
}

/// The ops that meet a query, in source order.
pub fn find<'m>(program: &'m dyn Semantics, query: &Query) -> Vec<Op<'m>> {
    let mut names = HashMap::default();
    let mut found: Vec<Op<'m>> = program.module().walk().collect();
    found.retain(|op| *names.entry(op.name_id()).or_insert_with(|| matches_name(&query.name, op.name())));
    let has_in_text = |op: Op<'_>, pattern: &str| {
        own_spans(op).iter().any(|&span| matches(pattern, op.module().source().slice(span)))
    };

    for pattern in &query.types {
        let mut known = HashMap::default();
        let mut fits = |value: Value<'m>| {
            let ty = value.ty();
            *known.entry(ty).or_insert_with(|| matches(pattern, &program.type_text(ty)))
        };
        found.retain(|&op| {
            op.operands().chain(op.results()).any(&mut fits) || (op.is_opaque() && has_in_text(op, pattern))
        });
    }
    for (name, value) in &query.attributes {
        let mut known = HashMap::default();
        let mut fits = |attr: Attr<'m>| {
            value == "**" || *known.entry(attr).or_insert_with(|| matches(value, &program.attr_text(attr)))
        };
        let (is_location, in_text) = (name == "loc" || name == "metadata", format!("*{name}{value}"));
        found.retain(|&op| {
            op.properties().chain(op.attributes()).any(|(own, attr)| matches(name, own) && fits(attr))
                || (is_location && program.location_text(op).is_some_and(|text| matches(value, &text)))
                || (op.is_opaque() && has_in_text(op, &in_text))
        });
    }
    for pattern in &query.uses {
        found.retain(|&op| uses(program, op, pattern));
    }
    found.sort_by_key(|op| op.span().start());
    found
}

fn uses(program: &dyn Semantics, op: Op<'_>, pattern: &str) -> bool {
    if let Some(symbol) = pattern.strip_prefix('@') {
        let names_it = |attr: Attr<'_>| {
            attr.as_symbol_path().is_some_and(|mut path| path.any(|name| matches(symbol, name)))
        };
        let holds_it =
            |attr: Attr<'_>| names_it(attr) || attr.as_array().is_some_and(|mut items| items.any(names_it));
        return op.properties().chain(op.attributes()).any(|(_, attr)| holds_it(attr))
            || (op.is_opaque()
                && own_tokens(op, program.comment_start()).any(|token| matches(pattern, token.text)));
    }
    op.operands().any(|value| {
        matches(pattern.trim_start_matches('%'), value.name().trim_start_matches('%'))
            || value.defining_op().is_some_and(|maker| matches_name(pattern, maker.name()))
    })
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn stars_and_question_marks() {
        assert!(
            matches("all-*", "all-reduce")
                && matches("*a*b", "xaab")
                && matches("é?", "éè")
                && matches("**", "")
        );
        assert!(!matches("all-*x", "all-reduce") && !matches("add", "addi") && !matches("?", ""));
    }
}
