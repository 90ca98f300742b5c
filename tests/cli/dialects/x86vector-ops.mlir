// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `x86vector-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%k: vector<8xi1>, %a: vector<8xf64>) {
  x86vector.avx512.mask.compress %k, %a, %a : vector<8xf64>, vector<8xf64>
  return
}
