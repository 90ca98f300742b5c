// RUN: print %s
// RUN: check --llvm 22 --format short %s
func.func @f(%t: tensor<2xf32>) {
  %m = bufferization.to_memref %t : memref<2xf32>
  return
}
