// RUN: check --split-input-file --format short %s

func.func @f(%m: memref<f32>) {
  acc.enter_data dataOperands(%m : memref<f32>)
  return
}

// -----

func.func @f(%i: i32) {
  acc.wait wait_devnum(%i : i32)
  return
}

// -----

func.func @f() {
  acc.serial {
    acc.init
    acc.yield
  }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  %0 = acc.present varPtr(%m : memref<f32>) -> memref<f32> {dataClause = #acc<data_clause acc_copyin>}
  return
}

// -----

func.func @f(%i: i32) {
  acc.loop worker control(%k : i32) = (%i : i32) to (%i : i32) step (%i : i32) {
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

// -----

acc.routine @r func(@f) worker seq

// -----

acc.private.recipe @r : memref<i8> init {
^bb0(%a: i8):
  acc.yield
}

// -----

// One case for each further rule.
func.func @f() {
  acc.exit_data async {}
  return
}

// -----

func.func @f() {
  acc.data {
    acc.terminator
  }
  return
}

// -----

func.func @f(%arg5: i32) {
  "acc.set"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> ()
  return
}

// -----

func.func @f(%i: i32) {
  acc.serial async(%i : i32) wait({%i : i32}) {
    acc.yield
  } attributes {asyncOperandsDeviceType = []}
  return
}

// -----

func.func @f(%arg8: i32) {
  "acc.kernels"(%arg8, %arg8, %arg8) <{numGangsDeviceType = [#acc.device_type<none>], numGangsSegments = array<i32: 3>, numWorkersDeviceType = [#acc.device_type<none>], operandSegmentSizes = array<i32: 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0>}> ({
    "acc.terminator"() : () -> ()
  }) : (i32, i32, i32) -> ()
  return
}

// -----

func.func @f(%arg7: i32) {
  "acc.serial"(%arg7, %arg7) <{asyncOperandsDeviceType = [#acc.device_type<none>], hasWaitDevnum = [false], operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>, waitOnly = [], waitOperandsDeviceType = [], waitOperandsSegments = array<i32: 1>}> ({
    "acc.yield"() : () -> ()
  }) : (i32, i32) -> ()
  return
}

// -----

func.func @f(%i: i32) {
  acc.kernels num_gangs({%i : i32, %i : i32, %i : i32, %i : i32}) num_workers(%i : i32) {
    acc.terminator
  }
  return
}

// -----

func.func @f(%i: i32) {
  acc.serial async(%i : i32) {
    acc.yield
  } attributes {asyncOnly = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%arg6: i32) {
  "acc.wait"(%arg6, %arg6) <{async, operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (i32, i32) -> ()
  return
}

// -----

func.func @f(%arg9: memref<4xf32>, %arg10: i32) {
  %0 = "acc.getdeviceptr"(%arg9) <{dataClause = #acc<data_clause acc_getdeviceptr>, implicit = false, modifiers = #acc<data_clause_modifier none>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = true, varType = f32}> : (memref<4xf32>) -> memref<4xf32>
  "acc.exit_data"(%arg10, %arg10, %arg10, %0) <{wait, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1>}> : (i32, i32, i32, memref<4xf32>) -> ()
  "acc.update"(%0) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>}> : (memref<4xf32>) -> ()
  return
}

// -----

func.func @f() {
  acc.serial {
    acc.init
    acc.yield
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  acc.reduction varPtr(%m : memref<?xf32>) -> memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  acc.bounds varPtr(%m : memref<4xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%arg36: memref<4xf32>) {
  %16 = "acc.cache"(%arg36) <{dataClause = #acc<data_clause acc_cache>, implicit = false, modifiers = #acc<data_clause_modifier zero>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = true, varType = f32}> : (memref<4xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  acc.copyin varPtr(%m : memref<4xf32>) -> memref<?xf32>
  return
}

// -----

func.func @f(%i: i32) {
  acc.loop gang({num=%i : i32}) worker control(%k : i32) = (%i : i32) to () step (%i : i32) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], collapse = [1], collapseDeviceType = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
  return
}

// -----

func.func @f(%arg3: i32) {
  "acc.loop"(%arg3, %arg3, %arg3) <{collapse = [1], collapseDeviceType = [#acc.device_type<none>], gang = [], gangOperandsArgType = [#acc.gang_arg_type<Num>], gangOperandsDeviceType = [#acc.device_type<none>], gangOperandsSegments = array<i32: 1>, inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0>, worker = [#acc.device_type<none>]}> ({
  ^bb0(%arg4: i32):
    "acc.yield"() : () -> ()
  }) : (i32, i32, i32) -> ()
  return
}

// -----

func.func @f(%i: i32) {
  acc.loop gang({num=%i : i32}) worker control(%k : i32) = (%i : i32) to (%i : i32) step (%i : i32) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], collapse = [1], collapseDeviceType = [#acc.device_type<none>], inclusiveUpperbound = array<i1>}
  return
}

// -----

func.func @f(%n: index) {
  acc.loop {
    scf.for %a = %n to %n step %n {
      scf.for %b = %n to %n step %n {}
    }
    acc.yield
  } attributes {seq = [#acc.device_type<none>], collapse = [2], collapseDeviceType = []}
  return
}

// -----

func.func @f(%i: i32) {
  acc.loop worker([#acc.device_type<host>, #acc.device_type<host>]) control(%k : i32) = (%i : i32) to (%i : i32) step (%i : i32) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], collapse = [1], collapseDeviceType = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
  return
}

// -----

func.func @f(%n: index) {
  acc.loop {
    scf.for %a = %n to %n step %n {
      scf.for %b = %n to %n step %n {}
    }
    acc.yield
  } attributes {seq = [#acc.device_type<none>, #acc.device_type<none>], collapse = [2], collapseDeviceType = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%i: i32) {
  acc.loop gang({num=%i : i32}) worker control(%k : i32) = (%i : i32) to (%i : i32) step (%i : i32) {
    acc.yield
  } attributes {}
  return
}

// -----

func.func @f(%arg0: index) {
  "acc.loop"() <{collapse = [2], collapseDeviceType = [#acc.device_type<none>], operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, seq = [#acc.device_type<none>]}> ({
  }) : () -> ()
  return
}

// -----

func.func @f(%i: i32) {
  acc.loop gang({num=%i : i32}) worker control(%k : i32) = (%i : i32) to (%i : i32) step (%i : i32) {
    acc.yield
  } attributes {unstructured, independent = [#acc.device_type<none>], collapse = [1], collapseDeviceType = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
  return
}

// -----

func.func @f(%n: index) {
  acc.loop {
    scf.for %a = %n to %n step %n {
      scf.for %b = %n to %n step %n {}
    }
    acc.yield
  } attributes {seq = [#acc.device_type<none>], collapse = [3], collapseDeviceType = [#acc.device_type<none>]}
  return
}

// -----

func.func @f(%n: index) {
  acc.loop {
    scf.for %a = %n to %n step %n {}
    scf.for %b = %n to %n step %n {}
    acc.yield
  } attributes {seq = [#acc.device_type<none>], collapse = [2], collapseDeviceType = [#acc.device_type<none>]}
  return
}

// -----

acc.routine @r func(@f) worker vector([#acc.device_type<nvidia>])
