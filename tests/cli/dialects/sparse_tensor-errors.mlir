// RUN: check --format short --split-input-file %s

#e = #sparse_tensor.encoding<{map = (r) -> (r : singleton)}>

// -----

#e = #sparse_tensor.encoding<{map = (r) -> (r : compressed), posWidth = 12}>

// -----

#e = #sparse_tensor.encoding<{map = (r, c) -> (r + c : dense, c : compressed)}>

// -----

#e = #sparse_tensor.encoding<{map = {a, b}(r = b, c = a) -> (a = r : dense, b = c : dense)}>

// -----

#e = #sparse_tensor.encoding<{map = (r) -> (r : dense(nonunique))}>

// -----

#e = #sparse_tensor.encoding<{map = (r) -> (r : compressed)}>
func.func private @f(tensor<2x2xf32, #e>)

// -----

#e = #sparse_tensor.encoding<{map = (r) -> (r : compressed), implicitVal = 1.0 : f32}>
func.func private @f(tensor<2xf32, #e>)

// -----

#rows = #sparse_tensor.encoding<{map = (r, c) -> (r : dense, c : compressed)}>
func.func @f(%s: tensor<4x6xf32, #rows>) {
  %0 = sparse_tensor.positions %s {level = 2 : index} : tensor<4x6xf32, #rows> to memref<?xindex>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (r, c) -> (r : dense, c : compressed)}>
func.func @f(%u: tensor<4x6xf32>) {
  %0 = sparse_tensor.convert %u : tensor<4x6xf32> to tensor<4x7xf32, #rows>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (r, c) -> (r : dense, c : compressed)}>
func.func @f(%t: tensor<4xf32>, %w: tensor<5x1xi32>) {
  %0 = sparse_tensor.assemble (%w), %t : (tensor<5x1xi32>), tensor<4xf32> to tensor<4x6xf32, #rows>
  return
}

// -----

func.func @f(%u: tensor<4x6xf32>) {
  %0 = sparse_tensor.concatenate %u, %u {dimension = 0 : index} : tensor<4x6xf32>, tensor<4x6xf32> to tensor<9x6xf32>
  return
}

// -----

func.func @f(%x: f32) {
  %0 = sparse_tensor.select %x : f32 {
  ^test(%value: f32):
    sparse_tensor.yield %value : f32
  }
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (r, c) -> (r : dense, c : compressed)}>
func.func @f(%s: tensor<4x6xf32, #rows>) {
  %0 = sparse_tensor.extract_iteration_space %s lvls = 1 : tensor<4x6xf32, #rows> -> !sparse_tensor.iter_space<#rows, lvls = 1>
  return
}
