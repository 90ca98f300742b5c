// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `arm_neon-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%a: vector<2xi32>, %b: vector<2x4xi8>) {
  arm_neon.2d.sdot %a, %b, %b : vector<2x4xi8>, vector<2x4xi8> to vector<2xi32>
  return
}
