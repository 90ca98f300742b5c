// RUN: check --format short --split-input-file %s

func.func @f(%i: index, %k: i32, %x: f32) {
  %0 = scf.for %n = %i to %i step %i iter_args(%o = %x) -> f32 {
    scf.yield %k : i32
  }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  %0 = scf.for %n = %i to %i step %i iter_args(%o = %x) -> (f32, f32) {
  }
  return
}

// -----

func.func @f(%k: i32, %c: i1) {
  %0 = scf.if %c -> i32 {
    scf.yield %k : i32
  }
  return
}

// -----

func.func @f(%k: i32, %c: i1) {
  scf.while (%o = %k) : (i32) -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index) {
  scf.index_switch %i case 2 { scf.yield } case 2 { scf.yield } default {}
  return
}

// -----

func.func @f(%i: index) {
  %0 = arith.constant 0 : index
  scf.parallel (%n) = (%i) to (%i) step (%0) {
  }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  %0 = scf.parallel (%n) = (%i) to (%i) step (%i) init (%x) -> f32 {
  }
  return
}

// -----

func.func @f() {
  scf.forall (%n) in (4, 4) {
  }
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  scf.forall (%n) in (4) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}
