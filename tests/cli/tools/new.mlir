func.func @f(%0: i32, %1: i32, %2: memref<i32>) -> i32 {
  %3 = toy.apply   affine_map<(d0) -> (d0)> %0 : i32
  %4 = toy.scale %3 by 3 : i32
  %5 = arith.subi %0, %0 : i32
  %6 = arith.extsi %0 : i32 to i128
  %7 = memref.load %2[] : memref<i32>
  memref.store %0, %2[] : memref<i32>
  return %5 : i32
}
