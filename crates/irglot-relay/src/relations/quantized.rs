//! The `qnn.` operators: integer tensors, each with a scale and a zero point.

use super::call::one_of;
use super::{Call, Outcome, axis_index, convolution, elementwise, layers, matrix, pooling, slicing};
use crate::tree::{DType, Dim, TensorType};

const BYTES: &[DType] = &[DType::INT8, DType::UINT8];
const NARROW: &[DType] = &[DType::INT8, DType::UINT8, DType::INT16];
const STORED: &[DType] = &[DType::INT8, DType::UINT8, DType::INT16, DType::UINT16, DType::INT32];
const ACCUMULATORS: &[DType] = &[DType::INT16, DType::INT32, DType::INT64];
const SCALE: DType = DType::FLOAT32;
const ZERO_POINT: DType = DType::INT32;

/// Scalar scales and zero points take turns from argument `first` to the last.
fn scalar_parameters(call: &mut Call, first: usize) -> Outcome<()> {
    for index in (first..call.args.len()).step_by(2) {
        call.expect(index, &[], SCALE)?;
        call.expect(index + 1, &[], ZERO_POINT)?;
    }
    Ok(())
}

/// A parameter that is a scalar, or a vector with an entry for each channel.
fn channel_parameter(call: &mut Call, index: usize, dtype: DType, channels: Dim) -> Outcome<()> {
    let parameter = call.tensor_of(index, &[dtype])?;
    if Dim::product(&parameter.shape).is(1) { Ok(()) } else { call.expect(index, &[channels], dtype) }
}

/// The scale at `index` and the zero point after it, along the axis of `data` that the attribute names.
fn axis_parameters(call: &mut Call, data: &TensorType, index: usize, attribute: &str) -> Outcome<()> {
    let scalars = call.tensor(index)?.rank() == 0 && call.tensor(index + 1)?.rank() == 0;
    let channels = match scalars || data.rank() == 0 {
        true => Dim::ONE,
        false => data.shape[axis_index(call.int(attribute)?, data.rank())?],
    };
    channel_parameter(call, index, SCALE, channels)?;
    channel_parameter(call, index + 1, ZERO_POINT, channels)
}

pub(crate) fn quantize(call: &mut Call) -> Outcome {
    let data = call.tensor_of(0, &[DType::FLOAT32])?;
    axis_parameters(call, &data, 1, "axis")?;
    let dtype = call.dtype("out_dtype")?;
    one_of(dtype, STORED, "the result")?;
    call.returns(&data.shape, dtype)
}

pub(crate) fn dequantize(call: &mut Call) -> Outcome {
    let data = call.tensor_of(0, STORED)?;
    axis_parameters(call, &data, 1, "axis")?;
    let dtype = call.dtype("out_dtype")?;
    one_of(dtype, &[DType::FLOAT16, DType::FLOAT32], "the result")?;
    call.returns(&data.shape, dtype)
}

pub(crate) fn requantize(call: &mut Call) -> Outcome {
    let data = call.tensor_of(0, &[DType::INT8, DType::UINT8, DType::INT16, DType::INT32, DType::INT64])?;
    axis_parameters(call, &data, 1, "axis")?;
    scalar_parameters(call, 3)?;
    let dtype = call.dtype("out_dtype")?;
    one_of(dtype, STORED, "the result")?;
    call.returns(&data.shape, dtype)
}

/// The quantization that calibration simulates: a scale, and the bounds to clip to.
pub(crate) fn calibration(call: &mut Call) -> Outcome {
    call.at_least(0, 1)?;
    for index in 1..4 {
        call.expect(index, &[], DType::FLOAT32)?;
    }
    Ok(call.args[0])
}

pub(crate) fn unary(call: &mut Call) -> Outcome {
    call.tensor_of(0, BYTES)?;
    scalar_parameters(call, 1)?;
    Ok(call.args[0])
}

pub(crate) fn softmax(call: &mut Call) -> Outcome {
    unary(call)?;
    layers::softmax(call)
}

pub(crate) fn average_pool(call: &mut Call) -> Outcome {
    call.tensor_of(0, NARROW)?;
    scalar_parameters(call, 1)?;
    pooling::pool::<2>(call)
}

pub(crate) fn binary(call: &mut Call) -> Outcome {
    let (left, right) = (call.tensor(0)?, call.tensor(1)?);
    axis_parameters(call, &left, 2, "lhs_axis")?;
    axis_parameters(call, &right, 4, "rhs_axis")?;
    scalar_parameters(call, 6)?;
    elementwise::broadcast(call)
}

pub(crate) fn concatenate(call: &mut Call) -> Outcome {
    let count = call.tensors(0)?.len();
    for (index, dtype) in [(1, SCALE), (2, ZERO_POINT)] {
        let scalar = call.tensor_term(&[], dtype);
        let expected = call.solver.tuple(&vec![scalar; count]);
        call.expect_term(index, expected)?;
    }
    scalar_parameters(call, 3)?;
    slicing::concatenate(call)
}

/// What products share: data, weights, their zero points, then their scales.
fn product_parameters(call: &mut Call, channels: Option<Dim>) -> Outcome<()> {
    call.tensor_of(0, NARROW)?;
    call.tensor_of(1, NARROW)?;
    one_of(call.dtype("out_dtype")?, ACCUMULATORS, "the result")?;
    call.expect(2, &[], ZERO_POINT)?;
    call.tensor_of(3, &[ZERO_POINT])?;
    call.expect(4, &[], SCALE)?;
    match channels {
        Some(channels) => channel_parameter(call, 5, SCALE, channels),
        None => call.tensor_of(5, &[SCALE]).map(drop),
    }
}

/// The extent of the weights along the axis that `kernel_layout` calls `letter`.
fn weight_extent(call: &mut Call, letter: u8) -> Outcome<Dim> {
    let (weights, layout) = (call.tensor(1)?, call.layout("kernel_layout")?);
    match layout.position(letter).and_then(|axis| weights.shape.get(axis)) {
        Some(_) if layout.is_split(letter) => Ok(Dim::Any),
        Some(&extent) => Ok(extent),
        None => refuse!("the weights have no axis {} in the layout {layout}", letter as char),
    }
}

pub(crate) fn convolution(call: &mut Call) -> Outcome {
    let mut channels = Some(weight_extent(call, b'O')?);
    if call.int("groups")? > 1 {
        // Depthwise weights spread their channels over two axes.
        let spread = weight_extent(call, b'O')? * weight_extent(call, b'I')?;
        channels = call.optional_dim("channels")?.or(Some(spread));
    }
    product_parameters(call, channels.filter(|&channels| channels != Dim::Any))?;
    convolution::convolution::<2>(call)
}

pub(crate) fn transposed_convolution(call: &mut Call) -> Outcome {
    let channels = weight_extent(call, b'O')? * call.int("groups")?;
    product_parameters(call, Some(channels))?;
    convolution::transposed::<2>(call)
}

pub(crate) fn dense(call: &mut Call) -> Outcome {
    product_parameters(call, call.optional_dim("units")?)?;
    matrix::dense(call)
}

pub(crate) fn dense_pack(call: &mut Call) -> Outcome {
    product_parameters(call, None)?;
    matrix::dense_pack(call)
}

pub(crate) fn batch_matmul(call: &mut Call) -> Outcome {
    product_parameters(call, Some(Dim::ONE))?;
    matrix::batch_matmul(call)
}
