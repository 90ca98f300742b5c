//! HLO's names. The sigil is optional, and the same for instructions and computations.

use irglot_fmt::TokenKind;

use super::{Namespace, Naming, Reader, Word, is_sized};

pub(super) struct Hlo;

/// The attributes that name computations.
const CALLERS: [&str; 10] = [
    "body",
    "branch_computations",
    "called_computations",
    "calls",
    "condition",
    "false_computation",
    "scatter",
    "select",
    "to_apply",
    "true_computation",
];

#[derive(Default)]
struct Place<'t> {
    previous: &'t str,
    /// The attribute that is being read, and how many brackets are open in its value.
    attribute: Option<(&'t str, usize)>,
}

impl<'t> Place<'t> {
    fn read(&mut self, word: Word<'t>) -> Option<Namespace> {
        let is_name = word.kind == TokenKind::Name;
        let previous = std::mem::replace(&mut self.previous, word.text);
        let Some((key, depth)) = self.attribute else {
            if is_name && previous == "," && word.after.trim_start().starts_with('=') {
                self.attribute = Some((word.text, 0));
                return None;
            }
            let is_opcode_or_shape = word.after.starts_with(['(', '[']);
            return (is_name && !is_opcode_or_shape).then_some(Namespace::Value);
        };
        let depth = match word.text {
            "{" | "(" | "[" => depth + 1,
            "}" | ")" | "]" => depth.saturating_sub(1),
            _ => depth,
        };
        self.attribute = (depth > 0 || word.text == "=").then_some((key, depth));
        match key {
            "control-predecessors" if is_name => Some(Namespace::Value),
            _ => (is_name && CALLERS.contains(&key)).then_some(Namespace::Symbol),
        }
    }
}

impl Naming for Hlo {
    fn reader<'t>(&self) -> Reader<'t> {
        let mut place = Place::default();
        Box::new(move |word| place.read(word))
    }

    fn keywords(&self) -> &'static [&'static str] {
        &["HloModule", "ENTRY", "ROOT", "true", "false"]
    }

    fn is_type(&self, word: &str) -> bool {
        word == "pred" || is_sized(word, &["s", "u", "f", "bf", "c"])
    }

    /// Only an attribute names a computation.
    fn expected(&self, before: &str, first: Option<u8>) -> (Namespace, bool) {
        if before.ends_with('=') {
            (Namespace::Symbol, false)
        } else {
            (Namespace::Value, first != Some(b'%'))
        }
    }

    fn has_optional_sigil(&self) -> bool {
        true
    }
}
