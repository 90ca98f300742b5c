// RUN: check --split-input-file --format short %s
func.func @f(%m: !toy.matrix<f32>, %x: f32, %i: i32) {
  %0 = "toy.scale"(%m) : (!toy.matrix<f32>) -> !toy.matrix<f32>
  %1 = "toy.scale"(%m, %i) : (!toy.matrix<f32>, i32) -> !toy.matrix<f32>
  %2 = "toy.scale"(%m, %x) : (!toy.matrix<f32>, f32) -> f32
  %3 = toy.sacle %m by %x : <f32>
  %4 = arith.cmpi equal, %i, %i : i32
  return
}
func.func private @g(!toy.matrix<i32>)
// -----
func.return
