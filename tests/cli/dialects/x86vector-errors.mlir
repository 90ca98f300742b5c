// RUN: check --split-input-file --format short %s

// One case for each further rule.
func.func @f(%k: vector<8xi1>, %a: vector<8xf64>) {
  x86vector.avx512.mask.compress %k, %a, %a {constant_src = dense<0.0> : vector<8xf64>} : vector<8xf64>, vector<8xf64>
  return
}
