// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `shape-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%s: !shape.shape, %e: tensor<2xindex>, %t: tensor<2x3xf32>, %e2: tensor<2xindex>, %n: !shape.size, %i: index) {
  shape.cstr_broadcastable %s, %e : !shape.shape, tensor<2xindex>
  shape.const_shape [2, 3] : tensor<2xindex>
  shape.shape_of %t : tensor<2x3xf32> -> tensor<2xindex>
  shape.max %s, %s : !shape.shape, !shape.shape -> !shape.shape
  shape.meet %e, %e2 : tensor<2xindex>, tensor<2xindex> -> tensor<2xindex>
  shape.add %n, %i : !shape.size, index -> !shape.size
  return
}

func.func @f1(%w: !shape.witness, %s: !shape.shape, %n: !shape.size) {
  shape.assuming_all %w
  shape.reduce(%s, %n) : !shape.shape -> !shape.size {
  ^bb0(%axis: index, %extent: !shape.size, %sum: !shape.size):
    shape.yield %n : !shape.size
  }
  return
}

module attributes {shape.lib = [@library]} {
  shape.function_library @library {
    shape.func private @same(!shape.shape) -> !shape.shape
  } mapping {toy.copy = @same}
}
