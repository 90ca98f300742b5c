//! Edits the text of a program for a later release.
//!
//! An op is printed anew only if the migration has changed it, or the release spells it differently. Its regions
//! stay as they are written, and [`merge`] keeps whatever else can stay.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, Block, Op, Region, RegionId};
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span, with_stack};

use super::Release;
use super::merge::{alias_uses, merge};
use super::migrate::Edit;
use crate::lexical::balanced_end;
use crate::printer::{Form, PiecePrinter, REGION_MARK, region_mark};
use crate::{Alias, PrintOptions, Program, Result, codes};

type Edits = Vec<(Span, String)>;

/// What makes a file one of a later release.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Upgraded {
    /// Each span of the text with what replaces it, in order.
    pub edits: Vec<(Span, String)>,
    /// What the later release will still refuse.
    pub warnings: Vec<Diagnostic>,
}

impl Program {
    /// The edits that make the text of a valid program that of `to`, which is today's release or the newest.
    /// They are tried before they are given: the edited text must be read as the same program.
    pub fn upgrade(&self, to: Release) -> Result<Upgraded> {
        let edits = self.edits_for(to)?;
        if self.release() > to || (edits.is_empty() && self.release() == to) {
            return Ok(Upgraded::default());
        }
        let source = self.module.source();
        let text = apply(source, Span::new(0, source.text().len()), &edits);
        let mut found = Diagnostics::new();
        let config = self.config.clone().release(to);
        let new = Self::parse(&Arc::new(Source::new(source.name(), text)), &config, &mut found);
        let failure = |span: Span, reason: &str| {
            Diagnostic::verify(codes::RELEASE, span, format!("irglot cannot write this for {to}: {reason}"))
        };
        let place = |found: &Diagnostic| original_place(&edits, found.span().start());
        let is_stranded =
            |found: &&Diagnostic| found.code() == codes::UNKNOWN_OP || self.has_opaque_op_at(place(found));
        if let Some(error) = found.iter().find(|found| found.is_error() && !is_stranded(found)) {
            return Err(failure(place(error), error.message()));
        }
        new.verify(&mut found);
        if !found.has_errors()
            && let Some(op) = self.first_difference(&new, to)
        {
            return Err(failure(op, "the edited text would be another program"));
        }
        let warning = |error: &Diagnostic| {
            let message = format!("{to} will refuse this: {}", error.message());
            Diagnostic::verify(codes::NO_MODERN_FORM, place(error), message).into_warning()
        };
        let refused = found.iter().filter(|found| found.is_error()).map(warning);
        let warnings = refused.chain(self.untracked_dialects(to)).collect();
        Ok(Upgraded { edits, warnings })
    }

