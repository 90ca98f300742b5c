//! HLO's style.

use irglot_fmt::{Gap, Line, Pair, Role, Style, Verbatim, Within};
use irglot_syntax::is_name_byte;

use super::{bracketed, line_comment_len, quoted, skip_comments, split_word};

pub(super) struct Hlo;

/// The attributes whose braces are known to hold tokens. Any other's may hold JSON, which XLA keeps as text.
const TOKENIZED: [&str; 14] = [
    "body",
    "branch_computations",
    "called_computations",
    "calls",
    "condition",
    "control-predecessors",
    "debug_attributes",
    "dimensions",
    "metadata",
    "scatter",
    "select",
    "slice",
    "to_apply",
    "window",
];

/// The text after a name and its `=`, if it starts with those.
fn assigned(text: &str) -> Option<&str> {
    let (_, rest) = split_word(text, |byte| is_name_byte(byte) || b"%-".contains(&byte));
    rest.strip_prefix('=').map(str::trim_start)
}

fn starts_with_root(text: &str) -> bool {
    split_word(text, is_name_byte).0 == "ROOT"
}

/// Whether the start of a statement's first line has a tuple's literal.
fn has_tuple_literal(statement: &str) -> bool {
    let line = statement[..statement.floor_char_boundary(1024)].lines().next().unwrap_or_default();
    line.contains(" constant((") || line.contains(" literal=(")
}

impl Style for Hlo {
    fn comment_len(&self, rest: &str) -> Option<usize> {
        match rest.strip_prefix("/*") {
            Some(inside) => Some(inside.find("*/").map_or(rest.len(), |end| end + 4)),
            None => line_comment_len(rest, "//"),
        }
    }

    /// A string may span lines.
    fn verbatim(&self, rest: &str, [key, equals]: [&str; 2]) -> Option<Verbatim> {
        match rest.as_bytes()[0] {
            b'{' if equals == "=" && !TOKENIZED.contains(&key) => Some(bracketed(rest, b'{', b'}')),
            b'"' | b'\'' => Some(quoted(rest)),
            _ => None,
        }
    }

    /// A computation's first instruction has a shape, which tells it from an attribute's first field.
    fn opens_block(&self, rest: &str) -> bool {
        let inside = skip_comments(self, &rest[1..]);
        let starts_shape = |text: &str| {
            let (element, rest) = split_word(text, is_name_byte);
            rest.starts_with(if element.is_empty() { '(' } else { '[' })
        };
        starts_with_root(inside) || assigned(inside).is_some_and(starts_shape)
    }

    fn continues_name(&self, _: u8, byte: u8) -> bool {
        is_name_byte(byte) || byte == b'-'
    }

    fn role(&self, line: &Line<'_>) -> Role {
        let follows_comma = line.previous == "," || line.rest.starts_with(',');
        let goes_on = match line.within {
            Within::File => follows_comma,
            _ => follows_comma || !(starts_with_root(line.rest) || assigned(line.rest).is_some()),
        };
        if goes_on { Role::Continuation } else { Role::Statement }
    }

    fn gap(&self, pair: &Pair<'_>) -> Gap {
        let is_number =
            |token: &str| token.starts_with(|first: char| first.is_ascii_digit() || "-<?*".contains(first));
        match (pair.left, pair.right) {
            // Shapes, layouts and signatures are written without spaces.
            (",", right) if is_number(right) || matches!(pair.within, Within::Brackets(b'[' | b'{')) => {
                Gap::Optional
            }
            ("{", "}") => Gap::AsWritten,
            (",", "{") => Gap::Optional,
            // A literal of a tuple is printed as `( 1, 2 )`, and an empty one with both spaces.
            ("(", _) | (_, ")") if matches!(pair.spaces, 1 | 2) && has_tuple_literal(pair.statement) => {
                Gap::AsWritten
            }
            ("(", _) if pair.earlier == "=" && !pair.follows_space => Gap::Optional,
            ("}", ")") => Gap::Optional,
            (_, "->") | ("->", _) => Gap::Optional,
            // An attribute follows a comma, and an instruction does not.
            (_, "=") if pair.within == Within::Block && pair.earlier != "," => Gap::Space,
            ("=", _) if pair.follows_space => Gap::Space,
            _ => pair.usual_gap(),
        }
    }
}
