//! Zero points, scales, limits and accumulators.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Draft, DraftValue, Hooks};
use irglot_syntax::{Float, FloatFormat};

use super::shapes;
use crate::quant::Uniform;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.upgrade("ZeroPoints", add_zero_points);
    hooks.upgrade("Accumulator", |op| {
        let ty = accumulator(op).filter(|_| op.get("acc_type").is_none())?;
        op.set("acc_type", op.context().type_attr(ty));
        Some(())
    });
    hooks.upgrade("RoundingMode", |op| {
        let mode = if op.take("double_round")?.as_bool()? { "DOUBLE_ROUND" } else { "SINGLE_ROUND" };
        op.set("rounding_mode", op.env().enum_attr("tosa.rounding_mode", mode)?);
        Some(())
    });
    hooks.upgrade("RescaleOperands", add_rescale_operands);
    hooks.upgrade("ClampRange", choose_range);
    hooks.upgrade("ShiftOperand", |op| {
        let shift = (op.operands().len() == 2).then(|| op.take("shift"))?.and_then(Attr::as_i64).unwrap_or(0);
        add_operand(op, op.context().integer_type(8), &[shift]);
        Some(())
    });
    hooks.upgrade("PadOperands", add_pad_operands);
    hooks.upgrade("FullyConnected", become_convolution);
}

/// The type that the elements of a tensor are stored in.
fn storage(ty: Type<'_>) -> Type<'_> {
    Uniform::of(ty).map_or(ty.element_or_self(), |quantized| quantized.storage)
}

/// Adds a `tosa.const` with one dimension. For a float, the only value that it can have is 0.
fn constant<'m>(op: &mut Draft<'m>, element: Type<'m>, values: &[i64]) -> DraftValue<'m> {
    let ty = op.context().tensor_type(&[values.len() as i64], element);
    op.add_op("tosa.const", &[], &[("values", op.context().dense_integers_attr(ty, values))], ty)
}

fn add_operand<'m>(op: &mut Draft<'m>, element: Type<'m>, values: &[i64]) {
    let value = constant(op, element, values);
    op.operands_mut().push(value);
}

/// Takes the zero points out of `quantization_info`. Without it they are 0.
fn take_zero_points(op: &mut Draft<'_>) -> Option<[i64; 2]> {
    let Some(info) = op.take("quantization_info") else { return Some([0, 0]) };
    let in_order = ["input_zp", "a_zp", "weight_zp", "b_zp", "output_zp"];
    let mut points: Vec<_> = match info.as_dictionary() {
        Some(entries) => in_order.iter().filter_map(|name| entries.get(name)).collect(),
        None => (0..2).filter_map(|index| info.parameter(index)).collect(),
    };
    if points.len() == 1 {
        points.push(op.context().i64_attr(0));
    }
    match points[..] {
        [first, second] => Some([first.as_i64()?, second.as_i64()?]),
        _ => op.give_up("its `quantization_info` is not of a known form"),
    }
}

fn add_zero_points(op: &mut Draft<'_>) -> Option<()> {
    let (inputs, second) = match op.name() {
        "tosa.avg_pool2d" | "tosa.negate" => (1, op.result()?),
        "tosa.matmul" => (2, op.operand(1)?.ty()),
        _ => (3, op.operand(1)?.ty()),
    };
    let first = op.operand(0).filter(|_| op.operands().len() == inputs)?.ty();
    for (ty, point) in [first, second].map(storage).into_iter().zip(take_zero_points(op)?) {
        if point != 0 && !ty.is_integer() {
            return op.give_up("floats have no zero point today");
        }
        add_operand(op, ty, &[point]);
    }
    Some(())
}

/// The type that sums were made in before ops could choose it.
fn accumulator<'m>(op: &Draft<'m>) -> Option<Type<'m>> {
    let (context, input, output) = (op.context(), storage(op.operand(0)?.ty()), storage(op.result()?));
    Some(match (input.bit_width()?, output.as_float()) {
        (_, Some(FloatFormat::F16)) => output,
        (_, Some(_)) => context.float_type(FloatFormat::F32),
        (16, None) if op.name() != "tosa.avg_pool2d" => context.integer_type(48),
        _ => context.integer_type(32),
    })
}

