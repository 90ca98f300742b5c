// RUN: check --format short --split-input-file %s

func.func @f() {
  %0 = smt.bv.constant #smt.bv<16> : !smt.bv<4>
  return
}

// -----

func.func @f(%b: !smt.bv<4>) {
  %0 = smt.bv.extract %b from 3 : (!smt.bv<4>) -> !smt.bv<2>
  return
}

// -----

func.func @f(%b: !smt.bv<4>) {
  %0 = smt.bv.repeat 0 times %b : !smt.bv<4>
  return
}

// -----

func.func @f(%b: !smt.bv<4>) {
  %0 = smt.distinct %b : !smt.bv<4>
  return
}

// -----

func.func @f() {
  %0 = smt.exists ["n"] {
    %1 = smt.constant true
    smt.yield %1 : !smt.bool
  }
  return
}

// -----

func.func private @f(!smt.array<[i32 -> !smt.int]>)
