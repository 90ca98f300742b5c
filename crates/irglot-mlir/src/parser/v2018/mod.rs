//! MLIR of July 2018, read into today's ops.
//!
//! What was valid then but breaks one of today's rules is read all the same, and reported when the
//! program is verified.

mod attributes;
mod functions;
mod ops;
mod statements;
mod tokens;
mod types;

use foldhash::HashMap;
use irglot_ir::AffineMap;
use irglot_syntax::{Diagnostic, Span};
pub(super) use tokens::is_identifier;

use super::Parser;
use crate::{Result, codes};

const FUNCTION_KEYWORDS: [&str; 3] = ["extfunc", "cfgfunc", "mlfunc"];

/// The parser, with what only this syntax has.
struct Reader<'p, 'c> {
    parser: &'p mut Parser<'c>,
    /// A map whose definition had an error is `None`.
    maps: HashMap<&'c str, (Option<AffineMap>, Span)>,
}

/// file ::= (map-definition | function)*
pub(super) fn items(parser: &mut Parser<'_>) {
    let mut reader = Reader { parser, maps: HashMap::default() };
    while !reader.parser.cursor.at_end() && !reader.parser.has_given_up() {
        let start = reader.parser.offset();
        if let Err(error) = reader.item() {
            let starts_item = |parser: &Parser<'_>| {
                parser.peek() == b'#' || FUNCTION_KEYWORDS.iter().any(|keyword| parser.at_keyword(keyword))
            };
            reader.recover(start, error, starts_item);
        }
    }
}

impl<'c> Reader<'_, 'c> {
    fn item(&mut self) -> Result {
        if self.parser.peek() == b'#' {
            return self.map_definition();
        }
        let keyword = self.parser.token_span();
        match self.parser.keyword_of(&FUNCTION_KEYWORDS)? {
            0 => self.external_function(keyword),
            1 => self.cfg_function(keyword),
            _ => self.ml_function(keyword),
        }
    }

    /// Reports an error in what began at `start`, and skips to the next line that `can_resume` likes.
    fn recover(&mut self, start: usize, error: Diagnostic, can_resume: impl Fn(&Parser<'c>) -> bool) {
        let parser = &mut *self.parser;
        parser.extras.is_damaged = true;
        parser.report_failure(error);
        let is_safe =
            |parser: &Parser<'c>| parser.offset() > start && parser.at_line_start() && can_resume(parser);
        while !parser.cursor.at_end() && !is_safe(parser) {
            parser.cursor.skip_line();
            parser.end_token();
        }
        let skipped = parser.text(Span::new(start, parser.offset()));
        let is_in_name = |character: char| character.is_ascii_alphanumeric() || "%$._-".contains(character);
        parser.excused_names.extend(skipped.split(|character| !is_in_name(character)));
    }

    /// Keeps an error for the verifier: the text is well-formed, but breaks a rule of then or now.
    fn defer(&mut self, span: Span, message: impl Into<String>) {
        self.parser.extras.deferred.push(Diagnostic::verify(codes::INVALID_OP, span, message));
    }

    /// Warns that something has no form today.
    fn warn(&mut self, span: Span, message: &str) {
        self.parser.diagnostics.push(Diagnostic::syntax(codes::NO_MODERN_FORM, span, message).into_warning());
    }
}

/// Whether `text` shows signs of this syntax, and none of a later one.
pub(crate) fn is_of_2018(text: &str) -> bool {
    let mut has_bare_map = false;
    for line in text.lines().map(str::trim_start).filter(|line| !line.starts_with("//")) {
        let (target, value) = line.split_once(" = ").unwrap_or(("", line));
        match value.split([' ', '\t', '(']).next().unwrap_or_default() {
            "extfunc" | "cfgfunc" | "mlfunc" => return true,
            "func" | "func.func" | "\"func.func\"" => return false,
            word if word.starts_with("arith.") => return false,
            _ => has_bare_map |= target.starts_with('#') && value.starts_with('(') && value.contains("-> ("),
        }
    }
    has_bare_map
}
