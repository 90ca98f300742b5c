//! Convolutions in any layout, and the transforms of their weights.

use super::call::agree;
use super::pooling::{padding, window_count};
use super::{Call, Outcome};
use crate::parameters::Layout;
use crate::tree::{DType, Dim, Shape};

/// What all convolutions over `spatial` axes share. Shapes are held in the standard order, such as `NCHW`.
struct Convolution {
    spatial: usize,
    data: Shape,
    dtype: DType,
    groups: i64,
    kernel_layout: Layout,
    standard_kernel: Layout,
}

impl Convolution {
    /// `kernel_axes` names the two leading axes of the weights as this convolution orders them.
    fn read(call: &mut Call, spatial: usize, kernel_axes: &str) -> Outcome<Self> {
        let data = call.tensor(0)?;
        Ok(Self {
            spatial,
            data: call.layout("data_layout")?.convert(&data.shape, &Layout::standard("NC", spatial))?,
            dtype: data.dtype,
            groups: call.positive("groups")?,
            kernel_layout: call.layout("kernel_layout")?,
            standard_kernel: Layout::standard(kernel_axes, spatial),
        })
    }

    /// The channels and kernel size, if the attributes give both.
    fn declared(&self, call: &Call) -> Outcome<Option<(Dim, Shape)>> {
        match (call.optional_dim("channels")?, call.optional_dims("kernel_size")?) {
            (Some(channels), Some(_)) => Ok(Some((channels, call.dims_for("kernel_size", self.spatial)?))),
            _ => Ok(None),
        }
    }

    fn weights(&self, call: &mut Call, index: usize) -> Outcome<Shape> {
        let weights = self.kernel_layout.convert(&call.tensor(index)?.shape, &self.standard_kernel)?;
        Ok(weights)
    }

    /// The weights, checked against whichever of `kernel_size` and `channels` is given.
    fn checked_weights(
        &self,
        call: &mut Call,
        index: usize,
        channels: impl Fn(&[Dim]) -> Dim,
    ) -> Outcome<Shape> {
        let weights = self.weights(call, index)?;
        if call.optional_dims("kernel_size")?.is_some() {
            for (&declared, &actual) in call.dims_for("kernel_size", self.spatial)?.iter().zip(&weights[2..])
            {
                agree(declared, actual, "`kernel_size` and the weights")?;
            }
        }
        if let Some(declared) = call.optional_dim("channels")? {
            agree(declared, channels(&weights), "`channels` and the weights")?;
        }
        Ok(weights)
    }

    fn expect_weights(&self, call: &mut Call, leading: [Dim; 2], kernel: &[Dim]) -> Outcome<()> {
        let shape = self.standard_kernel.convert(&[&leading, kernel].concat(), &self.kernel_layout)?;
        let dtype = call.known_tensor(1).map_or(self.dtype, |weights| weights.dtype);
        call.expect(1, &shape, dtype)
    }

    /// The standard shape of the result.
    fn slide(&self, call: &Call, channels: Dim, kernel: &[Dim]) -> Outcome<Shape> {
        let strides = call.dims_for("strides", self.spatial)?;
        let dilation = call.dims_for("dilation", self.spatial)?;
        let padding = padding(call, self.spatial)?;
        let mut shape = Shape::from_slice(&[self.data[0], channels]);
        for axis in 0..self.spatial {
            let padded = self.data[axis + 2] + padding[axis];
            shape.push(window_count(padded, kernel[axis], dilation[axis], strides[axis])?);
        }
        Ok(shape)
    }

    fn finish(&self, call: &mut Call, shape: &[Dim]) -> Outcome {
        let name = if call.string("out_layout")?.is_empty() { "data_layout" } else { "out_layout" };
        let shape = Layout::standard("NC", self.spatial).convert(shape, &call.layout(name)?)?;
        call.returns(&shape, call.dtype("out_dtype")?.or(self.dtype))
    }
}

