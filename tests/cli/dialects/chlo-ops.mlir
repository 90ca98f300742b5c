// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `chlo-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%x: tensor<2x3xf32>, %row: tensor<3xf32>, %p: tensor<3xi1>, %z: tensor<f32>, %w: tensor<4x3x5xf32>, %sizes: tensor<4xi32>) {
  chlo.broadcast_add %x, %row {broadcast_dimensions = array<i64: 1>} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  chlo.broadcast_complex %row, %x : (tensor<3xf32>, tensor<2x3xf32>) -> tensor<2x3xcomplex<f32>>
  chlo.broadcast_compare %x, %row {comparison_direction = #chlo<comparison_direction LT>} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xi1>
  chlo.broadcast_select %p, %x, %z : (tensor<3xi1>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  "chlo.constant_like"(%x) {value = 1.0 : f32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  chlo.top_k(%x, k = 2) : tensor<2x3xf32> -> (tensor<2x2xf32>, tensor<2x2xi32>)
  "chlo.ragged_dot"(%x, %w, %sizes) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>} : (tensor<2x3xf32>, tensor<4x3x5xf32>, tensor<4xi32>) -> tensor<2x5xf32>
  return
}

func.func @f1(%x: tensor<2x3xf32>, %m: tensor<3x5xf32>, %sizes: tensor<4xi32>, %row: tensor<3xf32>, %p: tensor<3xi1>, %z: tensor<f32>) {
  "chlo.ragged_dot"(%x, %m, %sizes) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [1]>} : (tensor<2x3xf32>, tensor<3x5xf32>, tensor<4xi32>) -> tensor<4x2x5xf32>
  chlo.scan(%row, %p) inits (%z) dimension = 0 {
  ^bb0(%a: tensor<f32>, %b: tensor<i1>, %c: tensor<f32>):
    stablehlo.return %a, %c : tensor<f32>, tensor<f32>
  } : (tensor<3xf32>, tensor<3xi1>, tensor<f32>) -> (tensor<3xf32>, tensor<f32>)
  return
}
