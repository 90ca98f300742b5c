// RUN: print %s | print --lang mlir -

func.func @parts(%bits: i64) -> f32 attributes {unit = #complex.number<:f16 0.0, 1.0>} {
  %i = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  %z = complex.bitcast %bits : i64 to complex<f32>
  %turned = complex.mul %z, %i fastmath<fast> : complex<f32>
  %length = complex.abs %turned : complex<f32>
  return %length : f32
}
