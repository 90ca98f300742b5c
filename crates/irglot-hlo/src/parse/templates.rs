//! Reads a line by the template of an earlier one with the same pattern, so that only names are looked up.
//!
//! Whatever does not fit at once, such as an undefined operand, goes to the full parser.

use std::mem;

use foldhash::HashMap;
use irglot_ir::ValueId;
use irglot_syntax::Span;

use super::Parser;
use super::attributes::reads_first_operand;
use super::instruction::Draft;
use super::lines::{Line, Name, Stretch};
use super::lookahead::{Lookahead, STRETCH_BYTES};
use crate::instruction::PARAMETER_NUMBER;
use crate::module::{InstructionData, ListId, ShapeId};
use crate::{Attribute, Instruction, Opcode};

/// A text whose lines are all unlike must not fill memory with their patterns.
const MOST_TEMPLATES: usize = 1 << 14;

/// What all lines of a pattern have in common.
struct Template {
    opcode: Opcode,
    /// Counted from the end of the name, or of the shape if that is cut out.
    opcode_span: Span,
    /// Unless the line has its own.
    shape: ShapeId,
    list: ListId,
    /// The shapes that the first operands must have, where the reading depends on them.
    operand_shapes: Box<[ShapeId]>,
}

pub(super) struct Templates<'a> {
    lookahead: Lookahead<'a>,
    templates: Vec<Template>,
    by_pattern: HashMap<Box<[u8]>, u32>,
    /// The attributes of a parameter's template with another number.
    renumbered: HashMap<(ListId, u32), ListId>,
    stretch: Stretch,
    /// The offset up to which stretches were taken.
    reach: usize,
    /// The template of each pattern of the stretch, once it was asked for.
    of_stretch: Vec<Option<u32>>,
    /// Each shape of the stretch, once it was read.
    shapes: Vec<Option<ShapeId>>,
    /// The index of the first line that the parser is not past.
    next: usize,
    /// For each slot of the stretch, the instruction that last had its name, perhaps in another computation.
    named: Vec<Option<ValueId>>,
}

impl<'a> Templates<'a> {
    pub fn new(lookahead: Lookahead<'a>) -> Self {
        Self {
            lookahead,
            templates: Vec::new(),
            by_pattern: HashMap::default(),
            renumbered: HashMap::default(),
            stretch: Stretch::default(),
            reach: 0,
            of_stretch: Vec::new(),
            shapes: Vec::new(),
            next: 0,
            named: Vec::new(),
        }
    }

    /// Passes all lines that start before `offset`, and tells whether the next one starts there.
    fn seek(&mut self, offset: usize) -> bool {
        let next_start = |this: &Self| Some(this.stretch.lines.get(this.next)?.span.start());
        if offset >= self.reach && self.stretch.lines.last().is_none_or(|last| last.span.start() < offset) {
            let index = offset / STRETCH_BYTES;
            self.stretch = self.lookahead.take(index, mem::take(&mut self.stretch));
            (self.next, self.reach) = (0, (index + 1) * STRETCH_BYTES);
            self.named.clear();
            self.named.resize(self.stretch.slot_count as usize, None);
            self.of_stretch.clear();
            self.of_stretch.resize(self.stretch.pattern_count(), None);
            self.shapes.clear();
            self.shapes.resize(self.stretch.pattern_count(), None);
        }
        while next_start(self).is_some_and(|start| start < offset) {
            self.next += 1;
        }
        next_start(self) == Some(offset)
    }

    /// The first line that was not passed.
    #[inline]
    fn line(&self) -> &Line {
        &self.stretch.lines[self.next]
    }

    #[inline]
    fn template_index(&mut self) -> Option<usize> {
        let pattern = self.line().pattern;
        let index = &mut self.of_stretch[pattern as usize];
        if index.is_none() {
            *index = self.by_pattern.get(self.stretch.pattern(pattern)).copied();
        }
        index.map(|index| index as usize)
    }

    fn keep(&mut self, template: Template) {
        if let Some(index) = self.template_index() {
            self.templates[index] = template;
        } else if self.templates.len() < MOST_TEMPLATES {
            self.by_pattern
                .insert(self.stretch.pattern(self.line().pattern).into(), self.templates.len() as u32);
            self.templates.push(template);
        }
    }

