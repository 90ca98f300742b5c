//! Affine maps, integer sets, and affine expressions over values.

use irglot_ir::{AffineExpr, AffineMap, AffineOp, Constraint, IntegerSet, Values};
use irglot_syntax::with_stack;

use super::Printer;
use crate::TypedValues;

/// The values that dimensions and symbols stand for, if they are not printed as `d0` and `s0`.
type Inputs<'a, 'm> = Option<(&'a Values<'m>, &'a Values<'m>)>;

impl<'m> Printer<'m> {
    /// Prints `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self, map: &AffineMap) -> &mut Self {
        self.affine_inputs(map.dimension_count(), map.symbol_count());
        self.write(" -> (").commas(map.results(), Self::affine_expr).write(")")
    }

    /// Prints `(d0)[s0] : (d0 - s0 >= 0)`.
    pub fn integer_set(&mut self, set: &IntegerSet) -> &mut Self {
        self.affine_inputs(set.dimension_count(), set.symbol_count()).write(" : (");
        self.commas(set.constraints(), |printer, constraint| match constraint {
            Constraint::Zero(expr) => printer.affine_expr(expr).write(" == 0"),
            Constraint::NonNegative(expr) => printer.affine_expr(expr).write(" >= 0"),
        });
        self.write(")")
    }

    /// Prints an expression over `d0`, `s0` and so on.
    pub fn affine_expr(&mut self, expr: &AffineExpr) -> &mut Self {
        self.expr(expr, None, false)
    }

    /// Prints an expression such as `%i + symbol(%n)`.
    pub fn affine_expr_of_values(
        &mut self,
        expr: &AffineExpr,
        dimensions: impl Into<TypedValues<'m>>,
        symbols: impl Into<TypedValues<'m>>,
    ) -> &mut Self {
        self.expr(expr, Some((&dimensions.into().0, &symbols.into().0)), false)
    }

    /// Prints a map's results over `values`, which are its dimensions and then its symbols.
    pub fn affine_map_of_values(&mut self, map: &AffineMap, values: impl Into<TypedValues<'m>>) -> &mut Self {
        let TypedValues(values) = values.into();
        let dimensions = values.slice(0..map.dimension_count());
        let symbols = values.slice(map.dimension_count()..values.len());
        self.commas(map.results(), |printer, expr| printer.expr(expr, Some((&dimensions, &symbols)), false))
    }

    fn affine_inputs(&mut self, dimensions: usize, symbols: usize) -> &mut Self {
        self.write("(").commas(0..dimensions, |printer, index| printer.write("d").display(index)).write(")");
        if symbols > 0 {
            self.write("[").commas(0..symbols, |printer, index| printer.write("s").display(index)).write("]");
        }
        self
    }

    /// With `is_tight`, a binary expression needs parentheses.
    fn expr(&mut self, expr: &AffineExpr, inputs: Inputs<'_, 'm>, is_tight: bool) -> &mut Self {
        if let Some(position) = expr.as_dimension() {
            return match inputs.and_then(|(dimensions, _)| dimensions.get(position)) {
                Some(value) => self.value(value),
                None => self.write("d").display(position),
            };
        }
        if let Some(position) = expr.as_symbol() {
            return match inputs.and_then(|(_, symbols)| symbols.get(position)) {
                Some(value) => self.write("symbol(").value(value).write(")"),
                None => self.write("s").display(position),
            };
        }
        let Some((op, left, right)) = expr.as_binary() else {
            return self.integer(expr.as_constant().unwrap_or_default());
        };
        self.write(if is_tight { "(" } else { "" });
        with_stack(|| match op {
            AffineOp::Add => self.expr(left, inputs, false).addend(right, inputs),
            AffineOp::Mul if right.as_constant() == Some(-1) => self.write("-").expr(left, inputs, true),
            AffineOp::Mul => self.expr(left, inputs, true).write(" * ").expr(right, inputs, true),
            AffineOp::Mod => self.expr(left, inputs, true).write(" mod ").expr(right, inputs, true),
            AffineOp::FloorDiv => self.expr(left, inputs, true).write(" floordiv ").expr(right, inputs, true),
            AffineOp::CeilDiv => self.expr(left, inputs, true).write(" ceildiv ").expr(right, inputs, true),
        });
        self.write(if is_tight { ")" } else { "" })
    }

    /// Prints the right side of a sum, as a subtraction if its constant is negative.
    fn addend(&mut self, addend: &AffineExpr, inputs: Inputs<'_, 'm>) -> &mut Self {
        match (addend.with_constant(AffineOp::Mul), addend.as_constant()) {
            (Some((term, -1)), _) => {
                self.write(" - ").expr(term, inputs, term.operands_of(AffineOp::Add).is_some())
            }
            (Some((term, factor @ ..-1)), _) => {
                self.write(" - ").expr(term, inputs, true).write(" * ").display(factor.unsigned_abs())
            }
            (_, Some(constant @ ..0)) => self.write(" - ").display(constant.unsigned_abs()),
            _ => self.write(" + ").expr(addend, inputs, false),
        }
    }
}