pub(crate) fn convolution<const SPATIAL: usize>(call: &mut Call) -> Outcome {
    let conv = Convolution::read(call, SPATIAL, "OI")?;
    let inputs = conv.data[1];
    let depthwise = SPATIAL == 2 && conv.groups > 1 && {
        // Depthwise weights have another shape than grouped ones, so the attributes cannot decide it.
        let weights = conv.weights(call, 1)?;
        inputs.is(conv.groups) && weights[0].is(conv.groups)
    };
    let shape = if let Some((channels, kernel)) = conv.declared(call)? {
        let leading = match depthwise {
            true => [inputs, channels.floor_div(inputs)],
            false => [channels, inputs.floor_div(conv.groups)],
        };
        conv.expect_weights(call, leading, &kernel)?;
        conv.slide(call, channels, &kernel)?
    } else {
        let weights = conv.checked_weights(call, 1, |weights| weights[0])?;
        agree(inputs.floor_div(conv.groups), weights[1], "the input channels of a group and of the weights")?;
        conv.slide(call, weights[0], &weights[2..])?
    };
    conv.finish(call, &shape)
}

pub(crate) fn transposed<const SPATIAL: usize>(call: &mut Call) -> Outcome {
    // The first axis of the weights is the input's. Only the 2-D operator calls it `I`.
    let conv = Convolution::read(call, SPATIAL, if SPATIAL == 2 { "IO" } else { "OI" })?;
    let (channels, kernel) = if let Some((channels, kernel)) = conv.declared(call)? {
        conv.expect_weights(call, [conv.data[1], channels.floor_div(conv.groups)], &kernel)?;
        (channels, kernel)
    } else {
        let weights = conv.checked_weights(call, 1, |weights| weights[1] * conv.groups)?;
        agree(conv.data[1], weights[0], "the input channels of the data and of the weights")?;
        (weights[1] * conv.groups, Shape::from_slice(&weights[2..]))
    };
    let strides = call.dims_for("strides", SPATIAL)?;
    let dilation = call.dims_for("dilation", SPATIAL)?;
    let extra = call.dims_for("output_padding", SPATIAL)?;
    let padding = padding(call, SPATIAL)?;
    let mut shape = Shape::from_slice(&[conv.data[0], channels]);
    for axis in 0..SPATIAL {
        let reach = (kernel[axis] - 1) * dilation[axis] + 1;
        shape.push((conv.data[axis + 2] - 1) * strides[axis] + reach - padding[axis] + extra[axis]);
    }
    conv.finish(call, &shape)
}

/// A convolution whose weights were transformed ahead of time, so that only the attributes tell their size.
pub(crate) fn pretransformed<const SPATIAL: usize>(call: &mut Call) -> Outcome {
    let conv = Convolution::read(call, SPATIAL, "OI")?;
    let shape = conv.slide(call, call.dim("channels")?, &call.dims_for("kernel_size", SPATIAL)?)?;
    conv.finish(call, &shape)
}

pub(crate) fn deformable(call: &mut Call) -> Outcome {
    let conv = Convolution::read(call, 2, "OI")?;
    let inputs = conv.data[1].floor_div(conv.groups);
    let (channels, kernel) = if let Some((channels, kernel)) = conv.declared(call)? {
        let weights = [channels, inputs, kernel[0], kernel[1]];
        call.expect(2, &conv.standard_kernel.convert(&weights, &conv.kernel_layout)?, conv.dtype)?;
        (channels, kernel)
    } else {
        let weights = conv.checked_weights(call, 2, |weights| weights[0])?;
        agree(inputs, weights[1], "the input channels of a group and of the weights")?;
        (weights[0], Shape::from_slice(&weights[2..]))
    };
    let shape = conv.slide(call, channels, &kernel)?;
    let offsets = [shape[0], kernel[0] * kernel[1] * 2 * call.int("deformable_groups")?, shape[2], shape[3]];
    call.expect(1, &Layout::standard("NC", 2).convert(&offsets, &call.layout("data_layout")?)?, conv.dtype)?;
    conv.finish(call, &shape)
}

/// The gradient of the weights. `data_layout` is the gradient's, and `kernel_layout` the data's.
pub(crate) fn backward_weight(call: &mut Call) -> Outcome {
    let (gradient, data) = (call.tensor(0)?, call.tensor(1)?);
    let standard = Layout::standard("NC", 2);
    let outputs = call.layout("data_layout")?.convert(&gradient.shape, &standard)?[1];
    let inputs = call.layout("kernel_layout")?.convert(&data.shape, &standard)?[1];
    let kernel = call.dims_for("kernel_size", 2)?;
    let shape = [outputs, inputs.floor_div(call.positive("groups")?), kernel[0], kernel[1]];
    let shape = Layout::standard("OI", 2).convert(&shape, &call.layout("out_layout")?)?;
    call.returns(&shape, call.dtype("out_dtype")?.or(gradient.dtype))
}