    /// A warning for each dialect that a later release than today's may have changed in unknown ways.
    fn untracked_dialects(&self, to: Release) -> Vec<Diagnostic> {
        let mut seen = HashSet::default();
        let is_untracked = |op: &Op<'_>| {
            self.config.registry.dialect(op.dialect()).is_some_and(|dialect| !dialect.knows_other_releases())
        };
        let warning = |op: Op<'_>| {
            let message = format!("irglot does not know all that {to} has changed in `{}`", op.dialect());
            Diagnostic::verify(codes::RELEASE, op.name_span(), message).into_warning()
        };
        let firsts = self.module.walk().filter(|op| to > Release::TODAY && seen.insert(op.dialect()));
        firsts.filter(is_untracked).map(warning).collect()
    }

    fn has_opaque_op_at(&self, place: Span) -> bool {
        let line = self.module.source().line_at(place.start());
        let is_there = |op: Op<'_>| op.span().start() <= line.end() && line.start() <= op.span().end();
        self.extras.first_opaque.is_some() && self.module.walk().any(|op| op.is_opaque() && is_there(op))
    }

    fn first_difference(&self, new: &Self, release: Release) -> Option<Span> {
        let (mut ops, mut new_ops) = (self.module.walk(), new.module.walk());
        let shape = |op: Op<'_>| (op.name().to_owned(), op.operands().len(), op.results().len());
        if let Some(op) = ops.find(|&op| new_ops.next().map(shape) != Some(shape(op))) {
            return Some(op.name_span());
        }
        // With opaque text, the printer keeps the aliases as they are written.
        if self.extras.first_opaque.is_some() || self.extras.has_hidden_alias_use {
            return None;
        }
        let print = |program: &Self| {
            let (mut text, registry) = (Vec::new(), program.config.registry.at(release));
            crate::printer::print(program, registry, &PrintOptions::default(), &mut text).ok().map(|()| text)
        };
        (print(self) != print(new)).then(Span::default)
    }

    pub(super) fn edits_for(&self, to: Release) -> Result<Edits> {
        let refusal = |message: String| Diagnostic::verify(codes::RELEASE, Span::default(), message);
        if to != Release::TODAY && to != Release::NEWEST {
            return Err(refusal(format!(
                "irglot writes {} and {}, but not {to}",
                Release::TODAY,
                Release::NEWEST
            )));
        }
        if self.config.is_of_2018 {
            let refusal = refusal("the syntax of 2018 cannot be edited in place".to_owned());
            return Err(refusal.with_help("`irglot print` writes the program anew"));
        }
        if self.release() > to || (self.release() == to && self.config.other_releases.is_none()) {
            return Ok(Edits::new());
        }
        // What a shortcut reads leaves no trace of how it is spelled.
        let program =
            Self::parse(self.module.source(), &self.config.clone().shortcuts(false), &mut Diagnostics::new());
        Ok(Editor::new(&program, to).file())
    }
}

/// The text of `span` with these edits, which are in order and inside it.
pub(super) fn apply<'e>(
    source: &Source,
    span: Span,
    edits: impl IntoIterator<Item = &'e (Span, String)>,
) -> String {
    let (mut text, mut at) = (String::new(), span.start());
    for (edited, replacement) in edits {
        text.extend([source.slice(Span::new(at.min(edited.start()), edited.start())), replacement]);
        at = edited.end();
    }
    text + source.slice(Span::new(at, span.end()))
}

/// Where an offset of the edited text was before.
fn original_place(edits: &[(Span, String)], offset: usize) -> Span {
    let (mut old_end, mut new_end) = (0, 0);
    for (span, replacement) in edits {
        let new_start = new_end + span.start() - old_end;
        if offset < new_start {
            break;
        }
        (old_end, new_end) = (span.end(), new_start + replacement.len());
        if offset < new_end {
            return Span::at(span.start());
        }
    }
    Span::at(old_end + offset - new_end)
}

fn contains(outer: Span, inner: Span) -> bool {
    !inner.is_empty() && outer.start() <= inner.start() && inner.end() <= outer.end()
}

struct Editor<'m> {
    program: &'m Program,
    source: &'m Source,
    printer: PiecePrinter<'m>,
    /// Prints as today's release does, if the edits are for a later one.
    todays_printer: Option<PiecePrinter<'m>>,
    aliases: HashMap<&'m str, Attr<'m>>,
    /// Where the text has a spelling that is particular to its release, in order.
    old_spellings: Vec<usize>,
    edits: Edits,
}

impl<'m> Editor<'m> {
    fn new(program: &'m Program, to: Release) -> Self {
        let (module, registry) = (&program.module, &program.config.registry);
        let source = module.source();
        let named = |alias: &Alias| (source.slice(alias.name(source)), module.context().attr(alias.value));
        let mut old_spellings = program.extras.other_spellings.clone();
        old_spellings.sort_unstable();
        Self {
            program,
            source,
            printer: PiecePrinter::new(module, registry.at(to)),
            todays_printer: (to != Release::TODAY).then(|| PiecePrinter::new(module, registry)),
            aliases: program.aliases().iter().map(named).collect(),
            old_spellings,
            edits: Edits::new(),
        }
    }

