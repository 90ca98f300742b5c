// RUN: print %s | print --lang mlir -

memref.global "private" constant @table : memref<2xi8> = dense<[3, 5]> {alignment = 16}
memref.global @scratch : memref<4xf32> = uninitialized

func.func @views(%n: index) {
  %m = memref.alloc(%n) : memref<?x6xf32>
  %column = memref.subview %m[1, 2] [3, 1] [2, 1] : memref<?x6xf32> to memref<3xf32, strided<[12], offset: 8>>
  %split = memref.expand_shape %column [[0, 1]] output_shape [3, 1]
    : memref<3xf32, strided<[12], offset: 8>> into memref<3x1xf32, strided<[12, 12], offset: 8>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x6xf32> into memref<?xf32>
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<?x6xf32> to memref<6x?xf32, affine_map<(a, b) -> (a + b * 6)>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %flat : memref<?xf32> -> memref<f32>, index, index, index
  %table = memref.get_global @table : memref<2xi8>
  return
}

func.func @accesses(%m: memref<4xf32>, %tag: memref<i32>, %i: index) {
  %old = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^update(%current: f32):
    memref.atomic_yield %current : f32
  }
  memref.alloca_scope {
    %local = memref.alloca() : memref<4xf32>
    memref.dma_start %m[%i], %local[%i], %i, %tag[], %i, %i : memref<4xf32>, memref<4xf32>, memref<i32>
    memref.prefetch %m[%i], read, locality<0>, instr : memref<4xf32>
  }
  return
}
