// RUN: check --format short %s
// RUN: find func.func %s
// RUN: print %s
// RUN: slice %s --line 18
// RUN: stats %s
// RUN: graph %s --part 9
// -----
module {
  // -----
  func.func private @f()
}
// -----
// expected-error @+1 {{undeclared}}
%0 = arith.addi %a, %a : i32
// -----
func.func private @f()
func.func @g() -> i32 {
  %0 = arith.constant 1 : i32
  return %0 : i32
}
// RUN: graph %s --function g
// RUN: reduce %s --test 'grep -q arith[.]constant'