    fn file(mut self) -> Edits {
        for alias in self.program.aliases() {
            let (name, value) =
                (self.source.slice(alias.name(self.source)), self.program.module.context().attr(alias.value));
            let span = Span::new(alias.name(self.source).end(), alias.span.end());
            let print = |printer: &mut PiecePrinter<'m>| printer.definition(name, value);
            if value.as_location().is_none()
                && let Some(new) = self.new_text(span, &[], false, print)
            {
                self.edits.extend(merge(self.source.text(), span, &[], &new, false));
            }
        }
        let whole = Span::new(0, self.source.text().len());
        let top = self.program.module.body();
        let unwritten = top.first_op().filter(|module| module.span().is_empty()).and_then(Op::body);
        self.block(unwritten.unwrap_or(top), whole);
        self.edits.sort_by_key(|(span, _)| *span);
        self.edits
    }

    /// What `print` gives, if the text at `span` needs it. That may use the aliases which the text uses.
    fn new_text(
        &mut self,
        span: Span,
        regions: &[(Span, String)],
        is_changed: bool,
        print: impl Fn(&mut PiecePrinter<'m>) -> String,
    ) -> Option<String> {
        let count_in = |span: Span| {
            let before = |offset: usize| self.old_spellings.partition_point(|&it| it < offset);
            before(span.end()) - before(span.start())
        };
        let in_regions: usize = regions.iter().map(|(region, _)| count_in(*region)).sum();
        let is_old = is_changed || count_in(span) > in_regions;
        if !is_old && self.todays_printer.is_none() {
            return None;
        }
        let uses = alias_uses(self.source.text(), span, regions).into_iter();
        let aliases: Vec<_> =
            uses.filter_map(|name| self.aliases.get_key_value(name)).map(|(&a, &b)| (a, b)).collect();
        let print = |printer: &mut PiecePrinter<'m>| print(printer.with_aliases(&aliases));
        let new = print(&mut self.printer);
        (is_old || self.todays_printer.as_mut().map(print).as_ref() != Some(&new)).then_some(new)
    }

    fn region(&mut self, region: Region<'m>) {
        for block in region.blocks() {
            self.block_header(block);
            with_stack(|| self.block(block, region.span()));
        }
    }

    fn block_header(&mut self, block: Block<'m>) {
        let (label, text) = (block.label(), self.source.text());
        if label.is_empty() || block.arguments().is_empty() {
            return;
        }
        let open = text[label.end()..].find('(').map(|offset| label.end() + offset);
        let Some((open, Ok(end))) = open.map(|open| (open, balanced_end(text.as_bytes(), open, true))) else {
            return;
        };
        let span = Span::new(open, end);
        if let Some(new) = self.new_text(span, &[], false, |printer| printer.arguments(block)) {
            self.edits.extend(merge(text, span, &[], &new, false));
        }
    }

    /// `extent` is the text of the block's region.
    fn block(&mut self, block: Block<'m>, extent: Span) {
        let changes = &self.program.extras.changes;
        for &erased in
            changes.erased.get(&block.id()).into_iter().flatten().filter(|&&it| contains(extent, it))
        {
            // In the generic form, only its label tells a block without ops from no block.
            let needs_label = block.first_op().is_none() && block.label().is_empty();
            self.edits.push(match needs_label && block.parent_op().is_some_and(is_generic) {
                true => (erased, "^bb0:".to_owned()),
                false => (self.with_its_line(erased), String::new()),
            });
        }
        let mut added = Vec::new();
        for op in block.ops() {
            let edit = changes.edits.get(&op.id()).copied();
            match edit {
                Some(Edit::Added) => added.push(op),
                _ if contains(extent, op.span()) => {
                    self.insert(&std::mem::take(&mut added), op);
                    self.op(op, edit.is_some());
                }
                Some(Edit::Changed) if !op.operands().is_empty() => self.append(op, extent),
                _ => added.clear(),
            }
        }
    }

    /// Takes in the line break before a piece that has its lines to itself.
    fn with_its_line(&self, span: Span) -> Span {
        let (before, after) = (&self.source.text()[..span.start()], &self.source.text()[span.end()..]);
        let kept = before.trim_end_matches([' ', '\t']).strip_suffix('\n');
        let ends_line = after.trim_start_matches([' ', '\t', '\r']).starts_with('\n');
        kept.filter(|_| ends_line)
            .map_or(span, |kept| Span::new(kept.trim_end_matches('\r').len(), span.end()))
    }

    fn indentation_at(&self, offset: usize) -> &'m str {
        let line = self.source.slice(self.source.line_at(offset));
        &line[..line.len() - line.trim_start().len()]
    }

