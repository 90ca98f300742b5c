//! `custom<Either>($flag, "no", "yes")` writes a Boolean attribute as one of two words.

use irglot_ir::Attr;
use irglot_mlir::engine::{Arguments, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, Result};

pub(super) fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let words = [1, 2].map(|index| arguments.text(index).unwrap_or_default());
    op.set(arguments[0], op.context().bool_attr(parser.keyword_of(&words)? == 1));
    Ok(())
}

pub(super) fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    let is_set = op.get(arguments[0]).and_then(Attr::as_bool) == Some(true);
    printer.write(arguments.text(if is_set { 2 } else { 1 }).unwrap_or_default());
}
