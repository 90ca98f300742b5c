//! Ops in a custom form that no definition describes.
//!
//! An op has no end marker, so its extent is a guess from brackets and line starts, as are which
//! names it uses and which it defines for its regions. Where in doubt, text counts as part of the
//! op: then it is merely unchecked, whereas a wrong split would be a false error.

use std::collections::BTreeMap;

use foldhash::HashSet;
use irglot_syntax::{Cursor, Diagnostic, Span, Stage, counted};

use super::recovery::looks_like_statement;
use super::types::starts_builtin_type;
use super::{Argument, OpState, Operand, Parser};
use crate::lexical::{continues_bare_id, starts_bare_id, suffix_id_len};
use crate::{OpDefinition, Result, codes};

/// The default dialect in an opaque op's regions, where any word may be an op.
pub(super) const UNKNOWN_DIALECT: &str = "?";

/// Words that go on with an op though they start a line at its own indentation.
const CONTINUING_WORDS: [&str; 10] =
    ["attributes", "case", "cond", "default", "do", "else", "ins", "iter_args", "loc", "outs"];

/// What was read without a definition.
#[derive(Default)]
pub(super) struct Opaque<'c> {
    /// For each dialect, its first opaque op's name and how many there are.
    tally: BTreeMap<&'c str, (Span, usize)>,
    /// Whether the reading of the current op, type or attribute rests on a [guess](Parser::guess).
    is_guess: bool,
}

/// The names in an op's text so far.
#[derive(Default)]
struct Mentions {
    /// Those that are visible and look like uses.
    uses: Vec<Operand>,
    /// Those that are not visible: region arguments if a region follows, else forward uses. Each with whether it is
    /// a use for certain, unless the op is a declaration.
    unknown: Vec<(Operand, bool)>,
    has_symbol: bool,
    /// Whether any name has a type or a value after it, as a parameter does.
    has_parameter: bool,
    /// Those that look like definitions, such as `%i = ` and `%x: `.
    binders: Vec<Span>,
}

impl<'c> Parser<'c> {
    /// Says that the syntax of the op, type or attribute that is being read is only the likely one. If the text
    /// does not fit that, it is read as opaque.
    pub fn guess(&mut self) {
        self.opaque.is_guess = !self.is_strict();
    }

