// The errors before the gap stay. What follows it is not blamed, nor taken for another release.
// RUN: check %s
func.func @loop(%a: i32, %n: index) -> i32 {
  %0 = arith.addi %a, %b : i64
  scf.for %i = %n to %n step %n {
    %1 = arith.muli %a, %a {note = "}"} : i32
  // The loop should have ended.
  return %a : i32
}

func.func @next(%a: i32) -> i32 {
  return %a : i32
}
