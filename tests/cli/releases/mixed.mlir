// No release has both.
// RUN: check --format short %s
func.func @f(%x: f32) {
  %y = arith.maxf %x, %x : f32
  %m = memref.alloc() alignment = 64 : memref<4xf32>
  return
}
