//! The `qnn.` operators, in the integer arithmetic that TVM gives them.

use irglot_syntax::FloatFormat::{F32, F64};

use super::{Lowered, as_f32, pooling};
use crate::Result;
use crate::call::Call;
use crate::stablehlo::{Tensor, concatenate};

/// The bits after the point in a fixed-point multiplier.
const FRACTION_BITS: i64 = 31;
/// A longer shift leaves nothing of a product, and its rounding would overflow.
const LONGEST_SHIFT: i64 = 63;

/// Integers stand for `(x - zero_point) * scale`. Both are scalars, or vectors along `axis`.
#[derive(Clone, Copy)]
struct Quantization<'b> {
    scale: Tensor<'b>,
    zero_point: Tensor<'b>,
    axis: usize,
}

impl<'b> Quantization<'b> {
    /// From argument `first` and the next, which are scalars.
    fn of(call: &Call<'_, 'b>, first: usize) -> Result<Self> {
        Ok(Self { scale: call.arg(first)?, zero_point: call.arg(first + 1)?, axis: 0 })
    }

    /// Likewise, where they may vary along the axis of `x` that an attribute names.
    fn along(call: &Call<'_, 'b>, first: usize, x: Tensor<'b>, attribute: &str) -> Result<Self> {
        let own = Self::of(call, first)?;
        let varies = own.scale.count() != 1 || own.zero_point.count() != 1;
        Ok(Self { axis: if varies { call.axis_named(attribute, x.rank())? } else { 0 }, ..own })
    }

    /// As `int32`, without the zero point.
    fn centred(self, x: Tensor<'b>) -> Tensor<'b> {
        x.cast(self.zero_point.element()) - self.zero_point.along(self.axis, x)
    }

    fn dequantize(self, x: Tensor<'b>) -> Tensor<'b> {
        as_f32(self.centred(x)) * self.scale.along(self.axis, x)
    }

    /// As whole floats, which may lie outside the integer type.
    fn quantize(self, x: Tensor<'b>) -> Tensor<'b> {
        (x / self.scale.along(self.axis, x)).unary("round_nearest_afz")
            + as_f32(self.zero_point).along(self.axis, x)
    }

    /// The `int32`s that stand for the same numbers in `target`. Halves go up, or else away from zero.
    fn requantize(self, x: Tensor<'b>, target: Self, rounds_up: bool) -> Tensor<'b> {
        let multiplier = FixedPoint::ratio(self.scale, target.scale);
        let along = FixedPoint {
            significand: multiplier.significand.along(self.axis, x),
            shift: multiplier.shift.along(self.axis, x),
        };
        along.multiply(self.centred(x), rounds_up) + target.zero_point.reshape(&[])
    }
}

/// `significand / 2^shift`, both as `int64`.
struct FixedPoint<'b> {
    significand: Tensor<'b>,
    shift: Tensor<'b>,
}

/// A number's significand, of [`FRACTION_BITS`], and the shift that goes with it.
fn fixed_point(value: f64) -> [f64; 2] {
    let exponent = (value.abs().to_bits() >> 52) as i64 - 1022;
    let shift = (FRACTION_BITS - exponent).min(LONGEST_SHIFT) as f64;
    [(value * shift.exp2()).round(), shift]
}

impl<'b> FixedPoint<'b> {
    fn constant(beside: Tensor<'b>, [significand, shift]: [f64; 2]) -> Self {
        let scalar = |value| beside.builder().scalar(beside.builder().int(64), value);
        Self { significand: scalar(significand), shift: scalar(shift) }
    }

    fn ratio(scales: Tensor<'b>, divisor: Tensor<'b>) -> Self {
        let builder = scales.builder();
        let (wide, long) = (builder.float(F64), builder.int(64));
        if let (Some(scales), Some(&[divisor])) = (scales.known_floats(), divisor.known_floats().as_deref()) {
            let table = |part: usize| {
                builder.table(long, scales.len() as i64, |index| {
                    fixed_point(scales[index as usize] / divisor)[part]
                })
            };
            return Self { significand: table(0), shift: table(1) };
        }
        // The same when the program runs, for scales that are elided.
        let ratio = scales.cast(wide) / divisor.cast(wide);
        let exponent = (ratio.abs().unary_to("bitcast_convert", long) >> 52) - 1022;
        let shift = (-exponent + FRACTION_BITS).min(LONGEST_SHIFT);
        let power = ((shift + 1023) << 52).unary_to("bitcast_convert", wide);
        Self { significand: (ratio * power).unary("round_nearest_afz").cast(long), shift }
    }

    fn multiply(&self, x: Tensor<'b>, rounds_up: bool) -> Tensor<'b> {
        let product = x.cast(self.shift.element()) * self.significand;
        let mut half = self.shift.scalar(1.0) << (self.shift - 1);
        if !rounds_up {
            half = half - product.compare("LT", 0).cast(half.element());
        }
        ((product + half) >> self.shift).cast(x.element())
    }
}

pub(super) fn fixed_point_multiply<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, shift) = (call.arg(0)?, (FRACTION_BITS - call.int("shift")?).min(LONGEST_SHIFT));
    Ok(FixedPoint::constant(x, [call.int("multiplier")? as f64, shift as f64]).multiply(x, true))
}

pub(super) fn fixed_point_multiply_per_axis<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, multipliers, left, right] = call.args()?;
    let axes = super::movement::positions(&call.ints("axes")?, x)?;
    let spread = |it: Tensor<'b>| it.cast(call.builder.int(64)).broadcast_in(x.shape(), &axes);
    let shift = spread(right) - spread(left) * i64::from(call.flag("is_lshift_required")?) + FRACTION_BITS;
    Ok(FixedPoint { significand: spread(multipliers), shift: shift.min(LONGEST_SHIFT) }.multiply(x, true))
}

