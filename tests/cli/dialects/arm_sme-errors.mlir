// RUN: check --split-input-file --format short %s

// One case for each further rule.
func.func @f(%a: vector<[16]xi8>) {
  arm_sme.smopa_4way %a, %a : vector<[16]xi8>, vector<[16]xi8> into vector<[2]x[2]xi64>
  return
}
