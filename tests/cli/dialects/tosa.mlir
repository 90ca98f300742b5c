// RUN: print %s | print --lang mlir -

tosa.variable @count = dense<1> : tensor<2xi32>
tosa.variable @state : tensor<2x?xi32>

func.func @enums(%x: tensor<4xf32>) {
  %kept = tosa.maximum %x, %x {nan_mode = IGNORE, note = 1} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %default = tosa.minimum %x, %x {nan_mode = PROPAGATE} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %dropped = tosa.minimum %x, %x {nan_mode = "IGNORE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @control(%go: tensor<i1>, %x: tensor<f32>) {
  %captured = tosa.cond_if %go : tensor<i1> -> (tensor<f32>) {
    tosa.yield %x : tensor<f32>
  } else {
    tosa.yield %x : tensor<f32>
  }
  %passed = tosa.cond_if %go (%a = %x) : tensor<i1> (tensor<f32>) -> tensor<f32> {
  ^bb0(%a: tensor<f32>):
    tosa.yield %a : tensor<f32>
  } else {
  ^bb0(%b: tensor<f32>):
    tosa.yield %b : tensor<f32>
  }
  %last = tosa.while_loop (%a = %x) : (tensor<f32>) -> tensor<f32> {
    tosa.yield %go : tensor<i1>
  } do {
  ^bb0(%b: tensor<f32>):
    tosa.yield %b : tensor<f32>
  } attributes {note}
  return
}
