//! The dictionary that starts `linalg.generic` and `vector.contract`, in which iterator types are strings.

use irglot_ir::Attr;
use irglot_mlir::engine::{OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, Result};

/// Reads the dictionary, or an alias of one. The iterator types become attributes called `kind`.
pub fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, kind: &'c str) -> Result {
    let (start, env) = (parser.offset(), op.env());
    let entries = parser.attr()?.as_dictionary();
    let written = entries.as_ref().and_then(|it| it.get("iterator_types"));
    let (Some(entries), Some(written), Some(iterators)) =
        (entries, written, written.and_then(Attr::as_array))
    else {
        return Err(parser.error_from(start, "expected a dictionary with the array `iterator_types`"));
    };
    let iterators = parser.derived_attr(kind, written, || {
        let cases = iterators.map(|it| it.as_str().map_or(Some(it), |case| env.enum_attr(kind, case)));
        Some(env.context().array_attr(cases.collect::<Option<Vec<_>>>()?))
    });
    let iterators =
        iterators.ok_or_else(|| parser.error_from(start, "an iterator type is `parallel` or `reduction`"))?;
    for &(name, value) in entries.ids() {
        op.attributes().set_id(name, env.context().attr(value));
    }
    op.attributes().set("iterator_types", iterators);
    Ok(())
}

/// Prints a space and what [`parse`] reads, with the attributes in `names`, which are sorted.
pub fn print<'p, 'm>(printer: &'p mut Printer<'m>, op: &OpView<'m>, names: &[&str]) -> &'p mut Printer<'m> {
    let context = op.context();
    let spell = |iterator: Attr<'m>| op.env().case(iterator).map_or(iterator, |it| context.string_attr(it));
    let entry = |name| {
        let value = op.attr(name)?;
        let iterators = value.as_array().filter(|_| name == "iterator_types");
        Some((name, iterators.map_or(value, |it| context.array_attr(it.map(spell)))))
    };
    printer.write(" ").dictionary(names.iter().copied().filter_map(entry))
}
