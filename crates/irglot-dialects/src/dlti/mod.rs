//! The hooks of the `dlti` dialect.

mod layouts;

use std::collections::HashSet;

use irglot_ir::Attr;
use irglot_mlir::engine::{Hooks, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};

pub(crate) fn register(hooks: &mut Hooks) {
    for name in ["dl_spec", "map", "target_device_spec", "target_system_spec"] {
        hooks.attribute(name).syntax(parse_entries, print_entries).verify(verify_entries);
    }
    hooks.annotations(layouts::verify_annotation);
}

/// The key and the value of each entry in a list.
fn entries(list: Option<Attr<'_>>) -> impl Iterator<Item = (Attr<'_>, Attr<'_>)> {
    let list = list.and_then(Attr::as_array).into_iter().flatten();
    list.filter_map(|entry| entry.parameter(0).zip(entry.parameter(1)))
}

/// entries ::= `<` (entry (`,` entry)*)? `>`
fn parse_entries<'c>(parser: &mut Parser<'c>, list: &mut Parameters<'c>) -> Result {
    list.set("entries", list.context().array_attr(parser.list("<", ">", parse_entry)?));
    Ok(())
}

/// entry ::= (type | string) `=` attribute | a `#dlti.dl_entry`
fn parse_entry<'c>(parser: &mut Parser<'c>) -> Result<Attr<'c>> {
    let start = parser.offset();
    let first = parser.attr()?;
    if first.is("dlti.dl_entry") {
        return Ok(first);
    }
    if first.as_type().is_none() && first.as_bytes().is_none() {
        return Err(parser.error_from(start, "a key must be a type or a string"));
    }
    parser.expect("=")?;
    Ok(parser.context().dialect_attr("dlti.dl_entry", [Some(first), Some(parser.attr()?)]))
}

fn print_entries<'m>(printer: &mut Printer<'m>, list: &Parameters<'m>) {
    printer.write("<").commas(entries(list.get("entries")), |printer, (key, value)| {
        printer.attr(key).write(" = ").attr(value)
    });
    printer.write(">");
}

fn verify_entries(list: &Parameters<'_>) -> Result {
    ensure!(
        list,
        !list.list("entries").is_empty() || list.name() != "dlti.target_device_spec",
        "needs an entry"
    );
    let mut keys = HashSet::new();
    for (key, value) in entries(list.get("entries")) {
        ensure!(list, key.as_bytes() != Some(b""), "allows no empty key");
        ensure!(list, keys.insert(key.id()), "has a key twice");
        ensure!(
            list,
            key.as_type().is_none() || !list.name().starts_with("dlti.target_"),
            "allows no type as a key"
        );
        let is_device = value.is("dlti.target_device_spec");
        ensure!(
            list,
            is_device || list.name() != "dlti.target_system_spec",
            "holds only `#dlti.target_device_spec`"
        );
    }
    Ok(())
}

/// Up to LLVM 17, the layout of a type had 32-bit entries.
pub(crate) fn register_wider_entries(hooks: &mut Hooks) {
    hooks.attribute("dl_entry").synonym(|entry| {
        let (context, key, value) = (entry.context(), entry.get("key"), entry.get("value"));
        let sizes = value.and_then(irglot_ir::Attr::as_dense).filter(|sizes| sizes.count() <= 4);
        let wider =
            sizes.filter(|_| entry.ty("key").is_some()).and_then(|sizes| {
                Some(context.dense_integers_attr(
                    sizes.ty().with_element(context.integer_type(64)),
                    &sizes.to_i64s()?,
                ))
            });
        context.dialect_attr("dlti.dl_entry", [key, wider.or(value)])
    });
}
