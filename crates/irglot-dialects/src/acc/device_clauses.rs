//! Clauses that hold for some types of device, such as `async([#acc.device_type<host>], %a : i32)`.
//!
//! An op keeps the devices in arrays beside the operands. The device `none` is for a clause that names none.

use irglot_ir::{Attr, Attrs};
use irglot_mlir::engine::{Arguments, Hooks, Key, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, Result, TypedValue};

use crate::omp::clauses::parse_typed;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("DeviceTypeOperands", parse_operands, print_operands);
    hooks.directive(
        "DeviceTypeOperandsWithKeywordOnly",
        |parser, op, arguments| {
            parse_clause(parser, op, arguments[3], |parser, op| parse_operands(parser, op, arguments))
                .map(drop)
        },
        |printer, op, arguments| {
            print_clause(printer, op, arguments[3], op.has(arguments[0]), |printer| {
                print_operands(printer, op, arguments)
            });
        },
    );
    for name in ["NumGangs", "DeviceTypeOperandsWithSegment"] {
        hooks.directive(
            name,
            |parser, op, arguments| Groups::of(arguments).parse(parser, op, |_, _| Ok(())),
            |printer, op, arguments| Groups::of(arguments).print(printer, op, |_, _, _| {}),
        );
    }
    hooks.directive("WaitClause", parse_wait, print_wait);
    hooks.directive("OperandWithKeywordOnly", parse_plain, print_plain);
    hooks.directive("OperandsWithKeywordOnly", parse_plain, print_plain);
}

pub(super) fn list<'m, 'k>(op: &OpView<'m>, key: impl Into<Key<'k>>) -> Attrs<'m> {
    op.get(key).and_then(Attr::as_array).unwrap_or_else(|| op.context().attrs(&[]))
}

fn no_device<'c>(op: &OpBuilder<'c>) -> Attr<'c> {
    op.env().enum_attr("acc.device_type", "none").unwrap_or_else(|| op.context().unit_attr())
}

pub(super) fn is_no_device<'m>(op: &OpView<'m>, device: Attr<'m>) -> bool {
    op.env().case(device) == Some("none")
}

/// device ::= (`[` attribute `]`)?
pub(super) fn parse_device<'c>(parser: &mut Parser<'c>, op: &OpBuilder<'c>) -> Result<Attr<'c>> {
    if parser.at("[") { parser.enclosed("[", "]", Parser::attr) } else { Ok(no_device(op)) }
}

pub(super) fn print_device<'p, 'm>(
    printer: &'p mut Printer<'m>,
    op: &OpView<'m>,
    device: Attr<'m>,
) -> &'p mut Printer<'m> {
    if is_no_device(op, device) { printer } else { printer.write(" [").attr(device).write("]") }
}

/// clause ::= (`(` (devices | (devices `,`)? values) `)`)?, where `bare` gets the devices that have no values
///
/// Says whether there were brackets.
pub(super) fn parse_clause<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    bare: Key<'_>,
    values: impl FnOnce(&mut Parser<'c>, &mut OpBuilder<'c>) -> Result,
) -> Result<bool> {
    if !parser.eat("(") {
        op.set(bare, op.context().array_attr([no_device(op)]));
        return Ok(false);
    }
    let has_devices = parser.at("[");
    if has_devices {
        op.set(bare, parser.attr()?);
    }
    if !has_devices || parser.eat(",") {
        values(parser, op)?;
    }
    parser.expect(")").map(|()| true)
}

pub(super) fn print_clause<'m>(
    printer: &mut Printer<'m>,
    op: &OpView<'m>,
    bare: Key<'_>,
    has_values: bool,
    values: impl FnOnce(&mut Printer<'m>),
) {
    let devices = list(op, bare);
    if !has_values && devices.len() <= 1 && devices.clone().all(|it| is_no_device(op, it)) {
        return;
    }
    printer.write("(");
    if !devices.is_empty() {
        printer.write("[").commas(devices, Printer::attr).write(if has_values { "], " } else { "]" });
    }
    values(printer);
    printer.write(")");
}

/// Makes each of these attributes an empty array, unless it is set.
pub(super) fn set_empty(op: &mut OpBuilder<'_>, arrays: &[&str]) {
    for &name in arrays {
        if op.get(name).is_none() {
            op.set(name, op.context().array_attr([]));
        }
    }
}

