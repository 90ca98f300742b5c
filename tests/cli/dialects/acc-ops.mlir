// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `acc-errors.mlir`, and every op with a syntax of its own.

acc.firstprivate.recipe @copy : memref<4xf32> init {
^bb0(%a: memref<4xf32>):
  acc.yield %a : memref<4xf32>
} copy {
^bb0(%a: memref<4xf32>, %b: memref<4xf32>):
  acc.terminator
}
acc.reduction.recipe @sum : memref<4xf32> reduction_operator <add> init {
^bb0(%a: memref<4xf32>):
  acc.yield %a : memref<4xf32>
} combiner {
^bb0(%a: memref<4xf32>, %b: memref<4xf32>):
  acc.yield %a : memref<4xf32>
}

func.func @f0(%m: memref<4xf32>) {
  acc.attach varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.cache varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.declare_device_resident varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.declare_link varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.deviceptr varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.firstprivate_map varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.getdeviceptr varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.nocreate varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.present varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.update_device varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.use_device varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.copyin varPtr(%m : memref<4xf32>) -> memref<4xf32> {dataClause = #acc<data_clause acc_copy>, modifiers = #acc<data_clause_modifier readonly>}
  return
}

func.func @f1(%p: !llvm.ptr, %m: memref<4xf32>, %n: index, %i: i32) {
  acc.create varPtr(%p : !llvm.ptr) varType(i8) -> !llvm.ptr
  acc.firstprivate varPtr(%m : memref<4xf32>) recipe(@copy) -> memref<4xf32>
  acc.reduction varPtr(%m : memref<4xf32>) recipe(@sum) -> memref<4xf32>
  acc.delete accPtr(%m : memref<4xf32>)
  acc.detach accPtr(%m : memref<4xf32>)
  acc.update_host accPtr(%m : memref<4xf32>) to varPtr(%m : memref<4xf32>)
  acc.bounds extent(%n : index)
  %d = acc.present varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.data async(%i : i32) dataOperands(%d : memref<4xf32>) {
    acc.terminator
  }
  return
}

func.func @f2(%m: memref<4xf32>, %i: i32, %n: index) {
  %d = acc.getdeviceptr varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.exit_data async(%i : i32) wait_devnum(%i : i32) wait(%i : i32) dataOperands(%d : memref<4xf32>)
  acc.update dataOperands(%d : memref<4xf32>)
  acc.kernels num_gangs({%i : i32, %i : i32, %i : i32}) num_workers(%i : i32) {
    acc.terminator
  }
  acc.serial async(%i : i32) wait({%i : i32}) {
    acc.yield
  }
  acc.kernel_environment async {}
  acc.wait(%i : i32) async(%i : i32)
  acc.set device_num(%i : i32)
  acc.loop gang({num=%i : i32}) worker control(%k : i32) = (%i : i32) to (%i : i32) step (%i : i32) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], collapse = [1], collapseDeviceType = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
  acc.loop {
    scf.for %a = %n to %n step %n {
      scf.for %b = %n to %n step %n {}
    }
    acc.yield
  } attributes {seq = [#acc.device_type<none>], collapse = [2], collapseDeviceType = [#acc.device_type<none>]}
  return
}

acc.routine @r func(@g0) worker([#acc.device_type<host>]) vector([#acc.device_type<nvidia>])
