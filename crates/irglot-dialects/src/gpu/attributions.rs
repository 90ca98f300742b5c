//! The buffers that a kernel declares, which are the last arguments of its body.

use irglot_ir::{Attr, Values};
use irglot_mlir::engine::{OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Argument, Parser, Printer, Result};

use crate::common::function::dictionary_array;

/// The attribute that says how many of the buffers are in workgroup memory. The rest are private.
pub(super) const WORKGROUP_COUNT: &str = "workgroup_attributions";

/// The memory spaces, and the attributes in which a function keeps the dictionaries of their buffers.
const SPACES: [(&str, &str); 2] =
    [("workgroup", "workgroup_attrib_attrs"), ("private", "private_attrib_attrs")];

/// attributions ::= (`workgroup` `(` arguments `)`)? (`private` `(` arguments `)`)?
pub(super) fn parse<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    arguments: &mut Vec<Argument<'c>>,
) -> Result {
    let context = op.context();
    for (space, attribute) in SPACES {
        let argument = if op.declares(attribute) { Parser::argument_with_attrs } else { Parser::argument };
        let buffers = if parser.eat_keyword(space) { parser.list("(", ")", argument)? } else { Vec::new() };
        if space == "workgroup" {
            op.attributes().set(WORKGROUP_COUNT, context.i64_attr(buffers.len() as i64));
        }
        let dictionaries: Vec<_> = buffers.iter().map(|buffer| buffer.attributes).collect();
        if let Some(array) = dictionary_array(context, &dictionaries) {
            op.set(attribute, array);
        }
        arguments.extend(buffers);
    }
    Ok(())
}

fn workgroup_count(op: &OpView<'_>) -> usize {
    op.attr(WORKGROUP_COUNT).and_then(Attr::as_i64).and_then(|count| count.try_into().ok()).unwrap_or(0)
}

/// The buffers in each space, which follow `skipped` other arguments.
fn buffers<'m>(op: &OpInContext<'m>, skipped: usize) -> [Values<'m>; 2] {
    let arguments = op.region_of("body").arguments();
    let start = skipped.min(arguments.len());
    let split = start.saturating_add(workgroup_count(op)).min(arguments.len());
    [arguments.slice(start..split), arguments.slice(split..arguments.len())]
}

pub(super) fn print<'m>(printer: &mut Printer<'m>, op: &OpInContext<'m>, skipped: usize) {
    for ((space, attribute), buffers) in
        SPACES.into_iter().zip(buffers(op, skipped)).filter(|it| !it.1.is_empty())
    {
        let dictionaries = op.properties().get(attribute).and_then(Attr::as_array);
        printer.write(" ").write(space).write("(").commas(buffers.enumerate(), |printer, (index, buffer)| {
            let dictionary = dictionaries.as_ref().and_then(|it| it.get(index)?.as_dictionary());
            printer
                .value(buffer)
                .write(" : ")
                .ty(buffer.ty())
                .optional_dictionary(dictionary.into_iter().flatten())
        });
        printer.write(")");
    }
}

pub(super) fn verify(op: &OpInContext<'_>, skipped: usize) -> Result {
    let wanted = skipped.saturating_add(workgroup_count(op));
    ensure!(
        op,
        op.region_of("body").arguments().len() >= wanted,
        "needs at least {wanted} arguments on its body"
    );
    for ((space, _), buffers) in SPACES.into_iter().zip(buffers(op, skipped)) {
        for ty in buffers.types().filter(|ty| !op.env().doubts(*ty)) {
            ensure!(op, ty.is_memref(), "needs memrefs as its {space} buffers, not {}", op.show(ty));
            let actual =
                ty.memory_space().filter(|it| it.is("gpu.address_space")).and_then(|it| op.env().case(it));
            ensure!(op, actual.is_none_or(|it| it == space), "needs {} to be in {space} memory", op.show(ty));
        }
    }
    Ok(())
}