pub(super) fn quantize<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    Ok(Quantization::along(call, 1, x, "axis")?.quantize(x).saturate(call.element()))
}

pub(super) fn dequantize<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    Ok(Quantization::along(call, 1, x, "axis")?.dequantize(x).cast(call.element()))
}

/// The scale and the zero point of a simulation, which stays in floats, for each element.
fn simulated_parameters<'b>(call: &Call<'_, 'b>, x: Tensor<'b>) -> Result<[Tensor<'b>; 2]> {
    let own = Quantization::along(call, 2, x, "axis")?;
    Ok([own.scale, own.zero_point].map(|it| it.cast(x.element()).along(own.axis, x)))
}

/// Argument 2 chooses the integer type when the program runs: 1, 2 or 3 for these ranges, and anything else for none.
const SIMULATED_RANGES: [(f64, f64); 3] = [(-128.0, 127.0), (0.0, 255.0), (i32::MIN as f64, i32::MAX as f64)];

pub(super) fn simulated_quantize<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, choice] = call.args()?;
    let [scale, zero_point] = simulated_parameters(call, x)?;
    let whole = (x / scale).unary("round_nearest_afz") + zero_point;
    let choose = |other, (code, (least, most)): (i64, (f64, f64))| {
        choice.reshape(&[]).compare("EQ", code).select(whole.min(most).max(least), other)
    };
    Ok((1..).zip(SIMULATED_RANGES).fold(x, choose))
}

pub(super) fn simulated_dequantize<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [x, choice] = call.args()?;
    let [scale, zero_point] = simulated_parameters(call, x)?;
    let is_quantized = (choice.reshape(&[]) - 1).is_within(SIMULATED_RANGES.len() as i64);
    Ok(is_quantized.select((x - zero_point) * scale, x))
}

