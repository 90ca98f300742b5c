// RUN: print %s | print --lang mlir -

func.func @reshapes(%t: tensor<4x?xf32>, %n: index, %x: f32, %where: tensor<5x1xi32>) {
  %row = tensor.extract_slice %t[3, 0] [1, %n] [1, 1] : tensor<4x?xf32> to tensor<?xf32>
  %wide = tensor.pad %t low[1, 0] high[2, %n] {
  ^at(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<4x?xf32> to tensor<7x?xf32>
  %both = tensor.concat dim(0) %t, %wide : (tensor<4x?xf32>, tensor<7x?xf32>) -> tensor<11x?xf32>
  %cube = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 2, %n] : tensor<4x?xf32> into tensor<2x2x?xf32>
  %rows = tensor.gather %t[%where] gather_dims([0]) : (tensor<4x?xf32>, tensor<5x1xi32>) -> tensor<5x?xf32>
  %pair = tensor.from_elements %x, %x : tensor<2xf32>
  return
}
