//! The attributes of tensor manipulation, annotations and the runtime.

use super::*;

schemas! {
    ALLOC_STORAGE = "relay.attrs.AllocStorageAttrs" {
        dtype("dtype", DType::FLOAT32),
        required("virtual_device", Kind::Device),
    }

    ALLOC_TENSOR = "relay.attrs.AllocTensorAttrs" {
        dtype("dtype", DType::FLOAT32),
        required("const_shape", Kind::Expr),
        required("assert_shape", Kind::Indexes),
    }

    ARANGE = "relay.attrs.ArangeAttrs" {
        required("start", Kind::Expr),
        required("stop", Kind::Expr),
        required("step", Kind::Expr),
        required("dtype", Kind::DType),
    }

    ARGSORT = "relay.attrs.ArgsortAttrs" {
        int("axis", -1),
        flag("is_ascend", true),
        dtype("dtype", DType::VOID),
    }

    ARG_REDUCE = "relay.attrs.ArgReduceAttrs" {
        optional("axis", Kind::Ints),
        flag("keepdims", false),
        flag("select_last_index", false),
        flag("exclude", false),
    }

    AUTO_SCHEDULER_LAYOUT_TRANSFORM = "relay.attrs.AutoSchedulerLayoutTransformAttrs" {
        required("src_layout", Kind::Str),
        required("dst_layout", Kind::Str),
    }

    CALL_LOWERED = "relay.attrs.CallLoweredAttrs" {
        optional("metadata", Kind::Object),
    }

    CAST = "relay.attrs.CastAttrs" {
        required("dtype", Kind::DType),
    }

    CAST_HINT = "relay.attrs.CastHintAttrs" {
        required("dtype", Kind::DType),
    }

    CLIP = "relay.attrs.ClipAttrs" {
        required("a_min", Kind::Float),
        required("a_max", Kind::Float),
    }

    COMPILER = "relay.attrs.CompilerAttrs" {
        required("compiler", Kind::Str),
    }

    CONCATENATE = "relay.attrs.ConcatenateAttrs" {
        int("axis", 0),
    }

    DEBUG = "relay.attrs.DebugAttrs" {
        required("debug_func", Kind::Object),
    }

    DEVICE_COPY = "relay.attrs.DeviceCopyAttrs" {
        required("src_virtual_device", Kind::Device),
        required("dst_virtual_device", Kind::Device),
    }

    DFT = "relay.attrs.DFTAttrs" {
        boxed_flag("inverse", false),
    }

    DICT = "DictAttrs" {
    }

    DYN_EXPAND_DIMS = "relay.attrs.DynExpandDimsAttrs" {
        int("num_newaxis", 1),
    }

    EINSUM = "relay.attrs.EinsumAttrs" {
        required("equation", Kind::BoxedStr),
    }

    EXPAND_DIMS = "relay.attrs.ExpandDimsAttrs" {
        required("axis", Kind::Int),
        int("num_newaxis", 1),
    }

    FIXED_POINT_MULTIPLY = "relay.attrs.FixedPointMultiplyAttrs" {
        required("multiplier", Kind::Int),
        required("shift", Kind::Int),
    }

    FIXED_POINT_MULTIPLY_PER_AXIS = "relay.attrs.FixedPointMultiplyPerAxisAttrs" {
        flag("is_lshift_required", false),
        flag("is_rshift_required", false),
        required("axes", Kind::Ints),
    }

    GATHER = "relay.attrs.GatherAttrs" {
        optional("axis", Kind::BoxedInt),
    }

    GATHER_ND = "relay.attrs.GatherNDAttrs" {
        boxed_int("batch_dims", 0),
        optional("index_rank", Kind::BoxedInt),
    }

    INIT_OP = "relay.attrs.InitOpAttrs" {
        required("shape", Kind::Ints),
        dtype("dtype", DType::VOID),
    }

    LAYOUT_TRANSFORM = "relay.attrs.LayoutTransformAttrs" {
        required("src_layout", Kind::Str),
        required("dst_layout", Kind::Str),
    }

    MATRIX_SET_DIAG = "relay.attrs.MatrixSetDiagAttrs" {
        int("k1", 0),
        int("k2", 0),
        flag("super_diag_right_align", true),
        flag("sub_diag_right_align", false),
    }

    MESHGRID = "relay.attrs.MeshgridAttrs" {
        string("indexing", "ij"),
    }

    META_REF = "relay.attrs.MetaRefAttrs" {
        required("node_type_key", Kind::BoxedStr),
        required("node_index", Kind::Int),
    }

    META_SCHEDULE_LAYOUT_TRANSFORM = "relay.attrs.MetaScheduleLayoutTransformAttrs" {
        required("index_map", Kind::Object),
    }

    MULTINOMIAL = "relay.attrs.MultinomialAttrs" {
        boxed_int("num_samples", 1),
    }

    NDARRAY_SIZE = "relay.attrs.NdarraySizeAttrs" {
        dtype("dtype", DType::VOID),
    }

    NORMAL = "relay.attrs.NormalAttrs" {
        required("out_shape", Kind::Ints),
        dtype("out_dtype", DType::VOID),
    }

    ONE_HOT = "relay.attrs.OneHotAttrs" {
        int("depth", 1),
        int("axis", -1),
        dtype("dtype", DType::VOID),
    }

    ON_DEVICE = "relay.attrs.OnDeviceAttrs" {
        optional("virtual_device", Kind::Device),
        flag("constrain_result", false),
        flag("constrain_body", true),
    }

    REDUCE = "relay.attrs.ReduceAttrs" {
        optional("axis", Kind::Ints),
        flag("keepdims", false),
        flag("exclude", false),
    }

    REPEAT = "relay.attrs.RepeatAttrs" {
        required("repeats", Kind::BoxedInt),
        optional("axis", Kind::BoxedInt),
    }

    RESHAPE = "relay.attrs.ReshapeAttrs" {
        required("newshape", Kind::Ints),
        flag("allowzero", false),
    }

    RESHAPE_LIKE = "relay.attrs.ReshapeLikeAttrs" {
        int("lhs_begin", 0),
        optional("lhs_end", Kind::BoxedInt),
        int("rhs_begin", 0),
        optional("rhs_end", Kind::BoxedInt),
    }

    RESHAPE_TENSOR = "relay.attrs.ReshapeTensorAttrs" {
        required("newshape", Kind::Indexes),
    }

    REVERSE = "relay.attrs.ReverseAttrs" {
        optional("axis", Kind::BoxedInt),
    }

    REVERSE_SEQUENCE = "relay.attrs.ReverseSequenceAttrs" {
        boxed_int("seq_axis", 1),
        boxed_int("batch_axis", 0),
    }

    SCANOP = "relay.attrs.ScanopAttrs" {
        optional("axis", Kind::BoxedInt),
        dtype("dtype", DType::VOID),
        boxed_flag("exclusive", false),
    }

    SCATTER = "relay.attrs.ScatterAttrs" {
        boxed_int("axis", 0),
    }

    SCATTER_ADD = "relay.attrs.ScatterAddAttrs" {
        boxed_int("axis", 0),
    }

    SCATTER_ELEMENTS = "relay.attrs.ScatterElementsAttrs" {
        boxed_int("axis", 0),
        boxed_string("reduction", "update"),
    }

    SCATTER_ND = "relay.attrs.ScatterNDAttrs" {
        required("mode", Kind::BoxedStr),
    }

    SEARCH_SORTED = "relay.attrs.SearchSortedAttrs" {
        flag("right", false),
        dtype("dtype", DType::INT32),
    }

    SEQUENCE_MASK = "relay.attrs.SequenceMaskAttrs" {
        float("mask_value", 0.0),
        int("axis", 0),
    }

    SHAPE_FUNC = "relay.attrs.ShapeFuncAttrs" {
        required("is_input", Kind::Ints),
    }
    SHAPE_OF = "relay.attrs.ShapeOfAttrs" {
        dtype("dtype", DType::VOID),
    }

    SLICE_LIKE = "relay.attrs.SliceLikeAttrs" {
        required("axes", Kind::Ints),
    }

    SLIDING_WINDOW = "relay.attrs.SlidingWindowAttrs" {
        required("axis", Kind::Int),
        required("window_shape", Kind::Ints),
        required("strides", Kind::Ints),
    }

    SPARSE_TO_DENSE = "relay.attrs.SparseToDenseAttrs" {
        required("output_shape", Kind::Ints),
    }

    SPLIT = "relay.attrs.SplitAttrs" {
        required("indices_or_sections", Kind::Object),
        int("axis", 0),
    }

    SQUEEZE = "relay.attrs.SqueezeAttrs" {
        optional("axis", Kind::Ints),
    }

    STACK = "relay.attrs.StackAttrs" {
        boxed_int("axis", 0),
    }

    STFT = "relay.attrs.StftAttrs" {
        int("n_fft", -1),
        int("hop_length", -1),
        int("win_length", -1),
        flag("normalized", false),
        flag("onesided", true),
    }

    STRIDED_SLICE = "relay.attrs.StridedSliceAttrs" {
        required("begin", Kind::Ints),
        required("end", Kind::Ints),
        required("strides", Kind::Ints),
        boxed_string("slice_mode", "end"),
        required("axes", Kind::Ints),
    }

    TAKE = "relay.attrs.TakeAttrs" {
        boxed_int("batch_dims", 0),
        optional("axis", Kind::BoxedInt),
        boxed_string("mode", "clip"),
    }

    TEST = "attrs.TestAttrs" {
        int("axis", 10),
        required("name", Kind::BoxedStr),
        indexes("padding", &[0, 0]),
        optional("func", Kind::Object),
    }

    THREEFRY_GENERATE = "relay.attrs.ThreefryGenerateAttrs" {
        required("out_shape", Kind::Ints),
    }

    TILE = "relay.attrs.TileAttrs" {
        required("reps", Kind::Ints),
    }

    TOPK = "relay.attrs.TopkAttrs" {
        required("k", Kind::BoxedInt),
        int("axis", -1),
        string("ret_type", "both"),
        flag("is_ascend", false),
        dtype("dtype", DType::VOID),
    }

    TRANSPOSE = "relay.attrs.TransposeAttrs" {
        required("axes", Kind::Ints),
    }

    TRILU = "relay.attrs.TriluAttrs" {
        flag("upper", true),
    }

    UNIFORM = "relay.attrs.UniformAttrs" {
        required("out_shape", Kind::Ints),
        dtype("out_dtype", DType::VOID),
    }

    UNIQUE = "relay.attrs.UniqueAttrs" {
        flag("sorted", true),
        flag("return_counts", false),
    }

    VARIANCE = "relay.attrs.VarianceAttrs" {
        optional("axis", Kind::Ints),
        flag("keepdims", false),
        flag("exclude", false),
        flag("unbiased", false),
    }
}
