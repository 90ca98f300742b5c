// RUN: check --format short --split-input-file %s

func.func @f() {
  %0 = complex.constant [1.0 : f32] : complex<f32>
  return
}

// -----

func.func @f() {
  %0 = complex.constant [1.0, 2.0] : complex<f32>
  return
}

// -----

func.func @f(%k: i32) {
  %0 = complex.bitcast %k : i32 to complex<f32>
  return
}

// -----

func.func @f(%k: i32) {
  %0 = complex.bitcast %k : i32 to f32
  return
}
