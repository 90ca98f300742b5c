// RUN: check --split-input-file --format short %s

func.func @f(%a: !shape.size, %b: index) {
  %0 = shape.mul %a, %b : !shape.size, index -> index
  return
}

// -----

func.func @f(%s: !shape.shape) {
  shape.reduce(%s) : !shape.shape {
  ^bb0(%axis: index, %extent: index):
    shape.yield
  }
  return
}
