// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `wasmssa-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%n: i32) {
  wasmssa.extend 8 : i64 low bits from %n : i32
  wasmssa.reinterpret %n : i32 as f32
  return
}

wasmssa.func @g0(%a: !wasmssa<local ref to i32>) {
  %n = wasmssa.local_get %a : ref to i32
  wasmssa.block : {
    wasmssa.branch_if %n to level 0 else ^on
  ^on:
    wasmssa.block_return
  } > ^done
^done:
  wasmssa.return
}
