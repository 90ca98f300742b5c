//! The names and numbers of the fields in XLA's `hlo.proto` and `xla_data.proto`, with those that it has retired.

// An `Unused` field is declared so that it is no unknown one, and few messages are asked for their offset.
#![allow(dead_code)]

use bytes::Bytes;

use super::decode::{
    Cases, Decoder, Enum, Enums, Field, Fields, Floats, Integers, Key, Later, Message, Result, Unused, enums,
    messages, plain_name,
};

/// A message that most of its holders lack.
type Rare<M> = Option<Box<M>>;
type List = Vec<i64>;

// Files.
messages! {
    HloSnapshot {
        1 hlo: HloProto, 2 arguments: Vec<LiteralProto>, 3 result: Option<LiteralProto>,
        4 execution_platform: Unused,
    }
    HloUnoptimizedSnapshot { 1 hlo_module: HloModuleProto, 2 partitions: Vec<HloInputs>, 3 version: i64 }
    HloInputs { 1 arguments: Vec<LiteralProto>, 2 arguments_descriptors: Vec<LiteralDescriptor> }
    LiteralDescriptor { 1 version: i64, 2 argument_size_bytes: i64 }
    HloProto { 1 hlo_module: HloModuleProto, 3 buffer_assignment: Option<BufferAssignmentProto> }
}

// Modules.
messages! {
    HloModuleProto {
        1 name: Bytes, 2 entry_computation_name: Bytes, 3 computations: Vec<HloComputationProto>,
        4 host_program_shape: Option<ProgramShapeProto>, 5 id: Unused, 6 entry_computation_id: i64,
        7 schedule: Option<HloScheduleProto>, 8 input_output_alias: HloInputOutputAliasProto,
        9 dynamic_parameter_binding: Unused, 10 cross_program_prefetches: Unused, 11 is_dynamic: Unused,
        12 spmd_output_sharding: Unused, 13 profile_info: Unused, 14 spmd_parameters_shardings: Unused,
        15 device_assignment: Unused, 16 use_auto_spmd_partitioning: Unused,
        17 stack_frame_index: StackFrameIndexProto, 18 buffer_donor: HloBufferDonorProto,
        19 frontend_attributes: FrontendAttributes, 20 original_value_recovery_table: RecoveryTable,
        21 device_type: Unused, 22 payloads: Vec<Bytes>, 23 pjrt_id: Unused,
        24 debug_attributes: Vec<DebugAttributeTableEntryProto>, 25 backend_config: Bytes,
    }
    HloComputationProto {
        1 name: Bytes, 2 instructions: Vec<Later<HloInstructionProto>>, 4 program_shape: Unused, 5 id: i64,
        6 root_id: i64, 7 is_fusion_computation: Unused, 8 execution_thread: Bytes, 9 backend_config: Bytes,
    }
    ProgramShapeProto { 1 parameters: Vec<ShapeProto>, 2 result: ShapeProto, 3 parameter_names: Unused }
    HloScheduleProto { 1 sequences: Vec<SequencesEntry> }
    SequencesEntry { 1 key: i64, 2 value: InstructionSequence }
    InstructionSequence { 1 instruction_ids: List }
    HloInputOutputAliasProto { 1 entries: Vec<AliasEntryProto> }
    AliasEntryProto {
        1 output_shape_index: List, 2 parameter_number: i64, 3 parameter_shape_index: List, 4 kind: AliasKind,
    }
    HloBufferDonorProto { 1 entries: Vec<BufferDonorEntryProto> }
    BufferDonorEntryProto { 1 parameter_number: i64, 2 parameter_shape_index: List }
    StackFrameIndexProto {
        1 file_names: Vec<Bytes>, 2 function_names: Vec<Bytes>, 3 file_locations: Vec<FileLocation>,
        4 stack_frames: Vec<StackFrame>,
    }
    FileLocation {
        1 file_name_id: i64, 2 function_name_id: i64, 3 line: i64, 4 column: i64, 5 end_line: i64,
        6 end_column: i64,
    }
    StackFrame { 1 file_location_id: i64, 2 parent_frame_id: i64 }
    RecoveryTable { 1 entries: Vec<RecoveryEntry> }
    RecoveryEntry {
        1 old_original_array: OriginalArrayProto, 2 new_original_array: OriginalArrayProto,
        3 recovery_module: Rare<HloModuleProto>,
    }
    DebugAttributeTableEntryProto {
        1 original_array: OriginalArrayProto, 2 debug_attributes: Vec<DebugAttributesProto>,
    }
    DebugAttributesProto {
        1 log_mode: DebugLogMode, 2 callback_id: i64, 3 op_id: i64, 4 partitioned: bool,
        5 operands_sharding: Unused, 6 x64_config: Unused,
    }
}

