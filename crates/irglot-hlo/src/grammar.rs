//! The attributes of each opcode and of the module's header, in the order that XLA prints them.

use crate::Opcode;
use crate::attribute::Attribute;
use crate::opcode::Operation;

/// One `name=value` that may be written.
pub(crate) struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub presence: Presence,
}

/// The syntax of a value. `parse::values` has the grammar of each.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Bool,
    Bools,
    Integer,
    Integers,
    IntegerLists,
    Sizes,
    Float,
    Double,
    String,
    /// One of these words, in any case.
    Word(&'static [&'static str]),
    ExactWord(&'static [&'static str]),
    Words(&'static [&'static str]),
    Computation,
    Computations,
    Instructions,
    Shape,
    Shapes,
    Signature,
    Literal,
    Window,
    Labels,
    Padding,
    Slice,
    Sharding,
    ReplicaGroups,
    Aliasing,
    ParameterAliasing,
    Donors,
    Strings,
    Config,
    Statistics,
    Origin,
    RecoveryTable,
    DebugAttributes,
    /// Braces around more fields, which print with this separator.
    Fields(&'static [Field], &'static str),
}

#[derive(Clone, Copy)]
pub(crate) enum Presence {
    Required,
    Optional,
    /// Optional, and dropped when it has this value.
    Unless(Usual),
    /// Has this value when it is not written.
    Or(Usual),
    /// Read and dropped.
    Ignored,
}

#[derive(Clone, Copy)]
pub(crate) enum Usual {
    Bool(bool),
    Integer(i64),
    Word(&'static str),
    Empty,
}

impl Usual {
    pub fn value(self, kind: Kind) -> Attribute {
        match (self, kind) {
            (Self::Bool(value), _) => Attribute::Bool(value),
            (Self::Integer(value), Kind::Double) => Attribute::Float(value as f64),
            (Self::Integer(value), _) => Attribute::Integer(value),
            (Self::Word(word), _) => Attribute::Word(word),
            (Self::Empty, Kind::ReplicaGroups) => Attribute::ReplicaGroups(Box::default()),
            (Self::Empty, _) => Attribute::Integers(Vec::new()),
        }
    }

