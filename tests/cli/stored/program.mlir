// The other files here are as the first release read or wrote them. Never edit them: users have their like.
// RUN: print --strict %s
func.func @f(%m: !toy.matrix<f32, 4>, %x: f32) -> !toy.matrix<f32, 4> {
  %r = toy.scale down %m by %x : <f32, 4>
  %c = arith.constant dense<[1, 2]> : tensor<2xi8>
  cf.br ^exit(%r : !toy.matrix<f32, 4>)
^exit(%result: !toy.matrix<f32, 4>):
  return %result : !toy.matrix<f32, 4>
}
