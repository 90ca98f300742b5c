// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `arm_sme-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%a: vector<[16]xi8>) {
  arm_sme.smopa_4way %a, %a : vector<[16]xi8>, vector<[16]xi8> into vector<[4]x[4]xi32>
  return
}
