// A broken rule does not make a file old, and with its release named, a later rule does not apply.
// RUN: check --format short %s
// RUN: check --llvm 20 --format short %s
// RUN: check --llvm 12 %s
func.func @f(%m: memref<4xf32>) {
  %outside = memref.subview %m[3] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 3>>
  return
}
