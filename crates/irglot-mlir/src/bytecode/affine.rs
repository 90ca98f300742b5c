//! The encodings of affine maps and integer sets, which releases up to LLVM 22 store as text.

use irglot_ir::{AffineExpr, AffineMap, AffineOp, Constraint, IntegerSet};
use irglot_syntax::{Span, limits, with_stack};

use super::Entry;
use crate::Result;

/// The operators with the codes from 3 on.
const OPERATORS: [AffineOp; 5] =
    [AffineOp::Add, AffineOp::Mul, AffineOp::Mod, AffineOp::FloorDiv, AffineOp::CeilDiv];

#[derive(Clone, Copy)]
struct Inputs {
    dimensions: usize,
    symbols: usize,
}

/// A number of inputs, each of which takes room in the print though it takes none in the file.
fn input_count(entry: &mut Entry<'_, '_>, count: u64) -> Result<usize> {
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    entry.entries.charge(count.saturating_mul(size_of::<AffineExpr>())).map(|()| count)
}

fn inputs(entry: &mut Entry<'_, '_>, dimensions: u64) -> Result<Inputs> {
    let symbols = entry.unsigned()?;
    Ok(Inputs { dimensions: input_count(entry, dimensions)?, symbols: input_count(entry, symbols)? })
}

/// map ::= varint (ε | position* | varint position* | varint varint expression*)
///
/// The two low bits of the number of dimensions choose an identity, a permutation, a projection, or any map.
pub(super) fn map(entry: &mut Entry<'_, '_>) -> Result<AffineMap> {
    let head = entry.unsigned()?;
    if head & 3 == 3 {
        let inputs = inputs(entry, head >> 2)?;
        let results = entry.list(|entry| expression(entry, inputs, 0))?;
        return Ok(AffineMap::new(inputs.dimensions, inputs.symbols, results));
    }
    let dimensions = input_count(entry, head >> 2)?;
    let position = |entry: &mut Entry<'_, '_>| entry.cursor.index(dimensions, "dimension");
    let positions = match head & 3 {
        0 => (0..dimensions).collect(),
        1 => (0..dimensions).map(|_| position(entry)).collect::<Result<_>>()?,
        _ => entry.list(position)?,
    };
    Ok(AffineMap::picking(dimensions, positions))
}

/// set ::= varint varint varint expression* is-equality*
pub(super) fn set(entry: &mut Entry<'_, '_>) -> Result<IntegerSet> {
    let dimensions = entry.unsigned()?;
    let inputs = inputs(entry, dimensions)?;
    let expressions = entry.list(|entry| expression(entry, inputs, 0))?;
    let constraint =
        |expr| Ok(if entry.boolean()? { Constraint::Zero(expr) } else { Constraint::NonNegative(expr) });
    let constraints = expressions.into_iter().map(constraint).collect::<Result<_>>()?;
    Ok(IntegerSet::new(inputs.dimensions, inputs.symbols, constraints))
}

/// expression ::= `0` position | `1` position | `2` signed-varint | operator expression expression
fn expression(entry: &mut Entry<'_, '_>, inputs: Inputs, depth: usize) -> Result<AffineExpr> {
    if depth > limits::NESTING {
        return Err(limits::too_deep(Span::at(0)));
    }
    Ok(match entry.cursor.index(3 + OPERATORS.len(), "kind of affine expression")? {
        0 => AffineExpr::dimension(entry.cursor.index(inputs.dimensions, "dimension")?),
        1 => AffineExpr::symbol(entry.cursor.index(inputs.symbols, "symbol")?),
        2 => entry.signed()?.into(),
        code => {
            let mut operand = || with_stack(|| expression(entry, inputs, depth + 1));
            AffineExpr::binary(OPERATORS[code - 3], operand()?, operand()?)
        }
    })
}
