// RUN: check --llvm 17 --format short %s
// RUN: upgrade --llvm 17 --check %s
// RUN: check --format short %s
func.func @f(%t: tensor<2x3xf32>, %order: tensor<2xi32>, %m: memref<4xf32>, %v: vector<3x2xf32>, %i: index) {
  %turned = "tosa.transpose"(%t, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %same = vector.reshape %v, [%i], [%i], [2] : vector<3x2xf32> to vector<3x2xf32>
  %outside = memref.subview %m[3] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 3>>
  %called = emitc.call "f"(%i) : (index) -> index
  return
}