/// operands ::= typed-operand device (`,` operands)?
fn parse_operands<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let devices = parser.comma_separated(|parser| {
        parse_typed(parser, op, arguments[0])?;
        parse_device(parser, op)
    })?;
    op.set(arguments[2], op.context().array_attr(devices));
    Ok(())
}

fn print_typed<'p, 'm>(printer: &'p mut Printer<'m>, value: TypedValue<'m>) -> &'p mut Printer<'m> {
    printer.value(value).write(" : ").ty(value.ty())
}

fn print_operands<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    printer.commas(op.values(arguments[0]).zip(list(op, arguments[2])), |printer, (value, device)| {
        print_device(print_typed(printer, value), op, device)
    });
}

/// The parts of a clause that has a list of operands for each device.
pub(super) struct Groups<'k> {
    pub operands: Key<'k>,
    pub devices: Key<'k>,
    pub lengths: Key<'k>,
}

impl Groups<'_> {
    fn of(arguments: &Arguments) -> Self {
        Self { operands: arguments[0], devices: arguments[2], lengths: arguments[3] }
    }

    /// groups ::= `{` label typed-operand (`,` label typed-operand)* `}` device (`,` groups)?
    ///
    /// `label` is told whether it stands first in its group.
    pub fn parse<'c>(
        &self,
        parser: &mut Parser<'c>,
        op: &mut OpBuilder<'c>,
        mut label: impl FnMut(&mut Parser<'c>, bool) -> Result,
    ) -> Result {
        let mut lengths = Vec::new();
        let devices = parser.comma_separated(|parser| {
            let mut length = 0;
            parser.expect("{")?;
            parser.comma_separated(|parser| {
                label(parser, length == 0)?;
                length += 1;
                parse_typed(parser, op, self.operands)
            })?;
            lengths.push(length);
            parser.expect("}")?;
            parse_device(parser, op)
        })?;
        op.set(self.devices, op.context().array_attr(devices));
        op.set(self.lengths, op.context().dense_array_attr(32, &lengths));
        Ok(())
    }

    /// `label` is told the index of the group, and the position in it.
    pub fn print<'m>(
        &self,
        printer: &mut Printer<'m>,
        op: &OpView<'m>,
        mut label: impl FnMut(&mut Printer<'m>, usize, usize),
    ) {
        let mut values = op.values(self.operands);
        printer.commas(
            list(op, self.devices).zip(op.i64s(self.lengths)).enumerate(),
            |printer, (group, (device, &length))| {
                let members = values.by_ref().take(length.try_into().unwrap_or(0));
                printer.write("{").commas(members.enumerate(), |printer, (position, value)| {
                    label(printer, group, position);
                    print_typed(printer, value)
                });
                print_device(printer.write("}"), op, device)
            },
        );
    }
}

/// wait ::= clause, whose groups may start with `devnum` `:`
fn parse_wait<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let (context, mut has_number) = (op.context(), Vec::new());
    let has_brackets = parse_clause(parser, op, "waitOnly".into(), |parser, op| {
        Groups::of(arguments).parse(parser, op, |parser, is_first| {
            let is_number = is_first && parser.eat_keyword("devnum");
            has_number.extend(is_first.then(|| context.bool_attr(is_number)));
            if is_number { parser.expect(":") } else { Ok(()) }
        })
    })?;
    if has_brackets {
        op.set("hasWaitDevnum", context.array_attr(has_number));
        set_empty(op, &["waitOnly"]);
    }
    Ok(())
}

fn print_wait<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    print_clause(printer, op, "waitOnly".into(), op.has("waitOperands"), |printer| {
        Groups::of(arguments).print(printer, op, |printer, group, position| {
            if position == 0 && list(op, "hasWaitDevnum").get(group).and_then(Attr::as_bool) == Some(true) {
                printer.write("devnum: ");
            }
        });
    });
}

/// plain-clause ::= (`(` operands `:` types `)`)?
fn parse_plain<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    if !parser.eat("(") {
        op.set(arguments[2], op.context().unit_attr());
        return Ok(());
    }
    op.parse(parser, arguments[0])?;
    parser.expect(":")?;
    op.parse_types(parser, arguments[0])?;
    parser.expect(")")
}

fn print_plain<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if op.has(arguments[0]) {
        printer
            .write("(")
            .values(op.values(arguments[0]))
            .write(" : ")
            .types(op.types(arguments[0]))
            .write(")");
    }
}
