// The scores of one attention head, as JAX lowers them.
module @attention {
  func.func public @main(%query: tensor<128x64xf32>, %key: tensor<128x64xf32>) -> tensor<128x128xf32> {
    %scores = stablehlo.dot_general %query, %key, contracting_dims = [1] x [1] : (tensor<128x64xf32>, tensor<128x64xf32>) -> tensor<128x128xf32>
    %weights = call @softmax(%scores) : (tensor<128x128xf32>) -> tensor<128x128xf32>
    return %weights : tensor<128x128xf32>
  }
  func.func private @softmax(%scores: tensor<128x128xf32>) -> tensor<128x128xf32> {
    %raised = stablehlo.exponential %scores : tensor<128x128xf32>
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %sums = stablehlo.reduce(%raised init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<128x128xf32>, tensor<f32>) -> tensor<128xf32>
    %spread = stablehlo.broadcast_in_dim %sums, dims = [0] : (tensor<128xf32>) -> tensor<128x128xf32>
    %weights = stablehlo.divide %raised, %spread : tensor<128x128xf32>
    return %weights : tensor<128x128xf32>
  }
}
