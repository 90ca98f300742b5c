//! Makes one of the spellings of an unknown type or attribute, which differ in white space or by aliases.

use irglot_ir::{Type, TypeKind};

use super::Parser;
use crate::lexical::{continues_bare_id, string_len, suffix_id_len};

/// Aliases are written out until a key has this many bytes, and eight more for each of its text.
const LONGEST_KEY: usize = 4096;

/// Aliases within aliases are written out this deep.
const DEEPEST: usize = 16;

/// Whether a space between `before` and a word that starts with `next` keeps two words apart. `4 x f32` is `4xf32`.
fn separates(before: &[u8], next: u8) -> bool {
    match (before, next) {
        ([.., b'0'..=b'9'], b'x') | ([.., b'0'..=b'9' | b'?' | b']' | b'*', b'x'], _) => false,
        ([.., last], _) => continues_bare_id(*last) && continues_bare_id(next),
        _ => false,
    }
}

impl<'c> Parser<'c> {
    /// The first spelling in this file of what `body` spells. A dialect's own parser would read both alike.
    pub(crate) fn usual_spelling(&self, body: &str) -> Box<str> {
        if self.is_strict() {
            return body.into();
        }
        let mut key = Vec::with_capacity(body.len());
        self.write_key(body, LONGEST_KEY + 8 * body.len(), 0, &mut key);
        self.context.first_spelling(&key, body).into()
    }

    fn write_key(&self, text: &str, limit: usize, depth: usize, key: &mut Vec<u8>) {
        let (mut at, mut follows_space) = (0, false);
        while let Some(rest @ [first, ..]) = text.as_bytes().get(at..) {
            let len = match rest {
                [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'"', ..] => string_len(rest),
                [b'#' | b'!', name @ ..] => 1 + suffix_id_len(name),
                _ => 1,
            };
            let is_space = first.is_ascii_whitespace() || rest.starts_with(b"//");
            if !is_space {
                key.extend((follows_space && separates(key, *first)).then_some(b' '));
                let may_be_alias =
                    matches!(first, b'#' | b'!') && rest.get(len) != Some(&b'<') && depth < DEEPEST;
                let value = may_be_alias.then(|| self.alias_text(&text[at..at + len])).flatten();
                match value.filter(|value| key.len() + value.len() <= limit) {
                    Some(value) => self.write_key(value, limit, depth + 1, key),
                    None => key.extend_from_slice(&rest[..len]),
                }
            }
            (at, follows_space) = (at + len, is_space);
        }
    }

    /// Whether two types may be one to a defined dialect that reads them in C++: one has further parameters, which
    /// may be defaults, or is in a form that its definition does not know.
    pub(super) fn may_be_one_type(&self, one: Type<'_>, other: Type<'_>) -> bool {
        let may_be = |unread: Type<'_>, other: Type<'_>| {
            let TypeKind::Opaque { dialect, body } = unread.kind() else { return false };
            let (name, mnemonic) = (self.context.name(*dialect), body.split('<').next().unwrap_or(body));
            let more = |short: &str| body.strip_prefix(short.strip_suffix('>')?);
            self.registry().dialect(name).is_some()
                && match other.kind() {
                    TypeKind::Opaque { dialect: same, body: short } => {
                        dialect == same && more(short).is_some_and(|more| more.starts_with(','))
                    }
                    _ => other.name().and_then(|name| name.split_once('.')) == Some((name, mnemonic)),
                }
        };
        !self.is_strict() && (may_be(one, other) || may_be(other, one))
    }
}