    /// Passes the line, and tells whether the next one follows it directly.
    #[inline]
    fn advance(&mut self, owner_of_name: ValueId) -> bool {
        let slot = self.line().name.slot;
        self.named[slot as usize] = Some(owner_of_name);
        self.next += 1;
        self.stretch.lines.get(self.next).is_some_and(|next| next.follows_another)
    }
}

impl Parser<'_, '_> {
    /// Reads one or more instructions of a computation that is not written inline.
    pub(super) fn instructions(&mut self, templates: &mut Templates<'_>) {
        if !self.module.takes_shortcuts || !templates.seek(self.lexer.start()) {
            self.instruction();
            return;
        }
        loop {
            let Some(id) = self.instantiate(templates) else {
                self.lexer.cursor.seek(templates.line().span.start());
                return self.learn(templates);
            };
            self.lexer.cursor.seek(templates.line().span.end());
            let owner = self.name_from(templates.line(), id);
            if !templates.advance(owner) || self.diagnostics.is_full() {
                return;
            }
        }
    }

    /// Adds the next line's instruction, unless something about it needs the full parser.
    #[inline(always)]
    fn instantiate(&mut self, templates: &mut Templates<'_>) -> Option<ValueId> {
        let index = templates.template_index()?;
        let (template, line) = (&templates.templates[index], &templates.stretch.lines[templates.next]);
        if self.depends_on_context(template.opcode) || (line.is_root && self.scope.root.is_some()) {
            return None;
        }
        let shape = match &mut templates.shapes[line.shape_number as usize] {
            _ if line.shape.is_empty() => template.shape,
            Some(known) => *known,
            unread => *unread.insert(self.shape_at(line.shape)?),
        };
        let first_operand = self.module.operands.len();
        let operands = templates.stretch.operands_of(line);
        let added = self.add_operands(operands, &mut templates.named, &template.operand_shapes);
        let list = added.and_then(|()| match line.parameter_number {
            Some(number) => {
                let known = templates.renumbered.entry((template.list, number));
                Some(*known.or_insert_with(|| self.with_number(template.list, number)))
            }
            None if line.callee.is_empty() => Some(template.list),
            None => self.with_callee(template.list, line.callee),
        });
        let Some(list) = list else {
            self.module.operands.truncate(first_operand);
            self.module.operand_spans.truncate(first_operand);
            return None;
        };
        let (base, opcode) = (line.head_end(), template.opcode_span);
        Some(self.push_instruction(InstructionData {
            span: line.span,
            name: line.name.span,
            opcode_span: Span::new(base + opcode.start(), base + opcode.end()),
            operation: template.opcode.into(),
            operands_end: self.module.operands.len() as u32,
            shape,
            list,
            metadata: line.metadata,
            calls_wrapper: false,
        }))
    }

    #[inline]
    fn add_operands(
        &mut self,
        names: &[Name],
        named: &mut [Option<ValueId>],
        shapes: &[ShapeId],
    ) -> Option<()> {
        let module = &mut self.module;
        for (index, name) in names.iter().enumerate() {
            let known = &mut named[name.slot as usize];
            let id = match known.filter(|&id| self.scope.spans(id)) {
                Some(id) => id,
                None => *known.insert(self.scope.find(module, module.name_at(name.span), name.hash)?),
            };
            if shapes.get(index).is_some_and(|&shape| shape != module.instruction(id).data().shape) {
                return None;
            }
            module.operands.push(id);
            module.operand_spans.push(name.span);
        }
        Some(())
    }

    /// The shape that fills `span`. The full parser reports what is wrong with any other text.
    fn shape_at(&mut self, span: Span) -> Option<ShapeId> {
        self.lexer.cursor.seek(span.start());
        self.shape().ok().filter(|_| self.lexer.cursor.offset() == span.end())
    }

    fn with_number(&mut self, list: ListId, number: u32) -> ListId {
        let mut attributes = self.module.list(list).attributes.clone();
        attributes.set(PARAMETER_NUMBER, Attribute::Integer(number.into()));
        self.add_list(attributes)
    }

