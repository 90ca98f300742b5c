// RUN: print %s | print --lang mlir -

func.func @products(%bytes: vector<8xi8>, %sums: vector<2xi32>) {
  %wide = arm_neon.intr.smull %bytes, %bytes : vector<8xi8> to vector<8xi16>
  %dots = arm_neon.intr.sdot %sums, %bytes, %bytes : vector<8xi8>, vector<8xi8> to vector<2xi32>
  return
}
