// RUN: fmt --diff %s
func.func @scale(%in: tensor<4xf32>,
%out: tensor<4xf32>) ->
tensor<2x2xf32> {
%table = arith.constant dense <[[ 1,  2],
                                [10, 20]]> : tensor<2x2xi32>
%scaled = linalg.generic
{indexing_maps = [#same, #same],
iterator_types = ["parallel"]}
ins(%in : tensor<4xf32>)
outs(%out : tensor<4xf32>) {
^bb0(%a: f32, %b: f32):
linalg.yield %a : f32
} -> tensor<4xf32>
%square = tensor.expand_shape %scaled [[0, 1]]
output_shape [2, 2] :
tensor<4xf32> into
tensor<2x2xf32>
toy.add %square += %table {scale=2}:tensor<2x2xf32>
return %square : tensor<2x2xf32>
}
// -----
  #open = #toy.pair<1, 2