    /// Gives what `parse` does, and whether that rests on a guess.
    #[inline]
    pub(super) fn guessing<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = std::mem::take(&mut self.opaque.is_guess);
        let parsed = parse(self);
        (parsed, std::mem::replace(&mut self.opaque.is_guess, outer))
    }

    /// Reads the rest of an op by its definition, or as opaque if that guesses wrong before any op in its regions.
    #[inline]
    pub(super) fn parse_or_read_as_opaque(
        &mut self,
        definition: &'c dyn OpDefinition,
        state: &mut Box<OpState<'c>>,
    ) -> Result {
        let (start, ops, outer_dialect) = (self.checkpoint(), self.module.op_count(), self.default_dialect);
        self.default_dialect = definition.default_dialect().unwrap_or_default();
        let (parsed, is_guess) = self.guessing(|parser| definition.parse(parser, state));
        if !is_guess || self.module.op_count() > ops {
            return parsed;
        }
        let indent = self.indent_of_line(state.name_span.start());
        if parsed.is_ok() && self.at_op_end(")", indent, UNKNOWN_DIALECT) {
            return parsed;
        }
        self.forget_region_read_ahead();
        self.depends_on_context();
        self.rewind(start);
        self.default_dialect = outer_dialect;
        state.clear();
        self.opaque_op(state)
    }

    /// Reads the rest of an op whose name has no usable definition.
    pub(super) fn opaque_op(&mut self, state: &mut OpState<'c>) -> Result {
        let is_typo = match self.registry().dialect_of(state.name()) {
            Some(dialect) if dialect.is_extensible() => false,
            _ if !self.text(state.name_span).contains('.') && self.definitions.get(state.name).is_none() => {
                self.default_dialect != UNKNOWN_DIALECT
            }
            Some(_) => self.definitions.get(state.name).is_none(),
            None => false,
        };
        if is_typo || self.config.strict {
            return Err(self.unknown_op(state, Stage::Syntax));
        }
        let dialect = state.name().split_once('.').map_or("", |(dialect, _)| dialect);
        self.opaque.tally.entry(dialect).or_insert((state.name_span, 0)).1 += 1;
        self.opaque_form(state)
    }

    pub(super) fn opaque_form(&mut self, state: &mut OpState<'c>) -> Result {
        self.extras.first_opaque.get_or_insert(state.name_span);
        let outer_dialect = std::mem::replace(&mut self.default_dialect, UNKNOWN_DIALECT);
        let mentions = self.opaque_text(state, outer_dialect)?;
        let unknown = self.context.unknown_type();
        let is_declaration = mentions.has_symbol
            && state.named_results == 0
            && (mentions.has_parameter || state.name().ends_with("func"));
        let bound: HashSet<&str> = mentions.binders.iter().map(|&name| self.text(name)).collect();
        let mut uses = mentions.unknown;
        uses.extend(mentions.uses.into_iter().map(|operand| (operand, false)));
        uses.sort_by_key(|(operand, _)| operand.name);
        for (operand, is_plain) in uses {
            let is_guess = !is_plain || is_declaration || bound.contains(self.text(operand.name));
            state.add_written_operand(self.value(operand, is_guess)?, unknown, operand.name);
        }
        if state.named_results > self.cursor.text().len() {
            return Err(Diagnostic::syntax(
                codes::RESULT_COUNT,
                state.name_span,
                "no op has this many results",
            ));
        }
        state.results = vec![unknown; state.named_results];
        state.is_opaque = true;
        Ok(())
    }

    fn opaque_text(&mut self, state: &mut OpState<'c>, outer_dialect: &str) -> Result<Mentions> {
        let mut mentions = Mentions::default();
        let mut unclosed: Vec<Span> = Vec::new();
        let mut previous = "";
        let op_indent = self.indent_of_line(state.name_span.start());
        loop {
            if let Some(&opener) = unclosed.last().filter(|_| self.cursor.at_end()) {
                return Err(self.error(opener, format!("this `{}` is not closed", self.text(opener))));
            }
            if unclosed.is_empty() && self.at_op_end(previous, op_indent, outer_dialect) {
                return Ok(mentions);
            }
            let start = self.offset();
            match self.peek() {
                b'%' if self.sigil_name_len(b'%').is_some() => self.mention(previous, &mut mentions)?,
                b'^' if self.sigil_name_len(b'^').is_some() => state.successors.push(self.successor()?),
                b'{' if self.at_region() => {
                    mentions.binders.extend(mentions.unknown.drain(..).map(|(operand, _)| operand.name));
                    let arguments = self.region_arguments(&mentions.binders);
                    state.regions.push(self.guessed_region(&arguments)?);
                }
                b'(' | b'[' | b'{' => unclosed.push(self.take(1)),
                closer @ (b')' | b']' | b'}') => {
                    let opener = unclosed.pop().map(|opener| self.text(opener));
                    if !matches!((opener, closer), (Some("("), b')') | (Some("["), b']') | (Some("{"), b'}'))
                    {
                        return Err(self.error(self.token_span(), "this closes no bracket of its kind"));
                    }
                    self.take(1);
                }
                b'"' => _ = self.string_bytes()?,
                first => {
                    let token = self.take(self.opaque_token_len());
                    mentions.has_symbol |= first == b'@';
                    self.note_aliases_in(token);
                }
            }
            previous = self.text(self.span_from(start));
        }
    }

    /// A type or attribute with its `<…>` is one token, so that nothing in it is misread.
    fn opaque_token_len(&self) -> usize {
        let token = self.token_span();
        let word = self.text(token);
        let takes_body =
            word.starts_with(['!', '#']) || word.starts_with("affine_") || starts_builtin_type(word);
        let has_body = takes_body && self.cursor.peek_at(token.len()) == b'<';
        let end = has_body.then(|| self.body_end(token.end()).ok()).flatten();
        end.unwrap_or(token.end()) - token.start()
    }

    fn mention(&mut self, previous: &str, mentions: &mut Mentions) -> Result {
        let operand = self.operand()?;
        let is_annotated = self.peek() == b':' && self.offset() == self.previous_end && !self.at_line_start();
        let is_assigned = self.at("=") && !self.at("==") && !self.at("=>");
        let is_visible = self.scopes.value_of(operand).is_some();
        mentions.has_parameter |= !is_visible && (is_assigned || self.peek() == b':');
        if is_annotated || is_assigned || previous == "as" {
            mentions.binders.push(operand.name);
            // Some write `%x: i32` for a use, and some assign to what exists.
            mentions.uses.extend(is_visible.then_some(operand));
        } else if is_visible {
            mentions.uses.push(operand);
        } else if self.scopes.get(operand.name).is_none() {
            // In `-> %x as type`, the name only says which operand a result reuses.
            mentions.unknown.push((operand, !self.at_keyword("as")));
        }
        Ok(())
    }

    /// One argument for each name, as its last binder defines it.
    fn region_arguments(&self, binders: &[Span]) -> Vec<Argument<'c>> {
        let mut seen = HashSet::default();
        let last_of_name = binders.iter().rev().filter(|&&name| seen.insert(self.text(name)));
        let mut arguments: Vec<_> =
            last_of_name.map(|&name| Argument::new(name, self.context.unknown_type())).collect();
        arguments.reverse();
        arguments
    }

    /// Whether the `{` at the cursor starts a region, and not a dictionary or a list.
    fn at_region(&mut self) -> bool {
        let before = self.checkpoint();
        self.take(1);
        let is_region = match self.peek_keyword() {
            Some(word) => {
                let is_on_own_line = self.at_line_start();
                self.take(word.len());
                let is_key =
                    matches!(self.peek(), b'=' | b',' | b':') || (self.at("}") && !self.at_line_start());
                !is_key && (is_on_own_line || word.contains('.'))
            }
            None => !matches!(self.peek(), b'#' | b'!') && looks_like_statement(self.cursor),
        };
        self.rewind(before);
        is_region
    }

    fn at_op_end(&mut self, previous: &str, op_indent: usize, dialect: &str) -> bool {
        if self.at_keyword("loc") && !matches!(previous, "=" | "," | ":") {
            // A location that the op ends with is the op's own, for the caller to read.
            let (before, name_len) = (self.checkpoint(), "loc".len());
            self.take(name_len);
            let end = (self.peek() == b'(').then(|| self.body_end(self.offset()).ok()).flatten();
            end.inspect(|&end| self.resume_at(end));
            let is_last = end.is_some() && self.at_next_statement(")", op_indent, dialect);
            self.rewind(before);
            return is_last;
        }
        self.at_next_statement(previous, op_indent, dialect)
    }

    fn at_next_statement(&self, previous: &str, op_indent: usize, dialect: &str) -> bool {
        if self.cursor.at_end() || self.peek() == b'}' {
            return true;
        }
        if !self.at_line_start()
            || (matches!(previous, "," | "=" | ":" | "->") && !is_op_with_results(self.cursor))
        {
            return false;
        }
        match (self.peek(), self.peek_keyword()) {
            (b'^', _) => self.at_block_label(),
            (b'%', _) => is_op_with_results(self.cursor),
            (_, Some(word)) if !word.contains('.') => {
                let is_known_op = self.registry().op(&format!("{dialect}.{word}")).is_some();
                let is_aligned =
                    self.indent_of_line(self.offset()) <= op_indent && !CONTINUING_WORDS.contains(&word);
                is_known_op
                    || (dialect == UNKNOWN_DIALECT && is_aligned && self.cursor.peek_at(word.len()) != b'(')
            }
            _ => looks_like_statement(self.cursor),
        }
    }

    /// Tells `^bb1(%x: i32):` from a branch's `^bb1(%x : i32)` on a line of its own.
    fn at_block_label(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.advance(1 + suffix_id_len(&ahead.rest()[1..]));
        ahead.skip_while(|byte| byte == b' ');
        if ahead.peek() == b'(' {
            ahead.seek(self.body_end(ahead.offset()).unwrap_or(0));
            ahead.skip_while(|byte| byte == b' ');
        }
        ahead.peek() == b':'
    }

    /// The spaces that the line of `offset` starts with, if that is within a screen's width.
    fn indent_of_line(&self, offset: usize) -> usize {
        const FARTHEST: usize = 1024;
        let before = &self.cursor.text().as_bytes()[offset.saturating_sub(FARTHEST)..offset];
        let line = &before[memchr::memrchr(b'\n', before).map_or(0, |line_feed| line_feed + 1)..];
        line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    pub(super) fn warn_of_opaque_ops(&mut self) {
        // An op without a prefix is in a region of an opaque op, which has its own warning.
        for (dialect, (first, count)) in
            std::mem::take(&mut self.opaque.tally).into_iter().filter(|entry| !entry.0.is_empty())
        {
            let ops = counted(count, "op");
            let message = format!(
                "{ops} of `{dialect}` had no definition to be read with: syntax, types and rules are unchecked"
            );
            let help = match self.similar_known_op(self.text(first)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "`--dialect` loads a definition, and `irglot dialect import` makes one from ODS"
                    .to_owned(),
            };
            self.diagnostics
                .push(Diagnostic::syntax(codes::OPAQUE, first, message).with_help(help).into_warning());
        }
    }
}

/// Whether the text starts with result names, `=` and an op's name.
fn is_op_with_results(mut ahead: Cursor<'_>) -> bool {
    if ahead.peek() != b'%' {
        return false;
    }
    ahead.skip_while(|byte| continues_bare_id(byte) || byte.is_ascii_whitespace() || b"%-:,".contains(&byte));
    let is_assignment = ahead.eat(b'=');
    ahead.skip_while(|byte| byte.is_ascii_whitespace());
    is_assignment && (starts_bare_id(ahead.peek()) || (ahead.peek() == b'"' && looks_like_statement(ahead)))
}
