// RUN: print %s | print --lang mlir -

#transposed = affine_map<(m, n, k) -> (k, m)>
#right = affine_map<(m, n, k) -> (k, n)>
#product = affine_map<(m, n, k) -> (m, n)>
#same = affine_map<(i) -> (i)>

func.func @layer(%x: tensor<6x6xi8>, %y: tensor<6x6xf32>, %row: tensor<6xf32>, %tiles: tensor<2x6x3xf32>) {
  %0 = linalg.matmul indexing_maps = [#transposed, #right, #product]
      ins(%x, %x : tensor<6x6xi8>, tensor<6x6xi8>) outs(%y : tensor<6x6xf32>) -> tensor<6x6xf32>
  %1 = linalg.elementwise kind = #linalg.elementwise_kind<tanh>
      ins(%0 : tensor<6x6xf32>) outs(%y : tensor<6x6xf32>) -> tensor<6x6xf32>
  %2 = linalg.reduce { arith.maximumf } ins(%1 : tensor<6x6xf32>) outs(%row : tensor<6xf32>) dimensions = [0]
  %3 = linalg.map ins(%2 : tensor<6xf32>) outs(%row : tensor<6xf32>) (%new: f32, %old: f32) {
    %sum = arith.addf %new, %old : f32
    linalg.yield %sum : f32
  }
  %4 = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel"], note} outs(%3 : tensor<6xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    linalg.yield %old : f32
  } -> tensor<6xf32>
  %5 = linalg.broadcast ins(%4 : tensor<6xf32>) outs(%y : tensor<6x6xf32>) dimensions = [1]
  %6 = linalg.pack %5 inner_dims_pos = [0] inner_tiles = [3] into %tiles : tensor<6x6xf32> -> tensor<2x6x3xf32>
  return
}
