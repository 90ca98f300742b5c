//! Operators that cut tensors apart and put them together.

use super::call::agree;
use super::{Call, Outcome, axis_index, bounded_count};
use crate::infer::Term;
use crate::parameters::StridedRange;
use crate::tree::{Dim, Shape, TensorType};

/// Tensors of one rank and element type.
fn similar_tensors(call: &mut Call) -> Outcome<Vec<TensorType>> {
    let parts = call.tensors(0)?;
    let first = &parts[0];
    for part in &parts {
        ensure!(part.rank() == first.rank(), "the ranks differ: {} and {}", first.rank(), part.rank());
        ensure!(part.dtype == first.dtype, "the element types differ: {} and {}", first.dtype, part.dtype);
    }
    Ok(parts)
}

pub(crate) fn concatenate(call: &mut Call) -> Outcome {
    let parts = similar_tensors(call)?;
    let shapes: Vec<&[Dim]> = parts.iter().map(|part| &part.shape[..]).collect();
    call.returns(&irglot_shapes::concatenate(&shapes, call.axis_of(&parts[0])? as i64)?, parts[0].dtype)
}

pub(crate) fn stack(call: &mut Call) -> Outcome {
    let mut parts = similar_tensors(call)?;
    let axis = axis_index(call.int("axis")?, parts[0].rank() + 1)?;
    parts.iter_mut().for_each(|part| part.shape.insert(axis, Dim::ONE));
    let shapes: Vec<&[Dim]> = parts.iter().map(|part| &part.shape[..]).collect();
    irglot_shapes::concatenate(&shapes, axis as i64)?;
    // TVM keeps the first tensor's extents, even where a later one says more.
    let mut shape = Shape::from_slice(shapes[0]);
    shape[axis] = (parts.len() as i64).into();
    call.returns(&shape, parts[0].dtype)
}

pub(crate) fn split(call: &mut Call) -> Outcome {
    let mut data = call.tensor(0)?;
    let axis = call.axis_of(&data)?;
    let whole = data.shape[axis];
    let extents = if let Some(sections) = call.value("indices_or_sections")?.as_int() {
        ensure!(sections > 0, "the number of sections must be positive, not {sections}");
        let even = whole.value().is_none_or(|whole| whole % sections == 0);
        ensure!(even, "an extent of {whole} does not split into {sections} equal sections");
        vec![whole.floor_div(sections); bounded_count(sections, "the number of sections")?]
    } else {
        let mut begin = Dim::from(0);
        let mut extents = Vec::new();
        for end in call.dims("indices_or_sections")?.into_iter().chain([whole]) {
            let extent = end - begin;
            ensure!(
                extent.value().is_none_or(|extent| extent > 0),
                "the indices must ascend inside the axis"
            );
            extents.push(extent);
            begin = end;
        }
        extents
    };
    let section = |extent| {
        data.shape[axis] = extent;
        call.tensor_term(&data.shape, data.dtype)
    };
    let sections: Vec<Term> = extents.into_iter().map(section).collect();
    Ok(call.solver.tuple(&sections))
}

pub(crate) fn strided_slice(call: &mut Call) -> Outcome {
    let mut data = call.tensor(0)?;
    let (begins, ends, strides) = (call.ints("begin")?, call.ints("end")?, call.ints("strides")?);
    let lengths = [begins.len(), ends.len(), strides.len()];
    let axes = match call.optional_ints("axes")? {
        Some(axes) => {
            ensure!(lengths == [axes.len(); 3], "`begin`, `end`, `strides` and `axes` must have one length");
            axes
        }
        None => {
            let fits = lengths.iter().all(|&length| length <= data.rank());
            ensure!(fits, "`begin`, `end` or `strides` has more entries than the data has axes");
            (0..data.rank() as i64).collect()
        }
    };
    let by_size = call.string("slice_mode")? == "size";
    for (index, axis) in axes.into_iter().enumerate() {
        let axis = axis_index(axis, data.rank())?;
        let [begin, end, stride] = [&begins, &ends, &strides].map(|list| list.get(index).copied());
        let extent = data.shape[axis].value();
        let range = StridedRange::new(extent.unwrap_or(0).max(0), begin, end, stride, by_size);
        ensure!(range.stride != 0, "a stride must not be 0");
        ensure!(
            extent.is_none() || range.count().is_some(),
            "the slice of axis {axis} runs against its stride"
        );
        data.shape[axis] = extent.and(range.count()).map_or(Dim::Any, Dim::from);
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn slice_like(call: &mut Call) -> Outcome {
    let (mut data, like) = (call.tensor(0)?, call.tensor(1)?);
    let shared = data.rank().min(like.rank()) as i64;
    let axes = call.optional_ints("axes")?;
    ensure!(axes.as_ref().is_none_or(|axes| !axes.is_empty()), "`axes` must not be empty");
    for axis in axes.unwrap_or_else(|| (0..shared).collect()) {
        let axis = axis_index(axis, data.rank())?;
        ensure!(axis < like.rank(), "argument 2 has no axis {axis}");
        let (whole, part) = (data.shape[axis], like.shape[axis]);
        ensure!((whole - part).value().is_none_or(|rest| rest >= 0), "{part} elements do not fit in {whole}");
        data.shape[axis] = part;
    }
    call.returns(&data.shape, data.dtype)
}

pub(crate) fn reverse(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.axis_of(&data)?;
    Ok(call.args[0])
}

pub(crate) fn reverse_sequence(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.indices(1)?;
    let ([lengths], _) = call.ranked(1)?;
    axis_index(call.int("seq_axis")?, data.rank())?;
    let batch = data.shape[axis_index(call.int("batch_axis")?, data.rank())?];
    agree(lengths, batch, "the number of lengths and the batch")?;
    Ok(call.args[0])
}

pub(crate) fn sequence_mask(call: &mut Call) -> Outcome {
    let (data, lengths) = (call.at_least(0, 2)?, call.tensor(1)?);
    let axis = call.int("axis")?;
    ensure!(axis == 0 || axis == 1, "`axis` must be 0 or 1, not {axis}");
    call.expect(1, &[data.shape[1 - axis as usize]], lengths.dtype)?;
    Ok(call.args[0])
}
