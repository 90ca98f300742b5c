// RUN: print %s | print --lang mlir -

wasmssa.import_global "limit" from "host" as @limit mutable : i32
wasmssa.global exported @zero i32 : {
  %zero = wasmssa.const 0 : i32
  wasmssa.return %zero : i32
}

wasmssa.func exported @choose(%flag: !wasmssa<local ref to i32>) {
  %kept = wasmssa.local of type i32
  %set = wasmssa.local_get %flag : ref to i32
  wasmssa.if %set : {
    %limit = wasmssa.global_get @limit : i32
    wasmssa.local_set %kept : ref to i32 to %limit : i32
    wasmssa.block_return
  } else {
    wasmssa.block_return
  } > ^done
^done:
  wasmssa.return
}
