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

// -----

// One case for each further rule.
func.func @f(%k: i32) {
  scf.while (%a = %k) : (i32) -> f32 {} do {
  ^bb0(%b: f32):
    scf.yield %k : i32
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.reduce(%x : f32)
  }
  return
}

// -----

func.func @f(%n: index) {
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({
    scf.yield
  }) : (index) -> ()
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %one = arith.constant 1 : index
  scf.parallel (%i) = () to (%n) step (%one) init (%x) -> f32 {
    scf.reduce(%x : f32, %x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f() {
  scf.parallel () = () to () step () {}
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  "scf.parallel"(%n, %n, %n, %x) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
  ^bb0(%i: index):
    scf.reduce
  }) : (index, index, index, f32) -> ()
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  scf.forall (%i) in () shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %out[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
    }
  } {mapping = [#gpu.thread<x>]}
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %out[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
    }
  } {mapping = [#gpu.thread<linear_dim_0>, #gpu.mask<1>, #gpu.mask<2>]}
  return
}

// -----

func.func @f(%t: tensor<8xf32>) {
  scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      "arith.constant"() {value = 0} : () -> i64
      tensor.parallel_insert_slice %t into %out[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
    }
  } {mapping = [#gpu.thread<x>]}
  return
}

// -----

func.func @f(%arg17: i32, %arg18: f32) {
  %6 = "scf.for"(%arg17, %arg17, %arg17, %arg18) ({
  ^bb0():
    "scf.yield"(%arg18) : (f32) -> ()
  }) : (i32, i32, i32, f32) -> f32
  return
}
