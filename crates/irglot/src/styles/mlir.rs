//! MLIR's style.

use std::sync::LazyLock;

use irglot_fmt::{Gap, Line, Pair, Role, Style, Verbatim, Within};
use irglot_mlir::Registry;
use irglot_syntax::is_name_byte;

use super::{bracketed, line_comment_len, quoted_len, skip_comments, split_word};

pub(super) struct Mlir;

/// Words that go on with an op even at its own indentation.
const CLAUSE_WORDS: [&str; 9] = ["attributes", "case", "cond", "default", "do", "else", "ins", "loc", "outs"];

/// How the names of the ops start whose printers may end a line with a space.
const SPACED_OPS: [&str; 23] = [
    "acc.",
    "emitc.switch",
    "foreach_match",
    "gpu.",
    "irdl.",
    "linalg.broadcast",
    "linalg.reduce",
    "linalg.transpose",
    "llvm.extractvalue",
    "llvm.insertvalue",
    "llvm.shufflevector",
    "omp.",
    "operation",
    "pdl.",
    "pdl_interp.",
    "print",
    "range",
    "results",
    "scf.index_switch",
    "scf.reduce",
    "smt.",
    "stablehlo.return",
    "transform.",
];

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

/// The name of the op that a statement is, if that is in its custom form.
fn op_name(statement: &str) -> &str {
    let (_, rest) = split_word(statement, |byte| statement.starts_with('%') && is_in_results(byte));
    split_word(rest.trim_start_matches(['=', ' ', '\t', '\n']), is_in_word).0
}

/// Whether a line that starts with a word without a dialect goes on with the op above. It may as well be an op
/// of its region's default dialect, such as `return`. Where only indentation tells, it does so for the parser too.
fn is_clause(line: &Line<'_>, word: &str, after: &str) -> bool {
    let dialect = op_name(line.owner).split_once('.').map_or("builtin", |(dialect, _)| dialect);
    let is_known_op =
        [dialect, "func"].iter().any(|dialect| BUILT_IN.op(&format!("{dialect}.{word}")).is_some());
    let is_in_known_op = line.owner.is_empty()
        || BUILT_IN.op(op_name(line.owner)).is_some()
        || !op_name(line.owner).contains('.');
    let is_told = line.rest[word.len()..].starts_with(['(', '[', '<', ':'])
        || after.starts_with('=')
        || CLAUSE_WORDS.contains(&word)
        || matches!(line.previous, "," | "=" | "->" | "to" | "into");
    !(line.statement.is_empty() || (is_known_op && is_in_known_op)) && (is_told || line.is_written_deeper)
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

    fn moves_verbatim(&self) -> bool {
        true
    }

    fn holds_definitions(&self, statement: &str) -> bool {
        let name = op_name(statement);
        name.ends_with("module") || name.ends_with(".circuit")
    }

    fn ends_with_space(&self, statement: &str, last: &str) -> bool {
        last != "{" && SPACED_OPS.iter().any(|start| op_name(statement).starts_with(start))
    }

    fn continues_name(&self, first: u8, byte: u8) -> bool {
        is_in_word(byte) || (byte == b'-' && b"%^#!".contains(&first))
    }

    fn role(&self, line: &Line<'_>) -> Role {
        let (word, after) = split_word(line.rest, is_in_word);
        let starts_op = match word {
            _ if starts_label(line, word) => return Role::Label,
            _ if starts_statement(line, word) => line.previous != "=",
            _ => {
                word.starts_with(|first: char| first.is_alphabetic() || first == '_')
                    && !is_clause(line, word, after)
            }
        };
        if starts_op { Role::Statement } else { Role::Continuation }
    }

    fn gap(&self, pair: &Pair<'_>) -> Gap {
        // In an opaque op, `%a:` defines a name and `%a :` uses one.
        let ends_operand = |token: &str| match token.as_bytes()[0] {
            b'%' => pair.spaces > 0 || BUILT_IN.op(op_name(pair.statement)).is_some(),
            last => matches!(last, b']' | b'}'),
        };
        let is_in_op = !matches!(pair.within, Within::Brackets(_));
        let is_at_results =
            pair.right == "=" || (pair.left == "=" && pair.earlier.starts_with(['%', '#', '!']));
        match (pair.left, pair.right) {
            // Printers write two spaces where an optional part of an op is absent.
            (left, right)
                if pair.spaces == 2
                    && !is_at_results
                    && !matches!((left, right), ("(" | "[", _) | (_, ")" | "]" | ",")) =>
            {
                Gap::AsWritten
            }
            // Flags are printed as `fastmath<nnan,ninf>`.
            (",", right)
                if right.bytes().all(|it| it.is_ascii_lowercase())
                    && pair
                        .after
                        .trim_start_matches(|it: char| it.is_ascii_alphabetic() || it == ',')
                        .starts_with('>') =>
            {
                Gap::Optional
            }
            // An opaque op may have operators of its own, such as `+=`.
            (left, "=") if left.len() == 1 && "!%&*+-/:<>^|~".contains(left) => Gap::Optional,
            // Some ops print `key=value`, but no dictionary does.
            (left, "=") if left.starts_with(['%', '#', '!']) || pair.earlier == ":" => Gap::Space,
            (_, "=")
                if (pair.within == Within::Brackets(b'{') && !pair.after.starts_with('%'))
                    || pair.after.starts_with([' ', '\t']) =>
            {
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
            // `wasmssa.if` is printed with this.
            ("\"else \"", "{") => Gap::Optional,
            // The dimensions of a convolution: `[b, 0, f]x[0, i, o]->[b, 0, f]`.
            ("]", "->") if pair.after.starts_with('[') => Gap::Optional,
            ("->", "[") if !pair.follows_space => Gap::Optional,
            _ => pair.usual_gap(),
        }
    }
}
