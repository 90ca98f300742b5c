//! The attributes of the other neural network layers, quantized ones included.

use super::*;

schemas! {
    BATCH_MATMUL = "relay.attrs.BatchMatmulAttrs" {
        dtype("out_dtype", DType::VOID),
        flag("transpose_a", false),
        flag("transpose_b", false),
    }

    BATCH_NORM = "relay.attrs.BatchNormAttrs" {
        int("axis", 1),
        float("epsilon", 1e-5),
        flag("center", true),
        flag("scale", true),
    }

    BATCH_TO_SPACE_ND = "relay.attrs.BatchToSpaceNDAttrs" {
        ints("block_shape", &[1, 1]),
        required("crops", Kind::IndexLists),
    }

    BIAS_ADD = "relay.attrs.BiasAddAttrs" {
        int("axis", 1),
    }

    BINARY_DENSE = "relay.attrs.BinaryDenseAttrs" {
        required("units", Kind::Index),
        int("data_bits", 1),
        int("weight_bits", 1),
        dtype("pack_dtype", DType::VOID),
        dtype("out_dtype", DType::VOID),
        flag("unipolar", true),
    }

    BIT_PACK = "relay.attrs.BitPackAttrs" {
        int("bits", 1),
        int("pack_axis", 1),
        int("bit_axis", -1),
        dtype("pack_type", DType::VOID),
        string("name", "BitPack"),
    }

    BROADCAST = "relay.attrs.BroadcastAttrs" {
        int("lhs_axis", -1),
        int("rhs_axis", -1),
    }

    DENSE = "relay.attrs.DenseAttrs" {
        required("units", Kind::Index),
        dtype("out_dtype", DType::VOID),
    }

    DENSE_PACK = "relay.attrs.DensePackAttrs" {
        required("units", Kind::Index),
        dtype("out_dtype", DType::VOID),
        boxed_string("weight_layout", "NC"),
    }

    DEQUANTIZE = "relay.attrs.DequantizeAttrs" {
        dtype("out_dtype", DType::FLOAT32),
        int("axis", -1),
    }

    DILATE = "relay.attrs.DilateAttrs" {
        indexes("strides", &[1, 1]),
        float("dilation_value", 0.0),
    }

    DROPOUT = "relay.attrs.DropoutAttrs" {
        float("rate", 0.5),
    }

    FIFO_BUFFER = "relay.attrs.FIFOBufferAttrs" {
        int("axis", 0),
    }

    GROUP_NORM = "relay.attrs.GroupNormAttrs" {
        int("num_groups", 0),
        int("axis", 1),
        float("epsilon", 1e-5),
        flag("center", true),
        flag("scale", true),
    }

    INSTANCE_NORM = "relay.attrs.InstanceNormAttrs" {
        int("axis", 1),
        float("epsilon", 1e-5),
        flag("center", true),
        flag("scale", true),
    }

    L2_NORMALIZE = "relay.attrs.L2NormalizeAttrs" {
        required("eps", Kind::Float),
        required("axis", Kind::Ints),
    }

    LAYER_NORM = "relay.attrs.LayerNormAttrs" {
        int("axis", -1),
        float("epsilon", 1e-5),
        flag("center", true),
        flag("scale", true),
    }

    LEAKY_RELU = "relay.attrs.LeakyReluAttrs" {
        float("alpha", 0.25),
    }

    LRN = "relay.attrs.LRNAttrs" {
        int("size", 5),
        int("axis", 1),
        float("bias", 2.0),
        float("alpha", 0.0001),
        float("beta", 0.75),
    }

    MATMUL = "relay.attrs.MatmulAttrs" {
        required("units", Kind::Index),
        dtype("out_dtype", DType::VOID),
        flag("transpose_a", false),
        flag("transpose_b", false),
    }

    MIRROR_PAD = "relay.attrs.MirrorPadAttrs" {
        string("mode", "SYMMETRIC"),
        required("pad_width", Kind::IndexLists),
    }

    NLL_LOSS = "relay.attrs.NLLLossAttrs" {
        string("reduction", "mean"),
        required("ignore_index", Kind::Int),
    }

    PAD = "relay.attrs.PadAttrs" {
        required("pad_width", Kind::IndexLists),
        boxed_string("pad_mode", "constant"),
    }

    PRELU = "relay.attrs.PReluAttrs" {
        int("axis", 1),
    }

    QUANTIZE = "relay.attrs.QuantizeAttrs" {
        required("out_dtype", Kind::DType),
        int("axis", -1),
    }

    REQUANTIZE = "relay.attrs.RequantizeAttrs" {
        int("axis", -1),
        string("rounding", "None"),
        string("compute_dtype", "None"),
        dtype("out_dtype", DType::VOID),
    }

    SIMULATED_QUANTIZE = "relay.attrs.SimulatedQuantizeAttrs" {
        int("axis", -1),
    }

    SIMULATED_QUANTIZE_ANNOTATION = "relay.attrs.SimulatedQuantizeAttrs" {
        required("kind", Kind::Int),
        flag("sign", true),
        string("rounding", "round"),
    }

    SOFTMAX = "relay.attrs.SoftmaxAttrs" {
        int("axis", -1),
    }

    SPACE_TO_BATCH_ND = "relay.attrs.SpaceToBatchNDAttrs" {
        ints("block_shape", &[1, 1]),
        required("paddings", Kind::IndexLists),
        float("pad_value", 0.0),
    }

    SPARSE_DENSE = "relay.attrs.SparseDenseAttrs" {
        flag("sparse_lhs", false),
    }

    SPARSE_TRANSPOSE = "relay.attrs.SparseTransposeAttrs" {
    }

    SUB_PIXEL = "relay.attrs.SubPixelAttrs" {
        int("block_size", 1),
        string("layout", "NCHW"),
        string("mode", "DCR"),
    }
}
