// RUN: check --format short --split-input-file %s

func.func @f(%t: tensor<4xf32>) {
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = tensor.bitcast %t : tensor<4xf32> to tensor<4xi16>
  return
}

// -----

func.func @f(%i: index) {
  %0 = tensor.empty(%i) : tensor<4xf32>
  return
}

// -----

func.func @f(%u: tensor<4x6xf32>) {
  %0 = tensor.extract_slice %u[0, 0] [2, 3] [1, 1] : tensor<4x6xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

func.func @f(%u: tensor<4x6xf32>) {
  %0 = tensor.collapse_shape %u [[1, 0]] : tensor<4x6xf32> into tensor<24xf32>
  return
}

// -----

func.func @f(%u: tensor<4x6xf32>) {
  %0 = tensor.collapse_shape %u [[0, 1]] : tensor<4x6xf32> into tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32, %t: tensor<4xf32>) {
  %0 = tensor.pad %t low[1] high[1] {
  ^at(%n: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%k: i32) {
  %0 = tensor.generate {
  ^at(%n: index):
    tensor.yield %k : i32
  } : tensor<4xf32>
  return
}

// -----

func.func @f(%u: tensor<4x6xf32>, %w: tensor<5x1xi32>) {
  %0 = tensor.gather %u[%w] gather_dims([1]) : (tensor<4x6xf32>, tensor<5x1xi32>) -> tensor<5x6xf32>
  return
}

// -----

// One case for each further rule.
func.func @f(%t: tensor<4x6xf32>) {
  tensor.extract_slice %t[] [2, 3] [1, 2] : tensor<4x6xf32> to tensor<2x3xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>) {
  tensor.collapse_shape %row [[0, 1]] : tensor<6xf32> into tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>) {
  tensor.collapse_shape %t [] : tensor<4x6xf32> into tensor<24xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>) {
  tensor.collapse_shape %t [[0, 1]] : tensor<6xf32> into tensor<24xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>) {
  tensor.parallel_insert_slice %row into %row[0] [6] [1] : tensor<6xf32> into tensor<6xf32>
  return
}

// -----

func.func @f(%rows: tensor<5x6xf32>, %t: tensor<4x6xf32>, %at: tensor<5x1xi32>) {
  tensor.scatter %rows into %t[%at] scatter_dims([0]) : (tensor<5x6xf32>, tensor<4x6xf32>, tensor<5x1xi32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %sizes: tensor<1xi32>) {
  tensor.reshape %t(%sizes) : (tensor<4x6xf32>, tensor<1xi32>) -> tensor<1xf32>
  return
}

// -----

func.func @f() {
  tensor.concat dim(0) : () -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %u: tensor<4x6xf32>) {
  tensor.concat dim(0) %t, %u : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>, %u: tensor<6xf32>) {
  tensor.concat dim(0) %t, %u : (tensor<6xf32>, tensor<6xf32>) -> tensor<8x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %u: tensor<4x3xf32>) {
  tensor.concat dim(0) %t, %u : (tensor<4x6xf32>, tensor<4x3xf32>) -> tensor<8x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %at: tensor<5x1xi32>) {
  tensor.gather %t[%at] gather_dims([]) : (tensor<4x6xf32>, tensor<5x1xi32>) -> tensor<6x6xf32>
  return
}

// -----

func.func @f(%rows: tensor<5x6xf32>, %t: tensor<4x6xf32>, %at: tensor<5x1xi32>) {
  tensor.scatter %rows into %t[%at] scatter_dims([0]) unique {scatter_dims = array<i64: 1, 1>} : (tensor<5x6xf32>, tensor<4x6xf32>, tensor<5x1xi32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %at: tensor<5x2xi32>) {
  tensor.gather %t[%at] gather_dims([0]) : (tensor<4x6xf32>, tensor<5x2xi32>) -> tensor<5x6xf32>
  return
}
