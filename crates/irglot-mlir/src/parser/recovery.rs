//! Goes on after an error, so that one run finds every independent one.

use foldhash::HashMap;
use irglot_ir::{BlockId, ValueId};
use irglot_syntax::{Cursor, Diagnostic, Span, limits};

use super::indentation::{Gap, first_gap};
use super::ops::{Head, ResultName};
use super::values::ForwardUse;
use super::{OpState, Parser};
use crate::lexical::{continues_bare_id, starts_bare_id, string_len, suffix_id_len};

/// What is unsettled while the file is read.
#[derive(Default)]
pub(super) struct Recovery<'c> {
    /// Uses of names that are not yet defined, by isolated region and name.
    pub forward_uses: HashMap<(u32, &'c str), Vec<ForwardUse>>,
    /// The value that each placeholder turned out to be.
    pub settled: HashMap<ValueId, ValueId>,
    pub typo_searches: usize,
    /// Text before this was read as a region, and need not be skipped.
    pub last_region_end: usize,
    pub has_given_up: bool,
    /// Whether the text ended with a region open.
    pub lacks_brace: bool,
}

/// The results of a faulty op beyond this many are not made, only excused.
const MOST_FAULTY_RESULTS: u32 = 64;

/// Whether the text starts as an op, a block or an alias definition does, and as little else.
pub(super) fn looks_like_statement(mut ahead: Cursor<'_>) -> bool {
    let is_blank = |byte| byte == b' ' || byte == b'\t';
    match ahead.peek() {
        b'^' => true,
        b'"' => {
            ahead.advance(string_len(ahead.rest()));
            ahead.skip_while(is_blank);
            ahead.peek() == b'('
        }
        b'%' | b'#' | b'!' => {
            ahead.skip_while(|byte| continues_bare_id(byte) || b"%#!-:, \t".contains(&byte));
            let is_assignment = ahead.eat(b'=');
            ahead.skip_while(is_blank);
            is_assignment && ahead.peek() != b'%'
        }
        first if starts_bare_id(first) => {
            let word = ahead.take_while(continues_bare_id);
            ahead.skip_while(is_blank);
            let is_op_name = word.contains('.') || matches!(word, "return" | "call" | "module");
            is_op_name && !matches!(ahead.peek(), b'=' | b',')
        }
        _ => ahead.at("{-#"),
    }
}

impl<'c> Parser<'c> {
    #[inline]
    pub(super) fn has_given_up(&self) -> bool {
        self.recovery.has_given_up || self.diagnostics.is_full()
    }

    /// An error that only follows from one already reported, and is not shown.
    pub(super) fn follow_on_error(&self, span: Span) -> Diagnostic {
        self.error(span, "")
    }

    pub(super) fn unclosed_region(&mut self, open: usize) -> Diagnostic {
        if self.has_given_up() {
            return self.follow_on_error(Span::at(self.offset()));
        }
        self.recovery.lacks_brace = true;
        self.expected("`}`").with_note(Span::new(open, open + 1), "the region starts here")
    }

    /// Moves the error for a missing `}` to where the indentation has the region end. All that follows there was
    /// read in the wrong region, and so says nothing.
    #[cold]
    pub(super) fn locate_missing_brace(&mut self) {
        let Some(Gap { open, at }) = first_gap(self.cursor.text()) else { return };
        let earlier = std::mem::take(&mut self.diagnostics).into_sorted();
        self.diagnostics.extend(earlier.into_iter().filter(|found| found.span().start() < at));
        self.extras.signs.retain(|sign| sign.span.start() < at);
        let error = self.error(Span::at(at), "expected `}`, as the next line is indented less");
        let error = error.with_note(Span::new(open, open + 1), "the region starts here");
        self.report(error.with_help("the file has more `{` than `}`"));
    }

    /// Reports an error that ended a statement. Nothing is read past a limit or the end of the text.
    pub(super) fn report_failure(&mut self, error: Diagnostic) {
        let is_fatal = error.code() == limits::LIMIT;
        let was_at_end = self.cursor.at_end() && error.span().start() >= self.previous_end;
        if !error.message().is_empty() && !self.recovery.has_given_up {
            self.report(error);
        }
        self.recovery.has_given_up |= is_fatal || was_at_end;
    }

