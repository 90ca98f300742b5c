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

wasmssa.global @loop i32 : {
  %0 = wasmssa.global_get @loop : i32
  wasmssa.return %0 : i32
}