    pub fn matches(self, value: &Attribute) -> bool {
        match (self, value) {
            (Self::Bool(usual), Attribute::Bool(value)) => usual == *value,
            (Self::Bool(usual), Attribute::Bools(values)) => *values == [usual] || values.is_empty(),
            (Self::Integer(usual), Attribute::Integer(value)) => usual == *value,
            (Self::Word(usual), Attribute::Word(word)) => usual == *word,
            (Self::Word(usual), Attribute::Words(words)) => words.iter().all(|word| usual == *word),
            (Self::Word(usual), Attribute::String(bytes)) => usual.as_bytes() == bytes,
            (Self::Empty, value) => value.is_empty(),
            _ => false,
        }
    }
}

const fn required(name: &'static str, kind: Kind) -> Field {
    Field { name, kind, presence: Presence::Required }
}

const fn optional(name: &'static str, kind: Kind) -> Field {
    Field { name, kind, presence: Presence::Optional }
}

const fn unless(name: &'static str, kind: Kind, usual: Usual) -> Field {
    Field { name, kind, presence: Presence::Unless(usual) }
}

const fn or(name: &'static str, kind: Kind, usual: Usual) -> Field {
    Field { name, kind, presence: Presence::Or(usual) }
}

const fn unless_empty(name: &'static str, kind: Kind) -> Field {
    unless(name, kind, Usual::Empty)
}

const fn flag(name: &'static str) -> Field {
    unless(name, Kind::Bool, Usual::Bool(false))
}

/// One of `words`, of which the first is the default.
const fn choice(name: &'static str, words: &'static [&'static str]) -> Field {
    unless(name, Kind::Word(words), Usual::Word(words[0]))
}

/// The lists that make up an operation's attributes. Of two with one name, the first counts.
pub(crate) fn fields_of(operation: Operation) -> [&'static [Field]; 4] {
    match (operation.opcode, operation.wrapped) {
        (Opcode::AsyncStart, Some(wrapped)) => [&[THREAD], wrapped.fields(), &[ALIASING], COMMON],
        (Opcode::AsyncUpdate, Some(_)) => [&[THREAD], NONE, &[ALIASING], COMMON],
        (Opcode::AsyncDone, Some(_)) => [&[THREAD], NONE, NONE, COMMON],
        (opcode, _) => [NONE, opcode.fields(), NONE, COMMON],
    }
}

/// What every instruction may have. `metadata` is read apart, and prints before `backend_config`.
pub(crate) const COMMON: &[Field] = &[
    optional("sharding", Kind::Sharding),
    FRONTEND_ATTRIBUTES,
    optional("control-predecessors", Kind::Instructions),
    optional("statistics", Kind::Statistics),
    optional("origin", Kind::Origin),
    BACKEND_CONFIG,
];

/// The attributes that an opcode had in 2018 and has since lost.
pub(crate) fn old_fields(opcode: Opcode) -> &'static [Field] {
    match opcode {
        Opcode::AllReduce => const { &[optional("all_reduce_id", Kind::Integer), BARRIER] },
        Opcode::AllToAll => &[BARRIER],
        Opcode::CustomCall => const { &[optional("opaque", Kind::String)] },
        _ => NONE,
    }
}

pub(crate) const HEADER: &[Field] = &[
    flag("is_scheduled"),
    unless_empty("input_output_alias", Kind::ParameterAliasing),
    unless_empty("buffer_donor", Kind::Donors),
    flag("alias_passthrough_params"),
    optional("entry_computation_layout", Kind::Signature),
    unless("allow_spmd_sharding_propagation_to_parameters", Kind::Bools, Usual::Bool(false)),
    unless("allow_spmd_sharding_propagation_to_output", Kind::Bools, Usual::Bool(false)),
    unless("replica_count", Kind::Integer, Usual::Integer(1)),
    unless("num_partitions", Kind::Integer, Usual::Integer(1)),
    FRONTEND_ATTRIBUTES,
    BACKEND_CONFIG,
    unless_empty("origin_recovery_table", Kind::RecoveryTable),
    unless_empty("debug_attributes", Kind::DebugAttributes),
];

pub(crate) const DEBUG_ENTRY: &[Field] = &[
    optional("log_mode", Kind::Word(&["default", "fusion_debugger"])),
    unless("callback_id", Kind::Integer, Usual::Integer(0)),
    flag("partitioned"),
    unless("op_id", Kind::Integer, Usual::Integer(0)),
];

pub(crate) const FILE_LOCATION: &[Field] = &[
    required("file_name_id", Kind::Integer),
    required("function_name_id", Kind::Integer),
    or("line", Kind::Integer, Usual::Integer(0)),
    or("end_line", Kind::Integer, Usual::Integer(0)),
    or("column", Kind::Integer, Usual::Integer(0)),
    or("end_column", Kind::Integer, Usual::Integer(0)),
];
pub(crate) const STACK_FRAME: &[Field] =
    &[required("file_location_id", Kind::Integer), required("parent_frame_id", Kind::Integer)];

// Fields that several opcodes share.

const ALIASING: Field = unless_empty("output_to_operand_aliasing", Kind::Aliasing);
const BACKEND_CONFIG: Field = unless_empty("backend_config", Kind::Config);
const BARRIER: Field = optional("barrier", Kind::String);
const BATCH_GROUPS: Field = unless("batch_group_count", Kind::Integer, Usual::Integer(1));
const CHANNEL: Field = optional("channel_id", Kind::Integer);
const CONSTRAIN_LAYOUT: Field = flag("constrain_layout");
const DIMS: Field = required("dimensions", Kind::Integers);
const DYNAMIC_ROOT: Field = or("has_dynamic_root", Kind::Bool, Usual::Bool(false));
const FEATURE_GROUPS: Field = unless("feature_group_count", Kind::Integer, Usual::Integer(1));
const FRONTEND_ATTRIBUTES: Field = unless_empty("frontend_attributes", Kind::Strings);
const GLOBAL_IDS: Field = flag("use_global_device_ids");
const GROUPS: Field = or("replica_groups", Kind::ReplicaGroups, Usual::Empty);
const LHS_BATCH: Field = unless_empty("lhs_batch_dims", Kind::Integers);
const LHS_CONTRACTING: Field = or("lhs_contracting_dims", Kind::Integers, Usual::Empty);
const RHS_BATCH: Field = unless_empty("rhs_batch_dims", Kind::Integers);
const RHS_CONTRACTING: Field = or("rhs_contracting_dims", Kind::Integers, Usual::Empty);
const THREAD: Field = optional("async_execution_thread", Kind::String);
const TO_APPLY: Field = required("to_apply", Kind::Computation);
const WINDOW: Field = unless_empty("window", Kind::Window);

const GROUP_MODE: Field = Field {
    name: "mode",
    kind: Kind::Word(&["cross_replica", "cross_partition", "cross_replica_and_partition", "flattened_id"]),
    presence: Presence::Ignored,
};
const PRECISION: Field =
    unless("operand_precision", Kind::Words(&["default", "high", "highest"]), Usual::Word("default"));
const ALGORITHM: Field = choice(
    "algorithm",
    &[
        "unset",
        "dot_any_f8_any_f8_f32",
        "dot_any_f8_any_f8_f32_fast_accum",
        "dot_bf16_bf16_bf16",
        "dot_bf16_bf16_f32",
        "dot_bf16_bf16_f32_x3",
        "dot_bf16_bf16_f32_x6",
        "dot_bf16_bf16_f32_x9",
        "dot_bf16_bf16_fp8x3",
        "dot_bf16_bf16_fp8x4",
        "dot_f16_f16_f16",
        "dot_f16_f16_f32",
        "dot_f32_f32_f32",
        "dot_f64_f64_f64",
        "dot_tf32_tf32_f32",
        "dot_tf32_tf32_f32_x3",
    ],
);

const SPARSE_OPERAND: Kind = Kind::Fields(
    &[
        required("sparsity", Kind::Sizes),
        or("dimension", Kind::Integer, Usual::Integer(0)),
        or("stride", Kind::Integer, Usual::Integer(0)),
        optional("idx", Kind::Integer),
    ],
    " ",
);
const SPARSITY: Field = unless_empty(
    "sparsity_config",
    Kind::Fields(&[optional("lhs", SPARSE_OPERAND), optional("rhs", SPARSE_OPERAND)], " "),
);
const SCALED_OPERAND: Kind = Kind::Fields(
    &[
        optional("scale_idx", Kind::Integer),
        optional("zero_idx", Kind::Integer),
        optional("strides", Kind::Sizes),
        optional("steps", Kind::Sizes),
    ],
    " ",
);
const BLOCK_SCALING: Field = unless_empty(
    "block_scaling_config",
    Kind::Fields(&[optional("lhs", SCALED_OPERAND), optional("rhs", SCALED_OPERAND)], " "),
);
const TOLERANCE: Kind = Kind::Fields(
    &[
        or("atol", Kind::Double, Usual::Integer(0)),
        or("rtol", Kind::Double, Usual::Integer(0)),
        or("ulps", Kind::Integer, Usual::Integer(0)),
    ],
    ",",
);

// The opcodes' own attributes.

pub(crate) const NONE: &[Field] = &[];
pub(crate) const ACCURACY: &[Field] = &[unless_empty(
    "result_accuracy",
    Kind::Fields(&[choice("mode", &["default", "highest"]), optional("tolerance", TOLERANCE)], ","),
)];
pub(crate) const ALL_GATHER: &[Field] = &[CHANNEL, GROUPS, CONSTRAIN_LAYOUT, DIMS, GLOBAL_IDS];
pub(crate) const ALL_REDUCE: &[Field] =
    &[CHANNEL, GROUPS, CONSTRAIN_LAYOUT, GLOBAL_IDS, GROUP_MODE, TO_APPLY];
pub(crate) const ALL_TO_ALL: &[Field] =
    &[CHANNEL, GROUPS, CONSTRAIN_LAYOUT, optional("dimensions", Kind::Integers)];
pub(crate) const ASYNC_DONE: &[Field] = &[THREAD, optional("calls", Kind::Computation)];
pub(crate) const ASYNC_START: &[Field] = &[THREAD, ALIASING, required("calls", Kind::Computation)];
pub(crate) const ASYNC_UPDATE: &[Field] = &[THREAD, ALIASING, optional("calls", Kind::Computation)];
pub(crate) const BATCH_NORM: &[Field] =
    &[required("epsilon", Kind::Float), required("feature_index", Kind::Integer)];
pub(crate) const BROADCAST: &[Field] = &[or("dimensions", Kind::Integers, Usual::Empty)];
pub(crate) const CALL: &[Field] = &[TO_APPLY, flag("is_composite")];
pub(crate) const CHOLESKY: &[Field] = &[flag("lower")];
pub(crate) const COLLECTIVE_BROADCAST: &[Field] = &[CHANNEL, GROUPS, DYNAMIC_ROOT];
pub(crate) const COLLECTIVE_PERMUTE: &[Field] = &[
    CHANNEL,
    required("source_target_pairs", Kind::IntegerLists),
    unless_empty("slice_sizes", Kind::IntegerLists),
];
pub(crate) const COLLECTIVE_REDUCE: &[Field] =
    &[CHANNEL, GROUPS, CONSTRAIN_LAYOUT, GLOBAL_IDS, DYNAMIC_ROOT, TO_APPLY];
pub(crate) const COMPARE: &[Field] = &[
    required("direction", Kind::ExactWord(&["EQ", "NE", "LT", "LE", "GT", "GE"])),
    optional("order", Kind::ExactWord(&["TOTAL", "PARTIAL", "WEAK"])),
    optional("type", Kind::ExactWord(&["FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"])),
];
pub(crate) const CONDITIONAL: &[Field] = &[
    optional("true_computation", Kind::Computation),
    optional("false_computation", Kind::Computation),
    optional("branch_computations", Kind::Computations),
];
pub(crate) const CONVOLUTION: &[Field] = &[
    WINDOW,
    required("dim_labels", Kind::Labels),
    FEATURE_GROUPS,
    BATCH_GROUPS,
    choice("convolution_kind", &["unset", "fprop", "dgrad", "wgrad"]),
    PRECISION,
    ALGORITHM,
    SPARSITY,
    BLOCK_SCALING,
];
pub(crate) const COPY_START: &[Field] = &[optional("cross_program_prefetch_index", Kind::Integer)];
pub(crate) const CUSTOM_CALL: &[Field] = &[
    optional("window", Kind::Window),
    optional("dim_labels", Kind::Labels),
    FEATURE_GROUPS,
    BATCH_GROUPS,
    PRECISION,
    choice("padding_type", &["PADDING_INVALID", "PADDING_VALID", "PADDING_SAME"]),
    required("custom_call_target", Kind::String),
    optional("operand_layout_constraints", Kind::Shapes),
    flag("custom_call_has_side_effect"),
    optional("literal", Kind::Literal),
    ALIASING,
    choice("schedule", &["SCHEDULE_NONE", "SCHEDULE_LATEST", "SCHEDULE_EARLIEST"]),
    choice(
        "api_version",
        &[
            "API_VERSION_ORIGINAL",
            "API_VERSION_STATUS_RETURNING",
            "API_VERSION_STATUS_RETURNING_UNIFIED",
            "API_VERSION_TYPED_FFI",
        ],
    ),
    optional("to_apply", Kind::Computation),
    unless_empty("called_computations", Kind::Computations),
];
pub(crate) const DIMENSIONS: &[Field] = &[DIMS];
pub(crate) const DOMAIN: &[Field] = &[required(
    "domain",
    Kind::Fields(
        &[
            required("kind", Kind::String),
            required("entry", Kind::Sharding),
            required("exit", Kind::Sharding),
        ],
        ", ",
    ),
)];
pub(crate) const DOT: &[Field] =
    &[LHS_BATCH, LHS_CONTRACTING, RHS_BATCH, RHS_CONTRACTING, PRECISION, ALGORITHM, SPARSITY, BLOCK_SCALING];
pub(crate) const DYNAMIC_SLICE: &[Field] = &[required("dynamic_slice_sizes", Kind::Integers)];
pub(crate) const FFT: &[Field] = &[
    required("fft_type", Kind::Word(&["FFT", "IFFT", "RFFT", "IRFFT"])),
    required("fft_length", Kind::Integers),
];
pub(crate) const FUSION: &[Field] = &[
    required("kind", Kind::ExactWord(&["kLoop", "kInput", "kOutput", "kCustom"])),
    ALIASING,
    required("calls", Kind::Computation),
];
pub(crate) const GATHER: &[Field] = &[
    required("offset_dims", Kind::Integers),
    required("collapsed_slice_dims", Kind::Integers),
    required("start_index_map", Kind::Integers),
    unless_empty("operand_batching_dims", Kind::Integers),
    unless_empty("start_indices_batching_dims", Kind::Integers),
    required("index_vector_dim", Kind::Integer),
    required("slice_sizes", Kind::Integers),
    flag("indices_are_sorted"),
];
pub(crate) const GET_TUPLE_ELEMENT: &[Field] = &[required("index", Kind::Integer)];
pub(crate) const INFEED: &[Field] = &[unless_empty("infeed_config", Kind::String)];
pub(crate) const IOTA: &[Field] = &[required("iota_dimension", Kind::Integer)];
pub(crate) const MAP: &[Field] = &[or("dimensions", Kind::Integers, Usual::Empty), TO_APPLY];
pub(crate) const OUTFEED: &[Field] =
    &[optional("outfeed_shape", Kind::Shape), unless_empty("outfeed_config", Kind::String)];
pub(crate) const PAD: &[Field] = &[required("padding", Kind::Padding)];
pub(crate) const PARAMETER: &[Field] = &[optional("parameter_replication", Kind::Bools)];
pub(crate) const RAGGED_ALL_TO_ALL: &[Field] =
    &[CHANNEL, GROUPS, Field { name: "dimensions", kind: Kind::Integers, presence: Presence::Ignored }];
pub(crate) const RAGGED_DOT: &[Field] = &[
    LHS_BATCH,
    LHS_CONTRACTING,
    RHS_BATCH,
    RHS_CONTRACTING,
    or("lhs_ragged_dims", Kind::Integers, Usual::Empty),
    unless_empty("rhs_group_dims", Kind::Integers),
    PRECISION,
];
pub(crate) const REDUCE: &[Field] = &[DIMS, TO_APPLY];
pub(crate) const REDUCE_PRECISION: &[Field] =
    &[required("exponent_bits", Kind::Integer), required("mantissa_bits", Kind::Integer)];
pub(crate) const REDUCE_SCATTER: &[Field] =
    &[CHANNEL, GROUPS, CONSTRAIN_LAYOUT, GLOBAL_IDS, GROUP_MODE, DIMS, TO_APPLY];
pub(crate) const REDUCE_WINDOW: &[Field] = &[WINDOW, TO_APPLY];
pub(crate) const RESHAPE: &[Field] = &[unless("inferred_dimension", Kind::Integer, Usual::Integer(-1))];
pub(crate) const RNG: &[Field] = &[required("distribution", Kind::Word(&["rng_uniform", "rng_normal"]))];
pub(crate) const RNG_BIT_GENERATOR: &[Field] =
    &[required("algorithm", Kind::Word(&["rng_default", "rng_three_fry", "rng_philox"]))];
pub(crate) const RNG_STATE: &[Field] = &[required("delta", Kind::Integer)];
pub(crate) const SCALED_DOT: &[Field] =
    &[LHS_BATCH, LHS_CONTRACTING, RHS_BATCH, RHS_CONTRACTING, PRECISION, ALGORITHM];
pub(crate) const SCAN: &[Field] = &[
    DIMS,
    required("num_carries", Kind::Integer),
    flag("is_reverse"),
    or("is_associative", Kind::Bool, Usual::Bool(false)),
    TO_APPLY,
];
pub(crate) const SCATTER: &[Field] = &[
    required("update_window_dims", Kind::Integers),
    required("inserted_window_dims", Kind::Integers),
    required("scatter_dims_to_operand_dims", Kind::Integers),
    unless_empty("input_batching_dims", Kind::Integers),
    unless_empty("scatter_indices_batching_dims", Kind::Integers),
    required("index_vector_dim", Kind::Integer),
    flag("indices_are_sorted"),
    flag("unique_indices"),
    TO_APPLY,
];
pub(crate) const SELECT_AND_SCATTER: &[Field] =
    &[WINDOW, required("select", Kind::Computation), required("scatter", Kind::Computation)];
pub(crate) const SHUFFLE: &[Field] =
    &[DIMS, required("mode", Kind::Word(&["rotate"])), required("shifts", Kind::Integers)];
pub(crate) const SLICE: &[Field] = &[required("slice", Kind::Slice)];
/// Only the syntax of 2018 may leave `to_apply` out.
pub(crate) const SORT: &[Field] = &[DIMS, flag("is_stable"), optional("to_apply", Kind::Computation)];
pub(crate) const TOPK: &[Field] = &[
    required("k", Kind::Integer),
    or("largest", Kind::Bool, Usual::Bool(true)),
    or("is_stable", Kind::Bool, Usual::Bool(true)),
];
pub(crate) const TRANSFER: &[Field] = &[CHANNEL, flag("is_host_transfer")];
pub(crate) const TRIANGULAR_SOLVE: &[Field] = &[
    flag("left_side"),
    flag("lower"),
    flag("unit_diagonal"),
    choice("transpose_a", &["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"]),
];
pub(crate) const WHILE: &[Field] =
    &[required("condition", Kind::Computation), required("body", Kind::Computation)];
