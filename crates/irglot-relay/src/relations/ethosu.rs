//! The operators of the Arm Ethos-U, whose feature maps are `NHWC`, or `NHCWB16` in bricks of 16 channels.

use super::call::one_of;
use super::pooling::{padding, window_count};
use super::{Call, Outcome};
use crate::tree::{DType, Dim, TensorType};

const BYTES: &[DType] = &[DType::UINT8, DType::INT8];
const ALL_WIDTHS: &[DType] = &[DType::UINT8, DType::INT8, DType::INT16, DType::INT32];
const BRICKED: &str = "NHCWB16";

/// The batch, height and width of the input feature map.
fn input_extents(call: &Call, input: &TensorType) -> Outcome<[Dim; 3]> {
    match (call.string("ifm_layout")?.as_str(), input.shape.as_slice()) {
        ("NHWC", &[batch, height, width, _]) | (BRICKED, &[batch, height, _, width, _]) => {
            Ok([batch, height, width])
        }
        (layout, _) => refuse!("a feature map of rank {} does not fit the layout {layout:?}", input.rank()),
    }
}

fn returns_map(call: &mut Call, [batch, height, width]: [Dim; 3], channels: Dim, dtype: DType) -> Outcome {
    match call.string("ofm_layout")?.as_str() {
        "NHWC" => call.returns(&[batch, height, width, channels], dtype),
        BRICKED => call.returns(&[batch, height, channels.ceil_div(16), width, 16.into()], dtype),
        other => refuse!("`ofm_layout` must be NHWC or {BRICKED}, not {other:?}"),
    }
}

/// Slides the window that the attribute `size` gives over the input.
fn slide(call: &mut Call, input: &TensorType, size: &str, dtype: DType) -> Outcome {
    let mut extents = input_extents(call, input)?;
    let upscale = match call.string("upscale")?.as_str() {
        "NONE" => 1,
        "ZEROS" | "NEAREST" => 2,
        other => refuse!("`upscale` must be NONE, ZEROS or NEAREST, not {other:?}"),
    };
    let (size, strides) = (call.dims_for(size, 2)?, call.dims_for("strides", 2)?);
    for (axis, padding) in padding(call, 2)?.into_iter().enumerate() {
        let dilation = if call.has("dilation") { call.dims_for("dilation", 2)?[axis] } else { Dim::ONE };
        let padded = extents[axis + 1] * upscale + padding;
        extents[axis + 1] = window_count(padded, size[axis], dilation, strides[axis])?;
    }
    returns_map(call, extents, call.dim("ofm_channels")?, dtype)
}

pub(crate) fn convolution(call: &mut Call) -> Outcome {
    let input = call.tensor_of(0, BYTES)?;
    call.tensor_of(1, BYTES)?;
    call.tensor_of(2, &[DType::UINT8])?;
    let ([_, _, _, inputs], weight_type) = call.ranked(1)?;
    let kernel = call.dims_for("kernel_shape", 2)?;
    call.expect(1, &[call.dim("ofm_channels")?, kernel[0], kernel[1], inputs], weight_type)?;
    let dtype = if call.has("ofm_dtype") { call.dtype("ofm_dtype")? } else { input.dtype };
    one_of(dtype, ALL_WIDTHS, "the result")?;
    slide(call, &input, "kernel_shape", dtype)
}

pub(crate) fn pool(call: &mut Call) -> Outcome {
    let kind = call.string("pooling_type")?;
    ensure!(kind == "AVG" || kind == "MAX", "`pooling_type` must be AVG or MAX, not {kind:?}");
    let input = call.tensor_of(0, BYTES)?;
    slide(call, &input, "pool_shape", input.dtype)
}

pub(crate) fn binary(call: &mut Call) -> Outcome {
    let dtype = call.dtype("ofm_dtype")?;
    let (inputs, outputs): (&[DType], &[DType]) = match call.string("operator_type")?.as_str() {
        "ADD" | "SUB" | "MUL" => (ALL_WIDTHS, ALL_WIDTHS),
        "MIN" | "MAX" => (BYTES, &[call.tensor(0)?.dtype]),
        "SHR" => (&[DType::INT32], &[DType::UINT8, DType::INT8, DType::INT32]),
        "SHL" => (&[DType::INT32], &[DType::INT32]),
        other => refuse!("{other:?} is not a binary `operator_type`"),
    };
    let input = call.tensor_of(0, inputs)?;
    call.tensor_of(1, &[input.dtype])?;
    one_of(dtype, outputs, "the result")?;
    returns_map(call, input_extents(call, &input)?, call.dim("ifm_channels")?, dtype)
}

pub(crate) fn unary(call: &mut Call) -> Outcome {
    let input = match call.string("operator_type")?.as_str() {
        "ABS" => call.tensor_of(0, BYTES)?,
        "CLZ" => call.tensor_of(0, &[DType::INT32])?,
        other => refuse!("{other:?} is not a unary `operator_type`"),
    };
    returns_map(call, input_extents(call, &input)?, call.dim("ofm_channels")?, input.dtype)
}

pub(crate) fn identity(call: &mut Call) -> Outcome {
    let input = call.tensor_of(0, BYTES)?;
    ensure!(input.rank() <= 4, "the feature map must have rank 4 or less, not {}", input.rank());
    call.returns_like(0)
}
