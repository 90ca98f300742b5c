// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `scf-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%k: i32, %x: f32, %go: i1) {
  scf.for %i = %k to %k step %k iter_args(%a = %x) -> f32 : i32 {
    scf.yield %x : f32
  }
  scf.if %go -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  return
}

func.func @f1(%k: i32, %go: i1, %x: f32, %n: index, %t: tensor<8xf32>) {
  scf.while (%a = %k) : (i32) -> f32 {
    scf.condition(%go) %x : f32
  } do {
  ^bb0(%b: f32):
    scf.yield %k : i32
  }
  scf.execute_region -> f32 {
    scf.yield %x : f32
  }
  scf.index_switch %n case 1 {
    scf.yield
  } case 2 {
    scf.yield
  } default {}
  %one = arith.constant 1 : index
  scf.parallel (%i) = (%n) to (%n) step (%one) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %out[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
