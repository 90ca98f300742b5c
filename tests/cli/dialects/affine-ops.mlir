// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `affine-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%n: index, %v: vector<4xf32>, %m: memref<8x8xf32>, %x: f32) {
  affine.max affine_map<(d)[s] -> (d, s)>(%n)[%n]
  affine.min affine_map<(d) -> (d, 4)>(%n)
  affine.apply affine_map<(d) -> (d + 1)>(%n)
  affine.vector_store %v, %m[%n, 0] : memref<8x8xf32>, vector<4xf32>
  affine.for %i = 0 to %n step 2 iter_args(%sum = %x) -> f32 {
    %j = arith.addi %i, %i : index
    affine.load %m[%i, symbol(%n)] : memref<8x8xf32>
    affine.yield %x : f32
  }
  affine.if affine_set<(d) : (d >= 0)>(%n) -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %x : f32
  }
  affine.parallel (%i) = (0) to (%n) step (2) reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  return
}

func.func @f1(%n: index) {
  affine.delinearize_index %n into (4, %n) : index, index
  return
}

func.func @f2(%n: index, %m: memref<8x8xf32>, %tag: memref<1xi32>) {
  affine.linearize_index [%n, %n] by (4, 8) : index
  affine.prefetch %m[%n, 0], read, locality<1>, data : memref<8x8xf32>
  affine.dma_start %m[0, 0], %m[1, 0], %tag[0], %n, %n, %n : memref<8x8xf32>, memref<8x8xf32>, memref<1xi32>
  affine.dma_start %m[0, 0], %m[1, 0], %tag[0], %n, : memref<8x8xf32>, memref<8x8xf32>, memref<1xi32>
  return
}