    /// Reports the error of what started at `start`, and moves to whatever comes after that.
    pub(super) fn recover(&mut self, start: usize, error: Diagnostic) {
        let failed_at = error.span().start().min(self.offset());
        self.report_failure(error);
        if self.has_given_up() {
            return;
        }
        let from = start.max(self.recovery.last_region_end);
        let end = self.end_of_damage(start, from, failed_at);
        self.resume_at(end);
    }

    /// Where the next statement after `failed_at` starts, or the enclosing region ends.
    ///
    /// Any bracket may be the typo, so only a `{` that ends its line is trusted to be closed.
    fn end_of_damage(&mut self, start: usize, from: usize, failed_at: usize) -> usize {
        let text = self.cursor.text();
        let indent_at =
            |offset: usize| text.as_bytes()[..offset].iter().rev().take_while(|&&byte| byte == b' ').count();
        let indent = indent_at(start);
        let (mut open_regions, mut open_inline) = (0usize, 0usize);
        let mut ahead = self.cursor;
        ahead.seek(from);
        while !ahead.at_end() {
            let at = ahead.offset();
            let byte = ahead.peek();
            match byte {
                b'"' => {
                    ahead.advance(string_len(ahead.rest()));
                    // A string that is not closed has swallowed the braces on the rest of its line.
                    let swallowed = ahead.text_from(at + 1).trim_ascii_end();
                    if !swallowed.ends_with('"') {
                        let closed = swallowed.matches('}').count() + usize::from(swallowed.ends_with('{'));
                        let closed = closed.saturating_sub(swallowed.matches('{').count());
                        open_regions = open_regions.saturating_sub(closed.saturating_sub(open_inline));
                        open_regions += usize::from(swallowed.ends_with('{'));
                        open_inline = open_inline.saturating_sub(closed);
                    }
                }
                b'/' if ahead.at("//") => ahead.skip_line(),
                b'%' | b'^' => {
                    ahead.advance(1 + suffix_id_len(&ahead.rest()[1..]));
                    self.excused_names.insert(ahead.text_from(at));
                }
                b'{' => {
                    ahead.advance(1);
                    ahead.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
                    let ends_line = ahead.peek() == b'\n' || ahead.at("//");
                    *if ends_line { &mut open_regions } else { &mut open_inline } += 1;
                }
                b'}' if open_inline + open_regions == 0 && at > start && at >= failed_at => return at,
                b'}' => {
                    let open = if open_inline > 0 { &mut open_inline } else { &mut open_regions };
                    *open = open.saturating_sub(1);
                    ahead.advance(1);
                }
                b'\n' => {
                    ahead.skip_while(|byte| byte.is_ascii_whitespace());
                    let closes_outer = ahead.peek() == b'}' && indent_at(ahead.offset()) < indent;
                    if open_regions == 0
                        && ahead.offset() >= failed_at
                        && (closes_outer || looks_like_statement(ahead))
                    {
                        break;
                    }
                }
                _ => ahead.advance(1),
            }
        }
        ahead.offset()
    }

    /// Adds an opaque op for one that had an error. It keeps the regions that were read.
    pub(super) fn add_faulty_op(
        &mut self,
        block: BlockId,
        start: usize,
        names: &[ResultName],
        state: &mut OpState<'c>,
    ) {
        let is_new = |name: &&ResultName| self.scopes.get(name.span).is_none();
        let bounded = |name: &ResultName| ResultName { count: name.count.min(MOST_FAULTY_RESULTS), ..*name };
        let names: Vec<ResultName> = names.iter().filter(is_new).map(bounded).collect();
        if state.name_span.is_empty() {
            state.name = self.context.name_id("");
        }
        state.is_opaque = true;
        state.successors.clear();
        state.results = vec![self.context.unknown_type(); super::ops::named_count(&names)];
        let text = self.text(self.span_from(start)).trim_ascii_end();
        let head = Head { block, start, names: &names };
        self.add(head, state, Span::new(start, start + text.len()), None);
    }
}
