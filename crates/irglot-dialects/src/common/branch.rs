//! Successors with their operands.

use irglot_ir::{Attr, Elements};
use irglot_mlir::engine::{Arguments, Key, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Successor, TypedValues};

/// destination ::= successor (`(` operands `:` types `)`)?
///
/// The operands become one list of their group.
pub fn parse_destination<'c, 'k>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    successors: impl Into<Key<'k>>,
    operands: impl Into<Key<'k>>,
) -> Result {
    op.add_successor(successors, parser.successor()?);
    let (mut passed, mut types) = (Vec::new(), Vec::new());
    let start = parser.offset();
    if parser.eat("(") {
        passed = parser.operands()?;
        parser.expect(":")?;
        types = parser.types()?;
        parser.expect(")")?;
    }
    if passed.len() != types.len() {
        return Err(parser.error_from(start, "each operand needs one type"));
    }
    let operands = operands.into();
    op.add_list(operands, passed);
    op.add_types(operands, types);
    Ok(())
}

/// Prints what [`parse_destination`] reads.
pub fn print_destination<'p, 'm>(
    printer: &'p mut Printer<'m>,
    block: Successor<'m>,
    operands: TypedValues<'m>,
) -> &'p mut Printer<'m> {
    printer.successor(block);
    if !operands.is_empty() {
        printer.write("(").values(operands.clone()).write(" : ").types(operands.types()).write(")");
    }
    printer
}

/// Checks the weights of a branch, if it has any.
pub fn verify_weights(op: &OpView<'_>, weights: Option<Attr<'_>>) -> Result {
    let Some(weights) = weights.and_then(Attr::as_i64s).filter(|it| !it.is_empty()) else { return Ok(()) };
    let successors = op.successors().len();
    ensure!(op, weights.len() == successors, "needs {successors} branch weights, but has {}", weights.len());
    ensure!(op, weights.iter().any(|&weight| weight != 0), "needs a branch weight that is not zero");
    Ok(())
}

/// The parts that ODS passes to `custom<SwitchOpCases>`, without the types of the operands.
fn case_keys(arguments: &Arguments) -> [Key<'static>; 6] {
    [0, 1, 2, 4, 5, 6].map(|index| arguments[index])
}

/// cases ::= `default` `:` destination (`,` integer `:` destination)*
pub fn parse_cases<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let [flag, default, default_operands, literals, targets, target_operands] = case_keys(arguments);
    parser.expect_keyword("default")?;
    parser.expect(":")?;
    parse_destination(parser, op, default, default_operands)?;
    let mut values = Vec::new();
    while parser.eat(",") {
        values.push(parser.big_integer()?);
        parser.expect(":")?;
        parse_destination(parser, op, targets, target_operands)?;
    }
    let Some(flag) = op.ty(flag).filter(|_| !values.is_empty()) else { return Ok(()) };
    let (Some((width, _)), Some(size)) = (flag.as_integer(), flag.storage_bytes()) else {
        return Err(op.error(format_args!("needs an integer to switch on, not {}", op.show(flag))));
    };
    let context = op.context();
    let ty = context.vector_type(&[values.len() as i64], &[false], flag);
    let mut bytes = Vec::new();
    values.into_iter().for_each(|value| value.wrapped(width, false).write_le_bytes(size, &mut bytes));
    op.set(literals, context.dense_attr(ty, Elements::Bytes(bytes.into())));
    Ok(())
}

/// Prints what [`parse_cases`] reads.
pub fn print_cases<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    let [flag, default, default_operands, literals, targets, target_operands] = case_keys(arguments);
    for default in op.successors_of(default) {
        print_destination(printer.write("  default: "), default, op.values(default_operands));
    }
    let Some(values) = op.get(literals).and_then(Attr::as_dense).and_then(|dense| dense.integers()) else {
        return;
    };
    let width = op.ty(flag).bit_width().unwrap_or(64);
    for ((value, block), operands) in values.zip(op.successors_of(targets)).zip(op.lists(target_operands)) {
        printer.write(",").newline().write("  ").display(value.wrapped(width, false)).write(": ");
        print_destination(printer, block, operands);
    }
    printer.newline();
}
