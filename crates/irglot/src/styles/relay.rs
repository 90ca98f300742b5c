//! Relay's style.

use irglot_fmt::{Gap, Line, Pair, Role, Style, Verbatim};
use irglot_syntax::is_name_byte;

use super::{line_comment_len, quoted};

pub(super) struct Relay;

impl Style for Relay {
    /// Block comments nest.
    fn comment_len(&self, rest: &str) -> Option<usize> {
        if !rest.starts_with("/*") {
            return line_comment_len(rest, "//");
        }
        let (mut at, mut depth) = (2, 1);
        while depth > 0 && at < rest.len() {
            let step = match &rest.as_bytes()[at..] {
                [b'/', b'*', ..] => 1,
                [b'*', b'/', ..] => -1,
                _ => 0,
            };
            depth += step;
            at += if step == 0 { 1 } else { 2 };
        }
        Some(at)
    }

    /// A string may span lines, and the metadata section is JSON to the end of the file.
    fn verbatim(&self, rest: &str, _: [&str; 2]) -> Option<Verbatim> {
        if rest.starts_with('"') {
            return Some(quoted(rest));
        }
        rest.starts_with("#[metadata]").then_some(Verbatim::Len(rest.len()))
    }

    fn opens_block(&self, _: &str) -> bool {
        true
    }

    /// A data type without constructors, or a match without arms, is printed with a line of spaces.
    fn ends_with_space(&self, statement: &str, last: &str) -> bool {
        last == "{" && (statement.starts_with("type ") || statement.starts_with("match?"))
    }

    fn continues_name(&self, first: u8, byte: u8) -> bool {
        is_name_byte(byte) && !b"^#!".contains(&first)
    }

    fn role(&self, _: &Line<'_>) -> Role {
        Role::Statement
    }

    fn gap(&self, pair: &Pair<'_>) -> Gap {
        match (pair.left, pair.right) {
            (_, ";") => Gap::Tight,
            ("=>", _) | (_, "=>") => Gap::Space,
            (left, "=") if left.starts_with('%') => Gap::Space,
            (":", _) if pair.earlier.starts_with('%') => Gap::Space,
            ("if" | "match" | "fn", "(") | ("}", "else") | ("else", "{") => Gap::Space,
            ("=", _) if pair.follows_space => Gap::Space,
            _ => pair.usual_gap(),
        }
    }
}
