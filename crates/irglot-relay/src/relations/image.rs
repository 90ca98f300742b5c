//! Operators that resample images.

use super::call::agree;
use super::{Call, Outcome};
use crate::parameters::Layout;
use crate::tree::{DType, Dim};

/// Lets `change` edit the data's shape in the order `NCHW`, or its like, whatever the attribute `layout` says.
pub(super) fn in_standard_layout(
    call: &mut Call,
    spatial: usize,
    dtype: DType,
    change: impl FnOnce(&mut [Dim]),
) -> Outcome {
    let data = call.tensor(0)?;
    let (layout, standard) = (call.layout("layout")?, Layout::standard("NC", spatial));
    let mut shape = layout.convert(&data.shape, &standard)?;
    change(&mut shape);
    call.returns(&standard.convert(&shape, &layout)?, dtype.or(data.dtype))
}

pub(crate) fn resize<const SPATIAL: usize>(call: &mut Call) -> Outcome {
    let size = call.dims_for("size", SPATIAL)?;
    ensure!(call.list_length("roi")? == 2 * SPATIAL, "`roi` needs {} entries", 2 * SPATIAL);
    in_standard_layout(call, SPATIAL, call.dtype("out_dtype")?, |shape| shape[2..].copy_from_slice(&size))
}

pub(crate) fn upsampling<const SPATIAL: usize>(call: &mut Call) -> Outcome {
    let names = &["scale_d", "scale_h", "scale_w"][3 - SPATIAL..];
    let scales: Vec<f64> = names.iter().map(|name| call.float(name)).collect::<Outcome<_>>()?;
    in_standard_layout(call, SPATIAL, DType::VOID, |shape| {
        for (dim, scale) in shape[2..].iter_mut().zip(scales) {
            let scaled = |extent: i64| Dim::from((extent as f64 * scale).round_ties_even() as i64);
            *dim = dim.value().map_or(Dim::Any, scaled);
        }
    })
}

pub(crate) fn crop_and_resize(call: &mut Call) -> Outcome {
    let ([boxes, _], _) = call.ranked(1)?;
    call.tensor(2)?;
    let size = call.dims_for("crop_size", 2)?;
    in_standard_layout(call, 2, call.dtype("out_dtype")?, |shape| {
        shape[0] = boxes;
        shape[2..].copy_from_slice(&size);
    })
}

pub(crate) fn affine_grid(call: &mut Call) -> Outcome {
    let ([batch, rows, columns], dtype) = call.ranked(0)?;
    ensure!(rows.may_equal(2) && columns.may_equal(3), "the data must be a batch of 2 by 3 matrices");
    let size = call.dims_for("target_shape", 2)?;
    call.returns(&[batch, 2.into(), size[0], size[1]], dtype)
}

pub(crate) fn grid_sample(call: &mut Call) -> Outcome {
    let (data, grid) = (call.tensor(0)?, call.tensor(1)?);
    ensure!(matches!(data.rank(), 4 | 5), "the data must have rank 4 or 5, not {}", data.rank());
    ensure!(grid.rank() == data.rank(), "the data and the grid must have one rank");
    let spatial = data.rank() - 2;
    agree(grid.shape[1], spatial as i64, "the coordinates of the grid and the axes of the data")?;
    in_standard_layout(call, spatial, DType::VOID, |shape| shape[2..].copy_from_slice(&grid.shape[2..]))
}

pub(crate) fn depth_to_space(call: &mut Call) -> Outcome {
    let block = Dim::from(call.positive("block_size")?);
    in_standard_layout(call, 2, DType::VOID, |shape| {
        shape[1] = shape[1].floor_div(block * block);
        shape[2] = shape[2] * block;
        shape[3] = shape[3] * block;
    })
}

pub(crate) fn space_to_depth(call: &mut Call) -> Outcome {
    let block = Dim::from(call.positive("block_size")?);
    in_standard_layout(call, 2, DType::VOID, |shape| {
        shape[1] = shape[1] * block * block;
        shape[2] = shape[2].floor_div(block);
        shape[3] = shape[3].floor_div(block);
    })
}
