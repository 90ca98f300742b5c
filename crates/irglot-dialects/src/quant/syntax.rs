//! The text of the quantized types.

use irglot_ir::{Attr, Signedness, Type};
use irglot_mlir::engine::{Hooks, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};
use irglot_syntax::{Float, FloatFormat, Integer};

const WIDEST_STORAGE: u32 = 32;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ty("any").syntax(parse_any, print_any).verify(verify_storage);
    hooks.ty("uniform").syntax(parse_uniform, print_uniform).verify(verify_storage).verify(verify_uniform);
    hooks.ty("calibrated").syntax(parse_calibrated, print_calibrated).verify(|ty| {
        let bound = |name| ty.get(name).and_then(Attr::as_float).map(Float::to_f64);
        let is_empty = bound("max") <= bound("min");
        ensure!(ty, !is_empty, "needs a minimum below its maximum");
        Ok(())
    });
}

fn full_range(width: u32, is_signed: bool) -> (i64, i64) {
    if is_signed { (-(1 << (width - 1)), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
}

/// storage ::= (integer-type | `u` digit+) (`<` integer `:` integer `>`)?
fn parse_storage<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result<u32> {
    let start = parser.offset();
    let (written, integer) = match parser.optional_type()? {
        Some(written) => (Some(written), written.as_integer()),
        None => {
            let width = parser.keyword()?.strip_prefix('u').and_then(|digits| digits.parse().ok());
            (None, width.map(|width| (width, Signedness::Unsigned)))
        }
    };
    let Some((width @ 1..=WIDEST_STORAGE, signedness)) = integer else {
        let message =
            format!("a storage type is an integer of 1 to {WIDEST_STORAGE} bits, as in `i8` or `u8`");
        return Err(parser.error_from(start, message));
    };
    let is_signed = signedness != Signedness::Unsigned;
    let (lowest, highest) = full_range(width, is_signed);
    let (mut min, mut max) = (lowest, highest);
    if parser.eat("<") {
        min = parser.integer()?;
        parser.expect(":")?;
        max = parser.integer()?;
        parser.expect(">")?;
        if min < lowest || max > highest {
            return Err(parser.error_from(start, format!("this storage type holds {lowest} to {highest}")));
        }
    }
    ty.set_type("storage_type", written.unwrap_or_else(|| parser.context().integer_type(width)));
    ty.set("is_signed", parser.context().bool_attr(is_signed));
    ty.set_i64("storage_min", min);
    ty.set_i64("storage_max", max);
    Ok(width)
}

fn print_storage<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>) {
    let width = ty.ty("storage_type").and_then(Type::bit_width).unwrap_or(WIDEST_STORAGE);
    let is_signed = ty.get("is_signed").and_then(Attr::as_bool) == Some(true);
    printer.write(if is_signed { "<i" } else { "<u" }).display(width);
    if let Some((min, max)) = ty.i64("storage_min").zip(ty.i64("storage_max"))
        && (min, max) != full_range(width, is_signed)
    {
        printer.write("<").integer(min).write(":").integer(max).write(">");
    }
    if let Some(expressed) = ty.ty("expressed_type") {
        printer.write(":").ty(expressed);
    }
}

fn verify_storage(ty: &Parameters<'_>) -> Result {
    ensure!(ty, ty.i64("storage_min") < ty.i64("storage_max"), "needs a storage minimum below its maximum");
    Ok(())
}

fn parse_expressed<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result<FloatFormat> {
    let start = parser.offset();
    let expressed = parser.ty()?;
    ty.set_type("expressed_type", expressed);
    expressed.as_float().ok_or_else(|| parser.error_from(start, "an expressed type must be a float"))
}

/// any ::= `<` storage (`:` float-type)? `>`
fn parse_any<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    parse_storage(parser, ty)?;
    if parser.eat(":") {
        parse_expressed(parser, ty)?;
    }
    parser.expect(">")
}

fn print_any<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>) {
    print_storage(printer, ty);
    printer.write(">");
}

/// The scales and zero points of a type, in row-major order.
struct Scales {
    expressed: FloatFormat,
    scales: Vec<f64>,
    zero_points: Vec<i64>,
}

impl Scales {
    /// scale ::= float (`:` integer)?
    fn parse_one(&mut self, parser: &mut Parser<'_>) -> Result {
        let start = parser.offset();
        let scale = parser.float(FloatFormat::F64)?.to_f64();
        let (smallest, largest) = positive_range(self.expressed);
        if scale < smallest || scale > largest || scale == 0.0 {
            let message =
                format!("a scale must be a positive number that `{}` can hold", self.expressed.name());
            return Err(parser.error_from(start, message));
        }
        self.scales.push(scale);
        self.zero_points.push(if parser.eat(":") { parser.integer()? } else { 0 });
        Ok(())
    }

    /// scales ::= `{` (scale | scales) (`,` (scale | scales))* `}`
    ///
    /// Gives their shape.
    fn parse_nested(&mut self, parser: &mut Parser<'_>) -> Result<Vec<i64>> {
        let start = parser.offset();
        parser.expect("{")?;
        let shapes = parser.comma_separated(|parser| match parser.at("{") {
            true => parser.nested(|parser| self.parse_nested(parser)),
            false => self.parse_one(parser).map(|()| Vec::new()),
        })?;
        parser.expect("}")?;
        if shapes.iter().any(|shape| *shape != shapes[0]) {
            return Err(parser.error_from(start, "the members of this list differ in shape"));
        }
        Ok([&[shapes.len() as i64], shapes[0].as_slice()].concat())
    }
}

