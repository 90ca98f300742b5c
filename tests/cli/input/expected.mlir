// RUN: check --format short %s
// RUN: check --format short --verify-diagnostics %s
func.func @f(%a: i32) {
  // expected-error @below {{on any line of the op}}
  %0 = arith.addi %a,
         %b : i32
  return
}
// -----
// expected-error @+1 {{only its dialect knows}}
my.op
// -----
// expected-error @+1 {{there is none}}
func.func private @f()
// -----
func.func @f(%a: f32) -> i32 {
  // expected-error @+1 {{the verifier stops here, and does not get to the `return`}}
  %0 = arith.addi %a, %a : f32
  return
}
func.func @g() -> i32 {
  return
}
