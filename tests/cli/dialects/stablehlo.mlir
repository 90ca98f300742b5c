// RUN: print --strict %s
// RUN: print --strict --generic %s | print --lang mlir -

!bytes = tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25:3}>>

func.func @shapes(%x: tensor<4x6xf32>, %i: tensor<i32>, %rows: tensor<3x1xi32>) -> tensor<3x6xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %q = stablehlo.constant() {value = dense<[1, 2]> : tensor<2xi8>} : () -> !bytes
  %0 = stablehlo.slice %x [0:4:2, 1:6] : (tensor<4x6xf32>) -> tensor<2x5xf32>
  %1 = stablehlo.pad %0, %zero, low = [1, 0], high = [0, 1], interior = [1, 0] : (tensor<2x5xf32>, tensor<f32>) -> tensor<4x6xf32>
  %2 = stablehlo.concatenate %x, %1, dim = 1 : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x12xf32>
  %3 = stablehlo.dynamic_slice %2, %i, %i, sizes = [2, 2] : (tensor<4x12xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  %4 = stablehlo.set_dimension_size %x, %i, dim = 0 : (tensor<4x6xf32>, tensor<i32>) -> tensor<?x6xf32, #stablehlo.type_extensions<bounds = [4, ?]>>
  %5 = "stablehlo.gather"(%x, %rows) {dimension_numbers = #stablehlo.gather<index_vector_dim = 1, offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],>, slice_sizes = array<i64: 1, 6>} : (tensor<4x6xf32>, tensor<3x1xi32>) -> tensor<3x6xf32>
  return %5 : tensor<3x6xf32>
}

func.func @numbers(%x: tensor<2x3x3xf32>, %image: tensor<1x8x2xf32>, %kernel: tensor<3x2x5xf32>) {
  %0 = stablehlo.compare LT, %x, %x, FLOAT : (tensor<2x3x3xf32>, tensor<2x3x3xf32>) -> tensor<2x3x3xi1>
  %1 = stablehlo.select %0, %x, %x : tensor<2x3x3xi1>, tensor<2x3x3xf32>
  %2 = stablehlo.complex %x, %1 : tensor<2x3x3xcomplex<f32>>
  %3 = stablehlo.fft %2, type = IRFFT, length = [4] : (tensor<2x3x3xcomplex<f32>>) -> tensor<2x3x4xf32>
  %4 = stablehlo.reduce_precision %x, format = e5m10 : tensor<2x3x3xf32>
  %5 = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2x3x3xf32>
  %6 = stablehlo.dot_general %x, %x, batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [HIGH, DEFAULT] : (tensor<2x3x3xf32>, tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
  %7 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, f, 0], window = {pad = [[1, 1]], stride = [2], reverse = [1]} {batch_group_count = 1, feature_group_count = 1} : (tensor<1x8x2xf32>, tensor<3x2x5xf32>) -> tensor<1x5x4xf32>
  %8 = stablehlo.tuple %x, %0 : tuple<tensor<2x3x3xf32>, tensor<2x3x3xi1>>
  %9 = stablehlo.custom_call @mine(%x) : (tensor<2x3x3xf32>) -> tensor<f32>
  %10:2 = chlo.top_k(%x, k = 2) : tensor<2x3x3xf32> -> (tensor<2x3x2xf32>, tensor<2x3x2xi32>)
  return
}

func.func @regions(%x: tensor<8xf32>, %zero: tensor<f32>, %go: tensor<i1>) {
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.maximum across dimensions = [0] : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
  %1 = stablehlo.reduce(%x init: %zero) across dimensions = [0] : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
    reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %d = stablehlo.subtract %a, %b : tensor<f32>
    stablehlo.return %d : tensor<f32>
  }
  %2:2 = stablehlo.while(%again = %go, %sum = %0) : tensor<i1>, tensor<f32> cond {
    stablehlo.return %again : tensor<i1>
  } do {
    %next = stablehlo.add %sum, %1 : tensor<f32>
    stablehlo.return %again, %next : tensor<i1>, tensor<f32>
  }
  %3:2 = chlo.scan(%x) inits (%zero) dimension = 0 {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a, %b : tensor<f32>, tensor<f32>
  } : (tensor<8xf32>, tensor<f32>) -> (tensor<8xf32>, tensor<f32>)
  return
}
