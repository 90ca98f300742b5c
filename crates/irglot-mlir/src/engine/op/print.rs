//! Prints an op by its format.

use irglot_ir::{Attr, Region};
use smallvec::SmallVec;

use super::OpView;
use super::format::{Action, Program, Step};
use super::signature::Arity;
use crate::engine::key::{Key, Part};
use crate::engine::stripped;
use crate::{Printer, RegionStyle};

type Entries<'m> = SmallVec<[(&'m str, Attr<'m>); 8]>;

impl<'m> OpView<'m> {
    pub(super) fn print_steps(&self, printer: &mut Printer<'m>, program: &Program, steps: &[Step]) {
        for step in steps {
            if step.space_before && !self.is_left_out(&step.action) {
                printer.write(" ");
            }
            self.print_action(printer, program, &step.action);
        }
    }

    /// An optional attribute, or a property with a default, needs no optional group around it.
    fn is_left_out(&self, action: &Action) -> bool {
        matches!(*action, Action::Attribute { index, is_optional: true, .. } if !self.is_present(Part::Attribute(index)))
    }

    fn print_action(&self, printer: &mut Printer<'m>, program: &Program, action: &Action) {
        match action {
            Action::Token(token) => _ = printer.write(&token.text),
            Action::Blank | Action::Flag(_) => {}
            Action::Newline => _ = printer.newline(),
            Action::Operands(part, Arity::One | Arity::Optional | Arity::Variadic) => {
                _ = printer.values(self.values_of(*part))
            }
            Action::Operands(part, _) | Action::Regions(part) | Action::Successors(part) => {
                self.print(printer, Key::of(*part));
            }
            Action::Types { part, stripped: Some(name), .. } => {
                _ = stripped::print_type(printer, name, self.ty(Key::of(*part)))
            }
            Action::Types { part, arity: Arity::Nested(_), .. } => {
                printer.commas(self.lists(Key::of(*part)), |printer, list| {
                    printer.write("(").types(list.types()).write(")")
                });
            }
            Action::Types { part, .. } => _ = printer.types(self.values_of(*part).types()),
            Action::FunctionalType(inputs, results) => {
                printer.signature(self.values_of(*inputs).types(), self.values_of(*results).types());
            }
            Action::Attribute { index, is_qualified, .. } => {
                if let Some(value) = self.attribute_at(*index).filter(|_| !self.is_left_out(action)) {
                    self.definition.signature.attribute(*index).print(printer, value, *is_qualified);
                }
            }
            Action::AttrDict { with_keyword } => {
                let is_elided = |index: u8| program.has_prop_dict || program.shown[usize::from(index)];
                self.print_dictionary(printer, *with_keyword, is_elided, &[]);
            }
            Action::PropDict => {
                let entries = self.written_properties(|index| program.shown[usize::from(index)], &[], true);
                printer.write(" ");
                if !entries.is_empty() {
                    printer.write("<").dictionary(entries).write(">");
                }
            }
            Action::Custom(directive, arguments) => (directive.print)(printer, self, arguments),
            Action::Optional(group) => {
                let is_there = group.anchor.iter().any(|&part| self.is_present(part)) != group.is_inverted;
                self.print_steps(printer, program, if is_there { &group.then } else { &group.otherwise });
            }
            Action::Clauses(clauses) => {
                for clause in
                    clauses.iter().filter(|clause| clause.parts.iter().any(|&part| self.is_present(part)))
                {
                    self.print_steps(printer, program, &clause.steps);
                }
            }
        }
    }

    /// Prints a part as `$part` in a format would: operands, an attribute, regions or successors.
    #[inline(always)]
    #[track_caller]
    pub fn print<'p, 'k>(
        &self,
        printer: &'p mut Printer<'m>,
        key: impl Into<Key<'k>>,
    ) -> &'p mut Printer<'m> {
        self.print_part(printer, self.part(key))
    }

    fn print_part<'p>(&self, printer: &'p mut Printer<'m>, part: Part) -> &'p mut Printer<'m> {
        let (key, signature) = (Key::of(part), &self.definition.signature);
        match (part, signature.arity(part)) {
            (Part::Attribute(index), _) => {
                self.attribute_at(index)
                    .into_iter()
                    .for_each(|value| signature.attribute(index).print(printer, value, false));
                printer
            }
            (Part::Region(_) | Part::Regions, _) => printer
                .commas(self.regions_in(part), |printer, region| {
                    printer.region(region, self.region_style(region))
                }),
            (Part::Successor(_) | Part::Successors, _) => {
                printer.commas(self.successors_of(key), Printer::successor)
            }
            (_, Arity::Nested(_)) => {
                printer.commas(self.lists(key), |printer, list| printer.write("(").values(list).write(")"))
            }
            _ => printer.values(self.values_of(part)),
        }
    }

    /// The style in which a format prints a region: without an implicit terminator that says nothing.
    pub fn region_style(&self, region: Region<'m>) -> RegionStyle {
        let last = region.entry().and_then(|block| block.last_op());
        let is_implicit =
            self.definition.traits.implicit_terminator.as_ref().zip(last).is_some_and(|(implicit, last)| {
                last.name() == &*implicit.text
                    && last.operands().len()
                        + last.results().len()
                        + last.properties().len()
                        + last.attributes().len()
                        == 0
            });
        RegionStyle::default().terminator(!is_implicit)
    }

    /// Prints `attr-dict` as a format would, without `elided`, segment sizes, native properties and defaults.
    /// [`Printer::attr_dict`] leaves out only what it is told to, as upstream's hand-written printers do.
    pub fn print_attr_dict<'p>(&self, printer: &'p mut Printer<'m>, elided: &[&str]) -> &'p mut Printer<'m> {
        let signature = &self.definition.signature;
        let is_segments =
            |index| [signature.operands.segments, signature.results.segments].contains(&Some(index));
        self.print_dictionary(printer, false, is_segments, elided);
        printer
    }

    fn print_dictionary(
        &self,
        printer: &mut Printer<'m>,
        with_keyword: bool,
        is_elided: impl Fn(u8) -> bool,
        elided: &[&str],
    ) {
        let mut entries = self.written_properties(is_elided, elided, false);
        if self.op.attributes_attr().is_some() {
            self.attributes()
                .filter(|(name, _)| !elided.contains(name))
                .for_each(|entry| entries.push(entry));
        }
        if entries.is_empty() {
            return;
        }
        entries.sort_by_key(|&(name, _)| name);
        printer.write(if with_keyword { " attributes " } else { " " }).dictionary(entries);
    }

    /// The properties that a dictionary has to show, sorted.
    fn written_properties(
        &self,
        is_elided: impl Fn(u8) -> bool,
        elided: &[&str],
        with_native: bool,
    ) -> Entries<'m> {
        let (signature, context) = (&self.definition.signature, self.env.context);
        let mut entries = Entries::new();
        for &(name, value) in self.properties().ids() {
            let (text, value) = (context.name(name), context.attr(value));
            if elided.contains(&text) {
                continue;
            }
            let field = (0..).zip(&signature.attributes).find(|(_, field)| field.name.id(context) == name);
            let is_written = field.is_none_or(|(index, field)| {
                !is_elided(index)
                    && (with_native || !field.is_native())
                    && field.is_set(Some(value), self.env)
            });
            if is_written {
                entries.push((text, value));
            }
        }
        entries
    }
}