// Instructions.
messages! {
    HloInstructionProto {
        1 name: Bytes, 2 opcode: Bytes, 3 shape: ShapeProto, 7 metadata: OpMetadata,
        8 literal: Rare<LiteralProto>, 9 parameter_number: i64, 11 fusion_kind: Bytes, 13 tuple_index: i64,
        14 dimensions: List, 15 window: Option<Window>,
        16 convolution_dimension_numbers: Rare<ConvolutionDimensionNumbers>,
        17 slice_dimensions: Vec<SliceDimensions>, 18 exponent_bits: i64, 19 mantissa_bits: i64,
        20 dynamic_slice_sizes: List, 21 padding_config: PaddingConfig, 22 outfeed_config: Bytes,
        23 distribution: RandomDistribution, 24 epsilon: f32, 25 feature_index: i64, 26 channel_id: i64,
        27 infeed_config: Bytes, 28 custom_call_target: Bytes, 29 outfeed_shape: Rare<ShapeProto>,
        30 dot_dimension_numbers: DotDimensionNumbers, 31 fft_type: FftType, 32 fft_length: List,
        33 gather_dimension_numbers: GatherDimensionNumbers, 34 gather_slice_sizes: List, 35 id: i64,
        36 operand_ids: List, 37 control_predecessor_ids: List, 38 called_computation_ids: List,
        40 sharding: Rare<OpSharding>, 43 backend_config: Bytes, 45 all_reduce_id: i64,
        47 is_host_transfer: bool, 48 scatter_dimension_numbers: ScatterDimensionNumbers,
        49 replica_groups: Vec<ReplicaGroup>, 50 feature_group_count: i64,
        51 precision_config: PrecisionConfig, 52 source_target_pairs: Vec<SourceTarget>,
        53 custom_call_opaque: Bytes, 54 domain_entry_sharding: Rare<OpSharding>,
        55 domain_exit_sharding: Rare<OpSharding>, 56 constrain_layout: bool,
        57 operand_shapes_with_layout: Vec<ShapeProto>, 58 batch_group_count: i64,
        59 triangular_solve_options: TriangularSolveOptions, 60 is_stable: bool,
        61 parameter_replication: Option<ParameterReplication>, 62 cholesky_options: CholeskyOptions,
        63 comparison_direction: Bytes, 65 custom_call_has_side_effect: bool, 66 delta: i64,
        67 indices_are_sorted: bool, 68 frontend_attributes: FrontendAttributes, 69 unique_indices: bool,
        70 rng_algorithm: RandomAlgorithm, 71 use_global_device_ids: bool, 72 comparison_type: Bytes,
        73 is_cross_program_prefetch: bool, 74 output_operand_aliasing: Vec<OutputOperandAliasing>,
        75 padding_type: PaddingType, 76 custom_call_schedule: CustomCallSchedule,
        77 custom_call_api_version: CustomCallApiVersion, 78 async_group_id: Unused,
        79 async_execution_thread: Bytes, 80 cross_program_prefetch_index: Option<i64>, 81 k: i64,
        82 statistics_viz: StatisticsViz, 85 largest: bool,
        87 collective_device_list: Rare<CollectiveDeviceListProto>,
        88 original_value: Rare<OriginalValueProto>, 89 is_composite: bool,
        90 ragged_dot_dimension_numbers: Rare<RaggedDotDimensionNumbers>,
        91 result_accuracy: Rare<ResultAccuracy>,
        92 iota_collective_device_list: Rare<IotaReplicaGroupListProto>,
        93 mesh_axes_replica_group_list: Rare<MeshAxesReplicaGroupListProto>, 94 is_reverse: bool,
        95 num_carries: i64, 96 is_associative: TriState, 97 conv_kind: ConvolutionKind,
        98 sparsity_config: Rare<SparsityConfig>, 99 backend_config_payload: Rare<Payload>,
        100 has_dynamic_root: bool, 101 block_scaling_config: Rare<BlockScalingConfig>,
        102 comparison_order: Bytes, 103 shuffle_mode: ShuffleMode,
    }
    OpMetadata {
        1 op_type: Bytes, 2 op_name: Bytes, 3 source_file: Bytes, 4 source_line: i64,
        5 profile_type: Enums<ProfileType>, 6 creation_pass_id: Unused, 7 logical_creation_pass_id: Unused,
        8 size_of_generated_code_in_bytes: Unused, 9 size_of_memory_working_set_in_bytes: Unused,
        10 profile_info: Unused, 12 deduplicated_name: Bytes, 13 preserve_layout: Unused,
        15 stack_frame_id: i64, 16 scheduling_name: Bytes, 17 source_end_line: i64, 18 source_column: i64,
        19 source_end_column: i64, 20 metadata_payload: Rare<Payload>,
    }
    Payload { 1 value: Bytes, 2 id: Option<i64> }
    Window { 1 dimensions: Vec<WindowDimension> }
    WindowDimension {
        1 size: i64, 2 stride: i64, 3 padding_low: i64, 4 padding_high: i64, 5 window_dilation: i64,
        6 base_dilation: i64, 7 window_reversal: bool,
    }
    ConvolutionDimensionNumbers {
        3 kernel_input_feature_dimension: i64, 4 kernel_output_feature_dimension: i64,
        6 kernel_spatial_dimensions: List, 7 input_batch_dimension: i64, 8 input_feature_dimension: i64,
        9 output_batch_dimension: i64, 10 output_feature_dimension: i64, 11 input_spatial_dimensions: List,
        12 output_spatial_dimensions: List,
    }
    SliceDimensions { 1 start: i64, 2 limit: i64, 3 stride: i64 }
    PaddingConfig { 1 dimensions: Vec<PaddingConfigDimension> }
    PaddingConfigDimension { 1 edge_padding_low: i64, 2 edge_padding_high: i64, 3 interior_padding: i64 }
    DotDimensionNumbers {
        1 lhs_contracting_dimensions: List, 2 rhs_contracting_dimensions: List, 3 lhs_batch_dimensions: List,
        4 rhs_batch_dimensions: List,
    }
    RaggedDotDimensionNumbers {
        1 dot_dimension_numbers: DotDimensionNumbers, 2 lhs_ragged_dimensions: List,
        3 rhs_group_dimensions: List,
    }
    GatherDimensionNumbers {
        1 offset_dims: List, 2 collapsed_slice_dims: List, 3 start_index_map: List, 4 index_vector_dim: i64,
        5 operand_batching_dims: List, 6 start_indices_batching_dims: List,
    }
    ScatterDimensionNumbers {
        1 update_window_dims: List, 2 inserted_window_dims: List, 3 scatter_dims_to_operand_dims: List,
        4 index_vector_dim: i64, 5 input_batching_dims: List, 6 scatter_indices_batching_dims: List,
    }
    PrecisionConfig { 1 operand_precision: Enums<Precision>, 2 algorithm: Algorithm }
    SourceTarget { 1 source: i64, 2 target: i64 }
    TriangularSolveOptions {
        1 left_side: bool, 2 lower: bool, 3 unit_diagonal: bool, 4 transpose_a: Transpose,
    }
    ParameterReplication { 1 replicated_at_leaf_buffers: Vec<bool> }
    CholeskyOptions { 1 lower: bool }
    FrontendAttributes { 1 map: Vec<MapEntry> }
    MapEntry { 1 key: Bytes, 2 value: Bytes }
    OutputOperandAliasing { 1 output_shape_index: List, 2 operand_index: i64, 3 operand_shape_index: List }
    StatisticsViz { 1 stat_index_to_visualize: i64, 2 statistics: Vec<Statistic> }
    Statistic { 1 stat_name: Bytes, 2 stat_val: f64 }
    OriginalValueProto {
        1 elements: Vec<OriginalValueElementProto>, 2 is_synthetic_call: bool,
        3 call_hierarchy: Option<Bytes>,
    }
    OriginalValueElementProto { 1 shape_index: List, 2 original_array: Option<OriginalArrayProto> }
    OriginalArrayProto { 1 instruction_name: Bytes, 2 shape_index: List }
    ResultAccuracy { 1 mode: AccuracyMode, 2 tolerance: Option<Tolerance> }
    Tolerance { 1 atol: f64, 2 rtol: f64, 3 ulps: i64 }
    SparsityConfig { 1 lhs: Option<TensorSparsityConfig>, 2 rhs: Option<TensorSparsityConfig> }
    TensorSparsityConfig {
        1 num_non_zero: i64, 2 block_size: i64, 3 dimension: i64, 4 stride: i64, 5 idx: i64,
    }
    BlockScalingConfig { 1 lhs: Option<TensorBlockScalingConfig>, 2 rhs: Option<TensorBlockScalingConfig> }
    TensorBlockScalingConfig { 1 scale_idx: i64, 2 zero_idx: Option<i64>, 3 strides: List, 4 steps: List }
    ShuffleMode { 1 rotate: Rotate }
    Rotate { 1 shifts: List }
}

