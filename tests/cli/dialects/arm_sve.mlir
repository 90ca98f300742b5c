// RUN: print %s | print --lang mlir -

func.func @widen(%mask: vector<3x[4]xi1>) -> (vector<3x[16]xi1>, vector<3x[2]xi1>) {
  %wide = arm_sve.convert_to_svbool %mask : vector<3x[4]xi1>
  %narrow = arm_sve.convert_from_svbool %wide : vector<3x[2]xi1>
  return %wide, %narrow : vector<3x[16]xi1>, vector<3x[2]xi1>
}
