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

// -----

// One case for each further rule.
func.func @f() {
  smt.bv.constant #smt.bv<15> : none<4>
  return
}

// -----

func.func @f(%x: !smt.bv<0>) {
  smt.bv.concat %x, %x : !smt.bv<0>, !smt.bv<0>
  return
}

// -----

func.func @f(%x: memref<2xf32>) {
  smt.bv.concat %x, %x : memref<2xf32>, memref<2xf32>
  return
}

// -----

func.func @f(%x: !smt.bv<4>) {
  "smt.bv.concat"(%x, %x) : (!smt.bv<4>, !smt.bv<4>) -> !smt.bv<4>
  return
}

// -----

func.func @f(%arg3: !smt.bv<4>) {
  "smt.bv.repeat"(%arg3) : (!smt.bv<4>) -> (!smt.bv<1>)
  return
}

// -----

func.func @f(%b: !smt.bool) {
  smt.forall ["n"] no_pattern {
  ^bb0(%n: !smt.int):
    smt.yield %b : !smt.bool
  } patterns {
  ^bb0(%n: !smt.int):
    %sum = smt.int.add %n, %n
    smt.yield %sum : !smt.int
  }
  return
}

// -----

func.func @f(%b: !smt.bool) {
  smt.forall ["n"] {
  ^bb0(%n: none):
    smt.yield %b : !smt.bool
  } patterns {
  ^bb0(%n: !smt.int):
    %sum = smt.int.add %n, %n
    smt.yield %sum : !smt.int
  }
  return
}

// -----

func.func @f(%b: !smt.bool) {
  smt.forall ["n"] {
  ^bb0(%n: !smt.int):
    smt.yield %b : !smt.bool
  } patterns {
  ^bb0(%n: !smt.int):
  }
  return
}

// -----

func.func @f(%b: !smt.bool) {
  smt.forall ["n"] {
  ^bb0(%n: !smt.int):
    smt.yield %b : !smt.bool
  } patterns {
  ^bb0(%n: !smt.int):
    arith.constant 1
    %sum = smt.int.add %n, %n
    smt.yield %sum : !smt.int
  }
  return
}

// -----

func.func private @f(!smt.array<[i32 -> !smt.bool]>)

// -----

func.func private @f(!smt.sort<"list"[i32]>)
