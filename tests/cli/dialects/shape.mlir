// RUN: print %s | print --lang mlir -

shape.function_library @library {
  func private @same(!shape.shape) -> !shape.shape
} mapping {toy.copy = @same}

func.func @volume(%holds: !shape.witness) {
  %box = shape.const_shape {note} [3, 5] : !shape.shape
  %one = shape.const_size 1
  %volume = shape.assuming %holds -> !shape.size {
    %product = shape.reduce(%box, %one) : !shape.shape -> !shape.size {
    ^bb0(%axis: index, %extent: !shape.size, %partial: !shape.size):
      %next = shape.mul %extent, %partial : !shape.size, !shape.size -> !shape.size
      shape.yield %next : !shape.size
    }
    shape.assuming_yield %product : !shape.size
  }
  return
}
