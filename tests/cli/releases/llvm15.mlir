// RUN: upgrade --diff %s
// RUN: upgrade --to 24 --diff %s
// RUN: print %s | check --llvm 22 -
#rows = #sparse_tensor.encoding<{dimLevelType = ["dense", "compressed-nu"], pointerBitWidth = 32}>
func.func @shapes(%n: index, %flat: tensor<?xf32>, %sparse: tensor<4x4xf32, #rows>) -> tensor<?x4xf32> {
  %empty = linalg.init_tensor [%n, 4] : tensor<?x4xf32>  // No contents.
  %rows = tensor.expand_shape %flat [[0, 1]]
      : tensor<?xf32> into tensor<?x4xf32> loc("model.py":3:1)
  %sum = linalg.elemwise_binary ins(%rows, %rows : tensor<?x4xf32>, tensor<?x4xf32>)
                                outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %one = arith.constant 1.0 : f64
  %ones = linalg.fill ins(%one : f64) outs(%sum : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %ones : tensor<?x4xf32>
}
func.func @generic(%m: memref<8xf32>, %n: index, %x: f32) {
  %view = "memref.subview"(%m, %n) {operand_segment_sizes = dense<[1, 0, 1, 0]> : vector<4xi32>, static_offsets = [0], static_sizes = [-1], static_strides = [1]} : (memref<8xf32>, index) -> memref<?xf32>
  // The kinds had other numbers: this is `maxf`.
  %old = "memref.atomic_rmw"(%x, %m, %n) {kind = 3 : i64} : (f32, memref<8xf32>, index) -> f32
  %new = memref.alloc() {alignment = 16} : memref<4xf32, offset: 0, strides: [1]>
  return
}