// Shapes and literals.
messages! {
    ShapeProto {
        2 element_type: PrimitiveType, 3 dimensions: List, 4 tuple_shapes: Vec<ShapeProto>,
        5 layout: Rare<LayoutProto>, 6 is_dynamic_dimension: Vec<bool>,
    }
    LayoutProto {
        1 minor_to_major: List, 4 format: Unused, 6 tiles: Vec<TileProto>, 7 element_size_in_bits: i64,
        8 memory_space: i64, 9 dim_level_types: Unused, 11 index_primitive_type: PrimitiveType,
        12 pointer_primitive_type: PrimitiveType, 13 dim_unique: Unused, 14 dim_ordered: Unused,
        15 dynamic_shape_metadata_prefix_bytes: i64, 16 tail_padding_alignment_in_elements: i64,
        17 split_configs: Vec<SplitConfigProto>,
    }
    TileProto { 1 dimensions: List }
    SplitConfigProto { 1 dimension: i64, 2 split_indices: List }
    LiteralProto {
        1 shape: ShapeProto, 2 preds: Integers<1>, 3 u8s: Bytes, 4 s32s: Integers<4>, 5 s64s: Integers<8>,
        6 u32s: Integers<4>, 7 u64s: Integers<8>, 8 f32s: Floats<4>, 9 f64s: Floats<8>,
        10 tuple_literals: Vec<LiteralProto>, 11 f16s: Bytes, 12 c64s: Floats<4>, 13 bf16s: Bytes,
        15 s8s: Bytes, 16 u16s: Bytes, 17 s16s: Bytes, 18 c128s: Floats<8>, 19 f8e5m2s: Bytes,
        20 f8e4m3fns: Bytes, 21 s4s: Bytes, 22 u4s: Bytes, 23 f8e4m3b11fnuzs: Bytes, 24 f8e5m2fnuzs: Bytes,
        25 f8e4m3fnuzs: Bytes, 26 s2s: Bytes, 27 u2s: Bytes, 28 f8e4m3s: Bytes, 29 f8e3m4s: Bytes,
        30 s1s: Bytes, 31 u1s: Bytes, 32 f4e2m1fns: Bytes, 33 f8e8m0fnus: Bytes, 34 dynamic_sizes: Unused,
        35 f6e3m2fns: Bytes, 36 f6e2m3fns: Bytes,
    }
}

