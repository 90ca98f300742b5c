// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `memref-errors.mlir`, and every op with a syntax of its own.

memref.global constant @table : memref<2xi8> = dense<[3, 5]> {alignment = 16}

func.func @f0(%n: index) {
  memref.alloc(%n)[%n] : memref<?xf32, affine_map<(d)[s] -> (d + s)>>
  return
}

func.func @f1(%row: memref<6xf32>, %n: index, %m: memref<4x6xf32>) {
  memref.realloc %row(%n) : memref<6xf32> to memref<?xf32>
  memref.get_global @table : memref<2xi8>
  memref.cast %m : memref<4x6xf32> to memref<?x6xf32>
  memref.memory_space_cast %m : memref<4x6xf32> to memref<4x6xf32, 1>
  memref.reinterpret_cast %m to offset: [2], sizes: [3], strides: [4] : memref<4x6xf32> to memref<3xf32, strided<[4], offset: 2>>
  return
}

func.func @f2(%bytes: memref<96xi8>, %n: index, %m: memref<4x6xf32>, %laid: memref<4x6xf32, strided<[6, 1], offset: 2>>, %row: memref<6xf32>, %tag: memref<1xi32>) {
  memref.view %bytes[%n][%n] : memref<96xi8> to memref<?xf32>
  memref.subview %m[1, 2] [3, 1] [1, 1] : memref<4x6xf32> to memref<3xf32, strided<[6], offset: 8>>
  memref.collapse_shape %laid [[0, 1]] : memref<4x6xf32, strided<[6, 1], offset: 2>> into memref<24xf32, strided<[1], offset: 2>>
  memref.expand_shape %row [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>
  memref.transpose %m (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  memref.reshape %m(%tag) : (memref<4x6xf32>, memref<1xi32>) -> memref<24xf32>
  return
}

func.func @f3(%x: f32, %row: memref<6xf32>, %n: index, %tag: memref<1xi32>) {
  memref.atomic_rmw addf %x, %row[%n] : (f32, memref<6xf32>) -> f32
  memref.generic_atomic_rmw %row[%n] : memref<6xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %x : f32
  }
  memref.dma_start %row[%n], %row[%n], %n, %tag[%n], %n, %n : memref<6xf32>, memref<6xf32>, memref<1xi32>
  memref.dma_wait %tag[%n], %n : memref<1xi32>
  memref.extract_strided_metadata %row : memref<6xf32> -> memref<f32>, index, index, index
  memref.prefetch %row[%n], read, locality<0>, data : memref<6xf32>
  return
}
