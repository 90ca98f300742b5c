module {
  func.func @maximum(%arg0: f32, %arg1: f32) -> f32 {
    %0 = arith.cmpf ugt, %arg0, %arg1 : f32
    %1 = arith.select %0, %arg0, %arg1 : f32
    %2 = arith.cmpf uno, %arg1, %arg1 : f32
    %3 = arith.select %2, %arg1, %1 : f32
    return %3 : f32
  }
  func.func @ceiling(%arg0: i4, %arg1: i4) -> i4 {
    %c0_i4 = arith.constant 0 : i4
    %0 = arith.cmpi eq, %arg0, %c0_i4 : i4
    %c1_i4 = arith.constant 1 : i4
    %1 = arith.subi %arg0, %c1_i4 : i4
    %2 = arith.divui %1, %arg1 : i4
    %3 = arith.addi %2, %c1_i4 : i4
    %4 = arith.select %0, %c0_i4, %3 : i4
    return %4 : i4
  }
  func.func @store(%arg0: memref<i4>, %arg1: i4) {
    memref.store %arg1, %arg0[] : memref<i4>
    return
  }
}
