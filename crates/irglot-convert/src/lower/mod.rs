//! Each operator that can be converted, with its lowering.

mod contraction;
mod detection;
mod elementwise;
mod indexing;
mod layers;
mod layout;
mod movement;
mod pooling;
mod quantized;
mod reduction;
mod resize;
mod sampling;
mod sparse;
mod vision;

use irglot_syntax::FloatFormat::F32;

use crate::Result;
use crate::call::Call;
use crate::program::Item;
use crate::stablehlo::Tensor;

/// What a lowering gives.
type Lowered<'b> = Result<Tensor<'b>>;

#[derive(Clone, Copy)]
pub(crate) enum Lowering {
    /// The op of this name, on one tensor.
    Unary(&'static str),
    /// The op of this name, on two tensors that are broadcast.
    Binary(&'static str),
    /// A comparison in this direction.
    Compare(&'static str),
    /// A reduction by the binary op of this name.
    Reduce(&'static str),
    /// The first argument, in the shape of the result.
    Reshape,
    /// This number, in the shape of the result.
    Fill(f64),
    /// A formula in one tensor.
    Map(for<'b> fn(Tensor<'b>) -> Tensor<'b>),
    /// A formula in two tensors.
    Zip(for<'b> fn(Tensor<'b>, Tensor<'b>) -> Tensor<'b>),
    /// The operator of this name on real numbers, between a dequantization and a quantization.
    Quantized(&'static str),
    /// Anything else that gives a tensor.
    Single(for<'b> fn(&Call<'_, 'b>) -> Lowered<'b>),
    /// Anything that may give a tuple.
    Several(for<'b> fn(&Call<'_, 'b>) -> Result<Item<'b>>),
}

use Lowering::*;

impl Lowering {
    pub fn apply<'b>(self, call: &Call<'_, 'b>) -> Result<Item<'b>> {
        Ok(Item::Tensor(match self {
            Unary(_) | Map(_) => self.map(call.arg(0)?)?,
            Binary(name) => call.arg(0)?.binary(name, call.arg(1)?),
            Compare(direction) => call.arg(0)?.compare(direction, call.arg(1)?),
            Reduce(name) => reduction::reduce(call, name)?,
            Reshape => call.arg(0)?.reshape(call.shape()),
            Fill(value) => call.builder.scalar(call.element(), value).broadcast_to(call.shape()),
            Zip(formula) => formula(call.arg(0)?, call.arg(1)?),
            Quantized(name) => {
                quantized::through_floats(call, |real| lowering(name).unwrap_or(self).map(real))?
            }
            Single(lower) => lower(call)?,
            Several(lower) => return lower(call),
        }))
    }

    fn map(self, tensor: Tensor<'_>) -> Lowered<'_> {
        match self {
            Unary(name) => Ok(tensor.unary(name)),
            Map(formula) => Ok(formula(tensor)),
            _ => Err("it is not a function of one tensor".to_owned()),
        }
    }
}

/// Whether an operator gives its argument back, be that a tensor or not.
pub(crate) fn is_annotation(operator: &str) -> bool {
    operator.starts_with("annotation.") || matches!(operator, "copy" | "debug" | "device_copy" | "on_device")
}

#[rustfmt::skip]
pub(crate) fn lowering(operator: &str) -> Option<Lowering> {
    Some(match operator {
        _ if is_annotation(operator) => Reshape,

        "acos" => Unary("chlo.acos"),
        "acosh" => Unary("chlo.acosh"),
        "asin" => Unary("chlo.asin"),
        "asinh" => Unary("chlo.asinh"),
        "atan" => Unary("chlo.atan"),
        "atanh" => Unary("chlo.atanh"),
        "bitwise_not" | "logical_not" => Unary("not"),
        "cos" => Unary("cosine"),
        "cosh" => Unary("chlo.cosh"),
        "erf" | "fast_erf" => Unary("chlo.erf"),
        "exp" | "fast_exp" => Unary("exponential"),
        "log" => Unary("log"),
        "negative" => Unary("negate"),
        "rsqrt" => Unary("rsqrt"),
        "sigmoid" => Unary("logistic"),
        "sin" => Unary("sine"),
        "sinh" => Unary("chlo.sinh"),
        "sqrt" => Unary("sqrt"),
        "tan" => Unary("tan"),
        "tanh" | "fast_tanh" => Unary("tanh"),

        "abs" => Map(|x| x.abs()),
        "ceil" => Map(|x| x.rounded("ceil")),
        "floor" => Map(|x| x.rounded("floor")),
        "hardswish" => Map(|x| x * (x + 3).max(0).min(6) / 6),
        "isfinite" => Map(elementwise::is_finite),
        "isinf" => Map(|x| elementwise::is_finite(x).unary("not") & x.compare("EQ", x)),
        "isnan" => Map(|x| x.compare("NE", x)),
        "log10" => Map(|x| x.unary("log") / std::f64::consts::LN_10),
        "log2" => Map(|x| x.unary("log") / std::f64::consts::LN_2),
        "nn.relu" => Map(|x| x.max(0)),
        "round" => Map(|x| x.rounded("round_nearest_afz")),
        "sign" => Map(elementwise::sign),
        "trunc" => Map(elementwise::truncate),

        "add" => Binary("add"),
        "bitwise_and" | "logical_and" => Binary("and"),
        "bitwise_or" | "logical_or" => Binary("or"),
        "bitwise_xor" | "logical_xor" => Binary("xor"),
        "divide" => Binary("divide"),
        "left_shift" => Binary("shift_left"),
        "maximum" => Binary("maximum"),
        "minimum" => Binary("minimum"),
        "mod" => Binary("remainder"),
        "multiply" => Binary("multiply"),
        "power" => Binary("power"),
        "subtract" => Binary("subtract"),

        "floor_divide" => Zip(elementwise::floor_divide),
        "floor_mod" => Zip(elementwise::floor_mod),
        "right_shift" => Zip(|x, y| x >> y),
        "trunc_divide" => Zip(|x, y| elementwise::truncate(x / y)),
        "trunc_mod" => Zip(|x, y| x - elementwise::truncate(x / y) * y),

        "equal" => Compare("EQ"),
        "greater" => Compare("GT"),
        "greater_equal" => Compare("GE"),
        "less" => Compare("LT"),
        "less_equal" => Compare("LE"),
        "not_equal" => Compare("NE"),

        "cast" | "cast_like" => Single(|call| Ok(call.arg(0)?.cast(call.element()))),
        "clip" => Single(|call| Ok(call.arg(0)?.min(call.float("a_max")?).max(call.float("a_min")?))),
        "reinterpret" => Single(|call| Ok(call.arg(0)?.unary_to("bitcast_convert", call.element()))),
        "where" => Single(|call| Ok(call.arg(0)?.cast(call.builder.int(1)).select(call.arg(1)?, call.arg(2)?))),

        "ones" | "ones_like" => Fill(1.0),
        "zeros" | "zeros_like" => Fill(0.0),
        "full" => Single(|call| Ok(call.arg(0)?.cast(call.element()).broadcast_to(call.shape()))),
        "full_like" => Single(|call| Ok(call.arg(1)?.cast(call.element()).broadcast_to(call.shape()))),
        "arange" => Single(elementwise::arange),
        "meshgrid" => Several(movement::meshgrid),
        "ndarray_size" => Single(|call| Ok(call.builder.scalar(call.element(), call.arg(0)?.count() as f64))),
        "one_hot" => Single(indexing::one_hot),
        "shape_of" | "vm.shape_of" => Single(elementwise::shape_of),

        "contrib_reverse_reshape" | "expand_dims" | "nn.batch_flatten" | "reshape" | "reshape_like" | "squeeze"
        | "vm.reshape_tensor" => Reshape,
        "broadcast_to" | "broadcast_to_like" => Single(|call| Ok(call.arg(0)?.broadcast_to(call.shape()))),
        "concatenate" => Single(movement::concatenate_tuple),
        "layout_transform" => Single(layout::transform),
        "nn.batch_to_space_nd" => Single(layout::batch_to_space),
        "nn.depth_to_space" => Single(layout::depth_to_space),
        "nn.dilate" => Single(movement::dilate),
        "nn.fifo_buffer" => Single(movement::fifo_buffer),
        "nn.mirror_pad" | "nn.pad" => Single(movement::pad),
        "nn.space_to_batch_nd" => Single(layout::space_to_batch),
        "nn.space_to_depth" => Single(layout::space_to_depth),
        "repeat" => Single(movement::repeat),
        "reverse" => Single(|call| Ok(call.arg(0)?.reverse(&[call.axis(call.arg(0)?)?]))),
        "slice_like" => Single(movement::slice_like),
        "sliding_window" => Single(movement::sliding_window),
        "split" => Several(movement::split),
        "stack" => Single(movement::stack),
        "strided_slice" => Single(movement::strided_slice),
        "tile" => Single(movement::tile),
        "transpose" => Single(movement::transpose),

        "adv_index" => Single(indexing::advanced_index),
        "gather" => Single(indexing::gather),
        "gather_nd" => Single(indexing::gather_nd),
        "invert_permutation" => Single(indexing::invert_permutation),
        "matrix_set_diag" => Single(indexing::set_diagonals),
        "reverse_sequence" => Single(indexing::reverse_sequence),
        "scatter" | "scatter_add" | "scatter_elements" => Single(indexing::scatter),
        "scatter_nd" => Single(indexing::scatter_nd),
        "sequence_mask" => Single(indexing::sequence_mask),
        "sparse_to_dense" => Single(indexing::sparse_to_dense),
        "strided_set" => Single(indexing::strided_set),
        "take" => Single(indexing::take),
        "trilu" => Single(indexing::triangle),
        "unravel_index" => Single(indexing::unravel),

        "all" => Reduce("and"),
        "any" => Reduce("or"),
        "max" => Reduce("maximum"),
        "min" => Reduce("minimum"),
        "prod" => Reduce("multiply"),
        "sum" => Reduce("add"),
        "argmax" => Single(|call| reduction::position_of(call, "maximum")),
        "argmin" => Single(|call| reduction::position_of(call, "minimum")),
        "collapse_sum_like" | "collapse_sum_to" => Single(reduction::collapse_sum),
        "cumprod" => Single(|call| reduction::scan(call, "multiply")),
        "cumsum" => Single(|call| reduction::scan(call, "add")),
        "mean" => Single(reduction::mean),
        "variance" => Single(reduction::variance),
        "argsort" => Single(|call| Ok(reduction::sort(call)?[1].cast(call.element()))),
        "searchsorted" => Single(reduction::search_sorted),
        "sort" => Single(|call| Ok(reduction::sort(call)?[0])),
        "topk" => Several(reduction::top_k),

        "einsum" => Single(contraction::einsum),
        "nn.batch_matmul" | "nn.contrib_dense_pack" | "nn.dense" | "nn.matmul"
        | "qnn.batch_matmul" | "qnn.contrib_dense_pack" | "qnn.dense" => Single(contraction::dot),
        "nn.conv1d" | "nn.conv2d" | "nn.conv3d" | "nn.conv1d_transpose" | "nn.conv2d_transpose" | "nn.conv3d_transpose"
        | "nn.contrib_conv2d_NCHWc" | "nn.contrib_depthwise_conv2d_NCHWc"
        | "qnn.conv2d" | "qnn.conv2d_transpose" => Single(contraction::convolution),
        "nn.conv2d_backward_weight" => Single(contraction::weight_gradient),
        "nn.deformable_conv2d" => Single(sampling::deformable_convolution),
        "nn.sparse_add" => Single(sparse::add),
        "nn.sparse_dense" => Single(sparse::dense),
        "nn.sparse_transpose" => Several(sparse::transpose),
        "dft" => Several(|call| Ok(Item::tuple(call.arg(0)?.fourier(call.arg(1)?, call.flag("inverse")?)))),
        "stft" => Single(contraction::short_time_fourier),

        "nn.avg_pool1d" | "nn.avg_pool2d" | "nn.avg_pool3d" => Single(|call| pooling::average(call, call.arg(0)?)),
        "nn.max_pool1d" | "nn.max_pool2d" | "nn.max_pool3d" => Single(pooling::max),
        "nn.adaptive_avg_pool1d" | "nn.adaptive_avg_pool2d" | "nn.adaptive_avg_pool3d"
        | "nn.global_avg_pool2d" => Single(|call| pooling::adaptive(call, "add")),
        "nn.adaptive_max_pool1d" | "nn.adaptive_max_pool2d" | "nn.adaptive_max_pool3d"
        | "nn.global_max_pool2d" => Single(|call| pooling::adaptive(call, "maximum")),
        "nn.avg_pool2d_grad" => Single(pooling::average_gradient),
        "nn.max_pool2d_grad" => Single(pooling::max_gradient),
        "image.dilation2d" => Single(pooling::dilation),

        "nn.batch_norm" => Several(layers::batch_norm),
        "nn.bias_add" => Single(layers::bias_add),
        "nn.cross_entropy" => Zip(|x, y| layers::cross_entropy(x.unary("log"), y)),
        "nn.cross_entropy_with_logits" => Zip(layers::cross_entropy),
        "nn.dropout" => Several(|call| Ok(Item::tuple([call.arg(0)?, call.arg(0)?.filled(1.0)]))),
        "nn.fast_softmax" | "nn.softmax" => Single(layers::softmax),
        "nn.group_norm" => Single(layers::group_norm),
        "nn.instance_norm" => Single(layers::instance_norm),
        "nn.l2_normalize" => Single(layers::l2_normalize),
        "nn.layer_norm" => Single(layers::layer_norm),
        "nn.leaky_relu" => Single(|call| Ok(layers::leak(call.arg(0)?, call.arg(0)?.scalar(call.float("alpha")?)))),
        "nn.log_softmax" => Single(layers::log_softmax),
        "nn.lrn" => Single(layers::local_response_norm),
        "nn.nll_loss" => Single(layers::nll_loss),
        "nn.prelu" => Single(layers::prelu),

        "image.resize1d" | "image.resize2d" | "image.resize3d" => Single(resize::resize),
        "nn.upsampling" | "nn.upsampling3d" => Single(resize::upsample),
        "image.affine_grid" => Single(sampling::affine_grid),
        "image.crop_and_resize" => Single(sampling::crop_and_resize),
        "image.grid_sample" => Single(sampling::grid_sample),
        "vision.roi_align" => Single(sampling::roi_align),
        "nn.correlation" => Single(vision::correlation),
        "vision.multibox_prior" => Single(vision::multibox_prior),
        "vision.roi_pool" => Single(vision::roi_pool),
        "vision.yolo_reorg" => Single(vision::reorganize),
        "vision.get_valid_counts" => Several(detection::valid_counts),
        "vision.multibox_transform_loc" => Several(detection::decode),
        "vision.non_max_suppression" => Several(detection::suppress),

        "fixed_point_multiply" => Single(quantized::fixed_point_multiply),
        "fixed_point_multiply_per_axis" => Single(quantized::fixed_point_multiply_per_axis),
        "qnn.abs" => Quantized("abs"),
        "qnn.erf" => Quantized("erf"),
        "qnn.exp" => Quantized("exp"),
        "qnn.hardswish" => Quantized("hardswish"),
        "qnn.log" => Quantized("log"),
        "qnn.rsqrt" => Quantized("rsqrt"),
        "qnn.sigmoid" => Quantized("sigmoid"),
        "qnn.sqrt" => Quantized("sqrt"),
        "qnn.tanh" => Quantized("tanh"),
        "qnn.add" => Single(|call| quantized::aligned(call).map(|[x, y, zero]| (x + y - zero).saturate(call.element()))),
        "qnn.subtract" => Single(|call| quantized::aligned(call).map(|[x, y, zero]| (x - y + zero).saturate(call.element()))),
        "qnn.avg_pool2d" => Single(quantized::average_pool),
        "qnn.concatenate" => Single(quantized::concatenate_tuple),
        "qnn.dequantize" => Single(quantized::dequantize),
        "qnn.leaky_relu" => Single(quantized::leaky_relu),
        "qnn.mul" => Single(quantized::multiply),
        "qnn.quantize" => Single(quantized::quantize),
        "qnn.requantize" => Single(quantized::requantize),
        "qnn.simulated_dequantize" => Single(quantized::simulated_dequantize),
        "qnn.simulated_quantize" => Single(quantized::simulated_quantize),
        _ => return None,
    })
}

/// As `float32`, which TVM interpolates and quantizes in.
fn as_f32(tensor: Tensor<'_>) -> Tensor<'_> {
    tensor.cast(tensor.builder().float(F32))
}

#[cfg(test)]
mod tests {
    use irglot_relay::Operator;

    #[test]
    fn the_manual_lists_the_operators_that_are_left() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/convert.md")).unwrap();
        let rows = manual
            .split_once("| left out | operators |")
            .unwrap()
            .1
            .lines()
            .skip(2)
            .take_while(|line| line.starts_with('|'));
        let listed: Vec<&str> = rows.flat_map(|row| row.split('`').skip(1).step_by(2)).collect();
        let matches = |pattern: &&str, name: &str| {
            pattern.strip_suffix('*').map_or(*pattern == name, |start| name.starts_with(start))
        };
        for name in Operator::all().map(Operator::name).filter(|&name| name != "call_lowered") {
            assert_eq!(
                listed.iter().any(|pattern| matches(pattern, name)),
                super::lowering(name).is_none(),
                "{name}"
            );
        }
    }
}
