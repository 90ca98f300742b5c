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
