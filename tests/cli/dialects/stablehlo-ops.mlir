// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `stablehlo-errors.mlir`, and every op with a syntax of its own.

func.func private @same(tensor<4x6xf32>) -> tensor<4x6xf32>

func.func @f0(%x: tensor<4x6xf32>, %buffer: memref<4xf32>) {
  stablehlo.custom_call @mine(%x) {api_version = 4 : i32, backend_config = {}, operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<0> : tensor<1xindex>]} : (tensor<4x6xf32>) -> tensor<6xf32>
  stablehlo.custom_call @mine(%buffer) {output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (memref<4xf32>) -> memref<4xf32>
  return
}

func.func @f1(%buffer: memref<4xf32>, %x: tensor<4x6xf32>, %token: !stablehlo.token, %row: tensor<6xf32>) {
  stablehlo.custom_call @Unpin(%buffer) : (memref<4xf32>) -> tensor<4xf32>
  stablehlo.composite "toy.same" %x {decomposition = @same} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<8x6xf32>
  "stablehlo.all_reduce"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, use_global_device_ids} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  "stablehlo.reduce_scatter"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {scatter_dimension = 1, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<4x3xf32>
  "stablehlo.all_to_all"(%x) {split_dimension = 0, concat_dimension = 1, split_count = 2, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<2x12xf32>
  "stablehlo.collective_broadcast"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  "stablehlo.collective_permute"(%x) {source_target_pairs = dense<0> : tensor<1x2xi64>} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  "stablehlo.send"(%x, %token) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>, is_host_transfer = true} : (tensor<4x6xf32>, !stablehlo.token) -> !stablehlo.token
  "stablehlo.infeed"(%token) {layout = [[1, 0]]} : (!stablehlo.token) -> (tensor<4x6xf32>, !stablehlo.token)
  stablehlo.after_all %token : !stablehlo.token
  stablehlo.dot %x, %row, precision = [HIGH, HIGH] : (tensor<4x6xf32>, tensor<6xf32>) -> tensor<4xf32>
  return
}

func.func @f2(%x: tensor<4x6xf32>, %y: tensor<4x6xf32>, %image: tensor<2x8x4xf32>, %kernel: tensor<3x2x6xf32>, %qk: tensor<3x4x2x!quant.uniform<i8:f32:2, {0.5, 0.25}>>, %pad: tensor<1x2xi32>) {
  stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [DEFAULT, DEFAULT], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4xf32>
  stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 1]], lhs_dilate = [1], rhs_dilate = [1], reverse = [0]} {batch_group_count = 1, feature_group_count = 2} : (tensor<2x8x4xf32>, tensor<3x2x6xf32>) -> tensor<2x4x6xf32>
  stablehlo.convolution(%image, %qk) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<2x8x4xf32>, tensor<3x4x2x!quant.uniform<i8:f32:2, {0.5, 0.25}>>) -> tensor<2x6x2xf32>
  "stablehlo.dynamic_conv"(%image, %kernel, %pad) {dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, batch_group_count = 1, feature_group_count = 2} : (tensor<2x8x4xf32>, tensor<3x2x6xf32>, tensor<1x2xi32>) -> tensor<2x?x6xf32>
  return
}

