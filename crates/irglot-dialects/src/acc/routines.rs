//! `acc.routine`.

use std::collections::HashSet;

use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};

use super::device_clauses::{
    is_no_device, list, parse_clause, parse_device, print_clause, print_device, set_empty,
};

/// The attributes with the names that a routine is bound to, symbols and then strings, and with their devices.
const BINDINGS: [(&str, &str); 2] =
    [("bindIdName", "bindIdNameDeviceType"), ("bindStrName", "bindStrNameDeviceType")];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("BindName", parse_bindings, print_bindings);
    hooks.directive("RoutineGangClause", parse_gang, print_gang);
    hooks.directive(
        "DeviceTypeArrayAttr",
        |parser, op, arguments| {
            parse_clause(parser, op, arguments[0], |parser, _| Err(parser.expected("`[`"))).map(drop)
        },
        |printer, op, arguments| print_clause(printer, op, arguments[0], false, |_| {}),
    );
    hooks.op("routine").verify(verify_levels);
}

/// bindings ::= (symbol-ref | string) device (`,` bindings)?
fn parse_bindings<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let bindings = parser.comma_separated(|parser| Ok((parser.attr()?, parse_device(parser, op)?)))?;
    for ((names, devices), are_strings) in BINDINGS.into_iter().zip([false, true]) {
        let chosen = bindings.iter().filter(|(name, _)| name.as_bytes().is_some() == are_strings);
        op.set(names, op.context().array_attr(chosen.clone().map(|it| it.0)));
        op.set(devices, op.context().array_attr(chosen.map(|it| it.1)));
    }
    Ok(())
}

fn print_bindings<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let bindings = BINDINGS.into_iter().flat_map(|(names, devices)| list(op, names).zip(list(op, devices)));
    printer.commas(bindings, |printer, (name, device)| print_device(printer.attr(name), op, device));
}

/// gang ::= clause, whose values are `dim` `:` attribute device
fn parse_gang<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let has_brackets = parse_clause(parser, op, "gang".into(), |parser, op| {
        let dimensions = parser.comma_separated(|parser| {
            parser.expect_keyword("dim")?;
            parser.expect(":")?;
            Ok((parser.attr()?, parse_device(parser, op)?))
        })?;
        op.set("gangDim", op.context().array_attr(dimensions.iter().map(|it| it.0)));
        op.set("gangDimDeviceType", op.context().array_attr(dimensions.iter().map(|it| it.1)));
        Ok(())
    })?;
    if has_brackets {
        set_empty(op, &["gang", "gangDim", "gangDimDeviceType"]);
    }
    Ok(())
}

fn print_gang<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let dimensions = list(op, "gangDim").zip(list(op, "gangDimDeviceType"));
    print_clause(printer, op, "gang".into(), dimensions.len() > 0, |printer| {
        printer.commas(dimensions, |printer, (dimension, device)| {
            print_device(printer.write("dim: ").attr(dimension), op, device)
        });
    });
}

/// A routine has one level of parallelism for all devices, or one for each that it names.
fn verify_levels(op: &OpView<'_>) -> Result {
    let levels: [&[&str]; 4] = [&["gang", "gangDimDeviceType"], &["worker"], &["vector"], &["seq"]];
    let mut seen = HashSet::new();
    for level in levels {
        let devices: HashSet<_> = level.iter().flat_map(|&name| list(op, name)).map(|it| it.id()).collect();
        ensure!(op, seen.is_disjoint(&devices), "can have only one of `gang`, `worker`, `vector` and `seq`");
        seen.extend(devices);
    }
    let has_default = seen.iter().any(|&device| is_no_device(op, op.context().attr(device)));
    ensure!(
        op,
        !has_default || seen.len() == 1,
        "has a level of parallelism for all devices, and another for some"
    );
    Ok(())
}
