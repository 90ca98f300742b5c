// RUN: print %s | print --lang mlir -

smt.solver() : () -> () {
  %x = smt.declare_fun "x" : !smt.bv<4>
  %ones = smt.bv.constant #smt.bv<15> : !smt.bv<4>
  %pair = smt.bv.concat %x, %ones : !smt.bv<4>, !smt.bv<4>
  %twice = smt.bv.repeat 2 times %x : !smt.bv<4>
  %same = smt.eq %pair, %twice : !smt.bv<8>
  %bound = smt.int.constant -90
  %all = smt.forall ["n"] weight 2 {
  ^given(%n: !smt.int):
    %above = smt.int.cmp gt %n, %bound
    smt.yield %above : !smt.bool
  }
  smt.check sat {} unknown {} unsat {}
}
