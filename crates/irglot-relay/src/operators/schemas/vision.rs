//! The attributes of the image and detection operators.

use super::*;

schemas! {
    AFFINE_GRID = "relay.attrs.AffineGridAttrs" {
        required("target_shape", Kind::Indexes),
    }

    ALL_CLASS_NON_MAXIMUM_SUPPRESSION = "relay.attrs.AllClassNonMaximumSuppressionAttrs" {
        string("output_format", "onnx"),
    }

    CROP_AND_RESIZE = "relay.attrs.CropAndResizeAttrs" {
        optional("crop_size", Kind::Indexes),
        string("layout", "NCHW"),
        string("method", "bilinear"),
        float("extrapolation_value", 0.0),
        dtype("out_dtype", DType::VOID),
    }

    GET_VALID_COUNTS = "relay.attrs.GetValidCountsAttrs" {
        required("score_threshold", Kind::BoxedFloat),
        int("id_index", 0),
        int("score_index", 1),
    }

    GRID_SAMPLE = "relay.attrs.GridSampleAttrs" {
        boxed_string("method", "bilinear"),
        boxed_string("layout", "NCHW"),
        boxed_string("padding_mode", "zeros"),
        flag("align_corners", true),
    }

    MULTIBOX_PRIOR = "relay.attrs.MultiBoxPriorAttrs" {
        floats("sizes", &[1.0]),
        floats("ratios", &[1.0]),
        floats("steps", &[-1.0, -1.0]),
        floats("offsets", &[0.5, 0.5]),
        flag("clip", false),
    }

    MULTIBOX_TRANSFORM_LOC = "relay.attrs.MultiBoxTransformLocAttrs" {
        flag("clip", true),
        float("threshold", 0.01),
        floats("variances", &[0.1, 0.1, 0.2, 0.2]),
        flag("keep_background", false),
    }

    NON_MAXIMUM_SUPPRESSION = "relay.attrs.NonMaximumSuppressionAttrs" {
        flag("force_suppress", false),
        int("top_k", -1),
        int("coord_start", 2),
        int("score_index", 1),
        int("id_index", 0),
        flag("return_indices", true),
        flag("invalid_to_bottom", false),
    }

    PROPOSAL = "relay.attrs.ProposalAttrs" {
        floats("scales", &[4.0, 8.0, 16.0, 32.0]),
        floats("ratios", &[0.5, 1.0, 2.0]),
        int("feature_stride", 16),
        float("threshold", 0.7),
        int("rpn_pre_nms_top_n", 6000),
        int("rpn_post_nms_top_n", 300),
        int("rpn_min_size", 16),
        flag("iou_loss", false),
    }

    REGULAR_NON_MAXIMUM_SUPPRESSION = "relay.attrs.RegularNonMaximumSuppressionAttrs" {
        required("max_detections_per_class", Kind::Int),
        required("max_detections", Kind::Int),
        required("num_classes", Kind::Int),
        required("iou_threshold", Kind::Float),
        required("score_threshold", Kind::Float),
    }

    RESIZE1D = "relay.attrs.Resize1DAttrs" {
        optional("size", Kind::Indexes),
        optional("roi", Kind::Floats),
        string("layout", "NCW"),
        string("method", "linear"),
        string("coordinate_transformation_mode", "half_pixel"),
        string("rounding_method", "round"),
        float("cubic_alpha", -0.5),
        int("cubic_exclude", 0),
        float("extrapolation_value", 0.0),
        dtype("out_dtype", DType::VOID),
    }

    RESIZE2D = "relay.attrs.Resize2DAttrs" {
        optional("size", Kind::Indexes),
        optional("roi", Kind::Floats),
        string("layout", "NCHW"),
        string("method", "linear"),
        string("coordinate_transformation_mode", "half_pixel"),
        string("rounding_method", "round"),
        float("cubic_alpha", -0.5),
        int("cubic_exclude", 0),
        float("extrapolation_value", 0.0),
        dtype("out_dtype", DType::VOID),
    }

    RESIZE3D = "relay.attrs.Resize3DAttrs" {
        optional("size", Kind::Indexes),
        optional("roi", Kind::Floats),
        string("layout", "NCDHW"),
        string("method", "linear"),
        string("coordinate_transformation_mode", "half_pixel"),
        string("rounding_method", "round"),
        float("cubic_alpha", -0.5),
        int("cubic_exclude", 0),
        float("extrapolation_value", 0.0),
        dtype("out_dtype", DType::VOID),
    }

    ROI_ALIGN = "relay.attrs.ROIAlignAttrs" {
        required("pooled_size", Kind::Indexes),
        required("spatial_scale", Kind::Float),
        int("sample_ratio", -1),
        string("layout", "NCHW"),
        string("mode", "avg"),
    }

    ROI_POOL = "relay.attrs.ROIPoolAttrs" {
        required("pooled_size", Kind::Indexes),
        required("spatial_scale", Kind::Float),
        string("layout", "NCHW"),
    }

    UPSAMPLING = "relay.attrs.UpSamplingAttrs" {
        required("scale_h", Kind::Float),
        required("scale_w", Kind::Float),
        boxed_string("layout", "NCHW"),
        boxed_string("method", "nearest_neighbor"),
        flag("align_corners", false),
    }

    UPSAMPLING3D = "relay.attrs.UpSampling3DAttrs" {
        required("scale_d", Kind::Float),
        required("scale_h", Kind::Float),
        required("scale_w", Kind::Float),
        string("layout", "NCDHW"),
        string("method", "nearest_neighbor"),
        string("coordinate_transformation_mode", "half_pixel"),
    }

    YOLO_REORG = "relay.attrs.YoloReorgAttrs" {
        boxed_int("stride", 1),
    }
}
