// RUN: check --format short --split-input-file %s

func.func @f() {
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  %0 = memref.alloc() : memref<4xf32, strided<[?]>>
  return
}

// -----

%0 = memref.alloca() : memref<f32>

// -----

func.func @f(%i: index, %g: memref<4x6xf32>) {
  %0 = memref.load %g[%i] : memref<4x6xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @f(%g: memref<4x6xf32>) {
  %0 = memref.subview %g[1, 1] [2, 1] [1, 1] : memref<4x6xf32> to memref<2xf32, strided<[1], offset: 7>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = memref.subview %m[2] [2] [2] : memref<4xf32> to memref<2xf32, strided<[2], offset: 2>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%g: memref<4x6xf32>) {
  %0 = memref.transpose %g (r, c) -> (c, r) : memref<4x6xf32> to memref<6x4xf32>
  return
}

// -----

func.func @f() {
  %0 = memref.alloc() : memref<2x2xf32, strided<[4, 1]>>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<2x2xf32, strided<[4, 1]>> into memref<4xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 3] : memref<4xf32> into memref<2x2xf32>
  return
}

// -----

func.func @f(%i: index, %y: memref<64xi8>) {
  %0 = memref.view %y[%i][] : memref<64xi8> to memref<4xf32, 1>
  return
}

// -----

func.func @f(%i: index, %x: f32, %m: memref<4xf32>) {
  %0 = memref.atomic_rmw addi %x, %m[%i] : (f32, memref<4xf32>) -> f32
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  %0 = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^update(%old: f32):
    memref.store %old, %m[%i] : memref<4xf32>
    memref.atomic_yield %old : f32
  }
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>, %g: memref<4x6xf32>) {
  memref.dma_start %g[%i], %m[%i], %i, %m[%i] : memref<4x6xf32>, memref<4xf32>, memref<4xf32>
  return
}

// -----

memref.global @table : memref<2xi8>
%0 = memref.get_global @table : memref<3xi8>
