// RUN: print %s | print --lang mlir -

func.func @square(%row: vector<[4]xf32>, %i: index) -> vector<[4]x[4]xf32> {
  %once = arm_sme.outerproduct %row, %row : vector<[4]xf32>, vector<[4]xf32>
  %twice = arm_sme.outerproduct %row, %row acc(%once) : vector<[4]xf32>, vector<[4]xf32>
  %tile = arm_sme.insert_tile_slice %row, %twice[%i] : vector<[4]xf32> into vector<[4]x[4]xf32>
  return %tile : vector<[4]x[4]xf32>
}