func.func @f3(%square: tensor<4x4xf32>, %x: tensor<4x6xf32>, %i: tensor<i32>, %y: tensor<4x6xf32>) {
  stablehlo.cholesky %square, lower = true : tensor<4x4xf32>
  "stablehlo.triangular_solve"(%square, %x) {left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<4x4xf32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  stablehlo.fft %x, type = RFFT, length = [6] : (tensor<4x6xf32>) -> tensor<4x4xcomplex<f32>>
  "stablehlo.case"(%i) ({
    stablehlo.return %x : tensor<4x6xf32>
  }, {
    stablehlo.return %y : tensor<4x6xf32>
  }) : (tensor<i32>) -> tensor<4x6xf32>
  return
}

func.func @f4(%x: tensor<4x6xf32>, %go: tensor<i1>, %y: tensor<4x6xf32>) {
  stablehlo.while(%a = %x) : tensor<4x6xf32> cond {
    stablehlo.return %go : tensor<i1>
  } do {
    stablehlo.return %y : tensor<4x6xf32>
  }
  return
}

func.func @f5(%x: tensor<4x6xf32>, %sizes: tensor<2xi32>, %row: tensor<6xf32>, %z: tensor<f32>) {
  %sent = "stablehlo.async_start"(%x) ({
  ^bb0(%a: tensor<4x6xf32>):
    %part = stablehlo.slice %a [0:2, 0:3] : (tensor<4x6xf32>) -> tensor<2x3xf32>
    stablehlo.return %part : tensor<2x3xf32>
  }) : (tensor<4x6xf32>) -> !stablehlo.future<tensor<2x3xf32>>
  "stablehlo.async_done"(%sent) : (!stablehlo.future<tensor<2x3xf32>>) -> tensor<2x3xf32>
  %shape = stablehlo.constant dense<[4, 6]> : tensor<2xi32>
  stablehlo.dynamic_iota %shape, dim = 1 : (tensor<2xi32>) -> tensor<4x?xf32>
  stablehlo.dynamic_reshape %x, %sizes : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  stablehlo.dynamic_broadcast_in_dim %row, %sizes, dims = [1] {known_expanding_dimensions = array<i64: 0>} : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x6xf32>
  %amounts = stablehlo.constant dense<1> : tensor<2xi32>
  stablehlo.dynamic_pad %x, %z, %amounts, %amounts, %amounts : (tensor<4x6xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<9x13xf32>
  return
}

func.func @f6(%z: tensor<f32>, %state: tensor<2xui64>, %row: tensor<6xf32>, %i: tensor<i32>, %x: tensor<4x6xf32>, %y: tensor<4x6xf32>) {
  %shape = stablehlo.constant dense<[4, 6]> : tensor<2xi32>
  stablehlo.rng %z, %z, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<2xi32>) -> tensor<4x6xf32>
  stablehlo.rng_bit_generator %state, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
  stablehlo.set_dimension_size %row, %i, dim = 0 : (tensor<6xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<6>>
  "stablehlo.constant"() {value = dense<1> : tensor<2xi8>} : () -> tensor<2xi8>
  stablehlo.iota dim = 1 : tensor<4x6xi32>
  stablehlo.clamp %z, %x, %y : (tensor<f32>, tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

func.func @f7(%go: tensor<i1>, %x: tensor<4x6xf32>, %y: tensor<4x6xf32>, %row: tensor<6xf32>, %at: tensor<4x1xi32>, %sizes: tensor<2xi32>) {
  stablehlo.select %go, %x, %y : (tensor<i1>, tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  stablehlo.bitcast_convert %x : (tensor<4x6xf32>) -> tensor<4x6x2xf16>
  "stablehlo.batch_norm_training"(%x, %row, %row) {epsilon = 0.5 : f32, feature_index = 1} : (tensor<4x6xf32>, tensor<6xf32>, tensor<6xf32>) -> (tensor<4x6xf32>, tensor<6xf32>, tensor<6xf32>)
  "stablehlo.gather"(%x, %at) {dimension_numbers = #stablehlo.gather<offset_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<4x6xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  "stablehlo.dynamic_gather"(%x, %at, %sizes) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>} : (tensor<4x6xf32>, tensor<4x1xi32>, tensor<2xi32>) -> tensor<4x?xf32>
  "stablehlo.scatter"(%x, %at, %y) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x6xf32>, tensor<4x1xi32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  stablehlo.broadcast %row, sizes = [4] : (tensor<6xf32>) -> tensor<4x6xf32>
  stablehlo.broadcast_in_dim %row, dims = [1] : (tensor<6xf32>) -> tensor<4x6xf32>
  stablehlo.concatenate %x, %y, dim = 0 : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<8x6xf32>
  return
}

func.func @f8(%row: tensor<6xf32>, %z: tensor<f32>, %x: tensor<4x6xf32>, %i: tensor<i32>, %j: tensor<i32>, %half: tensor<2x3xf32>) {
  stablehlo.pad %row, %z, low = [1], high = [-1], interior = [1] : (tensor<6xf32>, tensor<f32>) -> tensor<11xf32>
  stablehlo.slice %row [1:5:2] : (tensor<6xf32>) -> tensor<2xf32>
  stablehlo.dynamic_slice %x, %i, %j, sizes = [2, 3] : (tensor<4x6xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  stablehlo.dynamic_update_slice %x, %half, %i, %j : (tensor<4x6xf32>, tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<4x6xf32>
  stablehlo.reshape %x : (tensor<4x6xf32>) -> tensor<24xf32>
  stablehlo.reverse %x, dims = [1] : tensor<4x6xf32>
  stablehlo.transpose %x, dims = [1, 0] : (tensor<4x6xf32>) -> tensor<6x4xf32>
  return
}

func.func @f9(%pair: tuple<tensor<f32>, tensor<i1>>, %x: tensor<4x6xf32>, %n: tensor<4x6xi32>, %square: tensor<4x4xf32>, %u: tensor<4x4x!quant.uniform<i8:f32, 0.5>>, %q: tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  stablehlo.get_tuple_element %pair[1] : (tuple<tensor<f32>, tensor<i1>>) -> tensor<i1>
  stablehlo.optimization_barrier %x, %n : tensor<4x6xf32>, tensor<4x6xi32>
  stablehlo.uniform_quantize %square : (tensor<4x4xf32>) -> tensor<4x4x!quant.uniform<i8:f32, 0.5>>
  stablehlo.uniform_dequantize %u : (tensor<4x4x!quant.uniform<i8:f32, 0.5>>) -> tensor<4x4xf32>
  stablehlo.add %q, %q : (tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>, tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  stablehlo.reshape %q : (tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<2x2x2x!quant.uniform<i8:f32:2, {0.5, 0.25}>>
  stablehlo.transpose %q, dims = [1, 0] : (tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<2x4x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

func.func @f10(%q1: tensor<4x1x!quant.uniform<i8:f32:1, {0.5}>>, %u: tensor<4x4x!quant.uniform<i8:f32, 0.5>>, %q: tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>, %x: tensor<4x6xf32>, %z: tensor<f32>) {
  stablehlo.broadcast_in_dim %q1, dims = [0, 1] : (tensor<4x1x!quant.uniform<i8:f32:1, {0.5}>>) -> tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.5}>>
  stablehlo.dot_general %u, %q, contracting_dims = [1] x [0] : (tensor<4x4x!quant.uniform<i8:f32, 0.5>>, tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<4x2x!quant.uniform<i8:f32:1, {0.5, 0.5}>>
  "stablehlo.reduce"(%x, %z) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<4x6xf32>, tensor<f32>) -> tensor<6xf32>
  "stablehlo.reduce_window"(%x, %z) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>, padding = dense<0> : tensor<2x2xi64>} : (tensor<4x6xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

func.func @f11(%x: tensor<4x6xf32>, %half: tensor<2x3xf32>, %z: tensor<f32>, %go: tensor<i1>, %y: tensor<4x6xf32>, %c: tensor<4x6xcomplex<f32>>) {
  "stablehlo.select_and_scatter"(%x, %half, %z) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %go : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>} : (tensor<4x6xf32>, tensor<2x3xf32>, tensor<f32>) -> tensor<4x6xf32>
  "stablehlo.map"(%x, %y) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {dimensions = array<i64: 0, 1>} : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %go : tensor<i1>
  }) {dimension = 1} : (tensor<4x6xf32>) -> tensor<4x6xf32>
  stablehlo.abs %c : (tensor<4x6xcomplex<f32>>) -> tensor<4x6xf32>
  stablehlo.real %c : (tensor<4x6xcomplex<f32>>) -> tensor<4x6xf32>
  stablehlo.imag %c : (tensor<4x6xcomplex<f32>>) -> tensor<4x6xf32>
  stablehlo.convert %x : (tensor<4x6xf32>) -> tensor<4x6xi32>
  stablehlo.cbrt %x : tensor<4x6xf32>
  stablehlo.ceil %x : tensor<4x6xf32>
  stablehlo.cosine %x : tensor<4x6xf32>
  stablehlo.exponential_minus_one %x : tensor<4x6xf32>
  stablehlo.floor %x : tensor<4x6xf32>
  return
}

func.func @f12(%x: tensor<4x6xf32>) {
  stablehlo.log %x : tensor<4x6xf32>
  stablehlo.log_plus_one %x : tensor<4x6xf32>
  stablehlo.logistic %x : tensor<4x6xf32>
  stablehlo.negate %x : tensor<4x6xf32>
  stablehlo.round_nearest_afz %x : tensor<4x6xf32>
  stablehlo.round_nearest_even %x : tensor<4x6xf32>
  stablehlo.rsqrt %x : tensor<4x6xf32>
  stablehlo.sign %x : tensor<4x6xf32>
  stablehlo.sine %x : tensor<4x6xf32>
  stablehlo.tan %x : tensor<4x6xf32>
  stablehlo.tanh %x : tensor<4x6xf32>
  stablehlo.sqrt %x : tensor<4x6xf32>
  return
}

func.func @f13(%x: tensor<4x6xf32>, %n: tensor<4x6xi32>) {
  stablehlo.exp2 %x : tensor<4x6xf32>
  stablehlo.log2 %x : tensor<4x6xf32>
  stablehlo.count_leading_zeros %n : tensor<4x6xi32>
  stablehlo.not %n : tensor<4x6xi32>
  stablehlo.popcnt %n : tensor<4x6xi32>
  stablehlo.atan2 %x, %x : tensor<4x6xf32>
  stablehlo.divide %x, %x : tensor<4x6xf32>
  stablehlo.minimum %x, %x : tensor<4x6xf32>
  stablehlo.multiply %x, %x : tensor<4x6xf32>
  stablehlo.power %x, %x : tensor<4x6xf32>
  stablehlo.remainder %x, %x : tensor<4x6xf32>
  stablehlo.maximum %x, %x : tensor<4x6xf32>
  return
}

func.func @f14(%n: tensor<4x6xi32>, %x: tensor<4x6xf32>) {
  stablehlo.and %n, %n : tensor<4x6xi32>
  stablehlo.or %n, %n : tensor<4x6xi32>
  stablehlo.xor %n, %n : tensor<4x6xi32>
  stablehlo.shift_left %n, %n : tensor<4x6xi32>
  stablehlo.shift_right_arithmetic %n, %n : tensor<4x6xi32>
  stablehlo.shift_right_logical %n, %n : tensor<4x6xi32>
  stablehlo.fma %x, %x, %x : tensor<4x6xf32>
  return
}
