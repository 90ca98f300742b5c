// RUN: check --format short --split-input-file %s

func.func @f(%k: i32) {
  %0 = wasmssa.extend 32 low bits from %k : i32
  return
}

// -----

func.func @f(%k: i32) {
  %0 = wasmssa.reinterpret %k : i32 as f64
  return
}

// -----

func.func @f() {
  %0 = wasmssa.global_get @f : i32
  return
}
