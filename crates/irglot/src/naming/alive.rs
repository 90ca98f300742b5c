//! Alive's names.

use irglot_fmt::TokenKind;

use super::{Namespace, Naming, Reader, Word, is_sized};

pub(super) struct Alive;

impl Naming for Alive {
    fn reader<'t>(&self) -> Reader<'t> {
        // A `Name:` line is free text.
        let mut title_end = 0;
        Box::new(move |word| {
            if word.text == "Name" && word.after.starts_with(':') {
                title_end =
                    word.before.len() + word.text.len() + word.after.find('\n').unwrap_or(word.after.len());
            }
            let is_value = word.kind == TokenKind::Name && word.text.starts_with(['%', 'C']);
            (is_value && word.before.len() >= title_end).then_some(Namespace::Value)
        })
    }

    fn keywords(&self) -> &'static [&'static str] {
        &["Name", "Pre", "nsw", "nuw", "exact", "to", "undef", "poison", "true", "false"]
    }

    fn is_type(&self, word: &str) -> bool {
        matches!(word, "half" | "float" | "double") || is_sized(word, &["i"])
    }

    /// Nothing refers to a transformation.
    fn may_define(&self, _: Word<'_>, _: [&str; 2]) -> bool {
        false
    }

    fn expected(&self, _: &str, first: Option<u8>) -> (Namespace, bool) {
        (Namespace::Value, first != Some(b'%'))
    }

    /// The target repeats names of the source.
    fn goes_by_spelling(&self) -> bool {
        true
    }
}