    fn with_callee(&mut self, list: ListId, name: Span) -> Option<ListId> {
        let callee = self.computations.get(self.module.name_at(name).as_bytes())?;
        let attributes = &self.module.list(list).attributes;
        if attributes.computations().eq([callee]) {
            return Some(list);
        }
        let mut attributes = attributes.clone();
        for (_, value) in &mut attributes.0 {
            if let Attribute::Computation(id) = value {
                *id = callee;
            }
        }
        Some(self.add_list(attributes))
    }

    /// Gives the line's instruction its name and role. If the name is taken, gives the instruction that has it.
    #[inline]
    fn name_from(&mut self, line: &Line, id: ValueId) -> ValueId {
        let earlier = self.scope.claim(&self.module, id, line.name.hash);
        if let Some(earlier) = earlier {
            self.redefined(id, earlier);
        }
        if line.may_be_reserved {
            let written = self.lexer.cursor.slice(line.name.span);
            self.check_reserved(written.strip_prefix('%').unwrap_or(written), line.name.span, id);
        }
        if line.is_root {
            self.scope.root = Some(id);
        }
        earlier.unwrap_or(id)
    }

    /// Reads the next line in full, and keeps its template if it has one.
    fn learn(&mut self, templates: &mut Templates<'_>) {
        let counts = |Self { module, diagnostics, .. }: &Self| {
            (module.computations.len(), diagnostics.error_count(), diagnostics.iter().len())
        };
        let (id, before) = (ValueId::from_index(self.module.instructions.len()), counts(self));
        let draft = self.instruction();
        if counts(self) != before || self.scope.last() != Some(id) {
            return;
        }
        let instruction = self.module.instruction(id);
        if self.has_the_parts(instruction, templates) && self.is_repeatable(instruction, &draft) {
            templates.keep(template_of(instruction, &draft, templates.line()));
        }
        templates.advance(id);
    }

    /// Whether the parser found just what the line was cut into.
    fn has_the_parts(&self, instruction: Instruction<'_>, templates: &Templates<'_>) -> bool {
        let (data, line) = (instruction.data(), templates.line());
        let operands = templates.stretch.operands_of(line).iter().map(|operand| &operand.span);
        let mut callees =
            instruction.attributes().iter().filter(|(_, value)| !value.computations().is_empty());
        let has_the_callee = line.callee.is_empty()
            || (line.callee == self.last_callee
                && matches!((callees.next(), callees.next()), (Some((_, Attribute::Computation(_))), None)));
        (data.span, data.name, data.metadata) == (line.span, line.name.span, line.metadata)
            && operands.eq(&self.module.operand_spans[instruction.operand_range()])
            && instruction.operands().all(|operand| !operand.data().name.is_empty())
            && line
                .parameter_number
                .is_none_or(|number| instruction.parameter_number() == Some(number.into()))
            && has_the_callee
            && (line.shape.is_empty()
                || (data.opcode_span.start() == line.shape.end() + 1
                    && instruction.opcode() != Opcode::Constant))
    }

    /// Whether the same text must give the same instruction elsewhere.
    fn is_repeatable(&self, instruction: Instruction<'_>, draft: &Draft) -> bool {
        draft.has_shape
            && !self.depends_on_context(instruction.opcode())
            && !instruction.data().operation.is_own_end()
            && instruction.control_predecessors().next().is_none()
    }
}

fn template_of(instruction: Instruction<'_>, draft: &Draft, line: &Line) -> Template {
    let (data, opcode) = (instruction.data(), instruction.opcode());
    let base = line.head_end();
    let read_shapes = if draft.has_operand_shapes { usize::MAX } else { reads_first_operand(opcode).into() };
    Template {
        opcode,
        opcode_span: Span::new(data.opcode_span.start() - base, data.opcode_span.end() - base),
        shape: data.shape,
        list: data.list,
        operand_shapes: instruction
            .operands()
            .take(read_shapes)
            .map(|operand| operand.data().shape)
            .collect(),
    }
}
