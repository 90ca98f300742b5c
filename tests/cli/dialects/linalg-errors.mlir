// RUN: check --format short --split-input-file %s

func.func @f(%a: memref<2x3xf32>, %b: memref<3x3xf32>) {
  linalg.matmul ins(%a, %a : memref<2x3xf32>, memref<2x3xf32>) outs(%b : memref<3x3xf32>)
  return
}

// -----

func.func @f(%r: memref<3xi32>) {
  linalg.exp ins(%r : memref<3xi32>) outs(%r : memref<3xi32>)
  return
}

// -----

func.func @f(%r: memref<3xi32>) {
  linalg.add ins(%r : memref<3xi32>) outs(%r : memref<3xi32>)
  return
}

// -----

func.func @f(%b: memref<3x3xf32>) {
  linalg.transpose ins(%b : memref<3x3xf32>) outs(%b : memref<3x3xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f() {
  linalg.transpose permutation = [0]
  return
}

// -----

func.func @f(%a: memref<2x3xf32>) {
  linalg.reduce { arith.addf } ins(%a, %a : memref<2x3xf32>, memref<2x3xf32>) outs(%a : memref<2x3xf32>) dimensions = []
  return
}

// -----

func.func @f(%r: memref<3xi32>) {
  linalg.map ins(%r : memref<3xi32>) outs(%r : memref<3xi32>) (%x: i32) { linalg.yield %x : i32 }
  return
}

// -----

func.func @f(%r: memref<3xi32>, %t: tensor<7xf32>) {
  linalg.copy ins(%t : tensor<7xf32>) outs(%r : memref<3xi32>)
  return
}

// -----

func.func @f() {
  %0 = linalg.index 0 : index
  return
}

// -----

func.func @f(%t: tensor<7xf32>, %p: tensor<2x4xf32>) {
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<7xf32> -> tensor<2x4xf32>
  return
}
