// One bad op stops no tool, and none draws a conclusion from it.
// RUN: diff %s whole.mlir
// RUN: stats %s
// RUN: find arith.addi %s
func.func @f(%x: i32 i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
func.func @g(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}
