// RUN: print %s | print --lang mlir -

func.func @loops(%m: memref<?x8xf32>, %n: index, %x: f32) {
  affine.for %i = max affine_map<()[s] -> (s - 4, 0)>()[%n] to %n step 2 {
    %height = memref.dim %m, %n : memref<?x8xf32>
    %half = affine.apply affine_map<(d)[s] -> (d floordiv 2 + s)>(%i)[%height]
    %v = affine.load %m[%half, symbol(%n) mod 8] : memref<?x8xf32>
    affine.if affine_set<(d) : (d - 1 >= 0)>(%i) {
      affine.store %v, %m[%i - 1, 0] : memref<?x8xf32>
    }
    affine.prefetch %m[%i + 1, 0], write, locality<2>, data : memref<?x8xf32>
  }
  %sum = affine.parallel (%i, %j) = (0, max(%n, 1)) to (min(%n, symbol(%n)), 8) step (1, 4) reduce ("addf") -> f32 {
    %lanes = affine.vector_load %m[%i, %j] : memref<?x8xf32>, vector<4xf32>
    affine.yield %x : f32
  }
  %digits:3 = affine.delinearize_index %n into (4, %n) : index, index, index
  %number = affine.linearize_index disjoint [%digits#1, %digits#2] by (4, %n) : index
  return
}

func.func @copy(%far: memref<64xf32>, %near: memref<8xf32, 1>, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %far[%n * 8], %near[0], %tag[0], %n : memref<64xf32>, memref<8xf32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
