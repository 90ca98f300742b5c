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

// -----

// One case for each further rule.
func.func @f(%x: f32, %b: memref<6xf32>) {
  linalg.fill {linalg.note} ins(%x : f32) outs(%b : memref<6xf32>)
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %back2: tensor<6xf32>) {
  linalg.softmax dimension(1) ins(%t : tensor<4x6xf32>) outs(%back2 : tensor<6xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %back2: tensor<4x6xf32>) {
  linalg.softmax dimension(3) ins(%t : tensor<4x6xf32>) outs(%back2 : tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%tiles: tensor<2x6x2xf32>, %t: tensor<6xf32>) {
  linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x6x2xf32> -> tensor<6xf32>
  return
}

// -----

func.func @f(%tiles: tensor<2x6x2xf32>, %t: tensor<4x6xf32>) {
  linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [0] into %t : tensor<2x6x2xf32> -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%tiles: tensor<2x6x2xf32>, %t: tensor<4x6xf32>) {
  linalg.unpack %tiles inner_dims_pos = [3] inner_tiles = [2] into %t : tensor<2x6x2xf32> -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %tiles: tensor<2x6x2xf32>) {
  linalg.pack %t outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<4x6xf32> -> tensor<2x6x2xf32>
  return
}

// -----

func.func @f(%tiles: tensor<2x6x?xf32>, %t: tensor<4x6xf32>) {
  linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x6x?xf32> -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%t: tensor<3x6xf32>, %n: index, %loose: tensor<2x6x?xf32>) {
  linalg.pack %t inner_dims_pos = [0] inner_tiles = [%n] into %loose : tensor<3x6xf32> -> tensor<2x6x?xf32>
  return
}

// -----

func.func @f(%filter: tensor<2x?x3x5xf32>, %turned: tensor<6x6x5x2xf32>) {
  linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<2x?x3x5xf32>) outs(%turned : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}

// -----

func.func @f(%parts: tensor<3x6x1x1x1x5xf32>, %out: tensor<1x4x4x5xf32>) {
  linalg.winograd_output_transform fmr(F_4_3) ins(%parts : tensor<3x6x1x1x1x5xf32>) outs(%out : tensor<1x4x4x5xf32>) -> tensor<1x4x4x5xf32>
  return
}

// -----

func.func @f(%arg21: f32, %arg22: memref<6xf32>) {
  "linalg.fill"(%arg22) <{operandSegmentSizes = array<i32: 0, 1>}> ({
  ^bb0(%arg23: f32, %arg24: f32):
    "linalg.yield"(%arg23) : (f32) -> ()
  }) : (memref<6xf32>) -> ()
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %four: tensor<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%row : tensor<6xf32>) outs(%four : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.index 7 : index
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %t: memref<6xf32>) {
  linalg.broadcast ins(%row : tensor<6xf32>) outs(%t : memref<6xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %t: tensor<4xf32>) {
  linalg.broadcast ins(%row : tensor<6xf32>) outs(%t : tensor<4xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%tiles: tensor<2x6x2xf32>, %row: tensor<6xf32>) {
  linalg.reduce { arith.addf } ins(%tiles : tensor<2x6x2xf32>) outs(%row : tensor<6xf32>) dimensions = [3, 2]
  return
}

// -----

func.func @f(%arg51: tensor<4x6xf32>, %arg52: tensor<6x2xf32>, %arg53: tensor<4x2xf32>) {
  %21 = "linalg.matmul"(%arg51, %arg53) <{indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%arg54: f32, %arg55: f32, %arg56: f32):
    %22 = "arith.mulf"(%arg54, %arg55) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    %23 = "arith.addf"(%arg56, %22) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    "linalg.yield"(%23) : (f32) -> ()
  }) : (tensor<4x6xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %u: tensor<6x2xf32>, %o: tensor<4x2xf32>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%t, %u : tensor<4x6xf32>, tensor<6x2xf32>) outs(%o : tensor<4x2xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %u: tensor<6x2xf32>, %o: tensor<4x2xi16>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%t, %u : tensor<4x6xf32>, tensor<6x2xf32>) outs(%o : tensor<4x2xi16>) -> tensor<4x2xi16>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %u: tensor<6x2xf32>, %o: tensor<4x2xf32>) {
  linalg.matmul indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%t, %u : tensor<4x6xf32>, tensor<6x2xf32>) outs(%o : tensor<4x2xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %u: tensor<6x2xf32>, %o: tensor<4x2xf32>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, k)>] ins(%t, %u : tensor<4x6xf32>, tensor<6x2xf32>) outs(%o : tensor<4x2xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %u: tensor<6x2xf32>, %o: tensor<4x2xf32>) {
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%t, %u : tensor<4x6xf32>, tensor<6x2xf32>) outs(%o : tensor<4x2xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>) {
  linalg.contract indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>] ins(%row, %row : tensor<6xf32>, tensor<6xf32>) outs(%row : tensor<6xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %short: tensor<3xf32>, %four: tensor<4xf32>) {
  linalg.conv_1d {linalg.memoized_indexing_maps = [affine_map<(w, k) -> (w mod 2)>, affine_map<(w, k) -> (k)>, affine_map<(w, k) -> (w)>]} ins(%row, %short : tensor<6xf32>, tensor<3xf32>) outs(%four : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %short: tensor<3xf32>, %four: tensor<4xf32>) {
  linalg.conv_1d {linalg.memoized_indexing_maps = [affine_map<(w, k) -> (w + k)>, affine_map<(w, k) -> (k + 1)>, affine_map<(w, k) -> (w)>]} ins(%row, %short : tensor<6xf32>, tensor<3xf32>) outs(%four : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %four: vector<4xf32>, %x: f32) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%row : tensor<6xf32>) outs(%four : vector<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.index 0 : index
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %four: tensor<4xf32>, %x: f32) {
  linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i + s)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%row : tensor<6xf32>) outs(%four : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.index 0 : index
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %four: tensor<4xf32>, %x: f32) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = []} ins(%row : tensor<6xf32>) outs(%four : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.index 0 : index
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %short: i64, %four: tensor<4xf32>) {
  linalg.conv_1d ins(%row, %short : tensor<6xf32>, i64) outs(%four : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>, %four: tensor<4xf32>, %x: f32) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i + 0 * i + 1)>], iterator_types = ["parallel"]} ins(%row : tensor<6xf32>) outs(%four : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.index 0 : index
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4x6xf32>, %u: tensor<6x0xf32>, %o: tensor<4x2xf32>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%t, %u : tensor<4x6xf32>, tensor<6x0xf32>) outs(%o : tensor<4x2xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%arg51: tensor<4x6xf32>, %arg52: tensor<6x2xf32>, %arg53: tensor<4x2xf32>) {
  %21 = "linalg.matmul"(%arg51, %arg52, %arg53) <{indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], operandSegmentSizes = array<i32: 2, 1>}> ({
  }) : (tensor<4x6xf32>, tensor<6x2xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @f(%row: tensor<6xf32>) {
  linalg.elementwise kind = 1 ins(%row : tensor<6xf32>) outs(%row : tensor<6xf32>) -> tensor<6xf32>
  return
}