// Devices.
messages! {
    OpSharding {
        1 r#type: ShardingType, 2 tile_shape: Unused, 3 tile_assignment_dimensions: List,
        4 tile_assignment_devices: List, 5 tuple_shardings: Vec<OpSharding>,
        6 replicate_on_last_tile_dim: bool, 7 metadata: Vec<OpMetadata>,
        8 last_tile_dims: Enums<ShardingType>, 9 iota_reshape_dims: List, 10 iota_transpose_perm: List,
        11 is_shard_group: bool, 12 shard_group_id: i64, 13 shard_group_type: ShardGroupType,
        14 named_sharding: Rare<NamedShardingProto>,
    }
    NamedShardingProto {
        2 mesh: MeshProto, 3 dim_shardings: Vec<DimensionSharding>, 4 replicated_axes: Vec<AxisRefProto>,
        5 unreduced_axes: Vec<AxisRefProto>, 6 metadata: Vec<OpMetadata>, 7 manual_axes: Vec<AxisRefProto>,
        8 reduction_op: ReductionOp,
    }
    DimensionSharding { 1 axes: Vec<AxisRefProto>, 2 is_closed: bool }
    MeshProto { 1 axes: Vec<MeshAxis>, 2 device_ids: List, 3 iota_transform: Option<IotaTransform> }
    MeshAxis { 1 name: Bytes, 2 size: i64 }
    IotaTransform { 1 reshape_dims: List, 2 transpose_perm: List }
    AxisRefProto { 1 mesh_axis_index: i64, 2 sub_axis_info: Option<SubAxis> }
    SubAxis { 1 pre_size: i64, 2 size: i64 }
    ReplicaGroup { 1 replica_ids: List }
    CollectiveDeviceListProto {
        1 replica_groups: Vec<ReplicaGroup>, 2 iota_replica_group_list: Rare<IotaReplicaGroupListProto>,
    }
    IotaReplicaGroupListProto {
        1 num_replica_groups: i64, 2 num_devices_per_group: i64, 3 iota_reshape_dims: List,
        4 iota_transpose_perm: List,
    }
    MeshAxesReplicaGroupListProto { 1 mesh: MeshProto, 2 axes: Vec<AxisRefProto> }
}

