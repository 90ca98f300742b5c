// A line that repeats an earlier one is still checked, and may still end elsewhere.
// RUN: check --format short %s
func.func @f(%a: i32, %b: i64) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %0, %a : i32
  %2 = arith.addi %1, %b : i32
  %3:2 = arith.addi %1, %a : i32
  %4 = arith.addi %1, %a : i32
  cf.br ^next
^next:
  return
    %4 : i32
}