/// The smallest and the largest positive number of a format, as far as a double reaches.
fn positive_range(format: FloatFormat) -> (f64, f64) {
    if format.width() > 64 {
        return (0.0, f64::MAX);
    }
    let value = |bits| Float::from_bits(format, bits).to_f64();
    let all_ones = (1 << (format.width() - u32::from(format.has_sign()))) - 1;
    let largest = match format.has_infinity() {
        true => all_ones - (1 << (format.precision() - 1)),
        false => all_ones - u128::from(value(all_ones).is_nan()),
    };
    (value(u128::from(value(0) == 0.0)), value(largest))
}

/// uniform ::= `<` storage `:` float-type (`,` scale | `:` (axis | blocks) `,` scales) `>`
/// blocks ::= `{` (axis `:` integer (`,` axis `:` integer)*)? `}`
fn parse_uniform<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    let context = parser.context();
    parser.expect("<")?;
    let width = parse_storage(parser, ty)?;
    parser.expect(":")?;
    let expressed = parse_expressed(parser, ty)?;
    let has_several = parser.eat(":");
    let has_blocks = has_several && parser.at("{");
    if has_blocks {
        let blocks = parser.list("{", "}", |parser| {
            let axis = parser.integer_as::<i32>()?;
            parser.expect(":")?;
            Ok((i64::from(axis), parser.integer()?))
        })?;
        let (axes, sizes): (Vec<_>, Vec<_>) = blocks.into_iter().unzip();
        ty.set("block_axes", context.dense_array_attr(64, &axes));
        ty.set("block_sizes", context.dense_array_attr(64, &sizes));
    } else if has_several {
        ty.set_i64("axis", parser.integer_as::<i32>()?.into());
    }
    parser.expect(",")?;

    let mut read = Scales { expressed, scales: Vec::new(), zero_points: Vec::new() };
    let mut shape = Vec::new();
    match has_several {
        true => shape = read.parse_nested(parser)?,
        false => read.parse_one(parser)?,
    }
    // Only the parameters of blocks are rounded to the types that they are for.
    let format = if has_blocks { expressed } else { FloatFormat::F64 };
    if has_blocks {
        let wrapped = |point: i64| Integer::from(point).wrapped(width, true).to_i64().unwrap_or(point);
        read.zero_points.iter_mut().for_each(|point| *point = wrapped(*point));
    } else if has_several {
        shape = vec![read.scales.len() as i64];
    }
    let scales = read.scales.iter().map(|&scale| context.float_attr(Float::from_f64(format, scale)));
    ty.set("scale_shape", context.dense_array_attr(64, &shape));
    ty.set("scales", context.array_attr(scales));
    ty.set("zero_points", context.dense_array_attr(64, &read.zero_points));
    parser.expect(">")
}

fn integers<'c>(ty: &Parameters<'c>, name: &str) -> &'c [i64] {
    ty.get(name).and_then(Attr::as_i64s).unwrap_or_default()
}

fn print_uniform<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>) {
    print_storage(printer, ty);
    let mut separator = ",";
    if let Some(axis) = ty.i64("axis") {
        printer.write(":").integer(axis);
    } else if ty.get("block_axes").is_some() {
        let blocks = integers(ty, "block_axes").iter().zip(integers(ty, "block_sizes"));
        printer
            .write(":{")
            .commas(blocks, |printer, (&axis, &size)| printer.integer(axis).write(":").integer(size));
        printer.write("}");
        separator = ", ";
    }
    printer.write(", ");

    // How many scales a list holds at each depth.
    let mut extents = integers(ty, "scale_shape").to_vec();
    for depth in (1..extents.len()).rev() {
        extents[depth - 1] *= extents[depth];
    }
    let lists_at = |index: i64| extents.iter().filter(|&&extent| index % extent == 0).count();
    let scales = ty.list("scales").filter_map(Attr::as_float).zip(integers(ty, "zero_points"));
    printer.separated(separator, (0..).zip(scales), |printer, (index, (scale, &zero_point))| {
        printer.write(&"{".repeat(lists_at(index))).float(scale);
        if zero_point != 0 {
            printer.write(":").integer(zero_point);
        }
        printer.write(&"}".repeat(lists_at(index + 1)))
    });
    printer.write(">");
}

fn verify_uniform(ty: &Parameters<'_>) -> Result {
    let mut axes = integers(ty, "block_axes").iter().copied().chain(ty.i64("axis"));
    ensure!(ty, axes.all(|axis| axis >= 0), "cannot quantize a negative dimension");
    ensure!(ty, integers(ty, "block_sizes").iter().all(|&size| size > 0), "needs positive block sizes");
    Ok(())
}

/// calibrated ::= `<` float-type `<` float `:` float `>` `>`
fn parse_calibrated<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    parse_expressed(parser, ty)?;
    for (before, name) in [("<", "min"), (":", "max")] {
        parser.expect(before)?;
        ty.set(name, parser.context().float_attr(parser.float(FloatFormat::F64)?));
    }
    parser.expect(">")?;
    parser.expect(">")
}

fn print_calibrated<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>) {
    ty.print(printer.write("<"), "expressed_type");
    for (before, name) in [("<", "min"), (":", "max")] {
        if let Some(bound) = ty.get(name).and_then(Attr::as_float) {
            printer.write(before).float(bound);
        }
    }
    printer.write(">>");
}