pub(super) fn requantize<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let x = call.arg(0)?;
    let (from, to) = (Quantization::along(call, 1, x, "axis")?, Quantization::of(call, 3)?);
    let rounds_up = call.string("rounding")? != "TONEAREST";
    let float = call.builder.float(match call.string("compute_dtype")? {
        "float32" => F32,
        "float64" => F64,
        _ => return Ok(from.requantize(x, to, rounds_up).saturate(call.element())),
    });
    let ratio = (from.scale.cast(float) / to.scale.cast(float)).along(from.axis, x);
    let scaled = from.centred(x).cast(float) * ratio + to.zero_point.cast(float);
    Ok(if rounds_up { (scaled + 0.5).unary("floor") } else { scaled.unary("round_nearest_afz") }
        .saturate(call.element()))
}

/// TVM tabulates these functions for all 256 values, which comes to the same.
pub(super) fn through_floats<'b>(
    call: &Call<'_, 'b>,
    function: impl FnOnce(Tensor<'b>) -> Lowered<'b>,
) -> Lowered<'b> {
    let real = function(Quantization::of(call, 1)?.dequantize(call.arg(0)?))?;
    Ok(Quantization::of(call, 3)?.quantize(real).saturate(call.element()))
}

/// The operands of a binary operator, each with its quantization.
fn operands<'b>(call: &Call<'_, 'b>) -> Result<[(Tensor<'b>, Quantization<'b>); 2]> {
    let [x, y] = call.args()?;
    Ok([(x, Quantization::along(call, 2, x, "lhs_axis")?), (y, Quantization::along(call, 4, y, "rhs_axis")?)])
}

/// Both operands in the quantization of the result, and its zero point.
pub(super) fn aligned<'b>(call: &Call<'_, 'b>) -> Result<[Tensor<'b>; 3]> {
    let target = Quantization::of(call, 6)?;
    let [x, y] = operands(call)?.map(|(x, own)| own.requantize(x, target, true));
    Ok([x, y, target.zero_point])
}

pub(super) fn multiply<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [(x, left), (y, right)] = operands(call)?;
    let product = left.centred(x) * right.centred(y);
    let scale = match (left.scale.known_floats().as_deref(), right.scale.known_floats().as_deref()) {
        (Some([left]), Some([right])) => call.builder.scalar(call.builder.float(F32), left * right),
        _ => left.scale * right.scale,
    };
    let (varying, own) = if left.scale.count() > 1 { (x, left) } else { (y, right) };
    let axis = own.axis + product.rank().saturating_sub(varying.rank());
    let both = Quantization { scale, zero_point: product.scalar(0.0), axis };
    Ok(both.requantize(product, Quantization::of(call, 6)?, true).saturate(call.element()))
}

pub(super) fn concatenate_tuple<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (parts, target) = (call.tuple(0)?, Quantization::of(call, 3)?);
    let own = call.tuple(1)?.into_iter().zip(call.tuple(2)?).map(|(scale, zero_point)| Quantization {
        scale,
        zero_point,
        axis: 0,
    });
    let aligned: Vec<_> = parts
        .iter()
        .zip(own)
        .map(|(&x, own)| own.requantize(x, target, true).saturate(call.element()))
        .collect();
    Ok(concatenate(&aligned, call.axis(parts[0])?))
}

pub(super) fn average_pool<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let aligned = Quantization::of(call, 1)?.requantize(call.arg(0)?, Quantization::of(call, 3)?, true);
    Ok(pooling::average(call, aligned)?.saturate(call.element()))
}

pub(super) fn leaky_relu<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let (x, from, to, alpha) =
        (call.arg(0)?, Quantization::of(call, 1)?, Quantization::of(call, 3)?, call.float("alpha")?);
    let aligned = from.requantize(x, to, true);
    let times =
        |value: Tensor<'b>, factor: f64| FixedPoint::constant(x, fixed_point(factor)).multiply(value, true);
    let leaked = times(aligned, alpha) + times(to.zero_point, 1.0 - alpha);
    Ok(from.centred(x).compare("LT", 0).select(leaked, aligned).saturate(call.element()))
}
