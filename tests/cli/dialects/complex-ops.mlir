// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `complex-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%n: i64) {
  complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  complex.bitcast %n : i64 to complex<f32>
  return
}
