//! Makes a line's template from that of a line which differs only in the sizes of its types.
//!
//! Kernels use the same few ops on ever new tensors and memrefs. The shaped types of a line that stand after any
//! braces and quotes are its holes. If an op's parser has only passed them on to its operands and results, the op
//! is a pattern for every line whose holes have the same [kinds](super::ShapeKind), and are equal in
//! the same places.

use irglot_ir::{Type, TypeId};

use super::key::KeyBuilder;
use super::{Line, Mention, Template, Templates};
use crate::lexical::wide_marks;
use crate::parser::shortcuts::cache::{Cache, Key, Place};
use crate::parser::shortcuts::repeats::is_shaped_keyword;
use crate::{Parser, Release};

const MOST_HOLES: usize = 16;

/// The length of `tensor`, `memref` and `vector`.
const KEYWORD_LEN: usize = 6;

/// No text has this byte, so it marks a hole in a key.
const MARK: u8 = 0xFF;

#[derive(Default)]
pub(in crate::parser::shortcuts) struct Patterns {
    cache: Cache<Template, Slot>,
    /// The current line's key, with a kind in place of each hole.
    key: KeyBuilder,
    holes: Vec<Hole>,
    /// The key of the op that is being read, while that may become a pattern.
    candidate: Option<Key>,
    /// A bit for each hole that the op's parser has yet to pass on.
    unread: u32,
    /// The depth of nesting at which types are only passed on.
    passing_depth: Option<usize>,
}

#[derive(Clone, Copy)]
struct Hole {
    /// Where it starts in the source.
    start: usize,
    ty: TypeId,
}

/// A value of a pattern. With a hole, it has that one's type.
#[derive(Clone, Copy)]
struct Slot {
    mention: Mention,
    hole: Option<u8>,
}

impl Patterns {
    /// Says that the op that is being read is no pattern.
    #[inline]
    pub fn abandon(&mut self) {
        self.candidate = None;
    }

    /// Notes that the op's parser has read `ty` from `start` on, at this depth of nesting.
    #[inline]
    pub fn note_type(&mut self, ty: Type<'_>, start: usize, depth: usize) {
        if self.candidate.is_some() {
            self.match_hole(ty, start, depth);
        }
    }

    #[inline(never)]
    fn match_hole(&mut self, ty: Type<'_>, start: usize, depth: usize) {
        match self.holes.iter().position(|hole| hole.start == start) {
            Some(hole) if self.passing_depth == Some(depth) => self.unread &= !(1 << hole),
            None if !ty.is_shaped() => {}
            _ => self.abandon(),
        }
    }

    /// Keeps the template of the current line as a pattern, if it is one.
    #[inline]
    pub(super) fn remember(&mut self, template: Template, mentions: &[Mention]) {
        if let Some(key) = self.candidate.take().filter(|_| self.unread == 0) {
            self.insert(key, template, mentions);
        }
    }

    #[inline(never)]
    fn insert(&mut self, key: Key, template: Template, mentions: &[Mention]) {
        let hole_of = |ty| self.holes.iter().position(|hole| hole.ty == ty).map(|hole| hole as u8);
        let slots: Vec<_> =
            mentions.iter().map(|&mention| Slot { mention, hole: hole_of(mention.ty) }).collect();
        self.cache.insert(key, template, &slots);
    }
}

impl<'c> Parser<'c> {
    /// Runs `read`, which only hands the types that it reads on to operands and results.
    #[inline]
    pub(crate) fn passing_types_on<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.shortcuts.templates.patterns.passing_depth.replace(self.depth);
        let result = read(self);
        self.shortcuts.templates.patterns.passing_depth = outer;
        result
    }

    /// Says that this op depends on the sizes of its types after all; see
    /// [`OpHooks::ignores_sizes`](crate::engine::OpHooks::ignores_sizes).
    #[inline]
    pub fn depends_on_sizes(&mut self) {
        self.shortcuts.templates.patterns.abandon();
    }

    /// Gives the current line, which has no template, one from a pattern. The cursor stays.
    #[inline(never)]
    pub(super) fn specialize(&mut self, line: Line) -> Option<Place> {
        let after = self.checkpoint();
        let has_holes = self.find_holes(line);
        self.rewind(after);
        has_holes?;

        let Templates { line, ops, patterns, mentions, .. } = &mut self.shortcuts.templates;
        let (key, holes) = (patterns.key.key()? + line.surroundings, &patterns.holes);
        let Some((&pattern, slots)) = patterns.cache.find(key) else {
            (patterns.candidate, patterns.unread) = (Some(key), (1 << holes.len()) - 1);
            return None;
        };
        let template_id = self.shortcuts.template_ids.next()?;
        mentions.clear();
        for &Slot { mention, hole } in slots {
            mentions
                .push(Mention { ty: hole.map_or(mention.ty, |hole| holes[usize::from(hole)].ty), ..mention });
        }
        let template = Template { template_id, ..pattern };
        Some(ops[line.class()].insert(line.key, template, mentions))
    }

    /// Reads the holes of the current line, and builds the key of its pattern.
    fn find_holes(&mut self, line: Line) -> Option<()> {
        let Templates { line: written, patterns, .. } = &mut self.shortcuts.templates;
        if self.config.is_of_2018 || self.config.release != Release::TODAY || !written.labels.is_empty() {
            return None;
        }
        let source = self.cursor.text().as_bytes();
        let mut at =
            written.start + memchr::memrchr2(b'}', b'"', &source[written.start..line.end]).unwrap_or(0);
        let (mut read, mut copied) = (at, 0);
        patterns.key.clear();
        patterns.holes.clear();

        while at < line.end {
            let brackets = wide_marks(source[at..].first_chunk()?, |byte| byte == b'<');
            let bracket = at + brackets.trailing_zeros() as usize;
            if brackets == 0 || bracket >= line.end {
                at = bracket;
                continue;
            }
            let start = bracket.saturating_sub(KEYWORD_LEN);
            // Anything else before the keyword could be a name that ends in it.
            let starts_word = start > read && (source[start - 1] == b' ') | (source[start - 1] == b'(');
            if !starts_word || !source[start..].first_chunk().is_some_and(is_shaped_keyword) {
                at = bracket + 1;
                continue;
            }
            let (ty, kind, end) = self.shaped_type_at(start).filter(|&(.., end)| end <= line.end)?;
            let Templates { line: written, patterns, .. } = &mut self.shortcuts.templates;
            let in_key = written.place_of(start..end, line.end, source)?;
            let first_equal = patterns.holes.iter().take_while(|hole| hole.ty != ty).count();
            let [a, b, c, d] = kind.to_bytes();
            patterns.key.copy(written.with_margin(), copied..in_key.start)?;
            patterns.key.push([MARK, first_equal as u8, a, b, c, d])?;
            patterns.holes.push(Hole { start, ty });
            (at, read, copied) = (end, end, in_key.end);
        }
        let Templates { line: written, patterns: Patterns { key, holes, .. }, .. } =
            &mut self.shortcuts.templates;
        if !(1..=MOST_HOLES).contains(&holes.len()) {
            return None;
        }
        key.copy(written.with_margin(), copied..written.len())
    }
}
