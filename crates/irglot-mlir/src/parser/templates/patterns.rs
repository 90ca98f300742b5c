//! Makes a line's template from that of a line which differs only in the sizes of its types.
//!
//! Kernels use the same few ops on ever new tensors and memrefs. The shaped types at the end of a line are
//! its holes. If an op's parser has only passed them on to its operands and results, the op is a pattern
//! for every line whose holes have the same kinds, ranks and elements, and are equal in the same places.

use irglot_ir::{Type, TypeId, TypeKind};
use irglot_syntax::run_length;

use super::key::KeyBuilder;
use super::{Line, Mention, Template, Templates};
use crate::parser::cache::{Cache, Key};
use crate::parser::types::is_shaped_keyword;
use crate::{Era, Parser};

const MOST_HOLES: usize = 16;

/// The length of `tensor`, `memref` and `vector`.
const KEYWORD_LEN: usize = 6;

/// No text has this byte, so it marks a hole in a key.
const MARK: u8 = 0xFF;

#[derive(Default)]
pub(in crate::parser) struct Patterns {
    cache: Cache<Template, Slot>,
    /// The current line's key, with a description in place of each hole.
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
    start: usize,
    ty: TypeId,
}

/// A value of a pattern. With a hole, it has that one's type.
#[derive(Clone, Copy)]
struct Slot {
    mention: Mention,
    hole: Option<u8>,
}

/// All that the parsing of a pattern may depend on, if the type can be a hole.
fn description(ty: Type<'_>, first_equal: usize) -> Option<[u8; 8]> {
    let (kind, shape, element) = match ty.kind() {
        TypeKind::Tensor { shape: Some(shape), element, .. } => (b't', shape, *element),
        TypeKind::MemRef { shape: Some(shape), element, .. } => (b'm', shape, *element),
        TypeKind::Vector { shape, element, .. } => (b'v', shape, *element),
        _ => return None,
    };
    let [a, b, c, d] = (element.index() as u32).to_le_bytes();
    // A shaped element could be taken for another hole.
    let is_plain = !ty.context().ty(element).is_shaped() && !ty.has_unknown_part();
    is_plain.then_some([MARK, kind, shape.len().try_into().ok()?, first_equal as u8, a, b, c, d])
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
        let outer = self.templates.patterns.passing_depth.replace(self.depth);
        let result = read(self);
        self.templates.patterns.passing_depth = outer;
        result
    }

    /// Says that this op depends on the sizes of its types after all; see
    /// [`OpHooks::ignores_sizes`](crate::engine::OpHooks::ignores_sizes).
    #[inline]
    pub fn depends_on_sizes(&mut self) {
        self.templates.patterns.abandon();
    }

    /// Gives the current line, which has no template, one from a pattern. The cursor stays.
    #[inline(never)]
    pub(super) fn specialize(&mut self, line: Line) -> Option<()> {
        let after = self.checkpoint();
        let has_holes = self.find_holes(line);
        self.rewind(after);
        has_holes?;

        let Templates { line, ops, patterns, mentions, .. } = &mut self.templates;
        let (key, holes) = (patterns.key.key()? + line.surroundings, &patterns.holes);
        let Some((&pattern, slots)) = patterns.cache.find(key) else {
            (patterns.candidate, patterns.unread) = (Some(key), (1 << holes.len()) - 1);
            return None;
        };
        mentions.clear();
        for &Slot { mention, hole } in slots {
            mentions
                .push(Mention { ty: hole.map_or(mention.ty, |hole| holes[usize::from(hole)].ty), ..mention });
        }
        ops[line.class()].insert(
            line.key,
            Template { spelling: self.spellings.next()?, ..pattern },
            mentions,
        );
        Some(())
    }

    /// Reads the holes of the current line, and builds the key of its pattern.
    fn find_holes(&mut self, line: Line) -> Option<()> {
        let Templates { line: written, patterns, .. } = &mut self.templates;
        if self.config.era != Era::Current || !written.labels.is_empty() {
            return None;
        }
        // After its last name, a line's key is its text. What stands in braces or quotes is no hole.
        let text = written.text();
        let tail_len = text.len() - memchr::memrchr3(b'%', b'}', b'"', text).unwrap_or(0);
        let (source, context_uses) = (self.cursor.text().as_bytes(), self.context_uses.get());
        // Where the text at an offset is in the key.
        let text_len = text.len();
        let in_key = |offset: usize| text_len - (line.end - offset);
        patterns.key.clear();
        patterns.holes.clear();

        let (mut at, mut copied) = (line.end - tail_len + 1, 0);
        while at < line.end {
            let bracket = at + run_length(&source[at..], |byte| (byte != b'<') & (byte != b'\n'));
            if bracket >= line.end {
                break;
            }
            let start = bracket.saturating_sub(KEYWORD_LEN);
            if start < at || !source[start..].first_chunk().is_some_and(is_shaped_keyword) {
                at = bracket + 1;
                continue;
            }
            self.cursor.seek(start);
            let ty = self.ty().ok()?;
            at = Some(self.previous_end).filter(|&end| end <= line.end)?;
            let Templates { line: written, patterns: Patterns { key, holes, .. }, .. } = &mut self.templates;
            let first_equal = holes.iter().take_while(|hole| hole.ty != ty.id()).count();
            key.copy(written, copied..in_key(start))?;
            key.push(description(ty, first_equal)?)?;
            holes.push(Hole { start, ty: ty.id() });
            copied = in_key(at);
        }
        let Templates { line: written, patterns: Patterns { key, holes, .. }, .. } = &mut self.templates;
        if !(1..=MOST_HOLES).contains(&holes.len()) || context_uses != self.context_uses.get() {
            return None;
        }
        key.copy(written, copied..text_len)
    }
}
