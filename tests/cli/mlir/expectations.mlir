// RUN: check --split-input-file --verify-diagnostics --format short %s
// expected-error @+1 {{the wording does not matter}}
%0 = arith.constant 1 : f32
// -----
// expected-error @below {{nothing is wrong here}}
// expected-note @below {{and notes do not count}}
%0 = arith.constant 1 : i32
%1 = arith.addi %0, %2 : i32
