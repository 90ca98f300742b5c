//! MLIR's style.

use irglot_fmt::{Gap, Indent, Line, Pair, STEP, Style};
use irglot_syntax::is_name_byte;

use super::{bracketed_len, line_comment_len, split_word};

pub(super) struct Mlir;

/// Words that go on with an op, and that no op is called.
const CLAUSE_WORDS: [&str; 7] =
    ["attributes", "dimensions", "ins", "iter_args", "loc", "outs", "permutation"];

fn is_in_word(byte: u8) -> bool {
    is_name_byte(byte) || byte == b'$'
}

/// Whether the text starts with the names of results and `=`.
fn names_results(text: &str) -> bool {
    let (_, rest) = split_word(text, |byte| is_in_word(byte) || b"%-:, \t".contains(&byte));
    rest.strip_prefix('=').is_some_and(|rest| !rest.trim_start().starts_with('%'))
}

/// Whether the bracket that `text` starts with holds ops, and not a list or a dictionary.
fn is_region(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('{').filter(|inside| !inside.starts_with("-#")) else {
        return text.is_empty();
    };
    let (key, rest) = split_word(inside.trim_start(), |byte| is_in_word(byte) || byte == b'"');
    key.is_empty() || !rest.starts_with(['=', ',', ':'])
}

impl Style for Mlir {
    fn comment_len(&self, rest: &str) -> Option<usize> {
        line_comment_len(rest, "//")
    }

    /// A dialect's type or attribute is its own business, and a constant is too long to look into.
    fn verbatim_len(&self, text: &str, at: usize) -> Option<usize> {
        let rest = &text[at..];
        let name_len = match rest.strip_prefix(['!', '#']) {
            Some(name) => 1 + split_word(name, |byte| is_in_word(byte) || byte == b'-').0.len(),
            None => ["dense", "sparse"].into_iter().find(|word| rest.starts_with(word))?.len(),
        };
        let body = Some(&rest[name_len..]).filter(|body| body.starts_with('<'))?;
        Some(name_len + bracketed_len(body, b'<', b'>').unwrap_or(body.len()))
    }

    fn continues_name(&self, first: u8, byte: u8) -> bool {
        is_in_word(byte) || (byte == b'-' && b"%^#!".contains(&first))
    }

    fn indent(&self, line: &Line<'_>) -> Indent {
        if !is_region(line.enclosing) {
            return Indent::Statement;
        }
        let (word, after) = split_word(line.rest, is_in_word);
        let is_op = match line.rest.as_bytes()[0] {
            b'%' => names_results(line.rest),
            b'"' => true,
            b'#' | b'!' => {
                line.enclosing.is_empty() && split_word(&line.rest[1..], is_in_word).1.starts_with('=')
            }
            _ => word.contains('.') || line.rest.starts_with("{-#"),
        };
        match word {
            _ if line.rest.starts_with('^') && line.previous != "," => Indent::Label,
            _ if is_op && line.previous != "=" => Indent::Statement,
            "case" | "default" | "else" | "do" => Indent::Continuation(0),
            // As StableHLO prints its loops and reductions.
            "cond" | "reducer" => Indent::Continuation(1),
            "" if line.rest.starts_with("(%") => Indent::Clause(STEP),
            "" if line.rest.starts_with('{') => Indent::Continuation(0),
            "" => Indent::Continuation(STEP),
            _ if CLAUSE_WORDS.contains(&word) || after.starts_with('=') => Indent::Continuation(STEP),
            _ if matches!(line.previous, "," | "=" | "->") => Indent::Continuation(STEP),
            _ => Indent::Statement,
        }
    }

    fn gap(&self, pair: &Pair<'_>) -> Gap {
        let is_name = |token: &str| token.starts_with(['%', '#', '!']);
        match (pair.left, pair.right) {
            (left, "=") if is_name(left) || pair.after.starts_with(' ') => Gap::Space,
            ("=", _) if pair.follows_space => Gap::Space,
            // A digit after a colon is a count of results, or a line in a location.
            (":", right)
                if right.starts_with(|first: char| first.is_ascii_alphabetic() || "(!".contains(first)) =>
            {
                Gap::Space
            }
            _ => pair.usual_gap(),
        }
    }
}
