// RUN: print %s | print --lang mlir -

func.func @never() {
  %short = ub.poison : i8
  %long = ub.poison <#ub.poison> : vector<2xf32>
  ub.unreachable
}
