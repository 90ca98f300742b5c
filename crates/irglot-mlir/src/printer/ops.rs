//! Ops, regions and blocks.

use irglot_ir::{Attr, Block, Location, Op, Region, Value};
use irglot_syntax::{Span, limits, with_stack};
use smallvec::SmallVec;

use super::{PrintError, Printer, parallel};
use crate::OpTraits;
use crate::engine::{OpInContext, OpView};
use crate::registry::Known;

/// Which parts of a region an op's syntax shows. The default is all but the label of an entry block
/// without arguments.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct RegionStyle {
    pub(super) hides_arguments: bool,
    hides_terminator: bool,
    labels_empty_block: bool,
}

impl RegionStyle {
    /// Leaves out the entry block's arguments, which the op has printed itself.
    pub fn without_arguments(self) -> Self {
        Self { hides_arguments: true, ..self }
    }

    /// Says whether to print the entry block's terminator.
    pub fn terminator(self, is_printed: bool) -> Self {
        Self { hides_terminator: !is_printed, ..self }
    }

    /// Labels an entry block without ops, which tells it from no block at all.
    pub fn labelling_empty_block(self) -> Self {
        Self { labels_empty_block: true, ..self }
    }
}

impl<'m> Printer<'m> {
    /// The op with its regions and its surroundings. Its text is then not reused for another op.
    pub fn in_context(&mut self, op: &OpView<'m>) -> OpInContext<'m> {
        self.templates.abandon();
        OpInContext(op.clone())
    }

    /// Prints a space and the op's properties and attributes, but for those in `elided`, if any are left.
    pub fn attr_dict(&mut self, op: &OpView<'m>, elided: &[&str]) -> &mut Self {
        self.attr_dict_of(op.op, elided)
    }

    /// Likewise for another op than the one that is being printed.
    pub fn attr_dict_of(&mut self, op: Op<'m>, elided: &[&str]) -> &mut Self {
        if op.properties_attr().or(op.attributes_attr()).is_none() {
            return self;
        }
        let mut attrs: SmallVec<[_; 4]> =
            op.properties().chain(op.attributes()).filter(|(name, _)| !elided.contains(name)).collect();
        attrs.sort_by_key(|&(name, _)| name);
        self.optional_dictionary(attrs)
    }

    /// Prints an [`attr_dict`](Self::attr_dict) after the keyword `attributes`.
    pub fn attr_dict_with_keyword(&mut self, op: &OpView<'m>, elided: &[&str]) -> &mut Self {
        if op.properties().chain(op.attributes()).any(|(name, _)| !elided.contains(&name)) {
            self.write(" attributes");
        }
        self.attr_dict(op, elided)
    }

    /// Prints `%x: type`, then any dictionary `attributes`, then the location if those are printed.
    pub fn argument(&mut self, argument: Value<'m>, attributes: Option<Attr<'m>>) -> &mut Self {
        self.value(argument).write(": ").ty(argument.ty());
        // MLIR makes no alias for what stands only here.
        let attributes = attributes.filter(|_| !self.aliases.is_collecting());
        self.optional_dictionary(attributes.and_then(Attr::as_dictionary).into_iter().flatten());
        self.argument_location(argument)
    }

    /// Prints an argument's ` loc(…)` if locations are printed.
    pub fn argument_location(&mut self, argument: Value<'m>) -> &mut Self {
        if !self.options.debuginfo {
            return self;
        }
        let location =
            argument.location().unwrap_or_else(|| match argument.block().and_then(Block::parent_op) {
                Some(op) if argument.span().is_empty() => self.location_of(op),
                _ => self.location_at(argument.module(), argument.span()),
            });
        if self.aliases.is_collecting() {
            return self.attr(location);
        }
        self.write(" loc(").location_in_full(location).write(")")
    }

    /// Prints ` loc(…)` for a location that a custom form holds, if locations are printed.
    pub fn optional_location(&mut self, location: Attr<'m>) -> &mut Self {
        if self.options.debuginfo { self.write(" loc(").inner_location(location).write(")") } else { self }
    }

    fn location_of(&self, op: Op<'m>) -> Attr<'m> {
        op.location().unwrap_or_else(|| self.location_at(op.module(), op.name_span()))
    }

    /// The location of what has none in the text: its own place in the file.
    fn location_at(&self, module: &irglot_ir::Module, span: Span) -> Attr<'m> {
        let source = module.source();
        let line = source.line_number(span.start()) as u32;
        let column = (span.start() - source.line_at(span.start()).start()) as u32 + 1;
        let path = self.context.name_id(source.name());
        self.context.location_attr(Location::File { path, line, column, end_line: line, end_column: column })
    }

    /// Prints a region with its braces.
    pub fn region(&mut self, region: Region<'m>, style: RegionStyle) -> &mut Self {
        if self.prints_pieces && self.mark_of_region(region, style) {
            return self;
        }
        let known = region.parent_op().and_then(|op| self.definitions.get(op.name_id()));
        let dialect = known.and_then(|known| known.definition.default_dialect()).unwrap_or_default();
        let outer_dialect = std::mem::replace(&mut self.default_dialect, dialect);
        self.write("{\n");
        let predecessors = predecessors(region);
        for block in region.blocks() {
            let shows_arguments = !style.hides_arguments && !block.arguments().is_empty();
            let is_entry = block.index() == 0;
            if !is_entry || shows_arguments || (style.labels_empty_block && block.first_op().is_none()) {
                self.block_header(block, predecessors.get(block.index()).map_or(&[], Vec::as_slice));
            }
            with_stack(|| self.indented(|printer| printer.ops(block, is_entry && style.hides_terminator)));
        }
        self.default_dialect = outer_dialect;
        self.indentation().write("}")
    }

    fn block_header(&mut self, block: Block<'m>, predecessors: &[Block<'m>]) {
        self.indentation().successor(block);
        if !block.arguments().is_empty() {
            self.write("(")
                .commas(block.arguments(), |printer, argument| printer.argument(argument, None))
                .write(")");
        }
        self.write(":");
        match predecessors {
            [] if block.index() == 0 => self.write(""),
            [] => self.write("  // no predecessors"),
            [only] => self.write("  // pred: ").successor(*only),
            _ => {
                self.write("  // ").integer(predecessors.len() as i64).write(" preds: ");
                self.commas(predecessors.iter().copied(), Self::successor)
            }
        };
        self.write("\n");
    }

