//! Successors with their operands.

use irglot_ir::{Attr, Block, Values};
use irglot_mlir::engine::{Key, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};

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
    block: Block<'m>,
    operands: Values<'m>,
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
