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

// -----

// One case for each further rule.
func.func @f(%m: memref<4x6xf32>, %tag: memref<1xi32>) {
  memref.reshape %m(%tag) : (memref<4x6xf32>, memref<1xi32>) -> memref<f32>
  return
}

// -----

func.func @f(%m: memref<4x6xf32>) {
  memref.subview %m[-2, 2] [3, 1] [1, 1] : memref<4x6xf32> to memref<3xf32, strided<[6], offset: 8>>
  return
}

// -----

memref.global @g : memref<?xi8>

// -----

memref.global constant @table : memref<?xi8> = dense<[3, 5]> {alignment = 16}
func.func @f() {
  memref.get_global @table : memref<2xi8>
  return
}

// -----

"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = 1}> : () -> ()

// -----

"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<3xi8>}> : () -> ()

// -----

func.func @f() {
  "memref.distinct_objects"() : () -> ()
  return
}

// -----

func.func @f(%bytes: memref<96xi8, affine_map<(d) -> (d mod 2)>>, %n: index) {
  memref.view %bytes[%n][%n] : memref<96xi8, affine_map<(d) -> (d mod 2)>> to memref<?xf32>
  return
}

// -----

func.func @f(%row: memref<6xf32>, %n: index, %tag: memref<1xi32>) {
  memref.dma_start %row[%n], %row[%n], %n, %tag[%n], %n : memref<6xf32>, memref<6xf32>, memref<1xi32>
  return
}

// -----

func.func @f(%row: memref<6xf32>, %n: index, %tag: memref<1xi32>) {
  memref.dma_start %row[%n], %row[%n], %n, %tag[], %n, %n : memref<6xf32>, memref<6xf32>, memref<1xi32>
  return
}

// -----

func.func @f(%row: memref<6xf32>, %n: index, %tag: memref<1xi32>) {
  memref.dma_start %row[%n], %row[%n], %n, %tag[%n] : memref<6xf32>, memref<6xf32>
  return
}

// -----

func.func @f(%row: memref<6xf32>, %n: index) {
  "memref.dma_start"(%row, %n) : (memref<6xf32>, index) -> ()
  return
}

// -----

func.func @f(%row: memref<6xf32>, %n: index, %m: memref<4x6xf32>) {
  "memref.dma_start"(%row, %n, %m, %n) : (memref<6xf32>, index, memref<4x6xf32>, index) -> ()
  return
}

// -----

func.func @f(%row: memref<6xf32>, %x: f32, %n: index, %tag: memref<1xi32>) {
  "memref.dma_start"(%row, %x, %row, %n, %n, %tag, %n) : (memref<6xf32>, f32, memref<6xf32>, index, index, memref<1xi32>, index) -> ()
  return
}

// -----

func.func @f(%m: memref<4x6xf32>) {
  memref.memory_space_cast %m : memref<4x6xf32> to memref<4x?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4x6xf32, affine_map<(i, j) -> (i mod 2, j)>>) {
  memref.subview %m[1, 2] [3, 1] [1, 1] : memref<4x6xf32, affine_map<(i, j) -> (i mod 2, j)>> to memref<3xf32, strided<[6], offset: 8>>
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  memref.cast %m : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @f(%m: memref<6xf32>) {
  memref.transpose %m (i, j) -> (j, i) : memref<6xf32> to memref<6x4xf32, strided<[1, 6]>>
  return
}

// -----

func.func @f(%m: memref<?x6xf32>) {
  memref.transpose %m (i, j) -> (j, i) : memref<?x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  return
}

// -----

func.func @f(%row: memref<6xf32>) {
  memref.collapse_shape %row [] : memref<6xf32> into memref<f32>
  return
}

// -----

func.func @f(%laid: memref<4x6xf32>) {
  memref.collapse_shape %laid [[0, 1]] : memref<4x6xf32> into memref<24xf32, strided<[1], offset: 2>>
  return
}

// -----

func.func @f(%row: memref<1x6xf32>) {
  memref.extract_strided_metadata %row : memref<1x6xf32> -> memref<f32>, index, index, index
  return
}

// -----

memref.global @g : memref<2xi8> = 1
