//! Cuts the lines of a dump into the parts that differ from line to line, and a pattern of the rest.
//!
//! ```text
//! %sum.7 = f32[8]{0} reduce(%x.3, %zero), dimensions={1}, to_apply=%add.2, metadata={op_name="sum"}
//! ▔▔▔▔▔▔   ▔▔▔▔▔▔▔▔▔        ▔▔▔▔  ▔▔▔▔▔                            ▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔▔
//! ```
//!
//! This needs no context, so any thread can do it. It is also only a guess: the parser trusts a pattern once
//! it has read a line of it in full, and found the same parts.

use std::ops::Range;

use hashbrown::HashTable;
use irglot_syntax::{Cursor, Span, run_length};

use super::attributes::METADATA;
use super::lexer::{Lexer, is_word_byte, starts_word};
use super::scope::{NameHasher, may_be_reserved, spread};
use super::shape::compact_spelling;
use crate::attribute::PlainMetadata;

/// A longer line seldom has its like.
const LONGEST: usize = 4096;

const USUAL_LINE: usize = 80;

/// How many names are kept at hand, to find operands among.
const RECENT: usize = 1024;

/// What stands for each part in a pattern. UTF-8 has none of these bytes.
const SHAPE_MARK: u8 = 0xFB;
const NUMBER_MARK: u8 = 0xFC;
const OPERAND_MARK: u8 = 0xFD;
const CALLEE_MARK: u8 = 0xFE;
const METADATA_MARK: u8 = 0xFF;

/// The lines that start in some range of the text and look like one instruction each.
#[derive(Default)]
pub(super) struct Stretch {
    pub lines: Vec<Line>,
    pub operands: Vec<Name>,
    pub slot_count: u32,
    /// Each pattern and each shape once, as a range of `pattern_bytes`.
    patterns: Vec<Range<usize>>,
    pattern_bytes: Vec<u8>,
}

pub(super) struct Line {
    pub span: Span,
    /// Whether the previous line of the text is the previous line of the stretch.
    pub follows_another: bool,
    pub is_root: bool,
    pub name: Name,
    pub may_be_reserved: bool,
    pub pattern: u32,
    /// The result's shape, or empty if that is part of the pattern.
    pub shape: Span,
    /// Lines of the stretch with the same number spell that shape alike.
    pub shape_number: u32,
    /// A range of [`Stretch::operands`].
    pub operands: Range<u32>,
    pub parameter_number: Option<u32>,
    /// The name after `calls=` or `to_apply=`, or empty.
    pub callee: Span,
    /// The braces after `metadata=`, which are valid, or empty.
    pub metadata: Span,
}

impl Line {
    /// Where the last part before the opcode that is cut out ends.
    #[inline]
    pub fn head_end(&self) -> usize {
        self.name.span.end().max(self.shape.end())
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Name {
    /// With its `%`.
    pub span: Span,
    pub hash: u32,
    /// Names with the same slot are spelled alike, so the parser looks up only the first.
    pub slot: u32,
}

impl Stretch {
    /// Replaces its lines with those that follow a line feed in `range`.
    pub fn refill(mut self, text: &str, range: Range<usize>, hasher: &NameHasher) -> Self {
        self.lines.clear();
        self.operands.clear();
        self.patterns.clear();
        self.pattern_bytes.clear();
        self.slot_count = 0;
        self.lines.reserve(range.len() / USUAL_LINE);
        let mut cutter = Cutter {
            cursor: Cursor::new(text),
            hasher,
            known_patterns: HashTable::with_capacity(range.len() / USUAL_LINE / 8),
            stretch: self,
            pattern: Vec::new(),
            copied: 0,
            recent: [Name::default(); RECENT],
        };
        let first_feed = memchr::memchr(b'\n', &text.as_bytes()[range.clone()]);
        cutter.cursor.seek(first_feed.map_or(range.end, |at| range.start + at));
        while cutter.cursor.offset() < range.end {
            cutter.cursor.advance(1);
            let first_operand = cutter.stretch.operands.len();
            if cutter.line().is_none() {
                cutter.stretch.operands.truncate(first_operand);
                cutter.cursor.skip_line();
            }
        }
        cutter.stretch
    }

    /// The number of a pattern or a shape. `known` has the hash and the number of each.
    #[inline(always)]
    fn index_of(&mut self, text: &[u8], known: &mut HashTable<(u32, u32)>, hasher: &NameHasher) -> u32 {
        let hash = hasher.hash(text);
        let is_it = |&(own, index): &(u32, u32)| own == hash && self.pattern(index) == text;
        if let Some(&(_, index)) = known.find(spread(hash), is_it) {
            return index;
        }
        let (index, start) = (self.patterns.len() as u32, self.pattern_bytes.len());
        self.pattern_bytes.extend_from_slice(text);
        self.patterns.push(start..self.pattern_bytes.len());
        known.insert_unique(spread(hash), (hash, index), |&(own, _)| spread(own));
        index
    }

    pub fn pattern_count(&self) -> usize {
        self.patterns.len()
    }

    pub fn pattern(&self, index: u32) -> &[u8] {
        &self.pattern_bytes[self.patterns[index as usize].clone()]
    }

    #[inline]
    pub fn operands_of(&self, line: &Line) -> &[Name] {
        &self.operands[line.operands.start as usize..line.operands.end as usize]
    }
}

/// No method moves past the end of a line.
struct Cutter<'s> {
    cursor: Cursor<'s>,
    hasher: &'s NameHasher,
    stretch: Stretch,
    /// The hash and index of each pattern.
    known_patterns: HashTable<(u32, u32)>,
    /// The pattern of the present line, up to the offset `copied`.
    pattern: Vec<u8>,
    copied: usize,
    /// The latest names by their hashes, with spans that leave out the `%`.
    recent: [Name; RECENT],
}

impl<'s> Cutter<'s> {
    /// line ::= 'ROOT '? name ' = ' shape ' ' opcode '(' operands attributes '\n'
    #[inline]
    fn line(&mut self) -> Option<()> {
        let follows_another =
            self.stretch.lines.last().is_some_and(|last| last.span.end() + 1 == self.cursor.offset());
        self.cursor.skip_while(|byte| byte == b' ');
        let (start, first_operand) = (self.cursor.offset(), self.stretch.operands.len() as u32);
        let is_root = self.cursor.eat_str("ROOT ");
        let (name, text) = self.name(false)?;
        let is_keyword = matches!(text, b"ROOT" | b"ENTRY");
        if is_keyword || !self.cursor.eat_str(" = ") {
            return None;
        }
        self.pattern.clear();
        self.copied = self.cursor.offset();
        let shape = self.shape();
        self.skip_to_operands()?;
        let parameter_number = self.parameter_number();
        self.operands(start + LONGEST)?;
        let (callee, metadata) = self.attributes(start + LONGEST)?;
        let span = self.cursor.span_from(start);
        self.keep_up_to(span.end());
        if !self.ends_instruction() {
            return None;
        }
        let pattern = self.stretch.index_of(&self.pattern, &mut self.known_patterns, self.hasher);
        let shape_number =
            self.stretch.index_of(&self.bytes()[shape.range()], &mut self.known_patterns, self.hasher);
        self.stretch.lines.push(Line {
            span,
            follows_another,
            is_root,
            name,
            may_be_reserved: may_be_reserved(text),
            pattern,
            shape,
            shape_number,
            operands: first_operand..self.stretch.operands.len() as u32,
            parameter_number,
            callee,
            metadata,
        });
        Some(())
    }