    /// Writes the ops that `user` needs before it.
    fn insert(&mut self, ops: &[Op<'m>], user: Op<'m>) {
        let start = user.span().start();
        for &op in ops {
            let indentation = self.indentation_at(start);
            let text = self.whole_op(op, Form { is_generic: is_generic(user), dialect: "", indentation });
            self.edits.push((Span::at(start), format!("{text}\n{indentation}")));
        }
    }

    /// Writes a terminator that the text could leave out before.
    fn append(&mut self, op: Op<'m>, region: Span) {
        let end = self.source.text()[..region.end() - 1].trim_end().len();
        let indentation = format!("{}  ", self.indentation_at(region.end() - 1));
        let text = self.whole_op(op, Form { is_generic: false, dialect: "", indentation: &indentation });
        self.edits.push((Span::at(end), format!("\n{indentation}{text}")));
    }

    fn whole_op(&mut self, op: Op<'m>, form: Form<'m, '_>) -> String {
        let text = self.printer.with_aliases(&[]).op_with_results(op, form);
        self.with_regions(&text)
    }

    fn op(&mut self, op: Op<'m>, is_changed: bool) {
        let written = op.regions().filter(|region| contains(op.span(), region.span()));
        let mut regions: Vec<_> =
            written.clone().map(|region| (region.span(), region_mark(region))).collect();
        regions.sort();
        let span = Span::new(op.name_span().start(), op.span().end());
        let form = Form {
            is_generic: is_generic(op),
            dialect: self.default_dialect(op),
            indentation: self.indentation_at(op.span().start()),
        };
        let new = (!op.is_opaque())
            .then(|| self.new_text(span, &regions, is_changed, |printer| printer.op(op, form)));
        let edits = new.flatten().map_or_else(Edits::new, |new| {
            let is_constant = op.operands().is_empty() && op.results().len() == 1 && op.regions().len() == 0;
            merge(self.source.text(), span, &regions, &new, is_constant && new.matches("dense<").count() == 1)
        });
        for region in written {
            if !edits.iter().any(|(edited, _)| contains(*edited, region.span())) {
                self.region(region);
            }
        }
        for (edited, replacement) in edits {
            let replacement = self.with_regions(&replacement);
            self.edits.push((edited, replacement));
        }
    }

    /// The prefix that an op may leave out, if it was written without one.
    fn default_dialect(&self, op: Op<'m>) -> &'m str {
        if self.source.slice(op.name_span()).contains('.') {
            return "";
        }
        let parent = op.parent().filter(|&parent| !is_generic(parent));
        let definition = parent.and_then(|parent| self.program.config.registry.op(parent.name()));
        definition.and_then(|definition| definition.default_dialect()).unwrap_or_default()
    }

    /// Puts the edited text of each region in place of its mark.
    fn with_regions(&mut self, marked: &str) -> String {
        let mut text = String::new();
        for (index, piece) in marked.split(REGION_MARK).enumerate() {
            let Some(id) = piece.parse().ok().filter(|_| index % 2 == 1) else {
                text += piece;
                continue;
            };
            let region = self.program.module.region(RegionId::from_index(id));
            let outer = std::mem::take(&mut self.edits);
            self.region(region);
            let mut edits = std::mem::replace(&mut self.edits, outer);
            edits.sort_by_key(|(span, _)| *span);
            text += &apply(self.source, region.span(), &edits);
        }
        text
    }
}

fn is_generic(op: Op<'_>) -> bool {
    op.module().source().slice(op.name_span()).starts_with('"')
}
