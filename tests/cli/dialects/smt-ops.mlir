// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `smt-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%x: !smt.bv<4>, %a: !smt.array<[!smt.int -> !smt.bool]>, %f: !smt.func<(!smt.int) !smt.bool>, %i: !smt.int, %b: !smt.bool) {
  smt.distinct %x, %x : !smt.bv<4>
  smt.eq %a, %a : !smt.array<[!smt.int -> !smt.bool]>
  smt.apply_func %f(%i) : !smt.func<(!smt.int) !smt.bool>
  smt.bv.constant #smt.bv<15> : !smt.bv<4>
  smt.bv.concat %x, %x : !smt.bv<4>, !smt.bv<4>
  smt.bv.extract %x from 1 : (!smt.bv<4>) -> !smt.bv<3>
  smt.bv.repeat 2 times %x : !smt.bv<4>
  smt.forall ["n"] {
  ^bb0(%n: !smt.int):
    smt.yield %b : !smt.bool
  } patterns {
  ^bb0(%n: !smt.int):
    %sum = smt.int.add %n, %n
    smt.yield %sum : !smt.int
  }
  return
}
