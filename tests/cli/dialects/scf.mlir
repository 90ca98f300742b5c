// RUN: print %s | print --lang mlir -

func.func @sequential(%n: index, %k: i32, %go: i1) {
  %sum = scf.for unsigned %i = %k to %k step %k iter_args(%partial = %n) -> index : i32 {
    scf.yield %partial : index
  }
  scf.for %i = %n to %n step %n {
    scf.if %go {
    } else {
    } {likely}
  }
  %last = scf.while (%at = %k) : (i32) -> index {
    scf.condition(%go) %n : index
  } do {
  ^body(%seen: index):
    scf.yield %k : i32
  }
  %once = scf.execute_region -> i32 no_inline {
    scf.yield %k : i32
  }
  scf.index_switch %n case 7 { scf.yield } default { }
  return
}

func.func @parallel(%n: index, %x: f32, %row: tensor<8xf32>, %grid: tensor<4x8xf32>) {
  %total = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^pair(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  %zero = arith.constant 0 : index
  scf.forall (%i) = (%zero) to (%n) step (1) {
  }
  %filled = scf.forall (%i) = (1) to (4) step (2) shared_outs(%out = %grid) -> tensor<4x8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%i, 0] [1, 8] [1, 1] : tensor<8xf32> into tensor<4x8xf32>
    }
  }
  return
}
