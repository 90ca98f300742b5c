//! MLIR's style.

use std::sync::LazyLock;

use irglot_fmt::{Gap, Indent, Line, Pair, STEP, Style, Verbatim, Within};
use irglot_mlir::Registry;
use irglot_syntax::is_name_byte;

use super::{bracketed, line_comment_len, quoted_len, skip_comments, split_word};

pub(super) struct Mlir;

/// Words that go on with an op, and that no op is called.
const CLAUSE_WORDS: [&str; 17] = [
    "args",
    "attributes",
    "blocks",
    "dimensions",
    "in",
    "ins",
    "into",
    "iter_args",
    "kernel",
    "loc",
    "output_shape",
    "outs",
    "shared_outs",
    "step",
    "threads",
    "to",
    "with",
];

/// The regions that StableHLO and the sparse tensor dialect print one space in.
const NUDGED_REGIONS: [&str; 6] = ["absent", "left", "overlap", "present", "reducer", "right"];

/// The ops that have a definition wherever a file is read. Any other may be read as opaque.
static BUILT_IN: LazyLock<Registry> = LazyLock::new(irglot_dialects::registry);

fn is_in_word(byte: u8) -> bool {
    is_name_byte(byte) || byte == b'$'
}

fn is_in_results(byte: u8) -> bool {
    is_in_word(byte) || b"%-:, \t".contains(&byte)
}

/// Whether the text starts with the names of results and `=`.
fn names_results(text: &str) -> bool {
    let (_, rest) = split_word(text, is_in_results);
    rest.strip_prefix('=').is_some_and(|rest| !rest.trim_start().starts_with('%'))
}

fn starts_generic_op(text: &str) -> bool {
    quoted_len(text.as_bytes()).is_some_and(|len| text[len..].trim_start().starts_with('('))
}

/// Whether a line that starts with `word` starts an op or an alias for certain.
fn starts_statement(line: &Line<'_>, word: &str) -> bool {
    match line.rest.as_bytes()[0] {
        b'%' => names_results(line.rest),
        b'"' => starts_generic_op(line.rest),
        b'#' | b'!' => {
            line.within == Within::File && split_word(&line.rest[1..], is_in_word).1.starts_with('=')
        }
        first => (first.is_ascii_alphabetic() && word.contains('.')) || line.rest.starts_with("{-#"),
    }
}

/// Whether a line that starts with a word without a dialect goes on with an op. It may as well be
/// an op of its region's default dialect, such as `return`.
fn is_clause(line: &Line<'_>, word: &str, after: &str) -> bool {
    let is_applied = line.rest[word.len()..].starts_with(['(', '[', '<', ':']);
    is_applied
        || after.starts_with('=')
        || CLAUSE_WORDS.contains(&word)
        || matches!(line.previous, "," | "=" | "->" | "to" | "into")
        // After a label's colon comes an op.
        || (line.previous == ":" && is_scalar_type(word))
}

/// The name of the op that a statement is, if that is in its custom form.
fn op_name(statement: &str) -> &str {
    let (_, rest) = split_word(statement, |byte| statement.starts_with('%') && is_in_results(byte));
    split_word(rest.trim_start_matches(['=', ' ', '\t']), is_in_word).0
}

/// Whether only indentation tells if a line that starts with a word without a dialect goes on with
/// the op above. That is so for an op without a definition, and so irglot reads it.
fn is_left_to_the_author(line: &Line<'_>, word: &str) -> bool {
    let (name, owner) = (op_name(line.statement), op_name(line.owner));
    let is_defined = |name: &str| {
        let dialect = owner.split_once('.').map_or("builtin", |(dialect, _)| dialect);
        BUILT_IN.op(name).or_else(|| BUILT_IN.op(&format!("{dialect}.{name}"))).is_some()
    };
    let is_told_otherwise = line.rest[word.len()..].starts_with('(')
        || matches!(line.previous, "," | "=" | ":" | "->")
        || matches!(word, "attributes" | "ins" | "iter_args" | "loc" | "outs");
    let starts_known_op = || is_defined(word) && is_defined(owner);
    !(name.is_empty() || is_told_otherwise || is_defined(name) || starts_known_op())
}

fn is_scalar_type(word: &str) -> bool {
    word == "index"
        || word.trim_start_matches(['b', 'f', 'i', 's', 'u']).starts_with(|it: char| it.is_ascii_digit())
}

/// `^name`, or in 2018 `bb0`.
fn starts_label(line: &Line<'_>, word: &str) -> bool {
    let is_of_2018 = word.strip_prefix("bb").is_some_and(|number| number.parse::<u32>().is_ok());
    (line.rest.starts_with('^') || is_of_2018) && line.previous != ","
}

