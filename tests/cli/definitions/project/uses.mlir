// RUN: print --generic %s
// RUN: dialect show toy.dump
// RUN: dialect show toy.scal
func.func @f(%m: !toy.matrix<f32>, %x: f32) {
  %r = toy.scale down %m by %x : <f32>
  return
}
