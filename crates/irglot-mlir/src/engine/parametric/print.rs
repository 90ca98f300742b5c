//! Prints a type or an attribute by its format.

use super::Parameters;
use super::format::{Action, Step, Value};
use crate::Printer;

impl<'m> Parameters<'m> {
    pub(super) fn print_steps(&self, printer: &mut Printer<'m>, steps: &[Step]) {
        for step in steps {
            let is_shown = match &step.action {
                Action::Value(value) => value.custom.is_some() || self.shows(value),
                Action::List { values, .. } => values.iter().any(|value| self.shows(value)),
                _ => true,
            };
            if !is_shown {
                continue;
            }
            if step.space_before {
                printer.write(" ");
            }
            match &step.action {
                Action::Token(token) => _ = printer.write(&token.text),
                Action::Blank => {}
                Action::Newline => _ = printer.newline(),
                Action::Value(value) => self.print_value(printer, value),
                Action::List { values, .. } if printer.is_seeking_aliases() => {
                    let may_hold_alias =
                        |value: &&Value| value.custom.is_some() || !self.field(value).is_scalar();
                    for value in values.iter().filter(may_hold_alias).filter(|value| self.shows(value)) {
                        self.print_value(printer, value);
                    }
                }
                Action::List { values, is_named } => {
                    printer.commas(values.iter().filter(|value| self.shows(value)), |printer, value| {
                        if *is_named {
                            printer.write(&value.assignment).write(" ");
                        }
                        self.print_value(printer, value);
                        printer
                    });
                }
                Action::Optional(group) => {
                    let is_there = group.anchor.iter().any(|&index| self.is_set(index)) != group.is_inverted;
                    self.print_steps(printer, if is_there { &group.then } else { &group.otherwise });
                }
            }
        }
    }

    fn shows(&self, value: &Value) -> bool {
        value.parameters.iter().any(|&index| self.is_set(index))
    }

    fn print_value(&self, printer: &mut Printer<'m>, value: &Value) {
        if let Some((directive, arguments)) = &value.custom {
            return (directive.print)(printer, self, arguments);
        }
        let index = usize::from(value.parameters[0]);
        if let Some(stored) = self.at(index) {
            self.definition.parameters[index].print(printer, stored, value.is_qualified);
        }
    }
}