    #[inline]
    fn bytes(&self) -> &'s [u8] {
        self.cursor.text().as_bytes()
    }

    /// Moves to the next byte that `is_wanted` holds for, or else to the end of the line.
    #[inline(always)]
    fn skip_to(&mut self, is_wanted: impl Fn(u8) -> bool) {
        self.cursor.advance(run_length(self.cursor.rest(), |byte| !is_wanted(byte) & (byte != b'\n')));
    }

    #[inline(always)]
    fn keep_up_to(&mut self, end: usize) {
        // Most pieces are short, and copying a known length needs no call.
        const SHORT: usize = 16;
        let (rest, length) = (&self.bytes()[self.copied..], end - self.copied);
        match rest.first_chunk::<SHORT>().filter(|_| length <= SHORT) {
            Some(chunk) => {
                self.pattern.extend_from_slice(chunk);
                self.pattern.truncate(self.pattern.len() - SHORT + length);
            }
            None => self.pattern.extend_from_slice(&rest[..length]),
        }
    }

    /// Leaves the text from `start` to the cursor out of the pattern.
    #[inline(always)]
    fn cut(&mut self, start: usize, mark: u8) {
        self.keep_up_to(start);
        self.pattern.push(mark);
        self.copied = self.cursor.offset();
    }

    /// Gives the name's text without `%`.
    #[inline(always)]
    fn word(&mut self) -> Option<&'s [u8]> {
        self.cursor.eat(b'%');
        let rest = self.cursor.rest();
        let text = &rest[..run_length(rest, is_word_byte)];
        self.cursor.advance(text.len());
        starts_word(*text.first()?).then_some(text)
    }

    #[inline(always)]
    fn name(&mut self, is_operand: bool) -> Option<(Name, &'s [u8])> {
        let (bytes, start) = (self.bytes(), self.cursor.offset());
        let text = self.word()?;
        let hash = self.hasher.hash(text);
        let recent = &mut self.recent[hash as usize % RECENT];
        if !(is_operand && recent.hash == hash && bytes[recent.span.range()] == *text) {
            let span = self.cursor.span_from(self.cursor.offset() - text.len());
            *recent = Name { span, hash, slot: self.stretch.slot_count };
            self.stretch.slot_count += 1;
        }
        Some((Name { span: self.cursor.span_from(start), hash, slot: recent.slot }, text))
    }

    /// Cuts an array's shape out, unless the opcode is one whose attributes are read by a shape.
    #[inline(always)]
    fn shape(&mut self) -> Span {
        let (start, rest) = (self.cursor.offset(), self.cursor.rest());
        let Some(spelling) = compact_spelling(rest).filter(|_| starts_word(rest[0])) else {
            return Span::default();
        };
        let after = &rest[spelling.len()..];
        let reads_shape = || {
            [" constant(", " compare(", " conditional(", " map("]
                .iter()
                .any(|it| after.starts_with(it.as_bytes()))
        };
        if !after.starts_with(b" ") || spelling.contains(&b'\n') || reads_shape() {
            return Span::default();
        }
        self.cursor.advance(spelling.len());
        self.cut(start, SHAPE_MARK);
        self.cursor.span_from(start)
    }

    /// Moves past the `(` after the opcode. One in a shape follows no small letter or digit.
    #[inline(always)]
    fn skip_to_operands(&mut self) -> Option<()> {
        loop {
            self.skip_to(|byte| byte == b'(');
            let previous = self.bytes()[self.cursor.offset() - 1];
            self.cursor.eat(b'(').then_some(())?;
            if previous.is_ascii_lowercase() || previous.is_ascii_digit() {
                return Some(());
            }
        }
    }

    #[inline(always)]
    fn parameter_number(&mut self) -> Option<u32> {
        let start = self.cursor.offset();
        if !(self.cursor.peek().is_ascii_digit() && self.bytes()[..start].ends_with(b" parameter(")) {
            return None;
        }
        let number = self.cursor.take_while(|byte| byte.is_ascii_digit()).parse().ok()?;
        self.cut(start, NUMBER_MARK);
        Some(number)
    }

    /// A shape ends at the first space that follows no comma.
    fn skip_shape(&mut self) -> Option<()> {
        loop {
            self.skip_to(|byte| byte == b' ');
            let is_end = self.bytes()[self.cursor.offset() - 1] != b',';
            self.cursor.eat(b' ').then_some(())?;
            if is_end {
                return Some(());
            }
        }
    }

    /// operands ::= ((comment? shape?)? name),*
    #[inline]
    fn operands(&mut self, limit: usize) -> Option<()> {
        while self.cursor.offset() < limit {
            if self.cursor.peek() != b'%' && !self.skip_to_operand() {
                return Some(());
            }
            let (name, text) = self.name(true)?;
            self.cut(self.cursor.offset() - text.len(), OPERAND_MARK);
            self.stretch.operands.push(name);
            if !self.cursor.eat_str(", ") {
                return Some(());
            }
        }
        None
    }

    /// Moves past what stands before an operand's name, and tells whether there is one.
    fn skip_to_operand(&mut self) -> bool {
        if self.cursor.eat_str("/*index=") {
            self.cursor.skip_while(|byte| byte.is_ascii_digit());
            self.cursor.eat_str("*/");
        }
        let rest = self.cursor.rest();
        let word = run_length(rest, is_word_byte);
        let has_shape = matches!(rest[word..], [b'[', ..]) || rest.starts_with(b"(");
        let is_literal = self.bytes()[..self.cursor.offset()].ends_with(b" constant(");
        if is_literal || (has_shape && self.skip_shape().is_none()) {
            return false;
        }
        self.cursor.peek() == b'%' || starts_word(self.cursor.peek())
    }

    /// Moves to the end of the line, and gives the callee and the metadata.
    #[inline(always)]
    fn attributes(&mut self, limit: usize) -> Option<(Span, Span)> {
        let (mut callee, mut metadata) = (Span::default(), Span::default());
        self.cursor.eat(b')');
        while self.cursor.peek() != b'\n' {
            self.skip_to(|byte| byte == b'=');
            if self.cursor.offset() > limit {
                return None;
            }
            if !self.cursor.eat(b'=') {
                break;
            }
            let start = self.cursor.offset();
            let before = &self.bytes()[self.copied..start];
            if metadata.is_empty() && before.ends_with(METADATA.as_bytes()) {
                metadata = self.metadata()?;
                self.cut(start, METADATA_MARK);
            } else if callee.is_empty() && (before.ends_with(b" calls=") || before.ends_with(b" to_apply=")) {
                self.word()?;
                callee = self.cursor.span_from(start);
                self.cut(start, CALLEE_MARK);
            }
        }
        Some((callee, metadata))
    }

    #[inline]
    fn metadata(&mut self) -> Option<Span> {
        let (start, rest) = (self.cursor.offset(), self.cursor.rest());
        let unusual_length = || {
            let line = self.cursor.slice(Span::new(start, start + memchr::memchr(b'\n', rest)?));
            let mut lexer = Lexer::new(line);
            (line.starts_with('{') && lexer.metadata().is_ok()).then(|| lexer.cursor.offset())
        };
        self.cursor.advance(PlainMetadata::of(rest).map(|plain| plain.length).or_else(unusual_length)?);
        Some(self.cursor.span_from(start))
    }

    /// Whether the next line cannot continue this one, as `, dimensions={0}` or a layout would.
    #[inline(always)]
    fn ends_instruction(&self) -> bool {
        let next = self.cursor.rest().iter().skip(1).find(|&&byte| byte != b' ');
        // `T` could be that of `[4]<=[2,2]T(1,0)`.
        matches!(next, Some(b'%' | b'}' | b'_' | b'a'..=b'z' | b'A'..=b'S' | b'U'..=b'Z'))
    }
}
