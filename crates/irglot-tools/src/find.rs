//! Finds ops by name, type, attribute and operand.

use foldhash::HashMap;
use irglot_ir::semantics::{Frame, Semantics};
use irglot_ir::{Attr, Op, Value};
use wildmatch::WildMatch;

use crate::index::Index;
use crate::scan::{own_spans, own_tokens};
use crate::sources::Sources;

/// Which ops to find. An op must meet every condition. In a pattern, `*` is any text and `?` any character.
#[derive(Clone, Debug)]
#[must_use]
pub struct Query {
    name: String,
    types: Vec<String>,
    attributes: Vec<(String, String)>,
    uses: Vec<String>,
    places: Vec<String>,
}

impl Query {
    /// The ops whose name matches a pattern, with or without its dialect.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            types: Vec::new(),
            attributes: Vec::new(),
            uses: Vec::new(),
            places: Vec::new(),
        }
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

    /// Requires that a frame of the stack that made the op is at `FILE:LINE`, or in `FILE`. The file's folders may be
    /// left out.
    pub fn with_source(mut self, place: &str) -> Self {
        self.places.push(place.to_owned());
        self
    }
}

pub(crate) fn matches_name(pattern: &WildMatch, name: &str) -> bool {
    pattern.matches(name) || name.split_once('.').is_some_and(|(_, short)| pattern.matches(short))
}

/// Whether a frame is at `place`: the end of a path, with or without a line.
fn is_at(frame: &Frame<'_>, place: &str) -> bool {
    let is_file = |file: &str| {
        frame.file.strip_suffix(file).is_some_and(|folder| folder.is_empty() || folder.ends_with(['/', '\\']))
    };
    is_file(place)
        || place.rsplit_once(':').is_some_and(|(file, line)| line.parse() == Ok(frame.line) && is_file(file))
}

/// The ops that meet a query, in source order.
pub fn find<'m>(program: &'m dyn Semantics, query: &Query) -> Vec<Op<'m>> {
    let (name, mut names) = (WildMatch::new(&query.name), HashMap::default());
    let mut found: Vec<Op<'m>> = program.module().walk().collect();
    found.retain(|op| *names.entry(op.name_id()).or_insert_with(|| matches_name(&name, op.name())));
    let has_in_text = |op: Op<'_>, pattern: &WildMatch| {
        op.is_opaque() && own_spans(op).iter().any(|&span| pattern.matches(op.module().source().slice(span)))
    };

    for pattern in query.types.iter().map(|pattern| WildMatch::new(pattern)) {
        let mut known = HashMap::default();
        let mut fits = |value: Value<'m>| {
            let ty = value.ty();
            *known.entry(ty).or_insert_with(|| pattern.matches(&program.type_text(ty)))
        };
        found.retain(|&op| op.operands().chain(op.results()).any(&mut fits) || has_in_text(op, &pattern));
    }
    for (name, value) in &query.attributes {
        let (is_location, is_any_value) = (name == "loc" || name == "metadata", value == "**");
        let [in_text, name, value] = [&format!("*{name}{value}"), name, value].map(|it| WildMatch::new(it));
        let mut known = HashMap::default();
        let mut fits = |attr: Attr<'m>| {
            is_any_value || *known.entry(attr).or_insert_with(|| value.matches(&program.attr_text(attr)))
        };
        found.retain(|&op| {
            op.properties().chain(op.attributes()).any(|(own, attr)| name.matches(own) && fits(attr))
                || (is_location && program.location_text(op).is_some_and(|text| value.matches(&text)))
                || has_in_text(op, &in_text)
        });
    }
    for pattern in &query.uses {
        let name = WildMatch::new(pattern.trim_start_matches(['%', '@']));
        match pattern.starts_with('@') {
            true => found.retain(|&op| uses_symbol(program, op, &name)),
            false => found.retain(|&op| uses_value(op, &name, !pattern.starts_with('%'))),
        }
    }
    if !query.places.is_empty() {
        let index = Index::new(program);
        let (mut sources, mut known) = (Sources::new(&index), HashMap::default());
        let passes =
            |op| query.places.iter().all(|place| program.frames(op).any(|frame| is_at(&frame, place)));
        let mut has_places = |op| match program.stack_id(op) {
            Some(id) => *known.entry(id).or_insert_with(|| passes(op)),
            None => passes(op),
        };
        found.retain(|&op| has_places(op) || sources.witness(op).is_some_and(&mut has_places));
    }
    found.sort_by_key(|op| op.span().start());
    found
}

fn uses_symbol(program: &dyn Semantics, op: Op<'_>, name: &WildMatch) -> bool {
    let names_it =
        |attr: Attr<'_>| attr.as_symbol_path().is_some_and(|mut path| path.any(|it| name.matches(it)));
    let holds_it =
        |attr: Attr<'_>| names_it(attr) || attr.as_array().is_some_and(|mut items| items.any(names_it));
    let written = || own_tokens(op, program.comment_start()).filter_map(|token| token.text.strip_prefix('@'));
    op.properties().chain(op.attributes()).any(|(_, attr)| holds_it(attr))
        || (op.is_opaque() && written().any(|it| name.matches(it)))
}

fn uses_value(op: Op<'_>, name: &WildMatch, may_name_op: bool) -> bool {
    op.operands().any(|value| {
        name.matches(value.name().trim_start_matches('%'))
            || (may_name_op && value.defining_op().is_some_and(|maker| matches_name(name, maker.name())))
    })
}