    pub(super) fn ops(&mut self, block: Block<'m>, hides_terminator: bool) {
        if self.may_share && !self.aliases.is_collecting() && parallel::is_large(block) {
            self.ops_in_parallel(block, hides_terminator);
        } else {
            self.run_of_ops(block.ops(), hides_terminator);
        }
    }

    pub(super) fn run_of_ops(&mut self, ops: impl Iterator<Item = Op<'m>>, hides_terminator: bool) {
        for op in ops {
            op.prefetch_later_ops();
            if self.aliases.can_skip(op) {
                continue;
            }
            let known = self.definitions.get(op.name_id());
            let is_terminator =
                op.next().is_none() && known.is_some_and(|known| known.traits.has(OpTraits::TERMINATOR));
            if self.failure.is_some() || (hides_terminator && is_terminator) {
                return;
            }
            if self.aliases.is_collecting() {
                self.meet_op(op, known);
            } else {
                self.indentation().result_names(op);
                self.op_by_template(op, known);
                if self.options.debuginfo {
                    self.optional_location(self.location_of(op));
                }
            }
            self.end_line(op.name_span());
        }
    }

    /// Ends a line that is about `span`. Only here is text handed on.
    pub(super) fn end_line(&mut self, span: Span) {
        self.write("\n");
        if self.is_over_budget() {
            let error = limits::exceeded(span, "bytes in one printed line", self.budget);
            self.failure.get_or_insert(PrintError::Refused(error));
        }
        self.flush_if_full();
    }

    /// Visits an op's types and attributes in the order that decides MLIR's aliases.
    fn meet_op(&mut self, op: Op<'m>, known: Option<Known<'m>>) {
        if self.options.debuginfo {
            self.aliases.set_deferrable(true);
            self.attr(self.location_of(op));
            self.aliases.set_deferrable(false);
        } else if self.aliases.has_met_all_of(op, &self.definitions) {
            return;
        }
        let Some(extras) = self.extras else { return self.custom_or_generic(op, known) };
        if op.regions().len() == 0 {
            if self.signatures.insert(extras, op) {
                self.custom_or_generic(op, known);
            }
            return;
        }
        // An op with the template of an earlier one has only a new body, whose terminator its form may hide.
        let is_repeat = extras.template_of(op.id()).is_some() && !self.signatures.insert(extras, op);
        let only_block = op.body().filter(|_| op.regions().map(Region::block_count).sum::<usize>() == 1);
        let has_plain_end = |body: &Block<'m>| body.last_op().is_some_and(|last| self.aliases.can_skip(last));
        match only_block.filter(|body| is_repeat && has_plain_end(body)) {
            Some(body) => with_stack(|| self.ops(body, false)),
            None => self.custom_or_generic(op, known),
        }
    }