pub(crate) fn bitserial(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    let (layout, standard) = (call.layout("data_layout")?, Layout::standard("NC", 2));
    let mut shape = layout.convert(&data.shape, &standard)?;
    let (kernel, strides) = (call.dims_for("kernel_size", 2)?, call.dims_for("strides", 2)?);
    shape[1] = call.dim("channels")?;
    for (axis, padding) in padding(call, 2)?.into_iter().enumerate() {
        shape[axis + 2] = window_count(shape[axis + 2] + padding, kernel[axis], Dim::ONE, strides[axis])?;
    }
    call.returns(&standard.convert(&shape, &layout)?, call.dtype("out_dtype")?)
}

pub(crate) fn dilation2d(call: &mut Call) -> Outcome {
    let (data, weights) = (call.tensor(0)?, call.tensor(1)?);
    let (layout, standard) = (call.layout("data_layout")?, Layout::standard("NC", 2));
    let mut shape = layout.convert(&data.shape, &standard)?;
    let weights = call.layout("kernel_layout")?.convert(&weights.shape, &Layout::standard("I", 2))?;
    let (dilations, strides) = (call.dims_for("dilations", 2)?, call.dims_for("strides", 2)?);
    shape[1] = weights[0];
    for (axis, padding) in padding(call, 2)?.into_iter().enumerate() {
        let padded = shape[axis + 2] + padding;
        shape[axis + 2] = window_count(padded, weights[axis + 1], dilations[axis], strides[axis])?;
    }
    call.returns(&standard.convert(&shape, &layout)?, call.dtype("out_dtype")?.or(data.dtype))
}

pub(crate) fn correlation(call: &mut Call) -> Outcome {
    let ([batch, _, height, width], dtype) = call.ranked(0)?;
    call.ranked::<4>(1)?;
    ensure!(call.string("layout")? == "NCHW", "the layout must be NCHW");
    let displacement = Dim::from(call.int("max_displacement")?);
    let border = (displacement + (Dim::from(call.int("kernel_size")?) - 1).floor_div(2)) * 2;
    let (stride, padding) = (call.positive("stride1")?, padding(call, 2)?);
    let side = displacement.floor_div(call.positive("stride2")?) * 2 + 1;
    let extent = |dim: Dim, padding: Dim| (dim + padding - border).ceil_div(stride);
    call.returns(&[batch, side * side, extent(height, padding[0]), extent(width, padding[1])], dtype)
}

pub(crate) fn winograd_weights_2d(call: &mut Call) -> Outcome {
    let ([outputs, inputs, height, width], dtype) = call.ranked(0)?;
    let growth = Dim::from(call.int("tile_size")?) - 1;
    call.returns(&[height + growth, width + growth, outputs, inputs], dtype)
}

pub(crate) fn winograd_weights_3d(call: &mut Call) -> Outcome {
    let ([outputs, inputs, depth, height, width], dtype) = call.ranked(0)?;
    let growth = Dim::from(call.int("tile_size")?) - 1;
    // Only kernels of a moderate depth are transformed along it.
    match depth.value() {
        Some(3..8) => {
            call.returns(&[depth + growth, height + growth, width + growth, outputs, inputs], dtype)
        }
        Some(_) => call.returns(&[height + growth, width + growth, depth, outputs, inputs], dtype),
        None => refuse!("the depth of the kernel must be known"),
    }
}

pub(crate) fn nnpack_weights(call: &mut Call) -> Outcome {
    let ([outputs, inputs, _, _], dtype) = call.ranked(0)?;
    call.returns(&[outputs, inputs, 8.into(), 8.into()], call.dtype("out_dtype")?.or(dtype))
}

pub(crate) fn gemm_weights(call: &mut Call) -> Outcome {
    let ([height, width, inputs, outputs], dtype) = call.ranked(0)?;
    // Later releases renamed the attributes, and tile float weights the other way round.
    let renamed = call.int("tile_N")? != 0;
    let rows = call.positive(if renamed { "tile_N" } else { "tile_rows" })?;
    let columns = call.positive(if renamed { "tile_K" } else { "tile_cols" })?;
    let (row_tiles, column_tiles) = (outputs.ceil_div(rows), (height * width * inputs).ceil_div(columns));
    if renamed && dtype.is_float() {
        return call.returns(&[column_tiles, row_tiles, columns.into(), rows.into()], dtype);
    }
    call.returns(&[row_tiles, column_tiles, rows.into(), columns.into()], dtype)
}
