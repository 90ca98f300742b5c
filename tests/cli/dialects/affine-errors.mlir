// RUN: check --format short --split-input-file %s

func.func @f(%m: memref<4xf32>) {
  affine.for %n = 0 to 4 {
    %0 = affine.load %m[symbol(%n)] : memref<4xf32>
  }
  return
}

// -----

func.func @f(%i: index, %x: f32, %m: memref<4xf32>) {
  scf.for %n = %i to %i step %i {
    affine.store %x, %m[%n] : memref<4xf32>
  }
  return
}

// -----

func.func @f() {
  affine.for %n = 0 to 4 {
    %0 = affine.apply affine_map<()[s] -> (s)>()[%n]
  }
  return
}

// -----

func.func @f(%i: index, %g: memref<4x6xf32>) {
  %0 = affine.load %g[%i] : memref<4x6xf32>
  return
}

// -----

func.func @f() {
  affine.for %n = 0 to affine_map<() -> (4, 8)>() {
  }
  return
}

// -----

func.func @f(%i: index) {
  %0 = affine.min affine_map<(d) -> (d, 4)>(%i, %i)
  return
}

// -----

func.func @f(%i: index) {
  affine.if affine_set<(d) : (d >= 0)>()[%i] {
  }
  return
}

// -----

func.func @f(%x: f32) {
  %0 = affine.parallel (%n) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f() {
  affine.parallel (%n) = (0, 0) to (4, 4) {
  }
  return
}

// -----

func.func @f(%x: f32) {
  affine.for %n = 0 to 4 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%i: index) {
  %0:4 = affine.delinearize_index %i into (2, 2) : index, index, index, index
  return
}

// -----

func.func @f(%i: index, %t: tensor<4xf32>) {
  affine.dma_wait %t[0], %i : tensor<4xf32>
  return
}

// -----

// One case for each further rule.
func.func @f(%n: index, %x: f32, %m: memref<8x8xf32>) {
  affine.for %i = 0 to %n step -2 iter_args(%sum = %x) -> f32 {
    %j = arith.addi %i, %i : index
    affine.load %m[%i, symbol(%n)] : memref<8x8xf32>
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%arg15: index, %arg16: f32, %arg17: memref<8x8xf32>) {
  %4 = "affine.for"(%arg15, %arg16) <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 1, 1>, step = 2 : index, upperBoundMap = affine_map<()[s0] -> (s0)>}> ({
    %5 = "arith.addi"(%arg18, %arg18) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
    %6 = "affine.load"(%arg17, %arg18, %arg15) <{map = affine_map<(d0)[s0] -> (d0, s0)>}> : (memref<8x8xf32>, index, index) -> f32
    "affine.yield"(%arg16) : (f32) -> ()
  }) : (index, f32) -> f32
  return
}

// -----

func.func @f() {
  affine.for %i = max affine_map<() -> ()>() to 4 {}
  return
}

// -----

func.func @f(%arg13: index, %arg14: f32) {
  %3 = "affine.if"(%arg13) <{condition = affine_set<(d0) : (d0 >= 0)>}> ({
    "affine.yield"(%arg14) : (f32) -> ()
  }, {
  }) : (index) -> f32
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  "affine.load"(%m) {map = 1} : (memref<8x8xf32>) -> f32
  return
}

// -----

func.func @f(%m: i1, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %m[0, 0], %m[1, 0], %tag[0], %n, %n : i1, i1, memref<1xi32>
  return
}

// -----

func.func @f(%n: index) {
  affine.min affine_map<(d) -> ()>(%n)
  return
}

// -----

func.func @f(%n: index) {
  affine.apply affine_map<(d)[s] -> (d, s)>(%n)[%n]
  return
}

// -----

func.func @f(%arg9: index) {
  %1:2 = "affine.delinearize_index"(%arg9, %arg9) <{static_basis = array<i64: 0, -9223372036854775808>}> : (index, index) -> (index, index)
  return
}

// -----

func.func @f(%n: index) {
  affine.parallel (%i) = (0) to (4) step (%n) {}
  return
}

// -----

func.func @f(%n: index) {
  affine.parallel () = (0) to (%n) step (2) reduce ("addf") -> f32 {}
  return
}

// -----

func.func @f() {
  "affine.parallel"() <{lowerBoundsGroups = dense<0> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> ()>, reductions = [], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>}> ({
  ^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f() {
  "affine.parallel"() <{lowerBoundsGroups = dense<2> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>, reductions = [], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>}> ({
  ^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  affine.parallel (%i) = (0) to (%n) step (2) reduce () -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%n: index) {
  affine.delinearize_index %n into (8, %n) {static_basis = array<i64: 1>} : index, index
  return
}
