// RUN: print %s
// RUN: print --generic %s | print --llvm 22 -
// RUN: upgrade --check %s
// RUN: check --llvm 22 --format short %s
func.func @f(%p: !llvm.ptr, %t: tensor<2x3xf32>, %i: index) {
  %m = memref.alloc() alignment = 64 : memref<4xf32>
  %x = memref.load %m[%i] nontemporal(true) : memref<4xf32>
  %y = llvm.load %p <alignment = 4, nontemporal> : !llvm.ptr -> f32
  %z = llvm.fadd %x, %y fastmath<fast> : f32
  %u = tosa.reduce_max %t axis(1) nan_mode<IGNORE> : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return
}
