//! Alive's style.

use irglot_fmt::{Gap, Line, Pair, Role, Style, Verbatim};
use irglot_syntax::is_name_byte;

use super::line_comment_len;

pub(super) struct Alive;

impl Style for Alive {
    fn comment_len(&self, rest: &str) -> Option<usize> {
        line_comment_len(rest, ";")
    }

    /// A transformation's name is free text.
    fn verbatim(&self, rest: &str, _: [&str; 2]) -> Option<Verbatim> {
        line_comment_len(rest, "Name:").map(Verbatim::Len)
    }

    fn opens_block(&self, _: &str) -> bool {
        false
    }

    fn continues_name(&self, first: u8, byte: u8) -> bool {
        is_name_byte(byte) && !b"^#!".contains(&first)
    }

    fn role(&self, line: &Line<'_>) -> Role {
        if line.rest.starts_with("=>") { Role::Separator } else { Role::Statement }
    }

    fn gap(&self, pair: &Pair<'_>) -> Gap {
        match (pair.left, pair.right) {
            (left, "=") if left.starts_with('%') => Gap::Space,
            ("=", _) if pair.follows_space => Gap::Space,
            _ => pair.usual_gap(),
        }
    }
}
