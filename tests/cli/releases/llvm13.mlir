// RUN: upgrade --diff %s
// RUN: print --llvm 13 %s
!pair = type tuple<i32, i32>
func @largest(%values: memref<?xi32>, %unused: !pair) -> i32 {
  %c0 = constant 0 : index
  %size = memref.dim %values, %c0 : memref<?xi32>
  %first = memref.load %values[%c0] : memref<?xi32>
  %many = splat %first : vector<4xi32>
  %most = vector.reduction "max", %many : vector<4xi32> into i32
  %sums = vector.multi_reduction #vector.kind<add>, %many [0] : vector<4xi32> to i32
  %less = cmpi slt, %most, %sums : i32
  cond_br %less, ^done(%sums : i32), ^done(%most : i32)
^done(%result: i32):
  return %result : i32
}
func @filled(%x: f32, %t: tensor<4xf32>) -> tensor<6xf32> {
  %full = linalg.fill(%x, %t) : f32, tensor<4xf32> -> tensor<4xf32>
  %wide = linalg.pad_tensor %full low[1] high[1] {
  ^bb0(%i: index):
    linalg.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %wide : tensor<6xf32>
}
