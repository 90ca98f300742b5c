// Five independent mistakes give five errors, and no more.
// RUN: check %s
func.func @f(%width: i32, %scale: f32) -> i32 {
  %sum = arith.adid %width, %width : i32
  %twice = arith.muli %sum, %widht : i32
  %half = arith.mulf %scale %scale : f32
  %table = arith.constant dense<[1, 2]> : tensr<2xi32>
  %twice = arith.subi %twice, %sum : i32
  return %twice : i32
}