// Buffer assignments.
messages! {
    BufferAssignmentProto {
        1 logical_buffers: Vec<LogicalBufferProto>, 2 buffer_aliases: Unused,
        3 buffer_allocations: Vec<BufferAllocationProto>, 4 heap_simulator_traces: Unused,
        5 peak_buffers: Unused,
    }
    LogicalBufferProto { 1 id: i64, 2 size: Unused, 3 defined_at: Location, 4 color: Unused }
    Location {
        1 computation_name: Unused, 2 instruction_name: Bytes, 3 shape_index: List, 4 instruction_id: i64,
    }
    BufferAllocationProto {
        1 index: Unused, 2 size: i64, 3 is_thread_local: bool, 5 is_entry_computation_parameter: Unused,
        6 parameter_number: Unused, 7 maybe_live_out: Unused, 8 color: i64, 9 assigned: Vec<Assigned>,
        10 parameter_shape_index: Unused, 11 is_tuple: Unused, 12 is_constant: Unused,
        13 is_parameter_aliased_with_output: Unused,
    }
    Assigned { 1 logical_buffer_id: i64, 2 offset: i64, 3 size: i64, 4 element_type: Unused }
}

enums! {
    PrimitiveType {
        PRIMITIVE_TYPE_INVALID = 0, PRED = 1, S8 = 2, S16 = 3, S32 = 4, S64 = 5, U8 = 6, U16 = 7, U32 = 8,
        U64 = 9, F16 = 10, F32 = 11, F64 = 12, TUPLE = 13, OPAQUE_TYPE = 14, C64 = 15, BF16 = 16, TOKEN = 17,
        C128 = 18, F8E5M2 = 19, F8E4M3FN = 20, S4 = 21, U4 = 22, F8E4M3B11FNUZ = 23, F8E5M2FNUZ = 24,
        F8E4M3FNUZ = 25, S2 = 26, U2 = 27, F8E4M3 = 28, F8E3M4 = 29, S1 = 30, U1 = 31, F4E2M1FN = 32,
        F8E8M0FNU = 33, BUFFER = 34, F6E3M2FN = 35, F6E2M3FN = 36,
    }
    Algorithm {
        ALG_UNSET = 0, ALG_DOT_ANY_F8_ANY_F8_F32 = 1, ALG_DOT_ANY_F8_ANY_F8_F32_FAST_ACCUM = 2,
        ALG_DOT_F16_F16_F16 = 3, ALG_DOT_F16_F16_F32 = 4, ALG_DOT_BF16_BF16_BF16 = 5,
        ALG_DOT_BF16_BF16_F32 = 6, ALG_DOT_BF16_BF16_F32_X3 = 7, ALG_DOT_BF16_BF16_F32_X6 = 8,
        ALG_DOT_TF32_TF32_F32 = 9, ALG_DOT_TF32_TF32_F32_X3 = 10, ALG_DOT_F32_F32_F32 = 11,
        ALG_DOT_F64_F64_F64 = 12, ALG_DOT_BF16_BF16_F32_X9 = 13, ALG_DOT_BF16_BF16_FP8X3 = 14,
        ALG_DOT_BF16_BF16_FP8X4 = 15,
    }
    AccuracyMode { DEFAULT = 0, HIGHEST = 1 }
    AliasKind { UNDEFINED_ALIAS = 0, MAY_ALIAS = 1, MUST_ALIAS = 2 }
    ConvolutionKind {
        CONVOLUTION_KIND_UNSET = 0, CONVOLUTION_KIND_FPROP = 1, CONVOLUTION_KIND_DGRAD = 2,
        CONVOLUTION_KIND_WGRAD = 3,
    }
    CustomCallApiVersion {
        API_VERSION_UNSPECIFIED = 0, API_VERSION_ORIGINAL = 1, API_VERSION_STATUS_RETURNING = 2,
        API_VERSION_STATUS_RETURNING_UNIFIED = 3, API_VERSION_TYPED_FFI = 4,
    }
    CustomCallSchedule { SCHEDULE_NONE = 0, SCHEDULE_LATEST = 1, SCHEDULE_EARLIEST = 2 }
    DebugLogMode { NONE = 0, DEFAULT = 1, FUSION_DEBUGGER = 2, NO_FUSION = 3, GUARANTEED = 4 }
    FftType { FFT = 0, IFFT = 1, RFFT = 2, IRFFT = 3 }
    PaddingType { PADDING_INVALID = 0, PADDING_VALID = 1, PADDING_SAME = 2 }
    Precision { DEFAULT = 0, HIGH = 1, HIGHEST = 2 }
    ProfileType { INVALID = 0, WINDOW = 1, FLAG = 2, INTEGER = 3 }
    RandomAlgorithm { RNG_DEFAULT = 0, RNG_THREE_FRY = 1, RNG_PHILOX = 2 }
    RandomDistribution { RNG_INVALID = 0, RNG_UNIFORM = 1, RNG_NORMAL = 2 }
    ReductionOp { SUM = 0, MAX = 1, MIN = 2 }
    ShardGroupType { AS = 0, LIKE = 1 }
    ShardingType { REPLICATED = 0, MAXIMAL = 1, TUPLE = 2, OTHER = 3, MANUAL = 4, UNKNOWN = 5, UNREDUCED = 6 }
    Transpose { TRANSPOSE_INVALID = 0, NO_TRANSPOSE = 1, TRANSPOSE = 2, ADJOINT = 3 }
    TriState { TRI_STATE_UNSPECIFIED = 0, TRI_STATE_TRUE = 1, TRI_STATE_FALSE = 2 }
}
