//! Prints single ops and definitions, for edits of a file's own text.

use std::sync::Arc;

use irglot_ir::{Attr, Block, Module, Op, Region};
use irglot_syntax::limits;

use super::names::Names;
use super::{PrintOptions, Printer, RegionStyle};
use crate::Registry;

/// Stands before and after the number of a region that is to stay as it is written. Strings have it escaped.
pub(crate) const REGION_MARK: char = '\u{1}';

pub(crate) fn region_mark(region: Region<'_>) -> String {
    format!("{REGION_MARK}{}{REGION_MARK}", region.id().index())
}

/// How an op is to fit into the text around it.
#[derive(Clone, Copy)]
pub(crate) struct Form<'m, 'a> {
    pub is_generic: bool,
    /// The prefix to leave out.
    pub dialect: &'m str,
    pub indentation: &'a str,
}

/// Uses the names that values have in the text.
pub(crate) struct PiecePrinter<'m>(Printer<'m>);

impl<'m> PiecePrinter<'m> {
    pub fn new(module: &'m Module, registry: &'m Registry) -> Self {
        let budget = limits::PRINTED_LINE + 4 * module.source().text().len();
        let mut printer = Printer::new(module.context(), registry, PrintOptions::default(), budget);
        printer.names = Arc::new(Names::as_written(module));
        printer.prints_pieces = true;
        Self(printer)
    }

    /// Uses just these aliases from now on.
    pub fn with_aliases(&mut self, aliases: &[(&str, Attr<'m>)]) -> &mut Self {
        self.0.use_aliases(aliases);
        self
    }

    /// An op from its name on.
    pub fn op(&mut self, op: Op<'m>, form: Form<'m, '_>) -> String {
        (self.0.options.generic, self.0.default_dialect) = (form.is_generic, form.dialect);
        self.0.op_after_results(op);
        self.take().replace('\n', &format!("\n{}", form.indentation))
    }

    pub fn op_with_results(&mut self, op: Op<'m>, form: Form<'m, '_>) -> String {
        self.0.result_names(op);
        self.op(op, form)
    }

    /// A block's arguments, in parentheses.
    pub fn arguments(&mut self, block: Block<'m>) -> String {
        self.0.write("(").commas(block.arguments(), |printer, it| printer.argument(it, None)).write(")");
        self.take()
    }

    /// What follows an alias's name in its definition.
    pub fn definition(&mut self, name: &str, value: Attr<'m>) -> String {
        self.0.alias_value(name, value);
        self.take()
    }

    fn take(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.0.out)).into_owned()
    }
}

impl<'m> Printer<'m> {
    /// Prints the mark of a region whose text will do for this style, and says whether it did.
    pub(super) fn mark_of_region(&mut self, region: Region<'m>, style: RegionStyle) -> bool {
        let has_label = region.entry().is_some_and(|entry| !entry.label().is_empty());
        let fits = region.arguments().is_empty() || has_label != style.hides_arguments;
        let is_kept = fits && !region.span().is_empty();
        if is_kept {
            self.write(&region_mark(region));
        }
        is_kept
    }
}
