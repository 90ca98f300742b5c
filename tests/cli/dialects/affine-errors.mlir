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
