//! The hooks of the `complex` dialect.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Hooks, OpView, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};
use irglot_syntax::{Float, FloatFormat};

use crate::common::shaped::verify_type;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.attribute("number").syntax(parse_number, print_number);
    hooks.op("constant").verify(verify_constant);
    hooks.op("bitcast").verify(verify_bitcast);
}

/// number ::= `<` `:` float-type float `,` float `>`
fn parse_number<'c>(parser: &mut Parser<'c>, number: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    let ty = parser.colon_type()?;
    let format = ty.as_float().ok_or_else(|| number.error("needs a float type"))?;
    for (part, end) in [("real", ","), ("imag", ">")] {
        let value = Float::from_f64(format, parser.float(FloatFormat::F64)?.to_f64());
        number.set(part, parser.context().float_attr(value));
        parser.expect(end)?;
    }
    number.set_type("type", parser.context().complex_type(ty));
    Ok(())
}

fn print_number<'m>(printer: &mut Printer<'m>, number: &Parameters<'m>) {
    let parts = ["real", "imag"].map(|part| number.get(part));
    printer.write("<:").types(parts[0].and_then(Attr::ty)).write(" ");
    printer.commas(parts.into_iter().flatten(), Printer::attr_without_type).write(">");
}

fn verify_constant(op: &OpView<'_>) -> Result {
    let parts = op.get("value").and_then(Attr::as_array).into_iter().flatten();
    let types: Vec<_> = parts.map(Attr::ty).collect();
    let [Some(real), Some(imaginary)] = types[..] else {
        return Err(op.error("needs an array of two numbers"));
    };
    let Some(wanted) = op.ty("complex").as_complex() else { return Ok(()) };
    verify_type(op, "real part", real, wanted)?;
    verify_type(op, "imaginary part", imaginary, wanted)
}

fn verify_bitcast(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("operand"), op.ty("result"));
    if from == to {
        return Ok(());
    }
    let has_one_complex = from.as_complex().is_some() != to.as_complex().is_some();
    ensure!(op, has_one_complex, "must cast between a complex number and an integer or a float");
    let width = |ty: Type<'_>| ty.as_complex().map_or(ty.bit_width(), |part| Some(2 * part.bit_width()?));
    ensure!(op, width(from) == width(to), "needs a result as wide as {}, not {}", op.show(from), op.show(to));
    Ok(())
}
