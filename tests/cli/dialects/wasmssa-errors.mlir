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

// -----

// One case for each further rule.
wasmssa.func @f(%a: !wasmssa<local ref to i32>) {
  %n = wasmssa.local_get %a : ref to i32
  wasmssa.block : {
    wasmssa.branch_if %n to level 1 else ^on
  ^on:
    wasmssa.block_return
  } > ^done
^done:
  wasmssa.return
}

// -----

wasmssa.global @g i32 : {
  %n = wasmssa.const 0 : i32
  %sum = wasmssa.add %n %n : i32
  wasmssa.return %sum : i32
}