fn starts_type(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || "(!".contains(first))
}

impl Style for Mlir {
    fn comment_len(&self, rest: &str) -> Option<usize> {
        line_comment_len(rest, "//")
    }

    /// A dialect's type or attribute is its own business, and a constant's columns may be aligned.
    fn verbatim(&self, rest: &str, _: [&str; 2]) -> Option<Verbatim> {
        let body = match rest.as_bytes()[0] {
            b'!' | b'#' => {
                rest[1..].trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "_.$-".contains(it))
            }
            b'd' => rest.strip_prefix("dense")?.trim_start_matches(' '),
            b's' => rest.strip_prefix("sparse")?.trim_start_matches(' '),
            _ => return None,
        };
        body.starts_with('<').then(|| bracketed(rest, b'<', b'>'))
    }

    fn opens_block(&self, rest: &str) -> bool {
        let inside = skip_comments(self, &rest[1..]);
        if inside.starts_with('"') {
            return starts_generic_op(inside);
        }
        let (key, after) = split_word(inside, is_in_word);
        key.is_empty() || key == "bb0" || !after.starts_with(['=', ',', ':'])
    }

    fn opens_parameters(&self, [keyword, name]: [&str; 2]) -> bool {
        name.starts_with('@')
            && (keyword.ends_with("func") || matches!(keyword, "private" | "public" | "nested"))
    }

    fn continues_name(&self, first: u8, byte: u8) -> bool {
        is_in_word(byte) || (byte == b'-' && b"%^#!".contains(&first))
    }

    fn indent(&self, line: &Line<'_>) -> Indent {
        let (word, after) = split_word(line.rest, is_in_word);
        if let Within::Brackets(_) = line.within {
            return Indent::Statement;
        }
        match (word, line.rest.as_bytes()[0]) {
            _ if starts_label(line, word) => Indent::Label,
            _ if starts_statement(line, word) && line.previous == "=" => Indent::Head,
            _ if starts_statement(line, word) => Indent::Statement,
            ("case" | "cond" | "default" | "do" | "else", _) => Indent::Continuation(0),
            (_, b'a'..=b'z' | b'A'..=b'Z' | b'_') if is_left_to_the_author(line, word) => {
                if line.is_written_deeper { Indent::Continuation(STEP) } else { Indent::Statement }
            }
            _ if NUDGED_REGIONS.contains(&word) && after.starts_with(['=', '(']) => Indent::Continuation(1),
            ("", b'(') if line.rest.starts_with("(%") => Indent::Clause(STEP),
            ("", b'{') if self.opens_block(line.rest) => Indent::Continuation(0),
            // As `transform.foreach_match` prints its pairs.
            ("", b'@') if split_word(&line.rest[1..], is_in_word).1.starts_with("->") => {
                Indent::Continuation(2 * STEP)
            }
            _ if word.is_empty() || is_clause(line, word, after) => Indent::Continuation(STEP),
            _ => Indent::Statement,
        }
    }

    fn gap(&self, pair: &Pair<'_>) -> Gap {
        // In an opaque op, `%a:` defines a name and `%a :` uses one.
        let ends_operand = |token: &str| match token.as_bytes()[0] {
            b'%' => pair.is_spaced || BUILT_IN.op(op_name(pair.statement)).is_some(),
            last => matches!(last, b']' | b'}'),
        };
        let is_in_op = !matches!(pair.within, Within::Brackets(_));
        match (pair.left, pair.right) {
            // An opaque op may have operators of its own, such as `+=`.
            (left, "=") if left.len() == 1 && "!%&*+-/:<>^|~".contains(left) => Gap::Optional,
            // Some ops print `key=value`, but no dictionary does.
            (left, "=") if left.starts_with(['%', '#', '!']) || pair.earlier == ":" => Gap::Space,
            (_, "=") if pair.within == Within::Brackets(b'{') || pair.after.starts_with([' ', '\t']) => {
                Gap::Space
            }
            ("=", right) if pair.follows_space && !matches!(right, "<" | ">") => Gap::Space,
            // A digit after a colon is a count of results, or a line in a location.
            (left, ":")
                if is_in_op
                    && ends_operand(left)
                    && starts_type(pair.after.trim_start_matches([' ', '\t'])) =>
            {
                Gap::Space
            }
            (":", right) if starts_type(right) => Gap::Space,
            // The dimensions of a convolution: `[b, 0, f]x[0, i, o]->[b, 0, f]`.
            ("]", "->") if pair.after.starts_with('[') => Gap::Optional,
            ("->", "[") if !pair.follows_space => Gap::Optional,
            _ => pair.usual_gap(),
        }
    }
}
