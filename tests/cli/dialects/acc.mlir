// RUN: print %s

acc.routine @gangs func(@offload) bind("on_host" [#acc.device_type<host>], @offload) gang(dim: 2 : i64)
acc.private.recipe @own : memref<4xf32> init {
^bb0(%a: memref<4xf32>):
  acc.yield %a : memref<4xf32>
}

func.func @offload(%m: memref<4xf32>, %p: !llvm.ptr, %i: i32) {
  %in = acc.copyin varPtr(%m : memref<4xf32>) async(%i : i32) -> memref<4xf32>
  %new = acc.create varPtr(%p : !llvm.ptr) varType(i8) -> !llvm.ptr
  acc.enter_data async wait(%i : i32) dataOperands(%new : !llvm.ptr)
  acc.parallel combined(loop) dataOperands(%in : memref<4xf32>) num_gangs({%i : i32, %i : i32} [#acc.device_type<radeon>]) wait({devnum: %i : i32, %i : i32}) {
    %mine = acc.private varPtr(%m : memref<4xf32>) recipe(@own) -> memref<4xf32>
    acc.loop combined(parallel) gang({static=%i : i32}) vector private(%mine : memref<4xf32>) control(%k : i32) = (%i : i32) to (%i : i32) step (%i : i32) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%in : memref<4xf32>) to varPtr(%m : memref<4xf32>)
  return
}
