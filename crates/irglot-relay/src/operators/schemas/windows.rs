//! The attributes of convolutions and pooling.

use super::*;

schemas! {
    ADAPTIVE_POOL1D = "relay.attrs.AdaptivePool1DAttrs" {
        indexes("output_size", &[]),
        string("layout", "NCW"),
        boxed_string("out_layout", ""),
    }

    ADAPTIVE_POOL2D = "relay.attrs.AdaptivePool2DAttrs" {
        indexes("output_size", &[]),
        string("layout", "NCHW"),
        boxed_string("out_layout", ""),
    }

    ADAPTIVE_POOL3D = "relay.attrs.AdaptivePool3DAttrs" {
        indexes("output_size", &[]),
        string("layout", "NCDHW"),
        boxed_string("out_layout", ""),
    }

    AVG_POOL1D = "relay.attrs.AvgPool1DAttrs" {
        required("pool_size", Kind::Indexes),
        indexes("strides", &[1]),
        indexes("dilation", &[1]),
        indexes("padding", &[0]),
        string("layout", "NCW"),
        boxed_string("out_layout", ""),
        flag("ceil_mode", false),
        flag("count_include_pad", false),
    }

    AVG_POOL2D = "relay.attrs.AvgPool2DAttrs" {
        required("pool_size", Kind::Indexes),
        indexes("strides", &[1, 1]),
        indexes("dilation", &[1, 1]),
        indexes("padding", &[0, 0]),
        boxed_string("layout", "NCHW"),
        boxed_string("out_layout", ""),
        flag("ceil_mode", false),
        flag("count_include_pad", false),
    }

    AVG_POOL3D = "relay.attrs.AvgPool3DAttrs" {
        required("pool_size", Kind::Indexes),
        indexes("strides", &[1, 1, 1]),
        indexes("dilation", &[1, 1, 1]),
        indexes("padding", &[0, 0, 0]),
        string("layout", "NCDHW"),
        boxed_string("out_layout", ""),
        flag("ceil_mode", false),
        flag("count_include_pad", false),
    }

    BINARY_CONV2D = "relay.attrs.BinaryConv2DAttrs" {
        indexes("strides", &[1, 1]),
        indexes("padding", &[0, 0]),
        indexes("kernel_size", &[3, 3]),
        optional("channels", Kind::Index),
        int("activation_bits", 1),
        int("weight_bits", 1),
        string("data_layout", "NCHW"),
        string("kernel_layout", "OIHW"),
        dtype("pack_dtype", DType::VOID),
        dtype("out_dtype", DType::VOID),
        flag("unipolar", true),
    }

    CONV1D = "relay.attrs.Conv1DAttrs" {
        indexes("strides", &[1]),
        indexes("padding", &[0, 0]),
        indexes("dilation", &[1]),
        int("groups", 1),
        optional("channels", Kind::Index),
        optional("kernel_size", Kind::Indexes),
        boxed_string("data_layout", "NCW"),
        boxed_string("kernel_layout", "OIW"),
        boxed_string("out_layout", ""),
        dtype("out_dtype", DType::VOID),
    }

    CONV1D_TRANSPOSE = "relay.attrs.Conv1DTransposeAttrs" {
        optional("channels", Kind::Index),
        optional("kernel_size", Kind::Indexes),
        indexes("strides", &[1]),
        indexes("output_padding", &[0]),
        indexes("padding", &[0]),
        indexes("dilation", &[1]),
        int("groups", 1),
        string("data_layout", "NCW"),
        string("kernel_layout", "OIW"),
        string("out_layout", ""),
        dtype("out_dtype", DType::VOID),
    }

    CONV2D = "relay.attrs.Conv2DAttrs" {
        indexes("strides", &[1, 1]),
        indexes("padding", &[0, 0]),
        indexes("dilation", &[1, 1]),
        int("groups", 1),
        optional("channels", Kind::Index),
        optional("kernel_size", Kind::Indexes),
        boxed_string("data_layout", "NCHW"),
        boxed_string("kernel_layout", "OIHW"),
        boxed_string("out_layout", ""),
        dtype("out_dtype", DType::VOID),
    }

    CONV2D_TRANSPOSE = "relay.attrs.Conv2DTransposeAttrs" {
        optional("channels", Kind::Index),
        optional("kernel_size", Kind::Indexes),
        indexes("strides", &[1, 1]),
        indexes("output_padding", &[0, 0]),
        indexes("padding", &[0, 0]),
        indexes("dilation", &[1, 1]),
        int("groups", 1),
        string("data_layout", "NCHW"),
        string("kernel_layout", "OIHW"),
        string("out_layout", ""),
        dtype("out_dtype", DType::VOID),
    }

    CONV2D_WINOGRAD = "relay.attrs.Conv2DWinogradAttrs" {
        required("tile_size", Kind::Int),
        indexes("strides", &[1, 1]),
        indexes("padding", &[0, 0]),
        indexes("dilation", &[1, 1]),
        int("groups", 1),
        optional("channels", Kind::Index),
        optional("kernel_size", Kind::Indexes),
        boxed_string("data_layout", "NCHW"),
        boxed_string("kernel_layout", "OIHW"),
        boxed_string("out_layout", ""),
        dtype("out_dtype", DType::VOID),
    }

    CONV2D_WINOGRAD_NNPACK_WEIGHT_TRANSFORM = "relay.attrs.Conv2DWinogradNNPACKWeightTransformAttrs" {
        required("convolution_algorithm", Kind::Int),
        dtype("out_dtype", DType::VOID),
    }

    CONV3D = "relay.attrs.Conv3DAttrs" {
        indexes("strides", &[1, 1, 1]),
        indexes("padding", &[0, 0, 0]),
        indexes("dilation", &[1, 1, 1]),
        int("groups", 1),
        optional("channels", Kind::Index),
        optional("kernel_size", Kind::Indexes),
        boxed_string("data_layout", "NCDHW"),
        boxed_string("kernel_layout", "OIDHW"),
        boxed_string("out_layout", ""),
        dtype("out_dtype", DType::VOID),
    }

    CONV3D_TRANSPOSE = "relay.attrs.Conv3DTransposeAttrs" {
        optional("channels", Kind::Index),
        optional("kernel_size", Kind::Indexes),
        indexes("strides", &[1, 1, 1]),
        indexes("output_padding", &[0, 0, 0]),
        indexes("padding", &[0, 0, 0]),
        indexes("dilation", &[1, 1, 1]),
        int("groups", 1),
        boxed_string("data_layout", "NCDHW"),
        boxed_string("kernel_layout", "OIDHW"),
        boxed_string("out_layout", ""),
        dtype("out_dtype", DType::VOID),
    }

    CONV3D_WINOGRAD = "relay.attrs.Conv3DWinogradAttrs" {
        required("tile_size", Kind::Int),
        indexes("strides", &[1, 1, 1]),
        indexes("padding", &[0, 0, 0]),
        indexes("dilation", &[1, 1, 1]),
        int("groups", 1),
        optional("channels", Kind::Index),
        optional("kernel_size", Kind::Indexes),
        string("data_layout", "NCDHW"),
        string("kernel_layout", "OIDHW"),
        string("out_layout", ""),
        dtype("out_dtype", DType::VOID),
    }

    CONV_GEMM_WEIGHT_TRANSFORM = "relay.attrs.ConvGemmWeightTransformAttrs" {
        int("tile_rows", 0),
        int("tile_cols", 0),
        int("tile_N", 0),
        int("tile_K", 0),
    }

    CONV_WINOGRAD_WEIGHT_TRANSFORM = "relay.attrs.ConvWinogradWeightTransformAttrs" {
        required("tile_size", Kind::Int),
    }

    CORRELATION = "relay.attrs.CorrelationAttrs" {
        int("kernel_size", 1),
        int("max_displacement", 1),
        int("stride1", 1),
        int("stride2", 1),
        indexes("padding", &[0, 0]),
        flag("is_multiply", true),
        boxed_string("layout", "NCHW"),
    }

    DEFORMABLE_CONV2D = "relay.attrs.DeformableConv2DAttrs" {
        indexes("strides", &[1, 1]),
        indexes("padding", &[0, 0]),
        indexes("dilation", &[1, 1]),
        int("deformable_groups", 1),
        int("groups", 1),
        optional("channels", Kind::Index),
        optional("kernel_size", Kind::Indexes),
        string("data_layout", "NCHW"),
        string("kernel_layout", "OIHW"),
        string("out_layout", ""),
        dtype("out_dtype", DType::VOID),
    }

    DILATION2D = "relay.attrs.Dilation2DAttrs" {
        indexes("strides", &[1, 1]),
        indexes("padding", &[0, 0]),
        indexes("dilations", &[1, 1]),
        string("data_layout", "NCHW"),
        string("kernel_layout", "IHW"),
        dtype("out_dtype", DType::VOID),
    }

    GLOBAL_POOL2D = "relay.attrs.GlobalPool2DAttrs" {
        boxed_string("layout", "NCHW"),
        boxed_string("out_layout", ""),
    }

    MAX_POOL1D = "relay.attrs.MaxPool1DAttrs" {
        required("pool_size", Kind::Indexes),
        indexes("strides", &[1]),
        indexes("dilation", &[1]),
        indexes("padding", &[0]),
        string("layout", "NCW"),
        boxed_string("out_layout", ""),
        flag("ceil_mode", false),
    }

    MAX_POOL2D = "relay.attrs.MaxPool2DAttrs" {
        required("pool_size", Kind::Indexes),
        indexes("strides", &[1, 1]),
        indexes("dilation", &[1, 1]),
        indexes("padding", &[0, 0]),
        boxed_string("layout", "NCHW"),
        boxed_string("out_layout", ""),
        flag("ceil_mode", false),
    }

    MAX_POOL3D = "relay.attrs.MaxPool3DAttrs" {
        required("pool_size", Kind::Indexes),
        indexes("strides", &[1, 1, 1]),
        indexes("dilation", &[1, 1, 1]),
        indexes("padding", &[0, 0, 0]),
        string("layout", "NCDHW"),
        boxed_string("out_layout", ""),
        flag("ceil_mode", false),
    }

    SPARSE_CONV2D = "relay.attrs.SparseConv2DAttrs" {
        string("layout", "NHWC"),
        indexes("kernel_size", &[1, 1]),
    }
}
