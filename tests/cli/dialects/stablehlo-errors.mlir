// RUN: check --split-input-file --format short %s

func.func @f(%x: tensor<4x6xf32>) {
  %0 = stablehlo.negate %x : (tensor<4x6xf32>) -> tensor<4x6xf64>
  return
}

// -----

func.func @f(%x: tensor<?xf32, #stablehlo.bounds<4>>) {
  %0 = stablehlo.abs %x : (tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<5xf32>
  return
}

// -----

func.func private @f(tensor<4xf32, #stablehlo.bounds<4>>)

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0 = stablehlo.slice %x [0:5, 0:6] : (tensor<4x6xf32>) -> tensor<5x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0 = stablehlo.bitcast_convert %x : (tensor<4x6xf32>) -> tensor<4x6x3xi8>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [0] x [1] : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<6x4xf32>
  return
}

// -----

func.func private @f() attributes {numbers = #stablehlo.conv<[b, 1, f]x[0, i, o]->[b, 0, f]>}

// -----

func.func @f(%x: tensor<4x6xf32>, %i: tensor<4x1xi32>) {
  %0 = "stablehlo.gather"(%x, %i) {slice_sizes = array<i64: 1, 6>, dimension_numbers = #stablehlo.gather<
    offset_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [0],
    index_vector_dim = 1>} : (tensor<4x6xf32>, tensor<4x1xi32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %shape = stablehlo.constant dense<[5, 5]> : tensor<2xi32>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %zero: tensor<i32>) {
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4x6xf32>, tensor<i32>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %zero: tensor<f32>) {
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.divide across dimensions = [0] : (tensor<4x6xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0 = stablehlo.while(%y = %x) : tensor<4x6xf32> cond {
    stablehlo.return %y : tensor<4x6xf32>
  } do {
    stablehlo.return %y : tensor<4x6xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<8x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0 = stablehlo.custom_call @mine(%x) : (tensor<4x6xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0 = stablehlo.composite "plain" %x {decomposition = @f} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0 = stablehlo.uniform_quantize %x : (tensor<4x6xf32>) -> tensor<4x6x!quant.uniform<i8:f16, 0.5>>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  %0:2 = chlo.top_k(%x, k = 7) : tensor<4x6xf32> -> (tensor<4x7xf32>, tensor<4x7xi32>)
  return
}

// -----

// One case for each further rule.
func.func @f(%go: tensor<i1>) {
  "stablehlo.sort"() ({
    stablehlo.return %go : tensor<i1>
  }) : () -> ()
  return
}

// -----

func.func private @f(!stablehlo.future<i32>)

// -----

func.func @f(%row: f32, %i: tensor<i32>) {
  stablehlo.set_dimension_size %row, %i, dim = 0 : (f32, tensor<i32>) -> tensor<4x?xf32, #stablehlo.bounds<6>>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<atol = -1.0, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<ulps = 1, mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: memref<2xf32>, %y: tensor<4x6xf32>) {
  stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [DEFAULT, DEFAULT], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 2, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (memref<2xf32>, tensor<4x6xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%go: tensor<i1>, %x: tensor<4x6xf32>) {
  stablehlo.select %go, %x : (tensor<i1>, tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %y: tensor<4x6xf32>) {
  stablehlo.complex %x, %y : tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.tuple %x : tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.custom_call @mine(%x) {api_version = 3 : i32, backend_config = {}, operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<0> : tensor<1xindex>]} : (tensor<4x6xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.custom_call @mine(%x) {api_version = 4 : i32, backend_config = {}, result_layouts = [dense<0> : tensor<1xindex>]} : (tensor<4x6xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.custom_call @mine(%x) {api_version = 4 : i32, backend_config = {}, operand_layouts = [], result_layouts = [dense<0> : tensor<1xindex>]} : (tensor<4x6xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.custom_call @mine(%x) {api_version = 4 : i32, backend_config = {}, operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = []} : (tensor<4x6xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%x: tuple<tensor<f32>, tensor<i1>>) {
  stablehlo.custom_call @mine(%x) {api_version = 4 : i32, backend_config = {}, operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<0> : tensor<1xindex>]} : (tuple<tensor<f32>, tensor<i1>>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%x: tensor<i1>) {
  stablehlo.custom_call @mine(%x) {api_version = 4 : i32, backend_config = {}, operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<0> : tensor<1xindex>]} : (tensor<i1>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%buffer: memref<4xf32>) {
  stablehlo.custom_call @mine(%buffer) {output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 1, operand_tuple_indices = []>]} : (memref<4xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%row2: tensor<6xf32>) {
  stablehlo.custom_call @mine(%row2) {output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (tensor<6xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<8x6xi64>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[0, 1]> : tensor<2xi64>} : (tensor<4x6xf32>) -> tensor<8x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.collective_broadcast"(%x) {replica_groups = dense<[[-2, 1]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.collective_permute"(%x) {source_target_pairs = dense<0> : tensor<2x2xi64>} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.all_reduce"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {replica_groups = dense<> : tensor<0x0xi64>, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, use_global_device_ids} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.all_reduce"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.collective_broadcast"(%x) {has_dynamic_root, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f() {
  "stablehlo.collective_broadcast"() {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : () -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.all_reduce"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, use_global_device_ids} : (tensor<4x6xf32>) -> (tensor<4x6xf32>, tensor<4x6xf32>)
  return
}

// -----

func.func @f(%z: tensor<f32>) {
  "stablehlo.all_gather"(%z) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<f32>) -> tensor<8x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.reduce_scatter"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {scatter_dimension = 1, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<4x0xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.all_to_all"(%x) {split_dimension = 0, concat_dimension = 1, split_count = 3, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<2x12xf32>
  return
}

// -----

func.func @f(%x: tensor<1x6xf32>) {
  "stablehlo.all_to_all"(%x) {split_dimension = 0, concat_dimension = 1, split_count = 2, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<1x6xf32>) -> tensor<2x12xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  "stablehlo.collective_permute"(%x) {source_target_pairs = dense<0> : tensor<1x1xi64>} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %token: !stablehlo.token) {
  "stablehlo.send"(%x, %token) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>} : (tensor<4x6xf32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @f(%token: !stablehlo.token) {
  "stablehlo.infeed"(%token) {layout = [[1, 0]]} : (!stablehlo.token) -> (tensor<4x6xf32>, tensor<4x1xi32>)
  return
}

// -----

func.func @f(%token: !stablehlo.token) {
  "stablehlo.infeed"(%token) {layout = [0]} : (!stablehlo.token) -> (tensor<4x6xf32>, !stablehlo.token)
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %row: tensor<6xf32>) {
  stablehlo.dot %x, %row, precision = [HIGH, HIGH, HIGH] : (tensor<4x6xf32>, tensor<6xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%square: tensor<4x4xf32>, %z: tensor<f32>) {
  "stablehlo.triangular_solve"(%square, %z) {left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose TRANSPOSE_INVALID>} : (tensor<4x4xf32>, tensor<f32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%i: tensor<i32>, %row: tensor<6xf32>) {
  stablehlo.dot %i, %row, precision = [HIGH, HIGH] : (tensor<i32>, tensor<6xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %y: tensor<4x6xi8>) {
  stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [DEFAULT, HIGH], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x6xf32>, tensor<4x6xi8>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%image: tensor<2x8x4xf32>, %kernel: tensor<3x2x6xf32>) {
  stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 1]], lhs_dilate = [1], rhs_dilate = [1], reverse = [0, 0]} {batch_group_count = 1, feature_group_count = 2} : (tensor<2x8x4xf32>, tensor<3x2x6xf32>) -> tensor<2x4x6xf32>
  return
}

// -----

func.func @f(%image: tensor<2x8x4xf32>, %kernel: tensor<3x2x6xf32>, %pad: tensor<1x3xi32>) {
  "stablehlo.dynamic_conv"(%image, %kernel, %pad) {dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, batch_group_count = 1, feature_group_count = 2} : (tensor<2x8x4xf32>, tensor<3x2x6xf32>, tensor<1x3xi32>) -> tensor<2x?x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.fft %x, type = FFT, length = [6] : (tensor<4x6xf32>) -> tensor<4x4xcomplex<f32>>
  return
}

// -----

func.func @f(%arg41: tensor<4x6xf32>, %arg42: tensor<i1>, %arg43: tensor<4x6xf32>) {
  %30 = "stablehlo.while"(%arg41) ({
  ^bb0():
    "stablehlo.return"(%arg42) : (tensor<i1>) -> ()
  }, {
  ^bb0(%arg44: tensor<4x6xf32>):
    "stablehlo.return"(%arg43) : (tensor<4x6xf32>) -> ()
  }) : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %go: tensor<i1>, %y: none) {
  stablehlo.while(%a = %x) : tensor<4x6xf32> cond {
    stablehlo.return %go : tensor<i1>
  } do {
    stablehlo.return %y : none
  }
  return
}

// -----

func.func @f(%i: tensor<i32>) {
  "stablehlo.case"(%i) : (tensor<i32>) -> ()
  return
}

// -----

func.func @f(%i: tensor<i32>) {
  "stablehlo.case"(%i) ({
  ^bb0(%a: tensor<f32>):
    stablehlo.return
  }) : (tensor<i32>) -> ()
  return
}

// -----

func.func @f(%i: tensor<i32>, %x: tensor<4x6xf32>, %y: tensor<4x6xf32>) {
  "stablehlo.case"(%i) ({
    stablehlo.return %x : tensor<4x6xf32>
  }, {
    stablehlo.return %y : tensor<4x6xf32>
  }) : (tensor<i32>) -> ()
  return
}

// -----

func.func @f(%i: tensor<i32>, %x: i64, %y: i64) {
  "stablehlo.case"(%i) ({
    stablehlo.return %x : i64
  }, {
    stablehlo.return %y : i64
  }) : (tensor<i32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @f(%arg39: tensor<4x6xf32>) {
  %27 = "stablehlo.async_start"(%arg39) ({
  ^bb0(%arg40: tensor<4x6xf32>):
    "stablehlo.return"(%29) : (tensor<2x3xf32>) -> ()
  }) : (tensor<4x6xf32>) -> !stablehlo.future<tensor<2x3xf32>>
  %28 = "stablehlo.async_done"(%27) : (!stablehlo.future<tensor<2x3xf32>>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%z: tensor<i32>) {
  %shape = stablehlo.constant dense<[4, 6]> : tensor<2xi32>
  stablehlo.rng %z, %z, %shape, distribution = NORMAL : (tensor<i32>, tensor<i32>, tensor<2xi32>) -> tensor<4x6xi32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %sizes: tensor<2xi32>) {
  stablehlo.dynamic_reshape %x, %sizes : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%z: tensor<f32>) {
  %shape = stablehlo.constant dense<[-2, 6]> : tensor<2xi32>
  stablehlo.rng %z, %z, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<2xi32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %z: tensor<f32>) {
  %amounts = stablehlo.constant dense<-1> : tensor<2xi32>
  stablehlo.dynamic_pad %x, %z, %amounts, %amounts, %amounts : (tensor<4x6xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<9x13xf32>
  return
}

// -----

"stablehlo.constant"() {value = dense<1> : tensor<2xi8>} : () -> tensor<3xi8>

// -----

func.func @f(%z: tensor<f32>, %x: tensor<4x6xf32>, %y: tensor<6xf32>) {
  stablehlo.clamp %z, %x, %y : (tensor<f32>, tensor<4x6xf32>, tensor<6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%c: tensor<4x6xcomplex<f32>>) {
  stablehlo.bitcast_convert %c : (tensor<4x6xcomplex<f32>>) -> tensor<4x6xf64>
  return
}

// -----

func.func @f(%x: tensor<4x3xf32>) {
  stablehlo.bitcast_convert %x : (tensor<4x3xf32>) -> tensor<4x6x2xf16>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %row: tensor<6xf32>) {
  "stablehlo.batch_norm_training"(%x, %row, %row) {epsilon = 0.5 : f32, feature_index = 0} : (tensor<4x6xf32>, tensor<6xf32>, tensor<6xf32>) -> (tensor<4x6xf32>, tensor<6xf32>, tensor<6xf32>)
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %at: tensor<4x1xi32>) {
  "stablehlo.gather"(%x, %at) {dimension_numbers = #stablehlo.gather<offset_dims = [1], operand_batching_dims = [1, 0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<4x6xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>, %at: tensor<4x1xi32>, %sizes: tensor<2xi32>) {
  "stablehlo.dynamic_gather"(%x, %at, %sizes) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>} : (tensor<2xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %go: tensor<i1>) {
  "stablehlo.sort"(%x) ({
    stablehlo.return %go : tensor<i1>
  }) {dimension = 1} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %z: tensor<f32>) {
  "stablehlo.reduce_window"(%x, %z) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>, padding = dense<0> : tensor<2x3xi64>} : (tensor<4x6xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %z: tensor<f32>) {
  "stablehlo.reduce_window"(%x, %z) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>, padding = dense<0> : tensor<2x2xi64>} : (tensor<4x6xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%pair: tuple<tensor<i1>>) {
  stablehlo.get_tuple_element %pair[1] : (tuple<tensor<i1>>) -> tensor<i1>
  return
}

// -----

func.func @f(%arg21: tensor<6xf32>) {
  %13 = "stablehlo.broadcast"(%arg21) <{broadcast_sizes = array<i64: -1>}> : (tensor<6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>) {
  stablehlo.slice %row [1:5:2] {start_indices = array<i64: 2, 0, 1>} : (tensor<6xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %i: tensor<i32>) {
  stablehlo.dynamic_slice %x, %i, sizes = [2, 3] : (tensor<4x6xf32>, tensor<i32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%q: tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  stablehlo.add %q, %q : (tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>, tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<4x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @f(%q: tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  stablehlo.reshape %q : (tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<2x2x2x!quant.uniform<i8:f32:2, {0.5, 9.0}>>
  return
}

// -----

func.func @f(%q: tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  stablehlo.reshape %q : (tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<2x2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%q: tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  stablehlo.transpose %q, dims = [0, 1] : (tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%q1: tensor<4x1x!quant.uniform<i8:f32:1, {0.5}>>) {
  stablehlo.broadcast_in_dim %q1, dims = [0, 1] : (tensor<4x1x!quant.uniform<i8:f32:1, {0.5}>>) -> tensor<4x2x!quant.uniform<i8:f32:1, {9.0, 0.5}>>
  return
}

// -----

func.func @f(%u: tensor<4x4x!quant.uniform<i8:f32, 0.5>>, %q: tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25:1}>>) {
  stablehlo.dot_general %u, %q, contracting_dims = [1] x [0] : (tensor<4x4x!quant.uniform<i8:f32, 0.5>>, tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25:1}>>) -> tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.5}>>
  return
}

// -----

func.func @f(%u: tensor<4x4x!quant.uniform<i8:f32, 0.5>>, %q: tensor<4x2x!quant.uniform<i8:f32:0, {0.5, 0.25, 0.5, 0.5}>>) {
  stablehlo.dot_general %u, %q, contracting_dims = [1] x [0] : (tensor<4x4x!quant.uniform<i8:f32, 0.5>>, tensor<4x2x!quant.uniform<i8:f32:0, {0.5, 0.25, 0.5, 0.5}>>) -> tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.5}>>
  return
}

// -----

func.func @f(%image: tensor<2x8x4xf32>, %qk: tensor<3x4x2x!quant.uniform<i8:f32:0, {0.5, 0.25, 0.5}>>) {
  stablehlo.convolution(%image, %qk) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<2x8x4xf32>, tensor<3x4x2x!quant.uniform<i8:f32:0, {0.5, 0.25, 0.5}>>) -> tensor<2x6x2xf32>
  return
}

// -----

func.func @f(%u: tensor<4x4x!quant.uniform<i16:f32, 0.5>>, %q: tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  stablehlo.dot_general %u, %q, contracting_dims = [1] x [0] : (tensor<4x4x!quant.uniform<i16:f32, 0.5>>, tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.5}>>
  return
}

// -----

func.func @f(%u: tensor<4x4x!quant.uniform<i8:f32, 0.5>>, %q: tensor<4x2x!quant.uniform<i8:f32, 0.5>>) {
  stablehlo.dot_general %u, %q, contracting_dims = [1] x [0] : (tensor<4x4x!quant.uniform<i8:f32, 0.5>>, tensor<4x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.5}>>
  return
}

// -----

func.func @f(%x: tensor<4x4x!quant.uniform<i8:f32, 0.5>>, %y: tensor<4x4x!quant.uniform<i8:f32, 0.5>>) {
  stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [DEFAULT, DEFAULT], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x4x!quant.uniform<i8:f32, 0.5>>, tensor<4x4x!quant.uniform<i8:f32, 0.5>>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %z: tensor<f32>) {
  "stablehlo.reduce"(%x, %z) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<4x6xf32>, tensor<f32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %z: tensor<f32>) {
  "stablehlo.reduce"(%x, %z) ({
  ^bb0(%a: f32, %b: f32):
    stablehlo.return %a : f32
  }) {dimensions = array<i64: 0>} : (tensor<4x6xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %z: tensor<i8>) {
  "stablehlo.reduce"(%x, %z) ({
  ^bb0(%a: tensor<i8>, %b: tensor<i8>):
    stablehlo.return %a : tensor<i8>
  }) {dimensions = array<i64: 0>} : (tensor<4x6xf32>, tensor<i8>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %half: tensor<i1>, %z: tensor<f32>, %go: tensor<i1>) {
  "stablehlo.select_and_scatter"(%x, %half, %z) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %go : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>} : (tensor<4x6xf32>, tensor<i1>, tensor<f32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %half: tensor<2x3xf32>, %z: tensor<f32>, %go: tensor<i1>) {
  "stablehlo.select_and_scatter"(%x, %half, %z) ({
  ^bb0(%a: tensor<i7>, %b: tensor<i7>):
    stablehlo.return %go : tensor<i1>
  }, {
  ^bb0(%a: tensor<i7>, %b: tensor<i7>):
    stablehlo.return %a : tensor<i7>
  }) {window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>} : (tensor<4x6xf32>, tensor<2x3xf32>, tensor<f32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %go: tensor<i1>) {
  "stablehlo.sort"(%x) ({
  ^bb0(%b: f32, %b: f32):
    stablehlo.return %go : tensor<i1>
  }) {dimension = 1} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %y: tensor<4x6xf32>) {
  "stablehlo.map"(%x, %y) ({
    stablehlo.return %a : tensor<f32>
  }) {dimensions = array<i64: 0, -2>} : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %y: tensor<4x6xf32>) {
  "stablehlo.map"(%x, %y) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %x : tensor<4x6xf32>
  }) {dimensions = array<i64: 0, 1>} : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %z: tensor<f32>) {
  stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [0] : tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %go: tensor<i1>, %j: tensor<i32>) {
  stablehlo.while(%a = %x, %a = %x) : tensor<4x6xf32> cond {
    stablehlo.return %go : tensor<i1>
  } do {
    stablehlo.return %j : tensor<i32>
  }
  return
}

// -----

func.func @f(%arg15: tensor<6xf32>) {
  %9 = "stablehlo.slice"(%arg15) <{limit_indices = array<i64: 5>, start_indices = array<i64: -1>, strides = array<i64: 2>}> : (tensor<6xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%image: tensor<2x8x4xf32>) {
  stablehlo.convolution(%image, %image) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<2x8x4xf32>, tensor<2x8x4xf32>) -> tensor<2x6x2xf32>
  return
}

// -----

func.func @f(%image: tensor<2x8x4xf32>, %kernel: tensor<3x2x6xf32>) {
  stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 1]], lhs_dilate = [1], rhs_dilate = [0], reverse = [0]} {batch_group_count = 1, feature_group_count = 2} : (tensor<2x8x4xf32>, tensor<3x2x6xf32>) -> tensor<2x4x6xf32>
  return
}

// -----

func.func @f(%image: tensor<2x8x4xf32>, %kernel: tensor<3x2x6xf32>) {
  stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 1]], lhs_dilate = [1], rhs_dilate = [1], reverse = [0]} {batch_group_count = 1, feature_group_count = 3} : (tensor<2x8x4xf32>, tensor<3x2x6xf32>) -> tensor<2x4x6xf32>
  return
}

// -----

func.func @f(%image: tensor<2x8x4xf32>, %kernel: tensor<3x2x6xf32>) {
  stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 1]], lhs_dilate = [1], rhs_dilate = [1], reverse = [0]} {batch_group_count = 2, feature_group_count = 2} : (tensor<2x8x4xf32>, tensor<3x2x6xf32>) -> tensor<2x4x6xf32>
  return
}

// -----

func.func @f(%image: tensor<2x8x4xf32>, %qk: tensor<2xf32>) {
  stablehlo.convolution(%image, %qk) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<2x8x4xf32>, tensor<2xf32>) -> tensor<2x6x2xf32>
  return
}

// -----

func.func @f(%image: tensor<2x8x4xf32>, %qk: tensor<3x4x2x!quant.uniform<i8:f32:2, {0.5, 0.25}>>) {
  stablehlo.convolution(%image, %qk) dim_numbers = [b, 0, f]x[i, o]->[b, 0, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<2x8x4xf32>, tensor<3x4x2x!quant.uniform<i8:f32:2, {0.5, 0.25}>>) -> tensor<2x6x2xf32>
  return
}

// -----

func.func @f(%row: tensor<3xf32>) {
  stablehlo.broadcast_in_dim %row, dims = [1] : (tensor<3xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>) {
  stablehlo.slice %row [1:5:0] : (tensor<6xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>) {
  stablehlo.slice %row [7:5:2] : (tensor<6xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>) {
  stablehlo.slice %row [] : (tensor<6xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%square: tensor<4x3xf32>) {
  stablehlo.cholesky %square, lower = true : tensor<4x3xf32>
  return
}

// -----

func.func @f(%square: tensor<4x4xf32>, %x: tensor<4xf32>) {
  "stablehlo.triangular_solve"(%square, %x) {left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<4x4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%square: tensor<4x4xf32>, %x: tensor<5x6xf32>) {
  "stablehlo.triangular_solve"(%square, %x) {left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<4x4xf32>, tensor<5x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%square: tensor<f32>) {
  stablehlo.cholesky %square, lower = true : tensor<f32>
  return
}

// -----

func.func @f(%u: tensor<4x4x!quant.uniform<i8:f32, 0.5>>, %q: tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  stablehlo.dot_general %u, %q, contracting_dims = [] x [0] : (tensor<4x4x!quant.uniform<i8:f32, 0.5>>, tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.5}>>
  return
}

// -----

func.func @f(%x: tensor<0x6xf32>, %i: tensor<i32>, %j: tensor<i32>) {
  stablehlo.dynamic_slice %x, %i, %j, sizes = [2, 3] : (tensor<0x6xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %at: tensor<4x1xi32>, %y: tensor<4x6xf32>) {
  "stablehlo.scatter"(%x, %at, %y) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<2x3xf32>, tensor<4x1xi32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x1xf32>) {
  "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4x1xf32>) -> tensor<8x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.fft %x, type = RFFT, length = [-2] : (tensor<4x6xf32>) -> tensor<4x4xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.fft %x, type = RFFT, length = [6] {fft_length = array<i64: 2, 0, 1>} : (tensor<4x6xf32>) -> tensor<4x4xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.fft %x, type = RFFT, length = [] : (tensor<4x6xf32>) -> tensor<4x4xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>) {
  stablehlo.reverse %x, dims = [1, 1] : tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %at: tensor<1xi32>) {
  "stablehlo.gather"(%x, %at) {dimension_numbers = #stablehlo.gather<offset_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<4x6xf32>, tensor<1xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %at: tensor<1xi32>, %y: tensor<4x6xf32>) {
  "stablehlo.scatter"(%x, %at, %y) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x6xf32>, tensor<1xi32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %at: tensor<4x1xi32>) {
  "stablehlo.gather"(%x, %at) {dimension_numbers = #stablehlo.gather<>, slice_sizes = array<i64: 1, 3>} : (tensor<4x6xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %at: tensor<4x1xi32>) {
  "stablehlo.gather"(%x, %at) {dimension_numbers = #stablehlo.gather<offset_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 3, 1>} : (tensor<4x6xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %at: tensor<4x1xi32>) {
  "stablehlo.gather"(%x, %at) {dimension_numbers = #stablehlo.gather<offset_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<4x6xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %at: tensor<4x1xi32>, %sizes: tensor<2xi32>) {
  "stablehlo.dynamic_gather"(%x, %at, %sizes) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 3>} : (tensor<4x6xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %at: tensor<4x1xi32>, %sizes: tensor<2xi32>) {
  "stablehlo.dynamic_gather"(%x, %at, %sizes) {dimension_numbers = #stablehlo.gather<offset_dims = [1], start_index_map = [0], index_vector_dim = 1>} : (tensor<4x6xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %at: tensor<4x1xi32>, %y: tensor<i32>) {
  "stablehlo.scatter"(%x, %at, %y) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x6xf32>, tensor<4x1xi32>, tensor<i32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %half: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) {
  stablehlo.dynamic_update_slice %x, %half, %i, %j : (tensor<4x6xf32>, tensor<f32>, tensor<i32>, tensor<i32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %i: tensor<i32>, %j: tensor<i32>) {
  stablehlo.dynamic_slice %x, %i, %j, sizes = [7, 3] : (tensor<4x6xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %y: tensor<4x6xf32>) {
  stablehlo.dot_general %x, %y, batching_dims = [1] x [0], contracting_dims = [1] x [1], precision = [DEFAULT, DEFAULT], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4x6xf32>, %z: tensor<f32>) {
  "stablehlo.reduce_window"(%x, %z) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {window_dimensions = array<i64: 0, 2>, window_strides = array<i64: 2, 2>, padding = dense<0> : tensor<2x2xi64>} : (tensor<4x6xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  stablehlo.fft %x, type = RFFT, length = [6] : (tensor<4xf32>) -> tensor<4x4xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<6xf32>, %y: tensor<4x6xf32>) {
  stablehlo.concatenate %x, %y, dim = 0 : (tensor<6xf32>, tensor<4x6xf32>) -> tensor<8x6xf32>
  return
}

// -----

stablehlo.iota dim = 1 {iota_dimension = 2 : i64} : tensor<4x6xi32>

// -----

func.func @f(%sizes: tensor<2xi32>) {
  stablehlo.dynamic_reshape %sizes, %sizes : (tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%arg41: tensor<4x6xf32>, %arg42: tensor<i1>, %arg43: tensor<4x6xf32>) {
  %30 = "stablehlo.while"() ({
  ^bb0(%arg45: tensor<4x6xf32>):
    "stablehlo.return"(%arg42) : (tensor<i1>) -> ()
  }, {
  ^bb0(%arg44: tensor<4x6xf32>):
    "stablehlo.return"(%arg43) : (tensor<4x6xf32>) -> ()
  }) : () -> tensor<4x6xf32>
  return
}
