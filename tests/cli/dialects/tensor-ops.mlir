// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `tensor-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%row: tensor<6xf32>, %t: tensor<4x6xf32>, %n: index, %x: f32, %u: tensor<4x6xf32>, %at: tensor<5x1xi32>) {
  tensor.insert_slice %row into %t[3, 0] [1, 6] [1, 1] : tensor<6xf32> into tensor<4x6xf32>
  tensor.extract_slice %t[%n, 0] [2, 3] [1, 2] : tensor<4x6xf32> to tensor<2x3xf32>
  tensor.pad %row low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<6xf32> to tensor<9xf32>
  tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32>
  tensor.concat dim(0) %t, %u : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<8x6xf32>
  tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 2, 6] : tensor<4x6xf32> into tensor<2x2x6xf32>
  tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  tensor.gather %t[%at] gather_dims([0]) : (tensor<4x6xf32>, tensor<5x1xi32>) -> tensor<5x6xf32>
  return
}

func.func @f1(%rows: tensor<5x6xf32>, %t: tensor<4x6xf32>, %at: tensor<5x1xi32>, %sizes: tensor<1xi32>, %n: index, %x: f32) {
  tensor.scatter %rows into %t[%at] scatter_dims([0]) unique : (tensor<5x6xf32>, tensor<4x6xf32>, tensor<5x1xi32>) -> tensor<4x6xf32>
  tensor.reshape %t(%sizes) : (tensor<4x6xf32>, tensor<1xi32>) -> tensor<24xf32>
  tensor.cast %t : tensor<4x6xf32> to tensor<?x6xf32>
  tensor.bitcast %t : tensor<4x6xf32> to tensor<4x6xi32>
  tensor.extract %t[%n, %n] : tensor<4x6xf32>
  tensor.from_elements %x, %x : tensor<2xf32>
  return
}

func.func @in_parallel(%t: tensor<8xf32>) {
  scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %out[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
    }
  }
  return
}
