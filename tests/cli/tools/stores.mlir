func.func @f(%x: f32, %n: index) -> f32 {
  %i = arith.constant 0 : index
  %m = memref.alloc() : memref<4xf32>
  %other = memref.alloc() : memref<4xf32>
  %view = memref.cast %m : memref<4xf32> to memref<?xf32>
  affine.for %j = 0 to 4 {
    affine.store %x, %view[%j] : memref<?xf32>
  }
  memref.store %x, %other[%i] : memref<4xf32>
  %v = memref.load %m[%i] : memref<4xf32>
  affine.for %j = 0 to %n {
    %old = memref.load %other[%i] : memref<4xf32>
    %new = arith.addf %old, %x : f32
    memref.store %new, %other[%i] : memref<4xf32>
  }
  memref.store %v, %m[%i] : memref<4xf32>
  return %v : f32
}
// RUN: slice %s --name %v
// RUN: slice %s --name v --depth 0
// RUN: slice %s --name new
// RUN: slice %s --name missing