    /// Prints an op without its results and location, for a custom form that holds another op.
    pub fn op_after_results(&mut self, op: Op<'m>) -> &mut Self {
        self.custom_or_generic(op, self.definitions.get(op.name_id()));
        self
    }

    pub(super) fn custom_or_generic(&mut self, op: Op<'m>, known: Option<Known<'m>>) {
        if op.is_opaque() {
            return self.opaque_op(op);
        }
        let has_form =
            |known: &Known<'_>| !known.traits.has(OpTraits::GENERIC_ONLY | OpTraits::OPAQUE_SYNTAX);
        if let Some(Known { definition, .. }) = known.filter(|known| !self.options.generic && has_form(known))
        {
            let (flushes, start) = self.position();
            let name = op.name();
            let short = name.strip_prefix(self.default_dialect).and_then(|rest| rest.strip_prefix('.'));
            self.write(short.filter(|short| !short.contains('.')).unwrap_or(name));
            if definition.print(self, op).is_some() {
                return;
            }
            if flushes != self.flushes && !self.aliases.is_collecting() {
                let message = format!("`{name}` has no custom form for this; print it with `--generic`");
                let error =
                    irglot_syntax::Diagnostic::verify(crate::codes::INVALID_OP, op.name_span(), message);
                self.failure.get_or_insert(PrintError::Refused(error));
            }
            self.templates.abandon();
            self.out.truncate(start);
        }
        self.string(op.name()).generic_form_of(op);
    }

    /// Prints the generic form after the name.
    pub fn generic_form(&mut self, op: &OpView<'m>) -> &mut Self {
        self.generic_form_of(op.op)
    }

    /// Likewise for another op than the one that is being printed.
    pub fn generic_form_of(&mut self, op: Op<'m>) -> &mut Self {
        let style = RegionStyle::default().labelling_empty_block();
        if self.aliases.is_collecting() {
            self.commas(op.regions(), |printer, region| printer.region(region, style));
            self.types(op.operands().types()).types(op.results().types());
            let is_known = self.definitions.get(op.name_id()).is_some();
            return if is_known { self.attr_dict_of(op, &[]) } else { self.dictionary(op.attributes()) };
        }
        self.write("(").values(op.operands()).write(")");
        if op.successors().len() > 0 {
            self.write("[").commas(op.successors(), Self::successor).write("]");
        }
        if let Some(properties) = op.properties_attr() {
            self.write(" <").attr(properties).write(">");
        }
        if op.regions().len() > 0 {
            self.write(" (").commas(op.regions(), |printer, region| printer.region(region, style)).write(")");
        }
        self.optional_dictionary(op.attributes())
            .write(" : ")
            .signature(op.operands().types(), op.results().types())
    }

    /// Prints an opaque op's own text, with its regions printed anew.
    fn opaque_op(&mut self, op: Op<'m>) {
        let source = op.module().source();
        let mut at = op.name_span().start();
        for region in op.regions() {
            self.write(source.slice(Span::new(at, region.span().start())));
            let has_label = region.entry().is_some_and(|entry| !entry.label().is_empty());
            let style = RegionStyle::default();
            self.region(
                region,
                if has_label { style.labelling_empty_block() } else { style.without_arguments() },
            );
            at = region.span().end();
        }
        let rest = source.slice(Span::new(at, op.span().end()));
        let location = op.location().and_then(|_| trailing_location_start(rest));
        self.write(rest[..location.unwrap_or(rest.len())].trim_ascii_end());
    }
}

/// Where the `loc(…)` that `text` ends with starts.
fn trailing_location_start(text: &str) -> Option<usize> {
    let (mut at, mut depth, mut start) = (0, 0usize, None);
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'"' => at += crate::lexical::string_len(&text.as_bytes()[at..]) - 1,
            b'(' if depth == 0 => {
                (depth, start) = (1, text[..at].trim_ascii_end().strip_suffix("loc").map(str::len))
            }
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    start
}

/// For each block of a region with several, the blocks that branch to it, in order and with repeats.
fn predecessors(region: Region<'_>) -> Vec<Vec<Block<'_>>> {
    if region.block_count() <= 1 {
        return Vec::new();
    }
    let mut predecessors = vec![Vec::new(); region.block_count()];
    for block in region.blocks() {
        for successor in block.successors().filter(|successor| successor.region() == Some(region)) {
            predecessors[successor.index()].push(block);
        }
    }
    predecessors
}
