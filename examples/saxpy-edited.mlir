// saxpy.mlir with other names, one more op, and a faster addition.
func.func @saxpy(%arg0: f32, %arg1: memref<?xf32>, %arg2: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %dim = memref.dim %arg1, %c0 : memref<?xf32>
  scf.for %arg3 = %c0 to %dim step %c1 {
    %0 = memref.load %arg1[%arg3] : memref<?xf32>
    %1 = memref.load %arg2[%arg3] : memref<?xf32>
    %2 = "arith.mulf"(%arg0, %0) : (f32, f32) -> f32
    %3 = arith.negf %2 : f32
    %4 = arith.addf %3, %1 fastmath<fast> : f32
    memref.store %4, %arg2[%arg3] : memref<?xf32>
  }
  return
}