fn add_rescale_operands(op: &mut Draft<'_>) -> Option<()> {
    let (context, input, output) =
        (op.context(), op.operand(0).filter(|_| op.operands().len() == 1)?.ty(), op.result()?);
    let width = if op.get("scale32")?.as_bool()? { 32 } else { 16 };
    for (name, width) in [("multiplier", width), ("shift", 8)] {
        let values = op.integers(name)?;
        op.take(name);
        add_operand(op, context.integer_type(width), &values);
    }
    for (side, ty) in [("input", input), ("output", output)] {
        let point = op.take(&format!("{side}_zp"))?.as_i64()?;
        add_operand(op, context.integer_type(storage(ty).bit_width()?), &[point]);
        let (flag, is_unsigned) = (format!("{side}_unsigned"), is_unsigned(ty));
        op.set(&flag, context.bool_attr(is_unsigned || op.get(&flag).and_then(Attr::as_bool) == Some(true)));
    }
    Some(())
}

fn is_unsigned(ty: Type<'_>) -> bool {
    Uniform::of(ty).map_or(ty.element_or_self().is_unsigned(), |quantized| quantized.storage_range.0 >= 0)
}

/// `tosa.clamp` had limits for integers and for floats, in types of their own.
fn choose_range(op: &mut Draft<'_>) -> Option<()> {
    let (context, input) = (op.context(), op.operand(0)?.ty());
    let element = storage(input);
    for side in ["min", "max"] {
        let (integer, float) = (op.take(&format!("{side}_int"))?, op.take(&format!("{side}_fp"))?);
        let limit = match element.as_float() {
            Some(format) => context.float_attr(Float::from_f64(format, float.as_float()?.to_f64())),
            None => {
                let width = element.bit_width().filter(|width| (1..=64).contains(width))?;
                let highest = i64::MAX >> (64 - width);
                let (low, high) =
                    if is_unsigned(input) { (0, highest.saturating_mul(2) | 1) } else { (!highest, highest) };
                context.integer_attr(integer.as_i64()?.clamp(low, high), element)
            }
        };
        op.set(&format!("{side}_val"), limit);
    }
    Some(())
}

fn add_pad_operands(op: &mut Draft<'_>) -> Option<()> {
    let (input, padding) = (op.operand(0)?.ty(), op.operand(1)?);
    if padding.ty().is_tensor() {
        let Some(sizes) = shapes::constant_integers(padding) else {
            return op.give_up("its padding is no constant");
        };
        op.operands_mut()[1] = shapes::shape(op, &sizes);
    }
    let [point, _] = take_zero_points(op)?;
    let value = match op.operand(2) {
        Some(value) if value.ty().rank() == Some(0) => shapes::reshape(op, value, &[1])?,
        Some(_) => return Some(()),
        None => {
            let ty = op.context().tensor_type(&[1], input.element()?);
            let values = op.context().dense_integers_attr(ty.with_element(storage(input)), &[point]);
            op.add_op("tosa.const", &[], &[("values", values)], ty)
        }
    };
    op.operands_mut().truncate(2);
    op.operands_mut().push(value);
    Some(())
}

/// `tosa.fully_connected` is a convolution with a window of one element.
fn become_convolution(op: &mut Draft<'_>) -> Option<()> {
    let (context, output) = (op.context(), op.result()?);
    let &[input, weight, bias] = op.operands() else { return None };
    let as_image = |ty: Type<'_>| match *ty.shape()? {
        [rows, channels] => Some([rows, 1, 1, channels]),
        _ => None,
    };
    let (Some(input_shape), Some(weight_shape), Some(output_shape)) =
        (as_image(input.ty()), as_image(weight.ty()), as_image(output))
    else {
        return op.give_up("it needs matrices of a known rank");
    };
    let mut operands =
        vec![shapes::reshape(op, input, &input_shape)?, shapes::reshape(op, weight, &weight_shape)?, bias];
    for (value, point) in [input, weight].into_iter().zip(take_zero_points(op)?) {
        operands.push(constant(op, storage(value.ty()), &[point]));
    }
    let ones = context.dense_array_attr(64, &[1, 1]);
    let (pad, sums) = (context.dense_array_attr(64, &[0; 4]), context.type_attr(accumulator(op)?));
    let attributes = [("pad", pad), ("stride", ones), ("dilation", ones), ("acc_type", sums)];
    let image = op.add_op("tosa.conv2d", &operands, &attributes, output.with_shape(&output_shape));
    let shape = shapes::new_shape(op, output.shape()?)?;
    *op.operands_mut() = vec![image, shape];
    op.rename("tosa.reshape");
    Some(())
}
