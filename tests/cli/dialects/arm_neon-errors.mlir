// RUN: check --split-input-file --format short %s

// One case for each further rule.
func.func @f(%a: vector<4xi32>, %b: vector<2x4xi8>) {
  arm_neon.2d.sdot %a, %b, %b : vector<2x4xi8>, vector<2x4xi8> to vector<4xi32>
  return
}
