// RUN: probe %s | print
// RUN: probe %s --inf | check --strict
// RUN: convert %s --to stablehlo
func.func private @root(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.sqrt %x : tensor<f32>
  return %0 : tensor<f32>
}
func.func @main(%x: tensor<f32>, %go: tensor<i1>) -> (tensor<f32> {jax.result_info = "y"}) {
  %0 = stablehlo.while(%y = %x) : tensor<f32> cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %1 = func.call @root(%y) : (tensor<f32>) -> tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }
  return %0 : tensor<f32>
}
