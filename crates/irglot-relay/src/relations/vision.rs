//! Object detection.

use super::call::agree;
use super::{Call, Outcome};
use crate::tree::{DType, Dim};

pub(crate) fn multibox_prior(call: &mut Call) -> Outcome {
    let ([_, _, height, width], dtype) = call.ranked(0)?;
    let per_pixel = (call.list_length("sizes")? + call.list_length("ratios")?) as i64 - 1;
    call.returns(&[Dim::ONE, height * width * per_pixel, 4.into()], dtype)
}

pub(crate) fn multibox_transform_loc(call: &mut Call) -> Outcome {
    let ([batch, _, scored], dtype) = call.ranked(0)?;
    let ([_, offsets], _) = call.ranked(1)?;
    let ([_, anchors, corners], _) = call.ranked(2)?;
    agree(scored, anchors, "the numbers of scores and of anchors")?;
    agree(scored * 4, offsets, "the corners of the anchors and the predicted offsets")?;
    ensure!(corners.may_equal(4), "an anchor needs 4 coordinates, not {corners}");
    call.returns_tuple(&[(&[batch, anchors, 6.into()], dtype), (&[batch], DType::INT32)])
}

pub(crate) fn valid_counts(call: &mut Call) -> Outcome {
    let (shape, dtype) = call.ranked::<3>(0)?;
    call.returns_tuple(&[(&shape[..1], DType::INT32), (&shape, dtype), (&shape[..2], DType::INT32)])
}

pub(crate) fn suppression(call: &mut Call) -> Outcome {
    let (shape, dtype) = call.ranked::<3>(0)?;
    call.ranked::<1>(1)?;
    if call.flag("return_indices")? {
        return call.returns_tuple(&[(&shape[..2], DType::INT32), (&[shape[0], Dim::ONE], DType::INT32)]);
    }
    call.returns(&shape, dtype)
}

pub(crate) fn all_class_suppression(call: &mut Call) -> Outcome {
    let ([batch, boxes, _], _) = call.ranked(0)?;
    let ([_, classes, _], _) = call.ranked(1)?;
    let candidates = classes * boxes;
    if call.string("output_format")? == "onnx" {
        let selected = [batch * candidates, 3.into()];
        return call.returns_tuple(&[(&selected, DType::INT64), (&[Dim::ONE], DType::INT64)]);
    }
    let selected = [batch, candidates, 2.into()];
    call.returns_tuple(&[
        (&selected, DType::INT64),
        (&selected[..2], DType::FLOAT32),
        (&[batch], DType::INT64),
    ])
}

pub(crate) fn regular_suppression(call: &mut Call) -> Outcome {
    let ([batch, _, _], _) = call.ranked(0)?;
    call.ranked::<3>(1)?;
    let boxes = [batch, call.int("max_detections")?.into(), 4.into()];
    let each = (&boxes[..2], DType::FLOAT32);
    call.returns_tuple(&[(&boxes, DType::FLOAT32), each, each, (&[batch], DType::INT32)])
}

pub(crate) fn proposal(call: &mut Call) -> Outcome {
    let ([batch, _, _, _], dtype) = call.ranked(0)?;
    call.ranked::<4>(1)?;
    let ([_, facts], _) = call.ranked(2)?;
    ensure!(facts.may_equal(3), "argument 3 needs a height, a width and a scale for each image");
    call.returns(&[batch * call.int("rpn_post_nms_top_n")?, 5.into()], dtype)
}

pub(crate) fn region_pool(call: &mut Call) -> Outcome {
    let (shape, dtype) = call.ranked::<4>(0)?;
    let ([regions, _], _) = call.ranked(1)?;
    let size = call.dims_for("pooled_size", 2)?;
    match call.string("layout")?.as_str() {
        "NCHW" => call.returns(&[regions, shape[1], size[0], size[1]], dtype),
        "NHWC" => call.returns(&[regions, size[0], size[1], shape[3]], dtype),
        other => refuse!("the layout must be NCHW or NHWC, not {other:?}"),
    }
}

pub(crate) fn yolo_reorg(call: &mut Call) -> Outcome {
    let ([batch, channels, height, width], dtype) = call.ranked(0)?;
    let stride = call.positive("stride")?;
    call.returns(
        &[batch, channels * stride * stride, height.floor_div(stride), width.floor_div(stride)],
        dtype,
    )
}
