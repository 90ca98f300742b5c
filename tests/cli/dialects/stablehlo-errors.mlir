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
