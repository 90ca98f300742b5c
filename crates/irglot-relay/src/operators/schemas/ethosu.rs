//! The attributes of the Arm Ethos-U operators.

use super::*;

schemas! {
    ETHOSU_BINARY_ELEMENTWISE = "relay.attrs.EthosuBinaryElementwiseAttrs" {
        required("operator_type", Kind::BoxedStr),
        required("ifm_scale", Kind::Float),
        required("ifm_zero_point", Kind::Int),
        required("ifm2_scale", Kind::Float),
        required("ifm2_zero_point", Kind::Int),
        required("ofm_scale", Kind::Float),
        required("ofm_zero_point", Kind::Int),
        required("ifm_channels", Kind::Index),
        required("ifm2_channels", Kind::Index),
        flag("reversed_operands", false),
        boxed_string("activation", "NONE"),
        int("clip_min", 0),
        int("clip_max", 0),
        boxed_string("rounding_mode", "TFL"),
        boxed_string("ifm_layout", "NHWC"),
        boxed_string("ifm2_layout", "NHWC"),
        boxed_string("ofm_layout", "NHWC"),
        required("ofm_dtype", Kind::BoxedStr),
    }

    ETHOSU_CONV2D = "relay.attrs.EthosuConv2DAttrs" {
        required("ifm_scale", Kind::Float),
        required("ifm_zero_point", Kind::Int),
        required("weight_zero_point", Kind::Int),
        required("ofm_scale", Kind::Float),
        required("ofm_zero_point", Kind::Int),
        optional("kernel_shape", Kind::Indexes),
        optional("ofm_channels", Kind::Index),
        indexes("strides", &[1, 1]),
        indexes("padding", &[0, 0, 0, 0]),
        indexes("dilation", &[1, 1]),
        boxed_string("activation", "NONE"),
        int("clip_min", 0),
        int("clip_max", 0),
        boxed_string("rounding_mode", "TFL"),
        boxed_string("upscale", "NONE"),
        boxed_string("ifm_layout", "NHWC"),
        boxed_string("ofm_layout", "NHWC"),
    }

    ETHOSU_DEPTHWISE_CONV2D = "relay.attrs.EthosuDepthwiseConv2DAttrs" {
        required("ifm_scale", Kind::Float),
        required("ifm_zero_point", Kind::Int),
        required("weight_zero_point", Kind::Int),
        required("ofm_scale", Kind::Float),
        required("ofm_zero_point", Kind::Int),
        optional("kernel_shape", Kind::Indexes),
        optional("ofm_channels", Kind::Index),
        indexes("strides", &[1, 1]),
        indexes("padding", &[0, 0, 0, 0]),
        indexes("dilation", &[1, 1]),
        boxed_string("activation", "NONE"),
        int("clip_min", 0),
        int("clip_max", 0),
        boxed_string("rounding_mode", "TFL"),
        boxed_string("upscale", "NONE"),
        boxed_string("ifm_layout", "NHWC"),
        boxed_string("ofm_layout", "NHWC"),
        boxed_string("ofm_dtype", "int8"),
    }

    ETHOSU_IDENTITY = "relay.attrs.EthosuIdentityAttrs" {
        required("ifm_scale", Kind::Float),
        required("ifm_zero_point", Kind::Int),
        required("ofm_scale", Kind::Float),
        required("ofm_zero_point", Kind::Int),
        boxed_string("activation", "NONE"),
    }

    ETHOSU_POOLING = "relay.attrs.EthosuPoolingAttrs" {
        required("pooling_type", Kind::BoxedStr),
        required("ifm_scale", Kind::Float),
        required("ifm_zero_point", Kind::Int),
        required("ofm_scale", Kind::Float),
        required("ofm_zero_point", Kind::Int),
        optional("pool_shape", Kind::Indexes),
        optional("ofm_channels", Kind::Index),
        indexes("strides", &[1, 1]),
        indexes("padding", &[0, 0, 0, 0]),
        boxed_string("activation", "NONE"),
        int("clip_min", 0),
        int("clip_max", 0),
        boxed_string("rounding_mode", "TFL"),
        boxed_string("upscale", "NONE"),
        boxed_string("ifm_layout", "NHWC"),
        boxed_string("ofm_layout", "NHWC"),
    }

    ETHOSU_UNARY_ELEMENTWISE = "relay.attrs.EthosuUnaryElementwiseAttrs" {
        required("operator_type", Kind::BoxedStr),
        required("ifm_scale", Kind::Float),
        required("ifm_zero_point", Kind::Int),
        required("ofm_scale", Kind::Float),
        required("ofm_zero_point", Kind::Int),
        required("ofm_channels", Kind::Index),
        boxed_string("activation", "NONE"),
        int("clip_min", 0),
        int("clip_max", 0),
        boxed_string("rounding_mode", "TFL"),
        boxed_string("ifm_layout", "NHWC"),
        boxed_string("ofm_layout", "NHWC"),
    }
}
