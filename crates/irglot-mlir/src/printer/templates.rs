//! Prints an op by filling other names into the text of an earlier one with its template.

use std::ops::Range;

use irglot_ir::{Block, Op, Value};

use super::Printer;
use super::text::append_part;
use crate::program::TemplateId;
use crate::registry::Known;

/// An op with more text or more operands is printed anew each time.
const LONGEST: usize = 1024;
const MOST_OPERANDS: usize = 32;

#[derive(Default)]
pub(super) struct Templates<'m> {
    /// For each template, its index in `all` plus one, or 0.
    by_template: Vec<u32>,
    all: Vec<Template<'m>>,
    /// The texts of all templates, one after the other, and likewise their holes.
    text: Vec<u8>,
    holes: Vec<(u32, Hole)>,
    /// The op that a template is being made of, and where its names are in the output.
    recorded: Option<Op<'m>>,
    names: Vec<(Range<usize>, Hole)>,
}

struct Template<'m> {
    default_dialect: &'m str,
    text: Range<u32>,
    holes: Range<u32>,
}

/// Whose name goes into a hole.
#[derive(Clone, Copy)]
enum Hole {
    Operand(u8),
    Successor(u8),
}

/// The position of `wanted`, if it has just one.
fn only_position<T: PartialEq>(items: impl Iterator<Item = T>, wanted: T) -> Option<u8> {
    let mut positions = items.enumerate().filter(|(_, item)| *item == wanted).map(|(position, _)| position);
    positions.next().filter(|_| positions.next().is_none())?.try_into().ok()
}

impl<'m> Templates<'m> {
    /// Says that the text of the op that is being printed must not be reused.
    pub fn abandon(&mut self) {
        self.recorded = None;
    }

    /// Notes that the name of `value` was printed at `place`.
    #[inline]
    pub fn note_value(&mut self, value: Value<'m>, place: Range<usize>) {
        if let Some(op) = self.recorded {
            self.note(only_position(op.operand_ids().iter(), &value.id()).map(Hole::Operand), place);
        }
    }

    /// Notes that the name of `block` was printed at `place`.
    pub fn note_successor(&mut self, block: Block<'m>, place: Range<usize>) {
        if let Some(op) = self.recorded {
            self.note(only_position(op.successors(), block).map(Hole::Successor), place);
        }
    }

    fn note(&mut self, hole: Option<Hole>, place: Range<usize>) {
        match hole {
            Some(hole) => self.names.push((place, hole)),
            None => self.recorded = None,
        }
    }

    /// Keeps `out` from `start` on, without the names that were noted.
    fn insert(&mut self, template_id: TemplateId, default_dialect: &'m str, out: &[u8], mut start: usize) {
        let (first_byte, first_hole) = (self.text.len() as u32, self.holes.len() as u32);
        for (place, hole) in &self.names {
            append_part(&mut self.text, out, start..place.start);
            self.holes.push((self.text.len() as u32, *hole));
            start = place.end;
        }
        self.text.extend_from_slice(&out[start..]);
        let (text, holes) = (first_byte..self.text.len() as u32, first_hole..self.holes.len() as u32);
        self.all.push(Template { default_dialect, text, holes });
        if self.by_template.len() <= template_id.index() {
            self.by_template.resize(2 * template_id.index(), 0);
        }
        self.by_template[template_id.index()] = self.all.len() as u32;
    }
}

impl<'m> Printer<'m> {
    /// Prints an op without its results and location, from a template if it can.
    #[inline]
    pub(super) fn op_by_template(&mut self, op: Op<'m>, known: Option<Known<'m>>) {
        let template_id = self.extras.and_then(|extras| extras.template_of(op.id()));
        let Some(template_id) = template_id.filter(|_| op.regions().len() == 0) else {
            return self.custom_or_generic(op, known);
        };
        match self.templates.by_template.get(template_id.index()).and_then(|number| number.checked_sub(1)) {
            Some(index) if self.templates.all[index as usize].default_dialect == self.default_dialect => {
                self.fill_in(index as usize, op)
            }
            Some(_) => self.custom_or_generic(op, known),
            None => self.record(op, known, template_id),
        }
    }

    fn fill_in(&mut self, index: usize, op: Op<'m>) {
        let Template { text, holes, .. } = &self.templates.all[index];
        let (mut at, end) = (text.start as usize, text.end as usize);
        for hole in holes.clone() {
            let (offset, hole) = self.templates.holes[hole as usize];
            append_part(&mut self.out, &self.templates.text, at..offset as usize);
            at = offset as usize;
            match hole {
                Hole::Operand(position) => _ = self.value(op.operand(position.into())),
                Hole::Successor(position) => {
                    _ = op.successors().nth(position.into()).map(|it| self.successor(it))
                }
            }
        }
        append_part(&mut self.out, &self.templates.text, at..end);
    }

    fn record(&mut self, op: Op<'m>, known: Option<Known<'m>>, template_id: TemplateId) {
        let start = self.out.len();
        self.templates.names.clear();
        self.templates.recorded = Some(op).filter(|op| op.operands().len() <= MOST_OPERANDS);
        self.custom_or_generic(op, known);
        // A line break would bring this op's indentation with it.
        let is_reusable = |text: &[u8]| text.len() <= LONGEST && memchr::memchr(b'\n', text).is_none();
        let has_room = self.templates.text.len() < i32::MAX as usize;
        if self.templates.recorded.take().is_some() && has_room && is_reusable(&self.out[start..]) {
            self.templates.insert(template_id, self.default_dialect, &self.out, start);
        }
    }
}
