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

// -----

// One case for each further rule.
func.func @f() {
  shape.assuming_all [2, 3] : tensor<2xindex>
  return
}

// -----

func.func @f(%arg12: !shape.shape, %arg13: tensor<2xindex>) {
  %7 = "shape.cstr_broadcastable"(%arg12) : (!shape.shape) -> !shape.witness
  return
}

// -----

func.func @f() {
  shape.const_shape [2, 3] : tensor<?xindex>
  return
}

// -----

func.func @f(%s: !shape.size) {
  shape.max %s, %s : !shape.size, !shape.size -> !shape.shape
  return
}

// -----

func.func @f(%e: tensor<2xindex>, %e2: index) {
  shape.meet %e, %e2 : tensor<2xindex>, index -> tensor<1xindex>
  return
}

// -----

func.func @f(%e: tensor<2xindex>, %e2: tensor<3xindex>) {
  shape.meet %e, %e2 : tensor<2xindex>, tensor<3xindex> -> tensor<2xindex>
  return
}

// -----

shape.const_shape [2, 3] : tensor<3xindex>

// -----

func.func private @f() attributes {shape.lib = []}

// -----

module attributes {shape.lib = [1]} {}

// -----

module attributes {shape.lib = [@library, @library]} {
  shape.function_library @library {
    shape.func private @same(!shape.shape) -> !shape.shape
  } mapping {toy.copy = @same}
}
