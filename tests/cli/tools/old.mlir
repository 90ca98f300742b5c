// RUN: diff %s new.mlir
// RUN: print --debuginfo %s | diff %s - --format json
// RUN: diff %s old.hlo
#map = affine_map<(d0) -> (d0)>
func.func @f(%a: i32, %b: i32, %m: memref<i32>) -> i32 {
  %same = toy.apply #map %a : i32 loc("here")
  %other = toy.scale %same by 2 : i32
  %rewired = arith.subi %a, %b : i32
  %wide = arith.extsi %a : i32 to i64
  memref.store %a, %m[] : memref<i32>
  %loaded = memref.load %m[] : memref<i32>
  return %rewired : i32
}
func.func private @gone(i1)
